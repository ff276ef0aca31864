#include "selftest/layer/faults/fault.hpp"

#include "selftest/layer/builtins.hpp"
#include "selftest/layer/layer.hpp"

namespace clvet::layer {
namespace {

std::vector<CataloguedFault>& entries() {
  static std::vector<CataloguedFault> all;
  return all;
}

}  // namespace

Faults::Faults(const std::string& suite, const std::vector<Fault>& faults, bool are_for_quick_tier) {
  for (const Fault& fault : faults) {
    entries().push_back({fault, suite, are_for_quick_tier});
    const Behaviour behaviour(fault.name, [fault](const std::string&) {
      fault.plant();
      install(fault.host.sound);
    });
  }
}

const std::vector<CataloguedFault>& catalogue() { return entries(); }

Plant with_prelude(const std::string& prelude) {
  return [=] { add_prelude(prelude); };
}

Plant miscompiling(const std::string& from, const std::string& to) {
  return [=] { edit_source([=](const std::string& source) { return replaced(source, from, to); }); };
}

Plant building_with(std::string (*edit)(const std::string& options)) {
  return [=] {
    INTERCEPT(clBuildProgram,
              [=](const auto& next, auto program, auto count, auto devices, const char* options, auto... rest) {
                return next(program, count, devices, edit(options == nullptr ? "" : options).c_str(), rest...);
              });
  };
}

Plant accepting_misuse(const std::string& text) {
  return [=] {
    edit_source(
        [=](const std::string& source) { return (contains(source, text) ? "#undef MISUSE\n" : "") + source; });
  };
}

}  // namespace clvet::layer
