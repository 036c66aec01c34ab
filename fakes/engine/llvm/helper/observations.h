// What the helper process has seen a kernel do. The simulator's side puts it into words.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_OBSERVATIONS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_OBSERVATIONS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace clrig::internal::helper {

enum class Access : uint32_t { kRead, kWrite, kAtomicRead, kAtomicWrite, kAtomicUpdate };
inline constexpr size_t kAccessKinds = 5;

inline bool Reads(Access access) {
  return access != Access::kWrite && access != Access::kAtomicWrite;
}
inline bool Writes(Access access) {
  return access != Access::kRead && access != Access::kAtomicRead;
}
inline bool IsAtomic(Access access) { return access != Access::kRead && access != Access::kWrite; }

// With SPIR's numbers.
enum class AddressSpace : uint32_t { kPrivate, kGlobal, kConstant, kLocal, kGeneric };

// What a generic pointer becomes if it is cast to a space that it does not point into. No memory is
// anywhere near.
inline constexpr uint64_t kMiscastMark = 0xCA57;

inline uint64_t MiscastAddress(AddressSpace space) {
  return kMiscastMark << 48 | static_cast<uint64_t>(space) << 46 | uint64_t{1} << 45;
}

inline std::optional<AddressSpace> SpaceOfMiscast(uint64_t address) {
  if (address >> 48 != kMiscastMark) return std::nullopt;
  return static_cast<AddressSpace>(address >> 46 & 3);
}

struct SourceLine {
  static auto Fields(auto& self) { return std::tie(self.unit, self.file, self.line); }

  uint32_t unit = 0;   // of the recipe; unknown for a file with an absolute path
  std::string file{};  // as the unit's #line says
  uint32_t line = 0;
};

struct Variable {
  static auto Fields(auto& self) {
    return std::tie(self.name, self.space, self.size, self.strides, self.declared);
  }

  std::string name{};  // empty for a literal, and "f()" for the result of a function
  AddressSpace space = AddressSpace::kPrivate;
  uint64_t size = 0;
  std::vector<uint64_t> strides{};  // of an array: the bytes that each of its indices counts
  SourceLine declared{};            // its line is 0 if that is not known
};

// Where an undefined value has come from.
struct UndefinedCause {
  static auto Fields(auto& self) {
    return std::tie(self.tag, self.argument, self.variable, self.read_outside, self.asked_absent,
                    self.stored_by);
  }

  // The one that it had as the launch began. It is 0 for a value that has arisen in the launch, in
  // a local argument or a variable that was never written, or from a read outside any object.
  uint32_t tag = 0;
  std::optional<uint64_t> argument{};
  std::optional<Variable> variable{};
  std::vector<SourceLine> read_outside{};
  std::vector<SourceLine> asked_absent{};  // a shuffle or broadcast from no active work-item

  // The launch's latest store of it in global memory. Empty if it was only moved, as bytes.
  std::vector<SourceLine> stored_by{};
};

// Bytes of global memory that are undefined, all for one cause.
struct UndefinedPart {
  static constexpr uint64_t kLongestMasked = 4096;

  static auto Fields(auto& self) { return std::tie(self.begin, self.end, self.tag, self.mask); }

  uint64_t begin = 0;
  uint64_t end = 0;
  uint32_t tag = 0;

  // A bit for each byte, the lowest first, or empty for all. Only parts with masks may overlap, and
  // no two have the same byte.
  std::string mask{};
};

// The second work-item of a race or a divergence.
struct Party {
  static auto Fields(auto& self) {
    return std::tie(self.access, self.is_copy, self.lines, self.work_item, self.group);
  }

  Access access = Access::kRead;
  bool is_copy = false;  // an async copy, which belongs to no one work-item
  std::vector<SourceLine> lines{};
  std::array<uint64_t, 3> work_item{};
  std::array<uint64_t, 3> group{};
};

// Why a race is mild.
enum class Excuse : uint32_t {
  kNone,
  kFirstGuess,       // the plain read is one, which an atomic function checks
  kFenceAndAtomic,   // they order it, but not with the scope or the order that it takes
  kInStep,           // the two work-items run in step on this device
  kWaitAsBarrier,    // only wait_group_events lies between
  kReadIntoLocal,    // the first read a value into local memory, and then passed a barrier
  kTooManyReleases,  // atomic functions may order it, but the engine has lost track
};

// What the work-items of a group must all reach alike, or for the last two those of a sub-group.
enum class GroupCall : uint32_t {
  kBarrier,
  kCopy,
  kWait,
  kCollective,
  kSubGroupBarrier,
  kSubGroupCollective
};

enum class UndefinedUse : uint32_t { kBranch, kAddress, kPrinted };

// The first fault of its kind at one place in the code.
struct SeenFault {
  enum class Kind : uint32_t {
    kOutside,
    kWild,        // `offset` is the address
    kBadIndex,    // of an array inside the object; `details` are the index and the length
    kMisaligned,  // the detail is the alignment
    kReadOnly,
    kWriteOnly,
    kAliased,       // the detail is the other argument
    kOutsideImage,  // `details` are the pixel
    kImageMisuse,   // the detail is an ImageAccess::Misuse

    // `other` came first. `details` are an Excuse, the AddressSpace, and whether a barrier lay
    // between that lacks the fence flag. `offset` and `size` are of the bytes that both touch.
    kRace,

    // `lines` are a GroupCall, which is the first detail. `other` has reached its own lines
    // instead, or the kernel's end if it has none. The second detail is 1 if both reached the same
    // call with different arguments, and 2 if in different rounds of a loop. The third is 1 if the
    // launch was given up as endless.
    kDivergence,
    kCopyNotWaited,
    kUnknownEvent,  // wait_group_events got one that no copy has returned
    kUndefined,     // the detail is an UndefinedUse

    // Of a stream to another kernel, `argument` is set and `text` is its far end. If it is mild,
    // the detail is how many elements were left in a stream.
    kStreamBlocked,
    kAborted,  // `text` says why
  };

  static auto Fields(auto& self) {
    return std::tie(self.kind, self.is_mild, self.access, self.argument, self.variable, self.offset,
                    self.size, self.element_size, self.details, self.lines, self.work_item,
                    self.group, self.is_copy, self.other, self.cause, self.text, self.kernel);
  }

  Kind kind = Kind::kOutside;
  bool is_mild = false;  // real devices are known to let it pass
  Access access = Access::kRead;

  std::optional<uint64_t> argument{};
  std::optional<Variable> variable{};
  int64_t offset = 0;  // from the start of the object
  uint64_t size = 0;
  uint64_t element_size = 1;
  std::array<int64_t, 3> details{};

  std::vector<SourceLine> lines{};  // innermost first
  std::array<uint64_t, 3> work_item{};
  std::array<uint64_t, 3> group{};
  bool is_copy = false;

  std::optional<Party> other{};
  std::optional<UndefinedCause> cause{};
  std::string text{};
  std::string kernel{};  // if it is a free-running one, and not the launch's
};

// `count` runs of bytes, each `stride` after the one before.
struct Stripes {
  uint64_t end() const { return begin + (count - 1) * stride + length; }

  uint64_t begin;
  uint64_t length;
  uint64_t stride;
  uint64_t count;
};

struct Touched {
  static auto Fields(auto& self) { return std::tie(self.argument, self.access, self.bytes); }

  uint64_t argument = 0;
  Access access = Access::kRead;
  std::vector<Stripes> bytes{};  // each ends before the next begins
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_OBSERVATIONS_H_
