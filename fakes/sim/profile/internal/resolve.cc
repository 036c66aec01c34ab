#include "fakes/sim/profile/internal/resolve.h"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/sim/profile/versions.h"
#include "clrig/runtime/internal/text.h"

namespace clrig::internal::profile {
namespace {

using Ids = std::initializer_list<cl_uint>;

// Every device has the first five.
constexpr size_t kRequiredExtensions = 5;
constexpr std::string_view kExtensions[] = {
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_fp64",
    "cl_khr_fp16",
    "cl_khr_3d_image_writes",
    "cl_khr_image2d_from_buffer",
    "cl_khr_depth_images",
    "cl_khr_srgb_image_writes",
    "cl_khr_subgroups",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "cl_khr_icd",
    "cl_ext_device_fission",
    "cl_ext_migrate_memobject",
    "cles_khr_int64",
    "cles_khr_2d_image_array_writes",
};

class Resolver {
 public:
  explicit Resolver(Values stated) : result_{.answers = std::move(stated), .reasons = {}} {
    Versions();
    for (const auto& [id, value] : Defaults()) result_.answers.try_emplace(id, value);
    for (size_t i = 0; i < std::size(kExtensions); ++i) {
      if (i < kRequiredExtensions || HasWord(Text(CL_DEVICE_EXTENSIONS), kExtensions[i])) {
        extensions_.push_back(kExtensions[i]);
      }
    }
  }

  // Each step may read what the steps before it have settled.
  Resolution Run(cl_uint sub_group_size) && {
    Identity();
    AbsentFeatures();
    FeaturesOfOpenCl2();
    Limits();
    SubGroups(sub_group_size);
    Arithmetic();
    Images();
    Partitions();
    Atomics();
    Language();
    Extensions();
    return std::move(result_);
  }

 private:
  uint64_t Get(cl_uint id) const { return std::get<uint64_t>(result_.answers.at(id)); }
  const std::string& Text(cl_uint id) const {
    return std::get<std::string>(result_.answers.at(id));
  }
  Numbers& List(cl_uint id) { return std::get<Numbers>(result_.answers.at(id)); }
  bool Has(std::string_view extension) const {
    return std::ranges::count(extensions_, extension) != 0;
  }
  bool Embedded() const { return Text(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE"; }
  bool HasInt64() const { return !Embedded() || Has("cles_khr_int64"); }

  void Force(cl_uint id, Value value, std::string_view reason) {
    const auto [answer, is_new] = result_.answers.try_emplace(id);
    if (is_new || answer->second != value) result_.reasons[id] = reason;
    answer->second = std::move(value);
  }

  void Zero(Ids ids, std::string_view reason) {
    for (const cl_uint id : ids) Force(id, 0U, reason);
  }

  // The limits of a feature are zero exactly when it is off.
  void Gate(bool on, Ids ids, std::string_view reason) {
    for (const cl_uint id : ids) {
      if (!on || Get(id) == 0) Force(id, on ? Defaults().at(id) : Number(0), reason);
    }
  }

  void Cap(cl_uint id, cl_uint limit, std::string_view reason) {
    Force(id, std::min(Get(id), Get(limit)), reason);
  }

  void Drop(std::initializer_list<std::string_view> extensions) {
    for (const std::string_view extension : extensions) std::erase(extensions_, extension);
  }

  // Before the defaults are filled in, since a version that is not stated follows the other.
  void Versions() {
    const auto stated = [&](cl_uint id) {
      return result_.answers.contains(id) ? VersionIn(Text(id)) : 0;
    };
    const auto settle = [&](cl_uint id, cl_uint numeric, cl_version version) {
      result_.answers.try_emplace(id, "");
      const bool is_known = stated(id) != 0;
      Force(id, Renumbered(Text(id), version),
            is_known ? "a device cannot be newer than its platform"
                     : R"(clrig has "OpenCL 1.0", 1.1, 1.2, 2.0, 2.1, 2.2 and 3.0)");
      result_.answers[numeric] = Number(version);
    };
    cl_version platform = stated(CL_PLATFORM_VERSION);
    const cl_version device = stated(CL_DEVICE_VERSION);
    if (platform == 0)
      platform = device == 0 || result_.answers.contains(CL_PLATFORM_VERSION) ? kOpenCl30 : device;
    version_ = device == 0 ? platform : std::min(device, platform);
    settle(CL_PLATFORM_VERSION, CL_PLATFORM_NUMERIC_VERSION, platform);
    settle(CL_DEVICE_VERSION, CL_DEVICE_NUMERIC_VERSION, version_);
  }

  void Identity() {
    Force(CL_PLATFORM_ICD_SUFFIX_KHR, "CLRIG", "the suffix is clrig's own");
    // The format needs a date, so this is one on which nothing can have passed.
    Force(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00",
          "clrig claims no conformance");

    constexpr uint64_t kTypes[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR,
                                   CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_CUSTOM};
    const auto* type = std::ranges::find_if(
        kTypes, [&](uint64_t bit) { return (Get(CL_DEVICE_TYPE) & bit) != 0; });
    Force(CL_DEVICE_TYPE, type == std::end(kTypes) ? kTypes[0] : *type,
          "a device has one type, which is not the default");

    if (!Embedded())
      Force(CL_DEVICE_PROFILE, "FULL_PROFILE", "it is FULL_PROFILE or EMBEDDED_PROFILE");
    if (Get(CL_DEVICE_COMPILER_AVAILABLE) == 0 && !Embedded()) {
      Force(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE", "only the embedded profile may lack a compiler");
      if (!Has("cles_khr_int64")) extensions_.emplace_back("cles_khr_int64");
    }
    Force(CL_DEVICE_LINKER_AVAILABLE, Get(CL_DEVICE_COMPILER_AVAILABLE),
          "clrig has a linker exactly when it has a compiler");
    Force(CL_PLATFORM_PROFILE, Text(CL_DEVICE_PROFILE), "it follows CL_DEVICE_PROFILE");
    if (!Embedded()) Drop({"cles_khr_int64", "cles_khr_2d_image_array_writes"});
  }

  void AbsentFeatures() {
    Zero({CL_DEVICE_PIPE_SUPPORT, CL_DEVICE_MAX_PIPE_ARGS, CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS,
          CL_DEVICE_PIPE_MAX_PACKET_SIZE},
         "clrig has no pipes");
    Zero({CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
          CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE,
          CL_DEVICE_MAX_ON_DEVICE_QUEUES, CL_DEVICE_MAX_ON_DEVICE_EVENTS},
         "clrig has no device-side queues");
    Force(CL_DEVICE_IL_VERSION, "", "clrig takes no intermediate language");
    Force(CL_DEVICE_BUILT_IN_KERNELS, "", "clrig has no built-in kernels");
    result_.answers[CL_DEVICE_ILS_WITH_VERSION] = VersionedNames();
    result_.answers[CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION] = VersionedNames();
    Force(CL_DEVICE_SVM_CAPABILITIES,
          Get(CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
          "clrig has only coarse-grained SVM");
  }

  // The latest that is compatible with all before it, and so never 3.0.
  cl_version StatedLanguage() const {
    const std::string& text = Text(CL_DEVICE_OPENCL_C_VERSION);
    const bool has_2 =
        text.empty() ? CL_VERSION_MAJOR(version_) == 2 : text.starts_with("OpenCL C 2.");
    return has_2 && version_ >= kOpenCl20 ? kOpenCl20 : std::min(version_, kOpenCl12);
  }

  void FeaturesOfOpenCl2() {
    language_ = StatedLanguage();
    const Ids switches = {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
                          CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
                          CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT};
    if (version_ < kOpenCl20) {
      Zero(switches, "it needs OpenCL 2.0");
      Zero({CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE}, "it needs OpenCL 2.0");
    } else if (version_ < kOpenCl30) {
      Force(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, 1U, "OpenCL 2 requires it");
    }
    if (language_ == kOpenCl20) {
      constexpr std::string_view kRequired = "OpenCL C 2.0 requires it";
      const auto at_least = [&](cl_uint id, uint64_t least) {
        Force(id, std::max(Get(id), least), kRequired);
      };
      for (const cl_uint id : switches) at_least(id, 1);
      at_least(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 64 * kKiB);
      if (Get(CL_DEVICE_IMAGE_SUPPORT) != 0) at_least(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 64);
      for (const cl_uint id :
           Ids{CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES}) {
        Force(id, Get(id) | CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
              kRequired);
      }
    }
    if (Get(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) == 0)
      Zero({CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE},
           "it needs CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE");
  }

  void Limits() {
    constexpr std::string_view kRunsOnHost = "kernels run on the host";
    Force(CL_DEVICE_ADDRESS_BITS, Number(sizeof(void*) * 8), kRunsOnHost);
    Force(CL_DEVICE_ENDIAN_LITTLE, 1U, kRunsOnHost);
    Force(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3U, "clrig has three dimensions");
    List(CL_DEVICE_MAX_WORK_ITEM_SIZES).resize(3, Get(CL_DEVICE_MAX_WORK_GROUP_SIZE));
    Cap(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, CL_DEVICE_MAX_WORK_GROUP_SIZE,
        "it cannot exceed CL_DEVICE_MAX_WORK_GROUP_SIZE");
    for (const cl_uint id : Ids{CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE}) {
      Cap(id, CL_DEVICE_GLOBAL_MEM_SIZE, "it cannot exceed CL_DEVICE_GLOBAL_MEM_SIZE");
    }
    if (Get(CL_DEVICE_LOCAL_MEM_TYPE) == CL_NONE) {
      Zero({CL_DEVICE_LOCAL_MEM_SIZE}, "CL_DEVICE_LOCAL_MEM_TYPE is CL_NONE");
    }
    Force(CL_DEVICE_EXECUTION_CAPABILITIES, Get(CL_DEVICE_EXECUTION_CAPABILITIES) | CL_EXEC_KERNEL,
          "every device runs kernels");
    Force(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
          Get(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) | CL_QUEUE_PROFILING_ENABLE,
          "every device has profiling");
  }

  void SubGroups(cl_uint stated_size) {
    if (version_ < kOpenCl20) Drop({"cl_khr_subgroups"});
    const bool is_core =
        version_ >= kOpenCl21 && (version_ < kOpenCl30 || Get(CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0);
    if (!is_core && !Has("cl_khr_subgroups")) {
      Zero({CL_DEVICE_MAX_NUM_SUB_GROUPS, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS},
           "the device has no sub-groups");
      std::erase_if(extensions_,
                    [](std::string_view name) { return name.starts_with("cl_khr_subgroup_"); });
      return;
    }
    constexpr cl_uint kUsualSize = 32;
    const cl_uint size = result_.sub_group_size = stated_size != 0 ? stated_size : kUsualSize;
    Force(CL_DEVICE_MAX_NUM_SUB_GROUPS, (Get(CL_DEVICE_MAX_WORK_GROUP_SIZE) + size - 1) / size,
          "it follows from CL_DEVICE_MAX_WORK_GROUP_SIZE and the sub-group size");
    if (Has("cl_khr_subgroups"))
      Force(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, 1U, "cl_khr_subgroups requires it");
  }

  void Arithmetic() {
    if (!HasInt64())
      Drop({"cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});
    Gate(HasInt64(), {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG},
         "it is 0 exactly when an embedded device lacks cles_khr_int64");
    Gate(Has("cl_khr_fp64"),
         {CL_DEVICE_DOUBLE_FP_CONFIG, CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE,
          CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE},
         "it is 0 exactly when the device lacks cl_khr_fp64");
    Gate(Has("cl_khr_fp16"),
         {CL_DEVICE_HALF_FP_CONFIG, CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF,
          CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF},
         "it is 0 exactly when the device lacks cl_khr_fp16");
  }

  void Images() {
    constexpr std::string_view kFollowsImages =
        "it is 0 exactly when CL_DEVICE_IMAGE_SUPPORT is false";
    const bool images = Get(CL_DEVICE_IMAGE_SUPPORT) != 0;
    Gate(images,
         {CL_DEVICE_MAX_READ_IMAGE_ARGS, CL_DEVICE_MAX_WRITE_IMAGE_ARGS,
          CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_WIDTH,
          CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH,
          CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, CL_DEVICE_MAX_SAMPLERS},
         kFollowsImages);
    if (!images) {
      Zero({CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS}, "it needs CL_DEVICE_IMAGE_SUPPORT");
      Drop({"cl_khr_3d_image_writes", "cl_khr_image2d_from_buffer",
            "cles_khr_2d_image_array_writes"});
    }
    // An embedded device has only its minimum of formats.
    if (!images || Embedded()) {
      Drop({"cl_khr_depth_images", "cl_khr_srgb_image_writes"});
    } else if (language_ == kOpenCl20 && !Has("cl_khr_depth_images")) {
      extensions_.emplace_back("cl_khr_depth_images");
    }
    if (version_ < kOpenCl20) Drop({"cl_khr_srgb_image_writes"});
    Gate(Has("cl_khr_image2d_from_buffer"),
         {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT},
         "it is 0 exactly when the device lacks cl_khr_image2d_from_buffer");
  }

  void Partitions() {
    Numbers& properties = List(CL_DEVICE_PARTITION_PROPERTIES);
    const auto can = [&](uint64_t property) {
      return std::ranges::count(properties, property) != 0;
    };
    Numbers core;
    Numbers fission;
    for (const auto& [property, twin] :
         {std::pair{CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_EQUALLY_EXT},
          {CL_DEVICE_PARTITION_BY_COUNTS, CL_DEVICE_PARTITION_BY_COUNTS_EXT},
          {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT}}) {
      if (!can(property)) continue;
      core.push_back(property);
      fission.push_back(twin);
    }
    Gate(can(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN), {CL_DEVICE_PARTITION_AFFINITY_DOMAIN},
         "it is 0 exactly when the device cannot be partitioned by affinity domain");
    properties = core.empty() ? Numbers{0} : core;
    if (core.empty()) {
      Drop({"cl_ext_device_fission"});
    } else if (Get(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) == 0) {
      Force(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, Get(CL_DEVICE_MAX_COMPUTE_UNITS),
            "the device can be partitioned");
    }
    Cap(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, CL_DEVICE_MAX_COMPUTE_UNITS,
        "it cannot exceed CL_DEVICE_MAX_COMPUTE_UNITS");
    if (!Has("cl_ext_device_fission")) return;

    Numbers domains;
    for (const auto& [bit, twin] :
         {std::pair{CL_DEVICE_AFFINITY_DOMAIN_NUMA, CL_AFFINITY_DOMAIN_NUMA_EXT},
          {CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, CL_AFFINITY_DOMAIN_L4_CACHE_EXT},
          {CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, CL_AFFINITY_DOMAIN_L3_CACHE_EXT},
          {CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, CL_AFFINITY_DOMAIN_L2_CACHE_EXT},
          {CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, CL_AFFINITY_DOMAIN_L1_CACHE_EXT},
          {CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE,
           CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT}}) {
      if ((Get(CL_DEVICE_PARTITION_AFFINITY_DOMAIN) & bit) != 0) domains.push_back(twin);
    }
    result_.answers[CL_DEVICE_PARTITION_TYPES_EXT] = fission;
    result_.answers[CL_DEVICE_AFFINITY_DOMAINS_EXT] = domains;
  }

  void Atomics() {
    for (const cl_uint id :
         Ids{CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES}) {
      uint64_t bits = Get(id) | std::get<uint64_t>(Defaults().at(id));
      if ((bits & CL_DEVICE_ATOMIC_ORDER_SEQ_CST) != 0) bits |= CL_DEVICE_ATOMIC_ORDER_ACQ_REL;
      if ((bits & CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES) != 0) bits |= CL_DEVICE_ATOMIC_SCOPE_DEVICE;
      Force(id, bits, "it must hold the specification's minimum, and every weaker order and scope");
    }
  }

  void Language() {
    Force(
        CL_DEVICE_OPENCL_C_VERSION, "OpenCL C " + VersionName(language_) + " clrig",
        R"(it is "OpenCL C 1.2 clrig" or less, or with OpenCL 2.0 or later "OpenCL C 2.0 clrig")");
    VersionedNames languages;
    for (const cl_version each : {kOpenCl10, kOpenCl11, kOpenCl12, kOpenCl20, kOpenCl30}) {
      if (each <= (each == kOpenCl30 ? version_ : language_))
        languages.push_back({"OpenCL C", each});
    }
    result_.answers[CL_DEVICE_OPENCL_C_ALL_VERSIONS] = languages;
    VersionedNames features;
    const auto add = [&](std::string_view feature, bool present) {
      if (present) features.push_back({feature, kOpenCl30});
    };
    const uint64_t atomics = Get(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES);
    add("__opencl_c_int64", HasInt64());
    add("__opencl_c_fp64", Has("cl_khr_fp64"));
    add("__opencl_c_images", Get(CL_DEVICE_IMAGE_SUPPORT) != 0);
    add("__opencl_c_3d_image_writes", Has("cl_khr_3d_image_writes"));
    add("__opencl_c_read_write_images", Get(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) != 0);
    add("__opencl_c_atomic_order_acq_rel", (atomics & CL_DEVICE_ATOMIC_ORDER_ACQ_REL) != 0);
    add("__opencl_c_atomic_order_seq_cst", (atomics & CL_DEVICE_ATOMIC_ORDER_SEQ_CST) != 0);
    add("__opencl_c_atomic_scope_device", (atomics & CL_DEVICE_ATOMIC_SCOPE_DEVICE) != 0);
    add("__opencl_c_atomic_scope_all_devices", (atomics & CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES) != 0);
    add("__opencl_c_generic_address_space", Get(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT) != 0);
    add("__opencl_c_program_scope_global_variables", Get(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) != 0);
    add("__opencl_c_subgroups", result_.sub_group_size != 0);
    add("__opencl_c_work_group_collective_functions",
        Get(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT) != 0);
    result_.answers[CL_DEVICE_OPENCL_C_FEATURES] = features;
  }

  void Extensions() {
    const auto publish = [&](cl_uint as_text, cl_uint with_versions) {
      std::vector<std::string> words;
      VersionedNames names;
      for (const std::string_view extension : extensions_) {
        words.emplace_back(extension);
        names.push_back({extension, CL_MAKE_VERSION(1, 0, 0)});
      }
      result_.answers[as_text] = Join(words, " ");
      result_.answers[with_versions] = names;
    };
    publish(CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    // A platform lists what all its devices have, and loaders need cl_khr_icd there.
    if (!Has("cl_khr_icd")) extensions_.emplace_back("cl_khr_icd");
    publish(CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION);
  }

  Resolution result_;
  cl_version version_ = 0;  // The device's.
  cl_version language_ = 0;
  std::vector<std::string_view> extensions_;
};

}  // namespace

std::span<const std::string_view> ServedExtensions() { return kExtensions; }

Resolution Resolve(const Values& stated, cl_uint sub_group_size) {
  return Resolver(stated).Run(sub_group_size);
}

}  // namespace clrig::internal::profile
