// Host code that takes its table as a parameter, and its tests on a mock.

#include <vector>

#include "clrig/fakes/mock/mock_api.h"
#include "clrig/runtime/api.h"

namespace {

using testing::AllOf;
using testing::ElementsAre;

cl_int UploadAndLaunch(clrig::Api& api, cl_command_queue queue, cl_kernel kernel, cl_mem buffer,
                       const std::vector<float>& values) {
  const size_t count = values.size();
  cl_event uploaded = nullptr;
  cl_int error = api.clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, count * sizeof(float),
                                          values.data(), 0, nullptr, &uploaded);
  if (error != CL_SUCCESS) return error;
  error =
      api.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, nullptr, 1, &uploaded, nullptr);
  api.clReleaseEvent(uploaded);
  const cl_int finished = api.clFinish(queue);
  return error != CL_SUCCESS ? error : finished;
}

const auto queue = clrig::NewHandle<cl_command_queue>();
const auto kernel = clrig::NewHandle<cl_kernel>();
const auto buffer = clrig::NewHandle<cl_mem>();

TEST(UploadAndLaunch, MakesTheKernelWaitForTheUpload) {
  testing::StrictMock<clrig::MockApi> api;
  const auto uploaded = clrig::NewHandle<cl_event>();
  const testing::InSequence in_order;
  EXPECT_CALL(api, clEnqueueWriteBuffer)
      .With(clrig::HasData<float>(ElementsAre(1, 2, 3)))
      .WillOnce(clrig::ReturnEvent(uploaded));
  EXPECT_CALL(api, clEnqueueNDRangeKernel)
      .With(AllOf(clrig::HasGlobalSize(3), clrig::WaitsFor(uploaded)));
  EXPECT_CALL(api, clReleaseEvent(uploaded));
  EXPECT_CALL(api, clFinish(queue));

  EXPECT_THAT(UploadAndLaunch(api, queue, kernel, buffer, {1, 2, 3}), clrig::IsCode(CL_SUCCESS));
}

TEST(UploadAndLaunch, ReleasesTheEventWhenTheLaunchFails) {
  testing::NiceMock<clrig::MockApi> api;
  ON_CALL(api, clEnqueueWriteBuffer).WillByDefault(clrig::ReturnNewEvent());
  EXPECT_CALL(api, clEnqueueNDRangeKernel).WillOnce(clrig::FailWith(CL_OUT_OF_RESOURCES));
  EXPECT_CALL(api, clReleaseEvent);

  EXPECT_THAT(UploadAndLaunch(api, queue, kernel, buffer, {1}), clrig::IsCode(CL_OUT_OF_RESOURCES));
}

}  // namespace
