#include "fakes/engine/llvm/helper/value_sizes.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "clrig/fakes/base/codec.h"

namespace clrig::internal::helper {
namespace {

// Stands for a size in the compiler's answers. No argument is this large.
constexpr uint64_t kSampler = 1'000'000'007;

// 0 unless the type is a built-in scalar or vector.
uint64_t BuiltInSize(std::string_view name) {
  if (name.starts_with('u')) name.remove_prefix(1);
  const size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  static const std::map<std::string_view, uint64_t> scalars = {
      {"char", 1}, {"short", 2}, {"half", 2}, {"int", 4}, {"float", 4}, {"long", 8}, {"double", 8}};
  static const std::map<std::string_view, uint64_t> widths = {{"", 1},  {"2", 2}, {"3", 4},
                                                              {"4", 4}, {"8", 8}, {"16", 16}};
  const auto scalar = scalars.find(name.substr(0, digits));
  const auto width = widths.find(name.substr(digits));
  return scalar == scalars.end() || width == widths.end() ? 0 : scalar->second * width->second;
}

// For each type, a line whose error message spells out its size: a build that fails is far quicker
// than one that runs.
std::string Questions(const std::set<std::string>& types) {
  std::ostringstream text;
  size_t index = 0;
  for (const std::string& type : types) {
    // The type's name may have become a macro further down.
    text << "\n#undef " << type.substr(type.rfind(' ') + 1) << "\n#line 1 \"clrig-size-" << index
         << "\"\n"
         << "void clrig_size_" << index << "(void) { char (*clrig_p)[sizeof(" << type
         << ")] = 1.0f; }\n"
         << "void clrig_sampler_" << index
         << "(void) { char (*clrig_p)[__builtin_types_compatible_p(" << type << ", sampler_t) ? "
         << kSampler << " : -1] = 1.0f; }\n";
    ++index;
  }
  return text.str();
}

std::string Ask(const Compiler& compiler, const Unit& unit, const std::string& cache_folder) {
  // What a unit reads from other files may change without its own text doing so.
  const bool is_cacheable = unit.directory.empty();
  const std::string path =
      cache_folder + "/clrig-sizes-" + std::to_string(std::hash<std::string>()(Encoded(unit)));
  std::string log;
  if (is_cacheable && std::getline(std::ifstream(path), log, '\0')) return log;
  compiler.Compile(unit, /*link=*/false, log);
  if (is_cacheable) {
    const std::string draft = path + "." + std::to_string(getpid());
    const bool written = !(std::ofstream(draft) << log << std::flush).fail();
    if (!written || std::rename(draft.c_str(), path.c_str()) != 0) unlink(draft.c_str());
  }
  return log;
}

// The types that the unit does not know are left out.
std::map<std::string, uint64_t> Measure(const Compiler& compiler, Unit unit,
                                        const std::set<std::string>& types,
                                        const std::string& cache_folder) {
  unit.text += Questions(types);
  const std::string log = Ask(compiler, unit, cache_folder);
  std::map<std::string, uint64_t> sizes;
  size_t index = 0;
  for (const std::string& type : types) {
    const std::string place = "clrig-size-" + std::to_string(index++) + ":";
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
      const size_t bound = line.find(")[");
      if (line.find(place) == std::string::npos || bound == std::string::npos) continue;
      sizes[type] = std::max<uint64_t>(sizes[type], std::strtoull(&line[bound + 2], nullptr, 10));
    }
  }
  return sizes;
}

bool IsValue(const ParameterInfo& parameter) {
  return parameter.address == CL_KERNEL_ARG_ADDRESS_PRIVATE && !parameter.is_sampler;
}

// Linked units may each mean their own type by one name. Where those that mention the kernel
// disagree, the size stays unknown.
uint64_t AgreedSize(const std::vector<Unit>& units,
                    const std::vector<std::map<std::string, uint64_t>>& answers,
                    const std::string& kernel, const std::string& type) {
  std::set<uint64_t> all;
  std::set<uint64_t> mentioning;
  for (size_t i = 0; i < units.size(); ++i) {
    const auto answer = answers[i].find(type);
    if (answer == answers[i].end()) continue;
    all.insert(answer->second);
    if (units[i].text.find(kernel) != std::string::npos) mentioning.insert(answer->second);
  }
  if (all.size() == 1) return *all.begin();
  return mentioning.size() == 1 ? *mentioning.begin() : 0;
}

}  // namespace

void MeasureValues(const Compiler& compiler, const std::vector<Unit>& units,
                   const std::string& cache_folder, std::vector<KernelInfo>& kernels) {
  std::set<std::string> types;
  for (KernelInfo& kernel : kernels) {
    for (ParameterInfo& parameter : kernel.parameters) {
      if (!IsValue(parameter)) continue;
      parameter.size = BuiltInSize(parameter.type_name);
      // A struct without a name is called "struct (unnamed at ...)".
      if (parameter.size == 0 && parameter.type_name.find('(') == std::string::npos)
        types.insert(parameter.type_name);
    }
  }
  if (types.empty()) return;

  std::vector<std::map<std::string, uint64_t>> answers;
  answers.reserve(units.size());
  for (const Unit& unit : units) answers.push_back(Measure(compiler, unit, types, cache_folder));
  for (KernelInfo& kernel : kernels) {
    for (ParameterInfo& parameter : kernel.parameters) {
      if (!IsValue(parameter) || parameter.size != 0) continue;
      parameter.size = AgreedSize(units, answers, kernel.name, parameter.type_name);
      parameter.is_sampler = parameter.size == kSampler;
    }
  }
}

}  // namespace clrig::internal::helper
