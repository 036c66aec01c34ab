// The functions that check an access, one for each kind that a kernel has.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_CHECK_FUNCTIONS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_CHECK_FUNCTIONS_H_

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "fakes/engine/llvm/helper/instrument/watch_functions.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

struct CheckShape {
  enum class Marks { kNone, kAlways, kIfWanted };

  friend auto operator<=>(const CheckShape&, const CheckShape&) = default;

  AddressSpace space;
  Access access;
  uint64_t size;  // 0 if it is an argument
  uint64_t alignment;
  bool is_inlined;
  Marks marks = Marks::kNone;
  std::optional<WatchShape> watch{};  // nothing if only the bounds are checked
};

class CheckFunctions {
 public:
  // It takes the pointer, its origin's base and bounds, the site and perhaps the size. With a
  // watch, a write adds its value, shadow and tag, and the result has a shadow and a tag after the
  // pointer.
  std::string ForAccess(const CheckShape& shape);

  // It takes the index, the array's length, the address, the origin's two parts and the site.
  static std::string ForIndex(bool is_inlined);

  // It takes whether a value is undefined, its tag, the site and an UndefinedUse.
  static std::string ForDecision(bool is_inlined);

  // Defines all that were asked for, and those that Origins calls.
  std::string Text(const KernelVariant& variant, const Plan& plan) const;

 private:
  std::map<CheckShape, std::string> names_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_CHECK_FUNCTIONS_H_
