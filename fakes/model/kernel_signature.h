// What a kernel takes, and what it asks of a launch.

#ifndef CLRIG_FAKES_MODEL_KERNEL_SIGNATURE_H_
#define CLRIG_FAKES_MODEL_KERNEL_SIGNATURE_H_

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "clrig/runtime/opencl.h"

namespace clrig {

struct KernelOptions {
  // A launch takes `duration` plus `duration_per_item` for each work-item, in virtual time.
  std::chrono::nanoseconds duration = std::chrono::microseconds(10);
  std::chrono::nanoseconds duration_per_item{};

  // As reqd_work_group_size; zeros for none.
  std::array<size_t, 3> required_local{};

  // What the kernel's own `local` variables take of the device's local memory.
  size_t local_bytes = 0;

  // For CL_KERNEL_ARG_NAME and for messages: none, or one for each argument.
  std::vector<std::string> argument_names{};
};

namespace internal {

struct KernelParameter {
  enum class Kind { kValue, kGlobal, kLocal, kImage, kSampler };

  Kind kind = Kind::kValue;
  size_t size = 0;  // of the value, the element pointed to, or the pixel; 0 if unknown
  size_t alignment = 1;
  bool may_write = false;
  cl_mem_object_type image_type = 0;  // 0 for any
  std::string type_name{};            // empty if unknown

  // Only a compiler knows these.
  bool is_constant = false;
  bool is_read_write_image = false;
  bool is_stream = false;  // a value of 8 bytes, which the kernel does not use
  std::optional<cl_kernel_arg_type_qualifier> qualifiers{};
};

}  // namespace internal

}  // namespace clrig

#endif  // CLRIG_FAKES_MODEL_KERNEL_SIGNATURE_H_
