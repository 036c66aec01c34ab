// An HLS kernel in the usual three stages. Each result is the sum of two neighbours, so `in` has
// one element more than `out`.

#include <hls_stream.h>

static void load(const int* in, hls::stream<int>& values, int count) {
  for (int i = 0; i < count + 1; ++i) values << in[i];
}

static void add(hls::stream<int>& values, hls::stream<int>& sums, int count) {
  int previous = values.read();
  for (int i = 0; i < count; ++i) {
#pragma HLS PIPELINE II = 1
    const int next = values.read();
    sums << previous + next;
    previous = next;
  }
}

static void store(hls::stream<int>& sums, int* out, int count) {
  for (int i = 0; i < count; ++i) out[i] = sums.read();
}

extern "C" void pair_sums(const int* in, int* out, int count) {
#pragma HLS INTERFACE m_axi port = in bundle = gmem0
#pragma HLS INTERFACE m_axi port = out bundle = gmem1
#pragma HLS DATAFLOW
  hls::stream<int> values("values");
  hls::stream<int> sums("sums");
  load(in, values, count);
  add(values, sums, count);
  store(sums, out, count);
}
