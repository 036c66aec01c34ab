// The C++ bodies that a test has given to kernels, and the binaries that stand for them.

#ifndef CLRIG_FAKES_ENGINE_BODIES_H_
#define CLRIG_FAKES_ENGINE_BODIES_H_

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/engine/kernel_code.h"

namespace clrig::internal::engine {

// Thread-safe.
class Bodies {
 public:
  // Both throw std::invalid_argument.
  void Define(KernelCode code);
  void DefineBinary(std::span<const std::byte> binary, std::vector<std::string> kernels);

  // Empties every body, while what it has captured can still call the table. None may be running.
  void DropCaptures();

  // The same, and forgets all that was defined. A kernel object that lives on runs whatever body
  // its name has by then.
  void Clear();

  // Null if there is none.
  std::shared_ptr<const KernelCode> Find(const std::string& name) const;
  std::vector<std::string> Names() const;

  // Whether each of a source's kernels has a body. A source that declares none is taken for a
  // placeholder, once there are bodies.
  bool Cover(const std::vector<std::string>& kernels) const;

  // What DefineBinary was last given with these bytes, if it was.
  std::optional<std::vector<std::string>> KernelsOf(std::span<const std::byte> binary) const;

 private:
  struct StandIn {
    std::vector<std::byte> binary;
    std::vector<std::string> kernels;
  };

  mutable Mutex mutex_;
  std::map<std::string, std::shared_ptr<KernelCode>> bodies_ CLRIG_GUARDED_BY(mutex_);
  std::vector<StandIn> stand_ins_ CLRIG_GUARDED_BY(mutex_);

  // Guarded by mutex_. A body's destructor may call OpenCL, so no kernel object, which ends under
  // the driver's lock, may be its last owner.
  std::vector<std::shared_ptr<KernelCode>> replaced_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_BODIES_H_
