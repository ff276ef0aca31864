#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/gate/expectation.hpp"

namespace clvet::internal {

/// The statuses that a device is known to give: `name,Status[,note]` lines, as deqp-runner has them, or globs.
class Baseline {
 public:
  static constexpr size_t size_limit = size_t{64} << 20;
  static constexpr size_t glob_limit = 10'000;

  /// What the file says of one route. Throws UsageError, naming the file and the line.
  explicit Baseline(const std::filesystem::path& path, Route route = Route::online);

  /// The file at `path`, which must not name another device, or the one file in that folder that names this one.
  /// A folder need not have one, unless it records passes and `may_be_absent` is false: those would go unchecked.
  /// Of devices with one name, each takes the file of its `instance`, or else the one that names no instance.
  static std::optional<Baseline> for_device(const std::filesystem::path& path, const DeviceIdentity& device,
                                            bool may_be_absent = false, Route route = Route::online,
                                            size_t instance = 1);

  /// The file at `path`, or each in that folder. Throws UsageError.
  static std::vector<Baseline> all_in(const std::filesystem::path& path, Route route = Route::online);

  bool admits(const DeviceIdentity& device) const;
  /// "device 'X', platform 'Y'".
  std::string device_named() const;
  const std::filesystem::path& path() const { return path_; }
  /// Lines that name the route come first. Then a case's own name beats its test's, which beats a `Pass` glob, and
  /// otherwise the first glob counts.
  const Expectation* find(const std::string& name, const std::string& test = "") const;
  std::vector<Expectation> passes() const;
  /// The numbers of the lines that have just this name or glob, and name just these routes.
  std::vector<size_t> lines_of(const std::string& pattern, const std::vector<Route>& routes = {}) const;
  /// The route whose runs write the lines that name none.
  Route recorded_route() const { return recorded_route_; }
  /// From `# instance:`, or 0.
  size_t instance() const { return instance_; }
  char separator() const { return separator_; }
  bool names_a_device() const { return !identity_.empty(); }

 private:
  struct Table {
    void add(const Expectation& expectation);
    const Expectation* find(const std::string& name, const std::string& test) const;

    std::map<std::string, Expectation> exact;
    std::map<std::string, Expectation> as_tests;
    std::vector<Expectation> globs;
  };

  void read_line(const std::string& line, size_t number);

  std::filesystem::path path_;
  Route route_;
  /// Globs from the `# platform:` and `# device:` comments.
  std::map<std::string, std::string> identity_;
  Route recorded_route_ = Route::online;
  size_t instance_ = 0;
  char separator_ = ',';
  Table of_this_route_;
  Table of_every_route_;
  std::multimap<std::pair<std::string, std::vector<Route>>, size_t> lines_;
};

}  // namespace clvet::internal
