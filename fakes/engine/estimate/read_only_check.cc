#include "fakes/engine/estimate/read_only_check.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <string>

#include "clrig/fakes/engine/storage.h"

namespace clrig::internal::engine {
namespace {

constexpr size_t kAlwaysChecked = size_t{16} << 10;
constexpr size_t kMostChecked = size_t{16} << 20;
constexpr uint64_t kFirstLaunches = 4;

bool IsDue(const Launch& launch, size_t argument) {
  if (launch.arguments[argument].memory.size() <= kAlwaysChecked) return true;
  const size_t key = std::hash<std::string>()(launch.code->name) + argument;
  const uint64_t chances = ++launch.arguments[argument].storage->chances_to_write[key];
  return chances <= kFirstLaunches || std::has_single_bit(chances);
}

}  // namespace

ReadOnlyCheck::ReadOnlyCheck(const Launch& launch) : launch_(launch) {
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    if (!argument.read_only || !launch.code->MayWrite(i)) continue;
    // Which of two arguments with the same memory has written it cannot be told.
    const auto is_same = [&](const Copy& copy) {
      const std::span other = launch.arguments[copy.argument].memory;
      return other.data() == argument.memory.data() && other.size() == argument.memory.size();
    };
    if (std::ranges::any_of(copies_, is_same) || !IsDue(launch, i)) continue;
    const std::span part = argument.memory.first(std::min(argument.memory.size(), kMostChecked));
    copies_.push_back({i, {part.begin(), part.end()}});
  }
}

std::vector<KernelFault> ReadOnlyCheck::Faults() const {
  std::vector<KernelFault> faults;
  for (const Copy& copy : copies_) {
    const std::span now = launch_.arguments[copy.argument].memory.first(copy.bytes.size());
    if (std::memcmp(now.data(), copy.bytes.data(), now.size()) == 0) continue;
    // What a writable argument covers may have been written through that one.
    std::vector expected = copy.bytes;
    const auto start = reinterpret_cast<uintptr_t>(now.data());
    for (size_t i = 0; i < launch_.arguments.size(); ++i) {
      const Argument& other = launch_.arguments[i];
      if (other.read_only || !launch_.code->MayWrite(i)) continue;
      const auto other_start = reinterpret_cast<uintptr_t>(other.memory.data());
      const uintptr_t begin = std::max(start, other_start);
      const uintptr_t end = std::min(start + now.size(), other_start + other.memory.size());
      if (begin < end) std::memcpy(&expected[begin - start], &now[begin - start], end - begin);
    }
    const auto first = std::mismatch(now.begin(), now.end(), expected.begin()).first;
    if (first == now.end()) continue;
    const auto last = std::mismatch(now.rbegin(), now.rend(), expected.rbegin()).first.base();
    const std::string way = copy.argument < launch_.code->parameters.size()
                                ? NameArgument(*launch_.code, copy.argument)
                                : "a pointer given to clSetKernelExecInfo";
    faults.push_back({.kind = KernelFault::Kind::kReadOnlyWritten,
                      .message = "it wrote CL_MEM_READ_ONLY memory through " + way,
                      .argument = copy.argument,
                      .bytes = {static_cast<size_t>(first - now.begin()),
                                static_cast<size_t>(last - now.begin())},
                      .fails_launch = false});
  }
  return faults;
}

}  // namespace clrig::internal::engine
