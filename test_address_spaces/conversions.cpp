// From generic pointers back to named ones, by casts and by the to_ functions.

#include "test_address_spaces/constructs.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;

/// Does the work through a named pointer. In `conversion`, `@` stands for the space.
KernelParts through_named(const std::string& conversion) {
  std::string body = "$T* const b = q;";
  for (const auto& [constant, space] :
       {std::pair{"GLOBAL", "global"}, {"LOCAL", "local"}, {"PRIVATE", "private"}}) {
    std::string named;
    for (const char c : conversion) named += c == '@' ? std::string(space) : std::string(1, c);
    // A wrong null pointer then shows as wrong data and not as a crash.
    body += concat("\n    if (p_space == ", constant, ") {\n      ", space, " $T* const a = ", named,
                   ";\n      if (a) $WORK\n    }");
  }
  return {body};
}

const Test casting{
    generic_test("generic_casting", "A pointer that is cast and cast back reaches its object.",
                 "generic.conversions"),
    constructs(
        {{"to_named", through_named("(@ $T*)p")},
         {"to_named_bytes", through_named("(@ $T*)((@ uchar*)((uchar*)p + i) - i)"), {}, standard},
         // A pointer to a wider type than bytes could be misaligned, which is undefined even if it is not used.
         {"chain",
          through_named("(@ $T*)(void*)(@ uchar*)(const volatile char*)(@ void*)(char(*)[2])p"),
          {},
          standard},
         {"through_void", {R"(
    void* const untyped = p;
    const volatile void* const qualified = q;
    $T *a = untyped, *b = ($T*)qualified;
    $WORK)"}},
         {"through_integer",
          {R"(
    volatile uintptr_t numbers[] = {(uintptr_t)(void*)p, (uintptr_t)(void*)q};
    $T *a = (void*)numbers[0], *b = (void*)numbers[1];
    $WORK)"},
          {},
          standard},
         {"to_volatile", {"volatile $T *a = p, *b = q;\n    $WORK"}, {}, standard},
         {"to_array",
          {"$T (*rows)[2] = ($T (*)[2])p;\n    $T *a = ($T*)(rows + 1) - 2, *b = q;\n    $WORK"},
          {},
          standard}}),
    write_construct, run_construct};

const Test to_named{
    generic_test("generic_to_address_space",
                 "Loads and stores reach the object through what to_global, to_local or to_private returns.",
                 "generic.to-named"),
    constructs({{"plain", through_named("to_@(p)")},
                {"inside_object", through_named("to_@(p + 3) ? to_@(p + 3) - 3 : 0"), {}, standard},
                {"of_const_void", through_named("(@ $T*)to_@((const void*)p)"), {}, standard},
                {"in_callee",
                 {through_named("$as_@(p)").body, R"(
  $NOINLINE global $T* $as_global($T* p) { return to_global(p); }
  $NOINLINE local $T* $as_local($T* p) { return to_local(p); }
  $NOINLINE private $T* $as_private($T* p) { return to_private(p); }
)"},
                 {},
                 standard},
                // The usual way to dispatch: whichever conversion succeeds first is used.
                {"first_that_succeeds", {R"(
    $T* const b = q;
    if (to_local(p)) {
      local $T* const a = to_local(p);
      $WORK
    } else if (to_global(p)) {
      global $T* const a = to_global(p);
      $WORK
    } else if (to_private(p)) {
      private $T* const a = to_private(p);
      $WORK
    })"}}}),
    write_construct, run_construct};

}  // namespace
}  // namespace clvet::address_spaces
