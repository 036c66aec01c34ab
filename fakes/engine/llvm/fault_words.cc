#include "fakes/engine/llvm/fault_words.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <string>
#include <tuple>

#include "clrig/fakes/engine/llvm/functions/images.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::engine {
namespace {

using helper::SeenFault;

template <class Numbers>
std::string InParentheses(const Numbers& numbers, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += (i == 0 ? "(" : ", ") + std::to_string(numbers[i]);
  return text + ")";
}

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
    case kNone:
    case kOutside:
      break;
  }
  return "";
}

class FaultWriter {
 public:
  FaultWriter(const SeenFault& seen, const Launch& launch)
      : seen_(seen),
        launch_(launch),
        argument_(seen.argument ? &launch.arguments.at(*seen.argument) : nullptr),
        verb_(Writes(seen.access) ? "wrote" : "read") {}

  KernelFault Write(SourceLines& lines) const {
    KernelFault fault = KindAndMessage();
    fault.severity = seen_.is_mild ? Severity::kWarning : Severity::kError;
    fault.fails_launch = Fails(fault.kind);
    if (seen_.kind != SeenFault::Kind::kWild) {
      fault.argument = seen_.argument;
      fault.element = Element() + ", in work-group " + InParentheses(seen_.group, dimensions());
    }
    const auto offset = static_cast<size_t>(seen_.offset);
    if (argument_ != nullptr && argument_->image_type == 0 && offset < argument_->memory.size())
      fault.bytes = {offset, std::min(offset + seen_.size, argument_->memory.size())};
    for (const helper::SourceLine& line : seen_.lines) {
      Finding::Site site{launch_.code->name, line.file == report::kStringSource ? "" : line.file,
                         static_cast<int>(line.line), lines.TextOf(line), "called from"};
      if (fault.sites.empty()) {
        site.role = Writes(seen_.access) ? "written by" : "read by";
        site.work_item.assign(seen_.work_item.begin(), seen_.work_item.begin() + dimensions());
      }
      fault.sites.push_back(std::move(site));
    }
    return fault;
  }

 private:
  size_t dimensions() const { return launch_.range.dimensions(); }

  bool Fails(KernelFault::Kind kind) const {
    using enum KernelFault::Kind;
    // With no checker to tell, failing is the only way to say it.
    if (kind == kMisaligned) return Writes(seen_.access) || !launch_.request;
    return !seen_.is_mild && (kind == kOutOfBounds || kind == kFailed);
  }

  // An argument's bytes count from where it points.
  int64_t Offset() const {
    const bool has_memory = argument_ != nullptr && argument_->storage != nullptr;
    return seen_.offset - (has_memory ? argument_->bytes.data() - argument_->memory.data() : 0);
  }

  uint64_t Size() const {
    if (argument_ == nullptr) return seen_.variable->size;
    return argument_->local_bytes != 0 ? argument_->local_bytes : argument_->bytes.size();
  }

  std::string Subject() const {
    if (argument_ != nullptr) return NameArgument(*launch_.code, *seen_.argument);
    constexpr std::array kSpaces = {"private", "global", "constant", "local"};
    const std::string space = kSpaces.at(static_cast<size_t>(seen_.variable->space));
    return seen_.variable->name.empty() ? "an unnamed " + space + " object"
                                        : space + " variable \"" + seen_.variable->name + '"';
  }

  std::string Element() const {
    const std::vector<std::string>& names = launch_.code->options.argument_names;
    std::string text = argument_ == nullptr             ? seen_.variable->name
                       : *seen_.argument < names.size() ? names[*seen_.argument]
                                                        : "";
    if (argument_ != nullptr && argument_->image_type != 0)
      return seen_.kind == SeenFault::Kind::kOutsideImage ? text + " at " + Pixel() : text;
    if (text.empty()) text = "element ";
    std::vector<uint64_t> strides = {seen_.element_size};
    if (argument_ == nullptr && !seen_.variable->strides.empty()) strides = seen_.variable->strides;
    if (seen_.kind == SeenFault::Kind::kBadIndex)
      return "index " + std::to_string(seen_.details[0]) + " in " + text;
    if (argument_ == nullptr && seen_.variable->strides.empty() && seen_.element_size == Size())
      return text + " at byte " + std::to_string(Offset());
    int64_t rest = Offset();
    for (const uint64_t each : strides) {
      const auto stride = static_cast<int64_t>(std::max<uint64_t>(each, 1));
      const int64_t index = rest / stride - (rest % stride < 0 ? 1 : 0);
      text += "[" + std::to_string(index) + "]";
      rest -= index * stride;
    }
    return text;
  }

  size_t ImageDimensions() const {
    const cl_mem_object_type type = argument_->image_type;
    if (type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY) return 3;
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 1;
  }

  std::string Pixel() const { return InParentheses(seen_.details, ImageDimensions()); }

  KernelFault KindAndMessage() const {
    using enum KernelFault::Kind;
    const std::string it = std::string("it ") + verb_;
    const auto at_byte = [&](int64_t byte) {
      return it + " at byte " + std::to_string(byte) + " of " + Subject();
    };
    switch (seen_.kind) {
      case SeenFault::Kind::kOutside: {
        // The first byte that is outside.
        const int64_t byte =
            seen_.offset < 0 ? Offset() : std::max(Offset(), static_cast<int64_t>(Size()));
        return {kOutOfBounds, at_byte(byte) + ", which has " + Count(Size(), "byte")};
      }
      case SeenFault::Kind::kWild:
        return WildAccess(verb_, static_cast<uint64_t>(seen_.offset), launch_);
      case SeenFault::Kind::kBadIndex:
        return {kOutOfBounds, it + " at index " + std::to_string(seen_.details[0]) +
                                  " of an array of " + std::to_string(seen_.details[1]) +
                                  " inside " + Subject()};
      case SeenFault::Kind::kMisaligned:
        return {kMisaligned, at_byte(Offset()) + ", with a type that must be aligned to " +
                                 Count(static_cast<size_t>(seen_.details[0]), "byte")};
      case SeenFault::Kind::kReadOnly:
        return {kReadOnlyWritten, argument_ == nullptr || !argument_->read_only
                                      ? at_byte(Offset())
                                      : "it wrote CL_MEM_READ_ONLY memory through " + Subject()};
      case SeenFault::Kind::kWriteOnly:
        return {kWriteOnlyRead, "it read CL_MEM_WRITE_ONLY memory through " + Subject()};
      case SeenFault::Kind::kAliased:
        return {kRestrictAliased,
                it + " through " + Subject() + " what it also " +
                    (seen_.is_mild ? "read" : "wrote") + " through " +
                    NameArgument(*launch_.code, static_cast<size_t>(seen_.details[0])) +
                    ", although one of them is restrict"};
      case SeenFault::Kind::kOutsideImage:
        return {kOutOfBounds, it + " pixel " + Pixel() + " of " + Subject() + ", whose size is " +
                                  InParentheses(argument_->image.extent, ImageDimensions())};
      default:
        break;
    }
    return {kImageMismatch,
            it + " " + Subject() + " with " +
                MisuseWords(static_cast<helper::ImageAccess::Misuse>(seen_.details[0]))};
  }

  const SeenFault& seen_;
  const Launch& launch_;
  const Argument* const argument_;
  const char* const verb_;
};

// What tells one finding from another.
auto KeyOf(const SeenFault& fault) {
  const helper::SourceLine line = fault.lines.empty() ? helper::SourceLine() : fault.lines.front();
  const bool is_index = fault.kind == SeenFault::Kind::kBadIndex;
  std::optional<uint64_t> argument = fault.argument;
  if (fault.kind == SeenFault::Kind::kAliased)
    argument = std::min<uint64_t>(*argument, fault.details[0]);
  return std::tuple(is_index ? SeenFault::Kind::kOutside : fault.kind, line.unit, line.file,
                    line.line, argument, fault.variable ? fault.variable->name : "");
}

int GravityOf(const SeenFault& fault) {
  return (fault.is_mild ? 0 : 2) + (Writes(fault.access) ? 1 : 0);
}

}  // namespace

std::vector<KernelFault> DescribeFaults(std::span<const SeenFault> seen, const Launch& launch,
                                        SourceLines& lines) {
  std::vector<const SeenFault*> chosen;
  std::map<decltype(KeyOf(seen[0])), size_t> places;
  for (const SeenFault& fault : seen) {
    const auto [place, is_new] = places.try_emplace(KeyOf(fault), chosen.size());
    if (is_new) chosen.push_back(&fault);
    if (GravityOf(fault) > GravityOf(*chosen[place->second])) chosen[place->second] = &fault;
  }
  std::vector<KernelFault> faults;
  for (const SeenFault* const each : chosen) {
    SeenFault fault = *each;
    if (fault.variable) fault.variable->name = lines.NameInSource(fault.variable->name);
    faults.push_back(FaultWriter(fault, launch).Write(lines));
  }
  if (!launch.request)
    std::erase_if(faults, [](const KernelFault& each) { return !each.fails_launch; });
  return faults;
}

KernelFault WildAccess(const char* verb, uint64_t address, const Launch& launch) {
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
