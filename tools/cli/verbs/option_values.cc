#include "tools/cli/verbs/option_values.h"

#include <charconv>

#include <fmt/core.h>

#include "clrig/tools/cli/verb.h"

namespace clrig::internal::cli {

uint64_t ReadWholeNumber(const char* option, const std::string& text) {
  uint64_t count = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  if (error == std::errc() && stop == end) return count;
  throw UsageError(fmt::format(R"({} takes a whole number, not "{}")", option, text));
}

size_t ReadJobs(const std::string& text) {
  const uint64_t jobs = ReadWholeNumber("--jobs", text);
  if (jobs == 0) throw UsageError("--jobs must be at least 1");
  return jobs;
}

std::chrono::milliseconds ReadTimeLimit(const char* option, const std::string& text) {
  constexpr double kMostSeconds = 1e9;
  double seconds = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, seconds);
  const bool in_range = seconds >= 0 && seconds <= kMostSeconds;
  if (error != std::errc() || stop != end || !in_range)
    throw UsageError(fmt::format(R"({} takes seconds, or 0 for none, not "{}")", option, text));
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

}  // namespace clrig::internal::cli
