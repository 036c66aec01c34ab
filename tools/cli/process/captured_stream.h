// What a forked process writes to a standard stream. Its parent can still read it after a crash.

#ifndef CLRIG_TOOLS_CLI_PROCESS_CAPTURED_STREAM_H_
#define CLRIG_TOOLS_CLI_PROCESS_CAPTURED_STREAM_H_

#include <string>

#include "clrig/fakes/base/file.h"

namespace clrig::internal::cli {

class CapturedStream {
 public:
  // Before the fork. Throws std::system_error.
  CapturedStream();

  // In the child.
  void Replace(int descriptor) const;

  // All that was written since the last call in either process.
  std::string Take() const;

 private:
  File file_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_CAPTURED_STREAM_H_
