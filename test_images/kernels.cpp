#include "test_images/kernels.hpp"

#include "harness/data/format.hpp"
#include "test_images/conversions.hpp"

namespace clvet::images {
namespace {

std::string function_suffix(const Format& format) {
  const Number number = colour_number(format);
  return number == Number::floating ? "f" : number == Number::signed_integer ? "i" : "ui";
}

std::string coordinates(const ImageType& type) {
  return type.dimensions() == 1 ? "place.x" : type.dimensions() == 2 ? "place.xy" : "place";
}

std::string spelling(const Use& use) { return use.type->spelling + (use.format.is_depth() ? "_depth" : ""); }

/// A depth is given the other components of a CL_R image, so that one model serves both.
std::string read_call(const Use& use, const std::string& sampler) {
  const std::string call =
      concat("read_image", function_suffix(use.format), "(image, ", sampler, coordinates(*use.type), ')');
  return use.format.is_depth() ? concat("(float4)(", call, ", 0.0f, 0.0f, 1.0f)") : call;
}

std::string shared_name(const Use& use, Addressing addressing) {
  return concat(use.access, '_', spelling(use), '_', function_suffix(use.format),
                addressing == Addressing::samplerless       ? ""
                : addressing == Addressing::integer_sampler ? "_integer_sampler"
                                                            : "_float_sampler");
}

void enable(KernelSource& out, const std::string& extension) {
  if (out.device().extensions.contains(extension)) out << "\n#pragma OPENCL EXTENSION " + extension + " : enable\n";
}

}  // namespace

Type colour_type(const Format& format) {
  const Number number = colour_number(format);
  return type_named(number == Number::floating ? "float4" : number == Number::signed_integer ? "int4" : "uint4");
}

bool bind_use(KernelSource& out, const Use& use) {
  if (!has_kernel_type(out.device(), *use.type, use.access, use.format.is_depth())) {
    out << concat("\n// The device has no ", use.access, ' ', spelling(use), "_t.\n");
    return false;
  }
  const bool reads = use.access != Access::write_only;
  const bool writes = use.access != Access::read_only;
  if (use.format.is_depth()) enable(out, "cl_khr_depth_images");
  if (writes && use.type->is(CL_MEM_OBJECT_IMAGE3D)) enable(out, "cl_khr_3d_image_writes");
  out.bind("IMAGE", concat(use.access, ' ', spelling(use), "_t"))
      .bind("COLOUR", colour_type(use.format))
      .bind("PARAMETERS",
            "$IMAGE image, global const int4* places, global const $COLOUR* colours, global $COLOUR* seen, uint "
            "count")
      .bind("READ", read_call(use, ""))
      .bind("WRITE", concat("write_image", function_suffix(use.format), "(image, ", coordinates(*use.type),
                            use.format.is_depth() ? ", colour.x)" : ", colour)"))
      .bind("STEP", concat(reads ? "seen[i] = $READ;" : "", reads && writes ? " " : "",
                           writes ? "const $COLOUR colour = colours[i]; $WRITE;" : ""));
  return true;
}

void write_shared_kernel(KernelSource& out, const Use& use, Addressing addressing) {
  const std::string name = shared_name(use, addressing);
  if (out.text().find("HAS_" + name + '\n') != std::string::npos || !bind_use(out, use)) return;
  out.bind("NAME", name).bind("PLACE", "int4 place = places[i]");
  if (addressing != Addressing::samplerless) {
    out.bind("PARAMETERS",
             "$IMAGE image, sampler_t sampler, global const float4* positions, global $COLOUR* seen, uint count")
        .bind("PLACE", addressing == Addressing::float_sampler ? "float4 place = positions[i]"
                                                               : "int4 place = convert_int4_rtn(positions[i])")
        .bind("STEP", concat("seen[i] = ", read_call(use, "sampler, "), ';'));
  }
  out << R"(
  #ifndef HAS_$NAME
  #define HAS_$NAME
  kernel void $NAME($PARAMETERS) {
    const uint i = get_global_id(0);
    if (i >= count) return;
    const $PLACE;
    $STEP
  }
  #endif
  )";
}

Kernel shared_kernel(const Fixture& fx, const Use& use, Addressing addressing) {
  return fx.calls().create(api::clCreateKernel, fx.program(), fx.calls().string(shared_name(use, addressing)));
}

Range covering(const Fixture& fx, const Kernel& kernel, size_t count) {
  const Extent group = fx.limits(kernel).largest({32});
  return {{round_up(count, group[0])}, group};
}

}  // namespace clvet::images
