// Makes a source stand on its own, with the macros of its device and its options.

#ifndef CLRIG_FAKES_ENGINE_INTERNAL_TRANSLATION_UNIT_H_
#define CLRIG_FAKES_ENGINE_INTERNAL_TRANSLATION_UNIT_H_

#include <span>
#include <string>

#include "clrig/fakes/engine/build_options.h"
#include "clrig/fakes/engine/common/program_image.h"
#include "clrig/fakes/engine/engine.h"
#include "clrig/fakes/sim/profile/profile.h"

namespace clrig::internal::engine {

// `sources` is the program, then the headers that it may include.
Unit MakeUnit(std::span<const Source> sources, const BuildOptions& options, const Profile& profile);

// For HLS C or C++, by the ending of the source's name, which is its path. Of the options, only the
// macros and the folders count.
Unit MakeHlsUnit(const Source& source, const BuildOptions& options);

// Equal for two devices exactly when a source means the same on both.
std::string DescribeCompilerTarget(const Profile& profile);

// Whether the device has all that such a one had. A profile gains features as clrig learns them.
bool FitsCompilerTarget(const std::string& target, const Profile& profile);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_INTERNAL_TRANSLATION_UNIT_H_
