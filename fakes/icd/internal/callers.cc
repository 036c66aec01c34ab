#include "fakes/icd/internal/callers.h"

#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <span>
#include <vector>

#include "clrig/fakes/icd/test_channel.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/report/caller.h"
#include "clrig/fakes/scripts/runtime.h"

namespace clrig::internal::icd {
namespace {

constinit const RunDirectory* joined_run = nullptr;
constinit pthread_once_t has_looked_for_runtimes = PTHREAD_ONCE_INIT;
constinit std::atomic<const scripts::Runtimes*> runtimes = nullptr;
constinit std::atomic<std::atomic<int64_t>*> process_test = nullptr;
constinit thread_local Counter thread_test = 0;

void FindCaller(std::span<const uintptr_t> native, report::Caller& caller) {
  // A thread that a test has started may go on to work for later ones.
  if (thread_test != 0 && HasEnded(*joined_run, thread_test)) thread_test = 0;
  const std::atomic<int64_t>* const shared = process_test.load(std::memory_order_acquire);
  caller.test = thread_test != 0 || shared == nullptr ? thread_test : static_cast<Counter>(*shared);
  const scripts::Runtimes* const found = runtimes.load(std::memory_order_acquire);
  if (found == nullptr) return;
  for (const auto& runtime : found->known) {
    if (caller.script.all().empty()) runtime->Walk(native, caller.script);
  }
}

void LookForRuntimes() {
  std::vector<uintptr_t> native;
  for (const Finding::Frame& frame : report::CallStack::Capture().Frames())
    native.push_back(frame.address);
  const auto* const found =
      new scripts::Runtimes(scripts::FindRuntimes(native, joined_run->folder()));
  runtimes = found;
  if (!found->known.empty()) report::FindCallersWith(FindCaller);
  if (!found->unknown.empty()) joined_run->Send({Notice::Kind::kRuntime, found->unknown});
}

void FollowTestsIn(Counter counter) {
  process_test = joined_run->FindCounter(counter);
  report::FindCallersWith(FindCaller);
}

}  // namespace

void StartFindingCallers(const RunDirectory& run_directory, bool script_lines) {
  joined_run = &run_directory;
  if (!script_lines) runtimes = new scripts::Runtimes();
  if (const char* const counter = std::getenv(kTestsVariable))
    FollowTestsIn(static_cast<Counter>(std::strtoul(counter, nullptr, 10)));
}

void TakeScriptFramesNow() {
  if (runtimes.load(std::memory_order_acquire) == nullptr)
    pthread_once(&has_looked_for_runtimes, LookForRuntimes);
  if (!runtimes.load(std::memory_order_acquire)->known.empty()) report::CallScope::Current();
}

Counter ShareTests() {
  const Counter counter = joined_run->Send({Notice::Kind::kCounter}).value_or(0);
  FollowTestsIn(counter);
  return counter;
}

void SetProcessTest(Counter test) {
  if (std::atomic<int64_t>* const shared = process_test) *shared = test;
}

void SetThreadTest(Counter test) {
  thread_test = test;
  report::FindCallersWith(FindCaller);
}

}  // namespace clrig::internal::icd
