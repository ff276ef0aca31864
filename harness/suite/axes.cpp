#include "harness/suite/axes.hpp"

#include <algorithm>
#include <set>

namespace clvet {
namespace {

std::string joined(const std::string& first, std::string_view separator, const std::string& second) {
  return first.empty() || second.empty() ? first + second : first + std::string(separator) + second;
}

Features needs_of(Type type) {
  Features needs;
  if (type.contains("long") || type.contains("ulong")) needs.insert(Feature::int64);
  if (type.contains("half")) needs.insert(Feature::fp16);
  if (type.contains("double")) needs.insert(Feature::fp64);
  return needs;
}

template <class TierOf>
Axis<Type> type_axis(const std::vector<Type>& types, const TierOf& tier_of) {
  Axis<Type> axis;
  for (const Type& type : types) axis.push_back({{type.id(), needs_of(type), tier_of(type)}, std::tuple(type)});
  return axis;
}

}  // namespace

Traits combine(const Traits& first, const Traits& second) {
  Traits both{.suffix = joined(first.suffix, "_", second.suffix),
              .needs = first.needs,
              .tier = std::max(first.tier, second.tier),
              .build = {.options = joined(first.build.options, " ", second.build.options),
                        .alone = first.build.alone || second.build.alone,
                        .from_binary = first.build.from_binary || second.build.from_binary,
                        .isolated = first.build.isolated || second.build.isolated,
                        .fresh = first.build.fresh || second.build.fresh,
                        .tests_front_end = first.build.tests_front_end || second.build.tests_front_end},
              .concern = joined(first.concern, "_", second.concern)};
  both.needs.insert(second.needs.begin(), second.needs.end());
  return both;
}

Axis<> variants(const std::vector<Traits>& list) {
  Axis<> axis;
  for (const Traits& traits : list) axis.push_back({traits, {}});
  return axis;
}

Axis<> other_builds() {
  return variants({{.suffix = "unoptimised", .build = {"-cl-opt-disable"}},
                   {.suffix = "from_binary", .build = {.from_binary = true}}});
}

Axis<> once() { return variants({Traits{}}); }

Axis<Type> every_type() {
  const std::set<std::string> quick{"char",  "uchar3", "short16", "ushort2", "int",     "uint8",
                                    "long3", "ulong2", "half4",   "float4",  "double16"};
  return type_axis(vector_types(),
                   [&](Type type) { return quick.contains(type.spelling()) ? Tier::quick : Tier::standard; });
}

Axis<Type> every_type_sampled() {
  const std::set<std::string> quick{"uchar3", "int", "double16"};
  return type_axis(vector_types(),
                   [&](Type type) { return quick.contains(type.spelling()) ? Tier::quick : Tier::standard; });
}

Axis<Type> some_types() {
  const std::set<std::string> standard{"uchar", "short3", "float4", "long16"};
  return type_axis(vector_types(), [&](Type type) {
    if (type.spelling() == "int") return Tier::quick;
    return standard.contains(type.spelling()) ? Tier::standard : Tier::deep;
  });
}

Axis<Type> just_int() { return choices<Type>({{"", type_named("int")}}); }

Axis<Type> padded_structs() {
  return type_axis(struct_types(),
                   [](Type type) { return type == struct_types().front() ? Tier::quick : Tier::standard; });
}

}  // namespace clvet
