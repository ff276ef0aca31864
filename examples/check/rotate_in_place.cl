/*!
[config]
name: Each work-item takes over its neighbour's value
kernel_name: rotate_in_place
global_size: 64
local_size: 64

[test]
arg_out: 0 buffer uint[64]
!*/

// This kernel is sound. PoCL 7.1 repeats the load of `right` after the barrier, when the value has changed.
kernel void rotate_in_place(global uint* out) {
  local uint tile[64];
  const uint id = get_local_id(0);
  tile[id] = id;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint right = tile[(id + 1) % 64];
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[id] = right;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = tile[id];
}
