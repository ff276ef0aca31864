// Images made from host memory that has gaps between its rows and slices.

#include "test_images/sweep.hpp"

namespace clvet::images {
namespace {

void run(Fixture& fx, const Traced<cl_mem_flags>& host_flag, const Sweep& sweep) {
  for_each_listed(fx, sweep, [&](const Use& use, const Traced<cl_mem_flags>& flags) {
    Description description{use.type, use.format, use.type->fit(odd_size)};
    const auto [width, height, depth] = description.size;
    const bool is_1d_array = use.type->is(CL_MEM_OBJECT_IMAGE1D_ARRAY);
    description.row_pitch = (width + 4) * use.format.pixel_bytes();
    if (use.type->dimensions() == 3) description.slice_pitch = (height + 2) * description.row_pitch;
    if (is_1d_array) description.slice_pitch = 2 * description.row_pitch;

    const Bytes pixels = ordinary_pixels(use.format, pixel_count(description.size), fx.rng());
    const size_t row_step = is_1d_array ? description.slice_pitch : description.row_pitch;
    Bytes spread(std::max(height * row_step, depth * description.slice_pitch), poison_byte);
    for (size_t row = 0; row < height * depth; ++row) {
      std::copy_n(&pixels[row * description.row_bytes()], description.row_bytes(),
                  &spread[row / height * description.slice_pitch + row % height * row_step]);
    }
    const Image image =
        create_image(fx, description, both(flags, host_flag), fx.staged(byte_array(spread)).address);
    check_pixels(fx, image, pixels,
                 ordinary_visit(fx, use.format, use.access, scattered_places(image.size, fx.rng())));
  });
}

Axis<Sweep> types_with_rows() {
  const Formats formats{format_of(CL_R, CL_UNSIGNED_INT8), format_of(CL_RGBA, CL_UNSIGNED_INT8),
                        format_of(CL_RGBA, CL_UNSIGNED_INT32)};
  Axis<Sweep> axis;
  for (const Access access : every_access) {
    for (const ImageType& type : image_types()) {
      if (type.dimensions() == 1) continue;
      axis.push_back(point_of(concat(access, '_', type.id), {access, {&type}, formats},
                              quick_if(access == Access::write_only && type.is(CL_MEM_OBJECT_IMAGE3D))));
    }
  }
  return axis;
}

const Test pitches{
    {.name = "image_host_pitches",
     .summary = "An image made from host memory with padded rows and slices has the right pixels.",
     .rules = {"image.host-pitches"}},
    separate_concerns(choices<Traced<cl_mem_flags>>(
        {{"copied", NAMED(CL_MEM_COPY_HOST_PTR)}, {"used", NAMED(CL_MEM_USE_HOST_PTR)}})) *
        types_with_rows(),
    [](KernelSource& out, const Traced<cl_mem_flags>&, const Sweep& sweep) { write_sweep_kernels(out, sweep); },
    run};

}  // namespace
}  // namespace clvet::images
