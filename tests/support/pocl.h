// POCL for tests.
//
//   clrig::Device device = clrig::test::PoclDevice();

#ifndef CLRIG_TESTS_SUPPORT_POCL_H_
#define CLRIG_TESTS_SUPPORT_POCL_H_

#include "clrig/runtime/device.h"
#include "clrig/runtime/system_api.h"

namespace clrig::test {

// Gives POCL what Bazel's sandbox lacks: a writable cache, and a linker on the path. Child
// processes inherit both. Call it before the first OpenCL call; the two functions below do.
void PreparePocl();

// The process's one system table.
SystemApi& PoclApi();

// Throws Error if POCL is not installed.
Device PoclDevice();

}  // namespace clrig::test

#endif  // CLRIG_TESTS_SUPPORT_POCL_H_
