#include "test_programs/callback_record.hpp"

#include <list>

namespace clvet::programs {
namespace {

CLVET_HOST_FUNCTION(
    void, await_call, (struct CallRecord * record) {
      while (__atomic_load_n(&record->calls, __ATOMIC_SEQ_CST) == 0) usleep(200);
    });

void leave_a_moment(const Workbench& bench) {
  constexpr unsigned microseconds = 5000;
  bench.calls().journal().write(formatted("usleep({});", microseconds));
  usleep(microseconds);
}

void expect_calls(Fixture& fx, const std::string& what, const std::vector<Record>& records, cl_uint count) {
  for (const Record& record : records) {
    const Traced<cl_uint> calls(__atomic_load_n(&record.value->calls, __ATOMIC_SEQ_CST), record.text + "->calls");
    fx.expect_value(what, calls, count);
  }
}

}  // namespace

std::vector<Record> new_records(const Workbench& bench, size_t count) {
  static auto* const all = new std::list<CallRecord>;
  Journal& journal = bench.calls().journal();
  define_in_reproducer(journal, CallRecord_in_c);
  traced(bench, note_call_in_c);
  std::vector<Record> records;
  while (records.size() < count) {
    const Record& record = records.emplace_back(&all->emplace_back(), journal.new_name("record"));
    record.value->first_of_series = records[0].value;
    record.value->device = bench.device_id().value;
    journal.write(formatted("struct CallRecord* {0} = calloc(1, sizeof *{0});", record.text));
    journal.write(formatted("{0}->first_of_series = {1}, {0}->device = {2};", record.text, records[0].text,
                            bench.device_id().text));
  }
  return records;
}

void expect_no_calls(Fixture& fx, const std::vector<Record>& records) {
  leave_a_moment(fx);
  expect_calls(fx, "the number of calls while the object is alive", records, 0);
}

void expect_one_call_each(Fixture& fx, const std::vector<Record>& records, const Traced<void*>& object) {
  for (const Record& record : records) {
    fx.calls().journal().write(formatted("{}({});", traced(fx, await_call_in_c).text, record.text));
    await_call(record.value);
  }
  leave_a_moment(fx);
  expect_calls(fx, "the number of calls of one callback", records, 1);
  for (const Record& record : records)
    fx.expect_value("the callback's object", Traced(record.value->object, record.text + "->object"), object);
}

void expect_calls_in_reverse(Fixture& fx, const std::vector<Record>& records, const Traced<void*>& object) {
  expect_one_call_each(fx, records, object);
  for (size_t i = 0; i < records.size(); ++i) {
    fx.expect_value(formatted("the turn of callback {}", i),
                    Traced(records[i].value->turn, records[i].text + "->turn"), records.size() - 1 - i);
  }
}

}  // namespace clvet::programs
