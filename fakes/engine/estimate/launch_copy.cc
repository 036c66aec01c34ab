#include "fakes/engine/estimate/launch_copy.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "clrig/fakes/base/pages.h"

namespace clrig::internal::engine {
namespace {

uintptr_t Begin(std::span<std::byte> bytes) { return reinterpret_cast<uintptr_t>(bytes.data()); }
uintptr_t End(std::span<std::byte> bytes) { return Begin(bytes) + bytes.size(); }

}  // namespace

LaunchCopy::LaunchCopy(EstimatingEngine& engine, const Launch& launch)
    : engine_(engine),
      code_(launch.code),
      range_(launch.range),
      poison_(*launch.poison),
      arguments_(launch.arguments) {
  FindRegions(launch);
  for (const Argument& argument : arguments_) {
    std::vector<std::byte>& value = values_.emplace_back();
    if (argument.storage == nullptr) value.assign(argument.bytes.begin(), argument.bytes.end());
    std::optional<Place>& place = places_.emplace_back();
    for (size_t i = 0; argument.storage != nullptr && !place; ++i) {
      if (End(argument.memory) <= End(regions_[i].real))
        place = {i, Begin(argument.memory) - Begin(regions_[i].real), argument.memory.size()};
    }
  }
}

void LaunchCopy::FindRegions(const Launch& launch) {
  std::vector<Region> parts;
  for (const Argument& argument : launch.arguments) {
    if (argument.storage != nullptr) parts.push_back({argument.memory, argument.storage->is_svm()});
  }
  std::ranges::sort(parts, {}, [](const Region& part) { return Begin(part.real); });
  for (const Region& part : parts) {
    if (regions_.empty() || End(regions_.back().real) <= Begin(part.real)) {
      regions_.push_back(part);
    } else {
      std::span<std::byte>& merged = regions_.back().real;
      merged = {merged.data(), std::max(End(merged), End(part.real)) - Begin(merged)};
    }
  }
}

size_t LaunchCopy::size() const {
  size_t total = 0;
  for (const Region& region : regions_) total += region.real.size();
  return total;
}

LaunchCopy::Contents LaunchCopy::Read() const {
  Contents contents;
  for (const Region& region : regions_)
    contents.emplace_back(region.real.begin(), region.real.end());
  return contents;
}

LaunchCopy::Contents LaunchCopy::ReadChanged(const Contents& before) const {
  Contents contents(regions_.size());
  for (size_t i = 0; i < regions_.size(); ++i) {
    const std::span real = regions_[i].real;
    if (std::memcmp(real.data(), before[i].data(), real.size()) != 0)
      contents[i].assign(real.begin(), real.end());
  }
  return contents;
}

LaunchCopy::Scratch::Scratch(const LaunchCopy& launch)
    : launch_(launch), arguments_(launch.arguments_) {
  std::vector<Storage*> copies;
  for (const Region& region : launch.regions_) {
    Storage& copy = *copies.emplace_back(&Add(region.real.size(), Begin(region.real) % PageSize()));
    if (region.is_svm) copy.stands_for = region.real.data();
    regions_.emplace_back(copy.data(), copy.size());
  }
  for (size_t i = 0; i < arguments_.size(); ++i) {
    Argument& argument = arguments_[i];
    if (const std::optional<Place>& place = launch.places_[i]) {
      const size_t offset = Begin(argument.bytes) - Begin(launch.regions_[place->region].real);
      argument.bytes = regions_[place->region].subspan(offset, argument.bytes.size());
      argument.storage = copies[place->region];
    } else if (argument.local_bytes > 0) {
      argument.storage = &Add(argument.local_bytes, 0);
      argument.bytes = local_memory_.emplace_back(argument.storage->data(), argument.local_bytes);
    } else {
      const std::vector<std::byte>& value = launch.values_[i];
      argument.bytes = {const_cast<std::byte*>(value.data()), value.size()};
    }
  }
}

// Shared pages, for a forked child to write, with a spare one for a body that loads too much.
Storage& LaunchCopy::Scratch::Add(size_t size, size_t offset_in_page) {
  const size_t whole = offset_in_page + size + PageSize();
  void* const pages =
      mmap(nullptr, whole, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  pages_.emplace_back(pages, [whole](void* start) { munmap(start, whole); });
  return storage_.emplace_back(launch_.poison_, size,
                               static_cast<std::byte*>(pages) + offset_in_page);
}

void LaunchCopy::Scratch::Load(const Contents& contents) {
  for (size_t i = 0; i < regions_.size(); ++i)
    std::memcpy(regions_[i].data(), contents[i].data(), contents[i].size());
  for (const std::span<std::byte> local : local_memory_)
    launch_.poison_.Fill(local.data(), local.size());
}

Rerun LaunchCopy::Scratch::Run(std::chrono::milliseconds time_limit) {
  return launch_.engine_.RunAgain(*launch_.code_, launch_.range_, arguments_, time_limit);
}

}  // namespace clrig::internal::engine
