// Command queues, and the commands that only order others.

#include "fakes/sim/api/driver.h"
#include "fakes/sim/api/new_command.h"

namespace clrig::internal::sim {
namespace {

constexpr cl_command_queue_properties kHostProperties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

void RequireSupported(const Device& device, cl_command_queue_properties properties,
                      cl_command_queue_properties known) {
  Require((properties & ~known) == 0, CL_INVALID_VALUE, "a queue has no such property");
  Require((properties & ~device.profile.Get<CL_DEVICE_QUEUE_ON_HOST_PROPERTIES>()) == 0,
          CL_INVALID_QUEUE_PROPERTIES,
          "the device does not support a property; see CL_DEVICE_QUEUE_ON_HOST_PROPERTIES");
}

std::shared_ptr<Queue> NewQueue(const Registry& objects, cl_context context, cl_device_id device) {
  auto queue = std::make_shared<Queue>();
  queue->context = objects.Get<Context>(context);
  queue->device = queue->context->DeviceOf(objects, device);
  return queue;
}

}  // namespace

cl_command_queue Driver::clCreateCommandQueue(cl_context context, cl_device_id device,
                                              cl_command_queue_properties properties,
                                              cl_int* /*errcode_ret*/) {
  const auto queue = NewQueue(objects, context, device);
  RequireSupported(*queue->device, properties, kHostProperties);
  queue->properties = properties;
  return objects.Publish(queue);
}

cl_command_queue Driver::clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                            const cl_queue_properties* properties,
                                                            cl_int* /*errcode_ret*/) {
  const auto queue = NewQueue(objects, context, device);
  queue->property_list = CopyProperties(properties, CL_INVALID_VALUE);
  bool has_size = false;
  for (size_t i = 0; i + 1 < queue->property_list.size(); i += 2) {
    if (properties[i] == CL_QUEUE_PROPERTIES) {
      queue->properties = properties[i + 1];
    } else {
      Require(properties[i] == CL_QUEUE_SIZE, CL_INVALID_VALUE, "a queue has no such property");
      has_size = true;
    }
  }
  if ((queue->properties & CL_QUEUE_ON_DEVICE) != 0) {
    Require((queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0, CL_INVALID_VALUE,
            "a device queue must be out of order");
  } else {
    Require(!has_size && (queue->properties & CL_QUEUE_ON_DEVICE_DEFAULT) == 0, CL_INVALID_VALUE,
            "only a device queue has a size or is a default");
  }
  RequireSupported(*queue->device, queue->properties,
                   kHostProperties | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT);
  return objects.Publish(queue);
}

cl_int Driver::clSetCommandQueueProperty(cl_command_queue raw,
                                         cl_command_queue_properties properties, cl_bool enable,
                                         cl_command_queue_properties* old_properties) {
  const auto queue = objects.Get<Queue>(raw);
  RequireSupported(*queue->device, properties, kHostProperties);
  SetIfAsked(old_properties, queue->properties);
  const cl_command_queue_properties changed =
      enable != CL_FALSE ? queue->properties | properties : queue->properties & ~properties;
  // OpenCL 1.0 has a change of order wait for the commands that were enqueued under the old one.
  if (((changed ^ queue->properties) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
    scheduler.Finish(*queue);
  queue->properties = changed;
  return CL_SUCCESS;
}

cl_int Driver::clRetainCommandQueue(cl_command_queue queue) { return objects.Retain<Queue>(queue); }

cl_int Driver::clReleaseCommandQueue(cl_command_queue raw) {
  const auto queue = objects.Get<Queue>(raw);
  objects.Release<Queue>(raw);
  scheduler.Flush(*queue);
  scheduler.RunOrphans(*queue->context);
  return CL_SUCCESS;
}

cl_int Driver::clGetCommandQueueInfo(cl_command_queue raw, cl_command_queue_info parameter,
                                     size_t size, void* value, size_t* size_ret) {
  const auto queue = objects.Get<Queue>(raw);
  const Reply reply{size, value, size_ret};
  switch (parameter) {
    case CL_QUEUE_CONTEXT:
      return reply.Value<cl_context>(queue->context->Lend());
    case CL_QUEUE_DEVICE:
      return reply.Value<cl_device_id>(queue->device->Lend());
    case CL_QUEUE_REFERENCE_COUNT:
      return reply.Value<cl_uint>(queue->references());
    case CL_QUEUE_PROPERTIES:
      return reply.Value<cl_command_queue_properties>(queue->properties);
    case CL_QUEUE_PROPERTIES_ARRAY:
      return reply.Array(queue->property_list);
    case CL_QUEUE_DEVICE_DEFAULT:
      return reply.Value<cl_command_queue>(nullptr);
    case CL_QUEUE_SIZE:
      Refuse(CL_INVALID_COMMAND_QUEUE, "only a device queue has a size");
    default:
      RefuseQuery(parameter);
  }
}

cl_int Driver::clFlush(cl_command_queue queue) {
  scheduler.Flush(*objects.Get<Queue>(queue));
  scheduler.Advance();
  return CL_SUCCESS;
}

cl_int Driver::clFinish(cl_command_queue queue) {
  scheduler.Finish(*objects.Get<Queue>(queue));
  return CL_SUCCESS;
}

cl_int Driver::clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                           const cl_event* wait_list, cl_event* event) {
  return NewCommand(*this, __func__, CL_COMMAND_MARKER, queue, {wait_count, wait_list, event})
      .Submit({});
}

cl_int Driver::clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                            const cl_event* wait_list, cl_event* event) {
  return NewCommand(*this, __func__, CL_COMMAND_BARRIER, queue, {wait_count, wait_list, event})
      .Submit({});
}

cl_int Driver::clEnqueueMarker(cl_command_queue queue, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_MARKER, queue, {0, nullptr, event});
  Require(event != nullptr, CL_INVALID_VALUE, "a marker needs a place for its event");
  return command.Submit({});
}

cl_int Driver::clEnqueueBarrier(cl_command_queue queue) {
  return NewCommand(*this, __func__, CL_COMMAND_BARRIER, queue, {}).Submit({});
}

cl_int Driver::clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event* list) {
  objects.Get<Queue>(queue);
  Require(count > 0 && list != nullptr, CL_INVALID_VALUE, "there is no event to wait for");
  for (cl_event event : std::span(list, count)) objects.Get<Event>(event);
  return NewCommand(*this, __func__, CL_COMMAND_BARRIER, queue, {count, list, nullptr}).Submit({});
}

}  // namespace clrig::internal::sim
