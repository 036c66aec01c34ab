// Shared virtual memory.

#include <span>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/model/memory_flags.h"
#include "fakes/check/calls/call_decoder.h"
#include "fakes/check/calls/new_command.h"
#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {
namespace {

using Need = SvmPointers::Need;

// False after an error.
bool CheckPointer(const NewCommand& command, const void* pointer, size_t size, Need need) {
  const Queue* const queue = command.command().queue.get();
  return command.state().svm.Check(AddressOf(pointer), size, need,
                                   queue == nullptr ? nullptr : queue->context.get());
}

// Whether a free of it is another than the first, which the lifetimes name.
bool WasFreed(const CheckerState& state, const void* pointer) CLRIG_REQUIRES(state.mutex) {
  const Object* const allocation = state.lifetimes.Find(pointer, Type::kSvm);
  return allocation != nullptr && allocation->references == 0;
}

// False after a finding. `command` is to free it, unless that is null.
bool Free(CheckerState& state, const void* pointer, const CommandPtr& command)
    CLRIG_REQUIRES(state.mutex) {
  Object* const allocation = state.lifetimes.Find(pointer, Type::kSvm);
  if (allocation == nullptr) return true;
  if (!state.svm.FreeMayHaveFailed(AddressOf(pointer)) && !state.lifetimes.Release(*allocation))
    return false;
  state.svm.Freed(static_cast<Memory&>(*allocation), command);
  if (!command) state.mappings.Excuse(static_cast<Memory&>(*allocation));
  return true;
}

void DescribeFree(const NewCommand& command, const void* pointer, bool has_function) {
  if (!WasFreed(command.state(), pointer))
    CheckPointer(command, pointer, 0, has_function ? Need::kOwnIfSvm : Need::kAllocation);
  const std::shared_ptr<Memory> allocation = command.state().svm.Find(AddressOf(pointer));
  if (!allocation) return;
  // The function may do anything with it, and will call clSVMFree if it frees it.
  allocation->is_being_freed = has_function;
  if (!has_function) command.TouchAll(Use::kWrite, allocation);
}

void CheckUnused(CheckerState& state, const Memory& allocation) CLRIG_REQUIRES(state.mutex) {
  const Access* const pending =
      state.host_space->FindPending(allocation.Extent(), /*only_writes=*/false);
  if (pending == nullptr) return;
  const Command& user = *pending->command;
  const Site site = report::CallScope::Current();
  state.reporter.Report(
      {Rule::kUseAfterRelease, Severity::kError, site.stack.id(), user.site.stack.id()},
      [&](Finding& finding) {
        finding.message =
            allocation.Name() + " is freed while " + user.Name() + " may still use it";
        finding.objects = {{allocation.Name()}};
        finding.calls = {site.As("freed by"), user.As("used by")};
        finding.fix =
            "wait for the command first, or use clEnqueueSVMFree, since clSVMFree does not wait";
      });
}

}  // namespace

void* CallDecoder::clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size,
                              cl_uint alignment) {
  void* const pointer = target().clSVMAlloc(context, flags, size, alignment);
  if (pointer == nullptr) {
    CallOutcome::Current()->is_invalid_anywhere =
        SeveralSet(flags, kKernelAccessFlags) || (alignment & (alignment - 1)) != 0;
    return pointer;
  }
  const auto allocation = std::make_shared<Memory>(Type::kSvm, "SVM allocation");
  allocation->flags = flags;
  allocation->offset = AddressOf(pointer);
  allocation->size = size;
  const Lock lock(state_->mutex);
  allocation->space = state_->host_space;
  state_->lifetimes.Add(pointer, allocation,
                        state_->lifetimes.Share<Context>(context, Type::kContext));
  state_->svm.Allocated(allocation);
  state_->mappings.WatchSystemCalls();
  // What is left there belongs to an allocation that clEnqueueSVMFree has ended.
  state_->order.Finish(state_->host_space->CommandsOn(allocation->Extent()), /*certain=*/false);
  return pointer;
}

void CallDecoder::clSVMFree(cl_context context, void* pointer) {
  {
    const Lock lock(state_->mutex);
    const auto known = state_->lifetimes.Share<Context>(context, Type::kContext);
    if (!WasFreed(*state_, pointer) &&
        !state_->svm.Check(AddressOf(pointer), 0, Need::kAllocation, known.get()))
      return;
    const std::shared_ptr<Memory> allocation = state_->svm.Find(AddressOf(pointer));
    if (allocation && !allocation->is_being_freed) CheckUnused(*state_, *allocation);
    if (!Free(*state_, pointer, nullptr)) return;
  }
  target().clSVMFree(context, pointer);
}

cl_int CallDecoder::clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void** pointers,
                                     raw::SvmFreeCallback free_function, void* user_data,
                                     cl_uint waits, const cl_event* wait_list, cl_event* event) {
  const std::vector<void*> list(pointers, pointers + (pointers == nullptr ? 0 : count));
  const bool has_function = free_function != nullptr;
  NewCommand command(*state_, queue, {waits, wait_list, event}, CL_FALSE,
                     has_function ? Command::Kind::kHostCode : Command::Kind::kOther);
  const cl_int code = command.Submit(
      [&] {
        if (has_function && command.command().queue) command.command().queue->loans = 1;
        for (const void* pointer : list) DescribeFree(command, pointer, has_function);
      },
      [&] {
        return target().clEnqueueSVMFree(queue, count, pointers, free_function, user_data, waits,
                                         wait_list, event);
      });
  if (code != CL_SUCCESS || has_function) return code;
  for (const void* pointer : list) {
    // Behind a user event, commands that are enqueued later may still come before it.
    Object* const allocation = command.state().lifetimes.Find(pointer, Type::kSvm);
    if (allocation != nullptr && command.command().state == Command::State::kGated)
      allocation->loans = 1;
    Free(command.state(), pointer, command.command().shared_from_this());
  }
  return code;
}

cl_int CallDecoder::clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* to,
                                       const void* from, size_t size, cl_uint waits,
                                       const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, blocking);
  return command.Submit(
      [&] {
        if (CheckPointer(command, from, size, Need::kOwnIfSvm))
          command.TouchHost(Use::kRead, from, Rect::Run(0, size));
        if (CheckPointer(command, to, size, Need::kOwnIfSvm))
          command.TouchHost(Use::kWrite, to, Rect::Run(0, size));
      },
      [&] {
        return target().clEnqueueSVMMemcpy(queue, blocking, to, from, size, waits, wait_list,
                                           event);
      });
}

cl_int CallDecoder::clEnqueueSVMMemFill(cl_command_queue queue, void* to, const void* pattern,
                                        size_t pattern_size, size_t size, cl_uint waits,
                                        const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event});
  return command.Submit(
      [&] {
        if (CheckPointer(command, to, size, Need::kSvm))
          command.TouchHost(Use::kWrite, to, Rect::Run(0, size));
      },
      [&] {
        return target().clEnqueueSVMMemFill(queue, to, pattern, pattern_size, size, waits,
                                            wait_list, event);
      });
}

cl_int CallDecoder::clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
                                    void* pointer, size_t size, cl_uint waits,
                                    const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, blocking, Command::Kind::kMap);
  const cl_int code = command.Submit(
      [&] {
        const std::shared_ptr<Memory> allocation = command.state().svm.Find(AddressOf(pointer));
        if (CheckPointer(command, pointer, size, Need::kSvm) && allocation)
          command.Map(allocation, Rect::Run(AddressOf(pointer) - allocation->offset, size), flags);
        if (const auto& mapping = command.command().mapping) mapping->host = mapping->rect;
      },
      [&] {
        return target().clEnqueueSVMMap(queue, blocking, flags, pointer, size, waits, wait_list,
                                        event);
      });
  if (const auto& mapping = command.command().mapping; mapping && code == CL_SUCCESS)
    command.state().mappings.Mapped(mapping);
  return code;
}

cl_int CallDecoder::clEnqueueSVMUnmap(cl_command_queue queue, void* pointer, cl_uint waits,
                                      const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, CL_FALSE, Command::Kind::kUnmap);
  return command.Submit(
      [&] {
        const std::shared_ptr<Memory> allocation = command.state().svm.Find(AddressOf(pointer));
        if (!CheckPointer(command, pointer, 1, Need::kSvm) || !allocation) return;
        command.Unmap(allocation, pointer);
        if (!command.command().mapping) command.state().svm.UnmapHasNoMap(*allocation);
      },
      [&] { return target().clEnqueueSVMUnmap(queue, pointer, waits, wait_list, event); });
}

cl_int CallDecoder::clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count,
                                           const void** pointers, const size_t* sizes,
                                           cl_mem_migration_flags flags, cl_uint waits,
                                           const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, CL_FALSE,
                     Command::Kind::kMigration);
  return command.Submit(
      [&] {
        const Use use =
            (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0 ? Use::kWrite : Use::kRead;
        for (cl_uint i = 0; pointers != nullptr && i < count; ++i) {
          const size_t size = sizes == nullptr ? 0 : sizes[i];
          const std::shared_ptr<Memory> allocation =
              command.state().svm.Find(AddressOf(pointers[i]));
          if (!CheckPointer(command, pointers[i], size, Need::kSvm) || !allocation) continue;
          if (size == 0) {
            command.TouchAll(use, allocation);
          } else {
            command.TouchHost(use, pointers[i], Rect::Run(0, size));
          }
        }
      },
      [&] {
        return target().clEnqueueSVMMigrateMem(queue, count, pointers, sizes, flags, waits,
                                               wait_list, event);
      });
}

}  // namespace clrig::internal::check
