#include "clrig/fakes/report/rules.h"

#include <array>
#include <utility>

namespace clrig::internal::report {

Finding NewFinding(Rule rule, Severity severity, std::string message) {
#define CLRIG_NAME(constant, name, kind) std::pair<const char*, const char*>(name, kind),
  static constexpr std::array kNames = {CLRIG_RULES(CLRIG_NAME)};
#undef CLRIG_NAME
  const auto [name, kind] = kNames.at(static_cast<size_t>(rule));
  return {.rule = name, .kind = kind, .severity = severity, .message = std::move(message)};
}

}  // namespace clrig::internal::report
