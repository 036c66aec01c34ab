#include "clrig/fakes/report/call_scope.h"

#include <atomic>
#include <cstring>
#include <utility>

namespace clrig::internal::report {
namespace {

constinit thread_local CallScope* innermost = nullptr;
constinit std::atomic<uint64_t> calls = 0;

}  // namespace

Finding::Call Site::As(std::string role, std::string queue) const {
  return {.role = std::move(role),
          .function = function,
          .queue = std::move(queue),
          .serial = serial,
          .stack = stack.Frames(),
          .test = stack.test()};
}

CallScope::CallScope(const char* function, const void* table)
    : outer_(innermost),
      first_(outer_ != nullptr && outer_->Continues(function, table) ? outer_->first_ : this),
      table_(table) {
  if (first_ == this) site_ = {function, calls.fetch_add(1, std::memory_order_relaxed) + 1};
  if (first_ != this) outer_->was_joined_ = true;
  innermost = this;
}

CallScope::~CallScope() { innermost = outer_; }

bool CallScope::Continues(const char* function, const void* table) const {
  for (const CallScope* scope = this; scope != first_->outer_; scope = scope->outer_) {
    if (scope->table_ == table) return false;
  }
  return !was_joined_ && std::strcmp(first_->site_.function, function) == 0;
}

Site CallScope::Current() {
  if (innermost == nullptr) return {};
  Site& site = innermost->first_->site_;
  if (site.stack.id() == 0) site.stack = CallStack::Capture();
  return site;
}

uint64_t CallScope::CurrentSerial() {
  return innermost == nullptr ? 0 : innermost->first_->site_.serial;
}

}  // namespace clrig::internal::report
