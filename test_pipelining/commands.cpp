#include "test_pipelining/commands.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t words = 256;
constexpr size_t bytes = words * sizeof(cl_uint);

Memory any_buffer(Fixture& fx) { return fx.poisoned_words(words).memory; }

template <class Function, class... Args>
ReturnCode attempt(Fixture& fx, const EntryPoint<Function>& entry, const WaitArguments& wait, const Args&... args) {
  return fx.calls().attempt(entry, args..., wait.count, wait.list, wait.event);
}

ReturnCode kernel(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  const Kernel stage = stage_kernel(fx, 0);
  fx.set_args(stage, {any_buffer(fx), any_buffer(fx), 0});
  return attempt(fx, api::clEnqueueNDRangeKernel, wait, queue, stage, 1, nullptr, fx.calls().sizes({words}),
                 nullptr);
}

ReturnCode write(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  return attempt(fx, api::clEnqueueWriteBuffer, wait, queue, any_buffer(fx), NAMED(CL_FALSE), 0, bytes,
                 fx.calls().host_memory(bytes));
}

ReturnCode read_back(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  return attempt(fx, api::clEnqueueReadBuffer, wait, queue, any_buffer(fx), NAMED(CL_FALSE), 0, bytes,
                 fx.calls().host_memory(bytes));
}

ReturnCode copy(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  return attempt(fx, api::clEnqueueCopyBuffer, wait, queue, any_buffer(fx), any_buffer(fx), 0, 0, bytes);
}

Traced<size_t*> corner(Fixture& fx) { return fx.calls().sizes({0, 0, 0}); }
Traced<size_t*> square(Fixture& fx) { return fx.calls().sizes({16, 16, 1}); }

template <const auto& entry>
ReturnCode transfer_rectangle(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  return attempt(fx, entry, wait, queue, any_buffer(fx), NAMED(CL_FALSE), corner(fx), corner(fx), square(fx), 0, 0,
                 0, 0, fx.calls().host_memory(bytes));
}

ReturnCode copy_rectangle(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  return attempt(fx, api::clEnqueueCopyBufferRect, wait, queue, any_buffer(fx), any_buffer(fx), corner(fx),
                 corner(fx), square(fx), 0, 0, 0, 0);
}

template <const auto& entry>
ReturnCode transfer_image(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  return attempt(fx, entry, wait, queue, fx.new_image(NAMED(CL_UNORM_INT8), 16, 16), NAMED(CL_FALSE), corner(fx),
                 square(fx), 0, 0, fx.calls().host_memory(bytes));
}

ReturnCode svm_copy(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  return attempt(fx, api::clEnqueueSVMMemcpy, wait, queue, NAMED(CL_FALSE), fx.new_svm(bytes), fx.new_svm(bytes),
                 bytes);
}

ReturnCode fill(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  return attempt(fx, api::clEnqueueFillBuffer, wait, queue, any_buffer(fx), fx.calls().host_memory(4), 4, 0, bytes);
}

ReturnCode migrate(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  return attempt(fx, api::clEnqueueMigrateMemObjects, wait, queue, 1,
                 fx.calls().array<cl_mem>("cl_mem", {any_buffer(fx)}), 0);
}

ReturnCode marker(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  return attempt(fx, api::clEnqueueMarkerWithWaitList, wait, queue);
}

ReturnCode barrier(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  return attempt(fx, api::clEnqueueBarrierWithWaitList, wait, queue);
}

ReturnCode map(Fixture& fx, const Queue& queue, const WaitArguments& wait) {
  const Memory buffer = any_buffer(fx);
  const auto [mapped, code] =
      fx.calls().attempt_make(api::clEnqueueMapBuffer, queue, buffer, NAMED(CL_FALSE), NAMED(CL_MAP_READ), 0, bytes,
                              wait.count, wait.list, wait.event);
  if (code.value == CL_SUCCESS) fx.unmap_at_release(queue, buffer, mapped);
  return code;
}

/// The pointer of a map may not be used until the map has completed.
ReadyCommand ready_unmap(Fixture& fx, const Queue& queue) {
  const Buffer buffer = fx.poisoned_words(words);
  const HostView mapped = fx.map({queue}, buffer, NAMED(CL_MAP_WRITE), 0, words, true).view;
  return {[&fx, queue, buffer, mapped](const WaitArguments& wait) {
    ReturnCode code = attempt(fx, api::clEnqueueUnmapMemObject, wait, queue, buffer.memory, mapped.address);
    if (code.value != CL_SUCCESS)
      attempt(fx, api::clEnqueueUnmapMemObject, {}, queue, buffer.memory, mapped.address);
    return code;
  }};
}

}  // namespace

ReadyCommand CommandType::ready_on(Fixture& fx, const Queue& queue) const {
  if (type.value == CL_COMMAND_UNMAP_MEM_OBJECT) return ready_unmap(fx, queue);
  return {[&fx, queue, call = attempt](const WaitArguments& wait) { return call(fx, queue, wait); }};
}

bool CommandType::may_be_idle() const {
  return type.value == CL_COMMAND_MARKER || type.value == CL_COMMAND_BARRIER ||
         type.value == CL_COMMAND_MIGRATE_MEM_OBJECTS;
}

Axis<CommandType> command_types() {
  const Features newer{Feature::opencl_1_2};
  const Features images{Feature::opencl_1_2, Feature::images};
  return choices<CommandType>(
      {{"kernel", {NAMED(CL_COMMAND_NDRANGE_KERNEL), kernel}},
       {"write", {NAMED(CL_COMMAND_WRITE_BUFFER), write}, {}, Tier::standard},
       {"read", {NAMED(CL_COMMAND_READ_BUFFER), read_back}},
       {"copy", {NAMED(CL_COMMAND_COPY_BUFFER), copy}, {}, Tier::standard},
       {"map", {NAMED(CL_COMMAND_MAP_BUFFER), map}, {}, Tier::standard},
       {"unmap", {NAMED(CL_COMMAND_UNMAP_MEM_OBJECT), nullptr}, {}, Tier::standard},
       {"fill", {NAMED(CL_COMMAND_FILL_BUFFER), fill}, newer, Tier::standard},
       {"migrate", {NAMED(CL_COMMAND_MIGRATE_MEM_OBJECTS), migrate}, newer, Tier::standard},
       {"read_rect",
        {NAMED(CL_COMMAND_READ_BUFFER_RECT), transfer_rectangle<api::clEnqueueReadBufferRect>},
        {},
        Tier::standard},
       {"write_rect",
        {NAMED(CL_COMMAND_WRITE_BUFFER_RECT), transfer_rectangle<api::clEnqueueWriteBufferRect>},
        {},
        Tier::standard},
       {"copy_rect", {NAMED(CL_COMMAND_COPY_BUFFER_RECT), copy_rectangle}, {}, Tier::standard},
       {"read_image",
        {NAMED(CL_COMMAND_READ_IMAGE), transfer_image<api::clEnqueueReadImage>},
        images,
        Tier::standard},
       {"write_image",
        {NAMED(CL_COMMAND_WRITE_IMAGE), transfer_image<api::clEnqueueWriteImage>},
        images,
        Tier::standard},
       {"svm_copy", {NAMED(CL_COMMAND_SVM_MEMCPY), svm_copy}, {Feature::svm}, Tier::standard},
       {"marker", {NAMED(CL_COMMAND_MARKER), marker}, newer},
       {"barrier", {NAMED(CL_COMMAND_BARRIER), barrier}, newer, Tier::standard}});
}

}  // namespace clvet::pipelining
