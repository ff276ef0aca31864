#pragma once

// What the suite's tests share: their axes, and an allocation with a host model of every byte.

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"
#include "harness/suite/svm.hpp"
#include "test_svm/features.hpp"

namespace clvet::svm {

TestInfo svm_test(const std::string& name, const std::string& summary, const std::vector<std::string_view>& rules,
                  Features needs = {});

Features needs_of(Sharing sharing);
/// System memory is a concern of its own, since a driver has no record of it and so takes other paths.
Axis<Sharing> sharings(const std::vector<Sharing>& list);
Axis<Sharing> buffer_sharings();
Axis<Sharing> every_sharing();
/// Leaves only coarse-grained memory in the quick tier.
Axis<Sharing> mostly_coarse(Axis<Sharing> axis);
Axis<> unoptimised();
Axis<> default_tier();

/// The size of long16, or of int16 on a device without 64-bit integers.
size_t largest_type_size(const Device& device);

using Bytes = std::vector<uint8_t>;
Bytes random_bytes(Fixture& fx, size_t count);
HostArray as_array(std::span<const uint8_t> bytes);

/// The function and the kernel `scramble`, which change each byte by its old value, its place and a key.
void write_scramble(KernelSource& out);
void scramble_model(std::span<uint8_t> bytes, uint32_t key);
/// Every launch has this size and loops over its data, since some drivers compile again for each size.
inline const Range fixed_range{{64}};

/// An allocation that starts with random bytes. All that a case leaves alone is the guard zone of the rest.
struct Allocation {
  Allocation(Fixture& fx, Sharing sharing, size_t bytes);
  Allocation(Fixture& fx, Svm allocated);
  /// For memory that already holds these bytes.
  Allocation(Svm allocated, Bytes contents) : svm(std::move(allocated)), model(std::move(contents)) {}

  size_t size() const { return model.size(); }
  HostView region(size_t first, size_t count) const { return svm.view.slice(first, count); }
  std::span<uint8_t> model_of(size_t first, size_t count) { return std::span(model).subspan(first, count); }

  /// Each of these changes the model too.
  Event scramble(Fixture& fx, const On& on, size_t first, size_t count);
  Event scramble(Fixture& fx) { return scramble(fx, {fx.queue()}, 0, size()); }
  /// The host stores random bytes, where it already has the right to.
  void overwrite(Fixture& fx, size_t first, size_t count);

  /// Compares the whole allocation with the model, after the commands of the fixture's queue.
  void expect_model(Fixture& fx, const std::string& what = "the allocation") const;

  Svm svm;
  Bytes model;
};

}  // namespace clvet::svm
