// Built-ins that an image's access qualifier forbids.

#include "harness/clvet.hpp"

namespace clvet::images {
namespace {

Misuse with_image(const std::string& parameter, const std::string& wrong, const std::string& right) {
  return {
      concat("kernel void $misuse(", parameter, " image, sampler_t sampler, global float4* colour) {\n$PART\n}\n"),
      "  " + wrong + ';', "  " + right + ';'};
}

Axis<Misuse> misuses() {
  const Features read_write{Feature::read_write_images};
  const std::string read = "*colour = read_imagef(image, (int2)0)";
  const std::string write = "write_imagef(image, (int2)0, *colour)";
  return separate_concerns(choices<Misuse>({
      {"sampler_on_read_write",
       with_image("read_write image2d_t", "*colour = read_imagef(image, sampler, (int2)0)", read), read_write},
      {"sampler_and_floats_on_read_write",
       with_image("read_write image2d_t", "*colour = read_imagef(image, sampler, (float2)0.5f)", read), read_write,
       Tier::standard},
      {"sampler_on_read_write_array",
       with_image("read_write image2d_array_t", "colour->x = read_imageui(image, sampler, (int4)0).x",
                  "colour->x = read_imageui(image, (int4)0).x"),
       read_write, Tier::standard},
      {"write_to_read_only", with_image("read_only image2d_t", write, read), {}, Tier::standard},
      {"read_from_write_only", with_image("write_only image2d_t", read, write), {}, Tier::standard},
  }));
}

const Test rejected{{.name = "image_reject",
                     .summary = "A built-in that an image's access qualifier forbids does not compile.",
                     .rules = {"image.errors"},
                     .needs = {Feature::images, Feature::opencl_1_2}},
                    misuses(),
                    write_misuse,
                    expect_rejected};

}  // namespace
}  // namespace clvet::images
