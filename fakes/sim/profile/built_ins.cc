// The built-in profiles, each as its differences from Defaults().

#include <memory>
#include <string>
#include <vector>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/sim/profile/binary_version.h"
#include "clrig/fakes/sim/profile/profile.h"
#include "fakes/sim/profile/internal/profile_data.h"

namespace clrig {
namespace internal::profile {
namespace {

constexpr uint64_t kBothQueueProperties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
constexpr uint64_t kIeeeFloat = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                                CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA |
                                CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
constexpr uint64_t kDeviceAtomics =
    CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
    CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
    CL_DEVICE_ATOMIC_SCOPE_DEVICE;

Source Strict() {
  return {
      .name = "strict",
      .stated = {
          {CL_DEVICE_NAME, "clrig strict"},
          {CL_DEVICE_EXTENSIONS,
           "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_fp64 "
           "cl_khr_3d_image_writes cl_khr_image2d_from_buffer cl_khr_depth_images "
           "cl_khr_srgb_image_writes cl_khr_icd "
           "cl_ext_device_fission cl_ext_migrate_memobject"},
          {CL_PLATFORM_HOST_TIMER_RESOLUTION, 1U},
          {CL_DEVICE_MAX_COMPUTE_UNITS, 8U},
          {CL_DEVICE_MAX_WORK_GROUP_SIZE, 256U},
          {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 32U},
          {CL_DEVICE_EXECUTION_CAPABILITIES, Number(CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL)},
          {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, kBothQueueProperties},
          {CL_DEVICE_PARTITION_PROPERTIES,
           Numbers{CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS,
                   CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN}},
          {CL_DEVICE_GLOBAL_MEM_SIZE, 32 * kGiB},
          {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 16 * kGiB},
          {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, Number(CL_READ_WRITE_CACHE)},
          {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, kMiB},
          {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, 64U},
          {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 4096U},
          {CL_DEVICE_SVM_CAPABILITIES, Number(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)},
          {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, kDeviceAtomics},
          {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, kDeviceAtomics | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM},
          {CL_DEVICE_IMAGE_SUPPORT, 1U},
          {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 64U},
          {CL_DEVICE_SINGLE_FP_CONFIG, kIeeeFloat},
      }};
}

// All that clrig serves.
Source Full() {
  Values stated = {
      {CL_DEVICE_NAME, "clrig full"},
      {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 2.0 clrig"},
      {CL_DEVICE_MAX_WORK_GROUP_SIZE, 1024U},
      {CL_DEVICE_LOCAL_MEM_SIZE, 64 * kKiB},
      {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 64 * kMiB},
      {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, 64 * kMiB},
  };
  stated.merge(Strict().stated);
  for (const std::string_view extension : ServedExtensions()) {
    if (!extension.starts_with("cles_")) SetExtension(stated, extension, true);
  }
  return {.name = "full", .stated = stated};
}

// It has a compiler and images, so that their minimum limits can be met.
Source Embedded() {
  return {.name = "embedded",
          .stated = {
              {CL_DEVICE_NAME, "clrig embedded"},
              {CL_DEVICE_PROFILE, "EMBEDDED_PROFILE"},
              {CL_DEVICE_MAX_PARAMETER_SIZE, 256U},
              {CL_DEVICE_PRINTF_BUFFER_SIZE, kKiB},
              {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, kKiB},
              {CL_DEVICE_MAX_CONSTANT_ARGS, 4U},
              {CL_DEVICE_LOCAL_MEM_SIZE, kKiB},
              {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 512U},
              {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, 64U},
              {CL_DEVICE_IMAGE_SUPPORT, 1U},
              {CL_DEVICE_MAX_READ_IMAGE_ARGS, 8U},
              {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 8U},
              {CL_DEVICE_IMAGE2D_MAX_WIDTH, 2048U},
              {CL_DEVICE_IMAGE2D_MAX_HEIGHT, 2048U},
              {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 2048U},
              {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 256U},
              {CL_DEVICE_MAX_SAMPLERS, 8U},
              {CL_DEVICE_SINGLE_FP_CONFIG, Number(CL_FP_ROUND_TO_NEAREST)},
          }};
}

Source Fpga() {
  return {.name = "fpga",
          .stated = {
              {CL_DEVICE_NAME, "clrig fpga"},
              {CL_DEVICE_TYPE, Number(CL_DEVICE_TYPE_ACCELERATOR)},
              {CL_DEVICE_EXTENSIONS, "cl_khr_icd cl_ext_migrate_memobject"},
              {CL_DEVICE_COMPILER_AVAILABLE, 0U},
              {CL_DEVICE_MAX_CLOCK_FREQUENCY, 300U},
              {CL_DEVICE_MAX_WORK_GROUP_SIZE, 256U},
              {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, kBothQueueProperties},
              {CL_DEVICE_GLOBAL_MEM_SIZE, 16 * kGiB},
              {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 4 * kGiB},
              {CL_DEVICE_LOCAL_MEM_SIZE, 16 * kKiB},
              {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 32768U},
          }};
}

Source Cpu() {
  Values stated = {
      {CL_DEVICE_NAME, "clrig cpu"},
      {CL_DEVICE_TYPE, Number(CL_DEVICE_TYPE_CPU)},
      {CL_DEVICE_MAX_CLOCK_FREQUENCY, 3000U},
      {CL_DEVICE_MAX_WORK_GROUP_SIZE, 4096U},
      {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 8U},
      {CL_DEVICE_LOCAL_MEM_TYPE, Number(CL_GLOBAL)},
      {CL_DEVICE_LOCAL_MEM_SIZE, 256 * kKiB},
      {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024U},
      {CL_DEVICE_HOST_UNIFIED_MEMORY, 1U},
  };
  stated.merge(Strict().stated);
  return {.name = "cpu", .stated = stated, .zero_copy = true};
}

// A plain discrete GPU: what a host needs beyond this, many cards lack.
Source OpenCl12() {
  return {.name = "opencl-1.2",
          .stated = {
              {CL_DEVICE_NAME, "clrig opencl-1.2"},
              {CL_DEVICE_VERSION, "OpenCL 1.2 clrig"},
              {CL_DEVICE_EXTENSIONS, "cl_khr_fp64 cl_khr_icd"},
              {CL_DEVICE_MAX_COMPUTE_UNITS, 8U},
              {CL_DEVICE_MAX_WORK_GROUP_SIZE, 256U},
              {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 32U},
              {CL_DEVICE_GLOBAL_MEM_SIZE, 4 * kGiB},
              {CL_DEVICE_MAX_MEM_ALLOC_SIZE, kGiB},
              {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, Number(CL_READ_WRITE_CACHE)},
              {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, kMiB},
              {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, 64U},
              {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 4096U},
              {CL_DEVICE_IMAGE_SUPPORT, 1U},
              {CL_DEVICE_SINGLE_FP_CONFIG, kIeeeFloat},
          }};
}

// A test holds this to testdata/devices/nvidia-h100.*.
Source NvidiaH100() {
  return {.name = "nvidia-h100",
          .stated =
              {
                  {CL_PLATFORM_NAME, "NVIDIA CUDA"},
                  {CL_PLATFORM_VENDOR, "NVIDIA Corporation"},
                  {CL_PLATFORM_VERSION, "OpenCL 3.0 CUDA 13.0.100"},
                  {CL_DEVICE_NAME, "NVIDIA H100 80GB HBM3"},
                  {CL_DEVICE_VENDOR, "NVIDIA Corporation"},
                  {CL_DEVICE_VENDOR_ID, 0x10deU},
                  {CL_DEVICE_VERSION, "OpenCL 3.0 CUDA"},
                  {CL_DRIVER_VERSION, internal::DriverVersion("580.178.04")},
                  {CL_DEVICE_EXTENSIONS,
                   "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_fp64 "
                   "cl_khr_3d_image_writes cl_khr_icd"},
                  {CL_DEVICE_MAX_COMPUTE_UNITS, 132U},
                  {CL_DEVICE_MAX_CLOCK_FREQUENCY, 1980U},
                  {CL_DEVICE_MAX_WORK_GROUP_SIZE, 1024U},
                  {CL_DEVICE_MAX_WORK_ITEM_SIZES, Numbers{1024, 1024, 64}},
                  {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 32U},
                  {CL_DEVICE_MAX_PARAMETER_SIZE, 32764U},
                  {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, kBothQueueProperties},
                  {CL_DEVICE_PROFILING_TIMER_RESOLUTION, 1000U},
                  {CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, 0U},
                  {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 1U},
                  {CL_DEVICE_GLOBAL_MEM_SIZE, Number(85'017'493'504)},
                  {CL_DEVICE_MAX_MEM_ALLOC_SIZE, Number(21'254'373'376)},
                  {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, Number(CL_READ_WRITE_CACHE)},
                  {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 4'325'376U},
                  {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, 128U},
                  {CL_DEVICE_MAX_CONSTANT_ARGS, 9U},
                  {CL_DEVICE_LOCAL_MEM_SIZE, 48 * kKiB},
                  {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 4096U},
                  {CL_DEVICE_ERROR_CORRECTION_SUPPORT, 1U},
                  {CL_DEVICE_SVM_CAPABILITIES, Number(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)},
                  {CL_DEVICE_IMAGE_SUPPORT, 1U},
                  {CL_DEVICE_MAX_READ_IMAGE_ARGS, 256U},
                  {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 32U},
                  {CL_DEVICE_IMAGE2D_MAX_WIDTH, 32768U},
                  {CL_DEVICE_IMAGE2D_MAX_HEIGHT, 32768U},
                  {CL_DEVICE_IMAGE3D_MAX_WIDTH, 16384U},
                  {CL_DEVICE_IMAGE3D_MAX_HEIGHT, 16384U},
                  {CL_DEVICE_IMAGE3D_MAX_DEPTH, 16384U},
                  {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 268'435'456U},
                  {CL_DEVICE_MAX_SAMPLERS, 32U},
                  {CL_DEVICE_SINGLE_FP_CONFIG, kIeeeFloat},
              },
          .lockstep_width = 32};
}

// An Alveo U250, with the answers of XRT 2022.1's source. docs/xrt.md lists where they differ.
Source XilinxU250() {
  return {.name = "xilinx-u250",
          .stated =
              {
                  {CL_PLATFORM_NAME, "Xilinx"},
                  {CL_PLATFORM_VENDOR, "Xilinx"},
                  {CL_DEVICE_NAME, "xilinx_u250_gen3x16_xdma_4_1_202210_1"},
                  {CL_DEVICE_VENDOR, "Xilinx"},
                  {CL_DEVICE_TYPE, Number(CL_DEVICE_TYPE_ACCELERATOR)},
                  // XRT says 1.0, and serves the calls of 1.2.
                  {CL_PLATFORM_VERSION, "OpenCL 1.2"},
                  {CL_DEVICE_VERSION, "OpenCL 1.2"},
                  {CL_DEVICE_COMPILER_AVAILABLE, 0U},
                  {CL_DEVICE_MAX_CLOCK_FREQUENCY, 300U},
                  {CL_DEVICE_MAX_WORK_GROUP_SIZE, 4096U},
                  {CL_DEVICE_MAX_PARAMETER_SIZE, 2 * kKiB},
                  {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, kBothQueueProperties},
                  {CL_DEVICE_GLOBAL_MEM_SIZE, 64 * kGiB},
                  {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 4 * kGiB},
                  {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, 64U},
                  {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 4 * kMiB},
                  // XRT says 16 KiB, and holds no kernel to it: the chip's RAM is the limit.
                  {CL_DEVICE_LOCAL_MEM_SIZE, 16 * kMiB},
                  {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 32768U},
                  {CL_DEVICE_ERROR_CORRECTION_SUPPORT, 1U},
                  {CL_DEVICE_HOST_UNIFIED_MEMORY, 1U},
                  {CL_DEVICE_IMAGE_SUPPORT, 1U},
                  {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 8U},
                  {CL_DEVICE_IMAGE2D_MAX_WIDTH, 8192U},
                  {CL_DEVICE_IMAGE2D_MAX_HEIGHT, 8192U},
              },
          .fpga = {.builds_at_creation = true,
                   .one_binary_at_a_time = true,
                   .refuses_sources = true,
                   .compute_units = true,
                   .lasting_maps = true,
                   .explicit_migration = true,
                   .banks = {"DDR[0]", "DDR[1]", "DDR[2]", "DDR[3]", "PLRAM[0]", "PLRAM[1]",
                             "PLRAM[2]", "PLRAM[3]", "HOST[0]"}}};
}

// Built on first use and never destroyed: a program's global destructors may still need it.
template <Source (*kMake)()>
const std::shared_ptr<const ProfileData>& Once() {
  static const auto* const kData =
      new std::shared_ptr(std::make_shared<const ProfileData>(kMake()));
  return *kData;
}

struct Entry {
  std::string_view name;
  const std::shared_ptr<const ProfileData>& (*get)();
};

constexpr Entry kBuiltIns[] = {
    {"strict", Once<Strict>},
    {"full", Once<Full>},
    {"embedded", Once<Embedded>},
    {"fpga", Once<Fpga>},
    {"cpu", Once<Cpu>},
    {"opencl-1.2", Once<OpenCl12>},
    {"nvidia-h100", Once<NvidiaH100>},
    {"xilinx-u250", Once<XilinxU250>},
};

}  // namespace

const std::shared_ptr<const ProfileData>& BuiltInData(std::string_view name) {
  for (const Entry& entry : kBuiltIns) {
    if (entry.name == name) return entry.get();
  }
  throw ProfileError("no built-in device is named " + Quote(name) + "; there are " +
                     Join(Profile::BuiltInNames(), ", "));
}

}  // namespace internal::profile

std::vector<std::string> Profile::BuiltInNames() {
  std::vector<std::string> names;
  for (const auto& entry : internal::profile::kBuiltIns) names.emplace_back(entry.name);
  return names;
}

}  // namespace clrig
