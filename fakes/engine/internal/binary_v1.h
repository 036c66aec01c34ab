// The contents of a program binary of version 1. Users have stored these, so the layout is frozen:
// it depends neither on the message codec nor on the order or width of any struct's members.

#ifndef CLRIG_FAKES_ENGINE_INTERNAL_BINARY_V1_H_
#define CLRIG_FAKES_ENGINE_INTERNAL_BINARY_V1_H_

#include <optional>
#include <string>
#include <string_view>

#include "clrig/fakes/engine/common/program_image.h"

namespace clrig::internal::engine {

std::string WriteVersion1(const ProgramImage& image);

// Nothing if the bytes end too soon.
std::optional<ProgramImage> ReadVersion1(std::string_view bytes);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_INTERNAL_BINARY_V1_H_
