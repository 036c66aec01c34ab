#include "fakes/check/state/byte_history.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <ranges>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace clrig::internal::check {
namespace {

// For one access: of its errors, and of its warnings.
constexpr size_t kMostMeetings = 16;

// A use replaces those of its list that precede it, until it has passed so many that do not.
constexpr size_t kMostPassed = 8;

// The first segment that ends after `at`.
template <class Map>
auto SegmentFrom(Map& segments, size_t at) {
  const auto next = segments.upper_bound(at);
  return next != segments.begin() && std::prev(next)->second.end > at ? std::prev(next) : next;
}

// Returns the first segment that begins at `at` or later.
template <class Map>
auto SplitSegmentAt(Map& segments, size_t at) {
  const auto segment = SegmentFrom(segments, at);
  if (segment == segments.end() || segment->first >= at) return segment;
  const auto rest = segments.emplace_hint(std::next(segment), at, segment->second);
  segment->second.end = at;
  return rest;
}

}  // namespace

struct ByteHistory::Mark {
  Mark(UsePtr by, MarkPtr rest) : use(std::move(by)), next(std::move(rest)) {}
  Mark(const Mark&) = delete;
  Mark& operator=(const Mark&) = delete;

  // A long list would be destroyed by recursion.
  ~Mark() {
    while (next.use_count() == 1) next = std::exchange(next->next, nullptr);
  }

  bool IsFencedFrom(const Use& later) const {
    return is_fenced && (!fence || later.past.Holds(*fence));
  }

  UsePtr use;
  MarkPtr next;

  // The whole list has preceded a use with this anchor. That spares each of many writers a walk
  // through many readers.
  bool is_fenced = false;
  std::optional<Stamp> fence;
};

class ByteHistory::Search {
 public:
  explicit Search(const Use& use) : use_(use) {}

  // `supposed` says who writes, and whether both accesses are atomic.
  void Run(const Segments& segments, const ByteSet& bytes, Conflict supposed) {
    if (segments.empty()) return;
    std::unordered_set<const Mark*> seen;
    for (const auto& [list, range] : ListsOn(segments, bytes)) {
      supposed.bytes = range;
      bool all_precede = true;
      for (const Mark* mark = list; mark != nullptr && !mark->IsFencedFrom(use_);
           mark = mark->next.get()) {
        if (errors_ == kMostMeetings || (supposed.is_atomic && warnings_ == kMostMeetings)) return;
        if (!seen.insert(mark).second) {
          all_precede = false;
          break;
        }
        if (mark->use->Precedes(use_)) continue;
        all_precede = false;
        Meet(*mark, supposed);
      }
      if (!all_precede) continue;
      list->is_fenced = true;
      list->fence = use_.anchor;
    }
  }

  std::vector<Meeting> TakeMeetings() { return std::move(meetings_); }

 private:
  // Each with the first and the last of the bytes that have it.
  static std::vector<std::pair<Mark*, Range>> ListsOn(const Segments& segments,
                                                      const ByteSet& bytes) {
    std::vector<std::pair<Mark*, Range>> lists;
    std::unordered_map<const Mark*, size_t> indices;
    for (const ByteSet::Run run : bytes.runs()) {
      for (auto next = SegmentFrom(segments, run.begin);
           next != segments.end() && next->first < run.end; ++next) {
        Mark* const list = next->second.marks.get();
        const auto [index, is_new] = indices.try_emplace(list, lists.size());
        if (is_new) lists.emplace_back(list, Range{std::max(run.begin, next->first)});
        lists[index->second].second.end = std::min(run.end, next->second.end);
      }
    }
    return lists;
  }

  void Meet(const Mark& mark, const Conflict& conflict) {
    const Use& earlier = *mark.use;
    // A launch that reads and writes the bytes of another has one race with it.
    const auto is_same = [&](const Meeting& meeting) {
      return meeting.earlier == mark.use && meeting.conflict.is_atomic <= conflict.is_atomic;
    };
    if (earlier.side.command == use_.side.command || std::ranges::any_of(meetings_, is_same))
      return;
    size_t& count = conflict.is_atomic || earlier.WasPolledBefore(use_) ? warnings_ : errors_;
    if (count == kMostMeetings) return;
    ++count;
    meetings_.push_back({mark.use, conflict});
  }

  const Use& use_;
  std::vector<Meeting> meetings_;
  size_t errors_ = 0;
  size_t warnings_ = 0;
};

// `change` gives the new list of bytes that had a list, or none.
template <class Change>
void ByteHistory::Repaint(Segments& segments, const ByteSet& bytes, const Change& change) {
  for (const ByteSet::Run run : bytes.runs()) {
    SplitSegmentAt(segments, run.end);
    auto next = SplitSegmentAt(segments, run.begin);
    for (size_t at = run.begin; at < run.end;) {
      if (next == segments.end() || next->first > at) {
        const size_t end = next == segments.end() ? run.end : std::min(run.end, next->first);
        next = segments.emplace_hint(next, at, Segment{end, nullptr});
      }
      Segment& segment = next->second;
      at = segment.end;
      segment.marks = change(segment.marks);
      Segment* const before = next == segments.begin() ? nullptr : &std::prev(next)->second;
      const bool joins =
          before != nullptr && before->end == next->first && before->marks == segment.marks;
      if (joins) before->end = at;
      next = joins || !segment.marks ? segments.erase(next) : std::next(next);
    }
  }
}

ByteHistory::MarkPtr ByteHistory::Extended(MarkPtr marks, const UsePtr& use) {
  std::vector<MarkPtr> passed;
  MarkPtr rest = marks;
  size_t copied = 0;  // of those passed, which lie before one that is replaced
  for (; marks && passed.size() < kMostPassed; marks = marks->next) {
    if (marks->use->Precedes(*use)) {
      rest = marks->next;
      copied = passed.size();
    } else {
      passed.push_back(marks);
    }
  }
  passed.resize(copied);
  for (const MarkPtr& mark : std::views::reverse(passed))
    rest = std::make_shared<Mark>(mark->use, std::move(rest));
  return std::make_shared<Mark>(use, std::move(rest));
}

void ByteHistory::Extend(Segments& segments, const ByteSet& bytes, const UsePtr& use) {
  std::unordered_map<MarkPtr, MarkPtr> extended;
  Repaint(segments, bytes, [&](const MarkPtr& marks) {
    MarkPtr& list = extended[marks];
    if (!list) list = Extended(marks, use);
    return list;
  });
}

std::vector<ByteHistory::Meeting> ByteHistory::Add(const UsePtr& use,
                                                   const Footprint::Accesses& touched) {
  const ByteSet only_read = touched.read - touched.written;
  // By whether they are atomic.
  const std::array written = {touched.written - touched.atomic, touched.written & touched.atomic};
  const std::array read = {only_read - touched.atomic, only_read & touched.atomic};

  Search search(*use);
  for (const size_t own : {0U, 1U}) {
    for (const size_t other : {0U, 1U}) {
      const bool is_atomic = own == 1 && other == 1;
      search.Run(writers_.at(other), written.at(own), {{true, true}, {}, true, is_atomic});
      search.Run(writers_.at(other), read.at(own), {{true, false}, {}, true, is_atomic});
      search.Run(readers_.at(other), written.at(own), {{false, true}, {}, true, is_atomic});
    }
  }
  const auto writer = std::make_shared<Mark>(use, nullptr);
  Repaint(writers_[0], written[0], [&writer](const MarkPtr&) { return MarkPtr(writer); });
  Extend(writers_[1], written[1], use);
  Extend(readers_[0], read[0], use);
  Extend(readers_[1], read[1], use);
  for (Segments* replaced : {&writers_.at(1), &readers_.at(0), &readers_.at(1)}) {
    if (!replaced->empty())
      Repaint(*replaced, written[0], [](const MarkPtr&) { return MarkPtr(); });
  }
  return search.TakeMeetings();
}

}  // namespace clrig::internal::check
