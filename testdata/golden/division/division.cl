kernel void divide(global const float4* numerators, global const float4* denominators,
                   global float4* quotients) {
  size_t i = get_global_id(0);
  quotients[i] = numerators[i] / denominators[i];
}
