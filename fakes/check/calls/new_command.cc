#include "fakes/check/calls/new_command.h"

#include <array>
#include <utility>

#include "clrig/fakes/model/regions.h"
#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {

NewCommand::NewCommand(CheckerState& state, cl_command_queue queue, Events events, cl_bool blocking,
                       Command::Kind kind)
    : state_(state), lock_(state.mutex), command_(std::make_shared<Command>()), events_(events) {
  command_->kind = kind;
  command_->site = report::CallScope::Current();
  command_->thread = std::this_thread::get_id();
  command_->queue = this->state().lifetimes.Share<Queue>(queue, Type::kQueue);
  command_->blocking = blocking != CL_FALSE;
  this->state().wait_lists.CheckOutput(events.wait_count, events.wait_list, events.event);
}

std::shared_ptr<Memory> NewCommand::Find(cl_mem raw) const {
  auto memory = state().lifetimes.Share<Memory>(raw, Type::kMemory);
  Require(memory && !memory->IsGone(), CL_INVALID_MEM_OBJECT, "the object is unknown");
  return memory;
}

void NewCommand::Touch(Use use, const std::shared_ptr<Memory>& memory, const Rect& rect,
                       size_t argument) const {
  if (rect.width == 0) return;
  const size_t end = rect.End();
  Require(end <= memory->size, CL_INVALID_VALUE, "the bytes lie outside the object");
  command_->accesses.push_back({.memory = memory,
                                .rect = rect.Shifted(memory->offset),
                                .range = {memory->offset + rect.offset, memory->offset + end},
                                .space = memory->space.get(),
                                .writes = use == Use::kWrite,
                                .argument = argument,
                                .command = command_.get()});
}

void NewCommand::TouchAll(Use use, const std::shared_ptr<Memory>& memory, size_t argument) const {
  constexpr std::array<size_t, 3> kCorner = {0, 0, 0};
  Touch(use, memory,
        memory->IsBuffer() ? Rect::Run(0, memory->size)
                           : ImageRect(memory->image, kCorner.data(), memory->image.extent.data()),
        argument);
}

Rect NewCommand::TouchPixels(Use use, cl_mem raw, const size_t* origin,
                             const size_t* region) const {
  const std::shared_ptr<Memory> image = Find(raw);
  Require(!image->IsBuffer(), CL_INVALID_MEM_OBJECT, "it is no image");
  const Rect rect = ImageRect(image->image, origin, region);
  Touch(use, image, rect);
  return rect;
}

void NewCommand::TouchHost(Use use, const void* pointer, const Rect& rect) const {
  if (rect.width == 0) return;
  Require(pointer != nullptr, CL_INVALID_VALUE, "the pointer is null");
  const size_t address = AddressOf(pointer);
  const Range range{address + rect.offset, Sum(address, rect.End(), CL_INVALID_VALUE)};
  const bool is_valid =
      state().svm.Check(range.begin, range.size(), SvmPointers::Need::kAnyMemory, nullptr);
  if (const std::shared_ptr<Memory> allocation = state().svm.Find(range.begin)) {
    Touch(use, allocation, rect.Shifted(address - allocation->offset));
    return;
  }
  if (is_valid) state().mappings.CheckTransfer(range);
  command_->accesses.push_back({.memory = nullptr,
                                .rect = rect.Shifted(address),
                                .range = range,
                                .space = state().host_space.get(),
                                .writes = use == Use::kWrite,
                                .command = command_.get()});
}

void NewCommand::Map(const std::shared_ptr<Memory>& memory, const Rect& rect, cl_map_flags flags) {
  if (!memory || rect.width == 0 || !command_->queue) return;
  if (memory->HasLastingMaps()) {
    if (memory->copies == Copies::kSeparate && flags != CL_MAP_WRITE_INVALIDATE_REGION)
      Touch(Use::kRead, memory, rect);
    return;
  }
  Touch(flags == CL_MAP_WRITE_INVALIDATE_REGION ? Use::kWrite : Use::kRead, memory, rect);
  mapped_ = memory;
  command_->mapping = Mappings::Open(*memory, rect, flags, *command_);
}

void NewCommand::Unmap(const std::shared_ptr<Memory>& memory, const void* pointer) {
  if (memory && memory->HasLastingMaps()) {
    if (const std::optional<Rect> sent = Migrations::Unmapped(*memory, AddressOf(pointer)))
      Touch(Use::kWrite, memory, sent->Shifted(-memory->offset));
    return;
  }
  const std::shared_ptr<Mapping> mapping =
      memory ? Mappings::Find(*memory, AddressOf(pointer)) : nullptr;
  if (!mapping) return;
  state().transfers.StopWatching({mapping->host.offset, mapping->host.End()});
  state().mappings.Close(*mapping);
  mapped_ = memory;
  command_->mapping = mapping;
  Touch(mapping->writes ? Use::kWrite : Use::kRead, memory, mapping->rect.Shifted(-memory->offset));
}

void NewCommand::Begin() {
  const Commands wait_list = state().CommandsOf(events_.wait_count, events_.wait_list);
  is_understood_ = command_->queue && wait_list.size() == events_.wait_count;
  if (is_understood_) Enter(wait_list);
}

void NewCommand::Enter(const Commands& wait_list) {
  if (const auto& context = command_->queue->context) state().lifetimes.UseForCommand(*context);
  for (const Access& access : command_->accesses) {
    for (Memory* used = access.memory.get(); used != nullptr; used = used->parent.get())
      used->users.Add(command_);
  }
  state().svm.Enqueued(*command_);
  state().order.Add(command_, wait_list);
  state().wait_lists.Enqueued(*command_);
  if (command_->blocking) wait_.emplace(state(), Commands{command_});
}

cl_int NewCommand::End(cl_int code) {
  Command& command = *command_;
  // A queue or an event that is unknown here is invalid, unless an extension has made it.
  if (!is_understood_) {
    if (!HasWaited(code)) {
      if (command.mapping) Mappings::Withdraw(command, *mapped_);
      return code;
    }
    state().LoseOrder();
    if (command.queue) Enter(state().CommandsOf(events_.wait_count, events_.wait_list));
  }
  if (!command.queue) {
    if (code == CL_SUCCESS && events_.event != nullptr) state().lifetimes.Forget(*events_.event);
    return code;
  }
  command.accepted = true;
  command.doubtful = command.queue->calls != command.number;
  command.cancelled |= code != CL_SUCCESS;
  if (wait_) wait_->End(code);
  if (code != CL_SUCCESS) {
    if (command.state != Command::State::kDone) state().order.Withdraw(command);
    if (command.mapping) Mappings::Withdraw(command, *mapped_);
    state().limits.CommandRefused(CheckerState::RefusalOf(code));
  } else if (events_.event != nullptr) {
    const auto event = std::make_shared<Event>(Type::kEvent, "event");
    event->command = command_;
    command.event = event;
    state().lifetimes.Add(*events_.event, event, command.queue->context);
  }
  for (Access& access : command.accesses) {
    if (code == CL_SUCCESS) {
      AccessMap::Accept(access);
    } else {
      access.space->Withdraw(access);
    }
  }
  state().CallEnded(command);
  return code;
}

}  // namespace clrig::internal::check
