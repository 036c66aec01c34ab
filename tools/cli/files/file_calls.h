// The system calls that can change a file, and what one of them is about to change.

#ifndef CLRIG_TOOLS_CLI_FILES_FILE_CALLS_H_
#define CLRIG_TOOLS_CLI_FILES_FILE_CALLS_H_

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/types.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace clrig::internal::cli {

struct FileChange {
  // Each allows for those before it.
  enum class Kind {
    kInherited,  // the run has it open, but may not use it
    kAppend,
    kWrite,
    kAttributes,
    kName,  // the path may come to name another file, or none
  };

  std::string path;  // absolute, and with no link before its last part
  Kind kind;
};

// What a process does that may hide a change: "uses io_uring".
struct BlindSpot : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A seccomp program that holds those calls.
const std::vector<sock_filter>& FileCallFilter();

// `thread` is being held in `call`. Nothing for a call that is bound to fail, since its file may be
// another program's. Throws BlindSpot.
std::vector<FileChange> ChangesBy(pid_t thread, const seccomp_data& call);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_FILES_FILE_CALLS_H_
