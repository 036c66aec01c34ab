// How the matchers of matchers.h read a call. Each checks at compile time that it fits the entry
// point, and at run time that a pointer may be followed.

#ifndef CLRIG_FAKES_MOCK_INTERNAL_READERS_H_
#define CLRIG_FAKES_MOCK_INTERNAL_READERS_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "clrig/fakes/mock/internal/call.h"
#include "clrig/fakes/mock/internal/call_matcher.h"

namespace clrig::internal::mock {

using Sizes = std::vector<size_t>;

// Each of these is empty if nothing is wrong.
std::string ArgProblem(cl_uint wanted_index, cl_uint index);
std::string ValueProblem(const char* subject, const void* value, size_t size, size_t wanted_size);
std::string DataProblem(const void* data, size_t size, size_t element_size);
std::string ListProblem(const void* list, cl_uint count);

Reading<Sizes> ReadWorkSizes(const char* name, const size_t* sizes, cl_uint dimensions);
Reading<std::string> ReadSources(cl_uint count, const char** strings, const size_t* lengths);

// Copies, because the caller's bytes need not be aligned for T.
template <typename T>
Reading<T> ReadValue(const char* subject, const void* bytes, size_t size) {
  static_assert(std::is_trivially_copyable_v<T>,
                "clrig: the value must be plain data or a raw handle");
  constexpr size_t kSize = sizeof(T);  // NOLINT(bugprone-sizeof-expression)
  std::string problem = ValueProblem(subject, bytes, size, kSize);
  if (!problem.empty()) return {.problem = std::move(problem)};
  T value{};
  std::memcpy(static_cast<void*>(&value), bytes, kSize);
  return {.value = value};
}

template <typename T>
Reading<std::vector<T>> ReadList(const T* list, cl_uint count) {
  std::string problem = ListProblem(static_cast<const void*>(list), count);
  if (!problem.empty()) return {.problem = std::move(problem)};
  return {.value = std::vector<T>(list, list + count)};
}

template <typename T>
struct ReadArg {
  using Value = T;

  template <typename C>
  Reading<T> operator()(const C& call) const {
    static_assert(kHas<C, "arg_size">, "clrig: SetsArg is for clSetKernelArg");
    std::string problem = ArgProblem(index, Get<"arg_index">(call));
    if (!problem.empty()) return {.problem = std::move(problem)};
    if constexpr (std::is_same_v<T, cl_mem>) {
      // OpenCL's other way to pass no buffer.
      if (Get<"arg_value">(call) == nullptr && Get<"arg_size">(call) == sizeof(cl_mem)) {
        return {.value = cl_mem{}};
      }
    }
    return ReadValue<T>("the argument", Get<"arg_value">(call), Get<"arg_size">(call));
  }

  cl_uint index;
};

struct ReadLocalArg {
  using Value = size_t;

  template <typename C>
  Reading<size_t> operator()(const C& call) const {
    static_assert(kHas<C, "arg_size">, "clrig: SetsLocalArg is for clSetKernelArg");
    std::string problem = ArgProblem(index, Get<"arg_index">(call));
    if (!problem.empty()) return {.problem = std::move(problem)};
    if (Get<"arg_value">(call) != nullptr)
      return {.problem = "the argument is a value, not local memory"};
    return {.value = Get<"arg_size">(call)};
  }

  cl_uint index;
};

template <typename T>
struct ReadPattern {
  using Value = T;

  template <typename C>
  Reading<T> operator()(const C& call) const {
    static_assert(kHas<C, "pattern">,
                  "clrig: HasPattern is for clEnqueueFillBuffer and clEnqueueSVMMemFill");
    return ReadValue<T>("the pattern", Get<"pattern">(call), Get<"pattern_size">(call));
  }
};

template <typename T>
struct ReadData {
  using Value = std::vector<T>;

  template <typename C>
  Reading<Value> operator()(const C& call) const {
    static_assert(std::is_trivially_copyable_v<T>, "clrig: the values must be plain data");
    static_assert(
        kHas<C, "size"> && (kHas<C, "host_ptr"> || kHasTyped<C, const void*, "ptr", "src_ptr">),
        "clrig: HasData is for clEnqueueWriteBuffer, clEnqueueSVMMemcpy and clCreateBuffer");
    const void* data = Get<"host_ptr", "ptr", "src_ptr">(call);
    const size_t size = Get<"size">(call);
    std::string problem = DataProblem(data, size, sizeof(T));
    if (!problem.empty()) return {.problem = std::move(problem)};
    Value values(size / sizeof(T));
    if (size > 0) std::memcpy(values.data(), data, size);
    return {.value = std::move(values)};
  }
};

struct ReadSource {
  using Value = std::string;

  template <typename C>
  Reading<Value> operator()(const C& call) const {
    static_assert(kHas<C, "strings">, "clrig: HasSource is for clCreateProgramWithSource");
    return ReadSources(Get<"count">(call), Get<"strings">(call), Get<"lengths">(call));
  }
};

struct ReadWaitList {
  using Value = std::vector<cl_event>;

  template <typename C>
  Reading<Value> operator()(const C& call) const {
    static_assert(kHas<C, "event_wait_list", "event_list">, "clrig: this call has no wait list");
    return ReadList(Get<"event_wait_list", "event_list">(call),
                    Get<"num_events_in_wait_list", "num_events">(call));
  }
};

struct ReadMemObjects {
  using Value = std::vector<cl_mem>;

  template <typename C>
  Reading<Value> operator()(const C& call) const {
    static_assert(kHas<C, "num_mem_objects">, "clrig: this call takes no list of memory objects");
    return ReadList(Get<"mem_objects", "mem_list">(call), Get<"num_mem_objects">(call));
  }
};

struct ReadDevices {
  using Value = std::vector<cl_device_id>;

  template <typename C>
  Reading<Value> operator()(const C& call) const {
    static_assert(kHasTyped<C, const cl_device_id*, "devices", "device_list">,
                  "clrig: this call takes no list of devices");
    return ReadList(Get<"devices", "device_list">(call), Get<"num_devices">(call));
  }
};

template <Name kName>
struct ReadRange {
  using Value = Sizes;

  template <typename C>
  Reading<Sizes> operator()(const C& call) const {
    static_assert(kHas<C, kName>, "clrig: work sizes and offsets are for clEnqueueNDRangeKernel");
    static constexpr size_t kZeros[3] = {};  // NOLINT(modernize-avoid-c-arrays)
    const size_t* sizes = Get<kName>(call);
    if (sizes == nullptr && null_means_zero) sizes = kZeros;
    return ReadWorkSizes(kName.text, sizes, Get<"work_dim">(call));
  }

  bool null_means_zero = false;
};

template <Name kName>
struct ReadTriple {
  using Value = Sizes;

  template <typename C>
  Reading<Sizes> operator()(const C& call) const {
    static_assert(kHas<C, kName>, "clrig: this call has no such origin or region");
    return ReadWorkSizes(kName.text, Get<kName>(call), 3);
  }
};

struct ReadBlocking {
  using Value = bool;

  template <typename C>
  Reading<bool> operator()(const C& call) const {
    static_assert(kHas<C, "blocking_read", "blocking_write", "blocking_map", "blocking_copy">,
                  "clrig: this call has no blocking flag");
    return {.value = Get<"blocking_read", "blocking_write", "blocking_map", "blocking_copy">(
                         call) != CL_FALSE};
  }
};

}  // namespace clrig::internal::mock

#endif  // CLRIG_FAKES_MOCK_INTERNAL_READERS_H_
