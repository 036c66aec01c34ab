// Findings as a user reads them.

#ifndef CLRIG_FAKES_REPORT_TEXT_H_
#define CLRIG_FAKES_REPORT_TEXT_H_

#include <cstdio>
#include <string>

#include "clrig/fakes/base/printable.h"  // IWYU pragma: export
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

enum class Colour { kOff, kOn };

// Not if TERM is "dumb".
bool IsTerminal(std::FILE* stream);

// On for a terminal, unless NO_COLOR is set.
Colour ColourFor(std::FILE* stream);

// "error" or "warning".
const char* NameOf(Severity severity);

// "buffer 2, bytes 0..16"
std::string NameOf(const Finding::Object& object);

// "error[leak] at blur.cc:41"
std::string Mention(const Finding& finding);

// Caps a flood. Each severity has its own share, so that warnings cannot crowd out an error.
class Quota {
 public:
  bool Allows(Severity severity);
  size_t refused() const { return refused_; }

 private:
  size_t errors_ = 0;
  size_t warnings_ = 0;
  size_t refused_ = 0;
};

// "note: 3 more findings are not shown"
std::string NotShown(size_t count);

// "case.h:120, called from blur.cc:41". Files below the current folder are named from there.
std::string PlacesOf(const Finding::Call& call, Colour colour = Colour::kOff);

// "work-item (5, 0)", or nothing.
std::string WorkItemOf(const Finding::Site& site);

// The line's text, cut short if it is long, as a whole source in one string may be.
std::string ExcerptOf(const Finding::Site& site);

// Whole lines.
std::string Layout(const Finding& finding, Colour colour = Colour::kOff);

// The same, fit to be printed in a log.
std::string Format(const Finding& finding, Colour colour = Colour::kOff);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_TEXT_H_
