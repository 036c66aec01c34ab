#ifndef CLRIG_TOOLS_GOLDEN_DATA_SUGGEST_H_
#define CLRIG_TOOLS_GOLDEN_DATA_SUGGEST_H_

#include <string>
#include <string_view>
#include <vector>

namespace clrig::internal::golden {

// How to end a message about an unknown name: `did you mean "global"?` if a known name is near,
// and otherwise the list of known names.
std::string Suggest(std::string_view unknown, const std::vector<std::string>& known);

// The `name` members of `items`.
template <typename Item>
std::vector<std::string> NamesOf(const std::vector<Item>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Item& item : items) names.push_back(item.name);
  return names;
}

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_SUGGEST_H_
