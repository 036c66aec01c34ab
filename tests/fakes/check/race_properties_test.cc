// Random programs, against a model that keeps every edge and every byte.
//
// A program is made free of races by giving each conflict an edge. Then one edge is removed, or
// none.

#include <bitset>
#include <map>
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "clrig/fakes/report/call_scope.h"
#include "clrig/tests/fakes/check/host.h"

namespace clrig::test {
namespace {

constexpr size_t kMostSteps = 96;
constexpr size_t kBufferSize = 1024;
constexpr size_t kPartOrigin = 512;
constexpr size_t kBuffers = 2;
constexpr size_t kPitch = 16;
constexpr size_t kHostSize = 256;

using Steps = std::bitset<kMostSteps>;
using ByteMask = std::bitset<kBuffers * kBufferSize + kHostSize>;

struct Step {
  enum class Kind {
    kFill,
    kRead,
    kWrite,
    kReadRect,
    kCopy,
    kKernel,
    kMarker,
    kBarrier,
    kUserEvent,
    kSet,
    kWait,
    kFinish
  };

  bool IsCommand() const { return kind <= Kind::kBarrier; }
  bool WritesOwnBuffer() const {
    return kind == Kind::kFill || kind == Kind::kWrite || kind == Kind::kKernel;
  }

  Kind kind = Kind::kFill;
  size_t queue = 0;
  size_t buffer = 0;
  bool through_part = false;
  size_t offset = 0;  // in the whole buffer
  size_t size = 0;
  size_t other_offset = 0;      // in the host's memory or the other buffer
  std::vector<size_t> waits{};  // also the event to set or wait for
  ByteMask reads{};
  ByteMask writes{};
};
using Kind = Step::Kind;

struct Program {
  std::vector<bool> out_of_order;  // for each queue
  std::vector<Step> steps;
};

// Whether one uses a buffer and the other its sub-buffer, and either writes it.
bool UseRelatives(const Step& whole, const Step& part) {
  if (whole.kind > Kind::kKernel || part.kind > Kind::kKernel || !part.through_part) return false;
  // A copy's destination is the whole of the other buffer.
  if (whole.buffer != part.buffer) return whole.kind == Kind::kCopy;
  return !whole.through_part && (whole.WritesOwnBuffer() || part.WritesOwnBuffer());
}

bool Conflict(const Step& a, const Step& b) {
  return (a.writes & (b.reads | b.writes)).any() || (a.reads & b.writes).any() ||
         UseRelatives(a, b) || UseRelatives(b, a);
}

std::vector<Steps> Closure(std::vector<Steps> before) {
  for (size_t through = 0; through < before.size(); ++through) {
    for (Steps& set : before) {
      if (set[through]) set |= before[through];
    }
  }
  return before;
}

// For each step, all that happens before it: the specification's rules, and then their closure.
std::vector<Steps> HappensBefore(const Program& program) {
  const std::vector<Step>& steps = program.steps;
  std::vector<Steps> before(steps.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    for (const size_t event : step.waits) {
      if (step.kind == Kind::kSet) {
        before[event].set(i);
      } else {
        before[i].set(event);
      }
    }
    const bool covers =
        step.kind == Kind::kFinish || (step.IsCommand() && !program.out_of_order[step.queue]) ||
        ((step.kind == Kind::kMarker || step.kind == Kind::kBarrier) && step.waits.empty());
    for (size_t j = 0; j < i; ++j) {
      const Step& earlier = steps[j];
      const bool same_queue = earlier.IsCommand() && earlier.queue == step.queue;
      const bool blocks_host = earlier.kind == Kind::kWait || earlier.kind == Kind::kFinish;
      if (blocks_host ||
          (same_queue && (covers || (earlier.kind == Kind::kBarrier && step.IsCommand()))))
        before[i].set(j);
    }
  }
  return Closure(std::move(before));
}

class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed), with_kernels_(seed % 8 == 0) {}

  Program Make() {
    // Enough queues for a clock of several levels.
    for (size_t queues = 1 + Below(Below(4) == 0 ? 40 : 3); queues > 0; --queues)
      program_.out_of_order.push_back(Below(2) == 0);
    for (size_t count = 8 + Below(with_kernels_ ? 12 : 64); count > 0; --count) AddStep();
    while (!unset_.empty()) Set(0);
    return program_;
  }

  // Takes an event off a command's wait list, or takes a wait away.
  void RemoveEdge(Program& program) {
    for (int tries = 0; tries < 100; ++tries) {
      Step& step = program.steps[Below(program.steps.size())];
      // Without a list, a marker or a barrier would wait for more, and perhaps for ever.
      if (step.waits.size() <
              (step.kind == Kind::kMarker || step.kind == Kind::kBarrier ? 2U : 1U) ||
          step.kind == Kind::kSet)
        continue;
      step.waits.erase(step.waits.begin() + static_cast<ptrdiff_t>(Below(step.waits.size())));
      return;
    }
  }

 private:
  size_t Below(size_t bound) { return random_() % bound; }

  static void Mark(ByteMask& mask, size_t begin, size_t size) {
    for (size_t i = 0; i < size; ++i) mask.set(begin + i);
  }

  void Set(size_t index) {
    program_.steps.push_back({.kind = Kind::kSet, .waits = {unset_[index]}});
    unset_.erase(unset_.begin() + static_cast<ptrdiff_t>(index));
  }

  void GiveBytes(Step& step) {
    step.buffer = Below(kBuffers);
    step.offset = kPartOrigin - 24 + Below(48);
    step.through_part = step.offset >= kPartOrigin && Below(2) == 0;
    step.size = 1 + Below(kPitch);
    step.other_offset =
        step.kind == Kind::kCopy ? kPartOrigin - 24 + Below(48) : Below(kHostSize - 3 * kPitch);
    const size_t own = step.buffer * kBufferSize + step.offset;
    const size_t other =
        (step.kind == Kind::kCopy ? 1 - step.buffer : kBuffers) * kBufferSize + step.other_offset;
    const bool writes_own = step.WritesOwnBuffer();
    for (size_t row = 0; row < (step.kind == Kind::kReadRect ? 3U : 1U); ++row) {
      Mark(writes_own ? step.writes : step.reads, own + row * kPitch, step.size);
      if (step.kind != Kind::kFill && step.kind != Kind::kKernel)
        Mark(writes_own ? step.reads : step.writes, other + row * kPitch, step.size);
    }
  }

  void AddStep() {
    std::vector<Step>& steps = program_.steps;
    Step step{.kind = static_cast<Kind>(Below(Below(3) == 0 ? 12 : 6)),
              .queue = Below(program_.out_of_order.size())};
    if (step.kind == Kind::kKernel && !with_kernels_) step.kind = Kind::kFill;
    if (step.kind == Kind::kSet) {
      if (!unset_.empty()) Set(Below(unset_.size()));
      return;
    }
    if (step.kind == Kind::kUserEvent) unset_.push_back(steps.size());
    if (step.kind <= Kind::kKernel) GiveBytes(step);
    const bool takes_events = step.IsCommand() || step.kind == Kind::kWait;
    if (takes_events && !steps.empty() && (step.kind == Kind::kWait || Below(4) == 0)) {
      const size_t event = !unset_.empty() && Below(2) == 0 ? unset_.back() : Below(steps.size());
      if (steps[event].kind <= Kind::kUserEvent) step.waits.push_back(event);
    }
    steps.push_back(step);
    const size_t last = steps.size() - 1;
    std::vector<Steps> before = HappensBefore(program_);
    for (size_t earlier = last; earlier-- > 0;) {
      if (before[last][earlier] || !Conflict(steps[earlier], steps[last])) continue;
      steps[last].waits.push_back(earlier);
      before[last] |= before[earlier];
    }
    const bool would_hang = !step.IsCommand() && std::ranges::any_of(unset_, [&](size_t event) {
      return before[last][event];
    });
    if (would_hang) steps.pop_back();
  }

  std::mt19937_64 random_;
  const bool with_kernels_;
  Program program_;
  std::vector<size_t> unset_;
};

void IncrementRange(std::span<char> bytes, cl_ulong offset, cl_ulong size) {
  for (char& byte : bytes.subspan(offset, size)) ++byte;
}

// Returns the races that the checker reports, each as its two steps.
std::set<std::set<size_t>> RacesFoundIn(const Program& program, Schedule schedule) {
  std::array<char, kHostSize> memory{};
  Host host(std::move(schedule));
  std::vector<cl_command_queue> queues;
  queues.reserve(program.out_of_order.size());
  for (const bool out_of_order : program.out_of_order)
    queues.push_back(host.Queue(out_of_order ? kOutOfOrder : 0));
  const std::array<cl_mem, kBuffers> wholes = {host.Zeros(kBufferSize), host.Zeros(kBufferSize)};
  const std::array<cl_mem, kBuffers> parts = {host.Part(wholes[0], kPartOrigin, 512),
                                              host.Part(wholes[1], kPartOrigin, 512)};
  cl_kernel kernel = host.Kernel("increment", IncrementRange);

  std::vector<cl_event> events(program.steps.size());
  std::map<uint64_t, size_t> step_from_serial;
  for (size_t i = 0; i < program.steps.size(); ++i) {
    {
      const internal::report::CallScope scope("", nullptr);
      step_from_serial[internal::report::CallScope::CurrentSerial()] = i;
    }
    const Step& step = program.steps[i];
    cl_command_queue queue = queues[step.queue];
    cl_mem buffer = (step.through_part ? parts : wholes).at(step.buffer);
    const size_t offset = step.offset - (step.through_part ? kPartOrigin : 0);
    char* const pointer = &memory.at(step.other_offset % kHostSize);
    Host::Events waits;
    for (const size_t event : step.waits) waits.push_back(events[event]);
    const std::array<size_t, 3> origin = {offset, 0, 0};
    const std::array<size_t, 3> corner = {0, 0, 0};
    const std::array<size_t, 3> region = {step.size, 3, 1};
    switch (step.kind) {
      case Kind::kFill:
        events[i] = host.Fill(queue, buffer, offset, step.size, waits);
        break;
      case Kind::kRead:
        events[i] = host.Read(queue, buffer, offset, step.size, pointer, waits);
        break;
      case Kind::kWrite:
        events[i] = host.Write(queue, buffer, offset, step.size, pointer, waits);
        break;
      case Kind::kReadRect:
        events[i] = host.Enqueue(queue, waits, &Api::clEnqueueReadBufferRect, buffer, CL_FALSE,
                                 origin.data(), corner.data(), region.data(), kPitch, 0, kPitch, 0,
                                 pointer);
        break;
      case Kind::kCopy:
        events[i] = host.Enqueue(queue, waits, &Api::clEnqueueCopyBuffer, buffer,
                                 wholes.at(1 - step.buffer), offset, step.other_offset, step.size);
        break;
      case Kind::kKernel:
        Ok(host.Set(kernel, 0, buffer) | host.Set(kernel, 1, cl_ulong{offset}) |
           host.Set(kernel, 2, cl_ulong{step.size}));
        events[i] = host.Launch(queue, kernel, waits);
        break;
      case Kind::kMarker:
        events[i] = host.Enqueue(queue, waits, &Api::clEnqueueMarkerWithWaitList);
        break;
      case Kind::kBarrier:
        events[i] = host.Enqueue(queue, waits, &Api::clEnqueueBarrierWithWaitList);
        break;
      case Kind::kUserEvent:
        events[i] = host.UserEvent();
        break;
      case Kind::kSet:
        Ok(host.cl.clSetUserEventStatus(waits[0], CL_COMPLETE));
        break;
      case Kind::kWait:
        if (!waits.empty()) host.Wait(waits[0]);
        break;
      case Kind::kFinish:
        Ok(host.cl.clFinish(queue));
        break;
    }
  }
  host.End();

  std::set<std::set<size_t>> races;
  for (const Finding& finding : host.findings) {
    EXPECT_TRUE((finding.rule.ends_with("-race") || finding.rule == "concurrent-use") &&
                finding.severity == Severity::kError)
        << finding;
    std::set<size_t> pair;
    for (const Finding::Call& call : finding.calls)
      pair.insert(std::prev(step_from_serial.upper_bound(call.serial))->second);
    races.insert(pair);
  }
  return races;
}

std::set<std::set<size_t>> RacesIn(const Program& program) {
  const std::vector<Steps> before = HappensBefore(program);
  std::set<std::set<size_t>> races;
  for (size_t i = 0; i < before.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (!before[i][j] && !before[j][i] && Conflict(program.steps[i], program.steps[j]))
        races.insert({i, j});
    }
  }
  return races;
}

// --gtest_random_seed=N --gtest_shuffle tries other programs.
TEST(RaceProperties, NoneIsMissedAndNoneIsInvented) {
  constexpr uint64_t kPrograms = 400;
  const uint64_t first =
      kPrograms * static_cast<uint64_t>(GTEST_FLAG_GET(shuffle)
                                            ? testing::UnitTest::GetInstance()->random_seed()
                                            : 0);
  size_t racy = 0;
  for (uint64_t seed = first; seed < first + kPrograms; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const std::array schedules = {Schedule::Eager(), Schedule::Late(), Schedule::Seeded(seed)};
    Generator generator(seed);
    Program program = generator.Make();
    if (seed % 5 != 0) generator.RemoveEdge(program);
    const auto expected = RacesIn(program);
    const auto found = RacesFoundIn(program, schedules.at(seed % 3));
    ASSERT_EQ(found.empty(), expected.empty());
    ASSERT_TRUE(std::ranges::includes(expected, found));
    racy += expected.empty() ? 0 : 1;
  }
  EXPECT_GT(racy, kPrograms / 4);
  EXPECT_LT(racy, kPrograms * 3 / 4);
}

}  // namespace
}  // namespace clrig::test
