// Actions that answer as a driver would. Each finds the parameters that it needs, and does not
// compile on an entry point that lacks them. They copy their arguments and are thread-safe.
//
//   EXPECT_CALL(api, clGetDeviceIDs).WillRepeatedly(clrig::ReturnList({gpu, cpu}));
//   ON_CALL(api, clGetDeviceInfo)
//       .With(clrig::Queries(CL_DEVICE_NAME))
//       .WillByDefault(clrig::ReturnInfo("Fast GPU"));
//   EXPECT_CALL(api, clCreateBuffer).WillOnce(clrig::FailWith(CL_OUT_OF_HOST_MEMORY));

#ifndef CLRIG_FAKES_MOCK_ACTIONS_H_
#define CLRIG_FAKES_MOCK_ACTIONS_H_

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "clrig/fakes/mock/handles.h"
#include "clrig/fakes/mock/internal/answers.h"
#include "clrig/fakes/mock/internal/call_action.h"

namespace clrig {

// Fails any call: returns `code`, or returns null and writes it to errcode_ret. Throws
// std::invalid_argument unless `code` is negative.
internal::mock::CallAction<internal::mock::Fail> FailWith(cl_int code);

// Fails clCreateProgramWithBinary with one status for each device; the first error is the call's.
// Throws std::invalid_argument if there is none.
internal::mock::CallAction<internal::mock::RejectBinaries> RejectBinaries(
    std::vector<cl_int> statuses);

// A call that creates an object succeeds with this handle, or with a new one each time.
template <internal::mock::Handle T>
auto ReturnHandle(T handle) {
  return internal::mock::CallAction(internal::mock::GiveHandle<T>{handle});
}
internal::mock::CallAction<internal::mock::GiveNewHandle> ReturnNewHandle();

// A command succeeds, and a caller that asks for its event gets this one, or a new one each time.
internal::mock::CallAction<internal::mock::GiveEvent> ReturnEvent(cl_event event);
internal::mock::CallAction<internal::mock::GiveEvent> ReturnNewEvent();

// A read succeeds with these values, which must be as many bytes as it reads. Here and below, a
// null `event` means a new one.
template <typename T>
auto ReturnData(const std::vector<T>& values, cl_event event = nullptr) {
  return internal::mock::CallAction(
      internal::mock::GiveData{.data = internal::mock::BytesOf(values), .event = event});
}

// A map succeeds with `memory`, which the test owns.
internal::mock::CallAction<internal::mock::GiveMapping<false>> ReturnMapping(
    void* memory, cl_event event = nullptr);
internal::mock::CallAction<internal::mock::GiveMapping<true>> ReturnImageMapping(
    void* memory, size_t row_pitch, size_t slice_pitch = 0, cl_event event = nullptr);

// Answers both the call for the count and the call for the items, in clGetPlatformIDs,
// clGetDeviceIDs, clCreateSubDevices, clCreateKernelsInProgram and clGetSupportedImageFormats.
template <typename T>
auto ReturnList(std::vector<T> items) {
  return internal::mock::CallAction(internal::mock::GiveList<T>{std::move(items)});
}
template <typename T>
auto ReturnList(std::initializer_list<T> items) {
  return ReturnList(std::vector<T>(items));
}

// These answer both the call for the size and the call for the value, in any clGet*Info. A scalar
// needs its type, as in ReturnInfo<size_t>(256), since a literal's would often have the wrong size.
internal::mock::CallAction<internal::mock::GiveInfo> ReturnInfo(std::string_view text);
template <typename T>
auto ReturnInfoArray(const std::vector<T>& values) {
  return internal::mock::CallAction(internal::mock::GiveInfo{internal::mock::BytesOf(values)});
}
template <typename T>
auto ReturnInfo(const std::type_identity_t<T>& value) {
  static_assert(!std::is_same_v<T, bool>, "clrig: OpenCL's truth values are cl_bool");
  return ReturnInfoArray(std::vector<T>{value});
}
// Refuses a scalar with no type. CL_COMPLETE and CL_FALSE are 0, which would pass for a null text.
template <int&... kNoExplicitType, typename T>
  requires(std::is_scalar_v<T> && !std::is_same_v<T, const char*> && !std::is_same_v<T, char*>)
auto ReturnInfo(T /*value*/) {
  static_assert(!std::is_scalar_v<T>,
                "clrig: a scalar needs its type, as in ReturnInfo<cl_int>(CL_COMPLETE)");
  return ReturnInfo("");
}

// Answers CL_PROGRAM_BINARY_SIZES and CL_PROGRAM_BINARIES with one binary for each device.
internal::mock::CallAction<internal::mock::GiveBinaries> ReturnBinaries(
    std::vector<std::string> binaries);

// Runs the callback before the call returns. A build or a compilation then returns `code`; an
// event's callback gets `code` if that is an error, and else the status that it waits for.
internal::mock::CallAction<internal::mock::Notify> RunCallback(cl_int code = CL_SUCCESS);

}  // namespace clrig

#endif  // CLRIG_FAKES_MOCK_ACTIONS_H_
