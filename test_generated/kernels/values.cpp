// Constants, variables, and the conversions that bring a value to a type and within a bound.

#include "test_generated/kernels/values.hpp"

#include <algorithm>

namespace clvet::generated {
namespace {

using enum Ingredient;

uint64_t low_bits(int count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

}  // namespace

Scope Scope::agreed_by(Team wider) const {
  Scope scope = *this;
  scope.team = std::min(team, wider);
  for (auto* list : {&scope.places, &scope.flags})
    std::erase_if(*list, [&](const Place& place) { return place.team > scope.team; });
  if (scope.team != Team::work_item) scope.functions.clear();
  return scope;
}

std::string literal(Number type, uint64_t magnitude, bool is_negative) {
  const bool is_word = !type.is_floating() && type.width() >= 32;
  const char* const suffix = type.is_floating() ? (magnitude >> 24 == 0 ? ".0f" : ".0")
                             : !is_word         ? ""
                             : type.is_signed() ? (type.width() == 64 ? "l" : "")
                                                : (type.width() == 64 ? "ul" : "u");
  const std::string text =
      is_negative && magnitude != 0 ? concat("(-", magnitude, suffix, ')') : concat(magnitude, suffix);
  return is_word || type.scalar->name == "float" ? text : concat("((", type.scalar->name, ')', text, ')');
}

std::string Values::constant(Number type, int bits) {
  if (type.lanes > 1) {
    std::vector<std::string> lanes(random_.percent(type.lanes > 4 ? 70 : 30) ? 1 : type.lanes);
    for (std::string& lane : lanes) lane = constant(type.with_lanes(1), bits);
    return filled("((@)(@))", {type.spelling(), join(lanes, ", ")});
  }
  if (type.is_signed() && bits == type.stored_bits() && random_.percent(4)) {
    return exactly(type, filled("(@ - @)", {literal(type, low_bits(bits), true), literal(type, 1)}));
  }
  const uint64_t edge = low_bits(static_cast<int>(random_.between(1, static_cast<size_t>(std::max(bits, 1)))));
  const uint64_t magnitude =
      random_.pick<uint64_t>({random_.below(10), random_.below(10), random_.bits(), edge, edge + 1, UINT64_MAX});
  return literal(type, magnitude & low_bits(bits), (type.is_signed() || type.is_floating()) && random_.percent(35));
}

/// Arithmetic on narrow scalars gives an `int`.
std::string Values::exactly(Number type, const std::string& text) const {
  return type.lanes == 1 && !type.is_floating() && type.width() < 32 ? filled("((@)@)", {type.spelling(), text})
                                                                     : text;
}

Values::Value Values::narrowed(Value value, int bits) {
  if (value.bits <= bits) return value;
  const Number lane = value.type.with_lanes(1);
  const int excess = value.bits - bits;
  if (value.type.is_floating()) {
    const int step = std::min(excess, 10);
    const std::string text = filled("@(@ * (@)0x1p-@f)", {random_.pick({"trunc", "floor", "rint"}), value.text,
                                                          lane.spelling(), std::to_string(step)});
    return narrowed({text, value.type, value.bits - step}, bits);
  }
  const auto by = [&](const char* op, uint64_t constant) {
    return Value{exactly(value.type, filled("(@ @ @)", {value.text, op, literal(lane, constant)})), value.type,
                 bits};
  };
  switch (random_.below(4)) {
    case 0: return by("&", low_bits(bits));
    case 1: return by("%", low_bits(bits) - random_.below(bits > 2 ? 4 : 1));
    case 2:
      if (excess < value.type.width() - 2) return by("/", low_bits(excess) + random_.between(1, 2));
      [[fallthrough]];
    default: return by(">>", static_cast<uint64_t>(excess));
  }
}

Values::Value Values::converted(Value value, const Scalar& scalar) {
  const Number from = value.type;
  const Number to{&scalar, from.lanes};
  const auto through = [&](const Value& source, const std::string& manner, int bits) {
    const bool casts = to.lanes == 1 && manner.empty() && random_.percent(85);
    return Value{casts ? filled("((@)@)", {to.spelling(), source.text})
                       : filled("convert_@@(@)", {to.spelling(), manner, source.text}),
                 to, std::min(bits, to.is_floating() ? bits : to.stored_bits())};
  };
  if (from == to) return value;
  if (to.is_floating())
    return through(narrowed(value, to.stored_bits()), "", std::min(value.bits, to.stored_bits()));
  const bool may_be_negative = from.is_signed() || from.is_floating();
  if (!to.is_signed()) {
    if (from.is_floating() && value.bits < to.width() && random_.percent(50))
      return through({"fabs(" + value.text + ')', from, value.bits}, "", value.bits);
    const bool saturates = from.is_floating() || (recipe_.has(built_ins) && random_.percent(25));
    return through(value, saturates ? "_sat" : "", may_be_negative && !saturates ? to.width() : value.bits);
  }
  if (value.bits <= to.safe_bits() || (!from.is_floating() && from.stored_bits() <= to.stored_bits()))
    return through(value, "", value.bits);
  if (recipe_.has(built_ins) && random_.percent(25)) return through(value, "_sat", value.bits);
  if (from.is_floating() || random_.percent(25))
    return through(narrowed(value, to.safe_bits()), "", to.safe_bits());
  const Value wrapped = from.width() == to.width() ? value : converted(value, *to.as_integer(false).scalar);
  return {filled("as_@(@)", {to.spelling(), wrapped.text}), to, to.stored_bits()};
}

std::string Values::swizzle(size_t of, size_t count, bool may_repeat) {
  if (of == 2 * count && random_.percent(60)) return random_.pick({".lo", ".hi", ".even", ".odd"});
  const bool has_letters = of <= 4 && count <= 4 && random_.percent(60);
  const std::vector<uint32_t> order = random_.permutation(of);
  std::string text = has_letters ? "." : ".s";
  for (size_t i = 0; i < count; ++i)
    text += (has_letters ? "xyzw" : "0123456789abcdef")[may_repeat ? random_.below(of) : order[i]];
  return text;
}

Values::Value Values::with_lanes(Value value, size_t lanes) {
  const Number type = value.type.with_lanes(lanes);
  if (value.type.lanes == lanes && (lanes == 1 || random_.percent(80))) return value;
  if (value.type.lanes == 1) return {filled("((@)(@))", {type.spelling(), value.text}), type, value.bits};
  return {value.text + swizzle(value.type.lanes, lanes, true), type, value.bits};
}

Values::Value Values::query(const Scope& scope) {
  std::vector<std::string> calls{"get_group_id(@)", "get_local_size(@)", "get_num_groups(@)", "get_global_size(@)",
                                 "get_global_offset(@)"};
  if (recipe_.has(remainder_groups)) calls.emplace_back("get_enqueued_local_size(@)");
  if (recipe_.has(sub_groups)) calls.emplace_back("get_num_sub_groups()");
  if (recipe_.has(sub_groups) && scope.team >= Team::sub_group)
    calls.insert(calls.end(), {"get_sub_group_id()", "get_sub_group_id()", "get_sub_group_size()"});
  if (scope.team == Team::work_item) {
    calls.insert(calls.end(), 4, "get_local_id(@)");
    calls.insert(calls.end(), 4, "get_global_id(@)");
    if (recipe_.has(sub_groups)) calls.insert(calls.end(), 2, "get_sub_group_local_id()");
  }
  const std::string call = random_.pick(calls);
  const size_t dimension = random_.below(random_.percent(90) ? recipe_.launch.group.size() : 3);
  return {filled("((uint)" + call + ')', {std::to_string(dimension)}), number_named("uint"), 8};
}

Values::Value Values::leaf(const Request& request) {
  const auto& [scope, type, depth] = request;
  const auto adapted = [&](const Value& value) {
    const size_t lanes = request.type.lanes;
    return value.type.lanes > lanes ? converted(with_lanes(value, lanes), *request.type.scalar)
                                    : with_lanes(converted(value, *request.type.scalar), lanes);
  };
  if (random_.percent(12)) {
    const int bits = random_.percent(50) ? 4 : type.stored_bits();
    return {constant(type, bits), type, bits};
  }
  if (scope.places.empty() || random_.percent(8)) return adapted(query(scope));
  if (scope.is_in_kernel && depth >= 0 && random_.percent(10)) {
    const Number words = number_named("uint").with_lanes(type.lanes);
    return adapted({type.lanes == 1
                        ? filled("in[@]", {index(scope, "256u", depth - 1)})
                        : filled("vload@(@, in)", {std::to_string(type.lanes), index(scope, "16u", depth - 1)}),
                    words, 32});
  }
  // Later variables are likelier, so that what is computed gets used, and so are those of the right type.
  Place place;
  for (int tries = random_.percent(60) ? 4 : 1; tries > 0; --tries) {
    const size_t count = scope.places.size();
    place = number_in(scope, scope.places[std::max({random_.below(count), random_.below(count)})], depth);
    if (place.layout->number == type) break;
  }
  const Number found = *place.layout->number;
  return adapted({place.text, found, place.bits.value_or(found.stored_bits())});
}

Place Values::step_into(const Scope& scope, Place place, int depth) {
  const Layout& layout = *place.layout;
  if (layout.element != nullptr) {
    const bool is_fixed = depth < 0 || random_.percent(35);
    place.text +=
        '[' +
        (is_fixed ? std::to_string(random_.below(layout.length)) : index(scope, concat(layout.length, 'u'), -1)) +
        ']';
    place.layout = layout.element;
    return place;
  }
  const Layout::Member& member = random_.pick(layout.members);
  place.text += '.' + member.name;
  place.layout = member.layout;
  place.is_writable &= !member.is_read_only;
  place.has_address &= !layout.is_union;
  return place;
}

Place Values::number_in(const Scope& scope, Place place, int depth) {
  while (!place.layout->number) place = step_into(scope, place, depth);
  return place;
}

std::optional<Place> Values::find(const Scope& scope, const std::function<bool(const Place&)>& suits) {
  for (int tries = 0; tries < 16 && !scope.places.empty(); ++tries) {
    Place place = random_.pick(scope.places);
    while (!place.layout->number && (!suits(place) || random_.percent(30))) place = step_into(scope, place, 0);
    if (suits(place)) return place;
  }
  return {};
}

Values::Value Values::make(const Scope& scope, Number type, int depth, int bits) {
  const Request request{scope, type, depth};
  return narrowed(depth <= 0 || random_.percent(15) ? leaf(request) : compound(request), bits);
}

Values::Value Values::operand(const Request& request, std::optional<int> bits) {
  return make(request.scope, request.type, request.depth - 1, bits.value_or(request.type.stored_bits()));
}

std::string Values::value(const Scope& scope, Number type, int depth, std::optional<int> bits) {
  return make(scope, type, depth, bits.value_or(type.stored_bits())).text;
}

std::string Values::index(const Scope& scope, const std::string& bound, int depth) {
  return filled("(@ % @)", {value(scope, number_named("uint"), depth), bound});
}

std::string Values::condition(const Scope& scope, int depth) {
  if (!scope.flags.empty() && random_.percent(30))
    return filled("(@@)", {random_.pick({"", "!"}), random_.pick(scope.flags).text});
  if (depth > 0 && random_.percent(15))
    return filled("(@ @ @)",
                  {condition(scope, depth - 1), random_.pick({"&&", "||"}), condition(scope, depth - 1)});
  if (scope.is_in_kernel && scope.team == Team::work_item && random_.percent(15))
    return random_.pick({"(id == 0u)", "(id < k2)", "(id + 1u < n)", "(id >= n / 2u)", "(id % 2u == 0u)"});
  const Number type = layouts_.any_number();
  const std::string relation = random_.pick({"<", "<=", ">", ">="});
  if (type.lanes > 1 && random_.percent(50))
    return filled("@(@ @ @)",
                  {random_.pick({"any", "all"}), value(scope, type, depth - 1), relation, value(scope, type, 0)});
  if (random_.percent(45))
    return filled("(@ @ @u)", {index(scope, random_.pick({"2u", "3u", "4u"}), depth - 1),
                               random_.pick({"==", "!="}), random_.pick({"0", "1"})});
  return filled("(@ @ @)",
                {value(scope, type.with_lanes(1), depth), relation, value(scope, type.with_lanes(1), 0)});
}

std::string Values::initial_value(const Scope* scope, const Layout& layout) {
  if (const std::optional<Number> type = layout.number)
    return scope == nullptr || random_.percent(20) ? constant(*type, type->stored_bits()) : value(*scope, *type, 0);
  size_t count = layout.is_union ? 1 : std::max(layout.length, layout.members.size());
  // What is left out starts as zero.
  if (count > 4 || random_.percent(15)) count = random_.between(1, count);
  std::vector<std::string> parts;
  while (parts.size() < count)
    parts.push_back(
        initial_value(scope, layout.element != nullptr ? *layout.element : *layout.members[parts.size()].layout));
  return '{' + join(parts, ", ") + '}';
}

std::optional<std::string> Values::argument(const Scope& scope, const Layout& layout) {
  if (layout.number) return value(scope, *layout.number, 0);
  const std::optional<Place> place = find(scope, [&](const Place& each) { return each.layout == &layout; });
  return place ? std::optional(place->text) : std::nullopt;
}

}  // namespace clvet::generated
