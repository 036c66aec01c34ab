#include "fakes/engine/llvm/helper/launcher.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <thread>
#include <utility>

#include "clrig/fakes/base/codec.h"
#include "fakes/engine/llvm/helper/faults.h"
#include "fakes/engine/llvm/helper/local_memory.h"

namespace clrig::internal::helper {
namespace {

// Standard output is a file of the helper's own.
std::string TakeOutput() {
  const off_t size = lseek(STDOUT_FILENO, 0, SEEK_CUR);
  if (size <= 0) return "";
  std::string text(static_cast<size_t>(size), '\0');
  text.resize(
      static_cast<size_t>(std::max<ssize_t>(0, pread(STDOUT_FILENO, text.data(), text.size(), 0))));
  lseek(STDOUT_FILENO, 0, SEEK_SET);
  return text;
}

}  // namespace

Launcher::Launcher(const Pocl& pocl, bool all_cores, std::chrono::milliseconds shortest_limit)
    : pocl_(pocl),
      cl_(*pocl.cl),
      all_cores_(all_cores),
      max_group_size_(
          Query<size_t>(cl_.clGetDeviceInfo, pocl.device, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
      max_local_bytes_(
          Query<cl_ulong>(cl_.clGetDeviceInfo, pocl.device, CL_DEVICE_LOCAL_MEM_SIZE)) {
  if (shortest_limit.count() > 0)
    std::thread([this, shortest_limit] { Watch(shortest_limit); }).detach();
}

std::string Launcher::Run(cl_kernel kernel, const LaunchRequest& request) {
  WithdrawLocalMemory();
  images_.clear();
  samplers_.clear();
  RequireWithinLimits(request);
  views_.Map(request.regions, mapped_);
  for (cl_uint i = 0; i < request.arguments.size(); ++i)
    SetArgument(kernel, i, request.arguments[i]);
  SetRunningViews(&mapped_);
  const cl_int code = Execute(kernel, request);
  SetRunningViews(nullptr);
  WithdrawLocalMemory();
  Check(code, "the launch");
  return TakeOutput();
}

void Launcher::RequireWithinLimits(const LaunchRequest& request) const {
  for (size_t i = 0; i < request.dimensions; ++i) {
    if (request.global[i] % request.local[i] != 0)
      throw std::runtime_error("POCL runs only whole work-groups");
  }
  if (request.local[0] * request.local[1] * request.local[2] > max_group_size_) {
    throw std::runtime_error("POCL runs work-groups of at most " + std::to_string(max_group_size_));
  }
  uint64_t local_bytes = 0;
  for (const LaunchArgument& argument : request.arguments)
    local_bytes += argument.kind == LaunchArgument::Kind::kLocal ? argument.size : 0;
  if (all_cores_ && local_bytes > max_local_bytes_) {
    throw std::runtime_error("on all cores POCL has only " + std::to_string(max_local_bytes_) +
                             " bytes of local memory");
  }
}

void Launcher::SetArgument(cl_kernel kernel, cl_uint index, const LaunchArgument& argument) {
  const auto memory = [&] { return mapped_.at(argument.region).start + argument.offset; };
  const auto set = [&](size_t size, const void* value) {
    Check(cl_.clSetKernelArg(kernel, index, size, value), "an argument");
  };
  std::string_view value = argument.value;
  switch (argument.kind) {
    case LaunchArgument::Kind::kValue:
      set(value.size(), value.data());
      break;
    case LaunchArgument::Kind::kNull:
    case LaunchArgument::Kind::kPointer:
      // A bare pointer needs no object, and has no limit on its size.
      Check(cl_.clSetKernelArgSVMPointer(
                kernel, index, argument.kind == LaunchArgument::Kind::kNull ? nullptr : memory()),
            "a buffer");
      break;
    case LaunchArgument::Kind::kLocal:
      set(all_cores_ ? argument.size : OfferLocalMemory(memory(), argument.size), nullptr);
      break;
    case LaunchArgument::Kind::kImage: {
      cl_mem image = NewImage(Decoded<ImageInfo>(value), memory(), argument.size);
      set(sizeof(cl_mem), &image);
      break;
    }
    case LaunchArgument::Kind::kSampler: {
      const auto info = Decoded<SamplerInfo>(value);
      cl_int code = CL_SUCCESS;
      cl_sampler sampler = cl_.clCreateSampler(pocl_.context, info.normalized_coords,
                                               info.addressing_mode, info.filter_mode, &code);
      Check(code, "a sampler");
      samplers_.emplace_back(sampler, cl_.clReleaseSampler);
      set(sizeof(cl_sampler), &sampler);
      break;
    }
  }
}

cl_mem Launcher::NewImage(const ImageInfo& info, std::byte* pixels, size_t size) {
  cl_image_desc shape{};
  shape.image_type = static_cast<cl_mem_object_type>(info.type);
  shape.image_width = info.extent[0];
  cl_int code = CL_SUCCESS;
  switch (info.type) {
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
      shape.buffer = cl_.clCreateBuffer(pocl_.context, CL_MEM_USE_HOST_PTR, size, pixels, &code);
      Check(code, "an image's buffer");
      images_.emplace_back(shape.buffer, cl_.clReleaseMemObject);
      pixels = nullptr;
      break;
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      shape.image_array_size = info.extent[1];
      shape.image_row_pitch = shape.image_slice_pitch = info.row_step;
      break;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
    case CL_MEM_OBJECT_IMAGE3D:
      (info.type == CL_MEM_OBJECT_IMAGE3D ? shape.image_depth : shape.image_array_size) =
          info.extent[2];
      shape.image_slice_pitch = info.slice_step;
      [[fallthrough]];
    case CL_MEM_OBJECT_IMAGE2D:
      shape.image_height = info.extent[1];
      shape.image_row_pitch = info.row_step;
      break;
    default:
      break;
  }
  const cl_image_format format{info.order, info.data_type};
  cl_mem image = cl_.clCreateImage(pocl_.context, pixels == nullptr ? 0 : CL_MEM_USE_HOST_PTR,
                                   &format, &shape, pixels, &code);
  Check(code, "an image of this format and size");
  return images_.emplace_back(image, cl_.clReleaseMemObject).get();
}

cl_int Launcher::Execute(cl_kernel kernel, const LaunchRequest& request) {
  {
    const std::lock_guard lock(mutex_);
    ++launches_;
    time_limit_ = std::chrono::milliseconds(request.time_limit_ms);
    launching_ = true;
  }
  cl_int code =
      cl_.clEnqueueNDRangeKernel(pocl_.queue, kernel, request.dimensions, request.offset.data(),
                                 request.global.data(), request.local.data(), 0, nullptr, &event_);
  if (code == CL_SUCCESS) code = cl_.clFinish(pocl_.queue);
  const std::lock_guard lock(mutex_);
  launching_ = false;
  if (event_ != nullptr) cl_.clReleaseEvent(std::exchange(event_, nullptr));
  return code;
}

// Counts ticks and not time, so that a suspended process is not taken for a slow kernel.
void Launcher::Watch(std::chrono::milliseconds shortest_limit) {
  const auto tick = std::min(shortest_limit, std::chrono::milliseconds(100));
  std::chrono::milliseconds running_for{};
  uint64_t watched = 0;
  while (true) {
    std::this_thread::sleep_for(tick);
    const std::lock_guard lock(mutex_);
    cl_event event = launching_ ? std::atomic_ref(event_).load() : nullptr;
    // Until the event is running POCL is compiling, which does not count.
    if (event == nullptr ||
        Query<cl_int>(cl_.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) != CL_RUNNING) {
      continue;
    }
    running_for = watched == launches_ ? running_for + tick : std::chrono::milliseconds();
    watched = launches_;
    if (running_for >= time_limit_) Die({.cause = Fault::Cause::kTimeLimit});
  }
}

}  // namespace clrig::internal::helper
