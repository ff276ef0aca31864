#include "harness/suite/workbench.hpp"

#include <algorithm>

#include "harness/data/text.hpp"

namespace clvet {
namespace {

/// Two elements of the widest type.
constexpr size_t guard_size = 256;

}  // namespace

HostView HostView::slice(size_t first, size_t elements) const {
  if (first + elements > count) throw std::out_of_range("the case slices host memory out of range");
  const size_t offset = first * type.size();
  return {
      {address.value + offset, offset == 0 ? address.text : concat(address.text, " + ", offset)}, type, elements};
}

Workbench::Workbench(CaseState& state, Context context, DeviceId device, Program program, std::string prefix)
    : state_(&state),
      context_(std::move(context)),
      device_(std::move(device)),
      program_(std::move(program)),
      prefix_(std::move(prefix)),
      queue_(new_queue()) {}

Workbench Workbench::new_context(const std::vector<DeviceId>& devices) const {
  const Context context = calls().create(api::clCreateContext, nullptr, devices.size(),
                                         calls().array("cl_device_id", devices), nullptr, nullptr);
  const Program program = state_->source.empty()
                              ? Program()
                              : build_program(calls(), context, devices.at(0), source(), state_->options);
  return {*state_, context, devices.at(0), program, ""};
}

Workbench Workbench::on_device(const DeviceId& device) const {
  return {*state_, context_, device, program_, prefix_};
}

Queue Workbench::new_queue(const Traced<cl_command_queue_properties>& properties) const {
  return calls().create_queue(context_, device_, properties);
}

BuildAttempt Workbench::attempt_build(const std::string& options) const {
  return clvet::attempt_build(calls(), context_, source(), concat(state_->options, ' ', options));
}

Kernel Workbench::kernel(const std::string& name) const {
  return calls().create(api::clCreateKernel, program_, calls().string(prefix_ + name));
}

KernelLimits Workbench::limits(const Kernel& kernel) const {
  const size_t group_size =
      calls().query<size_t>(api::clGetKernelWorkGroupInfo, kernel, device_, NAMED(CL_KERNEL_WORK_GROUP_SIZE)).value;
  const size_t used =
      calls()
          .query<cl_ulong>(api::clGetKernelWorkGroupInfo, kernel, device_, NAMED(CL_KERNEL_LOCAL_MEM_SIZE))
          .value;
  // What the kernel uses itself may be padded so that an argument of the widest type can follow it.
  const size_t reserved = std::min(device().local_memory_bytes, round_up(used, sizeof(cl_long16)));
  return {std::min(group_size, device().max_group_size), device().max_item_sizes,
          device().local_memory_bytes - reserved};
}

Buffer Workbench::make_buffer(const HostArray& contents, size_t guard_bytes) const {
  const std::span<const uint8_t> bytes = contents.bytes();
  const size_t size = bytes.size() + guard_bytes;
  if (size > device().max_allocation_bytes) throw Unsupported("needs a larger buffer than the device allows");
  const bool all_poison = std::all_of(bytes.begin(), bytes.end(), [](uint8_t byte) { return byte == poison_byte; });
  const Traced<uint8_t*> host = calls().host_memory(size, all_poison ? bytes.first(0) : bytes);
  const Memory memory = calls().create(api::clCreateBuffer, context_, NAMED(CL_MEM_COPY_HOST_PTR), size, host);
  calls().free_host_memory(host);
  return {memory, contents.type(), contents.size(), guard_bytes, queue_};
}

Buffer Workbench::upload(const HostArray& contents) const {
  return state_->inputs.emplace_back(Input{make_buffer(contents, contents.size() == 0 ? guard_size : 0), contents})
      .buffer;
}

Buffer Workbench::writable(const HostArray& contents) const { return make_buffer(contents, guard_size); }

Buffer Workbench::sub_buffer(const Buffer& parent, size_t first, size_t count,
                             const Traced<cl_mem_flags>& flags) const {
  const size_t element = parent.type.size();
  const Memory memory =
      calls().create(api::clCreateSubBuffer, parent.memory, flags, NAMED(CL_BUFFER_CREATE_TYPE_REGION),
                     calls().sizes({first * element, count * element}));
  return {memory, parent.type, count, 0, queue_};
}

Memory Workbench::new_pipe(size_t packet_bytes, size_t capacity) const {
  return calls().create(api::clCreatePipe, context_, NAMED(CL_MEM_HOST_NO_ACCESS), packet_bytes, capacity, nullptr);
}

HostView Workbench::staged(const HostArray& contents) const {
  return {calls().host_memory(contents.bytes().size(), contents.bytes()), contents.type(), contents.size()};
}

HostView Workbench::landing(Type type, size_t count) const {
  return {calls().host_memory(count * type.size() + guard_size), type, count, guard_size};
}

void Workbench::host_copy(const HostView& to, const HostView& from) const {
  if (from.bytes() > to.bytes()) throw std::out_of_range("the case copies more host memory than fits");
  calls().journal().write(concat("memcpy(", to.address.text, ", ", from.address.text, ", ", from.bytes(), ");"));
  std::copy_n(from.address.value, from.bytes(), to.address.value);
}

HostView Workbench::download(const Buffer& buffer) const {
  const size_t size = buffer.bytes() + buffer.guard_bytes;
  // Were the host memory poison, a read that did nothing would pass for an untouched buffer.
  HostView view{calls().host_memory(size), buffer.type, buffer.count, buffer.guard_bytes};
  calls().journal().write(concat("memset(", view.address.text, ", 0x3c, ", size, ");"));
  std::fill_n(view.address.value, size, 0x3c);
  calls().call(api::clEnqueueReadBuffer, buffer.home, buffer.memory, NAMED(CL_TRUE), 0, size, view.address, 0,
               nullptr, nullptr);
  return view;
}

void Workbench::set_args(const Kernel& kernel, const std::vector<KernelArg>& args) const {
  for (size_t index = 0; index < args.size(); ++index) {
    const KernelArg& arg = args[index];
    if (arg.memory) {
      const std::string address = arg.memory->value == nullptr ? "&(cl_mem){NULL}" : '&' + arg.memory->text;
      calls().call(api::clSetKernelArg, kernel, index, NAMED(sizeof(cl_mem)), Traced(&arg.memory->value, address));
    } else if (arg.local) {
      calls().call(api::clSetKernelArg, kernel, index, arg.local->bytes, nullptr);
    } else {
      calls().call(api::clSetKernelArg, kernel, index, NAMED(sizeof(cl_uint)),
                   Traced(&arg.number, "&(cl_uint){" + std::to_string(arg.number) + '}'));
    }
  }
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

void Workbench::release(const Event& gate, const std::vector<Queue>& queues,
                        const std::function<void()>& while_held) const {
  if (calls().flush_behind(gate, queues) && while_held) while_held();
  calls().open_gate(gate);
}

}  // namespace clvet
