#pragma once

// Just enough of LLVM's textual IR to add arithmetic to what clang writes without optimisation.

#include <bit>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "harness/data/format.hpp"

namespace clvet::internal {

/// An operation that is guarded, and its line in the source.
struct Hazard {
  std::string kind;
  size_t line;
};

struct Instrumented {
  std::string ir;
  /// When hazard N strikes, the kernel reads from the invalid address `first_hazard_address` + N.
  std::vector<Hazard> hazards;
};

inline constexpr size_t first_hazard_address = 0xc1000000;

/// A scalar or a vector of numbers.
struct IrValue {
  std::string element;
  /// 0 for a scalar.
  size_t lanes;
  std::string name;

  std::string type() const { return lanes == 0 ? element : formatted("<{} x {}>", lanes, element); }
  bool is_floating() const { return element == "float" || element == "double"; }
  int bits() const { return std::stoi(element.substr(1)); }
  std::string typed() const { return type() + ' ' + name; }

  IrValue constant(const std::function<std::string(size_t)>& of_lane) const {
    std::vector<std::string> all;
    for (size_t i = 0; i < lanes; ++i) all.push_back(element + ' ' + of_lane(i));
    return {element, lanes, lanes == 0 ? of_lane(0) : '<' + join(all, ", ") + '>'};
  }
  IrValue integer(int64_t number) const {
    return constant([&](size_t) { return std::to_string(number); });
  }
  IrValue least() const { return integer(INT64_MIN >> (64 - bits())); }
  IrValue real(const std::function<double(size_t)>& of_lane) const {
    return constant([&](size_t i) { return formatted("0x{:016X}", std::bit_cast<uint64_t>(of_lane(i))); });
  }
  IrValue real(double number) const {
    return real([&](size_t) { return number; });
  }
};

/// One that computes numbers from numbers, or loads them.
struct IrInstruction {
  /// "add nsw", "fptosi", or the name of a built-in function.
  std::string operation;
  IrValue result;
  /// Of a call, those before the first pointer.
  std::vector<IrValue> operands{};
  /// All after the equals sign.
  std::string text{};
  /// The number of its debug location.
  std::string location{};
};

/// Copies a module, and lets a function write more in place of each instruction.
class IrEditor {
 public:
  /// `edit` gives the value that stands for the instruction's from then on, or nothing if it wrote nothing.
  Instrumented edited(const std::string& ir,
                      const std::function<std::optional<IrValue>(const IrInstruction&)>& edit);

  IrValue write(const std::string& element, size_t lanes, const std::string& text) {
    const IrValue value{element, lanes, formatted("%clvet.{}", ++values_)};
    out_.ir += formatted("  {} = {}\n", value.name, text);
    return value;
  }
  IrValue copy(const IrInstruction& original) {
    return write(original.result.element, original.result.lanes, original.text);
  }
  IrValue apply(std::string_view operation, const IrValue& left, const IrValue& right) {
    return write(operation.find("cmp") == std::string_view::npos ? left.element : "i1", left.lanes,
                 formatted("{} {}, {}", operation, left.typed(), right.name));
  }
  IrValue select(const IrValue& condition, const IrValue& yes, const IrValue& no) {
    return write(yes.element, yes.lanes,
                 formatted("select {}, {}, {}", condition.typed(), yes.typed(), no.typed()));
  }
  IrValue lane(const IrValue& value, size_t index) {
    return value.lanes == 0 ? value
                            : write(value.element, 0, formatted("extractelement {}, i32 {}", value.typed(), index));
  }
  void report(const std::string& kind, const IrValue& condition) {
    for (size_t i = 0; i < std::max<size_t>(condition.lanes, 1); ++i) {
      const IrValue has_struck = lane(condition, i);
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

}  // namespace clvet::internal
