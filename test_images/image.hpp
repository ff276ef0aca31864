#pragma once

// Image objects: their types, the formats that a device lists, and making and reading them on the host.

#include <array>
#include <iosfwd>

#include "harness/suite/fixture.hpp"
#include "test_images/fields.hpp"
#include "test_images/formats.hpp"

namespace clvet::images {

/// As a region of an image has it: the layers of an array come straight after its other dimensions.
using Size = std::array<size_t, 3>;
inline size_t pixel_count(const Size& size) { return size[0] * size[1] * size[2]; }
/// Pixels are numbered along rows, and then down slices.
inline Size coordinates_of(size_t pixel, const Size& size) {
  return {pixel % size[0], pixel / size[0] % size[1], pixel / size[0] / size[1]};
}

struct ImageType {
  Traced<cl_mem_object_type> code;
  /// As in the name of a case.
  std::string id;
  /// In OpenCL C, without "_t".
  std::string spelling;
  /// The device's limit on each coordinate.
  std::vector<Traced<cl_device_info>> limits;
  bool is_array = false;

  bool is(cl_mem_object_type other) const { return code.value == other; }
  size_t dimensions() const { return limits.size(); }
  /// Has depth formats too.
  bool is_2d() const { return is(CL_MEM_OBJECT_IMAGE2D) || is(CL_MEM_OBJECT_IMAGE2D_ARRAY); }
  /// The size with 1 for the dimensions that this type lacks.
  Size fit(Size size) const;
};

const std::vector<ImageType>& image_types();
const ImageType& image_type(cl_mem_object_type code);
inline const ImageType& image_2d() { return image_type(CL_MEM_OBJECT_IMAGE2D); }

/// Its rows are longer than the widest vector unit, and no pitch is a multiple of a power of two.
inline constexpr Size odd_size{19, 5, 3};

enum class Access { read_only, write_only, read_write };
inline constexpr std::array every_access{Access::read_only, Access::write_only, Access::read_write};
/// Writes the qualifier.
std::ostream& operator<<(std::ostream& out, Access access);
/// The narrowest flag with which to make an image for this access.
Traced<cl_mem_flags> creation_flag(Access access);
/// The flag with which to ask for the formats that allow it.
Traced<cl_mem_flags> listing_flag(Access access);

/// Whether a kernel for this device may have such a parameter, given that it has the access qualifier at all.
bool has_kernel_type(const Device& device, const ImageType& type, Access access, bool is_depth);

/// What clGetSupportedImageFormats gave.
struct FormatList {
  Traced<cl_image_format*> entries;
  Traced<cl_uint> count;

  std::span<const cl_image_format> all() const { return {entries.value, count.value}; }
  bool has(const Format& format) const;
};

inline constexpr const char* unlisted_format = "needs an image format that the device does not list for this use";

FormatList listed_formats(const Fixture& fx, const ImageType& type, const Traced<cl_mem_flags>& flags);
/// Skips the case unless kernels can have this access to such an image.
void require_listed(const Fixture& fx, const ImageType& type, Access access, const Format& format);
/// The device's own limit on a coordinate. Fails the case if that is below the specification's minimum.
size_t size_limit(const Fixture& fx, const ImageType& type, size_t dimension);

struct Description {
  const ImageType* type;
  Format format;
  Size size;
  size_t row_pitch = 0;
  size_t slice_pitch = 0;
  Memory parent{};

  size_t row_bytes() const { return size[0] * format.pixel_bytes(); }
  size_t bytes() const { return pixel_count(size) * format.pixel_bytes(); }
};

struct Image : Description {
  Memory memory;
};

/// Drivers differ on whether the ignored channel of an order such as CL_Rx takes up room, so this asks.
Format as_stored(const Fixture& fx, const ImageType& type, const Traced<cl_mem_flags>& flags, Format format);

Image create_image(const Fixture& fx, const Description& description, const Traced<cl_mem_flags>& flags,
                   const Traced<void*>& host = nullptr);
ReturnCode attempt_image(const Fixture& fx, const Description& description, const Traced<cl_mem_flags>& flags,
                         const Traced<void*>& host = nullptr);
/// An image that starts as `pixels`. A 1-D image buffer gets a buffer of its own.
Image upload_image(const Fixture& fx, Description description, const Traced<cl_mem_flags>& flags,
                   const Bytes& pixels);
/// Reads all the pixels, with no padding between rows, and blocks.
HostView download_image(const Fixture& fx, const Image& image);

inline HostArray byte_array(const Bytes& bytes) { return {type_named("uchar"), bytes}; }
inline Traced<size_t*> origin(const Fixture& fx) { return fx.calls().sizes({0, 0, 0}); }
inline Traced<size_t*> region(const Fixture& fx, const Image& image) {
  return fx.calls().sizes({image.size.begin(), image.size.end()});
}
inline Traced<cl_mem_flags> both(const Traced<cl_mem_flags>& first, const Traced<cl_mem_flags>& second) {
  return {first.value | second.value, first.text + " | " + second.text};
}

}  // namespace clvet::images
