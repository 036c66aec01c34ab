#include "clrig/tools/golden/data/suggest.h"

#include <algorithm>
#include <cstddef>

#include "clrig/fakes/base/spelling.h"

namespace clrig::internal::golden {
namespace {

constexpr size_t kMaxListed = 12;

}  // namespace

std::string Suggest(std::string_view unknown, const std::vector<std::string>& known) {
  if (known.empty()) return "there are none";
  const NearestName nearest = FindNearestName(unknown, known);
  if (nearest.is_close) return "did you mean \"" + nearest.name + "\"?";

  std::string list = "the choices are " + known.front();
  for (size_t i = 1; i < std::min(known.size(), kMaxListed); ++i) list += ", " + known[i];
  return known.size() > kMaxListed ? list + ", ..." : list;
}

}  // namespace clrig::internal::golden
