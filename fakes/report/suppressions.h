// The findings that a user has chosen not to hear of. docs/findings.md has the format.

#ifndef CLRIG_FAKES_REPORT_SUPPRESSIONS_H_
#define CLRIG_FAKES_REPORT_SUPPRESSIONS_H_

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

class Suppressions {
 public:
  // Both throw std::invalid_argument. Load's begins with the file and the line.
  void Add(const std::string& rule, const std::string& place);
  void Load(const std::string& path);

  bool Covers(const Finding& finding) const;

 private:
  struct Entry {
    std::string rule;
    std::string place;
  };

  void AddLine(const std::string& line);

  std::vector<Entry> entries_;
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_SUPPRESSIONS_H_
