#pragma once

// A sweep is the image types and formats that one case tries, each as a subcase if the device lists it.

#include "harness/clvet.hpp"
#include "test_images/pixel_checks.hpp"

namespace clvet::images {

using ImageTypes = std::vector<const ImageType*>;
ImageTypes every_image_type();
ImageTypes types_but_2d();

struct Sweep {
  Access access;
  ImageTypes types;
  Formats formats;
};

/// What the device needs for all these uses. A use that only some of them make is left out where it is lacking.
Features needs_of(const Sweep& sweep);
Point<Sweep> point_of(const std::string& name, const Sweep& sweep, Tier tier = Tier::standard);
/// The same, where the case is a concern of its own.
Point<Sweep> concern_of(const std::string& concern, const std::string& name, const Sweep& sweep,
                        Tier tier = Tier::standard);

/// The rule for this use's own feature, or `otherwise` if OpenCL 1.2 has it too.
std::string_view rule_of(const Use& use, std::string_view otherwise);

void write_sweep_kernels(KernelSource& out, const Sweep& sweep);

using SweepBody = std::function<void(const Use& use, const Traced<cl_mem_flags>& flags)>;
/// Runs `body` for each use that is listed for the sweep's access. Skips the case if there is none.
void for_each_listed(Fixture& fx, const Sweep& sweep, const SweepBody& body);
/// Also runs it, with CL_MEM_READ_WRITE, for those that are listed for that flag.
void for_each_listed_and_flag(Fixture& fx, const Sweep& sweep, const SweepBody& body);

/// The same cases again without optimisation.
template <class... Values>
Axis<Values...> unoptimised(Axis<Values...> axis) {
  for (Point<Values...>& point : axis) {
    point.traits = combine(
        point.traits,
        {.suffix = "unoptimised", .tier = Tier::standard, .build = {"-cl-opt-disable"}, .concern = "unoptimised"});
  }
  return axis;
}

/// The axis, followed by its quick cases again without optimisation.
template <class... Values>
Axis<Values...> with_unoptimised_sample(const Axis<Values...>& axis) {
  Axis<Values...> sample = axis;
  std::erase_if(sample, [](const Point<Values...>& point) { return point.traits.tier != Tier::quick; });
  return axis + unoptimised(sample);
}

inline Tier quick_if(bool is_quick) { return is_quick ? Tier::quick : Tier::standard; }

}  // namespace clvet::images
