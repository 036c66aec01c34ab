#include "clrig/tools/golden/parse/contents_reader.h"

#include <cstring>
#include <vector>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/files.h"
#include "clrig/tools/golden/data/generator.h"
#include "clrig/tools/golden/parse/data_file.h"

namespace clrig::internal::golden {
namespace {

// The length of each level of nested arrays, judged by the first item of each.
std::vector<size_t> ShapeOf(const Node& data) {
  std::vector<size_t> shape;
  for (const Node* node = &data; node->kind() == Node::Kind::kArray; node = node->Items().data()) {
    shape.push_back(node->Items().size());
    if (shape.back() == 0) break;
  }
  return shape;
}

void Flatten(const Node& node, std::span<const size_t> shape, std::vector<const Node*>& values) {
  const bool is_array = node.kind() == Node::Kind::kArray;
  if (shape.empty() ? is_array : !is_array || node.Items().size() != shape.front()) {
    node.Fail(fmt::format(R"(the rows of "{}" differ in length)", node.key()));
  }
  if (shape.empty()) {
    values.push_back(&node);
    return;
  }
  for (const Node& item : node.Items()) Flatten(item, shape.subspan(1), values);
}

void SetValue(const Node& value, size_t index, Array& array) {
  const Number number = value.AsNumber();
  try {
    array.Set(index, number);
  } catch (const CaseError& error) {
    value.Fail(fmt::format("{}: at index {}, {}", value.key(), index, error.what()));
  }
}

void Fill(const Node& fill, Array& array) {
  const ElementType type = array.type();
  const std::span<const Node> components = fill.Items();
  if (components.size() != 1 && components.size() != type.width) {
    fill.Fail(fmt::format(R"("fill" has {} values, but {} has {})", components.size(), type.name(),
                          type.width));
  }
  for (size_t i = 0; i < type.width; ++i) SetValue(components[i % components.size()], i, array);
  const std::span<std::byte> bytes = array.bytes();
  for (size_t offset = type.size(); offset < bytes.size(); offset += type.size()) {
    std::memcpy(&bytes[offset], bytes.data(), type.size());
  }
}

void Generate(const Node& random, Array& array) {
  random.AllowOnly({"seed", "min", "max"});
  RandomSpec spec;
  spec.seed = random.Require("seed", R"("random")").AsWholeNumber(0);
  if (const Node* min = random.Find("min")) spec.min = min->AsNumber();
  if (const Node* max = random.Find("max")) spec.max = max->AsNumber();
  AtLine(random.line(), "random", [&] { FillRandom(spec, array); });
}

}  // namespace

std::optional<Array> ContentsReader::Read(const Node& table, ElementType type,
                                          std::optional<size_t> count) {
  const Node* given = table.FindOneOf({"data", "fill", "random"});
  if (given == nullptr) return std::nullopt;
  if (given->key() == "data") return ReadData(*given, type, count);
  if (!count) given->Fail(fmt::format(R"(a buffer with "{}" needs "count")", given->key()));

  Array array = Zeros(table, type, *count);
  if (given->key() == "fill") {
    Fill(*given, array);
  } else {
    Generate(*given, array);
  }
  return array;
}

Array ContentsReader::ReadData(const Node& data, ElementType type, std::optional<size_t> count) {
  const std::optional<DataFile> file = ParseDataFile(data);
  std::vector<std::string> doubts;
  const auto read_file = [&] {
    return ReadDataFile(PathOf(data), *file, {type, count, &doubts}, budget_);
  };
  Array array = file ? AtLine(data.line(), file->name, read_file) : ReadInline(data, type);
  for (const std::string& doubt : doubts)
    doubts_.push_back({data.line(), file->name + ": " + doubt});
  if (count && array.count() != *count) {
    data.Fail(fmt::format(R"("{}" has {} elements of {}, but the buffer has {})", data.key(),
                          array.count(), type.name(), *count));
  }
  return array;
}

std::string ContentsReader::PathOf(const Node& data) const {
  const std::optional<DataFile> file = ParseDataFile(data);
  return file ? PathBeside(case_path_, file->name) : "";
}

Array ContentsReader::Zeros(const Node& blamed, ElementType type, size_t count) {
  return AtLine(blamed.line(), blamed.key(), [&] { return budget_.Allocate(type, count); });
}

Array ContentsReader::ReadInline(const Node& data, ElementType type) {
  const std::vector<size_t> shape = ShapeOf(data);
  std::vector<const Node*> values;
  Flatten(data, shape, values);
  Array array = AtLine(data.line(), data.key(), [&] {
    return budget_.AllocateForValues(type, values.size(), shape.size() > 1 ? shape.back() : 0);
  });
  for (size_t i = 0; i < values.size(); ++i) SetValue(*values[i], i, array);
  return array;
}

}  // namespace clrig::internal::golden
