// Turns each group's values into inclusive prefix sums, and stores the group's total.
kernel void scan_groups(global int* values, global int* totals, local int* scratch) {
  size_t me = get_local_id(0), size = get_local_size(0);
  int sum = values[get_global_id(0)];
  for (size_t stride = 1; stride < size; stride *= 2) {
    scratch[me] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me >= stride) sum += scratch[me - stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  values[get_global_id(0)] = sum;
  if (me == size - 1) totals[get_group_id(0)] = sum;
}

kernel void add_earlier_groups(global int* values, global const int* scanned_totals) {
  size_t group = get_group_id(0);
  if (group > 0) values[get_global_id(0)] += scanned_totals[group - 1];
}
