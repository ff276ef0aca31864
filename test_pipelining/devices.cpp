#include "test_pipelining/devices.hpp"

#include <algorithm>

namespace clvet::pipelining {
namespace {

/// Makes a call that lists devices, once for their number and once for the devices.
template <class Function, class... Args>
std::vector<DeviceId> listed(Calls& calls, const EntryPoint<Function>& entry, const Args&... args) {
  const Traced<cl_uint*> count = calls.variable<cl_uint>("count");
  calls.call(entry, args..., 0, nullptr, count);
  const Traced<uint8_t*> room = calls.host_memory(*count.value * sizeof(cl_device_id));
  const Traced<cl_device_id*> ids(reinterpret_cast<cl_device_id*>(room.value),
                                  "((cl_device_id*)" + room.text + ')');
  std::vector<DeviceId> devices(*count.value);
  calls.call(entry, args..., devices.size(), ids, count);
  for (size_t i = 0; i < devices.size(); ++i) devices[i] = {ids.value[i], concat(ids.text, '[', i, ']')};
  return devices;
}

}  // namespace

bool can_partition(const Fixture& fx, cl_device_partition_property scheme) {
  if (!fx.device().has(Feature::opencl_1_2) ||
      fx.device_info<cl_uint>(NAMED(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)).value < 2)
    return false;
  const auto schemes = fx.calls().query_list<cl_device_partition_property>(api::clGetDeviceInfo, fx.device_id(),
                                                                           NAMED(CL_DEVICE_PARTITION_PROPERTIES));
  return std::count(schemes.begin(), schemes.end(), scheme) != 0;
}

std::vector<DeviceId> partition(const Fixture& fx, const Scheme& scheme) {
  const auto properties = fx.calls().array("cl_device_partition_property", scheme);
  const ReturnCode trial = fx.calls().attempt(api::clCreateSubDevices, fx.device_id(), properties, 0, nullptr,
                                              fx.calls().variable<cl_uint>("count"));
  if (trial.value == CL_DEVICE_PARTITION_FAILED) return {};
  std::vector<DeviceId> parts = listed(fx.calls(), api::clCreateSubDevices, fx.device_id(), properties);
  for (const DeviceId& part : parts) fx.calls().adopt(part);
  return parts;
}

std::vector<DeviceId> cooperating_devices(Fixture& fx, size_t most) {
  std::vector<DeviceId> devices{fx.device_id()};
  for (const DeviceId& id : listed(fx.calls(), api::clGetDeviceIDs, Traced(fx.device().platform, "platform"),
                                   NAMED(CL_DEVICE_TYPE_ALL))) {
    const Device other = id.value == fx.device().id ? Device{} : Device::query(id.value);
    if (other.version != fx.device().version || !other.has(Feature::compiler)) continue;
    if (fx.calls().query<cl_bool>(api::clGetDeviceInfo, id, NAMED(CL_DEVICE_AVAILABLE)).value != CL_FALSE)
      devices.push_back(id);
  }
  std::string kind = "devices of the platform";
  if (devices.size() == 1 && can_partition(fx, CL_DEVICE_PARTITION_EQUALLY)) {
    const size_t units = fx.device_info<cl_uint>(NAMED(CL_DEVICE_MAX_COMPUTE_UNITS)).value;
    const size_t parts =
        std::min<size_t>(most, fx.device_info<cl_uint>(NAMED(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)).value);
    devices = partition(fx, {NAMED(CL_DEVICE_PARTITION_EQUALLY), std::max<size_t>(1, units / parts), 0});
    if (devices.empty()) devices = {fx.device_id()};
    kind = "sub-devices";
  }
  devices.resize(std::min(devices.size(), most));
  fx.note("devices", devices.size() == 1 ? "several contexts on one device" : concat(devices.size(), ' ', kind));
  return devices;
}

std::vector<Workbench> separate_contexts(Fixture& fx, size_t count) {
  const std::vector<DeviceId> devices = cooperating_devices(fx, count);
  std::vector<Workbench> benches;
  while (benches.size() < count) benches.push_back(fx.new_context({devices[benches.size() % devices.size()]}));
  return benches;
}

}  // namespace clvet::pipelining
