#include "clrig/fakes/faults/stack_note.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/report/modules.h"

namespace clrig::internal::faults {

void StackNote::Prepare() { report::ExecutablePath(); }

void StackNote::Write(std::span<const uintptr_t> addresses) {
  script_size_ = 0;
  Append(addresses);
}

void StackNote::WriteFrames(std::vector<Finding::Frame> frames) {
  using enum Finding::Frame::Origin;
  std::vector<uintptr_t> addresses;
  std::erase_if(frames, [&addresses](const Finding::Frame& frame) {
    if (frame.origin == kNative) addresses.push_back(frame.address);
    return frame.origin == kNative;
  });
  const auto is_too_long = [&] { return Encoded(frames).size() > text_.size() * 3 / 4; };
  if (is_too_long())
    std::erase_if(frames, [](const Finding::Frame& frame) { return frame.origin == kBinding; });
  while (is_too_long()) frames.pop_back();
  script_size_ = static_cast<uint32_t>(Encoded(frames).copy(text_.data(), text_.size()));
  Prepare();
  Append(addresses);
}

void StackNote::Append(std::span<const uintptr_t> addresses) {
  constexpr size_t kMostDigits = 16;
  char* end = text_.data() + script_size_;
  std::string_view last;
  for (const uintptr_t address : addresses) {
    const report::LoadedModule module = report::ModuleOf(address);
    if (module.path.empty()) continue;
    const std::string_view path = module.path == last ? "" : module.path;
    if (kMostDigits + path.size() + 2 > static_cast<size_t>(text_.data() + text_.size() - end))
      break;
    end = std::to_chars(end, end + kMostDigits, address - module.bias, 16).ptr;
    *end++ = ' ';
    end = std::ranges::copy(path, end).out;
    *end++ = '\0';
    last = module.path;
  }
  size_ = static_cast<uint32_t>(end - text_.data());
}

std::vector<Finding::Frame> StackNote::Read() const {
  std::vector<Finding::Frame> frames;
  std::string module;
  const std::string_view whole(text_.data(), std::min<size_t>(size_, text_.size()));
  const std::string_view script = whole.substr(0, script_size_);
  for (std::string_view text = whole.substr(script.size()); !text.empty();) {
    const std::string_view line = text.substr(0, text.find('\0'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    uint64_t address = 0;
    const char* const gap = std::from_chars(line.begin(), line.end(), address, 16).ptr;
    if (line.end() - gap > 1) module.assign(gap + 1, line.end());
    frames.push_back({.module = module, .address = address});
  }
  if (const auto lines = TryDecode<std::vector<Finding::Frame>>(script))
    frames.insert(frames.end(), lines->begin(), lines->end());
  return frames;
}

}  // namespace clrig::internal::faults
