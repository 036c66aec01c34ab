// Tells whether two outcomes differ in anything that one schedule would repeat.

#ifndef CLRIG_FAKES_EXPLORE_INTERNAL_COMPARISON_H_
#define CLRIG_FAKES_EXPLORE_INTERNAL_COMPARISON_H_

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clrig/fakes/explore/internal/subject.h"

namespace clrig::internal::explore {

// What each of two outcomes has where the other does not: "the program exits with 1".
struct Difference {
  std::string first;
  std::string second;
  std::string output{};  // its name, or empty if they end differently
};

// The parts of one output that change by themselves.
class OutputNoise {
 public:
  // Returns whether there is more noise now.
  bool Learn(std::string_view one, std::string_view other);

  // The order of lines does not count, since threads and callbacks may print in any.
  std::optional<Difference> Compare(std::string_view first, std::string_view second) const;

  // Whether `second` has every line of `first`.
  bool IsWithin(std::string_view first, std::string_view second) const;

  bool IsQuiet() const { return lessons_ == 0; }
  bool IsAllNoise() const;

 private:
  using Lines = std::vector<std::string_view>;

  // How many lines at each end repeat, if the number of lines does not.
  struct Ends {
    size_t head;
    size_t tail;
  };

  void LearnEnds(const Lines& one, const Lines& other);
  void LearnWords(size_t index, std::string_view one, std::string_view other);

  // The words of a line that count.
  std::string Essence(std::string_view line, std::optional<size_t> index) const;

  std::set<size_t> lines_;
  std::set<std::pair<size_t, size_t>> words_;  // by line, and place in it
  std::optional<Ends> ends_;
  int lessons_ = 0;
};

class Comparison {
 public:
  enum class Scope { kAll, kEnding };

  // Takes two outcomes of one schedule. Returns the outputs in which it has seen new noise.
  std::set<std::string> Learn(const Outcome& one, const Outcome& other);

  // An output that `reference` lacks does not count.
  std::optional<Difference> Compare(const Outcome& reference, const Outcome& other,
                                    Scope scope = Scope::kAll) const;

  // Whether all that differs is lines that `other` has besides.
  bool OnlyAdds(const Outcome& reference, const Outcome& other) const;

  // A sentence for each thing that is not compared in full.
  std::vector<std::string> Notes() const;

 private:
  bool ending_varies_ = false;
  std::map<std::string, OutputNoise> noise_;
  std::set<std::string> sporadic_;  // outputs that only some runs have
};

}  // namespace clrig::internal::explore

#endif  // CLRIG_FAKES_EXPLORE_INTERNAL_COMPARISON_H_
