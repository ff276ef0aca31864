#pragma once

#include "harness/files/test_file.hpp"
#include "harness/suite/fixture.hpp"

namespace clvet::internal {

/// Skips the case if the device lacks the size or the format.
Memory new_image(Fixture& fx, const Argument& image, const HostArray& contents, const Traced<cl_mem_flags>& access);
/// Its bytes, in guarded host memory.
HostView download_image(Fixture& fx, const Argument& image, const Memory& memory);
Traced<cl_sampler> new_sampler(Fixture& fx, const Argument& sampler);

}  // namespace clvet::internal
