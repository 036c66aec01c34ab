#include "fakes/sim/api/new_command.h"

#include <algorithm>
#include <new>
#include <utility>

#include "fakes/sim/api/banks.h"
#include "fakes/sim/api/memory_rules.h"
#include "fakes/sim/watch/host_access.h"

namespace clrig::internal::sim {

namespace {

void RequireHostRect(const void* pointer, const Rect& rect) {
  Require(pointer != nullptr, CL_INVALID_VALUE, "the host pointer is null");
  Sum(reinterpret_cast<uintptr_t>(pointer), rect.End(), CL_INVALID_VALUE);
}

}  // namespace

NewCommand::NewCommand(Driver& driver, const char* function, cl_command_type type,
                       cl_command_queue queue, EventParameters events)
    : driver_(driver), command_(std::make_shared<Event>()), event_out_(events.event) {
  command_->queue = driver.objects.Get<Queue>(queue);
  command_->context = command_->queue->context;
  command_->function = function;
  command_->type = type;
  command_->profiled = (command_->queue->properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  command_->work = std::make_unique<Event::Work>();
  work().record = {.function = function, .type = type, .queue = queue, .device = device().raw()};
  work().site = report::CallScope::Current();

  Require((events.wait_count == 0) == (events.wait_list == nullptr), CL_INVALID_EVENT_WAIT_LIST,
          "the wait list must be null exactly when its length is 0");
  for (cl_event raw : std::span(events.wait_list, events.wait_count)) {
    wait_list_.push_back(driver.objects.Get<Event>(raw, CL_INVALID_EVENT_WAIT_LIST));
    Require(wait_list_.back()->context == command_->context, CL_INVALID_CONTEXT,
            "an event belongs to another context than the queue");
  }
}

Memory& NewCommand::Buffer(cl_mem raw) {
  Memory& memory = Hold(raw);
  Require(memory.IsBuffer(), CL_INVALID_MEM_OBJECT, "an image stands where a buffer must");
  return Use(memory);
}

Memory& NewCommand::Image(cl_mem raw) {
  Memory& memory = Hold(raw);
  Require(!memory.IsBuffer(), CL_INVALID_MEM_OBJECT, "a buffer stands where an image must");
  return Use(memory);
}

Memory& NewCommand::AnyMemory(cl_mem raw) { return Use(Hold(raw)); }

Memory& NewCommand::Hold(cl_mem raw) {
  auto memory = driver().objects.Get<Memory>(raw);
  Require(memory->context == command_->context, CL_INVALID_CONTEXT,
          "a memory object belongs to another context than the queue");
  work().record.memory.push_back(raw);
  return *work().memory.emplace_back(std::move(memory));
}

void NewCommand::Place(Memory& memory) {
  Require(device().CanAllocate(memory.size), CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "a memory object exceeds the CL_DEVICE_MAX_MEM_ALLOC_SIZE of the queue's device");
  for (const Memory* part = &memory; part != nullptr; part = part->parent.get()) {
    std::optional<DeviceFault>& device_fault = part->device_fault;
    if (!device_fault) continue;
    const cl_int code = device_fault->code;
    if (!device_fault->lasts) device_fault.reset();
    RefuseOnPurpose(code, "the device has no memory left for the " + memory.Describe());
  }
  PlaceByDefault(memory, device(), driver().journal.observer.get());
  driver().Charge(*memory.storage, device());
  try {
    memory.data();
  } catch (const std::bad_alloc&) {
    Refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE,
           "the simulator's own process has no room for the " + memory.Describe());
  }
}

void NewCommand::Syncs(Sync::Kind kind, const Memory& memory, const Rect& rect) const {
  if (!memory.host_copy) return;
  // Now, while a lack of memory can still fail the call.
  if (kind != Sync::Kind::kArgument && kind != Sync::Kind::kArrival) memory.HostData();
  work().syncs.push_back({kind, &memory, rect});
}

Memory& NewCommand::Use(Memory& memory) {
  if (memory.IsBuffer()) {
    Require(
        memory.Origin() % device().SubBufferAlignment() == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
        "the sub-buffer's origin is not a multiple of the device's CL_DEVICE_MEM_BASE_ADDR_ALIGN");
  } else {
    Require(device().HasImages(), CL_INVALID_OPERATION, "the device has no images");
    Require(ImageFits(device(), memory.type, memory.image.extent), CL_INVALID_IMAGE_SIZE,
            "the image is too large for the device");
    Require(HasFormat(device(), memory), CL_IMAGE_FORMAT_NOT_SUPPORTED,
            "the device lacks the image's format");
  }
  Place(memory);
  return memory;
}

engine::Storage* NewCommand::Svm(const void* pointer, size_t size) {
  std::shared_ptr<engine::Storage> storage = context().FindSvm(pointer, size);
  if (storage == nullptr) return nullptr;
  driver().Charge(*storage, device());
  return work().svm.emplace_back(std::move(storage)).get();
}

Stretch NewCommand::At(const void* pointer, const Rect& rect) const {
  const std::byte* const first = static_cast<const std::byte*>(pointer) + rect.offset;
  std::shared_ptr<engine::Storage> found = context().FindSvm(first, 1);
  if (found == nullptr) return {};
  engine::Storage& svm = *work().svm.emplace_back(std::move(found));
  Stretch bytes{&svm, rect, svm.data()};
  bytes.rect.offset = static_cast<size_t>(first - svm.data());
  return bytes;
}

void NewCommand::Moves(size_t bytes) const {
  constexpr size_t kBytesPerMicrosecond = 16'000;
  work().duration = (1 + bytes / kBytesPerMicrosecond) * 1000;
}

cl_int NewCommand::Submit(std::function<void()> action, cl_bool blocking) {
  Scheduler& scheduler = driver().scheduler;
  if (blocking != CL_FALSE) scheduler.RequireMayBlock();
  work().action = std::move(action);
  if (const auto failure = driver().TakeFault(DeviceFault::Kind::kLateFailure))
    work().planned_failure = failure->code;
  if (const auto hang = driver().TakeFault(DeviceFault::Kind::kHang)) {
    work().planned_failure = hang->code;
    work().hang = driver().options.kernel_time_limit;
  }
  if (driver().journal.wants_choices()) LogChoices(blocking != CL_FALSE);
  cl_event raw = event_out_ == nullptr ? nullptr : driver().objects.Publish(command_);
  // Before anything runs, since a kernel or a callback may look at the host's variable.
  if (blocking == CL_FALSE) SetIfAsked(event_out_, raw);
  scheduler.Submit(command_, wait_list_);
  if (blocking == CL_FALSE) {
    PoisonUntilRead(*command_, driver().journal.observer);
    scheduler.Advance();
    return CL_SUCCESS;
  }
  scheduler.Wait({command_});
  // A call that returns an error returns no event.
  if (command_->status < 0 && raw != nullptr) driver().objects.Release<Event>(raw);
  command_->RequireSuccess();
  SetIfAsked(event_out_, raw);
  return CL_SUCCESS;
}

cl_int NewCommand::SubmitRead(const Memory& from, const Rect& from_rect, void* to,
                              const Rect& to_rect, cl_bool blocking) {
  RequireInside(from, from_rect);
  RequireHostRect(to, to_rect);
  RequireHostMayRead(from);
  transfer_ = ChoiceKind::kRead;
  work().from = from.At(from_rect);
  work().to = At(to, to_rect);
  Syncs(Sync::Kind::kRefresh, from, from_rect);
  return SubmitBytes(from.HostData(), from_rect, to, to_rect, blocking);
}

cl_int NewCommand::SubmitWrite(const void* from, const Rect& from_rect, const Memory& to,
                               const Rect& to_rect, cl_bool blocking) {
  RequireInside(to, to_rect);
  RequireHostRect(from, from_rect);
  RequireHostMayWrite(to);
  transfer_ = ChoiceKind::kWrite;
  work().from = At(from, from_rect);
  std::byte* const bytes = to.HostData();
  work().to = to.HostAt(to_rect);
  // Where there are two copies, a rectangle is written only to the host's.
  if (command_->type != CL_COMMAND_WRITE_BUFFER_RECT) Syncs(Sync::Kind::kWriteThrough, to, to_rect);
  return SubmitBytes(from, from_rect, bytes, to_rect, blocking);
}

cl_int NewCommand::SubmitCopy(const Memory& from, const Rect& from_rect, const Memory& to,
                              const Rect& to_rect) {
  RequireInside(from, from_rect);
  RequireInside(to, to_rect);
  RequireApart(from, from_rect, to, to_rect);
  if (command_->type == CL_COMMAND_COPY_BUFFER_RECT) {
    const std::byte* const source = from.HostData();
    std::byte* const destination = to.HostData();
    work().from = from.HostAt(from_rect);
    work().to = to.HostAt(to_rect);
    return SubmitBytes(source, from_rect, destination, to_rect, CL_FALSE);
  }
  work().from = from.At(from_rect);
  work().to = to.At(to_rect);
  Syncs(Sync::Kind::kArrival, to, to_rect);
  return SubmitBytes(from.data(), from_rect, to.data(), to_rect, CL_FALSE);
}

cl_int NewCommand::SubmitFill(std::vector<std::byte> pattern, std::byte* to, const Rect& rect) {
  Moves(rect.ByteCount());
  Overwrites(to, rect);
  work().destination = rect.Bounds(to);
  return Submit([pattern = std::move(pattern), to, rect] {
    for (size_t row = 0; row < rect.RowCount(); ++row)
      Repeat(pattern, to + rect.RowStart(row), rect.width);
  });
}

cl_int NewCommand::SubmitBytes(const void* from, const Rect& from_rect, void* to,
                               const Rect& to_rect, cl_bool blocking) {
  Moves(from_rect.ByteCount());
  work().source = from_rect.Bounds(from);
  work().destination = to_rect.Bounds(to);
  work().fills_destination = work().destination.size() == to_rect.ByteCount();
  Overwrites(to, to_rect);
  if (command_->type == CL_COMMAND_SVM_MEMCPY) {
    const bool from_svm = context().FindSvm(from, 1) != nullptr;
    const bool to_svm = context().FindSvm(to, 1) != nullptr;
    if (from_svm != to_svm) transfer_ = from_svm ? ChoiceKind::kRead : ChoiceKind::kWrite;
  }
  if (!transfer_) return Submit([=] { Copy(from, from_rect, to, to_rect); }, blocking);

  HostTransfers* const transfers = &driver().scheduler.transfers();
  const uint64_t sequence = driver().scheduler.NextSequence();
  if (transfer_ == ChoiceKind::kRead)
    return Submit([=] { transfers->Deliver(sequence, from, from_rect, to, to_rect); }, blocking);
  if (blocking == CL_FALSE) transfers->TakeSource(sequence, from, from_rect);
  return Submit([=] { transfers->Send(sequence, from, from_rect, to, to_rect); }, blocking);
}

void NewCommand::Overwrites(const void* to, const Rect& rect) {
  if (rect.End() != rect.ByteCount()) return;
  overwritten_ = static_cast<const std::byte*>(to);
  overwritten_size_ = rect.ByteCount();
}

void NewCommand::Discards(Memory& memory) const {
  if (driver().journal.wants_choices()) Tell(ChoiceKind::kUnwritten, memory.Root());
}

void NewCommand::Tell(ChoiceKind choice_kind, const Memory& root) const {
  if (root.over_svm) return;
  const auto& observer = driver().journal.observer;
  driver().journal.NoteChoice(
      {choice_kind, root.number, root.created, observer ? observer->NameOf(root.raw()) : ""});
}

void NewCommand::LogChoices(bool blocking) const {
  for (const auto& memory : work().memory) {
    Memory& root = memory->Root();
    if (std::exchange(root.used, true)) continue;
    if (root.copies != Copies::kUnspecified) {
      Tell(ChoiceKind::kHostCopy, root);
      // A launch does not migrate a write-only argument.
      if ((root.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) == 0 ||
          (root.flags & CL_MEM_WRITE_ONLY) != 0)
        Tell(ChoiceKind::kUnwritten, root);
    } else if (root.host != nullptr) {
      Tell(root.in_place ? ChoiceKind::kInPlaceHostPtr : ChoiceKind::kCopiedHostPtr, root);
    } else if ((root.flags & CL_MEM_COPY_HOST_PTR) == 0 &&
               (overwritten_size_ != root.size || overwritten_ != root.data())) {
      Tell(ChoiceKind::kUnwritten, root);
    }
  }
  if (command_->type == CL_COMMAND_NATIVE_KERNEL) driver().journal.NoteOfRun(ChoiceKind::kVisible);
  if (blocking || !work().action) return;
  const bool maps =
      command_->type == CL_COMMAND_MAP_BUFFER || command_->type == CL_COMMAND_MAP_IMAGE;
  // The host cannot see what a kernel does to a copy of its memory.
  const bool shows =
      work().record.kernel.empty()
          ? SharesHostMemory(*command_)
          : !work().svm.empty() || std::ranges::any_of(work().memory, [](const auto& memory) {
              return memory->over_svm || memory->Root().in_place ||
                     memory->copies == Copies::kCoherent;
            });
  const ChoiceKind other = shows ? ChoiceKind::kOnHostMemory : ChoiceKind::kOnDevice;
  const auto& observer = driver().journal.observer;
  driver().journal.NoteChoice({maps ? ChoiceKind::kMap : transfer_.value_or(other),
                               driver().scheduler.NextSequence(), work().site, work().record.kernel,
                               observer ? observer->NameOf(work().record.queue) : ""});
}

}  // namespace clrig::internal::sim
