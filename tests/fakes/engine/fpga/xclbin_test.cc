#include "fakes/engine/fpga/xclbin.h"

#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "clrig/fakes/base/words.h"
#include "clrig/tests/fakes/engine/fpga/samples.h"
#include "fakes/engine/fpga/likeness.h"

namespace clrig::internal::engine {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string DamageOf(const std::string& file) try {
  ReadXclbin(BytesOf(file));
  return "none";
} catch (const std::invalid_argument& error) {
  return error.what();
}

// Of AddKernel, and a bitstream whose metadata has one change.
Likeness LikenessWith(std::string_view from, std::string_view to) {
  const ProgramImage image{.kernels = {AddKernel()}, .design = Design{{{"add_1", "add"}}}};
  return CompareWithBitstream(image,
                              ReadXclbin(BytesOf(XclbinWith(Replaced(kAddMetadata, from, to)))));
}

TEST(Xclbin, OrdersArgumentsAndJoinsTheirComponents) {
  const std::vector<BitstreamKernel> kernels = ReadXclbin(BytesOf(XclbinWith(R"(<kernel name="k">
      <arg name="s" addressQualifier="4" id="1" hostSize="0x8" type="stream&lt;int&gt;&amp;"/>
      <arg name="v" addressQualifier="0" id="0" hostSize="0x10" type="long4"/>
      <arg name="v" addressQualifier="0" id="0" hostSize="16" type="long4"/>
    </kernel><kernel name="other"/>)")));
  ASSERT_EQ(kernels.size(), 2U);
  ASSERT_EQ(kernels[0].arguments.size(), 2U);
  EXPECT_EQ(kernels[0].arguments[0].size, 32U);
  EXPECT_EQ(kernels[0].arguments[1].kind, BitstreamArgument::Kind::kStream);
  EXPECT_EQ(kernels[0].arguments[1].type_name, "stream<int>&");
  EXPECT_EQ(kernels[1].name, "other");
}

TEST(Xclbin, RefusesEveryCut) {
  const std::string whole = XclbinWith(kAddMetadata);
  EXPECT_EQ(DamageOf(whole + "padding"), "none");
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_THAT(DamageOf(whole.substr(0, size)), HasSubstr("cut short")) << size;
}

TEST(Xclbin, SaysWhatIsDamaged) {
  const auto with_byte = [](size_t at) { return XclbinWith(kAddMetadata).replace(at, 1, "\xFF"); };
  EXPECT_THAT(DamageOf(with_byte(451)), HasSubstr("its list of sections"));
  EXPECT_THAT(DamageOf(with_byte(456 + 31)), HasSubstr("section 0 goes past"));
  EXPECT_THAT(DamageOf(with_byte(496 + 39)), HasSubstr("section 1 goes past"));
  EXPECT_THAT(DamageOf(XclbinWith("<kernel>")), HasSubstr("is not XML"));
  EXPECT_THAT(DamageOf(XclbinWith("<kernel name='k'><arg id='9'/></kernel>")),
              HasSubstr("lacks argument 0"));
}

TEST(Likeness, AcceptsVitisNamesAndConstantMemory) {
  const Likeness likeness = LikenessWith(R"("1" id="1")", R"("2" id="1")");
  EXPECT_THAT(likeness.differences, IsEmpty());
  EXPECT_THAT(likeness.notes, IsEmpty());
}

TEST(Likeness, NamesWhatAHostWouldNotice) {
  EXPECT_THAT(LikenessWith(R"("add")", R"("mul")").differences,
              ElementsAre(R"(kernel "mul" is only in the bitstream)",
                          R"(kernel "add" is only in the stand-in)"));
  EXPECT_THAT(
      LikenessWith(R"(id="3")", R"(id="")").differences,
      ElementsAre(R"(kernel "add" has 3 arguments in the bitstream, and 4 in the stand-in)"));
  EXPECT_THAT(LikenessWith(R"("1" id="1")", R"("0" id="1")").differences,
              ElementsAre(HasSubstr(
                  R"(1 ("b") of kernel "add" is a value in the bitstream, and a buffer)")));
  EXPECT_THAT(LikenessWith("0x4", "0x8").differences,
              ElementsAre(HasSubstr("has 8 bytes in the bitstream, and 4")));
  EXPECT_THAT(LikenessWith(R"("int")", R"("float")").differences,
              ElementsAre(HasSubstr("is float in the bitstream, and int")));
  EXPECT_THAT(LikenessWith(R"(name="a")", R"(name="b")").differences,
              ElementsAre(R"(argument 0 ("b") of kernel "add" is argument 1 in the stand-in)"));
}

TEST(Likeness, OnlyNotesWhatAHostNeedNotNotice) {
  for (const char* name : {R"("n")", R"("add_1")"}) {
    const Likeness likeness = LikenessWith(name, R"("other")");
    EXPECT_THAT(likeness.differences, IsEmpty());
    EXPECT_THAT(likeness.notes, ElementsAre(HasSubstr("other")));
  }
  EXPECT_THAT(LikenessWith("kernel", "core").notes, ElementsAre(HasSubstr("none was compared")));
}

}  // namespace
}  // namespace clrig::internal::engine
