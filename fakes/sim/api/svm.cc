// Coarse-grained SVM. Pointers stored in it must work on both sides, so host and device share one
// copy, and a map only orders. Under an observer the copy is guarded while it is not mapped.

#include "fakes/sim/api/driver.h"
#include "fakes/sim/api/memory_rules.h"
#include "fakes/sim/api/new_command.h"
#include "fakes/sim/watch/map_watch.h"
#include "fakes/sim/watch/undefined_bytes.h"

namespace clrig::internal::sim {
namespace {

NewCommand NewSvmCommand(Driver& driver, const char* function, cl_command_type type,
                         cl_command_queue queue, EventParameters events) {
  NewCommand command(driver, function, type, queue, events);
  Require(command.device().HasSvm(), CL_INVALID_OPERATION, "the device has no SVM");
  return command;
}

// Where the specification leaves a stray pointer undefined, an error is kinder than a crash.
void RequireSvm(NewCommand& command, const void* pointer, size_t size) {
  Require(command.Svm(pointer, size) != nullptr, CL_INVALID_VALUE,
          "the bytes do not lie in one SVM allocation of the queue's context");
}

void RequireHostOrSvm(NewCommand& command, const void* pointer, size_t size) {
  Require(pointer != nullptr, CL_INVALID_VALUE, "a pointer is null");
  if (command.context().FindSvm(pointer, 1) != nullptr) RequireSvm(command, pointer, size);
}

// Null unless the pointer lies in guarded SVM, which the command then keeps alive.
MapWatch* WatchOf(const NewCommand& command, const void* pointer) {
  std::shared_ptr<engine::Storage> storage = command.context().FindSvm(pointer, 1);
  if (!storage || !storage->watch) return nullptr;
  return MapWatch::Of(*command.work().svm.emplace_back(std::move(storage)));
}

// False if the context has no such allocation.
bool FreeSvm(Context& context, const void* pointer, const report::Site& site) {
  const auto allocation = context.svm.extract(pointer);
  if (allocation && allocation.mapped()->watch) MapWatch::Of(*allocation.mapped())->Freed(site);
  return !allocation.empty();
}

}  // namespace

void* Driver::clSVMAlloc(cl_context raw, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  const auto context = objects.Get<Context>(raw);
  Require(context->AnyDevice(&Device::HasSvm), CL_INVALID_OPERATION,
          "no device of the context has SVM");
  Require((flags & ~kKernelAccessFlags) == 0 && !SeveralSet(flags, kKernelAccessFlags),
          CL_INVALID_VALUE, "coarse-grained SVM takes one access flag and no other");
  Require(size > 0 && !context->AnyDevice(
                          [size](const Device& device) { return !device.CanAllocate(size); }),
          CL_INVALID_BUFFER_SIZE, "the size is 0, or exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  Require(alignment == 0 ||
              (std::has_single_bit(alignment) && alignment <= engine::Storage::kAlignment),
          CL_INVALID_VALUE, "the alignment must be a power of two, up to 128");
  const uint64_t number = ++memory_count;
  if (journal.wants_choices())
    journal.NoteChoice({ChoiceKind::kUnwritten, number, report::CallScope::Current()});
  auto storage =
      std::make_shared<engine::Storage>(PoisonOf(number), size, engine::Storage::ForSvm());
  storage->created = report::CallScope::Current();
  storage->read_only = (flags & CL_MEM_READ_ONLY) != 0;
  storage->write_only = (flags & CL_MEM_WRITE_ONLY) != 0;
  ChargeIfPlaced(*storage, *context);
  void* const pointer = storage->data();
  if (journal.observer) {
    storage->watch = std::make_unique<MapWatch>(journal.observer, *storage);
    FollowNewSvm(*storage);
  }
  context->svm.emplace(pointer, std::move(storage));
  return pointer;
}

void Driver::clSVMFree(cl_context context, void* pointer) {
  const bool freed = FreeSvm(*objects.Get<Context>(context), pointer, report::CallScope::Current());
  Require(freed || pointer == nullptr, CL_INVALID_VALUE,
          "the pointer does not come from clSVMAlloc, or has been freed");
}

cl_int Driver::clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void** pointers,
                                raw::SvmFreeCallback free_function, void* user_data,
                                cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  NewCommand command =
      NewSvmCommand(*this, __func__, CL_COMMAND_SVM_FREE, queue, {wait_count, wait_list, event});
  Require((count == 0) == (pointers == nullptr), CL_INVALID_VALUE,
          "the list must be null exactly when its length is 0");
  std::vector<void*> list(pointers, pointers + count);
  if (free_function != nullptr) {
    command.work().runs_host_code = true;
    objects.Get<Queue>(queue)->Lend();
    return command.Submit([=]() mutable { free_function(queue, count, list.data(), user_data); });
  }
  Context& context = command.context();
  for (const void* pointer : list)
    Require(pointer == nullptr || context.svm.contains(pointer), CL_INVALID_VALUE,
            "a pointer does not come from clSVMAlloc");
  return command.Submit([list, &context, site = command.work().site] {
    for (const void* pointer : list) FreeSvm(context, pointer, site);
  });
}

cl_int Driver::clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* to,
                                  const void* from, size_t size, cl_uint wait_count,
                                  const cl_event* wait_list, cl_event* event) {
  NewCommand command =
      NewSvmCommand(*this, __func__, CL_COMMAND_SVM_MEMCPY, queue, {wait_count, wait_list, event});
  RequireHostOrSvm(command, from, size);
  RequireHostOrSvm(command, to, size);
  Require(!Overlap(Rect::Run(reinterpret_cast<uintptr_t>(from), size),
                   Rect::Run(reinterpret_cast<uintptr_t>(to), size)),
          CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
  command.work().from = command.At(from, Rect::Run(0, size));
  command.work().to = command.At(to, Rect::Run(0, size));
  return command.SubmitBytes(from, Rect::Run(0, size), to, Rect::Run(0, size), blocking);
}

cl_int Driver::clEnqueueSVMMemFill(cl_command_queue queue, void* to, const void* pattern,
                                   size_t pattern_size, size_t size, cl_uint wait_count,
                                   const cl_event* wait_list, cl_event* event) {
  NewCommand command =
      NewSvmCommand(*this, __func__, CL_COMMAND_SVM_MEMFILL, queue, {wait_count, wait_list, event});
  RequireHostOrSvm(command, to, size);
  command.work().to = command.At(to, Rect::Run(0, size));
  return command.SubmitFill(
      FillPattern(pattern, pattern_size, reinterpret_cast<uintptr_t>(to), size),
      static_cast<std::byte*>(to), Rect::Run(0, size));
}

cl_int Driver::clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
                               void* pointer, size_t size, cl_uint wait_count,
                               const cl_event* wait_list, cl_event* event) {
  NewCommand command =
      NewSvmCommand(*this, __func__, CL_COMMAND_SVM_MAP, queue, {wait_count, wait_list, event});
  Require(size > 0, CL_INVALID_VALUE, "a mapped region cannot be empty");
  RequireValidMapFlags(flags);
  RequireHostOrSvm(command, pointer, size);
  MapWatch* const watch = WatchOf(command, pointer);
  if (watch == nullptr) return command.Submit({}, blocking);
  const Stretch bytes = command.At(pointer, Rect::Run(0, size));
  if ((flags & CL_MAP_READ) != 0) command.work().from = bytes;
  if (flags != CL_MAP_READ) command.work().to = bytes;
  const std::shared_ptr<engine::Storage> alive = command.work().svm.back();
  const auto map = watch->BeginMap({static_cast<std::byte*>(pointer), size}, command.event(),
                                   blocking != CL_FALSE);
  try {
    return command.Submit([watch, map] { watch->MapRan(*map); }, blocking);
  } catch (...) {
    watch->MapFailed(map);
    throw;
  }
}

cl_int Driver::clEnqueueSVMUnmap(cl_command_queue queue, void* pointer, cl_uint wait_count,
                                 const cl_event* wait_list, cl_event* event) {
  NewCommand command =
      NewSvmCommand(*this, __func__, CL_COMMAND_SVM_UNMAP, queue, {wait_count, wait_list, event});
  Require(pointer != nullptr, CL_INVALID_VALUE, "the pointer is null");
  MapWatch* const watch = WatchOf(command, pointer);
  const auto map = watch != nullptr ? watch->BeginUnmap(pointer, command.event()) : nullptr;
  if (!map) return command.Submit({});
  command.Submit([watch, map] { watch->UnmapRan(map); });
  if (!command.event().Ended()) watch->UnmapSubmitted(map, command.event());
  return CL_SUCCESS;
}

cl_int Driver::clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void** pointers,
                                      const size_t* sizes, cl_mem_migration_flags flags,
                                      cl_uint wait_count, const cl_event* wait_list,
                                      cl_event* event) {
  NewCommand command = NewSvmCommand(*this, __func__, CL_COMMAND_SVM_MIGRATE_MEM, queue,
                                     {wait_count, wait_list, event});
  Require(count > 0 && pointers != nullptr, CL_INVALID_VALUE, "there is nothing to migrate");
  RequireValidMigrationFlags(flags);
  std::vector<Stretch> discarded;
  for (cl_uint i = 0; i < count; ++i) {
    const size_t size = sizes == nullptr ? 0 : sizes[i];
    RequireSvm(command, pointers[i], size == 0 ? 1 : size);
    if ((flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) == 0) continue;
    Stretch& bytes = discarded.emplace_back(command.At(pointers[i], Rect::Run(0, size)));
    if (size == 0) bytes.rect = Rect::Run(0, bytes.storage->size());
  }
  if (discarded.empty()) return command.Submit({});
  return command.Submit([discarded = std::move(discarded), &work = command.work()] {
    for (const Stretch& bytes : discarded) NoteDiscarded(work, bytes);
  });
}

}  // namespace clrig::internal::sim
