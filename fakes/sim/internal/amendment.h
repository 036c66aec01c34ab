// What a schedule says beyond the order of commands: the other choices that the specification
// leaves to a driver, each for some of the commands or memory objects.

#ifndef CLRIG_FAKES_SIM_INTERNAL_AMENDMENT_H_
#define CLRIG_FAKES_SIM_INTERNAL_AMENDMENT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clrig::internal::sim {

// Commands or memory objects, by their order of creation. Each kind counts from 1.
class Numbers {
 public:
  static constexpr uint64_t kLast = UINT64_MAX;

  Numbers() = default;
  Numbers(uint64_t first, uint64_t last) : ranges_{{first, last}} {}
  static Numbers All() { return {1, kLast}; }

  // Reads what ToString writes, such as "2+5-7+9-".
  static std::optional<Numbers> Parse(std::string_view text);
  std::string ToString() const;

  bool empty() const { return ranges_.empty(); }
  bool Contains(uint64_t number) const;

  // `first` must not lie before that of any earlier call.
  void Append(uint64_t first, uint64_t last);

  Numbers Complement() const;
  friend Numbers operator|(const Numbers& a, const Numbers& b);
  friend Numbers operator-(const Numbers& a, const Numbers& b) {
    return (a.Complement() | b).Complement();
  }
  friend bool operator==(const Numbers&, const Numbers&) = default;

 private:
  struct Range {
    friend bool operator==(const Range&, const Range&) = default;

    uint64_t first;
    uint64_t last;
  };

  static Numbers Of(std::vector<Range> ranges);

  std::vector<Range> ranges_;  // in rising order, and apart
};

struct Amendment {
  enum class Kind {
    kEager,        // a command runs as soon as it may, and so does all that it waits for
    kEarlyWrites,  // a write takes its source when it is enqueued
    kLateReads,    // a read fills its destination only when the host can know that it has
    kZeroCopy,     // a CL_MEM_USE_HOST_PTR object is the host's memory
    kDiscrete,     // it is a copy
    kRisingItems,  // the order of a launch's work-groups, and of the work-items in each
    kFallingItems,
    kShuffledItems,
    kSubGroupSize,  // of each device that leaves it open, for the whole run
    kPoison,
    kMargin,   // the poison around a map's region
    kOutside,  // a launch's poison, which it gets for a read just outside its memory
  };

  // Reads what ToString writes, such as "late-reads" or "poison=0:2".
  static std::optional<Amendment> Parse(std::string_view text);
  std::string ToString() const;

  friend bool operator==(const Amendment&, const Amendment&) = default;

  Kind kind;
  Numbers numbers = Numbers::All();
  std::optional<uint32_t> poison{};  // nothing for the simulator's own
  uint64_t value = 0;                // the seed of a shuffle, or a size
};

// What a schedule should have been, for a message that refuses `text`.
const char* ScheduleSyntax(std::string_view text);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_AMENDMENT_H_
