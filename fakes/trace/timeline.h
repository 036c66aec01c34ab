// A run, laid out for drawing. Both writers take this. Times are nanoseconds.

#ifndef CLRIG_FAKES_TRACE_TIMELINE_H_
#define CLRIG_FAKES_TRACE_TIMELINE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/trace/log.h"

namespace clrig::internal::trace {

// Over all processes.
inline constexpr size_t kMostCallsDrawn = 400'000;

struct Lane {
  size_t process = 0;
  std::string name{};  // "queue 1"
  std::string note{};  // "out of order"
  bool host = false;
  size_t rows = 0;
};

// A call, a command or a user event. page/model.js names the enumerators here in their order.
struct Slice {
  enum class Kind { kCall, kEnqueue, kWait, kKernel, kMemory, kOrder, kGap };
  enum class Look { kDone, kFailed, kEstimated, kUnfinished };

  // Room for a flow to bind inside it.
  static constexpr uint64_t kShortest = 8;

  size_t lane = 0;
  size_t row = 0;  // the slices of a row do not overlap
  uint64_t begin = 0;
  uint64_t end = 0;
  Kind kind = Kind::kCall;
  Look look = Look::kDone;
  std::string name{};
  std::string detail{};
  std::string function{};
  std::string status{};  // what stands before a colon is its short form
  size_t site = 0;

  // What is certain of an estimated slice.
  uint64_t earliest = 0;
  uint64_t latest = 0;
};

struct Arrow {
  enum class Kind { kEnqueues, kSets, kWaitList, kQueueOrder, kBarrier, kHostWait };

  size_t from = 0;
  size_t to = 0;
  Kind kind = Kind::kEnqueues;
};

struct Mark {
  Finding finding{};
  std::vector<std::optional<size_t>> slices{};  // for each of its calls
};

struct Heading {
  std::string title{};
  std::string setting{};  // "device strict, schedule late"
  bool checked = true;
};

struct Timeline {
  Heading heading{};
  std::vector<std::string> notes{};  // what the picture leaves out, or only estimates
  bool virtual_time = true;
  uint64_t end = 0;  // commands that did not end lie after it
  size_t commands = 0;

  std::vector<std::string> processes{};
  std::vector<Lane> lanes{};
  std::vector<Slice> slices{};
  std::vector<Arrow> arrows{};
  std::vector<Mark> marks{};
  std::vector<Finding::Call> sites = {{}};  // with only their stacks, resolved
};

// Gives each span the topmost row that is free. Spans must come in the order in which they begin.
class Rows {
 public:
  size_t Place(uint64_t begin, uint64_t end);
  size_t size() const { return free_.size() + busy_.size(); }

 private:
  std::set<size_t> free_;
  std::multimap<uint64_t, size_t> busy_;  // by the time until which
};

// Takes resolved findings.
Timeline LayOut(const Chunks& chunks, const std::vector<Finding>& findings, Heading heading);

}  // namespace clrig::internal::trace

#endif  // CLRIG_FAKES_TRACE_TIMELINE_H_
