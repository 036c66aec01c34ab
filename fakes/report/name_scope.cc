#include "clrig/fakes/report/name_scope.h"

#include <utility>

namespace clrig::internal::report {
namespace {

constinit thread_local std::string_view current;

}  // namespace

NameScope::NameScope(std::string_view name) : outer_(std::exchange(current, name)) {}

NameScope::~NameScope() { current = outer_; }

std::string_view NameScope::Current() { return current; }

std::string NameOrNumber(std::string_view noun, std::string_view name, uint64_t number) {
  std::string text = std::string(noun) + ' ';
  return name.empty() ? text + std::to_string(number) : text.append("\"").append(name).append("\"");
}

}  // namespace clrig::internal::report
