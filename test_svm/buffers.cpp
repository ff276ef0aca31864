// Buffers and sub-buffers whose storage is an allocation.

#include "test_svm/allocation.hpp"

namespace clvet::svm {
namespace {

Buffer wrap(Fixture& fx, const Svm& svm, size_t bytes,
            const Traced<cl_mem_flags>& flags = NAMED(CL_MEM_USE_HOST_PTR)) {
  return {fx.calls().create(api::clCreateBuffer, fx.context(), flags, bytes, svm.at(0)), type_named("uchar"), bytes,
          0, fx.queue()};
}

/// A buffer or a sub-buffer, and where it starts in its allocation.
struct Wrapper {
  Allocation& allocation;
  Buffer buffer;
  size_t origin;

  std::span<uint8_t> model(size_t first, size_t count) const { return allocation.model_of(origin + first, count); }
};

// Each of these reads or changes the storage through the wrapper.

void through_kernel(Fixture& fx, const Wrapper& wrapper) {
  const uint32_t key = fx.rng().word();
  fx.launch(fx.kernel("scramble"), fixed_range, wrapper.buffer, wrapper.buffer.count, key);
  scramble_model(wrapper.model(0, wrapper.buffer.count), key);
}

void through_transfers(Fixture& fx, const Wrapper& wrapper) {
  fx.expect_equal("what a read of the buffer gave", wrapper.buffer,
                  as_array(wrapper.model(0, wrapper.buffer.count)));
  const Bytes written = random_bytes(fx, 333);
  fx.write({fx.queue()}, wrapper.buffer, fx.staged(as_array(written)), 21);
  std::copy(written.begin(), written.end(), wrapper.model(21, 333).begin());
  fx.copy({fx.queue()}, wrapper.buffer, 3, wrapper.buffer, 501, 99);
  std::copy_n(wrapper.model(3, 99).begin(), 99, wrapper.model(501, 99).begin());
}

/// The host uses the SVM pointer while the buffer is mapped.
void through_map(Fixture& fx, const Wrapper& wrapper) {
  constexpr size_t first = 37;
  constexpr size_t count = 700;
  const HostView region = wrapper.allocation.region(wrapper.origin + first, count);
  const HostView seen = fx.landing(region.type, count);
  const HostArray expected = as_array(wrapper.model(first, count));
  const HostView mapped =
      fx.map({fx.queue()}, wrapper.buffer, NAMED(CL_MAP_READ | CL_MAP_WRITE), first, count, true).view;
  fx.host_copy(seen, region);
  wrapper.allocation.overwrite(fx, wrapper.origin + first + 100, 300);
  fx.unmap({fx.queue()}, wrapper.buffer, mapped);
  fx.expect_value("the mapped pointer", mapped.address, region.address);
  fx.expect_equal("what the host saw in the mapping", seen, expected);
}

using Route = void (*)(Fixture&, const Wrapper&);

Axis<Route> routes() {
  return separate_concerns(
      choices<Route>({{"kernel", through_kernel}, {"transfers", through_transfers}, {"map", through_map}}));
}

/// A driver that gave the wrapper storage of its own would have to copy between any two of these steps.
void alternate(Fixture& fx, const Wrapper& wrapper, Route route) {
  Allocation& allocation = wrapper.allocation;
  route(fx, wrapper);
  allocation.expect_model(fx, "the allocation after a use of the buffer");
  allocation.scramble(fx);
  route(fx, wrapper);
  allocation.scramble(fx);
  allocation.expect_model(fx, "the allocation after kernels on the SVM pointer and a use of the buffer");
  allocation = {fx, allocation.svm};
  route(fx, wrapper);
  allocation.expect_model(fx, "the allocation after the host's stores and a use of the buffer");
}

void share_with_buffer(Fixture& fx, Route route, Sharing sharing) {
  for (const size_t bytes : {5001, 1001}) {
    fx.subcase(formatted("a buffer of {} bytes", bytes), [&] {
      Allocation allocation(fx, sharing, 5001);
      const Buffer buffer = wrap(fx, allocation.svm, bytes);
      alternate(fx, {allocation, buffer, 0}, route);
      fx.calls().release(buffer.memory);
      Allocation(fx, sharing, allocation.size()).expect_model(fx, "a later allocation");
      allocation.scramble(fx);
      allocation.expect_model(fx, "the allocation after its buffer's release");
    });
  }
}

const Test wrapped{
    svm_test("svm_shared_buffer", "A buffer and the allocation under it are one storage.", {"svm.buffer-wrapper"}),
    routes() * mostly_coarse(buffer_sharings()), write_scramble, share_with_buffer};

void share_with_sub_buffers(Fixture& fx, Route route, Sharing sharing) {
  const size_t unit = round_up(1024, fx.device().sub_buffer_alignment_bytes);
  Allocation allocation(fx, sharing, 3 * unit + 801);
  const Buffer parent = wrap(fx, allocation.svm, allocation.size());
  for (const auto& [origin, count] : {std::pair<size_t, size_t>{unit, unit + 3}, {0, 777}, {3 * unit, 801}})
    alternate(fx, {allocation, fx.sub_buffer(parent, origin, count), origin}, route);
  fx.expect_equal("the parent", parent, as_array(allocation.model));
}

const Test sub_buffers{
    svm_test("svm_shared_sub_buffers", "A sub-buffer is its own part of the allocation under its parent.",
             {"svm.buffer-wrapper"}),
    routes() * mostly_coarse(buffer_sharings()), write_scramble, share_with_sub_buffers};

void expect_uses_svm(Fixture& fx, const Buffer& buffer, const Traced<cl_bool>& expected) {
  fx.expect_info(api::clGetMemObjectInfo, buffer.memory, NAMED(CL_MEM_USES_SVM_POINTER), expected);
}

using BufferQuery = void (*)(Fixture&, const Svm&);

const Test queries{
    svm_test("svm_buffer_query", "A buffer knows whether its storage is SVM.", {"svm.buffer-query"}),
    separate_concerns(choices<BufferQuery>(
        {{"buffer", [](Fixture& fx, const Svm& svm) { expect_uses_svm(fx, wrap(fx, svm, 100), NAMED(CL_TRUE)); }},
         {"sub_buffer",
          [](Fixture& fx, const Svm& svm) {
            const Buffer parent = wrap(fx, svm, svm.view.count);
            for (const size_t origin : {size_t{0}, fx.device().sub_buffer_alignment_bytes})
              expect_uses_svm(fx, fx.sub_buffer(parent, origin, 100), NAMED(CL_TRUE));
          }},
         {"copy",
          [](Fixture& fx, const Svm& svm) {
            map_svm(fx, {fx.queue()}, svm.view, NAMED(CL_MAP_READ), true);
            const Buffer copy = wrap(fx, svm, 100, NAMED(CL_MEM_COPY_HOST_PTR));
            unmap_svm(fx, {fx.queue()}, svm.view);
            expect_uses_svm(fx, copy, NAMED(CL_FALSE));
          }}})) *
        buffer_sharings(),
    no_kernel, [](Fixture& fx, BufferQuery query, Sharing sharing) {
      query(fx, Allocation(fx, sharing, fx.device().sub_buffer_alignment_bytes + 100).svm);
    }};

void wrap_too_much(Fixture& fx, const Traced<cl_mem_flags>& flags, Sharing sharing) {
  // The size is odd, so the byte too many is still inside whatever the allocator rounded it up to.
  const Allocation allocation(fx, sharing, 1001);
  const HostView& view = allocation.svm.view;
  const bool is_read = flags.value == CL_MEM_COPY_HOST_PTR;
  if (is_read) map_svm(fx, {fx.queue()}, view, NAMED(CL_MAP_READ), true);
  const ReturnCode code =
      fx.calls().attempt_create(api::clCreateBuffer, fx.context(), flags, view.bytes() + 1, view.address);
  if (is_read) unmap_svm(fx, {fx.queue()}, view);
  fx.expect_code(code, {NAMED(CL_INVALID_BUFFER_SIZE)});
}

const Test too_large{svm_test("svm_allocate_shared_buffer_negative",
                              "A buffer cannot be made from more than the allocation has.", {"svm.buffer-size"}),
                     separate_concerns(choices<Traced<cl_mem_flags>>(
                         {{"used", NAMED(CL_MEM_USE_HOST_PTR)}, {"copied", NAMED(CL_MEM_COPY_HOST_PTR)}})) *
                         buffer_sharings(),
                     no_kernel, wrap_too_much};

}  // namespace
}  // namespace clvet::svm
