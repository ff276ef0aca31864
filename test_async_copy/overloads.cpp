// Many overloads of the copies in one kernel.

#include <algorithm>

#include "harness/clvet.hpp"

namespace clvet::async_copy {
namespace {

constexpr size_t slot_bytes = sizeof(cl_long16);

/// One width of each scalar. Some compilers take minutes over a kernel with all 66 types.
std::vector<Type> sampled_types(const Device& device) {
  std::vector<Type> types;
  for (const Point<Type>& point : every_type()) {
    const Features& needs = point.traits.needs;
    const bool is_supported =
        std::all_of(needs.begin(), needs.end(), [&](Feature need) { return device.has(need); });
    if (is_supported && point.traits.tier == Tier::quick) types.push_back(std::get<0>(point.values));
  }
  return types;
}

/// Each type has a slot of its own, whose first element goes to local memory and back.
void write_kernel(KernelSource& out) {
  for (const Feature feature : {Feature::fp16, Feature::fp64}) {
    if (out.device().has(feature))
      out << "\n  #pragma OPENCL EXTENSION " << feature_info(feature).pragma << " : enable";
  }
  out << R"(
  kernel void $overloads(global const uchar* in, global uchar* out) {
    local uint16 slot[2] __attribute__((aligned(128)));
    event_t copied;)";
  size_t offset = 0;
  for (const Type type : sampled_types(out.device())) {
    out.bind("T", type).bind("AT", offset) << R"(
    copied = async_work_group_copy((local $T*)slot, (global const $T*)(in + $AT), 1, 0);
    wait_group_events(1, &copied);
    copied = async_work_group_strided_copy((global $T*)(out + $AT), (local const $T*)slot, 1, 1, 0);
    wait_group_events(1, &copied);)";
    offset += slot_bytes;
  }
  out << "\n  }";
}

void run(Fixture& fx) {
  const std::vector<Type> types = sampled_types(fx.device());
  HostArray data(type_named("uchar"), types.size() * slot_bytes);
  for (size_t i = 0; i < types.size(); ++i)
    data.assign(i * slot_bytes, fx.random(types[i], 1).as(data.type()), 0, types[i].size());
  const Buffer out = fx.poisoned(data.type(), data.size());
  fx.launch(fx.kernel("overloads"), {{1}, {1}}, fx.upload(data), out);
  const HostView got = fx.download(out);
  for (size_t i = 0; i < types.size(); ++i) {
    fx.expect_equal(concat("the ", types[i]), HostView{got.slice(i * slot_bytes, 1).address, types[i], 1},
                    data.slice(i * slot_bytes, types[i].size()).as(types[i]));
  }
}

const Test overloads{{.name = "async_overloads",
                      .summary = "Plain and strided copies of every supported scalar build together in one kernel.",
                      .rules = {"async.types"},
                      .tier = Tier::standard},
                     once(),
                     write_kernel,
                     run};

}  // namespace
}  // namespace clvet::async_copy
