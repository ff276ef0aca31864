#include "test_svm/allocation.hpp"

#include <array>
#include <cstring>

namespace clvet::svm {

TestInfo svm_test(const std::string& name, const std::string& summary, const std::vector<std::string_view>& rules,
                  Features needs) {
  needs.insert({Feature::svm, Feature::opencl_2_0});
  return {.name = name, .summary = summary, .rules = rules, .needs = needs};
}

Features needs_of(Sharing sharing) {
  switch (sharing) {
    case Sharing::fine_grain: return {fine_grain_svm};
    case Sharing::atomics: return {fine_grain_svm, svm_atomics};
    case Sharing::system: return {system_svm};
    default: return {};
  }
}

Axis<Sharing> sharings(const std::vector<Sharing>& list) {
  constexpr std::array names{"coarse", "fine", "atomics", "system"};
  Axis<Sharing> axis;
  for (const Sharing sharing : list) {
    axis.push_back({{.suffix = names.at(static_cast<size_t>(sharing)),
                     .needs = needs_of(sharing),
                     .concern = sharing == Sharing::system ? "system" : ""},
                    {sharing}});
  }
  return axis;
}

Axis<Sharing> buffer_sharings() { return sharings({Sharing::coarse_grain, Sharing::fine_grain}); }
Axis<Sharing> every_sharing() { return buffer_sharings() + sharings({Sharing::system}); }

Axis<Sharing> mostly_coarse(Axis<Sharing> axis) {
  for (Point<Sharing>& point : axis) {
    if (std::get<0>(point.values) != Sharing::coarse_grain) point.traits.tier = Tier::standard;
  }
  return axis;
}

Axis<> unoptimised() {
  return variants({{.suffix = "unoptimised", .tier = Tier::standard, .build = {"-cl-opt-disable"}}});
}

Axis<> default_tier() { return variants({{.tier = Tier::standard}}); }

size_t largest_type_size(const Device& device) {
  return device.has(Feature::int64) ? sizeof(cl_long16) : sizeof(cl_int16);
}

Bytes random_bytes(Fixture& fx, size_t count) {
  const Words words = fx.rng().words(count / sizeof(uint32_t) + 1);
  const auto* const first = reinterpret_cast<const uint8_t*>(words.data());
  return {first, first + count};
}

HostArray as_array(std::span<const uint8_t> bytes) { return {type_named("uchar"), bytes}; }

void write_scramble(KernelSource& out) {
  out << R"(
  void $scramble_bytes(global uchar* bytes, uint count, uint key) {
    for (uint i = get_global_id(0); i < count; i += get_global_size(0)) bytes[i] = bytes[i] * 5u + key + i + (i >> 8);
  }
  kernel void $scramble(global uchar* bytes, uint count, uint key) { $scramble_bytes(bytes, count, key); })";
}

void scramble_model(std::span<uint8_t> bytes, uint32_t key) {
  for (uint8_t& byte : bytes) {
    const auto i = static_cast<uint32_t>(&byte - bytes.data());
    byte = static_cast<uint8_t>(byte * 5U + key + i + (i >> 8));
  }
}

Allocation::Allocation(Fixture& fx, Sharing sharing, size_t bytes)
    : Allocation(fx, allocate_svm(fx, sharing, type_named("uchar"), bytes)) {}

Allocation::Allocation(Fixture& fx, Svm allocated)
    : svm(std::move(allocated)), model(random_bytes(fx, svm.view.bytes())) {
  store_svm(fx, svm, fx.staged(as_array(model)));
}

Event Allocation::scramble(Fixture& fx, const On& on, size_t first, size_t count) {
  // An odd key changes the lowest bit of the first byte, so even a launch on one byte leaves a trace.
  const uint32_t key = fx.rng().word() | 1;
  scramble_model(model_of(first, count), key);
  return fx.launch(on, fx.kernel("scramble"), fixed_range, svm.at(first), count, key);
}

void Allocation::overwrite(Fixture& fx, size_t first, size_t count) {
  const Bytes fresh = random_bytes(fx, count);
  std::copy(fresh.begin(), fresh.end(), model_of(first, count).begin());
  fx.host_copy(region(first, count), fx.staged(as_array(fresh)));
}

void Allocation::expect_model(Fixture& fx, const std::string& what) const {
  fx.expect_equal(what, load_svm(fx, svm), as_array(model));
}

}  // namespace clvet::svm
