// Contexts.

#include <algorithm>

#include "fakes/sim/api/driver.h"

namespace clrig::internal::sim {
namespace {

std::shared_ptr<Context> NewContext(const Registry& objects,
                                    const cl_context_properties* properties,
                                    raw::ContextCallback notify, void* user_data) {
  Require(notify != nullptr || user_data == nullptr, CL_INVALID_VALUE,
          "there is user data but no callback");
  auto context = std::make_shared<Context>();
  context->notify = notify;
  context->notify_data = user_data;
  context->properties = CopyProperties(properties, CL_INVALID_PROPERTY);
  for (size_t i = 0; i + 1 < context->properties.size(); i += 2) {
    const cl_context_properties value = properties[i + 1];
    if (properties[i] == CL_CONTEXT_PLATFORM) {
      objects.Get<Platform>(reinterpret_cast<cl_platform_id>(value));
    } else {
      Require(properties[i] == CL_CONTEXT_INTEROP_USER_SYNC, CL_INVALID_PROPERTY,
              "a context has no such property");
      Require(value == CL_TRUE || value == CL_FALSE, CL_INVALID_PROPERTY,
              "CL_CONTEXT_INTEROP_USER_SYNC must be a cl_bool");
    }
  }
  return context;
}

}  // namespace

cl_context Driver::clCreateContext(const cl_context_properties* properties, cl_uint count,
                                   const cl_device_id* list, raw::ContextCallback notify,
                                   void* user_data, cl_int* /*errcode_ret*/) {
  const auto context = NewContext(objects, properties, notify, user_data);
  Require(list != nullptr && count > 0, CL_INVALID_VALUE, "a context needs a device");
  for (cl_device_id raw : std::span(list, count)) {
    auto device = objects.Get<Device>(raw);
    if (!device->Root().available)
      RefuseOnPurpose(CL_DEVICE_NOT_AVAILABLE, "the device is lost; list the devices again");
    // The specification has duplicates ignored.
    if (std::ranges::find(context->devices, device) == context->devices.end())
      context->devices.push_back(std::move(device));
  }
  return objects.Publish(context);
}

cl_context Driver::clCreateContextFromType(const cl_context_properties* properties,
                                           cl_device_type type, raw::ContextCallback notify,
                                           void* user_data, cl_int* /*errcode_ret*/) {
  const auto context = NewContext(objects, properties, notify, user_data);
  context->devices = DevicesOfType(type);
  // This lists the devices too.
  for (const auto& device : context->devices) device->available = true;
  return objects.Publish(context);
}

cl_int Driver::clRetainContext(cl_context context) { return objects.Retain<Context>(context); }

cl_int Driver::clReleaseContext(cl_context raw) {
  const auto context = objects.Get<Context>(raw);
  objects.Release<Context>(raw);
  scheduler.RunOrphans(*context);
  return CL_SUCCESS;
}

cl_int Driver::clGetContextInfo(cl_context raw, cl_context_info parameter, size_t size, void* value,
                                size_t* size_ret) {
  const auto context = objects.Get<Context>(raw);
  const Reply reply{size, value, size_ret};
  switch (parameter) {
    case CL_CONTEXT_REFERENCE_COUNT:
      return reply.Value<cl_uint>(context->references());
    case CL_CONTEXT_NUM_DEVICES:
      return reply.Value<cl_uint>(static_cast<cl_uint>(context->devices.size()));
    case CL_CONTEXT_DEVICES:
      return reply.Array(LendAll(context->devices));
    case CL_CONTEXT_PROPERTIES:
      return reply.Array(context->properties);
    default:
      RefuseQuery(parameter);
  }
}

cl_int Driver::clSetContextDestructorCallback(cl_context raw, raw::ContextDestructorCallback notify,
                                              void* user_data) {
  const auto context = objects.Get<Context>(raw);
  Require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
  context->destructors.Add(callbacks, [=] { notify(raw, user_data); });
  return CL_SUCCESS;
}

}  // namespace clrig::internal::sim
