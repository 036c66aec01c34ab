#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/text.h"
#include "clrig/fakes/trace/timeline_file.h"
#include "fakes/trace/internal/json_text.h"

namespace clrig::internal::trace {
namespace {

using std::to_string;

std::string Microseconds(uint64_t nanoseconds) {
  return to_string(nanoseconds / 1000) + '.' + to_string(1000 + nanoseconds % 1000).substr(1);
}

// "error[read-write-race]"
std::string LabelOf(const Finding& finding) {
  return report::NameOf(finding.severity) + ('[' + finding.rule) + ']';
}

std::string PlaceOf(const Finding::Call& call) {
  std::string text;
  for (const Finding::Frame& frame : report::ShownFrames(call))
    text += (text.empty() ? "" : ", called from ") + report::PlaceOf(frame);
  return text;
}

// Each row of each lane is a thread, since the slices of one thread must not overlap.
class Writer {
 public:
  explicit Writer(const Timeline& timeline) : timeline_(timeline) {}

  std::string Write() && {
    for (size_t i = 0; i < timeline_.processes.size(); ++i)
      Name("process_name", {.process = i + 1}, timeline_.processes[i]);
    for (const Lane& lane : timeline_.lanes) {
      first_threads_.push_back(next_thread_);
      const std::string name = lane.note.empty() ? lane.name : lane.name + " (" + lane.note + ')';
      for (size_t row = 0; row < lane.rows; ++row)
        AddThread(lane.process + 1, row == 0 ? name : name + ", row " + to_string(row + 1));
    }
    AddFindings();
    for (size_t i = 0; i < timeline_.slices.size(); ++i) AddSlice(i);
    for (const Arrow& arrow : timeline_.arrows) AddArrow(arrow);

    const std::string about = json::Object({{"title", json::String(timeline_.heading.title)},
                                            {"setting", IfAny(timeline_.heading.setting)},
                                            {"notes", json::Array(timeline_.notes, json::String)}});
    return json::Object({{"traceEvents", "[" + events_ + "\n]"},
                         {"displayTimeUnit", R"("ns")"},
                         {"otherData", about}}) +
           '\n';
  }

 private:
  struct Span {
    size_t process = 0;
    size_t thread = 0;
    uint64_t begin = 0;
    uint64_t end = 0;
  };

  // Events repeat a few texts many times.
  const std::string& Text(const std::string& text) {
    const auto [entry, is_new] = texts_.try_emplace(text);
    if (is_new) entry->second = json::String(text);
    return entry->second;
  }

  std::string IfAny(const std::string& text) { return text.empty() ? "" : Text(text); }

  Span SpanOf(size_t index) const {
    const Slice& slice = timeline_.slices[index];
    return {timeline_.lanes[slice.lane].process + 1, first_threads_[slice.lane] + slice.row,
            slice.begin, slice.end};
  }

  // `more` is an object, whose members join the event's.
  void Add(const char* phase, const std::string& name, const Span& span, const std::string& more) {
    events_ += events_.empty() ? "\n" : ",\n";
    events_ += json::Object({{"ph", Text(phase)},
                             {"name", Text(name)},
                             {"pid", to_string(span.process)},
                             {"tid", span.thread == 0 ? "" : to_string(span.thread)},
                             {"ts", Microseconds(span.begin)}});
    events_.back() = ',';
    events_ += std::string_view(more).substr(1);
  }

  void Name(const char* what, const Span& span, const std::string& name) {
    Add("M", what, span, json::Object({{"args", json::Object({{"name", Text(name)}})}}));
  }

  size_t AddThread(size_t process, const std::string& name) {
    Name("thread_name", {process, next_thread_}, name);
    return next_thread_++;
  }

  void AddSpan(const std::string& name, const char* category, const Span& span,
               const std::string& args) {
    Add("X", name, span,
        json::Object({{"dur", Microseconds(span.end - span.begin)},
                      {"cat", Text(category)},
                      {"args", args}}));
  }

  // Each end binds to the slice around it, and the first must come first.
  void AddFlow(const std::string& name, Span from, Span to) {
    from.begin += 2;
    to.begin = std::max(to.begin, from.begin) + 2;
    if (to.begin >= to.end) return;
    const std::string id = to_string(++flows_);
    Add("s", name, from, json::Object({{"cat", R"("order")"}, {"id", id}}));
    Add("f", name, to, json::Object({{"cat", R"("order")"}, {"id", id}, {"bp", R"("e")"}}));
  }

  void AddArrow(const Arrow& arrow) {
    constexpr std::array kNames = {"enqueues",          "sets",          "wait list", "queue order",
                                   "marker or barrier", "host waits for"};
    if (arrow.kind == Arrow::Kind::kQueueOrder) return;
    const Span from = SpanOf(arrow.from);
    const Span to = SpanOf(arrow.to);
    if (from.begin >= timeline_.end && arrow.kind == Arrow::Kind::kHostWait) {
      AddFlow("still waits for", to, from);
    } else {
      AddFlow(kNames.at(static_cast<size_t>(arrow.kind)), from, to);
    }
  }

  void AddSlice(size_t index) {
    const Slice& slice = timeline_.slices[index];
    const bool estimated = slice.look == Slice::Look::kEstimated;
    std::string name = slice.name;
    if (estimated) {
      name += " (estimated)";
    } else if (slice.look != Slice::Look::kDone) {
      name += " (" + slice.status.substr(0, slice.status.find(':')) + ')';
    }
    const auto labels = labels_.find(index);
    AddSpan(name, timeline_.lanes[slice.lane].host ? "call" : "command", SpanOf(index),
            json::Object({{"function", IfAny(slice.function)},
                          {"what", IfAny(slice.detail)},
                          {"status", IfAny(slice.status)},
                          {"place", IfAny(PlaceOf(timeline_.sites[slice.site]))},
                          {"earliest_us", estimated ? Microseconds(slice.earliest) : ""},
                          {"latest_us", estimated ? Microseconds(slice.latest) : ""},
                          {"findings", labels == labels_.end() ? "" : IfAny(labels->second)}}));
  }

  // A finding spans its calls, and has a flow to each. Notes span the run.
  void AddFindings() {
    const size_t process = timeline_.processes.size() + 1;
    const uint64_t end = std::max(timeline_.end, Slice::kShortest);
    if (!timeline_.marks.empty() || !timeline_.notes.empty())
      Name("process_name", {process}, "clrig");
    for (const std::string& note : timeline_.notes)
      AddSpan(note, "note", {process, AddThread(process, "note"), 0, end}, "");

    std::multimap<uint64_t, std::pair<uint64_t, const Mark*>> by_begin;
    for (const Mark& mark : timeline_.marks) {
      Span span{.begin = end};
      for (const auto& slice : mark.slices) {
        if (!slice) continue;
        span.begin = std::min(span.begin, SpanOf(*slice).begin);
        span.end = std::max(span.end, SpanOf(*slice).end);
      }
      by_begin.insert({span.end == 0 ? 0 : span.begin, {span.end == 0 ? end : span.end, &mark}});
    }
    Rows rows;
    const size_t first_thread = next_thread_;
    for (const auto& [begin, rest] : by_begin) {
      const size_t thread = first_thread + rows.Place(begin, rest.first);
      if (thread == next_thread_) AddThread(process, "findings");
      AddFinding(*rest.second, {process, thread, begin, rest.first});
    }
  }

  void AddFinding(const Mark& mark, const Span& span) {
    const Finding& finding = mark.finding;
    const auto from_call = [](const Finding::Call& call) {
      return json::String(call.role + ' ' + (call.function.empty() ? "the host" : call.function) +
                          ' ' + PlaceOf(call));
    };
    const auto from_site = [](const Finding::Site& site) {
      const std::string work_item = report::WorkItemOf(site);
      return json::String(site.role + ' ' + (work_item.empty() ? "" : work_item + ' ') +
                          report::PlaceOf(report::FrameOf(site)) + ": " + report::ExcerptOf(site));
    };
    AddSpan(
        LabelOf(finding) + ": " + finding.message, "finding", span,
        json::Object({{"calls", json::Array(finding.calls, from_call)},
                      {"sites", finding.sites.empty() ? "" : json::Array(finding.sites, from_site)},
                      {"fix", IfAny(finding.fix)},
                      {"repeat", IfAny(finding.repeat)},
                      {"count", to_string(finding.count)}}));
    for (size_t i = 0; i < mark.slices.size(); ++i) {
      if (!mark.slices[i]) continue;
      std::string& labels = labels_[*mark.slices[i]];
      labels += (labels.empty() ? "" : ", ") + LabelOf(finding);
      AddFlow(finding.calls[i].role, span, SpanOf(*mark.slices[i]));
    }
  }

  const Timeline& timeline_;
  std::string events_;
  std::unordered_map<std::string, std::string> texts_;
  std::vector<size_t> first_threads_;     // of each lane
  std::map<size_t, std::string> labels_;  // of each slice's findings
  uint64_t flows_ = 0;

  // Perfetto takes a thread's number to be unique, and to be a process's own if it is that one's.
  size_t next_thread_ = timeline_.processes.size() + 2;
};

}  // namespace

std::string ToTraceEvents(const Timeline& timeline) { return Writer(timeline).Write(); }

}  // namespace clrig::internal::trace
