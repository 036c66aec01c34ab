#include "clrig/tests/contract/host.h"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "clrig/runtime/error_codes.h"
#include "fakes/gtest/internal/settings.h"

namespace clrig::contract {
namespace {

template <class Raw, cl_int (Api::*kRelease)(Raw)>
cl_int ReleaseAs(Api& api, void* handle) {
  return (api.*kRelease)(static_cast<Raw>(handle));
}

// Each call's queries have a block of numbers to themselves.
cl_int Query(Api& api, Subject subject, cl_uint query, size_t size, void* value, size_t* size_ret) {
  const auto ask = [&]<class Raw, class... Rest>(cl_int (Api::*call)(Raw, Rest...), auto... more) {
    return (api.*call)(static_cast<Raw>(subject.handle), more..., query, size, value, size_ret);
  };
  if (query < CL_DEVICE_TYPE) return ask(&Api::clGetPlatformInfo);
  if (query < CL_CONTEXT_REFERENCE_COUNT || query > CL_PROFILING_COMMAND_COMPLETE)
    return ask(&Api::clGetDeviceInfo);
  if (query < CL_QUEUE_CONTEXT) return ask(&Api::clGetContextInfo);
  if (query < CL_MEM_TYPE) return ask(&Api::clGetCommandQueueInfo);
  if (query < CL_IMAGE_FORMAT) return ask(&Api::clGetMemObjectInfo);
  if (query < CL_SAMPLER_REFERENCE_COUNT) return ask(&Api::clGetImageInfo);
  if (query < CL_PROGRAM_REFERENCE_COUNT) return ask(&Api::clGetSamplerInfo);
  if (query < CL_PROGRAM_BUILD_STATUS) return ask(&Api::clGetProgramInfo);
  if (query < CL_KERNEL_FUNCTION_NAME) return ask(&Api::clGetProgramBuildInfo, subject.device);
  if (query < CL_KERNEL_ARG_ADDRESS_QUALIFIER) return ask(&Api::clGetKernelInfo);
  if (query < CL_KERNEL_WORK_GROUP_SIZE) return ask(&Api::clGetKernelArgInfo, subject.index);
  if (query < CL_EVENT_COMMAND_QUEUE) return ask(&Api::clGetKernelWorkGroupInfo, subject.device);
  if (query < CL_PROFILING_COMMAND_QUEUED) return ask(&Api::clGetEventInfo);
  return ask(&Api::clGetEventProfilingInfo);
}

void FailAt(Where where, const std::string& message) {
  ADD_FAILURE_AT(where.file_name(), static_cast<int>(where.line())) << message;
}

}  // namespace

Bytes Ramp(size_t size, uint8_t first) {
  Bytes bytes(size);
  std::iota(bytes.begin(), bytes.end(), first);
  return bytes;
}

Code OrPocl(cl_int specified, cl_int pocl) {
  Code code(specified);
  code.pocl = pocl;
  return code;
}

void Log::Add(cl_int entry) {
  const std::lock_guard lock(mutex_);
  entries_.push_back(entry);
  added_.notify_all();
}

Ints Log::Await(size_t count) const {
  std::unique_lock lock(mutex_);
  added_.wait_for(lock, std::chrono::seconds(20), [&] { return entries_.size() >= count; });
  return entries_;
}

void Host::Open(Rig& rig) {
  opened_ = &rig;
  cl = &rig.api();
  Ok(cl->clGetPlatformIDs(1, &platform, nullptr));
  cl_uint count = 0;
  Ok(cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count));
  devices.resize(count);
  Ok(cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr));
  device = devices.at(0);
  context = NewContext();
  queue = NewQueue();
  rig.DefineKernel(
      "scale",
      [](NDRange range, std::span<const cl_int> in, std::span<cl_int> out, cl_int factor) {
        for (size_t i = range.offset()[0]; i < range.offset()[0] + range.global()[0]; ++i)
          out[i] = in[i] * factor;
      },
      {.argument_names = {"in", "out", "factor"}});
}

void Host::Close() {
  if (opened_ == nullptr) return;
  for (cl_event event : std::exchange(events_, {})) {
    if (event != nullptr) Ok(cl->clReleaseEvent(event));
  }
  while (!owned_.empty()) Release(owned_.back().handle);
  if (!opened_->simulated()) return;
  EXPECT_EQ(opened_->simulator().HeldObjects(), std::vector<std::string>());
}

bool Host::UnlessPocl(const char* departure) const {
  if (!opened_->simulated()) testing::Test::RecordProperty(departure, "POCL");
  return opened_->simulated();
}

bool Host::Lacks(bool present) const {
  if (!present && opened_->simulated()) {
    EXPECT_NE(opened_->simulator().options().devices[0].name(), "strict");
  }
  return !present;
}

bool Host::HasImages() const { return Info<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) == CL_TRUE; }

bool Host::HasSvm() const { return Info<cl_bitfield>(device, CL_DEVICE_SVM_CAPABILITIES) != 0; }

bool Host::HasCompiler() const {
  return Info<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_TRUE;
}

bool Host::HasOutOfOrderQueues() const {
  return (Info<cl_bitfield>(device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) &
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

bool Host::HasNativeKernels() const {
  return (Info<cl_bitfield>(device, CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) != 0;
}

bool Host::HasSubDevices() const {
  return Info<cl_uint>(device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) >= 2;
}

bool Host::HasExtension(const std::string& name) const {
  return (" " + Text(device, CL_DEVICE_EXTENSIONS) + " ").find(" " + name + " ") !=
         std::string::npos;
}

size_t Host::SubBufferAlignment() const {
  return Info<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
}

void Host::Expect(Code expected, cl_int code, Where where) const {
  const bool simulated = opened_->simulated();
  if (code == expected.specified || (!simulated && code == expected.pocl)) return;
  FailAt(where,
         "expected " + ErrorName(expected.specified) + ", got " + ErrorName(code) +
             (simulated && code != CL_SUCCESS ? "\n" + opened_->simulator().LastRefusal() : ""));
}

void Host::Expect(Code expected, const void* result, Where where) {
  const cl_int code = std::exchange(error, kUnknown);
  Expect(expected, code, where);
  if ((result != nullptr) != (code == CL_SUCCESS))
    FailAt(where, "the result does not go with " + ErrorName(code));
}

void Host::RequireResult(const void* result, Where where) {
  Expect(CL_SUCCESS, result, where);
  if (result == nullptr) throw std::runtime_error("the test cannot go on");
}

void Host::Release(void* handle) {
  const auto found = std::ranges::find(owned_, handle, &Owned::handle);
  ASSERT_TRUE(found != owned_.end());
  Ok(found->release(*cl, handle));
  owned_.erase(found);
}

Host::Releaser Host::ReleaserOf(cl_device_id /*handle*/) {
  return ReleaseAs<cl_device_id, &Api::clReleaseDevice>;
}
Host::Releaser Host::ReleaserOf(cl_context /*handle*/) {
  return ReleaseAs<cl_context, &Api::clReleaseContext>;
}
Host::Releaser Host::ReleaserOf(cl_command_queue /*handle*/) {
  return ReleaseAs<cl_command_queue, &Api::clReleaseCommandQueue>;
}
Host::Releaser Host::ReleaserOf(cl_mem /*handle*/) {
  return ReleaseAs<cl_mem, &Api::clReleaseMemObject>;
}
Host::Releaser Host::ReleaserOf(cl_sampler /*handle*/) {
  return ReleaseAs<cl_sampler, &Api::clReleaseSampler>;
}
Host::Releaser Host::ReleaserOf(cl_program /*handle*/) {
  return ReleaseAs<cl_program, &Api::clReleaseProgram>;
}
Host::Releaser Host::ReleaserOf(cl_kernel /*handle*/) {
  return ReleaseAs<cl_kernel, &Api::clReleaseKernel>;
}
Host::Releaser Host::ReleaserOf(cl_event /*handle*/) {
  return ReleaseAs<cl_event, &Api::clReleaseEvent>;
}

Bytes Host::InfoBytes(Subject subject, cl_uint query, Where where) const {
  size_t size = 0;
  Ok(Query(*cl, subject, query, 0, nullptr, &size), where);
  constexpr uint8_t kUntouched = 0xEE;
  Bytes bytes(size + 1, kUntouched);
  if (size > 0)
    Expect(CL_INVALID_VALUE, Query(*cl, subject, query, size - 1, bytes.data(), nullptr), where);
  size_t reported = kUnknown;
  Ok(Query(*cl, subject, query, bytes.size(), bytes.data(), &reported), where);
  if (reported != size || bytes.back() != kUntouched) FailAt(where, "the answer's size varies");
  bytes.pop_back();
  return bytes;
}

std::string Host::Text(Subject subject, cl_uint query, Where where) const {
  const Bytes bytes = InfoBytes(subject, query, where);
  const auto end = std::ranges::find(bytes, 0);
  if (bytes.end() - end != 1) FailAt(where, "the text does not end with its only NUL");
  return {bytes.begin(), end};
}

void Host::ReadInfo(Subject subject, cl_uint query, void* value, size_t size, Where where) const {
  const Bytes bytes = InfoBytes(subject, query, where);
  if (bytes.size() == size) {
    std::memcpy(value, bytes.data(), size);
  } else {
    FailAt(where, "the answer has " + std::to_string(bytes.size()) + " bytes");
  }
}

void Host::CompareInfo(Subject subject, cl_uint query, const void* value, size_t size,
                       Where where) const {
  const auto* const first = static_cast<const uint8_t*>(value);
  const Bytes expected(first, first + size);
  const Bytes bytes = InfoBytes(subject, query, where);
  const auto print = [](const Bytes& list) {
    return testing::PrintToString(Ints(list.begin(), list.end()));
  };
  if (bytes != expected)
    FailAt(where, "expected bytes " + print(expected) + ", got " + print(bytes));
}

cl_int Host::Ask(Subject subject, cl_uint query) const {
  Bytes room(4096);
  return Query(*cl, subject, query, room.size(), room.data(), nullptr);
}

cl_context Host::NewContext() {
  return Own(
      cl->clCreateContext(nullptr, devices.size(), devices.data(), nullptr, nullptr, &error));
}

cl_command_queue Host::NewQueue(cl_command_queue_properties properties) {
  return Own(cl->clCreateCommandQueue(context, device, properties, &error));
}

cl_event Host::NewUserEvent() { return Own(cl->clCreateUserEvent(context, &error)); }

cl_mem Host::NewBuffer(size_t size, cl_mem_flags flags) {
  return Own(cl->clCreateBuffer(context, flags, size, nullptr, &error));
}

cl_mem Host::BufferOf(Bytes bytes, cl_mem_flags flags) {
  return Own(cl->clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data(),
                                &error));
}

cl_mem Host::BufferOfInts(Ints values) {
  return Own(cl->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(cl_int),
                                values.data(), &error));
}

cl_mem Host::SubBuffer(cl_mem parent, size_t origin, size_t size, cl_mem_flags flags) {
  const cl_buffer_region region = {origin, size};
  return Own(cl->clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &error));
}

cl_mem Host::NewImage(const cl_image_desc& desc, cl_mem_flags flags, void* host,
                      const cl_image_format& format) {
  return Own(cl->clCreateImage(context, flags, &format, &desc, host, &error));
}

Bytes Host::Read(cl_mem buffer) const {
  Bytes bytes(Info<size_t>(buffer, CL_MEM_SIZE));
  Ok(cl->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes.size(), bytes.data(), NO_EVENTS));
  return bytes;
}

Ints Host::ReadInts(cl_mem buffer) const {
  const Bytes bytes = Read(buffer);
  Ints values(bytes.size() / sizeof(cl_int));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(cl_int));
  return values;
}

Bytes Host::ReadImage(cl_mem image, Xyz region) const {
  Bytes bytes(region.x * region.y * region.z * Info<size_t>(image, CL_IMAGE_ELEMENT_SIZE));
  Ok(cl->clEnqueueReadImage(queue, image, CL_TRUE, Xyz{}, region, 0, 0, bytes.data(), NO_EVENTS));
  return bytes;
}

std::vector<cl_image_format> Host::SupportedFormats(cl_mem_flags flags,
                                                    cl_mem_object_type type) const {
  cl_uint count = 0;
  Ok(cl->clGetSupportedImageFormats(context, flags, type, 0, nullptr, &count));
  std::vector<cl_image_format> formats(count);
  Ok(cl->clGetSupportedImageFormats(context, flags, type, count, formats.data(), nullptr));
  return formats;
}

cl_program Host::FromSource(const char* source) {
  return Own(cl->clCreateProgramWithSource(context, 1, &source, nullptr, &error));
}

cl_program Host::Build(const char* source, const char* options) {
  cl_program program = nullptr;
  if (HasCompiler()) {
    program = FromSource(source);
  } else {
    opened_->simulator().DefineBinary(source);
    const size_t length = std::strlen(source);
    const auto* binary = reinterpret_cast<const unsigned char*>(source);
    program =
        Own(cl->clCreateProgramWithBinary(context, 1, &device, &length, &binary, nullptr, &error));
  }
  Ok(cl->clBuildProgram(program, 0, nullptr, options, nullptr, nullptr));
  return program;
}

cl_kernel Host::NewKernel(cl_program program, const char* name) {
  return Own(cl->clCreateKernel(program, name, &error));
}

cl_int Host::Launch(cl_kernel kernel, size_t items) const {
  return cl->clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, NO_EVENTS);
}

cl_kernel Host::Scale(cl_mem in, cl_mem out, cl_int factor) {
  cl_kernel kernel = NewKernel(Build(kScaleSource), "scale");
  SetArguments(kernel, in, out, factor);
  return kernel;
}

cl_image_desc Describe(cl_mem_object_type type, Xyz extent, size_t row_pitch, size_t slice_pitch,
                       cl_mem parent) {
  cl_image_desc desc{};
  desc.image_type = type;
  desc.image_width = extent.x;
  (type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? desc.image_array_size : desc.image_height) = extent.y;
  (type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? desc.image_array_size : desc.image_depth) = extent.z;
  desc.image_row_pitch = row_pitch;
  desc.image_slice_pitch = slice_pitch;
  desc.buffer = parent;
  return desc;
}

void ContractTest::SetUp() {
  BackendTest::SetUp();
  if (!IsSkipped() && !HasFatalFailure()) Open(rig());
}

void ImageTest::SetUp() {
  ContractTest::SetUp();
  if (IsSkipped() || HasFatalFailure()) return;
  NEEDS(HasImages());
}

Rig& SimulatedTest::Simulate(std::vector<Profile> profiles) {
  rig_ = std::make_unique<Rig>(
      SimulatorOptions{.devices = std::move(profiles),
                       .schedule = internal::ChosenSchedule().value_or(Schedule())},
      CheckOptions{.enabled = false});
  Open(*rig_);
  return *rig_;
}

}  // namespace clrig::contract
