// Variables keep their values for as long as their program lives.

#include "test_address_spaces/literals.hpp"
#include "test_address_spaces/variable_model.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;

void across_kernels(Fixture& fx) {
  VariableModel model(fx);
  const Kernel plain = fx.kernel("advance");
  const Kernel calling = fx.kernel("advance_in_callee");
  for (const Kernel& kernel : {plain, plain, calling, plain, calling, calling}) model.step(fx, kernel);
  model.check();
}

void across_many_launches(Fixture& fx) {
  VariableModel model(fx);
  const Kernel kernel = fx.kernel("advance");
  for (size_t launch = 1; launch <= 300; ++launch) {
    model.step(fx, kernel);
    if (launch % 100 == 0) model.check();
  }
}

/// Some drivers compile a kernel again for each shape of launch.
void across_group_sizes(Fixture& fx) {
  VariableModel model(fx);
  const Kernel kernel = fx.kernel("advance");
  const KernelLimits limits = fx.limits(kernel);
  for (const auto& [group, offset] : {std::pair<size_t, size_t>{1, 0}, {16, 0}, {0, 0}, {16, 70000}, {1, 0}}) {
    if (group == 0 || limits.largest({group})[0] == group) model.step(fx, kernel, {fx.queue()}, group, offset);
  }
  model.check();
}

void across_queues(Fixture& fx) {
  VariableModel model(fx);
  const Kernel kernel = fx.kernel("advance");
  const Queue other = fx.new_queue();
  Events last;
  for (const Queue& queue : {other, fx.queue(), other, fx.queue()}) {
    last = {model.step(fx, kernel, {queue, last})};
    fx.flush(queue);
  }
  fx.wait(last);
  fx.calls().release(other);
  fx.wait({model.step(fx, kernel, {fx.new_queue()})});
  model.check();
}

void for_later_kernels(Fixture& fx) {
  VariableModel model(fx);
  for (const char* name : {"advance", "advance", "advance_in_callee"}) {
    model.step(fx, fx.kernel(name));
    model.check();
  }
}

void without_kernels(Fixture& fx) {
  VariableModel model(fx);
  for (const char* name : {"advance", "advance", "advance_in_callee"}) {
    fx.scope([&] {
      model.step(fx, fx.kernel(name));
      model.check();
    });
  }
}

void for_clones(Fixture& fx) {
  VariableModel model(fx);
  const Kernel kernel = fx.kernel("advance");
  const Kernel early = fx.calls().create(api::clCloneKernel, kernel);
  model.step(fx, kernel);
  model.check();
  const Kernel late = fx.calls().create(api::clCloneKernel, kernel);
  for (const Kernel& each : {late, early, kernel}) model.step(fx, each);
  model.check();
}

/// The program lives on in its kernels, while another takes whatever storage was freed too early.
void after_release(Fixture& fx) {
  VariableModel model(fx);
  const Workbench own = with_fresh_program(fx);
  const Kernel kernel = own.kernel("advance");
  model.step(fx, kernel);
  model.check();
  fx.calls().release(own.program());
  VariableModel other(fx, "another program");
  other.step(fx, with_fresh_program(fx).kernel("advance"));
  fx.finish(fx.queue());
  model.step(fx, kernel);
  model.check();
  other.check();
}

const Test lasting{writing_test("globals_persist", "Every launch finds the variables as the last one left them.",
                                "global.persistence"),
                   checks({{"across_kernels", across_kernels}}) * (once() + unoptimised() + from_binary()) +
                       checks({{"across_many_launches", across_many_launches, {}, standard},
                               {"across_group_sizes", across_group_sizes},
                               {"across_queues", across_queues},
                               {"for_later_kernels", for_later_kernels, {}, standard},
                               {"without_kernels", without_kernels},
                               {"for_clones", for_clones, {Feature::opencl_2_1}},
                               {"after_release_of_program", after_release, {}, standard}}),
                   write_update_kernels, run_check};

using Types = std::vector<Type>;
constexpr size_t elements = 5;

/// Each type has an array, with an element for each work-item, and a single variable, which work-item 0 has too.
void write_typed(KernelSource& out, const Types& types) {
  std::string parameters;
  std::string exchanges;
  for (size_t n = 0; n < types.size(); ++n) {
    out.bind("T", types[n]).bind("N", n).bind("ELEMENTS", elements);
    out << "\n  $T $array_$N[$ELEMENTS], $single_$N = " << literal(constants("single", types[n], 1), 0) << ';';
    const std::string type = types[n].spelling();
    parameters += concat(n == 0 ? "" : ",\n      ", "global ", type, "* data_", n);
    exchanges += concat("\n    { const ", type, " held = $array_", n, "[id]; $array_", n, "[id] = data_", n,
                        "[id]; data_", n, "[id] = held; }\n    if (id == 0) { const ", type, " held = $single_", n,
                        "; $single_", n, " = data_", n, "[$ELEMENTS]; data_", n, "[$ELEMENTS] = held; }");
  }
  for (const char* name : {"exchange", "exchange_again"})
    out << "\n  kernel void $" << name << '(' << parameters << ") {\n    const uint id = get_global_id(0);"
        << exchanges << "\n  }";
}

void run_typed(Fixture& fx, const Types& types) {
  std::vector<HostArray> held;
  for (const Type& type : types) held.emplace_back(zeros(type, elements)).append(constants("single", type, 1));
  fx.checking("global.initial-value");
  for (const char* name : {"exchange", "exchange_again", "exchange"}) {
    std::vector<HostArray> given;
    std::vector<Buffer> buffers;
    for (const Type& type : types)
      buffers.push_back(fx.writable(given.emplace_back(fx.random(type, elements + 1))));
    const Kernel kernel = fx.kernel(name);
    fx.set_args(kernel, std::vector<KernelArg>(buffers.begin(), buffers.end()));
    fx.enqueue_kernel({fx.queue()}, kernel, {{elements}, {1}});
    for (size_t n = 0; n < types.size(); ++n)
      fx.expect_equal(concat("what the variables of ", types[n].id(), " held"), buffers[n], held[n]);
    held = given;
    fx.checking("global.persistence");
  }
}

/// A program serves all widths of one scalar, because each case costs a build.
Axis<Types> families() {
  Axis<Types> axis;
  for (const Point<Type>& point : every_type()) {
    const Type type = std::get<0>(point.values);
    if (width_of(type).empty()) {
      axis.push_back(
          {{type.spelling(), point.traits.needs, type.spelling() == "short" ? Tier::quick : standard}, {}});
    }
    std::get<0>(axis.back().values).push_back(type);
  }
  return axis + choices<Types>({{"structs", struct_types(), {Feature::int64}, standard}});
}

const Test typed{writing_test("globals_keep", "Variables of every type keep what one kernel stored for the next.",
                              "global.persistence"),
                 families() + families() * unoptimised(Tier::deep), write_typed, run_typed};

}  // namespace
}  // namespace clvet::address_spaces
