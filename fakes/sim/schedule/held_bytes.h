// The bytes that transfers hold on their way from or to the host, by command and by address.

#ifndef CLRIG_FAKES_SIM_SCHEDULE_HELD_BYTES_H_
#define CLRIG_FAKES_SIM_SCHEDULE_HELD_BYTES_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "clrig/fakes/model/rect.h"

namespace clrig::internal::sim {

// Some bytes, and a place in the host's memory that they are from or for.
struct HeldTransfer {
  std::byte* host;
  Rect rect;
  std::vector<std::byte> bytes;
};

// A command is known by its sequence number, and has one held transfer at most.
class HeldBytes {
 public:
  bool empty() const { return by_command_.empty(); }
  size_t bytes() const { return bytes_; }

  void Add(uint64_t command, HeldTransfer held_transfer);
  std::optional<HeldTransfer> Take(uint64_t command);
  void DropAfter(uint64_t command);

  // Both are about the held transfers that share a byte with these of the host's.
  bool AnyOn(const void* host, const Rect& rect) const { return !On(host, rect, 1).empty(); }
  void DropOn(const void* host, const Rect& rect);

 private:
  // The power of two of its extent, its first address and its command. The first tells a search how
  // far back an overlapping one can begin.
  using Place = std::tuple<size_t, uintptr_t, uint64_t>;

  static Place PlaceOf(uint64_t command, const HeldTransfer& held_transfer);
  std::vector<uint64_t> On(const void* host, const Rect& rect, size_t most) const;

  std::map<uint64_t, HeldTransfer> by_command_;
  std::set<Place> places_;
  size_t bytes_ = 0;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_SCHEDULE_HELD_BYTES_H_
