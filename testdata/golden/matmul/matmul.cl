#define TILE 8

// c = a * b in row-major order. Each size must be a multiple of TILE.
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void matmul(global const float* a, global const float* b, global float* c, uint inner) {
  local float a_tile[TILE][TILE];
  local float b_tile[TILE][TILE];
  size_t column = get_global_id(0), row = get_global_id(1), columns = get_global_size(0);
  size_t x = get_local_id(0), y = get_local_id(1);

  float sum = 0;
  for (uint start = 0; start < inner; start += TILE) {
    a_tile[y][x] = a[row * inner + start + x];
    b_tile[y][x] = b[(start + y) * columns + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * columns + column] = sum;
}
