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

  // `T` is something that the codec takes.
  template <class T>
  std::optional<T> Find(const std::string& inputs) const {
    const std::optional<std::string> bytes = Read(Digest(identity_ + inputs));
    return bytes ? TryDecode<T>(*bytes) : std::nullopt;
  }

  template <class T>
  void Keep(const std::string& inputs, const T& made) const {
    Write(Digest(identity_ + inputs), Encoded(made));
  }

  template <class Make>
  auto FindOrMake(const std::string& inputs, const Make& make) const {
    if (auto kept = Find<decltype(make())>(inputs)) return *std::move(kept);
    auto made = make();
    Keep(inputs, made);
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
