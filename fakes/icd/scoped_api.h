// Runs code that calls clFoo() directly against any table. Link the link seam in place of
// -lOpenCL, and name the table:
//
//   testing::NiceMock<clrig::MockApi> api;
//   const clrig::ScopedApi scope(api);
//   EXPECT_CALL(api, clGetPlatformIDs).WillOnce(clrig::FailWith(CL_PLATFORM_NOT_FOUND_KHR));
//   EXPECT_FALSE(StartUnchangedHost());
//
// With no table in scope, a call fails with CL_INVALID_OPERATION and says so on standard error.
// An exception from the table likewise becomes an error code and a message.

#ifndef CLRIG_FAKES_ICD_SCOPED_API_H_
#define CLRIG_FAKES_ICD_SCOPED_API_H_

#include "clrig/runtime/api.h"

namespace clrig {

// While it lives, the cl* symbols call its table, from every thread of the process. Where several
// live, the newest one's table answers. They may begin and end in any order, on any thread.
class ScopedApi {
 public:
  // `api` must outlive this scope, and the calls that began in it.
  [[nodiscard]] explicit ScopedApi(Api& api);
  ScopedApi(const ScopedApi&) = delete;
  ScopedApi& operator=(const ScopedApi&) = delete;
  ~ScopedApi();
};

}  // namespace clrig

#endif  // CLRIG_FAKES_ICD_SCOPED_API_H_
