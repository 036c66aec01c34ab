// Keeps two options from writing to one file.

#ifndef CLRIG_FAKES_BASE_SAME_PATH_H_
#define CLRIG_FAKES_BASE_SAME_PATH_H_

#include <string>

namespace clrig::internal {

// Whether both name one file, which need not exist.
bool IsSamePath(const std::string& one, const std::string& other);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_SAME_PATH_H_
