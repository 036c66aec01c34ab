#include "fakes/engine/estimate/estimated_footprint.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <new>
#include <utility>

#include "fakes/engine/estimate/budgets.h"

namespace clrig::internal::engine {
namespace {

using Bytes = std::span<const std::byte>;

bool SameIn(Bytes a, Bytes b, ByteSet::Run run) {
  return std::memcmp(a.data() + run.begin, b.data() + run.begin, run.end - run.begin) == 0;
}

bool SameIn(Bytes a, Bytes b, const ByteSet& set) {
  return std::ranges::all_of(set.runs(), [&](ByteSet::Run run) { return SameIn(a, b, run); });
}

bool SameOutside(Bytes a, Bytes b, const ByteSet& set) {
  size_t begin = 0;
  for (const ByteSet::Run& run : set.runs()) {
    if (!SameIn(a, b, {std::exchange(begin, run.end), run.begin})) return false;
  }
  return SameIn(a, b, {begin, a.size()});
}

// Marks each scalar that a rerun has left alone. Returns whether any is still unmarked.
bool NoteSpared(Bytes before, Bytes after, const SomeScalars& scalars, std::vector<bool>& spared) {
  size_t index = 0;
  scalars.ForEach([&](size_t begin, size_t end) {
    if (index == spared.size()) spared.push_back(false);
    if (SameIn(before, after, {begin, end})) spared[index] = true;
    ++index;
  });
  return std::ranges::find(spared, false) != spared.end();
}

// Returns whether there was any.
bool ReplacePoisonByOnes(const Poison& poison, std::span<std::byte> bytes) {
  constexpr float kOne = 1;
  alignas(float) std::array<std::byte, sizeof(kOne)> word{};
  poison.Fill(word.data(), word.size());
  // A program may well hold such a value itself, and a change would send its kernel elsewhere.
  if (!std::isnan(std::bit_cast<float>(word)) || std::bit_cast<int32_t>(word) == -1) return false;
  bool any = false;
  for (size_t i = 0; i + word.size() <= bytes.size(); i += word.size()) {
    if (std::memcmp(&bytes[i], word.data(), word.size()) != 0) continue;
    std::memcpy(&bytes[i], &kOne, sizeof(kOne));
    any = true;
  }
  return any;
}

bool MayRerun(const Series& series) {
  const uint64_t length = series.length;
  return std::has_single_bit(length) ||
         (!series.is_settled && length <= kQuestionsAlwaysRerun && series.cost < kBytesAlwaysRerun);
}

}  // namespace

std::shared_ptr<EstimatedFootprint> EstimatedFootprint::Begin(EstimatingEngine& engine,
                                                              const Launch& launch) {
  LaunchCopy copy(engine, launch);
  return copy.size() > kMostBytesOfLaunch ? nullptr
                                          : std::make_shared<EstimatedFootprint>(std::move(copy));
}

EstimatedFootprint::EstimatedFootprint(LaunchCopy launch)
    : Footprint(Precision::kEstimated), launch_(std::move(launch)), before_(launch_.Read()) {}

EstimatedFootprint::~EstimatedFootprint() {
  if (total_) *total_ -= size();
}

void EstimatedFootprint::End(std::shared_ptr<std::atomic<size_t>> total) {
  const Lock lock(mutex_);
  duration_ = Clock::now() - start_;
  after_ = launch_.ReadChanged(before_);
  total_ = std::move(total);
  *total_ += size();
}

size_t EstimatedFootprint::size() const {
  size_t total = launch_.size();
  for (const auto& region : after_) total += region.size();
  return total;
}

const std::vector<std::byte>& EstimatedFootprint::After(size_t region) const {
  return after_[region].empty() ? before_[region] : after_[region];
}

Footprint::Accesses EstimatedFootprint::Of(size_t argument) const {
  const auto& place = launch_.place(argument);
  if (!place || after_[place->region].empty()) return {};
  return {.written = ByteSet::Differences(
              Bytes(before_[place->region]).subspan(place->offset, place->size),
              Bytes(after_[place->region]).subspan(place->offset, place->size))};
}

EstimatedFootprint::Target EstimatedFootprint::TargetOf(size_t argument,
                                                        const ByteSet& bytes) const {
  const auto& place = launch_.place(argument);
  if (!place) return {};
  const std::vector<KernelParameter>& parameters = launch_.code().parameters;
  return {place->region,
          {(bytes & ByteSet(Rect::Run(0, place->size))).Shifted(place->offset),
           ScalarSize(argument < parameters.size() ? parameters[argument] : KernelParameter())}};
}

Footprint::Touch EstimatedFootprint::Touches(size_t argument, const ByteSet& bytes,
                                             const Question& question) const {
  const Target target = TargetOf(argument, bytes);
  if (target.scalars.bytes.empty()) return Touch::kNone;
  const bool changed = !SameIn(before_[target.region], After(target.region), target.scalars.bytes);
  if (changed && !question.only_reads) return Touch::kWritten;
  if (question.series != nullptr) {
    if (!MayRerun(*question.series)) return Touch::kUnknown;
    question.series->cost += size();
  }

  const Lock lock(mutex_);
  if (repeats_ == false) return Touch::kUnknown;
  try {
    Scratch scratch(launch_);
    const Touch touch = changed ? Touch::kWritten : Probe(scratch, target);
    return touch == Touch::kWritten && question.only_reads ? ProbeUpdate(scratch, target) : touch;
  } catch (const std::bad_alloc&) {
    return Touch::kUnknown;
  }
}

Footprint::Touch EstimatedFootprint::Probe(Scratch& scratch, const Target& target) const {
  if (!repeats_ && !Repeats(scratch)) return Touch::kUnknown;
  Touch touch = TryAlterations(scratch, target);
  if (touch == Touch::kNone && IsReadBehindPoison(scratch, target)) touch = Touch::kRead;
  if (touch == Touch::kNone || touch == Touch::kUnknown) return touch;
  // The difference may come from state that the kernel keeps between launches. A crash has reset
  // that state, so one rerun would not show it.
  for (int i = 0; i < 2; ++i) {
    if (!Repeats(scratch)) return Touch::kUnknown;
  }
  return touch;
}

// Whether bytes that are written are also read.
Footprint::Touch EstimatedFootprint::ProbeUpdate(Scratch& scratch, const Target& target) const {
  if (!Repeats(scratch)) return Touch::kUnknown;
  const Touch update = TryUpdates(scratch, target);
  return update == Touch::kRead && !Repeats(scratch) ? Touch::kUnknown : update;
}

Rerun EstimatedFootprint::Run(Scratch& scratch) const {
  constexpr int kTimesSlower = 10;
  constexpr std::chrono::milliseconds kForABusyMachine{500};
  return scratch.Run(std::chrono::ceil<std::chrono::milliseconds>(kTimesSlower * duration_) +
                     kForABusyMachine);
}

bool EstimatedFootprint::Repeats(Scratch& scratch) const {
  scratch.Load(before_);
  const Clock::time_point start = Clock::now();
  const Rerun rerun = Run(scratch);
  duration_ = std::min(duration_, Clock::now() - start);
  if (!printed_) printed_ = rerun.printed;
  bool same = rerun.end == Rerun::End::kReturned && rerun.printed == printed_;
  for (size_t i = 0; same && i < before_.size(); ++i)
    same = SameOutside(scratch.region(i), After(i), {});
  repeats_ = same;
  return same;
}

bool EstimatedFootprint::DiffersElsewhere(const Scratch& scratch, const Target& target,
                                          const LaunchCopy::Contents& expected) const {
  const ByteSet none;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (!SameOutside(scratch.region(i), expected[i].empty() ? before_[i] : expected[i],
                     i == target.region ? target.scalars.bytes : none)) {
      return true;
    }
  }
  return false;
}

// A scalar counts as written only if the kernel stores to it whatever it holds. A store that an
// alteration has provoked, as in `if (x < 0) x = 0`, shows no more than a read.
Footprint::Touch EstimatedFootprint::TryAlterations(Scratch& scratch, const Target& target) const {
  const std::span memory = scratch.region(target.region);
  std::vector<bool> spared;
  bool written = false;  // by every rerun so far
  for (const Alteration alteration : kAlterations) {
    scratch.Load(before_);
    Alter(memory, target.scalars, alteration);
    const std::vector altered(memory.begin(), memory.end());
    const Rerun rerun = Run(scratch);
    if (rerun.end == Rerun::End::kFailed) return Touch::kRead;
    if (rerun.end == Rerun::End::kUnknown) return written ? Touch::kRead : Touch::kUnknown;

    if (!SameIn(memory, altered, target.scalars.bytes)) {
      written = (written || alteration == kAlterations.front()) &&
                NoteSpared(altered, memory, target.scalars, spared);
      if (!written) return Touch::kRead;
    } else if (written || rerun.printed != printed_ || DiffersElsewhere(scratch, target, after_)) {
      return Touch::kRead;
    }
  }
  return written ? Touch::kWritten : Touch::kNone;
}

// A kernel that does not read the bytes leaves each as it finds it, or as it did the first time.
Footprint::Touch EstimatedFootprint::TryUpdates(Scratch& scratch, const Target& target) const {
  const std::span memory = scratch.region(target.region);
  const std::vector<std::byte>& after = After(target.region);
  for (const Alteration alteration : kAlterations) {
    scratch.Load(before_);
    Alter(memory, target.scalars, alteration);
    const std::vector altered(memory.begin(), memory.end());
    const Rerun rerun = Run(scratch);
    if (rerun.end == Rerun::End::kUnknown) return Touch::kUnknown;
    bool differs = rerun.end == Rerun::End::kFailed || DiffersElsewhere(scratch, target, after_);
    target.scalars.ForEach([&](size_t begin, size_t end) {
      differs |= !SameIn(memory, altered, {begin, end}) && !SameIn(memory, after, {begin, end});
    });
    if (differs) return Touch::kRead;
  }
  return Touch::kNone;
}

// Poison is a NaN, so in `a + b` a poisoned `a` hides whatever `b` holds.
bool EstimatedFootprint::IsReadBehindPoison(Scratch& scratch, const Target& target) const {
  LaunchCopy::Contents input = before_;
  bool any = false;
  for (auto& region : input) any |= ReplacePoisonByOnes(launch_.poison(), region);
  if (!any) return false;
  scratch.Load(input);
  if (Run(scratch).end != Rerun::End::kReturned) return false;
  LaunchCopy::Contents output;
  for (size_t i = 0; i < input.size(); ++i)
    output.emplace_back(scratch.region(i).begin(), scratch.region(i).end());

  scratch.Load(input);
  Alter(scratch.region(target.region), target.scalars, Alteration::kZero);
  return Run(scratch).end == Rerun::End::kReturned && DiffersElsewhere(scratch, target, output);
}

}  // namespace clrig::internal::engine
