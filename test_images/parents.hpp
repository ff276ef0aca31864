#pragma once

// The buffers and images on which other images are made.

#include "test_images/sweep.hpp"

namespace clvet::images {

/// One of the device's two alignments, in pixels. Fails the case unless it is a power of two.
size_t pixel_alignment(Fixture& fx, const Traced<cl_device_info>& query);
/// The least pitch that a 2-D image of this width may have on a buffer.
size_t least_row_pitch(Fixture& fx, const Format& format, size_t width);

/// Host memory that holds `contents` at an address which is `misalignment` past an odd multiple of `alignment`.
Traced<void*> host_memory_aligned(const Fixture& fx, const Bytes& contents, size_t alignment,
                                  size_t misalignment = 0);

/// Rows of `row_bytes` moved `row_pitch` apart, with poison between them.
Bytes spread_rows(const Bytes& pixels, size_t row_bytes, size_t row_pitch);
/// The buffer's padding after each row, which may hold anything once the image has been written.
std::vector<Field> padding_fields(const Description& image, size_t row_pitch);

/// What a device needs to make an image of this type on another object. The specification lets a device that makes
/// no 2-D image on a buffer refuse one on an image too.
Features needs_for_parent(const ImageType& type, bool is_on_image);

}  // namespace clvet::images
