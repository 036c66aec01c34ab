// Both hosts under the checker, on the simulator or on what --clrig_backend names.

#include "clrig/fakes/gtest/fixture.h"
#include "clrig/fakes/icd/scoped_api.h"
#include "examples/link_seam/hpp_host.h"

// The main function of c_host.c.
extern "C" int HostMain();

namespace {

using testing::ElementsAre;

class Hosts : public clrig::RigTest {};

TEST_F(Hosts, TheCHostSquares) {
  const clrig::ScopedApi scope(api());
  testing::internal::CaptureStdout();
  const int status = HostMain();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1 4 9 16\n");
  EXPECT_EQ(status, 0);
}

TEST_F(Hosts, TheCHostCleansUpWhenTheDeviceIsFull) {
  const clrig::ScopedApi scope(api());
  rig().Inject(clrig::Fault::Nth("clCreateBuffer", 1));
  EXPECT_EQ(HostMain(), 1);
}

TEST_F(Hosts, TheHppHostScales) {
  const clrig::ScopedApi scope(api());
  EXPECT_THAT(Scale({1, 2, 3}, 10), ElementsAre(10, 20, 30));
}

// opencl.hpp's default context and queue are those of the test before.
TEST_F(Hosts, TheHppHostScalesOneValue) {
  const clrig::ScopedApi scope(api());
  EXPECT_THAT(Scale({4}, -1), ElementsAre(-4));
}

}  // namespace
