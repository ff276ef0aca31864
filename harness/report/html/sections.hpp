#pragma once

#include <array>
#include <map>

#include "harness/gate/triage.hpp"
#include "harness/report/markup.hpp"

namespace clvet::internal::html {

/// How a case is shown. The order is that of interest.
enum class Look { unexpected, known, warn, pass, skip };
inline constexpr std::array<std::string_view, 5> look_names{"unexpected", "known", "warn", "pass", "skip"};

Look look_of(const Judged& judged);

struct Counts {
  std::array<size_t, look_names.size()> by_look{};

  void add(const Judged& judged) { ++by_look.at(static_cast<size_t>(look_of(judged))); }
  size_t of(Look look) const { return by_look.at(static_cast<size_t>(look)); }
  /// A badge for each look that occurs.
  void show_in(const Element& parent) const;
};

/// For each device.
using Causes = std::vector<std::vector<CauseGroup>>;
/// For each failing case, the id of its cause on the page.
using Anchors = std::map<const Judged*, std::string>;

/// Adds a table with a column for each device after the columns named, and gives the table.
Element add_device_table(const Element& parent, const Overview& overview,
                         const std::vector<std::string>& first_columns);
/// "Device name", after its number if there are several.
std::string device_label(const Overview& overview, size_t index);

/// Adds the rule's section, as a link where there is one.
void add_section_link(const Element& parent, const CitedRule& rule);

void add_features(const Element& body, const Overview& overview, const Causes& causes);
Anchors add_causes(const Element& body, const Overview& overview, const Causes& causes);
void add_record(const Element& body, const Overview& overview);
void add_histograms(const Element& body, const Overview& overview);
void add_tests(const Element& body, const Overview& overview, const Anchors& anchors);
void add_skips(const Element& body, const Overview& overview);
void add_rules(const Element& body, const Overview& overview);
void add_timelines(const Element& body, const Overview& overview);

}  // namespace clvet::internal::html
