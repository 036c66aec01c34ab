// What hls_stream.h leaves in a stored source, without the headers of the C++ library.
#pragma clrig hls_stream
#line 4

extern "C" void feed(const int* x, hls::stream<int>& out) {
#pragma HLS INTERFACE m_axi port = x bundle = wide
  out << *x;
}

extern "C" void drain(hls::stream<int>& in) {
#pragma HLS INTERFACE ap_ctrl_none port = return
  in.read();
}

extern "C" void increment(int* x, int n) {
  hls::stream<int> values;
  for (int i = 0; i < n; ++i) values << x[i];
  for (int i = 0; i < n; ++i) x[i] = values.read() + 1;
}
