#include "clrig/tools/golden/data/csv.h"

#include <algorithm>
#include <optional>
#include <sstream>

#include "clrig/tests/fuzz/target.h"
#include "clrig/tools/golden/data/case_error.h"

namespace clrig::fuzz {
namespace {

namespace golden = internal::golden;

// The array's bytes, unless the text is refused.
std::optional<std::string> Read(const std::string& text, const golden::CsvOptions& options,
                                const golden::CsvTarget& target) {
  std::istringstream stream(text);
  golden::ArrayBudget budget;
  try {
    const golden::Array array = golden::ReadCsv(stream, options, target, budget);
    return std::string(reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size());
  } catch (const golden::CaseError&) {
    return std::nullopt;
  }
}

std::string AsWindowsSavesIt(std::string_view text) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : text) saved += c == '\n' ? "\r\n" : std::string(1, c);
  return saved;
}

}  // namespace

std::vector<std::string> Seeds() {
  return {"1.5\n-2e3\nnan\n0x1F\nTRUE\n",
          "Run 3\n\nx;y\n1,5;\"1.000,25\"\n;\n3;4\n",
          "label,y\n\"a \"\"b\"\"\",1\nc,2\n",
          "sep=|\n1|2\n3|4\n",
          "# x y\n 1  2\n 3\t4\n",
          "y\n1,5\n2\n",
          std::string("\xFF\xFEy\0\r\0\n\0"
                      "1\0",
                      10)};
}

bool Accepts(std::string_view input) {
  const std::string text(input);
  const golden::CsvTarget doubles = {{golden::Scalar::kDouble, 1}};
  const std::optional<std::string> all = Read(text, {}, doubles);
  const std::optional<std::string> column = Read(text, {.columns = {"y"}}, doubles);
  Read(text, {.columns = {size_t{1}, "x"}, .decimal = ',', .skip_rows = 1, .rows = 2},
       {{golden::Scalar::kHalf, 2}});
  Read(text, {}, {{golden::Scalar::kLong, 3}, 2});

  const bool is_plain = std::ranges::all_of(
      text, [](char c) { return c == '\n' || c == '\t' || (c >= ' ' && c <= '~'); });
  if (is_plain) {
    Require(Read(AsWindowsSavesIt(text), {}, doubles) == all, "a BOM and CRLF change nothing");
    Require(Read(text + "\n\n", {}, doubles) == all, "empty rows at the end change nothing");
  }
  return all || column;
}

}  // namespace clrig::fuzz
