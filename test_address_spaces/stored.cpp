// Generic pointers that are kept somewhere before they are used.

#include "test_address_spaces/constructs.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;

const Test stored{generic_test("generic_stored", "A pointer keeps its object in a private variable of any kind.",
                               "generic.stored-pointers"),
                  constructs({{"in_struct",
                               {R"(
    $couple both = {1, q, 2, p};
    both = $swapped(both);
    $T *a = both.first, *b = both.second;
    $WORK)",
                                R"(
  typedef struct { uchar before; $T* first; ushort between; $T* second; } $couple;
  $NOINLINE $couple $swapped($couple both) { return ($couple){both.before, both.second, both.between, both.first}; }
)"}},
                              {"in_union",
                               {R"(
    union { $T* typed; void* untyped; uchar byte; } slots[2];
    slots[odd % 2].untyped = p;
    slots[0].typed = q;
    $T *a = slots[1].untyped, *b = slots[1 - odd % 2].typed;
    $WORK)"},
                               {},
                               standard},
                              {"in_array", {R"(
    $T* table[8];
    for (uint n = 0; n < 8; ++n) table[n] = n % 2 ? p + n / 2 : q + n / 2;
    $T *a = table[odd] - odd / 2, *b = table[2 * j] - j;
    $WORK)"}},
                              {"in_volatile",
                               {"$T* volatile first = p;\n    $T* volatile second = q;\n"
                                "    $T *a = first, *b = second;\n    $WORK"},
                               {},
                               standard},
                              {"behind_pointer", {"$T *a = q, *b = p;\n    $swap(&a, &b);\n    $WORK", R"(
  $NOINLINE void $swap($T** first, $T** second) {
    $T* const held = *first;
    *first = *second;
    *second = held;
  }
)"}},
                              {"as_bytes",
                               {R"(
    $T *from[] = {p, q}, *to[2];
    for (uint n = 0; n < sizeof from + three - 3; ++n) ((uchar*)to)[n] = ((uchar*)from)[n];
    $T *a = to[0], *b = to[1];
    $WORK)"},
                               {},
                               standard}}),
                  write_construct, run_construct};

const Test moved{generic_test("generic_moved", "A pointer keeps its space through arithmetic, loops and returns.",
                              "generic.stored-pointers"),
                 constructs({{"by_arithmetic", {R"(
    $T* a = p + 4;
    a += -(int)i - 1;
    a = &a[(int)i - 3];
    $T* b = q + j;
    b -= b - q;
    $WORK)"}},
                             {"by_walking",
                              {R"(
    $T *a = p, *b = q + j;
    while (a != p + 4) ++a;
    while (b > q) b--;
    a -= three + 1;
    $WORK)"},
                              {},
                              standard},
                             {"by_swapping_in_loop", {R"(
    $T *a = q, *b = p;
    for (uint n = 0; n < odd; ++n) {
      $T* const held = a;
      a = b;
      b = held;
    }
    $WORK)"}},
                             {"by_return",
                              {"$T *a = $advance(p + i, i), *b = $advance(q + j, j);\n    $WORK",
                               "\n  $NOINLINE $T* $advance($T* from, uint back) { return from - back; }\n"},
                              {},
                              standard}}),
                 write_construct, run_construct};

const Test barriers{
    generic_test("generic_across_barrier", "A pointer still reaches its work-item's object after a barrier.",
                 "generic.stored-pointers"),
    constructs({{"once", {"$T *a = p, *b = q;\n    barrier(CLK_LOCAL_MEM_FENCE);\n    $WORK"}},
                {"in_loop", {R"(
    $T *a = q, *b = p;
    for (uint n = 0; n < three; ++n) {
      $T* const held = a;
      a = b;
      barrier(CLK_LOCAL_MEM_FENCE);
      b = held;
    }
    $WORK)"}},
                {"in_branch",
                 {R"(
    $T *a = q, *b = q;
    if (three == 3) {
      barrier(CLK_GLOBAL_MEM_FENCE);
      a = p;
    }
    $WORK)"},
                 {},
                 standard},
                {"in_callee",
                 {"$wait(p, q, $PASS);", R"(
  $NOINLINE void $wait($T* a, $T* b, $REST) {
    barrier(CLK_LOCAL_MEM_FENCE);
    $WORK
    barrier(CLK_LOCAL_MEM_FENCE);
  }
)"},
                 {},
                 standard},
                // A compiler that moves private arrays at a barrier cannot see the addresses in this one.
                {"in_array",
                 {R"(
    $T* volatile table[] = {q, p};
    barrier(CLK_LOCAL_MEM_FENCE);
    $T *a = table[odd % 2], *b = table[0];
    $WORK
    barrier(CLK_LOCAL_MEM_FENCE);)"},
                 {},
                 standard}}),
    write_construct, run_construct};

/// Two pointers of up to 16 bytes for each work-item.
constexpr size_t storage_bytes = 32;

/// `space` is that of the memory that holds the pointers.
KernelParts kept_in(const std::string& space) {
  return {concat("$T* volatile ", space, "* const mine = ($T* ", space, "*)storage + 2 * ",
                 space == "global" ? "id" : "get_local_id(0)", R"(;
    mine[0] = p;
    mine[1] = q;
    $T *a = mine[0], *b = mine[1];
    $WORK)"),
          "", concat(", ", space, " uint4* storage")};
}

void run_kept(Fixture& fx, bool is_global, Origin origin) {
  const Kernel kernel = fx.kernel("access");
  const Shape shape = usual_shape(fx, kernel, 2 * storage_bytes);
  check_construct(fx, kernel, word(), origin, shape, [&](size_t items) -> std::vector<KernelArg> {
    if (is_global) return {fx.poisoned(type_named("uchar"), items * storage_bytes)};
    return {LocalArray{shape.group[0] * storage_bytes}};
  });
}

const Test kept{
    generic_test("generic_kept", "A pointer that its work-item keeps in shared memory still reaches its object.",
                 "generic.stored-pointers"),
    separate_concerns(choices<bool>({{"in_global_memory", true}, {"in_local_memory", false}})) *
        (every_origin() + per_item() * unoptimised()),
    [](KernelSource& out, bool is_global, Origin origin) {
      write_construct(out, kept_in(is_global ? "global" : "local"), word(), origin);
    },
    run_kept};

}  // namespace
}  // namespace clvet::address_spaces
