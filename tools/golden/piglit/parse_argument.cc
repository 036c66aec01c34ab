#include "clrig/tools/golden/piglit/parse_argument.h"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/core.h>

#include "clrig/runtime/internal/pixel_format.h"
#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/size_limits.h"
#include "clrig/tools/golden/data/suggest.h"
#include "clrig/tools/golden/piglit/config_text.h"
#include "clrig/tools/golden/piglit/literals.h"

namespace clrig::internal::golden::piglit {
namespace {

using Contents = Argument::Contents;
using Kind = Argument::Kind;

struct Choice {
  std::string_view name;
  cl_uint value;
};

constexpr auto kImageTypes = std::to_array<Choice>({{"2d", CL_MEM_OBJECT_IMAGE2D}});
constexpr auto kChannelOrders = std::to_array<Choice>({{"R", CL_R},
                                                       {"Rx", CL_Rx},
                                                       {"A", CL_A},
                                                       {"INTENSITY", CL_INTENSITY},
                                                       {"LUMINANCE", CL_LUMINANCE},
                                                       {"RG", CL_RG},
                                                       {"RGx", CL_RGx},
                                                       {"RA", CL_RA},
                                                       {"RGB", CL_RGB},
                                                       {"RGBx", CL_RGBx},
                                                       {"RGBA", CL_RGBA},
                                                       {"ARGB", CL_ARGB},
                                                       {"BGRA", CL_BGRA}});
constexpr auto kChannelTypes = std::to_array<Choice>({{"SNORM_INT8", CL_SNORM_INT8},
                                                      {"SNORM_INT16", CL_SNORM_INT16},
                                                      {"UNORM_INT8", CL_UNORM_INT8},
                                                      {"UNORM_INT16", CL_UNORM_INT16},
                                                      {"UNORM_SHORT_565", CL_UNORM_SHORT_565},
                                                      {"UNORM_SHORT_555", CL_UNORM_SHORT_555},
                                                      {"UNORM_INT_101010", CL_UNORM_INT_101010},
                                                      {"SIGNED_INT8", CL_SIGNED_INT8},
                                                      {"SIGNED_INT16", CL_SIGNED_INT16},
                                                      {"SIGNED_INT32", CL_SIGNED_INT32},
                                                      {"UNSIGNED_INT8", CL_UNSIGNED_INT8},
                                                      {"UNSIGNED_INT16", CL_UNSIGNED_INT16},
                                                      {"UNSIGNED_INT32", CL_UNSIGNED_INT32},
                                                      {"HALF_FLOAT", CL_HALF_FLOAT},
                                                      {"FLOAT", CL_FLOAT}});
constexpr auto kAddressingModes =
    std::to_array<Choice>({{"NONE", CL_ADDRESS_NONE},
                           {"CLAMP_TO_EDGE", CL_ADDRESS_CLAMP_TO_EDGE},
                           {"CLAMP", CL_ADDRESS_CLAMP},
                           {"REPEAT", CL_ADDRESS_REPEAT},
                           {"MIRRORED_REPEAT", CL_ADDRESS_MIRRORED_REPEAT}});
constexpr auto kFilterModes =
    std::to_array<Choice>({{"NEAREST", CL_FILTER_NEAREST}, {"LINEAR", CL_FILTER_LINEAR}});

cl_uint TakeChoice(Words& words, std::string_view keyword, std::span<const Choice> choices) {
  const std::string_view word = words.TakeAfter(keyword);
  std::vector<std::string> names;
  for (const Choice& choice : choices) {
    if (IsKeyword(word, choice.name)) return choice.value;
    names.emplace_back(choice.name);
  }
  throw CaseError(fmt::format("unknown {} {}; {}", keyword, Quoted(word), Suggest(word, names)));
}

// "float4[16]"
void TakeBufferType(Words& words, Argument& argument) {
  const std::string_view word = words.Take("the buffer's type");
  const size_t bracket = word.find('[');
  if (bracket == std::string_view::npos || !word.ends_with(']'))
    throw CaseError(Quoted(word) + " is not a type and a count, such as int[4]");
  argument.type = ParseElementType(word.substr(0, bracket));
  argument.count = ParseUnsigned(word.substr(bracket + 1, word.size() - bracket - 2));
}

// Returns whether the values repeat.
bool TakeContents(Words& words, Argument& argument) {
  if (words.Skip("NULL")) {
    argument.contents = Contents::kNull;
    return false;
  }
  if (words.Skip("random")) {
    argument.contents = Contents::kRandom;
    return false;
  }
  const bool repeats = words.Skip("repeat");
  do {
    argument.values.push_back(ParseScalar(words.Take("a value"), argument.type.scalar));
  } while (!words.empty() && !IsKeyword(words.Peek(), "tolerance") &&
           !words.Peek().starts_with("image_"));
  return repeats;
}

void TakeImageProperties(Words& words, Argument& image) {
  image.shape.type = TakeChoice(words, "image_type", kImageTypes);
  image.shape.region.width = ParseUnsigned(words.TakeAfter("image_width"), UINT32_MAX);
  image.shape.region.height = ParseUnsigned(words.TakeAfter("image_height"), UINT32_MAX);
  image.count = image.shape.region.width * image.shape.region.height;
  image.format.image_channel_order = TakeChoice(words, "image_channel_order", kChannelOrders);
  image.format.image_channel_data_type =
      TakeChoice(words, "image_channel_data_type", kChannelTypes);
  const size_t pixel_size = PixelSize(image.format);
  if (pixel_size == 0) throw CaseError("this channel order does not go with this data type");
  if (pixel_size != image.type.size()) {
    throw CaseError(fmt::format("a pixel of this format has {} bytes, but a {} has {}", pixel_size,
                                image.type.name(), image.type.size()));
  }
  if (image.contents == Contents::kNull) throw CaseError("an image cannot be NULL");
}

SamplerOptions TakeSampler(Words& words) {
  return {.normalized_coordinates = ParseBool(words.TakeAfter("normalized_coords")),
          .addressing = TakeChoice(words, "addressing_mode", kAddressingModes),
          .filter = TakeChoice(words, "filter_mode", kFilterModes)};
}

// A bound of a whole significand is how piglit's tests say that any result is allowed.
uint64_t UlpsForAnything(Scalar scalar) {
  if (scalar == Scalar::kHalf) return uint64_t{1} << 11U;
  return uint64_t{1} << (scalar == Scalar::kFloat ? 24U : 53U);
}

void TakeTolerance(Words& words, Argument& argument) {
  const Scalar scalar = argument.type.scalar;
  const std::string_view bound = words.Take("the tolerance");
  if (!IsFloating(scalar)) {
    if (words.Skip("ulp")) throw CaseError("a tolerance in ulp needs a floating type");
    const uint64_t steps = ParseUnsigned(bound);
    argument.tolerance.abs = static_cast<double>(steps);
  } else if (words.Skip("ulp")) {
    argument.tolerance.ulps = ParseUnsigned(bound);
    argument.matches_anything = argument.tolerance.ulps >= UlpsForAnything(scalar);
  } else {
    argument.tolerance.abs = static_cast<double>(ParseScalar(bound, Scalar::kDouble));
    if (std::isnan(argument.tolerance.abs) || argument.tolerance.abs < 0)
      throw CaseError("a tolerance must be 0 or more");
  }
}

void CheckSize(const Argument& argument, bool repeats) {
  if (argument.count > kMaxArrayBytes / argument.type.size()) {
    throw CaseError(fmt::format("{} elements of {} are past the limit of {} MiB", argument.count,
                                argument.type.name(), kMaxArrayBytes / kMebibyte));
  }
  if (argument.contents == Contents::kNull) return;
  if (argument.count == 0) throw CaseError("there must be at least one element");
  const uint64_t needed = argument.count * argument.type.width;
  if (argument.contents == Contents::kValues && !repeats && argument.values.size() != needed) {
    throw CaseError(fmt::format("{}[{}] takes {} values, not {}", argument.type.name(),
                                argument.count, needed, argument.values.size()));
  }
}

void TakeData(Words& words, Argument& argument) {
  if (words.Skip("buffer")) {
    argument.kind = Kind::kBuffer;
    TakeBufferType(words, argument);
  } else {
    argument.kind = words.Skip("image") ? Kind::kImage : Kind::kValue;
    argument.type = ParseElementType(words.Take("the type"));
  }
  const bool repeats = TakeContents(words, argument);
  if (argument.kind == Kind::kImage) TakeImageProperties(words, argument);
  CheckSize(argument, repeats);
}

}  // namespace

Argument ParseArgument(std::string_view text, Direction direction) {
  Words words(text);
  Argument argument;
  argument.index = static_cast<cl_uint>(ParseUnsigned(words.Take("the index"), kMaxNamedItems - 1));
  if (words.Skip("sampler")) {
    argument.kind = Kind::kSampler;
    argument.sampler = TakeSampler(words);
  } else {
    TakeData(words, argument);
  }
  if (direction == Direction::kOut) {
    if (argument.kind != Kind::kBuffer && argument.kind != Kind::kImage)
      throw CaseError("only a buffer or an image can be an output");
    if (argument.contents != Contents::kValues)
      throw CaseError("an output needs values, not NULL or random");
  }
  if (words.Skip("tolerance")) {
    if (direction == Direction::kIn) throw CaseError("only an output has a tolerance");
    TakeTolerance(words, argument);
  }
  words.ExpectEnd();
  return argument;
}

}  // namespace clrig::internal::golden::piglit
