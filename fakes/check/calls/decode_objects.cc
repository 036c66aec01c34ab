// Making devices, contexts, queues, samplers and programs.

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>
#include <string_view>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/model/xclbin_magic.h"
#include "clrig/fakes/pocl/cache_folder.h"
#include "fakes/check/calls/call_decoder.h"
#include "fakes/check/rules/callbacks.h"

namespace clrig::internal::check {
namespace {

template <class Handle>
Handle Made(CheckerState& state, Handle raw, const std::shared_ptr<Object>& object,
            cl_context context) {
  const Lock lock(state.mutex);
  if (raw != nullptr)
    state.lifetimes.Add(raw, object, state.lifetimes.Share<Context>(context, Type::kContext));
  return raw;
}

// For an object that the checker does not follow.
template <class Handle>
Handle Unknown(CheckerState& state, Handle raw) {
  const Lock lock(state.mutex);
  state.lifetimes.Forget(raw);
  return raw;
}

cl_sampler Made(CheckerState& state, cl_context context, cl_sampler raw) {
  return Made(state, raw, std::make_shared<Object>(Type::kSampler, "sampler"), context);
}

cl_program Made(CheckerState& state, cl_context context, cl_program raw) {
  return Made(state, raw, std::make_shared<Object>(Type::kProgram, "program"), context);
}

void BeginSlowCall(CheckerState& state) {
  const Lock lock(state.mutex);
  CheckNotInCallback(state);
}

// Other properties share with OpenGL or the like, whose calls make objects past the table.
void BeginContext(CheckerState& state, const cl_context_properties* properties) {
  BeginSlowCall(state);
  for (; properties != nullptr && properties[0] != 0; properties += 2) {
    if (properties[0] == CL_CONTEXT_PLATFORM) continue;
    const Lock lock(state.mutex);
    state.lifetimes.StopRemembering();
  }
}

cl_command_queue MadeQueue(CheckerState& state, cl_context context, cl_device_id device,
                           cl_command_queue_properties properties, cl_command_queue raw) {
  // A device's default queue is handed out again and again.
  if (raw == nullptr || (properties & CL_QUEUE_ON_DEVICE) != 0) return Unknown(state, raw);
  const auto queue = std::make_shared<Queue>();
  queue->device = device;
  queue->properties = properties;
  Made(state, raw, queue, context);
  const Lock lock(state.mutex);
  state.has_rival_queues |=
      ++state.queues > 1 || (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  return raw;
}

// A callback gets the program, which may have been released by then.
void BeginBuild(CheckerState& state, cl_program raw, raw::ProgramCallback notify) {
  const Lock lock(state.mutex);
  if (notify == nullptr) {
    CheckNotInCallback(state);
  } else if (Object* const program = state.lifetimes.Find(raw, Type::kProgram)) {
    program->loans = 1;
  }
}

// When its cache is full, POCL fails each build without naming an error. Empty if that is not it.
std::string CacheTroubleBehind(const std::string& first_error) {
  try {
    if (first_error.find("error:") == std::string::npos)
      RequireRoomInCache(Variable("POCL_CACHE_DIR"));
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

bool IsHeld(CheckerState& state, cl_program program) {
  const Lock lock(state.mutex);
  const Object* const known = state.lifetimes.Find(program, Type::kProgram);
  return known != nullptr && known->references > 0;
}

// A failed link may leave no program.
cl_int EndBuild(CheckerState& state, cl_program program, const char* options, cl_int code) {
  const bool has_log = code == CL_BUILD_PROGRAM_FAILURE || code == CL_COMPILE_PROGRAM_FAILURE ||
                       code == CL_LINK_PROGRAM_FAILURE;
  if (!has_log && code != CL_INVALID_BUILD_OPTIONS && code != CL_INVALID_COMPILER_OPTIONS &&
      code != CL_INVALID_LINKER_OPTIONS && code != CL_COMPILER_NOT_AVAILABLE &&
      code != CL_LINKER_NOT_AVAILABLE && code != CL_INVALID_BINARY)
    return code;
  if (CheckerState::WasRefusedOnPurpose()) {
    CallOutcome::NoteExplained();
    const Lock lock(state.mutex);
    if (const auto& refusal = CallOutcome::Current()->refusal; refusal && refusal->is_limit)
      state.refusals.BuildHitLimit(program);
    return code;
  }
  // Its callback may have released it.
  const bool may_ask = has_log && IsHeld(state, program);
  const std::string obstacle = may_ask && code != CL_LINK_PROGRAM_FAILURE && state.facts.simulated()
                                   ? state.facts.device()->ObstacleTo(program, options)
                                   : "";
  report::BuildError cause = may_ask && obstacle.empty() ? state.facts.FirstErrorOf(program)
                                                         : report::BuildError{obstacle};
  if (cause.message.empty()) cause.message = CheckerState::RefusalOf(code).Explain();
  const std::string trouble =
      has_log && !state.facts.simulated() ? CacheTroubleBehind(cause.message) : "";
  const Lock lock(state.mutex);
  if (!trouble.empty()) {
    state.reporter.NotChecked(
        report::CallScope::Current(), [&] { return "the program is not built, since " + trouble; },
        "run it again when there is room");
    state.refusals.BuildHitLimit(program);
    return code;
  }
  state.refusals.BuildFailed(program, obstacle.empty() ? Rule::kBuildFailed : Rule::kBuildOption,
                             cause);
  return code;
}

void* HandOut(CheckerState& state, const char* name, void* address) {
  if (address == nullptr) return address;
  constexpr std::array<std::string_view, 4> kMakers = {"clCreate", "clEnqueue", "clImport",
                                                       "clGetDeviceIDs"};
  if (std::ranges::none_of(kMakers, [name](std::string_view prefix) {
        return std::string_view(name).starts_with(prefix);
      }))
    return address;
  const Lock lock(state.mutex);
  state.lifetimes.StopRemembering();
  return address;
}

}  // namespace

CallDecoder::CallDecoder(Api& table, report::Sink& sink)
    : ForwardingApi(table), state_(std::make_shared<CheckerState>(table, sink)) {
  if (state_->facts.simulated()) state_->facts.device()->Observe(state_);
}

cl_int CallDecoder::clCreateSubDevices(cl_device_id parent,
                                       const cl_device_partition_property* properties,
                                       cl_uint capacity, cl_device_id* devices,
                                       cl_uint* count_ret) {
  cl_uint own_count = 0;
  cl_uint* const count = count_ret != nullptr || devices == nullptr ? count_ret : &own_count;
  const cl_int code = target().clCreateSubDevices(parent, properties, capacity, devices, count);
  if (code != CL_SUCCESS || devices == nullptr) return code;
  for (cl_device_id raw : std::span(devices, std::min(capacity, *count)))
    Made(*state_, raw, std::make_shared<Object>(Type::kDevice, "sub-device"), nullptr);
  return code;
}

cl_context CallDecoder::clCreateContext(const cl_context_properties* properties, cl_uint count,
                                        const cl_device_id* devices, raw::ContextCallback notify,
                                        void* user_data, cl_int* errcode_ret) {
  BeginContext(*state_, properties);
  return Made(*state_,
              target().clCreateContext(properties, count, devices, notify, user_data, errcode_ret),
              std::make_shared<Context>(), nullptr);
}

cl_context CallDecoder::clCreateContextFromType(const cl_context_properties* properties,
                                                cl_device_type type, raw::ContextCallback notify,
                                                void* user_data, cl_int* errcode_ret) {
  BeginContext(*state_, properties);
  return Made(*state_,
              target().clCreateContextFromType(properties, type, notify, user_data, errcode_ret),
              std::make_shared<Context>(), nullptr);
}

cl_int CallDecoder::clSetContextDestructorCallback(cl_context context,
                                                   raw::ContextDestructorCallback notify,
                                                   void* user_data) {
  return SetContextDestructor(state_, context, notify, user_data);
}

cl_command_queue CallDecoder::clCreateCommandQueue(cl_context context, cl_device_id device,
                                                   cl_command_queue_properties properties,
                                                   cl_int* errcode_ret) {
  BeginSlowCall(*state_);
  return MadeQueue(*state_, context, device, properties,
                   target().clCreateCommandQueue(context, device, properties, errcode_ret));
}

cl_command_queue CallDecoder::clCreateCommandQueueWithProperties(
    cl_context context, cl_device_id device, const cl_queue_properties* properties,
    cl_int* errcode_ret) {
  BeginSlowCall(*state_);
  cl_command_queue_properties bits = 0;
  for (const cl_queue_properties* pair = properties; pair != nullptr && pair[0] != 0; pair += 2) {
    if (pair[0] == CL_QUEUE_PROPERTIES) bits = pair[1];
  }
  return MadeQueue(
      *state_, context, device, bits,
      target().clCreateCommandQueueWithProperties(context, device, properties, errcode_ret));
}

cl_sampler CallDecoder::clCreateSampler(cl_context context, cl_bool normalized,
                                        cl_addressing_mode addressing, cl_filter_mode filter,
                                        cl_int* errcode_ret) {
  return Made(*state_, context,
              target().clCreateSampler(context, normalized, addressing, filter, errcode_ret));
}

cl_sampler CallDecoder::clCreateSamplerWithProperties(cl_context context,
                                                      const cl_sampler_properties* properties,
                                                      cl_int* errcode_ret) {
  return Made(*state_, context,
              target().clCreateSamplerWithProperties(context, properties, errcode_ret));
}

cl_program CallDecoder::clCreateProgramWithSource(cl_context context, cl_uint count,
                                                  const char** strings, const size_t* lengths,
                                                  cl_int* errcode_ret) {
  return Made(*state_, context,
              target().clCreateProgramWithSource(context, count, strings, lengths, errcode_ret));
}

cl_program CallDecoder::clCreateProgramWithBinary(cl_context context, cl_uint count,
                                                  const cl_device_id* devices,
                                                  const size_t* lengths,
                                                  const unsigned char** binaries, cl_int* status,
                                                  cl_int* errcode_ret) {
  cl_int code = CL_SUCCESS;
  cl_program program =
      target().clCreateProgramWithBinary(context, count, devices, lengths, binaries, status, &code);
  SetIfAsked(errcode_ret, code);
  if (code == CL_INVALID_BINARY && !CheckerState::WasRefusedOnPurpose()) {
    cl_bool has_compiler = CL_TRUE;
    target().clGetDeviceInfo(devices[0], CL_DEVICE_COMPILER_AVAILABLE, sizeof(has_compiler),
                             &has_compiler, nullptr);
    CallOutcome::Current()->has_no_fallback =
        has_compiler == CL_FALSE || IsXclbin(std::as_bytes(std::span(binaries[0], lengths[0])));
  }
  return Made(*state_, context, program);
}

cl_program CallDecoder::clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
                                                          const cl_device_id* devices,
                                                          const char* names, cl_int* errcode_ret) {
  return Made(
      *state_, context,
      target().clCreateProgramWithBuiltInKernels(context, count, devices, names, errcode_ret));
}

cl_program CallDecoder::clCreateProgramWithIL(cl_context context, const void* il, size_t length,
                                              cl_int* errcode_ret) {
  return Made(*state_, context, target().clCreateProgramWithIL(context, il, length, errcode_ret));
}

cl_int CallDecoder::clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                                   const char* options, raw::ProgramCallback notify,
                                   void* user_data) {
  BeginBuild(*state_, program, notify);
  return EndBuild(*state_, program, options,
                  target().clBuildProgram(program, count, devices, options, notify, user_data));
}

cl_int CallDecoder::clCompileProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                                     const char* options, cl_uint header_count,
                                     const cl_program* headers, const char** names,
                                     raw::ProgramCallback notify, void* user_data) {
  BeginBuild(*state_, program, notify);
  return EndBuild(*state_, program, options,
                  target().clCompileProgram(program, count, devices, options, header_count, headers,
                                            names, notify, user_data));
}

cl_program CallDecoder::clLinkProgram(cl_context context, cl_uint count,
                                      const cl_device_id* devices, const char* options,
                                      cl_uint input_count, const cl_program* inputs,
                                      raw::ProgramCallback notify, void* user_data,
                                      cl_int* errcode_ret) {
  BeginBuild(*state_, nullptr, notify);
  // The callback may use and retain the program before its handle is known here.
  if (notify != nullptr) {
    const Lock lock(state_->mutex);
    state_->lifetimes.ForgetReleased();
  }
  cl_program linked = target().clLinkProgram(context, count, devices, options, input_count, inputs,
                                             notify, user_data, errcode_ret);
  if (notify == nullptr) {
    Made(*state_, context, linked);
  } else {
    Unknown(*state_, linked);
  }
  EndBuild(*state_, linked, options, *errcode_ret);
  if (*errcode_ret != CL_SUCCESS) return linked;
  const Lock lock(state_->mutex);
  for (cl_program input : std::span(inputs, input_count)) state_->refusals.Linked(linked, input);
  return linked;
}

void* CallDecoder::clGetExtensionFunctionAddress(const char* name) {
  return HandOut(*state_, name, target().clGetExtensionFunctionAddress(name));
}

void* CallDecoder::clGetExtensionFunctionAddressForPlatform(cl_platform_id platform,
                                                            const char* name) {
  return HandOut(*state_, name, target().clGetExtensionFunctionAddressForPlatform(platform, name));
}

}  // namespace clrig::internal::check
