// Ordinary pixels in every format, image type and access. Hard values are in precision.cpp.

#include "harness/data/format.hpp"
#include "test_images/sweep.hpp"

namespace clvet::images {
namespace {

/// Some drivers take a second to compile a kernel with a sampler, so a case has those for one image type only.
bool takes_sampler(const Sweep& sweep, const Use& use) {
  return use.access == Access::read_only && !use.type->is(CL_MEM_OBJECT_IMAGE1D_BUFFER) &&
         (sweep.types.size() == 1 || use.type == &image_2d());
}

void write_kernels(KernelSource& out, const Sweep& sweep) {
  for (const ImageType* type : sweep.types) {
    for (const Format& format : sweep.formats) {
      const Use use{type, format, sweep.access};
      write_shared_kernel(out, use);
      if (!takes_sampler(sweep, use)) continue;
      write_shared_kernel(out, use, Addressing::integer_sampler);
      write_shared_kernel(out, use, Addressing::float_sampler);
    }
  }
}

void check_sampled_reads(Fixture& fx, const Image& image, const Bytes& pixels, const Visit& visit) {
  std::vector<Position> centres;
  for (const size_t pixel : visit.places) centres.push_back(centre_of(image, pixel));
  const std::vector<ColourLimits> limits = limits_of_visit(fx, image.format, pixels, visit);
  expect_samples(fx, image, new_sampler(fx, NAMED(CL_ADDRESS_CLAMP_TO_EDGE)), centres, limits,
                 Addressing::integer_sampler);
  expect_samples(fx, image, new_sampler(fx, NAMED(CL_ADDRESS_NONE)), centres, limits);
}

void run(Fixture& fx, const Sweep& sweep) {
  for_each_listed_and_flag(fx, sweep, [&](const Use& use, const Traced<cl_mem_flags>& flags) {
    const bool is_optional = !use.format.is_core() && !use.format.is_depth() && !use.format.order->is_srgb();
    fx.checking(is_optional ? "image.optional-formats" : rule_of(use, "image.precision"));
    const Size size = use.type->fit(odd_size);
    const Bytes pixels = ordinary_pixels(use.format, pixel_count(size), fx.rng());
    const Image image = upload_image(fx, {use.type, use.format, size}, flags, pixels);
    const Visit visit = ordinary_visit(fx, use.format, use.access, scattered_places(size, fx.rng()));
    check_pixels(fx, image, pixels, visit);
    if (takes_sampler(sweep, use)) check_sampled_reads(fx, image, pixels, visit);
  });
}

/// The quick tier has each core channel type and each core order once in 2-D, and one format in 3-D and in arrays
/// of 2-D.
bool is_quick(const ImageType& type, const Format& format) {
  if (!type.is(CL_MEM_OBJECT_IMAGE2D)) return type.dimensions() == 3 && format.is(CL_RGBA, CL_UNORM_INT8);
  const std::set<std::string> sample{"rgba_unorm8", "bgra_unorm8", "rg_unorm16", "rgba_snorm8", "r_snorm16",
                                     "r_half",      "rgba_float",  "rgba_int8",  "r_int16",     "rg_int32",
                                     "r_uint8",     "rgba_uint16", "rgba_uint32"};
  return sample.contains(format.id());
}

Axis<Sweep> core_formats(Access access) {
  Axis<Sweep> axis;
  Axis<Sweep> sample;
  for (const ImageType& type : image_types()) {
    for (const Format& format : formats_where(std::mem_fn(&Format::is_core))) {
      axis.push_back(
          point_of(type.id + '_' + format.id(), {access, {&type}, {format}}, quick_if(is_quick(type, format))));
      const bool is_other_function = format.is(CL_RGBA, CL_SIGNED_INT8) || format.is(CL_RGBA, CL_UNSIGNED_INT16);
      if (format.is(CL_RGBA, CL_UNORM_INT8) || (type.is(CL_MEM_OBJECT_IMAGE2D) && is_other_function))
        sample.push_back(axis.back());
    }
  }
  return axis + unoptimised(sample);
}

const Test read_only{{.name = "image_read_only",
                      .summary = "A kernel reads each core format, without a sampler and with one.",
                      .rules = {"image.precision"}},
                     core_formats(Access::read_only),
                     write_kernels,
                     run};

const Test write_only{{.name = "image_write_only",
                       .summary = "A kernel writes some pixels of each core format, and no others change.",
                       .rules = {"image.precision", "image.write-3d"}},
                      core_formats(Access::write_only),
                      write_kernels,
                      run};

const Test read_write{{.name = "image_read_write",
                       .summary = "A work-item reads its pixel and then replaces it, in each core format.",
                       .rules = {"image.read-write"}},
                      core_formats(Access::read_write),
                      write_kernels,
                      run};

Axis<Sweep> depth_formats() {
  Axis<Sweep> axis;
  for (const Access access : every_access) {
    for (const ImageType& type : image_types()) {
      if (!type.is_2d()) continue;
      for (const Format& format : formats_where(std::mem_fn(&Format::is_depth))) {
        axis.push_back(concern_of(
            concat(access), concat(access, '_', type.id, '_', format.type->id), {access, {&type}, {format}},
            quick_if(access != Access::read_write && type.is_array == (format.type->bits == 16))));
      }
    }
  }
  return with_unoptimised_sample(axis);
}

const Test depth{{.name = "image_depth",
                  .summary = "A kernel reads and writes a depth image as one float to a pixel.",
                  .rules = {"image.depth"}},
                 depth_formats(),
                 write_kernels,
                 run};

/// Drivers list few of these, so one case has all the image types.
Axis<Sweep> srgb_formats(const std::vector<Access>& accesses) {
  Axis<Sweep> axis;
  for (const Access access : accesses) {
    for (const Format& format : formats_where([](const Format& each) { return each.order->is_srgb(); })) {
      const std::string name = concat(access == Access::read_write ? "in_place_" : "", format.order->id);
      const bool is_common = format.order->code.value == CL_sRGBA && access != Access::read_write;
      axis.push_back(point_of(name + "_2d", {access, {&image_2d()}, {format}}, quick_if(is_common)));
      axis.push_back(point_of(name + "_other_types", {access, types_but_2d(), {format}}));
    }
  }
  return with_unoptimised_sample(axis);
}

const Test srgb_read{{.name = "image_srgb_read",
                      .summary = "A read decodes the colours of an sRGB image, and leaves alpha linear.",
                      .rules = {"image.srgb-read"}},
                     srgb_formats({Access::read_only}),
                     write_kernels,
                     run};

const Test srgb_write{{.name = "image_srgb_write",
                       .summary = "A write encodes the colours of an sRGB image, and leaves alpha linear.",
                       .rules = {"image.srgb-write"}},
                      srgb_formats({Access::write_only, Access::read_write}),
                      write_kernels,
                      run};

/// Few drivers list these pairs, and OpenCL 1.2 ruled most of them out.
bool is_unusual(const Format& format) {
  if (format.type->is_packed()) return false;
  switch (format.order->code.value) {
    case CL_A:
    case CL_RA: return false;
    case CL_BGRA:
    case CL_ARGB:
    case CL_ABGR: return format.type->bits != 8;
    case CL_LUMINANCE:
    case CL_INTENSITY: return format.type->is_integer();
    default: return true;
  }
}

/// A case has one format in all the image types. The unusual formats of an order share a case.
Axis<Sweep> optional_formats() {
  Axis<Sweep> axis;
  for (const Access access : every_access) {
    for (const ChannelOrder& order : channel_orders()) {
      if (order.is_srgb() || order.code.value == CL_DEPTH) continue;
      Formats unusual;
      for (const Format& format : all_formats()) {
        if (format.order != &order || format.is_core()) continue;
        if (is_unusual(format)) {
          unusual.push_back(format);
          continue;
        }
        const bool is_new_in_2 =
            format.is(CL_ABGR, CL_UNORM_INT8) || format.type->code.value == CL_UNORM_INT_101010_2;
        axis.push_back(concern_of(concat(access, order.id), concat(access, '_', format.id()),
                                  {access, every_image_type(), {format}},
                                  quick_if(is_new_in_2 && access == Access::write_only)));
      }
      if (unusual.empty()) continue;
      axis.push_back(concern_of(concat(access, order.id), concat(access, '_', order.id, "_unusual"),
                                {access, every_image_type(), unusual}));
    }
  }
  return axis;
}

const Test optional{{.name = "image_optional_format",
                     .summary = "Every other format that the device lists has its channels in the right places.",
                     .rules = {"image.optional-formats"}},
                    optional_formats(),
                    write_kernels,
                    run};

void check_missing_components(Fixture& fx, const Sweep& sweep) {
  for_each_listed(fx, sweep, [&](const Use& use, const Traced<cl_mem_flags>& flags) {
    const Size size = use.type->fit({19, 2, 2});
    const Bytes pixels = ordinary_pixels(use.format, pixel_count(size), fx.rng());
    Visit visit = ordinary_visit(fx, use.format, use.access, every_place(size));
    visit.sees_only_missing_components = true;
    const Image image = upload_image(fx, {use.type, use.format, size}, flags, pixels);
    launch_visit(fx, image, pixels, visit);
    if (takes_sampler(sweep, use)) check_sampled_reads(fx, image, pixels, visit);
  });
}

/// A case has one order and one of the three read functions.
Axis<Sweep> incomplete_orders() {
  Axis<Sweep> axis;
  for (const Access access : {Access::read_only, Access::read_write}) {
    for (const ChannelOrder& order : channel_orders()) {
      for (const std::string scalar : {"float", "int", "uint"}) {
        const Formats formats = formats_where([&](const Format& format) {
          return format.order == &order && !format.is_depth() && colour_type(format) == type_named(scalar + '4') &&
                 std::ranges::count(read_limits(format, {}, false), anything) != 0;
        });
        if (formats.empty()) continue;
        const std::string name = concat(access, '_', order.id, '_', scalar);
        const cl_channel_order code = order.code.value;
        axis.push_back(point_of(name + "_2d", {access, {&image_2d()}, formats}, quick_if(code == CL_R)));
        axis.push_back(point_of(name + "_other_types", {access, types_but_2d(), formats},
                                code == CL_R ? Tier::standard : Tier::deep));
      }
    }
  }
  return axis;
}

const Test missing{{.name = "image_missing_channels",
                    .summary = "A colour that a format lacks reads as 0, and an alpha that it lacks as 1.",
                    .rules = {"image.precision"}},
                   incomplete_orders(),
                   write_kernels,
                   check_missing_components};

}  // namespace
}  // namespace clvet::images
