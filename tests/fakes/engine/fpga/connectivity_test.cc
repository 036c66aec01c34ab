#include "fakes/engine/fpga/connectivity.h"

#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clrig/fakes/base/words.h"
#include "clrig/tests/fakes/engine/fpga/samples.h"

namespace clrig::internal::engine {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

// "add_1(DDR[0];;) 0.1>1.0:64", or the error.
std::string Planned(const std::string& text,
                    const std::vector<KernelInfo>& kernels = {AddKernel()}) try {
  Connectivity connectivity;
  connectivity.Read("link.cfg", "[connectivity]\n" + text);
  const Design design = connectivity.Apply(kernels);
  std::vector<std::string> parts;
  for (const ComputeUnit& unit : design.units) {
    std::vector<std::string> banks;
    banks.reserve(unit.banks.size());
    for (const auto& each : unit.banks) banks.push_back(Join(each, ","));
    parts.push_back(unit.name + "(" + Join(banks, ";") + ")");
  }
  const auto end = [](const StreamEnd& at) {
    return std::to_string(at.unit) + "." + std::to_string(at.parameter);
  };
  for (const Stream& stream : design.streams)
    parts.push_back(end(stream.from) + ">" + end(stream.to) + ":" + std::to_string(stream.depth));
  return Join(parts, " ");
} catch (const std::invalid_argument& error) {
  return error.what();
}

TEST(Connectivity, NamesComputeUnits) {
  EXPECT_EQ(Planned(""), "add_1(;;;)");
  EXPECT_EQ(Planned("nk=add:2"), "add_1(;;;) add_2(;;;)");
  EXPECT_EQ(Planned("nk=add:2:x.y"), "x(;;;) y(;;;)");
  EXPECT_EQ(Planned("nk=\"add:1:x\""), "x(;;;)");
  EXPECT_EQ(Planned("nk = add : 2 : x, y"), "x(;;;) y(;;;)");
  EXPECT_EQ(Planned("sp=y.b:DDR[1]\nnk=add:2:x.y"), "x(;;;) y(;DDR[1];;)");
}

TEST(Connectivity, ReadsEverySpellingOfABank) {
  EXPECT_EQ(Planned("sp=add_1.b:HBM[1:3]"), "add_1(;HBM[1],HBM[2],HBM[3];;)");
  EXPECT_EQ(Planned("sp=add_1.b:HBM[0:1].3.RAMA"), "add_1(;HBM[0],HBM[1];;)");
  EXPECT_EQ(Planned("sp=add_1.b:HBM[4]\nsp=add_1.b:hbm[4:5]"), "add_1(;HBM[4],HBM[5];;)");
  EXPECT_EQ(Planned("sp=add_1.b:bank2"), "add_1(;DDR[2];;)");
  EXPECT_EQ(Planned("sp=add_1.b:HP0"), "add_1(;HP0;;)");
}

TEST(Connectivity, FindsPointersByNameOrPort) {
  EXPECT_EQ(Planned("sp=add_1.a:DDR[0]\nsp=add_1.out_r:DDR[1]"), "add_1(DDR[0];;DDR[1];)");
  EXPECT_EQ(Planned("sp=add_1.M_AXI_LEFT:DDR[3]"), "add_1(DDR[3];;DDR[3];)");
  EXPECT_EQ(Planned("sp=add_1.a:DDR[3]"), "add_1(DDR[3];;DDR[3];)");
  const KernelInfo plain = KernelWith("k", {Int("n"), Pointer("x", "gmem"), Pointer("x_r")});
  EXPECT_EQ(Planned("sp=k_1.x_r:DDR[1]\nsp=k_1.x:DDR[0]", {plain}), "k_1(;DDR[0];DDR[1])");
  EXPECT_EQ(Planned("sp=k_1.x:DDR[1]", {plain}), "k_1(;DDR[1];DDR[1])");
  EXPECT_EQ(Planned("sp=k_1.m_axi_gmem:DDR[1]", {plain}), "k_1(;DDR[1];DDR[1])");
  EXPECT_EQ(Planned("sp=k_1.m_axi_gmem0:DDR[1]", {plain}), "k_1(;DDR[1];)");
}

TEST(Connectivity, ConnectsStreams) {
  EXPECT_EQ(Planned("stream_connect=source_1.out:sink_1.in", StreamKernels()),
            "source_1(;) sink_1(;) 0.1>1.0:0");
  EXPECT_EQ(Planned("sc=source_1.out_r:sink_1.in_r:64", StreamKernels()),
            "source_1(;) sink_1(;) 0.1>1.0:64");
}

TEST(Connectivity, IgnoresCommentsAndOtherSettings) {
  EXPECT_EQ(Planned("# nk=add:3\nslr=add_1:SLR0\n[hls]\nsp=what\nconnectivity.nk=add:1:x # one\n"),
            "x(;;;)");
}

TEST(Connectivity, NamesTheLineAndTheNearestName) {
  EXPECT_EQ(Planned("\nnk=ad:2"),
            R"(link.cfg:3: the sources have no kernel "ad"; did you mean "add"?)");
  EXPECT_EQ(Planned("sp=add.a:DDR[0]"),
            R"(link.cfg:2: there is no compute unit "add"; did you mean "add_1"?)");
  EXPECT_EQ(
      Planned("sp=add_1.m_axi_rihgt:DDR[0]"),
      R"(link.cfg:2: "add_1" has no pointer or port "m_axi_rihgt"; did you mean "m_axi_right"?)");
  EXPECT_EQ(Planned("sc=source_1.data:sink_1.in", StreamKernels()),
            R"(link.cfg:2: "source_1" has no stream "data"; the nearest is "out")");
  EXPECT_THAT(Planned("[conectivity]\nnk=add:2"), HasSubstr("did you mean [connectivity]?"));
}

TEST(Connectivity, RefusesWhatIsMalformed) {
  for (const char* line :
       {"nk add:2", "nk=add", "nk=add:0", "nk=add:two", "nk=add:129", "nk=add:2:x", "nk=add:2:x.x",
        "nk=add:1:a-b", "sp=add_1.a", "sp=add_1:DDR[0]", "sp=add_1.n:DDR[0]", "sp=add_1.a:DDR[",
        "sp=add_1.a:DDR[]", "sp=add_1.a:HBM[3:1]", "sp=add_1.a:HBM[0:99999]", "sc=add_1.a",
        "sc=add_1.a:add_1.b", "[hls"})
    EXPECT_THAT(Planned(line), StartsWith("link.cfg:2: ")) << line;
  EXPECT_THAT(Planned("nk=add:1\nnk=add:2"), StartsWith("link.cfg:3: "));
}

TEST(Connectivity, NeedsEachStreamConnectedOnce) {
  const std::string line = "sc=source_1.out:sink_1.in\n";
  EXPECT_THAT(Planned("", StreamKernels()), HasSubstr("source_1.out, nor to sink_1.in;"));
  EXPECT_THAT(Planned(line + "nk=sink:2", StreamKernels()), HasSubstr("the stream sink_2.in;"));
  EXPECT_THAT(Planned(line + line, StreamKernels()),
              HasSubstr("3: the stream \"source_1.out\" is connected"));
}

}  // namespace
}  // namespace clrig::internal::engine
