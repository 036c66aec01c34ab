// A Simulator as clrig's own wrappers see it.

#include <algorithm>
#include <utility>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/engine/build_options.h"
#include "clrig/fakes/sim/simulator.h"
#include "fakes/sim/api/driver.h"
#include "fakes/sim/objects/variable_block.h"
#include "fakes/sim/watch/page_guard.h"

namespace clrig {

void Simulator::Observe(std::shared_ptr<internal::DeviceObserver> observer) {
  const internal::Lock lock(driver_->mutex);
  driver_->journal.observer = std::move(observer);
}

void Simulator::Subscribe(internal::DeviceListener& listener) {
  const internal::Lock lock(driver_->mutex);
  driver_->journal.Subscribe(listener);
}

void Simulator::Unsubscribe(internal::DeviceListener& listener) {
  const internal::Lock lock(driver_->mutex);
  driver_->journal.Unsubscribe(listener);
}

internal::KernelDescription Simulator::Describe(cl_kernel raw) const {
  const internal::Lock lock(driver_->mutex);
  const auto kernel = driver_->objects.Find<internal::sim::Kernel>(raw);
  if (!kernel) return {};
  const internal::engine::KernelCode& code = *kernel->code;
  const auto mentions = [&kernel](const char* word) {
    return kernel->program->source.find(word) != std::string::npos;
  };
  return {.name = code.name,
          .parameters = code.parameters,
          .argument_names = code.options.argument_names,
          .is_observed = code.is_compiled && driver_->options.check_kernels,
          .may_be_atomic = !code.is_compiled && (mentions("atomic_") || mentions("atom_")),
          .has_variables = std::ranges::any_of(kernel->program->builds, [](const auto& build) {
            return build.module && !build.module->variables().empty();
          })};
}

internal::VariablesDescription Simulator::VariablesOf(cl_kernel raw, cl_device_id on) const {
  const internal::Lock lock(driver_->mutex);
  const auto kernel = driver_->objects.Find<internal::sim::Kernel>(raw);
  const auto device = driver_->objects.Find<internal::sim::Device>(on);
  const auto* const build = kernel && device ? kernel->program->ExecutableFor(*device) : nullptr;
  if (build == nullptr || kernel->CodeFor(*device)->variables.empty()) return {};
  internal::VariablesDescription described{build->Variables(driver_->poison)->id()};
  for (const internal::engine::ProgramVariable& variable : build->module->variables())
    described.variables.push_back({variable.name, variable.size, variable.is_read_only});
  return described;
}

std::string Simulator::ObstacleTo(cl_program raw, const char* build_options) const {
  const internal::Lock lock(driver_->mutex);
  const auto program = driver_->objects.Find<internal::sim::Program>(raw);
  if (!program) return "";
  const internal::engine::BuildOptions parsed(build_options, CL_INVALID_BUILD_OPTIONS);
  for (const internal::sim::Program::Build& build : program->builds) {
    const std::string obstacle = parsed.Obstacle(build.device->profile);
    if (!obstacle.empty()) return obstacle.substr(0, obstacle.find('\n'));
  }
  return "";
}

void Simulator::CompileOffline(cl_context raw) {
  const internal::Lock lock(driver_->mutex);
  if (const auto context = driver_->objects.Find<internal::sim::Context>(raw))
    context->next_source_is_offline = true;
}

bool Simulator::WorksOnCopy(cl_mem raw) const {
  const internal::Lock lock(driver_->mutex);
  const auto memory = driver_->objects.Find<internal::sim::Memory>(raw);
  return memory && !memory->in_place;
}

internal::Copies Simulator::CopiesOf(cl_mem raw) const {
  const internal::Lock lock(driver_->mutex);
  const auto memory = driver_->objects.Find<internal::sim::Memory>(raw);
  return memory ? memory->copies : internal::Copies::kUnspecified;
}

uint32_t Simulator::poison() const { return driver_->options.poison; }

void Simulator::CheckMappedRegions() { internal::sim::PageGuard::ReportStrayStores(); }

bool Simulator::RunPendingWork() {
  const internal::Lock lock(driver_->mutex);
  if (!driver_->scheduler.CanRunAny()) return false;
  driver_->scheduler.RunAll();
  driver_->scheduler.BeforeReturning();
  return true;
}

void Simulator::Reschedule(const Schedule& schedule) {
  const internal::Lock lock(driver_->mutex);
  // A wait that was made to fail may have left some.
  driver_->scheduler.RunAll();
  driver_->options.schedule = schedule;
  driver_->scheduler.Restart();
}

void Simulator::Inject(uint64_t call, internal::DeviceFault fault) {
  const internal::Lock lock(driver_->mutex);
  driver_->faults.insert_or_assign(call, std::move(fault));
}

void Simulator::Withdraw(uint64_t call) {
  const internal::Lock lock(driver_->mutex);
  driver_->faults.erase(call);
}

// Each part takes the lock for itself, and lets go of it to join its thread.
void Simulator::Stop() CLRIG_LOCKS_UNCHECKED {
  driver_->scheduler.Stop();
  driver_->callbacks.Stop();
  driver_->bodies.DropCaptures();
  ForgetExtensionFunctions(*driver_);
}

}  // namespace clrig
