// The memory model with the host as a participant. Host and kernel go in step, and either gives up if the other
// does not answer, which leaves the remaining steps undone and breaks no rule.

#include "test_svm/atomics.hpp"

namespace clvet::svm {
namespace {

/// The kernel's flag is a cache line or more from the host's, which is word 0.
constexpr size_t device_flag = 64;
constexpr size_t message_words = 40;
constexpr uint32_t round_trips = 500;

struct Synchronisation {
  const char* acquire;
  const char* release;
  const char* acquire_fence = "";
  const char* release_fence = "";
};

void write_replies(KernelSource& out, const Synchronisation& form, Sharing /*sharing*/) {
  out.bind("ACQUIRE", form.acquire).bind("RELEASE", form.release).bind("FLAG", device_flag);
  out.bind("AFTER", form.acquire_fence).bind("BEFORE", form.release_fence) << R"(
  kernel void $reply(global atomic_uint* flags, global uint* message, uint words, uint trips, uint patience) {
    for (uint trip = 1; trip <= trips; ++trip) {
      while (atomic_load_explicit(flags, $ACQUIRE, memory_scope_all_svm_devices) != trip)
        if (patience-- == 0) return;
      $AFTER
      for (uint i = 0; i < words; ++i) message[i] = message[i] * 3 + trip;
      $BEFORE
      atomic_store_explicit(flags + $FLAG, trip, $RELEASE, memory_scope_all_svm_devices);
    }
  })";
}

// Every request and reply goes through the same plain words, so a stale copy on either side shows. Returns the
// number of replies.
CLVET_HOST_FUNCTION(
    unsigned, send_requests,
    (cl_event kernel, unsigned* host_flag, unsigned* kernel_flag, unsigned* message, const unsigned* requests,
     unsigned* replies, unsigned words, unsigned trips) {
      const time_t start = time(NULL);
      for (unsigned trip = 1; trip <= trips; ++trip) {
        memcpy(message, requests + (trip - 1) * words, words * sizeof *message);
        __atomic_store_n(host_flag, trip, __ATOMIC_RELEASE);
        int is_last_poll = 0;
        for (unsigned polls = 1; __atomic_load_n(kernel_flag, __ATOMIC_ACQUIRE) != trip; ++polls) {
          if (is_last_poll) return trip - 1;
          is_last_poll = polls % 4096 == 0 && !is_worth_waiting_for(kernel, start);
        }
        memcpy(replies + (trip - 1) * words, message, words * sizeof *message);
      }
      return trips;
    });

void exchange_messages(Fixture& fx, const Synchronisation& /*form*/, Sharing sharing) {
  until_they_meet(fx, "the kernel never answered the host while it ran", [&](uint32_t patience) {
    const Svm flags = zeroed_words(fx, sharing, device_flag + 1);
    const Svm message = zeroed_words(fx, sharing, message_words);
    Words words = fx.rng().words(round_trips * message_words);
    const HostView requests = fx.staged(words);
    const HostView replies = fx.landing(requests.type, requests.count);
    const Event kernel = fx.launch({fx.queue()}, fx.kernel("reply"), {{1}}, flags.at(0), message.at(0),
                                   message_words, round_trips, patience);
    fx.flush(fx.queue());
    const unsigned trips =
        call_on_host(fx, send_requests_in_c, kernel, as_pointer_to<unsigned>(flags.at(0)),
                     as_pointer_to<unsigned>(flags.at(device_flag)), as_pointer_to<unsigned>(message.at(0)),
                     as_pointer_to<unsigned>(requests.address), as_pointer_to<unsigned>(replies.address),
                     message_words, round_trips);
    for (uint32_t i = 0; i < words.size(); ++i) words[i] = words[i] * 3 + i / message_words + 1;
    const Buffer seen = fx.poisoned_words(words.size());
    fx.write({fx.queue()}, seen, replies);
    expect_one_of(fx, "each reply, if there was one", seen, {words, HostArray(seen.type, seen.count)},
                  message_words);
    add_count(fx, "requests", "answered", trips);
    // The second request follows the first reply, so the kernel was running when the host made it.
    return trips >= 2;
  });
}

const Feature acquire_release = needs_extension("__opencl_c_atomic_order_acq_rel");
const Feature sequential_consistency = needs_extension("__opencl_c_atomic_order_seq_cst");

const Test messages{
    host_atomics_test("svm_fine_grain_sync_buffers",
                      "The host and a running kernel pass plain data to and fro behind atomic flags."),
    separate_concerns(choices<Synchronisation>(
        {{"acquire_release", {"memory_order_acquire", "memory_order_release"}, {acquire_release}},
         {"seq_cst", {"memory_order_seq_cst", "memory_order_seq_cst"}, {sequential_consistency}, Tier::standard},
         {"fences",
          {"memory_order_relaxed", "memory_order_relaxed",
           "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_all_svm_devices);",
           "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_all_svm_devices);"},
          {acquire_release},
          Tier::standard}})) *
        atomic_sharings(),
    write_replies, exchange_messages};

constexpr uint32_t store_buffering_steps = 20000;

/// In each step both sides store its number and then load the other's. At least one must see the other's store.
void write_store_buffering(KernelSource& out) {
  out.bind("FLAG", device_flag).bind("ORDER", "memory_order_seq_cst, memory_scope_all_svm_devices") << R"(
  kernel void $store_then_load(global atomic_uint* flags, global uchar* missed, uint steps, uint patience) {
    for (uint step = 1; step <= steps; ++step) {
      atomic_store_explicit(flags + $FLAG, step, $ORDER);
      const uint seen = atomic_load_explicit(flags, $ORDER);
      missed[step - 1] = seen < step;
      while (atomic_load_explicit(flags, $ORDER) < step)
        if (patience-- == 0) return;
    }
  })";
}

// The delay varies, so that the two stores meet at every distance. Returns the number of steps that both took.
CLVET_HOST_FUNCTION(
    unsigned, store_then_load,
    (cl_event kernel, unsigned* host_flag, unsigned* kernel_flag, unsigned char* missed, unsigned steps) {
      const time_t start = time(NULL);
      for (unsigned step = 1; step <= steps; ++step) {
        for (unsigned delay = step % 97; delay > 0; --delay) __atomic_load_n(host_flag, __ATOMIC_RELAXED);
        __atomic_store_n(host_flag, step, __ATOMIC_SEQ_CST);
        missed[step - 1] = __atomic_load_n(kernel_flag, __ATOMIC_SEQ_CST) < step;
        for (unsigned polls = 1; __atomic_load_n(kernel_flag, __ATOMIC_SEQ_CST) < step; ++polls) {
          if (polls % 4096 == 0 && !is_worth_waiting_for(kernel, start)) return step - 1;
        }
      }
      return steps;
    });

CLVET_HOST_FUNCTION(
    unsigned, mark_forbidden,
    (const unsigned char* host_missed, const unsigned char* kernel_missed, unsigned char* forbidden,
     unsigned steps) {
      unsigned count = 0;
      for (unsigned i = 0; i < steps; ++i) count += forbidden[i] = host_missed[i] == 1 && kernel_missed[i] == 1;
      return count;
    });

void buffer_stores(Fixture& fx, Sharing sharing) {
  until_they_meet(fx, "the host and the kernel never went in step", [&](uint32_t patience) {
    const Svm flags = zeroed_words(fx, sharing, device_flag + 1);
    const Buffer kernel_missed = fx.poisoned(type_named("uchar"), store_buffering_steps);
    const HostView host_missed = fx.landing(kernel_missed.type, store_buffering_steps);
    const HostView forbidden = fx.landing(kernel_missed.type, store_buffering_steps);
    const Event kernel = fx.launch({fx.queue()}, fx.kernel("store_then_load"), {{1}}, flags.at(0), kernel_missed,
                                   store_buffering_steps, patience);
    fx.flush(fx.queue());
    const unsigned steps = call_on_host(fx, store_then_load_in_c, kernel, as_pointer_to<unsigned>(flags.at(0)),
                                        as_pointer_to<unsigned>(flags.at(device_flag)),
                                        as_pointer_to<uint8_t>(host_missed.address), store_buffering_steps);
    const unsigned both_missed = call_on_host(fx, mark_forbidden_in_c, as_pointer_to<uint8_t>(host_missed.address),
                                              as_pointer_to<uint8_t>(fx.download(kernel_missed).address),
                                              as_pointer_to<uint8_t>(forbidden.address), store_buffering_steps);
    add_count(fx, "steps", "a store was seen", steps - std::min(steps, both_missed));
    add_count(fx, "steps", "neither store was seen (forbidden)", both_missed);
    fx.expect_equal("whether both sides missed the other's store", forbidden,
                    as_array(Bytes(store_buffering_steps)));
    // Two threads that share a processor take a few steps too, but a store then never waits in a buffer.
    return steps >= 1000;
  });
}

const Test store_buffering{
    host_atomics_test("svm_store_buffering",
                      "The host's and a kernel's sequentially consistent accesses have one order.",
                      {sequential_consistency}),
    atomic_sharings(), write_store_buffering, buffer_stores};

}  // namespace
}  // namespace clvet::svm
