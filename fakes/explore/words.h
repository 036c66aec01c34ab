// Output as lines and words, and which of the words are plainly measured times.

#ifndef CLRIG_FAKES_EXPLORE_WORDS_H_
#define CLRIG_FAKES_EXPLORE_WORDS_H_

#include <chrono>
#include <cstddef>
#include <string_view>
#include <vector>

namespace clrig::internal::explore {

using Pieces = std::vector<std::string_view>;

Pieces LinesOf(std::string_view text);

// A colon or a point does not end a word, so a clock that has ticked once is noise as a whole.
Pieces WordsOf(std::string_view line);

// How much of two texts is alike at each end.
struct Ends {
  size_t head;
  size_t tail;
};

// In characters, and short of the number or name that differs: "sum" of "12_sum" and "13_sum".
Ends CommonEnds(std::string_view one, std::string_view other);

bool IsBinary(std::string_view line);

using Seconds = std::chrono::duration<double>;

// Whether that word of a line is how long or how fast the computer has worked. Such a number moves
// with a schedule or a fault, and a coarse clock may hide that it is noise. "42 m/s" is a result,
// and so is a bare "42 s", unless a run has taken as long.
bool IsMeasuredTime(const Pieces& words, size_t index, Seconds longest_run);

}  // namespace clrig::internal::explore

#endif  // CLRIG_FAKES_EXPLORE_WORDS_H_
