// The memory behind a launch's arguments, and how closely the engine watches each.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_OBJECTS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_OBJECTS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "clrig/fakes/engine/llvm/functions/images.h"
#include "fakes/engine/llvm/helper/machine.h"
#include "fakes/engine/llvm/helper/run/marks.h"
#include "fakes/engine/llvm/helper/run/pages.h"
#include "fakes/engine/llvm/helper/views.h"
#include "fakes/engine/llvm/helper/watch/cells.h"

namespace clrig::internal::helper {

class RegionShadow;

struct Object {
  bool IsImage() const { return image.pixels != nullptr; }

  std::byte* begin = nullptr;  // null unless it is global memory or an image
  uint64_t size = 0;
  bool read_only = false;  // both only if all faults are wanted
  bool write_only = false;
  bool omits_own_results = false;  // from the marks of what is read
  Marks marks{};

  uint32_t accesses = 0;           // a bit for each that the kernel may make
  unsigned cell_shift = 0;         // that they need
  RegionShadow* shadow = nullptr;  // both only if there is something to watch
  Cells cells{};

  // The arguments with some of the same memory, where one of the two is `restrict`.
  std::vector<size_t> rivals{};

  Bounds bounds{};
  Image image{};
  ImageFacts image_facts{};
};

// Serves one launch at a time, for all of its threads.
class Objects {
 public:
  // Once a kernel has run, End must follow.
  void Begin(const LaunchRequest& request, const std::vector<View>& views, const Plan& plan,
             Checks checks);
  void End(std::vector<Touched>* footprint);

  // One for each of the request's arguments.
  std::span<Object> all() { return objects_; }

 private:
  void FindRivals(const LaunchRequest& request, size_t parameters);

  std::vector<Object> objects_;
  Pages marks_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_OBJECTS_H_
