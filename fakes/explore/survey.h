// The commands and memory objects of one run that another schedule could treat otherwise.

#ifndef CLRIG_FAKES_EXPLORE_SURVEY_H_
#define CLRIG_FAKES_EXPLORE_SURVEY_H_

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "clrig/fakes/device/device_listener.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::explore {

// What the items from one call site have in common. Its call is not yet resolved.
struct Origin {
  static Origin Of(const Choice& choice);
  static auto Fields(auto& self) {
    return std::tie(self.choice_kind, self.call, self.name, self.process);
  }

  ChoiceKind choice_kind{};
  Finding::Call call{};
  std::string name{};  // of the memory object or the kernel
  int process = 0;     // as in a Finding
};

struct Survey {
  // It lists no more than these.
  static constexpr uint32_t kMostItems = 1U << 20U;

  struct Item {
    uint32_t number;
    uint32_t origin;
  };

  bool Has(ChoiceKind choice_kind) const;

  // In the order of their numbers, unless there were several processes.
  std::vector<Item> items;
  std::vector<Origin> origins;
};

// Numbers the distinct origins of a process from 0.
class OriginIndex {
 public:
  // Also tells whether it is new.
  std::pair<uint32_t, bool> Find(const Choice& choice);

 private:
  std::map<std::tuple<ChoiceKind, uintptr_t, std::string>, uint32_t> indices_;
};

// Surveys a device in this process. `survey` must outlive it.
class Surveyor final : public DeviceListener {
 public:
  explicit Surveyor(Survey& survey) : survey_(survey) {}

  bool WantsChoices() const override { return true; }
  void Chose(const Choice& choice) override;

 private:
  Survey& survey_;
  OriginIndex index_;
};

}  // namespace clrig::internal::explore

#endif  // CLRIG_FAKES_EXPLORE_SURVEY_H_
