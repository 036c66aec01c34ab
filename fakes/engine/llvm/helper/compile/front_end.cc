#include "fakes/engine/llvm/helper/compile/front_end.h"

#include <algorithm>
#include <array>
#include <memory>
#include <sstream>
#include <utility>
#include <vector>

#include "fakes/engine/llvm/helper/compile/builtin_names.h"
#include "fakes/engine/llvm/helper/compile/clang.h"
#include "fakes/engine/llvm/helper/compile/toolchain.h"

namespace clrig::internal::helper {
namespace {

// What the engine can serve. The source sees only the macros of its device, which its prelude has.
constexpr std::array kServedExtensions = {"cl_khr_byte_addressable_store",
                                          "cl_khr_global_int32_base_atomics",
                                          "cl_khr_global_int32_extended_atomics",
                                          "cl_khr_local_int32_base_atomics",
                                          "cl_khr_local_int32_extended_atomics",
                                          "cl_khr_int64_base_atomics",
                                          "cl_khr_int64_extended_atomics",
                                          "cl_khr_3d_image_writes",
                                          "cl_khr_fp64"};
constexpr std::array kServedFeatures = {"__opencl_c_3d_image_writes",
                                        "__opencl_c_atomic_order_acq_rel",
                                        "__opencl_c_atomic_order_seq_cst",
                                        "__opencl_c_atomic_scope_device",
                                        "__opencl_c_atomic_scope_all_devices",
                                        "__opencl_c_fp64",
                                        "__opencl_c_images",
                                        "__opencl_c_int64",
                                        "__opencl_c_read_write_images"};

// The first would change what clang emits for no gain. The second takes effect in the launch.
constexpr std::array<std::string_view, 2> kIgnoredFlags = {"-cl-opt-disable",
                                                           "-cl-denorms-are-zero"};

std::string WholeSource(const engine::Unit& unit) {
  std::string text = "#undef __IMAGE_SUPPORT__\n#undef __OPENCL_VERSION__\n";
  for (const char* const name : kServedExtensions) text.append("#undef ").append(name) += '\n';
  for (const char* const name : kServedFeatures) text.append("#undef ").append(name) += '\n';
  return text + "#line 1 \"<options>\"\n" + unit.prelude + "#line 1 \"<source>\"\n" + unit.text +
         "\n";
}

// SPIR's target passes every type as it is, and keeps address spaces apart.
std::vector<std::string> TargetFlags(const engine::Unit& unit) {
  std::vector<std::string> flags = {"-triple",         "spir64",        "-x",       "cl",
                                    "-U__SPIR__",      "-U__SPIR64__",  "-U__SPIR", "-U__SPIR64",
                                    "-nostdsysteminc", "-ferror-limit", "20"};
  const bool has_features = unit.flags.find("-cl-std=CL3") != std::string::npos;
  std::string extensions = "-cl-ext=-all";
  for (const char* const name : kServedExtensions) extensions.append(",+") += name;
  for (const char* const name : kServedFeatures) {
    extensions.append(",+") += name;
    // Clang leaves some of these macros to its header.
    if (has_features) flags.push_back(std::string("-D") + name + "=1");
  }
  flags.push_back(extensions);
  std::istringstream words(unit.flags);
  for (std::string word; words >> word;) {
    if (std::ranges::count(kIgnoredFlags, word) == 0) flags.push_back(word);
  }
  if (!unit.directory.empty()) flags.emplace_back("-I.");
  return flags;
}

Translation RunClang(const std::vector<std::string>& flags, const engine::Unit& unit) {
  // A program that has needed the compiler once is likely to need it again.
  static std::unique_ptr<Clang> spare;
  const std::unique_ptr<Clang> clang = spare && unit.directory.empty()
                                           ? std::move(spare)
                                           : std::make_unique<Clang>(unit.directory, unit.headers);
  if (!spare) spare = std::make_unique<Clang>();
  Clang::Result result = clang->Run(flags, WholeSource(unit));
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

}  // namespace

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
  std::vector<std::string> flags = TargetFlags(unit);
  // Without -O1, clang would drop the bodies of `inline` functions.
  flags.insert(flags.end(), {"-emit-llvm", "-O1", "-disable-llvm-passes", "-disable-llvm-verifier",
                             "-disable-free", "-relaxed-aliasing", "-no-enable-noundef-analysis",
                             "-fno-finite-loops", "-fforce-enable-int128", "-fno-gnu-inline-asm",
                             "-finclude-default-header", "-cl-kernel-arg-info",
                             "-debug-info-kind=limited", "-fdebug-compilation-dir=."});
  constexpr int kFirstWithoutVec3Flag = 20;
  if (Toolchain::Get().clang_version < kFirstWithoutVec3Flag)
    flags.emplace_back("-fpreserve-vec3-type");

  // Clang's table of built-in functions is many times as quick as its header. But it lacks those of
  // an extension that the device does not list, which real compilers accept, and a function of the
  // program's hides all of the same name.
  flags.emplace_back("-fdeclare-opencl-builtins");
  Translation result = RunClang(flags, unit);
  flags.pop_back();
  if (!result.ir || DefinesBuiltinName(*result.ir)) result = RunClang(flags, unit);
  if (result.ir) result.ir = WithoutVariableNotes(WithPlainPointers(*result.ir));
  return result;
}

}  // namespace clrig::internal::helper
