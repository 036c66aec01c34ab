#include "fakes/engine/llvm/access_words.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <utility>

#include "clrig/fakes/engine/llvm/functions/images.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::engine {
namespace {

using helper::SeenFault;

const char* MisuseWords(helper::ImageAccess::Misuse misuse) {
  using enum helper::ImageAccess::Misuse;
  switch (misuse) {
    case kImageType:
      return "a function for another type of image";
    case kChannelType:
      return "a function that does not fit its channel type";
    case kFilteredIntegers:
      return "CLK_FILTER_LINEAR, which is not defined for integers";
    case kIntegerCoordinates:
      return "integer coordinates, and a sampler that is normalized, filters or repeats";
    case kUnnormalizedRepeat:
      return "a sampler that repeats coordinates that are not normalized";
    case kDepthAsColor:
      return "a function for colours, though its order is CL_DEPTH";
    case kNone:
    case kOutside:
      break;
  }
  return "";
}

const char* PastVerbOf(const SeenFault& seen) { return Writes(seen.access) ? "wrote" : "read"; }

std::string PixelOutside(const FaultScene& scene) {
  return InParentheses(scene.seen().details, scene.ImageDimensions());
}

std::pair<KernelFault::Kind, std::string> KindAndMessageOfAccess(const FaultScene& scene) {
  using enum KernelFault::Kind;
  const SeenFault& seen = scene.seen();
  const Argument* const argument = scene.argument();
  const std::string it = std::string("it ") + PastVerbOf(seen);
  const std::string subject = scene.Subject();
  const int64_t offset = scene.Offset();
  const auto at_byte = [&](int64_t byte) {
    return it + " at byte " + std::to_string(byte) + " of " + subject;
  };
  switch (seen.kind) {
    case SeenFault::Kind::kOutside: {
      // The first byte that is outside.
      const int64_t byte =
          seen.offset < 0 ? offset : std::max(offset, static_cast<int64_t>(scene.Size()));
      return {kOutOfBounds, at_byte(byte) + ", which has " + Count(scene.Size(), "byte")};
    }
    case SeenFault::Kind::kBadIndex:
      return {kOutOfBounds, it + " at index " + std::to_string(seen.details[0]) +
                                " of an array of " + std::to_string(seen.details[1]) + " inside " +
                                subject};
    case SeenFault::Kind::kMisaligned:
      return {kMisaligned, at_byte(offset) + ", with a type that must be aligned to " +
                               Count(static_cast<size_t>(seen.details[0]), "byte")};
    case SeenFault::Kind::kReadOnly:
      return {kReadOnlyWritten, argument == nullptr || !argument->read_only
                                    ? at_byte(offset)
                                    : "it wrote CL_MEM_READ_ONLY memory through " + subject};
    case SeenFault::Kind::kWriteOnly:
      return {kWriteOnlyRead, "it read CL_MEM_WRITE_ONLY memory through " + subject};
    case SeenFault::Kind::kAliased:
      return {kRestrictAliased,
              it + " through " + subject + " what it also " + (seen.is_mild ? "read" : "wrote") +
                  " through " +
                  NameArgument(*scene.launch().code, static_cast<size_t>(seen.details[0])) +
                  ", although one of them is restrict"};
    case SeenFault::Kind::kOutsideImage:
      return {kOutOfBounds, it + " pixel " + PixelOutside(scene) + " of " + subject +
                                ", whose size is " +
                                InParentheses(argument->image.extent, scene.ImageDimensions())};
    default:
      return {kImageMismatch,
              it + " " + subject + " with " +
                  MisuseWords(static_cast<helper::ImageAccess::Misuse>(seen.details[0]))};
  }
}

std::string ElementOfAccess(const FaultScene& scene) {
  const SeenFault& seen = scene.seen();
  if (seen.kind == SeenFault::Kind::kOutsideImage)
    return scene.Name() + " at " + PixelOutside(scene);
  if (seen.kind != SeenFault::Kind::kBadIndex) return scene.Element();
  const std::string name = scene.Name();
  return "index " + std::to_string(seen.details[0]) + " in " + (name.empty() ? "an array" : name);
}

KernelFault DescribeAccessToObject(const FaultScene& scene) {
  using enum KernelFault::Kind;
  const SeenFault& seen = scene.seen();
  auto [kind, message] = KindAndMessageOfAccess(scene);
  KernelFault fault = scene.NewFault(kind, std::move(message));
  // With no checker to tell, failing is the only way to say that an access is misaligned.
  fault.fails_launch = kind == kMisaligned ? Writes(seen.access) || !scene.launch().request
                                           : kind == kOutOfBounds && !seen.is_mild;
  fault.element = ElementOfAccess(scene) + ", in work-group " + scene.Id(seen.group);
  return fault;
}

}  // namespace

KernelFault DescribeAccess(const FaultScene& scene) {
  const SeenFault& seen = scene.seen();
  KernelFault fault =
      seen.kind == SeenFault::Kind::kWild
          ? WildAccess(PastVerbOf(seen), static_cast<uint64_t>(seen.offset), scene.launch())
          : DescribeAccessToObject(scene);
  scene.AddSites(fault, seen.lines, Writes(seen.access) ? "written by" : "read by",
                 &seen.work_item);
  return fault;
}

KernelFault WildAccess(const char* verb, uint64_t address, const Launch& launch) {
  if (const std::optional<helper::AddressSpace> space = helper::SpaceOfMiscast(address)) {
    const std::string name = NameOfSpace(*space);
    return {.kind = KernelFault::Kind::kFailed,
            .message = std::string("it ") + verb +
                       " through a generic pointer that it had cast to " + name +
                       ", but that points to other memory",
            .fix = "keep the pointer generic, or use to_" + name + " and test its result"};
  }
  std::array<char, 16> digits{};
  std::string text =
      std::string("it ") + verb + " at address 0x" +
      std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), address, 16).ptr) +
      ", which is in none of its arguments";
  const KernelCode& code = *launch.code;
  for (size_t i = 0; i < code.parameters.size(); ++i) {
    if (code.parameters[i].kind == KernelParameter::Kind::kGlobal &&
        launch.arguments[i].storage == nullptr)
      text.append("; ").append(NameArgument(code, i)).append(" is null");
  }
  return {KernelFault::Kind::kFailed, text};
}

}  // namespace clrig::internal::engine
