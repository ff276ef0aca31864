#include "test_images/sweep.hpp"

#include "harness/data/format.hpp"
#include "test_images/features.hpp"

namespace clvet::images {
namespace {

constexpr const char* srgb_writes = "cl_khr_srgb_image_writes";

bool is_defined(const Device& device, const Use& use) {
  const bool writes_srgb = use.format.order->is_srgb() && use.access != Access::read_only;
  return has_kernel_type(device, *use.type, use.access, use.format.is_depth()) &&
         (!writes_srgb || device.extensions.contains(srgb_writes));
}

void run_sweep(Fixture& fx, const Sweep& sweep, bool with_read_write_flag, const SweepBody& body) {
  std::vector<std::pair<Traced<cl_mem_flags>, Traced<cl_mem_flags>>> listing_and_creation{
      {listing_flag(sweep.access), creation_flag(sweep.access)}};
  if (with_read_write_flag && sweep.access != Access::read_write)
    listing_and_creation.emplace_back(NAMED(CL_MEM_READ_WRITE), NAMED(CL_MEM_READ_WRITE));
  bool is_any_listed = false;
  for (const ImageType* type : sweep.types) {
    for (const auto& flags : listing_and_creation) {
      const FormatList listed = listed_formats(fx, *type, flags.first);
      for (const Format& format : sweep.formats) {
        if (!listed.has(format) || !is_defined(fx.device(), {type, format, sweep.access})) continue;
        is_any_listed = true;
        fx.subcase(formatted("{} {} {}", type->id, format.id(), flags.second.text), [&] {
          body({type, as_stored(fx, *type, flags.second, format), sweep.access}, flags.second);
        });
      }
    }
  }
  if (!is_any_listed) Fixture::skip(unlisted_format);
}

}  // namespace

ImageTypes every_image_type() {
  ImageTypes types;
  for (const ImageType& type : image_types()) types.push_back(&type);
  return types;
}

ImageTypes types_but_2d() {
  ImageTypes types = every_image_type();
  std::erase(types, &image_2d());
  return types;
}

Features needs_of(const Sweep& sweep) {
  const bool writes = sweep.access != Access::read_only;
  const auto all_are = [&](const auto& holds) { return std::ranges::all_of(sweep.formats, holds); };
  Features needs{Feature::images, Feature::opencl_1_2};
  if (sweep.access == Access::read_write) needs.insert(Feature::read_write_images);
  if (writes && sweep.types == ImageTypes{&image_type(CL_MEM_OBJECT_IMAGE3D)}) needs.insert(image_3d_writes);
  if (all_are([](const Format& format) { return format.is_depth(); })) needs.insert(depth_images);
  if (writes && all_are([](const Format& format) { return format.order->is_srgb(); }))
    needs.insert(needs_extension(srgb_writes));
  return needs;
}

Point<Sweep> point_of(const std::string& name, const Sweep& sweep, Tier tier) {
  return concern_of("", name, sweep, tier);
}

Point<Sweep> concern_of(const std::string& concern, const std::string& name, const Sweep& sweep, Tier tier) {
  return {{.suffix = name, .needs = needs_of(sweep), .tier = tier, .concern = concern}, {sweep}};
}

std::string_view rule_of(const Use& use, std::string_view otherwise) {
  const bool writes = use.access != Access::read_only;
  if (use.format.order->is_srgb()) return writes ? "image.srgb-write" : "image.srgb-read";
  if (use.format.is_depth()) return "image.depth";
  if (use.access == Access::read_write) return "image.read-write";
  return writes && use.type->is(CL_MEM_OBJECT_IMAGE3D) ? "image.write-3d" : otherwise;
}

void write_sweep_kernels(KernelSource& out, const Sweep& sweep) {
  for (const ImageType* type : sweep.types) {
    for (const Format& format : sweep.formats) write_shared_kernel(out, {type, format, sweep.access});
  }
}

void for_each_listed(Fixture& fx, const Sweep& sweep, const SweepBody& body) { run_sweep(fx, sweep, false, body); }

void for_each_listed_and_flag(Fixture& fx, const Sweep& sweep, const SweepBody& body) {
  run_sweep(fx, sweep, true, body);
}

}  // namespace clvet::images
