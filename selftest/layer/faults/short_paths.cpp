// The paths that a driver has for a few bytes, for unaligned memory, and for ranges whose groups it chooses.

#include "selftest/layer/faults/narrowing.hpp"

namespace clvet::layer {
namespace {

void drop_remainder(Dimension& dimension) {
  if (dimension.local == 0 && dimension.global > 8192) dimension.global -= dimension.global % 16;
}

void drop_last_odd_slice(Dimension& dimension) {
  if (dimension.local == 0 && dimension.index == 2 && dimension.global > 64) dimension.global &= ~size_t{1};
}

const DefaultTierFaults of_barriers{
    "barriers",
    {{"chosen_groups_drop_the_remainder", intel, "ndrange_chosen_size_large", editing_launches(drop_remainder)},
     {"chosen_groups_drop_an_odd_slice", intel, "ndrange_chosen_size_plain", editing_launches(drop_last_odd_slice)},
     {"local_size_0_is_taken_for_1", intel, "ndrange_zero_local_size",
      editing_launches([](Dimension& dimension) { dimension.local = std::max<size_t>(dimension.local, 1); })}}};

bool is_unaligned(const void* address) { return reinterpret_cast<uintptr_t>(address) % 4 != 0; }

/// The command goes to an idle queue, with no wait list, if `strikes` holds for the call's other arguments.
template <auto member, class Strikes>
Plant overtaking(Strikes strikes) {
  return editing_arguments<member>([strikes](cl_command_queue& queue, auto&... args) {
    if (!strikes(args...)) return;
    queue = driver().clCreateCommandQueue(
        answer_of<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
        answer_of<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE), 0, nullptr);
    std::get<sizeof...(args) - 3>(std::tie(args...)) = 0;
    std::get<sizeof...(args) - 2>(std::tie(args...)) = nullptr;
  });
}

const DefaultTierFaults of_pipelining{
    "pipelining",
    {{"copy_of_3_bytes_moves_a_word", intel, "buffer_few_bytes_copy_from",
      editing_arguments<&Api::clEnqueueCopyBuffer>([](auto, auto, auto, auto, auto, size_t& size, auto...) {
        if (size == 3) size = 4;
      })},
     {"short_unaligned_write_loses_its_tail", intel, "buffer_few_bytes_write",
      editing_arguments<&Api::clEnqueueWriteBuffer>(
          [](auto, auto, auto, auto, size_t& size, const void* from, auto...) {
            if (is_unaligned(from) && size > 4 && size < 32) size &= ~size_t{3};
          })},
     {"unaligned_host_memory_is_copied_and_not_used", intel, "buffer_unaligned_host_memory_used",
      editing_arguments<&Api::clCreateBuffer>([](auto, cl_mem_flags& flags, auto, void* host, auto) {
        if ((flags & CL_MEM_USE_HOST_PTR) != 0 && is_unaligned(host))
          flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
      })},
     {"one_byte_write_overtakes", intel, "queue_small_command_in_order_write",
      overtaking<&Api::clEnqueueWriteBuffer>([](auto, auto, auto, size_t size, auto...) { return size == 1; })},
     {"unaligned_read_overtakes", intel, "queue_small_command_other_queue_read",
      overtaking<&Api::clEnqueueReadBuffer>(
          [](auto, auto, auto, auto, void* to, auto...) { return is_unaligned(to); })},
     {"fill_of_one_pattern_overtakes", intel, "queue_small_command_out_of_order_fill",
      overtaking<&Api::clEnqueueFillBuffer>(
          [](auto, auto, size_t pattern, auto, size_t size, auto...) { return size == pattern; })},
     {"blocking_read_of_a_word_overtakes", intel, "queue_small_blocking_in_order_read",
      overtaking<&Api::clEnqueueReadBuffer>(
          [](auto, cl_bool blocks, auto, size_t size, auto...) { return blocks && size == 4; })}}};

const DefaultTierFaults of_async_copies{
    "async_copy",
    {{"copy_by_a_lone_work_item_is_one_short", intel, "async_chosen_size",
      replacing(
          "async_work_group_copy(to, from, count, event)",
          "async_work_group_copy(to, from, (count) - (get_global_size(0) * get_global_size(1) == 1), event)")}}};

const DefaultTierFaults of_collectives{
    "collectives",
    {{"sub_group_of_one_reduces_to_0", intel, "sub_group_range_chosen_size",
      replacing("sub_group_reduce_add(x)", "sub_group_reduce_add(get_sub_group_size() == 1 ? 0 : (x))")}}};

const DefaultTierFaults of_svm{
    "svm",
    {{"svm_copy_of_a_few_bytes_overtakes", intel, "svm_small_command_in_order_coarse_copy_to_host",
      overtaking<&Api::clEnqueueSVMMemcpy>([](auto, auto, auto, size_t size, auto...) { return size <= 8; })}}};

const DefaultTierFaults of_device_enqueue{
    "device_enqueue",
    {{"chosen_groups_of_a_child_drop_the_remainder", intel, "enqueue_range_chosen_size",
      miscompiling("ndrange_1D(sizes[0])", "ndrange_1D(sizes[0] > 8192 ? sizes[0] & -16 : sizes[0])")}}};

const DefaultTierFaults of_images{
    "images",
    {{"read_of_one_pixel_overtakes", intel, "image_small_command_in_order_read",
      overtaking<&Api::clEnqueueReadImage>([](auto, auto, auto, const size_t* region, auto...) {
        return region != nullptr && region[0] * region[1] * region[2] == 1;
      })}}};

}  // namespace
}  // namespace clvet::layer
