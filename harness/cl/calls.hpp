#pragma once

#include <functional>
#include <list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "harness/cl/errors.hpp"
#include "harness/cl/handle.hpp"
#include "harness/cl/journal.hpp"
#include "harness/cl/traced.hpp"

namespace clvet {

using Context = Traced<cl_context>;
using DeviceId = Traced<cl_device_id>;
using Event = Traced<cl_event>;
using Events = std::vector<Event>;
using Kernel = Traced<cl_kernel>;
using Memory = Traced<cl_mem>;
using Program = Traced<cl_program>;
using Queue = Traced<cl_command_queue>;

/// What a call that may fail returned.
struct ReturnCode : Traced<cl_int> {
  std::string_view call;
};

/// The one way to a driver. It refuses entry points newer than the device, journals each call, and owns every
/// object and every piece of host memory that the driver is given, until they can be released safely.
class Calls {
 public:
  Calls(Version version, Journal& journal) : version_(version), journal_(journal) {}
  Calls(const Calls&) = delete;
  Calls& operator=(const Calls&) = delete;
  ~Calls() { abandon_since({}); }

  Journal& journal() { return journal_; }
  /// From now on, creating a program throws Unsupported with this reason, unless it is empty. Returns the reason
  /// that it replaces.
  std::string refuse_programs(std::string reason) { return std::exchange(program_refusal_, std::move(reason)); }

  /// Makes a call that must succeed.
  template <class Function, class... Args>
  void call(const EntryPoint<Function>& entry, const Args&... args) {
    check(entry.name, invoke(entry, "CHECK(", ");", args...));
  }

  /// Makes a call that may fail.
  template <class Function, class... Args>
  ReturnCode attempt(const EntryPoint<Function>& entry, const Args&... args) {
    const std::string name = journal_.new_name("code");
    return {{invoke(entry, "cl_int " + name + " = ", ";", args...), name}, entry.name};
  }

  /// Makes a call whose result is not an error code.
  template <class Result, class... Params, class... Args>
  auto evaluate(const EntryPoint<Result(Params...)>& entry, const Args&... args) {
    if constexpr (std::is_void_v<Result>) {
      invoke(entry, "", ";", args...);
    } else {
      const std::string name = journal_.new_name("pointer");
      return Traced<Result>(invoke(entry, "void* " + name + " = ", ";", args...), name);
    }
  }

  /// Makes a call that returns an object or a mapping, and must succeed. `args` stop before the error code.
  template <class Function, class... Args>
  auto create(const EntryPoint<Function>& entry, const Args&... args) {
    const auto [made, code] = make(entry, "; CHECK(code);", args...);
    check(entry.name, code);
    if (made.value == nullptr) throw CallError(std::string(entry.name) + " gave NULL but", code);
    return made;
  }

  /// The same for a call that may fail. An object that comes with an error is reported as a success.
  template <class Function, class... Args>
  auto attempt_make(const EntryPoint<Function>& entry, const Args&... args) {
    const std::string name = journal_.new_name("code");
    const auto [made, code] = make(entry, "; cl_int " + name + " = code;", args...);
    journal_.write("if (" + made.text + ") " + name + " = CL_SUCCESS;");
    return std::pair(made, ReturnCode{{made.value == nullptr ? code : CL_SUCCESS, name}, entry.name});
  }
  template <class Function, class... Args>
  ReturnCode attempt_create(const EntryPoint<Function>& entry, const Args&... args) {
    return attempt_make(entry, args...).second;
  }

  /// Enqueues a command. `args` stop before the wait list.
  template <class Function, class... Args>
  Event enqueue(const EntryPoint<Function>& entry, const Events& after, const Args&... args) {
    const Traced<cl_event*> event = variable<cl_event>("event");
    call(entry, args..., after.size(), array("cl_event", after), event);
    return adopt(read(event));
  }

  /// Asks a clGet...Info call for a value of fixed size. `args` stop before the size.
  template <class T, class Function, class... Args>
  Traced<T> query(const EntryPoint<Function>& entry, const Args&... args) {
    const Traced<T*> answer = variable<T>("answer");
    call(entry, args..., sizeof(T), answer, nullptr);
    return read(answer);
  }

  /// The size of the answer to a query.
  template <class Function, class... Args>
  Traced<size_t> query_size(const EntryPoint<Function>& entry, const Args&... args) {
    const Traced<size_t*> size = variable<size_t>("size");
    call(entry, args..., 0, nullptr, size);
    return read(size);
  }

  template <class T, class Function, class... Args>
  std::vector<T> query_list(const EntryPoint<Function>& entry, const Args&... args) {
    const Traced<size_t> size = query_size(entry, args...);
    if (size.value == 0) return {};
    const Traced<uint8_t*> answer = host_memory(size);
    call(entry, args..., size, answer, nullptr);
    const T* first = reinterpret_cast<const T*>(answer.value);
    return {first, first + size.value / sizeof(T)};
  }

  template <class Function, class... Args>
  std::string query_text(const EntryPoint<Function>& entry, const Args&... args) {
    std::vector<char> text = query_list<char>(entry, args...);
    text.push_back('\0');
    return text.data();
  }

  /// The address of a new variable, for an out-parameter. A number starts as poison, so an unwritten one shows.
  template <class T>
  Traced<T*> variable(std::string_view stem) {
    const std::string name = journal_.new_name(stem);
    T* const address = reinterpret_cast<T*>(allocate(sizeof(T)));
    if constexpr (std::is_pointer_v<T>) {
      *address = nullptr;
      journal_.write(std::string(c_type<T>()) + ' ' + name + " = NULL;");
    } else {
      journal_.write(std::string(c_type<T>()) + ' ' + name + " = (" + std::string(c_type<T>()) + ")POISON;");
    }
    return {address, '&' + name};
  }

  /// An array argument, or NULL if there are no items.
  template <class T>
  Traced<T*> array(std::string_view type, const std::vector<Traced<T>>& items) {
    if (items.empty()) return nullptr;
    T* const values = reinterpret_cast<T*>(allocate(items.size() * sizeof(T)));
    std::string text = '(' + std::string(type) + "[]){";
    for (size_t i = 0; i < items.size(); ++i) {
      values[i] = items[i].value;
      text += (i == 0 ? "" : ", ") + items[i].text;
    }
    return {values, text + '}'};
  }
  Traced<size_t*> sizes(const std::vector<size_t>& values) {
    return array("size_t", std::vector<Traced<size_t>>(values.begin(), values.end()));
  }
  Traced<const char*> string(const std::string& text);

  /// Host memory, aligned for any OpenCL type, that holds `contents` and then poison.
  Traced<uint8_t*> host_memory(const Traced<size_t>& size, std::span<const uint8_t> contents = {});

  /// Frees the newest host memory early, once the driver has no claim on it.
  void free_host_memory(const Traced<uint8_t*>& memory);

  /// Takes over an object that a call gave through an out-parameter.
  template <class Raw>
  Traced<Raw> adopt(const Traced<Raw>& object) {
    if (object.value != nullptr) objects_.push_back({Handle(object.value), object.text});
    return object;
  }
  /// Releases an object now instead of at the end of its scope.
  template <class Raw>
  void release(const Traced<Raw>& object) {
    release_object(owner_of(object.value));
  }
  /// Runs when the scope ends, after the queues are drained, in the order of releases.
  void on_release(std::function<void()> action);

  Event create_user_event(const Context& context);
  void set_user_event(const Event& event, const Traced<cl_int>& status);
  /// See Workbench::release(). Nothing forbids clFlush to wait for the commands, so if it does, another thread
  /// opens the gates.
  void release_gates(const Events& gates, const std::vector<Queue>& queues,
                     const std::function<void()>& while_held);
  /// Another thread sets the user event after a moment, by when this one can be blocked in a call.
  void set_soon(const Event& gate, const Traced<cl_int>& status);
  /// After a command is terminated, nothing is promised about its queue, so that is no longer drained.
  void give_up_on(const Queue& queue) { owner_of(queue.value).is_host_queue = false; }
  /// A host queue, through the entry point that the device's version calls for.
  Queue create_queue(const Context& context, const DeviceId& device,
                     const Traced<cl_command_queue_properties>& properties);

  /// Completes the user events still unset, then waits for every queue.
  void drain();

  struct Mark {
    size_t objects = 0;
    size_t allocations = 0;
  };
  Mark mark() const { return {objects_.size(), allocations_.size()}; }
  /// Drains, then releases all that was made since the mark, newest first.
  void release_since(Mark mark);
  /// The same on the way out of a failure, where further errors would only hide the first.
  void abandon_since(Mark mark) noexcept;

 private:
  struct Object {
    Handle handle;
    std::string name;
    std::function<void()> action{};
    bool is_host_queue = false;
    bool is_unset_user_event = false;
  };
  struct FreeAligned {
    void operator()(uint8_t* memory) const;
  };

  template <class T>
  static constexpr std::string_view c_type() {
    if constexpr (requires { ObjectKind<T>::type; }) {
      return ObjectKind<T>::type;
    } else if constexpr (std::is_pointer_v<T>) {
      return "void*";
    } else if constexpr (sizeof(T) == 4) {
      return std::is_signed_v<T> ? "cl_int" : "cl_uint";
    } else {
      static_assert(std::is_unsigned_v<T> && sizeof(T) == 8);
      return "cl_ulong";
    }
  }

  template <class Result, class... Params>
  Result invoke(const EntryPoint<Result(Params...)>& entry, const std::string& before, const std::string& after,
                const std::type_identity_t<Traced<Params>>&... args) {
    announce(entry.name, entry.since, before, {&args.text...}, after);
    return entry.function(args.value...);
  }

  template <class Result, class... Params, class... Args>
  std::pair<Traced<Result>, cl_int> make(const EntryPoint<Result(Params...)>& entry, const std::string& after,
                                         const Args&... args) {
    constexpr bool is_object = requires { ObjectKind<Result>::type; };
    Traced<Result> made;
    if constexpr (is_object) {
      made.text = journal_.new_name(ObjectKind<Result>::variable);
    } else {
      made.text = journal_.new_name("mapped");
    }
    cl_int code = unwritten_code;
    made.value = invoke(entry, std::string(c_type<Result>()) + ' ' + made.text + " = ", after, args...,
                        Traced<cl_int*>(&code, "&code"));
    if constexpr (is_object) {
      if (code == CL_SUCCESS) adopt(made);
    }
    return {made, code};
  }

  void announce(std::string_view call, Version since, const std::string& before,
                std::initializer_list<const std::string*> args, const std::string& after);
  uint8_t* allocate(size_t size);
  Object& owner_of(const void* object);
  void release_object(Object& object);
  /// Run `step`s through `guard`, which decides what a failing one does.
  using Guard = std::function<void(const std::function<void()>& step)>;
  void drain(const Guard& guard);
  void release_since(Mark mark, const Guard& guard);

  static constexpr cl_int unwritten_code = 1;

  Version version_;
  Journal& journal_;
  std::string program_refusal_;
  std::vector<std::unique_ptr<uint8_t, FreeAligned>> allocations_;
  std::list<Object> objects_;
};

namespace detail {
struct NoJournal {
  Journal discarded{[](std::string_view) {}};
};
}  // namespace detail

/// Calls that no journal records: those of a callback or another thread, and questions asked in passing.
struct SideCalls : private detail::NoJournal, Calls {
  explicit SideCalls(Version version) : Calls(version, discarded) {}
};

}  // namespace clvet
