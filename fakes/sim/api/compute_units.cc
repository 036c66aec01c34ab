#include "fakes/sim/api/compute_units.h"

#include <algorithm>
#include <optional>

#include "clrig/fakes/base/words.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::sim {
namespace {

// XCL_COMPUTE_UNIT_*, of XRT's cl_ext_xilinx.h.
constexpr cl_uint kUnitName = 0x1320;
constexpr cl_uint kUnitIndex = 0x1321;
constexpr cl_uint kUnitConnections = 0x1322;

// Nothing if the unit is another build's.
std::optional<uint32_t> IndexIn(const Program::Build& build, const engine::ComputeUnit* unit) {
  const engine::Design* const design = build.IsExecutable() ? build.module->design() : nullptr;
  for (uint32_t i = 0; design != nullptr && i < design->units.size(); ++i) {
    if (&design->units[i] == unit) return i;
  }
  return std::nullopt;
}

// For each pointer, a bit for each of the device's banks that it reaches. The default is the first.
std::vector<cl_ulong> BankMasksOf(const Kernel& kernel, const engine::ComputeUnit& unit,
                                  const Profile& profile) {
  const std::vector<std::string>& banks = profile.fpga().banks;
  std::vector<cl_ulong> masks;
  for (size_t i = 0; i < kernel.code->parameters.size(); ++i) {
    if (kernel.code->parameters[i].kind != KernelParameter::Kind::kGlobal) continue;
    const std::vector<std::string> reach = unit.BanksOf(i);
    cl_ulong& mask = masks.emplace_back(reach.empty() ? 1 : 0);
    for (size_t bit = 0; bit < std::min<size_t>(banks.size(), 64); ++bit) {
      if (std::ranges::count(reach, banks[bit]) > 0) mask |= cl_ulong{1} << bit;
    }
  }
  return masks;
}

}  // namespace

bool KnowsComputeUnits(const Program& program) {
  return std::ranges::all_of(program.builds, [](const Program::Build& build) {
    return build.device->profile.fpga().compute_units;
  });
}

KernelName KernelName::Read(const Program& program, std::string_view text) {
  const size_t colon = text.rfind(":{");
  if (KnowsComputeUnits(program) && colon != std::string_view::npos && text.ends_with('}')) {
    const std::string_view list = text.substr(colon + 2, text.size() - colon - 3);
    // XRT takes no blanks, and then looks for a kernel of the whole name.
    if (!list.empty() && IsWordCharacter(list.front()) && list.find(' ') == std::string_view::npos)
      return {std::string(text.substr(0, colon)), Split(list, ",")};
  }
  return {std::string(text)};
}

void KeepNamedUnits(Kernel& kernel, const KernelName& name) {
  if (name.units.empty() || kernel.units.empty()) return;
  std::vector<std::string> others;
  std::erase_if(kernel.units, [&](const engine::ComputeUnit* unit) {
    if (std::ranges::count(name.units, unit->name) > 0) return false;
    if (std::ranges::count(others, unit->name) == 0) others.push_back(unit->name);
    return true;
  });
  if (!kernel.units.empty()) return;
  // The code is XRT's.
  Refuse(CL_OUT_OF_HOST_MEMORY, kernel.Describe() + " has no compute unit " +
                                    Join(name.units, " or ") + ", only " + Join(others, ", ") +
                                    "; nk= in the file of `clrig compile --config` names them");
}

cl_uint CountUnits(const Kernel& kernel) {
  return static_cast<cl_uint>(std::max<size_t>(kernel.units.size(), 1));
}

cl_int ReplyAboutUnit(const Kernel& kernel, cl_uint index, cl_uint parameter, const Reply& reply) {
  Require(index < CountUnits(kernel), CL_INVALID_VALUE, "the kernel has no such compute unit");
  const engine::ComputeUnit only{kernel.code->name + "_1", kernel.code->name};
  const engine::ComputeUnit& unit = kernel.units.empty() ? only : *kernel.units[index];
  const std::vector<Program::Build>& builds = kernel.program->builds;
  const auto own = std::ranges::find_if(
      builds, [&unit](const Program::Build& build) { return IndexIn(build, &unit).has_value(); });
  const Program::Build& build = own == builds.end() ? builds.front() : *own;
  switch (parameter) {
    case kUnitName:
      return reply.Text(unit.name);
    case kUnitIndex:
      return reply.Value<cl_uint>(IndexIn(build, &unit).value_or(0));
    case kUnitConnections:
      return reply.Array(BankMasksOf(kernel, unit, build.device->profile));
    default:
      RefuseQuery(parameter);
  }
}

void ChooseUnit(const Kernel& kernel, const Program::Build& build, Launch& launch) {
  if (launch.code->is_free_running) {
    Refuse(CL_INVALID_KERNEL,
           kernel.Describe() + " is free-running: it starts by itself, and cannot be launched");
  }
  if (build.module->design() == nullptr) return;
  auto& launches = kernel.program->unit_launches;
  const engine::ComputeUnit* chosen = nullptr;
  for (const engine::ComputeUnit* unit : kernel.units) {
    const std::optional<uint32_t> index = IndexIn(build, unit);
    if (!index || (chosen != nullptr && launches[unit] >= launches[chosen])) continue;
    chosen = unit;
    launch.compute_unit = index;
  }
  Require(chosen != nullptr, CL_INVALID_KERNEL,
          "none of the kernel's compute units is on the queue's device");
  ++launches[chosen];
  if (std::ranges::any_of(launch.code->parameters, &KernelParameter::is_stream))
    launch.stream_unit = {build.module, chosen};
}

}  // namespace clrig::internal::sim
