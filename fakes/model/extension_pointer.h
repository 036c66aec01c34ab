// What a host gives clCreateBuffer in place of its pointer, under CL_MEM_EXT_PTR_XILINX.

#ifndef CLRIG_FAKES_MODEL_EXTENSION_POINTER_H_
#define CLRIG_FAKES_MODEL_EXTENSION_POINTER_H_

#include <cstdint>
#include <cstring>

#include "clrig/runtime/opencl.h"

namespace clrig::internal {

// Laid out as cl_mem_ext_ptr_t.
struct ExtensionPointer {
  static constexpr cl_mem_flags kFlag = cl_mem_flags{1} << 31;

  // The vendor's header makes the flag a negative int, which sets all the bits above it too.
  static constexpr cl_mem_flags kFlagBits = ~(kFlag - 1);

  // Of `flags`.
  static constexpr uint32_t kIsBankIndex = 1U << 31;  // otherwise each bank has a bit
  static constexpr uint32_t kPeerToPeer = 1U << 30;
  static constexpr uint32_t kHostOnly = 1U << 29;

  // Of a plain pointer, one that asks for nothing.
  static ExtensionPointer Of(cl_mem_flags memory_flags, void* host_ptr) {
    ExtensionPointer pointer{.host = host_ptr};
    if ((memory_flags & kFlag) != 0 && host_ptr != nullptr)
      std::memcpy(&pointer, host_ptr, sizeof(pointer));
    return pointer;
  }

  cl_uint argument() const { return flags & 0xFFFFFF; }  // with a kernel
  uint32_t banks() const { return flags & 0xFFFF; }      // without one

  uint32_t flags = 0;
  void* host = nullptr;
  cl_kernel kernel = nullptr;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_EXTENSION_POINTER_H_
