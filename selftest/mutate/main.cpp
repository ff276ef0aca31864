// Tries each planted fault, and says which case caught it. See scripts/mutate.

#include "harness/data/format.hpp"

#include <CLI/CLI.hpp>
#include <future>
#include <iostream>
#include <set>

#include "harness/data/text.hpp"
#include "harness/os/glob.hpp"
#include "harness/os/resources.hpp"
#include "harness/suite/rules.hpp"
#include "selftest/mutate/trials.hpp"

namespace clvet::internal {
namespace {

using layer::CataloguedFault;

struct Finding {
  const CataloguedFault* fault;
  /// Whether any case that the fault is aimed at passes on this machine without it.
  bool was_tried = false;
  std::vector<Result> catches{};

  /// The catch that decides a run, from the earliest tier.
  const Result* best() const {
    const Status deciding = fault->symptom == layer::Symptom::warning ? Status::warn : Status::fail;
    const auto found =
        std::find_if(catches.begin(), catches.end(), [&](const Result& each) { return each.status >= deciding; });
    return found == catches.end() ? nullptr : &*found;
  }
  bool is_quick() const { return best() != nullptr && find_case(best()->name)->traits.tier == Tier::quick; }
};

Cases of_tier(Cases cases, Tier tier) {
  std::erase_if(cases, [&](const Case* each) { return each->traits.tier != tier; });
  return cases;
}

Cases aim_of(const layer::Fault& fault, bool is_narrow) {
  std::vector<std::string> patterns = split(fault.aim, ' ');
  if (is_narrow) patterns.resize(1);
  return select_cases({patterns});
}

Finding try_fault(Trials& trials, const CataloguedFault& fault, bool is_narrow) {
  Finding finding{&fault};
  if (!std::filesystem::exists(concat(CLVET_SOURCE_DIR "/.drivers/", fault.host.driver, ".icd"))) return finding;
  const auto attempt = [&](Cases cases) {
    std::erase_if(cases, [&](const Case* each) {
      return finding.best() != nullptr &&
             std::any_of(finding.catches.begin(), finding.catches.end(),
                         [&](const Result& caught) { return is_narrow || caught.test == each->test; });
    });
    finding.was_tried |= !trials.sound(fault.host, cases).empty();
    for (Result& result : trials.catches(fault, cases)) finding.catches.push_back(std::move(result));
  };
  // A fault of order shows only if the driver uses its chance to run early, which on a busy machine it may not.
  for (int round = 0; round < 3; ++round) {
    for (const Tier tier : {Tier::quick, Tier::standard}) attempt(of_tier(aim_of(fault, is_narrow), tier));
  }
  if (finding.was_tried && finding.best() == nullptr && !is_narrow) attempt(select_cases({}));
  return finding;
}

std::string line_of(const Finding& finding) {
  const Result* const best = finding.best();
  const std::string fate =
      best != nullptr     ? concat(finding.is_quick() ? "quick    " : "default  ", best->name, " (",
                               best->diagnosis->rule.id, "): ", best->message.substr(0, 100))
      : finding.was_tried ? "SURVIVED"
                          : "not tried: no case that it is aimed at passes on " + finding.fault->host.driver;
  return formatted("{:<15}{:<52} {}\n", finding.fault->suite, finding.fault->name, fate);
}

std::vector<Finding> try_all(const std::string& pattern, bool is_narrow) {
  std::vector<const CataloguedFault*> faults;
  for (const CataloguedFault& fault : layer::catalogue()) {
    if (os::glob_matches(pattern, fault.name) || pattern == fault.suite) faults.push_back(&fault);
  }
  if (faults.empty()) throw std::runtime_error(concat("no fault or suite matches '", pattern, "'"));
  Trials trials;
  std::vector<Finding> findings(faults.size());
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> threads(os::resources().processors);
  for (std::future<void>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (size_t i = next++; i < faults.size(); i = next++) {
        findings[i] = try_fault(trials, *faults[i], is_narrow);
        std::cout << line_of(findings[i]) << std::flush;
      }
    });
  }
  for (std::future<void>& thread : threads) thread.get();
  return findings;
}

std::set<std::string> tests_never_failed(const std::vector<Finding>& findings) {
  std::set<std::string> tests;
  for (const Case& each : all_cases()) tests.insert(each.test);
  for (const Finding& finding : findings) {
    for (const Result& result : finding.catches) tests.erase(result.test);
  }
  return tests;
}

/// The general rules belong to crashes, hangs and refused builds, which few faults are meant to cause.
std::set<std::string> rules_never_cited(const std::vector<Finding>& findings) {
  std::set<std::string> rules;
  for (const Rule& rule : all_rules()) {
    if (rule.untestable.empty() && !rule.id.starts_with("general.")) rules.emplace(rule.id);
  }
  for (const Finding& finding : findings) {
    for (const Result& result : finding.catches) rules.erase(result.diagnosis->rule.id);
  }
  return rules;
}

bool conclude(const std::vector<Finding>& findings, bool is_whole, bool is_narrow) {
  const auto count = [&](const auto& holds) {
    return static_cast<size_t>(std::count_if(findings.begin(), findings.end(), holds));
  };
  const size_t tried = count([](const Finding& each) { return each.was_tried; });
  const size_t caught = count([](const Finding& each) { return each.best() != nullptr; });
  const size_t quickly = count([](const Finding& each) { return each.is_quick(); });
  std::cout << '\n'
            << tried << " of " << counted(findings.size(), "fault") << " tried; the default tier caught " << caught
            << " and the quick tier " << quickly << ".\n";
  bool is_good = tried != 0 && caught == tried;
  if (!is_whole) return is_good;
  // With faults left untried, the shares and the lists say more about this machine than about the tests.
  const bool is_complete = tried == findings.size();
  const size_t due = count([](const Finding& each) { return each.fault->is_for_quick_tier; });
  const size_t met = count([](const Finding& each) { return each.fault->is_for_quick_tier && each.is_quick(); });
  std::cout << "Of the " << due << " that are for the quick tier, it caught " << met << " and must catch 90%.\n";
  is_good &= !is_complete || 10 * met >= 9 * due;
  if (is_narrow) return is_good;
  const std::set<std::string> unproven = tests_never_failed(findings);
  std::cout << "Tests that no fault made fail: " << (unproven.empty() ? "none" : join(unproven, " ")) << '\n';
  const std::set<std::string> uncited = rules_never_cited(findings);
  std::cout << "Rules that no failure cited: " << (uncited.empty() ? "none" : join(uncited, " ")) << '\n';
  return is_good && ((unproven.empty() && uncited.empty()) || !is_complete);
}

}  // namespace
}  // namespace clvet::internal

int main(int argc, char** argv) {
  CLI::App app("Runs the suites under each planted fault, and prints the case that caught it.");
  std::string pattern = "*";
  bool is_narrow = false;
  app.add_option("faults", pattern, "A suite, or a glob of faults' names (default: all)");
  app.add_flag("--narrow", is_narrow,
               "Stop at each fault's first catch, and leave out the lists of tests and rules");
  CLI11_PARSE(app, argc, argv);
  try {
    return clvet::internal::conclude(clvet::internal::try_all(pattern, is_narrow), pattern == "*", is_narrow) ? 0
                                                                                                              : 1;
  } catch (const std::exception& error) {
    std::cerr << "mutate: " << error.what() << '\n';
    return 2;
  }
}
