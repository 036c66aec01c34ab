#include "fakes/engine/internal/binary_v1.h"

#include <cstddef>

#include "fakes/engine/internal/stored_fields.h"

namespace clrig::internal::engine {
namespace {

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

}  // namespace

std::string WriteVersion1(const ProgramImage& image) {
  StoredWriter writer;
  Version1Layout(writer, image);
  return writer.bytes;
}

std::optional<ProgramImage> ReadVersion1(std::string_view bytes) {
  StoredReader reader{bytes};
  ProgramImage image;
  Version1Layout(reader, image);
  if (reader.is_cut) return std::nullopt;
  return image;
}

}  // namespace clrig::internal::engine
