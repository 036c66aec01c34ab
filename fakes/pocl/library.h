// Which of the machine's drivers is POCL.

#ifndef CLRIG_FAKES_POCL_LIBRARY_H_
#define CLRIG_FAKES_POCL_LIBRARY_H_

#include <optional>
#include <string>

namespace clrig::internal {

inline constexpr const char* kPoclPlatformName = "Portable Computing Language";
inline constexpr const char* kPoclLibraryVariable = "CLRIG_POCL_LIBRARY";

// What that variable names, or else an .icd file in OCL_ICD_VENDORS or /etc/OpenCL/vendors. It is a
// name for dlopen, and has not been tried.
std::optional<std::string> FindPoclLibrary();

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_POCL_LIBRARY_H_
