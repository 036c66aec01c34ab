// The return addresses above a call, cheap enough to take on every one.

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

  // Innermost first, with nothing but the address of each call instruction.
  std::vector<Finding::Frame> Frames() const;

  // The same for equal stacks, and 0 for none.
  uintptr_t id() const { return reinterpret_cast<uintptr_t>(addresses_); }

 private:
  explicit CallStack(const std::vector<uintptr_t>* addresses) : addresses_(addresses) {}

  const std::vector<uintptr_t>* addresses_ = nullptr;
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_CALL_STACK_H_
