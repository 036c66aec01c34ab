#include "clrig/fakes/report/suppressions.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "clrig/fakes/base/spelling.h"
#include "clrig/fakes/base/text_input.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/rules.h"
#include "clrig/fakes/report/text.h"

namespace clrig::internal::report {
namespace {

constexpr const char* kBlanks = " \t";

// Not fnmatch, to which the brackets in "operator[]" are special.
bool Fits(std::string_view pattern, std::string_view text) {
  size_t at = 0;
  size_t after_star = std::string_view::npos;
  for (size_t i = 0, end_of_star = 0; i < text.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      after_star = ++at;
      end_of_star = i;
    } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == text[i])) {
      ++at;
      ++i;
    } else if (after_star == std::string_view::npos) {
      return false;
    } else {
      at = after_star;
      i = ++end_of_star;
    }
  }
  return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

// A pattern may leave out the leading folders or namespaces.
bool FitsEnd(const std::string& pattern, const std::string& text, const char* separator) {
  return !text.empty() && (Fits(pattern, text) || Fits('*' + (separator + pattern), text));
}

bool IsAt(const Finding::Frame& frame, const std::string& place) {
  const std::string line = frame.file.empty() ? "" : frame.file + ':' + std::to_string(frame.line);
  return FitsEnd(place, frame.file, "/") || FitsEnd(place, line, "/") ||
         FitsEnd(place, frame.function, "::") || FitsEnd(place, frame.module, "/");
}

// A "#" inside a word, as in the name of a lambda, begins no comment.
std::string WithoutComment(const std::string& line) {
  const std::string padded = ' ' + line;
  return padded.substr(0, std::min(padded.find(" #"), padded.find("\t#")));
}

std::string InQuotes(const std::string& text) { return '"' + Printable(text) + '"'; }

}  // namespace

bool IsAt(const Finding& finding, const std::string& place) {
  const std::string pattern = place.starts_with("./") ? place.substr(2) : place;
  const auto fits = [&](const Finding::Frame& frame) { return IsAt(frame, pattern); };
  return pattern == "*" || std::ranges::any_of(finding.sites, fits, FrameOf) ||
         std::ranges::any_of(finding.calls, [&](const Finding::Call& call) {
           return std::ranges::any_of(call.stack, fits) || std::ranges::any_of(call.hidden, fits);
         });
}

void RequireRule(const std::string& rule) {
#define CLRIG_NAMES(constant, name, kind) name, kind,
  const std::vector<std::string> names = {CLRIG_RULES(CLRIG_NAMES)};
#undef CLRIG_NAMES
  if (std::ranges::any_of(names, [&](const auto& name) { return Fits(rule, name); })) return;
  constexpr size_t kLongestShown = 60;
  const std::string typed = rule.substr(0, kLongestShown);
  const NearestName nearest = FindNearestName(typed, names);
  throw std::invalid_argument(
      InQuotes(typed) + " is not a rule; " +
      (nearest.is_close ? "did you mean " + InQuotes(nearest.name) + '?'
                        : "a finding names its rule in brackets, as in error[read-write-race]"));
}

bool HasRule(const Finding& finding, const std::string& rule) {
  return Fits(rule, finding.rule) || Fits(rule, finding.kind);
}

void Suppressions::Add(const std::string& rule, const std::string& place) {
  RequireRule(rule);
  if (place.empty()) {
    throw std::invalid_argument(InQuotes(rule) +
                                " needs a place: a file, file:line, function or module, or *");
  }
  entries_.push_back({rule, place});
}

void Suppressions::AddLine(const std::string& line) {
  if (line.empty()) return;
  const std::string first = line.substr(0, line.find_first_of(kBlanks));
  const std::string rest(Trim(line.substr(first.size())));
  if (first != "version") {
    Add(first, rest);
  } else if (rest != "1") {
    throw std::invalid_argument("this clrig reads version 1 of suppressions, not " +
                                InQuotes(rest));
  }
}

void Suppressions::Load(const std::string& path) {
  std::istringstream text(ReadSettingsFile(path));
  size_t number = 1;
  for (std::string line; std::getline(text, line); ++number) {
    try {
      AddLine(std::string(Trim(WithoutComment(line))));
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(path + ':' + std::to_string(number) + ": " + error.what());
    }
  }
}

bool Suppressions::Covers(const Finding& finding) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    return HasRule(finding, entry.rule) && IsAt(finding, entry.place);
  });
}

}  // namespace clrig::internal::report
