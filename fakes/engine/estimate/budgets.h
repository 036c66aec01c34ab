// How much an estimating engine may spend. Each counts work, not time. Where one of a series is
// spent, only each power of two gets its turn.

#ifndef CLRIG_FAKES_ENGINE_ESTIMATE_BUDGETS_H_
#define CLRIG_FAKES_ENGINE_ESTIMATE_BUDGETS_H_

#include <cstddef>
#include <cstdint>

namespace clrig::internal::engine {

// The memory that footprints keep: of one launch's arguments, and of all launches at a time.
inline constexpr size_t kMostBytesOfLaunch = size_t{256} << 20;
inline constexpr size_t kMostBytesKept = size_t{512} << 20;

// The same two for footprints that are unlikely to be needed.
inline constexpr size_t kMostBytesOfUnlikelyLaunch = size_t{1} << 20;
inline constexpr size_t kMostBytesKeptIfUnlikely = size_t{4} << 20;

// For a series of launches whose footprints are not certain to be needed.
inline constexpr size_t kBytesAlwaysKept = size_t{128} << 20;

// For a series of questions that take reruns.
inline constexpr uint64_t kQuestionsAlwaysRerun = 128;
inline constexpr size_t kBytesAlwaysRerun = size_t{256} << 20;

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_ESTIMATE_BUDGETS_H_
