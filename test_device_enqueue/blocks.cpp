// Blocks that are called and not launched.

#include "test_device_enqueue/script.hpp"

namespace clvet::device_enqueue {
namespace {

const std::vector<Choice<Script>> calls{
    {"variable",
     {R"(
  $PARENT {
    uint (^scale)(uint, uchar) = ^uint(uint value, uchar step) { return value * x + step; };
    out[0] = scale(3, 1);
    out[1] = scale(scale(5, 2), 255);
  })",
      [](uint32_t x) {
        return Words{3 * x + 1, (5 * x + 2) * x + 255};
      }}},
    {"nested",
     {R"(
  $PARENT {
    uint (^outer)(uint) = ^(uint a) {
      uint (^middle)(uint) = ^(uint b) { return ^(uint c) { return x + 100 * a + 10 * b + c; }(b + 1); };
      return middle(a + 1) ^ middle(7);
    };
    out[0] = outer(1);
  })",
      [](uint32_t x) { return Words{(x + 123) ^ (x + 178)}; }}},
    {"program_scope",
     {R"(
  uint (^const $triple)(uint) = ^(uint value) { return 3 * value; };
  uint (^const $twice)(uint) = ^(uint value) { return $triple($triple(value) + 1); };
  $PARENT {
    out[0] = $triple(x);
    out[1] = ^{ return $twice(x); }();
  })",
      [](uint32_t x) {
        return Words{3 * x, 9 * x + 3};
      }}},
    {"typedef",
     {R"(
  typedef uint (^$operation)(uint, uint);
  $PARENT {
    const $operation add = ^(uint a, uint b) { return a + b + x; }, take = ^(uint a, uint b) { return a - b - x; };
    out[0] = add(7, 2);
    out[1] = take(7, 2);
  })",
      [](uint32_t x) {
        return Words{9 + x, 5 - x};
      }}},
    {"literal",
     {R"(
  $PARENT {
    ^{ out[0] = x; }();
    ^(void) { out[1] = x + 1; }();
    ^void(void) { out[2] = x + 2; }();
    out[3] = ^(uint step) { return x + step; }(3);
  })",
      [](uint32_t x) {
        return Words{x, x + 1, x + 2, x + 3};
      }}},
    {"in_parentheses",
     {R"(
  $PARENT {
    uint (^next)(void) = ^{ return x + 1; };
    *out = (next)();
  })",
      [](uint32_t x) { return Words{x + 1}; }},
     {},
     Tier::standard,
     {.alone = true}},
    {"return_type",
     {R"(
  $PARENT {
    out[0] = sizeof(^{ return (ushort)x; }());
    out[1] = ^uchar(void) { return x | 0x100; }();
    out[2] = ^{ return (char)(x | 0x80); }();
    out[3] = ^{ return (uint2)(1, x); }().y;
  })",
      [](uint32_t x) {
        return Words{2, x & 0xff, x | 0xffffff80, x};
      }}},
    {"copied_variable",
     {R"(
  $PARENT {
    uint (^first)(uint) = ^(uint step) { return x + step; };
    uint (^second)(uint) = first;
    out[0] = second(1);
    out[1] = first(2);
  })",
      [](uint32_t x) {
        return Words{x + 1, x + 2};
      }}},
    {"static_variable",
     {R"(
  $PARENT {
    static uint (^const square)(uint) = ^(uint value) { return value * value; };
    out[0] = square(x);
  })",
      [](uint32_t x) { return Words{x * x}; }}},
    {"in_function",
     {R"(
  __attribute__((noinline)) uint $apply(uint a, uint b) { return ^(uint c) { return a * c + b; }(3); }
  $PARENT {
    out[0] = $apply(x, 1);
    out[1] = ^{ return $apply(5, x); }();
  })",
      [](uint32_t x) {
        return Words{3 * x + 1, 15 + x};
      }}},
    {"control_flow",
     {R"(
  $PARENT {
    for (uint i = 0; i < 4; ++i) {
      ^{
        if (i == 1) return;
        uint sum = x;
        for (uint j = 0;; ++j) {
          if (j == 1) continue;
          if (j > i) break;
          if (j == 3) goto done;
          sum += j + 1;
        }
        sum += 100;
      done:
        out[i] = sum;
      }();
    }
  })",
      [](uint32_t x) {
        return Words{x + 101, poison_word, x + 104, x + 4};
      }}},
    {"in_each_branch",
     {R"(
  $PARENT {
    for (uint i = 0; i < 3; ++i) {
      switch ((x % 3 + i) % 3) {
        case 0: { void (^put)(void) = ^{ out[0] = i; }; put(); break; }
        case 1: { void (^put)(void) = ^{ out[1] = i + 10; }; put(); break; }
        default: { void (^put)(void) = ^{ out[2] = i + 20; }; put(); }
      }
    }
  })",
      [](uint32_t x) {
        return Words{(3 - x % 3) % 3, (4 - x % 3) % 3 + 10, (5 - x % 3) % 3 + 20};
      }}},
    {"pointer_parameters",
     {R"(
  constant uint $table[2] = {11, 13};
  $PARENT {
    local uint shared;
    uint own = x;
    shared = 7;
    ^(global uint* g, local uint* l, private uint* p, constant uint* c, uint* any) {
      *g = *l + *p + c[1];
      *l = 1;
      *any += 2;
    }(out, &shared, &own, $table, &own);
    out[1] = shared;
    out[2] = own;
  })",
      [](uint32_t x) {
        return Words{x + 20, 1, x + 2};
      }}}};

const Test call{enqueue_test("block_call", "A block is called like a function.", {"block.call"}),
                concerns(calls, 3, 3), write_script, run_without_queue};

const std::vector<Choice<Script>> captures{
    {"scalar",
     {R"(
  $PARENT {
    uint value = x;
    uint (^early)(void) = ^{ return value; };
    value += 5;
    uint (^late)(void) = ^{ return value; };
    value = 0;
    out[0] = early();
    out[1] = late();
  })",
      [](uint32_t x) {
        return Words{x, x + 5};
      }}},
    {"struct",
     {R"(
  typedef struct { uchar tag; uint words[3]; } $record;
  $PARENT {
    $record record = {9, {x, x + 1, x + 2}};
    uint (^read)(uint) = ^(uint i) { return record.words[i] + record.tag; };
    record.tag = record.words[x % 3] = 0;
    for (uint i = 0; i < 3; ++i) out[i] = read(i);
  })",
      [](uint32_t x) {
        return Words{x + 9, x + 10, x + 11};
      }}},
    {"array",
     {R"(
  $PARENT {
    uint words[2] = {1, 2};
    uint (^read)(void) = ^{ return words[1]; };
    words[1] = x;
    *out = read();
  })",
      [](uint32_t x) { return Words{x}; }}},
    {"pointer",
     {R"(
  $PARENT {
    uint words[2] = {1, 2};
    private uint* cursor = words;
    uint (^read)(void) = ^{ return *cursor; };
    *cursor++ = x;
    out[0] = read();
    out[1] = *cursor;
  })",
      [](uint32_t x) {
        return Words{x, 2};
      }}},
    {"pointers_of_each_space",
     {R"(
  constant uint $table[2] = {11, 13};
  $PARENT {
    local uint shared[2];
    uint own = 0;
    local uint* l = shared + 1;
    private uint* p = &own;
    constant uint* c = $table + x % 2;
    uint* any = x % 2 ? (uint*)shared : (uint*)(out + 3);
    ^{ *l = x; *p = *c; *any = 5; }();
    out[0] = shared[1];
    out[1] = own;
    out[2] = *any;
  })",
      [](uint32_t x) {
        return x % 2 != 0 ? Words{x, 13, 5, poison_word} : Words{x, 11, 5, 5};
      }}},
    {"in_loop",
     {R"(
  $PARENT {
    uint sum = x;
    for (uint i = 0; i < 3; ++i) {
      uint (^before)(void) = ^{ return sum + i; };
      sum *= 3;
      out[i] = before();
    }
  })",
      [](uint32_t x) {
        return Words{x, 3 * x + 1, 9 * x + 2};
      }}},
    {"through_outer_block",
     {R"(
  $PARENT {
    uint value = x;
    uint (^outer)(void) = ^{ return ^{ return value; }(); };
    value = ~x;
    out[0] = outer();
    out[1] = value;
  })",
      [](uint32_t x) {
        return Words{x, ~x};
      }}},
    {"program_scope_variable",
     {R"(
  global uint $lasting;
  $PARENT {
    $lasting = 1;
    uint (^step)(void) = ^{ return $lasting++; };
    $lasting = x;
    out[0] = step();
    out[1] = $lasting;
  })",
      [](uint32_t x) {
        return Words{x, x + 1};
      }}},
    {"static_variable",
     {R"(
  $PARENT {
    static global uint lasting[2];
    lasting[1] = 1;
    uint (^step)(void) = ^{ return lasting[1]++; };
    lasting[1] = x;
    out[0] = step();
    out[1] = lasting[1];
  })",
      [](uint32_t x) {
        return Words{x, x + 1};
      }}}};

const Test capture_time{enqueue_test("block_capture", "A block has the values from when its literal was evaluated.",
                                     {"block.capture-time"}),
                        concerns(captures, 2, 2), write_script, run_without_queue};

void write_values(KernelSource& out, Type type) {
  out.bind("T", type) << R"(
  kernel void $pass(global const $T* in, global $T* out) {
    const size_t at = 2 * get_global_id(0);
    $T held = in[at];
    $T (^choose)(char, $T) = ^$T(char wants_given, $T given) {
      if (wants_given) return given;
      return held;
    };
    held = in[at + 1];
    out[at] = choose(0, held);
    out[at + 1] = choose(1, held);
  })";
}

void run_values(Fixture& fx, Type type) {
  constexpr size_t items = 37;
  const HostArray data = fx.random(type, 2 * items);
  const Buffer out = fx.poisoned(type, data.size());
  fx.launch(fx.kernel("pass"), {{items}}, fx.upload(data), out);
  fx.expect_equal("the captured and the given values, in turn", out, data);
}

const Test values{enqueue_test("block_value", "A block captures, takes and returns a value of any type.",
                               {"block.call", "block.capture-time"}),
                  every_type_sampled() + padded_structs() + some_types() * unoptimised(), write_values, run_values};

const Test barriers{
    enqueue_test("block_barrier", "Each work-item keeps its own captures across barriers in and around a block.",
                 {"block.capture-time"}),
    variants({{.suffix = "plain"}}) + unoptimised(),
    [](KernelSource& out) {
      out << R"(
  kernel void $exchange(global const uint* in, global uint* out, local uint* tile) {
    const uint id = get_local_id(0);
    uint own = in[get_global_id(0)];
    uint (^mix)(uint) = ^(uint given) {
      tile[id] = given;
      barrier(CLK_LOCAL_MEM_FENCE);
      return 3 * tile[(id + 1) % get_local_size(0)] + own;
    };
    own = mix(own);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = mix(own);
  })";
    },
    [](Fixture& fx) {
      const Kernel kernel = fx.kernel("exchange");
      const size_t group = fx.limits(kernel).fit({37}, sizeof(cl_uint))[0];
      const Words in = fx.rng().words(3 * group);
      const Buffer out = fx.poisoned_words(in.size());
      fx.launch(kernel, {{in.size()}, {group}}, fx.upload(in), out, LocalArray{group * sizeof(cl_uint)});
      Words expected;
      for (size_t i = 0; i < in.size(); ++i) {
        const auto ahead = [&](size_t step) { return in[i - i % group + (i + step) % group]; };
        expected.push_back(9 * ahead(2) + 3 * ahead(1) + in[i]);
      }
      fx.expect_equal("the mixed values", out, expected);
    }};

}  // namespace
}  // namespace clvet::device_enqueue
