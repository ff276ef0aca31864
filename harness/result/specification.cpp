#include "harness/result/specification.hpp"

#include <cctype>
#include <map>

#include "harness/data/format.hpp"

namespace clvet::internal {
namespace {

/// The sections whose anchors do not follow from their headings.
const std::map<std::string, std::string> anchors{
    {"API: Accessing Mapped Regions of a Memory Object", "accessing-mapped-regions"},
    {"API: Appendix H, OpenCL 3.0 Backwards Compatibility", "opencl-3.0-backwards-compatibility"},
    {"API: Changes to OpenCL", "changes_to_opencl"},
    {"API: Device-Side Enqueue", "device-side-enqueue"},
    {"API: Event Objects", "event-objects"},
    {"API: Fence Operations", "memory-ordering-fence"},
    {"API: Image Descriptor", "image-descriptor"},
    {"API: Image Format Descriptor", "image-format-descriptor"},
    {"API: Markers, Barriers and Waiting for Events", "markers-barriers-waiting-for-events"},
    {"API: Memory Object Queries", "memory-object-queries"},
    {"API: Memory Ordering Rules", "memory-ordering-rules"},
    {"API: Optimization Options", "optimization-options"},
    {"API: Options Controlling the OpenCL C Version", "opencl-c-version"},
    {"API: Partitioning a Device", "platform-device-partitioning"},
    {"API: Profiling Operations on Memory Objects and Kernels", "profiling-operations"},
    {"API: Querying Devices", "platform-querying-devices"},
    {"API: Setting Kernel Arguments", "setting-kernel-arguments"},
    {"API: Shared Virtual Memory", "shared-virtual-memory"},
    {"C: Address Space Conversions", "addr-spaces-conversions"},
    {"C: Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch", "async-copies"},
    {"C: Atomic Flag Type and Operations", "atomic_flag"},
    {"C: Blocks, Restrictions", "restrictions-1"},
    {"C: Built-in Sub-Group Ballot Functions", "sub-group-ballot-functions"},
    {"C: Built-in Sub-Group Clustered Reduction Functions", "sub-group-clustered-reduction-functions"},
    {"C: Built-in Sub-Group General Purpose Shuffle Functions",
     "_built_in_sub_group_general_purpose_shuffle_functions"},
    {"C: Built-in Sub-Group Non-Uniform Scan and Reduction Functions",
     "_built_in_sub_group_non_uniform_scan_and_reduction_functions"},
    {"C: Built-in Sub-Group Non-Uniform Vote Functions", "_built_in_sub_group_non_uniform_vote_functions"},
    {"C: Built-in Sub-Group Relative Shuffle Functions", "_built_in_sub_group_relative_shuffle_functions"},
    {"C: Built-in Sub-Group Rotation Functions", "sub-group-rotate-functions"},
    {"C: Extended Async Copy Functions", "cl_khr_extended_async_copies"},
    {"C: Inference", "addr-spaces-inference"},
    {"C: Initialization", "_initialization"},
    {"C: Legacy 64-Bit Atomic Extensions", "atomic-legacy-int64"},
    {"C: OpenCL C 1.x Legacy Atomics", "atomic-legacy"},
    {"C: Pipe Functions, Restrictions", "restrictions-3"},
    {"C: The atomic_compare_exchange Functions", "atomic_compare_exchange"},
    {"C: The atomic_exchange Functions", "atomic_exchange"},
    {"C: The atomic_fetch and modify Functions", "atomic_fetch_key"},
    {"C: Usage for Declaration Scopes and Variable Types", "_usage_for_declaration_scopes_and_variable_types"},
    {"C: Work-group Collective Functions", "work-group-functions"},
    {"C: Work-group Collective Uniform Arithmetic Functions", "cl_khr_work_group_uniform_arithmetic"},
};

/// The API specification mostly has the anchors that Asciidoctor makes, and the C specification hyphenated ones.
std::string anchor_from(const std::string& document, const std::string& heading) {
  if (document == "Ext") return heading;
  const char separator = document == "C" ? '-' : '_';
  std::string anchor = document == "C" ? "" : "_";
  for (const unsigned char c : lower_case(heading)) {
    if (std::isalnum(c) != 0) anchor += static_cast<char>(c);
    if ((c == ' ' || c == '-' || c == '.' || c == '_') && !anchor.ends_with(separator)) anchor += separator;
  }
  return anchor;
}

}  // namespace

std::string specification_link(const CitedRule& rule) {
  const std::string section = rule.section.substr(0, rule.section.find(';'));
  const size_t colon = section.find(": ");
  const std::string document = section.substr(0, colon);
  if (colon == std::string::npos || (document != "API" && document != "C" && document != "Ext")) return {};
  const std::string heading = section.substr(colon + 2);
  const auto listed = anchors.find(section);
  return formatted("https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_{}.html#{}",
                   document == "C" ? "C" : "API",
                   listed != anchors.end() ? listed->second : anchor_from(document, heading));
}

}  // namespace clvet::internal
