// Sends a global cl* call to a table, with clrig::link_seam alone.

#include "clrig/fakes/icd/scoped_api.h"
#include "clrig/runtime/forwarding_api.h"
#include "clrig/runtime/system_api.h"

namespace {

class ManyPlatforms : public clrig::ForwardingApi {
 public:
  using ForwardingApi::ForwardingApi;

  cl_int clGetPlatformIDs(cl_uint /*capacity*/, cl_platform_id* /*platforms*/,
                          cl_uint* count) override {
    *count = 42;
    return CL_SUCCESS;
  }
};

}  // namespace

int main() {
  clrig::SystemApi system;
  ManyPlatforms api(system);
  const clrig::ScopedApi scope(api);
  cl_uint count = 0;
  return clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count == 42 ? 0 : 1;
}
