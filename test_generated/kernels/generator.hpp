#pragma once

#include "test_generated/kernels/values.hpp"

namespace clvet::generated {

/// The kernel with this number. Its program is generated only when it is asked for.
language::InterpretedKernel generate_kernel(const Recipe& recipe);

/// Where a statement stands.
struct Site {
  Scope scope{};
  /// Who gets here together.
  Team team = Team::work_group;
  int depth = 0;
  /// How often the loops around it can repeat it.
  size_t rounds = 1;
  /// Statements that leave, and that the team may take together.
  std::vector<std::string> exits{};

  /// A statement that may be repeated at will, with a hole for a value of the type, within the bound.
  struct Update {
    std::string pattern;
    Number type;
    std::optional<int> bits{};
  };
  std::vector<Update> updates{};

  struct Pointer {
    std::string name;
    /// What it points to.
    Place target;
  };
  std::vector<Pointer> pointers{};

  /// A block that those who agree on `agreeing` enter together.
  Site inner(Team agreeing = Team::work_group) const;
};

/// Writes one kernel and its helpers. They are race-free and defined by construction, and the interpreter checks
/// that.
class Generator {
 public:
  Generator(Random& random, const Recipe& recipe);
  std::string program();

 private:
  using Maker = std::string (Generator::*)(Site&);

  /// Memory with an element for each work-item.
  struct SharedArray {
    /// With a hole for the work-item's local id.
    std::string element;
    const Layout* layout;
    bool is_local;
  };

  bool has(Ingredient ingredient) const { return recipe_.has(ingredient); }
  std::string new_name(const char* stem) { return stem + std::to_string(names_++); }

  // In generator.cpp.
  void add_program_scope_table(const char* space);
  std::string outputs(const Site& site, size_t first_place);
  std::string sequence(Site& site, size_t count);
  std::string block(Site site, const std::string& start = "", const std::string& end = "");
  std::string call(Site& site);
  void add_function(Site& site);
  std::string define_helper(const Site& caller, Site inside, const Layout& result,
                            const std::vector<std::string>& parameters);

  // In variables.cpp.
  std::string declare(Site& site, const Layout& layout, const std::string& value, Team team = Team::work_item);
  std::string declaration(Site& site);
  std::string accumulator(Site& site);
  std::string pointer(Site& site);
  std::optional<Place> pointee(const Site& site, const Place* like);
  std::string update(Site& site);
  std::string assignment(const Site& site, Place target, const Scope& sources);
  /// An assignment of something that depends on the place, so that it matters to the results.
  std::string use(const Site& site, const Place& place);

  // In control_flow.cpp.
  Team any_team(size_t percent_per_item);
  std::string branch(Site& site);
  std::string loop(Site& site);
  std::string array_loop(Site& site);
  std::string selection(Site& site);
  std::string skip(Site& site);
  std::string exit(Site& site);

  // In sharing.cpp.
  std::string add_shared_array(Site& site, const std::string& space);
  std::string barrier(bool is_local);
  std::string exchange(Site& site);
  std::string count_atomically(Site& site);
  std::string own_atomic(Site& site);
  std::string collective(Site& site);

  Random& random_;
  const Recipe& recipe_;
  Layouts layouts_;
  Values values_;
  std::vector<Maker> makers_;
  std::vector<SharedArray> shared_arrays_;
  std::vector<Place> program_scope_;
  std::string definitions_;
  std::string parameters_;
  std::string local_variables_;
  size_t names_ = 0;
  size_t compounds_left_ = 8;
};

}  // namespace clvet::generated
