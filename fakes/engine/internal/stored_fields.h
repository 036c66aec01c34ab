// The fields of stored binaries. A layout lists them once, for both of these. Numbers are
// little-endian, with the given number of bytes. A text or a list begins with its length, in 8
// bytes.

#ifndef CLRIG_FAKES_ENGINE_INTERNAL_STORED_FIELDS_H_
#define CLRIG_FAKES_ENGINE_INTERNAL_STORED_FIELDS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace clrig::internal::engine {

inline std::string_view AsText(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

struct StoredWriter {
  template <class T>
  void Number(size_t width, T number) {
    const auto value = static_cast<uint64_t>(number);
    for (size_t i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
  }
  void Text(const std::string& text) {
    Number(8, text.size());
    bytes += text;
  }
  void List(const auto& items, const auto& write) {
    Number(8, items.size());
    for (const auto& item : items) write(item);
  }

  std::string bytes;
};

struct StoredReader {
  std::string_view Take(uint64_t size) {
    if (size > rest.size()) is_cut = true;
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  }
  uint64_t Number(size_t width) {
    const std::string_view taken = Take(width);
    uint64_t value = 0;
    for (size_t i = 0; i < taken.size(); ++i)
      value |= uint64_t{static_cast<unsigned char>(taken[i])} << (8 * i);
    return value;
  }
  template <class T>
  void Number(size_t width, T& value) {
    value = static_cast<T>(Number(width));
  }
  void Text(std::string& text) { text = Take(Number(8)); }
  void List(auto& items, const auto& read) {
    for (uint64_t left = Number(8); left > 0 && !is_cut; --left) read(items.emplace_back());
  }

  std::string_view rest;
  bool is_cut = false;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_INTERNAL_STORED_FIELDS_H_
