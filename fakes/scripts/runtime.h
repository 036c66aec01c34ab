// How clrig learns the lines of a language that a runtime interprets or compiles as it goes.

#ifndef CLRIG_FAKES_SCRIPTS_RUNTIME_H_
#define CLRIG_FAKES_SCRIPTS_RUNTIME_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "clrig/fakes/report/caller.h"

namespace clrig::internal::scripts {

class Runtime {
 public:
  virtual ~Runtime() = default;

  // Adds the calling thread's frames, if it runs a script. `native` is as a CallerFinder gets it.
  // Any thread may call it at any time, also while the process exits, so it must never wait for a
  // lock that the script can hold.
  virtual void Walk(std::span<const uintptr_t> native, report::ScriptFrames& frames) const = 0;
};

struct Runtimes {
  std::vector<std::unique_ptr<const Runtime>> known{};

  // One that is there, but whose lines cannot be read: "Java".
  std::string unknown{};
};

// Those of this process, as seen from within its first OpenCL call. `folder` has the GuestFiles.
Runtimes FindRuntimes(std::span<const uintptr_t> native, const std::string& folder);

}  // namespace clrig::internal::scripts

#endif  // CLRIG_FAKES_SCRIPTS_RUNTIME_H_
