#include "test_pipelining/slices.hpp"

#include <numeric>

#include "test_pipelining/overlap.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t dealt_queues = 5;

struct Slice {
  size_t first_row;
  size_t rows;
  /// In the packed host arrays, and in the device's buffers, where each origin is aligned.
  size_t host_first;
  size_t device_first;
  size_t count;
};

std::vector<Slice> lay_out(const Slicing& slicing, size_t aligned_elements) {
  std::vector<Slice> slices;
  Slice next{};
  for (const size_t rows : slicing.rows) {
    next.rows = rows;
    next.count = rows * slicing.width;
    slices.push_back(next);
    next.first_row += rows;
    next.host_first += next.count;
    next.device_first += round_up(next.count, aligned_elements);
  }
  return slices;
}

HostArray transformed(HostArray data) {
  for (size_t id = 0; id < data.size(); ++id) {
    const uint32_t key = static_cast<uint32_t>(id + 1) * 2654435761U >> 11;
    for (size_t lane = 0; lane < data.type().lanes().size(); ++lane)
      data.set_lane(id, lane, data.lane(id, lane) ^ key);
  }
  return data;
}

struct StageQueues {
  Queue upload, compute, download;
};

std::vector<Queue> make_queues(const Fixture& fx, const Slicing& slicing) {
  if (slicing.schedule == Schedule::out_of_order)
    return {fx.new_queue(NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))};
  std::vector<Queue> queues(slicing.schedule == Schedule::stairway ? 3 : dealt_queues);
  for (Queue& queue : queues)
    queue = slicing.measured ? fx.new_queue(NAMED(CL_QUEUE_PROFILING_ENABLE)) : fx.new_queue();
  return queues;
}

/// A copy of `host` in memory that the driver has allocated for transfers.
HostView pinned(const Fixture& fx, const HostView& host) {
  const Buffer storage{
      fx.calls().create(api::clCreateBuffer, fx.context(), NAMED(CL_MEM_ALLOC_HOST_PTR), host.bytes(), nullptr),
      host.type, host.count};
  HostView view = fx.map({fx.queue()}, storage, NAMED(CL_MAP_READ | CL_MAP_WRITE), 0, host.count, true).view;
  fx.unmap_at_release(fx.queue(), storage.memory, view.address);
  fx.host_copy(view, host);
  return view;
}

HostView filled_mapping(const Fixture& fx, const Buffer& to, const HostView& from) {
  HostView view = fx.map({fx.queue()}, to, NAMED(CL_MAP_WRITE), 0, to.count, true).view;
  fx.host_copy(view, from);
  return view;
}

StageQueues queues_for(const std::vector<Queue>& queues, Schedule schedule, size_t slice) {
  if (schedule == Schedule::stairway) return {queues[0], queues[1], queues[2]};
  const Queue& queue = queues[slice % queues.size()];
  return {queue, queue, queue};
}

}  // namespace

void write_slice_kernel(KernelSource& out, Type type) {
  out.bind("T", type).bind("BITS", type.as_unsigned()).bind("LANE", type.as_unsigned().lanes()[0].scalar->name)
      << R"(
  kernel void $transform(global const $T* in, global $T* out, uint first_id, uint first_index) {
    const uint id = get_global_id(1) * get_global_size(0) + get_global_id(0);
    const uint index = id - first_id + first_index;
    const $LANE key = ($LANE)((id + 1) * 2654435761u >> 11);
    out[index] = as_$T(($BITS)(as_$BITS(in[index]) ^ key));
  })";
}

void run_sliced(Fixture& fx, const Slicing& slicing, Type type) {
  const size_t alignment = fx.device().sub_buffer_alignment_bytes;
  const std::vector<Slice> slices = lay_out(slicing, std::lcm(alignment, type.size()) / type.size());
  const HostArray data = fx.random(type, slices.back().host_first + slices.back().count);
  const auto for_transfer = [&](const HostView& host) { return slicing.measured ? pinned(fx, host) : host; };
  const HostView from = for_transfer(fx.staged(data));
  const HostView to = for_transfer(fx.landing(type, data.size()));
  const Buffer all_in = fx.poisoned(type, slices.back().device_first + slices.back().count);
  const Buffer all_out = fx.poisoned(type, all_in.count);
  const Kernel kernel = fx.kernel("transform");
  const std::vector<Queue> queues = make_queues(fx, slicing);

  const auto part_of = [&](const Buffer& all, const Slice& slice) {
    return slicing.shared_buffer ? all : fx.sub_buffer(all, slice.device_first, slice.count);
  };
  // A blocking map must come before anything is held, since nothing need finish meanwhile.
  std::vector<std::pair<Buffer, HostView>> inputs;
  for (const Slice& slice : slices) {
    auto& [in, source] = inputs.emplace_back(part_of(all_in, slice), from.slice(slice.host_first, slice.count));
    if (slicing.mapped) source = filled_mapping(fx, in, source);
  }

  // While the uploads are held, a kernel or download that does not wait finds only poison.
  const Event start = fx.user_event();
  std::vector<SliceEvents> events;
  std::vector<std::function<void()>> collections;
  for (const Slice& slice : slices) {
    const auto& [in, source] = inputs[events.size()];
    const Buffer out = part_of(all_out, slice);
    const size_t first = slicing.shared_buffer ? slice.device_first : 0;
    const Range range = slicing.width == 1 ? Range{{slice.rows}, {}, {slice.first_row}}
                                           : Range{{slicing.width, slice.rows}, {}, {0, slice.first_row}};
    const StageQueues on = queues_for(queues, slicing.schedule, events.size());
    const auto after = [&](const Event& event) {
      return slicing.schedule == Schedule::dealt ? Events{} : Events{event};
    };

    const HostView target = to.slice(slice.host_first, slice.count);

    const Event uploaded = slicing.mapped ? fx.unmap({on.upload, {start}}, in, source)
                                          : fx.write({on.upload, {start}}, in, source, first);
    const Event computed =
        fx.launch(On{on.compute, after(uploaded)}, kernel, range, in, out, slice.host_first, first);
    if (!slicing.mapped) {
      events.push_back({uploaded, computed, fx.read({on.download, after(computed)}, out, target, first)});
      continue;
    }
    const Mapping mapping = fx.map({on.download, after(computed)}, out, NAMED(CL_MAP_READ), 0, out.count);
    events.push_back({uploaded, computed, mapping.event});
    collections.emplace_back([&fx, mapping, target, out] {
      fx.host_copy(target, mapping.view);
      fx.unmap({fx.queue()}, out, mapping.view);
    });
  }
  fx.release({start}, queues);
  Events downloads;
  for (const SliceEvents& slice : events) downloads.push_back(slice.back());
  fx.wait(downloads);
  for (const auto& collect : collections) collect();
  if (slicing.measured) note_overlap(fx, events);

  const HostArray expected = transformed(data);
  fx.expect_equal("downloaded slices", to, expected);
  HostArray expected_parent(type, all_out.count);
  for (const Slice& slice : slices)
    expected_parent.assign(slice.device_first, expected, slice.host_first, slice.count);
  fx.expect_equal("the whole output buffer", all_out, expected_parent);
}

}  // namespace clvet::pipelining
