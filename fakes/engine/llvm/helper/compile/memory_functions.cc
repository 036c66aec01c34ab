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

// Those like sincos, whose last parameter takes a second result. Halves go through floats.
std::string DefineTwoResults(const Builtin& builtin) {
  static const std::set<std::string> kSameType = {"fract", "modf", "sincos"};
  static const std::set<std::string> kInteger = {"frexp", "lgamma_r", "remquo"};
  const bool is_same = kSameType.contains(builtin.name);
  if (!is_same && !kInteger.contains(builtin.name)) return "";
  const unsigned lanes = LanesOf(builtin.result);
  const bool has_halves = KindOf(LaneOf(builtin.result)) == TypeKind::kHalf;
  Builtin wide = builtin;
  for (size_t at = 0; (at = wide.signature.find("Dh")) != std::string::npos;)
    wide.signature.replace(at, 2, "f");
  const std::string type = has_halves ? Repeated(lanes, "float") : TextOf(builtin.result);
  const bool takes_two = builtin.parameters.size() == 3;

  std::string body = "%clrig-second = alloca $second\n%x = $extend $t0 %a0 to $wide\n";
  if (takes_two) body += "%y = $extend $t1 %a1 to $wide\n";
  body += R"(
  %wide = call $wide $library($inputs, ptr %clrig-second)
  %first = $narrow $wide %wide to $result
  %second = load $second, ptr %clrig-second
)";
  body += is_same ? "%stored = $narrow $wide %second to $result\nstore $result %stored, $output\n"
                  : "store $second %second, $output\n";
  // A fraction must not round up to 1.
  body += has_halves && builtin.name == "fract" ? R"(
  %is_whole = fcmp oeq $result %first, $one
  %fraction = select $bools %is_whole, $result $most, $result %first
  ret $result %fraction)"
                                                : "ret $result %first";
  return "declare " + type + " " + OnPrivateMemory(wide) + "(" + type +
         (takes_two ? ", " + type : "") + ", ptr)\n" +
         builtin.Define("alwaysinline",
                        Fill(body, {{"second", is_same ? type : Repeated(lanes, "i32")},
                                    {"extend", has_halves ? "fpext" : "bitcast"},
                                    {"narrow", has_halves ? "fptrunc" : "bitcast"},
                                    {"wide", type},
                                    {"bools", Repeated(lanes, "i1")},
                                    {"one", EachLane(lanes, "half", "0xH3C00")},
                                    {"most", EachLane(lanes, "half", "0xH3BFF")},
                                    {"library", OnPrivateMemory(wide)},
                                    {"inputs", type + (takes_two ? " %x, " + type + " %y" : " %x")},
                                    {"output", takes_two ? "$t2 %a2" : "$t1 %a1"}}));
}

}  // namespace

std::string DefineMemoryFunction(const Builtin& builtin) {
  if (builtin.signature.find('P') == std::string::npos) return "";
  if (builtin.name == "prefetch") return builtin.Define("alwaysinline", "ret void");
  return DefineVectorAccess(builtin) + DefineTwoResults(builtin);
}

}  // namespace clrig::internal::helper
