// What a kernel's machine code calls. The IR in compile/ declares these.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <mutex>
#include <span>

#include "clrig/fakes/engine/llvm/functions/images.h"
#include "clrig/fakes/engine/llvm/functions/print.h"
#include "fakes/engine/llvm/helper/run/runner.h"

namespace clrig::internal::helper {
namespace {

SamplerState SamplerOf(uint64_t bits) {
  const auto addressing = static_cast<cl_addressing_mode>(std::min<uint64_t>(bits >> 1 & 7, 4));
  return {(bits & kNormalizedSampler) != 0, CL_ADDRESS_NONE + addressing,
          static_cast<cl_filter_mode>((bits & kLinearSampler) != 0 ? CL_FILTER_LINEAR
                                                                   : CL_FILTER_NEAREST)};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

std::byte* clrig_access(uint64_t address, uint64_t base, const Bounds* bounds, uint32_t site,
                        uint64_t size, uint64_t x) {
  Runner& runner = Runner::Current();
  std::byte* const memory = runner.inspector().Judge(address, {base, bounds}, size, {site, x});
  if (memory == nullptr && size != 0) runner.GiveUp();
  return memory;
}

void clrig_bad_index(int64_t index, int64_t length, uint64_t offset, const Bounds* bounds,
                     uint32_t site, uint64_t x) {
  Runner::Current().inspector().NoteBadIndex(index, length, offset, *bounds, {site, x});
}

AddressBook::Found clrig_find(uint64_t address) {
  return Runner::Current().Addresses().Find(address);
}

void clrig_expose(uint64_t base, const Bounds* bounds, uint64_t offset) {
  if (bounds->object < Bounds::kFirstVariable || bounds->object == Bounds::kNoObject) return;
  Runner& runner = Runner::Current();
  if (offset >= bounds->readable) runner.Addresses().NoteStray(bounds->object);
  if (bounds->is_guess == 0 &&
      bounds->object >= Bounds::kFirstVariable + runner.scene().plan->global_count)
    runner.Addresses().Expose(base, *bounds);
}

// Null is in every space.
uint32_t clrig_is_in(uint64_t address, AddressSpace space) {
  return address == 0 || Runner::Current().SpaceAt(address) == space ? 1 : 0;
}

const ImageFacts* clrig_image_facts(uint64_t image) {
  return &Runner::Current().scene().objects[image].image_facts;
}

ImageTaint clrig_read_image(uint32_t site, uint64_t image, uint32_t function, uint64_t sampler,
                            const Lanes* coordinates, Lanes* color) {
  Runner& runner = Runner::Current();
  const SamplerState state = SamplerOf(sampler);
  const ImageAccess touched =
      ReadImage(runner.scene().objects[image].image, std::bit_cast<ImageFunction>(function),
                sampler == kNoSampler ? nullptr : &state, *coordinates, *color);
  ImageTaint taint{};
  runner.inspector().NoteImageAccess(image, Access::kRead, touched, site, taint);
  return taint;
}

void clrig_write_image(uint32_t site, uint64_t image, uint32_t function, const Lanes* coordinates,
                       const Lanes* color, ImageTaint taint) {
  Runner& runner = Runner::Current();
  const Object& object = runner.scene().objects[image];
  // The race check must find in a pixel the value of the last write that it has seen.
  std::unique_lock lock(runner.watch().ImageMutex(*coordinates), std::defer_lock);
  if (runner.scene().is_concurrent && object.cells) lock.lock();
  const ImageAccess touched =
      WriteImage(object.image, std::bit_cast<ImageFunction>(function), *coordinates, *color);
  if (runner.inspector().NoteImageAccess(image, Access::kWrite, touched, site, taint)) return;
  if (lock) lock.unlock();
  runner.GiveUp();
}

void clrig_undefined(uint32_t site, UndefinedUse use, uint32_t tag, uint64_t x) {
  Runner::Current().inspector().definedness().NoteUse({site, x}, use, tag);
}

// Returns the event, and below that a bit that says whether this work-item is to make the copy.
uint64_t clrig_begin_copy(uint32_t site, uint64_t target, uint64_t source, uint64_t count,
                          uint64_t stride, uint64_t event) {
  const GroupCalls::Copy copy = Runner::Current().inspector().group_calls().BeginCopy(
      site, {target, source, count, stride, event});
  return copy.event << 1 | (copy.is_first ? 1 : 0);
}

void clrig_wait_for_copy(uint32_t site, uint64_t event) {
  Runner::Current().inspector().group_calls().WaitForCopy(site, event);
}

void clrig_barrier(uint32_t site, Stop::Kind /*kind*/, uint32_t fences) {
  Runner::Current().inspector().group_calls().ComputeFences(site, fences);
}

void clrig_rounds(uint32_t site, Stop::Kind kind, uint64_t rounds) {
  Runner::Current().inspector().group_calls().CompareRounds(site, kind, rounds);
}

void clrig_fence(MemoryOrder order, MemoryScope scope, uint32_t fences) {
  Runner& runner = Runner::Current();
  const State& state = *runner.scene().state;
  runner.inspector().handovers().Fence(state.row_start + state.local_id[0], order, scope, fences);
}

int32_t clrig_print(const char* format, const PrintArgument* arguments, uint64_t count) {
  Runner& runner = Runner::Current();
  return runner.MayPrint() && Print(format, {arguments, count}, runner.printed()) ? 0 : -1;
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace clrig::internal::helper
