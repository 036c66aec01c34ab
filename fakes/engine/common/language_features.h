// The optional parts of OpenCL C that the engine serves.

#ifndef CLRIG_FAKES_ENGINE_COMMON_LANGUAGE_FEATURES_H_
#define CLRIG_FAKES_ENGINE_COMMON_LANGUAGE_FEATURES_H_

#include <string>
#include <string_view>
#include <tuple>

namespace clrig::internal::engine {

struct LanguageFeature {
  // What becomes of a source that uses it on a device that does not list it.
  enum class Unlisted {
    kBuilds,  // as with NVIDIA's compiler, which accepts more than its device lists
    kFails,
  };

  std::string_view name;  // of its macro
  Unlisted unlisted;
  std::string_view twin = {};  // another macro, which clang wants to agree with it

  // Those that clang has even without it, as words.
  std::string_view types = {};
};

inline constexpr auto kBuilds = LanguageFeature::Unlisted::kBuilds;
inline constexpr auto kFails = LanguageFeature::Unlisted::kFails;

inline constexpr LanguageFeature kLanguageFeatures[] = {
    {"cl_khr_byte_addressable_store", kBuilds},
    {"cl_khr_global_int32_base_atomics", kBuilds},
    {"cl_khr_global_int32_extended_atomics", kBuilds},
    {"cl_khr_local_int32_base_atomics", kBuilds},
    {"cl_khr_local_int32_extended_atomics", kBuilds},
    {"cl_khr_int64_base_atomics", kBuilds},
    {"cl_khr_int64_extended_atomics", kBuilds},
    {"cl_khr_3d_image_writes", kBuilds, "__opencl_c_3d_image_writes"},
    {"cl_khr_depth_images", kBuilds, "", "image2d_depth_t image2d_array_depth_t"},
    {"cl_khr_fp16", kBuilds},
    {"cl_khr_fp64", kFails, "__opencl_c_fp64"},
    {"cl_khr_subgroups", kFails},
    {"cl_khr_subgroup_ballot", kFails},
    {"cl_khr_subgroup_extended_types", kFails},
    {"cl_khr_subgroup_non_uniform_vote", kFails},
    {"cl_khr_subgroup_shuffle", kFails},
    {"cl_khr_subgroup_shuffle_relative", kFails},
    {"__opencl_c_atomic_order_acq_rel", kBuilds},
    {"__opencl_c_atomic_order_seq_cst", kBuilds},
    {"__opencl_c_atomic_scope_device", kBuilds},
    {"__opencl_c_atomic_scope_all_devices", kFails},
    {"__opencl_c_generic_address_space", kBuilds},
    {"__opencl_c_images", kFails, "",
     "image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t "
     "image2d_depth_t image2d_array_depth_t"},
    {"__opencl_c_int64", kFails, "",
     "long long2 long3 long4 long8 long16 ulong ulong2 ulong3 ulong4 ulong8 ulong16"},
    {"__opencl_c_program_scope_global_variables", kBuilds},
    {"__opencl_c_read_write_images", kBuilds},
    {"__opencl_c_subgroups", kFails},
    {"__opencl_c_work_group_collective_functions", kBuilds},
};

// Flags of a Unit, each followed by a feature's name. A feature with neither is listed.
inline constexpr std::string_view kRefusedFlag = "-clrig-refused=";
inline constexpr std::string_view kUnlistedFlag = "-clrig-unlisted=";

// Every unit has it, but for those that version 1 of the binary has kept from a release that knew
// fewer features.
inline constexpr std::string_view kKnowsFeaturesFlag = "-clrig-features";

// A source needs a feature that its device does not list.
struct UnlistedUse {
  static auto Fields(auto& self) { return std::tie(self.feature, self.log); }

  std::string feature;
  std::string log;  // of a compiler without it
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_COMMON_LANGUAGE_FEATURES_H_
