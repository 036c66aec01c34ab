#include <map>

#include <fmt/core.h>

#include "clrig/tools/golden/parse/parse.h"

namespace clrig::internal::golden {
namespace {

decltype(Step::action) ParseAction(const Node& step, const Case& so_far, ContentsReader& contents) {
  const Node* verb = step.FindOneOf({"kernel", "write", "read"});
  if (verb == nullptr) {
    step.AllowOnly({"kernel", "write", "read", "name", "queue", "after", "global", "local",
                    "offset", "args", "copy_back", "data", "fill", "random"});
    step.Fail(R"(a step needs "kernel", "write" or "read")");
  }
  if (verb->key() == "kernel") {
    step.AllowOnly(
        {"kernel", "name", "queue", "after", "global", "local", "offset", "args", "copy_back"});
    return ParseKernelStep(step, so_far);
  }

  if (so_far.runs_binary) verb->Fail("a binary case has only kernel steps");
  const size_t buffer = IndexOf(so_far.buffers, "buffer", verb->AsString(), *verb);
  if (verb->key() == "read") {
    step.AllowOnly({"read", "name", "queue", "after"});
    return ReadStep{buffer};
  }
  step.AllowOnly({"write", "name", "queue", "after", "data", "fill", "random"});
  const Array& like = so_far.buffers[buffer].data;
  return WriteStep{buffer, contents.Read(step, like.type(), like.count())};
}

Step ParseStep(const Node& table, const Case& so_far, ContentsReader& contents) {
  if (table.kind() != Node::Kind::kTable)
    table.Fail("each step must be a table, as under [[steps]]");
  Step step{.name = {},
            .line = table.line(),
            .after = {},
            .action = ParseAction(table, so_far, contents)};
  if (const Node* name = table.Find("name")) {
    step.name = name->AsString();
  } else if (const auto* launch = std::get_if<KernelStep>(&step.action)) {
    step.name = launch->kernel;
  }
  if (const Node* queue = table.Find("queue")) {
    step.queue = IndexOf(so_far.queues, "queue", queue->AsString(), *queue);
  }
  return step;
}

using StepsByName = std::map<std::string, std::vector<size_t>>;

size_t FindStep(const Node& reference, const StepsByName& by_name) {
  const std::string& name = reference.AsString();
  const auto found = by_name.find(name);
  if (found == by_name.end()) {
    std::vector<std::string> known;
    for (const auto& entry : by_name) known.push_back(entry.first);
    reference.Fail(fmt::format(R"(unknown step "{}"; {})", name, Suggest(name, known)));
  }
  if (found->second.size() > 1) {
    reference.Fail(fmt::format(R"({} steps are called "{}"; give each its own "name")",
                               found->second.size(), name));
  }
  return found->second.front();
}

}  // namespace

std::vector<Step> ParseSteps(const Node& steps, const Case& so_far, ContentsReader& contents) {
  const std::span<const Node> tables = steps.Items();
  if (tables.empty()) steps.Fail("the case has no steps");
  std::vector<Step> parsed;
  StepsByName by_name;
  for (const Node& table : tables) {
    parsed.push_back(ParseStep(table, so_far, contents));
    if (!parsed.back().name.empty()) by_name[parsed.back().name].push_back(parsed.size() - 1);
  }
  for (size_t i = 0; i < tables.size(); ++i) {
    const Node* after = tables[i].Find("after");
    if (after == nullptr) continue;
    for (const Node& reference : after->Items())
      parsed[i].after.push_back(FindStep(reference, by_name));
  }
  return parsed;
}

}  // namespace clrig::internal::golden
