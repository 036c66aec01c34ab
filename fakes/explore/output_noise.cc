#include "clrig/fakes/explore/output_noise.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include "clrig/fakes/explore/subject.h"

namespace clrig::internal::explore {
namespace {

// Most fields of binary data have this size or twice it. Their high bytes vary too seldom to show.
constexpr size_t kCellSize = 4;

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
  return lessons_ > kMostLessons || (!cells_.empty() && std::ranges::count(cells_, false) == 0) ||
         (ends_ && ends_->head + ends_->tail + steady_.size() == 0);
}

std::string OutputNoise::Essence(std::string_view line, std::optional<size_t> index) const {
  std::string essence;
  if (index && lines_.contains(*index)) return essence;
  const Pieces words = WordsOf(line);
  const bool is_text = !IsBinary(line);
  bool is_whole = true;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const auto noisy = index ? words_.find({*index, i}) : words_.end();
    if (is_text && IsMeasuredTime(words, i, longest_run_)) {
      is_whole = false;
    } else if (noisy != words_.end()) {
      essence += word.substr(0, noisy->second.head);
      essence += word.substr(word.size() - std::min(noisy->second.tail, word.size()));
      is_whole = false;
    } else {
      essence += word;
    }
    essence += ' ';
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

Pieces OutputNoise::TimesOf(std::string_view text) const {
  Pieces times;
  for (const std::string_view line : LinesOf(text)) {
    const Pieces words = IsBinary(line) ? Pieces() : WordsOf(line);
    for (size_t i = 0; i < words.size(); ++i) {
      if (IsMeasuredTime(words, i, longest_run_)) times.push_back(words[i]);
    }
  }
  return times;
}

void OutputNoise::LearnTimes(std::string_view one, std::string_view other) {
  if (one == other || measured_times_.empty()) return;
  const Pieces first = TimesOf(one);
  const Pieces second = TimesOf(other);
  for (size_t i = 0; i < std::max(first.size(), second.size()); ++i) {
    if (first.size() != second.size() || first[i] != second[i]) times_.insert(i);
  }
}

std::optional<Difference> OutputNoise::CompareTimes(std::string_view first,
                                                    std::string_view second) const {
  if (first == second || measured_times_.empty() || IsAllNoise()) return std::nullopt;
  const Pieces one = TimesOf(first);
  const Pieces other = TimesOf(second);
  const auto excerpt = [](std::string_view text, std::string_view time) {
    return "has " + std::string(time) + " in line " +
           std::to_string(std::count(text.begin(), time.begin(), '\n') + 1);
  };
  for (size_t i = 0; i < one.size() && one.size() == other.size(); ++i) {
    if (one[i] != other[i] && !times_.contains(i))
      return Difference{excerpt(first, one[i]), excerpt(second, other[i]), "", false, true};
  }
  return std::nullopt;
}

// The data goes from the first line with a zero byte to the last. Around it there may be text.
void OutputNoise::LearnCells(std::string_view one, std::string_view other) {
  one.remove_suffix(ChecksumOf(one).size());
  other.remove_suffix(ChecksumOf(other).size());
  size_varies_ |= one.size() != other.size();
  if (size_varies_) return cells_.clear();
  for (const std::string_view text : {one, other}) {
    const size_t zero = text.find('\0');
    if (zero == std::string_view::npos) continue;
    cells_.resize(std::max(cells_.size(), (text.size() + kCellSize - 1) / kCellSize));
    const size_t end = std::min(text.find('\n', text.rfind('\0')), text.size());
    for (size_t i = text.rfind('\n', zero) + 1; i < end; ++i) {
      if (one[i] != other[i]) cells_[i / kCellSize] = true;
    }
  }
}

std::string_view OutputNoise::Masked(std::string_view text, std::string& room) const {
  if (cells_.empty()) return text;
  room = text;
  for (size_t i = 0; i < std::min(room.size(), cells_.size() * kCellSize); ++i) {
    if (cells_[i / kCellSize]) room[i] = '\0';
  }
  return room;
}

bool OutputNoise::Learn(std::string_view one, std::string_view other) {
  if (std::exchange(times_noted_at_, longest_run_) != longest_run_) NoteMeasuredTimes(one);
  LearnTimes(one, other);
  const std::optional<Difference> difference = Compare(one, other);
  if (!difference) return false;
  has_noisy_checksum_ |= ChecksumOf(one) != ChecksumOf(other);
  if (difference->only_order) return LearnOrder(one, other);
  LearnCells(one, other);
  std::array<std::string, 2> room;
  const Pieces first = LinesOf(Masked(one, room[0]));
  const Pieces second = LinesOf(Masked(other, room[1]));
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
  std::array<std::string, 2> room;
  Pieces first_lines = LinesOf(Masked(one, room[0]));
  Pieces second_lines = LinesOf(Masked(other, room[1]));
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
      if (first[i] == second[i]) continue;
      const Ends common = CommonEnds(first[i], second[i]);
      Ends& known = words_.try_emplace({index, i}, common).first->second;
      known = {std::min(known.head, common.head), std::min(known.tail, common.tail)};
    }
  }
  if (Essence(one, index) != Essence(other, index)) lines_.insert(index);
}

std::optional<Difference> OutputNoise::Compare(std::string_view first,
                                               std::string_view second) const {
  if (first == second || IsAllNoise()) return std::nullopt;
  std::array<std::string, 2> room;
  first = Masked(first, room[0]);
  second = Masked(second, room[1]);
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
  std::array<std::string, 2> room;
  const Pieces wanted = LinesOf(Masked(first, room[0]));
  size_t found = 0;
  std::multiset<std::string> offered;
  for (const std::string_view line : LinesOf(Masked(second, room[1]))) {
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
  for (const auto& [place, ends] : words_) {
    if (!lines_.contains(place.first)) with_words.insert(place.first);
  }
  if (const auto cells = static_cast<size_t>(std::ranges::count(cells_, true)); cells > 0) {
    const auto first = static_cast<size_t>(std::ranges::find(cells_, true) - cells_.begin());
    add(std::to_string(cells * kCellSize) + " bytes, the first at offset " +
        std::to_string(first * kCellSize));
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
