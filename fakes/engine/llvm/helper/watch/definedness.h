// Loads and stores the shadows of the accesses that come to the engine. See shadows.h.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_DEFINEDNESS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_DEFINEDNESS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fakes/engine/llvm/helper/watch/causes.h"
#include "fakes/engine/llvm/helper/watch/fault_log.h"
#include "fakes/engine/llvm/helper/watch/local_memory.h"
#include "fakes/engine/llvm/helper/watch/touch.h"

namespace clrig::internal::helper {

// One for each thread. Shadows come from the state's parcel, and go there.
class Definedness {
 public:
  Definedness(const Scene& scene, LocalMemory& local, FaultLog& log)
      : scene_(scene), local_(local), log_(log) {}

  void Begin(Causes& causes);

  // For an access that lands. A compare-and-swap that will fail counts as a read.
  void Watch(const Touch& touch);

  // For one that is given `scratch` instead. With `is_undefined`, it reads undefined bytes wherever
  // it is outside an object of that size.
  void Divert(const Touch& touch, std::byte* scratch, uint64_t object_size, bool is_undefined);

  // The touch is one pixel.
  ImageTaint ReadPixel(const Touch& touch);
  ImageTaint ReadOutsideImage(const Touch& touch);
  void WritePixel(const Touch& touch, ImageTaint taint);

  void NoteUse(Place place, UndefinedUse use, uint32_t tag);
  uint32_t TagOf(const Causes::Cause& cause);

 private:
  uint32_t Read(const Touch& touch, uint8_t* shadow);
  void Write(const Touch& touch, uint8_t* shadow, uint32_t tag);
  void WriteAsIs(const Touch& touch, const uint8_t* shadow, uint32_t tag, uint64_t key = 0);
  void Modify(const Touch& touch);
  uint32_t Stored(uint32_t tag, uint32_t site);
  uint32_t& PrivateTag(const Touch& touch) const;

  const Scene& scene_;
  LocalMemory& local_;
  FaultLog& log_;
  Causes* causes_ = nullptr;

  // From the read of a large copy to its write.
  std::vector<uint8_t> carried_;
  uint32_t carried_tag_ = 0;

  // The latest that were looked up, since a fault comes again and again.
  Causes::Cause last_cause_;
  uint32_t last_tag_ = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_DEFINEDNESS_H_
