// The other built-in functions that take a pointer. Where POCL's library does the arithmetic, it
// works on a private copy, so that the access itself is in plain sight.

#include <cstddef>
#include <set>

#include "fakes/engine/llvm/helper/compile/builtin.h"

namespace clrig::internal::helper {
namespace {

// The library's name for the same function, with a last parameter that points to private memory.
std::string OnPrivateMemory(const Builtin& builtin) {
  const std::string& signature = builtin.signature;
  const size_t pointer = signature.rfind('P');
  const size_t pointee = pointer + (signature.substr(pointer).starts_with("PU3AS") ? 6 : 1);
  return "@" + std::string(kLibraryPrefix) +
         LibrarySymbol(builtin.name,
                       signature.substr(0, pointer) + "PU9CLprivate" + signature.substr(pointee));
}

// vloadn and vstoren, and those for halves.
std::string DefineVectorAccess(const Builtin& builtin) {
  const std::string& name = builtin.name;
  const bool loads = name.starts_with("vload");
  if (!loads && !name.starts_with("vstore")) return "";
  Type data = loads ? builtin.result : builtin.parameters.at(0);
  const bool converts = name.find("_half") != std::string::npos;
  const bool is_aligned = name.find("a_half") != std::string::npos;
  const unsigned lanes = LanesOf(data);
  const unsigned step = is_aligned && lanes == 3 ? 4 : lanes;
  const std::string lane = converts ? "i16" : TextOf(LaneOf(data));
  const uint64_t lane_size = converts ? 2 : SizeOf(LaneOf(data));

  std::string declaration;
  std::string body = converts ? "%clrig-halves = alloca <16 x i16>\n" : "";
  body += loads ? "%index = mul i64 %a0, $step\n%at = getelementptr $lane, $t1 %a1, i64 %index\n"
                : "%index = mul i64 %a1, $step\n%at = getelementptr $lane, $t2 %a2, i64 %index\n";
  if (loads) body += "%stored = load $stored, $t1 %at, align $alignment\n";
  if (loads && converts) {
    declaration = "declare " + TextOf(data) + " " + OnPrivateMemory(builtin) + "(i64, ptr)\n";
    body += R"(
  store $stored %stored, ptr %clrig-halves
  %data = call $result $library(i64 0, ptr %clrig-halves)
  ret $result %data)";
  } else if (converts) {
    declaration = "declare void " + OnPrivateMemory(builtin) + "(" + TextOf(data) + ", i64, ptr)\n";
    body += R"(
  call void $library($t0 %a0, i64 0, ptr %clrig-halves)
  %stored = load $stored, ptr %clrig-halves
  store $stored %stored, $t2 %at, align $alignment
  ret void)";
  } else {
    body += loads ? "ret $result %stored" : "store $t0 %a0, $t2 %at, align $alignment\nret void";
  }
  return declaration +
         builtin.Define("alwaysinline",
                        Fill(body, {{"step", step},
                                    {"lane", lane},
                                    {"stored", Repeated(lanes, lane)},
                                    {"alignment", lane_size * (is_aligned ? step : 1)},
                                    {"library", OnPrivateMemory(builtin)}}));
}

// Those like sincos, whose last parameter takes a second result.
std::string DefineTwoResults(const Builtin& builtin) {
  static const std::set<std::string> kSameType = {"fract", "modf", "sincos"};
  static const std::set<std::string> kInteger = {"frexp", "lgamma_r", "remquo"};
  if (!kSameType.contains(builtin.name) && !kInteger.contains(builtin.name)) return "";
  const std::string type = TextOf(builtin.result);
  const bool takes_two = builtin.parameters.size() == 3;
  return "declare " + type + " " + OnPrivateMemory(builtin) + "(" + type +
         (takes_two ? ", " + type : "") + ", ptr)\n" +
         builtin.Define("alwaysinline",
                        Fill(R"(
  %clrig-second = alloca $second
  %first = call $result $library($inputs, ptr %clrig-second)
  %second = load $second, ptr %clrig-second
  store $second %second, $output
  ret $result %first)",
                             {{"second", kSameType.contains(builtin.name)
                                             ? type
                                             : Repeated(LanesOf(builtin.result), "i32")},
                              {"library", OnPrivateMemory(builtin)},
                              {"inputs", takes_two ? "$t0 %a0, $t1 %a1" : "$t0 %a0"},
                              {"output", takes_two ? "$t2 %a2" : "$t1 %a1"}}));
}

}  // namespace

std::string DefineMemoryFunction(const Builtin& builtin) {
  if (builtin.signature.find('P') == std::string::npos) return "";
  if (builtin.name == "prefetch") return builtin.Define("alwaysinline", "ret void");
  return DefineVectorAccess(builtin) + DefineTwoResults(builtin);
}

}  // namespace clrig::internal::helper
