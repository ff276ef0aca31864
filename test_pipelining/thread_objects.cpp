// Host threads that create, retain and release objects, all at once.

#include <numeric>

#include "harness/data/format.hpp"
#include "harness/suite/host_function.hpp"
#include "harness/suite/host_threads.hpp"
#include "harness/suite/stores.hpp"
#include "test_pipelining/errands.hpp"
#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t threads = 4;

/// Makes an object that no other thread's is like, and returns the check that it still is.
using Make = std::function<std::function<void()>(Fixture&, size_t thread, const Buffer& parent)>;

Make make_memory(const char* storage_name) {
  return [&storage = storage_named(storage_name)](Fixture& fx, size_t thread, const Buffer& /*parent*/) {
    const Words words = fx.rng().words(storage.is_image() ? volume(storage.size) : 16 + thread);
    const Store store = make_store(fx, storage, words);
    return [&fx, store, words] { fx.expect_equal("a thread's memory", download(fx, store), words); };
  };
}

std::function<void()> make_sub_buffer_of(Fixture& fx, size_t thread, const Buffer& parent) {
  const size_t first = thread * parent.count / threads;
  const Buffer part = fx.sub_buffer(parent, first, 2);
  return [&fx, part, index = static_cast<uint32_t>(first)] {
    fx.expect_equal("a thread's sub-buffer", part, Words{index, index + 1});
  };
}

std::function<void()> make_pipe(Fixture& fx, size_t thread, const Buffer& /*parent*/) {
  const Memory pipe = fx.new_pipe(4, 8 + thread);
  return [&fx, pipe, thread] {
    fx.expect_info<cl_uint>(api::clGetPipeInfo, pipe, NAMED(CL_PIPE_MAX_PACKETS), 8 + thread);
  };
}

Traced<cl_sampler> new_sampler(const Workbench& bench, const Traced<cl_addressing_mode>& mode) {
  return bench.calls().create(api::clCreateSampler, bench.context(), NAMED(CL_TRUE), mode,
                              NAMED(CL_FILTER_NEAREST));
}

std::function<void()> make_sampler(Fixture& fx, size_t thread, const Buffer& /*parent*/) {
  const Traced<cl_addressing_mode> mode = CL_ADDRESS_NONE + thread;
  const Traced<cl_sampler> sampler = new_sampler(fx, mode);
  return [&fx, sampler, mode] {
    fx.expect_info(api::clGetSamplerInfo, sampler, NAMED(CL_SAMPLER_ADDRESSING_MODE), mode);
  };
}

std::function<void()> make_queue(Fixture& fx, size_t thread, const Buffer& parent) {
  const Traced<cl_bitfield> bits = thread % 2 == 0 ? NAMED(CL_QUEUE_PROFILING_ENABLE) : Traced<int>(0);
  Buffer word = parent;
  word.count = 1;
  word.home = fx.new_queue(bits);
  return [&fx, word, bits] {
    fx.expect_info(api::clGetCommandQueueInfo, word.home, NAMED(CL_QUEUE_PROPERTIES), bits);
    fx.expect_equal("what a thread's queue read", word, Words{0});
  };
}

std::function<void()> make_user_event(Fixture& fx, size_t /*thread*/, const Buffer& /*parent*/) {
  const Event event = fx.user_event();
  return [&fx, event] {
    fx.expect_value("the status of a thread's user event", fx.status_of(event), NAMED(CL_SUBMITTED));
    fx.complete(event);
    fx.expect_value("its status once it is set", fx.status_of(event), NAMED(CL_COMPLETE));
  };
}

void make_and_release(Fixture& fx, const Make& make) {
  Words indices(threads * aligned_words(fx.device()));
  std::iota(indices.begin(), indices.end(), 0);
  const Buffer parent = fx.upload(indices);
  in_threads(fx, threads, [&](HostThread& thread) {
    for (int round = 0; round < 10; ++round) {
      const Calls::Mark mark = thread.fx.calls().mark();
      std::vector<std::function<void()>> checks;
      while (checks.size() < 6) checks.push_back(make(thread.fx, thread.index, parent));
      for (const auto& check : checks) check();
      thread.fx.calls().release_since(mark);
    }
  });
}

const Test making{{.name = "thread_makes",
                   .summary = "Threads that create, query and release objects of one context each get their own.",
                   .rules = {"thread.objects"},
                   .build = {.isolated = true}},
                  separate_concerns(choices<Make>(
                      {{"buffers", make_memory("buffer")},
                       {"pinned_buffers", make_memory("pinned"), {}, Tier::standard},
                       {"sub_buffers", make_sub_buffer_of},
                       {"images", make_memory("image2d"), storage_named("image2d").needs(), Tier::standard},
                       {"svm", make_memory("coarse_svm"), {Feature::svm}, Tier::standard},
                       {"pipes", make_pipe, {Feature::pipes}, Tier::standard},
                       {"samplers", make_sampler, {Feature::images}, Tier::standard},
                       {"queues", make_queue, {}, Tier::standard},
                       {"user_events", make_user_event, {}, Tier::standard}})),
                  no_kernel,
                  make_and_release};

// A count that is not atomic loses an update only in a tight loop, so these calls go round the journal.
CLVET_HOST_FUNCTION(
    cl_int, retain_and_release, (cl_int(*retain)(void*), cl_int (*release)(void*), void* object) {
      cl_int code = CL_SUCCESS;
      for (int round = 0; round < 200; ++round) {
        for (int i = 0; i < 10; ++i) code |= retain(object);
        for (int i = 0; i < 10; ++i) code |= release(object);
      }
      return code;
    });

template <class Raw>
void share_references(Fixture& fx, const EntryPoint<cl_int(Raw)>& retain, const Traced<Raw>& object) {
  const EntryPoint<cl_int(Raw)>& release = ObjectKind<Raw>::release;
  in_threads(fx, threads, [&](HostThread& thread) {
    using Untyped = cl_int (*)(void*);
    Journal& journal = thread.fx.calls().journal();
    const std::string name = journal.new_name("code");
    journal.write(formatted("cl_int {} = {}((void*){}, (void*){}, {});", name,
                            traced(thread.fx, retain_and_release_in_c).text, retain.name, release.name,
                            object.text));
    const cl_int code = retain_and_release(reinterpret_cast<Untyped>(retain.function),
                                           reinterpret_cast<Untyped>(release.function), object.value);
    thread.fx.expect_success({{code, name}, "a retain or a release"});
  });
}

/// Nothing else uses the object, so its count cannot change for another reason.
template <class Raw, class Query>
void expect_same_count(Fixture& fx, const EntryPoint<cl_int(Raw)>& retain, const Traced<Raw>& object,
                       const EntryPoint<Query>& ask, const Traced<cl_uint>& query) {
  const Traced<cl_uint> before = fx.calls().query<cl_uint>(ask, object, query);
  share_references(fx, retain, object);
  const std::string_view rule = fx.checking("thread.reference-counts");
  fx.expect_info(ask, object, query, before);
  fx.checking(rule);
}

void share_buffer(Fixture& fx) {
  const Errand errand(fx);
  fx.scope([&] {
    const Words words = fx.rng().words(64);
    const Buffer buffer = fx.writable(words);
    errand.run_when_deleted(fx, buffer.memory);
    share_references(fx, api::clRetainMemObject, buffer.memory);
    fx.expect_value("the number of destructor calls before the last release", errand.calls(), 0);
    fx.expect_equal("the buffer", buffer, words);
  });
  errand.expect_calls(fx, 1);
}

void share_event(Fixture& fx) {
  const Event event = fx.user_event();
  fx.complete(event);
  expect_same_count(fx, api::clRetainEvent, event, api::clGetEventInfo, NAMED(CL_EVENT_REFERENCE_COUNT));
}

void share_queue(Fixture& fx) {
  expect_same_count(fx, api::clRetainCommandQueue, fx.new_queue(), api::clGetCommandQueueInfo,
                    NAMED(CL_QUEUE_REFERENCE_COUNT));
}

void share_context(Fixture& fx) {
  expect_same_count(fx, api::clRetainContext, fx.new_context({fx.device_id()}, false).context(),
                    api::clGetContextInfo, NAMED(CL_CONTEXT_REFERENCE_COUNT));
}

void share_sampler(Fixture& fx) {
  expect_same_count(fx, api::clRetainSampler, new_sampler(fx, NAMED(CL_ADDRESS_CLAMP)), api::clGetSamplerInfo,
                    NAMED(CL_SAMPLER_REFERENCE_COUNT));
}

void share_kernel(Fixture& fx) {
  expect_same_count(fx, api::clRetainKernel, stage_kernel(fx, 0), api::clGetKernelInfo,
                    NAMED(CL_KERNEL_REFERENCE_COUNT));
}

void share_program(Fixture& fx) {
  const Program program = fx.calls().create(api::clCreateProgramWithSource, fx.context(), 1,
                                            fx.calls().array<const char*>("const char*", {fx.source()}), nullptr);
  expect_same_count(fx, api::clRetainProgram, program, api::clGetProgramInfo, NAMED(CL_PROGRAM_REFERENCE_COUNT));
}

TestInfo references_test(const std::string& name, Tier tier) {
  return {.name = name,
          .summary = "An object that threads retain and release at once is left with the references that it had.",
          .rules = {"thread.references", "thread.reference-counts"},
          .tier = tier,
          .build = {.isolated = true}};
}

const Test references{references_test("thread_retains", Tier::quick),
                      checks({{"buffer", share_buffer},
                              {"event", share_event},
                              {"queue", share_queue, {}, Tier::standard},
                              {"context", share_context, {}, Tier::standard},
                              {"sampler", share_sampler, {Feature::images}, Tier::standard}}),
                      no_kernel, run_check};

const Test code_references{references_test("thread_holds", Tier::standard),
                           checks({{"kernel", share_kernel}, {"program", share_program}}), write_stages, run_check};

void use_own_contexts(HostThread& thread) {
  Fixture& fx = thread.fx;
  Calls& calls = fx.calls();
  for (int round = 0; round < 2; ++round) {
    thread.meet();
    const Calls::Mark mark = calls.mark();
    const Traced<cl_uint*> count = calls.variable<cl_uint>("count");
    calls.call(api::clGetPlatformIDs, 0, nullptr, count);
    fx.expect_at_least("the number of platforms", read(count), 1);
    // Custom devices need not be among all devices.
    if (!fx.device().is_custom()) {
      calls.call(api::clGetDeviceIDs, Traced(fx.device().platform, "platform"), NAMED(CL_DEVICE_TYPE_ALL), 0,
                 nullptr, count);
      fx.expect_at_least("the number of devices", read(count), 1);
    }
    const Workbench bench = fx.new_context({fx.device_id()}, false);
    const Words words = fx.rng().words(64);
    const Buffer copy = bench.poisoned_words(words.size());
    bench.copy({bench.queue()}, bench.writable(words), 0, copy, 0, words.size());
    fx.expect_info<cl_context>(api::clGetMemObjectInfo, copy.memory, NAMED(CL_MEM_CONTEXT), bench.context());
    fx.expect_equal("the copy in a thread's context", copy, words);
    calls.release_since(mark);
  }
}

const Test contexts{{.name = "thread_contexts",
                     .summary = "Threads find devices and make, use and release contexts of their own.",
                     .rules = {"thread.contexts"},
                     .tier = Tier::standard,
                     .build = {.isolated = true}},
                    once(),
                    no_kernel,
                    [](Fixture& fx) { in_threads(fx, threads, use_own_contexts); }};

}  // namespace
}  // namespace clvet::pipelining
