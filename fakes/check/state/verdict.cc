#include "fakes/check/state/verdict.h"

#include <algorithm>
#include <array>
#include <optional>

namespace clrig::internal::check {
namespace {

using Touch = Footprint::Touch;

ByteSet Declared(const RaceSide& side) {
  return side.bytes ? *side.bytes : ByteSet(side.access.rect);
}

bool IsEstimated(const RaceSide& side) {
  return !side.access.IsExact() && side.footprint->precision() != Footprint::Precision::kExact;
}

// The bytes that it certainly touches: for a kernel, those that it is known to have written.
ByteSet Certain(const RaceSide& side) {
  if (side.access.IsExact()) return Declared(side);
  if (!side.access.MayWrite()) return {};
  return side.footprint->Of(side.access.argument).written.Shifted(side.access.memory->offset);
}

Range BoundsOf(const ByteSet& bytes) {
  if (bytes.empty()) return {};
  return {bytes.Bounds().begin, bytes.Bounds().end};
}

Touch TouchOfAnyByte(const RaceSide& side, Series& series) {
  const Access& access = side.access;
  if (access.IsExact()) return access.writes ? Touch::kWritten : Touch::kRead;
  if (IsEstimated(side) && !Certain(side).empty()) return Touch::kWritten;
  return side.footprint->Touches(access.argument, Declared(side).Shifted(-access.memory->offset),
                                 {!access.writes, &series});
}

Verdict JudgeAnyBytes(const std::array<RaceSide, 2>& sides, Series& series) {
  std::array touches = {Touch::kRead, Touch::kRead};
  const auto any = [&touches](Touch touch) { return std::ranges::count(touches, touch) > 0; };
  // The writers come first, since they may spare the other questions.
  for (const bool writes : {true, false}) {
    for (size_t i = 0; i < sides.size(); ++i) {
      if (sides.at(i).access.writes == writes) touches.at(i) = TouchOfAnyByte(sides.at(i), series);
    }
    // An estimate misses a read of what the same launch has just written.
    const bool is_unused = any(Touch::kNone) && (sides[0].command != sides[1].command ||
                                                 std::ranges::none_of(sides, IsEstimated));
    if (is_unused || (!any(Touch::kWritten) && !any(Touch::kUnknown))) return {.is_cleared = true};
  }
  if (any(Touch::kUnknown)) return {};
  return {Conflict{
      {touches[0] == Touch::kWritten, touches[1] == Touch::kWritten}, {}, !any(Touch::kNone)}};
}

// Spares a launch's footprint the expansion, which is dear if its accesses are strided.
bool KeepsClear(const RaceSide& kernel, const RaceSide& other) {
  if (kernel.access.IsExact() || !other.access.IsExact()) return false;
  const ByteSet bytes = (Declared(kernel) & Declared(other)).Shifted(-kernel.access.memory->offset);
  const Touch touch = kernel.footprint->Touches(kernel.access.argument, bytes, {});
  return touch == Touch::kNone || (touch == Touch::kRead && !other.access.writes);
}

// `window` is in the bytes of its space, and does not begin before its memory. A transfer's bytes
// are few runs, and come whole.
Footprint::Accesses TouchedWithin(const RaceSide& side, Range window) {
  const Access& access = side.access;
  Footprint::Accesses touched;
  if (access.IsExact()) {
    (access.writes ? touched.written : touched.read) = Declared(side);
    return touched;
  }
  const size_t offset = access.memory->offset;
  touched = side.footprint->Within(access.argument, {window.begin - offset, window.end - offset});
  if (offset != 0) {
    for (ByteSet* bytes : {&touched.read, &touched.written, &touched.atomic})
      *bytes = bytes->Shifted(offset);
  }
  return touched;
}

// The first part of `rest` in which a launch has touched few enough runs to expand them.
Range FirstWindow(const RaceSide& side, Range rest) {
  if (side.access.IsExact()) return rest;
  const size_t offset = side.access.memory->offset;
  const size_t end = side.footprint->WindowEnd(side.access.argument, rest.begin - offset);
  return {rest.begin, std::min(end, rest.end - offset) + offset};
}

// An atomic one only if there is no other.
std::optional<Conflict> ConflictWithin(const RaceCandidate& candidate, Range window) {
  const std::array touched = {TouchedWithin(candidate.sides[0], window),
                              TouchedWithin(candidate.sides[1], window)};
  const ByteSet atomic = touched[0].atomic & touched[1].atomic;
  std::optional<Conflict> conflict;
  for (const std::array<bool, 2> writes :
       {std::array{true, true}, std::array{true, false}, std::array{false, true}}) {
    if (candidate.later_must_read && writes[1]) continue;
    const ByteSet shared = (writes[0] ? touched[0].written : touched[0].read) &
                           (writes[1] ? touched[1].written : touched[1].read);
    if (shared.empty()) continue;
    if (const ByteSet plain = shared - atomic; !plain.empty())
      return Conflict{writes, BoundsOf(plain), true};
    if (!conflict) conflict = Conflict{writes, BoundsOf(shared), true, true};
  }
  return conflict;
}

Verdict JudgeExactly(const RaceCandidate& candidate) {
  const auto& [earlier, later] = candidate.sides;
  if (KeepsClear(earlier, later) || KeepsClear(later, earlier)) return {.is_cleared = true};
  Verdict verdict;
  Range rest{std::max(earlier.access.range.begin, later.access.range.begin),
             std::min(earlier.access.range.end, later.access.range.end)};
  while (rest.begin < rest.end) {
    const Range window = FirstWindow(later, FirstWindow(earlier, rest));
    const std::optional<Conflict> conflict = ConflictWithin(candidate, window);
    if (conflict && !conflict->is_atomic) return {conflict};
    if (!verdict.conflict) verdict.conflict = conflict;
    rest.begin = window.end;
  }
  verdict.is_cleared = !verdict.conflict;
  return verdict;
}

}  // namespace

Footprint::Accesses TouchedBy(const RaceSide& side) {
  return TouchedWithin(side, side.access.range);
}

bool IsExact(const RaceCandidate& candidate) {
  return std::ranges::all_of(candidate.sides,
                             [](const RaceSide& side) { return side.access.IsExact(); });
}

Conflict Supposed(const RaceCandidate& candidate) {
  const auto& [earlier, later] = candidate.sides;
  return {{earlier.access.writes, later.access.writes},
          BoundsOf(Declared(earlier) & Declared(later)),
          IsExact(candidate),
          candidate.is_atomic};
}

Verdict Judge(const RaceCandidate& candidate, Series& series) {
  const auto& sides = candidate.sides;
  if (candidate.any_bytes_count) return JudgeAnyBytes(sides, series);
  if (std::ranges::none_of(sides, IsEstimated)) return JudgeExactly(candidate);
  const std::array certain = {Certain(sides[0]), Certain(sides[1])};
  const std::array writes = {sides[0].access.MayWrite(), sides[1].access.MayWrite()};
  if (const ByteSet both = certain[0] & certain[1]; !both.empty() && !candidate.later_must_read)
    return {Conflict{writes, BoundsOf(both), true}};

  Verdict verdict{.is_cleared = true};
  for (const size_t side : {size_t{1}, size_t{0}}) {
    const RaceSide& kernel = sides.at(side);
    const size_t other = 1 - side;
    if (kernel.access.IsExact()) continue;
    const ByteSet bytes = certain.at(other) & Declared(kernel);
    if (bytes.empty()) continue;
    const Touch touch = kernel.footprint->Touches(kernel.access.argument,
                                                  bytes.Shifted(-kernel.access.memory->offset),
                                                  {candidate.later_must_read, &series});
    // A write through a const argument is another rule's.
    const bool conflicts =
        touch == Touch::kWritten ? writes.at(side) : touch == Touch::kRead && writes.at(other);
    if (conflicts) {
      Conflict conflict{writes, BoundsOf(bytes), true};
      conflict.writes.at(side) = touch == Touch::kWritten;
      return {conflict};
    }
    verdict.is_cleared &= touch != Touch::kUnknown;
  }
  return verdict;
}

}  // namespace clrig::internal::check
