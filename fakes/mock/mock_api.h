// A GoogleMock mock of every OpenCL entry point, with its matchers and actions.
//
//   testing::StrictMock<clrig::MockApi> api;
//   const auto uploaded = clrig::NewHandle<cl_event>();
//   EXPECT_CALL(api, clEnqueueWriteBuffer).WillOnce(clrig::ReturnEvent(uploaded));
//   EXPECT_CALL(api, clEnqueueNDRangeKernel)
//       .With(clrig::WaitsFor(uploaded))
//       .WillOnce(clrig::FailWith(CL_OUT_OF_RESOURCES));

#ifndef CLRIG_FAKES_MOCK_MOCK_API_H_
#define CLRIG_FAKES_MOCK_MOCK_API_H_

#include <gmock/gmock.h>

#include "clrig/fakes/mock/actions.h"  // IWYU pragma: export
#include "clrig/fakes/mock/handles.h"  // IWYU pragma: export
#include "clrig/fakes/mock/internal/method.h"
#include "clrig/fakes/mock/matchers.h"  // IWYU pragma: export
#include "clrig/runtime/api.h"

namespace clrig {

// A call for which the test gives no action goes to the delegate. With no delegate, it fails with
// CL_INVALID_OPERATION if the caller asked for an output or a callback, and otherwise succeeds.
//
// As with any mock, calls may come from any thread, and expectations must be set before them.
class MockApi : public Api {
 public:
  MockApi();
  // `delegate` must outlive the calls that reach it.
  explicit MockApi(Api& delegate);
  ~MockApi() override;

  // Sets or replaces the delegate, also for expectations that are already set.
  void DelegateTo(Api& delegate);

#define CLRIG_DECLARE(Result, name, parameters, arguments) Result name parameters override;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE

 private:
  internal::mock::Owner owner_;

 public:
  // What EXPECT_CALL and ON_CALL expand to.
#define CLRIG_DECLARE(Result, name, parameters, arguments) \
  internal::mock::Method<Result parameters> gmock_##name;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE
};

}  // namespace clrig

#endif  // CLRIG_FAKES_MOCK_MOCK_API_H_
