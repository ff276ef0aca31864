#include "harness/check/account.hpp"

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/result/describe.hpp"

namespace clvet::internal {
namespace {

using Kind = Judgement::Kind;

/// Further lines are set in from the first.
std::string paragraph(const std::string& text, size_t indent) {
  std::string lines;
  for (const std::string& line : split(printable(text), '\n'))
    lines += std::string(lines.empty() ? indent : indent + 2, ' ') + line + '\n';
  return lines;
}

std::string trials_text(const Judgement& judgement) {
  std::string text = judgement.trials.empty() ? "" : formatted("Compared with {}:\n", judgement.standard);
  const FoundDevice* last = nullptr;
  for (const Trial& trial : judgement.trials) {
    if (trial.device != last) text += paragraph(describe(trial.device->identity), 2);
    last = trial.device;
    text += formatted("    {:<13}{}\n", trial.is_optimised ? "optimised" : "unoptimised",
                      printable_line(trial.summary));
  }
  return text;
}

std::string faults_text(std::vector<KernelFault> faults) {
  constexpr size_t most_shown = 5;
  // A race is more often the cause of the other faults than their effect.
  std::ranges::stable_partition(faults,
                                [](const KernelFault& each) { return each.kind.starts_with("a data race"); });
  std::string text;
  for (size_t i = 0; i < std::min(faults.size(), most_shown); ++i)
    text += paragraph(formatted("It has {}.\n{}", faults[i].kind, join(faults[i].evidence, "\n")), 2);
  return faults.size() <= most_shown ? text : formatted("{}  It has {} more.\n", text, faults.size() - most_shown);
}

}  // namespace

std::string verdict_line(Kind kind) {
  const char* const words = kind == Kind::sound             ? "all agree, and nothing undefined was seen"
                            : kind == Kind::kernel_at_fault ? "the kernel is at fault"
                            : kind == Kind::driver_at_fault ? "this driver is at fault"
                                                            : "undecided";
  return formatted("Verdict {}: {}.\n", static_cast<int>(kind), words);
}

std::string account_of(const Judgement& judgement, const Opinion& opinion) {
  std::string text = trials_text(judgement) + '\n' + verdict_line(judgement.kind) + faults_text(judgement.faults);
  for (const Trial& accused : judgement.accused) {
    text += paragraph(formatted("{}, {}:\n{}\n{}", describe(accused.device->identity),
                                accused.is_optimised ? "optimised" : "unoptimised", accused.summary,
                                abridged(accused.details, 1000)),
                      2);
  }
  for (const std::string& reason : judgement.reasons) text += paragraph(reason, 2);
  if (judgement.kind == Kind::undecided) {
    const auto shown =
        std::ranges::find_if(judgement.trials, [](const Trial& each) { return !each.details.empty(); });
    if (shown != judgement.trials.end())
      text +=
          paragraph(formatted("On {}:\n{}", describe(shown->device->identity), abridged(shown->details, 1000)), 2);
  }
  if (judgement.kind == Kind::sound || judgement.kind == Kind::driver_at_fault) {
    text +=
        "  With these inputs, Oclgrind saw no race, divergent barrier, uninitialised value, or access that is\n"
        "  misaligned or out of bounds";
    text += opinion.has_checked_arithmetic
                ? ", and no signed overflow, division by zero or conversion out of range\n"
                  "  that matters.\n"
                : ".\n";
  }
  if (!opinion.faults.empty()) return text;
  for (const std::string& note : opinion.notes) {
    if (std::ranges::count(judgement.reasons, note) == 0) text += paragraph("Note: " + note, 2);
  }
  return text;
}

}  // namespace clvet::internal
