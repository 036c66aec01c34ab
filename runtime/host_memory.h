// Host memory that a device keeps using after a call has returned.

#ifndef CLRIG_RUNTIME_HOST_MEMORY_H_
#define CLRIG_RUNTIME_HOST_MEMORY_H_

#include <ranges>
#include <span>
#include <type_traits>

namespace clrig {

// A vector, array or span whose bytes can go to a device.
template <class Range>
concept HostRange = std::ranges::contiguous_range<Range> && std::ranges::sized_range<Range> &&
                    std::is_trivially_copyable_v<std::ranges::range_value_t<Range>>;

// A HostRange that is not a temporary container, which would die at the end of the statement.
template <class Range>
concept LastingRange = HostRange<Range> && std::ranges::borrowed_range<Range>;

// A span that cannot be made from a temporary container.
template <class T>
class LastingSpan : public std::span<T> {
 public:
  template <LastingRange Range>
    requires std::is_constructible_v<std::span<T>, Range>
  // NOLINTNEXTLINE(google-explicit-constructor,bugprone-forwarding-reference-overload)
  LastingSpan(Range&& range) : std::span<T>(range) {}
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_HOST_MEMORY_H_
