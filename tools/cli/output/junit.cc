#include "tools/cli/output/junit.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/report/text.h"
#include "clrig/tools/cli/verb.h"

namespace clrig::internal::cli {
namespace {

namespace fs = std::filesystem;

using Result = JunitCase::Result;

// The last two are U+FFFE and U+FFFF, which XML forbids even as references.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kEscapes = {{
    {"&", "&amp;"},
    {"<", "&lt;"},
    {">", "&gt;"},
    {"\"", "&quot;"},
    {"\t", "&#9;"},
    {"\n", "&#10;"},
    {"\xef\xbf\xbe", R"(\xef\xbf\xbe)"},
    {"\xef\xbf\xbf", R"(\xef\xbf\xbf)"},
}};

// For an attribute or an element. Other control characters, and what is not UTF-8, become \xNN.
std::string Escaped(std::string_view text) {
  std::string escaped;
  size_t plain = 0;
  while (plain < text.size()) {
    const auto* const escape = std::ranges::find_if(
        kEscapes, [&](const auto& pair) { return text.substr(plain).starts_with(pair.first); });
    if (escape == kEscapes.end()) {
      ++plain;
      continue;
    }
    escaped.append(Printable(text.substr(0, plain))).append(escape->second);
    text.remove_prefix(std::exchange(plain, 0) + escape->first.size());
  }
  return escaped + Printable(text);
}

std::string OutputElement(std::string_view tag, const std::string& text) {
  return text.empty() ? "" : fmt::format("      <{0}>{1}</{0}>\n", tag, Escaped(text));
}

std::string CauseElement(const JunitCase& test) {
  if (test.result == Result::kPassed) return "";
  const char* const tag = test.result == Result::kFailure ? "failure"
                          : test.result == Result::kError ? "error"
                                                          : "skipped";
  return fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", tag,
                     Escaped(test.cause.substr(0, test.cause.find('\n'))), Escaped(test.cause));
}

std::string CaseElement(const JunitCase& test) {
  return fmt::format(
      "    <testcase classname=\"{0}\" name=\"{1}\" file=\"{0}\" time=\"{2:.3f}\">\n"
      "{3}{4}{5}    </testcase>\n",
      Escaped(test.file), Escaped(test.name), test.seconds, CauseElement(test),
      OutputElement("system-out", test.output), OutputElement("system-err", test.error_output));
}

std::string Totals(const std::vector<JunitCase>& cases) {
  const auto count = [&](Result result) {
    return std::ranges::count(cases, result, &JunitCase::result);
  };
  double seconds = 0;
  for (const JunitCase& test : cases) seconds += test.seconds;
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")",
                     cases.size(), count(Result::kFailure), count(Result::kError),
                     count(Result::kSkipped), seconds);
}

// By the first element, which may follow a declaration and comments.
bool IsEmptyOrJunit(const std::string& path) {
  std::ifstream file(path);
  std::string start(4096, '\0');
  start.resize(static_cast<size_t>(file.read(start.data(), std::ssize(start)).gcount()));
  std::string_view rest = start;
  while (true) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    if (!rest.starts_with("<?") && !rest.starts_with("<!--")) break;
    const size_t end = rest.find('>');
    if (end == std::string_view::npos) return false;
    rest.remove_prefix(end + 1);
  }
  return file.is_open() && (rest.empty() || rest.starts_with("<testsuite"));
}

std::string CannotWriteJunit(const std::string& path) {
  const char* const cause = std::strerror(errno);
  return fmt::format(R"(cannot write the JUnit file "{}": {})", path, cause);
}

}  // namespace

void ClearJunitFile(const std::string& path) {
  std::error_code ignored;
  // Opening and closing it would end its reader.
  if (fs::is_fifo(path, ignored)) return;
  // As with `--junit *.golden.toml`, where the file's name was left out.
  if (fs::is_regular_file(path, ignored) && !IsEmptyOrJunit(path))
    throw UsageError(fmt::format(R"(--junit would replace "{}", which is not JUnit XML)", path));
  if (!std::ofstream(path)) throw UsageError(CannotWriteJunit(path));
  // If the run is killed, an empty file would keep Bazel from writing one of its own.
  if (fs::is_regular_file(fs::symlink_status(path, ignored))) fs::remove(path, ignored);
}

void WriteJunitFile(const std::string& path, const std::string& suite,
                    const std::vector<JunitCase>& cases) {
  std::ofstream file(path);
  file << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
       << fmt::format("  <testsuite name=\"{}\" {}>\n", Escaped(suite), Totals(cases));
  for (const JunitCase& test : cases) file << CaseElement(test);
  file << "  </testsuite>\n</testsuites>\n";
  file.close();
  if (!file) throw std::runtime_error(CannotWriteJunit(path));
}

}  // namespace clrig::internal::cli
