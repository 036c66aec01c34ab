#include "clrig/fakes/check/internal/verdict.h"

#include <algorithm>
#include <functional>

namespace clrig::internal::check {
namespace {

using sim::ByteSet;
using Touch = sim::Recording::Touch;

ByteSet Declared(const Party& party) {
  return party.bytes ? *party.bytes : ByteSet(party.access.rect);
}

// The bytes that it certainly touches: for a kernel, those that it changed.
ByteSet Certain(const Party& party) {
  if (party.access.IsExact()) return Declared(party);
  if (!party.access.writes) return {};
  return party.recording->Changed(party.access.argument).Shifted(party.access.memory->offset);
}

Range BoundsOf(const ByteSet& bytes) {
  if (bytes.empty()) return {};
  return {bytes.Bounds().begin, bytes.Bounds().end};
}

}  // namespace

bool IsExact(const Suspicion& suspicion) {
  return std::ranges::all_of(suspicion.parties,
                             [](const Party& party) { return party.access.IsExact(); });
}

Clash Supposed(const Suspicion& suspicion) {
  const auto& [earlier, later] = suspicion.parties;
  return {{earlier.access.writes, later.access.writes},
          BoundsOf(Declared(earlier) & Declared(later)),
          IsExact(suspicion)};
}

Verdict Judge(const Suspicion& suspicion, bool may_rerun) {
  const auto& parties = suspicion.parties;
  const std::array certain = {Certain(parties[0]), Certain(parties[1])};
  const std::array writes = {parties[0].access.writes, parties[1].access.writes};
  if (const ByteSet both = certain[0] & certain[1]; !both.empty() && !suspicion.later_must_read)
    return {Clash{writes, BoundsOf(both), true}};

  Verdict verdict{.is_cleared = true};
  for (const size_t side : {size_t{1}, size_t{0}}) {
    const Party& kernel = parties.at(side);
    const size_t other = 1 - side;
    if (kernel.access.IsExact()) continue;
    const ByteSet bytes = certain.at(other) & Declared(kernel);
    if (bytes.empty()) continue;
    const auto probe =
        suspicion.later_must_read ? &sim::Recording::ProbeRead : &sim::Recording::Probe;
    const Touch touch = may_rerun ? std::invoke(probe, *kernel.recording, kernel.access.argument,
                                                bytes.Shifted(-kernel.access.memory->offset))
                                  : Touch::kUnknown;
    // A write through a const argument is another rule's.
    const bool clashes =
        touch == Touch::kWritten ? kernel.access.writes : touch == Touch::kRead && writes.at(other);
    if (clashes) {
      Clash clash{writes, BoundsOf(bytes), true};
      clash.writes.at(side) = touch == Touch::kWritten;
      return {clash};
    }
    verdict.is_cleared &= touch != Touch::kUnknown;
  }
  return verdict;
}

}  // namespace clrig::internal::check
