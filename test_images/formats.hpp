#pragma once

// Image formats as data: where each channel lies in a pixel, and how it is encoded.

#include <optional>
#include <string>
#include <vector>

#include "harness/cl/api.hpp"
#include "harness/cl/traced.hpp"

namespace clvet::images {

enum class Encoding { unorm, snorm, srgb, signed_integer, unsigned_integer, floating };

struct Channel {
  /// 'r', 'g', 'b' or 'a'; 'l' for luminance, 'i' for intensity, 'd' for depth, and 'x' for bits that are ignored.
  char name;
  size_t first_bit;
  size_t bits;
  Encoding encoding = Encoding::unorm;
};

struct ChannelOrder {
  Traced<cl_channel_order> code;
  /// As in the name of a case.
  std::string id;
  /// The names of the channels, from the lowest address up.
  std::string channels;

  bool is_srgb() const { return id.starts_with('s'); }
};

struct ChannelType {
  Traced<cl_channel_type> code;
  std::string id;
  Encoding encoding;
  /// Of one channel, or of the whole pixel if the type is packed.
  size_t bits;
  /// A packed type places the channels itself, and goes only with some orders.
  std::vector<Channel> packed_channels{};
  std::vector<cl_channel_order> packed_orders{};

  bool is_packed() const { return !packed_channels.empty(); }
  bool is_integer() const { return encoding == Encoding::signed_integer || encoding == Encoding::unsigned_integer; }
};

struct Format {
  const ChannelOrder* order;
  const ChannelType* type;
  std::vector<Channel> channels;

  /// "rgba_unorm8".
  std::string id() const { return order->id + '_' + type->id; }
  size_t pixel_bytes() const;
  bool is(cl_channel_order order_code, cl_channel_type type_code) const {
    return order->code.value == order_code && type->code.value == type_code;
  }
  bool is_depth() const { return order->code.value == CL_DEPTH; }
  /// Whether OpenCL 2.x requires it for reading and writing images of every type.
  bool is_core() const;
};

using Formats = std::vector<Format>;

const std::vector<ChannelOrder>& channel_orders();
const std::vector<ChannelType>& channel_types();

/// Every pair of an order and a type to which the specification gives a meaning.
const Formats& all_formats();
/// One of those, or nothing for a vendor's format or a meaningless pair.
std::optional<Format> find_format(cl_channel_order order, cl_channel_type type);
inline Format format_of(cl_channel_order order, cl_channel_type type) { return find_format(order, type).value(); }

template <class Predicate>
Formats formats_where(const Predicate& holds) {
  Formats chosen;
  for (const Format& format : all_formats()) {
    if (holds(format)) chosen.push_back(format);
  }
  return chosen;
}

}  // namespace clvet::images
