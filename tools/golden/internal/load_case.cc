#include "clrig/tools/golden/internal/load_case.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "clrig/tools/golden/internal/case_error.h"
#include "clrig/tools/golden/internal/files.h"
#include "clrig/tools/golden/internal/parse.h"

namespace clrig::internal::golden {
namespace {

void CheckVersion(const Node& root) {
  const Node* version = root.Find("version");
  if (version != nullptr && version->AsWholeNumber(1) != 1) {
    version->Fail("this clrig reads only version 1 of the format");
  }
}

template <typename Read>
ProgramFile ReadProgramFile(const Node& path, const std::string& case_path, const Read& read) {
  const std::string& name = path.AsString();
  std::string contents =
      AtLine(path.line(), name, [&] { return read(PathBeside(case_path, name)); });
  if (contents.empty()) path.Fail(name + ": the file is empty");
  return {.path = name, .line = path.line(), .contents = std::move(contents)};
}

void ParseProgram(const Node& root, const std::string& case_path, Case& golden) {
  if (const Node* binary = root.Find("binary")) {
    if (binary->kind() == Node::Kind::kString) {
      golden.binary_file = ReadProgramFile(*binary, case_path, [](const std::string& path) {
        return ReadFile(path, kMaxBinaryBytes);
      });
    } else if (binary->kind() != Node::Kind::kBool) {
      binary->FailAsNot("true, false or a path");
    }
    golden.runs_binary = golden.binary_file || binary->AsBool();
  }
  if (!golden.binary_file || root.Find("source") != nullptr) {
    golden.source = ReadProgramFile(root.Require("source", "the case"), case_path, ReadTextFile);
  }
}

// Keeps the search for a name quick.
void CheckCount(const Node& items) {
  const size_t count =
      (items.kind() == Node::Kind::kTable ? items.Entries() : items.Items()).size();
  if (count > kMaxNamedItems) {
    items.Fail(
        fmt::format("the case has {} {}, and the limit is {}", count, items.key(), kMaxNamedItems));
  }
}

QueueSpec ParseQueue(const Node& queue) {
  queue.AllowOnly({"out_of_order"});
  const Node* out_of_order = queue.Find("out_of_order");
  return {.name = queue.key(),
          .line = queue.line(),
          .out_of_order = out_of_order != nullptr && out_of_order->AsBool()};
}

std::vector<QueueSpec> ParseQueues(const Node& root, const Case& so_far) {
  std::vector<QueueSpec> specs;
  if (const Node* queues = root.Find("queues")) {
    if (so_far.runs_binary) queues->Fail("a binary case runs on BinaryRuntime's one queue");
    CheckCount(*queues);
    const bool is_table = queues->kind() == Node::Kind::kTable;
    for (const Node& queue : is_table ? queues->Entries() : queues->Items()) {
      QueueSpec spec = is_table ? ParseQueue(queue) : QueueSpec{queue.AsString(), queue.line()};
      if (std::ranges::count(specs, spec.name, &QueueSpec::name) != 0) {
        queue.Fail("two queues are called \"" + spec.name + '"');
      }
      specs.push_back(std::move(spec));
    }
  }
  if (specs.empty()) specs.push_back({.name = "main", .line = 1});
  return specs;
}

}  // namespace

Case LoadCase(const std::string& path) {
  const Node root =
      Node::ParseToml(AtLine(1, "cannot read the case", [&] { return ReadTextFile(path); }));
  CheckVersion(root);
  root.AllowOnly(
      {"version", "description", "source", "binary", "queues", "buffers", "steps", "expect"});

  if (const Node* description = root.Find("description")) description->AsString();

  Case golden;
  ContentsReader contents(path);
  ParseProgram(root, path, golden);
  golden.queues = ParseQueues(root, golden);
  const Node& buffers = root.Require("buffers", "the case");
  CheckCount(buffers);
  golden.buffers = ParseBuffers(buffers, contents);
  golden.steps = ParseSteps(root.Require("steps", "the case"), golden, contents);
  golden.enqueue_order = OrderSteps(golden);
  ParseAutomaticTransfers(buffers, golden);

  const Node* expect = root.Find("expect");
  if (expect != nullptr) golden.expectations = ParseExpectations(*expect, golden, contents);
  if (golden.expectations.empty()) {
    (expect != nullptr ? *expect : root)
        .Fail("the case expects nothing; name a buffer under [expect]");
  }
  return golden;
}

}  // namespace clrig::internal::golden
