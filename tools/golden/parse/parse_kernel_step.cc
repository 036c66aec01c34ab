#include <algorithm>

#include <fmt/core.h>

#include "clrig/tools/golden/parse/parse.h"

namespace clrig::internal::golden {
namespace {

std::vector<size_t> ParseSizes(const Node& sizes, size_t min) {
  const size_t dimensions = sizes.Items().size();
  if (dimensions < 1 || dimensions > 3) {
    sizes.Fail(fmt::format(R"("{}" must have 1 to 3 sizes, not {})", sizes.key(), dimensions));
  }
  std::vector<size_t> values;
  for (const Node& size : sizes.Items()) values.push_back(size.AsWholeNumber(min, UINT32_MAX));
  return values;
}

std::vector<size_t> ParseSizesFor(const NDRange& range, const Node& sizes, size_t min) {
  std::vector<size_t> values = ParseSizes(sizes, min);
  if (values.size() != range.dimensions()) {
    sizes.Fail(fmt::format(R"("{}" and "global" must have as many sizes, not {} and {})",
                           sizes.key(), values.size(), range.dimensions()));
  }
  return values;
}

NDRange ParseRange(const Node& step, const Case& so_far) {
  NDRange range;
  if (!so_far.runs_binary || step.Find("global") != nullptr) {
    range = NDRange(ParseSizes(step.Require("global", "a kernel step"), 1));
  }
  if (const Node* offset = step.Find("offset"))
    range = range.WithOffset(ParseSizesFor(range, *offset, 0));
  const Node* local = step.Find("local");
  if (local == nullptr) return range;

  range = range.WithLocal(ParseSizesFor(range, *local, 1));
  // Sources are built as OpenCL C 1.x by default, which has no uneven groups. A binary file may
  // allow them.
  const bool must_divide = !so_far.binary_file && !so_far.failure &&
                           so_far.source.value().options.find("-cl-std=") == std::string::npos;
  for (size_t i = 0; i < range.dimensions() && must_divide; ++i) {
    if (range.global()[i] % range.local()[i] == 0) continue;
    local->Fail(fmt::format("the local size {} does not divide the global size {}",
                            range.local()[i], range.global()[i]));
  }
  return range;
}

ValueArgument ParseValue(const Node& value) {
  ValueArgument argument;
  for (const Node& component : value.Items()) argument.components.push_back(component.AsNumber());
  return argument;
}

decltype(Argument::given) ParseGiven(const Node& given, const Case& so_far) {
  if (given.kind() == Node::Kind::kString) {
    const auto is_named = [&](const BufferSpec& buffer) { return buffer.name == given.AsString(); };
    if (!given.IsNumber() || std::ranges::any_of(so_far.buffers, is_named)) {
      return BufferArgument{IndexOf(so_far.buffers, "buffer", given.AsString(), given)};
    }
  }
  if (given.kind() != Node::Kind::kTable) return ParseValue(given);

  if (const Node* local = given.Find("local")) {
    local->Fail(R"("local" has no unit; write "local_count" for elements, or "local_bytes")");
  }
  if (given.Find("struct") != nullptr) return ParseStruct(given);
  if (const Node* sampler = given.Find("sampler")) {
    given.AllowOnly({"sampler"});
    if (so_far.runs_binary) sampler->Fail("a binary case cannot have samplers");
    return ParseSampler(*sampler);
  }
  given.AllowOnly({"buffer", "type", "value", "local_count", "local_bytes", "struct", "sampler"});
  const Node* content = given.FindOneOf({"buffer", "value", "local_count", "local_bytes"});
  if (content == nullptr) {
    given.Fail(R"(an argument's table needs "buffer", "value", "local_count" or "local_bytes")");
  }
  const Node* type = given.Find("type");
  if (content->key() != "value") {
    if (type != nullptr) type->Fail(R"("type" goes only with "value")");
    if (content->key() == "buffer") {
      return BufferArgument{IndexOf(so_far.buffers, "buffer", content->AsString(), *content)};
    }
    return LocalArgument{.size = content->AsWholeNumber(1, UINT32_MAX),
                         .in_bytes = content->key() == "local_bytes"};
  }
  ValueArgument argument = ParseValue(*content);
  if (type != nullptr) argument.type = ParseType(*type);
  return argument;
}

std::vector<Argument> ParseArguments(const Node& args, const Case& so_far) {
  const bool by_name = args.kind() == Node::Kind::kTable;
  if (!by_name && args.kind() != Node::Kind::kArray) args.FailAsNot("a table or an array");
  std::vector<Argument> arguments;
  for (const Node& given : by_name ? args.Entries() : args.Items()) {
    arguments.push_back({.name = by_name ? std::optional(given.key()) : std::nullopt,
                         .line = given.line(),
                         .given = ParseGiven(given, so_far)});
  }
  return arguments;
}

}  // namespace

KernelStep ParseKernelStep(const Node& step, const Case& so_far) {
  KernelStep launch;
  const Node& kernel = step.Require("kernel", "a kernel step");
  launch.kernel = kernel.AsString();
  launch.kernel_line = kernel.line();
  launch.range = ParseRange(step, so_far);
  launch.arguments_line = step.line();
  if (const Node* args = step.Find("args")) {
    launch.arguments = ParseArguments(*args, so_far);
    launch.arguments_line = args->line();
  }
  if (const Node* copy_back = step.Find("copy_back")) {
    if (!so_far.runs_binary) {
      copy_back->Fail(R"(a step has "copy_back" only in a binary case; put it on the buffer)");
    }
    launch.copy_back = copy_back->AsBool();
  }
  return launch;
}

}  // namespace clrig::internal::golden
