#include "harness/result/json.hpp"

#include <cmath>

namespace clvet::internal {
namespace {

/// Calls `visit(key, member)` for the members of a result that are written only where they say something.
template <class AnyResult, class Visit>
void visit_optional_members(AnyResult& result, const Visit& visit) {
  visit("runs", result.runs);
  visit("bad_runs", result.bad_runs);
  visit("output", result.output);
  visit("notes", result.notes);
  visit("counts", result.counts);
  visit("lacks_evidence", result.lacks_evidence);
  visit("subcase", result.subcase);
  visit("rule", result.rule);
  visit("details", result.details);
  visit("trace", result.trace);
  visit("source", result.source);
  visit("build_options", result.build_options);
  visit("batch", result.batch);
  visit("replay", result.replay);
  visit("shrunk", result.shrunk);
  visit("reproducer", result.reproducer);
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CitedRule, id, strength, section, statement)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shrunk, source, message, details, replay)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SelectionRecord, suites, patterns, excluded, tier, skips)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shard, index, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CoveredRule, rule, tests)

std::string json_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

void to_json(Json& json, const Result& result) {
  static const Json defaults = [] {
    Json all;
    const Result blank;
    visit_optional_members(blank, [&](const char* key, const auto& member) { all[key] = member; });
    return all;
  }();
  json = {{"suite", result.suite},
          {"test", result.test},
          {"name", result.name},
          {"status", status_name(result.status)},
          {"seconds", std::round(result.seconds * 1e4) / 1e4},
          {"message", result.message}};
  visit_optional_members(result, [&](const char* key, const auto& member) {
    if (Json value = member; value != defaults.at(key)) json[key] = std::move(value);
  });
}

void from_json(const Json& json, Result& result) {
  json.at("suite").get_to(result.suite);
  json.at("name").get_to(result.name);
  result.test = json.value("test", result.name);
  result.status = status_named(json.at("status").get<std::string>());
  json.at("seconds").get_to(result.seconds);
  json.at("message").get_to(result.message);
  visit_optional_members(result, [&](const char* key, auto& member) {
    if (json.contains(key)) json.at(key).get_to(member);
  });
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
          {"driver", header.driver},
          {"shard", header.shard},
          {"repeat", header.repeat},
          {"duration", header.duration},
          {"required", header.required},
          {"unloaded", header.unloaded},
          {"rules", header.rules}};
}

void from_json(const Json& json, RunHeader& header) {
  header = {json.at("format"),   json.at("clvet"),         json.at("seed"),
            json.at("elements"), json.at("build_options"), json.at("selection"),
            json.at("cases"),    json.at("device"),        json.at("driver")};
  header.shard = json.value("shard", header.shard);
  header.repeat = json.value("repeat", header.repeat);
  header.required = json.value("required", header.required);
  header.duration = json.value("duration", header.duration);
  header.unloaded = json.value("unloaded", header.unloaded);
  header.rules = json.value("rules", header.rules);
}

}  // namespace clvet::internal
