// The functions that check an access, one for each kind that a kernel has.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CHECK_FUNCTIONS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CHECK_FUNCTIONS_H_

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

struct CheckShape {
  enum class Marks { kNone, kAlways, kIfWanted };

  friend auto operator<=>(const CheckShape&, const CheckShape&) = default;

  AddressSpace space;
  Access access;
  uint64_t size;  // 0 if it is an argument
  uint64_t alignment;
  Marks marks;
  bool is_inlined;
};

class CheckFunctions {
 public:
  // It takes the pointer, its origin's base and bounds, the site and perhaps the size.
  std::string ForAccess(const CheckShape& shape);

  // It takes the index, the array's length, the address, the origin's two parts and the site.
  static std::string ForIndex(bool is_inlined);

  // Defines all that were asked for, and those that Origins calls.
  std::string Text(unsigned mark_shift) const;

 private:
  std::map<CheckShape, std::string> names_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CHECK_FUNCTIONS_H_
