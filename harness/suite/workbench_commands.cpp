#include <algorithm>

#include "harness/data/text.hpp"
#include "harness/suite/workbench.hpp"

namespace clvet {

void Workbench::set_args(const Kernel& kernel, const std::vector<KernelArg>& args) const {
  const auto name = state_->kernel_names.find(kernel.value);
  std::vector<std::optional<Type>> types;
  if (name != state_->kernel_names.end()) types = internal::parameter_types(state_->source, name->second);
  types.resize(args.size());
  for (size_t index = 0; index < args.size(); ++index) {
    const std::string cut = internal::set_kernel_arg(calls(), kernel, index, args[index], types[index]);
    if (!cut.empty()) state_->cut_argument = cut;
  }
}

void Workbench::enqueue_without_event(const Kernel& kernel, const Range& range) const {
  const RangeArgs shape = range_args(range);
  calls().call(api::clEnqueueNDRangeKernel, queue_, kernel, range.global.size(), shape.offset, shape.global,
               shape.local, 0, nullptr, nullptr);
}

Workbench::RangeArgs Workbench::range_args(const Range& range) const {
  const bool shifted =
      std::any_of(range.offset.begin(), range.offset.end(), [](size_t offset) { return offset != 0; });
  if (shifted && !device().has(Feature::opencl_1_1)) throw Unsupported("needs OpenCL 1.1 for global offsets");
  return {calls().sizes(device().has(Feature::opencl_1_1) ? range.offset : Extent{}), calls().sizes(range.global),
          calls().sizes(range.local)};
}

Event Workbench::enqueue_kernel(const On& on, const Kernel& kernel, const Range& range) const {
  const RangeArgs shape = range_args(range);
  return calls().enqueue(api::clEnqueueNDRangeKernel, on.after, on.queue, kernel, range.global.size(), shape.offset,
                         shape.global, shape.local);
}

ReturnCode Workbench::attempt_launch(const Kernel& kernel, const Range& range) const {
  const RangeArgs shape = range_args(range);
  return calls().attempt(api::clEnqueueNDRangeKernel, queue_, kernel, range.global.size(), shape.offset,
                         shape.global, shape.local, 0, nullptr, nullptr);
}

Event Workbench::write(const On& on, const Buffer& to, const HostView& from, size_t first) const {
  return calls().enqueue(api::clEnqueueWriteBuffer, on.after, on.queue, to.memory, NAMED(CL_FALSE),
                         first * to.type.size(), from.bytes(), from.address);
}

Event Workbench::read(const On& on, const Buffer& from, const HostView& to, size_t first) const {
  return calls().enqueue(api::clEnqueueReadBuffer, on.after, on.queue, from.memory, NAMED(CL_FALSE),
                         first * from.type.size(), to.bytes(), to.address);
}

ReturnCode Workbench::attempt_map(const Memory& memory, const Traced<cl_map_flags>& flags, size_t offset,
                                  size_t bytes, const Events& after) const {
  const auto [mapped, code] =
      calls().attempt_make(api::clEnqueueMapBuffer, queue_, memory, NAMED(CL_TRUE), flags, offset, bytes,
                           after.size(), calls().array("cl_event", after), nullptr);
  if (code.value == CL_SUCCESS)
    calls().attempt(api::clEnqueueUnmapMemObject, queue_, memory, mapped, 0, nullptr, nullptr);
  return code;
}

void Workbench::wait(const Events& events) const {
  calls().call(api::clWaitForEvents, events.size(), calls().array("cl_event", events));
}

Event Workbench::copy(const On& on, const Buffer& from, size_t from_first, const Buffer& to, size_t to_first,
                      size_t count) const {
  const size_t size = from.type.size();
  return calls().enqueue(api::clEnqueueCopyBuffer, on.after, on.queue, from.memory, to.memory, from_first * size,
                         to_first * size, count * size);
}

Mapping Workbench::map(const On& on, const Buffer& buffer, const Traced<cl_map_flags>& flags, size_t first,
                       size_t count, bool blocking) const {
  const size_t size = buffer.type.size();
  const Traced<cl_event*> event = calls().variable<cl_event>("event");
  const Traced<void*> mapped = calls().create(
      api::clEnqueueMapBuffer, on.queue, buffer.memory, blocking ? NAMED(CL_TRUE) : NAMED(CL_FALSE), flags,
      first * size, count * size, on.after.size(), calls().array("cl_event", on.after), event);
  return {{{static_cast<uint8_t*>(mapped.value), "(char*)" + mapped.text}, buffer.type, count},
          calls().adopt(clvet::read(event))};
}

Event Workbench::unmap(const On& on, const Buffer& buffer, const HostView& view) const {
  return calls().enqueue(api::clEnqueueUnmapMemObject, on.after, on.queue, buffer.memory, view.address);
}

void Workbench::unmap_at_release(const Queue& queue, const Memory& memory, const Traced<void*>& mapped) const {
  calls().on_release([&calls = calls(), queue, memory, mapped] {
    calls.call(api::clEnqueueUnmapMemObject, queue, memory, mapped, 0, nullptr, nullptr);
    calls.call(api::clFinish, queue);
  });
}

Event Workbench::marker(const On& on) const {
  if (device().has(Feature::opencl_1_2))
    return calls().enqueue(api::clEnqueueMarkerWithWaitList, on.after, on.queue);
  if (!on.after.empty())
    calls().call(api::clEnqueueWaitForEvents, on.queue, on.after.size(), calls().array("cl_event", on.after));
  const Traced<cl_event*> event = calls().variable<cl_event>("event");
  calls().call(api::clEnqueueMarker, on.queue, event);
  return calls().adopt(clvet::read(event));
}

Event Workbench::barrier(const On& on) const {
  if (device().has(Feature::opencl_1_2))
    return calls().enqueue(api::clEnqueueBarrierWithWaitList, on.after, on.queue);
  if (on.after.empty()) calls().call(api::clEnqueueBarrier, on.queue);
  return marker(on);
}

Traced<cl_int> Workbench::status_of(const Event& event) const {
  return calls().query<cl_int>(api::clGetEventInfo, event, NAMED(CL_EVENT_COMMAND_EXECUTION_STATUS));
}

Traced<cl_ulong> Workbench::time_of(const Event& event, const Traced<cl_profiling_info>& moment) const {
  return calls().query<cl_ulong>(api::clGetEventProfilingInfo, event, moment);
}

void Workbench::release(const Events& gates, const std::vector<Queue>& queues,
                        const std::function<void()>& while_held) const {
  calls().release_gates(gates, queues, while_held);
}

}  // namespace clvet
