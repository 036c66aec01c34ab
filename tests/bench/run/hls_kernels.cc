// Larger HLS kernels. hls.cc runs them natively and, as a stand-in binary, on the device.

#include <algorithm>
#include <array>

namespace {

constexpr int kSide = 1024;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

// Of the top left corners.
void multiply(const int* a, const int* b, int* out, int /*n*/) {
  constexpr int kCorner = 200;
  for (int i = 0; i < kCorner; ++i) {
    for (int j = 0; j < kCorner; ++j) {
      int sum = 0;
      for (int k = 0; k < kCorner; ++k) sum += a[i * kSide + k] * b[k * kSide + j];
      out[i * kSide + j] = sum;
    }
  }
}

// With a buffer of two lines and a window, as such kernels are written for a card.
void median(const int* a, const int* /*b*/, int* out, int n) {
  std::array<std::array<int, kSide>, 2> lines{};
  std::array<int, 9> window{};
  for (int i = 0; i < n; ++i) {
    const int x = i % kSide;
    std::copy(window.begin() + 3, window.end(), window.begin());
    window[6] = lines[0][x];
    window[7] = lines[0][x] = lines[1][x];
    window[8] = lines[1][x] = a[i];
    std::array<int, 9> sorted = window;
    for (int round = 0; round < 9; ++round) {
      for (int j = round % 2; j < 8; j += 2) {
        const int least = std::min(sorted[j], sorted[j + 1]);
        sorted[j + 1] = std::max(sorted[j], sorted[j + 1]);
        sorted[j] = least;
      }
    }
    out[i] = sorted[4];
  }
}

void checksum(const int* a, const int* b, int* out, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; ++i) {
    sum ^= static_cast<unsigned>(a[i] + b[i]);
    for (int bit = 0; bit < 32; ++bit) sum = sum >> 1 ^ (sum & 1) * 0xEDB88320U;
    out[i] = static_cast<int>(sum >> 1);
  }
}

// It only moves data, so natively it runs at the speed of memory.
void bursts(const int* a, const int* b, int* out, int n) {
  std::array<int, kSide> first{};
  for (int i = 0; i < n; i += kSide) {
    for (int j = 0; j < kSide; ++j) first[j] = a[i + j];
    for (int j = 0; j < kSide; ++j) out[i + j] = first[j] + b[i + j];
  }
}
}
// NOLINTEND(readability-identifier-naming)
