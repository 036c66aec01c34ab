// The sub-group functions that wait for no other work-item: IDs, sizes, masks and a ballot's bits.
//
// A sub-group is a run of work-items by their linear IDs, and only a group's last can be short.

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "fakes/engine/llvm/helper/compile/builtin.h"
#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

constexpr std::string_view kQueryAttributes = R"("clrig-trusted" "clrig-id")";

constexpr std::string_view kQuery = R"(
  %shift = load i64, ptr $shift, !invariant.load !0
  %row = load i64, ptr $row, !invariant.load !0
  %x = load i64, ptr $x, !tbaa !1
  %width = load i64, ptr $width, !invariant.load !0
  %height = load i64, ptr $height, !invariant.load !0
  %depth = load i64, ptr $depth, !invariant.load !0
  %area = mul i64 %width, %height
  %items = mul i64 %area, %depth
  %full = shl i64 1, %shift
  %item = add i64 %row, %x
  %id = lshr i64 %item, %shift
  %first = shl i64 %id, %shift
  %lane = sub i64 %item, %first
  %last_item = sub i64 %items, 1
  %last_id = lshr i64 %last_item, %shift
  %count = add i64 %last_id, 1
  %rest = sub i64 %items, %first
  %is_short = icmp ult i64 %rest, %full
  %size = select i1 %is_short, i64 %rest, i64 %full
  %is_small = icmp ult i64 %items, %full
  %largest = select i1 %is_small, i64 %items, i64 %full
  %value = trunc i64 %$answer to i32
  ret i32 %value)";

// Empty for any other name.
std::string BodyOfQuery(const std::string& name) {
  constexpr size_t kPresent = offsetof(State, local_size);
  constexpr size_t kEnqueued = offsetof(State, enqueued_local_size);
  static const std::map<std::string, std::pair<const char*, size_t>> kQueries = {
      {"get_sub_group_id", {"id", kPresent}},
      {"get_sub_group_local_id", {"lane", kPresent}},
      {"get_sub_group_size", {"size", kPresent}},
      {"get_num_sub_groups", {"count", kPresent}},
      {"get_max_sub_group_size", {"largest", kEnqueued}},
      {"get_enqueued_num_sub_groups", {"count", kEnqueued}}};
  if (!kQueries.contains(name)) return "";
  const auto [answer, sizes] = kQueries.at(name);
  return Fill(kQuery, {{"shift", InState(offsetof(State, sub_group_shift))},
                       {"row", InState(offsetof(State, row_start))},
                       {"x", InState(offsetof(State, local_id))},
                       {"width", InState(sizes)},
                       {"height", InState(sizes + 8)},
                       {"depth", InState(sizes + 16)},
                       {"answer", answer}});
}

// Of %lane and %largest.
constexpr std::string_view kMasks = R"(
  %place = zext i32 %lane to i128
  %spare = sub i32 128, %largest
  %spare.wide = zext i32 %spare to i128
  %all = lshr i128 -1, %spare.wide
  %eq = shl i128 1, %place
  %lt = sub i128 %eq, 1
  %le = or i128 %lt, %eq
  %ge = xor i128 %all, %lt
  %gt = xor i128 %all, %le
)";

// Each computes %value from the ballot's %bits that a mask has left.
constexpr std::string_view kCount = "%value = call i128 @llvm.ctpop.i128(i128 %bits)";
constexpr std::string_view kLowest = "%value = call i128 @llvm.cttz.i128(i128 %bits, i1 false)";
constexpr std::string_view kHighest = R"(
  %zeros = call i128 @llvm.ctlz.i128(i128 %bits, i1 false)
  %value = sub i128 127, %zeros)";
constexpr std::string_view kOwnBit = "%value = lshr i128 %bits, %place";
constexpr std::string_view kGivenBit = R"(
  %index = and i32 %a1, 127
  %index.wide = zext i32 %index to i128
  %moved = lshr i128 %bits, %index.wide
  %value = and i128 %moved, 1)";

constexpr std::string_view kIntrinsics = R"(
declare i128 @llvm.ctpop.i128(i128)
declare i128 @llvm.cttz.i128(i128, i1)
declare i128 @llvm.ctlz.i128(i128, i1)
)";

// Empty for any other name.
std::string BodyOfBallotFunction(const std::string& name) {
  for (const std::string mask : {"eq", "lt", "le", "ge", "gt"}) {
    if (name == "get_sub_group_" + mask + "_mask")
      return "%value = bitcast i128 %" + mask + " to $result\nret $result %value";
  }
  static const std::map<std::string, std::pair<const char*, std::string_view>> kFunctions = {
      {"sub_group_inverse_ballot", {"eq", kOwnBit}},
      {"sub_group_ballot_bit_extract", {"all", kGivenBit}},
      {"sub_group_ballot_bit_count", {"all", kCount}},
      {"sub_group_ballot_inclusive_scan", {"le", kCount}},
      {"sub_group_ballot_exclusive_scan", {"lt", kCount}},
      {"sub_group_ballot_find_lsb", {"all", kLowest}},
      {"sub_group_ballot_find_msb", {"all", kHighest}}};
  if (!kFunctions.contains(name)) return "";
  const auto [mask, rest] = kFunctions.at(name);
  return Fill(R"(
  %ballot = bitcast $t0 %a0 to i128
  %bits = and i128 %ballot, %$mask
  $rest
  %narrow = trunc i128 %value to i32
  ret i32 %narrow)",
              {{"mask", mask}, {"rest", std::string(rest)}});
}

}  // namespace

std::string CallOfSubGroupQuery(const std::string& query, const std::string& result,
                                const Builtin& caller, std::string& helpers) {
  const std::string function = "@clrig." + result + "." + caller.symbol + "()";
  helpers += "define i32 " + function + " nounwind " + std::string(kQueryAttributes) + " {" +
             BodyOfQuery(query) + "\n}\n";
  return "%" + result + " = call i32 " + function + "\n";
}

std::string DefineSubGroupQuery(const Builtin& builtin) {
  if (const std::string body = BodyOfQuery(builtin.name); !body.empty())
    return builtin.Define(kQueryAttributes, body);
  const std::string rest = BodyOfBallotFunction(builtin.name);
  if (rest.empty()) return "";
  std::string helpers(kIntrinsics);
  std::string body = CallOfSubGroupQuery("get_sub_group_local_id", "lane", builtin, helpers);
  body += CallOfSubGroupQuery("get_max_sub_group_size", "largest", builtin, helpers);
  return helpers + builtin.Define("alwaysinline", body.append(kMasks) + rest);
}

}  // namespace clrig::internal::helper
