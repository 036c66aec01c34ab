// POCL has no device unless it can write its cache.

#ifndef CLRIG_FAKES_POCL_CACHE_FOLDER_H_
#define CLRIG_FAKES_POCL_CACHE_FOLDER_H_

#include <string>

namespace clrig::internal {

// Of the environment; empty if it is not set.
std::string Variable(const char* name);

// Throws std::runtime_error if the folder's disk is full. POCL then fails each build without a
// word, as if the source were wrong.
void RequireRoomInCache(const std::string& folder);

// The first of the folders that docs/engine.md lists that can be written and has room, or else "".
std::string ChoosePoclCache();

// Names that folder in POCL_CACHE_DIR, unless the user has named one that is not full. Child
// processes inherit it.
void GivePoclACache();

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_POCL_CACHE_FOLDER_H_
