#pragma once

// The catalogue of subtle driver faults. Each is a behaviour of the layer, and scripts/mutate tries them all.

#include <functional>
#include <string>
#include <vector>

namespace clvet::layer {

/// How a fault shows. A case that goes wrong in another way has not caught it.
enum class Symptom { wrong_answer, hang, warning, refused_build };

/// The driver that a fault is planted in.
struct Host {
  /// A name that scripts/driver knows.
  std::string driver;
  /// The behaviours that supply or mend what the fault bends. They are on with the fault and without it.
  std::string sound{};
  /// The `--compilation-mode` of the runs.
  std::string route = "online";
};

inline const Host intel{"intel"};
inline const Host pocl{"pocl"};
inline const Host oclgrind{"oclgrind"};

using Plant = std::function<void()>;

struct Fault {
  std::string name;
  Host host;
  /// Patterns, parted by spaces, of the cases to try first. The first is the cheapest that should do.
  std::string aim;
  Plant plant;
  Symptom symptom = Symptom::wrong_answer;
};

/// Adds faults to the catalogue. Define one at namespace scope.
struct Faults {
  Faults(const std::string& suite, const std::vector<Fault>& faults) : Faults(suite, faults, true) {}

 protected:
  Faults(const std::string& suite, const std::vector<Fault>& faults, bool are_for_quick_tier);
};

/// Faults of kinds that the quick tier has no time for, and so does not answer for.
struct DefaultTierFaults : Faults {
  DefaultTierFaults(const std::string& suite, const std::vector<Fault>& faults) : Faults(suite, faults, false) {}
};

struct CataloguedFault : Fault {
  std::string suite;
  bool is_for_quick_tier;
};

const std::vector<CataloguedFault>& catalogue();

/// Puts OpenCL C before every program.
Plant with_prelude(const std::string& prelude);
/// Replaces text in every program, as a compiler that gets one construct wrong would.
Plant miscompiling(const std::string& from, const std::string& to);
/// Edits the options of every build.
Plant building_with(std::string (*edit)(const std::string& options));
/// Programs that have this text build although they must not.
Plant accepting_misuse(const std::string& text);

}  // namespace clvet::layer
