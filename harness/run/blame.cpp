#include "harness/run/blame.hpp"

#include "harness/data/hash.hpp"
#include "harness/suite/device_limits.hpp"
#include "harness/suite/selection.hpp"

namespace clvet::internal {
namespace {

constexpr size_t id_digits = 8;

bool is_lack_of_resources(const Cause& cause) {
  return cause.code == "CL_OUT_OF_RESOURCES" || cause.code == "CL_MEM_OBJECT_ALLOCATION_FAILURE";
}

/// Whether the driver stopped in a call that the case expected it to refuse.
bool is_in_invalid_call(const Result& trouble, const Rule& checked) {
  const std::string last_call = trouble.diagnosis->trace.substr(trouble.diagnosis->trace.rfind('\n') + 1);
  return checked.subject == RuleSubject::invalid_use && trouble.diagnosis->cause.phase == Phase::call &&
         last_call.find("CHECK(") == std::string::npos;
}

const Rule& broken_rule(const Result& trouble, const Rule& checked) {
  const Cause& cause = trouble.diagnosis->cause;
  if (cause.symptom == Symptom::refused_build && checked.subject == RuleSubject::building) return checked;
  if (cause.phase == Phase::build || cause.symptom == Symptom::refused_build)
    return rule_named(general_rule::builds);
  if (cause.symptom == Symptom::refused_call && is_lack_of_resources(cause))
    return rule_named(general_rule::resources);
  if (is_in_invalid_call(trouble, checked)) return checked;
  if (cause.symptom == Symptom::crash) return rule_named(general_rule::survives);
  if (cause.symptom == Symptom::hang && checked.subject != RuleSubject::progress)
    return rule_named(general_rule::completes);
  return checked;
}

Severity severity_of(const Result& trouble, const Rule& broken) {
  const Symptom symptom = trouble.diagnosis->cause.symptom;
  if (trouble.status == Status::warn) return Severity::advisory;
  if (symptom == Symptom::refused_build || symptom == Symptom::refused_call) return Severity::refused;
  if (broken.subject == RuleSubject::invalid_use) return Severity::invalid_use;
  if (symptom == Symptom::crash || symptom == Symptom::hang) return Severity::crash;
  if (symptom == Symptom::out_of_bounds) return Severity::wrong_data;
  if (broken.subject == RuleSubject::answer || symptom == Symptom::wrong_answer) return Severity::wrong_answer;
  return symptom == Symptom::wrong_code ? Severity::invalid_use : Severity::wrong_data;
}

/// Without a signature there is no evidence that failures of different tests, or of different concerns of one test,
/// share a cause. Taking two bugs for one hides the second, so they stay apart.
std::string id_of(const Result& trouble, const std::string& place) {
  const Cause& cause = trouble.diagnosis->cause;
  std::string key = formatted("{} {} ", name_of(cause.symptom), trouble.status == Status::warn);
  // These messages name their cause, whichever case met it.
  if (cause.symptom == Symptom::host || trouble.diagnosis->rule.id == limit_rule) {
    key += trouble.message;
  } else if (!cause.signature.empty()) {
    key += cause.signature;
  } else {
    // Where a kernel's crash catches the host is a matter of timing.
    key += formatted("{} {} {} {} {}", place, trouble.diagnosis->rule.id, cause.code.empty() ? "" : cause.call,
                     cause.code, cause.subject);
  }
  return stable_hash(key).substr(0, id_digits);
}

}  // namespace

Result result_for(const Case& test_case, Result result) {
  result.suite = test_case.suite;
  result.test = test_case.test;
  result.name = test_case.name;
  result.features = features_tested_by(test_case);
  return result;
}

CitedRule citation_of(const Rule& rule) {
  return {std::string(rule.id), std::string(strength_name(rule.strength)), std::string(rule.section),
          std::string(rule.statement)};
}

Result blamed(const Case& test_case, Result trouble) {
  Diagnosis& diagnosis = trouble.diagnosis.edit();
  const Rule& checked = rule_named(diagnosis.rule.id.empty() ? test_case.info->rules.at(0) : diagnosis.rule.id);
  diagnosis.rule = {};
  if (trouble.status == Status::error) {
    diagnosis.cause = {Symptom::host, diagnosis.cause.phase};
  } else {
    // Whatever a test advises, its own source is valid and must build.
    const bool is_advice = diagnosis.cause.phase != Phase::build &&
                           (test_case.is_advisory() || checked.strength == Strength::advisory);
    const Rule& broken = is_advice ? checked : broken_rule(trouble, checked);
    if (is_advice) trouble.status = Status::warn;
    if (broken.id == general_rule::resources)
      trouble.message += ", which it may do, but the case's work was then not done";
    diagnosis.rule = citation_of(broken);
    diagnosis.cause.severity = severity_of(trouble, broken);
  }
  // Each generated case is a program of its own.
  diagnosis.cause.id =
      id_of(trouble, test_case.candidate ? test_case.name : test_case.info->name + ' ' + test_case.traits.concern);
  return result_for(test_case, std::move(trouble));
}

Result blamed_on_exit(Result trouble) {
  Diagnosis& diagnosis = trouble.diagnosis.edit();
  trouble.suite = "general";
  trouble.test = trouble.name = worker_exit_name;
  trouble.is_extra = true;
  trouble.message += ", after its cases had ended";
  diagnosis.cause.phase = Phase::exit;
  if (trouble.status != Status::error) {
    diagnosis.rule = citation_of(rule_named(general_rule::releases));
    diagnosis.cause.severity = severity_of(trouble, rule_named(general_rule::releases));
  }
  diagnosis.cause.id = id_of(trouble, trouble.name);
  return trouble;
}

}  // namespace clvet::internal
