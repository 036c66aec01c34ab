#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/parse/parse.h"

namespace clrig::internal::golden {
namespace {

// For each step, the indices of other steps.
using Edges = std::vector<std::vector<size_t>>;

// What each step names in `after`, and the step before it on an in-order queue.
Edges FindPrerequisites(const Case& golden) {
  Edges prerequisites;
  std::vector<std::optional<size_t>> last_on_queue(golden.queues.size());
  for (const Step& step : golden.steps) {
    prerequisites.push_back(step.after);
    if (golden.queues[step.queue].out_of_order) continue;
    std::optional<size_t>& last = last_on_queue[step.queue];
    if (last) prerequisites.back().push_back(*last);
    last = prerequisites.size() - 1;
  }
  return prerequisites;
}

std::string Label(const Step& step) {
  return step.name.empty() ? fmt::format("the step at line {}", step.line) : '"' + step.name + '"';
}

// Every step that is still waiting waits for another such step, so a walk among them must loop.
[[noreturn]] void ThrowCycle(const Case& golden, const Edges& prerequisites,
                             const std::vector<size_t>& waiting_for) {
  const auto is_waiting = [&](size_t step) { return waiting_for[step] != 0; };
  const auto next = [&](size_t step) {
    return *std::ranges::find_if(prerequisites[step], is_waiting);
  };
  size_t start = 0;
  while (!is_waiting(start)) ++start;
  for (std::set<size_t> seen; seen.insert(start).second;) start = next(start);

  std::string chain = Label(golden.steps[start]);
  size_t step = start;
  do {
    const std::vector<size_t>& named = golden.steps[step].after;
    chain += step == start ? " " : ", which ";
    step = next(step);
    chain += std::ranges::count(named, step) != 0
                 ? "waits for " + Label(golden.steps[step])
                 : "follows " + Label(golden.steps[step]) + " on an in-order queue";
  } while (step != start);
  throw CaseError("the steps form a cycle: " + chain, golden.steps[start].line);
}

}  // namespace

std::vector<size_t> OrderSteps(const Case& so_far) {
  const Edges prerequisites = FindPrerequisites(so_far);
  Edges dependants(prerequisites.size());
  std::vector<size_t> waiting_for;
  std::set<size_t> ready;
  for (size_t step = 0; step < prerequisites.size(); ++step) {
    for (const size_t prerequisite : prerequisites[step]) dependants[prerequisite].push_back(step);
    waiting_for.push_back(prerequisites[step].size());
    if (waiting_for.back() == 0) ready.insert(step);
  }

  std::vector<size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (const size_t dependant : dependants[order.back()]) {
      if (--waiting_for[dependant] == 0) ready.insert(dependant);
    }
  }
  if (order.size() != prerequisites.size()) ThrowCycle(so_far, prerequisites, waiting_for);
  return order;
}

}  // namespace clrig::internal::golden
