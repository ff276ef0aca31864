#include "harness/result/json.hpp"

#include <cmath>

namespace clvet::internal {
namespace {

/// Calls `visit(key, member)` for the members of a result that are written only where they say something.
template <class AnyResult, class Visit>
void visit_optional_members(AnyResult& result, const Visit& visit) {
  visit("bad_runs", result.bad_runs);
  visit("output", result.output);
  visit("notes", result.notes);
  visit("counts", result.counts);
  visit("lacks_evidence", result.lacks_evidence);
  visit("lacks_overlap", result.lacks_overlap);
  visit("features", result.features);
  visit("extra", result.is_extra);
}

/// The same for those of its diagnosis.
template <class AnyDiagnosis, class Visit>
void visit_diagnosis(AnyDiagnosis& diagnosis, const Visit& visit) {
  visit("backtrace", diagnosis.backtrace);
  visit("launch", diagnosis.launch);
  visit("intermittent", diagnosis.is_intermittent);
  visit("subcase", diagnosis.subcase);
  visit("rule", diagnosis.rule);
  visit("details", diagnosis.details);
  visit("trace", diagnosis.trace);
  visit("source", diagnosis.source);
  visit("build_options", diagnosis.build_options);
  visit("batch", diagnosis.batch);
  visit("replay", diagnosis.replay);
  visit("shrunk", diagnosis.shrunk);
  visit("reproducer", diagnosis.reproducer);
}

/// The same for the members of a header that older results may lack.
template <class AnyHeader, class Visit>
void visit_later_members(AnyHeader& header, const Visit& visit) {
  visit("shard", header.shard);
  visit("repeat", header.repeat);
  visit("duration", header.duration);
  visit("required", header.required);
  visit("unloaded", header.unloaded);
  visit("rules", header.rules);
  visit("features", header.features);
  visit("selection_hash", header.selection_hash);
  visit("driver_library", header.driver_library);
  visit("driver_hash", header.driver_hash);
  visit("device_index", header.device_index);
  visit("all_devices", header.all_devices);
  visit("date", header.date);
  visit("host", header.host);
  visit("system", header.system);
  visit("command", header.command);
  visit("compilation_mode", header.route);
  visit("compilation_program", header.compilation_program);
  visit("files_hash", header.files_hash);
}

void add_cause(Json& json, const Cause& cause) {
  if (cause.symptom == Symptom::none) return;
  json["cause"] = cause.id;
  if (cause.severity) json["severity"] = name_of(*cause.severity);
  json["symptom"] = {
      {"kind", name_of(cause.symptom)}, {"phase", name_of(cause.phase)}, {"call", cause.call}, {"code", cause.code},
      {"subject", cause.subject},       {"signature", cause.signature}};
}

Cause cause_in(const Json& json) {
  if (!json.contains("symptom")) return {};
  const Json& symptom = json.at("symptom");
  Cause cause{symptom_named(symptom.at("kind").get<std::string>()),
              phase_named(symptom.at("phase").get<std::string>()),
              symptom.at("call"),
              symptom.at("code"),
              symptom.at("subject"),
              symptom.at("signature"),
              json.at("cause")};
  if (json.contains("severity")) cause.severity = severity_named(json.at("severity").get<std::string>());
  return cause;
}

template <class Member>
bool take_if_present(const Json& json, const char* key, Member& member) {
  const auto found = json.find(key);
  if (found != json.end()) found->get_to(member);
  return found != json.end();
}

std::optional<Diagnosis> diagnosis_in(const Json& json) {
  Diagnosis diagnosis{cause_in(json)};
  bool has_any = json.contains("symptom");
  visit_diagnosis(diagnosis, [&](const char* key, auto& member) { has_any |= take_if_present(json, key, member); });
  return has_any ? std::optional(std::move(diagnosis)) : std::nullopt;
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CitedRule, id, strength, section, statement)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shrunk, source, message, details, replay)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SelectionRecord, suites, patterns, excluded, tier, skips, features,
                                                rules, names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shard, index, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CoveredRule, rule, tests)

std::string json_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

void to_json(Json& json, Route route) { json = name_of(route); }

void from_json(const Json& json, Route& route) {
  const std::optional<Route> named = route_named(json.get<std::string>());
  if (!named) throw std::invalid_argument("there is no such compilation mode");
  route = *named;
}

void to_json(Json& json, const Result& result) {
  // An initialiser list would copy each value twice.
  json["suite"] = result.suite;
  json["test"] = result.test;
  json["name"] = result.name;
  json["status"] = status_name(result.status);
  json["seconds"] = std::round(result.seconds * 1e4) / 1e4;
  json["message"] = result.message;
  if (result.runs != 1) json["runs"] = result.runs;
  add_cause(json, result.diagnosis->cause);
  const auto put = [&](const char* key, const auto& member) {
    if (member != std::decay_t<decltype(member)>{}) json[key] = member;
  };
  visit_optional_members(result, put);
  visit_diagnosis(*result.diagnosis, put);
}

void from_json(const Json& json, Result& result) {
  json.at("suite").get_to(result.suite);
  json.at("name").get_to(result.name);
  result.test = json.value("test", result.name);
  result.status = status_named(json.at("status").get<std::string>());
  json.at("seconds").get_to(result.seconds);
  json.at("message").get_to(result.message);
  result.runs = json.value("runs", result.runs);
  visit_optional_members(result, [&](const char* key, auto& member) { take_if_present(json, key, member); });
  if (std::optional<Diagnosis> diagnosis = diagnosis_in(json)) result.diagnosis = std::move(*diagnosis);
}

void to_json(Json& json, const DeviceIdentity& device) {
  json = {{"name", device.name},
          {"platform", device.platform},
          {"version", device.version},
          {"driver_version", device.driver_version},
          {"type", device.type},
          {"features", device.features},
          {"extensions", device.extensions}};
}

void from_json(const Json& json, DeviceIdentity& device) {
  device = {json.at("name"),           json.at("platform"), json.at("version"),
            json.at("driver_version"), json.at("type"),     json.at("features")};
  device.extensions = json.value("extensions", device.extensions);
}

void to_json(Json& json, const RunHeader& header) {
  json = {{"format", header.format},
          {"clvet", header.clvet},
          {"seed", header.seed},
          {"elements", header.elements},
          {"build_options", header.build_options},
          {"selection", header.selection},
          {"cases", header.cases},
          {"device", header.device},
          {"driver", header.driver}};
  visit_later_members(header, [&](const char* key, const auto& member) { json[key] = member; });
}

void from_json(const Json& json, RunHeader& header) {
  header = {json.at("format"),   json.at("clvet"),         json.at("seed"),
            json.at("elements"), json.at("build_options"), json.at("selection"),
            json.at("cases"),    json.at("device"),        json.at("driver")};
  visit_later_members(header, [&](const char* key, auto& member) { take_if_present(json, key, member); });
}

}  // namespace clvet::internal
