// Looking at the program's own memory, which it may have freed.

#ifndef CLRIG_FAKES_CHECK_STATE_HOST_BYTES_H_
#define CLRIG_FAKES_CHECK_STATE_HOST_BYTES_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "clrig/fakes/model/rect.h"
#include "fakes/check/state/range_index.h"

namespace clrig::internal::check {

inline size_t AddressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// Empty if the first or the last of the bytes is unmapped or protected, or ASan forbids it.
std::span<const std::byte> ReadableBytes(Range addresses);

// Nothing if the bytes are not readable.
std::optional<uint64_t> ChecksumOf(const Rect& addresses);

// The same without the system call, for bytes that the program has just vouched for.
uint64_t ChecksumOfReadable(const Rect& addresses);

bool HasAddressSanitizer();

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_HOST_BYTES_H_
