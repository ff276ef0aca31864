#include "test_pipelining/overlap.hpp"

#include <algorithm>

#include "harness/data/format.hpp"

namespace clvet::pipelining {
namespace {

constexpr std::array lanes{"upload", "kernel", "download"};
constexpr size_t kernel_lane = 1;

struct Span {
  size_t lane;
  cl_ulong start;
  cl_ulong end;
};

std::string percentage(cl_ulong part, cl_ulong whole) { return concat(whole == 0 ? 0 : 100 * part / whole, '%'); }

}  // namespace

void note_overlap(Fixture& fx, const std::vector<SliceEvents>& slices) {
  std::vector<Span> spans;
  std::set<cl_ulong> moments;
  try {
    for (const SliceEvents& events : slices) {
      for (size_t lane = 0; lane < lanes.size(); ++lane) {
        spans.push_back({lane, fx.time_of(events.at(lane), NAMED(CL_PROFILING_COMMAND_START)).value,
                         fx.time_of(events.at(lane), NAMED(CL_PROFILING_COMMAND_END)).value});
        moments.insert({spans.back().start, spans.back().end});
      }
    }
  } catch (const CallError& error) {
    return fx.note("overlap", formatted("not measured: {}", error.what()));
  }

  cl_ulong computing = 0;
  cl_ulong computing_beside_transfer = 0;
  cl_ulong busy = 0;
  cl_ulong shared = 0;
  for (auto moment = moments.begin(); std::next(moment) != moments.end(); ++moment) {
    std::set<size_t> active;
    for (const Span& span : spans) {
      if (span.start <= *moment && *moment < span.end) active.insert(span.lane);
    }
    const cl_ulong length = *std::next(moment) - *moment;
    busy += active.empty() ? 0 : length;
    shared += active.size() > 1 ? length : 0;
    computing += active.contains(kernel_lane) ? length : 0;
    computing_beside_transfer += active.contains(kernel_lane) && active.size() > 1 ? length : 0;
  }
  fx.note("overlap",
          formatted("{} of kernel time ran beside a transfer; two kinds of command ran for {} of the busy time",
                    percentage(computing_beside_transfer, computing), percentage(shared, busy)));

  std::vector<std::string> timeline;
  for (const Span& span : spans)
    timeline.push_back(
        concat(lanes.at(span.lane), ' ', span.start - *moments.begin(), ' ', span.end - *moments.begin()));
  fx.note("timeline", join(timeline, ";"));
}

}  // namespace clvet::pipelining
