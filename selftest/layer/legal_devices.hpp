#pragma once

// The parts of the disguises for devices that cannot compile OpenCL C.

namespace clvet::layer {

/// The device still has a compiler, which takes only its intermediate languages.
void drop_opencl_c();
void drop_compiler();
/// The device has less than every minimum, no profiling, and error codes of its own.
void become_custom();

}  // namespace clvet::layer
