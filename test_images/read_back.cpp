// A work-item that updates its pixel many times in one launch.

#include "harness/data/format.hpp"
#include "test_images/sweep.hpp"

namespace clvet::images {
namespace {

constexpr size_t rounds = 5;

enum class Form { loop, unrolled, literal, helper };

void write_kernel(KernelSource& out, Form form, const Sweep& sweep) {
  if (!bind_use(out, {sweep.types[0], sweep.formats[0], sweep.access})) return;
  out.bind("FENCE", "atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item)");
  if (form == Form::helper) {
    out << R"(
  __attribute__((noinline)) void $store($IMAGE image, int4 place, $COLOUR colour) {
    $WRITE;
    $FENCE;
  })";
  }
  out.bind("ROUND",
           concat("{ seen[round * count + i] = $READ; const $COLOUR colour = colours[round * count + i]; ",
                  form == Form::helper ? "$store(image, place, colour);" : "$WRITE; $FENCE;", " ++round; }"));
  std::string unrolled;
  for (size_t round = 0; round < rounds; ++round) unrolled += "\n    $ROUND";
  out.bind("ROUNDS", form == Form::loop ? "while (round < rounds) $ROUND" : unrolled)
          .bind("PLACE", form == Form::literal ? "(int4)(2, 0, 0, 0)" : "places[i]")
      << R"(
  kernel void $update($PARAMETERS, uint rounds) {
    const uint i = get_global_id(0);
    if (i >= count) return;
    const int4 place = $PLACE;
    uint round = 0;
    $ROUNDS
    seen[round * count + i] = $READ;
  })";
}

/// Doubles each integer that is the largest of a narrow channel, so that the write saturates it.
Colours beyond_the_ends(const Format& format, Colours colours) {
  if (!format.type->is_integer() || format.type->bits == 32) return colours;
  const auto largest = static_cast<uint32_t>(largest_code(format.channels[0]));
  for (Colour& colour : colours) std::ranges::replace(colour, largest, 2 * largest);
  return colours;
}

/// Where the format converts, colours differ from what a read gives. That catches a compiler which forwards the
/// write to the read.
void run(Fixture& fx, Form form, const Sweep& sweep) {
  for_each_listed(fx, sweep, [&](const Use& use, const Traced<cl_mem_flags>& flags) {
    const Format& format = use.format;
    const Size size = use.type->fit({19, 2, 2});
    const Bytes before = ordinary_pixels(format, pixel_count(size), fx.rng());
    const Image image = upload_image(fx, {use.type, format, size}, flags, before);
    const Places places = form == Form::literal ? Places{2} : scattered_places(size, fx.rng());
    const size_t count = places.size();

    const Bytes updates = ordinary_pixels(format, rounds * count, fx.rng());
    const Colours colours = beyond_the_ends(format, colours_near(format, updates, fx.rng()));
    std::vector<ColourLimits> limits = limits_of_reads(fx, format, before, places);
    for (const ColourLimits& each : limits_of_reads(fx, format, updates, every_place({rounds * count, 1, 1})))
      limits.push_back(each);

    const Kernel kernel = fx.kernel("update");
    const Buffer seen = fx.poisoned(colour_type(format), limits.size());
    const Buffer coordinates = upload_places(fx, size, places);
    fx.launch(kernel, covering(fx, kernel, count), image.memory, coordinates, upload_colours(fx, format, colours),
              seen, count, rounds);
    expect_colours(fx, format, seen, limits, [&](size_t index) {
      return formatted("item {} after {}", index % count, counted(index / count, "write"));
    });
    expect_stored(fx, image, before, places, {colours.end() - static_cast<ptrdiff_t>(count), colours.end()});
  });
}

/// The loop has each channel type in 2-D. The other forms and image types have one for each colour type.
Axis<Form, Sweep> cases() {
  const std::vector<Choice<Form>> forms{
      {"loop", Form::loop}, {"unrolled", Form::unrolled}, {"literal", Form::literal}, {"helper", Form::helper}};
  Axis<Form, Sweep> axis;
  for (const Choice<Form>& form : forms) {
    for (const ImageType& type : image_types()) {
      const bool is_2d = type.is(CL_MEM_OBJECT_IMAGE2D);
      const auto add = [&](const std::string& name, const Formats& formats, Tier tier) {
        axis = std::move(axis) +
               separate_concerns(choices<Form>({form})) *
                   Axis<Sweep>{point_of(type.id + '_' + name, {Access::read_write, {&type}, formats}, tier)};
      };
      for (const ChannelType& channel : channel_types()) {
        const bool is_unorm8 = channel.code.value == CL_UNORM_INT8;
        const bool is_sample =
            is_unorm8 || channel.code.value == CL_SIGNED_INT16 || channel.code.value == CL_UNSIGNED_INT32;
        if (!is_sample && !(is_2d && form.value == Form::loop)) continue;
        const Formats formats = formats_where([&](const Format& format) {
          return format.type == &channel && !format.is_depth() && !format.order->is_srgb();
        });
        const bool is_default = is_2d || (is_unorm8 && form.value == Form::unrolled);
        add(channel.id, formats, is_default ? quick_if(is_2d && is_unorm8) : Tier::deep);
      }
      if (type.is_2d() && form.value == Form::unrolled)
        add("depth", formats_where(std::mem_fn(&Format::is_depth)), Tier::standard);
    }
  }
  return with_unoptimised_sample(axis);
}

const Test read_back{{.name = "image_read_back",
                      .summary = "After each image fence, a work-item reads its last write as the format holds it.",
                      .rules = {"image.read-back"}},
                     cases(),
                     write_kernel,
                     run};

}  // namespace
}  // namespace clvet::images
