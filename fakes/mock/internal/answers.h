// What the actions of actions.h do. Each checks at compile time that it fits the entry point.

#ifndef CLRIG_FAKES_MOCK_INTERNAL_ANSWERS_H_
#define CLRIG_FAKES_MOCK_INTERNAL_ANSWERS_H_

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "clrig/fakes/mock/handles.h"
#include "clrig/fakes/mock/internal/call.h"
#include "clrig/fakes/mock/internal/outputs.h"

namespace clrig::internal::mock {

using Bytes = std::vector<std::byte>;

Bytes CopyBytes(const void* data, size_t size);

template <typename T>
Bytes BytesOf(const std::vector<T>& values) {
  static_assert(std::is_trivially_copyable_v<T>, "clrig: the values must be plain data");
  return CopyBytes(values.data(), values.size() * sizeof(T));
}

// The parameters that end every clGet*Info.
struct InfoQuery {
  cl_uint name;
  size_t capacity;
  void* value;
  size_t* size;
};

cl_int AnswerInfo(const InfoQuery& query, const Bytes& answer);
cl_int AnswerBinaries(const InfoQuery& query, const std::vector<std::string>& binaries);

// These two fail the test, and the call, if the action's data does not fit the call.
cl_int AnswerRead(void* destination, size_t size, const Bytes& data);
cl_int AnswerBinaryStatuses(cl_int* destination, size_t count, const std::vector<cl_int>& statuses);

struct Fail {
  template <typename Result, typename C>
  Result operator()(const C& call) const {
    if (code == CL_INVALID_BINARY) SetEveryBinaryStatus(call, code);
    return Finish<Result>(call, code);
  }

  cl_int code;
};

struct RejectBinaries {
  template <typename Result, typename C>
  Result operator()(const C& call) const {
    static_assert(kHas<C, "binary_status">,
                  "clrig: RejectBinaries is for clCreateProgramWithBinary");
    return Finish<Result>(
        call, AnswerBinaryStatuses(Get<"binary_status">(call), Get<"num_devices">(call), statuses));
  }

  std::vector<cl_int> statuses;
};

template <typename T>
struct GiveHandle {
  template <typename Result, typename C>
  T operator()(const C& call) const {
    static_assert(std::is_same_v<Result, T>,
                  "clrig: this call does not return that type of handle; for an enqueued "
                  "command's event, use ReturnEvent");
    return Created(call, handle);
  }

  T handle;
};

struct GiveNewHandle {
  template <typename Result, typename C>
  Result operator()(const C& call) const {
    static_assert(Handle<Result>,
                  "clrig: this call does not return a handle; for an enqueued command's event, "
                  "use ReturnNewEvent");
    return Created(call, NewHandle<Result>());
  }
};

struct GiveEvent {
  template <typename Result, typename C>
  cl_int operator()(const C& call) const {
    static_assert(kHasTyped<C, cl_event*, "event">, "clrig: this call has no event to write");
    static_assert(!std::is_pointer_v<Result>, "clrig: a map needs ReturnMapping");
    SetEvent(call, event);
    return CL_SUCCESS;
  }

  cl_event event;
};

struct GiveData {
  template <typename Result, typename C>
  cl_int operator()(const C& call) const {
    static_assert(kHasTyped<C, void*, "ptr", "dst_ptr"> && kHas<C, "size">,
                  "clrig: ReturnData is for clEnqueueReadBuffer and clEnqueueSVMMemcpy");
    const cl_int code = AnswerRead(Get<"ptr", "dst_ptr">(call), Get<"size">(call), data);
    if (code == CL_SUCCESS) SetEvent(call, event);
    return code;
  }

  Bytes data;
  cl_event event;
};

template <bool kImage>
struct GiveMapping {
  template <typename Result, typename C>
  void* operator()(const C& call) const {
    static_assert(kHas<C, "map_flags"> && kHas<C, "image_slice_pitch"> == kImage,
                  "clrig: ReturnMapping is for clEnqueueMapBuffer, and ReturnImageMapping for "
                  "clEnqueueMapImage");
    if constexpr (kImage) {
      if (Get<"image_row_pitch">(call) == nullptr) return Finish<void*>(call, CL_INVALID_VALUE);
      *Get<"image_row_pitch">(call) = row_pitch;
      if (size_t* out = Get<"image_slice_pitch">(call)) *out = slice_pitch;
    }
    SetEvent(call, event);
    return Created(call, memory);
  }

  void* memory;
  size_t row_pitch;
  size_t slice_pitch;
  cl_event event;
};

template <typename T>
struct GiveList {
  template <typename Result, typename C>
  cl_int operator()(const C& call) const {
    static_assert(
        kHasTyped<C, T*, "platforms", "devices", "out_devices", "kernels", "image_formats">,
        "clrig: this call does not return a list of that type");
    // Each of these calls ends with a capacity, an array and a count.
    constexpr size_t kArity = std::tuple_size_v<decltype(call.arguments)>;
    const cl_uint capacity = std::get<kArity - 3>(call.arguments);
    T* array = std::get<kArity - 2>(call.arguments);
    cl_uint* count = std::get<kArity - 1>(call.arguments);

    // A query may return part of its list; a call that creates objects may not.
    constexpr bool kCreates = kHas<C, "out_devices", "kernels">;
    constexpr bool kDiscovers = kHas<C, "platforms", "devices">;
    if (array != nullptr && capacity < (kCreates ? items.size() : 1)) return CL_INVALID_VALUE;
    if (kDiscovers && array == nullptr && count == nullptr) return CL_INVALID_VALUE;

    if (array != nullptr)
      std::copy_n(items.begin(), std::min<size_t>(capacity, items.size()), array);
    if (count != nullptr) *count = static_cast<cl_uint>(items.size());
    if (kDiscovers && items.empty()) {
      return kHas<C, "platforms"> ? CL_PLATFORM_NOT_FOUND_KHR : CL_DEVICE_NOT_FOUND;
    }
    return CL_SUCCESS;
  }

  std::vector<T> items;
};

template <typename C>
InfoQuery InfoQueryOf(const C& call) {
  static_assert(kHas<C, "param_value_size_ret">, "clrig: this call is not a clGet*Info query");
  return {.name = Get<"param_name">(call),
          .capacity = Get<"param_value_size">(call),
          .value = Get<"param_value">(call),
          .size = Get<"param_value_size_ret">(call)};
}

struct GiveInfo {
  template <typename Result, typename C>
  cl_int operator()(const C& call) const {
    return AnswerInfo(InfoQueryOf(call), answer);
  }

  Bytes answer;
};

struct GiveBinaries {
  template <typename Result, typename C>
  cl_int operator()(const C& call) const {
    static_assert(kHas<C, "program"> && !kHas<C, "device">,
                  "clrig: ReturnBinaries is for clGetProgramInfo");
    return AnswerBinaries(InfoQueryOf(call), binaries);
  }

  std::vector<std::string> binaries;
};

struct Notify {
  template <typename Result, typename C>
  cl_int operator()(const C& call) const {
    constexpr bool kBuilds = kHas<C, "program"> && kHas<C, "options">;
    static_assert(kBuilds || kHas<C, "command_exec_callback_type">,
                  "clrig: RunCallback is for clBuildProgram, clCompileProgram and "
                  "clSetEventCallback");
    const auto callback = Get<"pfn_notify">(call);
    if constexpr (kBuilds) {
      if (callback != nullptr) callback(Get<"program">(call), Get<"user_data">(call));
      return code;
    } else {
      if (callback == nullptr) return CL_INVALID_VALUE;
      const cl_int status = code < 0 ? code : Get<"command_exec_callback_type">(call);
      callback(Get<"event">(call), status, Get<"user_data">(call));
      return CL_SUCCESS;
    }
  }

  cl_int code;
};

}  // namespace clrig::internal::mock

#endif  // CLRIG_FAKES_MOCK_INTERNAL_ANSWERS_H_
