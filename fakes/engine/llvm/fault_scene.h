// The memory, the lines and the work-items of a fault, in the terms of the kernel's source.

#ifndef CLRIG_FAKES_ENGINE_LLVM_FAULT_SCENE_H_
#define CLRIG_FAKES_ENGINE_LLVM_FAULT_SCENE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "clrig/fakes/engine/engine.h"
#include "clrig/fakes/engine/llvm/helper/observations.h"
#include "fakes/engine/llvm/source_lines.h"

namespace clrig::internal::engine {

// "(3, 4)"
template <class Numbers>
std::string InParentheses(const Numbers& numbers, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += (i == 0 ? "(" : ", ") + std::to_string(numbers[i]);
  return text + ")";
}

inline const char* NameOfSpace(helper::AddressSpace space) {
  constexpr std::array kSpaces = {"private", "global", "constant", "local"};
  return kSpaces.at(static_cast<size_t>(space));
}

// It refers to what it is made of.
class FaultScene {
 public:
  FaultScene(const helper::SeenFault& seen, const Launch& launch, SourceLines& lines)
      : seen_(seen),
        launch_(launch),
        lines_(lines),
        argument_(seen.argument ? &launch.arguments.at(*seen.argument) : nullptr) {}

  const helper::SeenFault& seen() const { return seen_; }
  const Launch& launch() const { return launch_; }
  const Argument* argument() const { return argument_; }  // or null
  bool is_image() const { return argument_ != nullptr && argument_->image_type != 0; }

  // With the severity, the argument and its bytes. It does not fail the launch.
  KernelFault NewFault(KernelFault::Kind kind, std::string message) const;

  // Of a work-item or a work-group: "(3, 4)".
  std::string Id(const std::array<uint64_t, 3>& id) const;

  // Adds the first line under `role`, and then its callers. `work_item` may be null.
  void AddSites(KernelFault& fault, std::span<const helper::SourceLine> lines, const char* role,
                const std::array<uint64_t, 3>* work_item) const;

  // The rest is for a fault that has an argument or a variable. An argument's bytes count from
  // where it points.
  int64_t Offset() const;
  uint64_t Size() const;
  std::string Subject() const;  // `local variable "tile"`
  std::string Name() const;     // "tile"; it may be empty
  std::string Element() const;  // "tile[3][16]"; for an image, its name
  size_t ImageDimensions() const;

 private:
  const helper::SeenFault& seen_;
  const Launch& launch_;
  SourceLines& lines_;
  const Argument* const argument_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_FAULT_SCENE_H_
