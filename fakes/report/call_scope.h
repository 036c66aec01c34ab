// The OpenCL call that a thread is in, so that all the tables which it passes name it alike.

#ifndef CLRIG_FAKES_REPORT_CALL_SCOPE_H_
#define CLRIG_FAKES_REPORT_CALL_SCOPE_H_

#include <cstdint>
#include <string>

#include "clrig/fakes/report/call_stack.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// A call that the program has made.
struct Site {
  Finding::Call As(std::string role, std::string queue = "") const;

  const char* function = "";
  uint64_t serial = 0;  // 0 for no call
  CallStack stack{};
};

// A wrapper opens one in each entry point. It joins the scope of the wrapper above, unless the call
// comes from a callback, or is a second one that a wrapper between them has made of it.
class CallScope {
 public:
  CallScope(const char* function, const void* table);
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope();

  // Of this thread's innermost scope, if it has one. Only Current takes the stack, once a call.
  static Site Current();
  static uint64_t CurrentSerial();

 private:
  bool Continues(const char* function, const void* table) const;

  CallScope* const outer_;
  CallScope* const first_;  // of the same call
  const void* const table_;
  Site site_;
  bool was_joined_ = false;
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_CALL_SCOPE_H_
