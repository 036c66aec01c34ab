// The collective functions of work-groups and sub-groups. Each work-item gives its share and stops,
// and takes its result once run/collectives.cc has computed it.

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "fakes/engine/llvm/helper/compile/builtin.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

using Operation = Collective::Operation;

constexpr std::string_view kFindShare = R"(
  %shares = load ptr, ptr $shares, !invariant.load !0
  %row = load i64, ptr $row, !invariant.load !0
  %x = load i64, ptr $x, !tbaa !1
  %item = add i64 %row, %x
  %share = getelementptr [$size x i8], ptr %shares, i64 %item
  %tag.at = getelementptr i8, ptr %share, i64 $tag
  %value.at = getelementptr i8, ptr %share, i64 $bytes
  %shadow.at = getelementptr $bits, ptr %value.at, i64 1)";

constexpr std::string_view kHelpers = R"(
define void $give($in %value, $in %shadow, i32 %tag, i64 %index) nounwind "clrig-trusted" {
  $find_given
  %wide = zext i32 %tag to i64
  store i64 %index, ptr %share, !tbaa !2
  store i64 %wide, ptr %tag.at, !tbaa !2
  store $in %value, ptr %value.at, align 1, !tbaa !2
  store $in %shadow, ptr %shadow.at, align 1, !tbaa !2
  ret void
}
define {$out, $out, i32} $take(i64) nounwind "clrig-trusted" {
  $find_taken
  %value = load $out, ptr %value.at, align 1, !tbaa !2
  %shadow = load $out, ptr %shadow.at, align 1, !tbaa !2
  %wide = load i64, ptr %tag.at, !tbaa !2
  %tag = trunc i64 %wide to i32
  %with_value = insertvalue {$out, $out, i32} undef, $out %value, 0
  %with_shadow = insertvalue {$out, $out, i32} %with_value, $out %shadow, 1
  %all = insertvalue {$out, $out, i32} %with_shadow, i32 %tag, 2
  ret {$out, $out, i32} %all
}
)";

constexpr std::string_view kGiveAndStop = R"(
  $steer
  %bits = bitcast $value to $in
  call void $give($in %bits, $in zeroinitializer, i32 0, i64 %index)
  call void @clrig.stop(i32 0, i32 $code, i32 0))";

constexpr std::string_view kTakeAndReturn = R"(
  %taken = call {$out, $out, i32} $take(i64 %index)
  %answer = extractvalue {$out, $out, i32} %taken, 0
  %typed = bitcast $out %answer to $result
  ret $result %typed)";

// IDs that are outside the group in any dimension give an index that is outside too.
constexpr std::string_view kLocalIndex = R"(
define i64 $name(i64 %x, i64 %y, i64 %z) nounwind "clrig-trusted" {
  %width = load i64, ptr $width, !invariant.load !0
  %height = load i64, ptr $height, !invariant.load !0
  %depth = load i64, ptr $depth, !invariant.load !0
  %below = mul i64 %z, %height
  %row = add i64 %below, %y
  %before = mul i64 %row, %width
  %index = add i64 %before, %x
  %x.fits = icmp ult i64 %x, %width
  %y.fits = icmp ult i64 %y, %height
  %z.fits = icmp ult i64 %z, %depth
  %both = and i1 %x.fits, %y.fits
  %fits = and i1 %both, %z.fits
  %answer = select i1 %fits, i64 %index, i64 -1
  ret i64 %answer
}
)";

struct Function {
  Stop::Kind kind;
  Collective collective;
  std::string_view step = {};  // of a shuffle, from the work-item's own ID to the one it asks for
};

// For the rest of a name, after "work_group_" or "sub_group_".
std::optional<Collective> UniformCollective(const std::string& name) {
  static const std::map<std::string, Operation> kOperations = {
      {"all", Operation::kAll},
      {"any", Operation::kAny},
      {"broadcast", Operation::kBroadcast},
      {"reduce", Operation::kReduce},
      {"scan_inclusive", Operation::kInclusiveScan},
      {"scan_exclusive", Operation::kExclusiveScan}};
  static const std::map<std::string, Collective::Combiner> kCombiners = {
      {"", Collective::Combiner::kAdd},
      {"_add", Collective::Combiner::kAdd},
      {"_min", Collective::Combiner::kMin},
      {"_max", Collective::Combiner::kMax}};
  for (const auto& [start, operation] : kOperations) {
    if (name.starts_with(start) && kCombiners.contains(name.substr(start.size())))
      return Collective{operation, kCombiners.at(name.substr(start.size()))};
  }
  return std::nullopt;
}

std::optional<Function> FunctionNamed(const std::string& name) {
  using enum Stop::Kind;
  static const std::map<std::string, Function> kOfSubGroups = {
      {"sub_group_barrier", {kSubGroup, {Operation::kBarrier}}},
      {"sub_group_elect", {kActive, {Operation::kElect}}},
      {"sub_group_non_uniform_all", {kActive, {Operation::kAll}}},
      {"sub_group_non_uniform_any", {kActive, {Operation::kAny}}},
      {"sub_group_non_uniform_all_equal", {kActive, {Operation::kAllEqual}}},
      {"sub_group_non_uniform_broadcast", {kActive, {Operation::kBroadcast}}},
      {"sub_group_broadcast_first", {kActive, {Operation::kBroadcastFirst}}},
      {"sub_group_ballot", {kActive, {Operation::kBallot}}},
      {"sub_group_shuffle", {kActive, {Operation::kShuffle}}},
      {"sub_group_shuffle_xor", {kActive, {Operation::kShuffle}, "xor"}},
      {"sub_group_shuffle_up", {kActive, {Operation::kShuffle}, "sub"}},
      {"sub_group_shuffle_down", {kActive, {Operation::kShuffle}, "add"}}};
  if (kOfSubGroups.contains(name)) return kOfSubGroups.at(name);
  for (const auto& [prefix, kind] : {std::pair<std::string, Stop::Kind>("work_group_", kCollective),
                                     {"sub_group_", kSubGroup}}) {
    if (!name.starts_with(prefix)) continue;
    if (const std::optional<Collective> collective = UniformCollective(name.substr(prefix.size())))
      return Function{kind, *collective};
  }
  return std::nullopt;
}

// Integers of the same shape.
std::string BitsOf(Type type) {
  return Repeated(LanesOf(type), "i" + std::to_string(SizeOf(LaneOf(type)) * 8));
}

std::string FindShare(size_t shares, const std::string& bits) {
  return Fill(kFindShare, {{"shares", InState(shares)},
                           {"row", InState(offsetof(State, row_start))},
                           {"x", InState(offsetof(State, local_id))},
                           {"size", sizeof(Share)},
                           {"tag", offsetof(Share, tag)},
                           {"bytes", offsetof(Share, bytes)},
                           {"bits", bits}});
}

// Computes %index, and adds what that calls to `helpers`.
std::string Steering(const Builtin& builtin, const Function& function, std::string& helpers) {
  const size_t count = builtin.parameters.size();
  if (function.collective.operation == Operation::kBarrier) return "%index = zext i32 %a0 to i64";
  if (count < 2) return "%index = add i64 0, 0";
  if (function.kind == Stop::Kind::kCollective) {
    const std::string name = "@clrig.index." + builtin.symbol;
    const auto size = [](size_t i) { return InState(offsetof(State, local_size) + i * 8); };
    helpers += Fill(kLocalIndex,
                    {{"name", name}, {"width", size(0)}, {"height", size(1)}, {"depth", size(2)}});
    return Fill("%index = call i64 $name(i64 %a1, i64 $y, i64 $z)",
                {{"name", name}, {"y", count > 2 ? "%a2" : "0"}, {"z", count > 3 ? "%a3" : "0"}});
  }
  if (function.step.empty()) return "%index = zext i32 %a1 to i64";
  return CallOfSubGroupQuery("get_sub_group_local_id", "own", builtin, helpers) +
         Fill(R"(
  %own.wide = zext i32 %own to i64
  %by = zext i32 %a1 to i64
  %index = $step i64 %own.wide, %by)",
              {{"step", std::string(function.step)}});
}

}  // namespace

std::string DefineCollectiveFunction(const Builtin& builtin) {
  std::optional<Function> function = FunctionNamed(builtin.name);
  if (!function) return "";
  Collective& collective = function->collective;
  const bool has_value = !builtin.parameters.empty();
  const bool has_result = collective.operation != Operation::kBarrier;
  Type type = has_value ? builtin.parameters[0] : builtin.result;
  collective.size = static_cast<uint8_t>(SizeOf(type));
  if (KindOf(LaneOf(type)) != TypeKind::kInteger) {
    collective.number = Collective::Number::kFloat;
  } else if (builtin.signature.find_first_of("acsil") == 0) {
    collective.number = Collective::Number::kSigned;
  }
  const std::string in = BitsOf(type);
  const std::string out = has_result ? BitsOf(builtin.result) : in;
  std::string text(kHelpers);
  const std::string steer = Steering(builtin, *function, text);
  text += builtin.Define(
      "alwaysinline", std::string(kGiveAndStop).append(has_result ? kTakeAndReturn : "\nret void"));
  return Fill(text, {{"give", "@" + std::string(kGivePrefix) + builtin.symbol},
                     {"take", "@" + std::string(kTakePrefix) + builtin.symbol},
                     {"find_given", FindShare(offsetof(State, given), in)},
                     {"find_taken", FindShare(offsetof(State, taken), out)},
                     {"steer", steer},
                     {"value", TextOf(type) + (has_value ? " %a0" : " 0")},
                     {"code", StopCode(function->kind, collective)},
                     {"in", in},
                     {"out", out}});
}

}  // namespace clrig::internal::helper
