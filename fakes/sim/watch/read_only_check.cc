#include "fakes/sim/watch/read_only_check.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <string>

namespace clrig::internal::sim {
namespace {

constexpr size_t kAlwaysChecked = size_t{16} << 10;
constexpr size_t kMostChecked = size_t{16} << 20;
constexpr uint64_t kFirstLaunches = 4;

bool IsDue(const Launch& launch, size_t argument) {
  if (launch.bindings[argument].bytes.size() <= kAlwaysChecked) return true;
  const size_t key = std::hash<std::string>()(launch.code->name) + argument;
  const uint64_t chances = ++launch.arguments[argument].storage->chances_to_write[key];
  return chances <= kFirstLaunches || std::has_single_bit(chances);
}

}  // namespace

ReadOnlyCheck::ReadOnlyCheck(const Launch& launch) : launch_(launch) {
  for (size_t i = 0; i < launch.bindings.size(); ++i) {
    const Launch::Binding& binding = launch.bindings[i];
    if (!binding.read_only || !launch.MayWrite(i)) continue;
    // Which of two arguments with the same memory has written it cannot be told.
    const auto is_same = [&](const Copy& copy) {
      return launch.bindings[copy.argument].handle == binding.handle;
    };
    if (std::ranges::any_of(copies_, is_same) || !IsDue(launch, i)) continue;
    const std::span part = binding.bytes.first(std::min(binding.bytes.size(), kMostChecked));
    copies_.push_back({i, {part.begin(), part.end()}});
  }
}

std::vector<ReadOnlyCheck::Write> ReadOnlyCheck::Writes() const {
  std::vector<Write> writes;
  for (const Copy& copy : copies_) {
    const std::span now = launch_.bindings[copy.argument].bytes.first(copy.bytes.size());
    if (std::memcmp(now.data(), copy.bytes.data(), now.size()) == 0) continue;
    // What a writable argument covers may have been written through that one.
    std::vector expected = copy.bytes;
    const auto start = reinterpret_cast<uintptr_t>(now.data());
    for (size_t i = 0; i < launch_.bindings.size(); ++i) {
      const Launch::Binding& other = launch_.bindings[i];
      if (other.read_only || !launch_.MayWrite(i)) continue;
      const auto other_start = reinterpret_cast<uintptr_t>(other.bytes.data());
      const uintptr_t begin = std::max(start, other_start);
      const uintptr_t end = std::min(start + now.size(), other_start + other.bytes.size());
      if (begin < end) std::memcpy(&expected[begin - start], &now[begin - start], end - begin);
    }
    const auto first = std::mismatch(now.begin(), now.end(), expected.begin()).first;
    if (first == now.end()) continue;
    const auto last = std::mismatch(now.rbegin(), now.rend(), expected.rbegin()).first.base();
    writes.push_back(
        {copy.argument,
         {static_cast<size_t>(first - now.begin()), static_cast<size_t>(last - now.begin())}});
  }
  return writes;
}

}  // namespace clrig::internal::sim
