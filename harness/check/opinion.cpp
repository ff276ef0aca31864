#include "harness/check/opinion.hpp"

#include <algorithm>
#include <set>

#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"

namespace clvet::internal {
namespace {

/// Oclgrind's headlines, and what each means. `$1` is the pattern's group.
const std::vector<std::pair<std::string, std::string>> fault_kinds{
    {R"(Read-write data race at (\w+))", "a data race in $1 memory, between a read and a write"},
    {R"(Write-write data race at (\w+))", "a data race in $1 memory, between two writes (even of one value)"},
    {R"(Work-group divergence detected \(barrier)", "a divergent barrier, which not all of a group reach alike"},
    {R"(Work-group divergence detected \(async)", "a divergent async copy, which not all of a group make alike"},
    {R"(Invalid (read|write) of size)", "a $1 out of bounds"},
    {R"(Index \(.*\) exceeds static array size)", "an index out of bounds"},
    {"Invalid memory (load|store) .* not aligned|Unaligned address", "a misaligned access"},
    {".*uninitialized", "a use of an uninitialised value"},
    {"Work-item finished without waiting", "an async copy that is never waited for"},
    {"Invalid wait event", "a wait for an invalid event"}};

/// Clang's warnings of undefined behaviour that leaves no trace at run time, and of what may be such.
const std::set<std::string> certain_warnings{"unsequenced", "integer-overflow"};
const std::set<std::string> suspect_warnings{
    "return-type",      "uninitialized",        "sometimes-uninitialized",    "array-bounds",      "int-conversion",
    "null-dereference", "return-stack-address", "incompatible-pointer-types", "literal-conversion"};

}  // namespace

void add_fault(Opinion& opinion, KernelFault fault) {
  if (std::ranges::count(opinion.faults, fault) == 0) opinion.faults.push_back(std::move(fault));
}

void add_complaint(const Complaint& complaint, const SourceText& source, Opinion& opinion) {
  KernelFault fault;
  for (const auto& [pattern, kind] : fault_kinds) {
    const Regex headline("^(?:" + pattern + ").*");
    if (fault.kind.empty() && headline.is_in(complaint.headline)) {
      fault.kind = kind;
      if (const size_t at = kind.find("$1"); at != std::string::npos)
        fault.kind.replace(at, 2, headline.groups_in(complaint.headline).at(1));
    }
  }
  for (const size_t line : std::set(complaint.lines.begin(), complaint.lines.end()))
    fault.evidence.push_back(source.quote(line));

  std::string doubt;
  if (fault.kind.empty()) {
    fault.kind = '"' + complaint.headline + '"';
    doubt = "clvet does not know what that means";
  } else if (has_match("data race", fault.kind) && has_match("mem_fence\\b", source.code()) &&
             has_match("\\batom", source.code())) {
    doubt = "it does not know that atomics and fences can order accesses";
  } else if (has_match("^Uninitialized value written", complaint.headline) &&
             has_match("llvm.memcpy", complaint.text)) {
    doubt = "that may be only the padding of a struct";
  }
  if (doubt.empty()) return add_fault(opinion, fault);
  add_missing(opinion.reservations,
              {formatted("Oclgrind reports {}, but {}.\n{}", fault.kind, doubt, join(fault.evidence, "\n"))});
}

void add_warning(const Warning& warning, const SourceText& source, Opinion& opinion) {
  const std::string quote = source.quote(warning.line);
  const std::string sentence = formatted("Clang warns: {}.\n{}", warning.text, quote);
  if (certain_warnings.contains(warning.flag)) {
    add_fault(opinion, {"undefined behaviour: " + warning.text, {quote}});
  } else if (warning.flag == "division-by-zero") {
    // Clang may have folded it away, so that no guard can tell whether it matters.
    opinion.reservations.push_back(sentence);
  } else if (suspect_warnings.contains(warning.flag)) {
    opinion.latitude.push_back(sentence);
    opinion.notes.push_back(sentence);
  }
}

}  // namespace clvet::internal
