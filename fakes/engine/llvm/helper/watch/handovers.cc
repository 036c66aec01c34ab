#include "fakes/engine/llvm/helper/watch/handovers.h"

#include <algorithm>
#include <utility>

namespace clrig::internal::helper {
namespace {

// Beyond these, a conflict that they might have ordered is of unknown order.
constexpr size_t kMostEntries = size_t{1} << 20;
constexpr size_t kMostLinks = 256;
constexpr size_t kMostSearched = size_t{1} << 26;
constexpr size_t kSearchedForEntry = 256;

constexpr std::array kHandedDomains = {Domain::kLocal, Domain::kGlobal};

size_t SlotOf(Domain domain) { return domain == Domain::kLocal ? 0 : 1; }

// A compare-and-swap that fails has become a read.
MemoryOrder OrderOf(const Touch& touch, const Site& site) {
  return touch.access == site.access ? site.sharing.order : site.sharing.failure_order;
}

}  // namespace

void Chains::Clear(size_t threads) {
  numbers_.clear();
  chains_.clear();
  releases_.assign(threads, {});
  entries_ = searched_ = 0;
}

bool Chains::IsExhausted() const {
  return entries_ >= kMostEntries || searched_ > kMostSearched + kSearchedForEntry * entries_;
}

void Handovers::BeginGroup() {
  items_.clear();
  group_ = {};
  last_fence_ = {};
  has_lost_links_ = false;
}

Handovers::Knowledge& Handovers::KnowledgeOf(uint64_t index, Domain domain) {
  return items_[index][SlotOf(domain)];
}

Handovers::Cover Handovers::CoverNow(Domain domain, uint64_t index) {
  return {timeline_.Tick(domain), timeline_.SubGroupEpoch(domain, index),
          timeline_.clock(domain).epoch_start};
}

void Handovers::Learn(Knowledge& knowledge, const Link& link) {
  std::vector<Link>& links = knowledge.links;
  for (Link& known : links) {
    if (known.chain != link.chain || known.strength != link.strength) continue;
    known.length = std::max(known.length, link.length);
    return;
  }
  if (links.size() == kMostLinks) {
    links.erase(links.begin());
    has_lost_links_ = true;
  }
  links.push_back(link);
}

void Handovers::PassBarrier(uint32_t fences) {
  for (const Domain domain : kHandedDomains) {
    const size_t slot = SlotOf(domain);
    const bool orders = (fences & BitOf(domain)) != 0;
    Cover& published = group_[slot].by_habit;
    published.group =
        orders ? timeline_.clock(domain).epoch_start : std::max(published.group, last_fence_[slot]);
    for (auto& [index, mind] : items_) {
      for (Link link : mind[slot].links) {
        if (!orders) link.strength = Chains::Strength::kRelaxed;
        Learn(group_[slot], link);
      }
      if (orders) mind[slot].links.clear();
    }
  }
}

// Each learns what the others know, and the barrier is a fence too.
void Handovers::PassSubGroupBarrier(uint64_t first, uint64_t end, uint32_t fences) {
  for (const Domain domain : kHandedDomains) {
    if ((fences & BitOf(domain)) == 0) continue;
    Knowledge pooled;
    for (uint64_t index = first; index < end; ++index) {
      for (const Link& link : KnowledgeOf(index, domain).links) Learn(pooled, link);
    }
    const Cover cover = CoverNow(domain, first);
    for (uint64_t index = first; index < end; ++index) {
      Knowledge& knowledge = KnowledgeOf(index, domain);
      knowledge.links = pooled.links;
      knowledge.by_habit = cover;
    }
  }
}

void Handovers::Fence(uint64_t index, MemoryOrder order, MemoryScope scope, uint32_t fences) {
  if (scope == MemoryScope::kWorkItem) return;
  for (const Domain domain : kHandedDomains) {
    if ((fences & BitOf(domain)) == 0) continue;
    Knowledge& knowledge = KnowledgeOf(index, domain);
    if (Acquires(order)) {
      for (Link& link : knowledge.links) {
        const bool spans = link.spans_groups && SpansGroups(scope);
        link.strength = std::max(
            link.strength, spans ? Chains::Strength::kAcrossGroups : Chains::Strength::kInGroup);
      }
    }
    if (!Releases(order)) continue;
    knowledge.sure = knowledge.by_habit = CoverNow(domain, index);
    knowledge.spans_groups = SpansGroups(scope);
    last_fence_[SlotOf(domain)] = knowledge.sure.own;
  }
}

void Handovers::Atomic(const Touch& touch, Domain own_domain) {
  const std::lock_guard lock(chains_->mutex_);
  if (chains_->IsExhausted()) return;
  for (const Domain domain : kHandedDomains) {
    if (domain == Domain::kLocal && !scene_.plan->manner.has_local_memory) continue;
    const uint32_t chain = ChainOf(touch, own_domain, domain);
    // Any other order holds only for the object's own address space.
    const bool orders =
        domain == own_domain || OrderOf(touch, scene_.SiteOf(touch)) == MemoryOrder::kSequential;
    if (Reads(touch.access)) AcquireFrom(chain, touch, domain, orders);
    if (Writes(touch.access)) ReleaseTo(chain, touch, domain, orders);
  }
}

uint32_t Handovers::ChainOf(const Touch& touch, Domain own_domain, Domain domain) {
  const bool is_of_group = own_domain == Domain::kLocal || domain == Domain::kLocal;
  const uint64_t group = is_of_group ? timeline_.clock(Domain::kGlobal).group_start : 0;
  const auto [entry, is_new] =
      chains_->numbers_.try_emplace({touch.address(), domain, group}, chains_->chains_.size());
  if (is_new) {
    chains_->chains_.emplace_back();
    ++chains_->entries_;
  }
  return entry->second;
}

void Handovers::AcquireFrom(uint32_t chain, const Touch& touch, Domain domain, bool orders) {
  using enum Chains::Strength;
  // Another thread may release between this and the function itself.
  const uint32_t length = scene_.is_concurrent ? UINT32_MAX : chains_->chains_[chain].length;
  if (length == 0) return;
  const Sharing& sharing = scene_.SiteOf(touch).sharing;
  const bool spans_groups = SpansGroups(sharing.scope);
  const Chains::Strength acquired = spans_groups ? kAcrossGroups : kInGroup;
  Learn(KnowledgeOf(scene_.IndexOf(touch.place), domain),
        {chain, length,
         orders && Acquires(OrderOf(touch, scene_.SiteOf(touch))) ? acquired : kRelaxed,
         spans_groups, timeline_.clock(domain).group_start});
}

void Handovers::ReleaseTo(uint32_t chain, const Touch& touch, Domain domain, bool orders) {
  const Sharing& sharing = scene_.SiteOf(touch).sharing;
  const uint64_t index = scene_.IndexOf(touch.place);
  const Knowledge& knowledge = KnowledgeOf(index, domain);
  const bool spans_groups = SpansGroups(sharing.scope);
  Chains::Release release{0,
                          timeline_.clock(domain).group_start,
                          index,
                          chain,
                          0,
                          knowledge.sure,
                          knowledge.by_habit,
                          knowledge.spans_groups && spans_groups};
  if (Releases(sharing.order)) {
    (orders ? release.sure : release.by_habit) = CoverNow(domain, index);
    if (orders) release.spans_groups = spans_groups;
  }
  release.by_habit.group = std::max(release.by_habit.group, group_[SlotOf(domain)].by_habit.group);
  if (release.sure != Cover() || release.by_habit != Cover())
    Release(domain, chain, index, release);
}

void Handovers::Release(Domain domain, uint32_t number, uint64_t index, Chains::Release release) {
  Chains::Chain& chain = chains_->chains_[number];
  auto& releases = chains_->releases_[timeline_.ThreadIn(release.group_start)][SlotOf(domain)];
  release.time = timeline_.AfterNow(domain);
  // It stands for the one before, if that says no more and none has come between.
  const Chains::Release* const last = releases.empty() ? nullptr : &releases.back();
  const bool replaces =
      last != nullptr && last->chain == number && last->position + 1 == chain.length &&
      last->group_start == release.group_start && last->spans_groups == release.spans_groups &&
      (last->index == index || (last->sure.own == 0 && last->by_habit.own == 0));
  if (replaces) {
    release.sure.Add(last->sure);
    release.by_habit.Add(last->by_habit);
    releases.pop_back();
  } else {
    ++chain.length;
    ++chains_->entries_;
  }
  release.position = chain.length - 1;
  releases.push_back(release);
  for (const Link& link : LinksOf(index, domain)) {
    if (link.chain == number) continue;
    chain.passed_on.emplace_back(release.position, link);
    ++chains_->entries_;
  }
}

std::vector<Handovers::Link> Handovers::LinksOf(uint64_t index, Domain domain) const {
  std::vector<Link> links = group_[SlotOf(domain)].links;
  if (const auto item = items_.find(index); item != items_.end()) {
    const std::vector<Link>& own = item->second[SlotOf(domain)].links;
    links.insert(links.end(), own.begin(), own.end());
  }
  return links;
}

// What the releasing work-items were linked to, and so on. Returns whether there is any.
bool Handovers::AddPassedOn(std::vector<Link>& links) const {
  const size_t direct = links.size();
  std::map<std::pair<uint32_t, bool>, size_t> walked;
  for (size_t i = 0; i < links.size(); ++i) {
    const Link link = links[i];
    const auto& passed_on = chains_->chains_[link.chain].passed_on;
    const bool is_relaxed = link.strength == Chains::Strength::kRelaxed;
    for (size_t& next = walked[{link.chain, is_relaxed}];
         next < passed_on.size() && passed_on[next].first < link.length; ++next) {
      Link& further = links.emplace_back(passed_on[next].second);
      if (is_relaxed) further.strength = link.strength;
    }
  }
  chains_->searched_ += links.size();
  return links.size() > direct;
}

// For an access that the release covers surely, or by habit.
Ordering Handovers::OrderingThrough(const Chains::Release& release, std::span<const Link> links,
                                    bool is_sure, bool is_habit) {
  Ordering best = Ordering::kNone;
  for (const Link& link : links) {
    if (link.chain != release.chain || link.length <= release.position) continue;
    const bool has_scope =
        link.group_start == release.group_start ||
        (release.spans_groups && link.strength == Chains::Strength::kAcrossGroups);
    if (is_sure && has_scope && link.strength != Chains::Strength::kRelaxed) return Ordering::kSure;
    if (is_habit) best = Ordering::kByHabit;
  }
  return best;
}

// `possible` is the best that any links could give.
Ordering Handovers::OrderingBy(std::span<const Link> links, Domain domain, uint64_t stamp,
                               bool was_atomic, Ordering& possible) const {
  const auto& releases = chains_->releases_[timeline_.ThreadIn(stamp)][SlotOf(domain)];
  Ordering best = Ordering::kNone;
  for (auto release = std::ranges::upper_bound(releases, stamp, {}, &Chains::Release::time);
       release != releases.end() && release->group_start <= stamp; ++release) {
    const auto covers = [&](const Cover& cover) {
      return stamp < cover.group ||
             (stamp < cover.sub_group && timeline_.IsOfSubGroup(stamp, release->index)) ||
             (stamp < cover.own && timeline_.IndexIn(stamp) == release->index);
    };
    ++chains_->searched_;
    const bool is_sure = covers(release->sure);
    // So that the last to count may reset the counter.
    const bool is_habit = covers(release->by_habit) || (was_atomic && release->by_habit != Cover());
    if (!is_sure && !is_habit) continue;
    possible = std::max(possible, is_sure ? Ordering::kSure : Ordering::kByHabit);
    best = std::max(best, OrderingThrough(*release, links, is_sure, is_habit));
    if (best == Ordering::kSure) return best;
    if (best == Ordering::kByHabit && !scene_.plan->manner.has_wide_orders &&
        !timeline_.IsOfGroup(domain, stamp))
      return possible = best;
  }
  return best;
}

bool Handovers::IsFencedBeforeBarrier(Domain domain, uint64_t stamp) const {
  const auto item = items_.find(timeline_.IndexIn(stamp));
  return timeline_.IsOfGroup(domain, stamp) && item != items_.end() &&
         stamp < item->second[SlotOf(domain)].by_habit.own &&
         stamp < group_[SlotOf(domain)].by_habit.group;
}

Ordering Handovers::OrderingOf(Domain domain, uint64_t stamp, bool was_atomic,
                               uint64_t index) const {
  const std::lock_guard lock(chains_->mutex_);
  if (chains_->IsExhausted()) return Ordering::kUnknown;
  std::vector<Link> links = LinksOf(index, domain);
  Ordering possible = Ordering::kNone;
  Ordering ordering = OrderingBy(links, domain, stamp, was_atomic, possible);
  if (ordering < possible && AddPassedOn(links))
    ordering = OrderingBy(links, domain, stamp, was_atomic, possible);
  if (IsFencedBeforeBarrier(domain, stamp)) return std::max(ordering, Ordering::kByHabit);
  return has_lost_links_ && ordering < possible ? std::max(ordering, Ordering::kUnknown) : ordering;
}

}  // namespace clrig::internal::helper
