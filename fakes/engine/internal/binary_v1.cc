#include "fakes/engine/internal/binary_v1.h"

#include <cstddef>
#include <cstdint>

namespace clrig::internal::engine {
namespace {

// Numbers are little-endian, with the given number of bytes. A text or a list begins with its
// length, in 8 bytes.
void Version1Layout(auto& io, auto& image) {
  io.Text(image.device);
  io.Number(4, image.recipe.type);
  io.List(image.recipe.units, [&io](auto& unit) {
    io.Text(unit.prelude);
    io.Text(unit.text);
    io.Text(unit.flags);
    io.Text(unit.directory);
    io.List(unit.headers, [&io](auto& header) {
      io.Text(header.name);
      io.Text(header.text);
    });
  });
  io.Text(image.recipe.native);
  io.Number(1, image.compiled);
  io.List(image.kernels, [&io](auto& kernel) {
    io.Text(kernel.name);
    io.Text(kernel.attributes);
    for (size_t i = 0; i < 3; ++i) io.Number(8, kernel.required_local[i]);
    io.Number(8, kernel.local_bytes);
    io.List(kernel.parameters, [&io](auto& parameter) {
      io.Text(parameter.name);
      io.Text(parameter.type_name);
      io.Number(4, parameter.address);
      io.Number(4, parameter.access);
      io.Number(8, parameter.qualifiers);
      io.Number(1, parameter.is_sampler);
      io.Number(8, parameter.size);
    });
  });
}

struct Version1Writer {
  void Number(size_t width, uint64_t value) {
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

struct Version1Reader {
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

}  // namespace

std::string WriteVersion1(const ProgramImage& image) {
  Version1Writer writer;
  Version1Layout(writer, image);
  return writer.bytes;
}

std::optional<ProgramImage> ReadVersion1(std::string_view bytes) {
  Version1Reader reader{bytes};
  ProgramImage image;
  Version1Layout(reader, image);
  if (reader.is_cut) return std::nullopt;
  return image;
}

}  // namespace clrig::internal::engine
