// Shared virtual memory.

#include <span>
#include <utility>
#include <vector>

#include "clrig/fakes/check/internal/host_bytes.h"
#include "clrig/fakes/check/internal/monitor.h"
#include "clrig/fakes/check/internal/new_command.h"

namespace clrig::internal::check {
namespace {

// False after a finding.
bool Free(Model& model, const void* pointer) {
  Object* const allocation = model.lifetimes.Find(pointer, Type::kSvm);
  if (allocation == nullptr) return true;
  // The command that was to free it may have failed.
  auto& failures = static_cast<Memory&>(*allocation).failures_before_free;
  if (failures && *std::exchange(failures, std::nullopt) < model.failures_seen()) return true;
  if (!model.lifetimes.Release(*allocation)) return false;
  model.svm.erase(AddressOf(pointer));
  return true;
}

void CheckUnused(Model& model, const Memory& allocation) {
  const Access* const pending =
      model.host_space->FindPending(allocation.Extent(), /*only_writes=*/false);
  if (pending == nullptr) return;
  const Command& user = *pending->command;
  const Site site = report::CallScope::Current();
  model.reporter.Report(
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

void* Monitor::clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size,
                          cl_uint alignment) {
  void* const pointer = target().clSVMAlloc(context, flags, size, alignment);
  if (pointer == nullptr) return pointer;
  const auto allocation = std::make_shared<Memory>(Type::kSvm, "SVM allocation");
  allocation->flags = flags;
  allocation->space = model_->host_space;
  allocation->offset = AddressOf(pointer);
  allocation->size = size;
  const std::lock_guard lock(model_->mutex);
  model_->lifetimes.Add(pointer, allocation,
                        model_->lifetimes.Share<Context>(context, Type::kContext));
  model_->svm[allocation->offset] = allocation;
  // What is left there belongs to an allocation that clEnqueueSVMFree has ended.
  model_->order.Finish(model_->host_space->CommandsOn(allocation->Extent()), /*certain=*/false);
  return pointer;
}

void Monitor::clSVMFree(cl_context context, void* pointer) {
  {
    const std::lock_guard lock(model_->mutex);
    const std::shared_ptr<Memory> allocation = model_->FindSvm(AddressOf(pointer));
    if (allocation && !allocation->is_being_freed) CheckUnused(*model_, *allocation);
    if (!Free(*model_, pointer)) return;
  }
  target().clSVMFree(context, pointer);
}

cl_int Monitor::clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void** pointers,
                                 raw::SvmFreeCallback free_function, void* user_data, cl_uint waits,
                                 const cl_event* wait_list, cl_event* event) {
  const std::vector<void*> list(pointers, pointers + (pointers == nullptr ? 0 : count));
  const bool has_function = free_function != nullptr;
  NewCommand command(*model_, queue, {waits, wait_list, event}, CL_FALSE,
                     has_function ? Command::Kind::kHostCode : Command::Kind::kOther);
  const cl_int code = command.Submit(
      [&] {
        if (has_function && command.command().queue) command.command().queue->loans = 1;
        for (const void* pointer : list) {
          const std::shared_ptr<Memory> allocation = model_->FindSvm(AddressOf(pointer));
          if (!allocation) continue;
          // The function may do anything with it, and will call clSVMFree if it frees it.
          allocation->is_being_freed = has_function;
          if (!has_function) command.TouchAll(Use::kWrite, allocation);
        }
      },
      [&] {
        return target().clEnqueueSVMFree(queue, count, pointers, free_function, user_data, waits,
                                         wait_list, event);
      });
  if (code != CL_SUCCESS || has_function) return code;
  for (const void* pointer : list) {
    // Behind a user event, commands that are enqueued later may still come before it.
    Object* const allocation = model_->lifetimes.Find(pointer, Type::kSvm);
    if (allocation != nullptr && command.command().state == Command::State::kGated)
      allocation->loans = 1;
    const std::shared_ptr<Memory> freed = model_->FindSvm(AddressOf(pointer));
    if (Free(*model_, pointer) && freed) freed->failures_before_free = model_->failures_seen();
  }
  return code;
}

cl_int Monitor::clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* to,
                                   const void* from, size_t size, cl_uint waits,
                                   const cl_event* wait_list, cl_event* event) {
  NewCommand command(*model_, queue, {waits, wait_list, event}, blocking);
  return command.Submit(
      [&] {
        command.TouchHost(Use::kRead, from, Rect::Run(0, size));
        command.TouchHost(Use::kWrite, to, Rect::Run(0, size));
      },
      [&] {
        return target().clEnqueueSVMMemcpy(queue, blocking, to, from, size, waits, wait_list,
                                           event);
      });
}

cl_int Monitor::clEnqueueSVMMemFill(cl_command_queue queue, void* to, const void* pattern,
                                    size_t pattern_size, size_t size, cl_uint waits,
                                    const cl_event* wait_list, cl_event* event) {
  NewCommand command(*model_, queue, {waits, wait_list, event});
  return command.Submit([&] { command.TouchHost(Use::kWrite, to, Rect::Run(0, size)); },
                        [&] {
                          return target().clEnqueueSVMMemFill(queue, to, pattern, pattern_size,
                                                              size, waits, wait_list, event);
                        });
}

cl_int Monitor::clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
                                void* pointer, size_t size, cl_uint waits,
                                const cl_event* wait_list, cl_event* event) {
  NewCommand command(*model_, queue, {waits, wait_list, event}, blocking, Command::Kind::kMap);
  return command.Submit(
      [&] {
        const std::shared_ptr<Memory> allocation = model_->FindSvm(AddressOf(pointer));
        if (allocation)
          command.Map(allocation, Rect::Run(AddressOf(pointer) - allocation->offset, size), flags);
        if (const auto& mapping = command.command().mapping) mapping->host = mapping->rect;
      },
      [&] {
        return target().clEnqueueSVMMap(queue, blocking, flags, pointer, size, waits, wait_list,
                                        event);
      });
}

cl_int Monitor::clEnqueueSVMUnmap(cl_command_queue queue, void* pointer, cl_uint waits,
                                  const cl_event* wait_list, cl_event* event) {
  NewCommand command(*model_, queue, {waits, wait_list, event}, CL_FALSE, Command::Kind::kUnmap);
  return command.Submit(
      [&] { command.Unmap(model_->FindSvm(AddressOf(pointer)), pointer); },
      [&] { return target().clEnqueueSVMUnmap(queue, pointer, waits, wait_list, event); });
}

cl_int Monitor::clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void** pointers,
                                       const size_t* sizes, cl_mem_migration_flags flags,
                                       cl_uint waits, const cl_event* wait_list, cl_event* event) {
  NewCommand command(*model_, queue, {waits, wait_list, event}, CL_FALSE,
                     Command::Kind::kMigration);
  return command.Submit([] {},
                        [&] {
                          return target().clEnqueueSVMMigrateMem(queue, count, pointers, sizes,
                                                                 flags, waits, wait_list, event);
                        });
}

}  // namespace clrig::internal::check
