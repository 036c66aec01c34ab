#include "fakes/sim/api/banks.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/not_checked.h"
#include "clrig/fakes/report/rules.h"

namespace clrig::internal::sim {
namespace {

using Banks = std::vector<std::string>;

const Banks& BanksOf(const Memory& buffer) {
  return buffer.context->devices.front()->profile.fpga().banks;
}

Banks InBoth(Banks banks, const Banks& others) {
  std::erase_if(banks, [&](const auto& bank) { return std::ranges::count(others, bank) == 0; });
  return banks;
}

// What each argument reaches that the design connects.
std::vector<Banks> ConnectionsOf(const engine::Design& design) {
  std::vector<Banks> connections;
  for (const engine::ComputeUnit& unit : design.units) {
    for (const Banks& banks : unit.banks) {
      if (!banks.empty()) connections.push_back(banks);
    }
  }
  return connections;
}

// The banks by their indices. A design for a card with HBM brings that card's, which start with
// its 32 channels. None if the design is for some other card.
Banks TopologyOf(const engine::Design& design, const Banks& own) {
  constexpr int kHbmChannels = 32;
  std::set<std::string> used;
  for (const Banks& banks : ConnectionsOf(design)) used.insert(banks.begin(), banks.end());
  if (InBoth({used.begin(), used.end()}, own).size() == used.size()) return own;
  Banks channels;
  for (int i = 0; i < kHbmChannels; ++i) channels.push_back("HBM[" + std::to_string(i) + "]");
  return InBoth({used.begin(), used.end()}, channels).empty() ? Banks() : channels;
}

// None if they are unknown.
Banks BanksFor(const Placement& placement, const engine::Design& design, const Banks& own) {
  if (!placement.index) return placement.banks;
  const Banks topology = TopologyOf(design, own);
  if (*placement.index < topology.size()) return {topology[*placement.index]};
  return topology == own ? Banks{"bank " + std::to_string(*placement.index)} : Banks();
}

// The runtime takes the last bank that any of the units reaches.
Banks ChooseBanks(const Kernel& kernel, cl_uint index, const Banks& topology) {
  Banks chosen;
  const auto rank = [&](const Banks& banks) { return std::ranges::find(topology, banks.back()); };
  for (const engine::ComputeUnit* unit : kernel.units) {
    Banks reach = unit->BanksOf(index);
    if (reach.empty()) return {};
    if (chosen.empty() || rank(reach) >= rank(chosen)) chosen = std::move(reach);
  }
  return chosen;
}

std::string Spelled(const Banks& banks) {
  return banks.size() > 2 ? banks.front() + " to " + banks.back() : Join(banks, " and ");
}

void ReportUnreachable(DeviceObserver& observer, const Memory& buffer, const Placement& placement,
                       const Kernel& kernel, cl_uint index, const Banks& banks) {
  std::string message = observer.NameOf(buffer.raw()) + " is in " + Spelled(banks) + ", which " +
                        engine::DescribeArgument(*kernel.code, index) + " cannot reach";
  for (const engine::ComputeUnit* unit : kernel.units)
    message += "\nin " + unit->name + " it is connected to " + Spelled(unit->BanksOf(index));
  Finding finding = report::NewFinding(report::Rule::kWrongBank, Severity::kError, message);
  finding.objects = {{kernel.Describe()}, {observer.NameOf(buffer.raw())}};
  finding.calls = {report::CallScope::Current().As("set by"), placement.call.As("placed by")};
  finding.fix = std::string(placement.remedy) +
                ", or connect the argument to that bank with sp= in the configuration";
  observer.Found(std::move(finding));
}

// For a buffer whose bank the host has named.
void ReportUnknownReach(DeviceObserver& observer, const Memory& buffer, const Placement& placement,
                        const Kernel& kernel, cl_uint index, bool is_of_other_card) {
  Finding finding = report::NotChecked(
      "the bank of " + observer.NameOf(buffer.raw()) + " is not checked, since " +
          (is_of_other_card
               ? "the configuration names a bank that this device lacks"
               : "no sp= line connects " + engine::DescribeArgument(*kernel.code, index) +
                     ", and the linker's default may be another"),
      "connect the argument to the bank with sp=, and give that file to clrig compile --config");
  finding.calls = {report::CallScope::Current().As("set by"), placement.call.As("placed by")};
  observer.Found(std::move(finding));
}

}  // namespace

void PlaceAsAsked(Memory& buffer, const ExtensionPointer& request) {
  constexpr uint32_t kDdrBits = 0xF;
  const bool is_index = (request.flags & ExtensionPointer::kIsBankIndex) != 0;
  Require(request.kernel != nullptr || is_index || !SeveralSet(request.flags, kDdrBits),
          CL_INVALID_VALUE, "the extension pointer names several banks");
  Require(request.host == nullptr ||
              (request.flags & (ExtensionPointer::kHostOnly | ExtensionPointer::kPeerToPeer)) == 0,
          CL_INVALID_HOST_PTR, "host-only and peer-to-peer memory take no host pointer");
  if ((request.flags & ExtensionPointer::kHostOnly) != 0) {
    buffer.placement = {.banks = {"HOST[0]"},
                        .call = buffer.created,
                        .remedy = "create the buffer without XCL_MEM_EXT_HOST_ONLY"};
  } else if (request.kernel == nullptr && (is_index || request.banks() != 0)) {
    buffer.placement = {.index = is_index
                                     ? request.banks()
                                     : static_cast<uint32_t>(std::countr_zero(request.banks())),
                        .call = buffer.created,
                        .remedy = "name the argument's bank in the flags of the extension pointer"};
  }
}

void PlaceByDefault(Memory& buffer, const Device& device, DeviceObserver* observer) {
  std::optional<Placement>& placement = buffer.Root().placement;
  if (placement || BanksOf(buffer).empty()) return;
  const std::shared_ptr<const engine::Module> loaded = device.loaded.lock();
  const engine::Design* const design = loaded ? loaded->design() : nullptr;
  if (design == nullptr) return;
  const std::vector<Banks> connections = ConnectionsOf(*design);
  placement = {.call = report::CallScope::Current(),
               .remedy = "call clSetKernelArg before any command uses the buffer"};
  if (connections.empty()) return;
  placement->banks = connections.front();
  for (const Banks& banks : connections) placement->banks = InBoth(placement->banks, banks);
  if (!placement->banks.empty()) return;
  placement->index = 0;
  if (observer == nullptr) return;
  Finding finding = report::NewFinding(
      report::Rule::kWrongBank, Severity::kWarning,
      observer->NameOf(buffer.raw()) +
          " is used before it has a bank, and no bank serves all of the design's arguments, so "
          "the runtime may fail the command");
  finding.objects = {{observer->NameOf(buffer.raw())}};
  finding.calls = {placement->call.As("used by"), buffer.created.As("created by")};
  finding.fix = std::string(placement->remedy) + ", or name its bank with CL_MEM_EXT_PTR_XILINX";
  observer->Found(std::move(finding));
}

void PlaceForArgument(Memory& buffer, Kernel& kernel, cl_uint index, DeviceObserver* observer) {
  const Banks& own = BanksOf(buffer);
  if (own.empty()) return;
  const engine::Design* const design = kernel.program->AnyExecutable().design();
  if (design == nullptr) return;
  std::optional<Placement>& placement = buffer.Root().placement;
  if (!placement) {
    placement = {.banks = ChooseBanks(kernel, index, TopologyOf(*design, own)),
                 .call = report::CallScope::Current(),
                 .remedy = "give each bank a buffer of its own"};
  }
  const Banks banks = BanksFor(*placement, *design, own);
  const bool is_unconnected = std::ranges::all_of(
      kernel.units, [&](const engine::ComputeUnit* unit) { return unit->BanksOf(index).empty(); });
  if (observer != nullptr && placement->index && (banks.empty() || is_unconnected))
    ReportUnknownReach(*observer, buffer, *placement, kernel, index, banks.empty());
  if (banks.empty()) return;
  const auto misses = [&](const engine::ComputeUnit* unit) {
    const Banks reach = unit->BanksOf(index);
    return !reach.empty() && InBoth(banks, reach).empty();
  };
  if (!std::ranges::all_of(kernel.units, misses)) {
    std::erase_if(kernel.units, misses);
    return;
  }
  if (observer != nullptr) ReportUnreachable(*observer, buffer, *placement, kernel, index, banks);
  Refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE,
         "the buffer is in " + Spelled(banks) + ", which no compute unit reaches");
}

}  // namespace clrig::internal::sim
