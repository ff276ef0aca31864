// Parties that update neighbouring bytes of one allocation, with nothing to order them.

#include "test_svm/host_function.hpp"

namespace clvet::svm {
namespace {

/// Byte `i` belongs to party `i % parties`. A round adds 1 to each of a party's bytes, so a stale value that
/// another party writes back is a lost count. One group with a barrier keeps all bytes in use throughout.
void write_counting(KernelSource& out) {
  out << R"(
  kernel void $count_up(volatile global uchar* bytes, uint size, uint party, uint parties, uint rounds) {
    for (uint round = 0; round < rounds; ++round) {
      for (uint i = get_global_id(0) * parties + party; i < size; i += get_global_size(0) * parties) bytes[i] += 1;
      barrier(CLK_GLOBAL_MEM_FENCE);
    }
  })";
}

constexpr size_t shared_bytes = 253;

void count_in_model(Allocation& allocation, size_t party, size_t parties, uint32_t rounds) {
  for (size_t i = party; i < allocation.size(); i += parties) allocation.model[i] += static_cast<uint8_t>(rounds);
}

Event count_on_device(Fixture& fx, const On& on, Allocation& allocation, size_t party, size_t parties,
                      uint32_t rounds) {
  count_in_model(allocation, party, parties, rounds);
  const Kernel kernel = fx.kernel("count_up");
  const Extent group = fx.limits(kernel).largest({16});
  return fx.launch(on, kernel, {group, group}, allocation.svm.at(0), allocation.size(), party, parties, rounds);
}

/// Each try is longer than the last, until one has evidence.
const std::vector<uint32_t> rounds_of_tries{10001, 30001, 100001};

// The host is party 0. It counts until the kernel has ended, and then on until its rounds are `total` modulo 256,
// so that the result does not depend on timing. Returns the rounds with the kernel running both before and after.
CLVET_HOST_FUNCTION(
    unsigned, count_beside_kernel,
    (cl_event kernel, volatile unsigned char* bytes, unsigned size, unsigned parties, unsigned total) {
      const time_t start = time(NULL);
      unsigned beside = 0;
      cl_int status = CL_QUEUED;
      for (unsigned round = 0; status > CL_COMPLETE || round % 256 != total; ++round) {
        const cl_int before = status;
        for (unsigned i = 0; i < size; i += parties) bytes[i] = (unsigned char)(bytes[i] + 1);
        if (round % 15 != 14 || status <= CL_COMPLETE) continue;
        clGetEventInfo(kernel, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
        if (before == CL_RUNNING && status == CL_RUNNING) beside += 15;
        if (!is_worth_waiting_for(kernel, start)) status = CL_COMPLETE;
      }
      return beside;
    });

void count_with_host(Fixture& fx, Sharing sharing, size_t parties) {
  constexpr uint32_t host_rounds = 77;
  Allocation allocation(fx, sharing, shared_bytes);
  // A driver may compile at the first launch.
  fx.wait({count_on_device(fx, {fx.queue()}, allocation, 1, parties, 1)});
  for (const uint32_t rounds : rounds_of_tries) {
    Event last;
    for (size_t party = 1; party < parties; ++party)
      last = count_on_device(fx, {fx.queue()}, allocation, party, parties, rounds);
    fx.flush(fx.queue());
    const unsigned beside =
        call_on_host(fx, count_beside_kernel_in_c, last, as_pointer_to<uint8_t>(allocation.svm.at(0)), shared_bytes,
                     parties, host_rounds);
    count_in_model(allocation, 0, parties, host_rounds);
    allocation.expect_model(fx);
    add_count(fx, "the host's rounds", "while the kernel was running", beside);
    if (beside != 0) return;
  }
  lack_overlap(fx, "no kernel was seen running while the host counted");
}

const Test with_host{
    svm_test("svm_byte_granularity",
             "The host and a running kernel update neighbouring bytes, and neither loses any.", {"svm.fine-grain"}),
    sharings({Sharing::fine_grain, Sharing::atomics, Sharing::system}) *
            choices<size_t>({{"every_other", 2}, {"every_third", 3, {}, Tier::standard}}) +
        sharings({Sharing::fine_grain}) * choices<size_t>({{"every_other", 2}}) * unoptimised(),
    write_counting, count_with_host};

/// Completing the user event orders the host's stores before the kernel, so a driver that took its copy of the
/// memory at the enqueue is wrong with no race needed.
void store_while_held(Fixture& fx, bool finishes, Sharing sharing) {
  Allocation allocation(fx, sharing, 3 * 4096);
  const Kernel kernel = fx.kernel("scramble");
  for (const auto& [first, count] : {std::pair<size_t, size_t>{4001, 301}, {0, 4097}, {8191, 2}}) {
    const Event gate = fx.user_event();
    const Event done = fx.launch({fx.queue(), {gate}}, kernel, fixed_range, allocation.svm.at(first), count, 3);
    allocation.overwrite(fx, 0, allocation.size());
    scramble_model(allocation.model_of(first, count), 3);
    force_order(fx, {gate}, {fx.queue()});
    finishes ? fx.finish(fx.queue()) : fx.wait({done});
    fx.expect_equal("the memory, read with no map", allocation.svm.view, as_array(allocation.model));
  }
}

const Test sync_points{
    svm_test("svm_fine_grain_visible",
             "A kernel sees stores made while it was held, and the host sees its results with no map.",
             {"svm.fine-grain"}),
    separate_concerns(choices<bool>({{"after_wait", false}, {"after_finish", true, {}, Tier::standard}})) *
        sharings({Sharing::fine_grain, Sharing::atomics, Sharing::system}),
    write_scramble, store_while_held};

bool ran_together(Fixture& fx, const Events& kernels) {
  std::vector<std::pair<cl_ulong, cl_ulong>> spans;
  for (const Event& kernel : kernels) {
    spans.emplace_back(fx.time_of(kernel, NAMED(CL_PROFILING_COMMAND_START)).value,
                       fx.time_of(kernel, NAMED(CL_PROFILING_COMMAND_END)).value);
  }
  std::sort(spans.begin(), spans.end());
  return std::adjacent_find(spans.begin(), spans.end(), [](const auto& earlier, const auto& later) {
           return later.first < earlier.second;
         }) != spans.end();
}

void count_in_kernels(Fixture& fx, Sharing sharing) {
  constexpr size_t parties = 3;
  Allocation allocation(fx, sharing, shared_bytes);
  fx.wait({count_on_device(fx, {fx.queue()}, allocation, 0, parties, 1)});
  std::vector<Queue> queues;
  while (queues.size() < parties) queues.push_back(fx.new_queue(NAMED(CL_QUEUE_PROFILING_ENABLE)));
  for (const uint32_t rounds : rounds_of_tries) {
    const Event gate = fx.user_event();
    Events kernels;
    for (size_t party = 0; party < parties; ++party)
      kernels.push_back(count_on_device(fx, {queues[party], {gate}}, allocation, party, parties, rounds));
    fx.release({gate}, queues);
    fx.wait(kernels);
    allocation.expect_model(fx);
    const bool overlapped = ran_together(fx, kernels);
    add_count(fx, "tries", overlapped ? "kernels overlapped" : "one kernel at a time", 1);
    if (overlapped) return;
  }
  lack_overlap(fx, "the device ran one kernel at a time");
}

const Test in_kernels{svm_test("svm_concurrent_kernels_bytes",
                               "Kernels of several queues update neighbouring bytes, and none loses any.",
                               {"svm.concurrent-kernels"}),
                      mostly_coarse(every_sharing()) + sharings({Sharing::coarse_grain}) * unoptimised(),
                      write_counting, count_in_kernels};

}  // namespace
}  // namespace clvet::svm
