#include "harness/cl/calls.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <iomanip>
#include <new>
#include <thread>

#include "harness/cl/entry_points.hpp"
#include "harness/data/format.hpp"
#include "harness/data/host_array.hpp"
#include "harness/data/text.hpp"

namespace clvet {
namespace {

constexpr std::align_val_t largest_type_alignment{sizeof(cl_long16)};

/// How long one clFlush may take before the gates are opened for it. The first wait is long, so that a slow flush
/// is not taken for one that waits for its commands. A driver that has outlasted it gets the short one.
constexpr std::chrono::milliseconds first_flush_patience{2000};
constexpr std::chrono::milliseconds later_flush_patience{100};
constexpr std::chrono::milliseconds moment_to_run_early{10};

void run_step(const std::function<void()>& step) { step(); }

}  // namespace

void Calls::FreeAligned::operator()(uint8_t* memory) const { operator delete(memory, largest_type_alignment); }

void Calls::announce(std::string_view call, Version since, const std::string& before,
                     std::initializer_list<const std::string*> args, const std::string& after) {
  const bool is_alias = internal::is_called_by_alias(call);
  if (version_ < since && !is_alias) throw Unsupported(formatted("needs OpenCL {} for {}", since, call));
  if (!program_refusal_.empty() && call.starts_with("clCreateProgramWith")) throw Unsupported(program_refusal_);
  std::string statement = before;
  statement.append(is_alias ? formatted("KHR_ALIAS({})", call) : std::string(call)).append("(");
  std::string_view separator;
  for (const std::string* arg : args) {
    statement.append(separator).append(*arg);
    separator = ", ";
  }
  journal_.write(statement.append(")").append(after));
}

uint8_t* Calls::allocate(size_t size) {
  std::unique_ptr<uint8_t, FreeAligned> memory(static_cast<uint8_t*>(operator new(size, largest_type_alignment)));
  std::fill_n(memory.get(), size, poison_byte);
  return allocations_.emplace_back(std::move(memory)).get();
}

Traced<const char*> Calls::string(const std::string& text) {
  char* const copy = reinterpret_cast<char*>(allocate(text.size() + 1));
  std::copy_n(text.c_str(), text.size() + 1, copy);
  return {copy, concat(std::quoted(text))};
}

Traced<uint8_t*> Calls::host_memory(const Traced<size_t>& size, std::span<const uint8_t> contents) {
  Traced<uint8_t*> memory(allocate(size.value), journal_.new_name("host"));
  std::copy(contents.begin(), contents.end(), memory.value);
  journal_.write(formatted("char* {} = {};", memory.text, journal_.block(size.text, contents)));
  return memory;
}

void Calls::free_host_memory(const Traced<uint8_t*>& memory) {
  if (allocations_.back().get() != memory.value) throw std::logic_error("only the newest host memory can be freed");
  allocations_.pop_back();
}

void Calls::on_release(std::function<void()> action) {
  objects_.push_back({.handle = Handle(cl_mem{}), .action = std::move(action)});
}

Event Calls::create_user_event(const Context& context) {
  Event event = create(api::clCreateUserEvent, context);
  objects_.back().is_unset_user_event = true;
  return event;
}

void Calls::set_user_event(const Event& event, const Traced<cl_int>& status) {
  owner_of(event.value).is_unset_user_event = false;
  call(api::clSetUserEventStatus, event, status);
}

void Calls::release_gates(const Events& gates, const std::vector<Queue>& queues,
                          const std::function<void()>& while_held) {
  if (gates.empty()) {
    for (const Queue& queue : queues) call(api::clFlush, queue);
    return;
  }
  journal_.write(formatted("flush_behind({}, {}, {}, {});", gates.size(), array("cl_event", gates).text,
                           queues.size(), array("cl_command_queue", queues).text));
  static std::atomic<std::chrono::milliseconds> patience = first_flush_patience;
  std::vector<std::promise<void>> flushed(queues.size());
  std::vector<std::future<void>> flushes;
  for (std::promise<void>& each : flushed) flushes.push_back(each.get_future());
  std::future<bool> forced_open = std::async(std::launch::async, [&gates, &flushes] {
    const auto returns = [](const auto& flush) {
      return flush.wait_for(patience.load()) == std::future_status::ready;
    };
    if (std::all_of(flushes.begin(), flushes.end(), returns)) return false;
    for (const Event& gate : gates) api::clSetUserEventStatus.function(gate.value, CL_COMPLETE);
    return true;
  });
  cl_int code = CL_SUCCESS;
  for (size_t i = 0; i < queues.size(); ++i) {
    code = std::min(code, api::clFlush.function(queues[i].value));
    flushed[i].set_value();
  }
  const bool are_held = !forced_open.get();
  if (!are_held) patience = later_flush_patience;
  check(api::clFlush.name, code);

  for (const Event& gate : gates) {
    if (are_held) std::this_thread::sleep_for(moment_to_run_early);
    if (are_held && while_held && &gate == gates.data()) while_held();
    journal_.write(formatted("open_gate({});", gate.text));
    owner_of(gate.value).is_unset_user_event = false;
    if (are_held)
      check(api::clSetUserEventStatus.name, api::clSetUserEventStatus.function(gate.value, CL_COMPLETE));
  }
}

void Calls::set_soon(const Event& gate, const Traced<cl_int>& status) {
  journal_.write(formatted("set_soon({}, {});", gate.text, status.text));
  owner_of(gate.value).is_unset_user_event = false;
  const auto completed = std::async(std::launch::async, [event = gate.value, value = status.value] {
                           // A completion that comes early only forces less. A failure that does is another test.
                           std::this_thread::sleep_for((value == CL_COMPLETE ? 3 : 30) * moment_to_run_early);
                           return api::clSetUserEventStatus.function(event, value);
                         }).share();
  on_release([completed] { check(api::clSetUserEventStatus.name, completed.get()); });
}

Queue Calls::create_queue(const Context& context, const DeviceId& device,
                          const Traced<cl_command_queue_properties>& properties) {
  Queue queue;
  const auto& with_properties = api::clCreateCommandQueueWithProperties;
  if (version_ < with_properties.since || !internal::is_callable(with_properties.name)) {
    queue = create(api::clCreateCommandQueue, context, device, properties);
  } else {
    std::vector<Traced<cl_queue_properties>> list;
    if (properties.value != 0) list = {NAMED(CL_QUEUE_PROPERTIES), properties, 0};
    queue = create(with_properties, context, device, array("cl_queue_properties", list));
  }
  objects_.back().is_host_queue = true;
  return queue;
}

void Calls::release_object(Object& object) {
  if (object.action) std::exchange(object.action, nullptr)();
  if (object.handle.get() == nullptr) return;
  journal_.write(formatted("CHECK({}({}));", object.handle.release_call(), object.name));
  check(object.handle.release_call(), object.handle.release());
}

Calls::Object& Calls::owner_of(const void* object) {
  const auto owned = std::find_if(objects_.rbegin(), objects_.rend(),
                                  [&](const Object& each) { return each.handle.get() == object; });
  if (owned == objects_.rend()) throw std::logic_error("the case uses an object that it does not own");
  return *owned;
}

void Calls::drain() { drain(run_step); }

void Calls::drain(const Guard& guard) {
  std::vector<Queue> queues;
  for (Object& object : objects_) {
    void* const raw = object.handle.get();
    if (raw == nullptr) continue;
    if (object.is_host_queue) queues.emplace_back(static_cast<cl_command_queue>(raw), object.name);
    if (object.is_unset_user_event) {
      // A callback may have set it already, and the refusal is then no failure.
      object.is_unset_user_event = false;
      guard([&] {
        attempt(api::clSetUserEventStatus, Event(static_cast<cl_event>(raw), object.name), NAMED(CL_COMPLETE));
      });
    }
  }
  // One queue may wait for an event of another, so all are flushed before any is waited for.
  if (queues.size() > 1) {
    for (const Queue& queue : queues) guard([&] { call(api::clFlush, queue); });
  }
  for (const Queue& queue : queues) {
    // Host memory is freed next. The marker keeps that safe on a driver whose clFinish forgets flushed commands.
    if (version_ >= api::clEnqueueMarkerWithWaitList.since)
      guard([&] { call(api::clEnqueueMarkerWithWaitList, queue, 0, nullptr, nullptr); });
    guard([&] { call(api::clFinish, queue); });
  }
}

void Calls::release_since(Mark mark, const Guard& guard) {
  drain(guard);
  while (objects_.size() > mark.objects) {
    guard([&] { release_object(objects_.back()); });
    objects_.pop_back();
  }
  allocations_.resize(mark.allocations);
}

void Calls::release_since(Mark mark) { release_since(mark, run_step); }

void Calls::abandon_since(Mark mark) noexcept {
  release_since(mark, [this](const std::function<void()>& step) {
    try {
      step();
    } catch (const std::exception& error) {
      journal_.write(formatted("// {}", error.what()));
    }
  });
}

}  // namespace clvet
