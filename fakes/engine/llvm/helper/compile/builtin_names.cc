#include "fakes/engine/llvm/helper/compile/builtin_names.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

namespace clrig::internal::helper {

std::pair<std::string_view, std::string_view> SplitSymbol(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return {symbol, ""};
  // The L is for a static function.
  symbol.remove_prefix(symbol.starts_with("_ZL") ? 3 : 2);
  size_t length = 0;
  const char* const name =
      std::from_chars(symbol.data(), symbol.data() + symbol.size(), length).ptr;
  symbol.remove_prefix(name - symbol.data());
  length = std::min(length, symbol.size());
  return {symbol.substr(0, length), symbol.substr(length)};
}

bool MayNameBuiltin(std::string_view name) {
  constexpr std::array kFamilies = {
      "async_work_group_", "atom_",      "atomic_", "convert_", "get_image_",  "half_",
      "native_",           "read_image", "vload",   "vstore",   "write_image", "get_sub_group_",
      "sub_group_",        "work_group_"};
  constexpr std::string_view kOthers =
      " abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh"
      " atanpi barrier bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees"
      " distance dot erf erfc exp exp10 exp2 expm1 fabs fast_distance fast_length fast_normalize"
      " fdim floor fma fmax fmin fmod fract frexp get_enqueued_local_size get_fence get_global_id"
      " get_global_linear_id get_global_offset get_global_size get_group_id get_local_id"
      " get_local_linear_id get_local_size get_num_groups get_work_dim hadd hypot ilogb isequal"
      " isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal"
      " isnotequal isordered isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad"
      " mad24 mad_hi mad_sat max maxmag mem_fence min minmag mix modf mul24 mul_hi nan nextafter"
      " normalize popcount pow pown powr prefetch radians read_mem_fence remainder remquo rhadd"
      " rint rootn rotate round rsqrt select shuffle shuffle2 sign signbit sin sincos sinh sinpi"
      " smoothstep sqrt step sub_sat tan tanh tanpi tgamma trunc upsample wait_group_events"
      " write_mem_fence get_enqueued_num_sub_groups get_max_sub_group_size get_num_sub_groups ";
  return kOthers.find(" " + std::string(name) + " ") != std::string_view::npos ||
         std::ranges::any_of(kFamilies,
                             [&](const char* family) { return name.starts_with(family); });
}

}  // namespace clrig::internal::helper
