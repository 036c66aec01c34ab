#include "clrig/runtime/system_api.h"

#include <dlfcn.h>

#include <map>
#include <mutex>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <CL/cl_icd.h>

#include "clrig/runtime/internal/text.h"
#include "clrig/runtime/platform.h"

namespace clrig {
namespace {

cl_platform_id PlatformOf(Api& api, cl_device_id device) {
  return Device(api, device).Info<CL_DEVICE_PLATFORM>();
}

cl_platform_id PlatformOf(Api& api, cl_command_queue queue) {
  return PlatformOf(
      api, Handle<cl_command_queue>(api, queue, Ownership::kRetain).Info<CL_QUEUE_DEVICE>());
}

cl_platform_id PlatformOf(Api& api, const cl_context_properties* properties) {
  for (; properties != nullptr && properties[0] != 0; properties += 2) {
    if (properties[0] == CL_CONTEXT_PLATFORM)
      return reinterpret_cast<cl_platform_id>(properties[1]);
  }
  return Platform::All(api).front().get();
}

cl_int InvalidCode(cl_device_id /*device*/) { return CL_INVALID_DEVICE; }
cl_int InvalidCode(cl_command_queue /*queue*/) { return CL_INVALID_COMMAND_QUEUE; }
cl_int InvalidCode(const cl_context_properties* /*properties*/) { return CL_INVALID_PLATFORM; }

std::string_view ExtensionOf(std::string_view function) {
  if (function == "clGetGLContextInfoKHR") return "cl_khr_gl_sharing";
  if (function == "clEnqueueMigrateMemObjectEXT") return "cl_ext_migrate_memobject";
  return "cl_ext_device_fission";
}

// Loaders export clSetCommandQueueProperty, but jump through the driver's entry for it even when
// that is null.
cl_int RefusalToSetProperty(Api& api, cl_command_queue queue) {
  try {
    if (!Platform(api, PlatformOf(api, queue)).HasExtension("cl_khr_icd")) return CL_SUCCESS;
  } catch (const Error&) {
    return CL_INVALID_COMMAND_QUEUE;
  }
  // cl_khr_icd: every object begins with a pointer to its driver's dispatch table.
  const cl_icd_dispatch* dispatch = *reinterpret_cast<cl_icd_dispatch* const*>(queue);
  return dispatch->clSetCommandQueueProperty == nullptr ? CL_INVALID_OPERATION : CL_SUCCESS;
}

}  // namespace

struct SystemApi::State {
  [[noreturn]] void ThrowMissing(std::string_view function) const {
    throw Error(function, CL_INVALID_OPERATION,
                "the OpenCL loader " + internal::Quoted(loader) +
                    " lacks this function; install a newer one");
  }

  void* Resolve(Api& api, cl_platform_id raw, const char* function) {
    const std::lock_guard lock(mutex);
    void*& address = extensions[{raw, function}];
    const Platform platform(api, raw);
    // A driver may hand out an address for an extension that it does not serve.
    if (address == nullptr && platform.HasExtension(ExtensionOf(function))) {
      address = internal::ParseVersion(platform.Info<CL_PLATFORM_VERSION>()) < std::pair(1, 2)
                    ? api.clGetExtensionFunctionAddress(function)
                    : api.clGetExtensionFunctionAddressForPlatform(raw, function);
    }
    if (address == nullptr) throw MissingExtensionError(function, ExtensionOf(function));
    return address;
  }

  // The first argument of every extension's call tells its platform.
  template <class Function, class First, class... Rest>
  cl_int CallExtension(Api& api, const char* function, First first, Rest... rest) {
    cl_platform_id platform = nullptr;
    try {
      platform = PlatformOf(api, first);
    } catch (const Error&) {
      return InvalidCode(first);
    }
    return reinterpret_cast<Function*>(Resolve(api, platform, function))(first, rest...);
  }

  // Calls the loader's function, with a guard for the one that drivers leave out.
  template <auto kPointer, class... Arguments>
  auto CallCore(Api& api, std::string_view function, Arguments... arguments) const {
    if (this->*kPointer == nullptr) [[unlikely]]
      ThrowMissing(function);
    if constexpr (std::is_same_v<decltype(kPointer), decltype(&State::clSetCommandQueueProperty)>) {
      const cl_int refusal = RefusalToSetProperty(api, std::get<0>(std::tuple(arguments...)));
      if (refusal != CL_SUCCESS) return refusal;
    }
    return (this->*kPointer)(arguments...);
  }

  std::string loader;

#define CLRIG_POINTER(Result, name, parameters, arguments) \
  std::add_pointer_t<Result parameters> name = nullptr;
  CLRIG_CORE_ENTRY_POINTS(CLRIG_POINTER)
#undef CLRIG_POINTER

  std::mutex mutex;
  std::map<std::pair<cl_platform_id, std::string_view>, void*> extensions;  // guarded by mutex
};

SystemApi::SystemApi(const std::string& loader) : state_(std::make_unique<State>()) {
  state_->loader = loader;
  void* const library = dlopen(loader.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (library == nullptr) {
    throw Error("clrig::SystemApi", CL_PLATFORM_NOT_FOUND_KHR,
                "cannot open the OpenCL loader " + internal::Quoted(loader) + " (" + dlerror() +
                    "); install one, such as Debian's ocl-icd-libopencl1");
  }
#define CLRIG_LOOK_UP(Result, name, parameters, arguments) \
  state_->name = reinterpret_cast<decltype(state_->name)>(dlsym(library, #name));
  CLRIG_CORE_ENTRY_POINTS(CLRIG_LOOK_UP)
#undef CLRIG_LOOK_UP
  dlclose(library);
}

SystemApi::~SystemApi() = default;

#define CLRIG_AFTER_COMMA(...) __VA_OPT__(, ) __VA_ARGS__
#define CLRIG_DEFINE(Result, name, parameters, arguments)                            \
  Result SystemApi::name parameters {                                                \
    return state_->CallCore<&State::name>(*this, #name CLRIG_AFTER_COMMA arguments); \
  }
CLRIG_CORE_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

#define CLRIG_DEFINE(Result, name, parameters, arguments)                                      \
  Result SystemApi::name parameters {                                                          \
    return state_->CallExtension<Result parameters>(*this, #name CLRIG_AFTER_COMMA arguments); \
  }
CLRIG_EXTENSION_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE
#undef CLRIG_AFTER_COMMA

}  // namespace clrig
