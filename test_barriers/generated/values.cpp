#include "test_barriers/generated/values.hpp"

namespace clvet::barriers {

std::string Values::leaf(const Names& names, bool is_uniform) {
  if (random_.percent(20)) return concat(random_.between(1, 9), 'u');
  if (is_uniform || random_.percent(20)) return random_.pick(names.uniform);
  if (random_.percent(65)) return random_.pick(names.varying);
  const bool is_local = names.in_helper || random_.percent(70);
  const Ownership& memory = is_local ? names.tile : names.shared;
  return filled(is_local ? "tile[@]" : "shared[base + @]",
                {memory.is_read_only() ? permutation(names) : memory.slot});
}

std::string Values::expression(const Names& names, bool is_uniform, int depth) {
  if (depth == 0 || random_.percent(35)) return leaf(names, is_uniform);
  const auto operand = [&] { return expression(names, is_uniform, depth - 1); };
  if (random_.percent(8)) return filled("(@ ? @ : @)", {condition(names, is_uniform), operand(), operand()});
  if (!names.in_helper && random_.percent(10)) return filled("in[@ % 256u]", {operand()});
  const char* const pattern = random_.pick(
      {"(@ + @)", "(@ + @)", "(@ - @)", "(@ * @)", "(@ ^ @)", "(@ * 3u + @)", "(@ >> 1u | @)", "(@ % 5u + @)"});
  return filled(pattern, {operand(), operand()});
}

std::string Values::condition(const Names& names, bool is_uniform) {
  const char* const pattern = random_.pick({"@ % 2u == 0u", "@ % 3u != 1u", "(@ & 2u) != 0u", "@ % 8u < 5u"});
  if (!is_uniform && random_.percent(35))
    return random_.pick({"id == 0u", "id < k2", "id + 1u < n", "id >= n / 2u"});
  return filled(pattern, {expression(names, is_uniform, 1)});
}

std::string Values::opaque_condition(bool holds) {
  return holds ? random_.pick({"id < k64", "id / k2 < n", "k2 > 1u"})
               : random_.pick({"id >= k64", "id + k2 < 2u", "k2 > 5u"});
}

std::string Values::permutation(const Names& names) {
  const char* const pattern =
      random_.pick({"(id + 1u) % n", "(n - 1u - id)", "(id + @ % n) % n", "(id + n - 1u) % n"});
  return filled(pattern, {random_.pick(names.uniform)});
}

std::string Values::declaration(Names& names) {
  const std::string name = new_name("v");
  const auto value = [&] { return varying(names, 1); };
  // `declared` is made before the call, so a variable never appears in its own initial value.
  const auto add = [&](const std::string& declared, std::initializer_list<const char*> reads,
                       std::initializer_list<const char*> updates) {
    for (const char* read : reads) names.varying.push_back(filled(read, {name}));
    for (const char* update : updates) names.updates.push_back(filled(update, {name}));
    return declared;
  };
  switch (random_.below(wide_types_ ? 14 : 12)) {
    case 0: {
      std::string declared = filled("uint @ = @;", {name, uniform(names)});
      names.uniform.push_back(name);
      names.uniform_variables.push_back(name);
      return declared;
    }
    case 1:
      return add(filled("@ @ = @;", {random_.pick({"uchar", "ushort"}), name, value()}), {"(uint)@"}, {"@ += @;"});
    case 2: return add(filled("bool @ = @;", {name, condition(names, false)}), {"(uint)@"}, {"@ = @ % 2u == 0u;"});
    case 3:
      return add(filled("uint @[3] = {@, @, @};", {name, value(), value(), value()}), {"@[1]", "@[id % 3u]"},
                 {"@[(id + k2) % 3u] += @;", "@[1] = @;"});
    case 4:
      return add(filled("uint4 @ = {@, @, @, @};", {name, value(), value(), value(), value()}), {"@.s0", "@.s3"},
                 {"@ += @;", "@.s3 ^= @;"});
    case 5:
      return add(filled("$record @ = {@, @, @};", {name, value(), value(), value()}), {"(uint)@.a", "@.b"},
                 {"@.b += @;", "@.a = @;"});
    case 6:
      return add(filled("uint @_cells[2] = {@, @}; uint* @ = &@_cells[@ % 2u];",
                        {name, value(), value(), name, name, value()}),
                 {"*@", "@_cells[0]"}, {"*@ += @;"});
    // Updates add less than 16, so the sum stays exact however often loops repeat them.
    case 7:
      return add(filled("float @ = (float)(@ % 64u);", {name, value()}), {"(uint)@"}, {"@ += (float)(@ % 16u);"});
    case 12:
      return add(filled("double @ = (double)(@ % 64u);", {name, value()}), {"(uint)@"},
                 {"@ += (double)(@ % 16u);"});
    case 13:
      return add(filled("ulong @ = (ulong)@ << 20u;", {name, value()}), {"(uint)(@ >> 16u)"}, {"@ *= @ | 1u;"});
    default: return add(filled("uint @ = @;", {name, value()}), {"@"}, {"@ = @;", "@ += @;", "@ ^= @;"});
  }
}

}  // namespace clvet::barriers
