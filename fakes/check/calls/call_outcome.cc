#include "fakes/check/calls/call_outcome.h"

#include <utility>

namespace clrig::internal::check {
namespace {

constinit thread_local CallOutcome* current_outcome = nullptr;

}  // namespace

CallOutcome::CallOutcome() : outer_(std::exchange(current_outcome, this)) {}

CallOutcome::~CallOutcome() { current_outcome = outer_; }

CallOutcome* CallOutcome::Current() { return current_outcome; }

void CallOutcome::NoteExplained() {
  if (current_outcome != nullptr) current_outcome->is_explained = true;
}

}  // namespace clrig::internal::check
