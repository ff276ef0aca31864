#include "harness/files/images.hpp"

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/files/constants.hpp"

namespace clvet::internal {
namespace {

Traced<cl_uint> constant(const Argument& argument, size_t which) {
  return {constant_named(argument.constants.at(which)).value, argument.constants[which]};
}

}  // namespace

Memory new_image(Fixture& fx, const Argument& image, const HostArray& contents,
                 const Traced<cl_mem_flags>& access) {
  Calls& calls = fx.calls();
  const cl_image_format format{constant(image, 0).value, constant(image, 1).value};
  const size_t height = image.count / image.image_width;
  if (image.image_width > fx.device_info<size_t>(NAMED(CL_DEVICE_IMAGE2D_MAX_WIDTH)).value ||
      height > fx.device_info<size_t>(NAMED(CL_DEVICE_IMAGE2D_MAX_HEIGHT)).value)
    Fixture::skip("needs a larger image than the device allows");

  std::vector<cl_image_format> offered(1024);
  SideCalls(fx.device().version)
      .call(api::clGetSupportedImageFormats, fx.context(), access, NAMED(CL_MEM_OBJECT_IMAGE2D), offered.size(),
            Traced(offered.data(), "formats"), nullptr);
  if (std::ranges::none_of(offered, [&](const cl_image_format& each) {
        return each.image_channel_order == format.image_channel_order &&
               each.image_channel_data_type == format.image_channel_data_type;
      }))
    Fixture::skip(formatted("needs the image format {}", join(image.constants, ", ")));

  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE2D;
  description.image_width = image.image_width;
  description.image_height = height;
  return calls.create(
      api::clCreateImage, fx.context(),
      Traced<cl_mem_flags>(access.value | CL_MEM_COPY_HOST_PTR, access.text + " | CL_MEM_COPY_HOST_PTR"),
      Traced(&format, formatted("&(cl_image_format){{{}}}", join(image.constants, ", "))),
      Traced(&description,
             formatted("&(cl_image_desc){{CL_MEM_OBJECT_IMAGE2D, {}, {}}}", image.image_width, height)),
      fx.staged(contents).address);
}

HostView download_image(Fixture& fx, const Argument& image, const Memory& memory) {
  const HostView view = fx.landing(type_named("uchar"), image.bytes());
  Calls& calls = fx.calls();
  calls.call(api::clEnqueueReadImage, fx.queue(), memory, NAMED(CL_TRUE), calls.sizes({0, 0, 0}),
             calls.sizes({image.image_width, image.count / image.image_width, 1}), 0, 0, view.address, 0, nullptr,
             nullptr);
  return view;
}

Traced<cl_sampler> new_sampler(Fixture& fx, const Argument& sampler) {
  return fx.calls().create(api::clCreateSampler, fx.context(), constant(sampler, 0), constant(sampler, 1),
                           constant(sampler, 2));
}

}  // namespace clvet::internal
