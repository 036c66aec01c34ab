#include "clrig/fakes/report/text.h"

#include <unistd.h>

#include <algorithm>
#include <array>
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

std::string ObjectLine(const Finding::Object& object) {
  std::string line = "  " + Printable(object.name);
  if (const auto& bytes = object.bytes)
    line += ", bytes " + std::to_string(bytes->begin) + ".." + std::to_string(bytes->end);
  return line + '\n';
}

std::string CallLines(const std::vector<Finding::Call>& calls, Colour colour) {
  constexpr std::array<size_t, 3> kGaps = {1, 2, 3};
  std::array<size_t, kGaps.size()> widths{};
  std::vector<std::array<std::string, kGaps.size()>> rows;
  for (const Finding::Call& call : calls) {
    rows.push_back({Printable(call.role),
                    call.function.empty() ? "the host" : Printable(call.function),
                    call.queue.empty() ? "" : "on " + Printable(call.queue)});
    for (size_t i = 0; i < widths.size(); ++i) {
      if (!rows.back()[i].empty())
        widths[i] = std::max(widths[i], rows.back()[i].size() + kGaps[i]);
    }
  }
  std::string text;
  for (size_t row = 0; row < rows.size(); ++row) {
    std::string line = "  ";
    for (size_t i = 0; i < widths.size(); ++i)
      line += rows[row][i] + std::string(widths[i] - rows[row][i].size(), ' ');
    line += PlacesOf(calls[row], colour);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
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

std::string Mention(const Finding& finding) {
  const Finding::Frame* const place = MainPlace(finding);
  return Label(finding) + (place == nullptr ? "" : " at " + ShortPlace(*place));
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

std::string Format(const Finding& finding, Colour colour) {
  std::string text =
      Paint(Label(finding) + ':', finding.severity == Severity::kError ? kRed : kMagenta, colour) +
      ' ' + Paint(Printable(finding.message), kBold, colour);
  if (finding.count > 1) text += " (" + std::to_string(finding.count) + " times)";
  text += '\n';
  for (const Finding::Object& object : finding.objects) text += ObjectLine(object);
  text += CallLines(finding.calls, colour);
  if (!finding.fix.empty())
    text += "  " + Paint("fix:", kGreen, colour) + ' ' + Printable(finding.fix) + '\n';
  if (!finding.repeat.empty())
    text += "  " + Paint("repeat:", kGreen, colour) + ' ' + Printable(finding.repeat) + '\n';
  return text;
}

}  // namespace clrig::internal::report

std::ostream& clrig::operator<<(std::ostream& out, const Finding& finding) {
  return out << internal::report::Format(finding);
}
