// What tells a finding from others, and stays the same when lines move or the project does.
//
// Users store these hashes in suppressions and code scanners, so what goes into them is a format.

#ifndef CLRIG_FAKES_REPORT_IDENTITY_H_
#define CLRIG_FAKES_REPORT_IDENTITY_H_

#include <cstddef>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

struct Identity {
  static constexpr size_t kDigits = 12;  // of each hash, in hexadecimal

  // "SHAPE-TEXT", or "SHAPE"
  std::string ToString() const { return text.empty() ? shape : shape + '-' + text; }

  // A hash of the rule, the severity, the kernel's lines and the calls, each with the files and
  // functions of its own frames.
  std::string shape{};

  // A hash of those frames' lines, without their blanks. Empty if one of them cannot be read.
  std::string text{};

  // Tells apart, within one build, findings at lines that look alike.
  std::string place{};
};

// The user's innermost frame and its two callers, unless they are a dependency's.
std::vector<Finding::Frame> OwnFramesOf(const Finding::Call& call);

// Of a resolved finding.
Identity IdentityOf(const Finding& finding);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_IDENTITY_H_
