#include <ostream>
#include <string>
#include <utility>

#include "clrig/fakes/gtest/matchers.h"
#include "clrig/fakes/report/suppressions.h"
#include "clrig/fakes/report/text.h"

namespace clrig {
namespace {

namespace report = internal::report;

class FindingMatcher : public testing::MatcherInterface<const Finding&> {
 public:
  FindingMatcher(Severity severity, std::string rule, std::string place)
      : severity_(severity), rule_(std::move(rule)), place_(std::move(place)) {
    // Under Not, a misspelt rule would pass for ever.
    report::RequireRule(rule_);
  }

  bool MatchAndExplain(const Finding& finding,
                       testing::MatchResultListener* /*listener*/) const override {
    return finding.severity == severity_ && report::HasRule(finding, rule_) &&
           report::IsAt(finding, place_);
  }

  void DescribeTo(std::ostream* out) const override { *out << "is " << Wanted(); }
  void DescribeNegationTo(std::ostream* out) const override { *out << "is not " << Wanted(); }

 private:
  std::string Wanted() const {
    return report::NameOf(severity_) + ('[' + rule_ + ']') + (place_ == "*" ? "" : " at " + place_);
  }

  const Severity severity_;
  const std::string rule_;
  const std::string place_;
};

}  // namespace

testing::Matcher<const Finding&> IsError(std::string rule, std::string place) {
  return testing::MakeMatcher(
      new FindingMatcher(Severity::kError, std::move(rule), std::move(place)));
}

testing::Matcher<const Finding&> IsWarning(std::string rule, std::string place) {
  return testing::MakeMatcher(
      new FindingMatcher(Severity::kWarning, std::move(rule), std::move(place)));
}

}  // namespace clrig
