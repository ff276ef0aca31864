#pragma once

// What lets a correct driver give other results than the referee.

#include "harness/check/observation.hpp"
#include "harness/check/source_text.hpp"

namespace clvet::internal {

/// A sentence for each thing in the source that the specification leaves to the device. `ir` may be empty.
std::vector<std::string> latitude_in(const TestFile& file, const FileTest& test, const SourceText& source,
                                     const std::string& ir);

/// The same for what depends on how one device differs from the referee.
std::vector<std::string> latitude_of(const DeviceIdentity& device, const DeviceIdentity& referee,
                                     const SourceText& source, const std::string& ir);

/// Whether rounding explains all that `actual` has other than the test lists. `variants` are the referee's outputs
/// with other roundings than in `reference`.
bool rounding_explains(const FileTest& test, const Outputs& actual, const Outputs& reference,
                       const std::vector<Outputs>& variants);

}  // namespace clvet::internal
