#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/cl/calls.hpp"
#include "harness/cl/device.hpp"
#include "harness/cl/program.hpp"
#include "harness/data/host_array.hpp"
#include "harness/suite/kernel_arg.hpp"
#include "harness/suite/program_builder.hpp"
#include "harness/suite/range.hpp"

namespace clvet {

/// Where a command goes, and what it waits for.
struct On {
  Queue queue;
  Events after{};
};

struct Mapping {
  HostView view;
  Event event;
};

struct Input {
  Buffer buffer;
  HostArray contents;
};

/// What all the workbenches of one case share.
struct CaseState {
  Calls& calls;
  const Device& device;
  /// The source of this case alone; `prefix` applies to the batch's program only.
  std::string source;
  internal::ProgramBuilder builder;
  std::vector<Input> inputs{};
  /// The name that each kernel has in `source`.
  std::map<cl_kernel, std::string> kernel_names{};
  /// Says so if a number did not fit its parameter. A failure after that is the case's own fault.
  std::string cut_argument{};
};

/// One device in one context, with an in-order queue and the case's program: makes memory and enqueues commands.
class Workbench {
 public:
  Workbench(CaseState& state, Context context, DeviceId device, Program program, std::string prefix);

  Calls& calls() const { return state_->calls; }
  const Device& device() const { return state_->device; }
  const Context& context() const { return context_; }
  const DeviceId& device_id() const { return device_; }
  const Queue& queue() const { return queue_; }
  const Program& program() const { return program_; }

  template <class T>
  Traced<T> device_info(const Traced<cl_device_info>& query) const {
    return calls().query<T>(api::clGetDeviceInfo, device_, query);
  }

  /// Another workbench, on the first of `devices`, in a context of their own. It builds the case's source again.
  Workbench new_context(const std::vector<DeviceId>& devices, bool with_program = true) const;
  /// The same context and program on another of its devices.
  Workbench on_device(const DeviceId& device) const;
  Queue new_queue(const Traced<cl_command_queue_properties>& properties = 0) const;

  /// The case's source alone, in which `$name` is `name`.
  Traced<const char*> source() const { return {state_->source.c_str(), "source"}; }
  /// The options that the case's program was built with, the user's among them.
  const std::string& build_options() const { return state_->builder.options(); }
  /// Builds the case's source alone with further options. Like any program that a case makes itself, this makes
  /// it a skip off the online route.
  BuildAttempt attempt_build(const std::string& options) const;
  /// The kernel that the source calls `$name`.
  Kernel kernel(const std::string& name) const;
  /// Ask before setting `local` arguments, which count against the answer. Fails the case if the limits on
  /// work-groups are illegal.
  KernelLimits limits(const Kernel& kernel) const;

  /// An input, which must still hold `contents` when the case or subcase ends.
  Buffer upload(const HostArray& contents) const;
  /// A guarded buffer that starts as `contents` and may be written.
  Buffer writable(const HostArray& contents) const;
  /// A guarded output.
  Buffer poisoned(Type type, size_t count) const { return writable(HostArray(type, count)); }
  Buffer poisoned_words(size_t count) const { return poisoned(type_named("uint"), count); }
  Buffer sub_buffer(const Buffer& parent, size_t first, size_t count, const Traced<cl_mem_flags>& flags = 0) const;
  Memory new_pipe(size_t packet_bytes, size_t capacity) const;
  /// A poisoned 2-D image with four channels of this type.
  Memory new_image(const Traced<cl_channel_type>& channel, size_t width, size_t height) const;
  /// Coarse-grained shared virtual memory.
  Traced<void*> new_svm(size_t bytes) const;

  /// Host memory to transfer from.
  HostView staged(const HostArray& contents) const;
  /// Poisoned, guarded host memory to transfer to.
  HostView landing(Type type, size_t count) const;
  void host_copy(const HostView& to, const HostView& from) const;
  /// Reads a buffer and its guard, blocking.
  HostView download(const Buffer& buffer) const;

  void set_args(const Kernel& kernel, const std::vector<KernelArg>& args) const;
  /// Launches on the workbench's own queue, and asks for no event.
  template <class... Args>
  void launch(const Kernel& kernel, const Range& range, const Args&... args) const {
    set_args(kernel, {KernelArg(args)...});
    enqueue_without_event(kernel, range);
  }
  template <class... Args>
  Event launch(const On& on, const Kernel& kernel, const Range& range, const Args&... args) const {
    set_args(kernel, {KernelArg(args)...});
    return enqueue_kernel(on, kernel, range);
  }
  /// Launches with the arguments already set.
  Event enqueue_kernel(const On& on, const Kernel& kernel, const Range& range) const;
  ReturnCode attempt_launch(const Kernel& kernel, const Range& range) const;

  /// Transfers do not block. `first` counts elements of the buffer.
  Event write(const On& on, const Buffer& to, const HostView& from, size_t first = 0) const;
  Event read(const On& on, const Buffer& from, const HostView& to, size_t first = 0) const;

  Event copy(const On& on, const Buffer& from, size_t from_first, const Buffer& to, size_t to_first,
             size_t count) const;
  Mapping map(const On& on, const Buffer& buffer, const Traced<cl_map_flags>& flags, size_t first, size_t count,
              bool blocking = false) const;
  Event unmap(const On& on, const Buffer& buffer, const HostView& view) const;
  /// Unmaps when the case or subcase ends, once the queues are drained.
  void unmap_at_release(const Queue& queue, const Memory& memory, const Traced<void*>& mapped) const;
  /// Before OpenCL 1.2 these use the older calls, which order no less.
  Event marker(const On& on) const;
  Event barrier(const On& on) const;
  /// A blocking map that may fail. If it does not, it is undone at once.
  ReturnCode attempt_map(const Memory& memory, const Traced<cl_map_flags>& flags, size_t offset, size_t bytes,
                         const Events& after = {}) const;

  Event user_event() const { return calls().create_user_event(context_); }
  void complete(const Event& user_event) const { calls().set_user_event(user_event, NAMED(CL_COMPLETE)); }
  void flush(const Queue& queue) const { calls().call(api::clFlush, queue); }
  void finish(const Queue& queue) const { calls().call(api::clFinish, queue); }
  void wait(const Events& events) const;
  Traced<cl_int> status_of(const Event& event) const;
  Traced<cl_ulong> time_of(const Event& event, const Traced<cl_profiling_info>& moment) const;
  /// Forces an ordering: flushes commands that user events hold back, then completes those one by one, each after a
  /// moment in which others can run too early. `while_held` may look at commands, but must not need any to finish.
  void release(const Events& gates, const std::vector<Queue>& queues,
               const std::function<void()>& while_held = {}) const;

 protected:
  CaseState& state() const { return *state_; }
  friend Workbench with_fresh_program(const Workbench& bench, const std::string& more_options);
  friend bool has_source_program(const Workbench& bench);
  friend class ThreadGroup;

 private:
  struct RangeArgs {
    Traced<size_t*> offset, global, local;
  };
  RangeArgs range_args(const Range& range) const;
  void enqueue_without_event(const Kernel& kernel, const Range& range) const;
  Buffer make_buffer(const HostArray& contents, size_t guard_bytes) const;

  CaseState* state_;
  Context context_;
  DeviceId device_;
  Program program_;
  std::string prefix_;
  Queue queue_;
};

/// The same device, context and queue with another program, built from the case's source alone.
Workbench with_fresh_program(const Workbench& bench);
Workbench with_fresh_program(const Workbench& bench, const std::string& more_options);
/// Whether the run's route builds the case's program straight from its source.
bool has_source_program(const Workbench& bench);

}  // namespace clvet
