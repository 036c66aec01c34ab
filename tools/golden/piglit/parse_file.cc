#include "clrig/tools/golden/piglit/parse_file.h"

#include <set>
#include <utility>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/size_limits.h"
#include "clrig/tools/golden/data/suggest.h"
#include "clrig/tools/golden/piglit/config_text.h"
#include "clrig/tools/golden/piglit/literals.h"
#include "clrig/tools/golden/piglit/parse_argument.h"

namespace clrig::internal::golden::piglit {
namespace {

constexpr size_t kMaxTests = 65536;
// Every test has a copy of the default kernel's name, and a regular expression is compiled.
constexpr size_t kMaxShortValueBytes = 1024;

Setting<std::string> ShortText(const Entry& entry) {
  if (entry.value.size() > kMaxShortValueBytes)
    throw CaseError(fmt::format("the limit is {} bytes", kMaxShortValueBytes));
  return {entry.value, entry.line};
}

Setting<int> Version(const Entry& entry) {
  if (entry.value.find('.') != std::string::npos) throw CaseError("write 12 for OpenCL C 1.2");
  return {static_cast<int>(ParseUnsigned(entry.value, 99)), entry.line};
}

Sizes ParseSizes(std::string_view text) {
  Words words(text);
  Sizes sizes{};
  for (size_t& size : sizes) size = ParseUnsigned(words.Take("one of the three sizes"));
  words.ExpectEnd();
  return sizes;
}

std::optional<Sizes> ParseSizesOrNull(std::string_view text) {
  if (IsKeyword(text, "NULL")) return std::nullopt;
  return ParseSizes(text);
}

void SetProgram(TestFile& file, ProgramSpec program) {
  if (file.program.line != 0) {
    throw CaseError(fmt::format("the file has a program already, from line {}", file.program.line),
                    program.line);
  }
  file.program = std::move(program);
}

void AddArgument(Test& test, const Entry& entry, Direction direction) {
  Argument argument = ParseArgument(entry.value, direction);
  argument.line = entry.line;
  const cl_uint index = argument.index;
  auto& same = direction == Direction::kIn ? test.inputs : test.outputs;
  const auto& opposite = direction == Direction::kIn ? test.outputs : test.inputs;
  if (same.contains(index))
    throw CaseError(fmt::format("line {} has argument {} already", same.at(index).line, index));
  if (opposite.contains(index)) {
    const Argument& other = opposite.at(index);
    const auto is_real_buffer = [](const Argument& one) {
      return one.kind == Argument::Kind::kBuffer && one.contents != Argument::Contents::kNull;
    };
    if (!is_real_buffer(argument) || !is_real_buffer(other)) {
      throw CaseError(fmt::format(
          "line {} has argument {} too, and only a buffer with contents goes both in and out",
          other.line, index));
    }
    if (argument.byte_size() != other.byte_size()) {
      throw CaseError(fmt::format("argument {} has {} bytes here, but {} on line {}", index,
                                  argument.byte_size(), other.byte_size(), other.line));
    }
  }
  same.emplace(index, std::move(argument));
}

// Each of these three returns false for a key that is not its own.

bool SetLaunchKey(Test& test, const Entry& entry) {
  if (entry.name == "name") {
    test.name = ShortText(entry).value;
  } else if (entry.name == "kernel_name") {
    test.kernel = IsKeyword(entry.value, "NULL") ? Setting<std::string>{} : ShortText(entry);
  } else if (entry.name == "expect_test_fail") {
    test.expects_mismatch = ParseBool(entry.value);
  } else if (entry.name == "dimensions") {
    test.dimensions = ParseUnsigned(entry.value, 3);
    if (test.dimensions == 0) throw CaseError("there must be 1, 2 or 3");
  } else if (entry.name == "global_size") {
    test.global = ParseSizes(entry.value);
  } else if (entry.name == "local_size") {
    test.local = {ParseSizesOrNull(entry.value), entry.line};
  } else if (entry.name == "global_offset") {
    test.offset = ParseSizesOrNull(entry.value);
  } else {
    return false;
  }
  return true;
}

bool SetTestKey(Test& test, const Entry& entry) {
  if (entry.name != "arg_in" && entry.name != "arg_out") return SetLaunchKey(test, entry);
  AddArgument(test, entry, entry.name == "arg_in" ? Direction::kIn : Direction::kOut);
  return true;
}

bool SetConfigKey(TestFile& file, const Entry& entry) {
  Requirements& requirements = file.requirements;
  if (entry.name == "clc_version_min") {
    requirements.min_version = Version(entry);
  } else if (entry.name == "clc_version_max") {
    requirements.max_version = Version(entry);
  } else if (entry.name == "platform_regex") {
    requirements.platform_regex = ShortText(entry);
  } else if (entry.name == "device_regex") {
    requirements.device_regex = ShortText(entry);
  } else if (entry.name == "require_platform_extensions") {
    requirements.platform_extensions = ShortText(entry);
  } else if (entry.name == "require_device_extensions") {
    requirements.device_extensions = ShortText(entry);
  } else if (entry.name == "need_image_support") {
    requirements.images = {ParseBool(entry.value), entry.line};
  } else if (entry.name == "program_source_file" || entry.name == "program_binary_file") {
    SetProgram(file, {entry.line, entry.name == "program_binary_file", entry.value});
  } else if (entry.name == "build_options") {
    file.build_options = entry.value;
  } else if (entry.name == "expect_build_fail") {
    file.expects_build_failure = {ParseBool(entry.value), entry.line};
  } else {
    return SetLaunchKey(file.defaults, entry);
  }
  return true;
}

void SetKey(TestFile& file, std::string_view section, const Entry& entry) {
  const bool in_test = section == "test";
  if (!in_test && section != "config")
    throw CaseError(Quoted(entry.name) + " comes before [config]", entry.line);
  const bool is_known = AtLine(entry.line, entry.name, [&] {
    return in_test ? SetTestKey(file.tests.back(), entry) : SetConfigKey(file, entry);
  });
  if (is_known) return;
  std::vector<std::string> keys = {"name",        "kernel_name", "expect_test_fail", "dimensions",
                                   "global_size", "local_size",  "global_offset"};
  if (in_test) {
    keys.insert(keys.end(), {"arg_in", "arg_out"});
  } else {
    keys.insert(keys.end(),
                {"build_options", "expect_build_fail", "program_source_file", "program_binary_file",
                 "clc_version_min", "clc_version_max", "platform_regex", "device_regex",
                 "require_platform_extensions", "require_device_extensions", "need_image_support"});
  }
  throw CaseError(fmt::format("unknown key {} in [{}]; {}", Quoted(entry.name), section,
                              Suggest(entry.name, keys)),
                  entry.line);
}

void OpenSection(TestFile& file, const Entry& entry, EntryReader& reader) {
  const int line = entry.line;
  if (entry.name == "config") {
    if (file.line != 0) throw CaseError("there can be only one [config]", line);
    file.line = line;
  } else if (entry.name == "test") {
    if (file.line == 0) throw CaseError("[config] must come before the first [test]", line);
    if (file.expects_build_failure.value)
      throw CaseError("a file with expect_build_fail can have no [test]", line);
    if (file.tests.size() == kMaxTests)
      throw CaseError(fmt::format("the limit is {} tests in a file", kMaxTests), line);
    Test& test = file.tests.emplace_back(file.defaults);
    test.line = line;
    test.name = fmt::format("test {}", file.tests.size());
  } else if (entry.name == "program source") {
    // With the empty lines, the compiler's line numbers are the file's.
    SetProgram(
        file, {.line = line, .contents = std::string(line, '\n').append(reader.TakeSectionBody())});
  } else if (entry.name == "program binary") {
    SetProgram(
        file, {.line = line, .is_binary = true, .contents = std::string(reader.TakeSectionBody())});
  } else {
    throw CaseError(
        fmt::format("unknown section {}; {}", Quoted(entry.name),
                    Suggest(entry.name, {"config", "test", "program source", "program binary"})),
        line);
  }
}

void CheckWhole(const TestFile& file) {
  if (file.line == 0) throw CaseError("there is no [config] section", 1);
  if (file.program.line == 0)
    throw CaseError("there is no program: add [program source] or program_source_file", file.line);
  const Setting<int>& max_version = file.requirements.max_version;
  if (max_version.value != 0 && max_version.value < file.requirements.min_version.value)
    throw CaseError("clc_version_max is less than clc_version_min", max_version.line);
  for (const Test& test : file.tests) {
    if (test.kernel.line == 0)
      throw CaseError("neither this test nor [config] has a kernel_name", test.line);
  }
}

void MakeNamesUnique(std::vector<Test>& tests) {
  std::set<std::string> taken;
  for (Test& test : tests) {
    while (!taken.insert(test.name).second) test.name += fmt::format(" (line {})", test.line);
  }
}

}  // namespace

TestFile ParseTestFile(std::string_view text, Form form) {
  const std::string whole = WithLineFeeds(text);
  TestFile file;
  EntryReader reader(whole, 1);
  if (form == Form::kSource) {
    const std::optional<ConfigComment> comment = FindConfigComment(whole);
    if (!comment) throw CaseError("there is no /*! comment with a [config] section", 1);
    if (!comment->is_closed)
      throw CaseError("the config comment does not end with !*/", comment->line);
    reader = EntryReader(comment->text, comment->line);
    file.program = {.line = comment->line, .contents = whole};
  }
  std::string section;
  while (const std::optional<Entry> entry = reader.Next()) {
    if (entry->is_section) {
      OpenSection(file, *entry, reader);
      section = entry->name;
    } else {
      SetKey(file, section, *entry);
    }
  }
  CheckWhole(file);
  MakeNamesUnique(file.tests);
  return file;
}

}  // namespace clrig::internal::golden::piglit
