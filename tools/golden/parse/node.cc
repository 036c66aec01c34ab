#include "clrig/tools/golden/parse/node.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/suggest.h"

namespace clrig::internal::golden {
namespace {

std::optional<uint64_t> ParseDigits(std::string_view text) {
  const bool hexadecimal = text.starts_with("0x");
  if (hexadecimal) text.remove_prefix(2);
  uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), value, hexadecimal ? 16 : 10);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

const std::string& Node::AsString() const {
  if (kind_ != Kind::kString) FailAsNot("a string");
  // A path or a kernel's name would silently end there.
  if (text_.find('\0') != std::string::npos) Fail(fmt::format(R"("{}" holds a NUL)", key_));
  return text_;
}

bool Node::AsBool() const {
  if (kind_ != Kind::kBool) FailAsNot("true or false");
  return number_ != 0;
}

bool Node::IsNumber() const {
  return kind_ == Kind::kNumber || kind_ == Kind::kBool || ParseDigits(text_).has_value();
}

Number Node::AsNumber() const {
  if (!IsNumber()) FailAsNot("a number");
  const std::optional<uint64_t> digits = ParseDigits(text_);
  return digits ? static_cast<Number>(*digits) : number_;
}

uint64_t Node::AsWholeNumber(uint64_t min, uint64_t max) const {
  const Number value = IsNumber() && kind_ != Kind::kBool ? AsNumber() : -1;
  if (std::trunc(value) != value || value < static_cast<Number>(min)) {
    FailAsNot(fmt::format("a whole number, {} or more", min));
  }
  if (value > static_cast<Number>(max)) FailAsNot(fmt::format("at most {}", max));
  return static_cast<uint64_t>(value);
}

std::span<const Node> Node::Items() const {
  if (kind_ == Kind::kArray) return children_;
  return {this, 1};
}

std::span<const Node> Node::Entries() const {
  if (kind_ != Kind::kTable) FailAsNot("a table");
  return children_;
}

const Node* Node::Find(std::string_view key) const {
  for (const Node& entry : Entries()) {
    if (entry.key_ == key) return &entry;
  }
  return nullptr;
}

const Node* Node::FindOneOf(std::initializer_list<std::string_view> keys) const {
  const Node* found = nullptr;
  for (const Node& entry : Entries()) {
    if (std::ranges::find(keys, entry.key_) == keys.end()) continue;
    if (found != nullptr) {
      entry.Fail(fmt::format(R"(give "{}" or "{}", not both)", found->key_, entry.key_));
    }
    found = &entry;
  }
  return found;
}

const Node& Node::Require(std::string_view key, std::string_view owner) const {
  const Node* entry = Find(key);
  if (entry == nullptr) Fail(fmt::format(R"({} needs "{}")", owner, key));
  return *entry;
}

void Node::AllowOnly(std::initializer_list<std::string_view> keys) const {
  for (const Node& entry : Entries()) {
    if (std::ranges::find(keys, entry.key_) != keys.end()) continue;
    const std::vector<std::string> known(keys.begin(), keys.end());
    entry.Fail(fmt::format(R"(unknown key "{}"; {})", entry.key_, Suggest(entry.key_, known)));
  }
}

std::optional<Node> Node::Take(std::string_view key) {
  if (Find(key) == nullptr) return std::nullopt;
  const auto place = std::ranges::find(children_, key, &Node::key_);
  Node entry = std::move(*place);
  children_.erase(place);
  return entry;
}

void Node::Put(Node entry) {
  if (Find(entry.key_) == nullptr) {
    children_.push_back(std::move(entry));
  } else {
    *std::ranges::find(children_, entry.key_, &Node::key_) = std::move(entry);
  }
}

void Node::Fail(const std::string& cause) const { throw CaseError(cause, line_); }

void Node::FailAsNot(std::string_view wanted) const {
  const auto describe = [this]() -> std::string {
    switch (kind_) {
      case Kind::kTable:
        return "a table";
      case Kind::kArray:
        return "an array";
      case Kind::kString:
        return fmt::format(R"(the string "{}")", text_);
      case Kind::kNumber:
        return FormatNumber(number_);
      case Kind::kBool:
        return number_ != 0 ? "true" : "false";
      case Kind::kDate:
        break;
    }
    return "a date or time";
  };
  Fail(fmt::format(R"("{}" must be {}, not {})", key_, wanted, describe()));
}

}  // namespace clrig::internal::golden
