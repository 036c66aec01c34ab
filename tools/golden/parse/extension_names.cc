#include "clrig/tools/golden/parse/extension_names.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "clrig/fakes/base/spelling.h"
#include "clrig/runtime/internal/text.h"
#include "clrig/tools/golden/data/case_error.h"

namespace clrig::internal::golden {
namespace {

// All of the specification's, and the better known of the vendors'.
constexpr std::string_view kExtensionNames =
    "cl_amd_device_attribute_query cl_amd_device_memory_flags cl_amd_fp64 cl_amd_media_ops "
    "cl_amd_media_ops2 cl_amd_object_metadata cl_amd_offline_devices cl_amd_popcnt cl_amd_printf "
    "cl_amd_vec3 cl_arm_controlled_kernel_termination cl_arm_core_id cl_arm_get_core_id "
    "cl_arm_import_memory cl_arm_integer_dot_product_accumulate_int16 "
    "cl_arm_integer_dot_product_accumulate_int8 "
    "cl_arm_integer_dot_product_accumulate_saturate_int8 cl_arm_integer_dot_product_int8 "
    "cl_arm_job_slot_selection cl_arm_printf cl_arm_protected_memory_allocation "
    "cl_arm_scheduling_controls cl_arm_shared_virtual_memory cl_ext_atomic_counters_32 "
    "cl_ext_atomic_counters_64 cl_ext_buffer_device_address cl_ext_cxx_for_opencl "
    "cl_ext_device_fission cl_ext_float_atomics cl_ext_image_drm_format_modifier "
    "cl_ext_image_from_buffer cl_ext_image_raw10_raw12 cl_ext_image_requirements_info "
    "cl_ext_image_unorm_int_2_101010 cl_ext_image_unsigned_10x6_12x4_14x2 "
    "cl_ext_immutable_memory_objects cl_ext_migrate_memobject cl_img_cached_allocations "
    "cl_img_generate_mipmap cl_img_mem_properties cl_img_use_gralloc_ptr cl_img_yuv_image "
    "cl_intel_accelerator cl_intel_advanced_motion_estimation cl_intel_bfloat16_conversions "
    "cl_intel_command_queue_families cl_intel_create_buffer_with_properties "
    "cl_intel_device_attribute_query cl_intel_device_partition_by_names "
    "cl_intel_device_side_avc_motion_estimation cl_intel_driver_diagnostics "
    "cl_intel_exec_by_local_thread cl_intel_media_block_io cl_intel_mem_alloc_buffer_location "
    "cl_intel_mem_channel_property cl_intel_mem_force_host_memory cl_intel_motion_estimation "
    "cl_intel_packed_yuv cl_intel_planar_yuv cl_intel_required_subgroup_size "
    "cl_intel_simultaneous_sharing cl_intel_subgroup_buffer_prefetch "
    "cl_intel_subgroup_local_block_io cl_intel_subgroups cl_intel_subgroups_char "
    "cl_intel_subgroups_long cl_intel_subgroups_short cl_intel_unified_shared_memory "
    "cl_intel_va_api_media_sharing cl_khr_3d_image_writes cl_khr_async_work_group_copy_fence "
    "cl_khr_byte_addressable_store cl_khr_command_buffer cl_khr_command_buffer_multi_device "
    "cl_khr_command_buffer_mutable_dispatch cl_khr_create_command_queue cl_khr_d3d10_sharing "
    "cl_khr_d3d11_sharing cl_khr_depth_images cl_khr_device_enqueue_local_arg_types "
    "cl_khr_device_uuid cl_khr_dx9_media_sharing cl_khr_egl_event cl_khr_egl_image "
    "cl_khr_expect_assume cl_khr_extended_async_copies cl_khr_extended_bit_ops "
    "cl_khr_extended_versioning cl_khr_external_memory "
    "cl_khr_external_memory_android_hardware_buffer cl_khr_external_memory_dma_buf "
    "cl_khr_external_memory_dx cl_khr_external_memory_opaque_fd cl_khr_external_memory_win32 "
    "cl_khr_external_semaphore cl_khr_external_semaphore_dx_fence "
    "cl_khr_external_semaphore_opaque_fd cl_khr_external_semaphore_sync_fd "
    "cl_khr_external_semaphore_win32 cl_khr_fp16 cl_khr_fp64 cl_khr_gl_depth_images "
    "cl_khr_gl_event cl_khr_gl_msaa_sharing cl_khr_gl_sharing cl_khr_global_int32_base_atomics "
    "cl_khr_global_int32_extended_atomics cl_khr_icd cl_khr_icd_unloadable cl_khr_il_program "
    "cl_khr_image2d_from_buffer cl_khr_initialize_memory cl_khr_int64_base_atomics "
    "cl_khr_int64_extended_atomics cl_khr_integer_dot_product cl_khr_kernel_clock "
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_mipmap_image "
    "cl_khr_mipmap_image_writes cl_khr_pci_bus_info cl_khr_priority_hints "
    "cl_khr_select_fprounding_mode cl_khr_semaphore cl_khr_spir cl_khr_spirv_extended_debug_info "
    "cl_khr_spirv_linkonce_odr cl_khr_spirv_no_integer_wrap_decoration cl_khr_spirv_queries "
    "cl_khr_srgb_image_writes cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce "
    "cl_khr_subgroup_extended_types cl_khr_subgroup_named_barrier "
    "cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote "
    "cl_khr_subgroup_rotate cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative "
    "cl_khr_subgroups cl_khr_suggested_local_work_size cl_khr_terminate_context "
    "cl_khr_throttle_hints cl_khr_unified_svm cl_khr_work_group_uniform_arithmetic "
    "cl_nv_compiler_options cl_nv_copy_opts cl_nv_create_buffer cl_nv_device_attribute_query "
    "cl_nv_kernel_attribute cl_nv_pragma_unroll cl_pocl_content_size "
    "cl_qcom_android_native_buffer_host_ptr cl_qcom_ext_host_ptr cl_qcom_ext_host_ptr_iocoherent "
    "cl_qcom_ion_host_ptr cles_khr_2d_image_array_writes cles_khr_int64 ";

// They add extensions without publishing a list.
constexpr std::string_view kExtensionVendors =
    "altera amd APPLE arm clang codeplay exp freescale ibm img intel loader mesa msft nv pocl qcom "
    "ti viv xilinx";

bool HasKnownVendor(std::string_view name) {
  constexpr std::string_view kPrefix = "cl_";
  if (!name.starts_with(kPrefix)) return false;
  name.remove_prefix(kPrefix.size());
  return HasWord(kExtensionVendors, name.substr(0, name.find('_')));
}

// Empty if none is close. Two letters that have changed places come first: "fp46" is not "fp16".
std::string ExtensionMeant(std::string_view name) {
  std::istringstream words{std::string(kExtensionNames)};
  const std::vector<std::string> known(std::istream_iterator<std::string>(words), {});
  const auto shuffled = std::ranges::find_if(
      known, [&](const std::string& each) { return std::ranges::is_permutation(each, name); });
  if (shuffled != known.end()) return *shuffled;
  const NearestName nearest = FindNearestName(name, known);
  return nearest.is_close ? nearest.name : "";
}

}  // namespace

void RequireKnownExtension(std::string_view name, int line) {
  if (HasWord(kExtensionNames, name)) return;
  const std::string meant = ExtensionMeant(name);
  // A vendor's new name often extends an old one.
  const bool is_slip = !meant.empty() && std::abs(std::ssize(meant) - std::ssize(name)) <= 2;
  if (HasKnownVendor(name) && !is_slip) return;
  throw CaseError(
      fmt::format(R"(unknown extension "{}"; {})", name,
                  meant.empty() ? "neither the device, the specification nor a known vendor has it"
                                : "did you mean \"" + meant + "\"?"),
      line);
}

}  // namespace clrig::internal::golden
