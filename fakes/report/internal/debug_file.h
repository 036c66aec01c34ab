// Opens a program with libdw, and finds its separate debug file on this machine alone.

#ifndef CLRIG_FAKES_REPORT_INTERNAL_DEBUG_FILE_H_
#define CLRIG_FAKES_REPORT_INTERNAL_DEBUG_FILE_H_

#include <elfutils/libdwfl.h>

#include <memory>
#include <string>

namespace clrig::internal::report {

struct DebugFile {
  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session;
  Dwfl_Module* module;  // at the file's own addresses; null if it cannot be read
};

DebugFile OpenDebugFile(const std::string& path);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_INTERNAL_DEBUG_FILE_H_
