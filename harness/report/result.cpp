#include "harness/report/result.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "harness/data/text.hpp"

namespace clvet {
namespace {

constexpr std::array<std::string_view, 7> status_names{"pass", "skip", "warn", "fail", "crash", "timeout", "error"};

}  // namespace

std::string_view status_name(Status status) { return status_names.at(static_cast<size_t>(status)); }

Status status_named(std::string_view name) {
  const auto* const found = std::find(status_names.begin(), status_names.end(), name);
  if (found == status_names.end()) throw std::invalid_argument("there is no such status");
  return static_cast<Status>(found - status_names.begin());
}

std::string kind_of_trouble(const Result& result) {
  std::string kind = std::string(status_name(result.status)) + ": " + result.message;
  if (result.status == Status::crash) return kind;
  // Addresses differ from run to run.
  for (size_t at = kind.find("0x"); at != std::string::npos; at = kind.find("0x", at))
    kind.erase(at, kind.find_first_not_of("0123456789abcdef", at + 2) - at);
  std::erase_if(kind, [](char c) { return (c >= '0' && c <= '9') || c == '.'; });
  if (const size_t plural = kind.find("elements"); plural != std::string::npos) kind.erase(plural + 7, 1);
  return kind;
}

std::ostream& operator<<(std::ostream& out, const Shard& shard) { return out << shard.index << '/' << shard.count; }

std::string difference_between(const RunHeader& one, const RunHeader& other) {
  if (one.device != other.device)
    return concat("another device or driver: ", one.device.name, ", driver ", one.device.driver_version);
  if (one.clvet != other.clvet) return "clvet " + one.clvet;
  if (one.seed != other.seed) return concat("seed ", one.seed);
  if (one.elements != other.elements) return concat("--elements ", one.elements);
  if (one.repeat != other.repeat) return concat("--repeat ", one.repeat);
  if ((one.duration > 0) != (other.duration > 0)) return one.duration > 0 ? "--duration" : "no --duration";
  if (one.build_options != other.build_options) return concat("the build options '", one.build_options, "'");
  if (one.selection == other.selection) return {};
  const SelectionRecord& selection = one.selection;
  return concat("another selection: the ", selection.tier, " tier of ",
                join(selection.patterns.empty() ? selection.suites : selection.patterns, " "), ", with ",
                counted(selection.excluded.size(), "exclusion"), " and ", counted(selection.skips.size(), "skip"));
}

}  // namespace clvet
