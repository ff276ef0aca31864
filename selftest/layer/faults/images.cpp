// Images: conversions, addressing, lists of formats, images on other objects, and samplers.

#include <array>
#include <map>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"
#include "selftest/layer/faults/fault.hpp"
#include "selftest/layer/image_formats.hpp"

namespace clvet::layer {
namespace {

std::string for_image(const std::string& text) {
  std::string expanded = replaced(text, "ORDER", "get_image_channel_order(image)");
  expanded = replaced(expanded, "TYPE", "get_image_channel_data_type(image)");
  return replaced(expanded, "IMAGE_IS(", "__builtin_types_compatible_p(__typeof__(image), ");
}

/// `statement` may change `c`, which the function has read. It may use ORDER, TYPE and IMAGE_IS(type).
Plant after_read(const std::string& function, const std::string& statement) {
  const std::string call = function + "(image, __VA_ARGS__)";
  return with_prelude("#define " + function + "(image, ...) ({ __typeof__(" + call + ") c = " + call + "; " +
                      for_image(statement) + "; c; })");
}

/// `statement` may change the colour `c` and the coordinates `p`, which the function then writes with.
Plant before_write(const std::string& function, const std::string& statement) {
  return with_prelude("#define " + function +
                      "(image, at, value) ({ __typeof__(at + at) p = at; __typeof__(value + value) c = value; " +
                      for_image(statement) + "; " + function + "(image, p, c); })");
}

Plant unlisting(cl_mem_flags flags, cl_mem_object_type type, cl_image_format lost) {
  return [=] {
    edit_image_formats([=](cl_mem_flags asked_flags, cl_mem_object_type asked_type, ImageFormats& formats) {
      if (asked_flags != flags || asked_type != type) return;
      std::erase_if(formats, [&](const cl_image_format& each) {
        return is_format(each, lost.image_channel_order, lost.image_channel_data_type);
      });
    });
  };
}

void list_packed_alpha_as_bgra() {
  edit_image_formats([](auto, auto, ImageFormats& formats) {
    formats.push_back({CL_BGRA, CL_UNORM_INT_101010_2});
  });
}

void ignore_room_for_formats() {
  editing_arguments<&Api::clGetSupportedImageFormats>([](auto, auto, auto, cl_uint& room, auto...) {
    if (room == 1) room = 2;
  })();
}

struct NewImage {
  cl_mem_flags flags;
  cl_image_format format;
  cl_image_desc description;
  void* host;

  bool is_on(cl_mem_object_type parent) const {
    return description.image_type == CL_MEM_OBJECT_IMAGE2D && description.buffer != nullptr &&
           parent_answer<cl_mem_object_type>(CL_MEM_TYPE) == parent;
  }
  bool is_on_buffer() const { return is_on(CL_MEM_OBJECT_BUFFER); }
  template <class T>
  T parent_answer(cl_mem_info query) const {
    return answer_of<T>(driver().clGetMemObjectInfo, description.buffer, query);
  }
};

Plant editing_images(void (*edit)(NewImage&)) {
  return [=] {
    INTERCEPT(clCreateImage, [=](const auto& next, auto context, cl_mem_flags flags, const cl_image_format* format,
                                 const cl_image_desc* description, void* host, cl_int* code) {
      NewImage image{flags, *format, *description, host};
      edit(image);
      return next(context, image.flags, &image.format, &image.description, image.host, code);
    });
  };
}

/// The image gets a copy of its parent's bytes, as they are now, and none of its flags.
void detach(NewImage& image) {
  static Bytes copy;
  const auto context = image.parent_answer<cl_context>(CL_MEM_CONTEXT);
  const auto device = answer_of<cl_device_id>(driver().clGetContextInfo, context, CL_CONTEXT_DEVICES);
  cl_command_queue queue = driver().clCreateCommandQueue(context, device, 0, nullptr);
  cl_mem parent = image.description.buffer;
  copy.resize(image.parent_answer<size_t>(CL_MEM_SIZE));
  if (image.is_on_buffer()) {
    driver().clEnqueueReadBuffer(queue, parent, CL_TRUE, 0, copy.size(), copy.data(), 0, nullptr, nullptr);
  } else {
    const std::array<size_t, 3> origin{};
    const std::array<size_t, 3> region{image.description.image_width, image.description.image_height, 1};
    driver().clEnqueueReadImage(queue, parent, CL_TRUE, origin.data(), region.data(), 0, 0, copy.data(), 0, nullptr,
                                nullptr);
  }
  driver().clReleaseCommandQueue(queue);
  image.description.buffer = nullptr;
  image.flags |= CL_MEM_COPY_HOST_PTR;
  image.host = copy.data();
}

void detach_from_buffer(NewImage& image) {
  if (image.is_on_buffer()) detach(image);
}

void detach_from_image(NewImage& image) {
  if (image.is_on(CL_MEM_OBJECT_IMAGE2D)) detach(image);
}

void keep_order_of_parent(NewImage& image) {
  if (!image.is_on(CL_MEM_OBJECT_IMAGE2D)) return;
  image.format = answer_of<cl_image_format>(driver().clGetImageInfo, image.description.buffer, CL_IMAGE_FORMAT);
  detach(image);
}

void forget_offset_of_sub_buffer(NewImage& image) {
  if (image.is_on_buffer() && image.parent_answer<size_t>(CL_MEM_OFFSET) != 0)
    image.description.buffer = image.parent_answer<cl_mem>(CL_MEM_ASSOCIATED_MEMOBJECT);
}

/// Intel's runtime wants multiples of this many bytes.
constexpr size_t pitch_unit = 64;

void shorten_pitch_of_one_format(NewImage& image) {
  if (image.is_on_buffer() && is_format(image.format, CL_RG, CL_SNORM_INT8))
    image.description.image_row_pitch = pitch_unit;
}

void round_pitch_down(NewImage& image) {
  if (image.is_on_buffer()) image.description.image_row_pitch -= image.description.image_row_pitch % pitch_unit;
}

using SamplerList = std::vector<std::pair<cl_sampler_properties, cl_sampler_properties>>;

Plant editing_samplers(void (*edit)(SamplerList&)) {
  return [=] {
    INTERCEPT(clCreateSamplerWithProperties,
              [=](const auto& next, auto context, const cl_sampler_properties* given, cl_int* code) {
                if (given == nullptr) return next(context, given, code);
                SamplerList list;
                for (; *given != 0; given += 2) list.emplace_back(given[0], given[1]);
                edit(list);
                std::vector<cl_sampler_properties> words;
                for (const auto& [name, value] : list) words.insert(words.end(), {name, value});
                words.push_back(0);
                return next(context, words.data(), code);
              });
  };
}

template <cl_sampler_properties name, cl_sampler_properties value>
void default_to(SamplerList& list) {
  if (std::ranges::count(list, name, &SamplerList::value_type::first) == 0) list.emplace_back(name, value);
}

void stop_at_filter_mode(SamplerList& list) {
  const auto filter = std::ranges::find(list, CL_SAMPLER_FILTER_MODE, &SamplerList::value_type::first);
  if (filter != list.end()) list.erase(filter + 1, list.end());
}

void let_last_property_win(SamplerList& list) {
  std::map<cl_sampler_properties, cl_sampler_properties> last(list.rbegin(), list.rend());
  if (last.size() < list.size()) list.assign(last.begin(), last.end());
}

/// The kernel gets a sampler that differs from the one that the queries describe.
void mirror_by_repeating() {
  static std::map<cl_sampler, cl_sampler> stand_ins;
  INTERCEPT(clCreateSamplerWithProperties, [](const auto& next, cl_context context, auto list, cl_int* code) {
    cl_sampler sampler = next(context, list, code);
    const auto answer = [&](cl_uint query) {
      return answer_of<cl_uint>(driver().clGetSamplerInfo, sampler, query);
    };
    stand_ins.erase(sampler);
    if (sampler != nullptr && answer(CL_SAMPLER_ADDRESSING_MODE) == CL_ADDRESS_MIRRORED_REPEAT)
      stand_ins[sampler] =
          driver().clCreateSampler(context, CL_TRUE, CL_ADDRESS_REPEAT, answer(CL_SAMPLER_FILTER_MODE), nullptr);
    return sampler;
  });
  editing_arguments<&Api::clSetKernelArg>([](auto, auto, size_t size, const void*& value) {
    if (size != sizeof(cl_sampler) || value == nullptr) return;
    if (const auto found = stand_ins.find(*static_cast<const cl_sampler*>(value)); found != stand_ins.end())
      value = &found->second;
  })();
}

void forward_writes_to_reads() {
  edit_source([](const std::string& source) {
    return replaced(
        source, "memory_scope_work_item); ++round; }\n  seen[round * count + i] = ",
        "memory_scope_work_item); ++round; }\n  seen[round * count + i] = 1 ? colours[(round - 1) * count + i] : ");
  });
}

const Host srgb_writer{"intel", "supply_srgb_writes"};
const Host reverser{"intel", "supply_abgr"};
const Host packer{"intel", "supply_101010_2"};
/// With pixels of 4 bytes, these are the alignments that Intel's runtime enforces.
const Host aligner{"intel", "answer=0x104a:16;answer=0x104b:16"};

const Faults faults{
    "images",
    {
        {"unorm8_is_read_as_256ths", intel, "image_read_only_2d_rgba_unorm8 image_precision_read_codes_unorm8_2d",
         after_read("read_imagef", "if (TYPE == CLK_UNORM_INT8) c *= 255.0f / 256")},
        {"unorm16_reads_are_3_ulp_off", intel, "image_read_only_2d_rg_unorm16",
         after_read("read_imagef",
                    "if (TYPE == CLK_UNORM_INT16 && c.x > 0 && c.x < 1) c.x = as_float(as_int(c.x) + 3)")},
        {"least_snorm_code_reads_below_minus_one", intel, "image_precision_read_codes_snorm8_2d",
         after_read("read_imagef", "if (TYPE == CLK_SNORM_INT8) c = c == -1 ? -128.0f / 127 : c")},
        {"half_infinity_reads_as_65536", intel, "image_precision_read_non_finite_half_2d",
         after_read("read_imagef", "if (TYPE == CLK_HALF_FLOAT) c = isinf(c) ? copysign(65536.0f, c) : c")},
        {"subnormal_half_reads_as_zero", intel, "image_precision_read_codes_half_2d",
         after_read("read_imagef", "if (TYPE == CLK_HALF_FLOAT) c = fabs(c) < 0x1p-14f ? copysign(0.0f, c) : c")},
        {"int8_reads_are_not_sign_extended_in_place", intel, "image_read_write_2d_rgba_int8",
         after_read("read_imagei", "if (IMAGE_IS(read_write image2d_t) && TYPE == CLK_SIGNED_INT8) c &= 255")},
        {"missing_integer_alpha_is_a_float_one", intel, "image_missing_channels_read_only_r_uint_2d",
         after_read("read_imageui", "if (ORDER == CLK_R) c.w = as_uint(1.0f)")},
        {"intensity_reads_as_luminance", intel, "image_optional_format_read_only_intensity_unorm8",
         after_read("read_imagef", "if (ORDER == CLK_INTENSITY) c.w = 1")},
        {"unorm8_writes_truncate", intel, "image_precision_write_rounding_unorm8_2d",
         before_write("write_imagef", "if (TYPE == CLK_UNORM_INT8) c = floor(c * 255) / 255")},
        {"infinity_is_written_as_zero", intel, "image_precision_write_infinity_unorm8_2d",
         before_write("write_imagef", "if (TYPE == CLK_UNORM_INT8) c = isinf(c) ? 0.0f : c"), Symptom::warning},
        {"half_writes_round_ties_away", intel, "image_precision_write_rounding_half_2d",
         before_write("write_imagef", "if (TYPE == CLK_HALF_FLOAT) c = as_float4(as_int4(c) | 1)")},
        {"uint8_writes_wrap", intel, "image_precision_write_saturation_uint8_2d",
         before_write("write_imageui", "if (TYPE == CLK_UNSIGNED_INT8) c &= 255")},
        {"int16_writes_wrap_in_3d", intel, "image_precision_write_saturation_int16_other_types",
         before_write("write_imagei",
                      "if (IMAGE_IS(write_only image3d_t) && TYPE == CLK_SIGNED_INT16) c = "
                      "convert_int4(convert_short4(c))")},
        {"bgra_is_written_as_rgba", intel, "image_write_only_2d_bgra_unorm8",
         before_write("write_imagef", "if (ORDER == CLK_BGRA) c = c.zyxw")},
        {"writes_to_3d_miss_the_last_slice", intel, "image_write_only_3d_rgba_unorm8",
         before_write("write_imagef",
                      "if (IMAGE_IS(write_only image3d_t) && ((int*)&p)[2] == 2) ((int*)&p)[2] = 1")},
        {"write_coordinates_have_11_bits", intel, "image_size_read_write_2d_max_width",
         before_write("write_imageui", "p &= 2047")},
        {"read_coordinates_have_14_bits", intel, "image_size_read_only_1dbuffer_past_16_bits",
         with_prelude("#define read_imageui(image, at) read_imageui(image, (at) & 16383)")},
        {"constant_zero_coordinate_is_skipped", intel, "image_coordinates_literal_read_write_2d_*",
         miscompiling("place = (int4)(0, 0, 0, 0);", "place = (int4)(1, 0, 0, 0);")},
        {"writes_ignore_the_execution_mask", intel, "image_coordinates_branch_read_write_2d_*",
         miscompiling("if (lane == places[i].w) {", "if (lane >= places[i].w) {")},
        {"declared_sampler_has_a_border", intel, "sampler_in_source",
         with_prelude("#undef CLK_ADDRESS_CLAMP_TO_EDGE\n#define CLK_ADDRESS_CLAMP_TO_EDGE CLK_ADDRESS_CLAMP")},
        {"writes_are_forwarded_to_reads", intel, "image_read_back_loop_2d_unorm8", forward_writes_to_reads},
        {"image_slots_wrap_at_32", intel, "image_arguments_max_read_write",
         miscompiling("write_imageui(image32,", "write_imageui(image0,")},
        {"array_size_is_the_height", intel, "image_query_size_read_write_2darray_colour",
         with_prelude("#define get_image_array_size get_image_height")},
        {"srgb_order_is_reported_as_linear", intel, "image_query_format_read_only_2d_colour",
         with_prelude("#define get_image_channel_order(image) (get_image_channel_order(image) == CLK_sRGBA ? "
                      "CLK_RGBA : get_image_channel_order(image))")},
        {"border_of_red_images_is_transparent", intel, "image_border_r_2d",
         after_read("read_imagef", "if (ORDER == CLK_R && c.x == 0) c.w = 0")},

        {"srgb_alpha_is_decoded", intel, "image_srgb_read_srgba_2d",
         after_read("read_imagef", "if (ORDER == CLK_sRGBA) c.w = powr(c.w, 2.2f)")},
        {"srgb_has_no_linear_segment", intel, "image_srgb_decode_codes_2d",
         after_read("read_imagef",
                    "if (ORDER == CLK_sRGBA && c.x < 0.003f) c.x = powr((c.x * 12.92f + 0.055f) / 1.055f, 2.4f)")},
        {"srgb_is_decoded_after_filtering", intel, "image_srgb_filter_2d",
         after_read("read_imagef", "if (ORDER == CLK_sRGBA && fabs(c.x - 0.5f) < 1e-3f) c.xyz = 0.214f")},
        {"srgb_is_encoded_with_plain_gamma", srgb_writer, "image_srgb_write_srgba_2d image_srgb_encode_rounding_2d",
         with_prelude("#define LAYER_ENCODED(c) powr(c, 1 / 2.2f)")},
        {"srgb_nan_is_encoded_as_white", srgb_writer, "image_srgb_encode_nan_2d",
         with_prelude("#define LAYER_SRGB_NAN 1")},
        {"packed_alpha_format_has_red_lowest", packer, "image_optional_format_write_only_rgba_1010102",
         with_prelude("#define LAYER_SHIFTS (uint4)(0, 10, 20, 30)")},
        {"abgr_is_stored_as_bgra", reverser, "image_optional_format_write_only_abgr_unorm8",
         with_prelude("#define LAYER_ABGR zyxw")},
        {"float_depths_are_clamped", intel, "image_depth_write_only_2d_float",
         before_write("write_imagef", "if (ORDER == CLK_DEPTH) c = clamp(c, 0.0f, 1.0f)")},
        {"depth_border_is_one", intel, "image_depth_border_2d",
         after_read("read_imagef", "if (ORDER == CLK_DEPTH) c = c == 0 ? 1 : c")},

        {"bgra_is_not_listed_for_arrays", intel, "image_formats_required",
         unlisting(CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE1D_ARRAY, {CL_BGRA, CL_UNORM_INT8})},
        {"red_half_is_not_listed_in_place", intel, "image_formats_read_write",
         unlisting(CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D, {CL_R, CL_HALF_FLOAT})},
        {"packed_alpha_is_listed_with_bgra", intel, "image_formats_packed", list_packed_alpha_as_bgra},
        {"format_list_overruns_its_room", pocl, "image_formats_short_list", ignore_room_for_formats},

        {"host_slice_pitch_is_ignored", intel, "image_host_pitches_copied_write_only_3d",
         editing_images([](NewImage& image) { image.description.image_slice_pitch = 0; })},
        {"image_on_buffer_is_a_copy", intel,
         "image_from_buffer_shares_2d image_from_buffer_query image_from_buffer_inherits_host "
         "image_from_buffer_inherits_kernel",
         editing_images(detach_from_buffer)},
        {"pitch_on_buffer_has_16_bits", intel, "image_from_buffer_layout_pitch_past_16_bits",
         editing_images([](NewImage& image) { image.description.image_row_pitch &= 0xffff; })},
        {"pitch_of_one_format_counts_pixels", intel, "image_from_buffer_format_read_only_snorm8",
         editing_images(shorten_pitch_of_one_format)},
        {"image_ignores_offset_of_sub_buffer", intel, "image_from_buffer_layout_sub_buffer",
         editing_images(forget_offset_of_sub_buffer)},
        {"pitch_alignment_is_no_power_of_two", intel, "image_from_buffer_query",
         [] { set_device_number(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 192); }},
        {"view_is_a_copy", intel, "image_from_image_shares_srgba_on_rgba_unorm8 image_from_image_query",
         editing_images(detach_from_image)},
        {"view_is_a_copy_in_the_order_of_its_parent", intel, "image_from_image_shares_srgba_on_rgba_unorm8",
         editing_images(keep_order_of_parent)},
        {"image_ignores_alloc_host_ptr_on_parent", intel, "image_invalid_flags_from_buffer",
         editing_images([](NewImage& image) { image.flags &= ~cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}; })},
        {"misaligned_pitch_is_rounded_down", intel, "image_invalid_layout_misaligned_pitch",
         editing_images(round_pitch_down)},
        {"half_aligned_pitch_is_rounded_down", aligner, "image_half_aligned_pitch",
         editing_images(round_pitch_down), Symptom::warning},
        {"image_is_cut_to_fit_its_parent", intel, "image_invalid_layout_short_buffer_2d",
         editing_images([](NewImage& image) { image.description.image_height = 1; }), Symptom::warning},
        {"sampler_is_accepted_on_read_write_image", intel, "image_reject_sampler_on_read_write",
         accepting_misuse("read_write image2d_t")},

        {"sampler_defaults_to_clamp_to_edge", intel,
         "sampler_info_empty_list sampler_list_query sampler_reads_empty_list",
         editing_samplers(default_to<CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP_TO_EDGE>)},
        {"sampler_defaults_to_unnormalised", intel, "sampler_reads_empty_list",
         editing_samplers(default_to<CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE>)},
        {"sampler_list_ends_at_filter_mode", intel, "sampler_info_two_properties",
         editing_samplers(stop_at_filter_mode)},
        {"sampler_takes_repeated_property", intel, "sampler_invalid", editing_samplers(let_last_property_win)},
        {"mirrored_sampler_only_repeats", intel, "sampler_reads_one_property", mirror_by_repeating},
    }};

}  // namespace
}  // namespace clvet::layer
