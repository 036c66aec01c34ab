// The parts of one output that change by themselves, and whether two texts differ in the rest.

#ifndef CLRIG_FAKES_EXPLORE_OUTPUT_NOISE_H_
#define CLRIG_FAKES_EXPLORE_OUTPUT_NOISE_H_

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clrig/fakes/explore/words.h"

namespace clrig::internal::explore {

// What each of two outcomes has where the other does not: "the program exits with 1".
struct Difference {
  std::string first;
  std::string second;
  std::string output{};     // its name, or empty if they end differently
  bool only_order = false;  // of lines
  bool only_times = false;  // or what looks like them
};

class OutputNoise {
 public:
  // `longest_run` must outlive it.
  explicit OutputNoise(const Seconds& longest_run) : longest_run_(longest_run) {}

  // Each takes two texts that are both right, and returns whether there is more noise now. The
  // second learns only from texts that have the same lines.
  bool Learn(std::string_view one, std::string_view other);
  bool LearnOrder(std::string_view one, std::string_view other);

  // Takes two texts of one schedule, which may be wrong.
  void LearnTimes(std::string_view one, std::string_view other);

  // The first leaves out all that looks like a measured time. The second looks only at that, where
  // it has not varied.
  std::optional<Difference> Compare(std::string_view first, std::string_view second) const;
  std::optional<Difference> CompareTimes(std::string_view first, std::string_view second) const;

  // Whether `second` has every line of `first`, and unless `any_order`, in their order.
  bool IsWithin(std::string_view first, std::string_view second, bool any_order) const;

  bool IsQuiet() const { return lessons_ == 0 && !shuffled_; }
  bool IsAllNoise() const;

  // Whether the part of a long output that only a checksum stands for is noise.
  bool HasNoisyChecksum() const { return has_noisy_checksum_; }

  // Each is empty if there is nothing to say: "the order of lines 2 to 5", and "line 3, as in ...".
  std::string DescribeNoise() const;
  const std::string& measured_times() const { return measured_times_; }

 private:
  struct Span {
    size_t begin;
    size_t end;
  };

  void NoteMeasuredTimes(std::string_view text);
  void LearnCells(std::string_view one, std::string_view other);
  void LearnEnds(const Pieces& one, const Pieces& other);
  void LearnLines(const Pieces& one, const Pieces& other);
  void LearnWords(size_t index, std::string_view one, std::string_view other);
  void Shuffle(size_t index);

  // With zeros in the cells that vary. The result may lie in `room`.
  std::string_view Masked(std::string_view text, std::string& room) const;
  Pieces TimesOf(std::string_view text) const;

  // What counts of a line.
  std::string Essence(std::string_view line, std::optional<size_t> index) const;

  // It leaves only the ends in `lines`, if only they count.
  std::vector<std::string> Essences(Pieces& lines) const;
  std::set<std::string> SingleLines(const Pieces& lines) const;
  std::optional<Difference> CompareSteadyLines(std::string_view first,
                                               std::string_view second) const;

  const Seconds& longest_run_;
  std::set<size_t> lines_;
  std::map<std::pair<size_t, size_t>, Ends> words_;  // by line and place, with what repeats of each
  std::set<size_t> times_;                           // by their place among all times
  std::vector<bool> cells_;                          // of binary data, four bytes each
  bool size_varies_ = false;                         // so that no byte has a fixed place
  std::optional<Span> shuffled_;                     // the lines that come in any order
  std::optional<Ends> ends_;      // the lines that repeat, if the number of lines does not
  std::set<std::string> steady_;  // with `ends_`, the essences that every text has had once
  int lessons_ = 0;
  bool has_noisy_checksum_ = false;
  std::optional<Seconds> times_noted_at_;  // of `longest_run_`
  std::string measured_times_;
};

}  // namespace clrig::internal::explore

#endif  // CLRIG_FAKES_EXPLORE_OUTPUT_NOISE_H_
