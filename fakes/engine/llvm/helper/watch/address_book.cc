#include "fakes/engine/llvm/helper/watch/address_book.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "clrig/fakes/engine/common/memory_layout.h"

namespace clrig::internal::helper {

AddressBook::Entry AddressBook::MakeEntry(uint64_t begin, uint64_t size, Bounds bounds) {
  bounds.skew = (bounds.skew - bounds.lead) % kMostAlignment;
  bounds.lead = 0;
  bounds.is_guess = 1;
  return {begin, begin + size, bounds};
}

void AddressBook::Clear() {
  lasting_.clear();
  furthest_.clear();
  exposed_.clear();
  strays_.clear();
}

void AddressBook::Add(uint64_t begin, uint64_t size, const Bounds& bounds) {
  lasting_.push_back(MakeEntry(begin, size, bounds));
}

void AddressBook::Expose(uint64_t begin, const Bounds& bounds) {
  const uint64_t end = begin + bounds.readable;
  auto first = exposed_.lower_bound(begin);
  if (first != exposed_.end() && first->first == begin &&
      first->second.bounds.object == bounds.object)
    return;
  if (first != exposed_.begin() && std::prev(first)->second.end > begin) --first;
  exposed_.erase(first, exposed_.lower_bound(end));
  exposed_.emplace(begin, MakeEntry(begin, bounds.readable, bounds));
}

AddressBook::Found AddressBook::Find(uint64_t address) {
  if (furthest_.size() != lasting_.size()) {
    std::ranges::sort(lasting_, std::less<>(), [](const Entry& entry) {
      return std::pair(entry.begin, entry.bounds.object);
    });
    for (const Entry& entry : lasting_) {
      const bool reaches_further = furthest_.empty() || entry.end > furthest_.back()->end;
      furthest_.push_back(reaches_further ? &entry : furthest_.back());
    }
  }
  Found best{0, &kNowhere};
  uint64_t least = kMargin;
  const auto consider = [&](const Entry& entry) {
    const uint64_t distance = address < entry.begin  ? entry.begin - address + 1
                              : address >= entry.end ? address - entry.end + 1
                                                     : 0;
    if (distance >= least) return;
    least = distance;
    best = {entry.begin, &entry.bounds};
  };
  const auto next = std::ranges::upper_bound(lasting_, address, std::less<>(), &Entry::begin);
  if (next != lasting_.begin()) consider(*furthest_[next - lasting_.begin() - 1]);
  if (least == 0) return best;
  if (next != lasting_.end()) consider(*next);
  const auto next_exposed = exposed_.upper_bound(address);
  if (next_exposed != exposed_.begin()) consider(std::prev(next_exposed)->second);
  if (next_exposed != exposed_.end()) consider(next_exposed->second);
  return best;
}

std::vector<AddressBook::Found> AddressBook::Holding(uint64_t address, uint64_t size) const {
  std::vector<Found> all;
  const auto consider = [&](const Entry& entry) {
    const uint64_t object = entry.bounds.object;
    if ((object < Bounds::kFirstVariable || strays_.contains(object)) && address >= entry.begin &&
        address < entry.end && size <= entry.end - address)
      all.push_back({entry.begin, &entry.bounds});
  };
  for (const Entry& entry : lasting_) consider(entry);
  if (const auto next = exposed_.upper_bound(address); next != exposed_.begin())
    consider(std::prev(next)->second);
  return all;
}

}  // namespace clrig::internal::helper
