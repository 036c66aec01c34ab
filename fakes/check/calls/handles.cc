#include "fakes/check/calls/handles.h"

#include <algorithm>
#include <cstring>

#include "fakes/check/rules/flushes.h"

namespace clrig::internal::check {
namespace {

bool ReturnsHandles(cl_uint parameter) {
  switch (parameter) {
    case CL_DEVICE_PARENT_DEVICE:
    case CL_CONTEXT_DEVICES:
    case CL_QUEUE_CONTEXT:
    case CL_QUEUE_DEVICE:
    case CL_MEM_CONTEXT:
    case CL_MEM_ASSOCIATED_MEMOBJECT:
    case CL_IMAGE_BUFFER:
    case CL_SAMPLER_CONTEXT:
    case CL_PROGRAM_CONTEXT:
    case CL_PROGRAM_DEVICES:
    case CL_KERNEL_CONTEXT:
    case CL_KERNEL_PROGRAM:
    case CL_EVENT_COMMAND_QUEUE:
    case CL_EVENT_CONTEXT:
      return true;
    default:
      return false;
  }
}

}  // namespace

void HandleCheck::See(const void* handle, HandleType type) {
  if (handle == nullptr) {
    if (!handles_.null) handles_.null = type;
    return;
  }
  if (handles_.first == nullptr) handles_.first = handle;
  // A release may end the checker's own record of it.
  const std::shared_ptr<Object> object = state_.lifetimes.Share<Object>(handle, type.type);
  if (object == nullptr) {
    // Only the simulator can be trusted to say that it is none of its own.
    if (type.type != Type::kDevice && state_.facts.simulated()) handles_.doubt = {handle, type};
    return;
  }
  if (object->references == 0 && !object->IsGone() && purpose_ != Purpose::kRelease)
    handles_.doubt = {handle, type, object};
  if (!(purpose_ == Purpose::kRelease ? state_.lifetimes.Release(*object)
                                      : state_.lifetimes.MayUse(*object))) {
    // The simulator refuses the handle itself. A driver might crash.
    if (!state_.facts.simulated()) answer_ = type.invalid;
  } else if (purpose_ == Purpose::kRetain) {
    state_.lifetimes.Retain(*object);
  } else if (purpose_ == Purpose::kRelease) {
    Released(*object);
  }
}

void HandleCheck::Released(Object& object) {
  if (object.type == Type::kQueue) Flush(static_cast<Queue&>(object));
  if (object.references > 0) return;
  state_.wait_lists.Released(object);
  if (object.type == Type::kMemory) {
    auto& memory = static_cast<Memory&>(object);
    state_.mappings.Released(memory);
    state_.svm.Released(memory);
    state_.host_pointers.Released(memory);
  }
  if (object.type != Type::kEvent) return;
  Command& command = *static_cast<Event&>(object).command;
  if (command.kind != Command::Kind::kUserEvent || command.state != Command::State::kGated) return;
  if (command.gated_dependants.empty()) {
    state_.order.SetUserEvent(command, /*succeeded=*/false);
  } else {
    // Nobody can set it now. The checker keeps the handle, to end a wait for it.
    command.user_event->is_held_back = true;
    answer_ = CL_SUCCESS;
  }
}

void NoteRefusal(CheckerState& state, EndedCall call, const Handles& handles) {
  const std::lock_guard lock(state.mutex);
  if (handles.null && handles.null->invalid == call.code) {
    call.null_handle = handles.null->type;
  } else if (const Doubt& doubt = handles.doubt; doubt.type.invalid == call.code) {
    if (doubt.object) {
      doubt.object->loans = 0;
      state.lifetimes.MayUse(*doubt.object);
    } else {
      state.lifetimes.WasRefused(doubt.handle, doubt.type.type, call.purpose == Purpose::kRelease);
    }
  }
  state.refusals.Refused(
      call, CheckerState::RefusalOf(call.code),
      CallOutcome::Current()->is_explained || CheckerState::WasRefusedOnPurpose());
}

void NoteAnswer(CheckerState& state, cl_uint parameter, size_t size, const void* value) {
  if (value == nullptr || !ReturnsHandles(parameter)) return;
  const std::lock_guard lock(state.mutex);
  for (size_t offset = 0; offset + sizeof(void*) <= size; offset += sizeof(void*)) {
    const void* handle = nullptr;
    std::memcpy(static_cast<void*>(&handle), static_cast<const std::byte*>(value) + offset,
                sizeof(handle));
    if (Object* const object = state.lifetimes.FindAny(handle))
      object->loans = std::max(object->loans, 1);
  }
}

}  // namespace clrig::internal::check
