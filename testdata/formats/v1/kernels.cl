#include "factor.h"

typedef struct {
  int add;
  float4 weights;
} Settings;

kernel void scale(global float* values, float by) { values[get_global_id(0)] *= by * FACTOR; }

kernel void weigh(global const float4* in, global float4* out, Settings settings,
                  local float4* scratch) {
  scratch[get_local_id(0)] = in[get_global_id(0)] * settings.weights + (float)(settings.add + EXTRA);
  out[get_global_id(0)] = scratch[get_local_id(0)];
}

kernel void mirror(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, sampler, (int2)(1 - at.x, at.y)));
}
