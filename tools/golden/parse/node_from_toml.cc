// The only file that includes toml++, which is slow to compile.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <toml++/toml.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/parse/node.h"

namespace clrig::internal::golden {
namespace {

// toml++ recurses once for each part of a dotted key, with no limit of its own. A key lies on one
// line, with no comma or equals sign outside its quotes.
void RefuseEndlessKeys(std::string_view text) {
  constexpr int kMaxDots = 255;
  int line = 1;
  int dots = 0;
  char closer = '\0';  // What ends the string or the comment that the scan is in.
  bool escaped = false;
  for (const char c : text) {
    if (c == '\n') {
      ++line;
      dots = 0;
      closer = '\0';
    } else if (closer != '\0') {
      if (c == closer && !escaped) closer = '\0';
    } else if (c == '"' || c == '\'' || c == '#') {
      closer = c == '#' ? '\n' : c;
    } else if (c == ',' || c == '=') {
      dots = 0;
    } else if (c == '.' && ++dots > kMaxDots) {
      throw CaseError("a key has more than 256 parts", line);
    }
    escaped = closer == '"' && c == '\\' && !escaped;
  }
}

}  // namespace

class TomlConverter {
 public:
  static Node Convert(const toml::node& source, std::string_view key, int depth) {
    Node node;
    node.key_ = key;
    node.line_ = std::max(1, static_cast<int>(source.source().begin.line));
    if (depth > kMaxDepth) node.Fail("values are nested more than 64 deep");
    if (const toml::table* table = source.as_table()) {
      for (const auto& [name, value] : InFileOrder(*table)) {
        node.children_.push_back(Convert(*value, name, depth + 1));
      }
    } else if (const toml::array* array = source.as_array()) {
      node.kind_ = Node::Kind::kArray;
      node.children_.reserve(array->size());
      for (const toml::node& item : *array) node.children_.push_back(Convert(item, key, depth + 1));
    } else {
      ConvertValue(source, node);
    }
    return node;
  }

 private:
  static constexpr int kMaxDepth = 64;
  using Entry = std::pair<std::string_view, const toml::node*>;

  static std::vector<Entry> InFileOrder(const toml::table& table) {
    std::vector<Entry> entries;
    for (const auto& [name, value] : table) entries.emplace_back(name.str(), &value);
    std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
      return a.second->source().begin < b.second->source().begin;
    });
    return entries;
  }

  static void ConvertValue(const toml::node& source, Node& node) {
    if (const auto* text = source.as_string()) {
      node.kind_ = Node::Kind::kString;
      node.text_ = text->get();
    } else if (const auto* integer = source.as_integer()) {
      node.kind_ = Node::Kind::kNumber;
      node.number_ = static_cast<Number>(integer->get());
    } else if (const auto* floating = source.as_floating_point()) {
      node.kind_ = Node::Kind::kNumber;
      node.number_ = floating->get();
    } else if (const auto* boolean = source.as_boolean()) {
      node.kind_ = Node::Kind::kBool;
      node.number_ = boolean->get() ? 1 : 0;
    } else {
      node.kind_ = Node::Kind::kDate;
    }
  }
};

Node Node::ParseToml(std::string_view text) {
  RefuseEndlessKeys(text);
  try {
    return TomlConverter::Convert(toml::parse(text), "", 0);
  } catch (const toml::parse_error& error) {
    throw CaseError("not valid TOML: " + std::string(error.description()),
                    std::max(1, static_cast<int>(error.source().begin.line)));
  }
}

}  // namespace clrig::internal::golden
