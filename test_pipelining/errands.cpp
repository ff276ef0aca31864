#include "test_pipelining/errands.hpp"

#include <unistd.h>

#include <cstring>
#include <list>

#include "harness/data/format.hpp"
#include "harness/suite/host_function.hpp"

namespace clvet::pipelining {

CLVET_HOST_STRUCT(ErrandRecord, {
  cl_event event;
  cl_mem memory;
  cl_kernel kernel;
  cl_command_queue queue;
  void* host;
  size_t host_bytes;
  cl_uint started;
  cl_uint ended;
  cl_int code;
});

namespace {

CLVET_HOST_FUNCTION(
    void, do_chores, (cl_mem deleted, void* data) {
      struct ErrandRecord* record = (struct ErrandRecord*)data;
      (void)deleted;
      if (__atomic_fetch_add(&record->started, 1, __ATOMIC_SEQ_CST) == 0) {
        if (record->host) memset(record->host, 0, record->host_bytes);
        if (record->event) record->code |= clReleaseEvent(record->event);
        if (record->memory) record->code |= clReleaseMemObject(record->memory);
        if (record->kernel) record->code |= clReleaseKernel(record->kernel);
        if (record->queue) record->code |= clReleaseCommandQueue(record->queue);
      }
      __atomic_fetch_add(&record->ended, 1, __ATOMIC_SEQ_CST);
    });

CLVET_HOST_FUNCTION(
    void, do_chores_after, (cl_event event, cl_int status, void* data) {
      (void)event, (void)status;
      do_chores(NULL, data);
    });

// The last pause is for a further call that should not come.
CLVET_HOST_FUNCTION(
    void, await_chores, (struct ErrandRecord * record, cl_uint count) {
      while (__atomic_load_n(&record->ended, __ATOMIC_SEQ_CST) < count) usleep(200);
      usleep(3000);
    });

}  // namespace

Errand::Errand(Fixture& fx, const Chores& chores) {
  // A record is never freed, since a faulty driver may call back at any time.
  static auto* const all = new std::list<ErrandRecord>;
  Journal& journal = fx.calls().journal();
  record_ = {&all->emplace_back(ErrandRecord{chores.event.value, chores.memory.value, chores.kernel.value,
                                             chores.queue.value, chores.host.value, chores.host_bytes}),
             journal.new_name("errand")};
  define_in_reproducer(journal, ErrandRecord_in_c);
  traced(fx, do_chores_in_c);
  journal.write(formatted("struct ErrandRecord* {} = &(struct ErrandRecord){{{}, {}, {}, {}, {}, {}}};",
                          record_.text, chores.event.text, chores.memory.text, chores.kernel.text,
                          chores.queue.text, chores.host.text, chores.host_bytes));
  // The host memory is freed when the case ends, even if the callback has not come.
  fx.calls().on_release([record = record_.value] { __atomic_fetch_add(&record->started, 1, __ATOMIC_SEQ_CST); });
}

void Errand::run_when_complete(const Workbench& bench, const Event& event) const {
  bench.calls().call(api::clSetEventCallback, event, NAMED(CL_COMPLETE), traced(bench, do_chores_after_in_c),
                     record_);
}

void Errand::run_when_deleted(const Workbench& bench, const Memory& memory) const {
  bench.calls().call(api::clSetMemObjectDestructorCallback, memory, traced(bench, do_chores_in_c), record_);
}

Traced<cl_uint> Errand::calls() const {
  return {__atomic_load_n(&record_.value->ended, __ATOMIC_SEQ_CST), record_.text + "->ended"};
}

void Errand::expect_calls(Fixture& fx, cl_uint count) const {
  fx.calls().journal().write(formatted("{}({}, {});", traced(fx, await_chores_in_c).text, record_.text, count));
  await_chores(record_.value, count);
  fx.expect_value("the number of calls of the callback", calls(), count);
  fx.expect_value("the code of the callback's release", Traced(record_.value->code, record_.text + "->code"),
                  NAMED(CL_SUCCESS));
}

}  // namespace clvet::pipelining
