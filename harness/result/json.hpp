#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "harness/result/result.hpp"

namespace clvet::internal {

using Json = nlohmann::json;

/// One line, without its end. Bytes that are not UTF-8 become U+FFFD.
std::string json_line(const Json& value);

void to_json(Json& json, Route route);
void from_json(const Json& json, Route& route);
void to_json(Json& json, const Result& result);
void from_json(const Json& json, Result& result);
void to_json(Json& json, const DeviceIdentity& device);
void from_json(const Json& json, DeviceIdentity& device);
void to_json(Json& json, const RunHeader& header);
void from_json(const Json& json, RunHeader& header);

}  // namespace clvet::internal
