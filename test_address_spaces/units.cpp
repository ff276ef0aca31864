#include "test_address_spaces/units.hpp"

#include "harness/data/format.hpp"

namespace clvet::address_spaces {

Axis<Linking> linkings() {
  return separate_concerns(choices<Linking>({{"objects", {}},
                                             {"library", {true}, {}, Tier::standard},
                                             {"unoptimised", {false, "-cl-opt-disable"}, {}, Tier::standard}}));
}

std::vector<Program> compile_units(Fixture& fx, const Linking& linking) {
  if (fx.device_info<cl_bool>(NAMED(CL_DEVICE_LINKER_AVAILABLE)).value == CL_FALSE) Fixture::skip("needs a linker");
  Calls& calls = fx.calls();
  std::vector<Program> units;
  for (const int number : {1, 2}) {
    units.push_back(calls.create(api::clCreateProgramWithSource, fx.context(), 1,
                                 calls.array<const char*>("const char*", {fx.source()}), nullptr));
    const std::string options =
        formatted("{} -DUNIT={} {}", fx.device().language_option(), number, linking.compile_options);
    calls.call(api::clCompileProgram, units.back(), 0, nullptr, calls.string(trimmed(options)), 0, nullptr, nullptr,
               nullptr, nullptr);
  }
  if (linking.through_library) units[1] = link_units(fx, {units[1]}, "-create-library");
  return units;
}

Program link_units(Fixture& fx, const std::vector<Program>& units, const std::string& options) {
  Calls& calls = fx.calls();
  return calls.create(api::clLinkProgram, fx.context(), 0, nullptr, calls.string(options), units.size(),
                      calls.array("cl_program", units), nullptr, nullptr);
}

Kernel kernel_in(const Workbench& bench, const Program& program, const std::string& name) {
  return bench.calls().create(api::clCreateKernel, program, bench.calls().string(name));
}

}  // namespace clvet::address_spaces
