#include "clrig/fakes/sim/internal/mishap.h"

#include <utility>

#include "clrig/fakes/report/internal/call_scope.h"

namespace clrig::internal::sim {
namespace {

constinit thread_local ScopedMishap* innermost = nullptr;

}  // namespace

ScopedMishap::ScopedMishap(Mishap mishap)
    : mishap_(std::move(mishap)), call_(report::CallScope::CurrentSerial()), outer_(innermost) {
  innermost = this;
}

ScopedMishap::~ScopedMishap() { innermost = outer_; }

const Mishap* ScopedMishap::Find(Mishap::Kind kind) {
  const bool applies = innermost != nullptr && innermost->mishap_.kind == kind &&
                       innermost->call_ == report::CallScope::CurrentSerial();
  return applies ? &innermost->mishap_ : nullptr;
}

const Mishap* ScopedMishap::Take(Mishap::Kind kind) {
  const Mishap* const mishap = Find(kind);
  return mishap == nullptr || std::exchange(innermost->taken_, true) ? nullptr : mishap;
}

}  // namespace clrig::internal::sim
