// The ways in which a kernel comes by its coordinates and its image. Compilers have a path for each.

#include "test_images/sweep.hpp"

namespace clvet::images {
namespace {

/// Wide enough for two whole vectors of 16 work-items and a remainder.
constexpr Size grid{37, 4, 3};

enum class Form { global_id, literal, loop, helper, branch };

Places literal_places(const Size& size) { return {pixel_count(size) - 1, 0, 1, pixel_count(size) / 2 + 2}; }

std::string literal_steps(const Size& size) {
  std::string steps;
  for (size_t i = 0; const size_t pixel : literal_places(size)) {
    steps += concat("\n    { const uint i = ", i++, "; const int4 place = (int4)(",
                    join(coordinates_of(pixel, size), ", "), ", 0); $STEP }");
  }
  return steps;
}

void write_kernel(KernelSource& out, Form form, const Sweep& sweep) {
  if (!bind_use(out, {sweep.types[0], sweep.formats[0], sweep.access})) return;
  switch (form) {
    case Form::global_id:
      out << R"(
  kernel void $visit($PARAMETERS) {
    const int4 place = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    const uint i = (place.z * get_global_size(1) + place.y) * get_global_size(0) + place.x;
    $STEP
  })";
      break;
    case Form::literal:
      out.bind("STEPS", literal_steps(sweep.types[0]->fit(grid))) << R"(
  kernel void $visit($PARAMETERS) {$STEPS
  })";
      break;
    case Form::loop:
      out << R"(
  kernel void $visit($PARAMETERS) {
    for (uint i = get_global_id(0); i < count; i += get_global_size(0)) {
      const int4 place = places[i];
      $STEP
    }
  })";
      break;
    case Form::helper:
      out << R"(
  __attribute__((noinline)) void $visit_one($IMAGE image, int4 place, global const $COLOUR* colours, global $COLOUR* seen, uint i) {
    $STEP
  }
  kernel void $visit($PARAMETERS) {
    const uint i = get_global_id(0);
    if (i < count) $visit_one(image, places[i], colours, seen, i);
  })";
      break;
    case Form::branch:
      out << R"(
  kernel void $visit($PARAMETERS) {
    const uint i = get_global_id(0) / 3;
    if (i >= count) return;
    // One of three neighbours takes the step. The others hold the coordinates of other pixels.
    const uint lane = get_global_id(0) % 3;
    const int4 place = lane == places[i].w ? places[i] : (int4)(lane, 0, 0, 0);
    if (lane == places[i].w) {
      $STEP
    }
  })";
      break;
  }
}

void run(Fixture& fx, Form form, const Sweep& sweep) {
  for_each_listed(fx, sweep, [&](const Use& use, const Traced<cl_mem_flags>& flags) {
    fx.checking(rule_of(use, "image.coordinates"));
    const Size size = use.type->fit(grid);
    const Bytes pixels = ordinary_pixels(use.format, pixel_count(size), fx.rng());
    const Image image = upload_image(fx, {use.type, use.format, size}, flags, pixels);
    const Places places = form == Form::global_id ? every_place(size)
                          : form == Form::literal ? literal_places(size)
                                                  : scattered_places(size, fx.rng());
    const Visit visit = ordinary_visit(fx, use.format, use.access, places);
    const Kernel kernel = fx.kernel("visit");
    const Range range = form == Form::global_id ? Range{{size.begin(), size.end()}}
                        : form == Form::literal ? Range{{1}}
                        : form == Form::loop    ? covering(fx, kernel, 1)
                                             : covering(fx, kernel, places.size() * (form == Form::branch ? 3 : 1));
    launch_visit(fx, kernel, range, image, pixels, visit);
    expect_stored(fx, image, pixels, visit.places, visit.colours);
  });
}

/// A kernel serves the formats of one colour type. By default a form has each colour type with some image type.
Axis<Form, Sweep> forms() {
  const std::vector<Choice<Form>> all{{"global_id", Form::global_id},
                                      {"literal", Form::literal},
                                      {"loop", Form::loop},
                                      {"helper", Form::helper},
                                      {"branch", Form::branch}};
  const std::vector<std::pair<std::string, Formats>> colours{
      {"float", {format_of(CL_RGBA, CL_UNORM_INT8), format_of(CL_RGBA, CL_FLOAT), format_of(CL_R, CL_FLOAT)}},
      {"int", {format_of(CL_RGBA, CL_SIGNED_INT16), format_of(CL_R, CL_SIGNED_INT32)}},
      {"uint",
       {format_of(CL_RGBA, CL_UNSIGNED_INT8), format_of(CL_RGBA, CL_UNSIGNED_INT32),
        format_of(CL_R, CL_UNSIGNED_INT8)}}};
  Axis<Form, Sweep> axis;
  for (const Choice<Form>& form : all) {
    for (const Access access : every_access) {
      size_t turn = static_cast<size_t>(form.value) + static_cast<size_t>(access);
      for (const ImageType& type : image_types()) {
        const bool is_2d = type.is(CL_MEM_OBJECT_IMAGE2D);
        const bool is_main = form.value == Form::global_id || form.value == Form::literal;
        const bool is_new = is_2d || (type.is(CL_MEM_OBJECT_IMAGE3D) && access != Access::read_only);
        const std::string& chosen = colours[turn++ % colours.size()].first;
        for (const auto& [colour, formats] : colours) {
          const bool is_default =
              (colour == chosen && (is_main || is_new)) || (is_2d && form.value == Form::global_id);
          const bool is_quick = is_2d && access == Access::read_write && colour == chosen;
          axis = std::move(axis) +
                 separate_concerns(choices<Form>({form})) *
                     Axis<Sweep>{point_of(concat(access, '_', type.id, '_', colour), {access, {&type}, formats},
                                          is_default ? quick_if(is_quick) : Tier::deep)};
        }
      }
    }
  }
  return with_unoptimised_sample(axis);
}

const Test coordinates{
    {.name = "image_coordinates",
     .summary = "Coordinates may be literals or ids, and be used in loops, branches and helpers.",
     .rules = {"image.coordinates", "image.read-write", "image.write-3d"}},
    forms(),
    write_kernel,
    run};

}  // namespace
}  // namespace clvet::images
