/*!
[config]
kernel_name: scale
global_size: 4 0 0

[test]
name: By a third
arg_in:  0 buffer float[4] 3 -6 inf nan
arg_in:  1 float 0.33333334
arg_out: 2 buffer float[4] 1 -2 inf nan tolerance 1 ulp

[test]
name: By zero
arg_in:  0 buffer float[4] random
arg_in:  1 float 0
arg_out: 2 buffer float[4] repeat 0
!*/

kernel void scale(global const float* in, float factor, global float* out) {
  out[get_global_id(0)] = in[get_global_id(0)] * factor;
}
