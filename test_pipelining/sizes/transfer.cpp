#include "test_pipelining/sizes/transfer.hpp"

namespace clvet::pipelining::sizes {
namespace {

using enum Transfer::Means;

/// The largest that divides the offset and the size, up to that of a type which every device has.
size_t pattern_size(size_t first, size_t count) {
  const size_t bits = first | count | sizeof(cl_int16);
  return bits & -bits;
}

/// The bytes after `skew` bytes of poison.
HostArray skewed(const HostArray& bytes, size_t skew) {
  HostArray all(byte_type(), skew + bytes.size());
  all.assign(skew, bytes, 0, bytes.size());
  return all;
}

Traced<cl_bool> blocking(const Route& route) { return route.blocks ? NAMED(CL_TRUE) : NAMED(CL_FALSE); }

template <class Whole, class Rectangle>
Event move_with_host(Fixture& fx, const Transfer& transfer, const Route& route, const HostView& view,
                     const Whole& whole, const Rectangle& rectangle) {
  Calls& calls = fx.calls();
  const auto& [queue, after] = route.on;
  if (!transfer.is_rectangle)
    return calls.enqueue(whole, after, queue, route.buffer.memory, blocking(route), route.first, view.count,
                         view.address);
  return calls.enqueue(rectangle, after, queue, route.buffer.memory, blocking(route),
                       calls.sizes({route.first, 0, 0}), calls.sizes({0, 0, 0}), calls.sizes({view.count, 1, 1}), 0,
                       0, 0, 0, view.address);
}

Started start_with_host(Fixture& fx, const Transfer& transfer, const Route& route, const HostArray& bytes) {
  const HostArray all = skewed(bytes, route.skew);
  const HostView view = transfer.stores ? fx.staged(all) : fx.landing(byte_type(), all.size());
  const HostView used = view.slice(route.skew, bytes.size());
  if (!transfer.stores) {
    return {[&fx, view, all] { fx.expect_equal("the host's memory", view, all); },
            move_with_host(fx, transfer, route, used, api::clEnqueueReadBuffer, api::clEnqueueReadBufferRect)};
  }
  // The source is the host's again once the write is over.
  return {[&fx, used] { fx.host_copy(used, fx.landing(byte_type(), used.count)); },
          move_with_host(fx, transfer, route, used, api::clEnqueueWriteBuffer, api::clEnqueueWriteBufferRect)};
}

Started start_map(Fixture& fx, bool stores, const Route& route, const HostArray& bytes) {
  const Mapping mapping = fx.map(route.on, route.buffer, stores ? NAMED(CL_MAP_WRITE) : NAMED(CL_MAP_READ),
                                 route.first, bytes.size(), route.blocks);
  return {[&fx, stores, route, bytes, view = mapping.view] {
            const HostView own = stores ? fx.staged(bytes) : fx.landing(byte_type(), bytes.size());
            stores ? fx.host_copy(view, own) : fx.host_copy(own, view);
            fx.wait({fx.unmap({route.on.queue}, route.buffer, view)});
            if (!stores) fx.expect_equal("the mapped bytes", own, bytes);
          },
          mapping.event};
}

Event copy_bytes(Fixture& fx, const Transfer& transfer, const On& on, const Buffer& from, size_t from_first,
                 const Buffer& to, size_t to_first, size_t count) {
  if (transfer.means == kernel)
    return fx.launch(on, fx.kernel("copy_bytes"), {{1}}, from, halves_of(from_first), to, halves_of(to_first),
                     count);
  if (!transfer.is_rectangle) return fx.copy(on, from, from_first, to, to_first, count);
  Calls& calls = fx.calls();
  return calls.enqueue(api::clEnqueueCopyBufferRect, on.after, on.queue, from.memory, to.memory,
                       calls.sizes({from_first, 0, 0}), calls.sizes({to_first, 0, 0}), calls.sizes({count, 1, 1}),
                       0, 0, 0, 0);
}

Started start_with_buffer(Fixture& fx, const Transfer& transfer, const Route& route, const HostArray& bytes) {
  const HostArray all = skewed(bytes, route.skew);
  if (transfer.stores) {
    return {[] {}, copy_bytes(fx, transfer, route.on, fx.upload(all), route.skew, route.buffer, route.first,
                              bytes.size())};
  }
  const Buffer other = fx.poisoned(byte_type(), all.size());
  return {[&fx, other, all] { fx.expect_equal("the target of the copy", other, all); },
          copy_bytes(fx, transfer, route.on, route.buffer, route.first, other, route.skew, bytes.size())};
}

Started start_fill(Fixture& fx, const Route& route, const HostArray& bytes) {
  const size_t size = pattern_size(route.first, bytes.size());
  const HostView pattern = fx.staged(skewed(bytes.slice(0, size), route.skew)).slice(route.skew, size);
  return {[] {}, fx.calls().enqueue(api::clEnqueueFillBuffer, route.on.after, route.on.queue, route.buffer.memory,
                                    pattern.address, size, route.first, bytes.size())};
}

}  // namespace

std::string_view Transfer::rule() const {
  if (is_rectangle) return "buffer.rectangle";
  switch (means) {
    case host: return "queue.transfer-completion";
    case map: return "map.contents";
    case fill: return "buffer.fill";
    default: return "buffer.copy";
  }
}

HostArray Transfer::storable(HostArray bytes, size_t first) const {
  if (means != fill) return bytes;
  for (size_t done = pattern_size(first, bytes.size()); done < bytes.size(); done *= 2)
    bytes.assign(done, bytes, 0, std::min(done, bytes.size() - done));
  return bytes;
}

Started Transfer::start(Fixture& fx, const Route& route, const HostArray& bytes) const {
  switch (means) {
    case host: return start_with_host(fx, *this, route, bytes);
    case map: return start_map(fx, stores, route, bytes);
    case fill: return start_fill(fx, route, bytes);
    default: return start_with_buffer(fx, *this, route, bytes);
  }
}

void Transfer::perform(Fixture& fx, const Route& route, const HostArray& bytes) const {
  const Started started = start(fx, route, bytes);
  if (!route.blocks || !can_block()) fx.wait({started.event});
  started.conclude();
}

Axis<Transfer> every_transfer() {
  const Features rectangles{Feature::opencl_1_1};
  return separate_concerns(choices<Transfer>({{"write", {host, true}},
                                              {"read", {host, false}},
                                              {"write_rectangle", {host, true, true}, rectangles},
                                              {"read_rectangle", {host, false, true}, rectangles},
                                              {"map_write", {map, true}},
                                              {"map_read", {map, false}},
                                              {"copy_to", {copy, true}},
                                              {"copy_from", {copy, false}},
                                              {"copy_rectangle_to", {copy, true, true}, rectangles},
                                              {"copy_rectangle_from", {copy, false, true}, rectangles},
                                              {"fill", {fill, true}, {Feature::opencl_1_2}},
                                              {"kernel_to", {kernel, true}},
                                              {"kernel_from", {kernel, false}}}));
}

Axis<Transfer> transfers_where(bool (*is_wanted)(const Transfer&)) {
  Axis<Transfer> axis = every_transfer();
  std::erase_if(axis, [&](const Point<Transfer>& point) { return !is_wanted(std::get<0>(point.values)); });
  return axis;
}

void write_transfer(KernelSource& out, const Transfer& transfer) {
  if (transfer.means != kernel) return;
  out << define_whole << R"(
  kernel void $copy_bytes(global const uchar* from, uint2 from_first, global uchar* to, uint2 to_first, uint count) {
    for (uint i = 0; i < count; ++i) to[$whole(to_first) + i] = from[$whole(from_first) + i];
  })";
}

}  // namespace clvet::pipelining::sizes
