#include "harness/suite/workbench.hpp"

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/suite/device_limits.hpp"

namespace clvet {
namespace {

/// Two elements of the widest type.
constexpr size_t guard_size = 256;

}  // namespace

HostView HostView::slice(size_t first, size_t elements) const {
  if (first + elements > count) throw std::out_of_range("the case slices host memory out of range");
  const size_t offset = first * type.size();
  return {{address.value + offset, offset == 0 ? address.text : formatted("{} + {}", address.text, offset)},
          type,
          elements};
}

Workbench::Workbench(CaseState& state, Context context, DeviceId device, Program program, std::string prefix)
    : state_(&state),
      context_(std::move(context)),
      device_(std::move(device)),
      program_(std::move(program)),
      prefix_(std::move(prefix)),
      queue_(new_queue()) {}

Workbench Workbench::new_context(const std::vector<DeviceId>& devices, bool with_program) const {
  const Context context = calls().create(api::clCreateContext, nullptr, devices.size(),
                                         calls().array("cl_device_id", devices), nullptr, nullptr);
  const Program program = state_->source.empty() || !with_program
                              ? Program()
                              : state_->builder.build(calls(), context, devices, source());
  return {*state_, context, devices.at(0), program, ""};
}

bool has_source_program(const Workbench& bench) { return bench.state().builder.route() == internal::Route::online; }

Workbench with_fresh_program(const Workbench& bench) { return with_fresh_program(bench, ""); }

Workbench with_fresh_program(const Workbench& bench, const std::string& more_options) {
  Workbench fresh = bench;
  fresh.program_ = bench.state().builder.build(bench.calls(), bench.context(), {bench.device_id()}, bench.source(),
                                               more_options);
  fresh.prefix_.clear();
  return fresh;
}

Workbench Workbench::on_device(const DeviceId& device) const {
  return {*state_, context_, device, program_, prefix_};
}

Queue Workbench::new_queue(const Traced<cl_command_queue_properties>& properties) const {
  if (device().is_custom() && (properties.value & CL_QUEUE_PROFILING_ENABLE) != 0 &&
      !device().claims(CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE))
    throw Unsupported("needs profiling, which a custom device may lack");
  return calls().create_queue(context_, device_, properties);
}

BuildAttempt Workbench::attempt_build(const std::string& options) const {
  return state_->builder.attempt(calls(), context_, source(), options);
}

Kernel Workbench::kernel(const std::string& name) const {
  Kernel made = calls().create(api::clCreateKernel, program_, calls().string(prefix_ + name));
  state_->kernel_names[made.value] = name;
  return made;
}

KernelLimits Workbench::limits(const Kernel& kernel) const {
  const Extent& item_sizes = device().max_item_sizes;
  if (device().max_group_size == 0) require_legal_limit(*this, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  if (volume(item_sizes) == 0) require_legal_limit(*this, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  const Traced<size_t> group_size =
      calls().query<size_t>(api::clGetKernelWorkGroupInfo, kernel, device_, NAMED(CL_KERNEL_WORK_GROUP_SIZE));
  if (group_size.value == 0) require_at_least(*this, "CL_KERNEL_WORK_GROUP_SIZE", group_size, 1);
  const size_t used =
      calls()
          .query<cl_ulong>(api::clGetKernelWorkGroupInfo, kernel, device_, NAMED(CL_KERNEL_LOCAL_MEM_SIZE))
          .value;
  // What the kernel uses itself may be padded so that an argument of the widest type can follow it.
  const size_t reserved = std::min(device().local_memory_bytes, round_up(used, sizeof(cl_long16)));
  return {std::min(group_size.value, device().max_group_size), item_sizes, device().local_memory_bytes - reserved,
          [bench = *this, used] { require_legal_local_memory(bench, used); }};
}

Buffer Workbench::make_buffer(const HostArray& contents, size_t guard_bytes) const {
  const std::span<const uint8_t> bytes = contents.bytes();
  const size_t size = bytes.size() + guard_bytes;
  if (size > device().max_allocation_bytes) {
    require_legal_limit(*this, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    throw Unsupported("needs a larger buffer than the device allows");
  }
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

Memory Workbench::new_image(const Traced<cl_channel_type>& channel, size_t width, size_t height) const {
  const cl_image_format format{CL_RGBA, channel.value};
  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE2D;
  description.image_width = width;
  description.image_height = height;
  return calls().create(
      api::clCreateImage, context_, NAMED(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR),
      Traced(&format, formatted("&(cl_image_format){{CL_RGBA, {}}}", channel.text)),
      Traced(&description, formatted("&(cl_image_desc){{CL_MEM_OBJECT_IMAGE2D, {}, {}}}", width, height)),
      calls().host_memory(width * height * sizeof(cl_uint4)));
}

Traced<void*> Workbench::new_svm(size_t bytes) const {
  Traced<void*> memory = calls().evaluate(api::clSVMAlloc, context_, NAMED(CL_MEM_READ_WRITE), bytes, 0);
  calls().journal().write(formatted("EXPECT(\"what clSVMAlloc gave\", {}, {} != NULL);", memory.text, memory.text));
  if (memory.value == nullptr) throw CallError("clSVMAlloc gave NULL and so", CL_MEM_OBJECT_ALLOCATION_FAILURE);
  calls().on_release(
      [&calls = calls(), context = context_, memory] { calls.evaluate(api::clSVMFree, context, memory); });
  return memory;
}

HostView Workbench::staged(const HostArray& contents) const {
  return {calls().host_memory(contents.bytes().size(), contents.bytes()), contents.type(), contents.size()};
}

HostView Workbench::landing(Type type, size_t count) const {
  return {calls().host_memory(count * type.size() + guard_size), type, count, guard_size};
}

void Workbench::host_copy(const HostView& to, const HostView& from) const {
  if (from.bytes() > to.bytes()) throw std::out_of_range("the case copies more host memory than fits");
  calls().journal().write(formatted("memcpy({}, {}, {});", to.address.text, from.address.text, from.bytes()));
  std::copy_n(from.address.value, from.bytes(), to.address.value);
}

HostView Workbench::download(const Buffer& buffer) const {
  const size_t size = buffer.bytes() + buffer.guard_bytes;
  // Were the host memory poison, a read that did nothing would pass for an untouched buffer.
  HostView view{calls().host_memory(size), buffer.type, buffer.count, buffer.guard_bytes};
  calls().journal().write(formatted("memset({}, {:#x}, {});", view.address.text, HostView::unread_byte, size));
  std::fill_n(view.address.value, size, HostView::unread_byte);
  calls().call(api::clEnqueueReadBuffer, buffer.home, buffer.memory, NAMED(CL_TRUE), 0, size, view.address, 0,
               nullptr, nullptr);
  return view;
}

}  // namespace clvet
