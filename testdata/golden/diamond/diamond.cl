size_t Index(int2 at) { return at.y * get_global_size(0) + at.x; }

kernel void darken(global uchar* image) {
  size_t i = get_global_id(0);
  image[i] = image[i] * image[i] / 255;
}

// The central difference along `direction`, repeating the image's edge.
kernel void gradient(global const uchar* image, int2 direction, global short* slope) {
  int2 here = (int2)(get_global_id(0), get_global_id(1));
  int2 last = (int2)(get_global_size(0) - 1, get_global_size(1) - 1);
  slope[Index(here)] =
      image[Index(min(here + direction, last))] - image[Index(max(here - direction, 0))];
}

kernel void combine(global const short* across, global const short* down, global short* edges) {
  size_t i = get_global_id(0);
  edges[i] = abs(across[i]) + abs(down[i]);
}
