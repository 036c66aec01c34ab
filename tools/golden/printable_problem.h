#ifndef CLRIG_TOOLS_GOLDEN_PRINTABLE_PROBLEM_H_
#define CLRIG_TOOLS_GOLDEN_PRINTABLE_PROBLEM_H_

#include <string>
#include <string_view>

namespace clrig::internal::golden {

// As Printable, for a message whose later lines may be indented already.
std::string PrintableProblem(std::string_view message);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PRINTABLE_PROBLEM_H_
