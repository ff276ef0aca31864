// Reads through a sampler: outside an image, between its pixels, and with each way to declare the sampler.

#include "test_images/sweep.hpp"

namespace clvet::images {
namespace {

void write_kernels(KernelSource& out, const Sweep& sweep) {
  for (const ImageType* type : sweep.types) {
    for (const Format& format : sweep.formats)
      write_shared_kernel(out, {type, format, sweep.access}, Addressing::float_sampler);
  }
}

/// The border is a pixel of zeros, except that an ignored channel counts as an alpha of 0.
ColourLimits border_of(const Format& format) {
  ColourLimits border = missing_component_limits(format);
  const Limits zero{0, 0, colour_number(format) == Number::floating};
  std::ranges::replace(border, anything, zero);
  if (format.order->channels.ends_with('x')) border[3] = zero;
  // The specification's list of borders leaves this order out.
  if (format.order->code.value == CL_sRGB) border[3] = anything;
  return border;
}

void check_border(Fixture& fx, const Sweep& sweep) {
  for_each_listed(fx, sweep, [&](const Use& use, const Traced<cl_mem_flags>& flags) {
    const Size size = use.type->fit({5, 3, 2});
    const Bytes pixels = ordinary_pixels(use.format, pixel_count(size), fx.rng());
    const Image image = upload_image(fx, {use.type, use.format, size}, flags, pixels);
    std::vector<Position> positions;
    std::vector<ColourLimits> limits;
    for (const size_t pixel : {size_t{0}, pixel_count(size) - 1}) {
      for (size_t d = 0; d < use.type->dimensions() - (use.type->is_array ? 1 : 0); ++d) {
        for (const float distance : {1.0F, 1000.0F}) {
          positions.emplace_back(centre_of(image, pixel))[d] += pixel == 0 ? -distance : distance;
          limits.push_back(border_of(use.format));
        }
      }
    }
    expect_samples(fx, image, new_sampler(fx, NAMED(CL_ADDRESS_CLAMP)), positions, limits);
  });
}

Axis<Sweep> orders() {
  Axis<Sweep> axis;
  for (const ImageType& type : image_types()) {
    if (type.is(CL_MEM_OBJECT_IMAGE1D_BUFFER)) continue;
    for (const ChannelOrder& order : channel_orders()) {
      if (order.code.value == CL_DEPTH) continue;
      const Formats formats = formats_where([&](const Format& format) { return format.order == &order; });
      const Tier tier = quick_if(order.code.value == CL_R || order.code.value == CL_sRGBA);
      axis.push_back(point_of(order.id + '_' + type.id, {Access::read_only, {&type}, formats},
                              &type == &image_2d() ? tier : Tier::deep));
    }
  }
  return axis;
}

const Test colour_border{
    {.name = "image_border",
     .summary = "Outside an image, a clamping sampler gives the border colour of the channel order.",
     .rules = {"image.border"}},
    orders(),
    write_kernels,
    check_border};

Axis<Sweep> depth_types() {
  Axis<Sweep> axis;
  for (const ImageType& type : image_types()) {
    if (type.is_2d())
      axis.push_back(point_of(type.id, {Access::read_only, {&type}, formats_where(std::mem_fn(&Format::is_depth))},
                              Tier::quick));
  }
  return axis;
}

const Test depth_border{{.name = "image_depth_border",
                         .summary = "Outside a depth image, a clamping sampler gives 0.",
                         .rules = {"image.depth"}},
                        depth_types(),
                        write_kernels,
                        check_border};

/// Midway between black and white is 0.5, but 0.21 if the filter comes first. Filters have no promised accuracy, so
/// the limits only tell those two apart.
void check_decoding_before_filter(Fixture& fx, const Sweep& sweep) {
  for_each_listed(fx, sweep, [&](const Use& use, const Traced<cl_mem_flags>& flags) {
    const Size size = use.type->fit({2, 2, 2});
    Bytes pixels(pixel_count(size) * use.format.pixel_bytes());
    for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = i / use.format.pixel_bytes() % 2 == 0 ? 0 : 255;
    const Image image = upload_image(fx, {use.type, use.format, size}, flags, pixels);
    Position midway = centre_of(image, 0);
    midway[0] = 1;
    const Limits half = floats_between(0.36, 0.64);
    expect_samples(fx, image, new_sampler(fx, NAMED(CL_ADDRESS_CLAMP_TO_EDGE), NAMED(CL_FILTER_LINEAR)), {midway},
                   {{half, half, half, anything}});
  });
}

Axis<Sweep> filtered_types() {
  const Formats formats = formats_where([](const Format& format) { return format.order->is_srgb(); });
  Axis<Sweep> axis;
  for (const ImageType& type : image_types()) {
    if (!type.is(CL_MEM_OBJECT_IMAGE1D_BUFFER))
      axis.push_back(point_of(type.id, {Access::read_only, {&type}, formats}, quick_if(&type == &image_2d())));
  }
  return axis;
}

const Test filter{{.name = "image_srgb_filter",
                   .summary = "A linear filter blends the colours of an sRGB image after they are decoded.",
                   .rules = {"image.srgb-read"}},
                  filtered_types(),
                  write_kernels,
                  check_decoding_before_filter};

struct Declaration {
  std::string at_program_scope;
  std::string in_kernel;
  /// Another kernel of the program takes a sampler as an argument.
  bool is_beside_argument = false;
};

Use declared_use() { return {&image_2d(), format_of(CL_RGBA, CL_UNORM_INT8), Access::read_only}; }

void write_declaring_kernel(KernelSource& out, const Declaration& declaration) {
  if (!bind_use(out, declared_use())) return;
  out.bind("MODE", "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST")
          .bind("OUTER", declaration.at_program_scope)
          .bind("INNER", declaration.in_kernel)
      << R"(
  $OUTER
  kernel void $visit($PARAMETERS) {
    $INNER
    const uint i = get_global_id(0);
    if (i >= count) return;
    // Pixels of the first column are asked for from outside the image.
    const int2 place = places[i].xy - (int2)(places[i].x == 0 ? 5 : 0, 0);
    seen[i] = read_imagef(image, $sampler, place);
  })";
  if (declaration.is_beside_argument) write_shared_kernel(out, declared_use(), Addressing::float_sampler);
}

void check_declared_sampler(Fixture& fx) {
  const Use use = declared_use();
  require_listed(fx, *use.type, use.access, use.format);
  const Size size = use.type->fit(odd_size);
  const Bytes pixels = ordinary_pixels(use.format, pixel_count(size), fx.rng());
  const Image image = upload_image(fx, {use.type, use.format, size}, creation_flag(use.access), pixels);
  const Kernel kernel = fx.kernel("visit");
  launch_visit(fx, kernel, covering(fx, kernel, pixel_count(size)), image, pixels, {use.access, every_place(size)});
}

/// Each case is built alone, so that no other kernel brings a sampler into its program.
const Test declared{{.name = "sampler_in_source",
                     .summary = "A sampler may be declared at program scope or in a kernel.",
                     .rules = {"image.coordinates"},
                     .needs = {Feature::images, Feature::opencl_1_2},
                     .tier = Tier::standard,
                     .build = {.alone = true}},
                    separate_concerns(choices<Declaration>(
                        {{"program_constant", {"constant sampler_t $sampler = $MODE;", ""}},
                         {"program_const", {"const sampler_t $sampler = $MODE;", ""}},
                         {"kernel_const", {"", "const sampler_t $sampler = $MODE;"}},
                         {"beside_argument", {"constant sampler_t $sampler = $MODE;", "", true}}})),
                    write_declaring_kernel,
                    check_declared_sampler};

}  // namespace
}  // namespace clvet::images
