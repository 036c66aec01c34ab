// Samplers.

#include "fakes/sim/api/driver.h"

namespace clrig::internal::sim {
namespace {

cl_sampler CreateSampler(Registry& objects, cl_context context, cl_ulong normalized,
                         cl_ulong addressing, cl_ulong filter,
                         std::vector<cl_sampler_properties> properties) {
  const auto sampler = std::make_shared<Sampler>();
  sampler->context = objects.Get<Context>(context);
  Require(sampler->context->AnyDevice(&Device::HasImages), CL_INVALID_OPERATION,
          "no device of the context has images");
  Require(normalized == CL_TRUE || normalized == CL_FALSE, CL_INVALID_VALUE,
          "normalized coordinates are CL_TRUE or CL_FALSE");
  Require(addressing >= CL_ADDRESS_NONE && addressing <= CL_ADDRESS_MIRRORED_REPEAT,
          CL_INVALID_VALUE, "there is no such addressing mode");
  Require(filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR, CL_INVALID_VALUE,
          "there is no such filter mode");
  sampler->state = {normalized == CL_TRUE, static_cast<cl_addressing_mode>(addressing),
                    static_cast<cl_filter_mode>(filter)};
  sampler->properties = std::move(properties);
  return objects.Publish(sampler);
}

}  // namespace

cl_sampler Driver::clCreateSampler(cl_context context, cl_bool normalized,
                                   cl_addressing_mode addressing, cl_filter_mode filter,
                                   cl_int* /*errcode_ret*/) {
  return CreateSampler(objects, context, normalized, addressing, filter, {});
}

cl_sampler Driver::clCreateSamplerWithProperties(cl_context context,
                                                 const cl_sampler_properties* properties,
                                                 cl_int* /*errcode_ret*/) {
  std::vector<cl_sampler_properties> list = CopyProperties(properties, CL_INVALID_VALUE);
  // In the order of the properties' numbers.
  std::array<cl_ulong, 3> values = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
  for (size_t i = 0; i + 1 < list.size(); i += 2) {
    Require(list[i] >= CL_SAMPLER_NORMALIZED_COORDS && list[i] <= CL_SAMPLER_FILTER_MODE,
            CL_INVALID_VALUE, "a sampler has no such property");
    values.at(list[i] - CL_SAMPLER_NORMALIZED_COORDS) = list[i + 1];
  }
  return CreateSampler(objects, context, values[0], values[1], values[2], std::move(list));
}

cl_int Driver::clRetainSampler(cl_sampler sampler) { return objects.Retain<Sampler>(sampler); }

cl_int Driver::clReleaseSampler(cl_sampler sampler) { return objects.Release<Sampler>(sampler); }

cl_int Driver::clGetSamplerInfo(cl_sampler raw, cl_sampler_info parameter, size_t size, void* value,
                                size_t* size_ret) {
  const auto sampler = objects.Get<Sampler>(raw);
  const Reply reply{size, value, size_ret};
  switch (parameter) {
    case CL_SAMPLER_REFERENCE_COUNT:
      return reply.Value<cl_uint>(sampler->references());
    case CL_SAMPLER_CONTEXT:
      return reply.Value<cl_context>(sampler->context->Lend());
    case CL_SAMPLER_NORMALIZED_COORDS:
      return reply.Value<cl_bool>(sampler->state.normalized_coordinates ? CL_TRUE : CL_FALSE);
    case CL_SAMPLER_ADDRESSING_MODE:
      return reply.Value<cl_addressing_mode>(sampler->state.addressing);
    case CL_SAMPLER_FILTER_MODE:
      return reply.Value<cl_filter_mode>(sampler->state.filter);
    case CL_SAMPLER_PROPERTIES:
      return reply.Array(sampler->properties);
    default:
      RefuseQuery(parameter);
  }
}

}  // namespace clrig::internal::sim
