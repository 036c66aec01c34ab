#include "clrig/tools/golden/output/picture.h"

#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <png.h>

#include "clrig/tools/golden/output/array_writer.h"

namespace clrig::internal::golden {
namespace {

using Colour = std::array<uint8_t, 3>;
using Panels = std::array<std::map<Colour, size_t>, 3>;

constexpr Colour kYellow = {255, 255, 0};
constexpr Colour kMagenta = {255, 0, 255};
constexpr Colour kBlue = {0, 0, 255};
constexpr Colour kWhite = {255, 255, 255};

// Zeros, but for the values that the maps give by index.
Disagreement Make(ElementType type, size_t rows, size_t columns,
                  const std::map<size_t, Number>& expected,
                  const std::map<size_t, Number>& actual) {
  const auto array = [&](const std::map<size_t, Number>& values) {
    auto made = std::make_shared<Array>(type, rows * columns);
    for (const auto& [index, value] : values) made->Set(index, value);
    return made;
  };
  return {.buffer = "x",
          .expected = array(expected),
          .actual = array(actual),
          .shape = {rows, columns}};
}

// How often each colour is in each third of the decoded PNG.
Panels CountColours(const Disagreement& disagreement) {
  const std::vector<std::byte> png = DrawComparison(disagreement).value().ToPng();
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  EXPECT_NE(png_image_begin_read_from_memory(&image, png.data(), png.size()), 0);
  image.format = PNG_FORMAT_RGB;
  std::vector<Colour> pixels(size_t{image.width} * image.height);
  EXPECT_NE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr), 0);
  Panels panels;
  for (size_t i = 0; i < pixels.size(); ++i) ++panels[i % image.width * 3 / image.width][pixels[i]];
  return panels;
}

TEST(Picture, ShowsExpectedActualAndDifferenceInThatOrder) {
  constexpr size_t kCell = 192 * 192;
  Panels panels =
      CountColours(Make({Scalar::kFloat}, 2, 2, {{0, 1}}, {{0, 1}, {1, 1e30}, {2, NAN}, {3, -1}}));
  EXPECT_EQ(panels[0][kWhite], kCell);
  EXPECT_EQ(panels[1][kWhite], 2 * kCell);
  EXPECT_EQ(panels[1][kMagenta], kCell);
  EXPECT_EQ(panels[2][kYellow], kCell);
  EXPECT_EQ(panels[2][kMagenta], kCell);
  EXPECT_EQ(panels[2][kBlue], kCell);
}

TEST(Picture, OneWrongValueSurvivesReduction) {
  Panels panels = CountColours(Make({Scalar::kUchar}, 30, 5000, {}, {{77777, 1}}));
  EXPECT_GE(panels[2][kYellow], 1);
  EXPECT_EQ(panels[1][kWhite], panels[2][kYellow]);
}

TEST(Picture, VectorsAreColoursAndAlphaCountsAsADifference) {
  Panels panels = CountColours(Make({Scalar::kUchar, 4}, 1, 2, {{2, 200}}, {{2, 200}, {7, 9}}));
  EXPECT_GT(panels[0][kBlue], 0);
  EXPECT_EQ(panels[2][kYellow], panels[0][kBlue]);
}

TEST(Picture, TheExpectedFileGivesAShapeThatTheCaseLacks) {
  const auto draws = [](ElementType type, const NpyShape& shape) {
    Disagreement data = Make(type, 1, 24 / type.width, {}, {{0, 1}});
    data.shape = {};
    data.expected_path = testing::TempDir() + "/shaped.npy";
    DraftFile file(data.expected_path);
    WriteNpy(*data.expected, type.scalar, shape, file);
    file.Replace();
    return DrawComparison(data).has_value();
  };
  EXPECT_TRUE(draws({Scalar::kInt}, {4, 6}));
  EXPECT_TRUE(draws({Scalar::kInt}, {1, 4, 6}));
  EXPECT_TRUE(draws({Scalar::kInt}, {2, 4, 3}));
  EXPECT_TRUE(draws({Scalar::kInt, 4}, {2, 3, 4}));
  EXPECT_TRUE(draws({Scalar::kInt, 4}, {2, 12}));
  EXPECT_FALSE(draws({Scalar::kInt}, {24}));
  EXPECT_FALSE(draws({Scalar::kInt}, {2, 2, 6}));
  EXPECT_FALSE(draws({Scalar::kInt, 4}, {6, 4}));
}

}  // namespace
}  // namespace clrig::internal::golden
