// POCL has no device unless it can write its cache.

#ifndef CLRIG_FAKES_POCL_INTERNAL_CACHE_FOLDER_H_
#define CLRIG_FAKES_POCL_INTERNAL_CACHE_FOLDER_H_

#include <string>

namespace clrig::internal {

// Of the environment; empty if it is not set.
std::string Variable(const char* name);

// The first that can be written of the folders that docs/engine.md lists, or else "".
std::string ChoosePoclCache();

// Names that folder in POCL_CACHE_DIR, unless the user has named one. Child processes inherit it.
void GivePoclACache();

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_POCL_INTERNAL_CACHE_FOLDER_H_
