// What the simulator needs of whatever compiles programs and runs kernels. The simulator keeps all
// objects, memory and ordering to itself, and has checked every argument against the signature.

#ifndef CLRIG_FAKES_SIM_INTERNAL_ENGINE_H_
#define CLRIG_FAKES_SIM_INTERNAL_ENGINE_H_

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/sim/kernel_body.h"
#include "clrig/runtime/nd_range.h"

namespace clrig::internal::sim {

struct Parameter {
  enum class Kind { kValue, kGlobal, kLocal, kImage, kSampler };

  Kind kind = Kind::kValue;
  size_t size = 0;  // of the value, the element pointed to, or the pixel
  size_t alignment = 1;
  bool may_write = false;
  cl_mem_object_type image_type = 0;
  std::string type_name{};  // empty if unknown
};

struct Argument {
  std::span<std::byte> bytes{};
  ImageLayout image{};
  SamplerState sampler{};
};

struct KernelCode {
  std::string name{};
  std::vector<Parameter> parameters{};
  KernelOptions options{};

  // Runs one launch to its end. Throws if the kernel fails.
  std::function<void(const NDRange&, std::span<const Argument>)> run{};
};

// A compiled object, a library or an executable. Thread-safe.
class Module {
 public:
  virtual ~Module() = default;

  virtual cl_program_binary_type type() const = 0;
  virtual std::span<const std::byte> binary() const = 0;
  virtual std::vector<std::string> KernelNames() const = 0;

  // Null if the module has no such kernel. Throws EngineLimit if it has, but cannot run it.
  virtual std::shared_ptr<const KernelCode> Find(const std::string& name) const = 0;
};

// Something that is clrig's own shortcoming, not the program's fault.
struct EngineLimit {
  std::string message;
};

struct Source {
  std::string name;  // empty for the program's own text
  std::string text;
};

struct BuildResult {
  std::shared_ptr<const Module> module{};  // null if the build failed
  std::string log{};
};

// Thread-safe.
class Engine {
 public:
  virtual ~Engine() = default;

  // `sources` is the program, then the headers that it may include.
  virtual BuildResult Compile(std::span<const Source> sources, const std::string& options,
                              cl_program_binary_type type) = 0;
  virtual BuildResult Link(std::span<const std::shared_ptr<const Module>> parts,
                           const std::string& options, cl_program_binary_type type) = 0;

  // Null unless the bytes are a binary of this engine.
  virtual std::shared_ptr<const Module> Load(std::span<const std::byte> binary) = 0;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_ENGINE_H_
