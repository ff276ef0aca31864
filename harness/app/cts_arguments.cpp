#include "harness/app/cts_arguments.hpp"

#include <algorithm>
#include <set>

#include "harness/app/numbers.hpp"
#include "harness/data/format.hpp"
#include "harness/os/system.hpp"

namespace clvet::internal {
namespace {

constexpr size_t highest_index = 1000;

std::optional<std::string> device_type_named(const std::string& typed) {
  constexpr std::string_view prefix = "cl_device_type_";
  std::string type = lower_case(trimmed(typed));
  if (type.starts_with(prefix)) type.erase(0, prefix.size());
  if (type == "default") return "all";
  const std::set<std::string> types{"all", "cpu", "gpu", "accelerator", "custom"};
  return types.contains(type) ? std::optional(type) : std::nullopt;
}

CtsDevice device_in_environment() {
  CtsDevice device;
  if (const auto type = os::environment("CL_DEVICE_TYPE"); type && !(device.type = device_type_named(*type)))
    throw UsageError(formatted("CL_DEVICE_TYPE is '{}', not all, default, cpu, gpu, accelerator or custom", *type));
  for (const auto& [name, index] :
       {std::pair{"CL_PLATFORM_INDEX", &device.platform}, {"CL_DEVICE_INDEX", &device.index}}) {
    if (const auto text = os::environment(name)) *index = parse_number<size_t>(name, *text, 0, highest_index);
  }
  return device;
}

bool is_number_after(const std::string& word, std::string_view prefix) {
  return word.starts_with(prefix) && word.size() > prefix.size() &&
         word.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
}

/// Returns false for a word that is a pattern.
bool take_word(RunOptions& options, const std::string& word, const std::function<bool(const char*)>& is_given) {
  CtsDevice& device = options.devices.cts;
  if (word == "randomize") {
    options.has_random_seed |= !is_given("--seed");
  } else if (is_number_after(word, "")) {
    if (!is_given("--elements"))
      options.settings.elements = parse_number<size_t>("the element count", word, 1, most_elements);
  } else if (is_number_after(word, "pid")) {
    device.platform = parse_number<size_t>("pid", word.substr(3), 0, highest_index);
  } else if (is_number_after(word, "id")) {
    device.index = parse_number<size_t>("id", word.substr(2), 0, highest_index);
  } else if (const std::optional<std::string> type = device_type_named(word)) {
    device.type = type;
  } else {
    return false;
  }
  return true;
}

/// Sorted, and spelled as the CTS has them.
std::string golden_key(const CtsOptions& cts) {
  std::set<std::string> words;
  if (cts.is_wimpy) words.insert("--wimpy");
  if (cts.is_single_threaded) words.insert("--disable-threadpool");
  for (const auto& [option, value] : cts.valued) words.insert(concat(option, ' ', value));
  if (!cts.route.empty()) words.insert("--compilation-mode " + cts.route);
  if (!cts.invalid_objects.empty()) words.insert("--invalid-object-scenarios=" + cts.invalid_objects);
  return join(words, " ");
}

}  // namespace

void apply_cts_conventions(RunOptions& options, const CtsOptions& cts,
                           const std::function<bool(const char*)>& is_given) {
  options.devices.cts = device_in_environment();
  std::erase_if(options.selection.patterns,
                [&](const std::string& word) { return take_word(options, lower_case(trimmed(word)), is_given); });
  if ((cts.is_wimpy || os::environment("CL_WIMPY_MODE")) && !is_given("--tier"))
    options.selection.tier = Tier::quick;

  size_t jobs = cts.is_single_threaded ? 1 : options.settings.jobs;
  for (const auto& [option, value] : cts.valued)
    jobs = std::clamp<size_t>(parse_number<size_t>(option, value, 0, 100'000), 1, most_jobs);
  if (!is_given("--jobs")) options.settings.jobs = jobs;
  options.cts_results = {.path = os::environment("CL_CONFORMANCE_RESULTS_FILENAME").value_or(""),
                         .arguments = golden_key(cts)};
}

}  // namespace clvet::internal
