// What atomic functions and fences have put before what.
//
// Each atomic object has a chain of releases, and a work-item that reads the object is linked to
// the chain as far as it then goes. Nothing is looked up until two accesses conflict. Where that is
// simpler, it takes more to be ordered than is, and never less.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_HANDOVERS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_HANDOVERS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <tuple>
#include <vector>

#include "fakes/engine/llvm/helper/watch/timeline.h"
#include "fakes/engine/llvm/helper/watch/touch.h"

namespace clrig::internal::helper {

enum class Ordering {
  kNone,
  kUnknown,
  kByHabit,  // by a fence and an atomic function, which real devices honour
  kSure,     // by the specification
};

// Those of a launch, for all of its threads.
class Chains {
 public:
  void Clear(size_t threads);

 private:
  friend class Handovers;

  enum class Strength { kRelaxed, kInGroup, kAcrossGroups };

  struct Link {
    uint32_t chain;
    uint32_t length;
    Strength strength;
    bool spans_groups;     // the atomic function that made it
    uint64_t group_start;  // of the work-item
  };

  // The stamps below these: of one work-item, of all in its sub-group, and of all in its group.
  struct Cover {
    friend bool operator==(const Cover&, const Cover&) = default;

    void Add(const Cover& more) {
      *this = {std::max(own, more.own), std::max(sub_group, more.sub_group),
               std::max(group, more.group)};
    }

    uint64_t own = 0;
    uint64_t sub_group = 0;
    uint64_t group = 0;
  };

  struct Release {
    uint64_t time;  // just after it
    uint64_t group_start;
    uint64_t index;
    uint32_t chain;
    uint32_t position;
    Cover sure;
    Cover by_habit;
    bool spans_groups;
  };

  struct Chain {
    uint32_t length = 0;
    std::vector<std::pair<uint32_t, Link>> passed_on;  // by the release at that position
  };

  bool IsExhausted() const;

  std::mutex mutex_;
  std::map<std::tuple<uintptr_t, Domain, uint64_t>, uint32_t>
      numbers_;  // last, a local one's group
  std::vector<Chain> chains_;
  std::vector<std::array<std::vector<Release>, 2>> releases_;  // by thread, then local or not
  size_t entries_ = 0;
  size_t searched_ = 0;  // links and releases, to judge conflicts
};

// One for each thread.
class Handovers {
 public:
  Handovers(const Scene& scene, Timeline& timeline) : scene_(scene), timeline_(timeline) {}

  void Begin(Chains& chains) { chains_ = &chains; }
  void BeginGroup();
  void PassBarrier(uint32_t fences);
  void PassSubGroupBarrier(uint64_t first, uint64_t end, uint32_t fences);
  void Fence(uint64_t index, MemoryOrder order, MemoryScope scope, uint32_t fences);

  // Just before an atomic function acts on memory of that domain.
  void Atomic(const Touch& touch, Domain domain);

  // Of an earlier access, before what the work-item does now.
  Ordering OrderingOf(Domain domain, uint64_t stamp, bool was_atomic, uint64_t index) const;

 private:
  using Link = Chains::Link;
  using Cover = Chains::Cover;

  // For one domain, of a work-item or of the group.
  struct Knowledge {
    std::vector<Link> links;
    Cover sure;  // this and the next by its fences
    Cover by_habit;
    bool spans_groups = false;
  };
  using Mind = std::array<Knowledge, 2>;

  Knowledge& KnowledgeOf(uint64_t index, Domain domain);
  Cover CoverNow(Domain domain, uint64_t index);
  uint32_t ChainOf(const Touch& touch, Domain own_domain, Domain domain);
  void AcquireFrom(uint32_t chain, const Touch& touch, Domain domain, bool orders);
  void ReleaseTo(uint32_t chain, const Touch& touch, Domain domain, bool orders);
  void Learn(Knowledge& knowledge, const Link& link);
  void Release(Domain domain, uint32_t number, uint64_t index, Chains::Release release);
  std::vector<Link> LinksOf(uint64_t index, Domain domain) const;
  bool IsFencedBeforeBarrier(Domain domain, uint64_t stamp) const;
  bool AddPassedOn(std::vector<Link>& links) const;
  static Ordering OrderingThrough(const Chains::Release& release, std::span<const Link> links,
                                  bool is_sure, bool is_habit);
  Ordering OrderingBy(std::span<const Link> links, Domain domain, uint64_t stamp, bool was_atomic,
                      Ordering& possible) const;

  const Scene& scene_;
  Timeline& timeline_;
  Chains* chains_ = nullptr;
  std::map<uint64_t, Mind> items_;
  Mind group_;
  std::array<uint64_t, 2> last_fence_{};
  bool has_lost_links_ = false;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_HANDOVERS_H_
