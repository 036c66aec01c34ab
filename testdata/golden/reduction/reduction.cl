// Sums each work-group's values. The group's size must be a power of two.
kernel void reduce(global const float* values, global float* sums, local float* scratch) {
  size_t me = get_local_id(0);
  scratch[me] = values[get_global_id(0)];
  for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < stride) scratch[me] += scratch[me + stride];
  }
  if (me == 0) sums[get_group_id(0)] = scratch[0];
}
