// What a loader looks up in the library, as an ICD and as a layer. exports.lds hides all else.

#include <cstring>
#include <string_view>

#include "fakes/icd/internal/dispatch.h"
#include "fakes/icd/internal/process.h"

// After clrig's headers, which choose the version of OpenCL.
#include <dlfcn.h>

#include <CL/cl_layer.h>

namespace clrig::internal::icd {
namespace {

// The exported names are the loader's too, so the library's own code must not use them.
bool Simulates() { return Process::Get() != nullptr && Process::Get()->simulates(); }

cl_int GetPlatformIds(cl_uint num_entries, cl_platform_id* platforms, cl_uint* num_platforms) {
  if (Simulates()) return DriverDispatch().clGetPlatformIDs(num_entries, platforms, num_platforms);
  if (num_platforms != nullptr) *num_platforms = 0;
  return CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int GetPlatformInfo(cl_platform_id platform, cl_platform_info parameter, size_t size,
                       void* value, size_t* size_ret) {
  if (!Simulates()) return CL_INVALID_PLATFORM;
  return DriverDispatch().clGetPlatformInfo(platform, parameter, size, value, size_ret);
}

cl_int Reply(const void* answer, size_t answer_size, size_t size, void* value, size_t* size_ret) {
  if (value != nullptr) {
    if (size < answer_size) return CL_INVALID_VALUE;
    std::memcpy(value, answer, answer_size);
  }
  if (size_ret != nullptr) *size_ret = answer_size;
  return CL_SUCCESS;
}

cl_int InitLayer(cl_uint num_entries, const cl_icd_dispatch* target, cl_uint* num_entries_ret,
                 const cl_icd_dispatch** layer_ret, const void* caller) {
  if (num_entries == 0 || target == nullptr || num_entries_ret == nullptr || layer_ret == nullptr)
    return CL_INVALID_VALUE;
  Process* const process = Process::Get();
  if (process == nullptr) return CL_INVALID_OPERATION;
  process->Attach(*target, num_entries, caller);
  static const cl_icd_dispatch layer =
      process->simulates() ? LayerOverSimulator() : LayerOver(process->loader());
  *num_entries_ret = sizeof(layer) / sizeof(void*);
  *layer_ret = &layer;
  return CL_SUCCESS;
}

}  // namespace
}  // namespace clrig::internal::icd

namespace icd = clrig::internal::icd;

extern "C" {

cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id* platforms,
                              cl_uint* num_platforms) {
  return icd::GetPlatformIds(num_entries, platforms, num_platforms);
}

// ocl-icd drops a driver unless it finds this by name.
cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void* param_value, size_t* param_value_size_ret) {
  return icd::GetPlatformInfo(platform, param_name, param_value_size, param_value,
                              param_value_size_ret);
}

// Only loaders call this one, and for the program only with names that end in the platform's
// suffix, of which there are none.
void* clGetExtensionFunctionAddress(const char* func_name) {
  const std::string_view name = func_name != nullptr ? func_name : "";
  if (name == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(&icd::GetPlatformIds);
  if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(&icd::GetPlatformInfo);
  return nullptr;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
  constexpr cl_layer_api_version kVersion = CL_LAYER_API_VERSION_100;
  constexpr char kName[] = "clrig";
  if (param_name == CL_LAYER_API_VERSION) {
    return icd::Reply(&kVersion, sizeof(kVersion), param_value_size, param_value,
                      param_value_size_ret);
  }
  if (param_name == CL_LAYER_NAME)
    return icd::Reply(kName, sizeof(kName), param_value_size, param_value, param_value_size_ret);
  return CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  return icd::InitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret,
                        __builtin_return_address(0));
}

// Khronos' loader skips a layer without this.
cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                                 cl_uint* num_entries_ret,
                                 const cl_icd_dispatch** layer_dispatch_ret,
                                 const cl_properties* /*properties*/) {
  return icd::InitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret,
                        __builtin_return_address(0));
}

// With --wrap, this takes the place of registering a static destructor. The program's own global
// destructors may call in after those would have run.
// NOLINTNEXTLINE(readability-identifier-naming)
int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*library*/) {
  return 0;
}

// GCC's AddressSanitizer takes over throwing, and aborts if the program has not loaded the C++
// library by its start, as one in C has not. So clrig's own exceptions go straight to that library.
// NOLINTNEXTLINE(readability-identifier-naming)
[[noreturn]] void __wrap___cxa_throw(void* object, void* type, void (*destroy)(void*)) {
  using Throw = void (*)(void*, void*, void (*)(void*));
  static const auto real = reinterpret_cast<Throw>(dlsym(RTLD_NEXT, "__cxa_throw"));
  real(object, type, destroy);
  __builtin_unreachable();
}

}  // extern "C"
