// Images that do not suit the object on which they are made. Each case first makes a twin that does.

#include "test_images/parents.hpp"

namespace clvet::images {
namespace {

using Flags = Traced<cl_mem_flags>;

enum class Parent { buffer_of_1d, buffer_of_2d, image };

const ImageType& type_on(Parent parent) {
  return parent == Parent::buffer_of_1d ? image_type(CL_MEM_OBJECT_IMAGE1D_BUFFER) : image_2d();
}

Features needs_of(Parent parent) { return needs_for_parent(type_on(parent), parent == Parent::image); }

/// Skips the case unless an image of this format may have these flags.
void require_flags(const Fixture& fx, const ImageType& type, const Format& format, const Flags& flags) {
  const cl_mem_flags access = flags.value & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
  const Flags listing = access == CL_MEM_READ_ONLY    ? creation_flag(Access::read_only)
                        : access == CL_MEM_WRITE_ONLY ? creation_flag(Access::write_only)
                                                      : creation_flag(Access::read_write);
  if (!listed_formats(fx, type, listing).has(format)) Fixture::skip(unlisted_format);
}

/// A valid description of an image on a new parent with these flags. A view is CL_RGBA on CL_sRGBA.
Description on_new_parent(Fixture& fx, Parent parent, const Flags& flags) {
  const ImageType& type = type_on(parent);
  Description child{&type, format_of(CL_RGBA, CL_UNORM_INT8), type.fit({19, 5, 1})};
  require_flags(fx, type, child.format, flags);
  if (parent == Parent::image) {
    const Format twin = format_of(CL_sRGBA, CL_UNORM_INT8);
    require_flags(fx, type, twin, flags);
    child.parent = create_image(fx, {&type, twin, child.size}, flags).memory;
    return child;
  }
  if (parent == Parent::buffer_of_2d) child.row_pitch = least_row_pitch(fx, child.format, child.size[0]);
  const size_t bytes = std::max(child.row_pitch, child.row_bytes()) * child.size[1];
  child.parent = fx.calls().create(api::clCreateBuffer, fx.context(), flags, bytes, nullptr);
  return child;
}

void make_twin(Fixture& fx, Parent parent, const Description& description, const Flags& flags) {
  const std::string_view rule = fx.checking(parent == Parent::image ? "image.from-image" : "image.from-buffer");
  create_image(fx, description, flags);
  fx.checking(rule);
}

struct Conflict {
  Flags parent;
  Flags child;
};

void check_flags(Fixture& fx, Parent parent, const Conflict& conflict) {
  const Description child = on_new_parent(fx, parent, conflict.parent);
  require_flags(fx, *child.type, child.format, conflict.child);
  make_twin(fx, parent, child, conflict.parent);
  const bool takes_pointer = (conflict.child.value & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
  if (!takes_pointer) return fx.expect_code(attempt_image(fx, child, conflict.child), {NAMED(CL_INVALID_VALUE)});
  const Traced<void*> host = fx.calls().host_memory(std::max(child.row_pitch, child.row_bytes()) * child.size[1]);
  fx.expect_code(attempt_image(fx, child, conflict.child, host), {NAMED(CL_INVALID_VALUE)});
}

/// Kernels may only read where their access is not the point, since most devices cannot write an sRGB image.
Axis<Conflict> conflicts() {
  const Flags reading = NAMED(CL_MEM_READ_ONLY);
  const Flags host_reads = both(reading, NAMED(CL_MEM_HOST_READ_ONLY));
  const Flags host_writes = both(reading, NAMED(CL_MEM_HOST_WRITE_ONLY));
  const Flags no_host = both(reading, NAMED(CL_MEM_HOST_NO_ACCESS));
  return separate_concerns(choices<Conflict>({
      {"use_host_ptr", {reading, both(reading, NAMED(CL_MEM_USE_HOST_PTR))}},
      {"alloc_host_ptr", {reading, both(reading, NAMED(CL_MEM_ALLOC_HOST_PTR))}},
      {"copy_host_ptr", {reading, both(reading, NAMED(CL_MEM_COPY_HOST_PTR))}},
      {"write_only_on_read_only", {reading, NAMED(CL_MEM_WRITE_ONLY)}},
      {"read_write_on_read_only", {reading, NAMED(CL_MEM_READ_WRITE)}},
      {"read_only_on_write_only", {NAMED(CL_MEM_WRITE_ONLY), reading}},
      {"read_write_on_write_only", {NAMED(CL_MEM_WRITE_ONLY), NAMED(CL_MEM_READ_WRITE)}},
      {"host_read_on_host_write", {host_writes, host_reads}},
      {"host_write_on_host_read", {host_reads, host_writes}},
      {"host_read_on_no_access", {no_host, host_reads}},
      {"host_write_on_no_access", {no_host, host_writes}},
  }));
}

Axis<Parent> parents() {
  return choices<Parent>({{"1dbuffer", Parent::buffer_of_1d, needs_of(Parent::buffer_of_1d)},
                          {"from_buffer", Parent::buffer_of_2d, needs_of(Parent::buffer_of_2d)},
                          {"from_image", Parent::image, needs_of(Parent::image), Tier::standard}});
}

const Test invalid_flags{
    {.name = "image_invalid_flags",
     .summary = "A host-pointer flag, or access that the parent forbids, gives CL_INVALID_VALUE.",
     .rules = {"image.errors"}},
    parents() * conflicts(),
    no_kernel,
    check_flags};

Flags for_reading() { return creation_flag(Access::read_only); }

/// A pitch is part of the image descriptor, for which released editions of the specification list a code too.
void expect_misaligned(Fixture& fx, const Description& child) {
  fx.expect_code(attempt_image(fx, child, for_reading()),
                 {NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR), NAMED(CL_INVALID_IMAGE_DESCRIPTOR)});
}

/// The device's queries count pixels, but the section on descriptors compares their answers with bytes. One pixel
/// too many is wrong on both readings, and half the alignment only on the first.
enum class Miss { one_pixel, half_the_alignment };

size_t misalignment(Fixture& fx, const Traced<cl_device_info>& query, const Format& format, Miss miss) {
  if (fx.device().extensions.contains("cl_ext_image_requirements_info"))
    Fixture::skip("needs a device whose alignments are the same for every format");
  const size_t pixels = pixel_alignment(fx, query);
  if (pixels <= (miss == Miss::one_pixel ? format.pixel_bytes() : 1))
    Fixture::skip("needs a larger image alignment");
  return (miss == Miss::one_pixel ? 1 : pixels / 2) * format.pixel_bytes();
}

template <Miss miss>
void check_pitch(Fixture& fx) {
  Description child = on_new_parent(fx, Parent::buffer_of_2d, for_reading());
  child.size[1] = 2;
  make_twin(fx, Parent::buffer_of_2d, child, for_reading());
  child.row_pitch += misalignment(fx, NAMED(CL_DEVICE_IMAGE_PITCH_ALIGNMENT), child.format, miss);
  expect_misaligned(fx, child);
}

template <Miss miss>
void check_host_address(Fixture& fx) {
  Description child = on_new_parent(fx, Parent::buffer_of_2d, for_reading());
  const Traced<cl_device_info> query = NAMED(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT);
  const size_t alignment = pixel_alignment(fx, query) * child.format.pixel_bytes();
  const Bytes rows(child.row_pitch * child.size[1]);
  const auto buffer_at = [&](size_t offset) {
    return fx.calls().create(api::clCreateBuffer, fx.context(), NAMED(CL_MEM_USE_HOST_PTR), rows.size(),
                             host_memory_aligned(fx, rows, alignment, offset));
  };
  child.parent = buffer_at(0);
  make_twin(fx, Parent::buffer_of_2d, child, for_reading());
  child.parent = buffer_at(misalignment(fx, query, child.format, miss));
  expect_misaligned(fx, child);
}

const Test half_aligned{{.name = "image_half_aligned",
                         .summary = "A pitch or an address that is aligned in bytes but not in pixels is refused.",
                         .rules = {"image.alignment-in-pixels"},
                         .needs = needs_of(Parent::buffer_of_2d)},
                        checks({{"pitch", check_pitch<Miss::half_the_alignment>},
                                {"host_memory", check_host_address<Miss::half_the_alignment>}}),
                        no_kernel,
                        run_check};

/// The specification forbids these, but names no code for them.
template <Parent parent, void (*spoil)(Description&)>
void check_refused(Fixture& fx) {
  Description child = on_new_parent(fx, parent, for_reading());
  make_twin(fx, parent, child, for_reading());
  spoil(child);
  require_flags(fx, *child.type, child.format, for_reading());
  fx.checking("image.fits-parent");
  fx.expect_at_most<cl_int>("the code of clCreateImage", attempt_image(fx, child, for_reading()), -1);
}

void widen(Description& image) { ++image.size[0]; }
void heighten(Description& image) { ++image.size[1]; }
void change_order(Description& image) { image.format = format_of(CL_BGRA, CL_UNORM_INT8); }
void change_type(Description& image) { image.format = format_of(CL_RGBA, CL_UNSIGNED_INT8); }

Axis<Check> misfits() {
  using enum Parent;
  return checks({{"misaligned_pitch", check_pitch<Miss::one_pixel>, needs_of(buffer_of_2d)},
                 {"misaligned_host_memory", check_host_address<Miss::one_pixel>, needs_of(buffer_of_2d)},
                 {"short_buffer_1dbuffer", check_refused<buffer_of_1d, widen>, needs_of(buffer_of_1d)},
                 {"short_buffer_2d", check_refused<buffer_of_2d, heighten>, needs_of(buffer_of_2d)},
                 {"wider_view", check_refused<image, widen>, needs_of(image)},
                 {"taller_view", check_refused<image, heighten>, needs_of(image)},
                 {"view_of_other_order", check_refused<image, change_order>, needs_of(image)},
                 {"view_of_other_type", check_refused<image, change_type>, needs_of(image)}});
}

const Test invalid_layout{{.name = "image_invalid_layout",
                           .summary = "An image that is misaligned in its parent, or does not fit it, is refused.",
                           .rules = {"image.errors", "image.fits-parent"}},
                          misfits(),
                          no_kernel,
                          run_check};

}  // namespace
}  // namespace clvet::images
