// A store through an image or its parent shows through the other. Each case stores by one kind of command, and
// looks by every kind before and after, so that a copy which a driver keeps would be stale.

#include "test_images/features.hpp"
#include "test_images/transfers.hpp"

namespace clvet::images {
namespace {

constexpr Size shared_size{19, 5, 1};

/// One of two objects that share their storage.
struct Side {
  Image image;
  bool is_buffer = false;

  Bytes store(Fixture& fx, Transfer transfer) const {
    return is_buffer ? store_in_buffer(fx, image, transfer) : store_in_image(fx, image, transfer);
  }
  void expect(Fixture& fx, Transfer transfer, const Bytes& pixels) const {
    is_buffer ? expect_in_buffer(fx, image, transfer, pixels) : expect_in_image(fx, image, transfer, pixels);
  }
};

struct Pair {
  Side writer;
  Side reader;
  Bytes pixels;
};

const std::vector<Choice<Transfer>>& transfers() {
  static const std::vector<Choice<Transfer>> all{{"kernel", Transfer::kernel},
                                                 {"host", Transfer::host},
                                                 {"copy", Transfer::copy},
                                                 {"map", Transfer::map},
                                                 {"fill", Transfer::fill}};
  return all;
}

void check_sharing(Fixture& fx, Transfer store, const std::function<Pair()>& make_pair) {
  for (const Choice<Transfer>& look : transfers()) {
    if (look.value == Transfer::fill) continue;
    fx.subcase("seen by " + look.name, [&] {
      const Pair pair = make_pair();
      pair.reader.expect(fx, look.value, pair.pixels);
      for (int round = 0; round < 2; ++round) pair.reader.expect(fx, look.value, pair.writer.store(fx, store));
    });
  }
}

bool is_listed_for_both_accesses(const Fixture& fx, const ImageType& type, const Format& format) {
  return listed_formats(fx, type, NAMED(CL_MEM_READ_WRITE)).has(format);
}

Format buffer_format() { return format_of(CL_RGBA, CL_UNSIGNED_INT8); }

void write_buffer_kernels(KernelSource& out, const ImageType* type, bool /*is_parent_written*/,
                          Transfer /*store*/) {
  write_buffer_kernel(out);
  for (const Access access : {Access::read_only, Access::write_only})
    write_shared_kernel(out, {type, buffer_format(), access});
}

void check_buffer(Fixture& fx, const ImageType* type, bool is_parent_written, Transfer store) {
  const Format format = buffer_format();
  if (!is_listed_for_both_accesses(fx, *type, format)) Fixture::skip(unlisted_format);
  check_sharing(fx, store, [&] {
    Description description{type, format, type->fit(shared_size)};
    if (type == &image_2d()) description.row_pitch = least_row_pitch(fx, format, shared_size[0] + 1);
    const Bytes pixels = ordinary_pixels(format, pixel_count(description.size), fx.rng());
    const size_t pitch = std::max(description.row_pitch, description.row_bytes());
    description.parent = fx.writable(byte_array(spread_rows(pixels, description.row_bytes(), pitch))).memory;
    const Image image = create_image(fx, description, 0);
    return Pair{{image, is_parent_written}, {image, !is_parent_written}, pixels};
  });
}

Axis<const ImageType*> types_on_buffers() {
  const ImageType& line = image_type(CL_MEM_OBJECT_IMAGE1D_BUFFER);
  return separate_concerns(
      choices<const ImageType*>({{image_2d().id, &image_2d(), needs_for_parent(image_2d(), false)},
                                 {line.id, &line, needs_for_parent(line, false), Tier::standard}}));
}

const Test with_buffer{{.name = "image_from_buffer_shares",
                        .summary = "A store through an image or its buffer shows through the other.",
                        .rules = {"image.from-buffer"}},
                       types_on_buffers() * separate_concerns(choices<bool>({{"buffer", true}, {"image", false}})) *
                           separate_concerns(choices(transfers())),
                       write_buffer_kernels,
                       check_buffer};

struct View {
  Format format;
  Format parent;
};

/// Kernels write no sRGB image here, since that needs an extension.
bool is_writable(const Format& format) { return !format.order->is_srgb(); }

void write_view_kernels(KernelSource& out, const View& view, bool /*is_parent_written*/, Transfer /*store*/) {
  for (const Format& format : {view.format, view.parent}) {
    write_shared_kernel(out, {&image_2d(), format, Access::read_only});
    if (is_writable(format)) write_shared_kernel(out, {&image_2d(), format, Access::write_only});
  }
}

Pair make_view(Fixture& fx, const View& view, bool is_parent_written) {
  const auto flags_for = [&](const Format& format, const Traced<cl_mem_flags>& most) {
    return is_listed_for_both_accesses(fx, image_2d(), format) ? most
                                                               : Traced<cl_mem_flags>(NAMED(CL_MEM_READ_ONLY));
  };
  const Traced<cl_mem_flags> parent_flags = flags_for(view.parent, NAMED(CL_MEM_READ_WRITE));
  const Format stored = as_stored(fx, image_2d(), parent_flags, view.parent);
  const Bytes pixels = ordinary_pixels(stored, pixel_count(shared_size), fx.rng());
  const Image parent = upload_image(fx, {&image_2d(), stored, shared_size}, parent_flags, pixels);
  const Traced<cl_mem_flags> flags = flags_for(view.format, parent_flags);
  const Image child = create_image(
      fx, {&image_2d(), as_stored(fx, image_2d(), flags, view.format), shared_size, 0, 0, parent.memory}, flags);
  return {{is_parent_written ? parent : child}, {is_parent_written ? child : parent}, pixels};
}

void require_view(const Fixture& fx, const View& view) {
  for (const Format& format : {view.format, view.parent}) require_listed(fx, image_2d(), Access::read_only, format);
}

void check_view(Fixture& fx, const View& view, bool is_parent_written, Transfer store) {
  require_view(fx, view);
  const bool kernels_write = is_listed_for_both_accesses(fx, image_2d(), view.parent) &&
                             (is_parent_written || is_listed_for_both_accesses(fx, image_2d(), view.format));
  if (store == Transfer::kernel && !kernels_write) Fixture::skip(unlisted_format);
  check_sharing(fx, store, [&] { return make_view(fx, view, is_parent_written); });
}

Axis<View> views() {
  Axis<View> axis;
  const auto add = [&](cl_channel_order order, cl_channel_order parent, cl_channel_type type, Tier tier) {
    const View view{format_of(order, type), format_of(parent, type)};
    Features needs = needs_for_parent(image_2d(), true);
    if (view.format.is_depth()) needs.insert(depth_images);
    axis =
        std::move(axis) + choices<View>({{view.format.order->id + "_on_" + view.parent.id(), view, needs, tier}});
  };
  for (const auto& [encoded, linear, tier] : {std::tuple{CL_sRGBA, CL_RGBA, Tier::quick},
                                              {CL_sBGRA, CL_BGRA, Tier::standard},
                                              {CL_sRGB, CL_RGB, Tier::deep},
                                              {CL_sRGBx, CL_RGBx, Tier::deep}}) {
    add(encoded, linear, CL_UNORM_INT8, tier);
    add(linear, encoded, CL_UNORM_INT8, tier);
  }
  add(CL_DEPTH, CL_R, CL_FLOAT, Tier::standard);
  add(CL_DEPTH, CL_R, CL_UNORM_INT16, Tier::deep);
  return separate_concerns(axis);
}

Axis<View, bool, Transfer> stores_through_views() {
  Axis<View, bool, Transfer> axis =
      views() * choices<bool>({{"parent", true}, {"view", false}}) * choices(transfers());
  std::erase_if(axis, [](const Point<View, bool, Transfer>& point) {
    const auto& [view, is_parent_written, store] = point.values;
    const Format& written = is_parent_written ? view.parent : view.format;
    // A command that converts colours may leave anything in an ignored channel.
    const bool converts = store == Transfer::kernel || store == Transfer::fill;
    return converts && (!is_writable(written) || written.order->channels.ends_with('x'));
  });
  for (Point<View, bool, Transfer>& point : axis) {
    const Transfer store = std::get<Transfer>(point.values);
    const bool is_main = store == Transfer::host || store == Transfer::kernel;
    if (!is_main) point.traits.tier = point.traits.tier == Tier::quick ? Tier::standard : Tier::deep;
  }
  return axis;
}

const Test with_image{{.name = "image_from_image_shares",
                       .summary = "A store through an image or a view of it shows through the other.",
                       .rules = {"image.from-image"}},
                      stores_through_views(),
                      write_view_kernels,
                      check_view};

void check_view_queries(Fixture& fx, const View& view) {
  require_view(fx, view);
  const Pair pair = make_view(fx, view, true);
  fx.expect_info(api::clGetMemObjectInfo, pair.reader.image.memory, NAMED(CL_MEM_ASSOCIATED_MEMOBJECT),
                 pair.writer.image.memory);
  for (const Image& image : {pair.reader.image, pair.writer.image}) {
    const HostView format = fx.landing(type_named("uint"), 2);
    fx.calls().call(api::clGetImageInfo, image.memory, NAMED(CL_IMAGE_FORMAT), format.bytes(), format.address,
                    nullptr);
    fx.expect_equal("CL_IMAGE_FORMAT", format,
                    Words{image.format.order->code.value, image.format.type->code.value});
  }
}

const Test view_queries{{.name = "image_from_image_query",
                         .summary = "A view names its parent, and each of the two keeps its own format.",
                         .rules = {"image.from-image"}},
                        views(),
                        no_kernel,
                        check_view_queries};

}  // namespace
}  // namespace clvet::images
