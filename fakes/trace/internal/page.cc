// page/model.js reads what this writes.

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/text.h"
#include "clrig/fakes/trace/timeline_file.h"
#include "fakes/trace/internal/json_text.h"
#include "fakes/trace/internal/page_sources.h"

namespace clrig::internal::trace {
namespace {

using std::to_string;

std::string Bool(bool value) { return value ? "true" : "false"; }

std::string Numbers(const std::vector<uint64_t>& numbers) {
  return json::Array(numbers, [](uint64_t number) { return to_string(number); });
}

// Slices repeat a few texts many times.
class Texts {
 public:
  uint64_t IndexOf(std::string_view text) {
    const auto [entry, is_new] = indices_.try_emplace(text, texts_.size());
    if (is_new) texts_.push_back(text);
    return entry->second;
  }

  std::string ToJson() const { return json::Array(texts_, json::String); }

 private:
  std::vector<std::string_view> texts_;
  std::unordered_map<std::string_view, uint64_t> indices_;
};

std::string FromSlice(const Slice& slice, Texts& texts) {
  std::vector<uint64_t> fields = {slice.lane,
                                  slice.row,
                                  slice.begin,
                                  slice.end - slice.begin,
                                  static_cast<uint64_t>(slice.kind),
                                  static_cast<uint64_t>(slice.look),
                                  texts.IndexOf(slice.name),
                                  texts.IndexOf(slice.detail),
                                  texts.IndexOf(slice.function),
                                  texts.IndexOf(slice.status),
                                  slice.site};
  if (slice.look == Slice::Look::kEstimated) {
    fields.push_back(slice.earliest);
    fields.push_back(slice.latest);
  }
  return Numbers(fields);
}

std::string FromArrow(const Arrow& arrow) {
  return Numbers({arrow.from, arrow.to, static_cast<uint64_t>(arrow.kind)});
}

// The one place that there is room for. A wrapper in a header would tell no two calls apart.
Finding::Frame MainFrame(const Finding::Call& call) {
  const auto shown = report::ShownFrames(call);
  for (const Finding::Frame& frame : shown) {
    if (!frame.file.ends_with(".h") && !frame.file.ends_with(".hpp")) return frame;
  }
  return shown.empty() ? Finding::Frame() : shown.back();
}

std::string NameOf(const Finding::Frame& frame) {
  const std::string place = report::PlaceOf(frame);
  return json::String(frame.file.empty() ? place : report::BaseName(place));
}

std::string FromSite(const Finding::Call& site) {
  constexpr size_t kMostFrames = 8;
  const auto frames = std::span(site.stack).first(std::min(site.stack.size(), kMostFrames));
  const auto from_frame = [](const Finding::Frame& frame) {
    const bool named = !frame.file.empty() && !frame.function.empty();
    return json::String(report::PlaceOf(frame) + (named ? " in " + frame.function : ""));
  };
  return json::Object(
      {{"line", to_string(MainFrame(site).line)}, {"frames", json::Array(frames, from_frame)}});
}

std::string FromCall(const Finding::Call& call, std::optional<size_t> slice) {
  const auto from_frame = [](const Finding::Frame& frame) {
    return json::Object({{"path", json::String(report::PlaceOf(frame))}, {"name", NameOf(frame)}});
  };
  return json::Object({{"role", json::String(call.role)},
                       {"function", json::String(call.function)},
                       {"queue", json::String(call.queue)},
                       {"place", call.stack.empty() ? json::String("") : NameOf(MainFrame(call))},
                       {"places", json::Array(report::ShownFrames(call), from_frame)},
                       {"slice", slice ? to_string(*slice) : ""}});
}

std::string FromKernelLine(const Finding::Site& site) {
  const Finding::Frame place = report::FrameOf(site);
  return json::Object({{"role", json::String(site.role)},
                       {"workItem", json::String(report::WorkItemOf(site))},
                       {"path", json::String(report::PlaceOf(place))},
                       {"name", NameOf(place)},
                       {"text", json::String(report::ExcerptOf(site))}});
}

std::string FromObject(const Finding::Object& object) {
  const auto& bytes = object.bytes;
  return json::String(
      object.name +
      (bytes ? ", bytes " + to_string(bytes->begin) + ".." + to_string(bytes->end) : ""));
}

std::string FromMark(const Mark& mark) {
  const Finding& finding = mark.finding;
  auto slice = mark.slices.begin();
  const auto from_call = [&slice](const Finding::Call& call) { return FromCall(call, *slice++); };
  return json::Object({{"rule", json::String(finding.rule)},
                       {"severity", json::String(report::NameOf(finding.severity))},
                       {"message", json::String(finding.message)},
                       {"objects", json::Array(finding.objects, FromObject)},
                       {"sites", json::Array(finding.sites, FromKernelLine)},
                       {"calls", json::Array(finding.calls, from_call)},
                       {"fix", json::String(finding.fix)},
                       {"repeat", json::String(finding.repeat)},
                       {"count", to_string(finding.count)}});
}

std::string FromLane(const Lane& lane) {
  return json::Object({{"name", json::String(lane.name)},
                       {"note", json::String(lane.note)},
                       {"process", to_string(lane.process)},
                       {"host", Bool(lane.host)}});
}

std::string DataOf(const Timeline& timeline) {
  Texts texts;
  const std::string slices = json::Array(
      timeline.slices, [&texts](const Slice& slice) { return FromSlice(slice, texts); });
  return json::Object({{"title", json::String(timeline.heading.title)},
                       {"setting", json::String(timeline.heading.setting)},
                       {"checked", Bool(timeline.heading.checked)},
                       {"notes", json::Array(timeline.notes, json::String)},
                       {"virtualTime", Bool(timeline.virtual_time)},
                       {"end", to_string(timeline.end)},
                       {"commands", to_string(timeline.commands)},
                       {"processes", json::Array(timeline.processes, json::String)},
                       {"lanes", json::Array(timeline.lanes, FromLane)},
                       {"findings", json::Array(timeline.marks, FromMark)},
                       {"sites", json::Array(timeline.sites, FromSite)},
                       {"texts", texts.ToJson()},
                       {"slices", slices},
                       {"arrows", json::Array(timeline.arrows, FromArrow)}});
}

}  // namespace

std::string ToPage(const Timeline& timeline) {
  std::string page(kPageHtml);
  const auto replace = [&page](std::string_view marker, std::string_view text) {
    page.replace(page.find(marker), marker.size(), text);
  };
  replace("@STYLE@", kPageStyle);
  replace("@SCRIPT@", kPageScript);
  // Last, since the program's names may look like markers. None may end the script element.
  replace("@DATA@", Replaced(DataOf(timeline), "<", "\\u003c"));
  return page;
}

}  // namespace clrig::internal::trace
