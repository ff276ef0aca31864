// The host's commands on regions of one pixel and of millions, at the far ends of images and of buffers.

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"
#include "harness/suite/scale.hpp"
#include "test_images/regions.hpp"

namespace clvet::images {
namespace {

TestInfo region_test(const char* name, const char* summary) {
  return {.name = name,
          .summary = summary,
          .rules = {"image.regions"},
          .needs = {Feature::images, Feature::opencl_1_2},
          .tier = Tier::standard};
}

struct ModelledImage {
  ModelledImage(Fixture& fx, const ImageType& type, const Size& size)
      : model(noise_bytes(Description{&type, region_format(), size}.bytes(), fx.rng())),
        image(upload_image(fx, {&type, region_format(), size}, NAMED(CL_MEM_READ_WRITE), model)) {}

  StartedCommand start(Fixture& fx, const On& on, RegionCommand command, const Box& box,
                       const OtherEnd& other = {}) {
    const Bytes pixels = stores(command) ? storable_pixels(fx, command, box) : pixels_in(model, image.size, box);
    put_pixels(model, image.size, box, pixels);
    return start_command(fx, on, command, image, box, pixels, other);
  }

  void perform(Fixture& fx, RegionCommand command, const Box& box, const OtherEnd& other) {
    fx.scope([&] {
      const StartedCommand started = start(fx, {fx.queue()}, command, box, other);
      fx.wait({started.event});
      started.conclude();
    });
  }

  void expect_model(Fixture& fx) const {
    fx.expect_equal("the image", download_image(fx, image), byte_array(model));
  }

  Bytes model;
  Image image;
};

/// A box of this size, or as much of it as fits, that ends `gap` pixels before the image does in each dimension.
Box at_far_corner(const Size& image, Size size, size_t gap = 0) {
  Size origin{};
  for (size_t d = 0; d < size.size(); ++d) {
    const size_t end = image[d] - std::min(gap, image[d] - 1);
    size[d] = std::min(size[d], end);
    origin[d] = end - size[d];
  }
  return {origin, size};
}

/// The small boxes come last, so that no larger one covers their mistakes.
void use_regions(Fixture& fx, RegionCommand command, const ImageType& type, const Size& size) {
  fx.subcase(join(size, "x"), [&] {
    if (Description{&type, region_format(), size}.bytes() > fx.device().max_allocation_bytes) return;
    ModelledImage modelled(fx, type, size);
    Size inner = size;
    for (size_t& extent : inner) extent -= extent > 1 ? 1 : 0;
    modelled.perform(fx, command, at_far_corner(size, inner), {0, 0});
    modelled.perform(fx, command, at_far_corner(size, {7, 3, 2}, 2), {1, 16385});
    modelled.perform(fx, command, at_far_corner(size, {3, 2, 2}, 1), {3, 1});
    modelled.perform(fx, command, at_far_corner(size, {1, 4, 1}), {2, 0});
    modelled.perform(fx, command, at_far_corner(size, {1, 1, 1}), {1, 0});
    modelled.perform(fx, command, {{}, {1, 1, 1}}, {0, 0});
    modelled.expect_model(fx);
  });
}

Axis<const ImageType*> every_image_type() {
  std::vector<Choice<const ImageType*>> list;
  for (const ImageType& type : image_types()) list.push_back({type.id, &type});
  return separate_concerns(choices(list));
}

void use_regions_of_type(Fixture& fx, RegionCommand command, const ImageType* type) {
  require_listed(fx, *type, Access::read_only, region_format());
  use_regions(fx, command, *type, type->fit(odd_size));
  for (size_t d = 0; d < type->dimensions(); ++d) {
    Size size = type->fit({5, 3, 3});
    size[d] = std::min<size_t>(size_limit(fx, *type, d), 70001);
    use_regions(fx, command, *type, size);
  }
}

const Test regions{
    region_test("image_region", "Each command takes small, odd and long regions, up to the device's limits."),
    region_commands() * every_image_type(), no_kernel, use_regions_of_type};

const Test large{
    region_test("image_many_bytes", "Each command takes a region of more bytes than 24 bits can count."),
    region_commands(), no_kernel, [](Fixture& fx, RegionCommand command) {
      const Size size{2053, 2053, 1};
      require_listed(fx, image_2d(), Access::read_only, region_format());
      if (std::min(size_limit(fx, image_2d(), 0), size_limit(fx, image_2d(), 1)) < size[0] ||
          Description{&image_2d(), region_format(), size}.bytes() > fx.device().max_allocation_bytes)
        Fixture::skip("needs a larger image than the device allows");
      use_regions(fx, command, image_2d(), size);
    }};

void order_small_commands(Fixture& fx, bool is_same_queue, RegionCommand command) {
  require_listed(fx, image_2d(), Access::read_only, region_format());
  const Size size{64, 32, 1};
  const std::vector<Box> boxes{
      {{0, 0, 0}, {1, 1, 1}}, {{5, 3, 0}, {1, 1, 1}}, {{4, 1, 0}, {4, 1, 1}}, {{9, 7, 0}, {3, 3, 1}}};
  std::vector<ModelledImage> images;
  while (images.size() < boxes.size()) images.emplace_back(fx, image_2d(), size);
  std::vector<Queue> queues{fx.new_queue()};
  const Event gate = fx.user_event();
  Events events;
  std::vector<StartedCommand> commands;
  for (size_t i = 0; i < boxes.size(); ++i) {
    events.push_back(images[i].start(fx, {queues.front(), {gate}}, RegionCommand::write_host, {{}, size}).event);
    const On on = is_same_queue ? On{queues.front()} : On{queues.emplace_back(fx.new_queue()), {events.back()}};
    events.push_back(commands.emplace_back(images[i].start(fx, on, command, boxes[i], {i % 2, 0})).event);
  }
  force_order(fx, {gate}, queues);
  fx.wait(events);
  for (const StartedCommand& each : commands) each.conclude();
  for (const ModelledImage& each : images) each.expect_model(fx);
}

const Test small{region_test("image_small_command", "A command on a few pixels waits for the one before it."),
                 separate_concerns(choices<bool>({{"in_order", true}, {"other_queue", false}})) * region_commands(),
                 no_kernel, order_small_commands};

void copy_with_far_buffer(Fixture& fx, bool is_to_buffer, size_t bytes) {
  SparseBuffer sparse(fx, bytes);
  ModelledImage modelled(fx, image_2d(), image_2d().fit(odd_size));
  const Image& image = modelled.image;
  const Memory& buffer = sparse.buffer().memory;
  for (const size_t edge : edges_below(bytes / 16 * 16, 512)) {
    const size_t offset = edge + 64;
    if (is_to_buffer) {
      sparse.store(offset, byte_array(modelled.model));
      fx.calls().enqueue(api::clEnqueueCopyImageToBuffer, {}, fx.queue(), image.memory, buffer, origin(fx),
                         region(fx, image), offset);
    } else {
      const HostArray pixels = sparse.load(offset, image.bytes());
      fx.calls().enqueue(api::clEnqueueCopyBufferToImage, {}, fx.queue(), buffer, image.memory, offset, origin(fx),
                         region(fx, image));
      fx.expect_equal(formatted("the pixels from byte {:#x} on", offset), download_image(fx, image), pixels);
    }
  }
  sparse.expect_model("the buffer");
}

const Test far_buffer{
    region_test("image_far_offset", "A copy between an image and a buffer reaches all of the largest buffer."),
    separate_concerns(choices<bool>({{"to_buffer", true}, {"from_buffer", false}})), no_kernel,
    [](Fixture& fx, bool is_to_buffer) {
      require_listed(fx, image_2d(), Access::read_only, region_format());
      for_each_far_size(fx, [&](size_t bytes) { copy_with_far_buffer(fx, is_to_buffer, bytes); });
    }};

/// Each layer has a power of two of bytes, so a cut offset takes a pixel for the same one of another layer.
void use_far_pixels(Fixture& fx, size_t bytes) {
  const ImageType& type = image_type(CL_MEM_OBJECT_IMAGE2D_ARRAY);
  const Format format = format_of(CL_RGBA, CL_UNSIGNED_INT32);
  require_listed(fx, type, Access::read_only, format);
  const size_t side = bytes < size_t{1} << 29 ? 128 : 1024;
  const size_t layers = std::min(size_limit(fx, type, 2), bytes / (side * side * format.pixel_bytes()));
  const Image image = create_image(fx, {&type, format, {side, side, layers}}, NAMED(CL_MEM_READ_ONLY));
  std::set<uint32_t> used{0, static_cast<uint32_t>(layers - 1)};
  for (uint32_t layer = 1; layer < layers; layer *= 2) used.insert(layer);
  const HostArray colours = fx.random(type_named("uint4"), used.size());
  const HostView given = fx.staged(colours);
  const HostView taken = fx.landing(colours.type(), colours.size());
  const auto for_each_pixel = [&](const auto& entry, const HostView& host) {
    for (size_t i = 0; const size_t layer : used) {
      fx.calls().enqueue(entry, {}, fx.queue(), image.memory, NAMED(CL_TRUE),
                         as_sizes(fx, {side - 1, side - 1, layer}), as_sizes(fx, {1, 1, 1}), 0, 0,
                         host.slice(i++, 1).address);
    }
  };
  for_each_pixel(api::clEnqueueWriteImage, given);
  for_each_pixel(api::clEnqueueReadImage, taken);
  const std::string what = "the last pixel of layers " + join(used, ", ");
  fx.expect_equal(what, taken, colours);
  fx.checking("image.coordinates");
  const Buffer seen = fx.poisoned(colours.type(), colours.size());
  fx.launch(fx.kernel("look"), {{used.size()}, {1}}, image.memory, fx.upload(Words(used.begin(), used.end())), seen,
            side - 1);
  fx.expect_equal(what + ", as a kernel reads it", seen, colours);
}

const Test far_pixels{
    region_test("image_far_pixels", "The host and kernels reach pixels that lie more than 32 bits into an image."),
    once(),
    [](KernelSource& out) {
      out << R"(
  kernel void $look(read_only image2d_array_t image, global const int* layers, global uint4* seen, int last) {
    seen[get_global_id(0)] = read_imageui(image, (int4)(last, last, layers[get_global_id(0)], 0));
  })";
    },
    [](Fixture& fx) { for_each_far_size(fx, [&](size_t bytes) { use_far_pixels(fx, bytes); }); }};

}  // namespace
}  // namespace clvet::images
