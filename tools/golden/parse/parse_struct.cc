// A struct that is passed by value, laid out as OpenCL C does: each member at a multiple of its
// size.

#include <algorithm>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/parse/parse.h"

namespace clrig::internal::golden {
namespace {

// Far more than any device takes as arguments.
constexpr size_t kMostBytes = size_t{1} << 20U;

struct Layout {
  std::vector<std::byte> bytes{};
  size_t alignment = 1;
};

void Pad(Layout& layout, size_t alignment) {
  layout.bytes.resize((layout.bytes.size() + alignment - 1) / alignment * alignment);
  layout.alignment = std::max(layout.alignment, alignment);
}

Layout ParseNumbers(const Node& member) {
  member.AllowOnly({"type", "value", "count"});
  const ElementType type = ParseType(member.Require("type", "a member"));
  const Node* const given_count = member.Find("count");
  const size_t count =
      given_count == nullptr ? 1 : given_count->AsWholeNumber(1, kMostBytes / type.size());
  const Node& value = member.Require("value", "a member");
  const std::span<const Node> numbers = value.Items();
  if (numbers.size() != 1 && numbers.size() != count * type.width)
    value.Fail(fmt::format(R"("value" has {} numbers, but the member has {})", numbers.size(),
                           count * type.width));
  Layout layout{std::vector<std::byte>(count * type.size()), type.size()};
  for (size_t i = 0; i < count * type.width; ++i) {
    const Node& number = numbers[i % numbers.size()];
    std::byte* const place =
        &layout.bytes[(i / type.width * type.size()) + (i % type.width * SizeOf(type.scalar))];
    AtLine(number.line(), "value", [&] { StoreNumber(number.AsNumber(), type.scalar, place); });
  }
  return layout;
}

Layout ParseMembers(const Node& table) {
  table.AllowOnly({"struct", "packed"});
  const Node& members = *table.Find("struct");
  const Node* const packed = table.Find("packed");
  if (members.kind() != Node::Kind::kArray || members.Items().empty())
    members.FailAsNot("an array of its members, in order");
  Layout layout;
  for (const Node& member : members.Items()) {
    const Layout part =
        member.Find("struct") != nullptr ? ParseMembers(member) : ParseNumbers(member);
    Pad(layout, packed != nullptr && packed->AsBool() ? 1 : part.alignment);
    layout.bytes.insert(layout.bytes.end(), part.bytes.begin(), part.bytes.end());
    if (layout.bytes.size() > kMostBytes) member.Fail("the struct is larger than 1 MiB");
  }
  Pad(layout, layout.alignment);
  return layout;
}

}  // namespace

StructArgument ParseStruct(const Node& table) { return {ParseMembers(table).bytes}; }

}  // namespace clrig::internal::golden
