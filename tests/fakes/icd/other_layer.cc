// Someone else's layer. It passes clGetPlatformIDs on, and says so on standard output.

#define CL_TARGET_OPENCL_VERSION 300

#include <cstdio>
#include <cstring>

#include <CL/cl_layer.h>

extern "C" {

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
  constexpr cl_layer_api_version kVersion = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (param_value_size >= sizeof(kVersion)) std::memcpy(param_value, &kVersion, sizeof(kVersion));
  if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof(kVersion);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint /*num_entries*/, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  static const cl_icd_dispatch* next = nullptr;
  static cl_icd_dispatch layer{};
  next = target_dispatch;
  layer.clGetPlatformIDs = [](cl_uint size, cl_platform_id* platforms, cl_uint* count) {
    std::puts("other layer");
    static_cast<void>(std::fflush(stdout));
    return next->clGetPlatformIDs(size, platforms, count);
  };
  *num_entries_ret = sizeof(layer) / sizeof(void*);
  *layer_dispatch_ret = &layer;
  return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                                 cl_uint* num_entries_ret,
                                 const cl_icd_dispatch** layer_dispatch_ret,
                                 const cl_properties* /*properties*/) {
  return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

}  // extern "C"
