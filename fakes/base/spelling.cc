#include "clrig/fakes/base/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "clrig/fakes/base/words.h"

namespace clrig::internal {
namespace {

constexpr size_t kMaxComparedLength = 100;

std::string Folded(std::string_view name) { return Lower(name.substr(0, kMaxComparedLength)); }

// Levenshtein's distance.
size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (c == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

// Whether the two are far apart, and then by how many edits. A word that is part of a name, or
// holds one, means that name more surely than a lookalike.
std::pair<bool, size_t> Unlikeness(std::string shorter, std::string longer) {
  if (shorter.size() > longer.size()) shorter.swap(longer);
  const size_t distance = EditDistance(shorter, longer);
  const bool is_part = shorter.size() >= 3 && longer.find(shorter) != std::string::npos;
  return {!is_part && distance > std::min<size_t>(longer.size() / 2, 2), distance};
}

}  // namespace

NearestName FindNearestName(std::string_view typed, std::span<const std::string> names) {
  const auto unlikeness = [&](const std::string& name) {
    return Unlikeness(Folded(typed), Folded(name));
  };
  const std::string& nearest = *std::ranges::min_element(names, {}, unlikeness);
  return {.name = nearest, .is_close = !unlikeness(nearest).first};
}

}  // namespace clrig::internal
