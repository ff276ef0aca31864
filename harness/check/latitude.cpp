#include "harness/check/latitude.hpp"

#include <algorithm>
#include <cmath>

#include "harness/check/instrumentation.hpp"
#include "harness/data/format.hpp"
#include "harness/data/lane_values.hpp"
#include "harness/data/regex.hpp"
#include "harness/files/comparison.hpp"

namespace clvet::internal {
namespace {

const std::vector<std::pair<std::string, std::string>> open_words{
    {R"(\b(native_\w+|half_\w+|fast_(length|distance|normalize)|lgamma\w*|read_image[fh]|write_image[fh]|half\d*)\b)",
     "whose accuracy is largely up to the device"},
    {R"(\b(ilogb|remquo|nan|smoothstep|CLK_ADDRESS_NONE|CL_ADDRESS_NONE)\b)",
     "whose results are up to the device for some arguments"},
    {R"(\b(__OPENCL_\w+|__opencl_c_\w+|__IMAGE_SUPPORT__|__EMBEDDED_PROFILE__|FP_FAST_FMA\w*|\w*sub_group\w*)\b)",
     "which differs between devices"},
    {R"((?m)^[ \t]*#[ \t]*(if|elif).*?\b\K(__[A-Za-z]\w+|CL_VERSION_\w+|POCL\w+))", "which a compiler may define"},
    {"-cl-(fast-relaxed-math|unsafe-math-optimizations|finite-math-only|mad-enable|no-signed-zeros|"
     "single-precision-constant)",
     "which changes floating-point results in ways that the referee does not follow"}};

/// The variants try few of the possible directions of error, so their spread is widened.
constexpr double spread_factor = 8;
constexpr double least_ulp = 4;

bool is_explained(const Argument& output, const HostArray& actual, const HostArray& reference,
                  const std::vector<HostArray>& variants) {
  const Scalar& scalar = output.scalar();
  // An integer that rounding can move, such as a count of iterations, may move by any amount.
  if (scalar.kind != Scalar::Kind::floating) {
    return std::ranges::any_of(
        variants, [&](const HostArray& each) { return compare_in_order(reference, each.bytes()).has_value(); });
  }
  const HostArray listed = output.values();
  const size_t lanes = output.type().lanes().size();
  for (size_t i = 0; i < output.count * lanes; ++i) {
    const auto value = [&](const HostArray& array) { return value_of(scalar, array.lane(i / lanes, i % lanes)); };
    const auto distance = [&](const HostArray& one, const HostArray& other) -> double {
      if (value(one) == value(other) || (std::isnan(value(one)) && std::isnan(value(other)))) return 0;
      const double gap = std::abs(value(one) - value(other));
      return std::isnan(gap) ? INFINITY : gap;
    };
    double spread = 0;
    for (const HostArray& each : variants) spread = std::max(spread, distance(each, reference));
    const double ulp = std::isfinite(value(listed)) ? ulp_at(scalar, value(listed)) : 0;
    const double allowed = spread_factor * spread + output.tolerance.absolute +
                           (least_ulp + static_cast<double>(output.tolerance.ulp)) * ulp;
    if (distance(actual, listed) > allowed) return false;
  }
  return true;
}

/// An array in a struct counts wherever the struct lies.
bool has_large_private_array(const std::string& ir) {
  constexpr double most_elements = 10'000;
  static const Regex declaration(R"(= (alloca|type) )");
  static const Regex outer(R"([[<](\d+) x ([[<])?(.*))");
  for (const std::string& line : split(ir, '\n')) {
    if (declaration.groups_in(line).empty()) continue;
    double elements = 1;
    for (auto parts = outer.groups_in(line); !parts.empty(); parts = outer.groups_in(parts[2] + parts[3])) {
      if ((elements *= std::stod(parts[1])) >= most_elements) return true;
      if (parts[2].empty()) elements = 1;
    }
  }
  return false;
}

}  // namespace

std::vector<std::string> latitude_in(const TestFile& file, const FileTest& test, const SourceText& source,
                                     const std::string& ir) {
  std::string words = source.code() + '\n' + file.build_options;
  for (const Argument& input : test.inputs) words += ' ' + join(input.constants, " ");
  std::vector<std::string> reasons;
  for (const auto& [pattern, reason] : open_words) {
    if (const std::string word = first_match(pattern, words); !word.empty())
      reasons.push_back(formatted("The kernel uses {}, {}.", word, reason));
  }
  if (ir.empty() ? has_match(R"(\batom(ic)?_)", words) : !atomics_commute(ir))
    reasons.emplace_back("The order of the kernel's atomics may matter, and the referee tried only two orders.");
  if (has_match(R"((?m)^  %(?!sub\.ptr)\S+ = ptrtoint )", ir))
    reasons.emplace_back("The kernel makes an integer of an address, which differs between devices.");
  if (has_large_private_array(ir))
    reasons.emplace_back("The kernel has a large private array, for which a device may have no room.");
  const std::string pointer = R"((i16|i32|i64|float|double)( addrspace\(\d\))?\*)";
  if (has_match(formatted("= bitcast {0} \\S+ to {0},", pointer), ir))
    reasons.emplace_back(
        "The kernel casts a pointer to another type's, and compilers may assume that it does not.");
  const std::string group_word = first_match(R"(\b(get_\w*(local|group)\w*|(__)?local|\w*work_group\w*)\b)", words);
  if (test.range.local.empty() && !group_word.empty())
    reasons.push_back(
        formatted("The kernel uses {}, and the driver chooses the local size. Give one.", group_word));
  return reasons;
}

std::vector<std::string> latitude_of(const DeviceIdentity& device, const DeviceIdentity& referee,
                                     const SourceText& source, const std::string& ir) {
  static const Regex extension(R"((?-i)\b(cl(?:es)?_[a-z]+_\w+)(.*))");
  static const Regex condition(R"(^\s*#\s*(if|elif))");
  std::vector<std::string> reasons;
  for (const std::string& line : split(source.code(), '\n')) {
    if (!condition.is_in(line)) continue;
    for (auto parts = extension.groups_in(line); !parts.empty(); parts = extension.groups_in(parts[2])) {
      if (!device.offers(parts[1]) || !referee.offers(parts[1]))
        add_missing(reasons, {formatted("The kernel asks for {}, which differs between devices.", parts[1])});
    }
  }
  if (!device.offers("cl_khr_fp64") && has_match(R"(\bdouble\b)", ir))
    reasons.emplace_back("The kernel has double-precision values, such as 0.1, and a device has only floats.");
  return reasons;
}

bool rounding_explains(const FileTest& test, const Outputs& actual, const Outputs& reference,
                       const std::vector<Outputs>& variants) {
  for (size_t i = 0; i < actual.size(); ++i) {
    std::vector<HostArray> own;
    for (const Outputs& each : variants) own.push_back(each[i]);
    if (compare_with(test.outputs[i], actual[i]) && !is_explained(test.outputs[i], actual[i], reference[i], own))
      return false;
  }
  return !variants.empty();
}

}  // namespace clvet::internal
