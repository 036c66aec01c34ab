#include "fakes/engine/llvm/helper/compile/front_end.h"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "clrig/fakes/base/words.h"
#include "fakes/engine/llvm/helper/compile/builtin_names.h"
#include "fakes/engine/llvm/helper/compile/clang.h"
#include "fakes/engine/llvm/helper/compile/toolchain.h"

namespace clrig::internal::helper {
namespace {

using engine::kLanguageFeatures;
using engine::LanguageFeature;

// The names of those that the compiler is to lack.
using Features = std::set<std::string, std::less<>>;

constexpr std::string_view kGenericPointers = "__opencl_c_generic_address_space";

// The first would change what clang emits for no gain. The second takes effect in the launch.
constexpr std::array<std::string_view, 2> kIgnoredFlags = {"-cl-opt-disable",
                                                           "-cl-denorms-are-zero"};

Features FeaturesAfter(std::string_view flag, const engine::Unit& unit) {
  Features features;
  for (const std::string& word : Split(unit.flags)) {
    if (word.starts_with(flag)) features.insert(word.substr(flag.size()));
  }
  return features;
}

// The source sees only the macros of its device, which its prelude has.
std::string WholeSource(const engine::Unit& unit, const Features& absent) {
  std::string text = "#undef __IMAGE_SUPPORT__\n#undef __OPENCL_VERSION__\n";
  // The header of clang 15 lacks it.
  text += "#if __OPENCL_C_VERSION__ >= 200\n#define CLK_UNORM_INT_101010_2 0x10E0\n#endif\n";
  std::set<std::string> blocked;
  for (const LanguageFeature& feature : kLanguageFeatures) {
    for (const std::string_view name : {feature.name, feature.twin}) {
      if (!name.empty()) text.append("#undef ").append(name) += '\n';
    }
    if (!absent.contains(feature.name)) continue;
    for (const std::string& type : Split(feature.types)) {
      if (blocked.insert(type).second)
        text += "#define " + type + ' ' + type + "_needs_" + std::string(feature.name) + '\n';
    }
  }
  return text + "#line 1 \"<options>\"\n" + unit.prelude + "#line 1 \"<source>\"\n" + unit.text +
         "\n";
}

std::vector<std::string> FeatureFlags(const engine::Unit& unit, const Features& absent) {
  const bool has_feature_macros = unit.flags.find("-cl-std=CL3") != std::string::npos;
  std::vector<std::string> flags = {"-cl-ext=-all"};
  for (const LanguageFeature& feature : kLanguageFeatures) {
    for (const std::string_view name : {feature.name, feature.twin}) {
      if (name.empty() || absent.contains(feature.name)) continue;
      flags.front().append(",+") += name;
      // Clang leaves some of these macros to its header.
      if (has_feature_macros || name.starts_with("cl_"))
        flags.push_back("-D" + std::string(name) + "=1");
    }
  }
  return flags;
}

// SPIR's target passes every type as it is, and keeps address spaces apart.
std::vector<std::string> TargetFlags(const engine::Unit& unit, const Features& absent) {
  std::vector<std::string> flags = {"-triple",         "spir64",        "-x",       "cl",
                                    "-U__SPIR__",      "-U__SPIR64__",  "-U__SPIR", "-U__SPIR64",
                                    "-nostdsysteminc", "-ferror-limit", "20"};
  std::ranges::move(FeatureFlags(unit, absent), std::back_inserter(flags));
  for (std::string& word : Split(unit.flags)) {
    if (std::ranges::count(kIgnoredFlags, word) == 0 && !word.starts_with("-clrig-"))
      flags.push_back(std::move(word));
  }
  if (!unit.directory.empty()) flags.emplace_back("-I.");
  // Without -O1, clang would drop the bodies of `inline` functions.
  flags.insert(flags.end(), {"-emit-llvm", "-O1", "-disable-llvm-passes", "-disable-llvm-verifier",
                             "-disable-free", "-relaxed-aliasing", "-no-enable-noundef-analysis",
                             "-fno-finite-loops", "-fforce-enable-int128", "-fno-gnu-inline-asm",
                             "-finclude-default-header", "-cl-kernel-arg-info",
                             "-debug-info-kind=limited", "-fdebug-compilation-dir=."});
  constexpr int kFirstWithoutVec3Flag = 20;
  if (Toolchain::Get().clang_version < kFirstWithoutVec3Flag)
    flags.emplace_back("-fpreserve-vec3-type");
  return flags;
}

Translation RunClang(const engine::Unit& unit, const Features& absent, const char* flag = nullptr) {
  // A program that has needed the compiler once is likely to need it again.
  static std::unique_ptr<Clang> spare;
  const std::unique_ptr<Clang> clang = spare && unit.directory.empty()
                                           ? std::move(spare)
                                           : std::make_unique<Clang>(unit.directory, unit.headers);
  if (!spare) spare = std::make_unique<Clang>();
  std::vector<std::string> flags = TargetFlags(unit, absent);
  if (flag != nullptr) flags.emplace_back(flag);
  Clang::Result result = clang->Run(flags, WholeSource(unit, absent));
  if (!result.succeeded) return {std::nullopt, std::move(result.log)};
  return {std::move(result.output), std::move(result.log)};
}

// From version 17, images, samplers and events have types that only SPIR-V's back end knows. In a
// string, the quote would be escaped.
std::string WithPlainPointers(std::string_view ir) {
  constexpr std::string_view kOpening = "target(\"spirv.";
  std::string plain;
  for (size_t at = 0; (at = ir.find(kOpening)) != std::string_view::npos;) {
    plain.append(ir.substr(0, at)) += "ptr";
    ir.remove_prefix(ir.find(')', at) + 1);
  }
  return plain += ir;
}

bool DefinesBuiltinName(std::string_view ir) {
  for (size_t at = 0; (at = ir.find("\ndefine ", at)) != std::string_view::npos;) {
    at = ir.find('@', at) + 1;
    if (MayNameBuiltin(SplitSymbol(ir.substr(at, ir.find('(', at) - at)).first)) return true;
  }
  return false;
}

// These take names, or change the meaning of a source that does not use them.
bool MayClash(std::string_view feature) {
  return feature == kGenericPointers || feature == "cl_khr_fp16" ||
         feature == "__opencl_c_program_scope_global_variables" ||
         feature.find("group") != std::string_view::npos;
}

Features RefusedIn(const engine::Unit& unit) {
  Features refused = FeaturesAfter(engine::kRefusedFlag, unit);
  if (unit.flags.find(engine::kKnowsFeaturesFlag) != std::string::npos) return refused;
  for (const LanguageFeature& feature : kLanguageFeatures) {
    if (MayClash(feature.name)) refused.emplace(feature.name);
  }
  return refused;
}

// Clang's table of built-in functions is many times as quick as its header. But it goes by the
// source's macros, and a function of the program's hides all of the same name.
Translation TranslateWithout(const Features& absent, const engine::Unit& unit) {
  Translation result = RunClang(unit, absent, "-fdeclare-opencl-builtins");
  return result.ir && !DefinesBuiltinName(*result.ir) ? result : RunClang(unit, absent);
}

// For a source that does not compile without the unlisted features. It needs each one without which
// it does not compile, which only the compiler can tell exactly.
Translation TranslateWithUnlisted(const Features& unlisted, Features absent,
                                  const engine::Unit& unit) {
  Translation result = RunClang(unit, absent);
  if (!result.ir) {
    std::ranges::copy_if(unlisted, std::inserter(absent, absent.end()), MayClash);
    Translation modest = RunClang(unit, absent);
    if (!modest.ir) return result;
    result = std::move(modest);
  }
  for (const std::string& feature : unlisted) {
    if (!absent.insert(feature).second) continue;
    if (Translation without = RunClang(unit, absent); without.ir) {
      result.ir = std::move(without.ir);
    } else {
      absent.erase(feature);
      result.unlisted.push_back({feature, std::move(without.log)});
    }
  }
  return result;
}

Translation TranslateWithLeastFeatures(const engine::Unit& unit) {
  const Features refused = RefusedIn(unit);
  const Features unlisted = FeaturesAfter(engine::kUnlistedFlag, unit);
  Features absent = refused;
  absent.insert(unlisted.begin(), unlisted.end());
  Translation result = TranslateWithout(absent, unit);
  if (!result.ir && !unlisted.empty()) result = TranslateWithUnlisted(unlisted, refused, unit);

  // In OpenCL C 2.0 a plain pointer is generic, also in a source that would compile otherwise.
  const bool is_of_2 = unit.prelude.find("#define __OPENCL_C_VERSION__ 200") != std::string::npos;
  if (!result.ir || !is_of_2 || !unlisted.contains(kGenericPointers) ||
      HasUsedUnlistedGenericPointers(result))
    return result;
  absent.erase(std::string(kGenericPointers));
  for (const engine::UnlistedUse& use : result.unlisted) absent.erase(use.feature);
  Translation generic = TranslateWithout(absent, unit);
  generic.unlisted = std::move(result.unlisted);
  return generic;
}

}  // namespace

bool HasUsedUnlistedGenericPointers(const Translation& translation) {
  return std::ranges::count(translation.unlisted, kGenericPointers, &engine::UnlistedUse::feature) >
         0;
}

void GrantGenericPointers(engine::Unit& unit) {
  unit.flags =
      Replaced(unit.flags, std::string(engine::kUnlistedFlag).append(kGenericPointers), "");
}

std::string WithoutVariableNotes(std::string_view ir) {
  std::string rest;
  while (!ir.empty()) {
    const std::string_view line = ir.substr(0, std::min(ir.find('\n'), ir.size() - 1) + 1);
    if (!line.starts_with("  call void @llvm.dbg.") && !line.starts_with("    #dbg_")) rest += line;
    ir.remove_prefix(line.size());
  }
  return rest;
}

Translation Translate(const engine::Unit& unit) {
  Translation result = TranslateWithLeastFeatures(unit);
  if (result.ir) result.ir = WithoutVariableNotes(WithPlainPointers(*result.ir));
  return result;
}

}  // namespace clrig::internal::helper
