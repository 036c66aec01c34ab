// What the simulator needs of whatever builds programs and runs kernels. The simulator keeps all
// objects, memory and ordering to itself, and has checked every argument against the signature.

#ifndef CLRIG_FAKES_ENGINE_ENGINE_H_
#define CLRIG_FAKES_ENGINE_ENGINE_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clrig/fakes/engine/common/design.h"
#include "clrig/fakes/engine/common/item_order.h"
#include "clrig/fakes/engine/common/language_features.h"
#include "clrig/fakes/engine/common/program_variable.h"
#include "clrig/fakes/engine/common/sub_group_use.h"
#include "clrig/fakes/engine/kernel_code.h"
#include "clrig/fakes/engine/provenance.h"
#include "clrig/fakes/model/footprint.h"
#include "clrig/fakes/report/finding.h"

namespace clrig {

class Profile;

}  // namespace clrig

namespace clrig::internal::engine {

class BuildOptions;
class Poison;
struct Suspension;

// A compiled object, a library or an executable. Thread-safe.
class Module {
 public:
  virtual ~Module() = default;

  virtual cl_program_binary_type type() const = 0;
  virtual std::span<const std::byte> binary() const = 0;
  virtual std::vector<std::string> KernelNames() const = 0;

  // Null unless it is of a stand-in binary. Each such module has streams and static variables of
  // its own, as a card has once it is programmed.
  virtual const Design* design() const { return nullptr; }

  virtual std::span<const UnlistedUse> unlisted() const { return {}; }

  // Of an executable.
  virtual std::span<const ProgramVariable> variables() const { return {}; }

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

struct Launch {
  std::shared_ptr<const KernelCode> code;
  NDRange range;
  Poison* poison;  // for local memory

  // One for each parameter, then for each of the code's variables, and then for the SVM that the
  // kernel may reach through pointers.
  std::vector<Argument> arguments;

  // Nothing if no checker watches. The engine then looks for no more faults than fail a launch.
  std::optional<FootprintRequest> request{};

  uint32_t lockstep_width = 0;    // the profile's
  uint32_t sub_group_size = 0;    // likewise
  uint64_t order = kRisingOrder;  // a body has its own

  // For the provenance of what it stores.
  report::Site call{};
  const void* queue = nullptr;

  Storage* variable_block = nullptr;  // like SVM, if the code has variables

  std::optional<uint32_t> compute_unit{};  // in the module's design; nothing for the kernel's first
  std::shared_ptr<Suspension> suspended{};  // from the latest result, to go on from there
};

struct KernelFault {
  enum class Kind {
    kFailed,  // it crashed, followed a null or wild pointer, or its body threw
    kTimeLimit,
    kEngineLimit,  // clrig's own shortcoming
    kOutOfBounds,
    kUndefined,
    kMisaligned,
    kReadOnlyWritten,
    kWriteOnlyRead,
    kRestrictAliased,
    kImageMismatch,
    kRace,
    kDivergence,
    kCopyNotWaited,
    kStreamBlocked,
  };

  Kind kind;
  std::string message{};             // "it ran past the time limit of 200 ms"
  std::optional<size_t> argument{};  // unless it concerns none, or a variable of the kernel
  ByteSet::Run bytes{};              // from the start of the argument's memory, if inside that
  bool fails_launch = true;
  Severity severity = Severity::kError;

  // Only from an engine that sees the access. Of a line's faults, it describes the first.
  std::string element{};  // "tile[3][16], in work-group (0, 2)"
  std::vector<Finding::Site> sites{};
  std::string fix{};                          // if it depends on more than the kind
  std::string subject{};                      // as in a Finding
  std::shared_ptr<const Provenance> cause{};  // of an undefined value
};

// A launch that waits for a stream between kernels. Dropping the last pointer to it gives the
// launch up. Until then its arguments' storage must last.
struct Suspension {
  virtual ~Suspension() = default;

  KernelFault fault{KernelFault::Kind::kStreamBlocked};  // to report, if nothing will free it
  std::vector<KernelFault> earlier{};  // and with that, what it has done wrong so far
};

struct RunResult {
  // May be null if none was needed, if the launch failed, or if it is too large to estimate.
  std::shared_ptr<const Footprint> footprint{};
  std::vector<KernelFault> faults{};
  std::string printed{};  // by `printf`; it is the caller's to show

  // In virtual time, beyond what the kernel's options say. It grows with the work done.
  std::chrono::nanoseconds duration{};

  // Even if the kernel is correct, another order of its work-items may give other results or text.
  bool order_may_show = false;
  SubGroupUse sub_group_use = SubGroupUse::kNone;

  // It has stored or used bytes of its own private or local memory that were never written.
  bool leaks_unset = false;

  // An argument whose undefined bytes were too scattered to be followed any further.
  std::optional<size_t> too_scattered{};

  // The launch has not ended, and nothing above is set. It is worth running again once another
  // result has `moved_streams`.
  std::shared_ptr<Suspension> suspended{};
  bool moved_streams = false;
};

// Thread-safe. It must outlive its modules, their kernels, and all storage that those have used.
class Engine {
 public:
  virtual ~Engine() = default;

  // Both throw std::runtime_error for a failure that is clrig's own. `sources` is the program, then
  // the headers that it may include.
  virtual BuildResult Compile(std::span<const Source> sources, const BuildOptions& options,
                              const Profile& profile, cl_program_binary_type type) = 0;
  virtual BuildResult Link(std::span<const std::shared_ptr<const Module>> parts,
                           cl_program_binary_type type) = 0;

  // If the bytes are no binary that this engine can use for such a device, the log says why.
  virtual BuildResult Load(std::span<const std::byte> binary, const Profile& profile) = 0;

  // Runs a kernel of one of its modules to its end, or until a stream holds it up. Throws
  // std::bad_alloc.
  virtual RunResult Run(const Launch& launch) = 0;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_ENGINE_H_
