// What a kernel's machine code and the code that runs it agree on.
//
// The machine code has two names. `clrig.state` is a State, then a Bounds for each parameter, then
// the parameters' values, then any counts for coverage. `clrig.row` is a Row. Each thread loads a
// copy of its own.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_MACHINE_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_MACHINE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "clrig/fakes/engine/llvm/helper/protocol.h"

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

  uint64_t work;  // instructions so far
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
};

inline Bounds BoundsOf(const Variable& variable, uint64_t index) {
  const uint64_t writable = variable.space == AddressSpace::kConstant ? 0 : variable.size;
  return {variable.size, writable, writable, Bounds::kFirstVariable + index, 0, 0, 0, {}};
}

// An access in the kernel's code.
struct Site {
  static auto Fields(auto& self) {
    return std::tie(self.access, self.alignment, self.element_size, self.lines);
  }

  Access access = Access::kRead;
  uint64_t alignment = 1;
  uint64_t element_size = 1;  // of what the pointer's index counts
  std::vector<SourceLine> lines{};
};

// How much of a kernel's accesses its machine code looks at.
enum class Checks : uint32_t {
  kNone,
  kBounds,
  kBoundsAndMarks,  // it makes the footprint itself, which is quicker than leaving it to the engine
};

// What the compiler has found out about a kernel.
struct Plan {
  static auto Fields(auto& self) {
    return std::tie(self.counters, self.value_offsets, self.value_sizes, self.is_struct,
                    self.frame_size, self.variables, self.global_count, self.sites, self.accesses,
                    self.mark_shift, self.has_vector_loop);
  }

  std::vector<uint32_t> counters;  // the program's, for each count in the state

  std::vector<uint64_t> value_offsets;  // for each parameter, from the start of the state
  std::vector<uint64_t> value_sizes;
  std::vector<uint8_t> is_struct;
  uint64_t frame_size = 0;  // for one work-item

  std::vector<Variable> variables;
  uint64_t global_count = 0;
  std::vector<Site> sites;

  // A bit for each Access that may go to a parameter's global memory. The last is for other SVM.
  std::vector<uint32_t> accesses;
  uint32_t mark_shift = 2;

  bool has_vector_loop = false;  // one that the optimiser has made so
};

inline uint32_t BitOf(Access access) { return 1U << static_cast<unsigned>(access); }

inline uint64_t CountsOffset(const Plan& plan) {
  if (plan.value_offsets.empty()) return sizeof(State);
  return (plan.value_offsets.back() + plan.value_sizes.back() + 7) / 8 * 8;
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

// What get_image_width and its like return.
struct ImageFacts {
  std::array<uint32_t, 4> extent;
  uint32_t data_type;
  uint32_t order;
  uint64_t array_size;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_MACHINE_H_
