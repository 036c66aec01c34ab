// Builds, links and loads programs, each with the engine that SimulatorOptions::engine picks.

#ifndef CLRIG_FAKES_SIM_API_TOOLCHAIN_H_
#define CLRIG_FAKES_SIM_API_TOOLCHAIN_H_

#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "clrig/fakes/engine/build_options.h"
#include "clrig/fakes/engine/engine.h"
#include "clrig/fakes/sim/simulator.h"
#include "fakes/engine/bodies/body_engine.h"
#include "fakes/engine/pocl/pocl_engine.h"

namespace clrig::internal::sim {

// Thread-safe. It must outlive its modules, and all storage. Compile and Link throw
// std::runtime_error for a failure that is clrig's own.
class Toolchain {
 public:
  Toolchain(const SimulatorOptions& options, engine::BodyEngine& bodies);
  ~Toolchain();

  // `sources` is the program, then the headers that it may include.
  engine::BuildResult Compile(std::span<const engine::Source> sources,
                              const engine::BuildOptions& options, const Profile& profile,
                              cl_program_binary_type type);
  engine::BuildResult Link(std::span<const std::shared_ptr<const engine::Module>> parts,
                           cl_program_binary_type type);

  // Null unless the bytes are a binary for such a device.
  std::shared_ptr<const engine::Module> Load(std::span<const std::byte> binary,
                                             const Profile& profile);

 private:
  engine::BuildResult Build(engine::ProgramImage image);
  engine::PoclEngine& Pocl();

  const SimulatorOptions& options_;
  engine::BodyEngine& bodies_;
  std::once_flag made_pocl_;
  std::unique_ptr<engine::PoclEngine> pocl_;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_TOOLCHAIN_H_
