/*!
[config]

[test]
name: Shift left
kernel_name: shift
global_size: 2 0 0
arg_in:  0 image uchar4 1 2 3 4  5 6 7 8 image_type 2d image_width 2 image_height 1 \
           image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
arg_in:  1 sampler normalized_coords 0 addressing_mode CLAMP_TO_EDGE filter_mode NEAREST
arg_out: 2 image uchar4 repeat 5 6 7 8 image_type 2d image_width 2 image_height 1 \
           image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
!*/

kernel void shift(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
  const int x = get_global_id(0);
  write_imageui(out, (int2)(x, 0), read_imageui(in, sampler, (int2)(x + 1, 0)));
}
