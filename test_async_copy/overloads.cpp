// Every overload of the copies, in one kernel.

#include <algorithm>

#include "harness/clvet.hpp"

namespace clvet::async_copy {
namespace {

constexpr size_t slot_bytes = sizeof(cl_long16);

std::vector<Type> supported_types(const Device& device) {
  std::vector<Type> types;
  for (const Point<Type>& point : every_type()) {
    const Features& needs = point.traits.needs;
    if (std::all_of(needs.begin(), needs.end(), [&](Feature feature) { return device.has(feature); }))
      types.push_back(std::get<0>(point.values));
  }
  return types;
}

/// Each type has a slot of its own, whose first element goes to local memory and back.
void write_kernel(KernelSource& out, bool strided) {
  for (const Feature feature : {Feature::fp16, Feature::fp64}) {
    if (out.device().has(feature))
      out << "\n  #pragma OPENCL EXTENSION " << feature_info(feature).pragma << " : enable";
  }
  out.bind("COPY", strided ? "async_work_group_strided_copy" : "async_work_group_copy");
  out.bind("REST", strided ? "1, 0" : "0") << R"(
  kernel void $every_overload(global const uchar* in, global uchar* out) {
    local uint16 tile[2] __attribute__((aligned(128)));
    event_t copied;)";
  size_t offset = 0;
  for (const Type type : supported_types(out.device())) {
    out.bind("T", type).bind("AT", offset) << R"(
    copied = $COPY((local $T*)tile, (global const $T*)(in + $AT), 1, $REST);
    wait_group_events(1, &copied);
    copied = $COPY((global $T*)(out + $AT), (local const $T*)tile, 1, $REST);
    wait_group_events(1, &copied);)";
    offset += slot_bytes;
  }
  out << "\n  }";
}

void run(Fixture& fx) {
  const std::vector<Type> types = supported_types(fx.device());
  // No float is a NaN or a denormal, since this test is not about values.
  const HostArray data = HostArray(Words(types.size() * slot_bytes / 4, 0x3c3c3c3c)).as(type_named("uchar"));
  const Buffer out = fx.poisoned(data.type(), data.size());
  fx.launch(fx.kernel("every_overload"), {{1}, {1}}, fx.upload(data), out);
  const HostView got = fx.download(out);
  for (size_t i = 0; i < types.size(); ++i) {
    const HostView slot = got.slice(i * slot_bytes, types[i].size());
    fx.expect_equal(concat("the ", types[i]), HostView{slot.address, types[i], 1}, data.as(types[i]).slice(0, 1));
  }
}

const Test overloads{{.name = "async_overloads",
                      .summary = "Plain and strided copies build for every supported type, in both directions.",
                      .rules = {"async.types"},
                      .tier = Tier::standard},
                     choices<bool>({{"plain", false}, {"strided", true}}),
                     write_kernel,
                     run};

}  // namespace
}  // namespace clvet::async_copy
