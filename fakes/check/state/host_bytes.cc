#include "fakes/check/state/host_bytes.h"

#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#define XXH_INLINE_ALL
#include <xxhash.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
extern "C" [[gnu::weak]] int __asan_address_is_poisoned(const volatile void* address);

namespace clrig::internal::check {
namespace {

// NOLINTNEXTLINE(performance-no-int-to-ptr): ranges of the host's memory are addresses
std::byte* PointerTo(size_t address) { return reinterpret_cast<std::byte*>(address); }

bool CanRead(std::byte* first, std::byte* last) {
  if (HasAddressSanitizer() &&
      (__asan_address_is_poisoned(first) != 0 || __asan_address_is_poisoned(last) != 0))
    return false;
  std::array<std::byte, 2> copy{};
  const iovec to = {copy.data(), copy.size()};
  const std::array from = {iovec{first, 1}, iovec{last, 1}};
  const int saved = errno;
  const ssize_t size = process_vm_readv(getpid(), &to, 1, from.data(), from.size(), 0);
  // A sandbox may refuse the call itself.
  const bool readable = size == std::ssize(copy) || (size < 0 && errno != EFAULT);
  errno = saved;
  return readable;
}

}  // namespace

std::span<const std::byte> ReadableBytes(Range addresses) {
  const std::span bytes(PointerTo(addresses.begin), addresses.size());
  if (bytes.empty() || !CanRead(&bytes.front(), &bytes.back())) return {};
  return bytes;
}

std::optional<uint64_t> ChecksumOf(const Rect& addresses) {
  if (ReadableBytes({addresses.offset, addresses.End()}).empty()) return std::nullopt;
  return ChecksumOfReadable(addresses);
}

uint64_t ChecksumOfReadable(const Rect& addresses) {
  uint64_t sum = 0;
  for (size_t row = 0; row < addresses.RowCount(); ++row)
    sum = XXH3_64bits_withSeed(PointerTo(addresses.RowStart(row)), addresses.width, sum);
  return sum;
}

bool HasAddressSanitizer() { return __asan_address_is_poisoned != nullptr; }

}  // namespace clrig::internal::check
