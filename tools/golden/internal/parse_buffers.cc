#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "clrig/tools/golden/internal/case_error.h"
#include "clrig/tools/golden/internal/parse.h"

namespace clrig::internal::golden {
namespace {

BufferSpec ParseBuffer(const Node& buffer, ContentsReader& contents) {
  buffer.AllowOnly({"type", "count", "data", "fill", "random", "upload", "copy_back"});
  const std::string owner = fmt::format(R"(buffer "{}")", buffer.key());
  const ElementType type = ParseType(buffer.Require("type", owner));
  std::optional<size_t> count;
  if (const Node* given = buffer.Find("count")) count = given->AsWholeNumber(1);

  std::optional<Array> data = contents.Read(buffer, type, count);
  if (!data && !count) buffer.Fail(owner + R"( needs "data" or "count")");
  return {.name = buffer.key(),
          .line = buffer.line(),
          .data = data ? std::move(*data) : contents.Zeros(buffer, type, *count)};
}

double ParseBound(const Node& bound) {
  const auto value = static_cast<double>(bound.AsNumber());
  if (bound.kind() != Node::Kind::kNumber || !std::isfinite(value) || value < 0) {
    bound.FailAsNot("a finite number, 0 or more");
  }
  return value;
}

Tolerance ParseTolerance(const Node& table, Scalar scalar) {
  Tolerance tolerance;
  if (const Node* abs = table.Find("abs")) tolerance.abs = ParseBound(*abs);
  if (const Node* rel = table.Find("rel")) tolerance.rel = ParseBound(*rel);
  if (const Node* zeros = table.Find("signed_zeros")) tolerance.signed_zeros = zeros->AsBool();
  if (const Node* ulps = table.Find("ulps")) {
    tolerance.ulps = ulps->AsWholeNumber(0);
    if (tolerance.ulps != 0 && !IsFloating(scalar)) {
      ulps->Fail(fmt::format(R"({} has no ULPs; leave "ulps" out for an exact match, or use "abs")",
                             NameOf(scalar)));
    }
  }
  return tolerance;
}

Expectation ParseExpectation(const Node& entry, const Case& so_far, ContentsReader& contents) {
  const size_t buffer = IndexOf(so_far.buffers, "buffer", entry.key(), entry);
  const Array& like = so_far.buffers[buffer].data;
  if (entry.kind() != Node::Kind::kTable) {
    return {buffer, entry.line(), contents.ReadData(entry, like.type(), like.count()), {}};
  }
  entry.AllowOnly({"data", "fill", "random", "abs", "rel", "ulps", "signed_zeros"});
  std::optional<Array> data = contents.Read(entry, like.type(), like.count());
  if (!data) entry.Fail(fmt::format(R"(the expectation for "{}" needs "data")", entry.key()));
  return {buffer, entry.line(), std::move(*data), ParseTolerance(entry, like.type().scalar)};
}

}  // namespace

ElementType ParseType(const Node& type) {
  return AtLine(type.line(), type.key(), [&] { return ParseElementType(type.AsString()); });
}

std::vector<BufferSpec> ParseBuffers(const Node& buffers, ContentsReader& contents) {
  std::vector<BufferSpec> specs;
  for (const Node& buffer : buffers.Entries()) specs.push_back(ParseBuffer(buffer, contents));
  return specs;
}

void ParseAutomaticTransfers(const Node& buffers, Case& so_far) {
  // An automatic transfer would hide a fault in the order of the case's own.
  for (const Step& step : so_far.steps) {
    if (const auto* read = std::get_if<ReadStep>(&step.action)) {
      so_far.buffers[read->buffer].copy_back = false;
    }
    if (const auto* write = std::get_if<WriteStep>(&step.action);
        write != nullptr && !write->data) {
      so_far.buffers[write->buffer].upload = false;
    }
  }
  for (size_t i = 0; i < so_far.buffers.size(); ++i) {
    const Node& table = buffers.Entries()[i];
    const auto read_flag = [&](std::string_view key, bool& flag) {
      const Node* given = table.Find(key);
      if (given == nullptr) return;
      flag = given->AsBool();
      if (so_far.runs_binary && !flag) {
        given->Fail(
            "a binary case moves buffers with each launch; "
            R"(only a step can have "copy_back = false")");
      }
    };
    read_flag("upload", so_far.buffers[i].upload);
    read_flag("copy_back", so_far.buffers[i].copy_back);
  }
}

std::vector<Expectation> ParseExpectations(const Node& expect, const Case& so_far,
                                           ContentsReader& contents) {
  std::vector<Expectation> expectations;
  for (const Node& entry : expect.Entries()) {
    expectations.push_back(ParseExpectation(entry, so_far, contents));
  }
  return expectations;
}

}  // namespace clrig::internal::golden
