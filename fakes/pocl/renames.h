// POCL renames OpenCL C's built-in functions with macros, which also catch a parameter or a kernel
// that is called `length`, `step` or the like.

#ifndef CLRIG_FAKES_POCL_RENAMES_H_
#define CLRIG_FAKES_POCL_RENAMES_H_

#include <string>
#include <string_view>

namespace clrig::internal {

inline constexpr std::string_view kPoclPrefix = "_cl_";

inline std::string NameInSource(std::string reported) {
  if (reported.starts_with(kPoclPrefix)) reported.erase(0, kPoclPrefix.size());
  return reported;
}

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_POCL_RENAMES_H_
