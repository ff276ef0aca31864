#include "test_atomics/litmus/launch.hpp"

#include <bit>
#include <cstring>

#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"
#include "test_atomics/litmus/kernel.hpp"

namespace clvet::atomics {
namespace {

constexpr const char* outcomes_in_c = R"(
typedef struct { size_t instances, length, per_region, region_size, instance_step, location_step, scatter[3], registers, locations, size; cl_ulong unit; } Litmus;

static unsigned litmus_value(const Litmus* test, const char* array, size_t index) {
  cl_ulong bits = 0;
  memcpy(&bits, array + index * test->size, test->size);
  return bits % test->unit == 0 && bits / test->unit < 16 ? bits / test->unit : 14;
}

/* An outcome has a hex digit for each of z, y, x, r3, r2, r1 and r0. An f is a register that was not loaded.
   Only the chunks whose use is 1 belong to the test. */
static void expect_outcomes(Litmus test, const char* uses, const char* memory, const char* registers, const cl_uint* allowed, size_t count) {
  for (size_t i = 0; i < test.instances; ++i) {
    if (uses[i / test.length] != 1) continue;
    unsigned outcome = 0xffff << 4 * test.registers & 0xffff;
    for (size_t r = 0; r < test.registers; ++r) outcome |= litmus_value(&test, registers, r * test.instances + i) << 4 * r;
    for (size_t l = 0; l < test.locations; ++l)
      outcome |= litmus_value(&test, memory, i / test.per_region * test.region_size + i * test.scatter[l] % test.per_region * test.instance_step + l * test.location_step) << 4 * (4 + l);
    size_t k = 0;
    while (k < count && allowed[k] != outcome) ++k;
    if (k == count) STOP(WRONG, "instance %zu has the forbidden outcome %07x", i, outcome);
  }
}
)";

uint64_t element(const HostView& view, size_t size, size_t index) {
  uint64_t bits = 0;
  std::memcpy(&bits, view.address.value + index * size, size);
  return bits;
}

Buffer zeros(const Fixture& fx, Type type, size_t count) {
  return fx.writable(HostArray(type, std::vector<uint8_t>(count * type.size())));
}

cl_uint word(size_t value) { return static_cast<cl_uint>(value); }

}  // namespace

LitmusLaunch::LitmusLaunch(Fixture& fx, const Kernel& kernel, const Litmus& litmus, const OutcomeModel& model,
                           const LaunchLimits& device, const Stress& stress)
    : fx_(fx),
      kernel_(kernel),
      litmus_(litmus),
      model_(model),
      bits_(type_named(litmus.type).as_unsigned()),
      unit_(litmus.unit()),
      stress_(stress),
      layout_(fit_layout(stress_, litmus, model.locations(), device)),
      plan_(assign_roles(litmus, stress_, layout_, sub_group_ids(), fx.rng())),
      results_(run(plan_.assignments, stress_.rounds)) {}

LitmusLaunch::Results LitmusLaunch::run(const Words& assignments, size_t rounds) const {
  const Range range = Range::of_groups({stress_.groups}, {stress_.group_size});
  const Type words = type_named("uint");
  const size_t chunks = layout_.instances() / stress_.length;
  const Buffer memory = zeros(fx_, bits_, layout_.regions * layout_.region_size);
  const Buffer registers = fx_.poisoned(bits_, std::max<size_t>(1, model_.registers() * layout_.instances()));
  const Buffer overlaps = zeros(fx_, words, std::max(chunks * roles_per_chunk, range.items()));
  fx_.launch(kernel_, range, memory, local_array(bits_, litmus_.placement.uses_local() ? layout_.region_size : 1),
             registers, fx_.upload(assignments), zeros(fx_, words, chunks), overlaps,
             zeros(fx_, words, stress_rows * range.items()), rounds, stress_.length, layout_.instances(),
             layout_.instances_per_region - 1,
             cl_uint4{{layout_.scatter[x], layout_.scatter[y], layout_.scatter[z], 0}},
             cl_uint2{{word(layout_.instance_step), word(layout_.location_step)}}, layout_.region_size,
             stress_.quorum, stress_.spins, stress_.writes);
  return {fx_.download(memory), fx_.download(registers), fx_.download(overlaps)};
}

/// A kernel has the same sub-groups in every launch with this group size, so one without rounds can tell them.
Words LitmusLaunch::sub_group_ids() const {
  if (litmus_.placement.team != Team::sub_group) return {};
  const HostView answers = run({unassigned}, 0).overlaps;
  Words ids(stress_.groups * stress_.group_size);
  std::memcpy(ids.data(), answers.address.value, ids.size() * sizeof(uint32_t));
  return ids;
}

Outcome LitmusLaunch::outcome_of(size_t instance) const {
  const auto value = [&](const HostView& view, size_t index) {
    const uint64_t bits = element(view, bits_.size(), index);
    return bits % unit_ == 0 && bits / unit_ < 16 ? static_cast<uint32_t>(bits / unit_) : garbage;
  };
  Outcome outcome = initial_outcome;
  for (size_t reg = 0; reg < model_.registers(); ++reg)
    outcome = with_field(outcome, reg, value(results_.registers, reg * layout_.instances() + instance));
  for (size_t location = 0; location < model_.locations(); ++location)
    outcome =
        with_field(outcome, most_registers + location, value(results_.memory, layout_.slot(instance, location)));
  return outcome;
}

Tally LitmusLaunch::tally(ChunkUse use) const {
  Tally tally;
  for (size_t chunk = 0; chunk < plan_.chunks.size(); ++chunk) {
    if (plan_.chunks[chunk] != use) continue;
    size_t most_others = 0;
    for (size_t assignment = chunk * roles_per_chunk; assignment < (chunk + 1) * roles_per_chunk; ++assignment)
      most_others =
          std::max<size_t>(most_others, std::popcount(element(results_.overlaps, sizeof(cl_uint), assignment)));
    tally.instances += stress_.length;
    if (most_others > 0) tally.overlapped += stress_.length;
    if (most_others + 1 >= litmus_.shape->threads.size()) tally.fully_overlapped += stress_.length;
    for (size_t i = 0; i < stress_.length; ++i) ++tally.outcomes[outcome_of(chunk * stress_.length + i)];
  }
  return tally;
}

void LitmusLaunch::expect_consistent(const Tally& tally) const {
  std::string table;
  std::string commonest;
  uint64_t most = 0;
  uint64_t wrong = 0;
  for (const auto& [outcome, count] : tally.outcomes) {
    const bool is_allowed = model_.consistent().contains(outcome);
    table += formatted("{:>8}  {}{}\n", count, model_.describe(outcome), is_allowed ? "" : " (forbidden)");
    if (is_allowed) continue;
    wrong += count;
    if (count > most) commonest = model_.describe(outcome);
    most = std::max(most, count);
  }
  const Difference difference{formatted("{} of {} have a forbidden one, such as {}", wrong,
                                        counted(tally.instances, "instance"), commonest),
                              table + describe(stress_) + '\n'};

  const Words allowed(model_.consistent().begin(), model_.consistent().end());
  const HostArray uses(type_named("uchar"),
                       {reinterpret_cast<const uint8_t*>(plan_.chunks.data()), plan_.chunks.size()});
  const std::string statement = formatted(
      "expect_outcomes((Litmus){{{}, {}, {}, {}, {}, {}, {{{}}}, {}, {}, {}, {}}}, {}, {}, {}, (cl_uint[]){{{}}}, "
      "{});",
      layout_.instances(), stress_.length, layout_.instances_per_region, layout_.region_size, layout_.instance_step,
      layout_.location_step, join(layout_.scatter, ", "), model_.registers(), model_.locations(), bits_.size(),
      unit_, fx_.staged(uses).address.text, results_.memory.address.text, results_.registers.address.text,
      join(allowed, ", "), allowed.size());
  expect_no_difference(fx_, "outcomes", wrong == 0 ? std::nullopt : std::optional(difference),
                       {outcomes_in_c, statement}, {results_.memory, results_.registers, results_.overlaps});
}

}  // namespace clvet::atomics
