// Math functions that store a second result through a pointer.

#include <cmath>

#include "harness/suite/checks.hpp"
#include "test_address_spaces/pointer_kernel.hpp"

namespace clvet::address_spaces {
namespace {

struct Results {
  double returned;
  double stored;
};

struct MathFunction {
  /// Of `x`, with the pointer `p + i`.
  std::string call;
  bool stores_int;
  Results (*model)(double x);
  /// Accuracy is not the subject here, so this is twice the specification's bound.
  double ulp = 0;
  bool has_defined_accuracy = true;
};

Axis<MathFunction> math_functions() {
  return separate_concerns(
      choices<MathFunction>({{"fract",
                              {"fract(x, p + i)", false,
                               [](double x) {
                                 return Results{x - std::floor(x), std::floor(x)};
                               }}},
                             {"modf",
                              {"modf(x, p + i)", false,
                               [](double x) {
                                 return Results{x - std::trunc(x), std::trunc(x)};
                               }}},
                             {"sincos",
                              {"sincos(x, p + i)", false,
                               [](double x) {
                                 return Results{std::sin(x), std::cos(x)};
                               },
                               8}},
                             {"frexp",
                              {"frexp(x, p + i)", true,
                               [](double x) {
                                 return Results{std::ldexp(x, -std::ilogb(x) - 1), std::ilogb(x) + 1.0};
                               }}},
                             {"remquo",
                              {"remquo(x, ($IN)(2), p + i)", true,
                               [](double x) {
                                 return Results{std::remainder(x, 2), std::round(x / 2)};
                               }}},
                             {"lgamma_r",
                              {"lgamma_r(x, p + i)", true,
                               [](double x) {
                                 return Results{0, std::copysign(1, std::tgamma(x))};
                               },
                               0, false}}}));
}

ArrayLayout layout_for(const MathFunction& function, Type type) {
  return {function.stores_int ? shaped_like(type, "int") : type, 4, type, type};
}

struct Numbers {
  HostArray array;
  std::vector<double> lanes{};
};

/// Odd eighths of either sign below 12, which every floating-point type holds, and which meet no pole and no tie.
/// An integer type gets numbers that no function here stores.
Numbers random_numbers(Fixture& fx, Type type, size_t count) {
  const Scalar& scalar = *type.lanes()[0].scalar;
  const size_t width = type.lanes().size();
  Numbers numbers{HostArray(type, count)};
  for (size_t n = 0; n < count * width; ++n) {
    const uint64_t odd = 2 * fx.rng().below(48) + 1;
    if (scalar.kind != Scalar::Kind::floating) {
      numbers.array.set_lane(n / width, n % width, 1000 + odd);
      numbers.lanes.push_back(static_cast<double>(1000 + odd));
      continue;
    }
    const bool is_negative = fx.rng().percent(50);
    const uint64_t eighths = scalar.bits_of(odd) - (uint64_t{3} << scalar.mantissa_bits);
    numbers.array.set_lane(n / width, n % width, eighths | (is_negative ? scalar.sign_bit() : 0));
    numbers.lanes.push_back(static_cast<double>(odd) / (is_negative ? -8 : 8));
  }
  return numbers;
}

void write_math(KernelSource& out, const MathFunction& function, Type type, Origin origin) {
  write_pointer_kernel(out, layout_for(function, type), origin,
                       {concat("const $IN x = in[id];\n    out[id] = ", function.call, ';')});
}

void run_math(Fixture& fx, const MathFunction& function, Type type, Origin origin) {
  const ArrayLayout layout = layout_for(function, type);
  const size_t width = type.lanes().size();
  for_each_launch(fx, fx.kernel("access"), layout, origin, [&](const PointerLaunch& launch) {
    const size_t items = launch.items.size();
    Numbers arrays = random_numbers(fx, layout.type, launch.elements);
    const Numbers in = random_numbers(fx, type, items);
    const Buffer out = fx.poisoned(type, items);
    const Buffer after = launch.enqueue(arrays.array, {fx.upload(in.array), out});

    std::vector<double> returned;
    for (const WorkItem& each : launch.items) {
      for (size_t lane = 0; lane < width; ++lane) {
        const Results results = function.model(in.lanes[each.id * width + lane]);
        returned.push_back(results.returned);
        arrays.lanes[(each.p + each.i) * width + lane] = results.stored;
      }
    }
    expect_close(fx, "each work-item's 4 global, 4 local and 4 private elements", after, arrays.lanes,
                 {.ulp = function.ulp});
    if (function.has_defined_accuracy)
      expect_close(fx, "the returned values", out, returned, {.ulp = function.ulp});
  });
}

Axis<Type> floating_types() {
  Axis<Type> axis = every_type();
  std::erase_if(axis, [](const Point<Type>& point) {
    return std::get<0>(point.values).lanes()[0].scalar->kind != Scalar::Kind::floating;
  });
  for (Point<Type>& point : axis)
    point.traits.tier = std::get<0>(point.values).spelling() == "float" ? Tier::quick : Tier::standard;
  return axis;
}

Axis<Type> one_vector() { return choices<Type>({{"float_x3", type_named("float3")}}); }

Axis<Type> other_types() {
  Axis<Type> axis = floating_types() * from_tier(Tier::deep);
  std::erase_if(axis, [](const Point<Type>& point) { return point.traits.suffix == "float_x3"; });
  return axis;
}

const Test math{
    generic_test("generic_math", "A math function stores its second result in any space.", "generic.built-ins"),
    math_functions() * (floating_types() * per_item() +
                        (one_vector() + other_types()) * (other_origins() + per_item() * unoptimised())),
    write_math, run_math};

}  // namespace
}  // namespace clvet::address_spaces
