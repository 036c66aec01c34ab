// Turns any list of random numbers into a legal host program, and says what that program computes.
// Nothing here calls the simulator.

#ifndef CLRIG_TESTS_FAKES_SIM_SCHEDULING_GRAPH_H_
#define CLRIG_TESTS_FAKES_SIM_SCHEDULING_GRAPH_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

namespace clrig::test {

inline constexpr size_t kBuffers = 3;
inline constexpr size_t kBufferSize = 1024;
inline constexpr size_t kPitch = 64;

// Each buffer is followed by its two halves, which are sub-buffers.
inline constexpr size_t kViewsPerBuffer = 3;
struct View {
  size_t buffer() const { return index / kViewsPerBuffer; }
  size_t origin() const { return index % kViewsPerBuffer == 2 ? kBufferSize / 2 : 0; }
  size_t size() const { return index % kViewsPerBuffer == 0 ? kBufferSize : kBufferSize / 2; }
  bool Overlaps(View other) const {
    return buffer() == other.buffer() && origin() < other.origin() + other.size() &&
           other.origin() < origin() + size();
  }

  size_t index = 0;
};

// Queues alternate between the two devices, and the later two are out of order.
inline constexpr size_t kQueues = 4;
inline bool IsOutOfOrder(size_t queue) { return queue >= 2; }

// A place in a view whose rows are kPitch bytes apart.
struct Place {
  size_t offset() const { return y * kPitch + x; }

  View view;
  size_t x = 0;
  size_t y = 0;
};

enum class Kind {
  // Commands. A transfer of several rows uses the call for rectangles.
  kWrite,
  kRead,
  kCopy,
  kFill,
  kKernel,
  kMap,
  kUnmap,
  kMarker,
  kBarrier,
  // What the host does itself.
  kNewUserEvent,
  kSetUserEvent,
  kWait,
  kFinish,
  kFlush,
  kPoll,
  kPollToEnd
};

// Steps are named by their position in the program.
struct Step {
  bool IsCommand() const { return kind <= Kind::kBarrier; }
  bool Reads() const { return kind == Kind::kRead || kind == Kind::kCopy || kind == Kind::kKernel; }
  bool Writes() const { return kind <= Kind::kUnmap && kind != Kind::kRead; }

  Kind kind = Kind::kMarker;
  size_t queue = 0;
  Place from{};
  Place to{};
  size_t width = 1;
  size_t rows = 1;
  uint8_t salt = 0;
  bool blocking = false;
  size_t subject = 0;  // the event that the host acts on, or the map that an unmap ends
  std::vector<size_t> wait_list{};

  // All that must have happened first, by the specification's rules.
  std::set<size_t> after{};
};

using Graph = std::vector<Step>;
using Dice = std::array<uint8_t, 13>;

class GraphBuilder {
 public:
  static Graph Build(const std::vector<Dice>& throws) {
    GraphBuilder builder;
    for (const Dice& dice : throws) builder.Add(dice);
    for (size_t queue = 0; queue < kQueues; ++queue) builder.Finish(queue);
    for (size_t buffer = 0; buffer < kBuffers; ++buffer) {
      builder.Enqueue({.kind = Kind::kRead,
                       .from = {{buffer * kViewsPerBuffer}},
                       .width = kBufferSize,
                       .blocking = true});
    }
    return std::move(builder.graph_);
  }

 private:
  void Add(const Dice& dice) {
    using enum Kind;
    constexpr std::array kMix = {kWrite, kWrite,  kRead,    kRead,         kCopy,
                                 kCopy,  kFill,   kKernel,  kKernel,       kKernel,
                                 kMap,   kMarker, kBarrier, kNewUserEvent, kSetUserEvent,
                                 kWait,  kFinish, kFlush,   kPoll,         kPollToEnd};
    Step step = StepOf(dice);
    step.kind = kMix[dice[0] % kMix.size()];
    // Recent events are the likeliest to be pending.
    const size_t recent = std::min<size_t>(events_.size(), 6);
    if (recent > 0) step.subject = events_[events_.size() - 1 - dice[11] % recent];
    if (step.IsCommand()) {
      if (recent > 0 && dice[12] % 3 == 1) step.wait_list = {step.subject};
      Enqueue(step);
    } else if (step.kind == kNewUserEvent) {
      events_.push_back(Append(step));
      unset_.insert(events_.back());
    } else if (step.kind == kSetUserEvent) {
      if (!unset_.empty()) SetUserEventsIn({*unset_.rbegin()});
    } else if (step.kind == kFinish) {
      Finish(step.queue);
    } else if (step.kind == kFlush) {
      Append(step);
    } else if (recent > 0) {
      Observe(step);
    }
  }

  static Step StepOf(const Dice& dice) {
    constexpr size_t kMostRows = 4;
    const auto place = [](size_t buffer, size_t part, size_t where) {
      const View view{buffer % kBuffers * kViewsPerBuffer + part % kViewsPerBuffer};
      return Place{view, where % (kPitch / 2), where % (view.size() / kPitch - kMostRows + 1)};
    };
    return {.queue = dice[1] % kQueues,
            .from = place(dice[2], dice[3], dice[4]),
            .to = place(dice[2] + 1 + dice[5] % (kBuffers - 1), dice[6], dice[7]),
            .width = 1 + dice[8] % (kPitch / 2),
            .rows = dice[9] % 2 == 0 ? 1 : 1 + dice[9] / 2 % kMostRows,
            .salt = dice[10],
            .blocking = dice[10] % 8 == 7};
  }

  // As the specification has it, two commands on overlapping memory objects conflict even if their
  // bytes are apart.
  static bool Conflict(const Step& a, const Step& b) {
    const auto disturbs = [](const Step& writer, const Step& other) {
      return writer.Writes() && ((other.Writes() && writer.to.view.Overlaps(other.to.view)) ||
                                 (other.Reads() && writer.to.view.Overlaps(other.from.view)));
    };
    return disturbs(a, b) || disturbs(b, a);
  }

  void Follow(Step& step, size_t earlier) const {
    step.after.insert(earlier);
    step.after.insert(graph_[earlier].after.begin(), graph_[earlier].after.end());
  }

  // Adds an event to the wait list only where nothing else orders a conflict.
  void Order(Step& step) const {
    step.after = seen_ended_;
    const bool follows_all =
        !IsOutOfOrder(step.queue) || (step.kind >= Kind::kMarker && step.wait_list.empty());
    for (size_t i = 0; i < graph_.size(); ++i) {
      if (graph_[i].IsCommand() && graph_[i].queue == step.queue &&
          (follows_all || graph_[i].kind == Kind::kBarrier)) {
        Follow(step, i);
      }
    }
    for (const size_t event : step.wait_list) Follow(step, event);
    for (size_t i = graph_.size(); i-- > 0;) {
      if (step.after.contains(i) || !Conflict(step, graph_[i])) continue;
      step.wait_list.push_back(i);
      Follow(step, i);
    }
  }

  void Enqueue(Step step) {
    if (step.kind == Kind::kFill || step.kind == Kind::kMap) step.rows = 1;
    step.blocking &= step.kind <= Kind::kRead || step.kind == Kind::kMap;
    Order(step);
    for (const size_t event : step.wait_list) {
      if (graph_[event].IsCommand() && graph_[event].queue != step.queue)
        Append({.kind = Kind::kFlush, .queue = graph_[event].queue});
    }
    if (step.blocking) SetUserEventsIn(step.after);
    const size_t command = events_.emplace_back(Append(step));
    if (!step.blocking && step.kind != Kind::kMap) return;
    // After a blocking call this step only marks the moment. A blocking write may return before the
    // device has the data, so it orders nothing.
    if (step.kind != Kind::kWrite) Observe({.kind = Kind::kWait, .subject = command});
    if (step.kind != Kind::kMap) return;
    step.kind = Kind::kUnmap;
    step.subject = command;
    step.wait_list = {};
    Enqueue(step);
  }

  void Observe(Step step) {
    if (step.kind != Kind::kPoll) {
      Follow(step, step.subject);
      SetUserEventsIn(step.after);
    }
    if (step.kind == Kind::kWait) seen_ended_.insert(step.after.begin(), step.after.end());
    Append(step);
  }

  void Finish(size_t queue) {
    Step step{.kind = Kind::kFinish, .queue = queue};
    for (size_t i = 0; i < graph_.size(); ++i) {
      if (graph_[i].IsCommand() && graph_[i].queue == queue) Follow(step, i);
    }
    SetUserEventsIn(step.after);
    seen_ended_.insert(step.after.begin(), step.after.end());
    Append(step);
  }

  // A host must do this before it waits for `steps`.
  void SetUserEventsIn(const std::set<size_t>& steps) {
    for (const size_t step : steps) {
      if (unset_.erase(step) > 0) Append({.kind = Kind::kSetUserEvent, .subject = step});
    }
  }

  size_t Append(const Step& step) {
    graph_.push_back(step);
    return graph_.size() - 1;
  }

  Graph graph_;
  std::vector<size_t> events_;
  std::set<size_t> unset_;
  std::set<size_t> seen_ended_;  // by the host's waits
};

using Bytes = std::vector<uint8_t>;

// What each read and each map showed the host.
using Results = std::map<size_t, Bytes>;

inline Bytes Pattern(size_t size, size_t salt) {
  Bytes bytes(size);
  for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<uint8_t>(salt + i * 7 + i / 251);
  return bytes;
}

// The kernel, and what the host does to a mapped region. No two of these commute.
inline void Mix(std::span<const uint8_t> in, std::span<uint8_t> out, uint8_t salt) {
  for (size_t i = 0; i < out.size(); ++i)
    out[i] = static_cast<uint8_t>(out[i] * 3 + in[i % in.size()] + salt);
}

// The plain model: each step takes effect at once, in the order of the program.
inline Results RunSequentially(const Graph& graph) {
  std::array<Bytes, kBuffers> buffers;
  for (size_t i = 0; i < kBuffers; ++i) buffers[i] = Pattern(kBufferSize, i);
  const auto bytes_of = [&](View view) {
    return std::span(buffers[view.buffer()]).subspan(view.origin(), view.size());
  };
  Results results;
  for (size_t index = 0; index < graph.size(); ++index) {
    const Step& step = graph[index];
    const auto at = [&](const Place& place, size_t i) -> uint8_t& {
      return bytes_of(place.view)[place.offset() + i / step.width * kPitch + i % step.width];
    };
    const Bytes pattern = Pattern(step.width * step.rows, step.salt);
    for (size_t i = 0; i < pattern.size(); ++i) {
      if (step.kind == Kind::kWrite) at(step.to, i) = pattern[i];
      if (step.kind == Kind::kFill) at(step.to, i) = step.salt;
      if (step.kind == Kind::kCopy) at(step.to, i) = at(step.from, i);
      if (step.kind == Kind::kRead) results[index].push_back(at(step.from, i));
      if (step.kind == Kind::kMap) results[index].push_back(at(step.to, i));
    }
    if (step.kind == Kind::kUnmap) Mix(pattern, {&at(step.to, 0), step.width}, step.salt);
    if (step.kind == Kind::kKernel)
      Mix(bytes_of(step.from.view), bytes_of(step.to.view), step.salt);
  }
  return results;
}

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_SIM_SCHEDULING_GRAPH_H_
