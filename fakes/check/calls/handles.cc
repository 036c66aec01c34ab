#include "fakes/check/calls/handles.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "clrig/fakes/base/mutex.h"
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

std::optional<HandleKind> KindOf(HandleType type) {
  // In the order of HandleType.
  static constexpr std::array<std::optional<HandleKind>, 10> kKinds = {{
      {},
      {},
      {{Type::kDevice, CL_INVALID_DEVICE}},
      {{Type::kContext, CL_INVALID_CONTEXT}},
      {{Type::kQueue, CL_INVALID_COMMAND_QUEUE}},
      {{Type::kMemory, CL_INVALID_MEM_OBJECT}},
      {{Type::kSampler, CL_INVALID_SAMPLER}},
      {{Type::kProgram, CL_INVALID_PROGRAM}},
      {{Type::kKernel, CL_INVALID_KERNEL}},
      {{Type::kEvent, CL_INVALID_EVENT}},
  }};
  return kKinds.at(static_cast<size_t>(type));
}

HandleCheck::HandleCheck(CheckerState& state, const CallArguments& call)
    : state_(state), lock_(state.mutex), role_(call.info().role) {
  state.NoteCall();
  const CallInfo& info = call.info();
  for (Position position = 0; position < info.parameter_count; ++position) {
    const ParameterInfo& parameter = info.slots[position];
    const std::optional<HandleKind> kind = KindOf(parameter.handle);
    if (!kind) continue;
    if (parameter.direction == ParameterInfo::Direction::kValue) {
      See(call.Get(position), *kind);
    } else if (parameter.direction == ParameterInfo::Direction::kIn) {
      for (const void* const handle : call.List<const void*>(position)) See(handle, *kind);
    }
  }
  if (info.event == kNoPosition) return;
  // The call makes a command, so its events were a wait list.
  if (answer_ == CL_INVALID_EVENT) answer_ = CL_INVALID_EVENT_WAIT_LIST;
  if (handles_.doubt.type.invalid == CL_INVALID_EVENT)
    handles_.doubt.type.invalid = CL_INVALID_EVENT_WAIT_LIST;
}

void HandleCheck::See(const void* handle, HandleKind type) {
  state_.mutex.IsHeld();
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
  if (object->references == 0 && !object->IsGone() && role_ != CallRole::kRelease)
    handles_.doubt = {handle, type, object};
  if (!(role_ == CallRole::kRelease ? state_.lifetimes.Release(*object)
                                    : state_.lifetimes.MayUse(*object))) {
    // The simulator refuses the handle itself. A driver might crash.
    if (!state_.facts.simulated()) answer_ = type.invalid;
  } else if (role_ == CallRole::kRetain) {
    state_.lifetimes.Retain(*object);
  } else if (role_ == CallRole::kRelease) {
    Released(*object);
  }
}

void HandleCheck::Released(Object& object) {
  state_.mutex.IsHeld();
  if (object.type == Type::kQueue) Flush(static_cast<Queue&>(object));
  if (object.references > 0) return;
  for (RuleFamily* family : state_.rules.families) family->Released(object);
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
  const Lock lock(state.mutex);
  if (handles.null && handles.null->invalid == call.code) {
    call.null_handle = handles.null->type;
  } else if (const Doubt& doubt = handles.doubt; doubt.type.invalid == call.code) {
    if (doubt.object) {
      doubt.object->loans = 0;
      state.lifetimes.MayUse(*doubt.object);
    } else {
      state.lifetimes.WasRefused(doubt.handle, doubt.type.type, call.role() == CallRole::kRelease);
    }
  }
  if (call.role() != CallRole::kQuery) state.migrations.ExcuseResults();
  call.is_invalid_anywhere = CallOutcome::Current()->is_invalid_anywhere;
  call.has_no_fallback = CallOutcome::Current()->has_no_fallback;
  state.refusals.Refused(
      call, CheckerState::RefusalOf(call.code),
      CallOutcome::Current()->is_explained || CheckerState::WasRefusedOnPurpose());
}

void NoteAnswer(CheckerState& state, cl_uint parameter, size_t size, const void* value) {
  if (value == nullptr || !ReturnsHandles(parameter)) return;
  const Lock lock(state.mutex);
  for (size_t offset = 0; offset + sizeof(void*) <= size; offset += sizeof(void*)) {
    const void* handle = nullptr;
    std::memcpy(static_cast<void*>(&handle), static_cast<const std::byte*>(value) + offset,
                sizeof(handle));
    if (Object* const object = state.lifetimes.FindAny(handle))
      object->loans = std::max(object->loans, 1);
  }
}

}  // namespace clrig::internal::check
