#include "clrig/fakes/sim/handover.h"

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

#include "clrig/fakes/base/mutex.h"
#include "fakes/sim/api/driver.h"
#include "fakes/sim/api/launch.h"
#include "fakes/sim/watch/undefined_bytes.h"

namespace clrig::internal::sim {
namespace {

bool IsDownload(cl_command_type type) {
  return type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_READ_BUFFER_RECT ||
         type == CL_COMMAND_READ_IMAGE;
}

bool NeedsTheTest(const Event& command) {
  const Event::Work& work = *command.work;
  const cl_command_type type = command.type;
  return IsDownload(type) || type == CL_COMMAND_WRITE_BUFFER ||
         type == CL_COMMAND_WRITE_BUFFER_RECT || type == CL_COMMAND_WRITE_IMAGE ||
         type == CL_COMMAND_SVM_MEMCPY ||
         (work.launch ? !work.launch->code->is_compiled : work.runs_host_code) ||
         std::ranges::any_of(work.memory, [](const auto& memory) { return memory->host; });
}

// For a member that others refer to, and that cannot be assigned.
template <class T, class... Arguments>
void Rebuild(T& member, Arguments&&... arguments) {
  std::destroy_at(&member);
  std::construct_at(&member, std::forward<Arguments>(arguments)...);
}

}  // namespace

std::vector<const void*> Handover::Held() const {
  Driver& driver = *simulator_.driver_;
  const Lock lock(driver.mutex);
  return driver.objects.Held();
}

size_t Handover::EndTest() const {
  Driver& driver = *simulator_.driver_;
  size_t lost_writes = 0;
  {
    const Lock lock(driver.mutex);
    for (const auto& event : driver.objects.All<Event>()) {
      event->callbacks.clear();
      if (!event->work || event->status == CL_RUNNING || !NeedsTheTest(*event)) continue;
      StopFollowing(*event);
      event->work->action = nullptr;
      if (!IsDownload(event->type)) ++lost_writes;
    }
    driver.scheduler.RunAll();
    driver.scheduler.BeforeReturning();
  }
  driver.bodies.Clear();
  return lost_writes;
}

bool Handover::CanTake(const SimulatorOptions& options) const {
  const auto fixed = [](const SimulatorOptions& of) {
    return std::tuple(of.poison, of.engine, of.kernel_time_limit, of.all_cores, of.check_kernels);
  };
  return fixed(options) == fixed(simulator_.options());
}

void Handover::SetDevices(std::vector<Profile> devices) const {
  Driver& driver = *simulator_.driver_;
  const Lock lock(driver.mutex);
  driver.options.devices = std::move(devices);
  driver.SetUpDevices();
  Rebuild(driver.versions, driver.options.devices, driver.objects);
}

// Each part takes the lock for itself to stop, as in Simulator::Stop.
void Handover::Renew(SimulatorOptions options) const CLRIG_LOCKS_UNCHECKED {
  Driver& driver = *simulator_.driver_;
  options = Checked(std::move(options));
  driver.scheduler.Stop();
  driver.callbacks.Stop();

  const Lock lock(driver.mutex);
  // What has not run by now waits for something that never comes.
  for (const auto& queue : driver.objects.All<Queue>()) {
    for (const auto& command : queue->pending) command->status = CL_OUT_OF_RESOURCES;
    queue->barrier = nullptr;
    queue->flushed_through = 0;
    queue->has_unseen_failure = queue->has_unseen_failed_barrier = queue->owes_an_error = false;
  }
  driver.scheduler.DropPending();
  for (const auto& context : driver.objects.All<Context>()) context->lost = false;
  driver.has_lost_a_device = false;
  driver.objects.Inherit();
  driver.memory_count = 0;
  driver.last_refusal.clear();

  const SimulatorOptions& own = driver.options = std::move(options);
  driver.SetUpDevices();
  Rebuild(driver.versions, own.devices, driver.objects);
  std::shared_ptr<DeviceObserver> observer = std::move(driver.journal.observer);
  Rebuild(driver.journal, own.history_limit);
  driver.journal.observer = std::move(observer);
  Rebuild(driver.callbacks, driver.mutex, driver.journal, PatienceOf(own));
  Rebuild(driver.scheduler, driver.mutex, driver.objects, driver.journal, driver.callbacks,
          own.schedule, PauseOf(own), own.kernel_time_limit);
}

}  // namespace clrig::internal::sim
