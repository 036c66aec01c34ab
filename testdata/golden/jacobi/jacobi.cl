kernel void relax(global const float* before, global float* after) {
  size_t i = get_global_id(0);
  after[i] = 0.5f * (before[i - 1] + before[i + 1]);
}
