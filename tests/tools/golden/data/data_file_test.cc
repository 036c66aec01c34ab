#include <unistd.h>

#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/csv.h"
#include "clrig/tools/golden/parse/contents_reader.h"

namespace clrig::internal::golden {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

struct Use {
  std::string keys{};  // Beside `file`.
  std::string type = "float";
  std::optional<size_t> count{};
  std::string name = "t.csv";
};

// The values with a space between them, or the refusal.
std::string Read(std::string_view contents, const Use& use = {}) {
  const std::string name = std::to_string(getpid()) + use.name;
  std::ofstream(testing::TempDir() + name, std::ios::binary) << contents;
  const Node root = Node::ParseToml("[data]\nfile = '" + name + "'\n" + use.keys);
  try {
    const Array array = ContentsReader(testing::TempDir() + "case.golden.toml")
                            .ReadData(*root.Find("data"), ParseElementType(use.type), use.count);
    std::string values;
    for (size_t i = 0; i < array.value_count(); ++i) {
      values += (i == 0 ? "" : " ") + FormatNumber(array.Get(i), array.type().scalar);
    }
    return values;
  } catch (const CaseError& error) {
    return error.what();
  }
}

TEST(Csv, ReadsARowOfAnyLength) {
  constexpr size_t kCount = (size_t{1} << 20U) + 5000;
  std::string row;
  std::string values;
  for (size_t i = 0; i < kCount; ++i) {
    row += std::to_string(i % 7) + ',';
    values += std::to_string(i % 7) + ' ';
  }
  EXPECT_TRUE(Read(row + "9\n", {.type = "int"}) == values + '9');
  EXPECT_EQ(Read(row + "\n9," + row, {"column = 2", "int"}), "1 0");
  EXPECT_THAT(Read(row + ",9", {.type = "int"}), HasSubstr("line 1, column 1053577 is empty"));
  EXPECT_THAT(Read(row + "9\n" + row, {.type = "int"}),
              HasSubstr("line 2 has 1053576 values, but line 1 has 1053577"));
}

TEST(Csv, DoubtsWhatOnlyACountCouldConfirm) {
  const auto doubts_of = [](const std::string& text, std::optional<size_t> count = {}) {
    std::istringstream stream(text);
    std::vector<std::string> doubts;
    ArrayBudget budget;
    ReadCsv(stream, {}, {ParseElementType("float"), count, &doubts}, budget);
    return doubts.empty() ? "" : doubts.front();
  };
  EXPECT_THAT(doubts_of("y\n1\n\n3\n4\n"), HasSubstr("line 3 was skipped"));
  EXPECT_THAT(doubts_of("1;;3;4"), HasSubstr("line 1, column 2 is empty"));
  EXPECT_THAT(doubts_of("0\n1.5\n2.5\n"), HasSubstr("pandas' header"));
  EXPECT_EQ(doubts_of("1\n\n3\n4\n", 3), "");
  for (const char* sound :
       {"\ny\n\n1\n2\n\n", "1\n\n2\n\n3\n", "0\n1\n2\n", "0.0\n1.5\n", "1;2\n\n3;4\n"})
    EXPECT_EQ(doubts_of(sound), "") << sound;
}

TEST(Csv, DropsDosEndOfFileAtTheEndOfABlock) {
  std::string text = "1\n2\n";
  text.resize(16383, '\n');
  EXPECT_EQ(Read(text + '\x1A'), "1 2");
}

TEST(Csv, ReadsAColumnHoweverItWasSaved) {
  for (const std::string_view text : {
           "1.5\n-2\n1000.25\n",
           "1.5\r\n-2\r\n1000.25",
           "1.5\r-2\r1000.25\r\x1A",
           "\xEF\xBB\xBF+1.5\n\n \u22122.0 \n1.00025E+03\n\n",
           "Run 3\n\nmy value\n1.5\n-2\n1000.25\n",
           "2024 results\ny\n1.5\n-2\n1000.25\n",
           "Exported,2024\ny\n1.5\n-2\n1000.25\n",
           "L\xE4nge\n1,5\n-2\n1.000,25\n",
           "\"y\"\n\"1.5\"\n\"-2\"\n\"1,000.25\"\n",
           "\"a \"\"long\"\"\nname\"\n1.5\n-2\n1'000.25\n",
           ";;\n;y;\n;1,5;\n;;\n;-2;\n;1\u00A0000,25;\n",
           "# 3 values\n1.5\n# then\n-2\n1000.25\n#",
           "sep=;\n1,5\n-2\n1000,25\n",
           "1.5, -2, 1000.25,\n",
           "  1.5 \t-2   1000.25 \n",
           "1,5;-2;1000,25\n",
           "\"1,5\",-2,\"1000,25\"\n",
       }) {
    EXPECT_EQ(Read(text), "1.5 -2 1000.25") << text;
  }
}

TEST(Csv, ReadsUtf16InBothOrdersAcrossBlocks) {
  std::u16string text =
      u"\uFEFF" + std::u16string(8190, u'x') + u"\U0001F600\r\nx\t\u00E9\r\n1\t2,5\r\n";
  for (int order = 0; order < 2; ++order) {
    const std::string bytes(reinterpret_cast<const char*>(text.data()), 2 * text.size());
    EXPECT_EQ(Read(bytes, {"column = '\u00E9'"}), "2.5");
    EXPECT_THAT(Read(bytes + '1', {"column = 1"}), HasSubstr("cut short"));
    for (char16_t& unit : text) unit = __builtin_bswap16(unit);
  }
}

TEST(Csv, ChoosesColumnsByNameOrNumber) {
  const std::string_view table = "Date,2024\nlabel,x,y,sum\n\"a, b\",1,2.5,9\nc,3,4\n";
  EXPECT_EQ(Read(table, {"column = 'y'"}), "2.5 4");
  EXPECT_EQ(Read(table, {"column = 'Y'"}), "2.5 4");
  EXPECT_EQ(Read("x,X\n1.5,2\n", {"column = 'X'"}), "2");
  EXPECT_EQ(Read(table, {"column = 2"}), "1 3");
  EXPECT_EQ(Read(table, {"column = ['y', 2]", "float2"}), "2.5 1 4 3");
  EXPECT_EQ(Read(table, {"column = 'sum'"}), "9");
  EXPECT_EQ(Read("# x y\n1 2\n3 4\n", {"column = 'y'"}), "2 4");
  EXPECT_THAT(Read(table, {"column = 'z'"}),
              HasSubstr(R"(no column is called "z"; the header has "label", "x", "y", "sum")"));
  EXPECT_THAT(Read(table, {"column = 9"}), HasSubstr("line 3, column 9 is empty"));
  EXPECT_THAT(Read("x,x\n1.5,2\n", {"column = 'x'"}), HasSubstr(R"(2 columns are called "x")"));
}

TEST(Csv, InterleavesNamedColumnsOnlyWhereTheBufferSaysSo) {
  const std::string_view table = "x,y\n1,2\n3,4\n";
  EXPECT_THAT(Read(table), HasSubstr(R"(2 columns, "x", "y"; choose with "column")"));
  EXPECT_EQ(Read(table, {.type = "float2"}), "1 2 3 4");
  EXPECT_EQ(Read(table, {.count = 4}), "1 2 3 4");
  EXPECT_THAT(Read(",y\n0,2.5\n1,4.5\n", {.type = "float2"}), HasSubstr("choose with"));
}

TEST(Csv, AsksWhetherACommaIsADecimalMark) {
  const std::string_view text = "1,5\n2,25\n";
  EXPECT_THAT(Read(text), HasSubstr(R"("1,5" could be one number or two)"));
  EXPECT_EQ(Read(text, {"decimal = ','"}), "1.5 2.25");
  EXPECT_EQ(Read(text, {"delimiter = ','"}), "1 5 2 25");
  EXPECT_EQ(Read(text, {.count = 2}), "1.5 2.25");
  EXPECT_EQ(Read(text, {.count = 4}), "1 5 2 25");
  EXPECT_EQ(Read(text, {.type = "int"}), "1 5 2 25");
  EXPECT_EQ(Read("1,5 2,5\n", {"decimal = ','"}), "1.5 2.5");
}

TEST(Csv, AsksWhetherAMarkGroupsThousands) {
  EXPECT_THAT(Read("1.234;5\n"), HasSubstr(R"("1.234" at line 1, column 1 could have decimals)"));
  EXPECT_THAT(Read("1,234\t5\n"), HasSubstr("could have decimals or thousands"));
  EXPECT_THAT(Read("1.000\n", {.type = "int"}), HasSubstr("could have decimals or thousands"));
  EXPECT_THAT(Read("1 234\n"), HasSubstr("the spaces could part columns or thousands"));
  EXPECT_EQ(Read("5\n1 234\n"), "5 1234");
  EXPECT_EQ(Read("1.234;5\n", {"decimal = ','"}), "1234 5");
  EXPECT_EQ(Read("1.234;0,5\n"), "1234 0.5");
  EXPECT_EQ(Read("1.234;0.5\n"), "1.234 0.5");
  EXPECT_THAT(Read("1.5;2,5\n"), HasSubstr(R"(but "2,5" at line 1, column 2 has a decimal comma)"));
}

TEST(Csv, NeverTakesABadFirstValueForAHeader) {
  for (const std::string first :
       {"1.5x", "$1.50", "15%", "N/A", "#DIV/0!", "-", "about 1.5", "\uFF11"}) {
    EXPECT_THAT(Read(first + "\n2\n"), HasSubstr(first + "\" at line 1, column 1 is not a number"));
  }
  EXPECT_THAT(Read("a,1\nb,oops\nc,3\n", {"column = 2"}), HasSubstr(R"("oops" at line 2)"));
  EXPECT_EQ(Read("3D\n2\n", {"skip_rows = 1"}), "2");
  EXPECT_THAT(Read("0,1\n0.5,1.5\n"), HasSubstr("could be values or the columns' numbers"));
  EXPECT_EQ(Read("0,1\n0.5,1.5\n", {"skip_rows = 0"}), "0 1 0.5 1.5");
}

TEST(Csv, NeverTakesABadRowForAHeader) {
  EXPECT_THAT(Read("name,value\nalice,\nbob,2\n", {"column = 2"}),
              HasSubstr("line 2 could be the header or a row that lacks its values"));
  EXPECT_THAT(Read("id,value\nx1,1.5\nx2,2.5\nx3,failed\n4,4.5\n", {"column = 2"}),
              HasSubstr("line 4 could be the header"));
  EXPECT_EQ(Read("Probe,A\nYear,2024\nx,y\n1,2.5\n", {"column = 2"}), "2.5");
}

TEST(Csv, AsksAboutTheHeaderOfAPandasSeries) {
  const std::string_view series = ",0\n0,5\n1,7\n";
  EXPECT_THAT(Read(series, {"column = 2"}), HasSubstr("could be values or the columns' numbers"));
  EXPECT_EQ(Read(series, {"column = 2\nskip_rows = 1"}), "5 7");
}

TEST(Csv, AsksWhetherACommaGroupsTheThousandsOfIntegers) {
  const std::string_view text = "count\n1,000\n2,500\n";
  EXPECT_THAT(Read(text, {.type = "int"}), HasSubstr(R"("1,000" could be one number or two)"));
  EXPECT_EQ(Read(text, {"delimiter = ';'\ndecimal = '.'", "int"}), "1000 2500");
  EXPECT_EQ(Read("1,000\n2,500\n", {.type = "int", .count = 4}), "1 0 2 500");
}

TEST(Csv, AsksAboutTheRowNumbersOfR) {
  const std::string_view table = "\"x\"\n\"1\" 1.5\n\"2\" 2.5\n";
  EXPECT_THAT(Read(table), HasSubstr("could be values or the rows' numbers"));
  EXPECT_EQ(Read(table, {"column = 2"}), "1.5 2.5");
}

TEST(Csv, NamesTheCellAtFault) {
  EXPECT_THAT(Read("y\n\"\"\n2\n"), HasSubstr("line 2, column 1 is empty"));
  EXPECT_THAT(Read("1.5,2\n3,\n"), HasSubstr("line 2, column 2 is empty"));
  EXPECT_THAT(Read("1.5,2\n3,4,5\n"), HasSubstr(R"("5" at line 2, column 3 has no value above)"));
  EXPECT_THAT(Read("x,y\n1,\n2,3\n", {"column = 'y'"}), HasSubstr("line 2, column 2 is empty"));
  EXPECT_THAT(Read("x,y\n1,5,2\n", {"column = 'y'"}), HasSubstr("more cells than the header"));
  EXPECT_THAT(Read("1\nx\xFF\n"), HasSubstr(R"("x\xff" at line 2, column 1 is not a number)"));
  EXPECT_THAT(Read("1\n\"2\n"), HasSubstr("the quote that opens on line 2 is never closed"));
  EXPECT_THAT(Read("1\n300\n", {.type = "uchar"}), HasSubstr("line 2, column 1, 300 is outside"));
  EXPECT_THAT(Read("y\n"), HasSubstr("the file has no numbers"));
  EXPECT_THAT(Read("1\0"s), HasSubstr("the file is binary"));
  EXPECT_THAT(Read("PK\x03\x04"), HasSubstr("save one sheet as CSV"));
}

TEST(Csv, DoesNotReadATotalAsAValue) {
  const std::string_view table = "item,y\na,1\nb,2\nTotal,3\n";
  EXPECT_THAT(Read(table, {"column = 'y'"}), HasSubstr("looks like a summary; give rows = 2"));
  EXPECT_EQ(Read(table, {"column = 'y'\nrows = 2"}), "1 2");
  EXPECT_THAT(Read(table, {"column = 'y'\nrows = 4"}), HasSubstr("3 rows of values, not 4"));
}

TEST(Csv, KeepsEveryDigitAndSpecialValue) {
  EXPECT_EQ(Read("18446744073709551615\n9007199254740993.0\n0xFF\nTRUE\n", {.type = "ulong"}),
            "18446744073709551615 9007199254740993 255 1");
  EXPECT_EQ(Read("NaN\n-inf\n-0\n1e-400\n0.1\n", {.type = "double"}), "nan -inf -0 0 0.1");
}

TEST(RawFile, IsTheBuffersBytes) {
  EXPECT_EQ(Read("\1\0\xFE\xFF"s, {.type = "short", .name = "t.BIN"}), "1 -2");
  EXPECT_EQ(Read("\1\2", {.keys = "format = 'raw'", .type = "char", .name = "t.dat"}), "1 2");
  EXPECT_THAT(Read("12345", {.name = "t.bin"}), HasSubstr("5 bytes, which are not whole elements"));
  EXPECT_THAT(Read("12345678", {.count = 1, .name = "t.bin"}), HasSubstr("are not 1 elements"));
  EXPECT_THAT(Read("\x93NUMPY\1\0"s, {.name = "t.bin"}), HasSubstr("inside its .npy header"));
}

TEST(RawFile, NeedsACountWherePaddingIsUnclear) {
  const std::string_view bytes = "\1\2\3\4\5\6\7\1\2\3\4\5";
  Use use = {.type = "char3", .name = "t.bin"};
  EXPECT_THAT(Read(bytes, use), HasSubstr("3 elements of char3 with padding, or 4 without"));
  use.count = 3;
  EXPECT_EQ(Read(bytes, use), "1 2 3 5 6 7 2 3 4");
  use.count = 4;
  EXPECT_EQ(Read(bytes, use), "1 2 3 4 5 6 7 1 2 3 4 5");
}

TEST(DataKey, RefusesKeysThatDoNotApply) {
  EXPECT_THAT(Read("1", {"columns = 1"}), HasSubstr(R"(did you mean "column"?)"));
  EXPECT_THAT(Read("1", {.keys = "rows = 1", .name = "t.npy"}), HasSubstr("is for text"));
  EXPECT_THAT(Read("1", {"column = 0"}), HasSubstr("1 or more"));
}

TEST(DataKey, ResolvesItsPath) {
  const Node root = Node::ParseToml("a = 'x y.npy'\nb = { file = 't.csv', column = 1 }\nc = [1]");
  const ContentsReader reader("cases/k.golden.toml");
  EXPECT_EQ(reader.PathOf(*root.Find("a")), "cases/x y.npy");
  EXPECT_EQ(reader.PathOf(*root.Find("b")), "cases/t.csv");
  EXPECT_EQ(reader.PathOf(*root.Find("c")), "");
}

}  // namespace
}  // namespace clrig::internal::golden
