// The process's stack as the tables of C functions that a loader calls. None may be called unless
// Process::Get gives a process.

#ifndef CLRIG_FAKES_ICD_INTERNAL_DISPATCH_H_
#define CLRIG_FAKES_ICD_INTERNAL_DISPATCH_H_

#include "clrig/runtime/opencl.h"

// After clrig's headers, which choose the version of OpenCL.
#include <CL/cl_icd.h>

namespace clrig::internal::icd {

// What the simulator's handles point at.
const cl_icd_dispatch& DriverDispatch();

// A layer that takes calls straight to the simulator. So null and wild handles reach it too, where
// the loader would answer for it or crash.
cl_icd_dispatch LayerOverSimulator();

// A layer over real drivers. What Api lacks stays null, and so is passed on.
cl_icd_dispatch LayerOver(const cl_icd_dispatch& next);

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_INTERNAL_DISPATCH_H_
