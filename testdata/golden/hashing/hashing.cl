kernel void hash(global ulong2* keys, ulong multiplier) {
  size_t i = get_global_id(0);
  ulong2 mixed = (keys[i] ^ (keys[i] >> 33)) * multiplier;
  keys[i] = mixed ^ (mixed >> 33);
}
