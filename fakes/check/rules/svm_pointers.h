// The SVM allocations, and the pointers that calls take into them. Rules: invalid-svm-pointer,
// use-after-release, host-ptr-overlap.

#ifndef CLRIG_FAKES_CHECK_RULES_SVM_POINTERS_H_
#define CLRIG_FAKES_CHECK_RULES_SVM_POINTERS_H_

#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {

// Whether it is a clEnqueueSVMFree that leaves the freeing to the driver.
bool IsSvmFree(const Command& command);

// Needs the checker's lock.
class SvmPointers final : public RuleFamily {
 public:
  // What a parameter must be.
  enum class Need {
    kAnyMemory,   // the host's side of a transfer
    kOwnIfSvm,    // the host's memory, or SVM of this context
    kSvm,         // SVM of this context
    kAllocation,  // the same, and just as clSVMAlloc has returned it
  };

  // One of the failures that the host has seen may have been that of a command to free SVM.
  SvmPointers(RuleContext& context, const uint64_t& failures_seen)
      : RuleFamily(context), failures_seen_(failures_seen) {}

  void Issued(Command& command) override;

  void Allocated(const std::shared_ptr<Memory>& allocation);

  // From the making of an object over SVM to its last release, which any object may have.
  void Overlay(const std::shared_ptr<Memory>& buffer);
  void Released(Object& object) override;

  // `command` is to free it, unless that is null. Behind a user event it stays alive, since
  // commands that are enqueued later may still come first.
  void Freed(const Memory& allocation, const CommandPtr& command);

  // Whether a command was to free the allocation at this address, and may have failed.
  bool FreeMayHaveFailed(size_t address) const;

  // The allocation that holds the address, or null.
  std::shared_ptr<Memory> Find(size_t address) const;

  // For the current call. False after an error. `context` is null if it is unknown.
  bool Check(size_t address, size_t size, Need need, const Context* context);

  // For the buffers over SVM that a new command uses.
  void Enqueued(const Command& command);

  void UnmapHasNoMap(const Memory& allocation);

 private:
  struct Grave {
    size_t end;
    std::string name;
    Site created;
    Site freed;
  };

  using Graves = std::map<size_t, Grave>;

  struct EnqueuedFree {
    CommandPtr command;
    uint64_t failures_before;
  };

  struct Buffer {
    std::shared_ptr<Memory> memory;
    RangeIndex<Buffer*>::Place place;
    uint64_t last_use = 0;  // a call's serial number
    bool was_written = false;
  };

  void CheckOverlap(const Access& access);
  void Bury(const Memory& allocation, const Site& site);
  Graves::const_iterator FindGrave(size_t address) const;
  bool CheckNotFreed(size_t address, const Command* user);
  void Report(Severity severity, const Memory* allocation, const std::string& message,
              const char* fix);

  const uint64_t& failures_seen_;
  std::map<size_t, std::shared_ptr<Memory>> live_;
  Graves graves_;  // each until its addresses are allocated again
  std::unordered_map<size_t, EnqueuedFree> frees_;
  std::unordered_map<const Memory*, Buffer> buffers_;
  RangeIndex<Buffer*> buffer_extents_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_SVM_POINTERS_H_
