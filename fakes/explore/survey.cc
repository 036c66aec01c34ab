#include "clrig/fakes/explore/survey.h"

#include <algorithm>

namespace clrig::internal::explore {

Origin Origin::Of(const Choice& choice) {
  return {choice.choice_kind, choice.site.As("", choice.queue), choice.name};
}

bool Survey::Has(ChoiceKind choice_kind) const {
  return std::ranges::find(origins, choice_kind, &Origin::choice_kind) != origins.end();
}

std::pair<uint32_t, bool> OriginIndex::Find(const Choice& choice) {
  // Each object has a name of its own, so a long run must do without.
  constexpr size_t kMostNamed = 4096;
  const auto [place, is_new] = indices_.try_emplace(
      {choice.choice_kind, choice.site.stack.id(), indices_.size() < kMostNamed ? choice.name : ""},
      static_cast<uint32_t>(indices_.size()));
  return {place->second, is_new};
}

void Surveyor::Chose(const Choice& choice) {
  const auto [origin, is_new] = index_.Find(choice);
  if (is_new) survey_.origins.push_back(Origin::Of(choice));
  if (survey_.items.size() < Survey::kMostItems)
    survey_.items.push_back({static_cast<uint32_t>(choice.number), origin});
}

}  // namespace clrig::internal::explore
