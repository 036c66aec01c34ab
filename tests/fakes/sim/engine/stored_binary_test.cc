#include <cstddef>
#include <fstream>
#include <iterator>
#include <span>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fakes/engine/internal/binary_format.h"
#include "fakes/engine/internal/binary_v1.h"

namespace clrig::internal::engine {
namespace {

using ::testing::ElementsAreArray;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string StoredSample(const std::string& name) {
  std::ifstream file("testdata/formats/v1/" + name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST(StoredBinary, Version1OpensWhole) {
  const std::string sample = StoredSample("program.bin");
  const ProgramImage image = UnpackBinary(std::as_bytes(std::span(sample)));
  EXPECT_TRUE(image.compiled);
  EXPECT_EQ(image.recipe.type, 4U);
  EXPECT_THAT(image.recipe.native, StartsWith("poclbin"));
  ASSERT_EQ(image.recipe.units.size(), 1U);
  EXPECT_THAT(image.recipe.units[0].text, HasSubstr("kernel void twice"));
  EXPECT_THAT(image.recipe.units[0].flags, HasSubstr("-cl-std=CL1.2"));
  ASSERT_EQ(image.kernels.size(), 1U);
  EXPECT_EQ(image.kernels[0].name, "twice");
  ASSERT_EQ(image.kernels[0].parameters.size(), 1U);
  EXPECT_EQ(image.kernels[0].parameters[0].type_name, "float*");
  EXPECT_EQ(image.kernels[0].parameters[0].address, 0x119bU);
  EXPECT_THAT(PackBinary(image), ElementsAreArray(std::as_bytes(std::span(sample))));
}

TEST(StoredBinary, StandIn1OpensWhole) {
  const std::string sample = StoredSample("stand_in/kernels.xclbin");
  const ProgramImage image = UnpackBinary(std::as_bytes(std::span(sample)));
  EXPECT_EQ(image.recipe.units.at(0).language, Language::kHlsCxx);
  EXPECT_EQ(image.recipe.units.at(1).language, Language::kHlsC);
  EXPECT_EQ(image.kernels.at(1).name, "feed");
  EXPECT_EQ(image.kernels.at(1).parameters.at(0).bundle, "wide");
  EXPECT_TRUE(image.kernels.at(1).parameters.at(1).is_stream);
  EXPECT_TRUE(image.kernels.at(2).is_free_running);
  const Design design = image.design.value_or(Design());
  EXPECT_EQ(design.units.at(1).name, "right");
  EXPECT_THAT(design.units.at(2).banks.at(0), ElementsAreArray({"DDR[0]", "DDR[1]"}));
  EXPECT_EQ(design.streams.at(0).from.parameter, 1U);
  EXPECT_EQ(design.streams.at(0).to.unit, 3U);
  EXPECT_EQ(design.streams.at(0).depth, 16U);
  EXPECT_THAT(PackBinary(image), ElementsAreArray(std::as_bytes(std::span(sample))));
}

TEST(StoredBinary, Version1RefusesEveryCut) {
  ProgramImage image = {.device = "strict", .compiled = true};
  image.recipe.units.push_back({.text = "kernel void k(int a) {}", .headers = {{"a.h", "int a;"}}});
  image.kernels.emplace_back().parameters.push_back({.name = "a", .type_name = "int"});
  const std::string whole = WriteVersion1(image);
  EXPECT_TRUE(ReadVersion1(whole));
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_FALSE(ReadVersion1(whole.substr(0, size))) << size;
}

}  // namespace
}  // namespace clrig::internal::engine
