// OpenCL C's printf.

#ifndef CLRIG_FAKES_ENGINE_LLVM_FUNCTIONS_PRINT_H_
#define CLRIG_FAKES_ENGINE_LLVM_FUNCTIONS_PRINT_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace clrig::internal::helper {

// An argument as the compiler passes it. Scalars have been promoted, but a float stays one on a
// device without doubles.
struct PrintArgument {
  enum class Kind : uint8_t { kInteger, kFloat, kPointer, kOther };

  const std::byte* value;
  Kind kind;
  uint8_t lane_size;  // in bytes
  uint8_t lanes;      // 1 for a scalar
};

// Appends to `out`. Returns false, and appends nothing, if the format is invalid or does not fit
// the arguments: too few, a float for an integer or the reverse, or another number of lanes. Sizes
// need not match, and arguments may be left over. A width or precision may be 65,535 at most.
// %s reads through a kPointer that is not null. Pass one that it must not read as a kInteger.
bool Print(std::string_view format, std::span<const PrintArgument> arguments, std::string& out);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_FUNCTIONS_PRINT_H_
