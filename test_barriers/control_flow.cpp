// Every control-flow construct of OpenCL C, around and between barriers.

#include "harness/language/interpreted_kernel.hpp"

namespace clvet::barriers {
namespace {

/// `SWAP` in the statements passes `x` on to another work-item, through two barriers.
language::InterpretedKernel around(const std::string& statements, const std::string& helpers = "",
                                   Extent group = {16}) {
  const auto program = [=] {
    std::string source = helpers + R"(
      kernel void $k(global const uint* in, global uint* out, local uint* tile, uint k2, uint k3, uint k64) {
        uint id = get_local_id(1) * get_local_size(0) + get_local_id(0);
        uint n = get_local_size(0) * get_local_size(1);
        uint group = get_group_id(0);
        uint x = in[group * n + id];)" +
                         statements + "out[group * n + id] = x; }";
    for (size_t at = source.find("SWAP"); at != std::string::npos; at = source.find("SWAP")) {
      source.replace(at, 4,
                     "tile[id] = x; barrier(CLK_LOCAL_MEM_FENCE); x = x * 3 + tile[(id + 1) % n]; "
                     "barrier(CLK_LOCAL_MEM_FENCE)");
    }
    return language::parse(source);
  };
  return {program, std::move(group), 3};
}

Axis<language::InterpretedKernel> shapes(
    const std::vector<std::pair<const char*, language::InterpretedKernel>>& list) {
  std::vector<Choice<language::InterpretedKernel>> named;
  for (const auto& [name, subject] : list)
    named.push_back({name, subject, {}, named.size() % 3 == 0 ? Tier::quick : Tier::standard});
  return language::in_every_build(separate_concerns(choices(named)));
}

const Test branches{
    {.name = "barrier_branch",
     .summary = "Barriers work in branches that a whole group takes.",
     .rules = {"barrier.conditional", "barrier.per-group-paths"}},
    shapes({{"if", around("if (group != 1) { SWAP; }")},
            {"else", around("if (group == 0) { SWAP; x += 1; } else { x ^= 5; SWAP; SWAP; }")},
            {"nested",
             around("if (k2 == 2) { if (group > 0) { SWAP; if (group == 2) { SWAP; } } else { x += id; } SWAP; }")},
            {"on_shared_value", around("tile[id] = x; barrier(CLK_LOCAL_MEM_FENCE); uint vote = tile[n - 1] % 2; "
                                       "barrier(CLK_LOCAL_MEM_FENCE);"
                                       "if (vote == 0) { SWAP; } else { x += 7; }")},
            {"on_id_true_for_all", around("if (id < k64) { SWAP; } x += id;")},
            {"switch", around("switch (group) { case 0: SWAP; break; case 1: x += id; default: SWAP; x ^= 9; }")},
            {"goto", around("if (group == 1) goto later; SWAP; if (group == 2) goto done; later: SWAP; done: ;")},
            {"group_returns", around("SWAP; if (group == 1) return; SWAP;")}}),
    language::write_interpreted,
    language::run_interpreted};

const Test loops{
    {.name = "barrier_loop",
     .summary = "Barriers work in loops that a whole group runs equally often.",
     .rules = {"barrier.loop", "barrier.per-group-paths"}},
    shapes(
        {{"for", around("for (uint i = 0; i < group * k2; ++i) { SWAP; x += i; }")},
         {"while", around("uint step = n; while (step > 1) { step /= 2; SWAP; x += step; }")},
         {"do", around("uint i = 0; do { SWAP; ++i; } while (i < group + 1);")},
         {"break", around("for (uint i = 0; i < k64; ++i) { SWAP; if (i == group) break; SWAP; }")},
         {"continue", around("for (uint i = 0; i < k3; ++i) { x += i; if (i == group) continue; SWAP; }")},
         {"return", around("uint i = 0; while (1) { SWAP; out[group * n + id] = x; if (i > group) return; ++i; }")},
         {"goto_out", around("for (uint i = 0; i < k3; ++i) { for (uint j = 0; j < k2; ++j) { SWAP; if (i + j > "
                             "group) goto done; } } done: ;")},
         {"goto_back", around("uint i = 0; again: SWAP; ++i; if (i < k2 + group) goto again;")},
         {"nested",
          around("for (uint i = 0; i < k3; ++i) { for (uint j = 0; j < i + group; ++j) { SWAP; } x += i; }")},
         {"nested_conditional",
          around("for (uint i = 0; i < k3; ++i) { for (uint j = 0; j < k2; ++j) { if (j == i) { SWAP; } x += j; }"
                 "if (i != group) { SWAP; } }")},
         {"switch", around("for (uint i = 0; i < k3; ++i) { switch ((i + group) % 3) { case 0: continue; case 1: "
                           "SWAP; default: x += id; } SWAP; }")},
         {"guarded_2d",
          around("uint col = get_local_id(0); uint row = get_local_id(1); if (col < k3 && row < k2) x += 1;"
                 "for (uint i = 0; i < k3; ++i) { SWAP; if (col < k3 && row < k2) x += i; }"
                 "if (col < k3 && row < k2) x ^= 255;",
                 "", {5, 4})}}),
    language::write_interpreted,
    language::run_interpreted};

const Test divergence{
    {.name = "barrier_divergent",
     .summary = "Work-items go their own ways between barriers.",
     .rules = {"barrier.per-group-paths"}},
    shapes({{"if", around("SWAP; if (x % 2 == 0) { x += 1; } else if (id < k3) { x *= 5; } SWAP;")},
            {"loop", around("SWAP; for (uint i = 0; i < id % 5; ++i) x = x * 7 + i; SWAP;")},
            {"loop_exits",
             around("for (uint round = 0; round < k2; ++round) { SWAP;"
                    "for (uint i = 0; i < 6; ++i) { if (i == id % 4) continue; if (i > x % 6) break; x += i; } }")},
            {"switch",
             around("SWAP; switch (id % 4) { case 0: x += 1; case 1: x *= 3; break; case 3: x = id; } SWAP;")},
            {"goto",
             around("SWAP; if (id % 3 == 0) goto joined; x *= 9; if (id > k3) goto joined; x += 4; joined: SWAP;")},
            {"return_after_last", around("SWAP; if (id % 2 == 1) return;")},
            {"first_item_only",
             around("for (uint i = 0; i < k3; ++i) { tile[id] = x; barrier(CLK_LOCAL_MEM_FENCE);"
                    "if (id == 0) { for (uint j = 1; j < n; ++j) tile[0] += tile[j]; }"
                    "barrier(CLK_LOCAL_MEM_FENCE); x ^= tile[0]; barrier(CLK_LOCAL_MEM_FENCE); }")}}),
    language::write_interpreted,
    language::run_interpreted};

const Test untaken{
    {.name = "barrier_never",
     .summary = "Exits and barriers that are present but never taken change nothing.",
     .rules = {"barrier.per-group-paths"}},
    shapes(
        {{"return", around("SWAP; if (id < k3) { if (id >= k64) return; x += 1; } SWAP;")},
         {"return_in_loop",
          around("SWAP; for (uint i = 0; i < id % 3; ++i) { if (i >= k64) return; x += 2; } SWAP;")},
         {"break",
          around("for (uint i = 0; i < k3; ++i) { if (id < k2) { if (id >= k64) break; x += 1; } SWAP; }")},
         {"continue",
          around("for (uint i = 0; i < k3; ++i) { if (id < k2) { if (id >= k64) continue; x += 1; } SWAP; }")},
         {"goto", around("SWAP; if (id % 2 == 0) { if (id >= k64) goto done; x += 1; } SWAP; done: ;")},
         {"barrier_in_if",
          around("SWAP; if (id < k3) { x += 1; if (id >= k64) barrier(CLK_LOCAL_MEM_FENCE); x *= 3; } SWAP;")},
         {"barrier_in_loop",
          around(
              "uint i = 0; while (i < id % 4) { x += i; if (k2 > 5) barrier(CLK_LOCAL_MEM_FENCE); ++i; } SWAP;")},
         {"barrier_in_switch",
          around("switch (id % 3) { case 0: x += 1; break; case 1: x *= 5; break; case 2: break;"
                 "default: barrier(CLK_LOCAL_MEM_FENCE); } switch (id % k2) { case 1: x += 3; break; case 2: SWAP; "
                 "}")},
         {"barrier_in_empty_loop",
          around("if (id % 2 == 0) { for (uint i = k3; i < k2; ++i) { SWAP; } x += 1; } SWAP;")}}),
    language::write_interpreted,
    language::run_interpreted};

constexpr const char* helpers = R"(
  uint $pass(local uint* tile, uint x, uint id, uint n) { SWAP; return x; }
  uint $maybe(local uint* tile, uint x, uint id, uint n, uint skips) { if (skips != 0) return x + 1; return $pass(tile, x, id, n); }
  void $meet() { barrier(CLK_LOCAL_MEM_FENCE); })";

const Test calls{
    {.name = "barrier_helper",
     .summary = "Barriers work in helpers, wherever those are called.",
     .rules = {"barrier.in-callee", "barrier.conditional"}},
    shapes({{"between_id_tests",
             around("if (id == 0) tile[0] = x; $meet(); if (id == 0) x += 1; x += tile[0];", helpers)},
            {"twice", around("uint y = $pass(tile, x, id, n); uint z = $pass(tile, y + id, id, n); x = x * y + z;",
                             helpers)},
            {"nested_with_return",
             around("x = $maybe(tile, x, id, n, group % 2); x = $maybe(tile, x, id, n, group / 2);", helpers)},
            {"in_loop_condition",
             around("for (uint i = 0; ($pass(tile, x, id, n) | 1) != 0 && i < k2; ++i) x += tile[id];", helpers)},
            {"in_short_circuit", around("if (group == 0 || $pass(tile, x, id, n) % 2 == 0) x += 1;", helpers)},
            {"in_conditional_operator",
             around("x = group == 1 ? $pass(tile, x, id, n) : $pass(tile, id, id, n) + 1;", helpers)}}),
    language::write_interpreted,
    language::run_interpreted};

const Test live{
    {.name = "barrier_live",
     .summary = "Every kind of private value survives a barrier.",
     .rules = {"barrier.in-callee"}},
    shapes(
        {{"local_load", around("tile[id] = x; barrier(CLK_LOCAL_MEM_FENCE); uint left = tile[(id + n - 1) % n]; "
                               "uint first = tile[0];"
                               "barrier(CLK_LOCAL_MEM_FENCE); tile[id] = left + first; "
                               "barrier(CLK_LOCAL_MEM_FENCE); x = tile[id];")},
         {"global_load", around("out[group * n + id] = x; barrier(CLK_GLOBAL_MEM_FENCE); x = out[group * n + n - 1 "
                                "- id]; barrier(CLK_GLOBAL_MEM_FENCE);")},
         {"condition", around("bool odd = x % 2 == 1; SWAP; if (odd) x += 1;")},
         {"narrow", around("uchar a = x; ushort b = x >> 4; SWAP; x += (uint)a * b;")},
         {"array", around("uint a[4] = {x, id, 2, group}; a[id % 4] += 1; SWAP; x += a[x % 4];")},
         {"struct", around("$record r = {x, id, x >> 8}; SWAP; r.b += x; SWAP; x += r.a + r.b + r.c;")},
         {"vector", around("uint4 v = {x, id, 1, group}; SWAP; v *= x; SWAP; x += v.s0 + v.s1 + v.s3;")},
         {"float", around("float f = (float)(x % 100); for (uint i = 0; i < k3; ++i) { SWAP; f = f * 2 + (float)(x "
                          "% 8); } x += (uint)f;")},
         {"volatile", around("volatile uint v = x; SWAP; v += id; SWAP; x += v;")},
         {"private_pointer",
          around("uint a = x; uint b = id; uint* p = x % 2 == 0 ? &a : &b; SWAP; *p += x; SWAP; x += a * 3 + b;")},
         {"local_pointer", around("local uint* p = &tile[x % n]; SWAP; x += *p;")},
         {"global_pointer", around("global const uint* p = &in[x % 256]; SWAP; x += *p;")},
         {"set_in_one_branch", around("uint v; if (id % 2 == 0) v = x; SWAP; if (id % 2 == 0) x += v;")},
         {"uniform_then_varying",
          around("uint v = k2; for (uint i = 0; i < k3; ++i) { SWAP; x += v; if (id == i) v = x; }")},
         {"swapped_in_loop", around("uint a = id; uint b = x; for (uint i = 0; i < k3; ++i) { uint t = a; a = b; b "
                                    "= t; SWAP; x += a; }")},
         {"changed_argument", around("k2 += id; SWAP; k2 *= 3; SWAP; x += k2;")}}),
    language::write_interpreted,
    language::run_interpreted};

}  // namespace
}  // namespace clvet::barriers
