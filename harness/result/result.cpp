#include "harness/result/result.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "harness/data/format.hpp"
#include "harness/data/hash.hpp"
#include "harness/data/text.hpp"

namespace clvet::internal {
namespace {

constexpr std::array<std::string_view, 7> status_names{"pass", "skip", "warn", "fail", "crash", "timeout", "error"};

}  // namespace

std::string_view status_name(Status status) { return status_names.at(static_cast<size_t>(status)); }

Status status_named(std::string_view name) {
  const auto* const found = std::find(status_names.begin(), status_names.end(), name);
  if (found == status_names.end()) throw std::invalid_argument("there is no such status");
  return static_cast<Status>(found - status_names.begin());
}

std::string hash_of_names(std::vector<std::string> names) {
  std::sort(names.begin(), names.end());
  return stable_hash(join(names, "\n"));
}

bool DeviceIdentity::offers(std::string_view feature) const {
  const auto is_named = [wanted = lower_case(feature)](const std::string& each) {
    return each.size() == wanted.size() && lower_case(each) == wanted;
  };
  return std::any_of(features.begin(), features.end(), is_named) ||
         std::any_of(extensions.begin(), extensions.end(), is_named);
}

bool DeviceIdentity::operator==(const DeviceIdentity& other) const {
  return name == other.name && platform == other.platform && version == other.version &&
         driver_version == other.driver_version && type == other.type;
}

std::ostream& operator<<(std::ostream& out, const Shard& shard) { return out << shard.index << '/' << shard.count; }

std::string difference_between(const RunHeader& one, const RunHeader& other) {
  if (one.device != other.device)
    return formatted("another device or driver: {}, driver {}", one.device.name, one.device.driver_version);
  if (one.clvet != other.clvet) return "clvet " + one.clvet;
  if (one.driver_hash != other.driver_hash)
    return formatted("another build of the driver, with the hash {}, on {}", one.driver_hash, one.date);
  if (one.seed != other.seed) return formatted("seed {}", one.seed);
  if (one.elements != other.elements) return formatted("--elements {}", one.elements);
  if (one.repeat != other.repeat) return formatted("--repeat {}", one.repeat);
  if ((one.duration > 0) != (other.duration > 0)) return one.duration > 0 ? "--duration" : "no --duration";
  if (one.build_options != other.build_options) return formatted("the build options '{}'", one.build_options);
  if (one.route != other.route) return formatted("--compilation-mode {}", name_of(one.route));
  if (one.compilation_program != other.compilation_program)
    return one.compilation_program.empty() ? "no --compilation-program"
                                           : "--compilation-program " + one.compilation_program;
  if (one.selection == other.selection) {
    if (one.files_hash != other.files_hash) return "other contents in its test files";
    return one.selection_hash == other.selection_hash ? "" : "another build of clvet, with other cases";
  }
  const SelectionRecord& selection = one.selection;
  return formatted("another selection: the {} tier of {}, with {} and {}", selection.tier,
                   join(selection.patterns.empty() ? selection.suites : selection.patterns, " "),
                   counted(selection.excluded.size(), "exclusion"), counted(selection.skips.size(), "skip"));
}

}  // namespace clvet::internal
