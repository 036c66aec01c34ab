// The specification's rules that several kinds of memory and command share.

#ifndef CLRIG_FAKES_SIM_API_MEMORY_RULES_H_
#define CLRIG_FAKES_SIM_API_MEMORY_RULES_H_

#include <array>
#include <memory>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/model/memory_flags.h"
#include "clrig/fakes/model/regions.h"
#include "fakes/sim/api/driver.h"

namespace clrig::internal::sim {

void RequireValidFlags(cl_mem_flags flags);

// A memory object with its context, flags and properties checked, and no storage yet.
std::shared_ptr<Memory> NewMemory(Driver& driver, cl_context context,
                                  const cl_mem_properties* properties, cl_mem_flags flags,
                                  const void* host_ptr) CLRIG_REQUIRES(driver.mutex);

// Gives `memory`, whose size is set, storage of its own. `contents` is the part of `host_ptr` that
// may be read. May unlock.
void Allocate(Driver& driver, Memory& memory, void* host_ptr, const Rect& contents)
    CLRIG_REQUIRES(driver.mutex);

// Gives it its handle, by which a checker knows where its undefined bytes have come from.
cl_mem PublishAllocated(Driver& driver, const std::shared_ptr<Memory>& memory)
    CLRIG_REQUIRES(driver.mutex);

// Makes `memory` a view of `parent` from `origin` on, with the flags that it inherits.
void Derive(Memory& memory, std::shared_ptr<Memory> parent, size_t origin);

void RequireHostMayRead(const Memory& memory);
void RequireHostMayWrite(const Memory& memory);
void RequireValidMapFlags(cl_map_flags flags);
void RequireValidMigrationFlags(cl_mem_migration_flags flags);

void RequireInside(const Memory& memory, const Rect& rect);
void RequireApart(const Memory& from, const Rect& from_rect, const Memory& to, const Rect& to_rect);

// A checked copy of a fill's pattern.
std::vector<std::byte> FillPattern(const void* pattern, size_t pattern_size, size_t offset,
                                   size_t size);

bool IsImageType(cl_mem_object_type type);
bool SameFormat(const cl_image_format& a, const cl_image_format& b);
bool ImageFits(const Device& device, cl_mem_object_type type, const std::array<size_t, 3>& extent);

// Whether a kernel may use the image so. Any image that a device has, it can read.
bool HasFormat(const Device& device, const Memory& image, cl_mem_flags flags = CL_MEM_READ_ONLY);

// The bytes of an image's pixels.
Rect ImageRect(const Memory& image, const size_t* origin, const size_t* region);
Rect WholeRect(const Memory& memory);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_MEMORY_RULES_H_
