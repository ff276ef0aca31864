#include "harness/check/judgement.hpp"

#include <algorithm>
#include <set>

#include "harness/check/latitude.hpp"
#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"

namespace clvet::internal {
namespace {

using Outcome = Trial::Outcome;
using Kind = Judgement::Kind;
using TrialTest = std::function<bool(const Trial&)>;

/// The line of the source and the text of a compiler's first error.
std::optional<std::pair<size_t, std::string>> first_error(const std::string& log) {
  static const Regex error(R"((?m)(?|:(\d{1,9}):\d+: (?:fatal )?error: (.*)|^error: .*?:(\d{1,9}):\d+:? (.*)))");
  const auto parts = error.groups_in(log);
  return parts.empty() ? std::nullopt : std::optional(std::pair(size_t{std::stoul(parts[1])}, parts[2]));
}

bool is_refused_as_invalid(const Result& result) {
  return result.diagnosis->cause.symptom == Symptom::refused_call &&
         result.diagnosis->cause.code.starts_with("CL_INVALID_");
}

class Judge {
 public:
  Judge(const TestFile& file, const FileTest& test, const Referee* referee, const Opinion& opinion,
        std::vector<Trial> trials)
      : source_(file), referee_(referee), opinion_(opinion), out_{Kind::undecided, std::move(trials), test} {}

  Judgement judge(const std::vector<std::string>& absent) {
    const Simulation& reference = opinion_.reference;
    out_.standard = is_all_listed_          ? "the listed values"
                    : reference.has_ended() ? "Oclgrind's results"
                                            : "the first results";
    if (reference.has_ended()) out_.expected = expecting(out_.expected, reference.outputs);
    listed_miss_ = reference.has_ended() ? first_miss(out_.expected, reference.outputs) : std::nullopt;
    for (Trial& trial : out_.trials) {
      // Without a referee, the first device to finish sets the values that the others are shown against.
      out_.expected = expecting(out_.expected, trial.runs[0].outputs);
      classify(trial);
    }
    out_.faults = opinion_.faults;
    if (out_.faults.empty()) reference.has_ended() ? judge_with_referee(absent) : judge_without_referee();
    if (!out_.faults.empty()) out_.kind = Kind::kernel_at_fault;
    return out_;
  }

 private:
  bool is_rounding(const Outputs& outputs) {
    if (!opinion_.reference.has_ended() || !opinion_.faults.empty()) return false;
    if (!std::exchange(has_asked_for_roundings_, true)) roundings_ = referee_->other_roundings(out_.expected);
    return roundings_ && rounding_explains(out_.expected, outputs, opinion_.reference.outputs, *roundings_);
  }

  Outcome outcome_of_trouble(const Trial& trial, const Result& result) const {
    const Cause& cause = result.diagnosis->cause;
    if (result.status == Status::skip) return Outcome::cannot_run;
    // That includes CL_OUT_OF_RESOURCES, which is also how a GPU may report a kernel that crashed.
    if (result.status == Status::error || cause.symptom == Symptom::refused_call) return Outcome::unclear;
    if (cause.symptom != Symptom::refused_build) return Outcome::wrong;
    const bool lacks_type =
        !trial.device->identity.offers("cl_khr_fp64") && has_match(R"(\bdouble\d*\b)", source_.code());
    // Compilers differ in their extensions and in what they let pass, so an error in the source may be right.
    return lacks_type ? Outcome::cannot_run
           : first_error(result.diagnosis->details) || cause.code != "CL_BUILD_PROGRAM_FAILURE" ? Outcome::unclear
                                                                                                : Outcome::wrong;
  }

  void classify(Trial& trial) {
    size_t bad_runs = 0;
    for (const Observation& run : trial.runs) {
      const std::optional<Difference> miss =
          run.has_ended() ? first_miss(out_.expected, run.outputs) : std::nullopt;
      if (run.has_ended() && !miss) continue;
      ++bad_runs;
      const Outcome outcome = !miss                      ? outcome_of_trouble(trial, run.result)
                              : is_rounding(run.outputs) ? Outcome::rounds
                                                         : Outcome::wrong;
      if (outcome <= trial.outcome) continue;
      static const Regex blame(" wrong");
      trial.outcome = outcome;
      trial.cause = miss ? Cause{Symptom::wrong_data} : run.result.diagnosis->cause;
      trial.summary = miss ? blame.with_matches_as(miss->summary, " differ") : run.result.message;
      trial.details = miss ? miss->table : run.result.diagnosis->details;
      if (const auto error = first_error(trial.details)) trial.summary = "does not build: " + error->second;
      if (outcome == Outcome::rounds) trial.summary += ", as rounding may";
      if (outcome == Outcome::cannot_run) trial.summary = "cannot run it: " + trial.summary;
    }
    if (bad_runs == 0) trial.summary = "agrees in " + counted(trial.runs.size(), "run");
    if (bad_runs != 0 && trial.runs.size() > 1)
      trial.summary += formatted(" ({} of {} runs)", bad_runs, trial.runs.size());
  }

  /// Versions and devices of one platform share their bugs, and so count once.
  size_t platforms_where(const TrialTest& holds) const {
    std::set<std::string> platforms;
    for (const Trial& trial : out_.trials) {
      if (holds(trial)) platforms.insert(trial.device->identity.platform);
    }
    return platforms.size();
  }
  size_t platforms_with(Outcome outcome) const {
    return platforms_where([&](const Trial& each) { return each.outcome == outcome; });
  }
  /// The same, or 0 unless it holds for every device that could try.
  size_t unanimous_platforms(const TrialTest& holds) const {
    const auto dissents = [&](const Trial& each) { return each.outcome != Outcome::cannot_run && !holds(each); };
    return platforms_where(dissents) == 0 ? platforms_where(holds) : 0;
  }
  static TrialTest ends_in(Symptom symptom) {
    return [symptom](const Trial& each) { return each.cause.symptom == symptom; };
  }
  const Trial& first_where(const TrialTest& holds) const { return *std::ranges::find_if(out_.trials, holds); }
  TrialTest gives(const Outputs& outputs) const {
    return [this, &outputs](const Trial& each) {
      return each.runs.back().has_ended() && !difference_of(out_.expected, outputs, each.runs.back().outputs);
    };
  }

  void blame_listed_values(std::string_view reason) {
    out_.faults.push_back(
        {formatted("other results than the test on line {} lists, so it or the list is wrong", out_.expected.line),
         {formatted("{} On Oclgrind, {}", reason, listed_miss_->summary), listed_miss_->table}});
  }

  void judge_without_referee() {
    const Result& own = opinion_.reference.result;
    const size_t refusing = unanimous_platforms(ends_in(Symptom::refused_build));
    const auto is_refused = [](const Trial& each) { return is_refused_as_invalid(each.runs[0].result); };
    const bool does_not_build = own.diagnosis->cause.symptom == Symptom::refused_build;
    if (refusing + (does_not_build ? 1 : 0) >= 2) {
      const std::string& log =
          does_not_build ? own.diagnosis->details : first_where(ends_in(Symptom::refused_build)).details;
      const auto error = first_error(log);
      out_.faults.push_back({"an error, and builds on no device here",
                             error && does_not_build ? std::vector{source_.quote(error->first), error->second}
                                                     : std::vector{abridged(log, 1000)}});
    } else if (unanimous_platforms(is_refused) + (is_refused_as_invalid(own) ? 1 : 0) >= 2) {
      out_.kind = Kind::misfit;
      out_.reasons = {first_where(is_refused).summary};
    } else if (unanimous_platforms(ends_in(Symptom::out_of_bounds)) >= 2) {
      out_.faults.push_back(
          {"a write out of bounds, on every device", {first_where(ends_in(Symptom::out_of_bounds)).summary}});
    } else if (unanimous_platforms(ends_in(Symptom::hang)) != 0 && own.status == Status::timeout) {
      out_.reasons = {"The kernel ends nowhere in time. It has an endless loop, or needs a longer --timeout."};
    } else if (referee_ == nullptr) {
      out_.reasons = {
          "There is no referee to tell whether the kernel is sound. Install Oclgrind (in Debian, "
          "oclgrind), or name it with --oclgrind."};
    } else {
      out_.reasons = {
          formatted("The referee could not run the kernel, so it may have a race or another fault. "
                    "Oclgrind: {}.",
                    first_error(own.diagnosis->details) ? first_error(own.diagnosis->details)->second
                                                        : opinion_.reference.obstacle)};
      if (own.status == Status::timeout)
        out_.reasons.emplace_back("It is slow: try less work, or a longer --timeout.");
    }
  }

  /// Whether any device's difference from the referee could be the device's fault.
  void add_doubts() {
    std::vector<std::string>& reasons = out_.reasons;
    add_missing(reasons, opinion_.latitude);
    if (!opinion_.has_checked_arithmetic)
      add_missing(reasons, {"The kernel's arithmetic was not checked, so it may overflow or divide by zero."});
    for (const Trial& trial : out_.trials) {
      if (trial.outcome != Outcome::wrong) continue;
      add_missing(reasons, referee_->latitude_for(trial.device->identity));
      if (trial.cause.symptom != Symptom::wrong_data) continue;
      if (!roundings_)
        add_missing(reasons, {"The referee could not tell how much of the difference rounding explains."});
      if (!listed_miss_ && platforms_where(gives(trial.runs.back().outputs)) >= 2 &&
          first_miss(out_.expected, trial.runs.back().outputs))
        add_missing(reasons,
                    {"Independent drivers agree with each other and not with Oclgrind, which has bugs too."});
    }
  }

  void judge_listed_miss(const std::vector<std::string>& absent) {
    const size_t confirming =
        unanimous_platforms([](const Trial& each) { return each.outcome == Outcome::agrees; });
    const bool is_ever_met = platforms_with(Outcome::agrees) + platforms_with(Outcome::rounds) != 0;
    if (confirming != 0) {
      if (absent.empty()) out_.kind = Kind::sound;
      out_.reasons = {"Only Oclgrind misses the listed values, and so is taken to be imprecise or wrong."};
      add_missing(out_.reasons, absent);
    } else if (is_rounding(opinion_.reference.outputs)) {
      out_.reasons = {
          "The listed values are missed by floating-point differences that the specification allows. "
          "Give the output a tolerance."};
    } else if (!is_ever_met && platforms_where(gives(opinion_.reference.outputs)) != 0 && roundings_ &&
               opinion_.latitude.empty()) {
      blame_listed_values("No device gives them.");
    } else if (!is_ever_met && roundings_ && !roundings_->empty() && opinion_.latitude.empty()) {
      blame_listed_values("Rounding does not explain it.");
    } else {
      out_.reasons = {"The devices, Oclgrind and the listed values do not agree on one result."};
      add_doubts();
    }
  }

  void judge_with_referee(const std::vector<std::string>& absent) {
    std::vector<std::string>& reasons = out_.reasons;
    reasons = opinion_.reservations;
    if (!reasons.empty()) return;
    if (platforms_where([](const Trial& each) { return each.outcome != Outcome::cannot_run; }) == 0) {
      reasons = {"There are too few devices: only the referee ran the kernel. It saw nothing undefined."};
      return;
    }
    if (listed_miss_) return judge_listed_miss(absent);
    if (platforms_with(Outcome::wrong) != 0) return judge_drivers();
    if (platforms_with(Outcome::rounds) != 0)
      reasons.emplace_back(
          "The floating-point differences are such as the specification allows: of contraction, "
          "built-in functions or denormals. A tolerance on the output says what you accept.");
    if (platforms_with(Outcome::unclear) != 0)
      reasons.emplace_back("A device does not build or launch the kernel, and may be right to refuse it.");
    if (!opinion_.has_written_output)
      reasons.emplace_back("The kernel writes no output, so there is nothing to compare.");
    add_missing(reasons, absent);
    if (reasons.empty()) out_.kind = Kind::sound;
  }

  void judge_drivers() {
    add_doubts();
    if (!out_.reasons.empty()) return;
    for (const Trial& trial : out_.trials) {
      const bool is_new = out_.accused.empty() || out_.accused.back().device != trial.device;
      if (trial.outcome == Outcome::wrong && is_new) out_.accused.push_back(trial);
    }
    // Oclgrind's values need a second voice.
    const FoundDevice* const first = out_.accused[0].device;
    for (const Trial& trial : out_.trials) {
      const bool supports = trial.outcome == Outcome::agrees || trial.outcome == Outcome::rounds;
      if (supports && (out_.witness == nullptr || trial.device == first)) out_.witness = trial.device;
    }
    const bool is_of_values = platforms_where(ends_in(Symptom::wrong_data)) != 0;
    const bool fails_widely = platforms_with(Outcome::wrong) >= 2 && out_.witness == nullptr;
    const bool needs_no_witness = (!is_of_values || is_all_listed_) && !fails_widely;
    if (out_.witness != nullptr || needs_no_witness) {
      out_.kind = Kind::driver_at_fault;
      return;
    }
    out_.accused.clear();
    out_.reasons = {fails_widely
                        ? "No device agrees with Oclgrind, and independent drivers fail alike."
                        : "There are too few devices: it is one driver's word against Oclgrind's, which has "
                          "bugs too. Versions of one driver count once. Add a driver, or expected values."};
  }

  SourceText source_;
  const Referee* referee_;
  const Opinion& opinion_;
  Judgement out_;
  bool is_all_listed_ =
      std::ranges::count(out_.expected.outputs, Argument::Contents::unknown, &Argument::contents) == 0;
  /// How the referee misses the file's own values.
  std::optional<Difference> listed_miss_;
  bool has_asked_for_roundings_ = false;
  std::optional<std::vector<Outputs>> roundings_;
};

}  // namespace

Judgement judge(const TestFile& file, const FileTest& test, const Referee* referee, const Opinion& opinion,
                std::vector<Trial> trials, const std::vector<std::string>& absent) {
  return Judge(file, test, referee, opinion, std::move(trials)).judge(absent);
}

}  // namespace clvet::internal
