#pragma once

// The steps by which a case makes programs of its own, whatever route the harness took to the batch's.

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"
#include "test_programs/features.hpp"

namespace clvet::programs {

using Text = Traced<const char*>;

inline void require_version(const Workbench& bench, Version version) {
  if (bench.device().version < version) Fixture::skip(formatted("needs OpenCL {}", version));
}

/// A string argument, which may have several lines.
Text text(const Workbench& bench, const std::string& contents);
/// The case's own build options, and then `more`.
Text options_with(const Workbench& bench, const std::string& more = "");

Program from_source(const Workbench& bench, const Text& source);
inline Program from_source(const Workbench& bench) { return from_source(bench, bench.source()); }

struct Notification {
  Traced<void (*)(cl_program, void*)> function{};
  Traced<void*> data{};
};

struct Header {
  std::string name;
  std::string contents;
};

BuildAttempt try_build(const Workbench& bench, const Program& program, const Text& options,
                       const Notification& notification = {});
BuildAttempt try_compile(const Workbench& bench, const Program& program, const Text& options,
                         const std::vector<Header>& headers = {}, const Notification& notification = {});
/// A failed link may give a program too.
BuildAttempt try_link(const Workbench& bench, const std::vector<Program>& inputs, const Text& options = nullptr,
                      const Notification& notification = {});
/// Fails the case, with the log, unless the step succeeded.
Program succeeded(Fixture& fx, const BuildAttempt& attempt);

/// A new program from the case's source.
Program built(Fixture& fx, const std::string& more_options = "");
Program compiled(Fixture& fx, const std::string& more_options = "", const std::vector<Header>& headers = {});
Program linked(Fixture& fx, const std::vector<Program>& inputs);
Program library_of(Fixture& fx, const std::vector<Program>& inputs, const std::string& more_options = "");

struct Binary {
  Traced<uint8_t*> bytes;
  Traced<size_t> size;
};

/// Skips the case if the driver offers none. The binary starts `misalignment` bytes after an aligned address.
Binary binary_of(Fixture& fx, const Program& program, size_t misalignment = 0);
/// `status` is for the call's one status entry.
std::pair<Program, ReturnCode> try_load(const Workbench& bench, const Binary& binary,
                                        const Traced<cl_int*>& status = nullptr);
Program loaded(Fixture& fx, const Workbench& bench, const Binary& binary);
/// A new program from the binary of another, not yet built.
inline Program reloaded(Fixture& fx, const Program& program) { return loaded(fx, fx, binary_of(fx, program)); }
/// Spoils bytes that the driver has had to copy.
void overwrite(const Workbench& bench, const Binary& binary);

Kernel kernel_of(const Workbench& bench, const Program& program, const std::string& name = "run");

template <class T>
Traced<T> build_info(const Workbench& bench, const Program& program, const Traced<cl_program_build_info>& query) {
  return bench.calls().query<T>(api::clGetProgramBuildInfo, program, bench.device_id(), query);
}

/// One more reference, which the scope releases unless the case does.
template <class Raw>
void retain(const Workbench& bench, const EntryPoint<cl_int(Raw)>& entry, const Traced<Raw>& object) {
  bench.calls().call(entry, object);
  bench.calls().adopt(object);
}

/// The same cases from a later tier on.
template <class... Values>
Axis<Values...> from_tier(Tier tier, Axis<Values...> axis) {
  for (Point<Values...>& point : axis) point.traits.tier = std::max(point.traits.tier, tier);
  return axis;
}

/// The points with these names.
template <class... Values>
Axis<Values...> only(Axis<Values...> axis, const std::set<std::string>& names) {
  std::erase_if(axis, [&](const Point<Values...>& point) { return !names.contains(point.traits.suffix); });
  return axis;
}

template <class... Values>
Axis<Values...> without(Axis<Values...> axis, const std::set<std::string>& names) {
  std::erase_if(axis, [&](const Point<Values...>& point) { return names.contains(point.traits.suffix); });
  return axis;
}

inline Axis<> unoptimised() {
  return variants({{.suffix = "unoptimised", .tier = Tier::standard, .build = {"-cl-opt-disable"}}});
}

}  // namespace clvet::programs
