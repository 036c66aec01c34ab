#include "clrig/runtime/queue.h"

#include <string>

#include "clrig/runtime/internal/enqueue.h"

namespace clrig {
namespace {

template <class Function>
void EnqueueMigration(const Queue& queue, std::string_view call, Function migrate,
                      const std::vector<std::reference_wrapper<const Memory>>& objects,
                      cl_bitfield flags, const Sync& sync) {
  std::vector<cl_mem> raw;
  raw.reserve(objects.size());
  for (const Memory& object : objects) raw.push_back(object.get());
  internal::Enqueue(
      queue.api(), call, [&] { return internal::Count(raw.size(), "memory object"); }, sync,
      [&](auto... events) {
        return (queue.api().*migrate)(queue.get(), static_cast<cl_uint>(raw.size()), raw.data(),
                                      flags, events...);
      });
}

}  // namespace

Queue::Queue(const Context& context, const Device& device, cl_command_queue_properties properties)
    : Handle(context.api(),
             internal::Create("clCreateCommandQueue",
                              "a queue with properties " + std::to_string(properties),
                              [&](cl_int* code) {
                                return context.api().clCreateCommandQueue(
                                    context.get(), device.get(), properties, code);
                              }),
             Ownership::kAdopt) {}

Queue Queue::WithProperties(const Context& context, const Device& device,
                            std::vector<cl_queue_properties> properties) {
  constexpr std::string_view kCall = "clCreateCommandQueueWithProperties";
  if (properties.size() % 2 != 0)
    throw Error(kCall, CL_INVALID_VALUE, "properties come in pairs, without a terminator");
  internal::RequireVersion(device, 2, 0, kCall);
  properties.push_back(0);
  cl_command_queue queue = internal::Create(kCall, "a queue", [&](cl_int* code) {
    return context.api().clCreateCommandQueueWithProperties(context.get(), device.get(),
                                                            properties.data(), code);
  });
  return {context.api(), queue, Ownership::kAdopt};
}

cl_command_queue_properties Queue::SetProperty(cl_command_queue_properties properties,
                                               bool enable) const {
  cl_command_queue_properties old = 0;
  const cl_int code =
      api().clSetCommandQueueProperty(get(), properties, enable ? CL_TRUE : CL_FALSE, &old);
  internal::Check(code, "clSetCommandQueueProperty",
                  code == CL_INVALID_OPERATION
                      ? "the platform cannot change a queue; create one with the properties instead"
                      : "the queue's properties");
  return old;
}

void Queue::Flush() const { internal::Check(api().clFlush(get()), "clFlush", "the queue"); }

void Queue::Finish() const { internal::Check(api().clFinish(get()), "clFinish", "the queue"); }

void Queue::Marker(const Sync& sync) const {
  internal::Enqueue(api(), "clEnqueueMarkerWithWaitList", "a marker", sync, [&](auto... events) {
    return api().clEnqueueMarkerWithWaitList(get(), events...);
  });
}

void Queue::Barrier(const Sync& sync) const {
  internal::Enqueue(api(), "clEnqueueBarrierWithWaitList", "a barrier", sync, [&](auto... events) {
    return api().clEnqueueBarrierWithWaitList(get(), events...);
  });
}

void Queue::ThrowBadLaunch(cl_int code, const Kernel& kernel, const NDRange& range) const {
  std::string subject = kernel.Describe() + " over " + range.ToString();
  if (code == CL_INVALID_KERNEL_ARGS) subject += "; an argument is not set";
  if (code == CL_INVALID_WORK_GROUP_SIZE || code == CL_INVALID_WORK_ITEM_SIZE) {
    internal::Quietly([&] {
      const size_t limit =
          kernel.WorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(Device(api(), Info<CL_QUEUE_DEVICE>()));
      subject += "; on this device its groups hold up to " + internal::Count(limit, "work-item");
    });
  }
  throw Error("clEnqueueNDRangeKernel", code, subject);
}

void Queue::Migrate(const std::vector<std::reference_wrapper<const Memory>>& objects,
                    cl_mem_migration_flags flags, const Sync& sync) const {
  EnqueueMigration(*this, "clEnqueueMigrateMemObjects", &Api::clEnqueueMigrateMemObjects, objects,
                   flags, sync);
}

void Queue::MigrateExt(const std::vector<std::reference_wrapper<const Memory>>& objects,
                       cl_mem_migration_flags_ext flags, const Sync& sync) const {
  constexpr std::string_view kCall = "clEnqueueMigrateMemObjectEXT";
  internal::RequireExtension(Device(api(), Info<CL_QUEUE_DEVICE>()), "cl_ext_migrate_memobject",
                             kCall);
  EnqueueMigration(*this, kCall, &Api::clEnqueueMigrateMemObjectEXT, objects, flags, sync);
}

}  // namespace clrig
