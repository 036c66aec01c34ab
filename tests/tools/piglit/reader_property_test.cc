// Seeded properties of the reader of piglit's files.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/piglit/parse_file.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace clrig::internal::golden::piglit {
namespace {

// Writes random buffers, with any layout that the format allows.
class Writer {
 public:
  explicit Writer(uint64_t seed) : random_(seed), newline_(Pick<std::string>({"\n", "\r\n"})) {
    text_ = "/*!" + newline_ + "[config]" + newline_ + "kernel_name: k";
    EndLine();
    text_ += "[test]";
    for (size_t count = 1 + Below(4); count > 0; --count) AddBuffer();
    text_ += newline_ + "!*/" + newline_;
  }

  const std::string& text() const { return text_; }
  const std::vector<Argument>& buffers() const { return buffers_; }

 private:
  size_t Below(size_t end) { return random_() % end; }

  template <typename T>
  T Pick(const std::vector<T>& choices) {
    return choices[Below(choices.size())];
  }

  void EndLine() { text_ += Pick<std::string>({"", " ", "\t# [test] \\", newline_}) + newline_; }

  void AddWord(const std::string& word) {
    text_ += Pick<std::string>({" ", "\t ", " \\" + newline_, " \\ # 7" + newline_ + ' '}) + word;
  }

  Number AddNumber(Scalar scalar) {
    const auto bytes = std::bit_cast<std::array<std::byte, sizeof(uint64_t)>>(random_());
    Number value = LoadNumber(scalar, bytes.data());
    if (std::isnan(value)) value = -std::numeric_limits<Number>::infinity();
    const char* const sign = std::signbit(value) ? "-" : Pick<const char*>({"", "+"});
    const Number magnitude = std::abs(value);
    const bool in_hexadecimal = Below(2) == 0;
    if (IsFloating(scalar)) {
      const auto real = static_cast<double>(magnitude);
      AddWord(sign + (in_hexadecimal ? fmt::format("{:a}", real) : fmt::format("{}", real)));
    } else {
      const auto whole = static_cast<uint64_t>(magnitude);
      AddWord(sign + (in_hexadecimal ? fmt::format("{:#X}", whole) : fmt::format("{}", whole)));
    }
    return value;
  }

  void AddBuffer() {
    EndLine();
    Argument buffer{.line = static_cast<int>(std::ranges::count(text_, '\n')) + 1,
                    .type = {kScalars[Below(kScalars.size())], kWidths[Below(kWidths.size())]},
                    .count = 1 + Below(3)};
    text_ += "arg_in:";
    AddWord(std::to_string(buffers_.size()));
    AddWord("buffer");
    AddWord(fmt::format("{}[{}]", buffer.type.name(), buffer.count));
    while (buffer.values.size() < buffer.count * buffer.type.width)
      buffer.values.push_back(AddNumber(buffer.type.scalar));
    buffers_.push_back(buffer);
  }

  std::mt19937_64 random_;
  std::string newline_;
  std::string text_;
  std::vector<Argument> buffers_;
};

TEST(PiglitReaderProperty, ReadsBackWhatWasWrittenInAnyLayout) {
  for (uint64_t seed = 0; seed < 500; ++seed) {
    const Writer writer(seed);
    SCOPED_TRACE(writer.text());
    const TestFile file = ParseTestFile(writer.text(), Form::kSource);
    ASSERT_EQ(file.tests.size(), 1);
    ASSERT_EQ(file.tests[0].inputs.size(), writer.buffers().size());
    for (const auto& [index, read] : file.tests[0].inputs) {
      const Argument& written = writer.buffers().at(index);
      ASSERT_EQ(std::tie(read.line, read.type, read.count, read.values),
                std::tie(written.line, written.type, written.count, written.values));
    }
  }
}

TEST(PiglitReaderProperty, RefusesAConfigCommentThatIsCutAnywhere) {
  for (uint64_t seed = 0; seed < 3; ++seed) {
    const std::string text = Writer(seed).text();
    for (size_t size = 0; size < text.find("!*/") + 3; ++size)
      ASSERT_THROW(ParseTestFile(text.substr(0, size), Form::kSource), CaseError) << size;
  }
}

TEST(PiglitReaderProperty, KeepsItsPromisesForDamagedFiles) {
  const std::vector<std::string> pieces = {"\n",
                                           "\\",
                                           "#",
                                           "[",
                                           "]",
                                           ":",
                                           "-",
                                           "0x",
                                           "9999999999",
                                           " NULL ",
                                           " repeat ",
                                           " random ",
                                           " tolerance 1 ",
                                           " image ",
                                           " sampler ",
                                           "\n[program source]\n",
                                           "\narg_out: 0 ",
                                           "\xFF"};
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    std::mt19937_64 random(seed);
    std::string text = Writer(seed).text();
    if (seed % 2 == 0) text.erase(0, 3);
    for (uint64_t edits = 1 + (random() % 3); edits > 0; --edits) {
      const size_t at = random() % text.size();
      const size_t length = random() % 4;
      text.replace(at, length, pieces[random() % pieces.size()]);
    }
    const std::vector<uint8_t> bytes(text.begin(), text.end());
    ASSERT_EQ(LLVMFuzzerTestOneInput(bytes.data(), bytes.size()), 0) << seed;
  }
}

}  // namespace
}  // namespace clrig::internal::golden::piglit
