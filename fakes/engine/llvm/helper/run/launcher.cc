#include "fakes/engine/llvm/helper/run/launcher.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <stdexcept>
#include <utility>

#include "fakes/engine/llvm/helper/faults.h"
#include "fakes/engine/llvm/helper/run/counts.h"

namespace clrig::internal::helper {
namespace {

size_t UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

KernelVariant VariantFor(const LaunchRequest& request, Executable& program, size_t threads,
                         bool is_hls) {
  KernelVariant variant{request.kernel, Checks::kNone, threads > 1,
                        !is_hls && request.lockstep_width > 1};
  if (request.scrutiny == Scrutiny::kFailures) variant.checks = Checks::kBounds;
  if (request.scrutiny < Scrutiny::kAllFaults) return variant;

  // Code that makes its own marks is a second compilation, which few accesses do not repay.
  constexpr uint64_t kManyAccesses = uint64_t{4} << 20;
  const bool wants_footprint = request.scrutiny >= Scrutiny::kFootprint;
  uint64_t expected = program.SlowMarks(request.kernel, wants_footprint);
  variant.checks = Checks::kAllAndMarks;
  // Other code would have other static variables.
  if (is_hls) return variant;
  if (wants_footprint) {
    if (program.Has(variant)) return variant;
    for (const LaunchArgument& argument : request.arguments) expected += argument.size / 4;
  }
  if (expected < kManyAccesses) variant.checks = Checks::kAll;
  return variant;
}

}  // namespace

Launcher::Launcher(bool all_cores, std::chrono::milliseconds time_limit)
    : runners_(all_cores ? UsableCores() : 1),
      crew_(runners_.size()),
      watchdog_(time_limit, [this] {
        uint64_t groups = 0;
        for (const Runner& runner : runners_) groups += runner.progress();
        return groups;
      }) {}

void Launcher::Forget(const Extent& extent) {
  views_.Forget(extent);
  watch_.Shrink();
}

void Launcher::GoOn() {
  runners_[0].MakeCurrent();
  SetRunningViews(&mapped_);
}

void Launcher::TakeNews(LaunchReply& reply) {
  reply.printed += std::exchange(runners_[0].printed(), {});
  for (SeenFault& fault : std::exchange(runners_[0].inspector().log().faults(), {}))
    reply.faults.push_back(std::move(fault));
}

LaunchReply Launcher::Run(Executable& program, const LaunchRequest& request,
                          std::optional<uint32_t> compute_unit) {
  views_.Map(request.regions, mapped_);
  program.UseVariables(request.variable_block);
  const size_t copies = compute_unit ? 1 : runners_.size();
  const KernelVariant variant = VariantFor(request, program, copies, compute_unit.has_value());
  const LoadedKernel& loaded = program.Load(variant, copies, compute_unit.value_or(0));
  const Plan& plan = loaded.plan;
  const bool sees_all = variant.checks >= Checks::kAll;
  GroupQueue groups{.order = Order(OrderOf(request, plan), GroupsOf(request))};
  const uint64_t count = groups.order.count();
  const size_t threads = std::clamp<uint64_t>(count, 1, copies);
  constexpr uint64_t kBatchesPerThread = 64;
  groups.batch = threads == 1 ? count : count / (threads * kBatchesPerThread) + 1;

  objects_.Begin(request, mapped_, plan, variant.checks);
  if (sees_all) watch_.Begin(request, mapped_, plan, threads, objects_.all());
  const std::span<Runner> runners = std::span(runners_).first(threads);
  const Scene scene{&request, &plan, objects_.all(), nullptr, sees_all, variant.is_concurrent};
  for (size_t i = 0; i < threads; ++i)
    runners[i].Begin(scene, loaded.copies[i], watch_, i, threads);

  const auto has_rivals = [](const Object& object) { return !object.rivals.empty(); };
  const auto would_use_vectors = [&] {
    KernelVariant unchecked = variant;
    unchecked.checks = Checks::kNone;
    return program.Load(unchecked, copies).plan.has_vector_loop;
  };
  SetRunningViews(&mapped_);
  watchdog_.Begin({variant.checks != Checks::kNone, std::ranges::any_of(objects_.all(), has_rivals),
                   std::ref(would_use_vectors)});
  crew_.Run(threads, [&](size_t thread) { runners[thread].Run(groups); });
  watchdog_.End();
  SetRunningViews(nullptr);

  LaunchReply reply;
  reply.tallies = TakeCounts(loaded);
  reply.faults = TakeFaults(runners, groups.order);
  reply.order_may_show = plan.manner.has_atomics;
  reply.sub_group_use = plan.manner.sub_group_use;
  const bool wants_footprint = request.scrutiny >= Scrutiny::kFootprint;
  uint64_t ceiling = 0;
  for (Runner& runner : runners) {
    reply.printed += std::exchange(runner.printed(), {});
    reply.work += runner.work();
    program.SlowMarks(request.kernel, wants_footprint) += runner.inspector().slow_marks();
    ceiling = std::max(ceiling, runner.inspector().timeline().ceiling());
  }
  if (sees_all) watch_.End(plan, ceiling, reply);
  objects_.End(wants_footprint ? &reply.footprint : nullptr);
  if (ceiling == UINT64_MAX)
    throw std::runtime_error(
        "it has more barriers and atomic functions than the race check can count");
  return reply;
}

// By their groups, as one thread would have found them.
std::vector<SeenFault> Launcher::TakeFaults(std::span<Runner> runners, const Order& order) {
  std::multimap<Ids, SeenFault> sorted;
  for (Runner& runner : runners) {
    Inspector& inspector = runner.inspector();
    std::vector<SeenFault>& faults = inspector.log().faults();
    for (const Races::Rival& rival : inspector.races().rivals()) {
      if (!rival.is_of_other_group) continue;
      const LaunchRequest& request = *runner.scene().request;
      const Timeline& theirs =
          runners[inspector.timeline().ThreadIn(rival.stamp)].inspector().timeline();
      std::optional<Party>& other = faults[rival.fault].other;
      if (!other) continue;
      other->group = GroupWithNumber(request, order[theirs.PositionOf(rival.stamp)]);
      other->work_item = WorkItemOf(request, other->group, theirs.IndexIn(rival.stamp));
    }
    for (SeenFault& fault : std::exchange(faults, {}))
      sorted.emplace(Ids{fault.group[2], fault.group[1], fault.group[0]}, std::move(fault));
  }
  std::vector<SeenFault> faults;
  for (auto& [group, fault] : sorted) faults.push_back(std::move(fault));
  return faults;
}

}  // namespace clrig::internal::helper
