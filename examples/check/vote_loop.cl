/*!
[config]
name: A group halves its values until all are below 4, and votes on whether to go on
kernel_name: halve
global_size: 16
local_size: 8

[test]
arg_in: 0 buffer uint[16] repeat 1 90 7 3 22
arg_out: 0 buffer uint[16] repeat 0 2 0 0 0
!*/

bool any_in_group(bool mine, local uint* votes) {
  const uint id = get_local_id(0);
  votes[id] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint step = 1; step < 8; step *= 2) {
    if (id % (2 * step) == 0) votes[id] |= votes[id + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const bool result = votes[0];
  // A barrier is missing here, so work-item 0 can cast its next vote before the others have read this result.
  return result;
}

kernel void halve(global uint* values) {
  local uint votes[8];
  uint value = values[get_global_id(0)];
  while (any_in_group(value >= 4, votes)) value /= 2;
  values[get_global_id(0)] = value;
}
