#include "clrig/fakes/faults/site_sampler.h"

#include <algorithm>

#include "clrig/fakes/report/call_scope.h"

namespace clrig::internal::faults {

std::vector<SiteSample> SiteSurvey::Sites() const {
  std::vector<SiteSample> found(sites.begin(),
                                sites.begin() + std::min<uint64_t>(count, kMostSites));
  // A process may have been killed in the middle of one.
  std::erase_if(found, [](const SiteSample& site) {
    return site.first == 0 || site.function >= Function::kAny;
  });
  return found;
}

void SiteSampler::Note(Function function, uint64_t number) {
  const uintptr_t stack = report::CallScope::Current().stack.id();
  const Lock lock(mutex_);
  if (sites_.empty()) first_thread_ = std::this_thread::get_id();
  const auto [place, is_new] = sites_.try_emplace({stack, function});
  SiteSample*& site = place->second;
  if (is_new) {
    if (const uint64_t index = survey_.count++; index < SiteSurvey::kMostSites) {
      site = &survey_.sites.at(index);
      *site = {function, number, 0, number};
    }
  } else if (site != nullptr) {
    if (site->second == 0) site->second = number;
    site->last = std::max(site->last, number);
  }
  if (site != nullptr) site->has_other_thread |= std::this_thread::get_id() != first_thread_;
}

}  // namespace clrig::internal::faults
