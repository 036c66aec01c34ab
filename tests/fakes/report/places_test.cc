// From a call to the user's line: stacks, their resolution, and the collector.

#include "clrig/fakes/report/places.h"

#include <alloca.h>
#include <execinfo.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <functional>
#include <set>
#include <thread>
#include <vector>

#include <gmock/gmock.h>

#include "clrig/fakes/report/call_stack.h"
#include "clrig/fakes/report/collector.h"
#include "clrig/fakes/report/rules.h"

namespace clrig::internal::report {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::Field;
using testing::IsEmpty;

// Whether Capture agrees with the C library's unwinder about the callers of this function.
[[gnu::noinline]] bool CapturesItsCallers() {
  const std::vector<Finding::Frame> frames = CallStack::Capture().Frames();
  std::array<void*, 64> unwound{};
  const auto size = static_cast<size_t>(backtrace(unwound.data(), unwound.size()));
  // A sanitizer adds a frame of its own.
  size_t first = 0;
  while (first < size && unwound[first] != __builtin_return_address(0)) ++first;
  for (size_t i = 1; i < frames.size(); ++i) {
    if (frames[i].address + 1 != reinterpret_cast<uintptr_t>(unwound.at(first + i - 1)))
      return false;
  }
  return frames.size() == std::min<size_t>(48, size - first + 1);
}

// Each path has its own return addresses, and those of one length lie in the same slots.
// NOLINTNEXTLINE(misc-no-recursion)
[[gnu::noinline]] void Descend(uint32_t path, int steps, const std::function<void()>& action) {
  if (steps == 0) {
    action();
  } else if (path % 2 == 0) {  // NOLINT(bugprone-branch-clone)
    Descend(path / 2, steps - 1, action);
  } else {
    Descend(path / 2, steps - 1, action);
  }
}

void ExpectEveryPathCaptured() {
  for (int round = 0; round < 3; ++round) {
    for (const int steps : {0, 6, 30, 60}) {
      for (uint32_t path = 0; path < 32; ++path)
        Descend(path, steps, [] { EXPECT_TRUE(CapturesItsCallers()); });
    }
  }
}

TEST(CallStack, AgreesWithAnUnwinderAtFirstAndOnceRemembered) { ExpectEveryPathCaptured(); }

TEST(CallStack, AgreesOnManyThreads) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) thread = std::jthread(ExpectEveryPathCaptured);
}

[[gnu::noinline]] bool CapturesBelowAnArray(size_t size) {
  std::fill_n(static_cast<volatile char*>(alloca(size)), size, 0);
  return CapturesItsCallers();
}

// Its callee's frame may shrink as much as its own grows, which leaves the depth the same.
[[gnu::noinline]] bool CapturesBelowTwoArrays(size_t first, size_t second) {
  std::fill_n(static_cast<volatile char*>(alloca(first)), first, 0);
  return CapturesBelowAnArray(second);
}

TEST(CallStack, AgreesThroughFramesOfChangingSize) {
  for (size_t i = 0; i < 40; ++i) {
    const size_t size = 64 * (1 + (i % 7));
    EXPECT_TRUE(CapturesBelowTwoArrays(size, 1024 - size));
  }
}

TEST(CallStack, EqualStacksHaveOneId) {
  std::set<uintptr_t> ids;
  for (uint32_t path = 0; path < 40; ++path)
    Descend(path, 3, [&ids] { ids.insert(CallStack::Capture().id()); });
  EXPECT_EQ(ids.size(), 8);
  EXPECT_EQ(CallStack().id(), 0);
}

// In a child, since it fills the process's tables.
TEST(CallStack, KeepsTheInnerFramesOfEndlessStacksInBoundedMemory) {
  const pid_t child = fork();
  if (child == 0) {
    std::set<uintptr_t> ids;
    for (uint32_t path = 0; path < 40'000; ++path)
      Descend(path << 10U, 26, [&ids] { ids.insert(CallStack::Capture().id()); });
    _exit(ids.size() < 30'000 && !ids.contains(0) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

// Three ways at each step give more stacks within the inner frames than Descend does.
// NOLINTNEXTLINE(misc-no-recursion)
[[gnu::noinline]] void Branch(int steps, std::set<uintptr_t>& ids) {
  if (steps == 0) {
    ids.insert(CallStack::Capture().id());
    return;
  }
  Branch(steps - 1, ids);
  Branch(steps - 1, ids);
  Branch(steps - 1, ids);
  ids.erase(0);
}

TEST(CallStack, TellsAnyNumberOfPlacesApart) {
  const pid_t child = fork();
  if (child == 0) {
    std::set<uintptr_t> ids;
    Branch(10, ids);
    _exit(ids.size() == 59'049 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

Finding LeakAt(CallStack stack, uint64_t count = 1) {
  Finding finding = NewFinding(Rule::kLeak, Severity::kError, "lost");
  finding.calls = {{.function = "clCreateBuffer", .stack = stack.Frames()}};
  finding.count = count;
  return finding;
}

std::vector<int> ShownLines(CallStack stack) {
  Finding finding = LeakAt(stack);
  Resolve(finding);
  std::vector<int> lines;
  for (const Finding::Frame& frame : ShownFrames(finding.calls[0])) lines.push_back(frame.line);
  return lines;
}

constexpr int kLineOfWrapper = __LINE__ + 1;
[[gnu::noinline]] CallStack Wrapper() { return CallStack::Capture(); }

constexpr int kLineOfInlined = __LINE__ + 1;
[[gnu::always_inline]] inline CallStack Inlined() { return CallStack::Capture(); }

TEST(Resolve, GivesTheLineOfATestInClrigsOwnNamespace) {
  Finding finding = LeakAt(CallStack::Capture());
  const int line = __LINE__ - 1;
  Resolve(finding);
  ASSERT_EQ(finding.calls[0].stack.size(), 2) << "of the frames above the test, only main stays";
  const Finding::Frame& frame = finding.calls[0].stack[0];
  EXPECT_EQ(PlaceOf(frame), "tests/fakes/report/places_test.cc:" + std::to_string(line));
  EXPECT_THAT(frame.function,
              EndsWith("report::Resolve_GivesTheLineOfATestInClrigsOwnNamespace_Test::TestBody"));
  EXPECT_THAT(frame.module, EndsWith("/report_test"));
}

TEST(Resolve, ShowsTheCallerOfAThinWrapper) {
  EXPECT_THAT(ShownLines(Inlined()), ElementsAre(kLineOfInlined, __LINE__));
#if !defined(__SANITIZE_ADDRESS__)  // which makes no function thin
  EXPECT_THAT(ShownLines(Wrapper()), ElementsAre(kLineOfWrapper, __LINE__));
#else
  EXPECT_EQ(ShownLines(Wrapper()).at(0), kLineOfWrapper);
#endif
}

TEST(Resolve, SkipsTheStandardLibrary) {
  EXPECT_THAT(ShownLines(std::function(CallStack::Capture)()), ElementsAre(__LINE__));
}

TEST(Resolve, KeepsTheOffsetInAModuleThatIsGoneOrIsNoProgram) {
  for (const std::string module : {"/absent/app", "/dev/null"}) {
    Finding finding{.calls = {{.stack = {{.module = module, .address = 0x1f2c}}}}};
    Resolve(finding);
    EXPECT_EQ(PlaceOf(finding.calls[0].stack.at(0)), std::string(BaseName(module)) + "+0x1f2c");
  }
}

auto Counts(auto... counts) { return ElementsAre(Field(&Finding::count, counts)...); }

TEST(Collector, ReturnsEachOccurrenceOnce) {
  Collector collector;
  const Sink::Ticket ticket = collector.Enter(LeakAt(CallStack::Capture(), 0), Due::kAtOnce);
  EXPECT_THAT(collector.Take(), IsEmpty());
  collector.Add(ticket, 2);
  EXPECT_THAT(collector.Take(), Counts(2));
  EXPECT_THAT(collector.Take(), IsEmpty());
  collector.Add(ticket, 1);
  EXPECT_THAT(collector.Finish(true), Counts(1));
}

TEST(Collector, JudgesTheRestByHowTheProgramEnded) {
  for (const bool succeeded : {true, false}) {
    Collector collector;
    collector.Enter(LeakAt(CallStack::Capture(), 1), Due::kAtEnd);
    collector.Enter(LeakAt(CallStack::Capture(), 2), Due::kAtCleanEnd);
    collector.Enter(LeakAt(CallStack::Capture(), 3), Due::kAtFailedEnd);
    collector.Add(collector.Enter(LeakAt(CallStack::Capture(), 4), Due::kAtEnd), -4);
    EXPECT_THAT(collector.Take(), IsEmpty());
    EXPECT_THAT(collector.Finish(succeeded), Counts(1, succeeded ? 2 : 3));
  }
}

TEST(Collector, FoldsByThePlacesShownAndFiltersFirst) {
  int seen = 0;
  Collector collector([&seen](const Finding& /*finding*/) { return ++seen > 1; });
  for (uint32_t path = 0; path < 4; ++path)
    Descend(path, 2, [&] { collector.Enter(LeakAt(CallStack::Capture(), 10), Due::kAtOnce); });
  collector.Enter(LeakAt(CallStack::Capture()), Due::kAtOnce);
  EXPECT_THAT(collector.Take(), Counts(30, 1));
}

TEST(Collector, TellsFindingsWithNoPlaceApartByTheirMessages) {
  Collector collector;
  for (const char* message : {"a", "b", "a"})
    collector.Enter(NewFinding(Rule::kKernelFailed, Severity::kError, message), Due::kAtOnce);
  EXPECT_THAT(collector.Take(), Counts(2, 1));
}

}  // namespace
}  // namespace clrig::internal::report
