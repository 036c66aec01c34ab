// What lies behind a call, beyond its native stack: a script's lines, and a test.

#ifndef CLRIG_FAKES_REPORT_CALLER_H_
#define CLRIG_FAKES_REPORT_CALLER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// Innermost first. Each frame is stored once, for the life of the process.
class ScriptFrames {
 public:
  // Returns whether there is room for another.
  bool Add(const Finding::Frame* frame) {
    frames_.at(size_++) = frame;
    return size_ < frames_.size();
  }

  std::span<const Finding::Frame* const> all() const { return {frames_.data(), size_}; }

  // An address in the interpreter, if there is one. Its many native frames are not worth keeping.
  uintptr_t interpreter = 0;

 private:
  std::array<const Finding::Frame*, 48> frames_{};
  size_t size_ = 0;
};

struct Caller {
  ScriptFrames script{};
  uint32_t test = 0;
};

// It describes the thread that runs it. `native` has the return addresses of an OpenCL call, and
// is empty in a signal handler.
using CallerFinder = void (*)(std::span<const uintptr_t> native, Caller& caller);

// From now on, every stack has what it finds.
void FindCallersWith(CallerFinder finder);

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_CALLER_H_
