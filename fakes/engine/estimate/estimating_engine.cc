#include "fakes/engine/estimate/estimating_engine.h"

#include <bit>
#include <list>
#include <new>
#include <optional>
#include <utility>

#include "clrig/fakes/engine/storage.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/engine/estimate/budgets.h"
#include "fakes/engine/estimate/estimated_footprint.h"
#include "fakes/engine/estimate/read_only_check.h"

namespace clrig::internal::engine {
namespace {

enum class Effort { kNone, kPassOver, kEstimate };

Effort EffortFor(const Launch& launch, const FootprintRequest& request, size_t bytes_kept) {
  using Need = FootprintRequest::Need;
  if (request.need == Need::kNone) return Effort::kNone;
  const bool has_room = bytes_kept < kMostBytesKept;
  if (request.need == Need::kCertain) return has_room ? Effort::kEstimate : Effort::kNone;

  size_t bytes = 0;
  for (const Argument& argument : launch.arguments) bytes += argument.memory.size();
  if (request.need == Need::kUnlikely &&
      (bytes > kMostBytesOfUnlikelyLaunch || bytes_kept >= kMostBytesKeptIfUnlikely))
    return Effort::kNone;
  if (!has_room) return Effort::kPassOver;
  if (Series* const series = request.series.get()) {
    if (series->cost >= kBytesAlwaysKept && !std::has_single_bit(series->length.load()))
      return Effort::kPassOver;
    series->cost += bytes;
  }
  return Effort::kEstimate;
}

// What finds no room is given up, since the kernel is not to blame.
template <class Gather>
void IfThereIsRoom(const Gather& gather) {
  try {
    gather();
  } catch (const std::bad_alloc&) {
    return;
  }
}

// Whether a write just past the argument's end lands in the guard bytes of its storage.
bool EndsAtGuard(const KernelParameter& parameter, const Argument& argument) {
  Storage* const storage = argument.storage;
  return storage != nullptr && (parameter.may_write || argument.local_bytes > 0) &&
         std::to_address(argument.bytes.end()) == storage->data() + storage->size();
}

}  // namespace

KernelFault OutOfBounds(const char* verb, const KernelCode& code,
                        std::span<const Argument> arguments, size_t index, int64_t byte) {
  return {KernelFault::Kind::kOutOfBounds,
          std::string("it ") + verb + " at byte " + std::to_string(byte) + " of " +
              NameArgument(code, index) + ", which has " +
              Count(arguments[index].bytes.size(), "byte"),
          index};
}

RunResult EstimatingEngine::Run(const Launch& launch) {
  if (!launch.request) return RunGuarded(launch);
  const Effort effort = EffortFor(launch, *launch.request, *bytes_kept_);
  std::optional<ReadOnlyCheck> check;
  std::shared_ptr<EstimatedFootprint> estimate;
  IfThereIsRoom([&] {
    check.emplace(launch);
    if (effort == Effort::kEstimate) estimate = EstimatedFootprint::Begin(*this, launch);
  });
  RunResult result = RunGuarded(launch);
  if (!result.faults.empty()) return result;
  IfThereIsRoom([&] {
    if (check) result.faults = check->Faults();
    if (estimate) estimate->End(bytes_kept_);
    result.footprint = effort == Effort::kPassOver
                           ? std::make_shared<Footprint>(Footprint::Precision::kPassedOver)
                           : std::move(estimate);
  });
  return result;
}

RunResult EstimatingEngine::RunGuarded(const Launch& launch) {
  // Local memory is made only now, so that pending launches do not hold any.
  std::list<Storage> local_memory;
  std::vector<Argument> with_local;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    if (launch.arguments[i].local_bytes == 0) continue;
    if (with_local.empty()) with_local = launch.arguments;
    Storage& local = local_memory.emplace_back(*launch.poison, with_local[i].local_bytes);
    with_local[i].bytes = {local.data(), local.size()};
    with_local[i].storage = &local;
  }
  const std::vector<Argument>& arguments = with_local.empty() ? launch.arguments : with_local;
  const KernelCode& code = *launch.code;
  RunResult result = Execute(code, launch.range, arguments);
  for (size_t i = 0; i < code.parameters.size() && result.faults.empty(); ++i) {
    if (!EndsAtGuard(code.parameters[i], arguments[i])) continue;
    if (const std::optional<size_t> past = arguments[i].storage->TakeOverrun()) {
      const auto byte = static_cast<int64_t>(arguments[i].bytes.size() + *past);
      result.faults.push_back(OutOfBounds("wrote", code, arguments, i, byte));
    }
  }
  return result;
}

}  // namespace clrig::internal::engine
