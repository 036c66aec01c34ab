// Making devices, contexts, queues, samplers and programs.

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "clrig/fakes/check/internal/callbacks.h"
#include "clrig/fakes/check/internal/monitor.h"
#include "clrig/fakes/sim/internal/mishap.h"

namespace clrig::internal::check {
namespace {

template <class Handle>
Handle Made(Model& model, Handle raw, const std::shared_ptr<Object>& object, cl_context context) {
  const std::lock_guard lock(model.mutex);
  if (raw != nullptr)
    model.lifetimes.Add(raw, object, model.lifetimes.Share<Context>(context, Type::kContext));
  return raw;
}

// For an object that the checker does not follow.
template <class Handle>
Handle Unknown(Model& model, Handle raw) {
  const std::lock_guard lock(model.mutex);
  model.lifetimes.Forget(raw);
  return raw;
}

cl_sampler Made(Model& model, cl_context context, cl_sampler raw) {
  return Made(model, raw, std::make_shared<Object>(Type::kSampler, "sampler"), context);
}

cl_program Made(Model& model, cl_context context, cl_program raw) {
  return Made(model, raw, std::make_shared<Object>(Type::kProgram, "program"), context);
}

void BeginSlowCall(Model& model) {
  const std::lock_guard lock(model.mutex);
  CheckNotInCallback(model);
}

// Other properties share with OpenGL or the like, whose calls make objects past the table.
void BeginContext(Model& model, const cl_context_properties* properties) {
  BeginSlowCall(model);
  for (; properties != nullptr && properties[0] != 0; properties += 2) {
    if (properties[0] == CL_CONTEXT_PLATFORM) continue;
    const std::lock_guard lock(model.mutex);
    model.lifetimes.StopRemembering();
  }
}

cl_command_queue MadeQueue(Model& model, cl_context context, cl_device_id device,
                           cl_command_queue_properties properties, cl_command_queue raw) {
  // A device's default queue is handed out again and again.
  if (raw == nullptr || (properties & CL_QUEUE_ON_DEVICE) != 0) return Unknown(model, raw);
  const auto queue = std::make_shared<Queue>();
  queue->device = device;
  queue->properties = properties;
  Made(model, raw, queue, context);
  const std::lock_guard lock(model.mutex);
  model.has_rival_queues |=
      ++model.queues > 1 || (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  return raw;
}

// A callback gets the program, which may have been released by then.
void BeginBuild(Model& model, cl_program raw, raw::ProgramCallback notify) {
  const std::lock_guard lock(model.mutex);
  if (notify == nullptr) {
    CheckNotInCallback(model);
  } else if (Object* const program = model.lifetimes.Find(raw, Type::kProgram)) {
    program->loans = 1;
  }
}

// A failed link may leave no program.
cl_int EndBuild(Model& model, cl_program program, const char* options, cl_int code) {
  const bool has_log = code == CL_BUILD_PROGRAM_FAILURE || code == CL_COMPILE_PROGRAM_FAILURE ||
                       code == CL_LINK_PROGRAM_FAILURE;
  if (!has_log && code != CL_INVALID_BUILD_OPTIONS && code != CL_INVALID_COMPILER_OPTIONS &&
      code != CL_INVALID_LINKER_OPTIONS && code != CL_COMPILER_NOT_AVAILABLE &&
      code != CL_LINKER_NOT_AVAILABLE && code != CL_INVALID_BINARY)
    return code;
  if (sim::ScopedMishap::Find(sim::Mishap::Kind::kBadBuild) != nullptr ||
      Model::WasRefusedOnPurpose()) {
    CallOutcome::NoteExplained();
    return code;
  }
  std::unique_lock lock(model.mutex);
  // Its callback may have released it.
  const Object* const known = model.lifetimes.Find(program, Type::kProgram);
  const bool may_ask = has_log && known != nullptr && known->references > 0;
  lock.unlock();
  const std::string obstacle =
      may_ask && code != CL_LINK_PROGRAM_FAILURE ? model.facts.ObstacleTo(program, options) : "";
  std::string cause = may_ask && obstacle.empty() ? model.facts.FirstErrorOf(program) : obstacle;
  if (cause.empty()) cause = Model::RefusalOf(code).Explain();
  lock.lock();
  model.refusals.BuildFailed(program, obstacle.empty() ? Rule::kBuildFailed : Rule::kBuildOption,
                             cause);
  return code;
}

void* HandOut(Model& model, const char* name, void* address) {
  if (address == nullptr) return address;
  constexpr std::array<std::string_view, 4> kMakers = {"clCreate", "clEnqueue", "clImport",
                                                       "clGetDeviceIDs"};
  if (std::ranges::none_of(kMakers, [name](std::string_view prefix) {
        return std::string_view(name).starts_with(prefix);
      }))
    return address;
  const std::lock_guard lock(model.mutex);
  model.lifetimes.StopRemembering();
  return address;
}

}  // namespace

Monitor::Monitor(Api& table, report::Sink& sink)
    : ForwardingApi(table), model_(std::make_shared<Model>(table, sink)) {
  model_->facts.Observe(model_);
}

cl_int Monitor::clCreateSubDevices(cl_device_id parent,
                                   const cl_device_partition_property* properties, cl_uint capacity,
                                   cl_device_id* devices, cl_uint* count_ret) {
  cl_uint own_count = 0;
  cl_uint* const count = count_ret != nullptr || devices == nullptr ? count_ret : &own_count;
  const cl_int code = target().clCreateSubDevices(parent, properties, capacity, devices, count);
  if (code != CL_SUCCESS || devices == nullptr) return code;
  for (cl_device_id raw : std::span(devices, std::min(capacity, *count)))
    Made(*model_, raw, std::make_shared<Object>(Type::kDevice, "sub-device"), nullptr);
  return code;
}

cl_context Monitor::clCreateContext(const cl_context_properties* properties, cl_uint count,
                                    const cl_device_id* devices, raw::ContextCallback notify,
                                    void* user_data, cl_int* errcode_ret) {
  BeginContext(*model_, properties);
  return Made(*model_,
              target().clCreateContext(properties, count, devices, notify, user_data, errcode_ret),
              std::make_shared<Context>(), nullptr);
}

cl_context Monitor::clCreateContextFromType(const cl_context_properties* properties,
                                            cl_device_type type, raw::ContextCallback notify,
                                            void* user_data, cl_int* errcode_ret) {
  BeginContext(*model_, properties);
  return Made(*model_,
              target().clCreateContextFromType(properties, type, notify, user_data, errcode_ret),
              std::make_shared<Context>(), nullptr);
}

cl_int Monitor::clSetContextDestructorCallback(cl_context context,
                                               raw::ContextDestructorCallback notify,
                                               void* user_data) {
  return SetContextDestructor(model_, context, notify, user_data);
}

cl_command_queue Monitor::clCreateCommandQueue(cl_context context, cl_device_id device,
                                               cl_command_queue_properties properties,
                                               cl_int* errcode_ret) {
  BeginSlowCall(*model_);
  return MadeQueue(*model_, context, device, properties,
                   target().clCreateCommandQueue(context, device, properties, errcode_ret));
}

cl_command_queue Monitor::clCreateCommandQueueWithProperties(cl_context context,
                                                             cl_device_id device,
                                                             const cl_queue_properties* properties,
                                                             cl_int* errcode_ret) {
  BeginSlowCall(*model_);
  cl_command_queue_properties bits = 0;
  for (const cl_queue_properties* pair = properties; pair != nullptr && pair[0] != 0; pair += 2) {
    if (pair[0] == CL_QUEUE_PROPERTIES) bits = pair[1];
  }
  return MadeQueue(
      *model_, context, device, bits,
      target().clCreateCommandQueueWithProperties(context, device, properties, errcode_ret));
}

cl_sampler Monitor::clCreateSampler(cl_context context, cl_bool normalized,
                                    cl_addressing_mode addressing, cl_filter_mode filter,
                                    cl_int* errcode_ret) {
  return Made(*model_, context,
              target().clCreateSampler(context, normalized, addressing, filter, errcode_ret));
}

cl_sampler Monitor::clCreateSamplerWithProperties(cl_context context,
                                                  const cl_sampler_properties* properties,
                                                  cl_int* errcode_ret) {
  return Made(*model_, context,
              target().clCreateSamplerWithProperties(context, properties, errcode_ret));
}

cl_program Monitor::clCreateProgramWithSource(cl_context context, cl_uint count,
                                              const char** strings, const size_t* lengths,
                                              cl_int* errcode_ret) {
  return Made(*model_, context,
              target().clCreateProgramWithSource(context, count, strings, lengths, errcode_ret));
}

cl_program Monitor::clCreateProgramWithBinary(cl_context context, cl_uint count,
                                              const cl_device_id* devices, const size_t* lengths,
                                              const unsigned char** binaries, cl_int* status,
                                              cl_int* errcode_ret) {
  return Made(*model_, context,
              target().clCreateProgramWithBinary(context, count, devices, lengths, binaries, status,
                                                 errcode_ret));
}

cl_program Monitor::clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
                                                      const cl_device_id* devices,
                                                      const char* names, cl_int* errcode_ret) {
  return Made(
      *model_, context,
      target().clCreateProgramWithBuiltInKernels(context, count, devices, names, errcode_ret));
}

cl_program Monitor::clCreateProgramWithIL(cl_context context, const void* il, size_t length,
                                          cl_int* errcode_ret) {
  return Made(*model_, context, target().clCreateProgramWithIL(context, il, length, errcode_ret));
}

cl_int Monitor::clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                               const char* options, raw::ProgramCallback notify, void* user_data) {
  BeginBuild(*model_, program, notify);
  return EndBuild(*model_, program, options,
                  target().clBuildProgram(program, count, devices, options, notify, user_data));
}

cl_int Monitor::clCompileProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                                 const char* options, cl_uint header_count,
                                 const cl_program* headers, const char** names,
                                 raw::ProgramCallback notify, void* user_data) {
  BeginBuild(*model_, program, notify);
  return EndBuild(*model_, program, options,
                  target().clCompileProgram(program, count, devices, options, header_count, headers,
                                            names, notify, user_data));
}

cl_program Monitor::clLinkProgram(cl_context context, cl_uint count, const cl_device_id* devices,
                                  const char* options, cl_uint input_count,
                                  const cl_program* inputs, raw::ProgramCallback notify,
                                  void* user_data, cl_int* errcode_ret) {
  BeginBuild(*model_, nullptr, notify);
  // The callback may use and retain the program before its handle is known here.
  if (notify != nullptr) {
    const std::lock_guard lock(model_->mutex);
    model_->lifetimes.ForgetReleased();
  }
  cl_program linked = target().clLinkProgram(context, count, devices, options, input_count, inputs,
                                             notify, user_data, errcode_ret);
  if (notify == nullptr) {
    Made(*model_, context, linked);
  } else {
    Unknown(*model_, linked);
  }
  EndBuild(*model_, linked, options, *errcode_ret);
  return linked;
}

void* Monitor::clGetExtensionFunctionAddress(const char* name) {
  return HandOut(*model_, name, target().clGetExtensionFunctionAddress(name));
}

void* Monitor::clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  return HandOut(*model_, name, target().clGetExtensionFunctionAddressForPlatform(platform, name));
}

}  // namespace clrig::internal::check
