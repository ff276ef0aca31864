#include "test_images/image.hpp"

#include <algorithm>
#include <ostream>

#include "harness/data/format.hpp"
#include "harness/suite/device_limits.hpp"
#include "test_images/features.hpp"

namespace clvet::images {
namespace {

/// The two structs that clCreateImage takes, each with the C expression for it.
class Descriptors {
 public:
  explicit Descriptors(const Description& description)
      : description_(description),
        format_{description.format.order->code.value, description.format.type->code.value} {
    const ImageType& type = *description.type;
    const size_t spatial_dimensions = type.dimensions() - (type.is_array ? 1 : 0);
    image_.image_type = type.code.value;
    image_.image_width = description.size[0];
    image_.image_height = spatial_dimensions >= 2 ? description.size[1] : 0;
    image_.image_depth = spatial_dimensions >= 3 ? description.size[2] : 0;
    image_.image_array_size = type.is_array ? description.size[spatial_dimensions] : 0;
    image_.image_row_pitch = description.row_pitch;
    image_.image_slice_pitch = description.slice_pitch;
    image_.buffer = description.parent.value;
  }

  Traced<const cl_image_format*> format() const {
    return {&format_, formatted("&(cl_image_format){{{}, {}}}", description_.format.order->code.text,
                                description_.format.type->code.text)};
  }
  Traced<const cl_image_desc*> image() const {
    return {&image_,
            formatted("&(cl_image_desc){{{}, {}, {}, {}, {}, {}, {}, .buffer = {}}}", description_.type->code.text,
                      image_.image_width, image_.image_height, image_.image_depth, image_.image_array_size,
                      image_.image_row_pitch, image_.image_slice_pitch, description_.parent.text)};
  }

 private:
  const Description& description_;
  cl_image_format format_;
  cl_image_desc image_{};
};

}  // namespace

Size ImageType::fit(Size size) const {
  std::fill(size.begin() + dimensions(), size.end(), 1);
  return size;
}

const std::vector<ImageType>& image_types() {
  static const std::vector<ImageType> types = [] {
    const Traced<cl_device_info> width = NAMED(CL_DEVICE_IMAGE2D_MAX_WIDTH);
    const Traced<cl_device_info> height = NAMED(CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    const Traced<cl_device_info> layers = NAMED(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
    return std::vector<ImageType>{
        {NAMED(CL_MEM_OBJECT_IMAGE2D), "2d", "image2d", {width, height}},
        {NAMED(CL_MEM_OBJECT_IMAGE1D), "1d", "image1d", {width}},
        {NAMED(CL_MEM_OBJECT_IMAGE1D_BUFFER),
         "1dbuffer",
         "image1d_buffer",
         {NAMED(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE)}},
        {NAMED(CL_MEM_OBJECT_IMAGE1D_ARRAY), "1darray", "image1d_array", {width, layers}, true},
        {NAMED(CL_MEM_OBJECT_IMAGE2D_ARRAY), "2darray", "image2d_array", {width, height, layers}, true},
        {NAMED(CL_MEM_OBJECT_IMAGE3D),
         "3d",
         "image3d",
         {NAMED(CL_DEVICE_IMAGE3D_MAX_WIDTH), NAMED(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
          NAMED(CL_DEVICE_IMAGE3D_MAX_DEPTH)}}};
  }();
  return types;
}

const ImageType& image_type(cl_mem_object_type code) {
  return *std::ranges::find_if(image_types(), [&](const ImageType& type) { return type.is(code); });
}

std::ostream& operator<<(std::ostream& out, Access access) {
  return out << (access == Access::read_only    ? "read_only"
                 : access == Access::write_only ? "write_only"
                                                : "read_write");
}

Traced<cl_mem_flags> creation_flag(Access access) {
  return access == Access::read_only    ? NAMED(CL_MEM_READ_ONLY)
         : access == Access::write_only ? NAMED(CL_MEM_WRITE_ONLY)
                                        : NAMED(CL_MEM_READ_WRITE);
}

Traced<cl_mem_flags> listing_flag(Access access) {
  if (access == Access::read_write) return NAMED(CL_MEM_KERNEL_READ_AND_WRITE);
  return creation_flag(access);
}

bool has_kernel_type(const Device& device, const ImageType& type, Access access, bool is_depth) {
  if (is_depth && !(type.is_2d() && has_depth_images(device))) return false;
  const bool writes = access != Access::read_only;
  const bool is_early_embedded = device.embedded_profile && device.version.major < 2;
  if (type.is(CL_MEM_OBJECT_IMAGE3D)) {
    const bool is_optional = is_early_embedded || device.is_custom();
    return (!is_optional || device.claims(CL_DEVICE_IMAGE3D_MAX_WIDTH)) && (!writes || writes_3d_images(device));
  }
  return !(type.is(CL_MEM_OBJECT_IMAGE2D_ARRAY) && writes && is_early_embedded) ||
         device.extensions.contains("cles_khr_2d_image_array_writes");
}

bool FormatList::has(const Format& format) const {
  return std::ranges::any_of(all(), [&](const cl_image_format& entry) {
    return format.is(entry.image_channel_order, entry.image_channel_data_type);
  });
}

FormatList listed_formats(const Fixture& fx, const ImageType& type, const Traced<cl_mem_flags>& flags) {
  Calls& calls = fx.calls();
  const Traced<cl_uint*> answer = calls.variable<cl_uint>("count");
  calls.call(api::clGetSupportedImageFormats, fx.context(), flags, type.code, 0, nullptr, answer);
  const Traced<cl_uint> count = read(answer);
  // A count that was never written would ask for gigabytes.
  if (count.value == poison_word) throw Mismatch("clGetSupportedImageFormats did not give the number of formats");
  if (count.value == 0) return {nullptr, count};
  const Traced<uint8_t*> room = calls.host_memory(
      {count.value * sizeof(cl_image_format), formatted("{} * sizeof(cl_image_format)", count.text)});
  const Traced entries(reinterpret_cast<cl_image_format*>(room.value), "(cl_image_format*)" + room.text);
  calls.call(api::clGetSupportedImageFormats, fx.context(), flags, type.code, count, entries, nullptr);
  return {entries, count};
}

void require_listed(const Fixture& fx, const ImageType& type, Access access, const Format& format) {
  if (!has_kernel_type(fx.device(), type, access, format.is_depth()) ||
      !listed_formats(fx, type, listing_flag(access)).has(format))
    Fixture::skip(unlisted_format);
}

size_t size_limit(const Fixture& fx, const ImageType& type, size_t dimension) {
  require_legal_limit(fx, type.limits.at(dimension).value);
  return fx.device_info<size_t>(type.limits[dimension]).value;
}

Format as_stored(const Fixture& fx, const ImageType& type, const Traced<cl_mem_flags>& flags, Format format) {
  if (format.type->is_packed() || format.channels.back().name != 'x') return format;
  const Image probe = upload_image(fx, {&type, format, {1, 1, 1}}, flags, Bytes(format.pixel_bytes()));
  const size_t bytes =
      fx.calls().query<size_t>(api::clGetImageInfo, probe.memory, NAMED(CL_IMAGE_ELEMENT_SIZE)).value;
  if (bytes < format.pixel_bytes()) format.channels.pop_back();
  return format;
}

Image create_image(const Fixture& fx, const Description& description, const Traced<cl_mem_flags>& flags,
                   const Traced<void*>& host) {
  const Descriptors descriptors(description);
  return {description, fx.calls().create(api::clCreateImage, fx.context(), flags, descriptors.format(),
                                         descriptors.image(), host)};
}

ReturnCode attempt_image(const Fixture& fx, const Description& description, const Traced<cl_mem_flags>& flags,
                         const Traced<void*>& host) {
  const Descriptors descriptors(description);
  return fx.calls().attempt_create(api::clCreateImage, fx.context(), flags, descriptors.format(),
                                   descriptors.image(), host);
}

Image upload_image(const Fixture& fx, Description description, const Traced<cl_mem_flags>& flags,
                   const Bytes& pixels) {
  const Traced<uint8_t*> host = fx.calls().host_memory(pixels.size(), pixels);
  const Traced<cl_mem_flags> copying = both(flags, NAMED(CL_MEM_COPY_HOST_PTR));
  Image image;
  if (description.type->is(CL_MEM_OBJECT_IMAGE1D_BUFFER)) {
    description.parent = fx.calls().create(api::clCreateBuffer, fx.context(), copying, pixels.size(), host);
    image = create_image(fx, description, flags);
  } else {
    image = create_image(fx, description, copying, host);
  }
  fx.calls().free_host_memory(host);
  return image;
}

HostView download_image(const Fixture& fx, const Image& image) {
  HostView view = fx.landing(type_named("uchar"), image.bytes());
  fx.calls().call(api::clEnqueueReadImage, fx.queue(), image.memory, NAMED(CL_TRUE), origin(fx), region(fx, image),
                  0, 0, view.address, 0, nullptr, nullptr);
  return view;
}

}  // namespace clvet::images
