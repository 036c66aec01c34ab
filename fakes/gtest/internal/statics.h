// Tells an object that a static variable keeps from one that is lost, as LeakSanitizer does.

#ifndef CLRIG_FAKES_GTEST_INTERNAL_STATICS_H_
#define CLRIG_FAKES_GTEST_INTERNAL_STATICS_H_

#include <cstddef>
#include <set>
#include <span>
#include <vector>

namespace clrig::internal {

enum class Reach { kVariables, kVariablesAndHeap };

// Those of `handles` that lie in a static variable of the program, or in the heap that one leads
// to. clrig's and GoogleTest's own variables do not count, and neither does a way through `barred`.
// A way into the heap needs the variable's symbol, and the allocator of glibc or of a sanitizer.
std::set<const void*> FindInStatics(const std::vector<const void*>& handles,
                                    const std::vector<std::span<const std::byte>>& barred,
                                    Reach reach);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_GTEST_INTERNAL_STATICS_H_
