#include "fakes/engine/internal/stand_in_v1.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "clrig/runtime/opencl.h"
#include "fakes/engine/internal/stored_fields.h"

namespace clrig::internal::engine {
namespace {

void StandIn1Layout(auto& io, auto& image, auto& design) {
  io.List(image.recipe.units, [&io](auto& unit) {
    io.Number(1, unit.language);
    io.Text(unit.prelude);
    io.Text(unit.text);
    io.Text(unit.flags);
    io.Text(unit.directory);
    io.List(unit.headers, [&io](auto& header) {
      io.Text(header.name);
      io.Text(header.text);
    });
  });
  io.List(image.kernels, [&io](auto& kernel) {
    io.Text(kernel.name);
    io.Text(kernel.attributes);
    for (size_t i = 0; i < 3; ++i) io.Number(8, kernel.required_local[i]);
    io.Number(8, kernel.local_bytes);
    io.Number(1, kernel.is_free_running);
    io.List(kernel.parameters, [&io](auto& parameter) {
      io.Text(parameter.name);
      io.Text(parameter.type_name);
      io.Number(4, parameter.address);
      io.Number(4, parameter.access);
      io.Number(8, parameter.qualifiers);
      io.Number(1, parameter.is_sampler);
      io.Number(8, parameter.size);
      io.Number(1, parameter.is_stream);
      io.Text(parameter.bundle);
    });
  });
  io.List(design.units, [&io](auto& unit) {
    io.Text(unit.name);
    io.Text(unit.kernel);
    io.List(unit.banks,
            [&io](auto& banks) { io.List(banks, [&io](auto& bank) { io.Text(bank); }); });
  });
  io.List(design.streams, [&io](auto& stream) {
    for (auto* const end : {&stream.from, &stream.to}) {
      io.Number(4, end->unit);
      io.Number(4, end->parameter);
    }
    io.Number(8, stream.depth);
  });
}

// The simulator and the engine follow a design's names and numbers without checking them.
bool DesignFits(const Design& design, const std::vector<KernelInfo>& kernels) {
  std::vector<const KernelInfo*> of_unit;
  for (const ComputeUnit& unit : design.units) {
    const auto kernel = std::ranges::find(kernels, unit.kernel, &KernelInfo::name);
    if (kernel == kernels.end() || kernel->parameters.size() != unit.banks.size()) return false;
    of_unit.push_back(&*kernel);
  }
  const auto is_stream = [&](const StreamEnd& end) {
    return end.unit < of_unit.size() && end.parameter < of_unit[end.unit]->parameters.size() &&
           of_unit[end.unit]->parameters[end.parameter].is_stream;
  };
  const auto has_unit = [&](const KernelInfo& kernel) {
    return std::ranges::count(of_unit, &kernel) > 0;
  };
  return std::ranges::all_of(kernels, has_unit) &&
         std::ranges::all_of(design.streams, is_stream, &Stream::from) &&
         std::ranges::all_of(design.streams, is_stream, &Stream::to);
}

}  // namespace

std::string WriteStandIn1(const ProgramImage& image) {
  StoredWriter writer;
  const Design design = image.design.value_or(Design());
  StandIn1Layout(writer, image, design);
  return writer.bytes;
}

std::optional<ProgramImage> ReadStandIn1(std::string_view bytes) {
  StoredReader reader{bytes};
  ProgramImage image{.recipe = {.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE}, .compiled = true};
  Design& design = image.design.emplace();
  StandIn1Layout(reader, image, design);
  const auto is_known = [](const Unit& unit) { return unit.language <= Language::kHlsCxx; };
  if (reader.is_cut || !std::ranges::all_of(image.recipe.units, is_known) ||
      !DesignFits(design, image.kernels))
    return std::nullopt;
  return image;
}

}  // namespace clrig::internal::engine
