// The groups of a memory object's flags, and where it keeps its bytes.

#ifndef CLRIG_FAKES_MODEL_MEMORY_FLAGS_H_
#define CLRIG_FAKES_MODEL_MEMORY_FLAGS_H_

#include "clrig/runtime/opencl.h"

namespace clrig::internal {

inline constexpr cl_mem_flags kKernelAccessFlags =
    CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
inline constexpr cl_mem_flags kHostAccessFlags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr cl_mem_flags kHostPointerFlags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

// Any but the first has lasting maps, which need no unmap and may be held while kernels run.
enum class Copies {
  kUnspecified,  // the device's business, as in the specification
  kSeparate,     // one on the host and one on the device, between which commands move bytes
  kCoherent,     // one, which both see
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_MEMORY_FLAGS_H_
