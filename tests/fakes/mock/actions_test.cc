// Each action answers as a driver would, and refuses what a driver would.

#include "clrig/fakes/mock/actions.h"

#include <array>
#include <set>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "clrig/fakes/mock/mock_api.h"
#include "tests/fakes/mock/failures.h"

namespace clrig {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StrEq;
using testing::ThrowsMessage;

// No code, size or count in these tests.
constexpr cl_int kUnset = 99;

class Actions : public testing::Test {
 protected:
  cl_mem CreateBuffer() { return api_.clCreateBuffer(nullptr, 0, 4, nullptr, &error_); }
  cl_program CreateProgram(cl_int* statuses) {
    return api_.clCreateProgramWithBinary(nullptr, 2, nullptr, nullptr, nullptr, statuses, &error_);
  }
  cl_int Read(size_t size, void* destination) {
    return api_.clEnqueueReadBuffer(nullptr, nullptr, CL_TRUE, 0, size, destination, 0, nullptr,
                                    &event_);
  }
  cl_int Query(size_t capacity, void* value, cl_uint name = CL_PROGRAM_SOURCE) {
    return api_.clGetProgramInfo(nullptr, name, capacity, value, &size_);
  }

  testing::StrictMock<MockApi> api_;
  cl_int error_ = kUnset;
  cl_uint count_ = kUnset;
  size_t size_ = kUnset;
  cl_event event_ = nullptr;
};

TEST_F(Actions, FailWithUsesTheResultOrErrcodeRet) {
  EXPECT_CALL(api_, clEnqueueReadBuffer).WillOnce(FailWith(CL_OUT_OF_RESOURCES));
  EXPECT_EQ(Read(0, nullptr), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(event_, nullptr);

  EXPECT_CALL(api_, clCreateBuffer).WillRepeatedly(FailWith(CL_INVALID_BUFFER_SIZE));
  EXPECT_EQ(CreateBuffer(), nullptr);
  EXPECT_EQ(error_, CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(api_.clCreateBuffer(nullptr, 0, 4, nullptr, nullptr), nullptr);

  EXPECT_CALL(api_, clSVMAlloc).WillOnce(FailWith(CL_OUT_OF_RESOURCES));
  EXPECT_EQ(api_.clSVMAlloc(nullptr, 0, 4, 0), nullptr);
}

TEST_F(Actions, RefuseArgumentsThatWouldMeanSuccess) {
  EXPECT_THAT([] { FailWith(CL_SUCCESS); },
              ThrowsMessage<std::invalid_argument>(
                  StrEq("FailWith needs an error code, which is negative; it got 0")));
  EXPECT_THROW(FailWith(5), std::invalid_argument);
  EXPECT_THAT([] { RejectBinaries({CL_SUCCESS}); },
              ThrowsMessage<std::invalid_argument>(
                  StrEq("RejectBinaries needs at least one status that is an error")));
  EXPECT_THAT([] { ReturnEvent(nullptr); }, ThrowsMessage<std::invalid_argument>(
                                                StrEq("ReturnEvent needs an event; it got null")));
}

TEST_F(Actions, BinaryStatusesAgreeWithTheResult) {
  EXPECT_CALL(api_, clCreateProgramWithBinary)
      .WillOnce(ReturnNewHandle())
      .WillOnce(FailWith(CL_INVALID_BINARY))
      .WillRepeatedly(RejectBinaries({CL_SUCCESS, CL_INVALID_VALUE}));
  std::array<cl_int, 2> statuses = {kUnset, kUnset};
  EXPECT_NE(CreateProgram(statuses.data()), nullptr);
  EXPECT_THAT(statuses, ElementsAre(CL_SUCCESS, CL_SUCCESS));
  EXPECT_EQ(CreateProgram(statuses.data()), nullptr);
  EXPECT_THAT(statuses, ElementsAre(CL_INVALID_BINARY, CL_INVALID_BINARY));
  EXPECT_EQ(CreateProgram(statuses.data()), nullptr);
  EXPECT_THAT(statuses, ElementsAre(CL_SUCCESS, CL_INVALID_VALUE));
  EXPECT_EQ(error_, CL_INVALID_VALUE);
  EXPECT_EQ(CreateProgram(nullptr), nullptr);
}

TEST_F(Actions, RejectBinariesFailsTheTestForAnotherNumberOfDevices) {
  EXPECT_CALL(api_, clCreateProgramWithBinary).WillOnce(RejectBinaries({CL_INVALID_BINARY}));
  EXPECT_THAT(
      FailuresOf([&] { CreateProgram(nullptr); }),
      HasSubstr("RejectBinaries needs one status for each device: it has 1, and the call has 2"));
}

TEST_F(Actions, HandlesComeWithSuccess) {
  auto* buffer = NewHandle<cl_mem>();
  EXPECT_CALL(api_, clCreateBuffer)
      .WillOnce(ReturnHandle(buffer))
      .WillRepeatedly(ReturnNewHandle());
  EXPECT_EQ(CreateBuffer(), buffer);
  EXPECT_EQ(error_, CL_SUCCESS);
  error_ = kUnset;
  const std::set<cl_mem> distinct = {nullptr, buffer, CreateBuffer(), CreateBuffer()};
  EXPECT_EQ(distinct.size(), 4U);
  EXPECT_EQ(error_, CL_SUCCESS);
}

TEST_F(Actions, NewHandlesDifferAcrossThreads) {
  constexpr size_t kThreads = 4;
  constexpr size_t kCalls = 500;
  EXPECT_CALL(api_, clCreateBuffer).Times(kThreads * kCalls).WillRepeatedly(ReturnNewHandle());
  std::vector<cl_mem> buffers(kThreads * kCalls);
  std::vector<std::thread> threads(kThreads);
  for (size_t first = 0; first < kThreads; ++first) {
    threads[first] = std::thread([&, first] {
      for (size_t i = first; i < buffers.size(); i += kThreads) {
        buffers[i] = api_.clCreateBuffer(nullptr, 0, 4, nullptr, nullptr);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(std::set<cl_mem>(buffers.begin(), buffers.end()).size(), buffers.size());
}

TEST_F(Actions, EventsGoOnlyToACallerThatAsks) {
  auto* given = NewHandle<cl_event>();
  EXPECT_CALL(api_, clEnqueueMarker)
      .WillOnce(ReturnEvent(given))
      .WillOnce(ReturnEvent(given))
      .WillRepeatedly(ReturnNewEvent());
  EXPECT_EQ(api_.clEnqueueMarker(nullptr, nullptr), CL_SUCCESS);
  std::set<cl_event> distinct = {nullptr};
  for (const bool is_given : {true, false, false}) {
    EXPECT_EQ(api_.clEnqueueMarker(nullptr, &event_), CL_SUCCESS);
    EXPECT_EQ(event_ == given, is_given);
    EXPECT_TRUE(distinct.insert(event_).second);
  }
}

TEST_F(Actions, CombineInDoAll) {
  auto* given = NewHandle<cl_event>();
  cl_command_queue seen = nullptr;
  EXPECT_CALL(api_, clEnqueueMarker)
      .WillOnce(testing::DoAll(testing::SaveArg<0>(&seen), ReturnNewEvent()))
      .WillOnce(testing::DoAll(ReturnEvent(given), FailWith(CL_OUT_OF_RESOURCES)));
  auto* queue = NewHandle<cl_command_queue>();
  EXPECT_EQ(api_.clEnqueueMarker(queue, &event_), CL_SUCCESS);
  EXPECT_EQ(seen, queue);
  EXPECT_EQ(api_.clEnqueueMarker(queue, &event_), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(event_, given);
}

TEST_F(Actions, ReturnDataFillsAReadOfItsOwnSizeOnly) {
  auto* given = NewHandle<cl_event>();
  EXPECT_CALL(api_, clEnqueueReadBuffer).WillRepeatedly(ReturnData<cl_int>({1, 2}, given));
  std::array<cl_int, 3> values = {};
  EXPECT_THAT(FailuresOf([&] { error_ = Read(4, values.data()); }),
              HasSubstr("ReturnData has 8 bytes, but the call reads 4"));
  EXPECT_EQ(error_, CL_INVALID_VALUE);
  EXPECT_EQ(Read(8, nullptr), CL_INVALID_VALUE);
  EXPECT_THAT(values, ElementsAre(0, 0, 0));
  EXPECT_EQ(event_, nullptr);

  EXPECT_EQ(Read(8, values.data()), CL_SUCCESS);
  EXPECT_THAT(values, ElementsAre(1, 2, 0));
  EXPECT_EQ(event_, given);
}

TEST_F(Actions, ReturnMappingSetsEveryOutput) {
  int memory = 0;
  EXPECT_CALL(api_, clEnqueueMapBuffer).WillOnce(ReturnMapping(&memory));
  EXPECT_EQ(
      api_.clEnqueueMapBuffer(nullptr, nullptr, CL_TRUE, 0, 0, 4, 0, nullptr, &event_, &error_),
      &memory);
  EXPECT_NE(event_, nullptr);
  EXPECT_EQ(error_, CL_SUCCESS);
}

TEST_F(Actions, ReturnImageMappingNeedsAPlaceForTheRowPitch) {
  int memory = 0;
  auto* given = NewHandle<cl_event>();
  EXPECT_CALL(api_, clEnqueueMapImage).WillRepeatedly(ReturnImageMapping(&memory, 64, 512, given));
  const auto map = [&](size_t* row_pitch, size_t* slice_pitch) {
    return api_.clEnqueueMapImage(nullptr, nullptr, CL_TRUE, 0, nullptr, nullptr, row_pitch,
                                  slice_pitch, 0, nullptr, &event_, &error_);
  };
  size_t slice_pitch = 0;
  EXPECT_EQ(map(nullptr, &slice_pitch), nullptr);
  EXPECT_EQ(error_, CL_INVALID_VALUE);
  EXPECT_EQ(map(&size_, nullptr), &memory);
  EXPECT_EQ(map(&size_, &slice_pitch), &memory);
  EXPECT_EQ(size_, 64U);
  EXPECT_EQ(slice_pitch, 512U);
  EXPECT_EQ(event_, given);
  EXPECT_EQ(error_, CL_SUCCESS);
}

TEST_F(Actions, ReturnListAnswersTheCountAndAsManyItemsAsFit) {
  auto* gpu = NewHandle<cl_device_id>();
  auto* cpu = NewHandle<cl_device_id>();
  EXPECT_CALL(api_, clGetDeviceIDs).WillRepeatedly(ReturnList({gpu, cpu}));
  EXPECT_EQ(api_.clGetDeviceIDs(nullptr, 0, 0, nullptr, &count_), CL_SUCCESS);
  EXPECT_EQ(count_, 2U);
  std::array<cl_device_id, 3> devices = {};
  EXPECT_EQ(api_.clGetDeviceIDs(nullptr, 0, 1, devices.data(), nullptr), CL_SUCCESS);
  EXPECT_THAT(devices, ElementsAre(gpu, nullptr, nullptr));
  EXPECT_EQ(api_.clGetDeviceIDs(nullptr, 0, 3, devices.data(), nullptr), CL_SUCCESS);
  EXPECT_THAT(devices, ElementsAre(gpu, cpu, nullptr));
  EXPECT_EQ(api_.clGetDeviceIDs(nullptr, 0, 0, devices.data(), &count_), CL_INVALID_VALUE);
  EXPECT_EQ(api_.clGetDeviceIDs(nullptr, 0, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(Actions, ReturnListOfNothingIsAnErrorForPlatformsAndDevices) {
  EXPECT_CALL(api_, clGetPlatformIDs).WillOnce(ReturnList<cl_platform_id>({}));
  EXPECT_EQ(api_.clGetPlatformIDs(0, nullptr, &count_), CL_PLATFORM_NOT_FOUND_KHR);
  EXPECT_EQ(count_, 0U);
  EXPECT_CALL(api_, clGetDeviceIDs).WillOnce(ReturnList<cl_device_id>({}));
  EXPECT_EQ(api_.clGetDeviceIDs(nullptr, 0, 0, nullptr, &count_), CL_DEVICE_NOT_FOUND);
  EXPECT_CALL(api_, clGetSupportedImageFormats).WillOnce(ReturnList<cl_image_format>({}));
  EXPECT_EQ(api_.clGetSupportedImageFormats(nullptr, 0, 0, 0, nullptr, &count_), CL_SUCCESS);
}

TEST_F(Actions, ReturnListCreatesAllOrNothing) {
  const std::vector made = {NewHandle<cl_kernel>(), NewHandle<cl_kernel>()};
  EXPECT_CALL(api_, clCreateKernelsInProgram).WillRepeatedly(ReturnList(made));
  std::vector<cl_kernel> kernels(2);
  EXPECT_EQ(api_.clCreateKernelsInProgram(nullptr, 1, kernels.data(), nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(kernels[0], nullptr);
  EXPECT_EQ(api_.clCreateKernelsInProgram(nullptr, 2, kernels.data(), nullptr), CL_SUCCESS);
  EXPECT_EQ(kernels, made);
}

TEST_F(Actions, ReturnInfoAnswersBothCallsForText) {
  EXPECT_CALL(api_, clGetProgramInfo).WillRepeatedly(ReturnInfo(std::string("abc")));
  EXPECT_EQ(Query(0, nullptr), CL_SUCCESS);
  EXPECT_EQ(size_, 4U);
  std::string text = "#####";
  EXPECT_EQ(Query(3, text.data()), CL_INVALID_VALUE);
  EXPECT_EQ(text, "#####");
  EXPECT_EQ(api_.clGetProgramInfo(nullptr, 0, 5, text.data(), nullptr), CL_SUCCESS);
  EXPECT_EQ(text, std::string("abc\0#", 5));
}

TEST_F(Actions, ReturnInfoGivesScalarsAndArraysTheirOwnSize) {
  EXPECT_CALL(api_, clGetProgramInfo)
      .WillOnce(ReturnInfo<cl_uint>(0))
      .WillOnce(ReturnInfo<cl_ulong>(7))
      .WillOnce(ReturnInfoArray<cl_uint>({1, 2}))
      .WillOnce(ReturnInfoArray<cl_uint>({}));
  std::array<cl_uint, 2> values = {kUnset, kUnset};
  EXPECT_EQ(Query(8, values.data()), CL_SUCCESS);
  EXPECT_THAT(values, ElementsAre(0, kUnset));
  EXPECT_EQ(size_, 4U);
  EXPECT_EQ(Query(4, values.data()), CL_INVALID_VALUE);
  EXPECT_EQ(Query(8, values.data()), CL_SUCCESS);
  EXPECT_THAT(values, ElementsAre(1, 2));
  EXPECT_EQ(Query(0, nullptr), CL_SUCCESS);
  EXPECT_EQ(size_, 0U);
}

TEST_F(Actions, ReturnBinariesAnswersSizesThenContents) {
  EXPECT_CALL(api_, clGetProgramInfo).WillRepeatedly(ReturnBinaries({"skipped", "elf"}));
  std::array<size_t, 2> sizes = {};
  EXPECT_EQ(Query(sizeof sizes, sizes.data(), CL_PROGRAM_BINARY_SIZES), CL_SUCCESS);
  EXPECT_THAT(sizes, ElementsAre(7, 3));

  std::string second = "####";
  std::array<char*, 2> destinations = {nullptr, second.data()};
  EXPECT_EQ(Query(sizeof(char*), destinations.data(), CL_PROGRAM_BINARIES), CL_INVALID_VALUE);
  EXPECT_EQ(Query(sizeof destinations, destinations.data(), CL_PROGRAM_BINARIES), CL_SUCCESS);
  EXPECT_EQ(second, "elf#");
  EXPECT_THAT(FailuresOf([&] { Query(0, nullptr, CL_PROGRAM_DEVICES); }),
              HasSubstr("ReturnBinaries answers CL_PROGRAM_BINARY_SIZES and CL_PROGRAM_BINARIES, "
                        "but the call asks for 0x1163"));
}

TEST_F(Actions, RunCallbackEndsABuildWithItsCode) {
  EXPECT_CALL(api_, clBuildProgram)
      .WillOnce(RunCallback(CL_BUILD_PROGRAM_FAILURE))
      .WillOnce(RunCallback());
  auto* program = NewHandle<cl_program>();
  cl_program seen = nullptr;
  const auto save = [](cl_program built, void* place) { *static_cast<cl_program*>(place) = built; };
  EXPECT_EQ(api_.clBuildProgram(program, 0, nullptr, "", save, &seen), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(seen, program);
  EXPECT_EQ(api_.clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
}

TEST_F(Actions, RunCallbackGivesAnEventItsStatusOrTheError) {
  EXPECT_CALL(api_, clSetEventCallback)
      .WillOnce(RunCallback())
      .WillRepeatedly(RunCallback(CL_OUT_OF_RESOURCES));
  const auto save = [](cl_event, cl_int status, void* place) {
    *static_cast<cl_int*>(place) = status;
  };
  EXPECT_EQ(api_.clSetEventCallback(nullptr, CL_RUNNING, save, &error_), CL_SUCCESS);
  EXPECT_EQ(error_, CL_RUNNING);
  EXPECT_EQ(api_.clSetEventCallback(nullptr, CL_COMPLETE, save, &error_), CL_SUCCESS);
  EXPECT_EQ(error_, CL_OUT_OF_RESOURCES);
  EXPECT_EQ(api_.clSetEventCallback(nullptr, CL_COMPLETE, nullptr, nullptr), CL_INVALID_VALUE);
}

}  // namespace
}  // namespace clrig
