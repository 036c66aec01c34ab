#include "tests/runtime/mock/fixture.h"

namespace clrig::test {

LenientOnCounts::LenientOnCounts() {
#define CLRIG_ALLOW(Noun)                                         \
  EXPECT_CALL(*this, clRetain##Noun).Times(testing::AnyNumber()); \
  EXPECT_CALL(*this, clRelease##Noun).Times(testing::AnyNumber())
  CLRIG_ALLOW(Context);
  CLRIG_ALLOW(CommandQueue);
  CLRIG_ALLOW(MemObject);
  CLRIG_ALLOW(Sampler);
  CLRIG_ALLOW(Program);
  CLRIG_ALLOW(Kernel);
  CLRIG_ALLOW(Event);
#undef CLRIG_ALLOW
}

MockTest::MockTest() {
  Answer(CL_PLATFORM_VERSION, "OpenCL 3.0 mock");
  Answer(CL_PLATFORM_EXTENSIONS, "");
  Answer(CL_DEVICE_VERSION, "OpenCL 3.0 mock");
  Answer(CL_DEVICE_NAME, "Chip");
  Answer(CL_DEVICE_EXTENSIONS, "");
  Answer<cl_platform_id>(CL_DEVICE_PLATFORM, platform.get());
  Answer<cl_device_id>(CL_CONTEXT_DEVICES, device.get());
  Answer<cl_device_id>(CL_QUEUE_DEVICE, device.get());
  Answer<cl_device_id>(CL_PROGRAM_DEVICES, device.get());
}

MockTest::~MockTest() = default;

void MockTest::Answer(cl_uint parameter, std::string_view text) {
  const std::string terminated(text);
  AnswerBytes(parameter, std::as_bytes(std::span(terminated.c_str(), text.size() + 1)));
}

// Each query's parameters are a block of numbers, which runs up to the next query's.
void MockTest::AnswerBytes(cl_uint parameter, std::span<const std::byte> bytes) {
  const auto answer = ReturnInfoArray(std::vector(bytes.begin(), bytes.end()));
#define CLRIG_ANSWER_FROM(first, function)                                      \
  if (parameter >= (first)) {                                                   \
    EXPECT_CALL(api, function).With(Queries(parameter)).WillRepeatedly(answer); \
    return;                                                                     \
  }
  CLRIG_ANSWER_FROM(CL_PROFILING_COMMAND_QUEUED, clGetEventProfilingInfo)
  CLRIG_ANSWER_FROM(CL_EVENT_COMMAND_QUEUE, clGetEventInfo)
  CLRIG_ANSWER_FROM(CL_KERNEL_ARG_ADDRESS_QUALIFIER, clGetKernelArgInfo)
  CLRIG_ANSWER_FROM(CL_KERNEL_FUNCTION_NAME, clGetKernelInfo)
  CLRIG_ANSWER_FROM(CL_PROGRAM_BUILD_STATUS, clGetProgramBuildInfo)
  CLRIG_ANSWER_FROM(CL_PROGRAM_REFERENCE_COUNT, clGetProgramInfo)
  CLRIG_ANSWER_FROM(CL_SAMPLER_REFERENCE_COUNT, clGetSamplerInfo)
  CLRIG_ANSWER_FROM(CL_IMAGE_FORMAT, clGetImageInfo)
  CLRIG_ANSWER_FROM(CL_MEM_TYPE, clGetMemObjectInfo)
  CLRIG_ANSWER_FROM(CL_QUEUE_CONTEXT, clGetCommandQueueInfo)
  CLRIG_ANSWER_FROM(CL_CONTEXT_REFERENCE_COUNT, clGetContextInfo)
  CLRIG_ANSWER_FROM(CL_DEVICE_TYPE, clGetDeviceInfo)
  CLRIG_ANSWER_FROM(CL_PLATFORM_PROFILE, clGetPlatformInfo)
#undef CLRIG_ANSWER_FROM
  ADD_FAILURE() << "no query has parameter " << parameter;
}

void MockTest::ExpectWait(cl_event event, cl_int code) {
  EXPECT_CALL(api, clWaitForEvents)
      .With(WaitsFor(event))
      .WillOnce(Return(code))
      .RetiresOnSaturation();
}

void MockTest::AllowWaits() { EXPECT_CALL(api, clWaitForEvents).Times(testing::AnyNumber()); }

void MockTest::AllowOneBuffer() {
  EXPECT_CALL(api, clCreateBuffer).WillOnce(ReturnNewHandle()).RetiresOnSaturation();
}

void MockTest::RunTwice(const std::function<void()>& command, std::string_view name,
                        std::string_view subject) {
  SCOPED_TRACE(name);
  done = {};
  command();
  EXPECT_EQ(done.get(), raw_done);
  EXPECT_EQ(ErrorOf(command),
            std::string(name) + " failed with CL_OUT_OF_RESOURCES: " + std::string(subject));
  EXPECT_EQ(done.get(), raw_done) << "a refused command must leave the event alone";
}

}  // namespace clrig::test
