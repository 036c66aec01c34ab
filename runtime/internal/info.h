// Typed clGet*Info queries.

#ifndef CLRIG_RUNTIME_INTERNAL_INFO_H_
#define CLRIG_RUNTIME_INTERNAL_INFO_H_

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/runtime/error.h"
#include "clrig/runtime/internal/check.h"
#include "clrig/runtime/internal/info_parameters.h"

#ifndef CL_VERSION_3_0
#error "clrig's runtime objects need CL_TARGET_OPENCL_VERSION 300; they still run on older drivers"
#endif

namespace clrig::internal {

using Size3 = std::array<size_t, 3>;

enum class Query {
  kPlatform,
  kDevice,
  kContext,
  kQueue,
  kMemory,
  kImage,
  kSampler,
  kProgram,
  kBuild,
  kKernel,
  kWorkGroup,
  kArgument,
  kEvent,
  kProfiling
};

// Left undefined for a parameter that does not belong to the query, which then does not compile.
template <Query kQuery, cl_uint kParameter>
struct Parameter;

template <Query kQuery, cl_uint kParameter>
// NOLINTNEXTLINE(readability-redundant-typename): Clang before 16 needs it
using InfoType = typename Parameter<kQuery, kParameter>::Type;

#define CLRIG_PARAMETER(query, parameter, name, Result) \
  template <>                                           \
  struct Parameter<Query::query, parameter> {           \
    using Type = Result;                                \
    static constexpr std::string_view kName = name;     \
  };
#define CLRIG_PLATFORM(parameter, Result) CLRIG_PARAMETER(kPlatform, parameter, #parameter, Result)
#define CLRIG_DEVICE(parameter, Result) CLRIG_PARAMETER(kDevice, parameter, #parameter, Result)
#define CLRIG_CONTEXT(parameter, Result) CLRIG_PARAMETER(kContext, parameter, #parameter, Result)
#define CLRIG_QUEUE(parameter, Result) CLRIG_PARAMETER(kQueue, parameter, #parameter, Result)
#define CLRIG_MEMORY(parameter, Result) CLRIG_PARAMETER(kMemory, parameter, #parameter, Result)
#define CLRIG_IMAGE(parameter, Result) CLRIG_PARAMETER(kImage, parameter, #parameter, Result)
#define CLRIG_SAMPLER(parameter, Result) CLRIG_PARAMETER(kSampler, parameter, #parameter, Result)
#define CLRIG_PROGRAM(parameter, Result) CLRIG_PARAMETER(kProgram, parameter, #parameter, Result)
#define CLRIG_BUILD(parameter, Result) CLRIG_PARAMETER(kBuild, parameter, #parameter, Result)
#define CLRIG_KERNEL(parameter, Result) CLRIG_PARAMETER(kKernel, parameter, #parameter, Result)
#define CLRIG_GROUP(parameter, Result) CLRIG_PARAMETER(kWorkGroup, parameter, #parameter, Result)
#define CLRIG_ARGUMENT(parameter, Result) CLRIG_PARAMETER(kArgument, parameter, #parameter, Result)
#define CLRIG_EVENT(parameter, Result) CLRIG_PARAMETER(kEvent, parameter, #parameter, Result)
#define CLRIG_TIME(parameter, Result) CLRIG_PARAMETER(kProfiling, parameter, #parameter, Result)

CLRIG_PLATFORM_PARAMETERS(CLRIG_PLATFORM)
CLRIG_DEVICE_PARAMETERS(CLRIG_DEVICE)
CLRIG_CONTEXT_PARAMETERS(CLRIG_CONTEXT)
CLRIG_QUEUE_PARAMETERS(CLRIG_QUEUE)
CLRIG_MEMORY_PARAMETERS(CLRIG_MEMORY)
CLRIG_IMAGE_PARAMETERS(CLRIG_IMAGE)
CLRIG_SAMPLER_PARAMETERS(CLRIG_SAMPLER)
CLRIG_PROGRAM_PARAMETERS(CLRIG_PROGRAM)
CLRIG_BUILD_PARAMETERS(CLRIG_BUILD)
CLRIG_KERNEL_PARAMETERS(CLRIG_KERNEL)
CLRIG_WORK_GROUP_PARAMETERS(CLRIG_GROUP)
CLRIG_ARGUMENT_PARAMETERS(CLRIG_ARGUMENT)
CLRIG_EVENT_PARAMETERS(CLRIG_EVENT)
CLRIG_PROFILING_PARAMETERS(CLRIG_TIME)

#undef CLRIG_PARAMETER
#undef CLRIG_PLATFORM
#undef CLRIG_DEVICE
#undef CLRIG_CONTEXT
#undef CLRIG_QUEUE
#undef CLRIG_MEMORY
#undef CLRIG_IMAGE
#undef CLRIG_SAMPLER
#undef CLRIG_PROGRAM
#undef CLRIG_BUILD
#undef CLRIG_KERNEL
#undef CLRIG_GROUP
#undef CLRIG_ARGUMENT
#undef CLRIG_EVENT
#undef CLRIG_TIME

// Runs `query(size, value, size_ret)`: once for a scalar, twice for a string or a vector.
template <class T, class Function>
T Fetch(std::string_view call, std::string_view parameter, const Function& query) {
  T result{};
  if constexpr (requires { result.resize(0); }) {
    constexpr size_t kElementSize = sizeof(typename T::value_type);
    size_t bytes = 0;
    Check(query(0, nullptr, &bytes), call, parameter);
    result.resize((bytes + kElementSize - 1) / kElementSize);
    if (bytes != 0) Check(query(bytes, result.data(), nullptr), call, parameter);
    if constexpr (std::is_same_v<T, std::string>) result = result.substr(0, result.find('\0'));
  } else {
    Check(query(sizeof(T), &result, nullptr), call, parameter);
  }
  return result;
}

template <Query kQuery, cl_uint kParameter, class Function>
InfoType<kQuery, kParameter> Fetch(std::string_view call, const Function& query) {
  return Fetch<InfoType<kQuery, kParameter>>(call, Parameter<kQuery, kParameter>::kName, query);
}

}  // namespace clrig::internal

#endif  // CLRIG_RUNTIME_INTERNAL_INFO_H_
