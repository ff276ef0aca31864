// The few cases that move 100 MB, so that offsets beyond 2^26 bytes and thousands of groups are covered.

#include "harness/clvet.hpp"

namespace clvet::async_copy {
namespace {

constexpr size_t total_bytes = size_t{100} << 20;

struct Route {
  const char* type;
  /// Brings `count` elements in, then takes them out to the same places.
  const char* in;
  const char* out;
};

void write_kernel(KernelSource& out, const Route& route) {
  out.bind("T", route.type).bind("IN", route.in).bind("OUT", route.out) << R"(
  kernel void $pass_through(global const $T* from, global $T* to, local $T* tile, uint count) {
    const size_t group = get_group_id(0), groups = get_num_groups(0);
    event_t copied = $IN;
    wait_group_events(1, &copied);
    copied = $OUT;
    wait_group_events(1, &copied);
  })";
}

void run(Fixture& fx, const Route& route) {
  if (std::string_view(route.in).find("strided") != std::string_view::npos) fx.checking("async.strided-gather");
  const Type type = type_named(route.type);
  const Kernel kernel = fx.kernel("pass_through");
  const KernelLimits limits = fx.limits(kernel);
  const size_t count = limits.local_room(15000) / type.size();
  if (count == 0) Fixture::skip("needs more local memory than the device has");
  const size_t groups = ceil_div(total_bytes, count * type.size());
  bool launched = false;
  try {
    const Buffer to = fx.poisoned(type, groups * count);
    const HostArray data = fx.random(type, groups * count);
    fx.launch(kernel, Range::of_groups({groups}, limits.largest({16})), fx.upload(data), to,
              local_array(type, count), count);
    launched = true;
    fx.expect_equal("elements", to, data);
  } catch (const CallError& error) {
    // After a launch, CL_OUT_OF_RESOURCES is also how some drivers report an access out of bounds.
    const bool is_shortage =
        error.code() == CL_MEM_OBJECT_ALLOCATION_FAILURE || (error.code() == CL_OUT_OF_RESOURCES && !launched);
    if (!is_shortage) throw;
    Fixture::skip("needs 200 MB of free device memory");
  }
}

const Test large{
    {.name = "async_large",
     .summary = "100 MB pass through local memory, in blocks and in strides that span the whole buffer.",
     .rules = {"async.global-to-local", "async.local-to-global", "async.strided-gather", "async.strided-scatter"},
     .tier = Tier::standard},
    choices<Route>({{"blocks",
                     {"uint4", "async_work_group_copy(tile, from + group * count, count, 0)",
                      "async_work_group_copy(to + group * count, tile, count, 0)"}},
                    {"strided",
                     {"uint16", "async_work_group_strided_copy(tile, from + group, count, groups, 0)",
                      "async_work_group_strided_copy(to + group, tile, count, groups, 0)"}}}),
    write_kernel,
    run};

}  // namespace
}  // namespace clvet::async_copy
