// The other built-in functions that take a pointer. Where POCL's library does the arithmetic, it
// works on a private copy, so that the access itself is in plain sight.

#include <cstddef>
#include <cstdlib>
#include <set>

#include "fakes/engine/llvm/helper/compile/builtin.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

std::string Repeated(unsigned lanes, const std::string& lane) {
  return lanes == 1 ? lane : "<" + std::to_string(lanes) + " x " + lane + ">";
}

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

// From "PU3AS3Dv4_f...". A 3-vector is copied as a 4-vector.
std::string CopiedType(const std::string& signature) {
  const std::string element = signature.substr(std::string_view("PU3AS3").size());
  const bool is_vector = element.starts_with("Dv");
  const auto lanes = static_cast<unsigned>(is_vector ? std::stoi(element.substr(2)) : 1);
  const char lane = element.at(is_vector ? element.find('_') + 1 : 0);
  const auto is_one_of = [&](std::string_view codes) {
    return codes.find(lane) != std::string_view::npos;
  };
  const int bits = is_one_of("cah") ? 8 : is_one_of("stD") ? 16 : is_one_of("ijf") ? 32 : 64;
  return Repeated(lanes == 3 ? 4 : lanes, "i" + std::to_string(bits));
}

// A group's first work-item makes the whole copy, and waiting for it is a barrier.
std::string DefineGroupCopy(const Builtin& builtin) {
  const bool is_strided = builtin.name == "async_work_group_strided_copy";
  if (!is_strided && builtin.name != "async_work_group_copy") return "";
  const bool gathers = builtin.signature.starts_with("PU3AS3");
  return builtin.Define("alwaysinline", Fill(R"(
start:
  %row = load i64, ptr $row, !invariant.load !0
  %x = load i64, ptr $x, !tbaa !1
  %item = or i64 %row, %x
  %is_first = icmp eq i64 %item, 0
  br i1 %is_first, label %test, label %done
test:
  %i = phi i64 [0, %start], [%next, %copy]
  %has_more = icmp ult i64 %i, %a2
  br i1 %has_more, label %copy, label %done
copy:
  %spread = mul i64 %i, $stride
  %from = getelementptr $element, $t1 %a1, i64 $from
  %to = getelementptr $element, $t0 %a0, i64 $to
  %data = load $element, $t1 %from
  store $element %data, $t0 %to
  %next = add i64 %i, 1
  br label %test
done:
  ret $result inttoptr (i64 1 to $result))",
                                             {{"row", InState(offsetof(State, row_start))},
                                              {"x", InState(offsetof(State, local_id))},
                                              {"stride", is_strided ? "%a3" : "1"},
                                              {"element", CopiedType(builtin.signature)},
                                              {"from", gathers ? "%spread" : "%i"},
                                              {"to", gathers ? "%i" : "%spread"}}));
}

}  // namespace

std::string DefineMemoryFunction(const Builtin& builtin) {
  if (builtin.signature.find('P') == std::string::npos) return "";
  if (builtin.name == "prefetch") return builtin.Define("alwaysinline", "ret void");
  return DefineVectorAccess(builtin) + DefineTwoResults(builtin) + DefineGroupCopy(builtin);
}

}  // namespace clrig::internal::helper
