// The return addresses above a call, and its Caller, cheap enough to take on every one.

#ifndef CLRIG_FAKES_REPORT_CALL_STACK_H_
#define CLRIG_FAKES_REPORT_CALL_STACK_H_

#include <cstdint>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// One word. Each distinct stack is stored once, for the life of the process.
class CallStack {
 public:
  CallStack() = default;

  // Thread-safe. It may begin with frames of clrig's own.
  static CallStack Capture();

  // With no native frames. It is for a signal handler, which has its own way to those.
  static CallStack CaptureCaller();

  // The native ones, with nothing but the address of each call instruction, and then a script's.
  // Both are innermost first.
  std::vector<Finding::Frame> Frames() const;

  uint32_t test() const;

  // The same for equal stacks, and 0 for none.
  uintptr_t id() const { return reinterpret_cast<uintptr_t>(stack_); }

  struct Stored;

 private:
  explicit CallStack(const Stored* stack) : stack_(stack) {}

  const Stored* stack_ = nullptr;
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_CALL_STACK_H_
