#include "clrig/fakes/trace/timeline.h"

#include <algorithm>
#include <utility>

#include "clrig/fakes/trace/log_reader.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/trace/internal/process_layout.h"

namespace clrig::internal::trace {
namespace {

bool IsFrom(const Mark& mark, const ProcessLog& log) {
  return mark.finding.process == 0 || mark.finding.process == log.opening.process;
}

// A finding from another run of the program may be of any process of this one.
Mark MarkFor(Finding finding, const std::vector<ProcessLog>& logs) {
  const auto made_it = [&](const ProcessLog& log) {
    return log.opening.process == finding.process;
  };
  if (std::ranges::none_of(logs, made_it)) finding.process = 0;
  std::vector<std::optional<size_t>> slices(finding.calls.size());
  return {std::move(finding), std::move(slices)};
}

// Those with findings come first, and then the oldest.
void DropSurplus(std::vector<ProcessLog>& logs, Timeline& timeline) {
  size_t room = kMostCallsDrawn;
  for (const bool at_fault : {true, false}) {
    for (ProcessLog& log : logs) {
      const auto is_its = [&log](const Mark& mark) { return IsFrom(mark, log); };
      if (std::ranges::any_of(timeline.marks, is_its) != at_fault) continue;
      if (log.calls.size() > room) log.calls.clear();
      room -= log.calls.size();
    }
  }
  const size_t all = logs.size();
  if (std::erase_if(logs, [](const ProcessLog& log) { return log.calls.empty(); }) == 0) return;
  timeline.notes.push_back("Only " + std::to_string(logs.size()) + " of " + std::to_string(all) +
                           " processes are drawn, since a timeline holds " +
                           Count(kMostCallsDrawn, "call") + ".");
}

void AddNotes(const ProcessLog& log, const std::string& subject, Timeline& timeline) {
  if (log.omitted > 0) {
    const std::string kept = std::to_string(kCallsKeptAtEachEnd);
    timeline.notes.push_back(subject + " made " + Count(log.calls.size() + log.omitted, "call") +
                             ". Only the first " + kept + " and the last " + kept +
                             " are drawn, with their commands.");
  }
  if (log.broke_off) {
    timeline.notes.push_back("The log of " + subject +
                             " breaks off: it ran out of room, or was written over.");
  }
}

// Past the end, in the order of their calls, and together no wider than a tenth of the run.
void PlaceUnfinishedCommands(const std::vector<size_t>& commands, Timeline& timeline) {
  const uint64_t step = std::max<uint64_t>(1000, timeline.end / 20 / (commands.size() + 1));
  uint64_t time = timeline.end;
  for (const size_t index : commands) {
    timeline.slices[index].begin = time += step;
    timeline.slices[index].end = time += step;
  }
}

void AssignRows(Timeline& timeline) {
  std::vector<std::vector<Slice*>> by_lane(timeline.lanes.size());
  for (Slice& slice : timeline.slices) by_lane[slice.lane].push_back(&slice);
  for (size_t lane = 0; lane < by_lane.size(); ++lane) {
    std::ranges::sort(by_lane[lane], {},
                      [](Slice* slice) { return std::pair(slice->begin, slice); });
    Rows rows;
    for (Slice* const slice : by_lane[lane]) slice->row = rows.Place(slice->begin, slice->end);
    timeline.lanes[lane].rows = rows.size();
  }
}

}  // namespace

size_t Rows::Place(uint64_t begin, uint64_t end) {
  while (!busy_.empty() && busy_.begin()->first <= begin) {
    free_.insert(busy_.begin()->second);
    busy_.erase(busy_.begin());
  }
  const size_t row = free_.empty() ? size() : free_.extract(free_.begin()).value();
  busy_.emplace(end, row);
  return row;
}

Timeline LayOut(const Chunks& chunks, const std::vector<Finding>& findings, Heading heading) {
  Timeline timeline{.heading = std::move(heading)};
  std::vector<ProcessLog> logs = ReadLogs(chunks);
  for (const Finding& finding : findings) timeline.marks.push_back(MarkFor(finding, logs));
  DropSurplus(logs, timeline);

  std::vector<size_t> unfinished;
  for (const ProcessLog& log : logs) {
    const bool numbered = logs.size() > 1 && log.lines.empty();
    const std::string number = "process " + std::to_string(timeline.processes.size() + 1);
    timeline.processes.push_back((numbered ? number + ": " : "") + log.opening.program);
    AddNotes(log, numbered ? number : log.opening.program, timeline);
    timeline.virtual_time = log.opening.virtual_time;
    const ProcessLayout layout(log, timeline);
    unfinished.insert(unfinished.end(), layout.unfinished().begin(), layout.unfinished().end());
    for (Mark& mark : timeline.marks) {
      for (size_t i = 0; IsFrom(mark, log) && i < mark.slices.size(); ++i) {
        if (!mark.slices[i]) mark.slices[i] = layout.SliceOf(mark.finding, mark.finding.calls[i]);
      }
    }
  }
  PlaceUnfinishedCommands(unfinished, timeline);
  AssignRows(timeline);

  if (logs.empty()) timeline.notes.emplace_back("The program made no OpenCL call that clrig saw.");
  if (logs.size() > 1 && timeline.virtual_time) {
    timeline.notes.push_back("There are " + std::to_string(logs.size()) +
                             (logs.front().lines.empty() ? " processes" : " cases") +
                             ", each with its own virtual time.");
  }
  if (std::ranges::count(timeline.slices, Slice::Look::kEstimated, &Slice::look) > 0) {
    timeline.notes.emplace_back(
        "Commands with a dotted outline were not measured. Each is placed somewhere between its "
        "call and the host's next sight of its end.");
  }
  return timeline;
}

}  // namespace clrig::internal::trace
