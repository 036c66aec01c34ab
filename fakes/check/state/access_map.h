// The pending accesses to one space of bytes, and which of them a new one races with.

#ifndef CLRIG_FAKES_CHECK_STATE_ACCESS_MAP_H_
#define CLRIG_FAKES_CHECK_STATE_ACCESS_MAP_H_

#include <memory>
#include <vector>

#include "fakes/check/state/command.h"

namespace clrig::internal::check {

// An access is replaced by a later one that covers it, so a command costs about the same however
// many are pending. A kernel may not touch what it declares, so what it has replaced stays behind
// it. Needs the checker's lock, and an access must stay where it is until it is removed.
class AccessMap : public std::enable_shared_from_this<AccessMap> {
 public:
  struct Rivals {
    std::vector<const Access*> accesses;
    bool are_all = true;
  };

  // Returns earlier accesses that share a byte with it, where either writes and nothing orders the
  // two. Those that kernels have replaced are among them only if it `looks_behind`.
  Rivals Add(Access& access, bool looks_behind);

  // One of them follows Add. An access of a refused call gives back the places that it took.
  static void Accept(Access& access);
  void Withdraw(Access& access);

  // Does nothing unless the access is in the map.
  void Remove(Access& access);

  // An access to these bytes by a command that the host does not know to be complete, if any.
  const Access* FindPending(Range range, bool only_writes) const;

  Commands CommandsOn(Range range) const;

  // All that a later access may race with, also behind kernels, in the order of their issue.
  std::vector<const Access*> Pending() const;

  // Crowds'. The accesses of commands that are issued and not done, whether replaced or not.
  struct Counts {
    size_t all = 0;
    size_t observed = 0;
    size_t estimated = 0;
  };
  Counts counts;

 private:
  using Index = RangeIndex<Access*>;

  struct Scan {
    bool looks_behind;
    Rivals rivals{};
    std::vector<Access*> covered{};
    bool all_ordered = true;
    size_t visits = 0;  // in vain
  };

  void Insert(Access& access);
  static void Search(const Index& index, const Access& access, Scan& scan);
  static void SearchBehind(const Access& kernel, const Access& access, Scan& scan);
  void AddWrite(Access& access, Scan& scan);
  void AddRead(Access& access, Scan& scan);
  bool FollowsAllWriters(const Access& access) const;

  Index writers_;
  Index readers_;

  // Every writer of `guarded_` is one of these commands or comes before one. That spares each of
  // many readers a search through many small writes.
  Range guarded_;
  std::vector<Stamp> guards_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_ACCESS_MAP_H_
