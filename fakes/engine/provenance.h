// Why some bytes or a value are undefined, in the program's own terms.

#ifndef CLRIG_FAKES_ENGINE_PROVENANCE_H_
#define CLRIG_FAKES_ENGINE_PROVENANCE_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::engine {

struct Provenance {
  // A call of the host's, with the lines of its kernel if it is a launch.
  struct Step {
    report::Site call{};
    const void* queue = nullptr;
    std::string kernel{};
    std::vector<Finding::Site> sites{};
  };

  enum class Kind {
    kUnwritten,  // a memory object or SVM
    kDiscarded,
    kUnset,  // a kernel's variable, or a local argument
    kReadOutside,
    kAbsentWorkItem,  // a shuffle or a broadcast has asked for its value
  };

  // Fills in `key`.
  static std::shared_ptr<const Provenance> Share(Provenance provenance);

  bool IsStored() const { return !store.sites.empty(); }

  Kind kind = Kind::kUnwritten;
  Step origin{};                 // the creation, the migration or the launch
  const void* handle = nullptr;  // of the memory object or SVM
  std::string variable{};        // `private variable "sum"`
  size_t size = 0;               // of either

  // The latest kernel that stored it as a value, if one has.
  Step store{};

  // Equal for those that the same lines have made. One stands for all, so a loop takes no memory.
  size_t key = 0;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_PROVENANCE_H_
