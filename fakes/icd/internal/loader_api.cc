#include "fakes/icd/internal/loader_api.h"

namespace clrig::internal::icd {
namespace {

// For an extension that has no entry in the dispatch table, and starts with a queue.
template <class... Rest>
cl_int CallDriver(const cl_icd_dispatch& next, const char* function, cl_command_queue queue,
                  Rest... rest) {
  cl_device_id device = nullptr;
  cl_platform_id platform = nullptr;
  cl_int code =
      next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(device), &device, nullptr);
  if (code == CL_SUCCESS)
    code = next.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(platform), &platform, nullptr);
  if (code != CL_SUCCESS) return code;
  void* address = next.clGetExtensionFunctionAddressForPlatform(platform, function);
  if (address == nullptr) address = next.clGetExtensionFunctionAddress(function);
  if (address == nullptr) return CL_INVALID_OPERATION;
  return reinterpret_cast<cl_int (*)(cl_command_queue, Rest...)>(address)(queue, rest...);
}

}  // namespace

#define CLRIG_DEFINE(Result, name, parameters, arguments)    \
  Result LoaderApi::name parameters {                        \
    const auto call = [](const auto& next, auto... values) { \
      if constexpr (requires { next.name; }) {               \
        return next.name(values...);                         \
      } else {                                               \
        return CallDriver(next, #name, values...);           \
      }                                                      \
    };                                                       \
    return call(next_ CLRIG_AFTER_COMMA arguments);          \
  }
#define CLRIG_AFTER_COMMA(...) __VA_OPT__(, ) __VA_ARGS__
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_AFTER_COMMA
#undef CLRIG_DEFINE

}  // namespace clrig::internal::icd
