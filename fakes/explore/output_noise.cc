#include "clrig/fakes/explore/output_noise.h"

#include <algorithm>
#include <cstdint>
#include <map>

#include "clrig/fakes/explore/subject.h"

namespace clrig::internal::explore {
namespace {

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

size_t FirstMismatch(const std::vector<std::string>& one, const std::vector<std::string>& other) {
  return static_cast<size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
}

std::vector<std::string> Sorted(std::vector<std::string> lines, size_t begin = 0,
                                size_t end = SIZE_MAX) {
  std::sort(lines.begin() + static_cast<ptrdiff_t>(std::min(begin, lines.size())),
            lines.begin() + static_cast<ptrdiff_t>(std::min(end, lines.size())));
  return lines;
}

std::string_view ChecksumOf(std::string_view text) {
  const std::string_view last = text.substr(std::min(text.rfind('\n'), text.size()));
  return last.starts_with(kChecksumLine) ? last : "";
}

// "lines 1, 4, 5 and 20 more"
std::string LineNumbers(const std::set<size_t>& indices) {
  constexpr size_t kMostNamed = 3;
  std::string text = indices.size() == 1 ? "line " : "lines ";
  size_t named = 0;
  for (const size_t index : indices) {
    if (named == kMostNamed)
      return text + " and " + std::to_string(indices.size() - named) + " more";
    text += (named++ == 0 ? "" : ", ") + std::to_string(index + 1);
  }
  return text;
}

}  // namespace

// Noise that keeps turning up in new places is as good as everywhere.
bool OutputNoise::IsAllNoise() const {
  constexpr int kMostLessons = 6;
  return lessons_ > kMostLessons || (ends_ && ends_->head + ends_->tail + steady_.size() == 0);
}

std::string OutputNoise::Essence(std::string_view line, std::optional<size_t> index) const {
  std::string essence;
  if (index && lines_.contains(*index)) return essence;
  const Pieces words = WordsOf(line);
  const bool is_text = !IsBinary(line);
  bool is_whole = true;
  for (size_t i = 0; i < words.size(); ++i) {
    const bool counts = !(index && words_.contains({*index, i})) &&
                        !(is_text && IsMeasuredTime(words, i, longest_run_));
    if (counts) essence += words[i];
    essence += ' ';
    is_whole &= counts;
  }
  // The gaps count too, unless they may be the padding of a word that does not.
  return is_whole ? std::string(line) : essence;
}

std::vector<std::string> OutputNoise::Essences(Pieces& lines) const {
  const size_t head = ends_ ? std::min(ends_->head, lines.size()) : lines.size();
  const size_t tail = ends_ ? std::min(ends_->tail, lines.size() - head) : 0;
  lines.erase(lines.begin() + static_cast<ptrdiff_t>(head),
              lines.end() - static_cast<ptrdiff_t>(tail));
  std::vector<std::string> kept;
  kept.reserve(lines.size());
  for (size_t i = 0; i < lines.size(); ++i)
    kept.push_back(Essence(lines[i], i < head ? std::optional(i) : std::nullopt));
  return kept;
}

std::set<std::string> OutputNoise::SingleLines(const Pieces& lines) const {
  std::map<std::string, size_t> counts;
  for (const std::string_view line : lines) ++counts[Essence(line, std::nullopt)];
  std::set<std::string> single;
  for (const auto& [essence, count] : counts) {
    if (count == 1) single.insert(single.end(), essence);
  }
  return single;
}

void OutputNoise::NoteMeasuredTimes(std::string_view text) {
  const Pieces lines = LinesOf(text);
  std::set<size_t> timed;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (Essence(lines[i], std::nullopt) != lines[i]) timed.insert(i);
  }
  constexpr size_t kMostShown = 60;
  if (!timed.empty()) {
    measured_times_ = LineNumbers(timed) + ", as in \"" +
                      std::string(lines[*timed.begin()].substr(0, kMostShown)) + '"';
  }
}

bool OutputNoise::Learn(std::string_view one, std::string_view other) {
  if (std::exchange(times_noted_at_, longest_run_) != longest_run_) NoteMeasuredTimes(one);
  const std::optional<Difference> difference = Compare(one, other);
  if (!difference) return false;
  has_noisy_checksum_ |= ChecksumOf(one) != ChecksumOf(other);
  if (difference->only_order) return LearnOrder(one, other);
  const Pieces first = LinesOf(one);
  const Pieces second = LinesOf(other);
  if (ends_ || first.size() != second.size()) {
    LearnEnds(first, second);
  } else {
    LearnLines(first, second);
  }
  ++lessons_;
  return true;
}

bool OutputNoise::LearnOrder(std::string_view one, std::string_view other) {
  const std::optional<Difference> difference = Compare(one, other);
  if (!difference || !difference->only_order) return false;
  Pieces first_lines = LinesOf(one);
  Pieces second_lines = LinesOf(other);
  const std::vector<std::string> first = Essences(first_lines);
  const std::vector<std::string> second = Essences(second_lines);
  for (size_t i = 0; i < first.size(); ++i) {
    if (first[i] != second[i]) Shuffle(i);
  }
  return true;
}

void OutputNoise::Shuffle(size_t index) {
  const Span known = shuffled_.value_or(Span{index, index});
  shuffled_ = {std::min(known.begin, index), std::max(known.end, index + 1)};
}

void OutputNoise::LearnEnds(const Pieces& one, const Pieces& other) {
  const auto keep_those_of = [this](const Pieces& lines) {
    const std::set<std::string> single = SingleLines(lines);
    std::erase_if(steady_, [&](const std::string& line) { return !single.contains(line); });
  };
  if (ends_) {
    keep_those_of(one);
  } else {
    steady_ = SingleLines(one);
  }
  keep_those_of(other);

  const size_t fewer = std::min(one.size(), other.size());
  const Ends most = ends_.value_or(Ends{fewer, fewer});
  Ends ends{0, 0};
  while (ends.head < std::min(most.head, fewer) &&
         Essence(one[ends.head], ends.head) == Essence(other[ends.head], ends.head)) {
    ++ends.head;
  }
  const auto from_end = [&](const Pieces& lines) {
    return Essence(lines[lines.size() - 1 - ends.tail], std::nullopt);
  };
  while (ends.tail < std::min(most.tail, fewer) && from_end(one) == from_end(other)) ++ends.tail;
  // Lines that both ends could claim are the ones that come any number of times.
  if (ends.head + ends.tail > fewer) ends = {fewer - ends.tail, fewer - ends.head};
  ends_ = ends;
}

// Lines that have only changed places keep their words, whatever varies in the others.
void OutputNoise::LearnLines(const Pieces& one, const Pieces& other) {
  std::map<size_t, std::pair<std::string, std::string>> unlike;
  std::map<std::string, int> surplus;
  for (size_t i = 0; i < one.size(); ++i) {
    std::pair essences(Essence(one[i], i), Essence(other[i], i));
    if (essences.first == essences.second) continue;
    ++surplus[essences.first];
    --surplus[essences.second];
    unlike.emplace(i, std::move(essences));
  }
  for (const auto& [index, essences] : unlike) {
    if (surplus[essences.first] == 0 && surplus[essences.second] == 0) {
      Shuffle(index);
    } else {
      LearnWords(index, one[index], other[index]);
    }
  }
}

void OutputNoise::LearnWords(size_t index, std::string_view one, std::string_view other) {
  const Pieces first = WordsOf(one);
  const Pieces second = WordsOf(other);
  if (first.size() == second.size()) {
    for (size_t i = 0; i < first.size(); ++i) {
      if (first[i] != second[i]) words_.emplace(index, i);
    }
  }
  if (Essence(one, index) != Essence(other, index)) lines_.insert(index);
}

std::optional<Difference> OutputNoise::Compare(std::string_view first,
                                               std::string_view second) const {
  if (first == second || IsAllNoise()) return std::nullopt;
  Pieces first_lines = LinesOf(first);
  Pieces second_lines = LinesOf(second);
  const std::vector<std::string> one = Essences(first_lines);
  const std::vector<std::string> other = Essences(second_lines);
  const Span shuffled = shuffled_.value_or(Span{0, 0});
  size_t index = FirstMismatch(Sorted(one, shuffled.begin, shuffled.end),
                               Sorted(other, shuffled.begin, shuffled.end));
  if (index == one.size() && index == other.size()) return CompareSteadyLines(first, second);
  if (index < shuffled.end) index = FirstMismatch(one, other);
  return Difference{.first = Excerpt(first, first_lines, second_lines, index),
                    .second = Excerpt(second, second_lines, first_lines, index),
                    .only_order = Sorted(one) == Sorted(other)};
}

std::optional<Difference> OutputNoise::CompareSteadyLines(std::string_view first,
                                                          std::string_view second) const {
  if (steady_.empty()) return std::nullopt;
  std::set<std::string> missing = steady_;
  for (const std::string_view line : LinesOf(second)) missing.erase(Essence(line, std::nullopt));
  const Pieces lines = LinesOf(first);
  for (size_t i = 0; i < lines.size() && !missing.empty(); ++i) {
    if (missing.contains(Essence(lines[i], std::nullopt)))
      return Difference{Excerpt(first, lines, {}, i), "has no such line"};
  }
  return std::nullopt;
}

bool OutputNoise::IsWithin(std::string_view first, std::string_view second, bool any_order) const {
  const Pieces wanted = LinesOf(first);
  size_t found = 0;
  std::multiset<std::string> offered;
  for (const std::string_view line : LinesOf(second)) {
    if (found < wanted.size() && Essence(line, found) == Essence(wanted[found], found)) ++found;
    offered.insert(Essence(line, std::nullopt));
  }
  if (found == wanted.size()) return true;
  if (!any_order && !shuffled_) return false;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const std::string essence = Essence(wanted[i], std::nullopt);
    const bool is_noisy = Essence(wanted[i], i) != essence;
    if (!is_noisy && offered.extract(essence).empty()) return false;
  }
  return true;
}

std::string OutputNoise::DescribeNoise() const {
  std::string text;
  const auto add = [&text](const std::string& part) { text += (text.empty() ? "" : "; ") + part; };
  std::set<size_t> with_words;
  for (const auto& [line, word] : words_) {
    if (!lines_.contains(line)) with_words.insert(line);
  }
  if (!with_words.empty()) add("the words that vary in " + LineNumbers(with_words));
  if (!lines_.empty()) add("all of " + LineNumbers(lines_));
  if (shuffled_) {
    add("the order of lines " + std::to_string(shuffled_->begin + 1) + " to " +
        std::to_string(shuffled_->end));
  }
  if (ends_) add("the lines that come and go from line " + std::to_string(ends_->head + 1) + " on");
  return text;
}

}  // namespace clrig::internal::explore
