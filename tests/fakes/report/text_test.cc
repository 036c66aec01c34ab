// What users read and write: findings as text and JSON, and suppressions.

#include "clrig/fakes/report/text.h"

#include <fstream>
#include <stdexcept>
#include <string>

#include <gmock/gmock.h>

#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/report/json.h"
#include "clrig/fakes/report/rules.h"
#include "clrig/fakes/report/suppressions.h"

namespace clrig::internal::report {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Finding Race() {
  Finding finding = NewFinding(Rule::kReadWriteRace, Severity::kError,
                               R"(kernel "blur" may start before its input is written)");
  finding.objects = {{"buffer 2", Finding::Bytes{0, 4096}}};
  finding.calls = {{"written by",
                    "clEnqueueWriteBuffer",
                    "queue 1",
                    1,
                    {{"app::Blur::Upload", "blur.cc", 41, "/opt/libblur.so", 16},
                     {"main", "/src/app/main.cc", 7}}},
                   {"read by",
                    "clEnqueueNDRangeKernel",
                    "queue 2",
                    2,
                    {{"app::Blur::operator[]", "blur.cc", 47}}}};
  finding.fix = "put the write's event in the kernel's wait list";
  return finding;
}

Finding Overrun() {
  Finding finding = NewFinding(Rule::kKernelOutOfBounds, Severity::kError, "too far");
  finding.objects = {{"out[10], in work-group (0)"}};
  finding.sites = {{"blur", "put.h", 7, "out[i] =\t1;", "written by", {10, 2}},
                   {"blur", "", 12, "Put(out);", "called from"}};
  finding.calls = {{"launched by", "clEnqueueTask", "queue 1", 1, {{"main", "blur.cc", 47}}}};
  return finding;
}

TEST(FindingList, FoldsTheRepeatsOfOneLineOfAKernel) {
  FindingList list;
  Finding finding = Overrun();
  EXPECT_TRUE(list.Add(finding));
  finding.message = "further";
  finding.sites[0].work_item = {11, 2};
  EXPECT_FALSE(list.Add(finding));
  ++finding.sites[0].line;
  EXPECT_TRUE(list.Add(finding));
  finding.sites[1].text = "the same line of another string";
  EXPECT_TRUE(list.Add(finding));
  EXPECT_EQ(list.findings().front().count, 2);
}

TEST(FindingList, KeepsApartTheKernelsThatOnePlaceLaunches) {
  FindingList list;
  Finding finding = Overrun();
  finding.sites.clear();
  finding.calls.at(0).kernel = "blur";
  EXPECT_TRUE(list.Add(finding));
  EXPECT_FALSE(list.Add(finding));
  finding.calls.at(0).kernel = "sharpen";
  EXPECT_TRUE(list.Add(finding));
}

TEST(Text, ShowsAKernelsLinesBeforeTheCalls) {
  EXPECT_EQ(Format(Overrun()), R"(error[kernel-out-of-bounds]: too far
  out[10], in work-group (0)
  written by  work-item (10, 2)   put.h:7        out[i] = 1;
  called from                     <source>:12    Put(out);
  launched by clEnqueueTask  on queue 1   blur.cc:47
)");
}

TEST(Text, CutsALongLineBetweenCharacters) {
  const std::string start(199, 'x');
  EXPECT_EQ(ExcerptOf({.text = start + "öy"}), start + "...");
}

TEST(Json, HasAKernelsLines) {
  std::string json = ToJson({Overrun()}, 0);
  std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
  EXPECT_THAT(json, HasSubstr(R"x({"kernel":"blur","file":null,"line":12,"text":"Put(out);",)x"
                              R"("role":"calledfrom"}],"calls")"));
}

TEST(Suppressions, MatchAKernelAndItsLines) {
  for (const char* place : {"blur", "put.h", "put.h:7", "<source>:12"})
    EXPECT_TRUE(IsAt(Overrun(), place)) << place;
  EXPECT_FALSE(IsAt(Overrun(), "put.h:12"));
}

TEST(FindingList, DropsAWarningThatAnErrorHasProven) {
  FindingList list;
  Finding warning = Race();
  warning.severity = Severity::kWarning;
  EXPECT_TRUE(list.Add(Race()));
  EXPECT_FALSE(list.Add(warning));
  warning.calls.back().function = "clEnqueueCopyBuffer";
  EXPECT_TRUE(list.Add(warning));
  warning.calls.pop_back();
  EXPECT_FALSE(list.Add(warning));
  warning.rule = "missing-flush";
  EXPECT_TRUE(list.Add(warning));
  EXPECT_EQ(list.findings().size(), 3);
}

TEST(Text, ReadsLikeACompilers) {
  const std::string text = testing::PrintToString(Race());
  EXPECT_EQ(text, R"(error[read-write-race]: kernel "blur" may start before its input is written
  buffer 2, bytes 0..4096
  written by clEnqueueWriteBuffer    on queue 1   blur.cc:41
  read by    clEnqueueNDRangeKernel  on queue 2   blur.cc:47
  fix: put the write's event in the kernel's wait list
)");
}

TEST(Text, ShowsRepeatsWrappersModulesAndTheHost) {
  Finding finding = NewFinding(Rule::kUseAfterUnmap, Severity::kWarning, "too late");
  finding.objects = {{"buffer 1"}};
  finding.calls = {
      {.role = "mapped by",
       .function = "clEnqueueMapBuffer",
       .stack = {{.file = "cl.h", .line = 3, .is_wrapper = true},
                 {"f", "a.c", 9},
                 {"g", "a.c", 1}}},
      {.role = "read by", .stack = {{.function = "main", .module = "/bin/app", .address = 0x2a}}},
      {.role = "ended by", .function = "clFinish"}};
  finding.repeat = "--schedule 7";
  finding.count = 3;
  EXPECT_EQ(Format(finding), R"(warning[use-after-unmap]: too late (3 times)
  buffer 1
  mapped by clEnqueueMapBuffer  cl.h:3, called from a.c:9
  read by   the host            main (app+0x2a)
  ended by  clFinish
  repeat: --schedule 7
)");
}

TEST(Text, ColoursOnlyWhenAsked) {
  EXPECT_THAT(Format(Race(), Colour::kOn), StartsWith("\033[1;31merror[read-write-race]:\033[0m "));
}

TEST(Text, MentionsTheLatestCall) {
  EXPECT_EQ(Mention(Race()), "error[read-write-race] at blur.cc:47");
}

TEST(Text, MakesUsersTextHarmless) {
  EXPECT_EQ(Printable("größe 日本 \xF0\x9F\x99\x82"), "größe 日本 \xF0\x9F\x99\x82");
  EXPECT_EQ(Printable("\033[2J\r\x7F"), R"(\x1b[2J\x0d\x7f)");
  EXPECT_EQ(Printable("\xC2\x9B \xFF \xC0\x80 \xED\xA0\x80 \xE6\x97"),
            R"(\xc2\x9b \xff \xc0\x80 \xed\xa0\x80 \xe6\x97)");
  EXPECT_EQ(Printable(std::string{'\xE2', '\x80', '\xAE'}), R"(\xe2\x80\xae)");
  EXPECT_EQ(Printable("\xE2\x80\x8F\xD8\x9C"), R"(\xe2\x80\x8f\xd8\x9c)");
  EXPECT_EQ(PrintableLines("a\n\033"), "a\n\\x1b");
  EXPECT_EQ(Printable("a\nerror[leak]: forged"), "a\n    error[leak]: forged");

  const std::string bell = "\a";
  const Finding finding{
      .rule = bell,
      .message = bell,
      .objects = {{bell}},
      .calls = {{bell, bell, bell, 1, {{bell, bell}}}, {.stack = {{bell, "", 0, bell}}}},
      .fix = bell,
      .repeat = bell,
      .sites = {{bell, bell, 1, bell, bell}}};
  EXPECT_EQ(Format(finding).find(bell), std::string::npos);
}

TEST(Quota, WarningsCannotCrowdOutAnError) {
  Quota quota;
  for (int i = 0; i < 100; ++i) EXPECT_EQ(quota.Allows(Severity::kWarning), i < 25);
  EXPECT_TRUE(quota.Allows(Severity::kError));
  EXPECT_EQ(NotShown(quota.refused()), "note: 75 more findings are not shown");
}

TEST(Json, HoldsAnyBytes) {
  Finding finding = Race();
  finding.message = std::string("\"\\\n\xFF\0", 5);
  EXPECT_THAT(ToJson({finding}, 0), HasSubstr(R"("message": "\"\\\n\ufffd\u0000")"));
  EXPECT_EQ(ToJson({}, 2), "{\n  \"version\": 1,\n  \"findings\": [],\n  \"suppressed\": 2\n}\n");
}

bool Covers(const std::string& rule, const std::string& place) {
  Suppressions suppressions;
  suppressions.Add(rule, place);
  return suppressions.Covers(Race());
}

TEST(Suppressions, MatchARuleOrAKind) {
  for (const char* rule : {"read-write-race", "*-race", "ordering", "*"})
    EXPECT_TRUE(Covers(rule, "*")) << rule;
  for (const char* rule : {"write-write-race", "lifetime", "leak"})
    EXPECT_FALSE(Covers(rule, "*")) << rule;
}

TEST(Suppressions, MatchWholeNamesOnAnyStack) {
  for (const char* place :
       {"blur.cc", "./blur.cc", "blur.cc:47", "blur.cc:4?", "app/main.cc:7", "/src/*", "app/*",
        "main", "Upload", "Blur::*", "app::Blur::operator[]", "libblur.so", "lib*.so"}) {
    EXPECT_TRUE(Covers("*", place)) << place;
  }
  for (const char* place : {"lur.cc", "blur.c", "blur.cc:4", "main.cc:41", "/app/*", "load", "Blur",
                            "libblur", "clEnqueueWriteBuffer"}) {
    EXPECT_FALSE(Covers("*", place)) << place;
  }
}

// "covers", "does not cover", or the error without the file's name.
std::string Load(const std::string& text) {
  const std::string path = testing::TempDir() + "suppressions";
  std::ofstream(path, std::ios::binary) << text;
  try {
    Suppressions suppressions;
    suppressions.Load(path);
    return suppressions.Covers(Race()) ? "covers" : "does not cover";
  } catch (const std::invalid_argument& error) {
    return std::string(error.what()).substr(path.size());
  }
}

TEST(Suppressions, AreReadHoweverTheFileWasSaved) {
  for (const char* text :
       {"version 1\n\n# why\nleak *\nread-write-race blur.cc:41\n",
        "\xEF\xBB\xBFversion 1\r\nread-write-race blur.cc\r\n", "leak *\rread-write-race blur.cc",
        " \tread-write-race\t \tblur.cc  # why \n"}) {
    EXPECT_EQ(Load(text), "covers") << text;
  }
  EXPECT_EQ(Load(std::string("\xFF\xFE*\0 \0*\0", 8)), "covers");
  EXPECT_EQ(Load(""), "does not cover");
  EXPECT_EQ(Load("# * *\n* blur.cc#1\n"), "does not cover");
}

TEST(Suppressions, NameTheLineOfAMistake) {
  EXPECT_EQ(Load("\r\n\r\nleaks a.c"), R"(:3: "leaks" is not a rule; did you mean "leak"?)");
  EXPECT_EQ(
      Load("blur.cc:41 leak"),
      R"(:1: "blur.cc:41" is not a rule; a finding names its rule in brackets, as in error[read-write-race])");
  EXPECT_EQ(Load("leak  # a.c"),
            R"(:1: "leak" needs a place: a file, file:line, function or module, or *)");
  EXPECT_EQ(Load("version 3"),
            R"(:1: this clrig reads version 1 of suppressions and version 2, not "3")");
  EXPECT_EQ(Load(std::string("leak \0", 6)),
            ": the file is binary, or UTF-16 with no byte order mark; save it as UTF-8");
}

TEST(Suppressions, TheManualsExampleIsValid) {
  Suppressions suppressions;
  suppressions.Load("examples/command/known.supp");
  Finding race = Race();
  EXPECT_FALSE(suppressions.Covers(race));
  race.calls.back().stack = {{.file = "race.c", .line = 31}};
  EXPECT_TRUE(suppressions.Covers(race));
}

}  // namespace
}  // namespace clrig::internal::report
