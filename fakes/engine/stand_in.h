// Stand-ins for FPGA binaries: the kernels' sources in one file, which any simulated device loads.
//
//   const std::vector<std::byte> binary = clrig::CompileStandIn({.sources = {"src/vadd.cpp"}});
//   runtime.CreateKernel("vadd", binary);

#ifndef CLRIG_FAKES_ENGINE_STAND_IN_H_
#define CLRIG_FAKES_ENGINE_STAND_IN_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

namespace clrig {

// As for `clrig compile`.
struct StandInSources {
  std::vector<std::string> sources;  // paths of OpenCL C, HLS C and HLS C++, told by their endings
  std::vector<std::string> include_folders{};
  std::vector<std::string> defines{};  // NAME or NAME=VALUE
  std::vector<std::string> configs{};  // paths of `v++` files, for their [connectivity]
};

// The sources have errors. Its text is the compiler's log.
class CompileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws CompileError, std::invalid_argument for a file that cannot be read or a configuration that
// does not fit the kernels, or another std::runtime_error if the machine lacks the compiler.
std::vector<std::byte> CompileStandIn(const StandInSources& sources,
                                      std::string* warnings = nullptr);

// Makes one binary mean another, as `--binary` does. See SimulatorOptions::stand_ins.
class StandIn {
 public:
  // Stands for nothing.
  StandIn() = default;

  // `real` may be any bytes. Both throw std::invalid_argument if `stand_in` is no binary of
  // clrig's, or if `real` is an xclbin that is damaged or has other kernels or arguments.
  StandIn(std::span<const std::byte> real, std::span<const std::byte> stand_in);
  static StandIn FromFiles(const std::string& real, const std::string& stand_in);

  bool StandsFor(std::span<const std::byte> real) const;
  std::span<const std::byte> binary() const { return std::as_bytes(std::span(binary_)); }

  // How it differs from an xclbin in ways that a host need not notice, and what was not compared.
  const std::vector<std::string>& notes() const { return notes_; }

  // Internal: what the processes of a run are sent.
  static auto Fields(auto& self) {
    return std::tie(self.real_size_, self.real_checksum_, self.binary_);
  }

 private:
  // A bitstream is too large to keep a copy of.
  uint64_t real_size_ = 0;
  std::string real_checksum_;

  std::string binary_;
  std::vector<std::string> notes_;
};

namespace internal::engine {

// That of the last which stands for `given`, or else `given` itself.
std::span<const std::byte> BinaryMeantBy(std::span<const std::byte> given,
                                         std::span<const StandIn> stand_ins);

}  // namespace internal::engine
}  // namespace clrig

#endif  // CLRIG_FAKES_ENGINE_STAND_IN_H_
