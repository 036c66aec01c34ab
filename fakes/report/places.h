// From the addresses on a stack to the user's own lines.

#ifndef CLRIG_FAKES_REPORT_PLACES_H_
#define CLRIG_FAKES_REPORT_PLACES_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// Names each call's frames, and drops those of clrig, the loader, OpenCL's C++ bindings, GoogleTest
// and the standard library. A frame that already has a file or a function stays as it is.
void Resolve(Finding& finding);

// The call's place, followed by the callers of thin wrappers.
std::span<const Finding::Frame> ShownFrames(const Finding::Call& call);

size_t MostFramesShown(const Finding::Call& call);

// That of the latest call that has one, or null. For a call by a dependency, it is the user's line.
const Finding::Frame* MainPlace(const Finding& finding);

// "blur.cc:41", or without debug information "Blur::Run (app+0x1f2c)".
std::string PlaceOf(const Finding::Frame& frame);

// Clang catches what leaves a noexcept function, and passes it to this.
inline constexpr std::string_view kClangsTerminate = "__clang_call_terminate";

// A library that never holds the user's code.
bool IsSystemModule(std::string_view path);

// A kernel's line as a place, whose function is the kernel.
Finding::Frame FrameOf(const Finding::Site& site);

std::string_view BaseName(std::string_view path);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_PLACES_H_
