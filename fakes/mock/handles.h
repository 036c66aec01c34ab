// Fake handles, for the objects that a mock pretends to make.
//
//   const auto buffer = clrig::NewHandle<cl_mem>();
//   EXPECT_CALL(api, clCreateBuffer).WillOnce(clrig::ReturnHandle(buffer));
//   EXPECT_CALL(api, clReleaseMemObject(buffer));

#ifndef CLRIG_FAKES_MOCK_HANDLES_H_
#define CLRIG_FAKES_MOCK_HANDLES_H_

#include <type_traits>

#include "clrig/runtime/opencl.h"

namespace clrig {
namespace internal::mock {

template <typename T>
concept Handle =
    std::is_same_v<T, cl_platform_id> || std::is_same_v<T, cl_device_id> ||
    std::is_same_v<T, cl_context> || std::is_same_v<T, cl_command_queue> ||
    std::is_same_v<T, cl_mem> || std::is_same_v<T, cl_sampler> || std::is_same_v<T, cl_program> ||
    std::is_same_v<T, cl_kernel> || std::is_same_v<T, cl_event>;

void* NewAddress();

}  // namespace internal::mock

// A handle that differs from every other in the process. It points at nothing and owns nothing, so
// it must not reach a real driver. Safe from any thread.
template <internal::mock::Handle T>
T NewHandle() {
  return static_cast<T>(internal::mock::NewAddress());
}

}  // namespace clrig

#endif  // CLRIG_FAKES_MOCK_HANDLES_H_
