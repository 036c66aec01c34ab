// What a kernel's machine code and the code that runs it agree on.
//
// The machine code has two names. `clrig.state` is a State, then a Bounds for each parameter and
// each of the program's variables, then the parameters' values, then any counts for coverage.
// `clrig.row` is a Row. Each thread loads a copy of its own.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_MACHINE_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_MACHINE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "clrig/fakes/base/pages.h"
#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "fakes/engine/llvm/helper/shadows.h"

namespace clrig::internal::helper {

inline constexpr const char* kStateSymbol = "clrig.state";
inline constexpr const char* kRowSymbol = "clrig.row";

// The addresses of the variables that are not private, which come first in Plan::variables.
inline constexpr const char* kGlobalsSymbol = "clrig.globals";

// OpenCL C's largest.
inline constexpr size_t kMostAlignment = 128;

// A phase is the code from the kernel's start, or from a barrier, to the next barrier or the end.
// A Row runs one for work-items that differ only in their first ID, and returns their next.
using Row = int32_t (*)(int32_t phase, uint64_t begin, uint64_t end);
inline constexpr int32_t kFirstPhase = 0;
inline constexpr int32_t kFinished = 0;
inline constexpr int32_t kDiverged = -1;  // State::next_phases says where each one waits

// What an access hands to clrig_access beside its arguments, and gets back.
struct alignas(kMostAlignment) Parcel {
  static constexpr size_t kSize = kMostAlignment;

  std::array<std::byte, kSize> value;    // to store, or that a compare-and-swap expects
  std::array<uint8_t, kSize> undefined;  // its bits that are, or those that were loaded
  uint32_t tag;                          // says why they are
};

// What a work-item gives to a collective function, or takes from it.
struct Share {
  uint64_t index;  // which work-item it asks for, or a sub-group barrier's flags
  uint64_t tag;
  std::array<std::byte, 2 * kMostAlignment> bytes;  // the value, and then its shadow
};

struct alignas(kMostAlignment) State {
  // The fourth is the answer for a dimension that does not exist.
  using Table = std::array<uint64_t, 4>;

  std::array<uint32_t, kMostAlignment / 4> poison;
  Table local_id;
  Table group_id;
  Table group_start;  // the global ID of its first work-item
  Table local_size;
  Table enqueued_local_size;
  Table global_size;
  Table group_count;
  Table global_offset;
  uint64_t dimensions;
  uint64_t row_start;  // the index in its group of the row's first work-item

  // What work-items keep across barriers. Each value has an array of `frame_count` elements.
  std::byte* frames;
  uint64_t frame_count;
  int32_t* next_phases;

  uint64_t sub_group_shift;  // so many bits of a work-item's index count within its sub-group
  Share* given;              // one for each work-item
  Share* taken;

  uint64_t work;    // instructions so far
  uint32_t caller;  // the site from which the user's code has last called the library's

  std::array<Clock, kDomains> clocks;
  Parcel parcel;
};

// Each mark stands for 2^Plan::mark_shift bytes, and each byte of a summary for so many marks.
inline constexpr unsigned kSummaryShift = 12;

struct Plane {
  uint8_t* marks;
  uint8_t* summary;
};

// With a base address, it describes the object that a pointer came from. An access that does not
// pass at once goes to clrig_access, so a size of zero makes the engine see all.
struct Bounds {
  static constexpr uint64_t kFirstVariable = uint64_t{1} << 32;
  static constexpr uint64_t kNoObject = ~uint64_t{0};

  uint64_t readable;
  uint64_t writable;
  uint64_t updatable;  // by an atomic function that reads and writes
  uint64_t object;     // an argument's index, or a variable's after kFirstVariable
  uint64_t lead;       // from the object's start to the base
  uint64_t skew;       // how far the base is from being aligned for any type
  uint64_t is_guess;   // the pointer was in memory, so only its address tells the object
  std::array<Plane, kAccessKinds> planes;

  // Private and local memory has these after it, so far from the base. For global memory each is
  // where an array would begin that had all addresses, or 0 if there is nothing to watch.
  uint64_t shadow;
  uint64_t cells;

  uint64_t space;  // an AddressSpace, for the checks of a generic pointer
};

inline constexpr Bounds kNowhere{0, 0, 0, Bounds::kNoObject, 0, 0, 1, {}, 0, 0, 0};

inline Bounds BoundsOf(const Variable& variable, uint64_t index) {
  const uint64_t writable = variable.space == AddressSpace::kConstant ? 0 : variable.size;
  const bool has_shadow =
      variable.space == AddressSpace::kPrivate || variable.space == AddressSpace::kLocal;
  const uint64_t distance = has_shadow ? ShadowDistance(variable.size) : 0;
  return {variable.size,
          writable,
          writable,
          Bounds::kFirstVariable + index,
          0,
          0,
          0,
          {},
          distance,
          2 * distance,
          static_cast<uint64_t>(variable.space)};
}

// With OpenCL C's numbers.
enum class MemoryOrder : uint32_t { kRelaxed, kAcquire = 2, kRelease, kBoth, kSequential };
enum class MemoryScope : uint32_t { kWorkItem, kWorkGroup, kDevice, kAllDevices, kSubGroup };

inline bool Acquires(MemoryOrder order) {
  return order != MemoryOrder::kRelaxed && order != MemoryOrder::kRelease;
}
inline bool Releases(MemoryOrder order) { return order >= MemoryOrder::kRelease; }
inline bool SpansGroups(MemoryScope scope) {
  return scope == MemoryScope::kDevice || scope == MemoryScope::kAllDevices;
}

// What the race check must know of an access.
struct Sharing {
  static auto Fields(auto& self) {
    return std::tie(self.order, self.failure_order, self.scope, self.may_race, self.synchronizes,
                    self.is_copy, self.is_seed, self.is_stepped, self.is_update, self.is_rechecked,
                    self.feeds_local, self.stretches);
  }

  MemoryOrder order = MemoryOrder::kRelaxed;
  MemoryOrder failure_order = MemoryOrder::kRelaxed;  // of a compare-and-swap
  MemoryScope scope = MemoryScope::kDevice;
  bool may_race = true;       // if it is to local memory
  bool synchronizes = false;  // an atomic function by which work-items may take turns
  bool is_copy = false;       // part of an async copy
  bool is_seed = false;       // a plain read that an atomic function will check
  bool is_stepped = false;    // work-items that run in step make it together
  bool is_update = false;     // a stepped store of what follows from the value before
  bool is_rechecked = false;  // a stepped store that is read back
  bool feeds_local = false;   // a read whose value is stored in local memory before any barrier

  // The stretches between barriers in which it may run, as bits. Some may share one.
  uint64_t stretches = ~uint64_t{0};
};

// How an access's value and its undefined bits reach the engine.
enum class Passage : uint8_t {
  kBeside,  // they do not: it is to a private variable, whose shadow the machine code keeps
  kParcel,
  kBulk,    // too large for that. The engine carries them from a copy's read to its write
  kOpaque,  // they do not, and the value counts as defined
};

// The atomic functions whose results may be defined where the memory was not.
enum class Update : uint8_t { kOther, kExchange, kCompare, kAnd, kOr };

// What a byte of a copied struct is.
inline constexpr char kValueByte = 'v';
inline constexpr char kPaddingByte = 'p';
inline constexpr char kUnclearByte = 'u';

// An access in the kernel's code, or another place that a finding may name.
struct Site {
  static auto Fields(auto& self) {
    return std::tie(self.access, self.alignment, self.element_size, self.lines, self.sharing,
                    self.passage, self.update, self.sets_bits, self.is_of_library, self.byte_roles);
  }

  Access access = Access::kRead;
  uint64_t alignment = 1;
  uint64_t element_size = 1;  // of what the pointer's index counts
  std::vector<SourceLine> lines{};
  Sharing sharing{};
  Passage passage = Passage::kOpaque;
  Update update = Update::kOther;
  bool sets_bits = false;  // a write that may mean to leave the other bits as they are
  bool is_of_library = false;

  // Of a write. They repeat, and may go on over the fourth lane of a 3-vector.
  std::string byte_roles{};
};

// A function whose result follows from what several work-items give it.
struct Collective {
  enum class Operation : uint8_t {
    kBarrier,
    kReduce,
    kInclusiveScan,
    kExclusiveScan,
    kAll,
    kAny,
    kAllEqual,
    kBallot,
    kElect,
    kBroadcast,
    kBroadcastFirst,
    kShuffle,
  };
  enum class Combiner : uint8_t { kAdd, kMin, kMax };
  enum class Number : uint8_t { kUnsigned, kSigned, kFloat };

  Operation operation = Operation::kBarrier;
  Combiner combiner = Combiner::kAdd;
  Number number = Number::kUnsigned;
  uint8_t size = 0;  // of what each gives
};

// The end of a phase, where a work-item waits for others.
struct Stop {
  enum class Kind : uint32_t {
    // For the whole group.
    kBarrier,
    kWait,
    kCollective,

    // For the work-items that run in step, or for a sub-group.
    kStep,
    kMeeting,   // where those of a sub-group that have gone different ways come together
    kSubGroup,  // a collective that all of it must reach
    kActive,    // a collective of those that reach it
  };
  static constexpr uint32_t kComputedFences = ~uint32_t{0};

  bool IsRanked() const { return kind >= Kind::kStep; }

  Kind kind = Kind::kBarrier;
  uint32_t site = 0;
  uint32_t fences = 0;  // a bit for each Domain
  uint32_t rank = 0;    // the lowest goes first
  Collective collective{};
};

// How much of a kernel's accesses its machine code looks at.
enum class Checks : uint32_t {
  kNone,
  kBounds,
  kAll,          // also races and undefined values
  kAllAndMarks,  // it makes the footprint itself, which is quicker than leaving it to the engine
};

// What the compiler has found out about a kernel.
struct Plan {
  static auto Fields(auto& self) {
    return std::tie(self.counters, self.program_variables, self.value_offsets, self.value_sizes,
                    self.is_struct, self.frame_size, self.variables, self.global_count, self.sites,
                    self.accesses, self.mark_shift, self.has_vector_loop, self.image_accesses,
                    self.cell_shifts, self.local_cell_shift, self.site_bits, self.unset_variables,
                    self.stops, self.manner);
  }

  // How many arguments have their Bounds in the state.
  size_t KnownArguments() const { return value_offsets.size() + program_variables; }

  std::vector<uint32_t> counters;  // the program's, for each count in the state
  uint64_t program_variables = 0;

  std::vector<uint64_t> value_offsets;  // for each parameter, from the start of the state
  std::vector<uint64_t> value_sizes;
  std::vector<uint8_t> is_struct;
  uint64_t frame_size = 0;  // for one work-item

  std::vector<Variable> variables;
  uint64_t global_count = 0;
  std::vector<Site> sites;

  // A bit for each Access that may go to a known argument's global memory. The last is for other
  // SVM.
  std::vector<uint32_t> accesses;
  std::vector<uint32_t> image_accesses;  // likewise
  uint32_t mark_shift = 2;

  // A cell stands for 2^shift bytes. The first is listed like `accesses`.
  std::vector<uint32_t> cell_shifts;
  uint32_t local_cell_shift = kMostCellShift;
  uint32_t site_bits = 0;  // enough for the sites that may race, which come first

  std::vector<Variable> unset_variables;  // the private ones, by their tags
  std::vector<Stop> stops;                // the one before each phase but the first

  struct Manner {
    bool is_hls = false;  // so it has one work-item, and its pointers do not tell their memory
    bool has_atomics = false;
    bool has_narrow_atomics = false;  // whose scope is less than the device
    bool has_wide_orders = false;     // it may release to other groups as the specification asks
    bool synchronizes = false;
    bool has_local_memory = false;
    bool may_spin = false;  // until another work-item has done something
    bool has_copies = false;
    bool has_steps = false;
    bool has_collectives = false;
    bool has_sub_group_stops = false;
    bool has_sub_group_barriers = false;
    SubGroupUse sub_group_use = SubGroupUse::kNone;

    // Whether a work-item can go on after others have run, with no barrier that orders the Domain.
    std::array<bool, kDomains> interleaves{};
  } manner;

  bool has_vector_loop = false;  // one that the optimiser has made so
};

inline uint32_t BitOf(Access access) { return 1U << static_cast<unsigned>(access); }

inline uint64_t CountsOffset(const Plan& plan) {
  if (plan.value_offsets.empty()) return sizeof(State) + plan.program_variables * sizeof(Bounds);
  return (plan.value_offsets.back() + plan.value_sizes.back() + 7) / 8 * 8;
}

inline bool AnyOf(uint32_t accesses, bool (*is_meant)(Access)) {
  for (size_t i = 0; i < kAccessKinds; ++i) {
    if ((accesses >> i & 1) != 0 && is_meant(static_cast<Access>(i))) return true;
  }
  return false;
}

// For two sets of such bits, if all atomic functions have the scope that they need.
inline bool MayConflict(uint32_t some, uint32_t others) {
  const auto is_disturbed = [](uint32_t victims, uint32_t by) {
    const uint32_t atomic_writes = BitOf(Access::kAtomicWrite) | BitOf(Access::kAtomicUpdate);
    return ((by & BitOf(Access::kWrite)) != 0 && victims != 0) ||
           ((by & atomic_writes) != 0 && (victims & BitOf(Access::kRead)) != 0);
  };
  return is_disturbed(some, others) || is_disturbed(others, some);
}

struct MachineCode {
  static auto Fields(auto& self) { return std::tie(self.object, self.plan); }

  std::string object;
  Plan plan;
};

// The values of OpenCL C's sampler_t. An image is its argument's index.
inline constexpr uint64_t kNoSampler = ~uint64_t{0};
inline constexpr uint64_t kNormalizedSampler = 1;
inline constexpr uint64_t kNearestSampler = 0x10;
inline constexpr uint64_t kLinearSampler = 0x20;

// Which lanes of a colour are undefined, and why. The machine code holds it as one integer.
struct ImageTaint {
  uint32_t tag;
  uint32_t lanes;
};

// What get_image_width and its like return.
struct ImageFacts {
  std::array<uint32_t, 4> extent;
  uint32_t data_type;
  uint32_t order;
  uint64_t array_size;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_MACHINE_H_
