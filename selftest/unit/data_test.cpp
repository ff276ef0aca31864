#include <gmock/gmock.h>

#include <set>

#include "harness/data/compare.hpp"

namespace clvet::internal {
namespace {

using ::testing::HasSubstr;

HostArray sample(Type type, size_t count) {
  Random random(7);
  return HostArray::random(type, count, random);
}

TEST(Types, HaveTheLayoutOfOpenClC) {
  EXPECT_EQ(vector_types().size(), 66);
  EXPECT_EQ(type_named("half3").size(), 8);
  EXPECT_EQ(type_named("double16").size(), 128);
  EXPECT_EQ(type_named("float3").as_unsigned(), type_named("uint3"));
  const Type mixed = struct_types().at(2);
  EXPECT_EQ(mixed.members(), "uchar a; float3 b; short2 c; char3 d; ushort e; ");
  EXPECT_EQ(mixed.size(), 48);
  EXPECT_EQ(mixed.lanes().at(1).offset, 16);
  EXPECT_EQ(mixed.lanes().back().offset, 40);
}

TEST(RandomData, IsTheSameEverywhere) {
  // The published first output of SplitMix64 for seed 0.
  EXPECT_EQ(Random(0).bits(), 0xe220a8397b1dcdaf);
  EXPECT_NE(Random(1, "a").bits(), Random(1, "b").bits());
}

TEST(RandomData, HoldsEveryEdgeValueAndNoPoison) {
  for (const Type& type : vector_types()) {
    const HostArray array = sample(type, 2000);
    const Scalar& scalar = *type.lanes()[0].scalar;
    std::set<uint64_t> seen;
    for (size_t i = 0; i < array.size(); ++i) {
      for (size_t lane = 0; lane < type.lanes().size(); ++lane) seen.insert(array.lane(i, lane));
    }
    for (const uint64_t edge : scalar.edge_values()) EXPECT_TRUE(seen.contains(edge)) << type << ' ' << edge;
    EXPECT_FALSE(seen.contains(HostArray(type, 1).lane(0))) << type;
  }
}

TEST(Comparison, SeesEveryBitOfALaneAndNoneOfPadding) {
  for (const Type& type : {type_named("short3"), type_named("double2"), struct_types().at(2)}) {
    const HostArray expected = sample(type, 3);
    std::set<size_t> lane_bytes;
    for (const Lane& lane : type.lanes()) {
      for (size_t i = 0; i < lane.scalar->size; ++i) lane_bytes.insert(lane.offset + i);
    }
    for (size_t bit = 0; bit < 8 * expected.bytes().size(); ++bit) {
      std::vector<uint8_t> actual(expected.bytes().begin(), expected.bytes().end());
      actual[bit / 8] ^= 1U << bit % 8;
      const bool matters = lane_bytes.contains(bit / 8 % type.size());
      EXPECT_EQ(compare_in_order(expected, actual).has_value(), matters) << type << " bit " << bit;
      EXPECT_EQ(compare_as_multiset(expected, actual, 1).has_value(), matters) << type << " bit " << bit;
    }
  }
}

TEST(Comparison, NamesIndexLaneAndValues) {
  HostArray expected(type_named("int4"), 5);
  expected.set_lane(3, 2, 0xfffffffe);
  const auto difference = compare_in_order(expected, HostArray(expected.type(), 5).bytes());
  ASSERT_TRUE(difference);
  EXPECT_EQ(difference->summary, "1 of 5 elements wrong");
  EXPECT_THAT(difference->table, ::testing::ContainsRegex("3 +s2 +0xfffffffe \\(-2\\) +0xa5a5a5a5 \\(poison\\)"));
}

TEST(Comparison, MultisetCountsCopiesAndKeepsRunsWhole) {
  const HostArray expected({1, 2, 2, 3});
  const auto differs = [&](const std::vector<uint32_t>& actual, size_t run) {
    return compare_as_multiset(expected, HostArray(actual).bytes(), run);
  };
  EXPECT_FALSE(differs({2, 3, 2, 1}, 1));
  EXPECT_THAT(differs({1, 1, 3, 3}, 1)->summary, HasSubstr("2 of 4 elements missing"));
  EXPECT_FALSE(differs({2, 3, 1, 2}, 2));
  EXPECT_TRUE(differs({2, 3, 2, 1}, 2));
}

TEST(Comparison, TellsAQuietedNanFromOtherDamage) {
  const auto floats = [](const std::vector<uint32_t>& bits) { return HostArray(bits).as(type_named("float")); };
  const HostArray signalling = floats({0x7f800001, 5});
  const HostArray quiet = floats({0x7fc00001, 5});
  EXPECT_TRUE(compare_in_order(signalling, quiet.bytes())->only_quieted_nans);
  EXPECT_TRUE(compare_as_multiset(signalling, quiet.bytes(), 1)->only_quieted_nans);
  EXPECT_FALSE(compare_in_order(quiet, signalling.bytes())->only_quieted_nans);
  EXPECT_FALSE(compare_as_multiset(quiet, signalling.bytes(), 1)->only_quieted_nans);
  EXPECT_FALSE(compare_in_order(signalling, floats({0x7fc00000, 5}).bytes())->only_quieted_nans);
}

}  // namespace
}  // namespace clvet::internal
