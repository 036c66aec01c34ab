// The text of a first case for a kernel.

#ifndef CLRIG_TOOLS_GOLDEN_OUTPUT_STARTER_CASE_H_
#define CLRIG_TOOLS_GOLDEN_OUTPUT_STARTER_CASE_H_

#include <array>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include "clrig/tools/golden/output/kernel_outline.h"

namespace clrig::internal::golden {

// A signature does not say how far a kernel reaches in its buffers, so these are tried in turn.
struct Room {
  size_t factor = 1;    // times the elements that the work-items would need, one each
  bool offset = false;  // whether indices start at 1, for a kernel that reads its neighbours
};
inline constexpr std::array<Room, 5> kRooms = {{{1}, {4}, {4, true}, {64}, {1024, true}}};

struct Starter {
  const KernelOutline* kernel = nullptr;
  Room room{};
};

// With the build options that its case will have. Throws CaseError.
ProgramFile ReadSource(const std::filesystem::path& source);

// Empty if a case can launch the kernel and look at a result.
std::string WhyNoStarter(const KernelOutline& kernel);

// A case file for the folder of `source`. No expected file that it names exists yet.
std::string StarterText(const std::filesystem::path& source, std::span<const Starter> starters);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_OUTPUT_STARTER_CASE_H_
