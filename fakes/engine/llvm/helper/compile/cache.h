// Keeps what the compiler has made, in files that are named after all that went into them. A file
// that is missing, damaged or cannot be written only costs time.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CACHE_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CACHE_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "clrig/fakes/base/codec.h"

namespace clrig::internal::helper {

// 32 hexadecimal digits.
std::string Digest(std::string_view bytes);

class Cache {
 public:
  // Chooses the folder, and goes without one if none will do.
  Cache();

  // `make` returns a std::optional of something that the codec takes, and only a value is kept.
  template <class Make>
  auto Get(const std::string& inputs, const Make& make) const {
    using Made = decltype(make());
    const std::string name = Digest(identity_ + inputs);
    if (const std::optional<std::string> bytes = Read(name)) {
      if (Made kept = TryDecode<typename Made::value_type>(*bytes)) return kept;
    }
    Made made = make();
    if (made) Write(name, Encoded(*made));
    return made;
  }

 private:
  std::optional<std::string> Read(const std::string& name) const;
  void Write(const std::string& name, const std::string& bytes) const;
  void Trim() const;

  std::string folder_;
  std::string identity_;  // of this program and its toolchain
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CACHE_H_
