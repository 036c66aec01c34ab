// How the link seam finds the table of an object that a static variable keeps beyond its test. The
// seam and the fixtures are libraries that know nothing of each other.

#ifndef CLRIG_FAKES_MODEL_KEPT_OBJECTS_H_
#define CLRIG_FAKES_MODEL_KEPT_OBJECTS_H_

#include <atomic>

#include "clrig/runtime/api.h"

namespace clrig::internal {

// Null until an object is kept. It returns null for any other handle.
inline constinit std::atomic<Api* (*)(const void* handle)> table_of_kept_object = nullptr;

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_KEPT_OBJECTS_H_
