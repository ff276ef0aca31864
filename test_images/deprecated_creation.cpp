// Images made by the calls that OpenCL 1.2 deprecated.

#include "harness/clvet.hpp"
#include "harness/suite/stores.hpp"

namespace clvet::images {
namespace {

const Rules rules{{"image.deprecated-creation", Strength::stated, "API: Creating Image Objects",
                   "clCreateImage2D and clCreateImage3D still make the image asked for, although deprecated."}};

void create(Fixture& fx, const Storage* storage, bool is_padded, const Traced<cl_mem_flags>& flags) {
  const Extent& size = storage->size;
  const bool is_3d = storage->is(CL_MEM_OBJECT_IMAGE3D);
  if (is_3d && fx.device().embedded_profile &&
      fx.device_info<size_t>(NAMED(CL_DEVICE_IMAGE3D_MAX_DEPTH)).value == 0)
    Fixture::skip("needs 3-D images");
  const size_t row_pitch = size[0] + (is_padded ? 3 : 0);
  const size_t slice_pitch = row_pitch * (size[1] + (is_padded ? 2 : 0));
  const HostArray host = fx.rng().words(slice_pitch * size[2]);
  HostArray expected(host.type(), 0);
  for (size_t row = 0; row < size[1] * size[2]; ++row)
    expected.append(host.slice(row / size[1] * slice_pitch + row % size[1] * row_pitch, size[0]));

  static constexpr cl_image_format word_format{CL_RGBA, CL_UNSIGNED_INT8};
  const Traced format(&word_format, "&(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}");
  const size_t pitch_unit = is_padded ? sizeof(cl_uint) : 0;
  const Address pixels = fx.staged(host).address;
  const Memory image = is_3d
                           ? fx.calls().create(api::clCreateImage3D, fx.context(), flags, format, size[0], size[1],
                                               size[2], row_pitch * pitch_unit, slice_pitch * pitch_unit, pixels)
                           : fx.calls().create(api::clCreateImage2D, fx.context(), flags, format, size[0], size[1],
                                               row_pitch * pitch_unit, pixels);
  fx.expect_info(api::clGetMemObjectInfo, image, NAMED(CL_MEM_TYPE), storage->type);
  fx.expect_info(api::clGetMemObjectInfo, image, NAMED(CL_MEM_FLAGS), flags);
  fx.expect_info<size_t>(api::clGetImageInfo, image, NAMED(CL_IMAGE_WIDTH), size[0]);
  fx.expect_info<size_t>(api::clGetImageInfo, image, NAMED(CL_IMAGE_HEIGHT), size[1]);
  fx.expect_info<size_t>(api::clGetImageInfo, image, NAMED(CL_IMAGE_DEPTH), is_3d ? size[2] : 0);
  fx.expect_equal("the image", download(fx, {storage, size, image}), expected);
}

const Test creation{
    {.name = "image_deprecated_creation",
     .summary =
         "The calls of OpenCL 1.1 make images of the right size, flags and pixels on a device of any version.",
     .rules = {"image.deprecated-creation"},
     .needs = {Feature::images}},
    choices<const Storage*>({{"2d", &storage_named("image2d")}, {"3d", &storage_named("image3d")}}) *
        separate_concerns(choices<bool>({{"packed", false, {}, Tier::standard}, {"padded", true}})) *
        choices<Traced<cl_mem_flags>>(
            {{"copied", NAMED(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR)},
             {"host_pointer", NAMED(CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR), {}, Tier::standard}}),
    no_kernel,
    create};

}  // namespace
}  // namespace clvet::images
