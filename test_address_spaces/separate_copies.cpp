// Each program object has its own variables on each device.

#include "test_address_spaces/units.hpp"
#include "test_address_spaces/variable_model.hpp"

namespace clvet::address_spaces {
namespace {

constexpr Tier standard = Tier::standard;

struct Copy {
  Workbench bench;
  Kernel kernel;
};

/// Changes the first copy before the second exists, and then both in turn.
void expect_apart(Fixture& fx, const Copy& first, const std::function<Copy()>& make_second) {
  VariableModel one(fx, "the first copy");
  VariableModel other(fx, "the second copy");
  const std::string_view rule = fx.checking("global.initial-value");
  one.step(first.bench, first.kernel);
  one.check();
  fx.checking(rule);
  const Copy second = make_second();
  for (int round = 0; round < 2; ++round) {
    other.step(second.bench, second.kernel);
    other.check();
    one.step(first.bench, first.kernel);
    one.check();
  }
}

Copy copy_in(const Workbench& bench) { return {bench, bench.kernel("advance")}; }

void same_source(Fixture& fx) {
  expect_apart(fx, copy_in(fx), [&] { return copy_in(with_fresh_program(fx)); });
}

void other_context(Fixture& fx) {
  expect_apart(fx, copy_in(fx), [&] { return copy_in(fx.new_context({fx.device_id()})); });
}

void binary_of_used_program(Fixture& fx) {
  // A binary must be built with the options of its source, and only here are those known.
  const std::string options = fx.device().language_option();
  const Program first = build_program(fx.calls(), fx.context(), fx.device_id(), fx.source(), options);
  expect_apart(fx, {fx, kernel_in(fx, first, "advance")}, [&] {
    return Copy{fx,
                kernel_in(fx, reload_program(fx.calls(), fx.context(), fx.device_id(), first, options), "advance")};
  });
}

/// A driver that caches programs, or reuses their storage, must not hand on the values.
void successor(Fixture& fx) {
  for (const char* owner : {"the first program", "the second program", "the third program"}) {
    fx.scope([&] {
      VariableModel model(fx, owner);
      model.step(fx, with_fresh_program(fx).kernel("advance"));
      model.check();
    });
  }
}

/// Another device of the platform that can run the same source. Sub-devices are left out, since the specification
/// does not say whether they have their parent's copy.
DeviceId second_device(Fixture& fx) {
  Calls& calls = fx.calls();
  const Traced platform(fx.device().platform, "platform");
  const Traced<cl_uint*> count = calls.variable<cl_uint>("count");
  calls.call(api::clGetDeviceIDs, platform, NAMED(CL_DEVICE_TYPE_ALL), 0, nullptr, count);
  const Traced<uint8_t*> room = calls.host_memory(*count.value * sizeof(cl_device_id));
  const Traced<cl_device_id*> ids(reinterpret_cast<cl_device_id*>(room.value),
                                  "((cl_device_id*)" + room.text + ')');
  calls.call(api::clGetDeviceIDs, platform, NAMED(CL_DEVICE_TYPE_ALL), *count.value, ids, nullptr);
  for (size_t n = 0; n < *count.value; ++n) {
    if (ids.value[n] == fx.device().id) continue;
    const Device other = Device::query(ids.value[n]);
    if (other.version == fx.device().version && other.has(Feature::program_scope_variables) &&
        other.has(Feature::compiler) && other.claims(CL_DEVICE_AVAILABLE))
      return {ids.value[n], concat(ids.text, '[', n, ']')};
  }
  Fixture::skip("needs a second device with program-scope variables on the platform");
}

void other_device(Fixture& fx) {
  const DeviceId second = second_device(fx);
  const Workbench both = fx.new_context({fx.device_id(), second});
  const Copy first = copy_in(both);
  expect_apart(fx, first, [&] { return Copy{both.on_device(second), first.kernel}; });
}

const Test apart{writing_test("globals_separate", "What one copy of a program stores, no other copy sees.",
                              "global.separate-copies"),
                 checks({{"same_source", same_source},
                         {"other_context", other_context, {}, standard},
                         {"binary_of_used_program", binary_of_used_program, {}, standard},
                         {"after_release", successor, {}, standard},
                         {"other_device", other_device, {}, standard}}),
                 write_update_kernels, run_check};

void write_update_unit(KernelSource& out) {
  out << "#if UNIT != 1\n";
  write_update_kernels(out);
  out << "\n#else\nkernel void $idle(global uint* out) { *out = 0; }\n#endif\n";
}

const Test linked_twice{{.name = "globals_linked_twice",
                         .summary = "Two programs that were linked from the same objects share no variables.",
                         .rules = {"global.separate-copies"},
                         .needs = {Feature::program_scope_variables},
                         .tier = standard},
                        once(),
                        write_update_unit,
                        [](Fixture& fx) {
                          const std::vector<Program> units = compile_units(fx);
                          const auto link = [&] {
                            return Copy{fx, kernel_in(fx, link_units(fx, units), "advance")};
                          };
                          expect_apart(fx, link(), link);
                        }};

}  // namespace
}  // namespace clvet::address_spaces
