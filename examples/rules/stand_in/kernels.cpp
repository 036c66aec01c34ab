// The HLS kernels that StandInKernel loads.

#include <hls_stream.h>

constexpr int kCount = 256;

extern "C" void send(const int* in, hls::stream<int>& to) {
  for (int i = 0; i < kCount; ++i) to.write(in[i]);
}

extern "C" void receive(int* out, hls::stream<int>& from) {
  for (int i = 0; i < kCount; ++i) out[i] = from.read();
}

extern "C" void increment(int* values) {
  for (int i = 0; i < kCount; ++i) ++values[i];
}
