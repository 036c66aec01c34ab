#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <utility>

#include <fmt/format.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/npy_header.h"
#include "clrig/tools/golden/parse/data_file.h"
#include "clrig/tools/golden/parse/parse.h"

namespace clrig::internal::golden {
namespace {

// Sets `count`, or checks it.
std::vector<size_t> ParseShape(const Node& buffer, std::optional<size_t>& count) {
  std::vector<size_t> shape;
  const Node* const given = buffer.Find("shape");
  if (given == nullptr) return shape;
  size_t product = 1;
  for (const Node& size : given->Items()) {
    if (__builtin_mul_overflow(product, shape.emplace_back(size.AsWholeNumber(1)), &product))
      given->Fail(R"("shape" has more elements than memory can hold)");
  }
  if (shape.empty()) given->FailAsNot("sizes, such as [rows, columns]");
  if (count.value_or(product) != product)
    given->Fail(fmt::format(R"("shape" has {} elements, but "count" is {})", product, *count));
  count = product;
  return shape;
}

// Any other shape is only another way to group the same values.
void RefuseSwappedAxes(const Node& data, const std::string& path, std::vector<size_t> shape,
                       ElementType type) {
  if (shape.empty() || path.empty()) return;
  const std::optional<NpyHeader> header = FindNpyHeader(path);
  if (!header) return;
  std::vector<size_t> stored(header->shape.begin(), header->shape.end());
  if (stored.size() > shape.size()) shape.push_back(type.width);
  const std::string cause =
      fmt::format("{} has the shape [{}], but the buffer has [{}]; transpose it, or flatten it",
                  path, fmt::join(stored, ", "), fmt::join(shape, ", "));
  std::erase(stored, 1);
  std::erase(shape, 1);
  if (stored != shape && std::ranges::is_permutation(stored, shape)) data.Fail(cause);
}

BufferSpec ParseBuffer(const Node& buffer, ContentsReader& contents) {
  buffer.AllowOnly({"type", "count", "shape", "data", "fill", "random", "upload", "copy_back",
                    "image", "normalized", "order"});
  const std::string owner = fmt::format(R"(buffer "{}")", buffer.key());
  const ElementType type = ParseType(buffer.Require("type", owner));
  std::optional<size_t> count;
  if (const Node* given = buffer.Find("count")) count = given->AsWholeNumber(1);
  const std::vector<size_t> shape = ParseShape(buffer, count);
  const std::optional<ImageSpec> image = ParseImage(buffer, type, shape);
  std::optional<Array> data = contents.Read(buffer, type, count);
  if (const Node* given = buffer.Find("data"))
    RefuseSwappedAxes(*given, contents.PathOf(*given), shape, type);
  if (!data && !count) buffer.Fail(owner + R"( needs "data" or "count")");
  return {.name = buffer.key(),
          .line = buffer.line(),
          .data = data ? std::move(*data) : contents.Zeros(buffer, type, *count),
          .shape = shape,
          .image = image};
}

double ParseBound(const Node& bound) {
  const auto value = static_cast<double>(bound.AsNumber());
  if (bound.kind() != Node::Kind::kNumber || !std::isfinite(value) || value < 0) {
    bound.FailAsNot("a finite number, 0 or more");
  }
  return value;
}

Tolerance ParseTolerance(const Node& table, ElementType type, size_t component) {
  const auto bound = [&](std::string_view key) -> const Node* {
    const Node* const given = table.Find(key);
    if (given == nullptr || given->kind() != Node::Kind::kArray) return given;
    if (given->Items().size() != type.width)
      given->Fail(fmt::format(R"("{}" has {} bounds, but {} has {} components)", key,
                              given->Items().size(), type.name(), type.width));
    return &given->Items()[component];
  };
  Tolerance tolerance;
  if (const Node* abs = bound("abs")) tolerance.abs = ParseBound(*abs);
  if (const Node* rel = bound("rel")) tolerance.rel = ParseBound(*rel);
  if (const Node* zeros = table.Find("signed_zeros")) tolerance.signed_zeros = zeros->AsBool();
  if (const Node* ulps = bound("ulps")) {
    tolerance.ulps = ulps->AsWholeNumber(0);
    if (tolerance.ulps != 0 && !IsFloating(type.scalar)) {
      ulps->Fail(fmt::format(R"({} has no ULPs; leave "ulps" out for an exact match, or use "abs")",
                             NameOf(type.scalar)));
    }
  }
  return tolerance;
}

std::vector<Tolerance> ParseTolerances(const Node& table, ElementType type) {
  const bool varies =
      std::ranges::any_of(std::array{"abs", "rel", "ulps"}, [&table](const char* key) {
        return table.Find(key) != nullptr && table.Find(key)->kind() == Node::Kind::kArray;
      });
  std::vector<Tolerance> tolerances(varies ? type.width : 1);
  for (size_t i = 0; i < tolerances.size(); ++i) tolerances[i] = ParseTolerance(table, type, i);
  return tolerances;
}

Expectation ParseExpectation(const Node& entry, const Case& so_far, ContentsReader& contents,
                             bool updating) {
  const size_t buffer = IndexOf(so_far.buffers, "buffer", entry.key(), entry);
  const Array& like = so_far.buffers[buffer].data;
  const bool is_table = entry.kind() == Node::Kind::kTable;
  if (is_table) entry.AllowOnly({"data", "fill", "random", "abs", "rel", "ulps", "signed_zeros"});
  const Node* const file = is_table ? entry.Find("data") : &entry;
  const std::string path = file == nullptr ? "" : contents.PathOf(*file);
  std::error_code error;
  const bool is_missing = !path.empty() && !std::filesystem::exists(path, error) && !error;
  if (is_missing && !updating)
    file->Fail(fmt::format("{}: there is no such file{}",
                           file->kind() == Node::Kind::kString ? file->AsString() : path,
                           ParseDataFile(*file)->format == DataFormat::kCsv
                               ? ""
                               : "; `clrig golden --update` writes it"));
  if (file != nullptr) RefuseSwappedAxes(*file, path, so_far.buffers[buffer].shape, like.type());
  std::optional<Array> data;
  try {
    data = is_missing ? Array(like.type(), 1)
           : is_table ? contents.Read(entry, like.type(), like.count())
                      : contents.ReadData(entry, like.type(), like.count());
  } catch (const CaseError& unread) {
    if (!updating || !FindNpyHeader(path)) throw;
    throw CaseError(fmt::format("{}; delete {} to have it written anew", unread.what(), path),
                    unread.line());
  }
  if (!data) entry.Fail(fmt::format(R"(the expectation for "{}" needs "data")", entry.key()));
  return {.buffer = buffer,
          .line = entry.line(),
          .data = std::move(*data),
          .tolerances = is_table ? ParseTolerances(entry, like.type()) : std::vector<Tolerance>(1),
          .path = path,
          .is_missing = is_missing};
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
    if (so_far.runs_binary && so_far.buffers[i].image)
      table.Fail("a binary case cannot have images");
    read_flag("upload", so_far.buffers[i].upload);
    read_flag("copy_back", so_far.buffers[i].copy_back);
  }
}

std::vector<Expectation> ParseExpectations(const Node& expect, const Case& so_far,
                                           ContentsReader& contents, bool updating) {
  std::vector<Expectation> expectations;
  for (const Node& entry : expect.Entries()) {
    expectations.push_back(ParseExpectation(entry, so_far, contents, updating));
  }
  return expectations;
}

}  // namespace clrig::internal::golden
