#include "clrig/tools/golden/printable_problem.h"

#include "clrig/fakes/report/text.h"

namespace clrig::internal::golden {

std::string PrintableProblem(std::string_view message) {
  constexpr std::string_view kIndent = "\n  ";
  if (message.ends_with('\n')) message.remove_suffix(1);
  std::string text;
  for (size_t end = 0; (end = message.find(kIndent)) != std::string_view::npos;) {
    text.append(Printable(message.substr(0, end))).append(kIndent);
    message.remove_prefix(end + kIndent.size());
  }
  return text + Printable(message);
}

}  // namespace clrig::internal::golden
