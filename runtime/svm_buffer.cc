#include "clrig/runtime/svm_buffer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "clrig/runtime/internal/text.h"

namespace clrig::internal {
namespace {

bool HasSvm(const Device& device) {
  return ParseVersion(device.Info<CL_DEVICE_VERSION>()).first >= 2 &&
         (device.Info<CL_DEVICE_SVM_CAPABILITIES>() & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0;
}

}  // namespace

void SvmDeleter::operator()(void* pointer) const noexcept {
  Quietly([&] { context.api().clSVMFree(context.get(), pointer); });
}

SvmAllocation AllocateSvm(const Context& context, cl_svm_mem_flags flags, size_t count,
                          size_t element_size, size_t alignment) {
  constexpr std::string_view kCall = "clSVMAlloc";
  const size_t size = Multiply(count, element_size, kCall);
  if (size == 0) throw Error(kCall, CL_INVALID_BUFFER_SIZE, "an allocation of 0 bytes");
  if (std::ranges::none_of(context.Devices(), HasSvm)) {
    throw Error(kCall, CL_INVALID_OPERATION, "no device of the context has shared virtual memory");
  }
  SvmDeleter deleter = {{context.api(), context.get(), Ownership::kRetain}};
  // An alignment of 0 suits every OpenCL type, of which a long16 is the widest.
  const auto requested = static_cast<cl_uint>(alignment > sizeof(cl_long16) ? alignment : 0);
  void* const pointer = context.api().clSVMAlloc(context.get(), flags, size, requested);
  if (pointer == nullptr) {
    throw Error(kCall, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                "the driver returned null for " + Count(size, "byte"));
  }
  return {pointer, std::move(deleter)};
}

}  // namespace clrig::internal
