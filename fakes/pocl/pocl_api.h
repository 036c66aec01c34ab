// POCL's CPU device as a table, whatever other drivers the machine has.
//
//   clrig::PoclApi api;
//   RunApplication(api);

#ifndef CLRIG_FAKES_POCL_POCL_API_H_
#define CLRIG_FAKES_POCL_POCL_API_H_

#include <memory>

#include "clrig/runtime/forwarding_api.h"

namespace clrig {

// POCL is the only platform that it lists. POCL runs in the caller's process, where it replaces
// signal handlers and upsets sanitizers.
class PoclApi final : public ForwardingApi {
 public:
  // Throws Error, which says what is missing, if POCL or its device is not there. It first
  // sets the environment variables that POCL needs, unless they are set.
  PoclApi();
  ~PoclApi() override;

  cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id* platforms,
                          cl_uint* num_platforms) override;

 private:
  explicit PoclApi(std::unique_ptr<Api> system);

  std::unique_ptr<Api> system_;
  cl_platform_id platform_;
};

namespace internal {

// Gives POCL a writable cache, and a linker on the path. Child processes inherit both.
void PreparePoclForSandbox();

}  // namespace internal
}  // namespace clrig

#endif  // CLRIG_FAKES_POCL_POCL_API_H_
