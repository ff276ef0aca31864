#pragma once

// The suite's SPIR-V modules, and programs made from them.

#include "test_programs/probe.hpp"

namespace clvet::programs {

/// Assembly that can be made into a module for any address width, and any version from `since` on. It may use
/// `%void`, `%bool`, `%uint`, `%size_t`, `%words` (a global pointer to uint), `%uint_0` to `%uint_7`, and the
/// built-in variable `%global_ids` of type `%size3`.
struct Module {
  std::string assembly;
  Version since;

  Words assembled(Version version, unsigned address_bits) const;
};

/// Adds a module to declared_modules(). Call it while the tests are declared.
Module declare_module(const std::string& assembly, Version since = {1, 0});
/// For the self-test that validates them.
const std::vector<Module>& declared_modules();

/// The entry point `run(in, out)`. Its `body` computes the uint `%result` from `%id` and `%x`, which is `in[id]`.
/// `variables` are those of the function's own storage.
std::string mapping_kernel(const std::string& body, const std::string& variables = "");

/// A device without this version, or without any from the module's own on, skips the case.
Binary bytes_of(Fixture& fx, const Module& module, std::optional<Version> version = {}, size_t misalignment = 0);
Program from_module(const Workbench& bench, const Binary& bytes);
inline Program from_module(Fixture& fx, const Module& module) { return from_module(fx, bytes_of(fx, module)); }

/// The case's options without the version of OpenCL C, and then `more`.
Text module_options(const Workbench& bench, const std::string& more = "");
Program built_module(Fixture& fx, const Program& program);
inline Program built_module(Fixture& fx, const Module& module) { return built_module(fx, from_module(fx, module)); }

/// Compares `CL_PROGRAM_IL` with these bytes.
void expect_module(Fixture& fx, const Program& program, const HostArray& bytes);

/// A module with a mapping kernel, and what that computes.
struct ModelledModule {
  Module module;
  Model model;
};

inline void run_module(Fixture& fx, const ModelledModule& each) {
  expect_output(fx, built_module(fx, each.module), each.model);
}

/// The value is `size` bytes long, and spoilt as soon as the call has returned.
ReturnCode try_specialise(const Workbench& bench, const Program& program, uint32_t id, uint64_t bits,
                          size_t size = sizeof(cl_uint));

}  // namespace clvet::programs
