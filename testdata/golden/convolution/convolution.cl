// A 3 x 3 convolution that repeats the image's edge. `size` is the width and the height.
kernel void convolve(global const float* image, constant float* weights, int2 size,
                     global float* result) {
  int2 here = (int2)(get_global_id(0), get_global_id(1));
  if (any(here >= size)) return;
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      int2 from = clamp(here - (int2)(dx, dy), (int2)(0), size - 1);
      sum += weights[(dy + 1) * 3 + dx + 1] * image[from.y * size.x + from.x];
    }
  }
  result[here.y * size.x + here.x] = sum;
}
