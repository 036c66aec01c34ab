kernel void scale_and_add(int factor, global const int* x, global int* y) {
  size_t i = get_global_id(0);
  y[i] += factor * x[i];
}

// One work-item that loops over its data, as FPGA kernels do.
kernel void limit(global const int* values, uint count, int bound, global int* clamped) {
  for (uint i = 0; i < count; ++i) clamped[i] = clamp(values[i], -bound, bound);
}
