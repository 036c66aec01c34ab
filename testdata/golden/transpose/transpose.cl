// Goes through a square tile, so that both reads and writes run along rows.
kernel void transpose(global const short* matrix, global short* transposed, local short* tile) {
  size_t x = get_local_id(0), y = get_local_id(1), side = get_local_size(0);
  tile[y * side + x] = matrix[get_global_id(1) * get_global_size(0) + get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  size_t row = get_group_id(0) * side + y, column = get_group_id(1) * side + x;
  transposed[row * get_global_size(1) + column] = tile[x * side + y];
}
