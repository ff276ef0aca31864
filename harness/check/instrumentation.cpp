#include "harness/check/instrumentation.hpp"

#include <bit>
#include <cmath>

#include <set>

#include "harness/check/source_text.hpp"
#include "harness/data/format.hpp"
#include "harness/data/random.hpp"
#include "harness/data/regex.hpp"

namespace clvet::internal {
namespace {

IrValue divides_least_by_minus_one(IrEditor& out, const IrValue& dividend, const IrValue& divisor) {
  return out.apply("and", out.apply("icmp eq", dividend, dividend.least()),
                   out.apply("icmp eq", divisor, divisor.integer(-1)));
}

IrValue overflows(IrEditor& out, const IrInstruction& instruction, const IrValue& result) {
  const IrValue& a = instruction.operands[0];
  const IrValue& b = instruction.operands[1];
  const IrValue zero = a.integer(0);
  if (instruction.operation.starts_with("mul")) {
    const IrValue is_wrong = out.apply("icmp ne", out.apply("sdiv", result, a), b);
    return out.apply("or", out.apply("and", out.apply("icmp ne", a, zero), is_wrong),
                     divides_least_by_minus_one(out, b, a));
  }
  const IrValue signs = out.apply("xor", b, instruction.operation.starts_with("add") ? result : a);
  return out.apply("icmp slt", out.apply("and", out.apply("xor", a, result), signs), zero);
}

IrValue is_out_of_range(IrEditor& out, IrValue real, int bits, bool is_signed) {
  if (real.element == "float")
    real = out.write("double", real.lanes,
                     formatted("fpext {} to {}", real.typed(), IrValue{"double", real.lanes}.type()));
  const double above = std::ldexp(1, bits - (is_signed ? 1 : 0));
  const double least = is_signed ? -above : 0;
  const double below = std::min(least - 1, std::nextafter(least, -INFINITY));
  return out.apply("or", out.apply("fcmp ule", real, real.real(below)),
                   out.apply("fcmp uge", real, real.real(above)));
}

/// Going by the first parameter in a mangled name.
bool takes_unsigned(const std::string& function) {
  return has_match(R"(^(clamp|mul24|mad24)(Dv\d+_)?[htjm])", function);
}

IrValue exceeds_24_bits(IrEditor& out, const IrValue& value, bool is_unsigned) {
  const IrValue moved = out.apply("add", value, value.integer(is_unsigned ? 0 : 1 << 23));
  return out.apply("icmp uge", moved, value.integer(1 << 24));
}

/// What makes its result unspecified, and when.
std::optional<std::pair<std::string, IrValue>> unspecified_in(IrEditor& out, const IrInstruction& instruction) {
  static const Regex conversion(R"((?-i)^(fpto[su]i|convert_u?(char|short|int|long)\d*(?!\d|_sat)))");
  static const Regex division("^[su](div|rem)$");
  static const Regex short_product(R"((?-i)^m(ul|ad)24(Dv|[ij]))");
  static const Regex clamp(R"((?-i)^clamp(Dv\d+_.*|[cahstijlmfd]{3})$)");
  const std::string& operation = instruction.operation;
  const std::vector<IrValue>& operands = instruction.operands;
  if (operands.empty()) return {};
  if (conversion.is_in(operation) && operands[0].is_floating() && !instruction.result.is_floating()) {
    const bool is_signed = operation != "fptoui" && !operation.starts_with("convert_u");
    return {{"a conversion of a floating-point value that is out of the integer's range",
             is_out_of_range(out, operands[0], instruction.result.bits(), is_signed)}};
  }
  if (division.is_in(operation)) {
    IrValue is_bad = out.apply("icmp eq", operands[1], operands[1].integer(0));
    if (operation[0] == 's')
      is_bad = out.apply("or", is_bad, divides_least_by_minus_one(out, operands[0], operands[1]));
    return {{"an integer division by zero, or of the least value by -1", is_bad}};
  }
  if (short_product.is_in(operation) && operands.size() >= 2) {
    return {{"a factor of mul24 or mad24 that does not fit in 24 bits",
             out.apply("or", exceeds_24_bits(out, operands[0], takes_unsigned(operation)),
                       exceeds_24_bits(out, operands[1], takes_unsigned(operation)))}};
  }
  if (clamp.is_in(operation) && operands.size() == 3) {
    const char* const greater = operands[1].is_floating()   ? "fcmp ogt"
                                : takes_unsigned(operation) ? "icmp ugt"
                                                            : "icmp sgt";
    return {{"a clamp whose minimum is above its maximum", out.apply(greater, operands[1], operands[2])}};
  }
  return {};
}

/// Zero for a denormal, and another NaN for a NaN.
IrValue flushed(IrEditor& out, const IrValue& value) {
  const double least_normal = value.element == "float" ? 0x1p-126 : 0x1p-1022;
  const IrValue is_tiny = out.apply("and", out.apply("fcmp olt", value, value.real(least_normal)),
                                    out.apply("fcmp ogt", value, value.real(-least_normal)));
  const IrValue normal = out.select(is_tiny, out.apply("fmul", value, value.real(0.0)), value);
  return out.select(out.apply("fcmp uno", value, value), value.real(std::bit_cast<double>(0x7ffc000000000000)),
                    normal);
}

}  // namespace

Instrumented guarding_undefined(const std::string& ir) {
  IrEditor out;
  return out.edited(ir, [&](const IrInstruction& instruction) -> std::optional<IrValue> {
    if (!instruction.operation.ends_with(" nsw")) return {};
    IrValue result = out.copy(instruction);
    out.report("a signed integer overflow", overflows(out, instruction, result));
    return result;
  });
}

Instrumented guarding_unspecified(const std::string& ir) {
  IrEditor out;
  return out.edited(ir, [&](const IrInstruction& instruction) -> std::optional<IrValue> {
    const auto hazard = unspecified_in(out, instruction);
    if (!hazard) return {};
    out.report(hazard->first, hazard->second);
    const IrValue result = out.copy(instruction);
    return out.select(hazard->second,
                      result.is_floating() ? result.real(NAN) : out.apply("xor", result, result.integer(0x55)),
                      result);
  });
}

std::string rounding_otherwise(const std::string& ir, size_t variant) {
  static const Regex exact(
      "(?-i)^(load|fadd|fsub|fptrunc|(fabs|floor|ceil|trunc|round|rint|fmin|fmax|min|max|clamp|copysign|select|"
      "bitselect|shuffle|vload|convert_|atom|fma[fdD]))");
  // A product that is fused with a sum is not rounded, which matters most where the sum cancels.
  static const Regex sum_of_products("(?-i)^(fmuladd|mad|dot|cross|mix|smoothstep)");
  IrEditor out;
  Random random(variant, "rounding");
  const auto nudged = [&](const IrValue& value, int ulp) {
    const double step = std::ldexp(ulp, value.element == "float" ? -23 : -52);
    const auto factor = [&](size_t) {
      return (variant < 2 ? variant : random.bits() >> 63) == 0 ? 1 + step : 1 - step;
    };
    return out.apply("fmul", value, value.real(factor));
  };
  const auto edit = [&](IrInstruction instruction) -> std::optional<IrValue> {
    const std::string& operation = instruction.operation;
    if (!instruction.result.is_floating()) return {};
    if (variant + 1 == rounding_variants) return flushed(out, out.copy(instruction));
    if (exact.is_in(operation)) return {};
    if (sum_of_products.is_in(operation) && !instruction.operands.empty() &&
        instruction.operands[0].is_floating()) {
      const IrValue& first = instruction.operands[0];
      const size_t at = instruction.text.find(first.name, instruction.text.find('(') + first.type().size());
      instruction.text.replace(at, first.name.size(), nudged(first, 2).name);
    }
    return nudged(out.copy(instruction), operation.starts_with("fmul") ? 2 : operation == "fdiv" ? 4 : 16);
  };
  return out.edited(ir, edit).ir;
}

bool atomics_commute(const std::string& ir) {
  static const Regex atomic(R"((?-i)^  (?:(%\S+) = )?call .*@_Z\d+atom(?:ic)?_([a-z_]+))");
  static const Regex sum("^(add|sub|inc|dec)$");
  static const Regex order_free("^(add|min|max|and|or|xor)$");
  std::set<std::string> kinds;
  const std::vector<std::string> lines = split(ir, '\n');
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const auto parts = atomic.groups_in(*line);
    if (parts.empty()) continue;
    if (!order_free.is_in(*kinds.insert(sum.is_in(parts[2]) ? "add" : parts[2]).first)) return false;
    const Regex use(R"((?-i)\Q)" + parts[1] + R"(\E(?![\w.]))");
    for (auto later = line + 1; later != lines.end() && *later != "}"; ++later) {
      if (use.is_in(*later)) return false;
    }
  }
  return kinds.size() <= 1;
}

}  // namespace clvet::internal
