#include "harness/check/referee.hpp"

#include <algorithm>
#include <set>

#include "harness/check/latitude.hpp"
#include "harness/check/schedules.hpp"
#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"

namespace clvet::internal {
namespace {

using Checks = Oclgrind::Checks;

/// A byte unlike poison, of which any type makes an ordinary number.
constexpr uint64_t other_contents = 0x4242424242424242;

}  // namespace

Referee::Referee(const TestFile& file, const FoundDevice& oclgrind, const RunSettings& settings)
    : source_(file), file_(file), oclgrind_(oclgrind, settings) {
  file_.source = source_.text();
  file_.tests.clear();
  // The fourth lane of a 3-vector would count as uninitialised.
  file_.build_options += " -fpreserve-vec3-type";
}

FileTest Referee::with_local_size(FileTest test) const {
  if (test.range.local.empty() && !has_match("reqd_work_group_size", source_.code()))
    test.range.local = large_group_in(test.range.global);
  return test;
}

Opinion Referee::opinion_on(const FileTest& given) {
  const FileTest test = with_local_size(without_values(given));
  Opinion opinion{.has_written_output = !test.outputs.empty()};
  opinion.reference = simulate(with_only(file_, test), opinion);
  const auto is_open = [&] { return opinion.faults.empty() && opinion.reference.has_ended(); };
  if (is_open()) try_other_schedules(test, given.range.local.empty(), opinion);
  if (is_open()) look_behind_waits(test, opinion);
  if (is_open()) try_other_contents(test, opinion);
  if (is_open() && clang_name_.empty()) compile();
  if (is_open()) check_arithmetic(test, opinion);
  if (!is_open()) return opinion;

  // Its optimiser has bugs, but also shows what optimisers make of undefined behaviour that no check knows.
  const Simulation optimised = oclgrind_.run(with_only(file_, test), Checks::basic);
  if (optimised.has_ended() && difference_of(test, opinion.reference.outputs, optimised.outputs)) {
    opinion.latitude.emplace_back(
        "Oclgrind gives other results when it optimises. That is a bug of its own, or undefined behaviour that it "
        "does not check, such as access through a pointer of the wrong type.");
    opinion.notes.push_back(opinion.latitude.back());
  }
  add_missing(opinion.latitude, latitude_in(file_, given, source_, compiled_.ir));
  return opinion;
}

Simulation Referee::simulate(const TestFile& file, Opinion& opinion) const {
  // An optimiser removes some faults, and makes harmless ones of its own.
  Simulation simulation = oclgrind_.run(unoptimised(file), Checks::all);
  const Status status = simulation.result.status;
  if (simulation.complaints.empty() && (status == Status::crash || status == Status::skip)) {
    const std::string obstacle = simulation.obstacle;
    simulation = oclgrind_.run(unoptimised(file), Checks::races);
    if (simulation.has_ended())
      add_missing(opinion.reservations,
                  {formatted("Oclgrind could not look for uninitialised values: {}.", obstacle)});
  }
  for (const Complaint& complaint : simulation.complaints) add_complaint(complaint, source_, opinion);
  return simulation;
}

void Referee::try_other_schedules(const FileTest& test, bool is_size_open, Opinion& opinion) const {
  if (test.range.local.empty()) return;
  const auto compare = [&](const TestFile& file, std::string_view how) {
    const Simulation other = simulate(file, opinion);
    if (other.has_ended()) return difference_of(test, opinion.reference.outputs, other.outputs);
    opinion.reservations.push_back(formatted("Oclgrind could not run the kernel {}: {}.", how, other.obstacle));
    return std::optional<Difference>();
  };
  if (compare(in_reverse(with_only(file_, test)), "with its work-items in reverse") && opinion.faults.empty()) {
    if (!has_match("\\batom(ic)?_", source_.code())) {
      add_fault(opinion, {"a data race", {"Its results change when its work-items run in reverse."}});
    } else {
      opinion.reservations.emplace_back(
          "The results depend on the order of the kernel's atomics, so many are right: they change when its "
          "work-items run in reverse.");
    }
  }
  if (!is_size_open || !opinion.faults.empty()) return;
  FileTest in_single_items = test;
  std::ranges::fill(in_single_items.range.local, 1);
  if (compare(with_only(file_, in_single_items), "in groups of one"))
    opinion.reservations.emplace_back("The results depend on the local size, which the driver chooses. Give one.");
}

/// Oclgrind takes a wait for copies to be a barrier, which it need not be.
void Referee::look_behind_waits(const FileTest& test, Opinion& opinion) const {
  if (!has_match("wait_group_events", source_.code())) return;
  const auto races_with = [&](std::string_view wait) {
    Simulation simulation = oclgrind_.run(unoptimised(without_copies(with_only(file_, test), wait)), Checks::races);
    std::erase_if(simulation.complaints,
                  [](const Complaint& each) { return !has_match("data race", each.headline); });
    return simulation;
  };
  const Simulation unordered = races_with("(void)0");
  if (unordered.has_ended() && unordered.complaints.empty()) return;
  // Without its data the kernel may race for other reasons.
  const Simulation ordered = races_with("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");
  if (!unordered.complaints.empty() && ordered.has_ended() && ordered.complaints.empty()) {
    for (const Complaint& complaint : unordered.complaints) add_complaint(complaint, source_, opinion);
  } else {
    opinion.reservations.emplace_back("The referee could not tell whether the kernel takes a wait for a barrier.");
  }
}

void Referee::try_other_contents(const FileTest& test, Opinion& opinion) const {
  FileTest filled = test;
  for (Argument output : test.outputs) {
    if (output.kind != Argument::Kind::buffer ||
        std::ranges::count(test.inputs, output.index, &Argument::index) != 0)
      continue;
    output.contents = Argument::Contents::listed;
    output.lanes = {other_contents & output.scalar().all_bits()};
    filled.inputs.push_back(output);
  }
  if (filled.inputs.size() == test.inputs.size()) return;
  const Simulation other = oclgrind_.run(unoptimised(with_only(file_, filled)), Checks::basic);
  if (!other.has_ended()) {
    opinion.reservations.push_back(
        formatted("Oclgrind could not run the kernel with other contents in its outputs: {}.", other.obstacle));
    return;
  }
  opinion.has_written_output = false;
  for (size_t i = 0; i < test.outputs.size(); ++i) {
    const Argument& output = test.outputs[i];
    const uint64_t mask = output.scalar().all_bits();
    const size_t lanes = output.type().lanes().size();
    size_t unwritten = 0;
    size_t changed = 0;
    for (size_t at = 0; at < output.count * lanes; ++at) {
      const uint64_t first = opinion.reference.outputs[i].lane(at / lanes, at % lanes);
      const uint64_t second = other.outputs[i].lane(at / lanes, at % lanes);
      const bool is_unwritten =
          first == (0x0101010101010101U * poison_byte & mask) && second == (other_contents & mask);
      unwritten += is_unwritten ? 1 : 0;
      changed += !is_unwritten && first != second ? 1 : 0;
    }
    opinion.has_written_output |= unwritten < output.count * lanes;
    if (changed != 0) {
      add_fault(opinion, {"a use of an output's uninitialised contents",
                          {formatted("Argument {} (line {}) depends on what an output held before the launch. An "
                                     "arg_in with an output's index gives it contents.",
                                     output.index, output.line)}});
    } else if (unwritten != 0) {
      opinion.notes.push_back(formatted("The kernel leaves {} of the {} of argument {} unwritten.", unwritten,
                                        counted(output.count * lanes, "value"), output.index));
    }
  }
}

void Referee::compile() {
  // LLVM reads no bitcode that is newer than itself.
  clang_name_ = formatted("clang-{}", oclgrind_.clang_version());
  std::optional<std::filesystem::path> clang = os::find_program(clang_name_);
  if (!clang) clang = os::find_program("clang");
  if (clang) compiled_ = front_end_.emplace(*clang).compile(file_, device().identity);
}

Simulation Referee::run_ir(const FileTest& test, const std::string& ir) const {
  TestFile file = with_only(file_, test);
  file.source.clear();
  file.binary = front_end_->assemble(ir);
  return file.binary.empty() ? Simulation{} : oclgrind_.run(file, Checks::basic);
}

bool Referee::look_for_hazards(const FileTest& test, const Instrumented& guarded, bool is_undefined,
                               Opinion& opinion) const {
  static const Regex report("^Invalid read of size 1 at global memory address 0x([0-9a-f]{8})$");
  if (guarded.hazards.empty()) return true;
  const Simulation simulation = run_ir(test, guarded.ir);
  const bool is_unchanged =
      simulation.has_ended() && !difference_of(test, opinion.reference.outputs, simulation.outputs);
  std::set<size_t> struck;
  bool has_gone_astray = false;
  for (const Complaint& complaint : simulation.complaints) {
    const auto parts = report.groups_in(complaint.headline);
    const size_t index = parts.empty() ? SIZE_MAX : std::stoul(parts[1], nullptr, 16) - first_hazard_address;
    index < guarded.hazards.size() ? void(struck.insert(index)) : void(has_gone_astray = true);
  }
  for (const size_t index : struck) {
    const auto& [kind, line] = guarded.hazards[index];
    if (is_undefined || !is_unchanged || has_gone_astray) {
      add_fault(opinion, {kind, {source_.quote(line)}});
    } else {
      const std::string sentence =
          formatted("There is {}. Its result seems to go unused.\n{}", kind, source_.quote(line));
      add_missing(opinion.latitude, {sentence});
      add_missing(opinion.notes, {sentence});
    }
  }
  return is_unchanged;
}

void Referee::check_arithmetic(const FileTest& test, Opinion& opinion) const {
  for (const Warning& warning : compiled_.warnings) add_warning(warning, source_, opinion);
  opinion.has_checked_arithmetic = !compiled_.ir.empty() &&
                                   look_for_hazards(test, guarding_undefined(compiled_.ir), true, opinion) &&
                                   look_for_hazards(test, guarding_unspecified(compiled_.ir), false, opinion);
  if (!opinion.has_checked_arithmetic) {
    opinion.notes.push_back(
        formatted("Signed overflow, division by zero and conversions were not checked. That needs {}, and Oclgrind "
                  "to run its "
                  "output.",
                  clang_name_));
  }
}

std::optional<std::vector<Outputs>> Referee::other_roundings(const FileTest& test) const {
  std::vector<Outputs> variants;
  if (compiled_.ir.empty())
    return !has_match(R"(\b(float|double)|\d\.|\.\d)", source_.code()) ? std::optional(variants) : std::nullopt;
  if (!has_match(R"(= (f(add|sub|mul|div|cmp|p\w+)|call .*\b(float|double)))", compiled_.ir)) return variants;
  for (size_t i = 0; i < rounding_variants; ++i) {
    const Simulation simulation = run_ir(with_local_size(test), rounding_otherwise(compiled_.ir, i));
    if (!simulation.has_ended()) return {};
    variants.push_back(simulation.outputs);
  }
  return variants;
}

std::vector<std::string> Referee::latitude_for(const DeviceIdentity& other) const {
  return latitude_of(other, device().identity, source_, compiled_.ir);
}

}  // namespace clvet::internal
