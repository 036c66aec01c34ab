// The numerical built-in functions of cl_khr_fp16, which POCL's library may lack.
//
// Most call the function for floats. A float holds every half, and has over twice its digits, so
// rounding that result again stays within the specification's accuracy, and is exact where it must
// be. Those that depend on the format itself work on its bits.

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "fakes/engine/llvm/helper/compile/builtin.h"
#include "fakes/engine/llvm/helper/compile/builtin_names.h"

namespace clrig::internal::helper {
namespace {

bool HasHalves(Type type) { return KindOf(LaneOf(type)) == TypeKind::kHalf; }

// Defines the function around a body that may also use these blanks, with the lanes of its first
// parameter.
std::string DefineOnLanes(const Builtin& builtin, const std::string& body) {
  const unsigned lanes = LanesOf(builtin.parameters.at(0));
  const auto shorts = [&](const char* value) { return EachLane(lanes, "i16", value); };
  return builtin.Define("\"clrig-trusted\"", Fill(body, {{"bools", Repeated(lanes, "i1")},
                                                         {"shorts", Repeated(lanes, "i16")},
                                                         {"ints", Repeated(lanes, "i32")},
                                                         {"halves", Repeated(lanes, "half")},
                                                         {"floats", Repeated(lanes, "float")},
                                                         {"doubles", Repeated(lanes, "double")},
                                                         {"one", shorts("1")},
                                                         {"sign", shorts("u0x8000")},
                                                         {"magnitude", shorts("u0x7FFF")},
                                                         {"least_normal", shorts("u0x0400")},
                                                         {"infinity", shorts("u0x7C00")},
                                                         {"quiet", shorts("u0x7E00")}}));
}

// Of the doubles %exact, makes floats %x that round to halves as they would, in every mode: a float
// that is not exact is cut off and made odd. A processor has no instruction for the whole way.
constexpr const char* kRoundToOdd = R"(
  %near = fptrunc $doubles %exact to $floats
  %near.back = fpext $floats %near to $doubles
  %near.is_off = fcmp one $doubles %near.back, %exact
  %near.is_above = fcmp ogt $doubles %near.back, %exact
  %near.is_negative = fcmp olt $doubles %exact, zeroinitializer
  %near.is_outward = xor $bools %near.is_above, %near.is_negative
  %near.is_beyond = and $bools %near.is_outward, %near.is_off
  %near.bits = bitcast $floats %near to $ints
  %near.excess = zext $bools %near.is_beyond to $ints
  %near.sticky = zext $bools %near.is_off to $ints
  %near.cut = sub $ints %near.bits, %near.excess
  %near.odd = or $ints %near.cut, %near.sticky
  %x = bitcast $ints %near.odd to $floats)";

// Of the halves %from, makes %next: their neighbours, above where %rises and else below. It does
// not cross zero.
constexpr const char* kStep = R"(
  %from.bits = bitcast $halves %from to $shorts
  %from.is_negative = icmp slt $shorts %from.bits, zeroinitializer
  %grows = xor $bools %rises, %from.is_negative
  %larger = add $shorts %from.bits, $one
  %smaller = sub $shorts %from.bits, $one
  %next.bits = select $bools %grows, $shorts %larger, $shorts %smaller
  %next = bitcast $shorts %next.bits to $halves)";

// The nearest half is right, or else its neighbour is.
std::string ConversionToHalves(const Builtin& builtin) {
  static const std::map<std::string, std::string> kIsWrong = {
      {"rtp", "and $bools %rises, %is_off"},
      {"rtn", "fcmp ogt $floats %back, %x"},
      {"rtz", "select $bools %grows, $bools zeroinitializer, $bools %is_off"}};
  // An integer that a float does not hold is far beyond the largest half either way.
  const bool is_unsigned =
      std::string_view("htjm").find(builtin.signature.back()) != std::string_view::npos;
  std::string body =
      is_unsigned ? "%x = uitofp $t0 %a0 to $floats" : "%x = sitofp $t0 %a0 to $floats";
  const TypeKind source = KindOf(LaneOf(builtin.parameters.at(0)));
  if (source == TypeKind::kHalf) return "ret $result %a0";
  if (source == TypeKind::kFloat) body = "%x = bitcast $t0 %a0 to $floats";
  if (source == TypeKind::kDouble)
    body = std::string("%exact = bitcast $t0 %a0 to $t0") + kRoundToOdd;
  body += "\n%from = fptrunc $floats %x to $halves\n";
  const auto mode = kIsWrong.find(builtin.name.substr(builtin.name.rfind('_') + 1));
  if (mode == kIsWrong.end()) return body + "ret $result %from";
  return body + R"(
  %back = fpext $halves %from to $floats
  %is_off = fcmp one $floats %back, %x
  %rises = fcmp olt $floats %back, %x)" +
         kStep + "\n%is_wrong = " + mode->second + R"(
  %rounded = select $bools %is_wrong, $halves %next, $halves %from
  ret $result %rounded)";
}

// Empty if another function of the library can do the work.
std::string OwnBody(const Builtin& builtin) {
  if (builtin.name.starts_with("convert_half")) return ConversionToHalves(builtin);
  if (builtin.name == "nan") {
    return R"(
  %bits = or $shorts %a0, $quiet
  %nan = bitcast $shorts %bits to $result
  ret $result %nan)";
  }
  if (builtin.name == "isnormal") {
    return std::string(R"(
  %bits = bitcast $t0 %a0 to $shorts
  %size = and $shorts %bits, $magnitude
  %is_large = icmp uge $shorts %size, $least_normal
  %is_finite = icmp ult $shorts %size, $infinity
  %is_normal = and $bools %is_large, %is_finite
  %answer = )") +
           (LanesOf(builtin.result) == 1 ? "zext" : "sext") +
           " $bools %is_normal to $result\nret $result %answer";
  }
  if (builtin.name == "nextafter") {
    return std::string(R"(
  %from = bitcast $t0 %a0 to $halves
  %rises = fcmp olt $halves %a0, %a1)") +
           kStep + R"(
  %goal.bits = bitcast $halves %a1 to $shorts
  %goal.sign = and $shorts %goal.bits, $sign
  %least.bits = or $shorts %goal.sign, $one
  %least = bitcast $shorts %least.bits to $halves
  %is_zero = fcmp oeq $halves %a0, zeroinitializer
  %moved = select $bools %is_zero, $halves %least, $halves %next
  %moves = fcmp one $halves %a0, %a1
  %is_nan = fcmp uno $halves %a0, %a0
  %kept = select $bools %is_nan, $halves %a0, $halves %a1
  %answer = select $bools %moves, $halves %moved, $halves %kept
  ret $result %answer)";
  }
  // A float's sum could end on a tie that the exact one misses.
  if (builtin.name == "fma") {
    return std::string(R"(
  %a = fpext $halves %a0 to $doubles
  %b = fpext $halves %a1 to $doubles
  %c = fpext $halves %a2 to $doubles
  %product = fmul $doubles %a, %b
  %exact = fadd $doubles %product, %c)") +
           kRoundToOdd + "\n%answer = fptrunc $floats %x to $halves\nret $result %answer";
  }
  return "";
}

// As in a symbol, where a vector type that comes again is a reference to the first.
std::string SignatureOf(const std::vector<std::string>& types) {
  std::vector<std::string> vectors;
  std::string signature;
  for (const std::string& type : types) {
    const auto index = std::ranges::find(vectors, type) - vectors.begin();
    if (index < std::ssize(vectors)) {
      signature += index == 0 ? "S_" : "S" + std::to_string(index - 1) + "_";
    } else {
      signature += type;
      if (type.starts_with("Dv")) vectors.push_back(type);
    }
  }
  return signature;
}

// Calls the library's function for floats, or for ushorts if it only moves bits.
std::string DefineThroughLibrary(const Builtin& builtin) {
  static const std::map<std::string, std::string> kCodes = {
      {"float", "f"}, {"i16", "t"}, {"i32", "i"}};
  const bool moves_bits = builtin.name.ends_with("select") || builtin.name.starts_with("shuffle");
  const auto lane_for = [&](Type type) -> std::string {
    if (HasHalves(type)) return moves_bits ? "i16" : "float";
    return TextOf(LaneOf(type));
  };
  std::string body;
  std::string types;
  std::string arguments;
  std::vector<std::string> codes;
  for (Type type : builtin.parameters) {
    const auto code = kCodes.find(lane_for(type));
    if (code == kCodes.end()) return "";
    const std::string wide = Repeated(LanesOf(type), code->first);
    const char* const comma = codes.empty() ? "" : ", ";
    body += Fill("%b$i = $cast $given %a$i to $wide\n",
                 {{"i", codes.size()},
                  {"cast", HasHalves(type) && !moves_bits ? "fpext" : "bitcast"},
                  {"given", TextOf(type)},
                  {"wide", wide}});
    types += comma + wide;
    arguments += comma + wide + " %b" + std::to_string(codes.size());
    codes.push_back((LanesOf(type) == 1 ? "" : "Dv" + std::to_string(LanesOf(type)) + "_") +
                    code->second);
  }
  std::string lane = lane_for(builtin.result);
  std::string cast = lane == "float" && HasHalves(builtin.result) ? "fptrunc" : "bitcast";
  // A test of floats answers with ints.
  if (lane == "i16" && !moves_bits && !builtin.name.starts_with("convert_")) {
    lane = "i32";
    cast = "trunc";
  }
  const std::string answer = Repeated(LanesOf(builtin.result), lane);
  const std::string callee =
      answer + " @" + std::string(kLibraryPrefix) + LibrarySymbol(builtin.name, SignatureOf(codes));
  return "declare " + callee + "(" + types + ")\n" +
         DefineOnLanes(builtin, body + "%wide = call " + callee + "(" + arguments +
                                    ")\n%answer = " + cast + " " + answer +
                                    " %wide to $result\nret $result %answer");
}

}  // namespace

std::string DefineHalfFunction(const Builtin& builtin) {
  const auto is_pointer = [](Type type) { return KindOf(type) == TypeKind::kPointer; };
  if (!HasHalves(builtin.result) && std::ranges::none_of(builtin.parameters, HasHalves)) return "";
  // Those that concern memory or other work-items are of other families.
  if (builtin.parameters.empty() || std::ranges::any_of(builtin.parameters, is_pointer) ||
      builtin.name.find("_group_") != std::string::npos || !MayNameBuiltin(builtin.name))
    return "";
  const std::string body = OwnBody(builtin);
  return body.empty() ? DefineThroughLibrary(builtin) : DefineOnLanes(builtin, body);
}

}  // namespace clrig::internal::helper
