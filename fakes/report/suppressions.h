// The findings that a user has chosen not to hear of. docs/findings.md has the format.

#ifndef CLRIG_FAKES_REPORT_SUPPRESSIONS_H_
#define CLRIG_FAKES_REPORT_SUPPRESSIONS_H_

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// Whether the pattern fits a file, file:line, function or module on the stack of any of the
// resolved finding's calls. "*" fits every finding.
bool IsAt(const Finding& finding, const std::string& place);

// Throws std::invalid_argument, with the nearest name, unless the pattern fits a rule or a kind.
void RequireRule(const std::string& rule);

bool HasRule(const Finding& finding, const std::string& rule);

// The line of a file of version 2 that covers just this finding.
std::string EntryFor(const Finding& finding);

class Suppressions {
 public:
  // Both throw std::invalid_argument. Load's begins with the file and the line.
  void Add(const std::string& rule, const std::string& place);
  void Load(const std::string& path);

  // Thread-safe. An entry for one finding goes to the first that fits it, so the answer for a
  // finding never changes.
  bool Covers(const Finding& finding) const;

  // Whole lines about the files' entries that have covered nothing, and about findings that look
  // like a covered one.
  std::string Notes() const;

 private:
  struct Entry {
    std::string rule;
    std::string place;
    std::string origin{};  // "known.supp:4"
    mutable bool is_used = false;
  };

  void AddLine(const std::string& line, const std::string& origin, bool& has_identities);
  bool Claim(const Finding& finding) const;

  std::vector<std::string> files_;
  std::vector<Entry> entries_;
  std::vector<size_t> patterns_;  // the entries that are not for one finding

  mutable std::multimap<std::string, size_t> unclaimed_;  // the others, by their identities
  mutable std::map<std::string, bool> answers_;           // by the identities' places
  mutable std::map<std::string, std::string> claimants_;  // their mentions, by their identities
  mutable std::vector<std::string> doubts_;
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_SUPPRESSIONS_H_
