#pragma once

#include <vector>

#include "harness/clvet.hpp"

namespace clvet::pipelining {

/// Three different kernels, `(in, out, key)`, that work word by word and do not commute. A key also picks one.
void write_stages(KernelSource& out);
Kernel stage_kernel(const Workbench& bench, uint32_t key);
/// Runs a stage over `count` words from `first` on, at that global offset.
Event launch_stage(const Workbench& bench, const On& on, const Buffer& in, const Buffer& out, uint32_t key,
                   size_t first, size_t count);
Event launch_stage(const Workbench& bench, const On& on, const Buffer& in, const Buffer& out, uint32_t key);
/// What a stage makes of its input.
Words after_stage(Words words, uint32_t key);

/// Words that fill a whole number of a sub-buffer's alignment units, 256 or more.
size_t aligned_words(const Device& device);

}  // namespace clvet::pipelining
