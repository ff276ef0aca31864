// What a kernel can learn about a generic pointer. Each case lists conditions that must hold in every work-item.

#include "test_address_spaces/pointer_kernel.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;

struct Conditions {
  std::vector<std::string> expressions;
  std::string setup{};
  std::string helpers{};
};

void write_conditions(KernelSource& out, const Conditions& conditions, Origin origin) {
  std::string body = conditions.setup;
  for (size_t n = 0; n < conditions.expressions.size(); ++n)
    body += concat("\n    out[", n, " * get_global_size(0) + id] = ", conditions.expressions[n], ';');
  write_pointer_kernel(out, word_layout(), origin, {body, conditions.helpers});
}

/// `in` is a null pointer, as the host may make any buffer argument.
void run_conditions(Fixture& fx, const Conditions& conditions, Origin origin) {
  for_each_launch(fx, fx.kernel("access"), word_layout(), origin, [&](const PointerLaunch& launch) {
    const size_t items = launch.items.size();
    const HostArray arrays = fx.random(word(), launch.elements);
    const Buffer out = fx.poisoned_words(items * conditions.expressions.size());
    const Buffer after = launch.enqueue(arrays, {nullptr, out});
    const HostView truths = fx.download(out);
    for (size_t n = 0; n < conditions.expressions.size(); ++n) {
      std::string shown = conditions.expressions[n];
      std::erase(shown, '$');
      fx.expect_equal(shown, truths.slice(n * items, items), Words(items, 1));
    }
    fx.expect_equal("the memory that was pointed to", after, arrays);
  });
}

Axis<Conditions, Origin> from_everywhere(const std::vector<Choice<Conditions>>& list) {
  return separate_concerns(choices(list)) * (every_origin() + per_item() * unoptimised());
}

// Pointers into different spaces are never compared, since that is undefined.
const Test compare{
    generic_test("generic_compare_pointers", "Pointers into one object compare and subtract as their indices do.",
                 "generic.null-and-compare"),
    from_everywhere({{"with_named",
                      {{"p_space != GLOBAL || (p + i == in_global + j) == (i == j)",
                        "p_space != LOCAL || (in_local + i == p + j) == (i == j)",
                        "p_space != PRIVATE || (p + i != in_private + j) == (i != j)",
                        "p_space != GLOBAL || (in_global + i < p + j) == (i < j)",
                        "p_space != LOCAL || (p + i >= in_local + j) == (i >= j)",
                        "p_space != PRIVATE || (in_private + i > p + j) == (i > j)"}}},
                     {"with_generic",
                      {{"p_space != q_space || $same(p + i, q + j) == (i == j)",
                        "p_space != q_space || $before(p + i, q + j) == (i < j)",
                        "p_space != q_space || $gap(p + i, q + j) == (int)i - (int)j", "$before(p + i, p + 4)",
                        "!$same(p, (uchar*)p + 1)"},
                       "",
                       R"(
  $NOINLINE bool $same(const void* a, const void* b) { return a == b; }
  $NOINLINE bool $before(const $T* a, const $T* b) { return a < b; }
  $NOINLINE ptrdiff_t $gap(const $T* a, const $T* b) { return a - b; }
)"}}}),
    write_conditions, run_conditions};

/// A null pointer of a named space, which the compiler cannot tell from a real one.
Conditions null_from(const std::string& space) {
  return {
      {"converted == NULL", "!converted", "converted == named", "converted == (void*)0", "converted != p",
       "$is_null(named)", concat('(', space, " uint*)converted == 0"), concat("to_", space, "(converted) == 0")},
      concat(space, " $T* const named = three == 3 ? 0 : in_", space, ";\n    $T* volatile converted = named;"),
      "\n  $NOINLINE bool $is_null(const void* pointer) { return pointer == NULL; }\n"};
}

const Test null{
    generic_test("generic_null", "A null pointer stays null through conversions, and no other becomes null.",
                 "generic.null-and-compare"),
    separate_concerns(choices<Conditions>(
        {{"from_global", null_from("global")},
         {"from_local", null_from("local")},
         {"from_private", null_from("private")},
         {"from_argument",
          {{"converted == NULL", "to_global(converted) == 0"}, "const $T* volatile converted = in;"}},
         {"from_constant_zero",
          {{"(global uint*)none == 0", "(local uint*)none == 0", "(private uint*)none == 0", "to_global(none) == 0",
            "to_local(none) == 0", "to_private(none) == 0", "none == (uint*)(local uint*)0",
            "none == (uint*)(private uint*)0", "rest[odd] == NULL"},
           "$T* volatile none = NULL;\n    $T* rest[6] = {p};"}}})) *
            per_item() * (once() + unoptimised()) +
        // The first local or private object may well lie at address 0 of its space.
        from_everywhere({{"is_no_object",
                          {{"p != NULL", "!!q", "(bool)kept", "p_space != LOCAL || (local uint*)kept != 0",
                            "p_space != PRIVATE || (private uint*)kept != 0"},
                           "$T* volatile kept = p;"}}}),
    write_conditions, run_conditions};

const std::string fence_helper =
    "\n  $NOINLINE cl_mem_fence_flags $fence_of(const void* pointer) { return get_fence(pointer); }\n";

Conditions fence_has(const std::string& space) {
  const std::string flag = concat(" & CLK_", space, "_MEM_FENCE) != 0");
  return {{concat("p_space != ", space, " || (get_fence(p + i)", flag),
           concat("q_space != ", space, " || ($fence_of(q)", flag)},
          "",
          fence_helper};
}

Axis<Origin> origins_with(Origin known) {
  return per_item() * (once() + unoptimised()) +
         choices<Origin>({{"known", known}, {"per_launch", Origin::per_launch}}) * from_tier(standard);
}

const Test fence{
    generic_test("generic_get_fence", "get_fence gives flags that cover the pointer's object.",
                 "generic.get-fence"),
    separate_concerns(choices<Conditions>({{"global_flag", fence_has("GLOBAL")}})) * origins_with(Origin::global) +
        separate_concerns(choices<Conditions>({{"local_flag", fence_has("LOCAL")}})) * origins_with(Origin::local) +
        from_everywhere({{"valid_flags",
                          {{"(get_fence(p) & ~valid) == 0", "($fence_of(q + j) & ~valid) == 0"},
                           "const uint valid = CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE;",
                           fence_helper}}}),
    write_conditions, run_conditions};

const Test other_space{
    generic_test("generic_to_other_space", "The to_ functions give NULL for an object of another space.",
                 "generic.to-other-space"),
    separate_concerns(choices<Conditions>({{"global", {{"p_space == GLOBAL || to_global(p) == 0"}}},
                                           {"local", {{"p_space == LOCAL || to_local(p) == 0"}}},
                                           {"private", {{"p_space == PRIVATE || to_private(p) == 0"}}}})) *
        per_item() * from_tier(standard),
    write_conditions, run_conditions};

}  // namespace
}  // namespace clvet::address_spaces
