// Buffers, and what all memory objects have in common.

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/model/extension_pointer.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/sim/api/banks.h"
#include "fakes/sim/api/driver.h"
#include "fakes/sim/api/memory_rules.h"
#include "fakes/sim/api/new_command.h"
#include "fakes/sim/watch/host_access.h"
#include "fakes/sim/watch/undefined_bytes.h"

namespace clrig::internal::sim {
namespace {

Copies CopiesFor(const Memory& buffer, const ExtensionPointer& request) {
  const FpgaTraits& traits = buffer.context->devices.front()->profile.fpga();
  if ((buffer.flags & CL_MEM_HOST_NO_ACCESS) != 0) return Copies::kUnspecified;
  if ((request.flags & (ExtensionPointer::kHostOnly | ExtensionPointer::kPeerToPeer)) != 0)
    return Copies::kCoherent;
  if (traits.explicit_migration) return Copies::kSeparate;
  return traits.lasting_maps ? Copies::kCoherent : Copies::kUnspecified;
}

Sync::Kind SyncFor(cl_mem_migration_flags flags) {
  if ((flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0) return Sync::Kind::kArrival;
  return (flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0 ? Sync::Kind::kToHost : Sync::Kind::kToDevice;
}

cl_int SubmitMigration(NewCommand& command, cl_uint count, const cl_mem* list,
                       cl_mem_migration_flags flags) {
  Require(count > 0 && list != nullptr, CL_INVALID_VALUE, "there is nothing to migrate");
  RequireValidMigrationFlags(flags);
  std::vector<const Memory*> objects;
  size_t bytes = 0;
  for (cl_mem raw : std::span(list, count)) {
    Memory& memory = command.Hold(raw);
    Require(!command.device().profile.fpga().explicit_migration ||
                ((memory.flags & CL_MEM_HOST_NO_ACCESS) == 0 && !memory.Root().is_peer_to_peer),
            CL_INVALID_MEM_OBJECT, "a buffer with no copy on the host cannot be migrated");
    if ((flags & CL_MIGRATE_MEM_OBJECT_HOST) == 0) command.Place(memory);
    bytes += memory.size;
    command.Syncs(SyncFor(flags), memory, WholeRect(memory));
    if (memory.copies != Copies::kUnspecified) continue;
    objects.push_back(&memory);
    if ((flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0) command.Discards(memory);
  }
  command.Moves(bytes);
  return command.Submit([objects = std::move(objects), flags, &work = command.work()] {
    for (const Memory* memory : objects) {
      if ((flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0) {
        memory->storage->Discard(memory->offset, memory->size);
        NoteDiscarded(work, memory->At(Rect::Run(0, memory->size)));
      } else if ((flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0 && memory->host != nullptr) {
        const Rect all = WholeRect(*memory);
        if (!IsUpToDate(memory->data(), all, memory->host, all))
          Copy(memory->data(), all, memory->host, all);
      }
    }
  });
}

}  // namespace

cl_mem Driver::clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr,
                              cl_int* errcode_ret) {
  return clCreateBufferWithProperties(context, nullptr, flags, size, host_ptr, errcode_ret);
}

cl_mem Driver::clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                            cl_mem_flags flags, size_t size, void* host_ptr,
                                            cl_int* /*errcode_ret*/) {
  ExtensionPointer request{.host = host_ptr};
  const bool has_banks = objects.Get<Context>(context)->AnyDevice(
      [](const Device& device) { return !device.profile.fpga().banks.empty(); });
  if (has_banks && (flags & ExtensionPointer::kFlag) != 0) {
    Require(host_ptr != nullptr, CL_INVALID_HOST_PTR,
            "CL_MEM_EXT_PTR_XILINX needs a cl_mem_ext_ptr_t in place of the host pointer");
    request = ExtensionPointer::Of(flags, host_ptr);
    flags &= ~ExtensionPointer::kFlagBits;
  }
  const auto buffer = NewMemory(*this, context, properties, flags, request.host);
  Require(size > 0, CL_INVALID_BUFFER_SIZE, "a buffer cannot be empty");
  if (!buffer->context->AnyDevice(
          [size](const Device& device) { return device.CanAllocate(size); })) {
    Refuse(CL_INVALID_BUFFER_SIZE, Count(size, "byte") + " exceed CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  }
  buffer->size = size;
  buffer->copies = CopiesFor(*buffer, request);
  buffer->is_peer_to_peer = (request.flags & ExtensionPointer::kPeerToPeer) != 0;
  PlaceAsAsked(*buffer, request);
  Allocate(*this, *buffer, request.host, WholeRect(*buffer));
  cl_mem raw = PublishAllocated(*this, buffer);
  if (request.kernel == nullptr) return raw;
  try {
    clSetKernelArg(request.kernel, request.argument(), sizeof(cl_mem), static_cast<void*>(&raw));
  } catch (...) {
    objects.Release<Memory>(raw);
    throw;
  }
  return raw;
}

cl_mem Driver::clCreateSubBuffer(cl_mem raw, cl_mem_flags flags, cl_buffer_create_type type,
                                 const void* info, cl_int* /*errcode_ret*/) {
  auto parent = objects.Get<Memory>(raw);
  Require(parent->IsBuffer() && !parent->parent, CL_INVALID_MEM_OBJECT,
          "the parent is an image or a sub-buffer");
  RequireValidFlags(flags);
  Require(type == CL_BUFFER_CREATE_TYPE_REGION && info != nullptr, CL_INVALID_VALUE,
          "a sub-buffer needs a region");
  const auto& region = *static_cast<const cl_buffer_region*>(info);
  RequireInside(*parent, Rect::Run(region.origin, region.size));
  Require(region.size > 0, CL_INVALID_BUFFER_SIZE, "a sub-buffer cannot be empty");

  const auto buffer = std::make_shared<Memory>();
  buffer->flags = flags;
  buffer->size = region.size;
  Derive(*buffer, std::move(parent), region.origin);
  const Context& context = *buffer->context;
  if (!context.AnyDevice(
          [&](const Device& device) { return region.origin % device.SubBufferAlignment() == 0; })) {
    Refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET,
           "origin " + std::to_string(region.origin) +
               " is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, " +
               Count(context.devices.front()->SubBufferAlignment(), "byte"));
  }
  return objects.Publish(buffer);
}

cl_int Driver::clRetainMemObject(cl_mem memory) { return objects.Retain<Memory>(memory); }

cl_int Driver::clReleaseMemObject(cl_mem memory) { return objects.Release<Memory>(memory); }

cl_int Driver::clSetMemObjectDestructorCallback(cl_mem raw, raw::MemoryDestructorCallback notify,
                                                void* user_data) {
  const auto memory = objects.Get<Memory>(raw);
  Require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
  memory->destructors.Add(callbacks, [this, notify, raw, user_data] {
    {
      // It tells the host that the object's commands have ended.
      const Lock lock(mutex);
      scheduler.transfers().RevealAll();
    }
    notify(raw, user_data);
  });
  journal.NoteOfRun(ChoiceKind::kVisible);
  return CL_SUCCESS;
}

cl_int Driver::clGetMemObjectInfo(cl_mem raw, cl_mem_info parameter, size_t size, void* value,
                                  size_t* size_ret) {
  const auto memory = objects.Get<Memory>(raw);
  const Reply reply{size, value, size_ret};
  switch (parameter) {
    case CL_MEM_TYPE:
      return reply.Value<cl_mem_object_type>(memory->type);
    case CL_MEM_FLAGS:
      return reply.Value<cl_mem_flags>(memory->flags);
    case CL_MEM_SIZE:
      return reply.Value<size_t>(memory->size);
    case CL_MEM_HOST_PTR:
      return reply.Value<void*>(memory->IsBuffer() || !memory->parent ? memory->host : nullptr);
    case CL_MEM_MAP_COUNT:
      return reply.Value<cl_uint>(static_cast<cl_uint>(
          std::ranges::count(memory->Root().mappings, memory.get(), &Mapping::owner)));
    case CL_MEM_REFERENCE_COUNT:
      return reply.Value<cl_uint>(memory->references());
    case CL_MEM_CONTEXT:
      return reply.Value<cl_context>(memory->context->Lend());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return reply.Value<cl_mem>(memory->parent ? memory->parent->Lend() : nullptr);
    case CL_MEM_OFFSET:
      return reply.Value<size_t>(memory->Origin());
    case CL_MEM_USES_SVM_POINTER:
      return reply.Value<cl_bool>(memory->over_svm ? CL_TRUE : CL_FALSE);
    case CL_MEM_PROPERTIES:
      return reply.Array(memory->properties);
    default:
      RefuseQuery(parameter);
  }
}

cl_int Driver::clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem* list,
                                          cl_mem_migration_flags flags, cl_uint wait_count,
                                          const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_MIGRATE_MEM_OBJECTS, queue,
                     {wait_count, wait_list, event});
  return SubmitMigration(command, count, list, flags);
}

cl_int Driver::clEnqueueMigrateMemObjectEXT(cl_command_queue queue, cl_uint count,
                                            const cl_mem* list, cl_mem_migration_flags_ext flags,
                                            cl_uint wait_count, const cl_event* wait_list,
                                            cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_MIGRATE_MEM_OBJECT_EXT, queue,
                     {wait_count, wait_list, event});
  Require(command.device().profile.HasExtension("cl_ext_migrate_memobject"), CL_INVALID_OPERATION,
          "the device lacks cl_ext_migrate_memobject");
  Require(flags == 0 || flags == CL_MIGRATE_MEM_OBJECT_HOST_EXT, CL_INVALID_VALUE,
          "there is no such migration flag");
  return SubmitMigration(command, count, list, flags == 0 ? 0 : CL_MIGRATE_MEM_OBJECT_HOST);
}

}  // namespace clrig::internal::sim
