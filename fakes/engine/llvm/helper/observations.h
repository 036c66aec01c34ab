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

struct SourceLine {
  static auto Fields(auto& self) { return std::tie(self.unit, self.file, self.line); }

  uint32_t unit = 0;   // of the recipe; unknown for a file with an absolute path
  std::string file{};  // as the unit's #line says
  uint32_t line = 0;
};

struct Variable {
  static auto Fields(auto& self) {
    return std::tie(self.name, self.space, self.size, self.strides);
  }

  std::string name{};  // empty for a literal
  AddressSpace space = AddressSpace::kPrivate;
  uint64_t size = 0;
  std::vector<uint64_t> strides{};  // of an array: the bytes that each of its indices counts
};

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
  };

  static auto Fields(auto& self) {
    return std::tie(self.kind, self.is_mild, self.access, self.argument, self.variable, self.offset,
                    self.size, self.element_size, self.details, self.lines, self.work_item,
                    self.group);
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
