// The contents of a stand-in binary of version 1. Like that of binary_v1.h, the layout is frozen.

#ifndef CLRIG_FAKES_ENGINE_INTERNAL_STAND_IN_V1_H_
#define CLRIG_FAKES_ENGINE_INTERNAL_STAND_IN_V1_H_

#include <optional>
#include <string>
#include <string_view>

#include "clrig/fakes/engine/common/program_image.h"

namespace clrig::internal::engine {

// The image is a compiled executable with a design.
std::string WriteStandIn1(const ProgramImage& image);

// Nothing if the bytes end too soon, or if the design does not fit the kernels.
std::optional<ProgramImage> ReadStandIn1(std::string_view bytes);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_INTERNAL_STAND_IN_V1_H_
