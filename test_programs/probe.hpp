#pragma once

// Most cases tell whether a program came out right by running its kernel `run(in, out)` as one work-group.

#include <functional>

#include "test_programs/steps.hpp"

namespace clvet::programs {

/// Kernels may have local arrays of this many words.
inline constexpr size_t largest_group = 32;

/// What work-item `id` stores.
using Model = std::function<uint32_t(const Words& in, size_t id)>;

Model times(uint32_t factor);
uint32_t mirrored(const Words& in, size_t id);

void expect_output(Fixture& fx, const Workbench& bench, const Kernel& kernel, const Model& model,
                   const Extent& group);
void expect_output(Fixture& fx, const Kernel& kernel, const Model& model);
/// The program has no more kernel objects afterwards than before.
void expect_output(Fixture& fx, const Program& program, const Model& model, const std::string& kernel = "run");

/// The kernel multiplies by the macro `FACTOR`. With `BROKEN` the source does not compile, with `UNRESOLVED` it
/// does not link, and with `SECOND` it has one more kernel.
void write_product(KernelSource& out);
inline constexpr uint32_t default_factor = 3;
std::string factor_option(uint32_t factor);
/// The compiler trips over this name, and so is likely to put it in the log.
inline constexpr const char* undeclared_name = "never_declared_anywhere";
inline const std::string broken_option = std::string("-D BROKEN=") + undeclared_name;
inline const std::string unresolved_option = "-D UNRESOLVED";

/// Its kernel stores the size of each work-item's group.
inline constexpr const char* local_size_source =
    "kernel void $run(global uint* out) { out[get_global_id(0)] = get_local_size(0); }";
/// Runs that kernel with a last group that is smaller than the others.
void expect_remainder_group(Fixture& fx, const Program& program);

/// Makes the context's default device queue, which a kernel that enqueues needs.
void make_default_device_queue(const Workbench& bench);
/// A kernel `send(in, pipe)` fills a pipe, and `receive(out, pipe)` empties it.
void expect_pipe_carries_words(Fixture& fx, const Program& program);

/// Skips the case if a unit with an unresolved call links, as nothing says that it must not.
void require_failing_link(Fixture& fx);

}  // namespace clvet::programs
