// One sentence about each rule, for tools that list them.

#ifndef CLRIG_FAKES_REPORT_INTERNAL_RULE_SUMMARIES_H_
#define CLRIG_FAKES_REPORT_INTERNAL_RULE_SUMMARIES_H_

#include <string_view>

namespace clrig::internal::report {

// The name itself, if it is no rule's.
std::string_view SummaryOfRule(std::string_view name);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_INTERNAL_RULE_SUMMARIES_H_
