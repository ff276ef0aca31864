// Sub-devices, and buffers that several devices share.

#include "harness/data/format.hpp"
#include "test_pipelining/devices.hpp"
#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {
namespace {

void require_scheme(const Fixture& fx, cl_device_partition_property scheme) {
  if (!can_partition(fx, scheme)) Fixture::skip("needs a device that can be partitioned so");
}

size_t units_of(const Fixture& fx) { return fx.device_info<cl_uint>(NAMED(CL_DEVICE_MAX_COMPUTE_UNITS)).value; }

void share_buffer(Fixture& fx) {
  const std::vector<DeviceId> devices = cooperating_devices(fx, 2);
  if (devices.size() < 2) Fixture::skip("needs a second device or sub-device");
  const Workbench first = fx.new_context(devices);
  const std::vector<Workbench> benches{first, first.on_device(devices[1])};
  Words expected = fx.rng().words(4096);
  const Buffer shared = first.writable(expected);
  const Event gate = first.user_event();
  Event last = gate;
  for (uint32_t step = 0; step < 6; ++step) {
    last = launch_stage(benches[step % 2], {benches[step % 2].queue(), {last}}, shared, shared, step);
    expected = after_stage(expected, step);
  }
  fx.release({gate}, {benches[0].queue(), benches[1].queue()});
  fx.wait({last});
  fx.expect_equal("the shared buffer", shared, expected);
}

const Test sharing{{.name = "device_shared_buffer",
                    .summary = "Two devices of a context take turns on one buffer, with no migration.",
                    .rules = {"device.shared-buffer"},
                    .build = {.isolated = true}},
                   once(),
                   write_stages,
                   share_buffer};

void check_parts(Fixture& fx, bool by_counts) {
  require_scheme(fx, by_counts ? CL_DEVICE_PARTITION_BY_COUNTS : CL_DEVICE_PARTITION_EQUALLY);
  const size_t units = units_of(fx);
  const std::vector<size_t> sizes =
      by_counts ? std::vector<size_t>{1, units - 1} : std::vector<size_t>(units / (units / 2), units / 2);
  const Scheme scheme = by_counts ? Scheme{NAMED(CL_DEVICE_PARTITION_BY_COUNTS), sizes[0], sizes[1],
                                           NAMED(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END), 0}
                                  : Scheme{NAMED(CL_DEVICE_PARTITION_EQUALLY), sizes[0], 0};
  const std::vector<DeviceId> parts = partition(fx, scheme);
  if (parts.empty()) Fixture::skip("needs a device that can be partitioned so");
  fx.expect(parts.size() == sizes.size(),
            formatted("there are {} sub-devices, expected {}", parts.size(), sizes.size()));
  for (const DeviceId& part : parts) {
    const Workbench bench = fx.new_context({part});
    const Words input = fx.rng().words(256);
    const Buffer data = bench.writable(input);
    launch_stage(bench, {bench.queue()}, data, data, 3);
    fx.expect_equal("a kernel's result on a sub-device", data, after_stage(input, 3));
  }

  fx.checking("device.partition-info");
  fx.expect_info<cl_device_id>(api::clGetDeviceInfo, fx.device_id(), NAMED(CL_DEVICE_PARENT_DEVICE), nullptr);
  for (size_t i = 0; i < parts.size(); ++i) {
    fx.expect_info<cl_uint>(api::clGetDeviceInfo, parts[i], NAMED(CL_DEVICE_MAX_COMPUTE_UNITS), sizes[i]);
    fx.expect_info<cl_device_id>(api::clGetDeviceInfo, parts[i], NAMED(CL_DEVICE_PARENT_DEVICE), fx.device_id());
    const auto type = fx.calls().query_list<cl_device_partition_property>(api::clGetDeviceInfo, parts[i],
                                                                          NAMED(CL_DEVICE_PARTITION_TYPE));
    fx.expect(type.size() >= 2 && type[0] == scheme[0].value && type[1] == scheme[1].value,
              "CL_DEVICE_PARTITION_TYPE is not the scheme that was used");
  }
}

const Test parts{{.name = "device_partition",
                  .summary = "Sub-devices have the sizes asked for, know their origin, and run kernels.",
                  .rules = {"device.partition", "device.partition-info"},
                  .needs = {Feature::opencl_1_2},
                  .build = {.isolated = true}},
                 choices<bool>({{"equally", false}, {"by_counts", true}}),
                 write_stages,
                 check_parts};

void release_before_use(Fixture& fx) {
  require_scheme(fx, CL_DEVICE_PARTITION_EQUALLY);
  const Scheme halves{NAMED(CL_DEVICE_PARTITION_EQUALLY), units_of(fx) / 2, 0};
  const std::vector<DeviceId> devices = partition(fx, halves);
  if (devices.empty()) Fixture::skip("needs a device that can be partitioned so");
  const Workbench bench = fx.new_context({devices[0]});
  const Words input = fx.rng().words(256);
  const Buffer data = bench.writable(input);
  fx.calls().release(devices[0]);
  launch_stage(bench, {bench.queue()}, data, data, 1);
  fx.expect_equal("a kernel's result", data, after_stage(input, 1));
}

const Test lifetime{{.name = "device_released_before_its_queue",
                     .summary = "A queue goes on working after the program has released its sub-device.",
                     .rules = {"device.outlives-release"},
                     .needs = {Feature::opencl_1_2},
                     .build = {.isolated = true}},
                    once(),
                    write_stages,
                    release_before_use};

ReturnCode attempt_partition(Fixture& fx, const Scheme& scheme, size_t room) {
  Calls& calls = fx.calls();
  const Traced<cl_device_id*> made = calls.array("cl_device_id", std::vector<DeviceId>(room));
  return calls.attempt(api::clCreateSubDevices, fx.device_id(), calls.array("cl_device_partition_property", scheme),
                       room, made, calls.variable<cl_uint>("count"));
}

/// It stands for any supported scheme by which the device could not be split, whatever else was wrong.
const auto failed = NAMED(CL_DEVICE_PARTITION_FAILED);

const Test refusals{
    {.name = "device_partition_errors",
     .summary = "clCreateSubDevices refuses what it cannot do, with the right code.",
     .rules = {"device.partition-errors"},
     .needs = {Feature::opencl_1_2}},
    checks({{"unknown_scheme",
             [](Fixture& fx) {
               fx.expect_code(attempt_partition(fx, {0x7fff, 1, 0}, 0), {NAMED(CL_INVALID_VALUE)});
             }},
            {"short_array",
             [](Fixture& fx) {
               require_scheme(fx, CL_DEVICE_PARTITION_EQUALLY);
               fx.expect_code(attempt_partition(fx, {NAMED(CL_DEVICE_PARTITION_EQUALLY), units_of(fx) / 2, 0}, 1),
                              {NAMED(CL_INVALID_VALUE), failed});
             }},
            {"too_many_units",
             [](Fixture& fx) {
               require_scheme(fx, CL_DEVICE_PARTITION_BY_COUNTS);
               fx.expect_code(
                   attempt_partition(fx, {NAMED(CL_DEVICE_PARTITION_BY_COUNTS), units_of(fx), 1, 0, 0}, 0),
                   {NAMED(CL_INVALID_DEVICE_PARTITION_COUNT), NAMED(CL_INVALID_VALUE), failed});
             }}}),
    no_kernel,
    run_check};

}  // namespace
}  // namespace clvet::pipelining
