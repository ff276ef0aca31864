// Operators and built-in functions. Each asks for operands small enough that it can neither overflow nor round.

#include <algorithm>

#include "test_generated/kernels/values.hpp"

namespace clvet::generated {

using enum Ingredient;

Values::Value Values::compound(const Request& request) {
  std::vector<Value (Values::*)(const Request&)> makers{&Values::arithmetic, &Values::arithmetic,
                                                        &Values::arithmetic, &Values::choice, &Values::conversion};
  if (request.type.is_floating()) {
    makers.push_back(&Values::rounding);
  } else {
    makers.insert(makers.end(), {&Values::bitwise, &Values::bitwise, &Values::division, &Values::comparison});
  }
  if (recipe_.has(built_ins)) makers.insert(makers.end(), 4, &Values::built_in);
  if (recipe_.has(vectors)) makers.insert(makers.end(), request.type.lanes > 1 ? 3 : 1, &Values::rearrangement);
  if (!request.scope.functions.empty()) makers.insert(makers.end(), 2, &Values::call);
  return (this->*random_.pick(makers))(request);
}

Values::Value Values::arithmetic(const Request& request) {
  const Number type = request.type;
  const bool wraps = !type.is_signed() && !type.is_floating();
  const int safe = type.safe_bits();
  if (random_.percent(12)) {
    const Value negated = operand(request, safe);
    return {exactly(type, "(-" + negated.text + ')'), type, wraps ? safe : negated.bits};
  }
  const char op = random_.pick({'+', '+', '-', '*'});
  const Value left =
      operand(request, wraps       ? safe
                       : op == '*' ? static_cast<int>(random_.between(2, static_cast<size_t>(safe - 2)))
                                   : safe - 1);
  const Request other{request.scope, random_.percent(15) ? type.with_lanes(1) : type, request.depth};
  const Value right = operand(other, wraps ? safe : op == '*' ? safe - left.bits : safe - 1);
  const int bits = op == '*'            ? left.bits + right.bits
                   : wraps && op == '-' ? safe
                                        : std::max(left.bits, right.bits) + 1;
  // Two ushorts would be multiplied as ints.
  const char* const widening = op == '*' && type == number_named("ushort") ? "(uint)" : "";
  return {exactly(type, filled("(@@ @ @)", {widening, left.text, {op}, right.text})), type, std::min(bits, safe)};
}

Values::Value Values::bitwise(const Request& request) {
  const Number type = request.type;
  const auto any_value = [&](const std::string& text) {
    return Value{exactly(type, text), type, type.stored_bits()};
  };
  const std::string op = random_.pick({"&", "|", "^", "^", "~", "<<", ">>"});
  if (op == "~") return any_value("(~" + operand(request).text + ')');
  if (op.size() == 1) return any_value(filled("(@ @ @)", {operand(request).text, op, operand(request).text}));
  const Number lane = type.with_lanes(1);
  if (op == "<<" && type.is_signed()) {
    const size_t count = random_.between(1, static_cast<size_t>(type.safe_bits() - 2));
    const std::string mask = literal(lane, (uint64_t{1} << (static_cast<size_t>(type.safe_bits()) - count)) - 1);
    return {exactly(type, filled("((@ & @) << @)", {operand(request).text, mask, literal(lane, count)})), type,
            type.safe_bits()};
  }
  // A count is taken modulo the width, which for a narrow scalar is that of an int.
  const std::string count =
      random_.percent(50) ? literal(lane, random_.below(static_cast<size_t>(type.width()))) : operand(request).text;
  const bool is_promoted = type.lanes == 1 && type.width() < 32;
  return any_value(filled(is_promoted ? "(@ @ (@ & 15))" : "(@ @ @)", {operand(request).text, op, count}));
}

Values::Value Values::division(const Request& request) {
  const Number type = request.type;
  const Number lane = type.with_lanes(1);
  const Value dividend = operand(request, type.safe_bits());
  const bool is_negative = type.is_signed() && random_.percent(30);
  const std::string divisor =
      random_.percent(55)
          ? literal(lane, random_.pick<uint64_t>({2, 3, 5, 7, 8, 10, 16, 63, 100, 127}), is_negative)
          : filled("(@ | @)",
                   {operand(request, random_.percent(60) ? 5 : type.stored_bits()).text, literal(lane, 1)});
  return {exactly(type, filled("(@ @ @)", {dividend.text, random_.pick({"/", "%"}), divisor})), type,
          dividend.bits};
}

Values::Value Values::choice(const Request& request) {
  const Number type = request.type;
  const Value first = operand(request);
  const Value second = operand(request);
  const int bits = std::max(first.bits, second.bits);
  const bool selects = recipe_.has(built_ins) && random_.percent(40);
  if (!selects && (type.lanes == 1 || random_.percent(40)))
    return {exactly(type,
                    filled("(@ ? @ : @)", {condition(request.scope, request.depth - 1), first.text, second.text})),
            type, bits};
  const Request mask{request.scope, type.as_integer(true), request.depth};
  const std::string chooser = random_.percent(70) ? comparison(mask).text : operand(mask).text;
  return {selects ? filled("select(@, @, @)", {first.text, second.text, chooser})
                  : filled("(@ ? @ : @)", {chooser, first.text, second.text}),
          type, bits};
}

Values::Value Values::comparison(const Request& request) {
  const Number type = request.type;
  if (type.lanes == 1)
    return {filled("((@)@)", {type.spelling(), condition(request.scope, request.depth - 1)}), type, 1};
  const Request compared{request.scope, {&layouts_.any_scalar(), type.lanes}, request.depth};
  const std::string text =
      filled("(@ @ @)",
             {operand(compared).text, random_.pick({"<", "<=", ">", ">=", "==", "!="}), operand(compared).text});
  return converted({text, compared.type.as_integer(true), 1}, *type.scalar);
}

Values::Value Values::conversion(const Request& request) {
  const Number type = request.type;
  const Request source{request.scope, {&layouts_.any_scalar(), type.lanes}, request.depth};
  if (!source.type.is_floating() || type.is_floating() || random_.percent(40))
    return converted(operand(source), *type.scalar);
  const Value whole = operand(source);
  const std::string lane(source.type.scalar->name);
  // A half added to a whole number is never zero, so its bits are known.
  if (random_.percent(40)) {
    const Number bits = source.type.as_integer(false);
    return converted({filled("as_@(@ + (@)0.5f)", {bits.spelling(), whole.text, lane}), bits, bits.width()},
                     *type.scalar);
  }
  const bool fits = type.is_signed() && whole.bits <= type.safe_bits();
  return {
      filled("convert_@@@(@ * (@)0.25f)", {type.spelling(), fits ? "" : "_sat",
                                           random_.pick({"", "_rte", "_rtz", "_rtp", "_rtn"}), whole.text, lane}),
      type, std::min(whole.bits, type.stored_bits())};
}

Values::Value Values::rounding(const Request& request) {
  const Value whole = operand(request);
  return {filled("@(@ * (@)@)", {random_.pick({"floor", "ceil", "trunc", "rint", "round"}), whole.text,
                                 std::string(request.type.scalar->name), random_.pick({"0.5f", "0.25f", "0.75f"})}),
          request.type, whole.bits};
}

Values::Value Values::built_in(const Request& request) {
  const Number type = request.type;
  const int safe = type.safe_bits();
  const auto called = [&](const std::string& name, size_t count, int operand_bits, int bits) {
    std::vector<std::string> args;
    while (args.size() < count) args.push_back(operand(request, operand_bits).text);
    return Value{name + '(' + join(args, ", ") + ')', type, bits};
  };
  const int any = type.stored_bits();
  if (random_.percent(20)) return called(random_.pick({"min", "max"}), 2, any, any);
  if (random_.percent(10)) {
    const std::string low = operand(request).text;
    return {filled("clamp(@, @, max(@, @))", {operand(request).text, low, low, value(request.scope, type, 0)}),
            type, any};
  }
  if (type.is_floating()) {
    switch (random_.below(5)) {
      case 0: return called(random_.pick({"fabs", "sign"}), 1, any, any);
      case 1: return called(random_.pick({"fmin", "fmax", "step"}), 2, any, any);
      case 2: return called("fdim", 2, any, any + 1);
      default: return called("fma", 3, (safe - 1) / 2, safe);
    }
  }
  switch (random_.below(9)) {
    case 0: {
      const bool is_distance = random_.percent(50);
      const Value size =
          called(is_distance ? "abs_diff" : "abs", is_distance ? 2 : 1, type.is_signed() ? safe - 1 : any, safe);
      return converted({size.text, type.as_integer(false), safe}, *type.scalar);
    }
    case 1:
      return called(recipe_.has(popcount) && random_.percent(70) ? "popcount" : "clz", 1, any, std::min(any, 6));
    case 2: return called(random_.pick({"bitselect", "mad_sat"}), 3, any, any);
    case 3:
      if (type.width() == 32) return random_.percent(50) ? called("mul24", 2, 14, 28) : called("mad24", 3, 14, 29);
      return type.is_signed() ? called("mad_sat", 3, safe / 2 + 1, any) : called("mad_hi", 3, any, any);
    default: return called(random_.pick({"add_sat", "sub_sat", "hadd", "rhadd", "mul_hi", "rotate"}), 2, any, any);
  }
}

Values::Value Values::rearrangement(const Request& request) {
  const Number type = request.type;
  const Request other{request.scope, type.with_lanes(layouts_.any_number().lanes), request.depth};
  if (type.lanes == 1 || random_.percent(25)) return with_lanes(operand(other), type.lanes);
  if (recipe_.has(built_ins) && type.lanes != 3 && other.type.lanes % 2 == 0 && random_.percent(50)) {
    const Number mask = type.as_integer(false);
    const bool has_two = random_.percent(50);
    return {filled(has_two ? "shuffle2(@, @, @)" : "shuffle(@@, @)",
                   {operand(other).text, has_two ? operand(other).text : "",
                    random_.percent(50) ? constant(mask, 5) : value(request.scope, mask, 0)}),
            type, type.stored_bits()};
  }
  std::vector<std::string> parts;
  int bits = 1;
  for (size_t left = type.lanes; left > 0;) {
    size_t lanes = type.lanes > 4 ? random_.pick<size_t>({3, 4, 8}) : random_.pick<size_t>({1, 1, 2, 3});
    while (lanes > left || lanes == type.lanes || (lanes > 4 && lanes < 8)) --lanes;
    const Value part =
        make(request.scope, type.with_lanes(lanes), parts.empty() ? request.depth - 1 : 0, type.stored_bits());
    parts.push_back(part.text);
    bits = std::max(bits, part.bits);
    left -= lanes;
  }
  return {filled("((@)(@))", {type.spelling(), join(parts, ", ")}), type, bits};
}

Values::Value Values::call(const Request& request) {
  const Function& function = random_.pick(request.scope.functions);
  std::vector<std::string> args;
  for (const Layout* parameter : function.parameters) {
    const std::optional<std::string> given = argument(request.scope, *parameter);
    if (!given) return leaf(request);
    args.push_back(*given);
  }
  const Value result{function.name + '(' + join(args, ", ") + ')', function.result, function.result.stored_bits()};
  return converted(with_lanes(result, request.type.lanes), *request.type.scalar);
}

}  // namespace clvet::generated
