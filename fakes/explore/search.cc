#include "clrig/fakes/explore/search.h"

#include <algorithm>
#include <utility>

#include "clrig/fakes/explore/rounding.h"
#include "clrig/fakes/report/not_checked.h"

namespace clrig::internal::explore {
namespace {

using report::Rule;
using sim::Amendment;
using sim::Numbers;
using Kind = Amendment::Kind;
using Scope = Comparison::Scope;

// Positive and large, where the default is negative or NaN: `max` would forgive that and zero.
constexpr uint32_t kLargePoison = 0x7F7F7F7F;

// Beside the usual 32, the largest and the least that GPUs commonly have.
constexpr uint64_t kOtherSubGroupSizes[] = {64, 8};

std::vector<ChoiceKind> AnyCommand() {
  return {ChoiceKind::kRead, ChoiceKind::kMap, ChoiceKind::kWrite, ChoiceKind::kOnHostMemory,
          ChoiceKind::kOnDevice};
}

std::vector<ChoiceKind> AnyItems() { return {ChoiceKind::kItems, ChoiceKind::kTellingItems}; }

// In the order of their numbers.
std::vector<Survey::Item> ItemsOf(const Survey& survey, const std::vector<ChoiceKind>& choice_kinds,
                                  const Numbers& except = {}) {
  std::vector<Survey::Item> items;
  for (const Survey::Item& item : survey.items) {
    if (std::ranges::count(choice_kinds, survey.origins[item.origin].choice_kind) > 0 &&
        !except.Contains(item.number)) {
      items.push_back(item);
    }
  }
  std::ranges::sort(items, {},
                    [](Survey::Item item) { return std::pair(item.number, item.origin); });
  return items;
}

Numbers NumbersOf(const std::vector<Survey::Item>& items) {
  Numbers numbers;
  for (const Survey::Item& item : items) numbers.Append(item.number, item.number);
  return numbers;
}

bool AreOneSite(const Origin& one, const Origin& other) {
  const auto address = &Finding::Frame::address;
  return !one.call.stack.empty() &&
         std::ranges::equal(one.call.stack, other.call.stack, {}, address, address);
}

// One for each of the first few sites.
std::vector<Origin> OriginsOf(const Survey& survey, const std::vector<Survey::Item>& items) {
  constexpr size_t kMost = 4;
  std::vector<Origin> origins;
  for (const Survey::Item& item : items) {
    const Origin& origin = survey.origins[item.origin];
    if (std::ranges::none_of(origins, [&](const Origin& seen) { return AreOneSite(seen, origin); }))
      origins.push_back(origin);
    if (origins.size() == kMost) break;
  }
  return origins;
}

bool HasUnlistedOrigins(const Survey& survey) {
  if (survey.items.size() < Survey::kMostItems) return false;
  std::vector<bool> listed(survey.origins.size());
  for (const Survey::Item& item : survey.items) listed[item.origin] = true;
  return std::ranges::count(listed, false) > 0;
}

// A correct program may print what it sees of the schedule, but must not fail because of it.
Scope ScopeForMoving(const Outcome& outcome) {
  return outcome.survey.Has(ChoiceKind::kVisible) ? Scope::kEnding : Scope::kAll;
}

// Otherwise `late-reads` has already shown all that the host can see of a read's delay but the
// time.
bool MayDeliverReadsEarly(const Survey& survey) {
  return survey.Has(ChoiceKind::kMap) || survey.Has(ChoiceKind::kOnHostMemory) ||
         survey.Has(ChoiceKind::kCopiedHostPtr) || survey.Has(ChoiceKind::kInPlaceHostPtr);
}

}  // namespace

Search::Search(Subject& subject, SearchOptions options)
    : subject_(subject), options_(std::move(options)), blame_(options_.option) {}

void Search::Run() {
  first_ = RunAnew(options_.first);
  const bool defers = !ItemsOf(first_->survey, AnyCommand()).empty();
  base_ = defers || !AmendmentsOf(options_.first).empty() ? Schedule::Eager() : options_.first;
  ChooseBase();
  const Known once = Recall(base_);
  comparison_.Learn(*once, *RunAnew(base_));
  VaryTransfers();
  VaryMemory();
  VaryItems();
  VarySubGroups();
  VaryOrder();
}

std::vector<std::string> Search::Notes() const {
  std::vector<std::string> notes = comparison_.Notes();
  if (timing_shows_) {
    notes.emplace_back(
        "the output depends on when commands run, but so may a correct program's, through times, "
        "polls, callbacks or threads");
  }
  if (items_show_) {
    notes.emplace_back(
        "the output depends on the order of work-items, but so may a correct program's, through "
        "atomic functions or printf");
  }
  if (rounding_shows_)
    notes.emplace_back("fractions in the output are rounded otherwise with other sub-groups");
  return notes;
}

std::vector<Finding> Search::Unchecked() const {
  std::vector<Finding> findings = comparison_.Unchecked();
  if (has_unlisted_origins_) {
    findings.push_back(
        report::NotChecked("some calls first come after " + std::to_string(Survey::kMostItems) +
                               " commands and memory objects, and are not varied on their own",
                           "use a smaller input"));
  }
  return findings;
}

Search::Known Search::RunAnew(const Schedule& schedule) {
  Known outcome = std::make_shared<Outcome>(subject_.Run(schedule));
  comparison_.AllowFor(outcome->duration);
  has_unlisted_origins_ |= HasUnlistedOrigins(outcome->survey);
  blame_.Merge(*outcome, schedule == options_.first ? nullptr : &schedule);
  return outcomes_[schedule.ToString()] = outcome;
}

Search::Known Search::Recall(const Schedule& schedule) {
  const auto known = outcomes_.find(schedule.ToString());
  return known == outcomes_.end() ? RunAnew(schedule) : known->second;
}

// A run that fails for one reason cannot show another, so look for one that passes.
void Search::ChooseBase() {
  const Known plain = Recall(base_);
  const bool unwritten = plain->survey.Has(ChoiceKind::kUnwritten);
  const bool copied = plain->survey.Has(ChoiceKind::kCopiedHostPtr);
  if (plain->passed || (!unwritten && !copied)) return;
  const Amendment zeros = {.kind = Kind::kPoison, .poison = 0};
  std::vector<Schedule> kinder;
  if (unwritten) kinder.push_back(Amended(base_, zeros));
  if (copied) kinder.push_back(Amended(base_, {Kind::kZeroCopy}));
  kinder.push_back(Amended(Amended(base_, zeros), {Kind::kZeroCopy}));
  const auto passing =
      std::ranges::find_if(kinder, [this](const Schedule& one) { return Recall(one)->passed; });
  if (passing != kinder.end()) base_ = *passing;
}

Schedule Search::OnBase(Schedule order) const {
  for (const Amendment& amendment : AmendmentsOf(base_)) order = Amended(order, amendment);
  return order;
}

Search::Dimension Search::Amending(std::vector<ChoiceKind> choice_kinds, Amendment amendment,
                                   Numbers& blamed) {
  return {std::move(choice_kinds),
          [this, amendment = std::move(amendment)](const Numbers& numbers) {
            return Amended(base_, {amendment.kind, numbers, amendment.poison, amendment.value});
          },
          blamed};
}

Search::Dimension Search::Ordering(const Schedule& order) {
  Schedule only_moving = OnBase(order);
  // A seed would shuffle work-items too, and a command's time would get the blame.
  if (order.kind() == Schedule::Kind::kSeeded &&
      !ItemsOf(Recall(base_)->survey, AnyItems()).empty())
    only_moving = Amended(only_moving, {Kind::kRisingItems});
  return {AnyCommand(),
          [this, order = std::move(only_moving)](const Numbers& numbers) {
            return numbers.empty() ? base_ : Amended(order, {Kind::kEager, numbers.Complement()});
          },
          blamed_commands_, true};
}

void Search::VaryTransfers() {
  topics_.push_back({"late reads", "no read or map is non-blocking"});
  topics_.back().tried = Explore(
      Amending({ChoiceKind::kRead, ChoiceKind::kMap}, {Kind::kLateReads}, blamed_commands_));

  topics_.push_back({"early writes", "no write is non-blocking"});
  if (!Recall(base_)->survey.Has(ChoiceKind::kWrite)) return;
  const Schedule late = Amended(OnBase(Schedule::Late()), {Kind::kEager, blamed_commands_});
  const auto vary = [&](const Numbers& numbers) {
    return Amended(late, {Kind::kEarlyWrites, numbers.Complement()});
  };
  topics_.back().tried = Explore({{ChoiceKind::kWrite}, vary, blamed_commands_});
}

void Search::VaryMemory() {
  topics_.push_back({"zero-copy", "no object uses a host pointer"});
  bool tried = Explore(Amending({ChoiceKind::kCopiedHostPtr}, {Kind::kZeroCopy}, blamed_memory_));
  tried |= Explore(Amending({ChoiceKind::kInPlaceHostPtr}, {Kind::kDiscrete}, blamed_memory_));
  // A correct host may count on two copies, so they become one only to explain a failure or to
  // prove a suspicion.
  const Known plain = Recall(base_);
  if (!plain->passed || std::ranges::any_of(plain->findings, WarnsOfLostOutput))
    tried |= Explore(Amending({ChoiceKind::kHostCopy}, {Kind::kZeroCopy}, blamed_memory_));
  topics_.back().tried = tried;

  topics_.push_back({"poison", "all memory is written first"});
  blamed_memory_ = {};
  using Poison = std::optional<uint32_t>;
  for (const Poison poison : {Says(base_, Kind::kPoison, 1) ? Poison() : 0, Poison(kLargePoison)}) {
    topics_.back().tried |= Explore(Amending(
        {ChoiceKind::kUnwritten}, {.kind = Kind::kPoison, .poison = poison}, blamed_memory_));
  }
  for (const auto& [choice_kinds, kind] :
       {std::pair(std::vector{ChoiceKind::kMargin}, Kind::kMargin),
        std::pair(std::vector{ChoiceKind::kOutside, ChoiceKind::kUnset}, Kind::kOutside)}) {
    Numbers blamed;
    for (const uint32_t poison : {0U, kLargePoison})
      topics_.back().tried |=
          Explore(Amending(choice_kinds, {.kind = kind, .poison = poison}, blamed));
  }
}

void Search::VaryItems() {
  topics_.push_back({"work-items", "no compiled launch has several"});
  std::vector<Amendment> orders = {{Kind::kFallingItems}};
  if (options_.seeds > 0) orders.push_back({.kind = Kind::kShuffledItems, .value = 1});
  Numbers blamed;
  for (const Amendment& order : orders)
    topics_.back().tried |= Explore(Amending(AnyItems(), order, blamed));

  // While these are varied, only the ending counts. So the others get a turn without them.
  const Numbers telling = NumbersOf(ItemsOf(Recall(base_)->survey, {ChoiceKind::kTellingItems}));
  if (telling.empty()) return;
  blamed = blamed | telling;
  for (const Amendment& order : orders) Explore(Amending({ChoiceKind::kItems}, order, blamed));
}

// A device has one size for the whole run, so a difference cannot be narrowed to a launch.
void Search::VarySubGroups() {
  const Known plain = Recall(base_);
  const std::vector launches =
      ItemsOf(plain->survey, {ChoiceKind::kSubGroups, ChoiceKind::kTellingSubGroups});
  if (launches.empty()) return;
  topics_.push_back({"sub-group sizes", "", true});
  for (const Scope scope : {Scope::kEnding, Scope::kAll}) {
    for (const uint64_t size : kOtherSubGroupSizes) {
      const Schedule other = Amended(base_, {.kind = Kind::kSubGroupSize, .value = size});
      if (!comparison_.Compare(*plain, *Recall(other), scope)) continue;
      if (!comparison_.Compare(*plain, RoundedLike(*plain, *Recall(other)), scope)) {
        rounding_shows_ = true;
      } else if (auto difference = Confirm(base_, other, scope, kRoundsToAccuse)) {
        blame_.Report({Rule::kDependsOnSchedule,
                       OriginsOf(plain->survey, launches),
                       {base_, *Recall(base_)},
                       {other, *Recall(other)},
                       *std::move(difference)});
        return;
      }
    }
  }
}

void Search::VaryOrder() {
  topics_.push_back({"eager and late", "every command is blocking"});
  const Dimension late = Ordering(Schedule::Late());
  topics_.back().tried = Explore(late);
  if (options_.seeds == 0) return;

  topics_.push_back({"seeds", "commands have one order"});
  if (ItemsOf(Recall(base_)->survey, AnyCommand()).empty()) return;
  const Known reference = Recall(base_);
  const Known latest = Recall(late.vary(blamed_commands_.Complement()));
  if (!reference->survey.Has(ChoiceKind::kChoice) && !latest->survey.Has(ChoiceKind::kChoice))
    return;
  topics_.back().tried = true;
  const auto is_news = [&](const Outcome& outcome) {
    return blame_.HasNews(outcome) ||
           comparison_.Compare(*reference, outcome, ScopeForMoving(*reference));
  };
  constexpr uint64_t kBatch = 64;
  for (uint64_t done = 0; done < options_.seeds;) {
    std::vector<Schedule> batch;
    while (batch.size() < kBatch && done < options_.seeds)
      batch.push_back(Ordering(Schedule::Seeded(++done)).vary(blamed_commands_.Complement()));
    for (const Schedule& schedule : subject_.Sift(std::move(batch), is_news)) {
      Explore(Ordering(Schedule::Seeded(schedule.seed())));
      outcomes_.erase(schedule.ToString());
    }
  }
}

// Each cause that is found is left out of the next turn, so the turns come to an end.
bool Search::Explore(const Dimension& dimension) {
  const Schedule kindest = dimension.vary({});
  for (int misses = 0;;) {
    activity_ = "trying";
    const Known reference = Recall(kindest);
    const std::vector items = ItemsOf(reference->survey, dimension.choice_kinds, dimension.blamed);
    if (items.empty()) return !ItemsOf(reference->survey, dimension.choice_kinds).empty();

    const Schedule harshest = dimension.vary(dimension.blamed.Complement());
    const Known other = Recall(harshest);
    // A command that moves takes its time with it, real or virtual.
    Scope scope = dimension.moves_commands ? ScopeForMoving(*reference) : Scope::kWithTimes;
    const bool items_told = other->survey.Has(ChoiceKind::kItemsTold);
    if (items_told) scope = Scope::kEnding;
    if (!comparison_.Compare(*reference, *other, scope)) {
      (items_told ? items_show_ : timing_shows_) |=
          scope == Scope::kEnding && comparison_.Compare(*reference, *other);
      break;
    }
    const std::optional<Difference> first = Confirm(kindest, harshest, scope, 1);
    if (!first) break;
    if (!first->only_times) scope = std::min(scope, Scope::kAll);
    if (!Narrow(dimension, reference->survey, items, scope) && ++misses == 2) {
      // Threads number their commands anew in each run.
      if (auto difference = Confirm(kindest, harshest, scope, kRoundsToAccuse))
        Report(dimension, OriginsOf(reference->survey, items), kindest, harshest, *difference);
      dimension.blamed = dimension.blamed | NumbersOf(items);
      break;
    }
  }
  activity_ = "trying";
  return true;
}

// Looks for the last item from which on the variation makes a difference. Delaying a command delays
// those that wait for it, so an earlier one would not be the cause.
bool Search::Narrow(const Dimension& dimension, const Survey& survey,
                    const std::vector<Survey::Item>& items, Scope scope) {
  activity_ = "narrowing";
  const auto from = [&](size_t index) {
    if (index == items.size()) return dimension.vary({});
    return dimension.vary(Numbers(index == 0 ? 1 : items[index].number, Numbers::kLast) -
                          dimension.blamed);
  };
  const Known kindest = Recall(dimension.vary({}));
  const auto differs = [&](const Schedule& schedule) {
    const Known outcome = RunAnew(schedule);
    outcomes_.erase(schedule.ToString());
    return comparison_.Compare(*kindest, *outcome, scope).has_value();
  };
  size_t low = 0;
  for (size_t high = items.size(); high - low > 1;) {
    const size_t middle = low + (high - low) / 2;
    (differs(from(middle)) ? low : high) = middle;
  }
  const uint32_t number = items[low].number;
  const Schedule alone = dimension.vary({number, number});
  const bool suffices = differs(alone);
  const Schedule reference = suffices ? dimension.vary({}) : from(low + 1);
  const Schedule other = suffices ? alone : from(low);
  const std::optional<Difference> difference = Confirm(reference, other, scope, kRoundsToAccuse);
  if (!difference) return false;

  // Each process has an item of this number. Past the survey's end, the cause is unknown.
  std::vector<Survey::Item> culprits = items;
  if (suffices || low + 1 < items.size() || survey.items.size() < Survey::kMostItems)
    std::erase_if(culprits, [&](const Survey::Item& item) { return item.number != number; });
  const std::vector<Origin> suspects = OriginsOf(survey, culprits);
  Report(dimension, suspects, reference, other, *difference);

  // A loop makes the same mistake again.
  culprits = items;
  std::erase_if(culprits, [&](const Survey::Item& item) {
    return item.number != number && !AreOneSite(survey.origins[item.origin], suspects.front());
  });
  dimension.blamed = dimension.blamed | NumbersOf(culprits);
  return true;
}

std::optional<Difference> Search::Confirm(const Schedule& reference, const Schedule& other,
                                          Scope scope, int rounds) {
  activity_ = "confirming";
  std::optional<Difference> difference;
  const auto needed = [&] {
    const bool is_slight = difference && (difference->only_order || difference->only_times);
    return rounds > 1 && is_slight ? kRoundsToAccuseOrder : rounds;
  };
  for (int quiet = 0; quiet < needed();) {
    // The other lies between two runs of the reference, so a clock cannot tick for it alone.
    const Known before = Recall(reference);
    const auto earlier = outcomes_.find(other.ToString());
    const Known twin = earlier == outcomes_.end() ? nullptr : earlier->second;
    const Known between = RunAnew(other);
    if (twin) comparison_.LearnOrder(*twin, *between);
    const Known after = RunAnew(reference);
    const std::set<std::string> noisier = comparison_.Learn(*before, *after);
    const std::optional<Difference> last =
        std::exchange(difference, comparison_.Compare(*after, *between, scope));
    if (!difference) break;
    // Among many readings of a coarse clock, one or another is off in each round.
    const bool is_new_time = difference->only_times && last && last->second != difference->second;
    quiet = is_new_time || noisier.contains(difference->output) ? 0 : quiet + 1;
  }
  return difference;
}

void Search::Report(const Dimension& dimension, std::vector<Origin> suspects,
                    const Schedule& reference, const Schedule& other, Difference difference) {
  const Rule rule = dimension.moves_commands && suspects.size() > 1
                        ? Rule::kDependsOnSchedule
                        : RuleFor(dimension, suspects.front(), reference, other);
  // A timeline draws the first run.
  for (Origin& suspect : suspects) {
    for (const Origin& origin : first_->survey.origins) {
      if (origin.name == suspect.name && AreOneSite(origin, suspect)) suspect = origin;
    }
  }
  timing_shows_ |= !blame_.Report({rule,
                                   std::move(suspects),
                                   {reference, *Recall(reference)},
                                   {other, *Recall(other)},
                                   std::move(difference)});
}

// A transfer that has moved may have met another command, and not the host.
Rule Search::RuleFor(const Dimension& dimension, const Origin& suspect, const Schedule& reference,
                     const Schedule& other) {
  const bool moved = dimension.moves_commands;
  switch (suspect.choice_kind) {
    case ChoiceKind::kRead:
      if (moved && Recall(other)->survey.Has(ChoiceKind::kChoice)) break;
      if (moved && !MayDeliverReadsEarly(Recall(other)->survey)) break;
      return Rule::kReadNotWaited;
    case ChoiceKind::kMap:
      if (moved && other.kind() == Schedule::Kind::kSeeded) break;
      return Rule::kMapNotWaited;
    case ChoiceKind::kWrite:
      if (moved &&
          comparison_.Compare(*Recall(reference), *Recall(Amended(other, {Kind::kEarlyWrites}))))
        break;
      return Rule::kWriteSourceChanged;
    case ChoiceKind::kCopiedHostPtr:
    case ChoiceKind::kInPlaceHostPtr:
      return Rule::kHostPtrNotMapped;
    case ChoiceKind::kHostCopy:
      return Rule::kMissingMigration;
    case ChoiceKind::kUnwritten:
    case ChoiceKind::kUnset:
      return Rule::kUninitializedMemory;
    case ChoiceKind::kMargin:
      return Rule::kMapOverrun;
    case ChoiceKind::kOutside:
      return Rule::kKernelOutOfBounds;
    default:
      break;
  }
  return Rule::kDependsOnSchedule;
}

}  // namespace clrig::internal::explore
