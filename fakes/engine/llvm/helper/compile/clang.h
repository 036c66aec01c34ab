// Clang as a process. Loading it takes most of the time that a small source needs, so it can be
// started before anyone knows what it is to compile.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CLANG_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CLANG_H_

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/engine/common/program_image.h"

namespace clrig::internal::helper {

class Clang {
 public:
  struct Result {
    bool succeeded;
    std::string output;
    std::string log;
  };

  // The driver knows where the system's headers are.
  enum class Part { kCompiler, kDriver };

  // It finds `headers` as if they were files in `folder`. Throws std::system_error.
  explicit Clang(const std::string& folder = "/", const std::vector<engine::Header>& headers = {},
                 Part part = Part::kCompiler);

  // Once. The compiler's flags are those of `clang -cc1`. Throws std::runtime_error if it crashes.
  Result Run(const std::vector<std::string>& flags, std::string_view source);

 private:
  const File flags_ = File::InMemory("clrig-flags");
  const File source_ = File::InMemory("clrig-source");
  const File output_ = File::InMemory("clrig-output");
  const File log_ = File::InMemory("clrig-log");
  File gate_;  // clang waits until this is closed
  pid_t process_ = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CLANG_H_
