// A device that is reset or unplugged. Its contexts are lost for good, and the device itself comes
// back when the host lists the devices again.

#include "clrig/fakes/device/device_fault.h"
#include "fakes/sim/api/driver.h"

namespace clrig::internal::sim {
namespace {

// The host must still be able to learn what has happened, and to let go of what it holds.
bool OutlastsLoss(Function function) {
  using enum CallRole;
  const CallRole role = RoleOf(function);
  if (role == kQuery) return function != Function::clGetEventProfilingInfo;
  return role == kList || role == kLookUp || role == kRetain || role == kRelease ||
         function == Function::clSVMFree || function == Function::clSetUserEventStatus;
}

template <class T>
const Context* OwnerOf(const Object& object) {
  const auto* const owned = dynamic_cast<const T*>(&object);
  return owned == nullptr ? nullptr : owned->context.get();
}

// Null for a platform or a device.
const Context* ContextOf(const Object& object) {
  if (const auto* const kernel = dynamic_cast<const Kernel*>(&object))
    return kernel->program->context.get();
  for (const auto owner :
       {OwnerOf<Queue>, OwnerOf<Event>, OwnerOf<Memory>, OwnerOf<Program>, OwnerOf<Sampler>}) {
    if (const Context* const context = owner(object)) return context;
  }
  return dynamic_cast<const Context*>(&object);
}

// The one that a call on the object is most about.
Device& DeviceOf(Object* object, Device& otherwise) {
  if (object == nullptr) return otherwise;
  if (auto* const device = dynamic_cast<Device*>(object)) return *device;
  if (const auto* const queue = dynamic_cast<Queue*>(object)) return *queue->device;
  if (const auto* const event = dynamic_cast<Event*>(object); event != nullptr && event->queue)
    return *event->queue->device;
  const Context* const context = ContextOf(*object);
  return context == nullptr ? otherwise : *context->devices.front();
}

}  // namespace

void Driver::Lose(Device& device) {
  Device& root = device.Root();
  root.available = false;
  has_lost_a_device = true;
  for (const auto& context : objects.All<Context>()) {
    if (context->lost || !context->AnyDevice([&](Device& own) { return &own.Root() == &root; }))
      continue;
    context->lost = true;
    PostNotice(callbacks, context, "the device \"" + root.profile.name() + "\" is lost");
  }
  scheduler.TerminateLostWork();
}

void Driver::RequireNotLost(const CallArguments& call) {
  if (TakeFault(DeviceFault::Kind::kLostDevice))
    Lose(DeviceOf(objects.FindObject(call.Subject()).get(), *devices.front()));
  if (!has_lost_a_device || OutlastsLoss(call.function())) return;
  const std::shared_ptr<Object> object = objects.FindObject(call.Subject());
  const Context* const context = object ? ContextOf(*object) : nullptr;
  if (context != nullptr && context->lost)
    RefuseOnPurpose(CL_OUT_OF_RESOURCES, "the context has lost a device, and must be made anew");
}

}  // namespace clrig::internal::sim
