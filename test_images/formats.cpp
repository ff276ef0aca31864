#include "test_images/formats.hpp"

#include <algorithm>

namespace clvet::images {
namespace {

bool go_together(const ChannelOrder& order, const ChannelType& type) {
  const cl_channel_type code = type.code.value;
  if (type.is_packed()) return std::ranges::count(type.packed_orders, order.code.value) != 0;
  if (order.is_srgb()) return code == CL_UNORM_INT8;
  return order.code.value != CL_DEPTH || code == CL_UNORM_INT16 || code == CL_FLOAT;
}

std::vector<Channel> channels_of(const ChannelOrder& order, const ChannelType& type) {
  if (type.is_packed()) return type.packed_channels;
  std::vector<Channel> channels;
  for (const char name : order.channels) {
    const bool is_encoded = order.is_srgb() && name != 'a';
    channels.push_back({name, channels.size() * type.bits, type.bits, is_encoded ? Encoding::srgb : type.encoding});
  }
  return channels;
}

}  // namespace

size_t Format::pixel_bytes() const { return (type->is_packed() ? 1 : channels.size()) * type->bits / 8; }

bool Format::is_core() const {
  const cl_channel_order code = order->code.value;
  return (!type->is_packed() && (code == CL_R || code == CL_RG || code == CL_RGBA)) || is(CL_BGRA, CL_UNORM_INT8);
}

const std::vector<ChannelOrder>& channel_orders() {
  static const std::vector<ChannelOrder> orders{{NAMED(CL_R), "r", "r"},
                                                {NAMED(CL_RG), "rg", "rg"},
                                                {NAMED(CL_RGBA), "rgba", "rgba"},
                                                {NAMED(CL_BGRA), "bgra", "bgra"},
                                                {NAMED(CL_ARGB), "argb", "argb"},
                                                {NAMED(CL_ABGR), "abgr", "abgr"},
                                                {NAMED(CL_A), "a", "a"},
                                                {NAMED(CL_RA), "ra", "ra"},
                                                {NAMED(CL_RGB), "rgb", "rgb"},
                                                {NAMED(CL_Rx), "rx", "rx"},
                                                {NAMED(CL_RGx), "rgx", "rgx"},
                                                {NAMED(CL_RGBx), "rgbx", "rgbx"},
                                                {NAMED(CL_LUMINANCE), "luminance", "l"},
                                                {NAMED(CL_INTENSITY), "intensity", "i"},
                                                {NAMED(CL_DEPTH), "depth", "d"},
                                                {NAMED(CL_sRGBA), "srgba", "rgba"},
                                                {NAMED(CL_sBGRA), "sbgra", "bgra"},
                                                {NAMED(CL_sRGB), "srgb", "rgb"},
                                                {NAMED(CL_sRGBx), "srgbx", "rgbx"}};
  return orders;
}

const std::vector<ChannelType>& channel_types() {
  using enum Encoding;
  static const std::vector<ChannelType> types{
      {NAMED(CL_UNORM_INT8), "unorm8", unorm, 8},
      {NAMED(CL_UNORM_INT16), "unorm16", unorm, 16},
      {NAMED(CL_SNORM_INT8), "snorm8", snorm, 8},
      {NAMED(CL_SNORM_INT16), "snorm16", snorm, 16},
      {NAMED(CL_HALF_FLOAT), "half", floating, 16},
      {NAMED(CL_FLOAT), "float", floating, 32},
      {NAMED(CL_SIGNED_INT8), "int8", signed_integer, 8},
      {NAMED(CL_SIGNED_INT16), "int16", signed_integer, 16},
      {NAMED(CL_SIGNED_INT32), "int32", signed_integer, 32},
      {NAMED(CL_UNSIGNED_INT8), "uint8", unsigned_integer, 8},
      {NAMED(CL_UNSIGNED_INT16), "uint16", unsigned_integer, 16},
      {NAMED(CL_UNSIGNED_INT32), "uint32", unsigned_integer, 32},
      {NAMED(CL_UNORM_SHORT_565), "565", unorm, 16, {{'r', 11, 5}, {'g', 5, 6}, {'b', 0, 5}}, {CL_RGB, CL_RGBx}},
      {NAMED(CL_UNORM_SHORT_555),
       "555",
       unorm,
       16,
       {{'r', 10, 5}, {'g', 5, 5}, {'b', 0, 5}, {'x', 15, 1}},
       {CL_RGB, CL_RGBx}},
      {NAMED(CL_UNORM_INT_101010),
       "101010",
       unorm,
       32,
       {{'r', 20, 10}, {'g', 10, 10}, {'b', 0, 10}, {'x', 30, 2}},
       {CL_RGB, CL_RGBx}},
      {NAMED(CL_UNORM_INT_101010_2),
       "1010102",
       unorm,
       32,
       {{'r', 22, 10}, {'g', 12, 10}, {'b', 2, 10}, {'a', 0, 2}},
       {CL_RGBA}}};
  return types;
}

const Formats& all_formats() {
  static const Formats formats = [] {
    Formats all;
    for (const ChannelOrder& order : channel_orders()) {
      for (const ChannelType& type : channel_types()) {
        if (go_together(order, type)) all.push_back({&order, &type, channels_of(order, type)});
      }
    }
    return all;
  }();
  return formats;
}

std::optional<Format> find_format(cl_channel_order order, cl_channel_type type) {
  for (const Format& format : all_formats()) {
    if (format.is(order, type)) return format;
  }
  return {};
}

}  // namespace clvet::images
