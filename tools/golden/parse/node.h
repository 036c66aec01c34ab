#ifndef CLRIG_TOOLS_GOLDEN_PARSE_NODE_H_
#define CLRIG_TOOLS_GOLDEN_PARSE_NODE_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/tools/golden/data/number.h"

namespace clrig::internal::golden {

// A value in a case file. Each accessor throws CaseError, with the key and the line, if the value
// is not what the accessor reads.
class Node {
 public:
  enum class Kind : uint8_t { kTable, kArray, kString, kNumber, kBool, kDate };

  static Node ParseToml(std::string_view text);

  Kind kind() const { return kind_; }
  int line() const { return line_; }
  // An item of an array has the array's key.
  const std::string& key() const { return key_; }

  const std::string& AsString() const;
  bool AsBool() const;
  // Also reads a boolean as 0 or 1, and a string of digits, for TOML's integers end at 2^63 - 1.
  Number AsNumber() const;
  bool IsNumber() const;
  uint64_t AsWholeNumber(uint64_t min, uint64_t max = UINT64_MAX) const;

  // An array's items. Any other value stands for an array of itself alone.
  std::span<const Node> Items() const;

  // A table's values, in the order of the file.
  std::span<const Node> Entries() const;
  const Node* Find(std::string_view key) const;
  // The entry with one of these keys, if any. Throws if there are two.
  const Node* FindOneOf(std::initializer_list<std::string_view> keys) const;
  // `owner` names this table in the message, such as "the case".
  const Node& Require(std::string_view key, std::string_view owner) const;
  void AllowOnly(std::initializer_list<std::string_view> keys) const;

  // Removes a table's entry, and returns it.
  std::optional<Node> Take(std::string_view key);

  // Puts `entry` in place of the one with its key, or else at the end.
  void Put(Node entry);

  [[noreturn]] void Fail(const std::string& cause) const;
  // Says that the value must be `wanted`, and what it is instead.
  [[noreturn]] void FailAsNot(std::string_view wanted) const;

 private:
  friend class TomlConverter;

  Kind kind_ = Kind::kTable;
  int line_ = 1;
  Number number_ = 0;
  std::string key_;
  std::string text_;
  std::vector<Node> children_;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PARSE_NODE_H_
