// The keys that make a buffer an image, and samplers.

#include <algorithm>
#include <array>
#include <string_view>

#include <fmt/core.h>

#include "clrig/tools/golden/parse/parse.h"

namespace clrig::internal::golden {
namespace {

struct Word {
  std::string_view name;
  cl_uint value;
  size_t count = 0;  // of dimensions or channels
};

const Word& Choose(const Node& given, std::span<const Word> words) {
  const auto found = std::ranges::find(words, given.AsString(), &Word::name);
  if (found != words.end()) return *found;
  std::vector<std::string> names;
  for (const Word& word : words) names.emplace_back(word.name);
  given.Fail(fmt::format(R"(unknown {} "{}"; {})", given.key(), given.AsString(),
                         Suggest(given.AsString(), names)));
}

// 0 if there is none.
cl_channel_type ChannelTypeOf(Scalar scalar, bool normalized) {
  switch (scalar) {
    case Scalar::kChar:
      return normalized ? CL_SNORM_INT8 : CL_SIGNED_INT8;
    case Scalar::kUchar:
      return normalized ? CL_UNORM_INT8 : CL_UNSIGNED_INT8;
    case Scalar::kShort:
      return normalized ? CL_SNORM_INT16 : CL_SIGNED_INT16;
    case Scalar::kUshort:
      return normalized ? CL_UNORM_INT16 : CL_UNSIGNED_INT16;
    case Scalar::kInt:
      return normalized ? 0 : CL_SIGNED_INT32;
    case Scalar::kUint:
      return normalized ? 0 : CL_UNSIGNED_INT32;
    case Scalar::kHalf:
      return normalized ? 0 : CL_HALF_FLOAT;
    case Scalar::kFloat:
      return normalized ? 0 : CL_FLOAT;
    default:
      return 0;
  }
}

cl_channel_order ParseOrder(const Node& buffer, ElementType type, bool is_depth) {
  constexpr auto kOrders = std::to_array<Word>({{"R", CL_R, 1},
                                                {"RG", CL_RG, 2},
                                                {"RGBA", CL_RGBA, 4},
                                                {"A", CL_A, 1},
                                                {"INTENSITY", CL_INTENSITY, 1},
                                                {"LUMINANCE", CL_LUMINANCE, 1},
                                                {"RA", CL_RA, 2},
                                                {"BGRA", CL_BGRA, 4},
                                                {"ARGB", CL_ARGB, 4},
                                                {"ABGR", CL_ABGR, 4},
                                                {"sRGBA", CL_sRGBA, 4},
                                                {"sBGRA", CL_sBGRA, 4}});
  const Node* const given = buffer.Find("order");
  if (is_depth) {
    if (given != nullptr) given->Fail(R"(a depth image has no "order")");
    if (type.width != 1)
      buffer.Find("type")->Fail(
          fmt::format("a depth has 1 channel, so it cannot be {}", type.name()));
    return CL_DEPTH;
  }
  if (given == nullptr) return std::ranges::find(kOrders, type.width, &Word::count)->value;
  const Word& order = Choose(*given, kOrders);
  if (order.count != type.width)
    given->Fail(fmt::format("a pixel of the order {} cannot be {}", order.name, type.name()));
  return order.value;
}

cl_image_format ParseFormat(const Node& buffer, ElementType type, bool is_depth) {
  const Node* const normalized = buffer.Find("normalized");
  const Node& blamed = *buffer.Find("type");
  if (ChannelTypeOf(type.scalar, false) == 0 || type.width == 3 || type.width > 4)
    blamed.Fail(fmt::format("a pixel has 1, 2 or 4 channels of up to 32 bits, so it cannot be {}",
                            type.name()));
  const cl_channel_type channel =
      ChannelTypeOf(type.scalar, normalized != nullptr && normalized->AsBool());
  if (channel == 0)
    normalized->Fail("only channels of 8 or 16 bits, and whole numbers, can be normalized");
  return {ParseOrder(buffer, type, is_depth), channel};
}

}  // namespace

std::optional<ImageSpec> ParseImage(const Node& buffer, ElementType type,
                                    std::span<const size_t> shape) {
  const Node* const image = buffer.Find("image");
  if (image == nullptr) {
    for (const char* const key : {"normalized", "order"}) {
      if (const Node* given = buffer.Find(key))
        given->Fail(fmt::format(R"("{}" goes only with "image")", key));
    }
    return std::nullopt;
  }
  constexpr std::array<Word, 7> kTypes = {{{"1d", CL_MEM_OBJECT_IMAGE1D, 1},
                                           {"2d", CL_MEM_OBJECT_IMAGE2D, 2},
                                           {"3d", CL_MEM_OBJECT_IMAGE3D, 3},
                                           {"1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
                                           {"2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
                                           {"2d_depth", CL_MEM_OBJECT_IMAGE2D, 2},
                                           {"2d_array_depth", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3}}};
  const Word& kind = Choose(*image, kTypes);
  if (shape.size() != kind.count)
    image->Fail(fmt::format(R"(a {} image needs a "shape" of {} sizes, with the width last)",
                            kind.name, kind.count));
  const auto size = [&shape](size_t axis) {
    return axis < shape.size() ? shape[shape.size() - 1 - axis] : 1;
  };
  return ImageSpec{.format = ParseFormat(buffer, type, kind.name.ends_with("_depth")),
                   .type = kind.value,
                   .sizes = {size(0), size(1), size(2)},
                   .type_name = fmt::format("image{}_t", kind.name)};
}

SamplerArgument ParseSampler(const Node& sampler) {
  constexpr std::array<Word, 2> kFilters = {
      {{"nearest", CL_FILTER_NEAREST}, {"linear", CL_FILTER_LINEAR}}};
  constexpr std::array<Word, 5> kModes = {{{"none", CL_ADDRESS_NONE},
                                           {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                           {"clamp", CL_ADDRESS_CLAMP},
                                           {"repeat", CL_ADDRESS_REPEAT},
                                           {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}}};
  sampler.AllowOnly({"filter", "addressing", "normalized"});
  SamplerArgument argument;
  if (const Node* filter = sampler.Find("filter"))
    argument.filter = Choose(*filter, kFilters).value;
  if (const Node* normalized = sampler.Find("normalized"))
    argument.normalized = normalized->AsBool();
  if (const Node* addressing = sampler.Find("addressing")) {
    argument.addressing = Choose(*addressing, kModes).value;
    if (addressing->AsString().ends_with("repeat") && !argument.normalized)
      addressing->Fail(R"(an image repeats only with "normalized = true")");
  }
  return argument;
}

}  // namespace clrig::internal::golden
