// Supplies image formats that no driver at hand has. A supplied format is stored as another and converted in
// OpenCL C, so it suits only the cases that are about it.

#include "selftest/layer/image_formats.hpp"

#include <algorithm>

#include "selftest/layer/builtins.hpp"
#include "selftest/layer/device_answers.hpp"

namespace clvet::layer {

void edit_image_formats(const std::function<void(cl_mem_flags, cl_mem_object_type, ImageFormats&)>& edit) {
  INTERCEPT(clGetSupportedImageFormats,
            [edit](const auto& next, auto context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                   cl_image_format* entries, cl_uint* count) {
              cl_uint listed = 0;
              if (const cl_int code = next(context, flags, type, 0, nullptr, &listed); code != CL_SUCCESS)
                return code;
              ImageFormats formats(listed);
              if (listed != 0) next(context, flags, type, listed, formats.data(), nullptr);
              edit(flags, type, formats);
              if (entries != nullptr) std::copy_n(formats.begin(), std::min<size_t>(room, formats.size()), entries);
              if (count != nullptr) *count = static_cast<cl_uint>(formats.size());
              return CL_SUCCESS;
            });
}

namespace {

/// Lists `supplied` wherever `stand_in` is listed, and makes its images in that format.
void store_as(cl_image_format supplied, cl_image_format stand_in) {
  const auto is = [](const cl_image_format& wanted) {
    return [wanted](const cl_image_format& each) {
      return is_format(each, wanted.image_channel_order, wanted.image_channel_data_type);
    };
  };
  edit_image_formats([=](auto, auto, ImageFormats& formats) {
    if (std::ranges::any_of(formats, is(stand_in)) && std::ranges::none_of(formats, is(supplied)))
      formats.push_back(supplied);
  });
  INTERCEPT(clCreateImage,
            [=](const auto& next, auto context, auto flags, const cl_image_format* format, auto... rest) {
              return next(context, flags, is(supplied)(*format) ? &stand_in : format, rest...);
            });
}

void supply_srgb_writes(const std::string& /*argument*/) {
  edit_device_answer(CL_DEVICE_EXTENSIONS, [](const Bytes& answer) {
    return bytes_of(answer.data() + std::string(" cl_khr_srgb_image_writes"));
  });
  store_as({CL_sRGBA, CL_UNORM_INT8}, {CL_RGBA, CL_UNORM_INT8});
  add_prelude(R"(
#ifndef LAYER_ENCODED
#define LAYER_ENCODED(c) (c < 0.0031308f ? 12.92f * c : 1.055f * powr(c, 1 / 2.4f) - 0.055f)
#endif
#ifndef LAYER_SRGB_NAN
#define LAYER_SRGB_NAN 0
#endif
float4 layer_encode(float4 colour) {
  colour = clamp(isnan(colour) ? (float4)LAYER_SRGB_NAN : colour, 0.0f, 1.0f);
  const float3 c = colour.xyz;
  return (float4)(LAYER_ENCODED(c), colour.w);
}
float4 layer_decode(float4 colour) {
  const float3 c = colour.xyz;
  return (float4)(c <= 0.04045f ? c / 12.92f : min(powr((c + 0.055f) / 1.055f, 2.4f), 1.0f), colour.w);
}
#define write_imagef(image, at, colour) write_imagef(image, at, layer_encode(colour))
#define read_imagef(...) layer_decode(read_imagef(__VA_ARGS__)))");
}

void supply_101010_2(const std::string& /*argument*/) {
  store_as({CL_RGBA, CL_UNORM_INT_101010_2}, {CL_R, CL_UNSIGNED_INT32});
  add_prelude(R"(
#ifndef LAYER_SHIFTS
#define LAYER_SHIFTS (uint4)(22, 12, 2, 0)
#endif
#define LAYER_ONES (uint4)(1023, 1023, 1023, 3)
float4 layer_unpack(uint4 word) { return convert_float4(word.xxxx >> LAYER_SHIFTS & LAYER_ONES) / convert_float4(LAYER_ONES); }
uint4 layer_pack(float4 colour) {
  const uint4 parts = min(convert_uint4_sat_rte(colour * convert_float4(LAYER_ONES)), LAYER_ONES) << LAYER_SHIFTS;
  return parts.x | parts.y | parts.z | parts.w;
}
#define read_imagef(...) layer_unpack(read_imageui(__VA_ARGS__))
#define write_imagef(image, at, colour) write_imageui(image, at, layer_pack(colour)))");
}

void supply_abgr(const std::string& /*argument*/) {
  store_as({CL_ABGR, CL_UNORM_INT8}, {CL_RGBA, CL_UNORM_INT8});
  add_prelude(R"(
#ifndef LAYER_ABGR
#define LAYER_ABGR wzyx
#endif
#define read_imagef(...) read_imagef(__VA_ARGS__).LAYER_ABGR
#define write_imagef(image, at, colour) write_imagef(image, at, (colour).LAYER_ABGR))");
}

const Behaviour reversed{"supply_abgr", supply_abgr};
const Behaviour srgb_writes{"supply_srgb_writes", supply_srgb_writes};
const Behaviour packed_alpha{"supply_101010_2", supply_101010_2};

}  // namespace
}  // namespace clvet::layer
