#include "clrig/fakes/explore/words.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <span>
#include <string>

namespace clrig::internal::explore {
namespace {

using Words = std::span<const std::string_view>;

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> list) {
  return std::ranges::find(list, word) != list.end();
}

// In lower case, without what ends a label, and with "kernelTime" as "kernel_time".
std::string Plain(std::string_view word) {
  std::string plain;
  word = word.substr(0, word.find_last_not_of(".:") + 1);
  for (size_t i = 0; i < word.size(); ++i) {
    if (i > 0 && IsOneOf(word.substr(i), {"Time", "Ms", "Us", "Ns"})) plain += '_';
    plain += static_cast<char>(std::tolower(static_cast<unsigned char>(word[i])));
  }
  return plain;
}

// "time" of "copy_time"
std::string_view LastPart(std::string_view label) {
  return label.substr(label.find_last_of("_-.") + 1);
}

// "GB/s", "Mbps" and "GFLOP/s", but not "m/s".
bool IsRateOfComputing(std::string_view unit) {
  const size_t slash = unit.find('/');
  const bool is_rate = slash != std::string_view::npos;
  if (is_rate && !IsOneOf(unit.substr(slash + 1), {"s", "sec", "second"})) return false;
  const auto counts = [is_rate](std::string_view what) {
    return IsOneOf(what, {"flops", "iops", "bps", "fps"}) ||
           (is_rate && IsOneOf(what, {"b", "ib", "byte", "bytes", "bit", "bits", "flop", "op",
                                      "ops", "it", "items", "elements", "frames", "pixels"}));
  };
  unit = unit.substr(0, slash);
  return counts(unit) || (!unit.empty() && IsOneOf(unit.substr(0, 1), {"k", "m", "g", "t"}) &&
                          counts(unit.substr(1)));
}

// One in which programs time themselves, and seldom give results.
bool IsUnitOfTiming(std::string_view unit) {
  return IsOneOf(unit, {"ms", "us", "µs", "μs", "ns", "msec", "usec", "nsec", "msecs", "usecs",
                        "nsecs", "millisecond", "milliseconds", "microseconds", "nanoseconds"}) ||
         IsRateOfComputing(unit);
}

bool IsUnitOfSeconds(std::string_view unit) {
  return IsOneOf(unit, {"s", "sec", "secs", "second", "seconds"});
}

bool MayBeUnitOfTiming(std::string_view unit) {
  return IsUnitOfSeconds(unit) || IsOneOf(unit, {"ticks", "cycles"});
}

// Its last digit may have been rounded up.
bool IsAtMost(std::string_view number, Seconds limit) {
  double value = 0;
  if (std::from_chars(number.begin(), number.end(), value).ptr != number.end()) return false;
  const size_t point = number.find('.');
  const size_t decimals = point == std::string_view::npos ? 0 : number.size() - point - 1;
  return value <= limit.count() + std::pow(0.1, decimals);
}

bool IsLabelOfTime(std::string_view label) {
  return IsOneOf(LastPart(label), {"time", "runtime", "walltime", "cputime", "elapsed", "took"});
}

bool SpeaksOfTiming(Words words) {
  return std::ranges::any_of(words, [](std::string_view word) {
    const std::string plain = Plain(word);
    return IsLabelOfTime(plain) ||
           IsOneOf(LastPart(plain),
                   {"timing", "takes", "taken", "duration", "latency", "wall", "cpu", "gpu",
                    "kernel", "done", "finished", "completed", "ran"});
  });
}

// What follows the number, or npos if the word is none. Too short a time gives an endless rate.
size_t EndOfNumber(std::string_view word) {
  if (IsOneOf(word, {"inf", "nan", "-nan"})) return word.size();
  if (std::isdigit(static_cast<unsigned char>(word.front())) == 0) return std::string_view::npos;
  return std::min(word.find_first_not_of("0123456789.:e+-"), word.size());
}

// As "took", "copy_ms", "copy [ms]:" and "time (s) =" do, but neither "4 ms" nor "error(s):".
bool EndsInLabelOfTime(Words words) {
  if (!words.empty() && words.back() == ":") words = words.first(words.size() - 1);
  if (words.empty()) return false;
  const std::string label = Plain(words.back());
  const Words before = words.first(words.size() - 1);
  if (IsLabelOfTime(label)) return true;
  if (!before.empty() && EndOfNumber(before.back()) != std::string_view::npos &&
      LastPart(label) == label && !words.back().ends_with(':'))
    return false;
  return IsUnitOfTiming(LastPart(label)) ||
         (MayBeUnitOfTiming(LastPart(label)) &&
          (SpeaksOfTiming(before) || IsLabelOfTime(label.substr(0, label.rfind('_')))));
}

}  // namespace

Pieces LinesOf(std::string_view text) {
  Pieces lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

Pieces WordsOf(std::string_view line) {
  constexpr std::string_view kGaps = " \t\r,;=|\"()[]";
  Pieces words;
  for (size_t start = 0;
       (start = line.find_first_not_of(kGaps, start)) != std::string_view::npos;) {
    words.push_back(line.substr(start, line.find_first_of(kGaps, start) - start));
    start += words.back().size();
  }
  return words;
}

Ends CommonEnds(std::string_view one, std::string_view other) {
  const size_t shorter = std::min(one.size(), other.size());
  Ends ends{0, 0};
  while (ends.head < shorter && one[ends.head] == other[ends.head]) ++ends.head;
  const auto before_tail = [&](std::string_view word) { return word[word.size() - 1 - ends.tail]; };
  while (ends.head + ends.tail < shorter && before_tail(one) == before_tail(other)) ++ends.tail;

  const auto is_of_number = [](unsigned char letter) {
    return std::isxdigit(letter) != 0 ||
           std::string_view("x.:+-").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  const auto differs_in_number = [&](std::string_view word) {
    return std::ranges::all_of(word.substr(ends.head, word.size() - ends.head - ends.tail),
                               is_of_number);
  };
  const bool is_name = !differs_in_number(one) || !differs_in_number(other);
  const auto belongs = [&](unsigned char letter) {
    return is_of_number(letter) || (is_name && std::isalpha(letter) != 0);
  };
  while (ends.head > 0 && belongs(one[ends.head - 1])) --ends.head;
  while (ends.tail > 0 && belongs(one[one.size() - ends.tail])) --ends.tail;
  return ends;
}

bool IsBinary(std::string_view line) {
  return std::ranges::any_of(line, [](unsigned char byte) { return byte < '\t' || byte >= 0xF8; });
}

bool IsMeasuredTime(const Pieces& words, size_t index, Seconds longest_run) {
  const std::string_view word = words[index];
  const size_t end = EndOfNumber(word);
  if (end == std::string_view::npos) return false;
  // Only the words nearby tell, so that a long line costs no more than many short ones.
  constexpr size_t kReach = 6;
  const size_t first = index - std::min(index, kReach);
  const Words around = Words(words).subspan(first, std::min(words.size(), index + 3) - first);
  const bool has_unit = end < word.size();
  const std::string unit = Plain(has_unit                   ? word.substr(end)
                                 : index + 1 < words.size() ? words[index + 1]
                                                            : "");
  if (IsUnitOfTiming(unit) || (MayBeUnitOfTiming(unit) && SpeaksOfTiming(around))) return true;
  if (IsUnitOfSeconds(unit) && IsAtMost(word.substr(0, end), longest_run)) return true;
  return !has_unit && EndsInLabelOfTime(around.first(index - first));
}

}  // namespace clrig::internal::explore
