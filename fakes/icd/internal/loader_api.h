// The table below a layer: the loader, and through it the real drivers.

#ifndef CLRIG_FAKES_ICD_INTERNAL_LOADER_API_H_
#define CLRIG_FAKES_ICD_INTERNAL_LOADER_API_H_

#include "clrig/runtime/api.h"

// After clrig's headers, which choose the version of OpenCL.
#include <CL/cl_icd.h>

namespace clrig::internal::icd {

class LoaderApi final : public Api {
 public:
  // `next` must outlive this table. A call whose entry is null there must not be made.
  explicit LoaderApi(const cl_icd_dispatch& next) : next_(next) {}

#define CLRIG_DECLARE(Result, name, parameters, arguments) Result name parameters override;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE

 private:
  const cl_icd_dispatch& next_;
};

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_INTERNAL_LOADER_API_H_
