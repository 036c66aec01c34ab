// What the simulator and its helper process say to each other.
//
// The helper begins with a string that says why it cannot work, or is empty. From then on it
// answers one request at a time:
//
//   request  Verb, Released, then a BuildRequest or a LaunchRequest
//   reply    an error of the engine's own; if that is empty, a BuildReply or a LaunchReply

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_PROTOCOL_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_PROTOCOL_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "clrig/fakes/coverage/program_map.h"
#include "clrig/fakes/engine/common/item_order.h"
#include "clrig/fakes/engine/common/memory_layout.h"
#include "clrig/fakes/engine/common/program_image.h"
#include "clrig/fakes/engine/common/sub_group_use.h"
#include "clrig/fakes/engine/llvm/helper/observations.h"

namespace clrig::internal::helper {

using engine::Extent;
using engine::kDenseSize;
using engine::KernelInfo;
using engine::kFallingOrder;
using engine::kMargin;
using engine::kRisingOrder;
using engine::Recipe;
using engine::SubGroupUse;

// The helper's descriptors. Its arguments are whether to use all cores, and the time limit of a
// launch in ms, or 0 for none.
inline constexpr int kSocketFile = 3;
inline constexpr int kControlFile = 4;
inline constexpr int kMemoryFile = 5;

// Of each thread that runs kernels. It also limits what a work-group keeps across barriers.
inline constexpr size_t kStackSize = size_t{256} << 20;

enum class Verb : uint32_t { kBuild, kLaunch };

// What the simulator has let go of since the last request.
struct Released {
  static auto Fields(auto& self) { return std::tie(self.launches, self.programs, self.memory); }

  struct Launch {
    static auto Fields(auto& self) {
      return std::tie(self.program, self.kernel, self.compute_unit);
    }

    uint64_t program = 0;
    std::string kernel;
    std::optional<uint32_t> compute_unit;
  };

  std::vector<Launch> launches;  // that streams have held up
  std::vector<uint64_t> programs;
  std::vector<Extent> memory;
};

struct BuildRequest {
  static auto Fields(auto& self) {
    return std::tie(self.program, self.recipe, self.has_coverage, self.design);
  }

  uint64_t program = 0;
  Recipe recipe;
  bool has_coverage = false;
  std::optional<engine::Design> design{};
};

struct BuildReply {
  static auto Fields(auto& self) {
    return std::tie(self.succeeded, self.log, self.kernels, self.coverage, self.units,
                    self.unlisted, self.variables);
  }

  bool succeeded = false;
  std::string log{};
  std::vector<KernelInfo> kernels{};
  coverage::ProgramMap coverage{};    // of an executable, if that was asked for
  std::vector<engine::Unit> units{};  // to replace the recipe's, if any was preprocessed
  std::vector<engine::UnlistedUse> unlisted{};
  std::vector<engine::ProgramVariable> variables{};
};

// Memory that a kernel may touch. The helper maps it between guard pages.
struct Region {
  Extent extent;
  uint64_t address = 0;  // where it must lie; 0 for anywhere
};

struct ImageInfo {
  uint32_t order = 0;
  uint32_t data_type = 0;
  uint64_t type = 0;
  std::array<size_t, 3> extent{};
  uint64_t pixel_size = 0;
  uint64_t row_step = 0;
  uint64_t slice_step = 0;
};

struct SamplerInfo {
  uint32_t normalized_coords = 0;
  uint32_t addressing_mode = 0;
  uint32_t filter_mode = 0;
};

struct LaunchArgument {
  enum class Kind : uint32_t { kValue, kNull, kPointer, kLocal, kImage, kSampler };

  static auto Fields(auto& self) {
    return std::tie(self.kind, self.region, self.offset, self.size, self.lead, self.read_only,
                    self.write_only, self.is_restrict, self.value);
  }

  Kind kind = Kind::kValue;

  // Of its memory object or SVM allocation.
  uint32_t region = 0;
  uint64_t offset = 0;  // in the region
  uint64_t size = 0;
  uint64_t lead = 0;  // from there to where the argument points
  bool read_only = false;
  bool write_only = false;
  bool is_restrict = false;

  std::string value{};  // the value's bytes, an ImageInfo, or a SamplerInfo
};

// The undefined bytes of a region, with offsets from the start of its pages.
struct UndefinedBytes {
  static auto Fields(auto& self) {
    return std::tie(self.region, self.missing_poison, self.unstored_tags, self.replaced,
                    self.parts);
  }

  uint32_t region = 0;

  // In a request: what a kernel is to read where the memory has zeros in place of poison, and the
  // tags of the bytes that no kernel has stored, of which alone that can be so.
  std::optional<uint32_t> missing_poison{};
  std::vector<uint32_t> unstored_tags{};

  // In a reply: the ranges, in rising order, of which `parts` now tell all. They may pass the ends
  // of the arguments. Every other byte is as it was.
  std::vector<Extent> replaced{};

  std::vector<UndefinedPart> parts{};  // by their beginnings
};

// A request's tags are above 0 and below this. Those from here on count in LaunchReply::causes.
inline constexpr uint32_t kFirstNewTag = uint32_t{1} << 31;

// Each includes those before it.
enum class Scrutiny : uint32_t {
  kNone,
  kFailures,   // the faults that fail a launch
  kAllFaults,  // and which bytes are undefined
  kFootprint,
  kInputs,  // as FootprintRequest::wants_inputs
};

struct LaunchRequest {
  static auto Fields(auto& self) {
    return std::tie(self.program, self.kernel, self.dimensions, self.offset, self.global,
                    self.local, self.regions, self.arguments, self.poison, self.scrutiny,
                    self.flushes_denormals, self.undefined, self.order, self.lockstep_width,
                    self.sub_group_size, self.compute_unit, self.goes_on, self.variable_block);
  }

  uint64_t program = 0;
  std::string kernel;
  uint32_t dimensions = 0;
  std::array<size_t, 3> offset{};
  std::array<size_t, 3> global{};
  std::array<size_t, 3> local{};
  std::vector<Region> regions;

  // One for each parameter, then for each of the program's variables, and then for the SVM that the
  // kernel may reach through pointers.
  std::vector<LaunchArgument> arguments;
  uint64_t variable_block = 0;  // its address, if the program has variables
  uint32_t poison = 0;
  Scrutiny scrutiny = Scrutiny::kNone;
  bool flushes_denormals = false;

  std::vector<UndefinedBytes> undefined;  // a region that is not listed has none
  uint64_t order = kRisingOrder;
  uint32_t lockstep_width = 0;  // so many work-items run in step; 0 if the device promises none
  uint32_t sub_group_size = 0;  // a power of two; 0 if the device has no sub-groups

  std::optional<uint32_t> compute_unit;  // nothing for the kernel's first
  bool goes_on = false;                  // with the launch that a stream has held up there
};

struct LaunchReply {
  static auto Fields(auto& self) {
    return std::tie(self.printed, self.work, self.faults, self.footprint, self.undefined,
                    self.causes, self.order_may_show, self.sub_group_use, self.tallies,
                    self.blockage, self.moved_streams);
  }

  std::string printed;
  uint64_t work = 0;  // in instructions
  std::vector<SeenFault> faults;
  std::vector<Touched> footprint;
  std::vector<UndefinedBytes> undefined;
  std::vector<UndefinedCause> causes;

  // It has atomic functions, so even a correct kernel may give other results in another order.
  bool order_may_show = false;
  SubGroupUse sub_group_use = SubGroupUse::kNone;

  std::vector<coverage::Tally> tallies;

  std::optional<SeenFault> blockage;  // a stream holds it up, and only `faults` is set: all so far
  bool moved_streams = false;
};

// The helper's crash report.
struct Fault {
  enum class Cause : uint32_t { kUnknown, kKernel, kTimeLimit, kEngine };
  enum class Access : uint32_t { kUnknown, kRead, kWrite };

  Cause cause = Cause::kUnknown;
  int signal = 0;
  Access access = Access::kUnknown;
  bool overflowed_stack = false;
  bool has_address = false;
  uint64_t address = 0;

  // The launch's region whose guard was hit, or -1, and the distance from its start.
  int region = -1;
  int64_t offset = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_PROTOCOL_H_
