// What a kernel's machine code calls. The IR in compile/ declares these.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "clrig/fakes/engine/llvm/functions/images.h"
#include "clrig/fakes/engine/llvm/functions/print.h"
#include "fakes/engine/llvm/helper/run/runner.h"

namespace clrig::internal::helper {
namespace {

// A launch's printf fails from then on, as when a device's buffer is full.
constexpr size_t kMostPrinted = size_t{256} << 20;

SamplerState SamplerOf(uint64_t bits) {
  const auto addressing = static_cast<cl_addressing_mode>(std::min<uint64_t>(bits >> 1 & 7, 4));
  return {(bits & kNormalizedSampler) != 0, CL_ADDRESS_NONE + addressing,
          static_cast<cl_filter_mode>((bits & kLinearSampler) != 0 ? CL_FILTER_LINEAR
                                                                   : CL_FILTER_NEAREST)};
}

void AfterImageAccess(uint64_t image, Access access, const ImageAccess& touched, uint32_t site) {
  Runner& runner = Runner::Current();
  if (!runner.inspector().NoteImageAccess(image, access, touched, site)) runner.GiveUp();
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
      bounds->object >= Bounds::kFirstVariable + runner.plan().global_count)
    runner.Addresses().Expose(base, *bounds);
}

const ImageFacts* clrig_image_facts(uint64_t image) {
  return &Runner::Current().objects()[image].image_facts;
}

void clrig_read_image(uint32_t site, uint64_t image, uint32_t function, uint64_t sampler,
                      const Lanes* coordinates, Lanes* color) {
  const SamplerState state = SamplerOf(sampler);
  AfterImageAccess(
      image, Access::kRead,
      ReadImage(Runner::Current().objects()[image].image, std::bit_cast<ImageFunction>(function),
                sampler == kNoSampler ? nullptr : &state, *coordinates, *color),
      site);
}

void clrig_write_image(uint32_t site, uint64_t image, uint32_t function, const Lanes* coordinates,
                       const Lanes* color) {
  AfterImageAccess(image, Access::kWrite,
                   WriteImage(Runner::Current().objects()[image].image,
                              std::bit_cast<ImageFunction>(function), *coordinates, *color),
                   site);
}

int32_t clrig_print(const char* format, const PrintArgument* arguments, uint64_t count) {
  std::string& printed = Runner::Current().printed();
  return printed.size() < kMostPrinted && Print(format, {arguments, count}, printed) ? 0 : -1;
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace clrig::internal::helper
