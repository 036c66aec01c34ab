// What the simulator needs of whatever compiles programs and runs kernels. The simulator keeps all
// objects, memory and ordering to itself, and has checked every argument against the signature.

#ifndef CLRIG_FAKES_ENGINE_ENGINE_H_
#define CLRIG_FAKES_ENGINE_ENGINE_H_

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/engine/program_image.h"
#include "clrig/fakes/model/image_layout.h"
#include "clrig/fakes/model/kernel_signature.h"
#include "clrig/runtime/nd_range.h"

namespace clrig::internal::engine {

class Storage;

struct Argument {
  std::span<std::byte> bytes{};
  ImageLayout image{};
  SamplerState sampler{};
  cl_mem_object_type image_type = 0;
  Storage* storage = nullptr;   // that holds `bytes`; null for a value
  bool host_may_touch = false;  // the rest of the storage, while the kernel runs
};

// How a launch on scratch memory has ended.
struct Rerun {
  enum class End { kReturned, kFailed, kUnknown };  // unknown past the time limit, or clrig's own

  End end = End::kUnknown;
  std::string printed{};
};

struct KernelCode {
  std::string name{};
  std::vector<KernelParameter> parameters{};
  KernelOptions options{};

  // From OpenCL C, so it runs work-group by work-group, and its range must have a local size.
  bool is_compiled = false;
  std::string attributes{};

  // Runs one launch to its end. Throws if the kernel fails. After those of its parameters come
  // arguments for the SVM that it may reach through pointers.
  std::function<void(const NDRange&, std::span<const Argument>)> run{};

  // Only if it is compiled. The same with a time limit, in a way that the program cannot notice.
  std::function<Rerun(const NDRange&, std::span<const Argument>, std::chrono::milliseconds)>
      rerun{};
};

// `argument 1 ("out")`, and the same with `of kernel "blur"`.
std::string NameArgument(const KernelCode& code, size_t index);
std::string DescribeArgument(const KernelCode& code, size_t index);

// A compiled object, a library or an executable. Thread-safe.
class Module {
 public:
  virtual ~Module() = default;

  cl_program_binary_type type() const { return image().recipe.type; }
  virtual const ProgramImage& image() const = 0;
  virtual std::span<const std::byte> binary() const = 0;
  virtual std::vector<std::string> KernelNames() const = 0;

  // Null if the module has no such kernel. Throws EngineLimit if it has, but cannot run it.
  virtual std::shared_ptr<const KernelCode> Find(const std::string& name) const = 0;
};

// Something that is clrig's own shortcoming, not the program's fault.
struct EngineLimit {
  std::string message;
};

// A kernel has reached outside the memory of an argument.
class OutOfBounds : public std::runtime_error {
 public:
  // `place` names the byte and the argument.
  OutOfBounds(const std::string& verb, const std::string& place, size_t index)
      : std::runtime_error("it " + verb + " at " + place), argument(index) {}

  size_t argument;
};

struct Source {
  std::string name;  // empty for the program's own text
  std::string text;
};

struct BuildResult {
  std::shared_ptr<const Module> module{};  // null if the build failed
  std::string log{};
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_ENGINE_H_
