#include "clrig/fakes/explore/internal/survey.h"

#include <algorithm>

namespace clrig::internal::explore {

Origin Origin::Of(const sim::Census::Entry& entry) {
  return {entry.freedom, entry.site.As("", entry.queue), entry.name};
}

bool Survey::Has(Freedom freedom) const {
  return std::ranges::find(origins, freedom, &Origin::freedom) != origins.end();
}

std::pair<uint32_t, bool> OriginIndex::Find(const sim::Census::Entry& entry) {
  // Each object has a name of its own, so a long run must do without.
  constexpr size_t kMostNamed = 4096;
  const auto [place, is_new] = indices_.try_emplace(
      {entry.freedom, entry.site.stack.id(), indices_.size() < kMostNamed ? entry.name : ""},
      static_cast<uint32_t>(indices_.size()));
  return {place->second, is_new};
}

void Surveyor::operator()(const sim::Census::Entry& entry) {
  const auto [origin, is_new] = index_.Find(entry);
  if (is_new) survey_.origins.push_back(Origin::Of(entry));
  if (survey_.items.size() < Survey::kMostItems)
    survey_.items.push_back({static_cast<uint32_t>(entry.number), origin});
}

}  // namespace clrig::internal::explore
