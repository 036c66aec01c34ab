// The engine whose kernels are C++ bodies. It compiles nothing: a program's text only says which
// kernels the program has.

#ifndef CLRIG_FAKES_SIM_INTERNAL_BODY_ENGINE_H_
#define CLRIG_FAKES_SIM_INTERNAL_BODY_ENGINE_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "clrig/fakes/sim/internal/engine.h"

namespace clrig::internal::sim {

// It must outlive its modules.
class BodyEngine final : public Engine {
 public:
  void Define(KernelCode code);
  void DefineBinary(std::span<const std::byte> binary, std::vector<std::string> kernels);

  BuildResult Compile(std::span<const Source> sources, const std::string& options,
                      cl_program_binary_type type) override;
  BuildResult Link(std::span<const std::shared_ptr<const Module>> parts, const std::string& options,
                   cl_program_binary_type type) override;
  std::shared_ptr<const Module> Load(std::span<const std::byte> binary) override;

 private:
  class BodyModule;

  BuildResult Build(const std::string& text, cl_program_binary_type type) const;

  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const KernelCode>> bodies_;  // guarded by mutex_
  std::vector<std::shared_ptr<const Module>> stand_ins_;             // guarded by mutex_
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_BODY_ENGINE_H_
