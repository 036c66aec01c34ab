// The state of the interpreter that says what a generated kernel must do.

#ifndef CLRIG_TESTS_FAKES_ENGINE_LLVM_DIFFERENTIAL_MODEL_H_
#define CLRIG_TESTS_FAKES_ENGINE_LLVM_DIFFERENTIAL_MODEL_H_

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "clrig/runtime/nd_range.h"

namespace clrig::test::model {

// The interpreter keeps every value as the ulong that it converts to.
struct Scalar {
  bool is_float() const { return name == "float"; }

  uint64_t FromBits(uint64_t bits) const {
    if (is_float()) return static_cast<uint64_t>(std::bit_cast<float>(static_cast<uint32_t>(bits)));
    const size_t unused = 64 - 8 * size;
    if (name[0] == 'u') return bits << unused >> unused;
    return static_cast<uint64_t>(static_cast<int64_t>(bits << unused) >> unused);
  }

  // Floats hold only small whole numbers, so that all arithmetic on them is exact.
  uint64_t ToBits(uint64_t value) const {
    return is_float() ? std::bit_cast<uint32_t>(static_cast<float>(value & 1023)) : value;
  }

  std::string_view name;
  size_t size;
};

enum Mark : uint8_t { kRead = 1, kWritten = 2, kAtomic = 4, kPlain = 8 };

struct Memory {
  explicit Memory(size_t size = 0) : bytes(size), marks(size) {}

  std::vector<uint8_t> bytes;
  std::vector<uint8_t> marks;
};

struct Address {
  Address operator+(size_t distance) const { return {memory, offset + distance}; }

  uint8_t* Touch(size_t size, int marks) const {
    for (size_t i = 0; i < size; ++i) memory->marks.at(offset + i) |= marks;
    return &memory->bytes[offset];
  }

  uint64_t Load(const Scalar& type, Mark manner = kPlain) const {
    uint64_t bits = 0;
    std::memcpy(&bits, Touch(type.size, kRead | manner), type.size);
    return type.FromBits(bits);
  }

  void Store(const Scalar& type, uint64_t value, Mark manner = kPlain) const {
    const uint64_t bits = type.ToBits(value);
    std::memcpy(Touch(type.size, kWritten | manner), &bits, type.size);
  }

  void CopyFrom(Address from, size_t size) const {
    std::memmove(Touch(size, kWritten | kPlain), from.Touch(size, kRead | kPlain), size);
  }

  Memory* memory = nullptr;
  size_t offset = 0;
};

// Each pointer leads to a window of kWindow elements. Those that can be written are the
// work-item's own, which keeps a kernel free of races.
enum Space : uint8_t { kGlobal, kLocal, kPrivate, kInput, kConstant, kSpaces };
inline constexpr size_t kWritableSpaces = 3;
inline constexpr size_t kWindow = 16;

// One work-item's variables in one call of a function.
struct Frame {
  const NDRange* range = nullptr;
  std::array<size_t, 3> group{};
  std::array<size_t, 3> local{};
  size_t index = 0;  // in its group

  std::array<uint64_t, 3> values{};
  std::array<uint64_t, 4> vector{};
  std::array<uint64_t, 4> counts{};                        // of the loops that it is in
  std::array<std::array<Address, 4>, kSpaces> pointers{};  // two variables, then an array of two
  Memory array{};
  Memory copy{};  // of a Record
  Address record{};
  Address counters{};
};

// The work-items of a group that reach a statement. They run it in step, so barriers need no code.
using Frames = std::vector<Frame*>;

}  // namespace clrig::test::model

#endif  // CLRIG_TESTS_FAKES_ENGINE_LLVM_DIFFERENTIAL_MODEL_H_
