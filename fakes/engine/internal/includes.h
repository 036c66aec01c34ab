// Reads a program's headers when it is built, as a driver does. So the program still runs after the
// files have changed or gone, although it may have to be compiled again.

#ifndef CLRIG_FAKES_ENGINE_INTERNAL_INCLUDES_H_
#define CLRIG_FAKES_ENGINE_INTERNAL_INCLUDES_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/engine/engine.h"

namespace clrig::internal::engine {

// Begins the name of the macro that stands in for a header's `#pragma once`.
inline constexpr std::string_view kOnceGuard = "CLRIG_ONCE_";

// Appends the first of `sources` to `text`, with each #include replaced by the header. It looks
// beside the including header, among the other `sources`, in `folders`, and in the working
// directory. Returns false if it left something to the compiler: a header that a macro names, that
// it cannot find, that includes itself or that is too much, or __has_include. Then it adds to
// `folders` those that the compiler would have searched beside the including headers.
bool InlineIncludes(std::span<const Source> sources, std::vector<std::string>& folders,
                    std::string& text);

// The directive that makes the next line this one of the file `name`.
std::string LineMarker(size_t line, const std::string& name);

// If the line is `#line 7 "name"` or `# 7 "name"`, sets the next one's file and number to those.
bool FollowLineMarker(std::string_view line, std::string& file, size_t& number);

std::string WorkingDirectory();

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_INTERNAL_INCLUDES_H_
