// The wrong code is named by: clrig golden

/*!
[config]
kernel_name: divide

[test]
arg_in:  1 buffer float[2] 4 0
arg_out: 0 buffer float[1] inf
!*/

kernel void divide(global float* out, global const float* in) { out[0] = in[0] / in[1]; }
