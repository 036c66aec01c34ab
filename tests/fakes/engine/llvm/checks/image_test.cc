// What the engine says of a kernel's use of images.

#include "tests/fakes/engine/llvm/checks/watched.h"

namespace clrig::test {
namespace {

// Each image has 4 x 2 pixels of 4 bytes. Those of `ints` count from 0.
constexpr const char* kImageHead = R"(
typedef read_only image2d_t Picture;
typedef sampler_t Lens;
constant sampler_t none = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t clamps = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
constant sampler_t repeats = CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
int at(Picture picture, Lens lens, int x) { return read_imagei(picture, lens, (int2)(x, 1)).x; }
kernel void k(Picture ints, read_only image2d_t floats, write_only image2d_t to, Lens edge,
              global int* out) {
)";

struct Pictures : Watched {
  std::string FindingsOf(const std::string& body,
                         const ImageShape& shape = ImageShape::Of2D(4, 2)) {
    const std::vector<int> pixels = queue.Read(Counting(8));
    to = Image(context, {CL_R, CL_SIGNED_INT32}, ImageShape::Of2D(4, 2), pixels);
    return Words(Launch(Build(kImageHead + body + "}"), 1,
                        Image(context, {CL_R, CL_SIGNED_INT32}, shape, pixels),
                        Image(context, {CL_R, CL_FLOAT}, ImageShape::Of2D(4, 2), pixels), to,
                        Sampler(context), out));
  }

  Image to;
  Buffer<int> out = Counting(1);
};

TEST(ImageChecks, NameEachMisuse) {
  const std::string ints = "argument 0 (\"ints\")";
  const std::string floats = "argument 1 (\"floats\")";
  const std::string to = "argument 2 (\"to\")";
  const std::string size = ", whose size is (4, 2) | ";
  const std::string channel = " with a function that does not fit its channel type | ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"*out = read_imagei(ints, (int2)(4, 1)).x;",
       "warning[kernel-out-of-bounds] read pixel (4, 1) of " + ints + size + "ints at (4, 1)"},
      {"*out = at(ints, none, -1);",
       "warning[kernel-out-of-bounds] read pixel (-1, 1) of " + ints + size + "ints at (-1, 1)"},
      {"write_imagei(to, (int2)(0, 2), 1);",
       "error[kernel-out-of-bounds] failed: it wrote pixel (0, 2) of " + to + size +
           "to at (0, 2)"},
      {"*out = read_imagef(ints, (int2)0).x;",
       "error[argument-kind] read " + ints + channel + "ints"},
      {"*out = read_imageui(ints, (int2)0).x;",
       "error[argument-kind] read " + ints + channel + "ints"},
      {"write_imagef(to, (int2)0, 1);", "error[argument-kind] wrote " + to + channel + "to"},
      {"*out = read_imagei(ints, linear, (float2)1).x;",
       "warning[argument-kind] read " + ints +
           " with CLK_FILTER_LINEAR, which is not defined for integers | ints"},
      {"*out = read_imagef(floats, linear, (int2)1).x;",
       "warning[argument-kind] read " + floats +
           " with integer coordinates, and a sampler that is normalized, filters or repeats | "
           "floats"},
      {"*out = read_imagef(floats, repeats, (float2)1).x;",
       "warning[argument-kind] read " + floats +
           " with a sampler that repeats coordinates that are not normalized | floats"},
  };
  Pictures host;
  for (const auto& [body, finding] : cases)
    EXPECT_EQ(host.FindingsOf(body), finding + ", in work-group (0) | by 0") << body;
}

TEST(ImageChecks, NameAnImageOfAnotherTypeBehindATypedef) {
  EXPECT_EQ(Pictures().FindingsOf("*out = at(ints, edge, 0);", ImageShape::Of1D(8)),
            "error[argument-kind] read argument 0 (\"ints\") with a function for another type of "
            "image | ints, in work-group (0) | by 0");
}

TEST(ImageChecks, WarnOfADepthImageThatIsReadAsColours) {
  Watched host;
  const Image depths(host.context, {CL_DEPTH, CL_FLOAT}, ImageShape::Of2D(1, 1), std::vector{7.0F});
  const Buffer<int> out = host.Counting(1);
  const char* const source =
      "kernel void k(image2d_t in, global int* out) { *out = read_imagef(in, (int2)0).x; }";
  EXPECT_EQ(Words(host.Launch(host.Build(source), 1, depths, out)),
            "warning[argument-kind] read argument 0 (\"in\") with a function for colours, though "
            "its order is CL_DEPTH | in, in work-group (0) | by 0");
  EXPECT_EQ(host.queue.Read(out)[0], 7);
}

TEST(ImageChecks, LetNoBadStoreLand) {
  Pictures host;
  EXPECT_NE(host.FindingsOf("write_imagei(to, (int2)(4, 0), 9);"), "");
  std::vector<int> pixels(8);
  host.queue.ReadImage(host.to, host.to.whole(), pixels);
  EXPECT_EQ(pixels, host.queue.Read(host.Counting(8)));
}

TEST(ImageChecks, LetASamplerClampAndMarkOnlyThePixelsTouched) {
  Pictures host;
  EXPECT_EQ(host.FindingsOf("*out = at(ints, edge, 9) + at(ints, clamps, -1) + "
                            "10 * get_image_width(ints); write_imagei(to, (int2)(1, 1), 1);"),
            "");
  EXPECT_EQ(host.Touched(0), "read 28..32; wrote ");
  EXPECT_EQ(host.Touched(1), "read ; wrote ");
  EXPECT_EQ(host.Touched(2), "read ; wrote 20..24");
  EXPECT_EQ(host.queue.Read(host.out)[0], 47);
}

}  // namespace
}  // namespace clrig::test
