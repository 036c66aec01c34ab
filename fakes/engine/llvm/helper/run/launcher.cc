#include "fakes/engine/llvm/helper/run/launcher.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <map>
#include <thread>

#include "fakes/engine/llvm/helper/faults.h"
#include "fakes/engine/llvm/helper/run/counts.h"

namespace clrig::internal::helper {
namespace {

// Checks slow a kernel down, and must not make it fail. So it has so many times the limit for one
// work-group, while work-groups keep ending, and if the checks cost it its vector instructions.
constexpr int kGroupAllowance = 5;
constexpr int kLaunchAllowance = 20;
constexpr int kVectorAllowance = 100;

// On top of those, if `restrict` arguments overlap, since the inspector then sees each access.
constexpr int kRivalAllowance = 20;

size_t UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

KernelVariant VariantFor(const LaunchRequest& request, Executable& program, size_t threads) {
  KernelVariant variant{request.kernel, Checks::kNone, threads > 1};
  if (request.scrutiny == Scrutiny::kNone) return variant;

  // Code that makes its own marks is a second compilation, which few accesses do not repay.
  constexpr uint64_t kManyAccesses = uint64_t{4} << 20;
  const bool wants_footprint = request.scrutiny >= Scrutiny::kFootprint;
  uint64_t expected = program.SlowMarks(request.kernel, wants_footprint);
  variant.checks = Checks::kBoundsAndMarks;
  if (wants_footprint) {
    if (program.Has(variant)) return variant;
    for (const LaunchArgument& argument : request.arguments) expected += argument.size / 4;
  }
  if (expected < kManyAccesses) variant.checks = Checks::kBounds;
  return variant;
}

}  // namespace

Launcher::Launcher(bool all_cores, std::chrono::milliseconds time_limit)
    : runners_(all_cores ? UsableCores() : 1), crew_(runners_.size()) {
  if (time_limit.count() > 0) std::thread(&Launcher::Watch, this, time_limit).detach();
}

LaunchReply Launcher::Run(Executable& program, const LaunchRequest& request) {
  const KernelVariant variant = VariantFor(request, program, runners_.size());
  const Checks checks = variant.checks;
  const LoadedKernel& loaded = program.Load(variant, runners_.size());
  views_.Map(request.regions, mapped_);
  objects_.Begin(request, mapped_, loaded.plan, checks);

  constexpr uint64_t kBatchesPerThread = 64;
  GroupQueue groups{.count = GroupsOf(request)};
  const size_t threads = std::clamp<uint64_t>(groups.count, 1, runners_.size());
  groups.batch = threads == 1 ? groups.count : groups.count / (threads * kBatchesPerThread) + 1;
  for (size_t i = 0; i < threads; ++i)
    runners_[i].Begin(request, loaded.plan, loaded.copies[i], objects_.all());

  is_checked_.store(checks != Checks::kNone, std::memory_order_relaxed);
  SetRunningViews(&mapped_);
  const auto has_rivals = [](const Object& object) { return !object.rivals.empty(); };
  has_rivals_.store(std::ranges::any_of(objects_.all(), has_rivals), std::memory_order_relaxed);
  program_ = &program;
  request_ = &request;
  ++launches_;
  crew_.Run(threads, [&](size_t thread) { runners_[thread].Run(groups); });
  {
    const std::lock_guard lock(ending_);
    ++launches_;
  }
  SetRunningViews(nullptr);

  LaunchReply reply;
  reply.tallies = TakeCounts(loaded);
  std::multimap<std::array<uint64_t, 3>, SeenFault> faults;  // as one thread would have found them
  const bool wants_footprint = request.scrutiny >= Scrutiny::kFootprint;
  objects_.End(wants_footprint ? &reply.footprint : nullptr);
  for (size_t i = 0; i < threads; ++i) {
    Runner& runner = runners_[i];
    reply.printed += runner.printed();
    reply.work += runner.work();
    for (const SeenFault& fault : runner.inspector().faults())
      faults.emplace(std::array{fault.group[2], fault.group[1], fault.group[0]}, fault);
    program.SlowMarks(request.kernel, wants_footprint) += runner.inspector().slow_marks();
  }
  for (auto& [group, fault] : faults) reply.faults.push_back(std::move(fault));
  return reply;
}

// Also true once the launch has ended.
bool Launcher::WouldUseVectors(uint64_t launch) {
  const std::lock_guard lock(ending_);
  try {
    return launches_ != launch ||
           program_->Load({request_->kernel, Checks::kNone, runners_.size() > 1}, runners_.size())
               .plan.has_vector_loop;
  } catch (const std::exception&) {
    return false;
  }
}

// Counts ticks and not time, so that a suspended process is not taken for a slow kernel.
void Launcher::Watch(std::chrono::milliseconds time_limit) {
  const auto tick = std::min(time_limit, std::chrono::milliseconds(100));
  std::chrono::milliseconds in_launch{};
  std::chrono::milliseconds in_group{};
  uint64_t watched = 0;
  uint64_t progress = 0;
  while (true) {
    std::this_thread::sleep_for(tick);
    const uint64_t launch = launches_;
    uint64_t groups = 0;
    for (const Runner& runner : runners_) groups += runner.progress();
    const bool goes_on = std::exchange(watched, launch) == launch && launch % 2 == 1;
    const bool is_stuck = std::exchange(progress, groups) == groups && goes_on;
    in_launch = goes_on ? in_launch + tick : std::chrono::milliseconds();
    in_group = is_stuck ? in_group + tick : std::chrono::milliseconds();
    const auto limit = time_limit * (has_rivals_ ? kRivalAllowance : 1);
    if (in_launch < limit) continue;
    const bool is_overdue =
        in_group / kGroupAllowance >= limit || in_launch / kLaunchAllowance >= limit;
    if (!is_checked_ || in_launch / kVectorAllowance >= limit ||
        (is_overdue && !WouldUseVectors(launch)))
      Die({.cause = Fault::Cause::kTimeLimit});
  }
}

}  // namespace clrig::internal::helper
