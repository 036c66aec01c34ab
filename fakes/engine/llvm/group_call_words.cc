#include "fakes/engine/llvm/group_call_words.h"

#include <array>
#include <cstddef>
#include <string>

namespace clrig::internal::engine {
namespace {

KernelFault NewFaultOfGroup(const FaultScene& scene, KernelFault::Kind kind,
                            const std::string& message, const std::string& fix) {
  KernelFault fault = scene.NewFault(kind, message);
  fault.element = "in work-group " + scene.Id(scene.seen().group);
  fault.fix = fix;
  return fault;
}

}  // namespace

KernelFault DescribeDivergence(const FaultScene& scene) {
  const helper::SeenFault& seen = scene.seen();
  const helper::Party other = seen.other.value_or(helper::Party());
  constexpr std::array kCalls = {"barrier",           "async copy",
                                 "wait_group_events", "work-group function",
                                 "sub-group barrier", "sub-group function"};
  constexpr std::array kArticles = {"a ", "an ", "a ", "a ", "a ", "a "};
  const auto index = static_cast<size_t>(seen.details[0]);
  const std::string call = kCalls.at(index);
  const std::string a_call = kArticles.at(index) + call;
  const bool is_of_sub_group = index >= static_cast<size_t>(helper::GroupCall::kSubGroupBarrier);
  const std::string group = is_of_sub_group ? "sub-group" : "group";

  std::string message = "it has " + a_call + " that only some work-items of a " + group + " reach";
  std::string fix = "let all work-items reach the same " + call +
                    ", equally often: move it out of what depends on the work-item";
  if (seen.details[1] == 2) {
    message =
        "it has " + a_call + " that the work-items of a group reach in different rounds of a loop";
    fix = "let all work-items reach it in each round in which one does: guard the work around it";
  } else if (seen.details[1] == 1) {
    message =
        "it has " + a_call + " that the work-items of a " + group + " give different arguments";
    fix = call.ends_with("function") ? "broadcast from the same ID in all work-items"
                                     : "give it the same arguments in all work-items: the whole " +
                                           group + " makes the call as one";
  } else if (other.lines.empty()) {
    fix = "let all work-items reach the " + call +
          ", equally often: guard the work around it, and do not return before it";
  }
  const bool is_endless = seen.details[2] != 0;
  if (is_endless) message += ", and they never end";

  KernelFault fault = NewFaultOfGroup(scene, KernelFault::Kind::kDivergence, message, fix);
  fault.fails_launch = is_endless;
  if (other.lines.empty())
    fault.element += ", where work-item " + scene.Id(other.work_item) + " has ended";
  scene.AddSites(fault, seen.lines, "reached by", &seen.work_item);
  scene.AddSites(fault, other.lines, "reached by", &other.work_item);
  return fault;
}

KernelFault DescribeCopyNotWaited(const FaultScene& scene) {
  KernelFault fault = NewFaultOfGroup(
      scene, KernelFault::Kind::kCopyNotWaited, "it ends without waiting for an async copy",
      "give the event that the copy returns to wait_group_events, in all work-items");
  scene.AddSites(fault, scene.seen().lines, "started at", nullptr);
  return fault;
}

KernelFault DescribeUnknownEvent(const FaultScene& scene) {
  KernelFault fault = NewFaultOfGroup(
      scene, KernelFault::Kind::kCopyNotWaited,
      "it waits for an event that no async copy has returned",
      "wait once for each event that a copy has returned, and check the number of events");
  fault.severity = Severity::kWarning;
  scene.AddSites(fault, scene.seen().lines, "reached by", &scene.seen().work_item);
  return fault;
}

}  // namespace clrig::internal::engine
