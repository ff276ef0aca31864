#include "harness/check/instrumentation.hpp"

#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "harness/check/source_text.hpp"
#include "harness/data/format.hpp"
#include "harness/data/random.hpp"
#include "harness/data/regex.hpp"

namespace clvet::internal {
namespace {

/// A scalar or a vector of numbers.
struct Value {
  std::string element;
  /// 0 for a scalar.
  size_t lanes;
  std::string name;

  std::string type() const { return lanes == 0 ? element : formatted("<{} x {}>", lanes, element); }
  bool is_floating() const { return element == "float" || element == "double"; }
  int bits() const { return std::stoi(element.substr(1)); }
  std::string typed() const { return type() + ' ' + name; }

  Value constant(const std::function<std::string(size_t)>& of_lane) const {
    std::vector<std::string> all;
    for (size_t i = 0; i < lanes; ++i) all.push_back(element + ' ' + of_lane(i));
    return {element, lanes, lanes == 0 ? of_lane(0) : '<' + join(all, ", ") + '>'};
  }
  Value integer(int64_t number) const {
    return constant([&](size_t) { return std::to_string(number); });
  }
  Value least() const { return integer(INT64_MIN >> (64 - bits())); }
  Value real(const std::function<double(size_t)>& of_lane) const {
    return constant([&](size_t i) { return formatted("0x{:016X}", std::bit_cast<uint64_t>(of_lane(i))); });
  }
  Value real(double number) const {
    return real([&](size_t) { return number; });
  }
};

const std::string type_pattern = R"((?:<(\d+) x )?(i\d+|float|double)>?)";
const std::string name_pattern = R"((<[^>]*>|[^\s,()]+))";

size_t lanes_from(const std::string& digits) { return digits.empty() ? 0 : std::stoul(digits); }

/// One that computes numbers from numbers, or loads them.
struct Instruction {
  /// "add nsw", "fptosi", or the name of a built-in function.
  std::string operation;
  Value result;
  /// Of a call, those before the first pointer.
  std::vector<Value> operands{};
  /// All after the equals sign.
  std::string text{};
  /// The number of its debug location.
  std::string location{};
};

std::optional<Instruction> parse(const std::string& line) {
  static const Regex assignment(R"(^  (%\S+) = (.*?, !dbg !(\d+).*))");
  static const Regex cast(R"(^(fptosi|fptoui|fptrunc) )" + type_pattern + ' ' + name_pattern + " to " +
                          type_pattern);
  static const Regex binary(R"(^((?:add|sub|mul)(?: nuw)? nsw|[su]div|[su]rem|fadd|fsub|fmul|fdiv) (?:[a-z]+ )*?)" +
                            type_pattern + ' ' + name_pattern + ", " + name_pattern);
  static const Regex call(R"(^call (?:[a-z_]+ )*?)" + type_pattern + R"( @(?:_Z\d+|llvm\.)([\w.]+)\((.*))");
  static const Regex argument("^" + type_pattern + " (?:noundef |signext |zeroext )*" + name_pattern +
                              R"((?:, |\))(.*))");
  static const Regex load("^(load) " + type_pattern + ',');
  const auto whole = assignment.groups_in(line);
  if (whole.empty()) return {};
  const auto made = [&](const std::string& operation, const std::string& lanes, const std::string& element) {
    return Instruction{operation, {element, lanes_from(lanes), whole[1]}, {}, whole[2], whole[3]};
  };
  std::optional<Instruction> found;
  if (auto parts = cast.groups_in(whole[2]); !parts.empty()) {
    found = made(parts[1], parts[5], parts[6]);
    found->operands = {{parts[3], lanes_from(parts[2]), parts[4]}};
  } else if (parts = binary.groups_in(whole[2]); !parts.empty()) {
    found = made(parts[1], parts[2], parts[3]);
    found->operands = {{parts[3], lanes_from(parts[2]), parts[4]}, {parts[3], lanes_from(parts[2]), parts[5]}};
  } else if (parts = load.groups_in(whole[2]); !parts.empty()) {
    found = made(parts[1], parts[2], parts[3]);
  } else if (parts = call.groups_in(whole[2]); !parts.empty()) {
    found = made(parts[3], parts[1], parts[2]);
    for (parts = argument.groups_in(parts[4]); !parts.empty(); parts = argument.groups_in(parts[4]))
      found->operands.push_back({parts[2], lanes_from(parts[1]), parts[3]});
  }
  return found;
}

/// Copies a module, and lets a function write more in place of each instruction.
class Editor {
 public:
  /// `edit` gives the value that stands for the instruction's from then on, or nothing if it wrote nothing.
  Instrumented edited(const std::string& ir, const std::function<std::optional<Value>(const Instruction&)>& edit) {
    static const Regex location(R"(^!(\d+) = (?:distinct )?!DILocation\(line: (\d+))");
    const std::vector<std::string> lines = split(ir, '\n');
    for (const std::string& line : lines) {
      if (const auto parts = location.groups_in(line); !parts.empty()) lines_[parts[1]] = std::stoul(parts[2]);
    }
    for (const std::string& line : lines) {
      const std::optional<Instruction> instruction = parse(line);
      if (instruction) location_ = instruction->location;
      const std::optional<Value> value = instruction ? edit(*instruction) : std::nullopt;
      out_.ir +=
          value ? formatted("  {} = bitcast {} to {}\n", instruction->result.name, value->typed(), value->type())
                : line + '\n';
    }
    out_.ir += R"(define internal void @clvet.report(i1 %has_struck, i64 %address) {
  br i1 %has_struck, label %report, label %done
report:
  %pointer = inttoptr i64 %address to i8 addrspace(1)*
  %byte = load volatile i8, i8 addrspace(1)* %pointer, align 1
  br label %done
done:
  ret void
}
)";
    return out_;
  }

  Value write(const std::string& element, size_t lanes, const std::string& text) {
    const Value value{element, lanes, formatted("%clvet.{}", ++values_)};
    out_.ir += formatted("  {} = {}\n", value.name, text);
    return value;
  }
  Value copy(const Instruction& original) {
    return write(original.result.element, original.result.lanes, original.text);
  }
  Value apply(std::string_view operation, const Value& left, const Value& right) {
    return write(operation.find("cmp") == std::string_view::npos ? left.element : "i1", left.lanes,
                 formatted("{} {}, {}", operation, left.typed(), right.name));
  }
  Value select(const Value& condition, const Value& yes, const Value& no) {
    return write(yes.element, yes.lanes,
                 formatted("select {}, {}, {}", condition.typed(), yes.typed(), no.typed()));
  }
  Value lane(const Value& value, size_t index) {
    return value.lanes == 0 ? value
                            : write(value.element, 0, formatted("extractelement {}, i32 {}", value.typed(), index));
  }
  void report(const std::string& kind, const Value& condition) {
    for (size_t i = 0; i < std::max<size_t>(condition.lanes, 1); ++i) {
      const Value has_struck = lane(condition, i);
      out_.ir += formatted("  call void @clvet.report({}, i64 {}), !dbg !{}\n", has_struck.typed(),
                           first_hazard_address + out_.hazards.size(), location_);
    }
    out_.hazards.push_back({kind, lines_[location_]});
  }

 private:
  Instrumented out_;
  std::map<std::string, size_t> lines_;
  std::string location_;
  size_t values_ = 0;
};

Value divides_least_by_minus_one(Editor& out, const Value& dividend, const Value& divisor) {
  return out.apply("and", out.apply("icmp eq", dividend, dividend.least()),
                   out.apply("icmp eq", divisor, divisor.integer(-1)));
}

Value overflows(Editor& out, const Instruction& instruction, const Value& result) {
  const Value& a = instruction.operands[0];
  const Value& b = instruction.operands[1];
  const Value zero = a.integer(0);
  if (instruction.operation.starts_with("mul")) {
    const Value is_wrong = out.apply("icmp ne", out.apply("sdiv", result, a), b);
    return out.apply("or", out.apply("and", out.apply("icmp ne", a, zero), is_wrong),
                     divides_least_by_minus_one(out, b, a));
  }
  const Value signs = out.apply("xor", b, instruction.operation.starts_with("add") ? result : a);
  return out.apply("icmp slt", out.apply("and", out.apply("xor", a, result), signs), zero);
}

Value is_out_of_range(Editor& out, Value real, int bits, bool is_signed) {
  if (real.element == "float")
    real = out.write("double", real.lanes,
                     formatted("fpext {} to {}", real.typed(), Value{"double", real.lanes}.type()));
  const double above = std::ldexp(1, bits - (is_signed ? 1 : 0));
  const double least = is_signed ? -above : 0;
  const double below = std::min(least - 1, std::nextafter(least, -INFINITY));
  return out.apply("or", out.apply("fcmp ule", real, real.real(below)),
                   out.apply("fcmp uge", real, real.real(above)));
}

/// Going by the first parameter in a mangled name.
bool takes_unsigned(const std::string& function) {
  return !first_match(R"(^(clamp|mul24|mad24)(Dv\d+_)?[htjm])", function).empty();
}

Value exceeds_24_bits(Editor& out, const Value& value, bool is_unsigned) {
  const Value moved = out.apply("add", value, value.integer(is_unsigned ? 0 : 1 << 23));
  return out.apply("icmp uge", moved, value.integer(1 << 24));
}

/// What makes its result unspecified, and when.
std::optional<std::pair<std::string, Value>> unspecified_in(Editor& out, const Instruction& instruction) {
  static const Regex conversion(R"((?-i)^(fpto[su]i|convert_u?(char|short|int|long)\d*(?!\d|_sat)))");
  static const Regex division("^[su](div|rem)$");
  static const Regex short_product(R"((?-i)^m(ul|ad)24(Dv|[ij]))");
  static const Regex clamp(R"((?-i)^clamp(Dv\d+_.*|[cahstijlmfd]{3})$)");
  const std::string& operation = instruction.operation;
  const std::vector<Value>& operands = instruction.operands;
  if (operands.empty()) return {};
  if (conversion.is_in(operation) && operands[0].is_floating() && !instruction.result.is_floating()) {
    const bool is_signed = operation != "fptoui" && !operation.starts_with("convert_u");
    return {{"a conversion of a floating-point value that is out of the integer's range",
             is_out_of_range(out, operands[0], instruction.result.bits(), is_signed)}};
  }
  if (division.is_in(operation)) {
    Value is_bad = out.apply("icmp eq", operands[1], operands[1].integer(0));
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
Value flushed(Editor& out, const Value& value) {
  const double least_normal = value.element == "float" ? 0x1p-126 : 0x1p-1022;
  const Value is_tiny = out.apply("and", out.apply("fcmp olt", value, value.real(least_normal)),
                                  out.apply("fcmp ogt", value, value.real(-least_normal)));
  const Value normal = out.select(is_tiny, out.apply("fmul", value, value.real(0.0)), value);
  return out.select(out.apply("fcmp uno", value, value), value.real(std::bit_cast<double>(0x7ffc000000000000)),
                    normal);
}

}  // namespace

Instrumented guarding_undefined(const std::string& ir) {
  Editor out;
  return out.edited(ir, [&](const Instruction& instruction) -> std::optional<Value> {
    if (!instruction.operation.ends_with(" nsw")) return {};
    const Value result = out.copy(instruction);
    out.report("a signed integer overflow", overflows(out, instruction, result));
    return result;
  });
}

Instrumented guarding_unspecified(const std::string& ir) {
  Editor out;
  return out.edited(ir, [&](const Instruction& instruction) -> std::optional<Value> {
    const auto hazard = unspecified_in(out, instruction);
    if (!hazard) return {};
    out.report(hazard->first, hazard->second);
    const Value result = out.copy(instruction);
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
  Editor out;
  Random random(variant, "rounding");
  const auto nudged = [&](const Value& value, int ulp) {
    const double step = std::ldexp(ulp, value.element == "float" ? -23 : -52);
    const auto factor = [&](size_t) {
      return (variant < 2 ? variant : random.bits() >> 63) == 0 ? 1 + step : 1 - step;
    };
    return out.apply("fmul", value, value.real(factor));
  };
  const auto edit = [&](Instruction instruction) -> std::optional<Value> {
    const std::string& operation = instruction.operation;
    if (!instruction.result.is_floating()) return {};
    if (variant + 1 == rounding_variants) return flushed(out, out.copy(instruction));
    if (exact.is_in(operation)) return {};
    if (sum_of_products.is_in(operation) && !instruction.operands.empty() &&
        instruction.operands[0].is_floating()) {
      const Value& first = instruction.operands[0];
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
