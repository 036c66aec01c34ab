// The built-in functions for async copies. The first work-item to reach a copy makes all of it.

#include <string>

#include "fakes/engine/llvm/helper/compile/builtin.h"

namespace clrig::internal::helper {
namespace {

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

constexpr std::string_view kGroupCopy = R"(
start:
  %target = ptrtoint $t0 %a0 to i64
  %source = ptrtoint $t1 %a1 to i64
  %given = ptrtoint $result $event to i64
  %answer = call i64 @clrig_begin_copy(i32 0, i64 %target, i64 %source, i64 %a2, i64 $stride,
                                       i64 %given)
  %is_first = trunc i64 %answer to i1
  br i1 %is_first, label %test, label %done
test:
  %i = phi i64 [0, %start], [%next, %copy]
  %has_more = icmp ult i64 %i, %a2
  br i1 %has_more, label %copy, label %done
copy:
  %spread = mul i64 %i, $stride
  %from = getelementptr $element, $t1 %a1, i64 $from
  %to = getelementptr $element, $t0 %a0, i64 $to
  %clrig-copied = load $element, $t1 %from
  store $element %clrig-copied, $t0 %to
  %next = add i64 %i, 1
  br label %test
done:
  %number = lshr i64 %answer, 1
  %event = inttoptr i64 %number to $result
  ret $result %event)";

constexpr std::string_view kWaitForCopies = R"(
start:
  br label %test
test:
  %i = phi i32 [0, %start], [%next, %wait]
  %has_more = icmp slt i32 %i, %a0
  br i1 %has_more, label %wait, label %done
wait:
  %at = getelementptr i64, $t1 %a1, i32 %i
  %event = load i64, $t1 %at
  call void @clrig_wait_for_copy(i32 0, i64 %event)
  %next = add i32 %i, 1
  br label %test
done:
  call void @clrig.stop(i32 0, i32 1, i32 0)
  ret void)";

}  // namespace

std::string DefineCopyFunction(const Builtin& builtin) {
  if (builtin.name == "wait_group_events") {
    return "declare void @clrig_wait_for_copy(i32, i64) nounwind \"clrig-site\"\n" +
           builtin.Define("alwaysinline", kWaitForCopies);
  }
  const bool is_strided = builtin.name == "async_work_group_strided_copy";
  if (!is_strided && builtin.name != "async_work_group_copy") return "";
  const bool gathers = builtin.signature.starts_with("PU3AS3");
  return "declare i64 @clrig_begin_copy(i32, i64, i64, i64, i64, i64) nounwind \"clrig-site\"\n" +
         builtin.Define("alwaysinline",
                        Fill(kGroupCopy, {{"stride", is_strided ? "%a3" : "1"},
                                          {"event", is_strided ? "%a4" : "%a3"},
                                          {"element", CopiedType(builtin.signature)},
                                          {"from", gathers ? "%spread" : "%i"},
                                          {"to", gathers ? "%i" : "%spread"}}));
}

}  // namespace clrig::internal::helper
