// Programs that must not build.

#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

Misuse in_kernel(const std::string& wrong, const std::string& right) {
  return {
      "typedef int (^$getter)(void);\n"
      "kernel void $k(global int* out) {\n"
      "  int n = *out;\n  const $getter one = ^{ return 1; };\n$PART\n  *out = n + one();\n}",
      wrong, right};
}

Misuse beside_kernel(const std::string& wrong, const std::string& right) {
  return {"typedef int (^$getter)(void);\n$PART\nkernel void $k(global int* out) { *out = 1; }", wrong, right};
}

/// A refused build costs as much as a batch of kernels, so the quick tier has only the first.
Axis<Misuse> misuses(std::vector<Choice<Misuse>> list) {
  for (size_t n = 1; n < list.size(); ++n) list[n].tier = Tier::standard;
  return separate_concerns(choices(list));
}

const Test reject{
    enqueue_test("block_reject", "The restrictions on blocks are enforced.", {"block.reject"}),
    misuses(
        {{"reassigned", in_kernel("$getter b = ^{ return 2; }; b = one; n = b();", "$getter b = one; n = b();")},
         {"uninitialised", in_kernel("$getter b;", "$getter b = one;")},
         {"extern", beside_kernel("extern const $getter $b;", "const $getter $b = ^{ return 1; };")},
         {"array", in_kernel("$getter b[2] = {one, one};", "int b[2] = {one(), one()};")},
         {"pointer", in_kernel("const $getter* b = 0;", "const int* b = 0;")},
         {"address", in_kernel("(void)&one;", "(void)&n;")},
         {"dereference", in_kernel("n = (*one)();", "n = one();")},
         {"struct_member", beside_kernel("struct $s { $getter b; };", "struct $s { int b; };")},
         {"union_member", beside_kernel("union $u { $getter b; };", "union $u { int b; };")},
         {"returned", beside_kernel("$getter $f(void) { return ^{ return 1; }; }",
                                    "int $f(void) { return ^{ return 1; }(); }")},
         {"variadic", in_kernel("int (^b)(int, ...) = ^(int a, ...) { return a; };",
                                "int (^b)(int) = ^(int a) { return a; };")},
         {"block_storage",
          in_kernel("__block int m = n; n = ^{ return m; }();", "int m = n; n = ^{ return m; }();")},
         {"conditional", in_kernel("n = (n ? one : ^{ return 2; })();", "if (n) n = one();")},
         {"captured_block", in_kernel("n = ^{ return one(); }();", "n = ^{ return n; }();")},
         {"assigned_capture", in_kernel("^{ n = 2; }();", "^{ *out = n; }();")}}),
    write_misuse, expect_rejected};

}  // namespace
}  // namespace clvet::device_enqueue
