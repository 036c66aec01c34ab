#define BINS 32

// Each group counts in local memory, then adds its counts to the global ones.
kernel void histogram(global const uchar* pixels, uint count, volatile global uint* bins) {
  local uint counts[BINS];
  for (size_t i = get_local_id(0); i < BINS; i += get_local_size(0)) counts[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
    atomic_inc(&counts[pixels[i] * BINS / 256]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t i = get_local_id(0); i < BINS; i += get_local_size(0)) {
    atomic_add(&bins[i], counts[i]);
  }
}
