#include "harness/report/closing.hpp"

#include <utf8.h>

#include <algorithm>
#include <map>

#include "harness/data/format.hpp"
#include "harness/data/grouped.hpp"
#include "harness/data/printable.hpp"
#include "harness/gate/baseline_update.hpp"
#include "harness/report/summary.hpp"
#include "harness/result/describe.hpp"

namespace clvet::internal {
namespace {

using Lines = std::vector<std::string>;

constexpr std::string_view red = "1;31";
constexpr std::string_view green = "1;32";
constexpr std::string_view yellow = "33";
constexpr std::string_view bold = "1";
constexpr std::string_view dim = "2";

/// These keep the text to one screen.
constexpr size_t most_new_causes = 8;
constexpr size_t most_in_a_list = 4;
constexpr size_t most_extensions_named = 2;
constexpr size_t most_lines_to_paste = 6;

class Closing {
 public:
  Closing(const RunReport& report, const ConsoleStyle& style) : report_(report), style_(style) {}

  std::string text() const {
    std::string text =
        new_causes() + other_changes() + known_causes() + features() + skips() + baseline_lines() + '\n';
    for (const std::string& notice : report_.notices) text += printable_line(notice) + '\n';
    for (const std::string& problem : report_.problems) text += painted(red, printable_line(problem)) + '\n';
    const std::string_view verdict = report_.verdict();
    return text + formatted("{}: {} in {:.1f} s\n",
                            painted(verdict == "OK"    ? green
                                    : report_.passed() ? yellow
                                                       : red,
                                    std::string(verdict)),
                            report_.tally(), report_.seconds);
  }

 private:
  std::string painted(std::string_view colour, const std::string& text) const {
    return style_.has_colour ? formatted("\x1b[{}m{}\x1b[0m", colour, text) : text;
  }

  /// Printable, and cut to what is left of the line after `used` columns.
  std::string fitted(const std::string& text, size_t used) const {
    std::string line = printable_line(text);
    const size_t room = std::max(style_.width, used + 20) - used;
    if (style_.is_verbose || style_.width == 0 ||
        std::cmp_less_equal(utf8::unchecked::distance(line.begin(), line.end()), room))
      return line;
    auto end = line.begin();
    utf8::unchecked::advance(end, room - 3);
    return std::string(line.begin(), end) + "...";
  }

  std::string section(const std::string& heading, Lines lines, size_t most) const {
    if (lines.empty()) return {};
    if (!style_.is_verbose && lines.size() > most + 1) {
      const size_t left_out = lines.size() - most;
      lines.resize(most);
      lines.push_back(painted(dim, formatted("  and {} more, which --verbose shows", left_out)));
    }
    return formatted("\n{}\n{}\n", painted(bold, heading), join(lines, "\n"));
  }

  std::string painted_label(const CauseGroup& cause) const {
    const bool is_mild = cause.severity >= Severity::wrong_answer;
    return painted(!cause.is_new ? dim : is_mild ? yellow : red, formatted("{:<12}", cause.label()));
  }

  std::string entry_of(const CauseGroup& cause, bool is_explained) const {
    const std::string novelty = novelty_of(cause, report_);
    const std::string lead =
        formatted(" {} {:>9}  ", printable_line(cause.id), counted(cause.cases.size(), "case"));
    const size_t indent = 14 + lead.size();
    Lines facts{name_and_rate(cause.example()) + (cause.cases.size() > 1 ? ", ..." : "")};
    if (!novelty.empty()) facts.push_back(novelty);
    if (!cause.spares.empty()) facts.push_back("spares " + join(cause.spares, " "));
    std::string text = formatted("  {}{}{}\n{:15}{}", painted_label(cause), lead, fitted(cause.title(), indent), "",
                                 painted(dim, fitted(join(facts, "; "), 15)));
    if (!is_explained) return text;
    const Detail detail = style_.is_verbose ? Detail::full : Detail::brief;
    text += formatted("\n\n{}\n{}", headline(*cause.cases[0]), explanation(cause.example(), detail));
    for (size_t i = 1; style_.is_verbose && i < cause.cases.size(); ++i)
      text += formatted("{}: {}\n", headline(*cause.cases[i]), printable_line(cause.cases[i]->result.message));
    return style_.is_verbose ? text : text.substr(0, text.size() - 1);
  }

  static std::string name_and_rate(const Result& result) {
    if (result.bad_runs != 0) return formatted("{} in {} of {} runs", result.name, result.bad_runs, result.runs);
    return result.name + (result.diagnosis->is_intermittent ? " (intermittent)" : "");
  }

  std::string new_causes() const {
    const auto count = static_cast<size_t>(
        std::count_if(causes_.begin(), causes_.end(), [](const CauseGroup& each) { return each.is_new; }));
    Lines lines;
    for (size_t i = 0; i < count; ++i) lines.push_back(entry_of(causes_[i], style_.is_verbose || count == 1));
    std::string text =
        section(counted(count, "new cause") + (count > 1 ? ", worst first:" : ":"), lines, most_new_causes);
    const auto reproduced = std::find_if(causes_.begin(), causes_.end(), [](const CauseGroup& each) {
      return !each.example().diagnosis->reproducer.empty();
    });
    if (count > 1 && !style_.is_verbose) {
      text +=
          painted(dim,
                  reproduced == causes_.end()
                      ? "  Run a case by its name for the details, or add --output DIR for reproducers."
                      : formatted("  Reproducers and bug reports are in {}.",
                                  printable_line(std::filesystem::path(reproduced->example().diagnosis->reproducer)
                                                     .parent_path()
                                                     .string()))) +
          '\n';
    }
    return text;
  }

  /// Unexpected results that are no failures.
  std::string other_changes() const {
    Lines lines;
    for (const Judged* judged : report_.by_name()) {
      const Result& result = judged->result;
      if (judged->verdict == Verdict::fixed || judged->verdict == Verdict::no_longer_runs)
        lines.push_back("  " +
                        fitted(headline(*judged) + (result.message.empty() ? "" : ": " + result.message), 2));
    }
    return section("Other changes:", lines, most_in_a_list);
  }

  /// Causes that the baseline gives one reason are one bug to its reader.
  std::string known_causes() const {
    std::vector<const CauseGroup*> known;
    for (const CauseGroup& cause : causes_) {
      if (!cause.is_new) known.push_back(&cause);
    }
    const auto have_one_note = [](const CauseGroup* one, const CauseGroup* other) {
      return !one->cases[0]->note.empty() && one->cases[0]->note == other->cases[0]->note;
    };
    Lines lines;
    for (const std::vector<const CauseGroup*>& bug : grouped(known, have_one_note)) {
      size_t cases = 0;
      for (const CauseGroup* cause : bug) cases += cause->cases.size();
      const std::string& note = bug[0]->cases[0]->note;
      const std::string what = formatted("{} ({}{})", note.empty() ? "no reason given: " + bug[0]->title() : note,
                                         name_and_rate(bug[0]->example()), cases > 1 ? ", ..." : "");
      lines.push_back(
          formatted("  {} {:>9}  {}", painted_label(*bug[0]), counted(cases, "case"), fitted(what, 26)));
    }
    return section("Known, worst first:", lines, most_in_a_list);
  }

  std::string features() const {
    using State = FeatureVerdict::State;
    Lines selected;
    for (const Judged& judged : report_.cases) {
      if (!judged.result.features.empty()) add_missing(selected, {judged.result.features[0]});
    }
    std::map<State, Lines> by_state;
    std::map<State, Lines> extensions;
    Lines untested;
    for (const FeatureVerdict& feature : feature_verdicts(report_, causes_)) {
      std::string entry = feature.name;
      if (feature.state == State::broken) {
        Lines ids;
        for (const CauseGroup* cause : feature.causes) ids.push_back(cause->id);
        entry += formatted(" ({})",
                           style_.is_verbose || ids.size() == 1 ? join(ids, " ") : counted(ids.size(), "cause"));
      }
      const bool is_extension = feature.name.starts_with("cl_") || feature.name.starts_with("__");
      (is_extension && feature.state != State::broken ? extensions : by_state)[feature.state].push_back(entry);
      if (feature.state == State::not_offered && std::count(selected.begin(), selected.end(), feature.name) != 0)
        untested.push_back(feature.name);
    }
    for (const auto& [state, names] : extensions) {
      const bool are_named = style_.is_verbose || names.size() <= most_extensions_named;
      add_missing(by_state[state], are_named ? names : Lines{counted(names.size(), "extension")});
    }
    Lines lines;
    for (const auto& [state, names] : by_state) {
      const std::string label = painted(state == State::broken  ? red
                                        : state == State::works ? green
                                                                : dim,
                                        formatted("{:<12}", name_of(state)));
      lines.push_back(formatted("  {} {}", label,
                                state == State::not_run ? fitted(join(names, ", "), 15) : wrapped(names, 15)));
    }
    if (!untested.empty() && !report_.ran_anything())
      lines.push_back(painted(yellow, formatted("Nothing of {} could be tested: the device does not offer it.",
                                                printable_line(join(untested, " or ")))));
    return section("Features:", lines, lines.size());
  }

  std::string wrapped(const Lines& items, size_t indent) const {
    std::string text;
    size_t column = indent;
    for (const std::string& item : items) {
      const bool fits = style_.width == 0 || column + item.size() + 3 <= style_.width;
      if (!text.empty()) text += fits ? ", " : ",\n" + std::string(indent, ' ');
      column = (fits ? column + 2 : indent) + item.size();
      text += printable_line(item);
    }
    return text;
  }

  std::string skips() const {
    std::map<std::string, Lines> by_reason;
    for (const Judged* judged : report_.by_name()) {
      if (judged->result.status == Status::skip) by_reason[judged->result.message].push_back(judged->result.name);
    }
    std::multimap<size_t, std::string, std::greater<>> by_count;
    for (const auto& [reason, names] : by_reason)
      by_count.emplace(names.size(), formatted("{} ({}{})", reason, names[0], names.size() > 1 ? ", ..." : ""));
    Lines lines;
    for (const auto& [count, what] : by_count) lines.push_back(formatted("{:>6}  {}", count, fitted(what, 8)));
    return section("Skipped:", lines, most_in_a_list - 1);
  }

  std::string baseline_lines() const {
    if (report_.written_baseline.empty()) {
      const Lines lines = lines_to_paste(report_);
      if (lines.size() > most_lines_to_paste && !style_.is_verbose) return {};
      return section(
          "To expect these results, put these lines in the baseline, in place of any with the same names:", lines,
          lines.size());
    }
    const BaselineChanges& changes = report_.baseline_changes;
    Lines lines;
    const auto add = [&](std::string_view verb, const Lines& entries) {
      for (const std::string& entry : entries) lines.push_back(formatted("  {:<8} {}", verb, fitted(entry, 11)));
    };
    Lines added = changes.added;
    std::stable_partition(added.begin(), added.end(), [](const std::string& line) { return line.ends_with(']'); });
    add("changed", changes.changed);
    add("removed", changes.removed);
    add("added", added);
    const std::string heading = formatted("Wrote the baseline {}: {} added, {} removed, {} changed.",
                                          printable_line(report_.written_baseline), added.size(),
                                          changes.removed.size(), changes.changed.size());
    Lines sometimes;
    for (const std::string& name : changes.intermittent) sometimes.push_back("  " + name);
    return (lines.empty() ? formatted("\n{}\n", heading) : section(heading, lines, most_lines_to_paste)) +
           section(
               "These failed only sometimes, so the baseline alone will not keep the gate steady. See --flakes:",
               sometimes, most_lines_to_paste);
  }

  const RunReport& report_;
  const ConsoleStyle& style_;
  const std::vector<CauseGroup> causes_ = causes_of(report_);
};

}  // namespace

std::string closing_text(const RunReport& report, const ConsoleStyle& style) {
  return Closing(report, style).text();
}

}  // namespace clvet::internal
