#include "fakes/engine/fpga/likeness.h"

#include <algorithm>
#include <optional>
#include <set>

#include "clrig/fakes/base/words.h"
#include "clrig/runtime/internal/check.h"
#include "clrig/runtime/internal/text.h"
#include "clrig/runtime/opencl.h"
#include "fakes/engine/fpga/connectivity.h"

namespace clrig::internal::engine {
namespace {

using ArgumentKind = BitstreamArgument::Kind;

std::string InEach(const std::string& of_bitstream, const std::string& of_stand_in) {
  return of_bitstream + " in the bitstream, and " + of_stand_in + " in the stand-in";
}

BitstreamArgument AsArgument(const ParameterInfo& parameter) {
  ArgumentKind kind = parameter.is_stream ? ArgumentKind::kStream : ArgumentKind::kValue;
  if (parameter.address != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    kind = parameter.address == CL_KERNEL_ARG_ADDRESS_LOCAL ? ArgumentKind::kLocal
                                                            : ArgumentKind::kGlobal;
  }
  return {parameter.name, parameter.type_name, kind, parameter.size};
}

std::string KindInWords(ArgumentKind kind) {
  if (kind == ArgumentKind::kValue) return "a value";
  if (kind == ArgumentKind::kLocal) return "local memory";
  return kind == ArgumentKind::kStream ? "a stream" : "a buffer";
}

// Nothing for a type that is not the language's own, which may be either.
std::optional<bool> IsFloating(const std::string& type_name) {
  const std::vector<std::string> words = Split(type_name);
  if (words.empty()) return std::nullopt;
  if (HasWord("half float double", words.back())) return true;
  if (HasWord("char uchar short ushort int uint unsigned long ulong", words.back())) return false;
  return std::nullopt;
}

// Empty if a host would set them alike.
std::string DifferenceOf(const BitstreamArgument& real, const BitstreamArgument& own) {
  if (KindInWords(real.kind) != KindInWords(own.kind))
    return "is " + InEach(KindInWords(real.kind), KindInWords(own.kind));
  if (real.kind != ArgumentKind::kValue) return "";
  if (real.size != 0 && own.size != 0 && real.size != own.size)
    return "has " + InEach(Count(real.size, "byte"), std::to_string(own.size));
  const std::optional<bool> real_floats = IsFloating(real.type_name);
  const std::optional<bool> own_floats = IsFloating(own.type_name);
  if (real_floats.has_value() && own_floats.has_value() && real_floats != own_floats)
    return "is " + InEach(real.type_name, own.type_name);
  return "";
}

void CompareArguments(const BitstreamKernel& real, const KernelInfo& own, Likeness& likeness) {
  const std::string kernel = "kernel " + Quote(real.name);
  if (real.arguments.size() != own.parameters.size()) {
    likeness.differences.push_back(
        kernel + " has " +
        InEach(Count(real.arguments.size(), "argument"), std::to_string(own.parameters.size())));
    return;
  }
  for (size_t i = 0; i < real.arguments.size(); ++i) {
    const std::string& name = real.arguments[i].name;
    const std::string subject =
        "argument " + std::to_string(i) + " (" + Quote(name) + ") of " + kernel + " ";
    const auto has_name = [&name](const ParameterInfo& each) { return IsVitisNameOf(name, each); };
    const auto namesake = std::ranges::find_if(own.parameters, has_name);
    const std::string difference = DifferenceOf(real.arguments[i], AsArgument(own.parameters[i]));
    if (!difference.empty()) {
      likeness.differences.push_back(subject + difference);
    } else if (namesake == own.parameters.end()) {
      likeness.notes.push_back(subject + "is named " + Quote(own.parameters[i].name) +
                               " in the stand-in");
    } else if (!has_name(own.parameters[i])) {
      likeness.differences.push_back(subject + "is argument " +
                                     std::to_string(namesake - own.parameters.begin()) +
                                     " in the stand-in");
    }
  }
}

void CompareUnits(const BitstreamKernel& real, const Design& design, Likeness& likeness) {
  std::vector<std::string> units;
  for (const ComputeUnit& unit : design.units) {
    if (unit.kernel == real.name) units.push_back(unit.name);
  }
  if (real.units.empty() ||
      std::set(units.begin(), units.end()) == std::set(real.units.begin(), real.units.end()))
    return;
  likeness.notes.push_back("the compute units of kernel " + Quote(real.name) + " are " +
                           InEach(Join(real.units, " "), Join(units, " ")) +
                           "; give clrig compile the --config that v++ had");
}

}  // namespace

Likeness CompareWithBitstream(const ProgramImage& stand_in,
                              const std::vector<BitstreamKernel>& bitstream) {
  if (bitstream.empty()) return {{}, {"the xclbin lists no kernel, so none was compared"}};
  Likeness likeness;
  for (const BitstreamKernel& real : bitstream) {
    const auto own = std::ranges::find(stand_in.kernels, real.name, &KernelInfo::name);
    if (own == stand_in.kernels.end()) {
      likeness.differences.push_back("kernel " + Quote(real.name) + " is only in the bitstream");
      continue;
    }
    CompareArguments(real, *own, likeness);
    if (stand_in.design) CompareUnits(real, *stand_in.design, likeness);
  }
  for (const KernelInfo& own : stand_in.kernels) {
    if (std::ranges::count(bitstream, own.name, &BitstreamKernel::name) == 0)
      likeness.differences.push_back("kernel " + Quote(own.name) + " is only in the stand-in");
  }
  return likeness;
}

}  // namespace clrig::internal::engine
