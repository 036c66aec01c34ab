/*!
[config]
kernel_name: scale
global_size: 4 0 0

[test]
name: by two
arg_in:  0 buffer float[4] 1 2 3 4
arg_in:  1 float 2
arg_out: 0 buffer float[4] 2 4 6 8

[test]
name: by a tenth
arg_in:  0 buffer float[4] repeat 3
arg_in:  1 float 0.1
arg_out: 0 buffer float[4] repeat 0.3 \
         tolerance 1 ulp
!*/

kernel void scale(global float* values, float factor) { values[get_global_id(0)] *= factor; }
