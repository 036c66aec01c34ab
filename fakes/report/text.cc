#include "clrig/fakes/report/text.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdlib>
#include <ostream>
#include <string_view>
#include <vector>

#include "clrig/fakes/report/places.h"

namespace clrig::internal::report {
namespace {

constexpr const char* kBold = "1";
constexpr const char* kRed = "1;31";
constexpr const char* kGreen = "1;32";
constexpr const char* kMagenta = "1;35";

std::string Paint(const std::string& text, const char* style, Colour colour) {
  return colour == Colour::kOn ? std::string("\033[") + style + 'm' + text + "\033[0m" : text;
}

std::string ShortPlace(const Finding::Frame& frame) {
  std::string place = PlaceOf(frame);
  std::array<char, PATH_MAX> buffer{};
  if (getcwd(buffer.data(), buffer.size()) != nullptr) {
    const std::string folder = std::string(buffer.data()) + '/';
    if (place.starts_with(folder)) place.erase(0, folder.size());
  }
  return Printable(place);
}

std::string Label(const Finding& finding) {
  return NameOf(finding.severity) + ('[' + Printable(finding.rule) + ']');
}

// Three cells that are aligned, and the rest of the line.
using Row = std::array<std::string, 4>;

std::string AlignedLines(const std::vector<Row>& rows, std::array<size_t, 3> gaps) {
  std::array<size_t, 3> widths{};
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) {
      if (!row[i].empty()) widths[i] = std::max(widths[i], row[i].size() + gaps[i]);
    }
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line = "  ";
    for (size_t i = 0; i < widths.size(); ++i)
      line += row[i] + std::string(widths[i] - row[i].size(), ' ');
    line += row.back();
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string SiteLines(const std::vector<Finding::Site>& sites) {
  std::vector<Row> rows;
  rows.reserve(sites.size());
  for (const Finding::Site& site : sites) {
    rows.push_back({Printable(site.role), WorkItemOf(site), ShortPlace(FrameOf(site)),
                    Printable(ExcerptOf(site))});
  }
  return AlignedLines(rows, {1, 3, 4});
}

std::string CallLines(const std::vector<Finding::Call>& calls, Colour colour) {
  std::vector<Row> rows;
  rows.reserve(calls.size());
  for (const Finding::Call& call : calls) {
    rows.push_back(
        {Printable(call.role), call.function.empty() ? "the host" : Printable(call.function),
         call.queue.empty() ? "" : "on " + Printable(call.queue), PlacesOf(call, colour)});
  }
  return AlignedLines(rows, {1, 2, 3});
}

// "  in tests a, b, c and others"
std::string NamesLine(const std::string& label, const std::vector<std::string>& names,
                      size_t most) {
  if (names.empty()) return "";
  std::string line = "  " + label + (names.size() > 1 ? "s" : "");
  for (size_t i = 0; i < std::min(names.size(), most); ++i)
    line += (i == 0 ? " " : ", ") + Printable(names[i]);
  return line + (names.size() > most ? " and others\n" : "\n");
}

}  // namespace

bool IsTerminal(std::FILE* stream) {
  const char* const terminal = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

Colour ColourFor(std::FILE* stream) {
  const char* const refusal = std::getenv("NO_COLOR");
  const bool refused = refusal != nullptr && *refusal != '\0';
  return !refused && IsTerminal(stream) ? Colour::kOn : Colour::kOff;
}

const char* NameOf(Severity severity) { return severity == Severity::kError ? "error" : "warning"; }

std::string NameOf(const Finding::Object& object) {
  if (!object.bytes) return object.name;
  return object.name + ", bytes " + std::to_string(object.bytes->begin) + ".." +
         std::to_string(object.bytes->end);
}

std::string Mention(const Finding& finding) {
  const Finding::Frame* const place = MainPlace(finding);
  return WithoutCommands(Label(finding) + (place == nullptr ? "" : " at " + ShortPlace(*place)));
}

bool Quota::Allows(Severity severity) {
  constexpr size_t kMostShown = 25;
  const bool allowed = ++(severity == Severity::kError ? errors_ : warnings_) <= kMostShown;
  if (!allowed) ++refused_;
  return allowed;
}

std::string NotShown(size_t count) {
  return "note: " + std::to_string(count) +
         (count == 1 ? " more finding is" : " more findings are") + " not shown";
}

std::string PlacesOf(const Finding::Call& call, Colour colour) {
  std::string text;
  for (const Finding::Frame& frame : ShownFrames(call))
    text += (text.empty() ? "" : ", called from ") + Paint(ShortPlace(frame), kBold, colour);
  return text;
}

std::string WorkItemOf(const Finding::Site& site) {
  std::string text;
  for (const uint64_t id : site.work_item)
    text += (text.empty() ? "work-item (" : ", ") + std::to_string(id);
  return text.empty() ? text : text + ')';
}

std::string ExcerptOf(const Finding::Site& site) {
  constexpr size_t kLongest = 200;
  size_t size = std::min(site.text.size(), kLongest);
  // Not within a character.
  while (size > 0 && std::countl_one(static_cast<unsigned char>(site.text[size])) == 1) --size;
  std::string text = site.text.substr(0, size);
  std::ranges::replace(text, '\t', ' ');
  return size < site.text.size() ? text + "..." : text;
}

std::string Layout(const Finding& finding, Colour colour) {
  std::string text =
      Paint(Label(finding) + ':', finding.severity == Severity::kError ? kRed : kMagenta, colour) +
      ' ' + Paint(Printable(finding.message), kBold, colour);
  if (finding.count > 1) text += " (" + std::to_string(finding.count) + " times)";
  text += '\n';
  for (const Finding::Object& object : finding.objects)
    text += "  " + Printable(NameOf(object)) + '\n';
  text += SiteLines(finding.sites) + CallLines(finding.calls, colour);
  text += NamesLine("in test", finding.tests, 3);
  text += NamesLine("on device", finding.devices, finding.devices.size());
  if (!finding.fix.empty())
    text += "  " + Paint("fix:", kGreen, colour) + ' ' + Printable(finding.fix) + '\n';
  if (!finding.repeat.empty())
    text += "  " + Paint("repeat:", kGreen, colour) + ' ' + Printable(finding.repeat) + '\n';
  return text;
}

std::string Format(const Finding& finding, Colour colour) {
  return WithoutCommands(Layout(finding, colour));
}

}  // namespace clrig::internal::report

std::ostream& clrig::operator<<(std::ostream& out, const Finding& finding) {
  return out << internal::report::Format(finding);
}
