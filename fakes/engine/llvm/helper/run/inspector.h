// Judges the accesses that a kernel's own checks have not let pass, and keeps the faults.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_INSPECTOR_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_INSPECTOR_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "fakes/engine/llvm/helper/machine.h"
#include "fakes/engine/llvm/helper/run/address_book.h"
#include "fakes/engine/llvm/helper/run/objects.h"

namespace clrig::internal::helper {

// One for each thread.
class Inspector {
 public:
  // Where the kernel is. Of its work-item's IDs, the state may lack the first.
  struct Place {
    uint32_t site;
    uint64_t x;
  };

  void Begin(const LaunchRequest& request, const Plan& plan, std::span<const Object> objects,
             const State& state);

  // Returns the memory that the access is to use, or null if the launch is not worth going on with.
  std::byte* Judge(uint64_t address, AddressBook::Found origin, uint64_t size, Place place);

  void NoteBadIndex(int64_t index, int64_t length, uint64_t offset, const Bounds& bounds,
                    Place place);

  // Returns whether the launch is worth going on with.
  bool NoteImageAccess(size_t argument, Access access, const ImageAccess& touched, uint32_t site);

  AddressBook& addresses() { return addresses_; }
  std::vector<SeenFault>& faults() { return faults_; }
  uint64_t slow_marks() const { return slow_marks_; }

 private:
  // An access, with its offset from the start of its object.
  struct Touch {
    Access access;
    uint64_t object;
    uint64_t offset;
    uint64_t size;
    Place place;
  };

  uint64_t SizeOf(uint64_t object) const;
  bool IsInside(const Touch& touch) const;
  bool IsReadOnly(uint64_t object) const;
  AddressBook::Found Reconsider(uint64_t address, AddressBook::Found guess,
                                const Touch& touch) const;
  std::byte* JudgeOutside(const Touch& touch, const std::byte* memory);
  void Watch(const Touch& touch, bool is_guess);
  void Note(SeenFault::Kind kind, bool is_mild, const Touch& touch,
            const std::array<int64_t, 3>& details = {});
  std::byte* Scratch(uint64_t size);

  const Plan* plan_ = nullptr;
  std::span<const Object> objects_;
  const State* state_ = nullptr;
  Scrutiny scrutiny_ = Scrutiny::kNone;
  AddressBook addresses_;

  std::vector<SeenFault> faults_;
  std::vector<uint32_t> noted_;  // for each site, two bits for each kind of fault
  uint64_t failures_ = 0;
  uint64_t slow_marks_ = 0;

  // The machine code may hold several before it uses the first.
  std::array<Pages, 8> scratch_;
  size_t next_scratch_ = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_INSPECTOR_H_
