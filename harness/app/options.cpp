#include "harness/app/options.hpp"

#include <CLI/CLI.hpp>
#include <iostream>
#include <random>

#include "harness/app/cts_arguments.hpp"
#include "harness/app/jobs.hpp"
#include "harness/app/numbers.hpp"
#include "harness/app/rerun.hpp"
#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/system.hpp"

namespace clvet::internal {
namespace {

const std::vector<std::string> tier_names{"quick", "default", "deep"};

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

/// Skips or flakes.
void add_name_list(CLI::App& app, const std::string& name, NameList& list, const std::string& help) {
  const auto read = [name, &list](const std::vector<std::string>& paths) {
    constexpr size_t most_warnings = 20;
    if (std::count(paths.begin(), paths.end(), "") != 0)
      throw UsageError(name + " needs a path, and was given an empty one");
    list = NameList::read({paths.begin(), paths.end()});
    const std::vector<std::string>& warnings = list.warnings();
    for (size_t i = 0; i < std::min(warnings.size(), most_warnings); ++i)
      std::cerr << "clvet: warning: " << printable_line(warnings[i]) << '\n';
    if (warnings.size() > most_warnings)
      std::cerr << formatted("clvet: warning: and {} more such lines\n", warnings.size() - most_warnings);
  };
  app.add_option_function<std::vector<std::string>>(name, read, help + " (repeatable)")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

void add_style_options(CLI::App& app, ConsoleStyle& style) {
  style.width = os::terminal_width().value_or(0);
  const bool suits_colour = style.width != 0 && !os::environment("NO_COLOR") && os::environment("TERM") != "dumb";
  style.has_colour = suits_colour;
  add_value(app, "--color", "WHEN", "auto, always or never", [&style, suits_colour](const std::string& text) {
    const std::string when = lower_case(trimmed(text));
    if (when != "auto" && when != "always" && when != "never")
      throw UsageError(formatted("--color takes auto, always or never, not '{}'", text));
    style.has_colour = when == "auto" ? suits_colour : when == "always";
  });
  app.add_flag("--verbose", style.is_verbose, "Explain every cause and list every case, in place of one screen");
}

void add_icds(CLI::App& app, std::vector<std::string>& icds) {
  add_list(app, "--icd", "FILE", icds,
           "Use this driver: an .icd file, a folder of them, or a library (repeatable)");
}

Tier parse_tier(const std::string& text) {
  const auto found = std::find(tier_names.begin(), tier_names.end(), lower_case(trimmed(text)));
  if (found == tier_names.end()) throw UsageError(formatted("--tier takes quick, default or deep, not '{}'", text));
  return static_cast<Tier>(found - tier_names.begin());
}

Feature parse_feature(const std::string& text) {
  if (const std::optional<Feature> feature = feature_named(lower_case(trimmed(text)))) return *feature;
  std::vector<std::string_view> names;
  for (const FeatureInfo& info : listed_features()) names.push_back(info.name);
  throw UsageError(formatted(
      "--require does not know '{}'. The features are {}, and any extension or OpenCL C feature by its name.", text,
      join(names, ", ")));
}

Shard parse_shard(const std::string& text) {
  const std::vector<std::string> parts = split(text, '/');
  if (parts.size() != 2) throw UsageError(formatted("--shard takes I/N, such as 1/4, not '{}'", text));
  const size_t count = parse_number<size_t>("N of --shard I/N", parts[1], 1, Shard::most);
  return {parse_number<size_t>("I of --shard I/N", parts[0], 1, count), count};
}

void add_selection_options(CLI::App& app, RunOptions& options) {
  Selection& selection = options.selection;
  app.add_option("pattern", selection.patterns,
                 "A test, a case, the leading words of names, a glob, or a test file or a folder of them")
      ->type_name("");
  app.add_flag("--list", options.list, "Print the selected cases' names and stop; needs no device");
  add_value(app, "--tier", "TIER", "quick, default or deep",
            [&](const std::string& text) { selection.tier = parse_tier(text); });
  add_list(app, "--exclude", "PATTERN", selection.excluded, "Leave these cases out (repeatable)");

  add_list(app, "--feature", "NAME", selection.features,
           "Only the cases of this feature, such as pipes (repeatable)");
  add_list(app, "--rule", "GLOB", selection.rules, "Only the tests of the rules that match (repeatable)");
  add_path(app, "--rerun", "DIR", options.rerun,
           "Only what failed in the run in this output folder, with its data");
  add_name_list(app, "--skips", options.skips, "Do not run the cases that its regular expressions match");
  add_value(app, "--shard", "I/N", "Run the I-th of N equal parts, from 1",
            [&](const std::string& text) { options.shard = parse_shard(text); });

  add_icds(app, options.devices.icds);
  CLI::Option* const device =
      add_value(app, "--device", "TEXT", "A device by index or part of its name (default: the loader's first)",
                [&](const std::string& text) { options.devices.device = trimmed(text); });
  app.add_flag("--all-devices", options.devices.all_devices, "Test every device, one after another")
      ->excludes(device);
}

void add_execution_options(CLI::App& app, RunOptions& options) {
  RunSettings& settings = options.settings;
  add_value(app, "--seed", "N|random", "Seed of all data (default: 1)", [&](const std::string& text) {
    options.has_random_seed = lower_case(trimmed(text)) == "random";
    if (!options.has_random_seed) settings.seed = parse_number<uint64_t>("--seed", text, 0, UINT64_MAX);
  });
  add_count(app, "--elements", settings.elements, most_elements, "Size of the tests that scale (default: 16384)");
  add_count(app, "--repeat", settings.repeat, 1'000'000, "Run each case N times; one bad run fails it");
  settings.jobs = default_jobs(os::resources());
  add_count(app, "--jobs", settings.jobs, most_jobs, "Worker processes (default: one a processor and GB, up to 8)");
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

void add_tolerance_options(CLI::App& app, bool& strict, NameList& flakes) {
  app.add_flag("--strict", strict, "Let warnings fail the run");
  add_name_list(app, "--flakes", flakes, "Cases that its regular expressions match may fail");
}

void add_gate_options(CLI::App& app, GateOptions& gate) {
  add_path(app, "--baseline", "FILE", gate.baseline, "Expected results, or a folder with a file for each device");
  add_path(app, "--write-baseline", "FILE", gate.write_baseline, "Make or update a baseline, keeping its comments");
  app.add_flag("--allow-fixed", gate.policy.allow_fixed, "Accept a pass where the baseline lists a failure");
  add_tolerance_options(app, gate.policy.strict, gate.flakes);
}

void add_verdict_options(CLI::App& app, RunOptions& options) {
  app.add_option_function<std::vector<std::string>>(
         "--require",
         [&](const std::vector<std::string>& names) {
           for (const std::string& name : names) options.required.insert(parse_feature(name));
         },
         "Fail if the device lacks this feature, such as pipes or cl_khr_fp64 (repeatable)")
      ->type_name("FEATURE")
      ->allow_extra_args(false);
  add_gate_options(app, options.gate);
  add_path(app, "--output", "DIR", options.output, "Write results, reports and reproducers here");
  CLI::Option* const overwrite = app.add_flag_callback(
      "--overwrite", [&] { options.earlier = Earlier::overwrite; }, "Replace earlier results in the output folder");
  app.add_flag_callback(
         "--resume", [&] { options.earlier = Earlier::resume; }, "Go on with the run in the output folder")
      ->excludes(overwrite)
      ->needs("--output");
}

void add_cts_options(CLI::App& app, CtsOptions& cts) {
  const std::string group = "As for a Khronos CTS binary, with [pidN] [idN] [device type] [elements] [randomize]";
  app.add_flag("-w,--wimpy", cts.is_wimpy, "The quick tier")->group(group);
  app.add_flag("-m,--disable-threadpool", cts.is_single_threaded, "One job")->group(group);
  for (const std::string name : {"-t", "--num-threadpool-threads", "--num-worker-threads"})
    add_value(app, name, "N", "N jobs", [&, name](const std::string& text) {
      cts.valued[name] = text;
    })->group(group);
  add_value(app, "--invalid-object-scenarios", "LIST", "Accepted, with no effect", [&](const std::string& text) {
    cts.invalid_objects = text;
  })->group(group);
}

CacheMode parse_cache_mode(const std::string& text) {
  const auto* const found = std::find(cache_mode_names.begin(), cache_mode_names.end(), lower_case(trimmed(text)));
  if (found == cache_mode_names.end())
    throw UsageError(
        formatted("--compilation-cache-mode takes one of {}, not '{}'", join(cache_mode_names, ", "), text));
  return static_cast<CacheMode>(found - cache_mode_names.begin());
}

void add_route_options(CLI::App& app, RouteSettings& settings, CtsOptions& cts) {
  const std::string group = "The route by which kernels reach the driver";
  const auto add = [&](const std::string& name, const std::string& placeholder, const std::string& help,
                       const std::function<void(const std::string&)>& take) {
    add_value(app, name, placeholder, help, [name, take](const std::string& text) {
      if (trimmed(text).empty()) throw UsageError(name + " was given an empty value");
      take(text);
    })->group(group);
  };
  add("--compilation-mode", "ROUTE", formatted("{} (default: online)", route_names), [&](const std::string& text) {
    const std::optional<Route> route = route_named(text);
    if (!route) throw UsageError(formatted("--compilation-mode takes {}, not '{}'", route_names, text));
    cts.route = name_of(settings.route = *route);
  });
  add("--compilation-program", "PROGRAM", "An offline compiler with the interface of the Khronos CTS",
      [&](const std::string& text) { settings.program = text; });
  add("--compilation-cache-path", "DIR", "Where its output is kept (default: ~/.cache/clvet)",
      [&](const std::string& text) { settings.cache_path = text; });
  add("--compilation-cache-mode", "MODE", join(cache_mode_names, ", "),
      [&](const std::string& text) { settings.cache_mode = parse_cache_mode(text); });
  add("--spirv-validator", "PROGRAM", "What checks each module (default: spirv-val)",
      [&](const std::string& text) { settings.validator = text; });
  app.add_flag_callback(
         "--disable-spirv-validation", [&] { settings.validates = false; }, "Run no validator")
      ->group(group);
}

/// An option that would have no effect is more likely a mistake than not.
void require_use_of_offline_options(const RouteSettings& settings,
                                    const std::function<bool(const char*)>& is_given) {
  for (const char* option : {"--compilation-program", "--compilation-cache-path", "--compilation-cache-mode"}) {
    if (is_given(option) && !settings.is_offline())
      throw UsageError(
          formatted("{} needs --compilation-mode spir-v, or binary with a --compilation-program", option));
  }
}

void add_run(CLI::App& app, const char* program, Command& command, RunOptions& options, CtsOptions& cts) {
  add_selection_options(app, options);
  add_execution_options(app, options);
  add_verdict_options(app, options);
  add_style_options(app, options.style);
  add_route_options(app, options.settings.compilation, cts);
  add_cts_options(app, cts);
  app.callback([&, program] {
    const auto is_given = [&](const char* option) { return app.count(option) != 0; };
    if (!options.rerun.empty()) select_earlier_failures(options, is_given);
    require_use_of_offline_options(options.settings.compilation, is_given);
    apply_cts_conventions(options, cts, is_given);
    if (!options.list) options.settings.jobs = jobs_within_file_limit(options.settings.jobs, is_given("--jobs"));
    options.cts_results.command = program;
    if (options.has_random_seed) options.settings.seed = std::random_device()();
    command = options;
  });
}

void add_report(CLI::App& parent, Command& command, ReportOptions& options) {
  CLI::App& app =
      *parent.add_subcommand("report", "Merge shards or devices into one set of reports, and judge them");
  app.add_option("folder", options.inputs, "The output folder of a run")->required()->type_name("");
  add_gate_options(app, options.gate);
  add_path(app, "--output", "DIR", options.output, "Write the merged results and reports here");
  add_style_options(app, options.style);
  app.add_flag("--overwrite", options.overwrite, "Replace earlier results in the output folder");
  app.callback([&] { command = options; });
}

void add_diff(CLI::App& parent, Command& command, DiffOptions& options) {
  CLI::App& app = *parent.add_subcommand("diff", "Show what changed between two runs; exit 1 on a regression");
  app.add_option("old", options.before, "The output folder of a run, or its results.jsonl")
      ->required()
      ->type_name("");
  app.add_option("new", options.after, "The same of a later run")->required()->type_name("");
  add_tolerance_options(app, options.strict, options.flakes);
  app.add_flag("--across-devices", options.across_devices, "The two runs are meant to be of different devices");
  app.callback([&] { command = options; });
}

void add_check(CLI::App& parent, Command& command, CheckOptions& options) {
  CLI::App& app = *parent.add_subcommand("check", "Tell whether a kernel or a driver is at fault");
  RunSettings& settings = options.settings;
  add_path(app, "file", "", options.file, "A test file, or a bare kernel to print a header for");
  add_icds(app, options.icds);
  add_path(app, "--oclgrind", "FILE", options.oclgrind,
           "The referee's .icd file or library (default: look for it)");
  add_value(app, "--seed", "N", "Seed of random inputs (default: 1)", [&](const std::string& text) {
    settings.seed = parse_number<uint64_t>("--seed", text, 0, UINT64_MAX);
  });
  add_count(app, "--repeat", settings.repeat, 1000, "Runs of each build on each device (default: 3)");
  add_timeout(app, settings.timeout, "Seconds allowed for one run (default: 30); building gets more");
  add_path(app, "--output", "DIR", options.output, "Write reproducers here (default: a new temporary folder)");
  CLI::Option* const reduce =
      app.add_flag("--reduce", options.reduces, "If a driver is at fault, shrink the kernel with C-Vise");
  add_value(app, "--reduce-time", "S", "Seconds for that (default: 600)", [&](const std::string& text) {
    options.reduce_time = os::Seconds(parse_number("--reduce-time", text, 1.0, 1e6));
  })->needs(reduce);
  add_path(app, "--reduction-step", "FILE", options.reduction_step, "");
  app.get_option("--reduction-step")->group("");
  app.get_option("file")->required();
  app.callback([&] { command = options; });
}

}  // namespace

std::string tier_name(Tier tier) { return tier_names.at(static_cast<size_t>(tier)); }

Command parse_command_line(int argc, const char* const* argv, bool has_subcommands) {
  CLI::App app("Checks that an OpenCL driver does what the specification says.",
               std::filesystem::path(argv[0]).filename());
  app.set_version_flag("--version", "clvet " CLVET_VERSION);
  Command command;

  RunOptions run;
  run.settings.command = shell_word(argv[0]) + (has_subcommands ? " run" : "");
  for (int i = 0; i < argc; ++i) run.command_line += (i == 0 ? "" : " ") + shell_word(argv[i]);
  CtsOptions cts;
  add_run(has_subcommands ? *app.add_subcommand("run", "Run every suite") : app, argv[0], command, run, cts);

  ReportOptions report;
  DiffOptions diff;
  DevicesOptions devices;
  CheckOptions check;
  check.settings.command = shell_word(argv[0]) + " check";
  if (has_subcommands) {
    app.require_subcommand(0, 1);
    add_check(app, command, check);
    add_report(app, command, report);
    add_diff(app, command, diff);
    CLI::App& devices_app = *app.add_subcommand("devices", "List drivers, their devices and their features");
    add_icds(devices_app, devices.icds);
    add_timeout(devices_app, devices.timeout, "Seconds allowed for one driver (default: 60)");
    devices_app.callback([&] { command = devices; });
    app.add_subcommand("rules", "List each rule, its place in the specification and its tests")->callback([&] {
      command = RulesOptions{};
    });
  }

  try {
    std::vector<std::string> reversed;
    for (int i = argc - 1; i > 0; --i) {
      // The CTS also takes this one option with one dash.
      const std::string_view argument = argv[i] == std::string_view("-list") ? "--list" : argv[i];
      // CLI11 would take the next argument as the value of an option that ends in its sign.
      const bool has_empty_value = argument.starts_with("--") && argument.find('=') + 1 == argument.size();
      if (has_empty_value) reversed.emplace_back();
      reversed.emplace_back(argument.substr(0, argument.size() - (has_empty_value ? 1 : 0)));
    }
    app.parse(reversed);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return NothingToDo{};
  } catch (const CLI::ParseError& error) {
    throw UsageError(formatted("{}. See --help.", error.what()));
  }
  if (std::holds_alternative<NothingToDo>(command))
    throw UsageError("name a command, such as run or devices. See --help.");
  return command;
}

}  // namespace clvet::internal
