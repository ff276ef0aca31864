#include "harness/check/ir_editor.hpp"

#include "harness/data/regex.hpp"

namespace clvet::internal {
namespace {

const std::string type_pattern = R"((?:<(\d+) x )?(i\d+|float|double)>?)";
const std::string name_pattern = R"((<[^>]*>|[^\s,()]+))";

size_t lanes_from(const std::string& digits) { return digits.empty() ? 0 : std::stoul(digits); }

std::optional<IrInstruction> parse(const std::string& line) {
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
    return IrInstruction{operation, {element, lanes_from(lanes), whole[1]}, {}, whole[2], whole[3]};
  };
  std::optional<IrInstruction> found;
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

}  // namespace

Instrumented IrEditor::edited(const std::string& ir,
                              const std::function<std::optional<IrValue>(const IrInstruction&)>& edit) {
  static const Regex location(R"(^!(\d+) = (?:distinct )?!DILocation\(line: (\d+))");
  const std::vector<std::string> lines = split(ir, '\n');
  for (const std::string& line : lines) {
    if (const auto parts = location.groups_in(line); !parts.empty()) lines_[parts[1]] = std::stoul(parts[2]);
  }
  for (const std::string& line : lines) {
    const std::optional<IrInstruction> instruction = parse(line);
    if (instruction) location_ = instruction->location;
    const std::optional<IrValue> value = instruction ? edit(*instruction) : std::nullopt;
    out_.ir += value
                   ? formatted("  {} = bitcast {} to {}\n", instruction->result.name, value->typed(), value->type())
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

}  // namespace clvet::internal
