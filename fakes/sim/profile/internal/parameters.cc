#include "fakes/sim/profile/internal/parameters.h"

#include <algorithm>
#include <initializer_list>
#include <type_traits>

#include "clrig/runtime/internal/info_parameters.h"

namespace clrig::internal::profile {
namespace {

#define CLRIG_SYMBOL(constant, label) (Symbol{constant, #constant, label})

constexpr Symbol kTypes[] = {
    CLRIG_SYMBOL(CL_DEVICE_TYPE_DEFAULT, "Default"),
    CLRIG_SYMBOL(CL_DEVICE_TYPE_CPU, "CPU"),
    CLRIG_SYMBOL(CL_DEVICE_TYPE_GPU, "GPU"),
    CLRIG_SYMBOL(CL_DEVICE_TYPE_ACCELERATOR, "Accelerator"),
    CLRIG_SYMBOL(CL_DEVICE_TYPE_CUSTOM, "Custom"),
};
constexpr Symbol kFloatingPoint[] = {
    CLRIG_SYMBOL(CL_FP_DENORM, "Denormals"),
    CLRIG_SYMBOL(CL_FP_INF_NAN, "Infinity and NANs"),
    CLRIG_SYMBOL(CL_FP_ROUND_TO_NEAREST, "Round to nearest"),
    CLRIG_SYMBOL(CL_FP_ROUND_TO_ZERO, "Round to zero"),
    CLRIG_SYMBOL(CL_FP_ROUND_TO_INF, "Round to infinity"),
    CLRIG_SYMBOL(CL_FP_FMA, "IEEE754-2008 fused multiply-add"),
    CLRIG_SYMBOL(CL_FP_SOFT_FLOAT, "Support is emulated in software"),
    CLRIG_SYMBOL(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
                 "Correctly-rounded divide and sqrt operations"),
};
constexpr Symbol kCacheTypes[] = {
    CLRIG_SYMBOL(CL_NONE, "None"),
    CLRIG_SYMBOL(CL_READ_ONLY_CACHE, "Read-Only"),
    CLRIG_SYMBOL(CL_READ_WRITE_CACHE, "Read/Write"),
};
constexpr Symbol kLocalMemoryTypes[] = {
    CLRIG_SYMBOL(CL_NONE, "None"),
    CLRIG_SYMBOL(CL_LOCAL, "Local"),
    CLRIG_SYMBOL(CL_GLOBAL, "Global"),
};
constexpr Symbol kExecution[] = {
    CLRIG_SYMBOL(CL_EXEC_KERNEL, "Run OpenCL kernels"),
    CLRIG_SYMBOL(CL_EXEC_NATIVE_KERNEL, "Run native kernels"),
};
constexpr Symbol kQueueProperties[] = {
    CLRIG_SYMBOL(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "Out-of-order execution"),
    CLRIG_SYMBOL(CL_QUEUE_PROFILING_ENABLE, "Profiling"),
};
constexpr Symbol kPartitions[] = {
    CLRIG_SYMBOL(CL_NONE, "None"),
    CLRIG_SYMBOL(CL_DEVICE_PARTITION_EQUALLY, "equally"),
    CLRIG_SYMBOL(CL_DEVICE_PARTITION_BY_COUNTS, "by counts"),
    CLRIG_SYMBOL(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, "by affinity domain"),
};
constexpr Symbol kDomains[] = {
    CLRIG_SYMBOL(CL_DEVICE_AFFINITY_DOMAIN_NUMA, "NUMA"),
    CLRIG_SYMBOL(CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, "L4 cache"),
    CLRIG_SYMBOL(CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, "L3 cache"),
    CLRIG_SYMBOL(CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, "L2 cache"),
    CLRIG_SYMBOL(CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, "L1 cache"),
    CLRIG_SYMBOL(CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, "next partitionable"),
};
constexpr Symbol kSvm[] = {
    CLRIG_SYMBOL(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "Coarse-grained buffer sharing"),
    CLRIG_SYMBOL(CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "Fine-grained buffer sharing"),
    CLRIG_SYMBOL(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "Fine-grained system sharing"),
    CLRIG_SYMBOL(CL_DEVICE_SVM_ATOMICS, "Atomics"),
};
constexpr Symbol kAtomics[] = {
    CLRIG_SYMBOL(CL_DEVICE_ATOMIC_ORDER_RELAXED, "relaxed"),
    CLRIG_SYMBOL(CL_DEVICE_ATOMIC_ORDER_ACQ_REL, "acquire/release"),
    CLRIG_SYMBOL(CL_DEVICE_ATOMIC_ORDER_SEQ_CST, "sequentially-consistent"),
    CLRIG_SYMBOL(CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM, "work-item scope"),
    CLRIG_SYMBOL(CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, "work-group scope"),
    CLRIG_SYMBOL(CL_DEVICE_ATOMIC_SCOPE_DEVICE, "device scope"),
    CLRIG_SYMBOL(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, "all-devices scope"),
};
constexpr Symbol kDeviceEnqueue[] = {
    CLRIG_SYMBOL(CL_DEVICE_QUEUE_SUPPORTED, "supported"),
    CLRIG_SYMBOL(CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT, "replaceable default queue"),
};

#undef CLRIG_SYMBOL

template <class T>
Parameter Typed(cl_uint id, std::string_view name, std::string_view type) {
  if constexpr (std::is_same_v<T, std::string>) {
    return {.id = id, .name = name, .kind = Kind::kText, .width = 1};
  } else if constexpr (std::is_same_v<T, std::vector<cl_name_version>>) {
    return {
        .id = id, .name = name, .kind = Kind::kVersionedNames, .width = sizeof(cl_name_version)};
  } else if constexpr (std::is_scalar_v<T>) {
    // Only its spelling tells cl_bool from cl_uint.
    if (type == "cl_bool") {
      return {.id = id, .name = name, .kind = Kind::kBool, .width = sizeof(T), .most = 1};
    }
    const uint64_t most = sizeof(T) == sizeof(cl_uint) ? CL_UINT_MAX : kGiB * kMiB;
    return {.id = id, .name = name, .width = sizeof(T), .most = most};
  } else {
    return {.id = id,
            .name = name,
            .kind = Kind::kNumbers,
            .width = sizeof(typename T::value_type),
            .most = CL_UINT_MAX};
  }
}

std::vector<Parameter> MakeParameters() {
#define CLRIG_TYPED(parameter, Type) Typed<Type>(parameter, #parameter, #Type),
  // clang-format off
  std::vector<Parameter> all = {
      CLRIG_PLATFORM_PARAMETERS(CLRIG_TYPED)
      CLRIG_TYPED(CL_PLATFORM_ICD_SUFFIX_KHR, std::string)
      CLRIG_DEVICE_PARAMETERS(CLRIG_TYPED)
      CLRIG_TYPED(CL_DEVICE_PARTITION_TYPES_EXT, std::vector<cl_device_partition_property_ext>)
      CLRIG_TYPED(CL_DEVICE_AFFINITY_DOMAINS_EXT, std::vector<cl_device_partition_property_ext>)
  };
  // clang-format on
#undef CLRIG_TYPED
  using Ids = std::initializer_list<cl_uint>;
  const auto at = [&](cl_uint id) { return std::ranges::find(all, id, &Parameter::id); };

  const auto name = [&](Kind kind, std::span<const Symbol> symbols, Ids ids) {
    for (const cl_uint id : ids) {
      at(id)->kind = kind;
      at(id)->symbols = symbols;
    }
  };
  name(Kind::kBits, kTypes, {CL_DEVICE_TYPE});
  name(Kind::kBits, kFloatingPoint,
       {CL_DEVICE_HALF_FP_CONFIG, CL_DEVICE_SINGLE_FP_CONFIG, CL_DEVICE_DOUBLE_FP_CONFIG});
  name(Kind::kChoice, kCacheTypes, {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE});
  name(Kind::kChoice, kLocalMemoryTypes, {CL_DEVICE_LOCAL_MEM_TYPE});
  name(Kind::kBits, kExecution, {CL_DEVICE_EXECUTION_CAPABILITIES});
  name(Kind::kBits, kQueueProperties,
       {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES});
  name(Kind::kChoices, kPartitions, {CL_DEVICE_PARTITION_PROPERTIES});
  name(Kind::kBits, kDomains, {CL_DEVICE_PARTITION_AFFINITY_DOMAIN});
  name(Kind::kBits, kSvm, {CL_DEVICE_SVM_CAPABILITIES});
  name(Kind::kBits, kAtomics,
       {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES});
  name(Kind::kBits, kDeviceEnqueue, {CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES});

  // Wider than the specification allows: tests want tiny devices, and real ones break its minimums.
  const auto bound = [&](uint64_t least, uint64_t most, Ids ids) {
    for (const cl_uint id : ids) {
      at(id)->least = least;
      at(id)->most = most;
    }
  };
  bound(1, 64 * kKiB, {CL_DEVICE_MAX_COMPUTE_UNITS});
  bound(1, CL_UINT_MAX,
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_MAX_WORK_ITEM_SIZES,
         CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, CL_DEVICE_MAX_PARAMETER_SIZE});
  bound(1, kGiB * kMiB, {CL_DEVICE_GLOBAL_MEM_SIZE, CL_DEVICE_MAX_MEM_ALLOC_SIZE});
  bound(
      0, CL_UINT_MAX,
      {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_WIDTH,
       CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE});
  bound(1, 1'000'000'000, {CL_DEVICE_PROFILING_TIMER_RESOLUTION});
  bound(0, 1'000'000'000, {CL_PLATFORM_HOST_TIMER_RESOLUTION});
  bound(8, 8 * kMiB, {CL_DEVICE_MEM_BASE_ADDR_ALIGN});
  bound(1, kMiB, {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE});
  bound(0, kMiB, {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT});
  for (const cl_uint id :
       Ids{CL_DEVICE_MEM_BASE_ADDR_ALIGN, CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE,
           CL_DEVICE_IMAGE_PITCH_ALIGNMENT, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT}) {
    at(id)->power_of_two = true;
  }
  return all;
}

}  // namespace

// Never destroyed: a program's global destructors may still query a device.
std::span<const Parameter> Parameters() {
  static const auto* const kAll = new std::vector<Parameter>(MakeParameters());
  return *kAll;
}

const Parameter* FindParameter(std::string_view name) {
  const std::span<const Parameter> all = Parameters();
  const auto found = std::ranges::find(all, name, &Parameter::name);
  return found == all.end() ? nullptr : &*found;
}

const Parameter& GetParameter(cl_uint id) {
  return *std::ranges::find(Parameters(), id, &Parameter::id);
}

}  // namespace clrig::internal::profile
