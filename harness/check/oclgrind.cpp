#include "harness/check/oclgrind.hpp"

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/system.hpp"
#include "harness/run/worker_process.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;

/// A layer is part of what is being judged, and so is kept from the referee.
class WithoutLayers {
 public:
  WithoutLayers() {
    if (layers_) os::set_environment(variable, "");
  }
  WithoutLayers(const WithoutLayers&) = delete;
  WithoutLayers& operator=(const WithoutLayers&) = delete;
  ~WithoutLayers() {
    if (layers_) os::set_environment(variable, *layers_);
  }

 private:
  static constexpr const char* variable = "OPENCL_LAYERS";
  std::optional<std::string> layers_ = os::environment(variable);
};

std::optional<FoundDevice> oclgrind_in(const fs::path& file) {
  const WithoutLayers plain;
  for (const ProbedDriver& probed : probe_drivers({file}, RunSettings().timeout)) {
    if (!probed.devices.empty() && is_oclgrind(probed.devices[0])) return probed.devices[0];
  }
  return {};
}

/// A message starts at the margin, and goes on with indented lines.
std::vector<Complaint> complaints_in(const std::string& log) {
  static const Regex place(R"(^\s+At line (\d{1,9}) )");
  std::vector<Complaint> complaints;
  for (const std::string& line : split(log, '\n')) {
    if (trimmed(line).empty() || line.starts_with("Oclgrind: ")) continue;
    if (complaints.empty() || !line.starts_with('\t')) {
      const bool continues = !complaints.empty() && complaints.back().headline.ends_with(')') &&
                             complaints.back().headline.starts_with("OCLGRIND FATAL");
      continues ? void(complaints.back().headline += ": " + line) : complaints.push_back({line});
      continue;
    }
    complaints.back().text += trimmed(line) + '\n';
    if (const auto parts = place.groups_in(line); !parts.empty())
      complaints.back().lines.push_back(std::stoul(parts[1]));
  }
  return complaints;
}

/// Oclgrind calls itself a 1.2 device, but its compiler has 2.0. Conditions on names are meant for real devices.
void drop_conditions(TestFile& file) {
  if (file.conditions.oldest_language > 12 && file.build_options.find("-cl-std=") == std::string::npos)
    file.build_options += " -cl-std=CL2.0";
  file.conditions = {.device_extensions = file.conditions.device_extensions};
}

}  // namespace

bool is_oclgrind(const FoundDevice& device) { return device.identity.platform == "Oclgrind"; }

std::optional<FoundDevice> find_oclgrind(const fs::path& named, const std::vector<FoundDevice>& devices) {
  if (!named.empty()) {
    std::optional<FoundDevice> found = fs::exists(named) ? oclgrind_in(named) : std::nullopt;
    if (!found)
      throw UsageError(formatted("--oclgrind {}: expected liboclgrind-rt-icd.so, or an .icd file that names it",
                                 named.string()));
    return found;
  }
  if (const auto listed = std::ranges::find_if(devices, is_oclgrind); listed != devices.end()) return *listed;
  const std::optional<fs::path> program = os::find_program("oclgrind");
  if (!program) return {};
  for (const char* folder : {"lib/oclgrind", "lib64/oclgrind", "lib", "lib64"}) {
    const fs::path library = fs::canonical(*program).parent_path().parent_path() / folder / "liboclgrind-rt-icd.so";
    if (fs::exists(library)) return oclgrind_in(library);
  }
  return {};
}

Oclgrind::Oclgrind(FoundDevice device, RunSettings settings)
    : device_(std::move(device)), settings_(std::move(settings)), scratch_(fs::temp_directory_path()) {
  settings_.repeat = 1;
}

Observation Oclgrind::observe_until_faulty(TestFile file, Checks checks) const {
  // A faulty kernel often never ends, and its first faults tell enough.
  constexpr os::Seconds grace{5};
  auto last_quiet = std::chrono::steady_clock::now();
  const auto has_seen_enough = [&] {
    const auto now = std::chrono::steady_clock::now();
    if (checks != Checks::all || fs::is_empty(scratch_ / "log")) last_quiet = now;
    return is_interrupted() || now - last_quiet > grace;
  };
  try {
    return observe(std::move(file), device_, settings_, has_seen_enough).at(0).at(0);
  } catch (const Cancelled&) {
    if (is_interrupted()) throw;
    return {{.status = Status::skip, .message = "it was stopped after its first reports"}};
  }
}

Simulation Oclgrind::run(TestFile file, Checks checks) const {
  const fs::path log = scratch_ / "log";
  write_file(log, "");
  // With one thread, work-items run in the order of their ids.
  for (const auto& [name, value] : os::Environment{{"DATA_RACES", checks >= Checks::races ? "1" : "0"},
                                                   {"UNINITIALIZED", checks == Checks::all ? "1" : "0"},
                                                   {"UNIFORM_WRITES", "1"},
                                                   {"NUM_THREADS", "1"},
                                                   {"MAX_ERRORS", "1000"},
                                                   {"QUICK", "0"},
                                                   {"INTERACTIVE", "0"},
                                                   {"BUILD_OPTIONS", ""},
                                                   {"LOG", log}})
    os::set_environment("OCLGRIND_" + name, value);
  drop_conditions(file);
  file.tests.at(0).has_guard_zones = false;
  const WithoutLayers plain;
  Simulation simulation{observe_until_faulty(std::move(file), checks),
                        complaints_in(read_file(log, size_t{256} << 20))};

  // After a fatal error it leaves the kernel unfinished, and reports success.
  const auto is_fatal = [](const Complaint& each) { return each.headline.starts_with("OCLGRIND FATAL"); };
  std::vector<Complaint>& complaints = simulation.complaints;
  const auto fatal = std::ranges::find_if(complaints, is_fatal);
  static const Regex reason(R"(OCLGRIND FATAL ERROR \(.*?\):?\s+(.*))");
  const auto parts = reason.groups_in(fatal != complaints.end() ? fatal->headline : simulation.result.output);
  if (!parts.empty() || fatal != complaints.end()) {
    simulation.obstacle = parts.empty() ? fatal->headline : parts[1];
    simulation.result = {.status = Status::skip, .message = simulation.obstacle};
  } else if (!simulation.has_ended()) {
    simulation.obstacle = simulation.result.message;
  }
  complaints.erase(fatal, complaints.end());
  return simulation;
}

unsigned Oclgrind::clang_version() const {
  const Simulation simulation =
      run({.name = "file_clang",
           .source = "kernel void version(global uint* major) { *major = __clang_major__; }",
           .tests = {{.label = "version",
                      .kernel = "version",
                      .range = {{1}, {1}},
                      .outputs = {{.kind = Argument::Kind::buffer, .type_name = "uint"}}}}},
          Checks::basic);
  return simulation.has_ended() ? static_cast<unsigned>(simulation.outputs.at(0).lane(0)) : 0;
}

}  // namespace clvet::internal
