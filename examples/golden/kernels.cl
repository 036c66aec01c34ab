kernel void saxpy(float a, global const float* x, global float* y) {
  y[get_global_id(0)] += a * x[get_global_id(0)];
}

kernel void add_red(global const float* x, global const uchar4* image, global float* y) {
  const size_t i = get_global_id(0);
  y[i] += x[i] * image[i].x;
}

kernel void green(read_only image2d_t photo, global float* out) {
  const int column = get_global_id(0);
  out[column] = read_imagef(photo, (int2)(column, 0)).y;
}
