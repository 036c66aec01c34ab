#include "clrig/fakes/explore/internal/comparison.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

namespace clrig::internal::explore {
namespace {

using Pieces = std::vector<std::string_view>;

Pieces LinesOf(std::string_view text) {
  Pieces lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

// A colon or a point does not end a word, so a clock that has ticked once is noise as a whole.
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

std::string Plain(std::string_view word) {
  std::string plain(word.substr(0, word.find_last_not_of(".:") + 1));
  for (char& letter : plain)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return plain;
}

bool IsUnitOfTime(std::string_view word) {
  constexpr std::array<std::string_view, 13> kUnits = {
      "s", "ms", "us", "µs", "ns", "sec", "secs", "msec", "usec", "nsec", "fps", "ticks", "cycles"};
  const std::string unit = Plain(word);
  return std::ranges::find(kUnits, unit) != kUnits.end() || unit.ends_with("seconds") ||
         unit.ends_with("/s") || unit.ends_with("/sec") || unit.ends_with("flops");
}

bool StartsWithDigit(std::string_view word) {
  return std::isdigit(static_cast<unsigned char>(word.front())) != 0;
}

// As "took", "copy_ms" and "copy [ms]:" do, but neither "4 ms" nor "error(s):".
bool EndsInLabelOfTime(std::span<const std::string_view> words) {
  if (!words.empty() && words.back() == ":") words = words.first(words.size() - 1);
  if (words.empty()) return false;
  const std::string label = Plain(words.back());
  const auto before = words.first(words.size() - 1);
  if (label == "s") return EndsInLabelOfTime(before.last(std::min<size_t>(before.size(), 1)));
  if (IsUnitOfTime(label)) return before.empty() || !StartsWithDigit(before.back());
  const size_t underscore = label.rfind('_');
  return label.ends_with("time") || label == "elapsed" || label == "took" ||
         (underscore != std::string::npos && IsUnitOfTime(label.substr(underscore + 1)));
}

// Real time moves with the schedule, and a coarse clock may hide that it is noise.
bool IsTime(const Pieces& words, size_t index) {
  const std::string_view word = words[index];
  if (!StartsWithDigit(word)) return false;
  if (const size_t unit = word.find_first_not_of("0123456789.:e+-"); unit != std::string_view::npos)
    return IsUnitOfTime(word.substr(unit));
  if (index + 1 < words.size() && IsUnitOfTime(words[index + 1])) return true;
  return EndsInLabelOfTime(std::span(words).first(index));
}

bool IsBinary(std::string_view line) {
  return std::ranges::any_of(line, [](unsigned char byte) { return byte < '\t' || byte >= 0xF8; });
}

// Enough of a line to show where it departs from the other.
std::string Excerpt(std::string_view text, const Pieces& lines, const Pieces& others,
                    size_t index) {
  if (index >= lines.size()) return text.empty() ? "is empty" : "ends there";
  const std::string_view line = lines[index];
  const std::string_view other = index < others.size() ? others[index] : "";
  const auto common = static_cast<size_t>(std::ranges::mismatch(line, other).in1 - line.begin());
  const std::string_view before(text.begin(), line.begin());
  if (IsBinary(line) || IsBinary(other)) {
    const size_t offset = std::min(before.size() + common, text.size() - 1);
    return "has " + std::to_string(static_cast<unsigned char>(text[offset])) + " at byte " +
           std::to_string(offset);
  }
  constexpr size_t kLength = 60;
  const size_t start = common < kLength - 10 ? 0 : common - kLength / 2;
  return (start > 0 ? "has \"..." : "has \"") + std::string(line.substr(start, kLength)) +
         (line.size() > start + kLength ? "..." : "") + "\" in line " +
         std::to_string(std::ranges::count(before, '\n') + 1);
}

}  // namespace

// Noise that keeps turning up in new places is as good as everywhere.
bool OutputNoise::IsAllNoise() const {
  constexpr int kMostLessons = 6;
  return lessons_ > kMostLessons || (ends_ && ends_->head + ends_->tail == 0);
}

std::string OutputNoise::Essence(std::string_view line, std::optional<size_t> index) const {
  std::string essence;
  if (index && lines_.contains(*index)) return essence;
  // In numbers that are not text, a gap is a value too.
  if (IsQuiet() && IsBinary(line)) return std::string(line);
  const Pieces words = WordsOf(line);
  for (size_t i = 0; i < words.size(); ++i) {
    if (!(index && words_.contains({*index, i})) && !IsTime(words, i)) essence += words[i];
    essence += ' ';
  }
  return essence;
}

bool OutputNoise::Learn(std::string_view one, std::string_view other) {
  if (IsAllNoise() || !Compare(one, other)) return false;
  const Lines first = LinesOf(one);
  const Lines second = LinesOf(other);
  if (ends_ || first.size() != second.size()) {
    LearnEnds(first, second);
  } else {
    for (size_t i = 0; i < first.size(); ++i) LearnWords(i, first[i], second[i]);
  }
  ++lessons_;
  return true;
}

void OutputNoise::LearnEnds(const Lines& one, const Lines& other) {
  const size_t fewer = std::min(one.size(), other.size());
  const Ends most = ends_.value_or(Ends{fewer, fewer});
  Ends ends{0, 0};
  while (ends.head < std::min(most.head, fewer) &&
         Essence(one[ends.head], ends.head) == Essence(other[ends.head], ends.head)) {
    ++ends.head;
  }
  const auto from_end = [&](const Lines& lines) {
    return Essence(lines[lines.size() - 1 - ends.tail], std::nullopt);
  };
  while (ends.tail < std::min(most.tail, fewer) && from_end(one) == from_end(other)) ++ends.tail;
  // Lines that both ends could claim are the ones that come any number of times.
  if (ends.head + ends.tail > fewer) ends = {fewer - ends.tail, fewer - ends.head};
  ends_ = ends;
}

void OutputNoise::LearnWords(size_t index, std::string_view one, std::string_view other) {
  if (one == other) return;
  const Pieces first = WordsOf(one);
  const Pieces second = WordsOf(other);
  if (first.size() != second.size()) {
    lines_.insert(index);
    return;
  }
  for (size_t i = 0; i < first.size(); ++i) {
    if (first[i] != second[i]) words_.emplace(index, i);
  }
}

std::optional<Difference> OutputNoise::Compare(std::string_view first,
                                               std::string_view second) const {
  if (first == second || IsAllNoise()) return std::nullopt;
  const auto essences = [this](Lines& lines) {
    const size_t head = ends_ ? std::min(ends_->head, lines.size()) : lines.size();
    const size_t tail = ends_ ? std::min(ends_->tail, lines.size() - head) : 0;
    lines.erase(lines.begin() + static_cast<ptrdiff_t>(head),
                lines.end() - static_cast<ptrdiff_t>(tail));
    std::vector<std::string> kept;
    kept.reserve(lines.size());
    for (size_t i = 0; i < lines.size(); ++i)
      kept.push_back(Essence(lines[i], i < head ? std::optional(i) : std::nullopt));
    return kept;
  };
  Lines first_lines = LinesOf(first);
  Lines second_lines = LinesOf(second);
  std::vector<std::string> one = essences(first_lines);
  std::vector<std::string> other = essences(second_lines);
  const auto index = static_cast<size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
  std::ranges::sort(one);
  std::ranges::sort(other);
  if (one == other) return std::nullopt;
  return Difference{Excerpt(first, first_lines, second_lines, index),
                    Excerpt(second, second_lines, first_lines, index)};
}

bool OutputNoise::IsWithin(std::string_view first, std::string_view second) const {
  const Lines wanted = LinesOf(first);
  size_t found = 0;
  for (const std::string_view line : LinesOf(second)) {
    if (found < wanted.size() && Essence(line, found) == Essence(wanted[found], found)) ++found;
  }
  return found == wanted.size();
}

std::set<std::string> Comparison::Learn(const Outcome& one, const Outcome& other) {
  std::set<std::string> learned;
  if (one.ending.empty() || other.ending.empty()) return learned;
  ending_varies_ |= one.ending != other.ending;
  for (const auto& [name, text] : one.outputs) {
    if (const auto twin = other.outputs.find(name); twin != other.outputs.end()) {
      if (noise_[name].Learn(text, twin->second)) learned.insert(name);
    } else {
      sporadic_.insert(name);
    }
  }
  for (const auto& [name, text] : other.outputs) {
    if (!one.outputs.contains(name)) sporadic_.insert(name);
  }
  return learned;
}

std::optional<Difference> Comparison::Compare(const Outcome& reference, const Outcome& other,
                                              Scope scope) const {
  if (reference.ending.empty() || other.ending.empty() || ending_varies_) return std::nullopt;
  if (reference.ending != other.ending) return Difference{reference.ending, other.ending};
  if (scope == Scope::kEnding) return std::nullopt;
  for (const auto& [name, text] : reference.outputs) {
    // One that no repeat has had may well be some other program's.
    const auto noise = noise_.find(name);
    if (noise == noise_.end() || sporadic_.contains(name)) continue;
    const auto twin = other.outputs.find(name);
    if (twin == other.outputs.end())
      return Difference{name + " is written", name + " is not written", name};
    if (const std::optional<Difference> found = noise->second.Compare(text, twin->second))
      return Difference{name + ' ' + found->first, name + ' ' + found->second, name};
  }
  return std::nullopt;
}

bool Comparison::OnlyAdds(const Outcome& reference, const Outcome& other) const {
  return std::ranges::all_of(noise_, [&](const auto& entry) {
    const auto& [name, noise] = entry;
    const auto first = reference.outputs.find(name);
    const auto second = other.outputs.find(name);
    if (first == reference.outputs.end() || sporadic_.contains(name)) return true;
    return second != other.outputs.end() && (!noise.Compare(first->second, second->second) ||
                                             noise.IsWithin(first->second, second->second));
  });
}

std::vector<std::string> Comparison::Notes() const {
  if (ending_varies_) return {"runs end in different ways on one schedule, so none are compared"};
  std::vector<std::string> notes;
  for (const auto& [name, noise] : noise_) {
    if (noise.IsQuiet() || sporadic_.contains(name)) continue;
    notes.push_back(name + " varies on one schedule, so " +
                    (noise.IsAllNoise() ? "it is not compared" : "only what repeats is compared"));
  }
  return notes;
}

}  // namespace clrig::internal::explore
