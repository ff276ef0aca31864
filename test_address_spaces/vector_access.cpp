// The vload and vstore families. Each kernel loads through `p` and then stores through `q`.

#include <bit>
#include <cmath>

#include "test_address_spaces/pointer_kernel.hpp"

namespace clvet::address_spaces {
namespace {

const std::string all_arrays = "each work-item's global, local and private elements";

Type scalar_of(Type type) { return type_named(type.lanes()[0].scalar->name); }

/// The accesses start at element 1, so they are aligned for a scalar only.
ArrayLayout scalar_layout(Type vector) {
  return {scalar_of(vector), 2 * vector.lanes().size() + 2, vector, vector};
}

void write_vectors(KernelSource& out, Type vector, Origin origin) {
  write_pointer_kernel(out.bind("N", width_of(vector)), scalar_layout(vector), origin, {R"(
    out[id] = vload$N(i % 2, p + 1);
    vstore$N(in[id], j % 2, q + 1);)"});
}

void run_vectors(Fixture& fx, Type vector, Origin origin) {
  const size_t width = vector.lanes().size();
  for_each_launch(fx, fx.kernel("access"), scalar_layout(vector), origin, [&](const PointerLaunch& launch) {
    const size_t items = launch.items.size();
    HostArray arrays = fx.random(scalar_of(vector), launch.elements);
    const HostArray in = fx.random(vector, items);
    const Buffer out = fx.poisoned(vector, items);
    const Buffer after = launch.enqueue(arrays, {fx.upload(in), out});

    HostArray loaded(vector, items);
    for (const auto& [id, p, q, i, j] : launch.items) {
      for (size_t lane = 0; lane < width; ++lane)
        loaded.set_lane(id, lane, arrays.lane(p + 1 + i % 2 * width + lane));
      for (size_t lane = 0; lane < width; ++lane)
        arrays.set_lane(q + 1 + j % 2 * width + lane, 0, in.lane(id, lane));
    }
    fx.expect_equal("what vload gave", out, loaded);
    fx.expect_equal(all_arrays + " after vstore", after, arrays);
  });
}

Axis<Type> only_vectors(Axis<Type> axis) {
  std::erase_if(axis, [](const Point<Type>& point) { return width_of(std::get<0>(point.values)).empty(); });
  return axis;
}

const Test vectors{generic_test("generic_vload_vstore", "vload and vstore reach any space at a scalar's alignment.",
                                "generic.vector-access"),
                   only_vectors(every_type_sampled()) * per_item() +
                       only_vectors(some_types()) * (other_origins() + per_item() * unoptimised()),
                   write_vectors, run_vectors};

constexpr std::array<const char*, 5> roundings{"", "_rte", "_rtz", "_rtp", "_rtn"};

/// The aligned forms keep whole vectors in an array, and the others single halves from element 1 on.
ArrayLayout half_layout(bool is_aligned, Type source) {
  const size_t slots = is_aligned ? roundings.size() : roundings.size() * source.lanes().size() + 2;
  return {is_aligned ? shaped_like(source, "ushort") : type_named("ushort"), slots, source,
          shaped_like(source, "float"), true};
}

void write_halves(KernelSource& out, bool is_aligned, Type source, Origin origin) {
  out.bind("FORM", concat(is_aligned ? "a" : "", "_half", width_of(source)))
      .bind("START", is_aligned ? "" : " + 1");
  std::string body = "out[id] = vload$FORM(i, (const half*)p$START);";
  for (size_t n = 0; n < roundings.size(); ++n) {
    body += concat("\n    vstore$FORM", roundings[n], "(in[5 * id + ", n, "], (j + ", n, ") % 5, (half*)q$START);");
  }
  write_pointer_kernel(out, half_layout(is_aligned, source), origin, {body});
}

/// A normal half whose neighbours are finite.
uint64_t random_half(Random& random) { return random.between(0x0400, 0x7bfe) | random.below(2) << 15; }

/// The bits of a float or a double that lies so many quarters of an ulp beyond the half.
uint64_t widened(uint64_t half, size_t quarters, const Scalar& scalar) {
  const auto significand = static_cast<double>(4 * (1024 + (half & 1023)) + quarters);
  const double value =
      std::ldexp(half >> 15 == 0 ? significand : -significand, static_cast<int>(half >> 10 & 31) - 27);
  return scalar.size == 8 ? std::bit_cast<uint64_t>(value) : std::bit_cast<uint32_t>(static_cast<float>(value));
}

uint64_t rounded(uint64_t half, size_t quarters, std::string_view rounding) {
  const bool is_away = rounding == "_rte" ? quarters + half % 2 > 2
                                          : quarters != 0 && rounding == (half >> 15 == 0 ? "_rtp" : "_rtn");
  return half + (is_away ? 1 : 0);
}

void run_halves(Fixture& fx, bool is_aligned, Type source, Origin origin) {
  const ArrayLayout layout = half_layout(is_aligned, source);
  const size_t width = source.lanes().size();
  const auto place = [&](size_t array, size_t offset, size_t lane) {
    return is_aligned ? std::pair(array + offset, lane) : std::pair(array + 1 + offset * width + lane, size_t{0});
  };
  for_each_launch(fx, fx.kernel("access"), layout, origin, [&](const PointerLaunch& launch) {
    const size_t items = launch.items.size();
    HostArray before(layout.type, launch.elements);
    for (size_t n = 0; n < launch.elements; ++n) {
      for (size_t lane = 0; lane < layout.type.lanes().size(); ++lane)
        before.set_lane(n, lane, random_half(fx.rng()));
    }
    HostArray arrays = before;
    HostArray in(source, items * roundings.size());
    HostArray loaded(layout.out, items);
    for (const auto& [id, p, q, i, j] : launch.items) {
      for (size_t lane = 0; lane < width; ++lane) {
        const auto [from, from_lane] = place(p, i, lane);
        loaded.set_lane(id, lane, widened(before.lane(from, from_lane), 0, *layout.out.lanes()[0].scalar));
        for (size_t n = 0; n < roundings.size(); ++n) {
          const uint64_t half = random_half(fx.rng());
          // The default rounding depends on the profile, so it gets exact values.
          const size_t quarters = n == 0 ? 0 : fx.rng().below(4);
          in.set_lane(id * roundings.size() + n, lane, widened(half, quarters, *source.lanes()[0].scalar));
          const auto [to, to_lane] = place(q, (j + n) % roundings.size(), lane);
          arrays.set_lane(to, to_lane, rounded(half, quarters, roundings[n]));
        }
      }
    }
    const Buffer out = fx.poisoned(layout.out, items);
    const Buffer after = launch.enqueue(before, {fx.upload(in), out});
    fx.expect_equal("what vload_half gave", out, loaded);
    fx.expect_equal(all_arrays + " after vstore_half", after, arrays);
  });
}

Axis<Type> wide_floats() {
  Axis<Type> axis = every_type();
  std::erase_if(axis, [](const Point<Type>& point) {
    return !std::get<0>(point.values).contains("float") && !std::get<0>(point.values).contains("double");
  });
  for (Point<Type>& point : axis)
    point.traits.tier = point.traits.suffix == "float_x2" ? Tier::quick : Tier::standard;
  return axis;
}

Axis<bool> form(const std::string& name, bool is_aligned) {
  return separate_concerns(choices<bool>({{name, is_aligned}}));
}

const Test halves{
    generic_test("generic_half", "The half forms of vload and vstore reach any space, in every rounding mode.",
                 "generic.vector-access"),
    (form("packed", false) * wide_floats() + form("aligned", true) * only_vectors(wide_floats())) * per_item() +
        (form("packed", false) + form("aligned", true)) * choices<Type>({{"float_x3", type_named("float3")}}) *
            (other_origins() + per_item() * unoptimised()),
    write_halves, run_halves};

}  // namespace
}  // namespace clvet::address_spaces
