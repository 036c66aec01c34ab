// Usage: cases_as_tests PATH [GOOGLETEST_FLAGS]

#include <cstdlib>
#include <memory>

#include <gtest/gtest.h>

#include "clrig/fakes/sim/simulator.h"
#include "clrig/runtime/system_api.h"
#include "clrig/tools/golden/golden_tests.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc != 2) return 2;
  clrig::RegisterGoldenTests("Kernels", argv[1], []() -> std::unique_ptr<clrig::Api> {
    if (std::getenv("ON_SIMULATOR") != nullptr) return std::make_unique<clrig::Simulator>();
    return std::make_unique<clrig::SystemApi>();
  });
  return RUN_ALL_TESTS();
}
