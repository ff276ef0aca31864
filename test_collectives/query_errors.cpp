// Invalid calls of clGetKernelSubGroupInfo, each wrong in one way.

#include <algorithm>

#include "harness/suite/loader.hpp"
#include "test_collectives/layout.hpp"

namespace clvet::collectives {
namespace {

/// The arguments of a valid call, until a case spoils one.
struct Request {
  Kernel kernel;
  DeviceId device;
  Traced<cl_kernel_sub_group_info> query;
  size_t input_bytes;
  Traced<size_t*> input;
  size_t room = sizeof(size_t);
};

struct Mistake {
  void (*spoil)(Fixture& fx, Request& request);
  Traced<cl_int> code;
};

/// Two sub-devices, since the platform's other devices may lack sub-groups.
std::vector<DeviceId> two_devices(Fixture& fx) {
  Calls& calls = fx.calls();
  const auto schemes = calls.query_list<cl_device_partition_property>(api::clGetDeviceInfo, fx.device_id(),
                                                                      NAMED(CL_DEVICE_PARTITION_PROPERTIES));
  const std::string reason = "needs a device that can be split in two";
  if (std::count(schemes.begin(), schemes.end(), CL_DEVICE_PARTITION_BY_COUNTS) == 0) Fixture::skip(reason);
  const auto properties = calls.array<cl_device_partition_property>(
      "cl_device_partition_property", {NAMED(CL_DEVICE_PARTITION_BY_COUNTS), 1, 1, 0, 0});
  const Traced<uint8_t*> room = calls.host_memory(2 * sizeof(cl_device_id));
  const Traced<cl_device_id*> ids(reinterpret_cast<cl_device_id*>(room.value),
                                  "((cl_device_id*)" + room.text + ')');
  if (calls.attempt(api::clCreateSubDevices, fx.device_id(), properties, 2, ids, nullptr).value != CL_SUCCESS)
    Fixture::skip(reason);
  return {calls.adopt(DeviceId(ids.value[0], ids.text + "[0]")),
          calls.adopt(DeviceId(ids.value[1], ids.text + "[1]"))};
}

void null_kernel(Fixture& fx, Request& request) {
  require_no_loader(fx);
  request.kernel = nullptr;
}

void foreign_device(Fixture& fx, Request& request) {
  const std::vector<DeviceId> devices = two_devices(fx);
  request.kernel = fx.new_context({devices[0]}).kernel("record_places");
  request.device = devices[1];
}

void ambiguous_device(Fixture& fx, Request& request) {
  request.kernel = fx.new_context(two_devices(fx)).kernel("record_places");
  request.device = nullptr;
}

const Traced<cl_int> invalid_value = NAMED(CL_INVALID_VALUE);

const Axis<Mistake> mistakes_of_input = separate_concerns(choices<Mistake>(
    {{"null_input", {[](Fixture&, Request& request) { request.input = nullptr; }, invalid_value}},
     {"empty_input", {[](Fixture&, Request& request) { request.input_bytes = 0; }, invalid_value}},
     {"fractional_input",
      {[](Fixture&, Request& request) { request.input_bytes = sizeof(size_t) + 1; }, invalid_value},
      {},
      Tier::standard},
     {"short_destination",
      {[](Fixture&, Request& request) { request.room = sizeof(size_t) - 1; }, invalid_value}}}));

const Axis<Mistake> other_mistakes = separate_concerns(choices<Mistake>(
    {{"unknown_query",
      {[](Fixture&, Request& request) { request.query = NAMED(CL_KERNEL_FUNCTION_NAME); }, invalid_value}},
     {"null_kernel", {null_kernel, NAMED(CL_INVALID_KERNEL)}},
     {"foreign_device", {foreign_device, NAMED(CL_INVALID_DEVICE)}, {}, Tier::standard},
     {"null_device_of_two", {ambiguous_device, NAMED(CL_INVALID_DEVICE)}, {}, Tier::standard}}));

using Query = Traced<cl_kernel_sub_group_info>;

void expect_refused(Fixture& fx, const Mistake& mistake, const Query& query) {
  Request request{fx.kernel("record_places"), fx.device_id(), query, sizeof(size_t), fx.calls().sizes({1, 1})};
  const auto attempt = [&] {
    return fx.calls().attempt(api::clGetKernelSubGroupInfo, request.kernel, request.device, request.query,
                              request.input_bytes, request.input, request.room,
                              fx.calls().host_memory(4 * sizeof(size_t)), nullptr);
  };
  fx.expect_success(attempt());
  mistake.spoil(fx, request);
  fx.expect_code(attempt(), {mistake.code});
}

const Test errors{{.name = "sub_group_query_errors",
                   .summary = "Each invalid call of clGetKernelSubGroupInfo gives its listed code.",
                   .rules = {"subgroup.query-errors"},
                   .needs = {Feature::sub_groups, Feature::opencl_2_1}},
                  mistakes_of_input* choices<Query>(
                      {{"max_size", NAMED(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE), {}, Tier::standard},
                       {"count", NAMED(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)},
                       {"local_size", NAMED(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT), {}, Tier::standard}}) +
                      other_mistakes* choices<Query>({{"", NAMED(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)}}),
                  write_place_recorder,
                  expect_refused};

}  // namespace
}  // namespace clvet::collectives
