kernel void to_grey(global const uchar4* frame, global uchar* grey) {
  size_t i = get_global_id(0);
  uint4 pixel = convert_uint4(frame[i]);
  grey[i] = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z + 128) >> 8;
}
