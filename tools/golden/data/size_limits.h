#ifndef CLRIG_TOOLS_GOLDEN_DATA_SIZE_LIMITS_H_
#define CLRIG_TOOLS_GOLDEN_DATA_SIZE_LIMITS_H_

#include <cstdint>

namespace clrig::internal::golden {

inline constexpr uint64_t kMebibyte = uint64_t{1} << 20U;

// A case file or a kernel source.
inline constexpr uint64_t kMaxTextBytes = 16 * kMebibyte;
inline constexpr uint64_t kMaxBinaryBytes = 1024 * kMebibyte;
// All arrays of one case together: buffers, written data and expected values.
inline constexpr uint64_t kMaxArrayBytes = 4096 * kMebibyte;
// The buffers of one case, and its queues.
inline constexpr uint64_t kMaxNamedItems = 4096;

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_SIZE_LIMITS_H_
