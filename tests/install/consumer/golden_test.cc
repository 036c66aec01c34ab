// The installed golden cases as a user's tests, with clrig::golden alone.

#include <memory>

#include "clrig/runtime/system_api.h"
#include "clrig/tools/golden/golden_tests.h"

namespace {

const auto kTests = clrig::RegisterGoldenTests("Installed", "cases/saxpy",
                                               [] { return std::make_unique<clrig::SystemApi>(); },
                                               {.device = {.platform = "portable"}});

}  // namespace
