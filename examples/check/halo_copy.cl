/*!
[config]
name: A group copies its tile and a halo into local memory, and sums the neighbours of each pixel
kernel_name: sum_neighbours
dimensions: 2
global_size: 16 8
local_size: 8 4

[test]
# The image is 16 by 8, inside a border of one pixel.
arg_in: 1 buffer uchar[180] random
arg_out: 0 buffer uint[128]
!*/

#define WIDTH 8
#define HEIGHT 4

kernel void sum_neighbours(global uint* sums, global const uchar* image) {
  local uchar tile[HEIGHT + 2][WIDTH + 2];
  const size_t pitch = get_global_size(0) + 2;
  global const uchar* corner = image + get_group_id(1) * HEIGHT * pitch + get_group_id(0) * WIDTH;
  for (size_t y = get_local_id(1); y < HEIGHT + 2; y += HEIGHT) {
    for (size_t x = get_local_id(0); x < WIDTH + 2; x += WIDTH) tile[y][x] = corner[y * pitch + x];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uint sum = 0;
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) sum += tile[get_local_id(1) + y][get_local_id(0) + x];
  }
  sums[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}
