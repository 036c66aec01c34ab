#include "clrig/fakes/report/internal/call_stack.h"

#include <execinfo.h>

#include <array>
#include <mutex>
#include <set>

namespace clrig::internal::report {

CallStack CallStack::Capture() {
  std::array<void*, 32> buffer{};
  const auto depth = static_cast<size_t>(backtrace(buffer.data(), buffer.size()));
  std::vector<uintptr_t> addresses;
  for (size_t i = 1; i < depth; ++i) addresses.push_back(reinterpret_cast<uintptr_t>(buffer[i]));
  static auto* const mutex = new std::mutex;
  static auto* const stacks = new std::set<std::vector<uintptr_t>>;
  const std::lock_guard lock(*mutex);
  return CallStack(&*stacks->insert(std::move(addresses)).first);
}

std::vector<Finding::Frame> CallStack::Frames() const {
  std::vector<Finding::Frame> frames;
  if (addresses_ == nullptr) return frames;
  for (const uintptr_t address : *addresses_) frames.push_back({.address = address - 1});
  return frames;
}

}  // namespace clrig::internal::report
