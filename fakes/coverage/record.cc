#include "clrig/fakes/coverage/record.h"

#include <cerrno>
#include <optional>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/base/pages.h"

namespace clrig::internal::coverage {
namespace {

constexpr size_t kRecordSize = size_t{2} << 30;
constexpr size_t kCounterSize = sizeof(uint64_t);

constinit std::atomic<Record*> active_record = nullptr;

}  // namespace

struct Record::Head {
  std::atomic<uint64_t> entry_bytes;
  std::atomic<uint64_t> entries;
  std::atomic<uint64_t> latest;  // an offset, or 0
  std::atomic<bool> lacks_some;
};

// Its counters follow it, and then its map. It is filled in before it is linked.
struct Record::Entry {
  uint64_t size() const {
    return sizeof(Entry) + counters * kCounterSize + RoundUp(map_size, kCounterSize);
  }
  Counters Counts() { return {reinterpret_cast<std::atomic<uint64_t>*>(this + 1), counters}; }
  char* Map() { return reinterpret_cast<char*>(this + 1) + counters * kCounterSize; }

  uint64_t previous;
  uint32_t counters;
  uint32_t map_size;
};

Record::Record(const std::string& path, Listener listener)
    : file_(path, kRecordSize),
      head_(static_cast<Head*>(file_.Claim(0, sizeof(Head)))),
      listener_(std::move(listener)) {
  if (head_ == nullptr)
    throw std::system_error(ENOSPC, std::generic_category(), "cannot count coverage in " + path);
}

Record* Record::Active() { return active_record; }

Record& Record::Activate(const std::string& path, Listener listener) {
  return *(active_record = new Record(path, std::move(listener)));
}

void Record::ForEachEntry(const std::function<bool(std::string_view, Counters)>& visit) const {
  uint64_t offset = head_->latest;
  // The host can write over it, as over any of its memory.
  for (uint64_t left = head_->entries; offset != 0; --left) {
    auto* const entry = static_cast<Entry*>(file_.Claim(offset, sizeof(Entry)));
    if (left == 0 || entry == nullptr || file_.Claim(offset, entry->size()) == nullptr) {
      head_->lacks_some = true;
      return;
    }
    if (visit({entry->Map(), entry->map_size}, entry->Counts())) return;
    offset = entry->previous;
  }
}

Record::Counters Record::Add(const ProgramMap& map) const {
  const std::string bytes = Encoded(map);
  Counters known;
  ForEachEntry([&](std::string_view other, Counters counters) {
    if (other == bytes) known = counters;
    return !known.empty();
  });
  if (!known.empty() || map.counters == 0) return known;

  const Entry fresh{0, map.counters, static_cast<uint32_t>(bytes.size())};
  const uint64_t offset = sizeof(Head) + head_->entry_bytes.fetch_add(fresh.size());
  auto* const entry = static_cast<Entry*>(file_.Claim(offset, fresh.size()));
  if (entry == nullptr) {
    head_->lacks_some = true;
    return {};
  }
  *entry = fresh;
  bytes.copy(entry->Map(), entry->map_size);
  ++head_->entries;
  uint64_t latest = head_->latest;
  do {
    entry->previous = latest;
  } while (!head_->latest.compare_exchange_weak(latest, offset));
  if (listener_) listener_(true);
  return entry->Counts();
}

void Record::Count(Counters counters, std::span<const Tally> tallies) const {
  bool is_news = false;
  for (const auto [counter, count] : tallies) {
    if (counter < counters.size()) is_news |= counters[counter].fetch_add(count) == 0;
  }
  if (listener_) listener_(is_news);
}

void Record::Absorb(const Record& other) const {
  for (const auto& [map, counts] : other.Read()) {
    const Counters counters = Add(map);
    for (size_t i = 0; i < counters.size(); ++i) counters[i] += counts[i];
  }
  if (!other.IsComplete()) head_->lacks_some = true;
}

std::vector<CountedProgram> Record::Read() const {
  std::vector<CountedProgram> programs;
  ForEachEntry([&](std::string_view bytes, Counters counters) {
    std::optional<ProgramMap> map = TryDecode<ProgramMap>(bytes);
    if (map && map->counters == counters.size()) {
      programs.push_back({*std::move(map), {counters.begin(), counters.end()}});
    } else {
      head_->lacks_some = true;
    }
    return false;
  });
  return programs;
}

bool Record::IsComplete() const { return !head_->lacks_some; }

}  // namespace clrig::internal::coverage
