// What a log holds. Each record is written as soon as it is known, so a crash loses none. A call,
// and the command or user event that it makes, is known by its serial number. Times are
// nanoseconds.

#ifndef CLRIG_FAKES_TRACE_RECORDS_H_
#define CLRIG_FAKES_TRACE_RECORDS_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "clrig/fakes/model/call_table.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::trace {

// A log keeps this many of a process's first calls, and as many of its latest.
inline constexpr uint64_t kCallsKeptAtEachEnd = 100'000;

// It comes before each record.
enum class Tag : uint8_t { kOpening, kStack, kBegan, kReturned, kRan, kMeasured, kLine };

// The first record of every chunk.
struct Opening {
  static constexpr Tag kTag = Tag::kOpening;
  static auto Fields(auto& self) {
    return std::tie(self.birth, self.process, self.program, self.virtual_time);
  }

  uint64_t birth = 0;  // on the steady clock
  int32_t process = 0;
  std::string program{};
  bool virtual_time = false;
};

// In every chunk that refers to it.
struct Stack {
  static constexpr Tag kTag = Tag::kStack;
  static auto Fields(auto& self) { return std::tie(self.id, self.frames); }

  uint64_t id = 0;
  std::vector<Finding::Frame> frames{};
};

struct Began {
  static constexpr Tag kTag = Tag::kBegan;
  static auto Fields(auto& self) {
    return std::tie(self.serial, self.number, self.time, self.stack, self.thread, self.queue,
                    self.blocking, self.out_of_order, self.function, self.kernel, self.detail,
                    self.events);
  }

  // The program can write over the log, so `function` may be any byte.
  const CallInfo& info() const { return InfoOf(std::min(function, Function::kAny)); }

  uint64_t serial = 0;
  uint64_t number = 0;  // among the calls of this log, from 1
  uint64_t time = 0;
  uint64_t stack = 0;
  uint32_t thread = 0;  // from 1
  uint32_t queue = 0;   // from 1, or 0 for none
  bool blocking = false;
  bool out_of_order = false;
  Function function = Function::kAny;
  std::string kernel{};
  std::string detail{};            // "buffer 2, 4096 bytes"
  std::vector<uint64_t> events{};  // its wait list, or the event that it polls or sets
};

struct Returned {
  static constexpr Tag kTag = Tag::kReturned;
  static auto Fields(auto& self) {
    return std::tie(self.serial, self.time, self.result, self.event_status);
  }

  uint64_t serial = 0;
  uint64_t time = 0;
  int32_t result = 0;
  int32_t event_status = 1;  // that it saw or set; positive unless the event has ended
};

// From the simulator.
struct Ran {
  static constexpr Tag kTag = Tag::kRan;
  static auto Fields(auto& self) {
    return std::tie(self.serial, self.start, self.end, self.status);
  }

  uint64_t serial = 0;
  uint64_t start = 0;
  uint64_t end = 0;
  int32_t status = 0;
};

// From a real queue that profiles, on the device's clock.
struct Measured {
  static constexpr Tag kTag = Tag::kMeasured;

  uint64_t serial = 0;
  uint64_t queued = 0;
  uint64_t start = 0;
  uint64_t end = 0;
};

// For a program that is a file of steps: the line that calls stand for, from this one on.
struct Line {
  static constexpr Tag kTag = Tag::kLine;
  static auto Fields(auto& self) { return std::tie(self.serial, self.line); }

  uint64_t serial = 0;
  int32_t line = 0;
};

}  // namespace clrig::internal::trace

#endif  // CLRIG_FAKES_TRACE_RECORDS_H_
