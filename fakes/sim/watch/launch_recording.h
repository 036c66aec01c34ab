// Finds out what a kernel touches, by comparing its memory and by running it again.

#ifndef CLRIG_FAKES_SIM_WATCH_LAUNCH_RECORDING_H_
#define CLRIG_FAKES_SIM_WATCH_LAUNCH_RECORDING_H_

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "clrig/fakes/device/device_observer.h"
#include "fakes/sim/watch/alteration.h"
#include "fakes/sim/watch/launch_copy.h"

namespace clrig::internal::sim {

class LaunchRecording final : public Footprint {
 public:
  // Of the memory of a launch's arguments.
  static constexpr size_t kMostBytes = size_t{256} << 20;

  // Just before the launch runs. Null if it has too much memory. Throws std::bad_alloc.
  static std::shared_ptr<LaunchRecording> Begin(const Launch& launch);

  explicit LaunchRecording(LaunchCopy launch);

  // Just after it has run. Throws std::bad_alloc.
  void End();

  size_t size() const override;
  ByteSet Changed(size_t argument) const override;
  Touch Probe(size_t argument, const ByteSet& bytes) const override;
  Touch ProbeRead(size_t argument, const ByteSet& bytes) const override;

 private:
  using Clock = std::chrono::steady_clock;
  using Scratch = LaunchCopy::Scratch;

  // The bytes in question, counted from the start of their region.
  struct Target {
    size_t region;
    SomeScalars scalars;
  };

  const std::vector<std::byte>& After(size_t region) const;
  Target TargetOf(size_t argument, const ByteSet& bytes) const;

  // Outside the target. An empty region of `expected` stands for an unchanged one.
  bool DiffersElsewhere(const Scratch& scratch, const Target& target,
                        const LaunchCopy::Contents& expected) const;

  // All below need the mutex.
  engine::Rerun Run(Scratch& scratch) const;
  bool Repeats(Scratch& scratch) const;
  Touch TryAlterations(Scratch& scratch, const Target& target) const;
  Touch TryUpdates(Scratch& scratch, const Target& target) const;
  bool IsReadBehindPoison(Scratch& scratch, const Target& target) const;

  const LaunchCopy launch_;
  const LaunchCopy::Contents before_;
  LaunchCopy::Contents after_;  // empty for a region that did not change
  const Clock::time_point start_ = Clock::now();

  // Guards all below.
  mutable std::mutex mutex_;
  mutable Clock::duration duration_{};  // the shortest so far, since a first run also compiles
  mutable std::optional<bool> repeats_;
  mutable std::optional<std::string> printed_;  // by an unaltered rerun
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_WATCH_LAUNCH_RECORDING_H_
