// Programs that must not build.

#include "harness/clvet.hpp"

namespace clvet::async_copy {
namespace {

Misuse copy_between(const std::string& ends) {
  return {R"(
  typedef struct { int a, b; } $pair;
  kernel void $k(global int* memory, local int* tile, constant int* table, global $pair* pairs, local $pair* local_pairs) {
    int own[4] = {0};
    event_t copied = async_work_group_copy(
$PART
        , 4, 0);
    wait_group_events(1, &copied);
  })",
          ends, "tile, memory"};
}

const Test overloads{
    {.name = "async_reject_copy",
     .summary = "There is no copy within one address space, with private or constant memory, or of structs.",
     .rules = {"async.reject-bad-overload"}},
    choices<Misuse>({{"global_to_global", copy_between("memory + 4, memory")},
                     {"local_to_local", copy_between("tile + 4, tile")},
                     {"global_to_private", copy_between("own, memory")},
                     {"private_to_local", copy_between("tile, own")},
                     {"constant_to_local", copy_between("tile, table")},
                     {"structs", copy_between("local_pairs, pairs")}}),
    write_misuse,
    expect_rejected};

Misuse in_kernel(const std::string& wrong, const std::string& right) {
  return {"kernel void $k(global int* data) {\n$PART\n}", wrong, right};
}

Misuse beside_kernel(const std::string& wrong, const std::string& right) {
  return {"$PART\nkernel void $k(global int* data) { *data = 0; }", wrong, right};
}

const Test events{
    {.name = "async_reject_event",
     .summary = "An event_t is a private variable or a helper's parameter, and nothing else.",
     .rules = {"async.reject-event-misuse"}},
    choices<Misuse>(
        {{"as_kernel_parameter", beside_kernel("kernel void $f(event_t e) {}", "void $f(event_t e) {}")},
         {"at_program_scope", beside_kernel("constant event_t $e = 0;", "constant int $e = 0;")},
         {"in_struct", beside_kernel("struct $s { event_t member; };", "struct $s { int member; };")},
         {"in_union", beside_kernel("union $u { event_t member; };", "union $u { int member; };")},
         {"in_local_memory", in_kernel("local event_t e;", "private event_t e;")}}),
    write_misuse,
    expect_rejected};

}  // namespace
}  // namespace clvet::async_copy
