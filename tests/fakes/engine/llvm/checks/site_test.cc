// The lines that a finding names.

#include <filesystem>
#include <fstream>

#include "tests/fakes/engine/llvm/checks/watched.h"

namespace clrig::test {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

// Of a kernel that takes a buffer of one element.
std::vector<std::string> SitesOf(Watched& host, const Program& program) {
  std::vector<std::string> sites;
  for (const Finding& finding : host.Launch(program, 1, host.Counting(1))) {
    for (const Finding::Site& site : finding.sites) {
      EXPECT_EQ(site.kernel, "k");
      sites.push_back(site.role + " " + std::filesystem::path(site.file).filename().string() + ":" +
                      std::to_string(site.line) + " " + site.text);
    }
  }
  return sites;
}

TEST(Sites, LeadFromTheAccessToTheKernel) {
  Watched host;
  EXPECT_THAT(SitesOf(host, host.Build("int inner(global int* p) {\n"
                                       "\treturn vload2(0, p).x;  \r\n"
                                       "}\n"
                                       "int outer(global int* p) { return inner(p); }\n"
                                       "kernel void k(global int* x) {\n"
                                       "  x[0] = outer(x);\n"
                                       "}")),
              ElementsAre("read by :2 return vload2(0, p).x;",
                          "called from :4 int outer(global int* p) { return inner(p); }",
                          "called from :6 x[0] = outer(x);"));
}

TEST(Sites, AreOneForEachFaultyLine) {
  Watched host;
  EXPECT_THAT(SitesOf(host, host.Build("#define PUT(i) x[i] = 0\n"
                                       "kernel void k(global int* x) {\n"
                                       "  PUT(1); PUT(2);\n"
                                       "  x[0] =\n"
                                       "      x[3];\n"
                                       "#line 70 \"mine.cl\"\n"
                                       "  x[4] = 0;\n"
                                       "}")),
              UnorderedElementsAre("written by :3 PUT(1); PUT(2);", "read by :5 x[3];",
                                   "written by mine.cl:70 x[4] = 0;"));
}

constexpr const char* kPut = "\nvoid put(global int* p) {\n  p[1] = 0;\n}\n";
constexpr const char* kCallsPut = "kernel void k(global int* x) {\n  put(x);\n}\n";

TEST(Sites, AreInAnIncludedFileEvenAfterItHasGone) {
  Watched host;
  const std::string folder = ::testing::TempDir();
  std::ofstream(folder + "/put.h") << kPut;
  const Program program =
      host.Build(std::string("#include \"put.h\"\n") + kCallsPut, "-I " + folder);
  std::filesystem::remove(folder + "/put.h");
  EXPECT_THAT(SitesOf(host, program),
              ElementsAre("written by put.h:3 p[1] = 0;", "called from :3 put(x);"));
}

TEST(Sites, AreInAGivenHeader) {
  Watched host;
  const Program part =
      Program::FromSource(host.context, std::string("#include \"lib/put.h\"\n") + kCallsPut);
  part.Compile({{"lib/put.h", Program::FromSource(host.context, kPut)}});
  EXPECT_THAT(SitesOf(host, Program::Link(host.context, {part})),
              ElementsAre("written by put.h:3 p[1] = 0;", "called from :3 put(x);"));
}

TEST(Sites, KeepTheProgramsOwnLineNumbersPastAnInclude) {
  Watched host;
  const Program part = Program::FromSource(
      host.context,
      std::string("#line 11 \"mine.cl\"\n/* a comment */ #include \"put.h\"\n") + kCallsPut);
  part.Compile({{"put.h", Program::FromSource(host.context, kPut)}});
  EXPECT_THAT(SitesOf(host, Program::Link(host.context, {part})),
              ElementsAre("written by put.h:3 p[1] = 0;", "called from mine.cl:13 put(x);"));
}

TEST(Sites, HaveTheirTextWhateverEndsALine) {
  Watched host;
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    EXPECT_THAT(
        SitesOf(host, host.Build("kernel void k(global int* x) {" + end + "x[1] = 0;" + end + "}")),
        ElementsAre("written by :2 x[1] = 0;"));
  }
}

TEST(Sites, AreInTheRightPartOfALinkedProgramAndOfItsBinary) {
  Watched host;
  const std::vector parts = {
      Program::FromSource(host.context, std::string("void put(global int*);\n") + kCallsPut),
      Program::FromSource(host.context, kPut)};
  for (const Program& part : parts) part.Compile({});
  const Program linked = Program::Link(host.context, parts);
  const Binary binary = linked.Binaries().at(0);
  const Program loaded = Program::FromBinaries(host.context, {&host.device, 1}, {binary});
  loaded.Build();
  for (const Program& program : {linked, loaded}) {
    EXPECT_THAT(SitesOf(host, program),
                ElementsAre("written by :3 p[1] = 0;", "called from :3 put(x);"));
  }
}

TEST(Sites, NameTheWorkItemInEveryDimensionOnOneCoreOrAll) {
  for (const bool all_cores : {false, true}) {
    Watched host({.all_cores = all_cores});
    const Program program = host.Build(R"(kernel void k(global int* x) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_global_id(0) > 12 && get_global_id(1) > 20 && get_global_id(2) > 31) x[1] = 0;
    })");
    const NDRange range = NDRange(4, 4, 4).WithLocal({2, 2, 2}).WithOffset({10, 20, 30});
    EXPECT_THAT(Words(host.Launch(program, range, host.Counting(1))),
                ::testing::EndsWith("x[1], in work-group (1, 0, 1) | by 13 21 32"));
  }
}

}  // namespace
}  // namespace clrig::test
