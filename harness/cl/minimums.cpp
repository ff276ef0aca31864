#include "harness/cl/minimums.hpp"

#include <algorithm>
#include <stdexcept>

namespace clvet {
namespace {

constexpr cl_ulong kib = 1024;
constexpr cl_ulong mib = kib * kib;
constexpr size_t as_uint = sizeof(cl_uint);
constexpr size_t as_ulong = sizeof(cl_ulong);
constexpr size_t as_size = sizeof(size_t);
/// Editions of the specification differ on this. These are the lowest that any has.
constexpr Minimum::ByProfile least_allocation{32 * mib, mib};

}  // namespace

const std::vector<Minimum>& minimum_table() {
  using enum Feature;
  static const std::vector<Minimum> table{
      {NAMED(CL_DEVICE_MAX_COMPUTE_UNITS), as_uint, {1, 1}},
      {NAMED(CL_DEVICE_MAX_WORK_GROUP_SIZE), as_size, {1, 1}},
      {NAMED(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), as_uint, {3, 3}},
      {NAMED(CL_DEVICE_MAX_WORK_ITEM_SIZES), as_size, {1, 1}},
      {NAMED(CL_DEVICE_MAX_MEM_ALLOC_SIZE), as_ulong, least_allocation},
      // Global memory has no minimum of its own, but must hold that allocation.
      {NAMED(CL_DEVICE_GLOBAL_MEM_SIZE), as_ulong, least_allocation},
      {NAMED(CL_DEVICE_LOCAL_MEM_SIZE), as_ulong, {32 * kib, kib}, {}, {1, 1}, {16 * kib, kib}},
      {NAMED(CL_DEVICE_MAX_PARAMETER_SIZE), as_size, {kib, 256}, {}, {1, 1}, {256, 256}},
      {NAMED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), as_ulong, {64 * kib, kib}},
      {NAMED(CL_DEVICE_MAX_CONSTANT_ARGS), as_uint, {8, 4}},
      {NAMED(CL_DEVICE_MEM_BASE_ADDR_ALIGN), as_uint, {8 * sizeof(cl_long16), 8 * sizeof(cl_int16)}, {opencl_1_1}},
      {NAMED(CL_DEVICE_PRINTF_BUFFER_SIZE), as_size, {mib, kib}, {opencl_1_2}},

      {NAMED(CL_DEVICE_MAX_READ_IMAGE_ARGS), as_uint, {128, 8}, {images}},
      {NAMED(CL_DEVICE_MAX_WRITE_IMAGE_ARGS), as_uint, {64, 8}, {images}, {2, 0}, {8, 1}},
      {NAMED(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS), as_uint, {64, 8}, {read_write_images}},
      {NAMED(CL_DEVICE_MAX_SAMPLERS), as_uint, {16, 8}, {images}},
      {NAMED(CL_DEVICE_IMAGE2D_MAX_WIDTH), as_size, {16384, 2048}, {images}, {2, 0}, {8192, 2048}},
      {NAMED(CL_DEVICE_IMAGE2D_MAX_HEIGHT), as_size, {16384, 2048}, {images}, {2, 0}, {8192, 2048}},
      {NAMED(CL_DEVICE_IMAGE3D_MAX_WIDTH), as_size, {2048, 2048}, {images}, {2, 0}, {2048, 0}},
      {NAMED(CL_DEVICE_IMAGE3D_MAX_HEIGHT), as_size, {2048, 2048}, {images}, {2, 0}, {2048, 0}},
      {NAMED(CL_DEVICE_IMAGE3D_MAX_DEPTH), as_size, {2048, 2048}, {images}, {2, 0}, {2048, 0}},
      {NAMED(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), as_size, {65536, 2048}, {images, opencl_1_2}},
      {NAMED(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE), as_size, {2048, 256}, {images, opencl_1_2}},

      {NAMED(CL_DEVICE_MAX_PIPE_ARGS), as_uint, {16, 16}, {pipes}},
      {NAMED(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS), as_uint, {1, 1}, {pipes}},
      {NAMED(CL_DEVICE_PIPE_MAX_PACKET_SIZE), as_uint, {kib, kib}, {pipes}},
      {NAMED(CL_DEVICE_MAX_NUM_SUB_GROUPS), as_uint, {1, 1}, {sub_groups, opencl_2_1}},
      {NAMED(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE), as_size, {64 * kib, 64 * kib}, {program_scope_variables}},
      {NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE), as_uint, {16 * kib, 16 * kib}, {device_enqueue}},
      {NAMED(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE), as_uint, {256 * kib, 64 * kib}, {device_enqueue}},
      {NAMED(CL_DEVICE_MAX_ON_DEVICE_QUEUES), as_uint, {1, 1}, {device_enqueue}},
      {NAMED(CL_DEVICE_MAX_ON_DEVICE_EVENTS), as_uint, {1024, 1024}, {device_enqueue}},
  };
  return table;
}

const Minimum& minimum_of(cl_device_info query) {
  for (const Minimum& minimum : minimum_table()) {
    if (minimum.query.value == query) return minimum;
  }
  throw std::logic_error("the query " + std::to_string(query) + " has no minimum");
}

cl_ulong least_allowed(const Device& device, cl_device_info query) {
  const Minimum& minimum = minimum_of(query);
  const auto is_claimed = [&](Feature feature) { return device.has(feature); };
  if (device.is_custom() || !std::all_of(minimum.needs.begin(), minimum.needs.end(), is_claimed)) return 0;
  const Minimum::ByProfile& by_profile = device.version < minimum.raised_in ? minimum.earlier : minimum.least;
  const cl_ulong least = device.embedded_profile ? by_profile.embedded : by_profile.full;
  if (query == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
    return std::max(least, std::min(kib * mib, device.global_memory_bytes / 4));
  return query == CL_DEVICE_MEM_BASE_ADDR_ALIGN && device.has(Feature::int64) ? by_profile.full : least;
}

}  // namespace clvet
