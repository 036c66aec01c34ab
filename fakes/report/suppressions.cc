#include "clrig/fakes/report/suppressions.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <sstream>
#include <stdexcept>
#include <string_view>
#include <system_error>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/spelling.h"
#include "clrig/fakes/base/text_input.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/identity.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/rules.h"
#include "clrig/fakes/report/text.h"

namespace clrig::internal::report {
namespace {

constexpr const char* kBlanks = " \t";
constexpr std::string_view kIdentityMark = "finding:";

// For what Covers notes. A member would keep Suppressions from being copied.
constinit Mutex usage_mutex;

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

std::string ReadIdentity(const std::string& place) {
  std::string identity = Lower(place.substr(kIdentityMark.size()));
  std::string form = identity;
  std::ranges::replace_if(form, [](unsigned char c) { return std::isxdigit(c) != 0; }, '0');
  const std::string hash(Identity::kDigits, '0');
  if (form != hash && form != hash + '-' + hash)
    throw std::invalid_argument(Quote(place) + " is not as --write-suppressions writes it");
  return identity;
}

// "blur.cl:7 and util.c:12 from blur.c:41"
std::string WhereIs(const Finding& finding) {
  const auto brief = [](Finding::Frame frame) {
    frame.file = std::string(BaseName(frame.file));
    return PlaceOf(frame);
  };
  std::vector<std::string> places;
  places.reserve(finding.sites.size() + finding.calls.size());
  for (const Finding::Site& site : finding.sites) places.push_back(brief(FrameOf(site)));
  for (const Finding::Call& call : finding.calls) {
    std::vector<std::string> frames;
    for (const Finding::Frame& frame : OwnFramesOf(call)) frames.push_back(brief(frame));
    if (!frames.empty()) places.push_back(Join(frames, " from "));
  }
  return Join(places, " and ");
}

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

std::string EntryFor(const Finding& finding) {
  constexpr size_t kLongestMessage = 100;
  const std::string where = WhereIs(finding);
  const std::string comment =
      (where.empty() ? "" : where + ": ") + Shortened(finding.message, kLongestMessage);
  return finding.rule + "  " + std::string(kIdentityMark) + IdentityOf(finding).ToString() +
         "  # " + Printable(Replaced(comment, "\n", " ")) + '\n';
}

void Suppressions::Add(const std::string& rule, const std::string& place) {
  RequireRule(rule);
  if (place.empty()) {
    throw std::invalid_argument(InQuotes(rule) +
                                " needs a place: a file, file:line, function or module, or *");
  }
  patterns_.push_back(entries_.size());
  entries_.push_back({rule, place});
}

void Suppressions::AddLine(const std::string& line, const std::string& origin,
                           bool& has_identities) {
  if (line.empty()) return;
  const std::string first = line.substr(0, line.find_first_of(kBlanks));
  const std::string rest(Trim(line.substr(first.size())));
  if (first == "version") {
    if (rest != "1" && rest != "2") {
      throw std::invalid_argument("this clrig reads version 1 of suppressions and version 2, not " +
                                  InQuotes(rest));
    }
    has_identities = rest == "2";
    return;
  }
  if (has_identities && rest.starts_with(kIdentityMark)) {
    RequireRule(first);
    unclaimed_.emplace(ReadIdentity(rest), entries_.size());
    entries_.push_back({first, rest});
  } else {
    Add(first, rest);
  }
  entries_.back().origin = origin;
}

void Suppressions::Load(const std::string& path) {
  // Read twice, each entry for one finding would cover two.
  std::error_code ignored;
  const auto is_same = [&](const auto& file) {
    return std::filesystem::equivalent(file, path, ignored);
  };
  if (std::ranges::any_of(files_, is_same)) return;
  files_.push_back(path);

  std::istringstream text(ReadSettingsFile(path));
  bool has_identities = false;
  size_t number = 1;
  for (std::string line; std::getline(text, line); ++number) {
    const std::string origin = path + ':' + std::to_string(number);
    try {
      AddLine(std::string(Trim(WithoutComment(line))), origin, has_identities);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(origin + ": " + error.what());
    }
  }
}

bool Suppressions::Claim(const Finding& finding) const {
  const Identity identity = IdentityOf(finding);
  const std::string name = identity.ToString();
  const auto [answer, is_new] = answers_.try_emplace(identity.place, false);
  if (!is_new) return answer->second;

  // Where the sources are missing now, or were when the entry was written, the shape decides.
  auto entry = unclaimed_.lower_bound(name);
  const auto fits = [&](const std::string& start) {
    return entry != unclaimed_.end() && entry->first.starts_with(start);
  };
  if (!fits(name)) {
    entry = unclaimed_.find(identity.shape);
    if (!fits(identity.shape)) {
      if (const auto other = claimants_.find(name); other != claimants_.end())
        doubts_.push_back("the " + finding.rule + " at " + WhereIs(finding) + " looks like " +
                          other->second);
      return false;
    }
  }
  const Entry& claimed = entries_[entry->second];
  claimed.is_used = true;
  claimants_[name] =
      "the one at " + WhereIs(finding) + ", which " + claimed.origin + " covers; either may be new";
  unclaimed_.erase(entry);
  return answer->second = true;
}

bool Suppressions::Covers(const Finding& finding) const {
  const Lock lock(usage_mutex);
  bool covers = patterns_.size() < entries_.size() && Claim(finding);
  for (const size_t index : patterns_) {
    const Entry& entry = entries_[index];
    if ((!covers || !entry.is_used) && HasRule(finding, entry.rule) && IsAt(finding, entry.place))
      covers = entry.is_used = true;
  }
  return covers;
}

std::string Suppressions::Notes() const {
  const Lock lock(usage_mutex);
  std::string text;
  for (const std::string& doubt : doubts_) text += "note: " + Printable(doubt) + '\n';
  for (const Entry& entry : entries_) {
    if (entry.is_used || entry.origin.empty()) continue;
    text += "note: " + Printable(entry.origin) + ": " + InQuotes(entry.rule + ' ' + entry.place) +
            " matches no finding of this run\n";
  }
  return WithoutCommands(text);
}

}  // namespace clrig::internal::report
