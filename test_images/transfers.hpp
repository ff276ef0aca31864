#pragma once

// The commands by which pixels go into an image or its buffer, and come out again.

#include "test_images/parents.hpp"

namespace clvet::images {

enum class Transfer { host, copy, map, kernel, fill };

/// Replaces every pixel with an ordinary one, without waiting where the command need not. Returns the new pixels.
/// A kernel is the shared one for writing.
Bytes store_in_image(Fixture& fx, const Image& image, Transfer transfer);
/// A fill cannot look at pixels. A kernel is the shared one for reading.
void expect_in_image(Fixture& fx, const Image& image, Transfer transfer, const Bytes& pixels);

/// The same two through the buffer that the image was made on. A kernel is the one of write_buffer_kernel().
Bytes store_in_buffer(Fixture& fx, const Image& image, Transfer transfer);
void expect_in_buffer(Fixture& fx, const Image& image, Transfer transfer, const Bytes& pixels);
void write_buffer_kernel(KernelSource& out);

}  // namespace clvet::images
