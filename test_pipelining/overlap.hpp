#pragma once

#include <array>
#include <vector>

#include "harness/clvet.hpp"

namespace clvet::pipelining {

/// The completed upload, kernel and download of one slice.
using SliceEvents = std::array<Event, 3>;

/// Notes how much the commands really overlapped, and their timeline. It never decides a verdict.
void note_overlap(Fixture& fx, const std::vector<SliceEvents>& slices);

}  // namespace clvet::pipelining
