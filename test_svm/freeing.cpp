// clEnqueueSVMFree behind work that is held back, with and without a callback.

#include "test_svm/host_function.hpp"

namespace clvet::svm {
namespace {

constexpr size_t freed_count = 3;
constexpr size_t freed_bytes = 3000;

/// An array for the call, which the host overwrites afterwards with pointers to allocations that must live on.
class ReusedArray {
 public:
  ReusedArray(Fixture& fx, const std::vector<Allocation>& freed) : fx_(fx), view_(pointers_to(freed).staged(fx)) {}

  Traced<void**> argument() const { return as_pointer_to<void*>(view_.address); }
  void reuse_for(const std::vector<Allocation>& others) const {
    fx_.host_copy(view_, pointers_to(others).staged(fx_));
  }

  static LinkedArray pointers_to(const std::vector<Allocation>& allocations) {
    LinkedArray array(HostArray(pointer_sized_type(), allocations.size()));
    for (size_t i = 0; i < allocations.size(); ++i) array.set_pointer(i * sizeof(void*), allocations[i].svm.at(0));
    return array;
  }

 private:
  Fixture& fx_;
  HostView view_;
};

std::vector<Allocation> some_allocations(Fixture& fx, Sharing sharing) {
  std::vector<Allocation> made;
  while (made.size() < freed_count) made.emplace_back(fx, sharing, freed_bytes);
  return made;
}

/// New allocations take over any storage that was freed by mistake, and the survivors then lose their bytes.
void expect_alive(Fixture& fx, const std::vector<Allocation>& survivors) {
  some_allocations(fx, survivors[0].svm.sharing);
  for (const Allocation& each : survivors) each.expect_model(fx, "an allocation that the driver must not free");
}

void free_behind_work(Fixture& fx, bool is_on_other_queue, Sharing sharing) {
  std::vector<Allocation> freed = some_allocations(fx, sharing);
  const std::vector<Allocation> kept = some_allocations(fx, sharing);
  const Queue freeing = is_on_other_queue ? fx.new_queue() : fx.queue();
  const Event gate = fx.user_event();
  std::vector<HostView> results;
  Event last_use;
  for (Allocation& each : freed) {
    each.scramble(fx, {fx.queue(), {gate}}, 100, 2000);
    results.push_back(fx.landing(type_named("uchar"), freed_bytes));
    last_use = copy_svm(fx, {fx.queue()}, results.back().address, each.svm.at(0), freed_bytes);
  }
  const ReusedArray array(fx, freed);
  const Event done = fx.calls().enqueue(api::clEnqueueSVMFree, is_on_other_queue ? Events{last_use} : Events{},
                                        freeing, freed_count, array.argument(), nullptr, nullptr);
  for (const Allocation& each : freed) each.svm.disown();
  array.reuse_for(kept);
  force_order(fx, {gate}, {fx.queue(), freeing}, [&] {
    // Storage that was freed early is the first that an allocator hands out again.
    for (size_t i = 0; i < freed_count; ++i) {
      const Svm later = allocate_svm(fx, sharing, type_named("uchar"), freed_bytes);
      for (const Allocation& each : freed) {
        const Address& taken = each.svm.view.address;
        fx.expect_value<int>(
            "whether a new allocation has the address of one that is not yet freed",
            {later.at(0).value == taken.value, formatted("({} == {})", later.at(0).text, taken.text)}, 0);
      }
    }
  });
  fx.wait({done});
  for (size_t i = 0; i < freed_count; ++i)
    fx.expect_equal("what was copied out before the free", results[i], as_array(freed[i].model));
  expect_alive(fx, kept);
}

const Test plain{
    svm_test("svm_enqueue_free", "A free waits for the work before it, and frees what its array had in the call.",
             {"svm.enqueue-free"}),
    separate_concerns(choices<bool>({{"in_order", false}, {"across_queues", true}})) *
        mostly_coarse(buffer_sharings()),
    write_scramble, free_behind_work};

// The record has the number of calls, the queue, the count, the user data and three pointers. It is not reached
// through the user data, which may be what is wrong.
CLVET_HOST_FUNCTION(
    size_t*, record_of_free, (void) {
      static size_t record[7];
      return record;
    });

CLVET_HOST_FUNCTION(
    void, record_free, (cl_command_queue queue, cl_uint count, void** pointers, void* data) {
      size_t* record = record_of_free();
      record[1] = (size_t)queue;
      record[2] = count;
      record[3] = (size_t)data;
      for (cl_uint i = 0; i < count && i < 3; ++i) record[4 + i] = (size_t)pointers[i];
      __atomic_fetch_add(record, 1, __ATOMIC_SEQ_CST);
    });

// The callback may be asynchronous, so it gets some time after its event has completed.
CLVET_HOST_FUNCTION(
    unsigned, await_record, (void* copy) {
      size_t* record = record_of_free();
      for (int waited = 0; waited < 2000 && __atomic_load_n(record, __ATOMIC_SEQ_CST) == 0; ++waited) usleep(1000);
      memcpy(copy, record, 7 * sizeof *record);
      return 0;
    });

void free_by_callback(Fixture& fx, bool reuses_array, Sharing sharing) {
  std::vector<Allocation> listed = some_allocations(fx, sharing);
  const std::vector<Allocation> others = some_allocations(fx, sharing);
  const Address user_data = fx.calls().host_memory(1);
  traced(fx, record_of_free_in_c);
  const HostView record{
      {reinterpret_cast<uint8_t*>(record_of_free()), "(char*)record_of_free()"}, pointer_sized_type(), 7};
  fx.host_copy(record, fx.staged(as_array(Bytes(record.bytes()))));

  const Event gate = fx.user_event();
  listed[0].scramble(fx, {fx.queue(), {gate}}, 0, freed_bytes);
  const ReusedArray array(fx, listed);
  const Event done = fx.calls().enqueue(api::clEnqueueSVMFree, {}, fx.queue(), freed_count, array.argument(),
                                        traced(fx, record_free_in_c), user_data);
  if (reuses_array) array.reuse_for(others);
  force_order(fx, {gate}, {fx.queue()}, [&] {
    const size_t calls = __atomic_load_n(record_of_free(), __ATOMIC_SEQ_CST);
    fx.expect_value<size_t>("the number of callbacks behind a held kernel", {calls, "*record_of_free()"}, 0);
  });
  fx.wait({done});

  const HostView seen = fx.landing(record.type, record.count);
  call_on_host(fx, await_record_in_c, seen.address);
  HostArray numbers(record.type, record.count);
  numbers.set_lane(0, 0, 1);
  numbers.set_lane(2, 0, freed_count);
  LinkedArray expected(numbers);
  expected.set_pointer(1 * sizeof(void*), fx.queue());
  expected.set_pointer(3 * sizeof(void*), user_data);
  for (size_t i = 0; i < freed_count; ++i) expected.set_pointer((4 + i) * sizeof(void*), listed[i].svm.at(0));
  expect_equal(fx, "the callback's calls, queue, count, user data and pointers", seen, expected);
  expect_alive(fx, listed);
}

const Test by_callback{
    svm_test("svm_free_callback",
             "A callback is told once what to free, in queue order, and the driver frees nothing.",
             {"svm.enqueue-free"}),
    separate_concerns(choices<bool>({{"array_kept", false}, {"array_reused", true}})) *
        mostly_coarse(every_sharing()),
    write_scramble, free_by_callback};

}  // namespace
}  // namespace clvet::svm
