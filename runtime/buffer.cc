#include "clrig/runtime/buffer.h"

#include <string>

namespace clrig::internal {

Memory CreateBuffer(const Context& context, cl_mem_flags flags, size_t count, size_t element_size,
                    const void* host) {
  constexpr std::string_view kCall = "clCreateBuffer";
  const size_t size = Multiply(count, element_size, kCall);
  cl_mem buffer = Create(
      kCall, [&] { return "a buffer of " + Count(size, "byte"); },
      [&](cl_int* code) {
        return context.api().clCreateBuffer(context.get(), flags, size, const_cast<void*>(host),
                                            code);
      });
  return {context.api(), buffer, Ownership::kAdopt};
}

Memory CreateSubBuffer(Api& api, cl_mem_flags flags, BufferBytes bytes) {
  const cl_buffer_region region = {bytes.offset, bytes.size};
  cl_mem buffer = Create(
      "clCreateSubBuffer",
      [&] { return Count(bytes.size, "byte") + " at offset " + std::to_string(bytes.offset); },
      [&](cl_int* code) {
        return api.clCreateSubBuffer(bytes.buffer, flags, CL_BUFFER_CREATE_TYPE_REGION, &region,
                                     code);
      });
  return {api, buffer, Ownership::kAdopt};
}

}  // namespace clrig::internal
