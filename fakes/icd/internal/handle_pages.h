// Handles for cl_khr_icd, where each points at a word that holds the dispatch table's address.
//
// A loader reads that word even in a released handle, and a handle that came back for a new object
// would hide a use after release. So handles are successive words of a large reserved range, all of
// whose tiles show the same physical pages: no handle is used twice, and memory stays flat.

#ifndef CLRIG_FAKES_ICD_INTERNAL_HANDLE_PAGES_H_
#define CLRIG_FAKES_ICD_INTERNAL_HANDLE_PAGES_H_

#include <cstddef>

#include "clrig/fakes/sim/handle_source.h"

namespace clrig::internal::icd {

// Guarded by the lock of the simulator that uses it. Its handles outlive it.
class HandlePages final : public sim::HandleSource {
 public:
  // Throws std::bad_alloc if there is no address space, as Fresh does when the range is used up.
  explicit HandlePages(const void* dispatch);

  // The same for every simulator, since a loader and a forked child keep the platform's handle.
  void* Pinned(size_t index) override;
  void* Fresh() override;

  // What Fresh has returned so far.
  struct Issued {
    bool Contains(const void* handle) const;

    const void* begin = nullptr;
    const void* end = nullptr;
  };
  Issued issued() const;

 private:
  void FillTile();
  void AddTile();

  const void* const dispatch_;
  const void** begin_ = nullptr;
  const void** next_ = nullptr;
  const void** mapped_end_ = nullptr;
  const void** end_ = nullptr;
};

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_INTERNAL_HANDLE_PAGES_H_
