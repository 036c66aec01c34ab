#include "fakes/icd/internal/dispatch.h"

#include <string_view>

#include "fakes/icd/internal/c_boundary.h"
#include "fakes/icd/internal/process.h"

namespace clrig::internal::icd {
namespace {

// Building a forked child's stack can throw too.
template <class Result, class... Args>
auto Call(Api& (RunStack::*table)() const, const char* function, Result (Api::*member)(Args...)) {
  return [=](Args... args) -> Result {
    return CatchForC<Result>(
        function, [&] { return ((Process::Get()->stack().*table)().*member)(args...); }, args...);
  };
}

namespace entry {

#define CLRIG_DEFINE(Result, name, parameters, arguments) \
  Result name parameters { return Call(&RunStack::top, #name, &Api::name) arguments; }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

}  // namespace entry

// An extension's address from further down would bypass the wrappers.
void* ThroughStack(const char* function, void* address) {
  if (address == nullptr) return nullptr;
#define CLRIG_FIND(Result, name, parameters, arguments) \
  if (std::string_view(function) == #name) return reinterpret_cast<void*>(&entry::name);
  CLRIG_EXTENSION_ENTRY_POINTS(CLRIG_FIND)
#undef CLRIG_FIND
  if (std::string_view(function) == "clGetKernelSubGroupInfoKHR")
    return reinterpret_cast<void*>(&entry::clGetKernelSubGroupInfo);
  return address;
}

constexpr cl_icd_dispatch AllEntries() {
  cl_icd_dispatch table{};
#define CLRIG_SET(Result, name, parameters, arguments)                     \
  [](auto& entries) {                                                      \
    if constexpr (requires { entries.name; }) entries.name = &entry::name; \
  }(table);
  CLRIG_ENTRY_POINTS(CLRIG_SET)
#undef CLRIG_SET
  table.clGetExtensionFunctionAddress = [](const char* function) {
    return ThroughStack(function, entry::clGetExtensionFunctionAddress(function));
  };
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform,
                                                      const char* function) {
    return ThroughStack(function,
                        entry::clGetExtensionFunctionAddressForPlatform(platform, function));
  };
  return table;
}

template <cl_int kCode, class Result, class... Args>
constexpr void RefuseWith(Result (*&function)(Args...)) {
  function = [](Args... args) { return ResultFor<Result>(kCode, args...); };
}

template <cl_int kCode, class... Functions>
constexpr void RefuseAllWith(Functions&... functions) {
  (RefuseWith<kCode>(functions), ...);
}

// Loaders export the calls that share with OpenGL and EGL, and jump through a null entry. These
// are the codes for a context and an object that do not come from there.
constexpr cl_icd_dispatch SimulatorEntries() {
  cl_icd_dispatch table = AllEntries();
  table.clGetKernelSubGroupInfoKHR = table.clGetKernelSubGroupInfo;
  RefuseAllWith<CL_INVALID_CONTEXT>(table.clCreateFromGLBuffer, table.clCreateFromGLRenderbuffer,
                                    table.clCreateFromGLTexture, table.clCreateFromGLTexture2D,
                                    table.clCreateFromGLTexture3D, table.clCreateEventFromGLsyncKHR,
                                    table.clEnqueueAcquireGLObjects,
                                    table.clEnqueueReleaseGLObjects);
  RefuseAllWith<CL_INVALID_GL_OBJECT>(table.clGetGLObjectInfo, table.clGetGLTextureInfo);
  RefuseAllWith<CL_INVALID_OPERATION>(
      table.clCreateFromEGLImageKHR, table.clCreateEventFromEGLSyncKHR,
      table.clEnqueueAcquireEGLObjectsKHR, table.clEnqueueReleaseEGLObjectsKHR);
  return table;
}

// A loader makes these calls for itself, before it loads layers. They must not count as the
// program's, whose own come through the layer.
constexpr cl_icd_dispatch DriverEntries() {
  cl_icd_dispatch table = SimulatorEntries();
  table.clGetPlatformInfo = [](auto... args) {
    return Call(&RunStack::bottom, "clGetPlatformInfo", &Api::clGetPlatformInfo)(args...);
  };
  table.clGetDeviceIDs = [](auto... args) {
    return Call(&RunStack::bottom, "clGetDeviceIDs", &Api::clGetDeviceIDs)(args...);
  };
  table.clGetPlatformIDs = [](auto... args) {
    return Call(&RunStack::bottom, "clGetPlatformIDs", &Api::clGetPlatformIDs)(args...);
  };
  return table;
}

constexpr cl_icd_dispatch kDriverDispatch = DriverEntries();

}  // namespace

const cl_icd_dispatch& DriverDispatch() { return kDriverDispatch; }

cl_icd_dispatch LayerOverSimulator() {
  cl_icd_dispatch table = SimulatorEntries();
  table.clGetExtensionFunctionAddress = [](const char* function) {
    void* const address = kDriverDispatch.clGetExtensionFunctionAddress(function);
    // The loader has functions of its own, such as the one that tells its name.
    return address != nullptr ? address
                              : Process::Get()->loader().clGetExtensionFunctionAddress(function);
  };
  return table;
}

cl_icd_dispatch LayerOver(const cl_icd_dispatch& next) {
  cl_icd_dispatch table = AllEntries();
#define CLRIG_DROP_IF_ABSENT(Result, name, parameters, arguments) \
  if (next.name == nullptr) table.name = nullptr;
  CLRIG_CORE_ENTRY_POINTS(CLRIG_DROP_IF_ABSENT)
#undef CLRIG_DROP_IF_ABSENT
  return table;
}

}  // namespace clrig::internal::icd
