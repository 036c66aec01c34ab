// The engine whose kernels are C++ bodies. It compiles nothing: a program's text only says which
// kernels the program has.

#ifndef CLRIG_FAKES_ENGINE_BODIES_BODY_ENGINE_H_
#define CLRIG_FAKES_ENGINE_BODIES_BODY_ENGINE_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "clrig/fakes/engine/engine.h"
#include "clrig/fakes/engine/source_scan.h"

namespace clrig::internal::engine {

// Thread-safe. It must outlive its modules.
class BodyEngine {
 public:
  void Define(KernelCode code);
  void DefineBinary(std::span<const std::byte> binary, std::vector<std::string> kernels);

  // Empties every body, while what it has captured can still call the table. None may be running.
  void DropCaptures();

  // Whether each kernel that a source declares has a body. One that declares none is taken for a
  // placeholder, once there are bodies.
  bool Covers(const SourceNames& names) const;

  // `obstacle` says why the kernels without a body cannot be compiled, if they were meant to be.
  BuildResult Build(ProgramImage image, SourceNames names, const std::string& obstacle = "") const;

  // Null if there is none.
  std::shared_ptr<const KernelCode> Find(const std::string& name) const;
  std::shared_ptr<const Module> FindStandIn(std::span<const std::byte> binary) const;

 private:
  class BodyModule;

  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<KernelCode>> bodies_;  // guarded by mutex_
  std::vector<std::shared_ptr<const Module>> stand_ins_;       // guarded by mutex_

  // Guarded by mutex_. A body's destructor may call OpenCL, so no kernel object, which ends under
  // the driver's lock, may be its last owner.
  std::vector<std::shared_ptr<KernelCode>> replaced_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_BODIES_BODY_ENGINE_H_
