#include "clrig/fakes/report/identity.h"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// Inlined, so that users need not link the library.
#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/dependencies.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/text.h"
#include "fakes/report/internal/source_files.h"

namespace clrig::internal::report {
namespace {

// Threads and work-items may come in either order.
std::string InAnyOrder(std::vector<std::string> parts) {
  std::ranges::sort(parts);
  return Join(parts, "\n");
}

std::string ShortHash(std::string_view text) {
  uint64_t hash = XXH64(text.data(), text.size(), 0);
  std::string digits;
  for (; digits.size() < Identity::kDigits; hash /= 16) digits += "0123456789abcdef"[hash % 16];
  return digits;
}

std::string WithoutBlanks(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || IsControl(c); });
  return text;
}

// Compilers number their lambdas and state machines, so a new one renames those after it:
// "main::{lambda()#2}", "main::$_1", "Blur.<Run>d__3.MoveNext". Python names a method's class only
// from version 3.11.
std::string LastingNameOf(const Finding::Frame& frame) {
  std::string name = frame.function;
  const bool is_script = frame.origin == Finding::Frame::Origin::kScript;
  if (is_script && frame.module.empty()) return name.substr(name.rfind('.') + 1);
  if (name.find(is_script ? "<" : "lambda") != std::string::npos ||
      name.find("$_") != std::string::npos)
    std::erase_if(name, [](unsigned char c) { return std::isdigit(c) != 0; });
  return name;
}

// Its parts are not hashed yet. Clears `is_read` if a line cannot be read.
Identity PartsOf(const Finding::Call& call, bool& is_read) {
  // A program comes from its source at first, and later from a cache.
  const bool makes_program = call.function.starts_with("clCreateProgram");
  Identity parts = {.shape =
                        (makes_program ? "clCreateProgram" : call.function) + '\t' + call.kernel};
  if (!call.stack.empty()) {
    // By its name alone, so that an upgrade changes nothing. Its findings are still counted apart,
    // since it may be the user's own package, installed for the tests.
    parts.shape += '\t' + DependencyOf(call.stack.front());
    if (!makes_program) parts.place = PlaceOf(call.stack.front());
  }
  for (const Finding::Frame& frame : OwnFramesOf(call)) {
    parts.shape += '\t' + std::string(BaseName(frame.file.empty() ? frame.module : frame.file)) +
                   '\t' + LastingNameOf(frame);
    parts.place += '\t' + PlaceOf(frame);
    // Such as Python's "<string>".
    if (frame.line > 0 && !frame.file.starts_with('<')) {
      const std::optional<std::string> line = TextOfCall(frame);
      is_read = is_read && line.has_value();
      parts.text += '\t' + WithoutBlanks(line.value_or(""));
    }
  }
  return parts;
}

}  // namespace

std::vector<Finding::Frame> OwnFramesOf(const Finding::Call& call) {
  // No fewer than are shown, so that an identity is never wider than a folded finding. Whether a
  // function is thin has no say, since that changes with its size.
  const auto most = static_cast<std::ptrdiff_t>(MostFramesShown(call));
  const auto first = std::ranges::find_if_not(call.stack, IsDependency);
  std::vector<Finding::Frame> frames(first, first + std::min(most, call.stack.end() - first));
  // What lies beyond a test's runner depends on how that was started.
  std::erase_if(frames, IsDependency);
  return frames;
}

Identity IdentityOf(const Finding& finding) {
  std::vector<std::string> shapes;
  std::vector<std::string> texts;
  std::vector<std::string> places;
  for (const Finding::Site& site : finding.sites) {
    shapes.push_back(site.kernel + '\t' + WithoutBlanks(site.text));
    places.push_back(shapes.back() + PlaceOf(FrameOf(site)));
  }
  bool is_read = true;
  bool has_place = !finding.sites.empty();
  for (const Finding::Call& call : finding.calls) {
    const Identity parts = PartsOf(call, is_read);
    shapes.push_back(parts.shape);
    texts.push_back(parts.shape + parts.text);
    places.push_back(parts.shape + parts.place);
    has_place = has_place || !call.stack.empty();
    // After the failed call, a loop is stopped now in one line and now in another.
    if (finding.kind == "error-path") break;
  }
  const std::string head = finding.rule + '\t' + NameOf(finding.severity) + '\t' +
                           (has_place ? finding.subject : finding.message) + '\n';
  return {.shape = ShortHash(head + InAnyOrder(shapes)),
          .text = is_read ? ShortHash(InAnyOrder(texts)) : "",
          .place = head + InAnyOrder(places)};
}

}  // namespace clrig::internal::report
