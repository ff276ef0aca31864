// Votes, broadcasts, reductions and scans that a whole sub-group makes.

#include "test_collectives/cases.hpp"

namespace clvet::collectives {
namespace {

constexpr Scope scope = Scope::sub_group;
const std::string family = "sub_group";
const Type int_type = type_named("int");

Trial trial_of(Type type, CallList calls) { return {scope, type, type, std::move(calls), usual_shapes(scope)}; }

TestInfo core_info(const std::string& name, const std::string& summary) {
  return {.name = "sub_group_" + name,
          .summary = summary,
          .rules = {"subgroup.collectives"},
          .needs = {Feature::sub_groups}};
}

Trials votes(bool needs_all) {
  Trial trial = trial_of(int_type, {vote_call(family, needs_all)});
  // There are enough groups for a dissenter of each kind in each position, even if a group is one sub-group.
  trial.shapes = {{{45}, {96}}, {{128}, {262}}};
  return with_both_truths(trial, Tier::quick) + with_fixed_argument(trial, {1}, "1");
}

const TrialTest all{core_info("all", "sub_group_all is false just when some predicate is 0, wherever it is."),
                    votes(true)};
const TrialTest any{core_info("any", "sub_group_any is true just when some predicate is not 0, wherever it is."),
                    votes(false)};

Call constant_broadcast(size_t id) {
  return {concat("sub_group_broadcast(x, ", id, ')'), any_values,
          [id](Round& round) {
            for (const size_t member : round.callers) round.expect_value_of(member, id);
          },
          id == 0 ? "" : concat("get_sub_group_size() > ", id),
          [id](const Round& round) { return round.size() > id; }};
}

Trial broadcast_of(Type type) {
  Trial trial = trial_of(type, {broadcast_call(scope)});
  trial.shapes = {{{77}, {79}}};
  return trial;
}

const TrialTest broadcast{
    core_info("broadcast", "Each sub-group gets the whole value of the member that it names, whichever that is."),
    for_types(core_types(), {"ulong"}, broadcast_of) +
        single("constant_id",
               trial_of(int_type, {constant_broadcast(0), constant_broadcast(3), constant_broadcast(7),
                                   constant_broadcast(17), constant_broadcast(33)}))};

TrialTest fold_test(Fold fold) {
  Trials trials;
  for (const Operation operation : {Operation::add, Operation::min, Operation::max}) {
    const CallList calls{fold_call(family, fold, operation)};
    trials = trials + concern(name_of(operation),
                              for_types(core_types(), {}, [&](Type type) { return trial_of(type, calls); }));
  }
  return {core_info(
              name_of(fold),
              "The function gives exact results from arguments that show a wrong identity, sign, width or order."),
          trials};
}

const TrialTest folds[]{fold_test(Fold::reduce), fold_test(Fold::scan_inclusive), fold_test(Fold::scan_exclusive)};

Trial every_function(Type type) {
  Trial trial = trial_of(type, core_folds(scope) + CallList{broadcast_call(scope)});
  trial.shapes = {{{45}, {16}}, {{128, 2}, {3, 2}}};
  return trial;
}

const TrialTest functions{core_info("functions", "One kernel calls every broadcast, reduction and scan of a type."),
                          for_types(core_types(), {"long", "float"}, every_function) +
                              unoptimised(for_types({"int", "ulong", "float"}, {}, every_function))};

const TrialTest extended{
    {.name = "sub_group_extended_types",
     .summary = "Every function takes 8-bit and 16-bit integers, and a broadcast keeps every lane of a vector.",
     .rules = {"subgroup.extended-types"},
     .needs = {Feature::sub_groups, needs_extension("cl_khr_subgroup_extended_types")}},
    concern("functions", for_types(narrow_types(), {"char"}, every_function)) +
        concern("broadcast", for_types(vector_type_names(), {"short3"}, broadcast_of))};

const TrialTest shapes{{.name = "sub_group_shape",
                        .summary = "Votes, broadcasts, reductions and scans hold in every kind of work-group.",
                        .rules = {"subgroup.any-shape"},
                        .needs = {Feature::sub_groups}},
                       in_every_shape(trial_of(int_type, sample_of_folds(scope) + boolean_votes(family) +
                                                             CallList{broadcast_call(scope)}),
                                      "subgroup.any-shape")};

Trials same_argument(const std::string& type_name, double number, const std::string& literal) {
  const Type type = type_named(type_name);
  Trial trial = trial_of(type, core_folds(scope) + CallList{broadcast_call(scope)});
  trial.shapes = extension_shapes();
  return concern(type_name, with_fixed_argument(trial, {bits_of_number(scalar_of(type), number)}, literal));
}

const TrialTest same{
    core_info("same_argument",
              "An argument that the compiler knows to be the same for all still counts once for each "
              "member."),
    same_argument("int", -6, "-6") + same_argument("float", 1.5, "1.5f")};

const TrialTest waiver{{.name = "sub_group_progress_waived",
                        .summary = "A program builds and gives the same results with -cl-no-subgroup-ifp.",
                        .rules = {"subgroup.progress-waiver"},
                        .needs = {Feature::sub_groups, Feature::opencl_2_1},
                        .build = {"-cl-no-subgroup-ifp"}},
                       single("", trial_of(int_type, {fold_call(family, Fold::scan_inclusive, Operation::add)}))};

}  // namespace
}  // namespace clvet::collectives
