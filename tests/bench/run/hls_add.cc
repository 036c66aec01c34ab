// The smallest HLS kernel, for the time from its source to a checked result.

extern "C" void add(const int* a, const int* b, int* out, int n) {  // NOLINT(*-identifier-naming)
  for (int i = 0; i < n; ++i) out[i] = a[i] + b[i];
}
