#include "clrig/tools/golden/internal/suggest.h"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <numeric>

namespace clrig::internal::golden {
namespace {

constexpr size_t kMaxComparedLength = 100;
constexpr size_t kMaxListed = 12;

std::string Folded(std::string_view name) {
  std::string folded(name.substr(0, kMaxComparedLength));
  for (char& c : folded) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return folded;
}

// Levenshtein's distance.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

bool IsNear(std::string_view a, std::string_view b) {
  const size_t shorter = std::min(a.size(), b.size());
  if (shorter >= 3 && (a.starts_with(b) || b.starts_with(a))) return true;
  return EditDistance(a, b) <= std::min<size_t>(std::max(a.size(), b.size()) / 2, 2);
}

}  // namespace

std::string Suggest(std::string_view unknown, const std::vector<std::string>& known) {
  if (known.empty()) return "there are none";
  const std::string wanted = Folded(unknown);
  const std::string* nearest = nullptr;
  size_t least = 0;
  for (const std::string& name : known) {
    const std::string candidate = Folded(name);
    if (!IsNear(wanted, candidate)) continue;
    const size_t distance = EditDistance(wanted, candidate);
    if (nearest == nullptr || distance < least) {
      nearest = &name;
      least = distance;
    }
  }
  if (nearest != nullptr) return "did you mean \"" + *nearest + "\"?";

  std::string list = "the choices are " + known.front();
  for (size_t i = 1; i < std::min(known.size(), kMaxListed); ++i) list += ", " + known[i];
  return known.size() > kMaxListed ? list + ", ..." : list;
}

}  // namespace clrig::internal::golden
