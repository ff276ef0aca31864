#include "test_address_spaces/variable_model.hpp"

#include "harness/data/format.hpp"
#include "test_address_spaces/literals.hpp"

namespace clvet::address_spaces {
namespace {

constexpr uint32_t first_count = 5;

HostArray given_at_first() { return constants("given", word(), VariableModel::items); }

}  // namespace

void write_update_kernels(KernelSource& out) {
  out.bind("ITEMS", VariableModel::items).bind("GIVEN", literals(given_at_first())).bind("FIRST", first_count);
  out.bind("NOINLINE", not_inlined).bind("STEP", R"({
    const uint id = get_global_id(0) - get_global_offset(0);
    out[id] = $given[id];
    out[$ITEMS + id] = $cleared[id];
    $given[id] = $given[id] * 3 + in[id];
    $cleared[id] ^= in[id];
    if (id == $ITEMS - 1) out[2 * $ITEMS] = $count++;
  })") << R"(
  global uint $given[$ITEMS] = $GIVEN;
  static uint $cleared[$ITEMS];
  uint $count = $FIRST;
  kernel void $advance(global const uint* in, global uint* out) $STEP
  $NOINLINE void $callee(global const uint* in, global uint* out) $STEP
  kernel void $advance_in_callee(global const uint* in, global uint* out) { $callee(in, out); })";
}

VariableModel::VariableModel(Fixture& fx, std::string owner)
    : fx_(&fx), owner_(std::move(owner)), cleared_(items, 0) {
  const HostArray given = given_at_first();
  for (size_t id = 0; id < items; ++id) given_.push_back(static_cast<uint32_t>(given.lane(id)));
}

Event VariableModel::step(const Workbench& bench, const Kernel& kernel, const On& on, size_t group, size_t offset) {
  const Words in = fx_->rng().words(items);
  Words expected = given_;
  expected.insert(expected.end(), cleared_.begin(), cleared_.end());
  expected.push_back(first_count + steps_);
  reports_.push_back({++steps_, bench.poisoned_words(expected.size()), expected});
  for (size_t id = 0; id < items; ++id) {
    given_[id] = given_[id] * 3 + in[id];
    cleared_[id] ^= in[id];
  }
  const Range range{{items}, group == 0 ? Extent{} : Extent{group}, offset == 0 ? Extent{} : Extent{offset}};
  return bench.launch(on, kernel, range, bench.upload(in), reports_.back().buffer);
}

void VariableModel::check() {
  for (const Report& report : std::exchange(reports_, {})) {
    fx_->expect_equal(formatted("the variables of {} as launch {} found them", owner_, report.step), report.buffer,
                      report.expected);
  }
}

}  // namespace clvet::address_spaces
