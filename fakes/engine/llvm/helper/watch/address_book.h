// Finds the object behind a pointer that a kernel has loaded from memory or made of an integer.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_ADDRESS_BOOK_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_ADDRESS_BOOK_H_

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

class AddressBook {
 public:
  // The machine code takes it in two registers.
  struct Found {
    uint64_t base;
    const Bounds* bounds;
  };

  void Clear();

  // For an object that lasts as long as the launch. All come before the first Find.
  void Add(uint64_t begin, uint64_t size, const Bounds& bounds);

  // For a private variable, which takes the place of any that had its addresses before.
  void Expose(uint64_t begin, const Bounds& bounds);

  // A pointer to this variable may be in memory while it points outside it.
  void NoteStray(uint64_t object) { strays_.insert(object); }

  // The object that has the address, or else one close by, or else Bounds::kNoObject.
  Found Find(uint64_t address);

  // The objects that have these bytes, and whose pointers Find may take for those of another.
  // Arguments are among them, since they may share memory.
  std::vector<Found> Holding(uint64_t address, uint64_t size) const;

 private:
  struct Entry {
    uint64_t begin;
    uint64_t end;
    Bounds bounds;
  };

  static Entry MakeEntry(uint64_t begin, uint64_t size, Bounds bounds);

  std::vector<Entry> lasting_;          // by their beginnings, once `furthest_` is made
  std::vector<const Entry*> furthest_;  // for each of those, the one up to it that ends last
  std::map<uint64_t, Entry> exposed_;
  std::set<uint64_t> strays_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_ADDRESS_BOOK_H_
