// Programs from source, binaries or IL.
//
//   auto program = clrig::Program::FromSource(context, source);
//   program.Build({.options = "-DTILE=16"});  // a BuildError carries the log

#ifndef CLRIG_RUNTIME_PROGRAM_H_
#define CLRIG_RUNTIME_PROGRAM_H_

#include <cstddef>
#include <functional>
#include <future>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/runtime/context.h"

namespace clrig {

using Binary = std::vector<std::byte>;

struct BuildOptions {
  std::string options{};

  // Empty means every device of the program.
  std::vector<Device> devices{};
};

struct Header;

class Program : public Handle<cl_program> {
 public:
  using Handle::Handle;

  static Program FromSource(const Context& context, std::string_view source);

  // One binary for each device, in the same order. Throws BinaryError with each device's status.
  // The program must still be built.
  static Program FromBinaries(const Context& context, std::span<const Device> devices,
                              const std::vector<std::span<const std::byte>>& binaries);

  // Throws an Error with CL_INVALID_OPERATION if no device of the context takes IL.
  static Program FromIl(const Context& context, std::span<const std::byte> il);

  // Links compiled programs and libraries. Throws BuildError.
  static Program Link(const Context& context, const std::vector<Program>& parts,
                      const BuildOptions& options = {});

  // Both throw BuildError.
  void Build(const BuildOptions& options = {}) const;
  void Compile(const std::vector<Header>& headers, const BuildOptions& options = {}) const;

  // Starts a build, and runs `on_built` on any thread when it has ended, well or badly. The
  // callback may create kernels, launch them and block. The future carries the BuildError of a
  // failed build, or else what the callback threw. A build that cannot start throws at once.
  [[nodiscard]] std::future<void> BuildAsync(
      const BuildOptions& options = {}, std::function<void(const Program&)> on_built = {}) const;

  template <cl_program_build_info kParameter>
  internal::InfoType<internal::Query::kBuild, kParameter> BuildInfo(const Device& device) const {
    return Ask<internal::Query::kBuild, kParameter>("clGetProgramBuildInfo",
                                                    &Api::clGetProgramBuildInfo, device.get());
  }
  cl_build_status BuildStatus(const Device& device) const {
    return BuildInfo<CL_PROGRAM_BUILD_STATUS>(device);
  }
  std::string BuildLog(const Device& device) const {
    return BuildInfo<CL_PROGRAM_BUILD_LOG>(device);
  }

  // The devices are borrowed: they are valid while the program is.
  std::vector<Device> Devices() const;

  // In the order of Devices(); empty for a device that the program was not built for.
  std::vector<Binary> Binaries() const;
};

// What `#include "name"` finds during Program::Compile.
struct Header {
  std::string name;
  Program source;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_PROGRAM_H_
