// Builds, links and loads programs, each with the engine that SimulatorOptions::engine picks.

#ifndef CLRIG_FAKES_SIM_INTERNAL_TOOLCHAIN_H_
#define CLRIG_FAKES_SIM_INTERNAL_TOOLCHAIN_H_

#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "clrig/fakes/sim/internal/body_engine.h"
#include "clrig/fakes/sim/internal/build_options.h"
#include "clrig/fakes/sim/internal/engine.h"
#include "clrig/fakes/sim/simulator.h"

namespace clrig::internal::sim {

class PoclEngine;

// Thread-safe. It must outlive its modules, and all storage. Compile and Link throw
// std::runtime_error for a failure that is clrig's own.
class Toolchain {
 public:
  Toolchain(const SimulatorOptions& options, BodyEngine& bodies);
  ~Toolchain();

  // `sources` is the program, then the headers that it may include.
  BuildResult Compile(std::span<const Source> sources, const BuildOptions& options,
                      const Profile& profile, cl_program_binary_type type);
  BuildResult Link(std::span<const std::shared_ptr<const Module>> parts,
                   cl_program_binary_type type);

  // Null unless the bytes are a binary for such a device.
  std::shared_ptr<const Module> Load(std::span<const std::byte> binary, const Profile& profile);

 private:
  BuildResult Build(ProgramImage image);
  PoclEngine& Pocl();

  const SimulatorOptions& options_;
  BodyEngine& bodies_;
  std::once_flag made_pocl_;
  std::unique_ptr<PoclEngine> pocl_;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_TOOLCHAIN_H_
