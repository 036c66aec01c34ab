#include "clrig/fakes/mock/internal/no_action.h"

#include <type_traits>

#include "clrig/fakes/mock/internal/call.h"
#include "clrig/fakes/mock/internal/outputs.h"

namespace clrig::internal::mock {
namespace {

// A callback counts as an output: after success, the caller may wait for it for ever.
template <typename T>
bool IsTypedOutput(T argument) {
  using Target = std::remove_pointer_t<T>;
  if constexpr (std::is_pointer_v<T> && !std::is_const_v<Target> &&
                (std::is_arithmetic_v<Target> || Handle<Target> || std::is_function_v<Target> ||
                 std::is_same_v<Target, cl_image_format>)) {
    return argument != nullptr;
  }
  return false;
}

// Only its name tells a void* that the call fills from one that it merely passes on.
template <typename C>
bool HasUntypedOutput(const C& call) {
  if constexpr (kHasTyped<C, void*, "param_value", "ptr", "dst_ptr">) {
    return Get<"param_value", "ptr", "dst_ptr">(call) != nullptr;
  }
  return kHas<C, "svm_ptr"> && kHas<C, "pattern">;
}

template <typename Result, typename... Args>
Result Answer(Args... args) {
  const Call<Args...> call(args...);
  if constexpr (std::is_same_v<Result, cl_int>) {
    if (!(IsTypedOutput(args) || ...) && !HasUntypedOutput(call)) return CL_SUCCESS;
  }
  return Finish<Result>(call, CL_INVALID_OPERATION);
}

class NoActionApi final : public Api {
 public:
#define CLRIG_DEFINE(Result, name, parameters, arguments) \
  Result name parameters override { return Answer<Result> arguments; }
  CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE
};

}  // namespace

Api& NoActionTable() {
  // A mock may be called from a static destructor.
  static auto& table = *new NoActionApi;
  return table;
}

}  // namespace clrig::internal::mock
