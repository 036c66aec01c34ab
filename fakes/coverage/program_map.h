// Which lines, functions and branches of a built program each of its counters stands for.

#ifndef CLRIG_FAKES_COVERAGE_PROGRAM_MAP_H_
#define CLRIG_FAKES_COVERAGE_PROGRAM_MAP_H_

#include <compare>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace clrig::internal::coverage {

struct Source {
  static auto Fields(auto& self) { return std::tie(self.unit, self.name, self.text, self.path); }

  uint32_t unit = 0;
  std::string name{};  // as the compiler knows it

  // The simulator's side adds these.
  std::string text{};  // empty for code of clrig's own
  std::string path{};  // absolute; empty if no file has that text
};

struct Place {
  friend auto operator<=>(const Place&, const Place&) = default;

  uint32_t source = 0;
  uint32_t line = 0;
};

struct Line {
  static auto Fields(auto& self) { return std::tie(self.place, self.counters, self.only_jumps); }

  Place place{};
  std::vector<uint32_t> counters{};  // of its parts; the highest is the line's count
  bool only_jumps = false;           // as `break` does, but also a closing brace
};

struct Branch {
  static auto Fields(auto& self) { return std::tie(self.place, self.column, self.counters); }

  Place place{};
  uint32_t column = 0;
  std::vector<uint32_t> counters{};  // one for each way
};

struct Function {
  static auto Fields(auto& self) {
    return std::tie(self.name, self.place, self.counter, self.lines, self.branches);
  }

  std::string name{};
  Place place{};
  uint32_t counter = 0;
  std::vector<Line> lines{};  // with that of `place`, and those of all branches
  std::vector<Branch> branches{};
};

struct ProgramMap {
  static auto Fields(auto& self) { return std::tie(self.sources, self.functions, self.counters); }

  std::vector<Source> sources{};
  std::vector<Function> functions{};
  uint32_t counters = 0;
};

// What a launch adds to a counter.
struct Tally {
  uint64_t counter;
  uint64_t count;
};

}  // namespace clrig::internal::coverage

#endif  // CLRIG_FAKES_COVERAGE_PROGRAM_MAP_H_
