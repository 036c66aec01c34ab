// Tells from its leak whether an object has a destructor that will release it.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_OWNERS_H_
#define CLRIG_FAKES_GTEST_INTERNAL_OWNERS_H_

#include "clrig/fakes/report/finding.h"

namespace clrig::internal {

// By opencl.hpp, Boost.Compute or clrig's runtime. `leak` has raw frames.
bool IsMadeByOwningClass(Finding leak);

// Libraries keep these in caches that outlive a context.
bool IsProgramOrKernel(const Finding& leak);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_OWNERS_H_
