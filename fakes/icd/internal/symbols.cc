// The cl* symbols of the link seam.

#include <string_view>

#include "clrig/fakes/model/call_arguments.h"
#include "clrig/fakes/model/kept_objects.h"
#include "clrig/runtime/forwarding_api.h"
#include "fakes/icd/internal/c_boundary.h"
#include "fakes/icd/internal/scopes.h"

namespace clrig::internal::icd {
namespace {

// Null unless the table has a member for this extension function.
void* ExtensionSymbol(const char* function) {
  if (function == nullptr) return nullptr;
  const std::string_view wanted = function;
#define CLRIG_FIND(Result, name, parameters, arguments) \
  if (wanted == #name) return reinterpret_cast<void*>(&::name);
  CLRIG_EXTENSION_ENTRY_POINTS(CLRIG_FIND)
#undef CLRIG_FIND
  // The core function under its older name.
  if (wanted == "clGetKernelSubGroupInfoKHR") {
    return reinterpret_cast<void*>(&::clGetKernelSubGroupInfo);
  }
  return nullptr;
}

// Like an ICD loader, hands out its own symbols for the extension functions that it knows. A
// table's address would bypass its wrappers, and hosts keep addresses for longer than a scope.
class Loader final : public ForwardingApi {
 public:
  using ForwardingApi::ForwardingApi;

  void* clGetExtensionFunctionAddress(const char* func_name) override {
    if (void* symbol = ExtensionSymbol(func_name)) return symbol;
    return target().clGetExtensionFunctionAddress(func_name);
  }

  void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform,
                                                 const char* func_name) override {
    if (void* symbol = ExtensionSymbol(func_name)) return symbol;
    return target().clGetExtensionFunctionAddressForPlatform(platform, func_name);
  }
};

template <typename Result, typename... Args>
auto Symbol(Function function, Result (Api::*member)(Args...)) {
  return [=](Args... args) -> Result {
    Api* table = TableInScope();
    if (const auto find = table_of_kept_object.load(); table == nullptr && find != nullptr)
      table = find(CallArguments(function, args...).Subject());
    if (table == nullptr) return ResultFor<Result>(AnswerWithNoTable(function), args...);
    Loader loader(*table);
    return CatchForC<Result>(NameOf(function), [&] { return (loader.*member)(args...); }, args...);
  };
}

}  // namespace
}  // namespace clrig::internal::icd

#define CLRIG_DEFINE(Result, name, parameters, arguments)                                   \
  extern "C" [[gnu::visibility("default")]] Result name parameters {                        \
    return clrig::internal::icd::Symbol(clrig::internal::Function::name, &clrig::Api::name) \
        arguments;                                                                          \
  }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

// ICD loaders export the older name too.
extern "C" [[gnu::visibility("default")]] cl_int clGetKernelSubGroupInfoKHR(
    cl_kernel in_kernel, cl_device_id in_device, cl_kernel_sub_group_info param_name,
    size_t input_value_size, const void* input_value, size_t param_value_size, void* param_value,
    size_t* param_value_size_ret) {
  return clGetKernelSubGroupInfo(in_kernel, in_device, param_name, input_value_size, input_value,
                                 param_value_size, param_value, param_value_size_ret);
}
