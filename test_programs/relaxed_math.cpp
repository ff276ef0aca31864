// The accuracy that is left under -cl-unsafe-math-optimizations.
//
// Many functions may be derived from others by a formula, and have no bound of their own then. Those are tried only
// where the formula is well conditioned, with a bound that it meets as well as a direct implementation does.

#include <bit>
#include <cmath>
#include <numbers>

#include "test_programs/steps.hpp"

namespace clvet::programs {
namespace {

using enum Tier;
using std::numbers::pi;

struct Interval {
  float low;
  float high;
};

struct Domain {
  Interval x;
  ErrorBound bound;
  Interval y{1, 1};
  /// What the embedded profile adds to the bound.
  double embedded_ulp = 0;
};

struct Function {
  /// Of `x` and `y`, or of `n`, which is `y` cut to a whole number.
  const char* expression;
  double (*exact)(double x, double y);
  std::vector<Domain> domains;
};

constexpr ErrorBound coarse{.ulp = 8192};
constexpr ErrorBound inverse_trigonometric{.ulp = 4096};
constexpr ErrorBound trigonometric{.absolute = 0x1p-11};
/// Dividing by pi can double an error in ulp, and rounds once more.
constexpr ErrorBound in_half_turns(ErrorBound bound) { return {.ulp = 2 * bound.ulp + 4}; }
/// What a sine and a cosine, each off by 2^-11, can make of a tangent for angles of up to 1.
constexpr ErrorBound tangent{.absolute = 0x1p-8};
/// The largest float below pi.
constexpr float half_turn = 0x1.921fb4p1F;

/// The bound is 3 + floor(|2x|) ulp, and so the same throughout each half unit.
std::vector<Domain> exponential_domains() {
  std::vector<Domain> domains;
  for (const float halves : {0.0F, 1.0F, 2.0F, 5.0F, 16.0F, 63.0F, 160.0F}) {
    const Interval x{halves / 2, std::nextafter((halves + 1) / 2, 0.0F)};
    for (const Interval side : {x, Interval{-x.high, -x.low}})
      domains.push_back({.x = side, .bound = {.ulp = 3 + halves}, .embedded_ulp = 1});
  }
  return domains;
}

std::vector<Domain> logarithm_domains() {
  return {{{0.5F, 2}, {.absolute = 0x1p-21}},
          {.x = {0x1p-126F, 0x1.fffffep-2F}, .bound = {.ulp = 3}, .embedded_ulp = 1},
          {.x = {0x1.000002p1F, 0x1p127F}, .bound = {.ulp = 3}, .embedded_ulp = 1}};
}

Axis<Function> functions() {
  const Interval powers{0x1p-62F, 0x1p62F};
  const Interval normal{0x1p-125F, 0x1p125F};
  const Domain unit{{-1, 1}, inverse_trigonometric};
  const Domain unit_in_half_turns{{-1, 1}, in_half_turns(inverse_trigonometric)};
  const Domain turn{{-half_turn, half_turn}, trigonometric};
  const Domain power{{0.125F, 8}, coarse, {-4, 4}};
  using X = double;
  // clang-format off
  return separate_concerns(choices<Function>({
      {"reciprocal", {"1.0f / x", [](X x, X) { return 1 / x; }, {{normal, {2.5}, {1, 1}, 0.5}}}},
      {"divide", {"x / y", [](X x, X y) { return x / y; }, {{powers, {2.5}, powers, 0.5}}}},
      {"sin", {"sin(x)", [](X x, X) { return std::sin(x); }, {turn}}},
      {"cos", {"cos(x)", [](X x, X) { return std::cos(x); }, {turn}}},
      {"exp", {"exp(x)", [](X x, X) { return std::exp(x); }, exponential_domains()}},
      {"exp2", {"exp2(x)", [](X x, X) { return std::exp2(x); }, exponential_domains()}},
      {"log", {"log(x)", [](X x, X) { return std::log(x); }, logarithm_domains()}},
      {"log2", {"log2(x)", [](X x, X) { return std::log2(x); }, logarithm_domains()}}}) +
    from_tier(standard, choices<Function>({
      {"log10", {"log10(x)", [](X x, X) { return std::log10(x); }, logarithm_domains()}},
      {"sincos_sine", {"sincos(x, &y)", [](X x, X) { return std::sin(x); }, {turn}}},
      {"sincos_cosine", {"(sincos(x, &y), y)", [](X x, X) { return std::cos(x); }, {turn}}},
      {"sinpi", {"sinpi(x)", [](X x, X) { return std::sin(pi * x); }, {{{-1, 1}, trigonometric}}}},
      {"cospi", {"cospi(x)", [](X x, X) { return std::cos(pi * x); }, {{{-1, 1}, trigonometric}}}},
      {"tan", {"tan(x)", [](X x, X) { return std::tan(x); }, {{{-1, 1}, tangent}}}},
      {"tanpi", {"tanpi(x)", [](X x, X) { return std::tan(pi * x); }, {{{-0.3F, 0.3F}, tangent}}}},
      {"acos", {"acos(x)", [](X x, X) { return std::acos(x); }, {unit}}},
      {"asin", {"asin(x)", [](X x, X) { return std::asin(x); }, {unit}}},
      {"atan", {"atan(x)", [](X x, X) { return std::atan(x); }, {unit, {powers, inverse_trigonometric}}}},
      {"acospi", {"acospi(x)", [](X x, X) { return std::acos(x) / pi; }, {unit_in_half_turns}}},
      {"asinpi", {"asinpi(x)", [](X x, X) { return std::asin(x) / pi; }, {unit_in_half_turns}}},
      {"atanpi", {"atanpi(x)", [](X x, X) { return std::atan(x) / pi; }, {unit_in_half_turns}}},
      {"atan2", {"atan2(y, x)", [](X x, X y) { return std::atan2(y, x); },
                 {{{0.01F, 100}, coarse, {-9, 9}}, {{-9, -0.1F}, coarse, {0.1F, 9}}, {{-9, -0.1F}, coarse, {-9, -0.1F}}}}},
      {"atan2pi", {"atan2pi(y, x)", [](X x, X y) { return std::atan2(y, x) / pi; },
                   {{{0.01F, 100}, in_half_turns(coarse), {-9, 9}}}}},
      {"cosh", {"cosh(x)", [](X x, X) { return std::cosh(x); }, {{{-80, 80}, coarse}}}},
      {"sinh", {"sinh(x)", [](X x, X) { return std::sinh(x); }, {{{0.25F, 80}, coarse}, {{-80, -0.25F}, coarse}}}},
      {"tanh", {"tanh(x)", [](X x, X) { return std::tanh(x); }, {{{0.25F, 40}, coarse}, {{-40, -0.25F}, coarse}}}},
      {"acosh", {"acosh(x)", [](X x, X) { return std::acosh(x); }, {{{1.5F, 1e6F}, coarse}}}},
      {"asinh", {"asinh(x)", [](X x, X) { return std::asinh(x); }, {{{0.25F, 1e6F}, coarse}}}},
      {"atanh", {"atanh(x)", [](X x, X) { return std::atanh(x); }, {{{0.25F, 0.99F}, coarse}, {{-0.99F, -0.25F}, coarse}}}},
      {"exp10", {"exp10(x)", [](X x, X) { return std::pow(10, x); }, {{{-30, 30}, coarse}}}},
      {"expm1", {"expm1(x)", [](X x, X) { return std::expm1(x); }, {{{0.25F, 80}, coarse}, {{-80, -0.25F}, coarse}}}},
      {"log1p", {"log1p(x)", [](X x, X) { return std::log1p(x); }, {{{0.25F, 1e30F}, coarse}}}},
      {"cbrt", {"cbrt(x)", [](X x, X) { return std::cbrt(x); }, {{powers, coarse}, {{-1000, -1}, coarse}}}},
      {"pow", {"pow(x, y)", [](X x, X y) { return std::pow(x, y); },
               {power, {{-8, -0.125F}, coarse, {3, 3}}, {{-8, -0.125F}, coarse, {-2, -2}}}}},
      {"powr", {"powr(x, y)", [](X x, X y) { return std::pow(x, y); }, {power}}},
      {"pown", {"pown(x, n)", [](X x, X y) { return std::pow(x, std::trunc(y)); },
                {power, {{-8, -0.125F}, coarse, {-5, 5}}}}},
      {"rootn", {"rootn(x, n)", [](X x, X y) { return std::pow(x, 1 / std::trunc(y)); }, {{powers, coarse, {2, 9}}}}},
      // The table leaves these two out, so they keep their usual bounds.
      {"sqrt", {"sqrt(x)", [](X x, X) { return std::sqrt(x); }, {{normal, {3}, {1, 1}, 1}}}},
      {"rsqrt", {"rsqrt(x)", [](X x, X) { return 1 / std::sqrt(x); }, {{normal, {2}, {1, 1}, 2}}}}})));
  // clang-format on
}

void write_function(KernelSource& out, const Function& function, Type type) {
  const size_t lanes = type.lanes().size();
  out.bind("T", type).bind("INT", concat("int", lanes == 1 ? "" : std::to_string(lanes)));
  out.bind("RESULT", function.expression) << R"(
  kernel void $run(global const $T* xs, global const $T* ys, global $T* out) {
    const uint id = get_global_id(0);
    $T x = xs[id], y = ys[id];
    const $INT n = convert_$INT(y);
    out[id] = $RESULT;
  })";
}

/// Both ends, and then random values. Positive intervals are covered evenly by exponent, and others by value.
HostArray sample(Fixture& fx, Type type, size_t count, Interval interval) {
  HostArray values(type, count);
  for (size_t i = 0; i < count; ++i) {
    for (size_t lane = 0; lane < type.lanes().size(); ++lane) {
      const double share = i < 2 ? static_cast<double>(i) : std::ldexp(fx.rng().word(), -32);
      const double value = interval.low > 0 ? interval.low * std::pow(double{interval.high} / interval.low, share)
                                            : std::lerp(double{interval.low}, double{interval.high}, share);
      values.set_lane(i, lane,
                      std::bit_cast<uint32_t>(std::clamp(static_cast<float>(value), interval.low, interval.high)));
    }
  }
  return values;
}

float float_at(const HostArray& values, size_t index, size_t lane = 0) {
  return std::bit_cast<float>(static_cast<uint32_t>(values.lane(index, lane)));
}

void measure(Fixture& fx, const Function& function, Type type) {
  const size_t count = 4096 / type.lanes().size();
  const Kernel kernel = fx.kernel("run");
  for (const Domain& domain : function.domains) {
    fx.subcase(
        formatted("x from {} to {}, y from {} to {}", domain.x.low, domain.x.high, domain.y.low, domain.y.high),
        [&] {
          const HostArray xs = sample(fx, type, count, domain.x);
          const HostArray ys = sample(fx, type, count, domain.y);
          std::vector<double> exact;
          for (size_t i = 0; i < count; ++i) {
            for (size_t lane = 0; lane < type.lanes().size(); ++lane)
              exact.push_back(function.exact(float_at(xs, i, lane), float_at(ys, i, lane)));
          }
          const Buffer out = fx.poisoned(type, count);
          fx.launch(kernel, {{count}}, fx.upload(xs), fx.upload(ys), out);
          ErrorBound bound = domain.bound;
          if (fx.device().embedded_profile) bound.ulp += domain.embedded_ulp;
          expect_close(fx, function.expression, out, exact, bound);
        });
  }
}

TestInfo relaxed_test(const std::string& name, const std::string& summary) {
  return {.name = name, .summary = summary, .rules = {"language.relaxed-math"}, .needs = {Feature::opencl_2_0}};
}

Axis<> unsafe(Tier tier) {
  return variants({{.suffix = "unsafe", .tier = tier, .build = {"-cl-unsafe-math-optimizations"}}});
}
Axis<> fast(Tier tier) { return variants({{.suffix = "fast", .tier = tier, .build = {"-cl-fast-relaxed-math"}}}); }

Axis<Type> widths(const std::vector<const char*>& spellings) {
  std::vector<Choice<Type>> list;
  for (const char* spelling : spellings) list.push_back({type_named(spelling).id(), type_named(spelling)});
  return choices(list);
}

// Wide vectors of the trigonometric functions take some compilers many seconds, and so are left out.
const Test accuracy{
    relaxed_test("kernel_relaxed", "A function keeps within its relaxed bound."),
    functions() * (widths({"float"}) * (fast(quick) + unsafe(standard)) + widths({"float4"}) * fast(standard) +
                   widths({"float4"}) * unsafe(deep) + widths({"float2", "float3"}) * fast(deep)) +
        only(functions(), {"divide", "exp", "log"}) * widths({"float8", "float16"}) * fast(deep) +
        only(functions(), {"sin", "exp"}) * widths({"float"}) * fast(standard) * unoptimised(),
    write_function, measure};

void write_multiply_add(KernelSource& out) {
  out << R"(
  kernel void $run(global const float* x, global const float* y, global const float* z, global float* out) {
    const uint id = get_global_id(0);
    out[id] = x[id] * y[id] + z[id];
  })";
}

/// The sum cancels most of the product, so that a product of less precision shows.
void multiply_and_add(Fixture& fx) {
  if (fx.device().embedded_profile || fx.device().is_custom())
    Fixture::skip("needs the full profile, which rounds to nearest");
  constexpr size_t count = 1024;
  const Type type = type_named("float");
  const HostArray x = sample(fx, type, count, {1.25F, 1.5F});
  const HostArray y = sample(fx, type, count, {1.25F, 1.5F});
  const HostArray z = sample(fx, type, count, {-1.5F, -1.25F});
  HostArray fused(type, count);
  HostArray rounded_twice(type, count);
  for (size_t i = 0; i < count; ++i) {
    // The host's compiler must not fuse these.
    const volatile float product = float_at(x, i) * float_at(y, i);
    rounded_twice.set_lane(i, 0, std::bit_cast<uint32_t>(product + float_at(z, i)));
    fused.set_lane(i, 0, std::bit_cast<uint32_t>(std::fma(float_at(x, i), float_at(y, i), float_at(z, i))));
  }
  const Buffer out = fx.poisoned(type, count);
  fx.launch(fx.kernel("run"), {{count}}, fx.upload(x), fx.upload(y), fx.upload(z), out);
  expect_one_of(fx, "x * y + z", out, {fused, rounded_twice});
}

const Test multiply_add{relaxed_test("kernel_multiply_add", "x * y + z is fused, or rounded correctly twice."),
                        fast(quick) + unsafe(standard), write_multiply_add, multiply_and_add};

}  // namespace
}  // namespace clvet::programs
