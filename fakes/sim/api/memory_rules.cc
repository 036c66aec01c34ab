#include "fakes/sim/api/memory_rules.h"

#include <algorithm>
#include <utility>

#include "clrig/runtime/internal/check.h"
#include "fakes/sim/objects/host_copy.h"
#include "fakes/sim/watch/host_access.h"
#include "fakes/sim/watch/undefined_bytes.h"

namespace clrig::internal::sim {
namespace {

// A view may keep its parent's restriction or add `narrowest`, but not lift it.
cl_mem_flags Inherit(cl_mem_flags own, cl_mem_flags parent, cl_mem_flags narrowest) {
  Require(
      own == 0 || own == parent || own == narrowest || parent == 0 || parent == CL_MEM_READ_WRITE,
      CL_INVALID_VALUE, "the flags allow an access that the parent's do not");
  return own == 0 ? parent : own;
}

}  // namespace

void RequireValidFlags(cl_mem_flags flags) {
  Require((flags & ~(kKernelAccessFlags | kHostAccessFlags | kHostPointerFlags)) == 0,
          CL_INVALID_VALUE, "there is no such memory flag");
  Require(!SeveralSet(flags, kKernelAccessFlags) && !SeveralSet(flags, kHostAccessFlags) &&
              !SeveralSet(flags, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR) &&
              !SeveralSet(flags, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR),
          CL_INVALID_VALUE, "two of the memory flags exclude each other");
}

std::shared_ptr<Memory> NewMemory(Driver& driver, cl_context context,
                                  const cl_mem_properties* properties, cl_mem_flags flags,
                                  const void* host_ptr) {
  auto memory = std::make_shared<Memory>();
  memory->context = driver.objects.Get<Context>(context);
  Require(properties == nullptr || properties[0] == 0, CL_INVALID_PROPERTY,
          "a memory object has no such property");
  if (properties != nullptr) memory->properties = {0};
  RequireValidFlags(flags);
  memory->flags = flags;
  Require(
      (host_ptr != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0),
      CL_INVALID_HOST_PTR,
      "a host pointer goes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and only with them");
  memory->device_fault = driver.TakeFault(DeviceFault::Kind::kNoMemory);
  return memory;
}

void Allocate(Driver& driver, Memory& memory, void* host_ptr, const Rect& contents) {
  const Context& context = *memory.context;
  const std::shared_ptr<engine::Storage> svm = context.FindSvm(host_ptr, 1);
  auto* const host = static_cast<std::byte*>(host_ptr);
  if (svm && memory.IsBuffer()) {
    Require(context.FindSvm(host_ptr, memory.size) != nullptr, CL_INVALID_BUFFER_SIZE,
            "the buffer is larger than the SVM allocation");
  }
  if ((memory.flags & CL_MEM_USE_HOST_PTR) != 0) memory.host = host;
  if (memory.host != nullptr && svm) svm->StopFollowing();
  if (memory.host != nullptr && svm && memory.IsBuffer()) {
    memory.storage = svm;
    memory.offset = static_cast<size_t>(host - svm->data());
    memory.over_svm = true;
    return;
  }
  // Maps of this object would hand out guarded pages behind their guard's back.
  if (memory.host != nullptr) PageGuard::Abandon(host);
  ReportIfStray(host, contents);
  const HostAccess access(host, contents);
  memory.number = ++driver.memory_count;
  const bool is_shared = driver.IsInPlace(memory.number, context);
  if (is_shared && memory.copies == Copies::kSeparate) memory.copies = Copies::kCoherent;
  memory.in_place = memory.host != nullptr && (is_shared || memory.copies == Copies::kCoherent);
  engine::Poison& poison = driver.PoisonOf(memory.number);
  memory.storage = memory.in_place ? std::make_shared<engine::Storage>(poison, memory.size, host)
                                   : std::make_shared<engine::Storage>(poison, memory.size);
  driver.ChargeIfPlaced(*memory.storage, context);
  if (memory.copies == Copies::kSeparate)
    memory.host_copy = std::make_shared<HostCopy>(memory, poison, driver.journal.observer);

  if (host != nullptr && memory.HostData() != host)
    Copy(host, contents, memory.HostData(), contents);
}

cl_mem PublishAllocated(Driver& driver, const std::shared_ptr<Memory>& memory) {
  cl_mem raw = driver.objects.Publish(memory);
  if (driver.journal.observer) FollowNew(*memory);
  return raw;
}

void Derive(Memory& memory, std::shared_ptr<Memory> parent, size_t origin) {
  Require((memory.flags & kHostPointerFlags) == 0, CL_INVALID_VALUE,
          "the flags for a host pointer are inherited, and cannot be given");
  memory.flags = Inherit(memory.flags & kKernelAccessFlags, parent->flags & kKernelAccessFlags, 0) |
                 Inherit(memory.flags & kHostAccessFlags, parent->flags & kHostAccessFlags,
                         CL_MEM_HOST_NO_ACCESS) |
                 (parent->flags & kHostPointerFlags);
  memory.context = parent->context;
  memory.storage = parent->storage;
  memory.offset = parent->offset + origin;
  memory.host = parent->host == nullptr ? nullptr : parent->host + origin;
  memory.over_svm = parent->over_svm && memory.IsBuffer();
  if (memory.IsBuffer()) {
    memory.copies = parent->copies;
    memory.host_copy = parent->host_copy;
  }
  memory.parent = std::move(parent);
}

void RequireHostMayRead(const Memory& memory) {
  Require((memory.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0,
          CL_INVALID_OPERATION, "the memory's flags forbid the host to read it");
}

void RequireHostMayWrite(const Memory& memory) {
  Require((memory.flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0,
          CL_INVALID_OPERATION, "the memory's flags forbid the host to write it");
}

void RequireValidMapFlags(cl_map_flags flags) {
  Require(flags == CL_MAP_WRITE_INVALIDATE_REGION ||
              (flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}) == 0,
          CL_INVALID_VALUE, "the map flags are unknown, or exclude each other");
}

void RequireValidMigrationFlags(cl_mem_migration_flags flags) {
  Require((flags & ~cl_mem_migration_flags{CL_MIGRATE_MEM_OBJECT_HOST |
                                           CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED}) == 0,
          CL_INVALID_VALUE, "there is no such migration flag");
}

void RequireInside(const Memory& memory, const Rect& rect) {
  if (rect.End() <= memory.size) return;
  Refuse(CL_INVALID_VALUE, "bytes " + std::to_string(rect.offset) + ".." +
                               std::to_string(rect.End()) + " are outside the " +
                               memory.Describe());
}

void RequireApart(const Memory& from, const Rect& from_rect, const Memory& to,
                  const Rect& to_rect) {
  Require(from.storage != to.storage ||
              !Overlap(from_rect.Shifted(from.offset), to_rect.Shifted(to.offset)),
          CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
}

std::vector<std::byte> FillPattern(const void* pattern, size_t pattern_size, size_t offset,
                                   size_t size) {
  Require(pattern != nullptr, CL_INVALID_VALUE, "the pattern is null");
  Require(std::has_single_bit(pattern_size) && pattern_size <= engine::Storage::kAlignment,
          CL_INVALID_VALUE, "the pattern's size must be a power of two, up to 128");
  Require(offset % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE,
          "the start and the size must be multiples of the pattern's size");
  const auto* const bytes = static_cast<const std::byte*>(pattern);
  return {bytes, bytes + pattern_size};
}

bool IsImageType(cl_mem_object_type type) {
  return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

bool SameFormat(const cl_image_format& a, const cl_image_format& b) {
  return a.image_channel_order == b.image_channel_order &&
         a.image_channel_data_type == b.image_channel_data_type;
}

bool ImageFits(const Device& device, cl_mem_object_type type, const std::array<size_t, 3>& extent) {
  const Profile& profile = device.profile;
  std::array limit = {profile.Get<CL_DEVICE_IMAGE2D_MAX_WIDTH>(),
                      profile.Get<CL_DEVICE_IMAGE2D_MAX_HEIGHT>(),
                      profile.Get<CL_DEVICE_IMAGE_MAX_ARRAY_SIZE>()};
  if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
    limit[0] = profile.Get<CL_DEVICE_IMAGE_MAX_BUFFER_SIZE>();
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) limit[1] = limit[2];
  if (type == CL_MEM_OBJECT_IMAGE3D) {
    limit = {profile.Get<CL_DEVICE_IMAGE3D_MAX_WIDTH>(),
             profile.Get<CL_DEVICE_IMAGE3D_MAX_HEIGHT>(),
             profile.Get<CL_DEVICE_IMAGE3D_MAX_DEPTH>()};
  }
  return std::ranges::equal(extent, limit, std::less_equal());
}

bool HasFormat(const Device& device, const Memory& image, cl_mem_flags flags) {
  // The orders with padding go with those without. They are not listed, so that a host which picks
  // from the list gets none: the specification and Khronos' tests disagree on their size and
  // border.
  constexpr std::array<std::pair<cl_channel_order, cl_channel_order>, 4> kUnpadded = {
      {{CL_Rx, CL_R}, {CL_RGx, CL_RG}, {CL_RGBx, CL_RGB}, {CL_sRGBx, CL_sRGB}}};
  cl_image_format format = image.image.format;
  for (const auto& [padded, plain] : kUnpadded) {
    if (format.image_channel_order == padded) format.image_channel_order = plain;
  }
  return std::ranges::any_of(
      device.profile.ImageFormats(image.type, flags),
      [&](const cl_image_format& other) { return SameFormat(format, other); });
}

Rect ImageRect(const Memory& image, const size_t* origin, const size_t* region) {
  return ImageRect(image.image, origin, region);
}

Rect WholeRect(const Memory& memory) {
  constexpr std::array<size_t, 3> kCorner = {0, 0, 0};
  return memory.IsBuffer() ? Rect::Run(0, memory.size)
                           : ImageRect(memory, kCorner.data(), memory.image.extent.data());
}

}  // namespace clrig::internal::sim
