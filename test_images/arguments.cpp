// Kernels with as many writable images as the device allows.

#include "harness/suite/device_limits.hpp"
#include "test_images/sweep.hpp"

namespace clvet::images {
namespace {

enum class Mix { one_image_of_each_access, all_read_write, with_write_only, with_read_only };

size_t limit_of(const Device& device, cl_device_info query) {
  // The source is also written where there is no such device to ask.
  if (!device.has(Feature::read_write_images)) return 2;
  SideCalls calls(device.version);
  return calls.query<cl_uint>(api::clGetDeviceInfo, DeviceId(device.id, "device"), query).value;
}

/// The qualifier of each parameter. The kernel has no other parameters, so that these may fill all the room.
std::vector<Access> parameters(const Device& device, Mix mix) {
  using enum Access;
  if (mix == Mix::one_image_of_each_access) return {write_only, read_only, read_write, read_only, write_only};
  const size_t room = std::min<size_t>(device.max_parameter_bytes / sizeof(cl_ulong), 255);
  const size_t writable = std::min(limit_of(device, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS), room);
  size_t write_only_left = mix == Mix::with_write_only ? limit_of(device, CL_DEVICE_MAX_WRITE_IMAGE_ARGS) : 0;
  size_t read_only_left =
      mix == Mix::with_read_only ? std::min(limit_of(device, CL_DEVICE_MAX_READ_IMAGE_ARGS), room - writable) : 0;
  std::vector<Access> accesses;
  for (size_t i = 0; i < writable; ++i) {
    const bool is_write_only = i % 2 == 1 && write_only_left > 0;
    write_only_left -= is_write_only ? 1 : 0;
    accesses.push_back(is_write_only ? write_only : read_write);
    if (read_only_left == 0) continue;
    --read_only_left;
    accesses.push_back(read_only);
  }
  return accesses;
}

constexpr uint32_t multiplier = 31;

/// One value runs through all the images. Each that can be read adds to it, and each that can be written keeps it.
void write_kernel(KernelSource& out, Mix mix) {
  std::vector<std::string> declarations;
  std::string steps;
  for (const Access access : parameters(out.device(), mix)) {
    const std::string name = concat("image", declarations.size());
    declarations.push_back(concat(access, " image2d_t ", name));
    steps += concat("  value = value * ", multiplier, " + ",
                    access == Access::write_only ? "1" : concat("read_imageui(", name, ", place)"), ";\n");
    if (access != Access::read_only) steps += concat("  write_imageui(", name, ", place, value);\n");
  }
  out << concat("kernel void $chain(", join(declarations, ",\n                   "), ") {\n",
                "  const int2 place = (int2)(get_global_id(0), 0);\n  uint4 value = 0;\n", steps, "}\n");
}

void run(Fixture& fx, Mix mix) {
  constexpr size_t items = 3;
  const Format format = format_of(CL_RGBA, CL_UNSIGNED_INT32);
  require_legal_limit(fx, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS);
  require_legal_limit(fx, CL_DEVICE_MAX_PARAMETER_SIZE);
  require_listed(fx, image_2d(), Access::read_write, format);
  const std::vector<Access> accesses = parameters(fx.device(), mix);
  fx.note("images", std::to_string(accesses.size()));

  std::vector<Image> images;
  std::vector<KernelArg> arguments;
  std::vector<Bytes> contents;
  for (const Access access : accesses) {
    const Size size{items + images.size() % 5, 2, 1};
    contents.push_back(ordinary_pixels(format, pixel_count(size), fx.rng()));
    images.push_back(upload_image(fx, {&image_2d(), format, size}, creation_flag(access), contents.back()));
    arguments.emplace_back(images.back().memory);
  }
  const Kernel kernel = fx.kernel("chain");
  fx.set_args(kernel, arguments);
  fx.enqueue_kernel({fx.queue()}, kernel, {{items}});

  Colours values(items);
  for (size_t i = 0; i < images.size(); ++i) {
    for (size_t item = 0; item < items; ++item) {
      const Pixel pixel = load_pixel(format, &contents[i][item * format.pixel_bytes()]);
      for (size_t lane = 0; lane < pixel.size(); ++lane)
        values[item][lane] =
            values[item][lane] * multiplier + (accesses[i] == Access::write_only ? 1 : pixel[lane]);
    }
    expect_stored(fx, images[i], contents[i], every_place({items, 1, 1}),
                  accesses[i] == Access::read_only ? Colours() : values);
  }
}

const Test most_images{
    {.name = "image_arguments",
     .summary = "A kernel reaches each of its images, up to CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS writable ones.",
     .rules = {"image.read-write-formats"},
     .needs = {Feature::images, Feature::opencl_1_2, Feature::read_write_images}},
    with_unoptimised_sample(
        separate_concerns(choices<Mix>({{"each_access", Mix::one_image_of_each_access},
                                        {"max_read_write", Mix::all_read_write, {}, Tier::standard},
                                        {"max_with_write_only", Mix::with_write_only, {}, Tier::standard},
                                        {"max_with_read_only", Mix::with_read_only, {}, Tier::standard}}))),
    write_kernel,
    run};

}  // namespace
}  // namespace clvet::images
