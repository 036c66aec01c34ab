#include "examples/link_seam/hpp_host.h"

#include <exception>

#include "clrig/fakes/icd/scoped_api.h"
#include "clrig/fakes/mock/mock_api.h"

namespace {

using testing::ElementsAre;

class HppHost : public testing::Test {
 protected:
  // opencl.hpp makes its default platform, context and queue in whichever test comes first, and
  // releases them after main.
  HppHost() {
    const auto platform = clrig::NewHandle<cl_platform_id>();
    const auto device = clrig::NewHandle<cl_device_id>();
    ON_CALL(api_, clGetPlatformIDs).WillByDefault(clrig::ReturnList({platform}));
    ON_CALL(api_, clCreateContextFromType).WillByDefault(clrig::ReturnNewHandle());
    ON_CALL(api_, clGetContextInfo)
        .With(clrig::Queries(CL_CONTEXT_DEVICES))
        .WillByDefault(clrig::ReturnInfoArray<cl_device_id>({device}));
    ON_CALL(api_, clCreateCommandQueue).WillByDefault(clrig::ReturnNewHandle());
    ON_CALL(api_, clCreateProgramWithSource).WillByDefault(clrig::ReturnNewHandle());
    // opencl.hpp reads the log after every build.
    ON_CALL(api_, clGetProgramInfo)
        .With(clrig::Queries(CL_PROGRAM_DEVICES))
        .WillByDefault(clrig::ReturnInfoArray<cl_device_id>({device}));
    ON_CALL(api_, clGetProgramBuildInfo).WillByDefault(clrig::ReturnInfo(""));
    ON_CALL(api_, clCreateKernel).WillByDefault(clrig::ReturnNewHandle());
    ON_CALL(api_, clCreateBuffer).WillByDefault(clrig::ReturnHandle(buffer_));
  }

  cl_mem buffer_ = clrig::NewHandle<cl_mem>();
  testing::NiceMock<clrig::MockApi> api_;
  clrig::ScopedApi scope_{api_};
};

TEST_F(HppHost, BindsItsArgumentsAndReturnsWhatItReads) {
  EXPECT_CALL(api_, clSetKernelArg).With(clrig::SetsArg(0, buffer_));
  EXPECT_CALL(api_, clSetKernelArg).With(clrig::SetsArg(1, 10.0f));
  EXPECT_CALL(api_, clEnqueueNDRangeKernel)
      .With(clrig::HasGlobalSize(3))
      .WillOnce(clrig::ReturnNewEvent());
  EXPECT_CALL(api_, clEnqueueReadBuffer).WillOnce(clrig::ReturnData<float>({10, 20, 30}));

  EXPECT_THAT(Scale({1, 2, 3}, 10), ElementsAre(10, 20, 30));
}

TEST_F(HppHost, ThrowsWhenTheLaunchFails) {
  EXPECT_CALL(api_, clEnqueueNDRangeKernel).WillOnce(clrig::FailWith(CL_OUT_OF_RESOURCES));
  EXPECT_CALL(api_, clEnqueueReadBuffer).Times(0);

  EXPECT_THROW(Scale({1, 2, 3}, 10), std::exception);
}

}  // namespace
