#include "harness/result/cause.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "harness/data/format.hpp"

namespace clvet::internal {
namespace {

using Names = std::vector<std::string_view>;

const Names phases{"build", "call", "compare", "exit"};
const Names symptoms{"",           "wrong-data",   "out-of-bounds", "wrong-answer",
                     "wrong-code", "refused-call", "refused-build", "crash",
                     "hang",       "host"};
const Names severities{"wrong-data", "crash", "refused", "wrong-answer", "invalid-use", "advisory"};

template <class Enum>
Enum value_named(const Names& names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw std::invalid_argument(formatted("'{}' is not one of {}", name, join(names, " ")));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name_of(Phase phase) { return phases.at(static_cast<size_t>(phase)); }
std::string_view name_of(Symptom symptom) { return symptoms.at(static_cast<size_t>(symptom)); }
std::string_view name_of(Severity severity) { return severities.at(static_cast<size_t>(severity)); }
Phase phase_named(std::string_view name) { return value_named<Phase>(phases, name); }
Symptom symptom_named(std::string_view name) { return value_named<Symptom>(symptoms, name); }
Severity severity_named(std::string_view name) { return value_named<Severity>(severities, name); }

bool Cause::is_like(const Cause& other) const {
  return symptom == other.symptom && code == other.code && signature == other.signature &&
         (code.empty() || call == other.call);
}

std::string Cause::in_baseline() const {
  if (symptom == Symptom::wrong_code || symptom == Symptom::refused_call)
    return formatted("{}={}", call.substr(0, call.find_first_of(" (")), code);
  const bool is_in_compiler = phase == Phase::build && (symptom == Symptom::crash || symptom == Symptom::hang);
  return concat(is_in_compiler ? "build-" : "", name_of(symptom));
}

}  // namespace clvet::internal
