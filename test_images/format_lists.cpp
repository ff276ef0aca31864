// What clGetSupportedImageFormats must list.

#include "harness/data/format.hpp"
#include "test_images/features.hpp"
#include "test_images/sweep.hpp"

namespace clvet::images {
namespace {

constexpr const char* count_in_c = R"(
static int times_listed(const cl_image_format* list, cl_uint count, cl_channel_order order, cl_channel_type type) {
  int times = 0;
  while (count--) times += list[count].image_channel_order == order && list[count].image_channel_data_type == type;
  return times;
}
)";

Traced<int> is_listed(const Fixture& fx, const FormatList& list, const ChannelOrder& order,
                      const ChannelType& type) {
  fx.calls().journal().define(count_in_c);
  return {list.has({&order, &type}), formatted("!!times_listed({}, {}, {}, {})", list.entries.text, list.count.text,
                                               order.code.text, type.code.text)};
}

void expect_listed(Fixture& fx, const FormatList& list, const ChannelOrder& order, const ChannelType& type,
                   bool wanted) {
  fx.expect_value(formatted("whether {} with {} is listed", order.code.text, type.code.text),
                  is_listed(fx, list, order, type), wanted);
}

bool is_required(const Device& device, const Use& use) {
  const Format& format = use.format;
  const cl_channel_order order = format.order->code.value;
  const bool is_plain = !format.type->is_packed() && format.type->encoding != Encoding::snorm;
  if (use.access == Access::read_write) {
    return !device.embedded_profile && (order == CL_R || order == CL_RGBA) && is_plain &&
           format.type->code.value != CL_UNORM_INT16;
  }
  if (device.embedded_profile) return order == CL_RGBA && is_plain;
  if (format.is_depth()) return has_kernel_type(device, *use.type, use.access, true);
  if (!has_core_of_2(device)) return (order == CL_RGBA && is_plain) || format.is(CL_BGRA, CL_UNORM_INT8);
  return format.is_core() ||
         (order == CL_sRGBA && use.access == Access::read_only && !use.type->is(CL_MEM_OBJECT_IMAGE1D_BUFFER));
}

void check_required(Fixture& fx, const Sweep& sweep) {
  const Device& device = fx.device();
  const ImageType& type = *sweep.types[0];
  Formats required = sweep.formats;
  std::erase_if(required, [&](const Format& format) {
    return !is_required(device, {&type, format, sweep.access});
  });
  if (device.is_custom() || required.empty() || !has_kernel_type(device, type, sweep.access, false))
    Fixture::skip("needs a version and a profile that require these image formats");
  const FormatList list = listed_formats(fx, type, listing_flag(sweep.access));
  for (const Format& format : required)
    fx.subcase(format.id(), [&] { expect_listed(fx, list, *format.order, *format.type, true); });
}

Axis<Sweep> lists(const std::vector<Access>& accesses) {
  Axis<Sweep> axis;
  for (const Access access : accesses) {
    for (const ImageType& type : image_types()) {
      const std::string name = accesses.size() == 1 ? type.id : concat(access, '_', type.id);
      Point<Sweep>& point = axis.emplace_back(point_of(name, {access, {&type}, all_formats()}, Tier::quick));
      // OpenCL 1.1 has these two types, and the query.
      if (type.is(CL_MEM_OBJECT_IMAGE2D) || type.is(CL_MEM_OBJECT_IMAGE3D))
        point.traits.needs.erase(Feature::opencl_1_2);
    }
  }
  return axis;
}

const Test required_formats{{.name = "image_formats_required",
                             .summary = "The formats that the device's version and profile require are listed.",
                             .rules = {"image.required-formats"}},
                            lists({Access::read_only, Access::write_only}),
                            no_kernel,
                            check_required};

const Test read_write{{.name = "image_formats_read_write",
                       .summary = "The formats required for read-write images are listed.",
                       .rules = {"image.read-write-formats"}},
                      lists({Access::read_write}),
                      no_kernel,
                      check_required};

/// Also notes the formats that no case can try.
void check_pairs(Fixture& fx) {
  std::set<std::string> unmodelled;
  std::vector<FormatList> all_lists;
  for (const ImageType& type : image_types()) {
    for (const Access access : every_access) {
      if (access == Access::read_write && !fx.device().has(Feature::read_write_images)) continue;
      for (const cl_image_format& entry :
           all_lists.emplace_back(listed_formats(fx, type, listing_flag(access))).all()) {
        if (!find_format(entry.image_channel_order, entry.image_channel_data_type))
          unmodelled.insert(formatted("{:#x}/{:#x}", entry.image_channel_order, entry.image_channel_data_type));
      }
    }
  }
  if (!unmodelled.empty()) fx.note("formats that clvet cannot model (order/type)", join(unmodelled, " "));
  for (const FormatList& list : all_lists) {
    for (const ChannelType& type : channel_types()) {
      for (const ChannelOrder& order : channel_orders()) {
        if (type.is_packed() && !find_format(order.code.value, type.code.value))
          expect_listed(fx, list, order, type, false);
      }
    }
  }
}

const Test pairs{{.name = "image_formats_packed",
                  .summary = "A packed channel type is listed only with the orders that it allows.",
                  .rules = {"image.optional-formats"},
                  .needs = {Feature::images, Feature::opencl_1_2}},
                 once(),
                 no_kernel,
                 check_pairs};

/// The list has no promised order, so only its length and its end are checked.
void check_short_list(Fixture& fx) {
  Calls& calls = fx.calls();
  const Traced<cl_mem_flags> flags = NAMED(CL_MEM_READ_ONLY);
  const FormatList whole = listed_formats(fx, image_2d(), flags);
  const HostView room = fx.landing(type_named("uint2"), whole.count.value + 1);
  const Traced<cl_uint*> count = calls.variable<cl_uint>("count");
  calls.call(
      api::clGetSupportedImageFormats, fx.context(), flags, image_2d().code, 1,
      Traced(reinterpret_cast<cl_image_format*>(room.address.value), "(cl_image_format*)" + room.address.text),
      count);
  fx.expect_equal("the entries past num_entries", room.slice(1, whole.count.value), {room.type, whole.count.value});
  fx.expect_value("num_image_formats", read(count), whole.count);
}

const Test short_list{{.name = "image_formats_short_list",
                       .summary = "With room for one format, the query writes no more and still counts them all.",
                       .rules = {"image.required-formats"},
                       .needs = {Feature::images}},
                      once(),
                      no_kernel,
                      check_short_list};

}  // namespace
}  // namespace clvet::images
