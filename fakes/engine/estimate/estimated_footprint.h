// Finds out what a kernel touches, by comparing its memory and by running it again.

#ifndef CLRIG_FAKES_ENGINE_ESTIMATE_ESTIMATED_FOOTPRINT_H_
#define CLRIG_FAKES_ENGINE_ESTIMATE_ESTIMATED_FOOTPRINT_H_

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/model/footprint.h"
#include "fakes/engine/estimate/alteration.h"
#include "fakes/engine/estimate/launch_copy.h"

namespace clrig::internal::engine {

class EstimatedFootprint final : public Footprint {
 public:
  // Just before the launch runs. Null if it has too much memory. Throws std::bad_alloc.
  static std::shared_ptr<EstimatedFootprint> Begin(EstimatingEngine& engine, const Launch& launch);

  explicit EstimatedFootprint(LaunchCopy launch);
  ~EstimatedFootprint() override;

  // Just after it has run. Its memory counts in `total` from then on. Throws std::bad_alloc.
  void End(std::shared_ptr<std::atomic<size_t>> total);

  // The bytes that changed.
  Accesses Of(size_t argument) const override;

  // Runs the kernel again on copies, with these bytes altered, to see whether it writes any of them
  // or computes something else. Unknown if a plain rerun differs too, or the budget is spent.
  Touch Touches(size_t argument, const ByteSet& bytes, const Question& question) const override;

 private:
  using Clock = std::chrono::steady_clock;
  using Scratch = LaunchCopy::Scratch;

  // The bytes in question, counted from the start of their region.
  struct Target {
    size_t region;
    SomeScalars scalars;
  };

  size_t size() const;  // of the memory that it holds
  const std::vector<std::byte>& After(size_t region) const;
  Target TargetOf(size_t argument, const ByteSet& bytes) const;

  // Outside the target. An empty region of `expected` stands for an unchanged one.
  bool DiffersElsewhere(const Scratch& scratch, const Target& target,
                        const LaunchCopy::Contents& expected) const;

  // All below need the mutex.
  Touch Probe(Scratch& scratch, const Target& target) const CLRIG_REQUIRES(mutex_);
  Touch ProbeUpdate(Scratch& scratch, const Target& target) const CLRIG_REQUIRES(mutex_);
  Rerun Run(Scratch& scratch) const CLRIG_REQUIRES(mutex_);
  bool Repeats(Scratch& scratch) const CLRIG_REQUIRES(mutex_);
  Touch TryAlterations(Scratch& scratch, const Target& target) const CLRIG_REQUIRES(mutex_);
  Touch TryUpdates(Scratch& scratch, const Target& target) const CLRIG_REQUIRES(mutex_);
  bool IsReadBehindPoison(Scratch& scratch, const Target& target) const CLRIG_REQUIRES(mutex_);

  const LaunchCopy launch_;
  const LaunchCopy::Contents before_;
  LaunchCopy::Contents after_;  // empty for a region that did not change
  std::shared_ptr<std::atomic<size_t>> total_;
  const Clock::time_point start_ = Clock::now();

  mutable Mutex mutex_;
  mutable Clock::duration duration_
      CLRIG_GUARDED_BY(mutex_){};  // the shortest so far, since a first run also compiles
  mutable std::optional<bool> repeats_ CLRIG_GUARDED_BY(mutex_);
  mutable std::optional<std::string> printed_ CLRIG_GUARDED_BY(mutex_);  // by an unaltered rerun
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_ESTIMATE_ESTIMATED_FOOTPRINT_H_
