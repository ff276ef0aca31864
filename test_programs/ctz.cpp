// ctz for every integer type, at run time and where the compiler can fold it.

#include <bit>

#include "test_programs/steps.hpp"

namespace clvet::programs {
namespace {

const Scalar& scalar_of(Type type) { return *type.lanes()[0].scalar; }
size_t width_of(Type type) { return 8 * scalar_of(type).size; }

Axis<Type> integers(Axis<Type> types) {
  std::erase_if(types, [](const Point<Type>& point) {
    return scalar_of(std::get<0>(point.values)).kind == Scalar::Kind::floating;
  });
  return types;
}

HostArray trailing_zeros(const HostArray& values) {
  const Type type = values.type();
  HostArray counts(type, values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    for (size_t lane = 0; lane < type.lanes().size(); ++lane)
      counts.set_lane(i, lane, std::min<size_t>(std::countr_zero(values.lane(i, lane)), width_of(type)));
  }
  return counts;
}

/// Every lane has every count, from 0 to the width, and its neighbours have others. `above` gives the bits above
/// the lowest one.
HostArray every_count(Type type, const std::function<uint64_t()>& above) {
  const size_t counts = width_of(type) + 1;
  HostArray values(type, counts);
  for (size_t i = 0; i < counts; ++i) {
    for (size_t lane = 0; lane < type.lanes().size(); ++lane) {
      const size_t zeros = (i + 7 * lane) % counts;
      values.set_lane(i, lane, zeros == width_of(type) ? 0 : (above() | 1) << zeros);
    }
  }
  return values;
}

void write_at_run_time(KernelSource& out, Type type) {
  out.bind("T", type) << R"(
  kernel void $count(global const $T* in, global $T* out) { out[get_global_id(0)] = ctz(in[get_global_id(0)]); })";
}

void count_at_run_time(Fixture& fx, Type type) {
  HostArray values = fx.random(type, 100);
  values.append(every_count(type, [] { return 0; }));
  values.append(every_count(type, [] { return ~uint64_t{0}; }));
  values.append(every_count(type, [&] { return fx.rng().bits(); }));
  const Buffer out = fx.poisoned(type, values.size());
  fx.launch(fx.kernel("count"), {{values.size()}}, fx.upload(values), out);
  fx.expect_equal("the counts", out, trailing_zeros(values));
}

TestInfo ctz_test(const std::string& name, const std::string& summary) {
  return {.name = name, .summary = summary, .rules = {"language.ctz"}, .needs = {Feature::opencl_2_0}};
}

const Test at_run_time{ctz_test("kernel_ctz", "ctz gives every count in every lane, and the width for 0."),
                       integers(every_type()) + integers(some_types()) * unoptimised(), write_at_run_time,
                       count_at_run_time};

/// The first lane of these has no zeros, one, all but one, and all.
HostArray constants_of(Type type) {
  const auto width = static_cast<uint32_t>(width_of(type));
  return every_count(type, [] { return ~uint64_t{0}; }).gather({0, 1, width - 1, width});
}

void write_folded(KernelSource& out, Type type) {
  const HostArray values = constants_of(type);
  out.bind("T", type) << "kernel void $count(global $T* out) {\n";
  for (size_t i = 0; i < values.size(); ++i) {
    std::vector<std::string> lanes;
    for (size_t lane = 0; lane < type.lanes().size(); ++lane)
      lanes.push_back(formatted("({}){:#x}", scalar_of(type).name, values.lane(i, lane)));
    out << "  out[" << i << "] = ctz(($T)(" << join(lanes, ", ") << "));\n";
  }
  out << "}\n";
}

void count_folded(Fixture& fx, Type type) {
  const HostArray expected = trailing_zeros(constants_of(type));
  const Buffer out = fx.poisoned(type, expected.size());
  fx.launch(fx.kernel("count"), {{1}}, out);
  fx.expect_equal("the counts", out, expected);
}

const Test folded{ctz_test("kernel_constant_ctz", "ctz of a constant is what it would be at run time."),
                  integers(every_type_sampled()), write_folded, count_folded};

}  // namespace
}  // namespace clvet::programs
