#include "fakes/engine/llvm/helper/card/card.h"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

namespace clrig::internal::helper {

Card::Card(Executable& program, std::vector<KernelInfo> kernels,
           std::optional<engine::Design> design)
    : kernels_(std::move(kernels)) {
  if (!design) {
    design.emplace();
    for (const KernelInfo& kernel : kernels_) design->units.push_back({kernel.name, kernel.name});
  }
  for (const engine::ComputeUnit& unit : design->units) {
    const auto number = static_cast<uint32_t>(units_.size());
    std::optional<ComputeUnit>& added = units_.emplace_back();
    if (const KernelInfo* const kernel = KernelNamed(unit.kernel))
      added.emplace(program, *kernel, number, moves_);
  }
  for (const engine::Stream& stream : design->streams) Connect(*design, stream);
}

const KernelInfo* Card::KernelNamed(const std::string& name) const {
  const auto found = std::ranges::find(kernels_, name, &KernelInfo::name);
  return found == kernels_.end() ? nullptr : &*found;
}

void Card::Connect(const engine::Design& design, const engine::Stream& stream) {
  std::optional<ComputeUnit>& writer = units_.at(stream.from.unit);
  std::optional<ComputeUnit>& reader = units_.at(stream.to.unit);
  if (!writer || !reader || !writer->port(stream.from.parameter).fifo ||
      !reader->port(stream.to.parameter).fifo)
    throw std::runtime_error("its design connects something that is not a stream");
  const auto name_of = [&](const engine::StreamEnd& end, const ComputeUnit& unit) {
    return design.units[end.unit].name + "." + unit.kernel().parameters[end.parameter].name;
  };
  const auto fifo = std::make_shared<Fifo>();
  writer->port(stream.from.parameter) = {fifo, name_of(stream.to, *reader), &*reader, stream.depth};
  reader->port(stream.to.parameter) = {fifo, name_of(stream.from, *writer)};
}

void Card::StartFreeRunning(const LaunchRequest& request) {
  for (std::optional<ComputeUnit>& unit : units_) {
    if (!unit || !unit->kernel().is_free_running || !unit->has_ports() || unit->is_started())
      continue;
    LaunchRequest own;
    own.kernel = unit->kernel().name;
    own.dimensions = 1;
    own.global = own.local = {1, 1, 1};
    own.arguments.resize(unit->kernel().parameters.size());
    own.poison = request.poison;
    own.scrutiny = std::min(request.scrutiny, Scrutiny::kAllFaults);
    unit->Start(own);
  }
}

// Returns whether any could.
bool Card::LetAllGoOn() {
  bool has_run = false;
  for (std::optional<ComputeUnit>& unit : units_) {
    if (!unit || !unit->MayGoOn()) continue;
    unit->GoOn();
    has_run = true;
  }
  return has_run;
}

void Card::RunTowards(ComputeUnit& unit) {
  // Free-running units may keep each other busy for ever, as a counter and its reader do.
  constexpr uint64_t kMostIdleMoves = uint64_t{1} << 18;
  ComputeUnit::Moves at_progress = moves_;
  while (LetAllGoOn() && unit.Blockage()) {
    if (moves_.of_launches != at_progress.of_launches) at_progress = moves_;
    if (moves_.all - at_progress.all > kMostIdleMoves) return;
  }
  // What the kernel has written is passed on, as far as it can be.
  for (size_t round = 0; round < units_.size() && LetAllGoOn();) ++round;
}

ComputeUnit& Card::UnitOf(const std::string& kernel, std::optional<uint32_t> number) {
  for (size_t i = number.value_or(0); i < units_.size(); ++i) {
    std::optional<ComputeUnit>& unit = units_[i];
    if (unit && unit->kernel().name == kernel) return *unit;
  }
  throw std::runtime_error("its design has no compute unit for it");
}

LaunchReply Card::Run(Launcher& launcher, const LaunchRequest& request) {
  ComputeUnit* const unit = &UnitOf(request.kernel, request.compute_unit);
  if (!unit->has_ports()) return unit->Run(launcher, request);

  if (!request.goes_on) unit->Start(request);
  if (!unit->is_started()) throw std::runtime_error("it was lost when another kernel crashed");
  StartFreeRunning(request);
  const uint64_t moves_before = moves_.of_launches;
  launcher.watchdog().Begin({request.scrutiny != Scrutiny::kNone, false, [] { return false; }});
  RunTowards(*unit);
  launcher.watchdog().End();

  LaunchReply reply;
  if (const std::optional<SeenFault> blockage = unit->Blockage()) {
    reply.blockage = blockage;
    reply.faults = unit->FaultsSoFar();
  } else {
    reply = unit->TakeReply();
    for (std::optional<ComputeUnit>& other : units_) {
      if (!other || !other->kernel().is_free_running) continue;
      LaunchReply news = other->TakeReply();
      reply.printed += news.printed;
      for (SeenFault& fault : news.faults) fault.kernel = other->kernel().name;
      std::ranges::move(news.faults, std::back_inserter(reply.faults));
      std::ranges::move(news.tallies, std::back_inserter(reply.tallies));
    }
  }
  reply.moved_streams = moves_.of_launches != moves_before;
  return reply;
}

void Card::Forget(const Extent& extent) {
  for (std::optional<ComputeUnit>& unit : units_) {
    if (unit) unit->Forget(extent);
  }
}

}  // namespace clrig::internal::helper
