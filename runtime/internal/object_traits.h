// How each kind of OpenCL object is counted and queried.

#ifndef CLRIG_RUNTIME_INTERNAL_OBJECT_TRAITS_H_
#define CLRIG_RUNTIME_INTERNAL_OBJECT_TRAITS_H_

#include <string_view>

#include "clrig/runtime/api.h"
#include "clrig/runtime/internal/info.h"

namespace clrig::internal {

template <class Raw>
struct Counting {
  cl_int (Api::*retain)(Raw);
  cl_int (Api::*release)(Raw);
  std::string_view retain_call;
};

template <class Raw>
struct ObjectTraits;

template <>
struct ObjectTraits<cl_platform_id> {
  static constexpr std::string_view kName = "platform";
  static constexpr Query kQuery = Query::kPlatform;
  static constexpr auto kGetInfo = &Api::clGetPlatformInfo;
  static constexpr std::string_view kInfoCall = "clGetPlatformInfo";
};

#define CLRIG_COUNTED_OBJECT(Raw, Noun, query, name)                                         \
  template <>                                                                                \
  struct ObjectTraits<Raw> {                                                                 \
    static constexpr std::string_view kName = name;                                          \
    static constexpr Query kQuery = Query::query;                                            \
    static constexpr auto kGetInfo = &Api::clGet##Noun##Info;                                \
    static constexpr std::string_view kInfoCall = "clGet" #Noun "Info";                      \
    static constexpr Counting<Raw> kCounting = {&Api::clRetain##Noun, &Api::clRelease##Noun, \
                                                "clRetain" #Noun};                           \
  };
CLRIG_COUNTED_OBJECT(cl_device_id, Device, kDevice, "device")
CLRIG_COUNTED_OBJECT(cl_context, Context, kContext, "context")
CLRIG_COUNTED_OBJECT(cl_command_queue, CommandQueue, kQueue, "queue")
CLRIG_COUNTED_OBJECT(cl_mem, MemObject, kMemory, "memory object")
CLRIG_COUNTED_OBJECT(cl_sampler, Sampler, kSampler, "sampler")
CLRIG_COUNTED_OBJECT(cl_program, Program, kProgram, "program")
CLRIG_COUNTED_OBJECT(cl_kernel, Kernel, kKernel, "kernel")
CLRIG_COUNTED_OBJECT(cl_event, Event, kEvent, "event")
#undef CLRIG_COUNTED_OBJECT

}  // namespace clrig::internal

#endif  // CLRIG_RUNTIME_INTERNAL_OBJECT_TRAITS_H_
