// Which calls of a clean run are worth failing: the first, second and last from each call stack.

#ifndef CLRIG_FAKES_FAULTS_SITE_SAMPLER_H_
#define CLRIG_FAKES_FAULTS_SITE_SAMPLER_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/faults/functions.h"

namespace clrig::internal::faults {

// The calls from one stack, by their numbers among all of their function. Zero for none.
struct SiteSample {
  Function function;
  uint64_t first;
  uint64_t second;
  uint64_t last;
  bool has_other_thread = false;  // than the one that made its process's first call
};

inline constexpr const char* kTooManySites =
    "calls come from over 100,000 stacks, and the rest cannot be swept";

// Plain data like a RunRecord, and large. Its pages cost nothing until they are used.
struct SiteSurvey {
  static constexpr size_t kMostSites = 100'000;

  // In the order of their first calls.
  std::vector<SiteSample> Sites() const;
  bool IsFull() const { return count > kMostSites; }

  std::atomic<uint64_t> count;
  std::array<SiteSample, kMostSites> sites;
};

// Writes one process's share. Thread-safe.
class SiteSampler {
 public:
  explicit SiteSampler(SiteSurvey& survey) : survey_(survey) {}

  // Within the call's CallScope.
  void Note(Function function, uint64_t number);

 private:
  SiteSurvey& survey_;
  Mutex mutex_;
  std::thread::id first_thread_ CLRIG_GUARDED_BY(mutex_);
  std::map<std::pair<uintptr_t, Function>, SiteSample*> sites_ CLRIG_GUARDED_BY(mutex_);
};

}  // namespace clrig::internal::faults

#endif  // CLRIG_FAKES_FAULTS_SITE_SAMPLER_H_
