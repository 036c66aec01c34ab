#include <vector>

#include "clrig/fakes/icd/scoped_api.h"
#include "clrig/fakes/mock/mock_api.h"

// The main function of c_host.c.
extern "C" int HostMain();

namespace {

using testing::ElementsAre;

class CHost : public testing::Test {
 protected:
  CHost() {
    ON_CALL(api_, clGetPlatformIDs)
        .WillByDefault(clrig::ReturnList({clrig::NewHandle<cl_platform_id>()}));
    ON_CALL(api_, clGetDeviceIDs)
        .WillByDefault(clrig::ReturnList({clrig::NewHandle<cl_device_id>()}));
    ON_CALL(api_, clCreateContext).WillByDefault(clrig::ReturnNewHandle());
    ON_CALL(api_, clCreateCommandQueue).WillByDefault(clrig::ReturnNewHandle());
    ON_CALL(api_, clCreateProgramWithSource).WillByDefault(clrig::ReturnNewHandle());
    ON_CALL(api_, clCreateKernel).WillByDefault(clrig::ReturnNewHandle());
  }

  testing::NiceMock<clrig::MockApi> api_;
  clrig::ScopedApi scope_{api_};
};

TEST_F(CHost, UploadsLaunchesAndReadsBack) {
  const auto buffer = clrig::NewHandle<cl_mem>();
  const testing::InSequence in_order;
  EXPECT_CALL(api_, clCreateBuffer)
      .With(clrig::HasData<float>(ElementsAre(1, 2, 3, 4)))
      .WillOnce(clrig::ReturnHandle(buffer));
  EXPECT_CALL(api_, clSetKernelArg).With(clrig::SetsArg(0, buffer));
  EXPECT_CALL(api_, clEnqueueNDRangeKernel).With(clrig::HasGlobalSize(4));
  EXPECT_CALL(api_, clEnqueueReadBuffer)
      .With(clrig::IsBlocking())
      .WillOnce(clrig::ReturnData<float>({1, 4, 9, 16}));
  EXPECT_CALL(api_, clReleaseMemObject(buffer));

  EXPECT_EQ(HostMain(), 0);
}

TEST_F(CHost, CleansUpWhenTheDeviceIsFull) {
  EXPECT_CALL(api_, clCreateBuffer).WillOnce(clrig::FailWith(CL_MEM_OBJECT_ALLOCATION_FAILURE));
  EXPECT_CALL(api_, clEnqueueNDRangeKernel).Times(0);
  EXPECT_CALL(api_, clReleaseContext);

  EXPECT_EQ(HostMain(), 1);
}

}  // namespace
