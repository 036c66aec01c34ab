#include "clrig/tools/golden/parse/load_case.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/files.h"
#include "clrig/tools/golden/parse/parse.h"

namespace clrig::internal::golden {
namespace {

void CheckVersion(const Node& root) {
  const Node* version = root.Find("version");
  if (version != nullptr && version->AsWholeNumber(1) != 1) {
    version->Fail("this clrig reads only version 1 of the format");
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

// A case's keys replace its file's, but in these two tables only entry by entry.
Node Overlaid(Node shared, const Node& own) {
  for (const Node& entry : own.Entries()) {
    std::optional<Node> table;
    if (entry.key() == "buffers" || entry.key() == "expect") table = shared.Take(entry.key());
    if (table) {
      for (const Node& item : entry.Entries()) table->Put(item);
    }
    shared.Put(table.value_or(entry));
  }
  return shared;
}

bool Uses(const Step& step, size_t buffer) {
  if (const auto* write = std::get_if<WriteStep>(&step.action)) return write->buffer == buffer;
  if (const auto* read = std::get_if<ReadStep>(&step.action)) return read->buffer == buffer;
  return std::ranges::any_of(std::get<KernelStep>(step.action).arguments,
                             [buffer](const Argument& argument) {
                               const auto* given = std::get_if<BufferArgument>(&argument.given);
                               return given != nullptr && given->buffer == buffer;
                             });
}

// With a misspelt name, a case would run on its file's buffer and show nothing new.
void RefuseUnused(const Node& own_buffers, const Case& golden) {
  for (size_t i = 0; i < golden.buffers.size(); ++i) {
    const Node* const own = own_buffers.Find(golden.buffers[i].name);
    if (own != nullptr && std::ranges::count(golden.expectations, i, &Expectation::buffer) == 0 &&
        std::ranges::none_of(golden.steps, [i](const Step& step) { return Uses(step, i); }))
      own->Fail(fmt::format(R"(no step uses buffer "{}")", own->key()));
  }
}

Node ReadRoot(const std::string& path) {
  if (path.ends_with(".cl")) {
    throw CaseError(
        "this is a kernel without piglit's config comment; name its case file, or write one with "
        "--new",
        1);
  }
  return Node::ParseToml(AtLine(1, "cannot read the case", [&] { return ReadTextFile(path); }));
}

Case Parse(const Node& root, const std::string& path, bool updating) {
  root.AllowOnly({"version", "description", "source", "binary", "options", "include", "requires",
                  "queues", "buffers", "steps", "expect", "fails", "cases"});
  if (const Node* description = root.Find("description")) description->AsString();
  if (const Node* inner = root.Find("cases")) inner->Fail("a case cannot have cases of its own");

  Case golden;

  ContentsReader contents(path);
  ParseProgram(root, path, golden);
  golden.requirements = ParseRequirements(root);
  golden.failure = ParseFailure(root);
  if (golden.failure && golden.failure->kind == ExpectedFailure::Kind::kBuild) {
    root.Require("source", "a case whose build fails");
    return golden;
  }
  golden.queues = ParseQueues(root, golden);
  const Node& buffers = root.Require("buffers", "the case");
  CheckCount(buffers);
  golden.buffers = ParseBuffers(buffers, contents);
  golden.doubts = contents.doubts();
  golden.steps = ParseSteps(root.Require("steps", "the case"), golden, contents);
  golden.enqueue_order = OrderSteps(golden);
  ParseAutomaticTransfers(buffers, golden);
  if (golden.failure) return golden;
  const Node* expect = root.Find("expect");
  if (expect != nullptr)
    golden.expectations = ParseExpectations(*expect, golden, contents, updating);
  if (golden.expectations.empty()) {
    (expect != nullptr ? *expect : root)
        .Fail("the case expects nothing; name a buffer under [expect]");
  }
  return golden;
}

}  // namespace

CaseFile::CaseFile(std::string path) : path_(std::move(path)), shared_(ReadRoot(path_)) {
  CheckVersion(shared_);
  const std::optional<Node> cases = shared_.Take("cases");
  if (!cases) {
    names_ = {""};
    return;
  }
  if (cases->kind() != Node::Kind::kArray || cases->Items().empty())
    cases->FailAsNot("tables, as under [[cases]]");
  std::set<std::string> taken;
  for (const Node& table : cases->Items()) {
    const Node& name = table.Require("name", "each of several cases");
    if (name.AsString().empty()) name.Fail("the name is empty");
    if (!taken.insert(name.AsString()).second)
      name.Fail("two cases are called \"" + name.AsString() + '"');
    names_.push_back(name.AsString());
    cases_.emplace_back(table).Take("name");
  }
}

Case CaseFile::Load(size_t index, bool updating) const {
  if (index >= names_.size()) throw CaseError("the file has changed, and has lost this case");
  if (cases_.empty()) return Parse(shared_, path_, updating);
  Case golden = Parse(Overlaid(shared_, cases_[index]), path_, updating);
  if (const Node* own = cases_[index].Find("buffers")) RefuseUnused(*own, golden);
  return golden;
}

}  // namespace clrig::internal::golden
