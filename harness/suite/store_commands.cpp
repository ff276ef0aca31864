#include "harness/suite/store_commands.hpp"

#include "harness/data/format.hpp"
#include "harness/suite/host_function.hpp"

namespace clvet {
namespace {

constexpr size_t word_bytes = sizeof(cl_uint);

template <class Function, class... Args>
Event submit(const Submission& how, const EntryPoint<Function>& entry, const Args&... args) {
  Calls& calls = how.bench.calls();
  if (how.wants_event) return calls.enqueue(entry, how.on.after, how.on.queue, args...);
  calls.call(entry, how.on.queue, args..., how.on.after.size(), calls.array("cl_event", how.on.after), nullptr);
  return {};
}

Traced<cl_bool> blocking(const Submission& how) { return how.blocks ? NAMED(CL_TRUE) : NAMED(CL_FALSE); }

size_t offset_of(const Box& box) { return box.row_start(0) * word_bytes; }
size_t bytes_of(const Box& box) { return volume(box.region) * word_bytes; }
Address address_of(const Place& place) { return offset_by(place.store.address, offset_of(place.box)); }

/// An origin or a region as the rectangular buffer commands take it.
Traced<size_t*> in_bytes(Calls& calls, const Extent& words) {
  return calls.sizes({words[0] * word_bytes, words[1], words[2]});
}

// The pitches of packed rows are left for the driver to work out.
size_t row_pitch_of(const Box& box) { return box.is_packed() ? 0 : box.row_pitch * word_bytes; }
size_t slice_pitch_of(const Box& box) { return box.is_packed() ? 0 : box.slice_pitch * word_bytes; }

template <const auto& linear, const auto& rectangular, const auto& of_image>
Event transfer(const Submission& how, const Place& place, const HostView& host, const Box& on_host) {
  Calls& calls = how.bench.calls();
  const auto& [store, box] = place;
  const Address start = offset_by(host.address, offset_of(on_host));
  if (store.storage->is_image()) {
    // The layers of a 1-D array are slices, although its region counts them as rows.
    const size_t slice_pitch = store.storage->is(CL_MEM_OBJECT_IMAGE1D_ARRAY) ? row_pitch_of(on_host)
                               : store.size[2] > 1                            ? slice_pitch_of(on_host)
                                                                              : 0;
    return submit(how, of_image, store.memory, blocking(how), calls.sizes(box.origin), calls.sizes(box.region),
                  row_pitch_of(on_host), slice_pitch, start);
  }
  if (box.rows() == 1)
    return submit(how, linear, store.memory, blocking(how), offset_of(box), bytes_of(box), start);
  return submit(how, rectangular, store.memory, blocking(how), in_bytes(calls, box.origin),
                in_bytes(calls, on_host.origin), in_bytes(calls, box.region), row_pitch_of(box),
                slice_pitch_of(box), row_pitch_of(on_host), slice_pitch_of(on_host), host.address);
}

std::string kernel_name(const Storage& from, const Storage& to) {
  const auto kind = [](const Storage& storage) { return storage.is_image() ? storage.image_type : "words"; };
  return formatted("mix_{}_to_{}", kind(from), kind(to));
}

/// The coordinates of the pixel that holds word `at`.
std::string coordinates_in(const Storage& image, const char* at) {
  const Extent& size = image.size;
  if (size[1] == 1) return at;
  if (size[2] == 1) return formatted("(int2)({0} % {1}, {0} / {1})", at, size[0]);
  return formatted("(int4)({0} % {1}, {0} / {1} % {2}, {0} / {3}, 0)", at, size[0], size[1], size[0] * size[1]);
}

// The driver puts pointers in place of the two buffers.
CLVET_HOST_STRUCT(NativeMix, {
  const cl_uint* in;
  cl_uint* out;
  cl_uint from;
  cl_uint to;
  cl_uint count;
  cl_uint key;
});

CLVET_HOST_FUNCTION(
    void, mix_natively, (void* data) {
      const struct NativeMix* mix = (const struct NativeMix*)data;
      for (cl_uint i = 0; i < mix->count; ++i) mix->out[mix->to + i] = mix->in[mix->from + i] * 5 + mix->key + i;
    });

Event launch_native(const Submission& how, const Place& from, const Place& to, uint32_t key) {
  const Workbench& bench = how.bench;
  if (!bench.device().claims(CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_NATIVE_KERNEL))
    throw Unsupported("needs native kernels");
  Calls& calls = bench.calls();
  define_in_reproducer(calls.journal(), NativeMix_in_c);
  const NativeMix mix{
      nullptr,     nullptr, static_cast<cl_uint>(from.box.row_start(0)), static_cast<cl_uint>(to.box.row_start(0)),
      mixed_words, key};
  const Type byte = type_named("uchar");
  const HostView args = bench.staged(HostArray(byte, {reinterpret_cast<const uint8_t*>(&mix), sizeof mix}));
  const Traced<cl_mem*> buffers = calls.array<cl_mem>("cl_mem", {from.store.memory, to.store.memory});
  bench.host_copy(
      args, {{reinterpret_cast<uint8_t*>(buffers.value), '(' + buffers.text + ')'}, byte, 2 * sizeof(cl_mem)});
  const Event event = submit(
      how, api::clEnqueueNativeKernel, traced(bench, mix_natively_in_c), args.address, sizeof mix, 2, buffers,
      calls.array<const void*>("const void*", {args.address, offset_by(args.address, sizeof(cl_mem))}));
  // The call has copied its arguments.
  bench.host_copy(args.slice(offsetof(NativeMix, key), sizeof key), bench.staged(Words{~key}));
  return event;
}

}  // namespace

HostView MappedBox::row(const Box& box, size_t number) const {
  const size_t y = number % box.region[1];
  const size_t z = number / box.region[1];
  return {{start.value + y * row_pitch.value + z * slice_pitch.value,
           formatted("{} + {} * {} + {} * {}", start.text, y, row_pitch.text, z, slice_pitch.text)},
          type_named("uint"),
          box.region[0]};
}

Event Submission::write(const Place& to, const HostView& host, const Box& on_host) const {
  if (!to.store.storage->is_svm()) {
    return transfer<api::clEnqueueWriteBuffer, api::clEnqueueWriteBufferRect, api::clEnqueueWriteImage>(
        *this, to, host, on_host);
  }
  return submit(*this, api::clEnqueueSVMMemcpy, blocking(*this), address_of(to),
                offset_by(host.address, offset_of(on_host)), bytes_of(to.box));
}

Event Submission::read(const Place& from, const HostView& host, const Box& on_host) const {
  if (!from.store.storage->is_svm()) {
    return transfer<api::clEnqueueReadBuffer, api::clEnqueueReadBufferRect, api::clEnqueueReadImage>(*this, from,
                                                                                                     host, on_host);
  }
  return submit(*this, api::clEnqueueSVMMemcpy, blocking(*this), offset_by(host.address, offset_of(on_host)),
                address_of(from), bytes_of(from.box));
}

Event Submission::copy(const Place& from, const Place& to) const {
  Calls& calls = bench.calls();
  const Memory& source = from.store.memory;
  const Memory& target = to.store.memory;
  const Extent& region = to.box.region;
  const bool is_from_image = from.store.storage->is_image();
  const bool is_to_image = to.store.storage->is_image();
  if (to.store.storage->is_svm())
    return submit(*this, api::clEnqueueSVMMemcpy, NAMED(CL_FALSE), address_of(to), address_of(from),
                  bytes_of(to.box));
  if (is_from_image && is_to_image) {
    return submit(*this, api::clEnqueueCopyImage, source, target, calls.sizes(from.box.origin),
                  calls.sizes(to.box.origin), calls.sizes(region));
  }
  if (is_from_image) {
    return submit(*this, api::clEnqueueCopyImageToBuffer, source, target, calls.sizes(from.box.origin),
                  calls.sizes(region), offset_of(to.box));
  }
  if (is_to_image) {
    return submit(*this, api::clEnqueueCopyBufferToImage, source, target, offset_of(from.box),
                  calls.sizes(to.box.origin), calls.sizes(region));
  }
  if (to.box.rows() == 1)
    return submit(*this, api::clEnqueueCopyBuffer, source, target, offset_of(from.box), offset_of(to.box),
                  bytes_of(to.box));
  return submit(*this, api::clEnqueueCopyBufferRect, source, target, in_bytes(calls, from.box.origin),
                in_bytes(calls, to.box.origin), in_bytes(calls, region), row_pitch_of(from.box),
                slice_pitch_of(from.box), row_pitch_of(to.box), slice_pitch_of(to.box));
}

Event Submission::fill(const Place& place, uint32_t word) const {
  const auto& [store, box] = place;
  const Words colour{word & 0xff, word >> 8 & 0xff, word >> 16 & 0xff, word >> 24};
  const HostView pattern = bench.staged(store.storage->is_image() ? colour : Words{word});
  Event event;
  if (store.storage->is_image()) {
    event = submit(*this, api::clEnqueueFillImage, store.memory, pattern.address, bench.calls().sizes(box.origin),
                   bench.calls().sizes(box.region));
  } else if (store.storage->is_svm()) {
    event = submit(*this, api::clEnqueueSVMMemFill, address_of(place), pattern.address, word_bytes, bytes_of(box));
  } else {
    event = submit(*this, api::clEnqueueFillBuffer, store.memory, pattern.address, word_bytes, offset_of(box),
                   bytes_of(box));
  }
  // Nothing says that a colour is copied, as it does of a pattern.
  if (!store.storage->is_image()) bench.host_copy(pattern, bench.staged(Words{~word}));
  return event;
}

Event Submission::migrate(const Store& store, const Traced<cl_mem_migration_flags>& flags) const {
  Calls& calls = bench.calls();
  if (!store.storage->is_svm())
    return submit(*this, api::clEnqueueMigrateMemObjects, 1, calls.array<cl_mem>("cl_mem", {store.memory}), flags);
  return submit(*this, api::clEnqueueSVMMigrateMem, 1, calls.array<const void*>("const void*", {store.address}),
                calls.sizes({store.words() * word_bytes}), flags);
}

MappedBox Submission::map(const Place& place, const Traced<cl_map_flags>& flags) const {
  const auto& [store, box] = place;
  if (store.storage->is_svm()) {
    const HostView region{address_of(place), type_named("uint"), box.region[0]};
    return {map_svm(bench, on, region, flags, blocks), region.address};
  }
  if (store.storage->is_buffer()) {
    const Mapping mapping =
        bench.map(on, store.as_buffer(on.queue), flags, box.row_start(0), box.region[0], blocks);
    return {mapping.event, mapping.view.address};
  }
  Calls& calls = bench.calls();
  const Traced<cl_event*> event = calls.variable<cl_event>("event");
  const Traced<size_t*> row_pitch = calls.variable<size_t>("pitch");
  const Traced<size_t*> slice_pitch = calls.variable<size_t>("pitch");
  const Traced<void*> start = calls.create(api::clEnqueueMapImage, on.queue, store.memory, blocking(*this), flags,
                                           calls.sizes(box.origin), calls.sizes(box.region), row_pitch, slice_pitch,
                                           on.after.size(), calls.array("cl_event", on.after), event);
  return {calls.adopt(clvet::read(event)),
          {static_cast<uint8_t*>(start.value), "(char*)" + start.text},
          clvet::read(store.storage->is(CL_MEM_OBJECT_IMAGE1D_ARRAY) ? slice_pitch : row_pitch),
          clvet::read(slice_pitch)};
}

Event Submission::unmap(const Store& store, const MappedBox& mapped) const {
  if (store.storage->is_svm()) return submit(*this, api::clEnqueueSVMUnmap, mapped.start);
  return submit(*this, api::clEnqueueUnmapMemObject, store.memory, mapped.start);
}

Event Submission::mix(const Place& from, const Place& to, uint32_t key, Launch launch) const {
  if (launch == Launch::native) return launch_native(*this, from, to, key);
  Calls& calls = bench.calls();
  const Kernel kernel = calls.create(api::clCreateKernel, bench.program(),
                                     calls.string(kernel_name(*from.store.storage, *to.store.storage)));
  bench.set_args(kernel,
                 {from.store.argument(), to.store.argument(), from.box.row_start(0), to.box.row_start(0), key});
  if (launch == Launch::task) return submit(*this, api::clEnqueueTask, kernel);
  return submit(*this, api::clEnqueueNDRangeKernel, kernel, 1, nullptr, calls.sizes({64}), nullptr);
}

uint32_t mixed(uint32_t word, uint32_t index, uint32_t key) { return word * 5 + key + index; }

void write_mix_kernel(KernelSource& out, const Storage& from, const Storage& to) {
  out.bind("NAME", kernel_name(from, to)).bind("COUNT", mixed_words);
  out.bind("IN", from.is_image() ? concat("read_only ", from.image_type) : "global const uint*");
  out.bind("OUT", to.is_image() ? concat("write_only ", to.image_type) : "global uint*");
  out.bind("LOAD", from.is_image()
                       ? formatted("as_uint(convert_uchar4(read_imageui(in, {})))", coordinates_in(from, "from"))
                       : "in[from]");
  out.bind("STORE", to.is_image() ? formatted("write_imageui(out, {}, convert_uint4(as_uchar4(word)))",
                                              coordinates_in(to, "to"))
                                  : "out[to] = word");
  out << R"(
  #ifndef HAS_$NAME
  #define HAS_$NAME
  kernel void $NAME($IN in, $OUT out, int first_in, int first_out, uint key) {
    for (int i = get_global_id(0); i < $COUNT; i += get_global_size(0)) {
      const int from = first_in + i, to = first_out + i;
      const uint word = $LOAD * 5 + key + i;
      $STORE;
    }
  }
  #endif
  )";
}

Features needs_for_kernel_writes(const Storage& to) {
  return to.is(CL_MEM_OBJECT_IMAGE3D) ? Features{needs_extension("cl_khr_3d_image_writes")} : Features{};
}

}  // namespace clvet
