#include "clrig/fakes/report/internal/text.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdlib>
#include <ostream>
#include <vector>

#include "clrig/fakes/report/internal/places.h"

namespace clrig::internal::report {
namespace {

constexpr const char* kBold = "1";
constexpr const char* kRed = "1;31";
constexpr const char* kGreen = "1;32";
constexpr const char* kMagenta = "1;35";

std::string Paint(const std::string& text, const char* style, Colour colour) {
  return colour == Colour::kOn ? std::string("\033[") + style + 'm' + text + "\033[0m" : text;
}

bool IsHarmless(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) {
    return first <= code && code <= last;
  };
  const bool controls = code < 0x20 || within(0x7f, 0x9f);
  const bool reorders = within(0x2028, 0x202e) || within(0x2066, 0x2069);
  return !controls && !reorders && !within(0xd800, 0xdfff) && code <= 0x10ffff;
}

// The bytes of the character that `text` begins with, or 0 if it must be escaped.
size_t HarmlessPrefix(std::string_view text) {
  constexpr std::array<char32_t, 5> kLeastCode = {0, 0, 0x80, 0x800, 0x10000};
  const auto first = static_cast<unsigned char>(text[0]);
  const auto size = static_cast<size_t>(std::countl_one(first));
  if (size == 0) return IsHarmless(first) ? 1 : 0;
  if (size == 1 || size >= kLeastCode.size() || size > text.size()) return 0;
  char32_t code = first & (0x7fU >> size);
  for (const char next : text.substr(1, size - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (std::countl_one(byte) != 1) return 0;
    code = (code << 6U) | (byte & 0x3fU);
  }
  return code >= kLeastCode[size] && IsHarmless(code) ? size : 0;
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

std::string Printable(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string printable;
  while (!text.empty()) {
    const size_t size = HarmlessPrefix(text);
    const auto byte = static_cast<unsigned char>(text[0]);
    if (size > 0) {
      printable += text.substr(0, size);
    } else if (byte == '\n') {
      printable += "\n    ";
    } else {
      printable += {'\\', 'x', kDigits[byte / 16], kDigits[byte % 16]};
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return printable;
}

}  // namespace clrig::internal::report

std::ostream& clrig::operator<<(std::ostream& out, const Finding& finding) {
  return out << internal::report::Format(finding);
}
