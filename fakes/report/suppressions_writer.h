// What --write-suppressions does. It only ever adds to the file, which people and other runs share.

#ifndef CLRIG_FAKES_REPORT_SUPPRESSIONS_WRITER_H_
#define CLRIG_FAKES_REPORT_SUPPRESSIONS_WRITER_H_

#include <map>
#include <string>

#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/report/suppressions.h"

namespace clrig::internal::report {

class SuppressionsWriter {
 public:
  // Adds what the file holds to `known`. Throws std::invalid_argument if it holds anything else, or
  // cannot be written.
  SuppressionsWriter(std::string path, Suppressions& known);

  // False for one that says that a run went unchecked, which a later run must say again.
  bool Take(const Finding& finding);

  // Returns what to tell the user. Throws std::runtime_error.
  std::string Write() const;

 private:
  std::string CannotWrite(const std::string& cause) const;

  const std::string path_;
  std::map<std::string, std::string> entries_;  // by their identities' places
  bool lacks_sources_ = false;
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_SUPPRESSIONS_WRITER_H_
