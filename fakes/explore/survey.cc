#include "clrig/fakes/explore/survey.h"

#include <algorithm>

namespace clrig::internal::explore {

Origin Origin::Of(const ChoiceLog::Entry& entry) {
  return {entry.choice_kind, entry.site.As("", entry.queue), entry.name};
}

bool Survey::Has(ChoiceKind choice_kind) const {
  return std::ranges::find(origins, choice_kind, &Origin::choice_kind) != origins.end();
}

std::pair<uint32_t, bool> OriginIndex::Find(const ChoiceLog::Entry& entry) {
  // Each object has a name of its own, so a long run must do without.
  constexpr size_t kMostNamed = 4096;
  const auto [place, is_new] = indices_.try_emplace(
      {entry.choice_kind, entry.site.stack.id(), indices_.size() < kMostNamed ? entry.name : ""},
      static_cast<uint32_t>(indices_.size()));
  return {place->second, is_new};
}

void Surveyor::operator()(const ChoiceLog::Entry& entry) {
  const auto [origin, is_new] = index_.Find(entry);
  if (is_new) survey_.origins.push_back(Origin::Of(entry));
  if (survey_.items.size() < Survey::kMostItems)
    survey_.items.push_back({static_cast<uint32_t>(entry.number), origin});
}

}  // namespace clrig::internal::explore
