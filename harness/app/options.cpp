#include "harness/app/options.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <random>

#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/system.hpp"
#include "harness/report/printable.hpp"

namespace clvet {
namespace {

const std::vector<std::string> tier_names{"quick", "default", "deep"};

/// More workers than this only queue up for one device.
constexpr size_t most_default_jobs = 8;

template <class Number>
Number parse_number(std::string_view option, const std::string& typed, Number least, Number most) {
  const std::string text = trimmed(typed);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size() && value >= least && value <= most) return value;
  throw UsageError(concat(option, " takes a ", std::is_integral_v<Number> ? "whole " : "", "number from ", least,
                          " to ", most, ", not '", typed, "'"));
}

CLI::Option* add_value(CLI::App& app, const std::string& name, const std::string& placeholder,
                       const std::string& help, const std::function<void(const std::string&)>& take) {
  return app.add_option_function<std::string>(name, take, help)->type_name(placeholder)->take_last();
}

void add_count(CLI::App& app, const std::string& name, size_t& count, size_t most, const std::string& help) {
  add_value(app, name, "N", help, [name, &count, most](const std::string& text) {
    count = parse_number<size_t>(split(name, ',').front(), text, 1, most);
  });
}

void add_path(CLI::App& app, const std::string& name, const std::string& placeholder, std::filesystem::path& path,
              const std::string& help) {
  add_value(app, name, placeholder, help, [name, &path](const std::string& text) {
    if (text.empty()) throw UsageError(name + " needs a path, and was given an empty one");
    path = text;
  });
}

void add_timeout(CLI::App& app, os::Seconds& timeout, const std::string& help) {
  add_value(app, "--timeout", "S", help, [&timeout](const std::string& text) {
    timeout = os::Seconds(parse_number("--timeout", text, 0.1, 86400.0));
  });
}

CLI::Option* add_list(CLI::App& app, const std::string& name, const std::string& placeholder,
                      std::vector<std::string>& values, const std::string& help) {
  return app.add_option(name, values, help)->type_name(placeholder)->allow_extra_args(false);
}

void add_icds(CLI::App& app, std::vector<std::string>& icds) {
  add_list(app, "--icd", "FILE", icds,
           "Use this driver: an .icd file, a folder of them, or a library (repeatable)");
}

Tier parse_tier(const std::string& text) {
  const auto found = std::find(tier_names.begin(), tier_names.end(), lower_case(trimmed(text)));
  if (found == tier_names.end()) throw UsageError(concat("--tier takes quick, default or deep, not '", text, "'"));
  return static_cast<Tier>(found - tier_names.begin());
}

Feature parse_feature(const std::string& text) {
  if (const std::optional<Feature> feature = feature_named(lower_case(trimmed(text)))) return *feature;
  std::vector<std::string_view> names;
  for (const FeatureInfo& info : feature_table()) names.push_back(info.name);
  throw UsageError(concat("--require does not know '", text, "'. The features are ", join(names, ", "), '.'));
}

void add_selection_options(CLI::App& app, RunOptions& options) {
  Selection& selection = options.selection;
  app.add_option("pattern", selection.patterns, "A test, a case, the leading words of names, or a glob")
      ->type_name("");
  app.add_flag("--list", options.list, "Print the selected cases' names and stop; needs no device");
  add_value(app, "--tier", "TIER", "quick, default or deep",
            [&](const std::string& text) { selection.tier = parse_tier(text); });
  add_list(app, "--exclude", "PATTERN", selection.excluded, "Leave these cases out (repeatable)");

  add_icds(app, options.devices.icds);
  CLI::Option* const device =
      add_value(app, "--device", "TEXT", "A device by index or part of its name (default: the first)",
                [&](const std::string& text) { options.devices.device = trimmed(text); });
  app.add_flag("--all-devices", options.devices.all_devices, "Test every device, one after another")
      ->excludes(device);
}

void add_execution_options(CLI::App& app, RunOptions& options) {
  RunSettings& settings = options.settings;
  add_value(app, "--seed", "N|random", "Seed of all data (default: 1)", [&](const std::string& text) {
    settings.seed = lower_case(trimmed(text)) == "random" ? std::random_device()()
                                                          : parse_number<uint64_t>("--seed", text, 0, UINT64_MAX);
  });
  add_count(app, "--elements", settings.elements, size_t{1} << 22, "Size of the tests that scale (default: 16384)");
  add_count(app, "--repeat", settings.repeat, 1'000'000, "Run each case N times; one bad run fails it");
  settings.jobs = std::min(os::processor_count(), most_default_jobs);
  add_count(app, "--jobs", settings.jobs, 128, "Worker processes (default: one a processor, up to 8)");
  add_timeout(app, settings.timeout, "Seconds allowed for one case (default: 60); building gets more");
  add_value(app, "--duration", "S", "Go on with new generated cases until S seconds have passed",
            [&](const std::string& text) {
              settings.duration = os::Seconds(parse_number("--duration", text, 0.1, 1e7));
            });
  add_value(app, "--shrink-time", "S", "Seconds for shrinking one generated case (default: 45; 0: none)",
            [&](const std::string& text) {
              settings.shrink_time = os::Seconds(parse_number("--shrink-time", text, 0.0, 86400.0));
            });
  app.add_flag("--fail-fast", options.fail_fast, "Stop at the first unexpected result");
  app.add_flag("--in-process", settings.in_process, "Run without workers, for a debugger")
      ->excludes("--all-devices");
  add_value(app, "--build-options", "TEXT", "Further compiler options",
            [&](const std::string& text) { settings.build_options = text; });
  add_path(app, "--dump", "DIR", settings.dump, "Write each case's source as DIR/NAME.cl");
}

void add_verdict_options(CLI::App& app, RunOptions& options) {
  app.add_option_function<std::vector<std::string>>(
         "--require",
         [&](const std::vector<std::string>& names) {
           for (const std::string& name : names) options.required.insert(parse_feature(name));
         },
         "Fail if the device lacks this feature, such as pipes (repeatable)")
      ->type_name("FEATURE")
      ->allow_extra_args(false);
  app.add_flag("--strict", options.policy.strict, "Let warnings fail the run");
  add_path(app, "--baseline", "FILE", options.baseline,
           "Expected results, or a folder with a file for each device");
  app.add_flag("--allow-fixed", options.policy.allow_fixed, "Accept a pass where the baseline lists a failure");
  add_path(app, "--output", "DIR", options.output, "Write results.jsonl and reproducers here");
  app.add_flag("--overwrite", options.overwrite, "Replace earlier results in the output folder");
}

void add_run_options(CLI::App& app, RunOptions& options) {
  add_selection_options(app, options);
  add_execution_options(app, options);
  add_verdict_options(app, options);
}

}  // namespace

std::string tier_name(Tier tier) { return tier_names.at(static_cast<size_t>(tier)); }

Command parse_command_line(int argc, const char* const* argv, bool has_subcommands) {
  CLI::App app("Checks that an OpenCL driver does what the specification says.");
  app.set_version_flag("--version", "clvet " CLVET_VERSION);
  Command command;

  RunOptions run;
  run.settings.command = shell_word(argv[0]) + (has_subcommands ? " run" : "");
  CLI::App& run_app = has_subcommands ? *app.add_subcommand("run", "Run every suite") : app;
  add_run_options(run_app, run);
  run_app.callback([&] { command = run; });

  DevicesOptions devices;
  if (has_subcommands) {
    app.require_subcommand(0, 1);
    CLI::App& devices_app = *app.add_subcommand("devices", "List drivers, their devices and their features");
    add_icds(devices_app, devices.icds);
    add_timeout(devices_app, devices.timeout, "Seconds allowed for one driver (default: 60)");
    devices_app.callback([&] { command = devices; });
    app.add_subcommand("rules", "List each rule, its place in the specification and its tests")->callback([&] {
      command = RulesOptions{};
    });
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return NothingToDo{};
  } catch (const CLI::ParseError& error) {
    throw UsageError(concat(error.what(), ". See --help."));
  }
  if (std::holds_alternative<NothingToDo>(command))
    throw UsageError("name a command, such as run or devices. See --help.");
  return command;
}

}  // namespace clvet
