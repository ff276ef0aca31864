// One unqualified pointer, or one function, serves all three spaces.

#include "test_address_spaces/constructs.hpp"
#include "test_address_spaces/units.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;

const KernelParts direct{"$T *a = p, *b = q;\n    $WORK"};
const KernelParts called{"$work(p, q, $PASS);"};

const Test types{generic_test("generic_variable_gentype",
                              "Loads and stores of every type through generic pointers reach the right bytes.",
                              "generic.default-pointee"),
                 choices<KernelParts>({{"", direct}}) *
                         ((every_type_sampled() + padded_structs()) * per_item() + some_types() * other_origins() +
                          some_types() * per_item() * unoptimised()) +
                     separate_concerns(choices<KernelParts>({{"callee", called, {}, standard}})) *
                         (some_types() + padded_structs()) * per_item(),
                 write_construct, run_construct};

/// More pointers than any calling convention has registers for.
KernelParts many_parameters() {
  constexpr size_t count = 40;
  std::string parameters;
  std::string arguments;
  std::string choice;
  for (size_t n = 0; n < count; ++n) {
    parameters += concat("$T* p", n, ", ");
    arguments += n == 17 ? "p, " : n == count - 1 ? "q, " : n % 2 == 0 ? "in_local + 1, " : "in_private + 2, ";
    choice +=
        concat("\n    if (14 + three == ", n, ") a = p", n, ";\n    if (13 * three == ", n, ") b = p", n, ';');
  }
  return {concat("$pick(", arguments, "three, $PASS);"),
          concat("\n  $NOINLINE void $pick(", parameters, "uint three, $REST) {\n    $T *a = p0, *b = p0;", choice,
                 "\n    $WORK\n  }\n")};
}

const Test callees{
    generic_test("generic_callee", "A function takes pointers into any space.", "generic.default-pointee"),
    constructs({{"inlined", {"$inner(p, q, $PASS);", "\n  static inline void $inner($T* a, $T* b, $REST) $WORK\n"}},
                {"not_inlined", called},
                {"nested",
                 {"$outer(q + 1, p + 2, $PASS);", R"(
  void $middle($T* a, $T* b, $REST) { $work(a - 2, b, $PASS); }
  $NOINLINE void $outer($T* b, $T* a, $REST) { $middle(a, b - 1, $PASS); }
)"},
                 {},
                 standard},
                // A compiler that clones a function for each space must keep the calls apart.
                {"called_with_each_space", {R"(
    if (p_space == GLOBAL) $work(in_global, q, $PASS);
    else if (p_space == LOCAL) $work(in_local, q, $PASS);
    else $work(in_private, q, $PASS);)"}},
                {"with_own_table", {"$look_up(p, q, odd, $PASS);", R"(
  $NOINLINE void $look_up($T* p, $T* q, uint odd, $REST) {
    $T* const table[] = {q, p, q + 1, p + 1, q + 2, p + 2};
    $T *a = table[odd] - odd / 2, *b = table[odd - 1] - odd / 2;
    $WORK
  }
)"}},
                {"many_parameters", many_parameters(), {}, standard}}),
    write_construct, run_construct};

const Test choosing{
    generic_test("generic_chosen", "Control flow decides which space a pointer has.", "generic.default-pointee"),
    constructs({{"by_switch", {R"(
    $T *a, *b = q;
    switch (p_space) {
      case GLOBAL: a = in_global; break;
      case LOCAL: a = in_local; break;
      default: a = in_private;
    }
    $WORK)"}},
                {"by_ternary_with_named",
                 {R"(
    $T* a = p_space == LOCAL ? in_local : p;
    $T* b = q_space != GLOBAL ? q : in_global;
    $WORK)"},
                 {},
                 standard},
                {"by_table", {R"(
    $T* const table[] = {in_global, in_local, in_private};
    $T *a = table[p_space], *b = table[q_space];
    $WORK)"}},
                {"by_loop_exit",
                 {R"(
    $T *a = in_global, *b = q, *next = in_local;
    for (uint n = 0; n < three; ++n) {
      if (n == p_space) break;
      a = next;
      next = in_private;
    }
    $WORK)"},
                 {},
                 standard},
                {"by_callee",
                 {"$T *a = $choose(p_space, in_global, in_local, in_private), *b = q;\n    $WORK", R"(
  $NOINLINE $T* $choose(uint space, global $T* first, local $T* second, private $T* third) {
    if (space == 0) return first;
    if (space == 1) return second;
    return third;
  }
)"},
                 {},
                 standard}}),
    write_construct, run_construct};

const KernelParts around_barrier{R"(
    $T *a = p + i, *b = q + j;
    barrier(CLK_LOCAL_MEM_FENCE);
    a -= i;
    b -= j;
    $WORK
    barrier(CLK_GLOBAL_MEM_FENCE);)"};

const Test shapes{
    generic_test("generic_in_group", "Each work-item's pointers reach its own memory in any shape of group.",
                 "generic.default-pointee"),
    choices<Shape>({{"of_one", {{1}, {19}}, {}, standard},
                    {"largest", {{8192}, {2}}},
                    {"2d", {{16, 5}, {2, 3}}, {}, standard},
                    {"3d_with_offset", {{3, 4, 5}, {2, 1, 2}, {7, 1, 300}}, {}, standard},
                    {"column", {{1, 33}, {2, 2}}, {}, standard},
                    {"many", {{64}, {300}}, {}, standard},
                    {"remainder", {{16, 3}, {3, 2}, {}, {0, 1}}, {Feature::non_uniform_groups}, standard}}),
    [](KernelSource& out) { write_construct(out, around_barrier, word(), Origin::per_item); },
    [](Fixture& fx, const Shape& shape) {
      check_construct(fx, fx.kernel("access"), word(), Origin::per_item, shape);
    }};

void write_units(KernelSource& out) {
  write_construct(out, {"$outside(p, q, $PASS);", R"(
  void $outside($T* a, $T* b, $REST);
  #if UNIT != 1
  void $outside($T* a, $T* b, $REST) $WORK
  #endif
  #if UNIT != 2
)"},
                  word(), Origin::per_item);
  out << "\n#endif\n";
}

const Test linked{
    generic_test("generic_library_function", "A function that was compiled apart takes pointers into any space.",
                 "generic.default-pointee"),
    linkings(), write_units, [](Fixture& fx, const Linking& linking) {
      const Program program = link_units(fx, compile_units(fx, linking));
      check_construct(fx, kernel_in(fx, program, "access"), word(), Origin::per_item);
    }};

const Test reloaded{
    generic_test("generic_from_binary", "Generic pointers work in a program made from a binary.",
                 "generic.default-pointee"),
    choices<KernelParts>({{"", called, {}, standard, {.from_binary = true}}}) * just_int() * every_origin(),
    write_construct, run_construct};

}  // namespace
}  // namespace clvet::address_spaces
