#include "test_barriers/generated/generator.hpp"

#include "test_barriers/generated/values.hpp"

namespace clvet::barriers {
namespace {

constexpr const char* ids = R"(
  uint id = get_local_id(1) * get_local_size(0) + get_local_id(0);
  uint n = get_local_size(0) * get_local_size(1);)";
constexpr const char* ids_in_one_dimension = "uint id = get_local_id(0); uint n = get_local_size(0);";

/// Where a statement stands.
struct Site {
  Names names{};
  /// Whether all work-items of a group get here together.
  bool is_convergent = true;
  int depth = 0;
  /// Statements that leave, and that all work-items may take together. A divergent site has those that any may take
  /// alone.
  std::vector<std::string> exits{};
  /// Statements that would leave, and that are valid C here.
  std::vector<std::string> untaken_exits{};

  Site inner(bool stays_convergent = true) const {
    Site site = *this;
    ++site.depth;
    if (is_convergent && !stays_convergent) site.exits.clear();
    site.is_convergent &= stays_convergent;
    return site;
  }
  Site with_exits(const std::vector<std::string>& added) const {
    Site site = *this;
    for (auto* list : {&site.exits, &site.untaken_exits}) list->insert(list->end(), added.begin(), added.end());
    return site;
  }
};

class Generator {
 public:
  Generator(Random& random, bool wide_types, bool is_2d)
      : random_(random), values_(random, wide_types), ids_(is_2d ? ids : ids_in_one_dimension) {
    // Each kernel leaves some constructs out, so that the others meet more often and one bug does not hide the
    // rest.
    for (const Maker maker :
         {&Generator::exchange, &Generator::exchange, &Generator::lone_barrier, &Generator::branch,
          &Generator::branch, &Generator::loop, &Generator::loop, &Generator::selection, &Generator::skip,
          &Generator::exit, &Generator::untaken, &Generator::guarded, &Generator::call, &Generator::copy}) {
      if (random_.percent(55)) makers_.push_back(maker);
    }
    makers_.push_back(&Generator::exchange);
  }

  std::string program() {
    Site site = Site().with_exits({"return;"});
    site.names.uniform.emplace_back("group");
    const bool tile_is_argument = random_.percent(50);
    const std::string kernel =
        filled(R"(
      kernel void $k(global const uint* in, global uint* out, global uint* shared, @ uint k2, uint k64) {
        @ @
        uint group = get_group_id(0);
        uint base = group * n;
        tile[id] = in[base + id];
        @
      })",
               {tile_is_argument ? "local uint* tile," : "", tile_is_argument ? "" : "local uint tile[64];", ids_,
                body(site, 5, "out[base + id] += @;")});
    return helpers_ + kernel;
  }

 private:
  using Maker = std::string (Generator::*)(const Site&);

  /// `ending` gets a value that depends on all the variables.
  std::string body(Site site, size_t statements, const char* ending) {
    std::string text = values_.declaration(site.names);
    text += sequence(site, random_.between(2, statements));
    std::string all = "tile[id]";
    for (const std::string& value : site.names.varying) all = filled("@ * 3u + @", {'(' + all + ')', value});
    return text + filled(ending, {all});
  }

  std::string sequence(Site& site, size_t count) {
    std::string text;
    while (count-- > 0) {
      if (random_.percent(25)) text += values_.declaration(site.names);
      const bool is_simple = site.depth >= 3 || compounds_left_ == 0 || random_.percent(site.depth == 0 ? 15 : 40);
      compounds_left_ -= is_simple ? 0 : 1;
      text += (this->*(is_simple ? &Generator::update : random_.pick(makers_)))(site);
    }
    return text;
  }

  std::string block(Site site) { return '{' + sequence(site, random_.between(1, 3)) + '}'; }

  std::string private_update(const Site& site, const std::string& value) {
    const Names& names = site.names;
    if (!names.in_helper && (names.updates.empty() || random_.percent(20)))
      return filled("out[base + id] += @;", {value});
    return filled(random_.pick(names.updates), {value});
  }

  std::string update(const Site& site) {
    const Names& names = site.names;
    if (site.is_convergent && !names.uniform_variables.empty() && random_.percent(15)) {
      return filled("@ += @;", {random_.pick(names.uniform_variables), values_.uniform(names)});
    }
    const bool is_local = names.in_helper || random_.percent(75);
    const Ownership& memory = is_local ? names.tile : names.shared;
    if (memory.is_read_only() || random_.percent(55)) return private_update(site, values_.varying(names));
    return filled(is_local ? "tile[@] @ @;" : "shared[base + @] @ @;",
                  {memory.slot, random_.pick({"=", "+="}), values_.varying(names)});
  }

  std::string barrier(bool local, bool global) {
    if (local == global || random_.percent(15)) return "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";
    return local ? "barrier(CLK_LOCAL_MEM_FENCE);" : "barrier(CLK_GLOBAL_MEM_FENCE);";
  }

  std::string lone_barrier(const Site& site) { return site.is_convergent ? barrier(true, false) : update(site); }

  /// Between two barriers the slots change owners, or all may read.
  std::string exchange(const Site& site) {
    if (!site.is_convergent) return update(site);
    const bool is_local = site.names.in_helper || random_.percent(70);
    Site inner = site.inner();
    inner.exits.clear();  // Leaving would skip the barrier that gives the slots back.
    const bool reads = random_.percent(65);
    Names constants;
    const std::string slot = values_.permutation(constants);
    (is_local ? inner.names.tile : inner.names.shared).slot = reads ? "" : slot;
    const std::string place = filled(is_local ? "tile[@]" : "shared[base + @]", {slot});
    return filled("@ @ @ @",
                  {barrier(is_local, !is_local),
                   reads ? private_update(inner, place) : filled("@ += @;", {place, values_.varying(inner.names)}),
                   sequence(inner, random_.below(3)), barrier(is_local, !is_local)});
  }

  std::string branch(const Site& site) {
    const bool is_uniform = random_.percent(55);
    const Site inner = site.inner(is_uniform);
    std::string text = filled("if (@) @", {values_.condition(site.names, is_uniform), block(inner)});
    return random_.percent(35) ? text + "else" + block(inner) : text;
  }

  std::string guarded(const Site& site) {
    return filled("if (@) @", {values_.opaque_condition(true), block(site.inner())});
  }

  std::string loop(const Site& site) {
    const bool is_uniform = random_.percent(65);
    const std::string counter = values_.new_name("i");
    // The limit is taken once: the body may change what it was made from.
    const std::string limit = counter + "_end";
    const std::string declared = filled(
        "uint @ = @ % 3u + @;", {limit, is_uniform ? values_.uniform(site.names) : values_.varying(site.names, 1),
                                 random_.pick({"0u", "1u", "2u"})});
    Site inner = site.inner(is_uniform).with_exits({"break;", "continue;"});
    (is_uniform ? inner.names.uniform : inner.names.varying).push_back(counter);
    const std::string test = filled("@ < @", {counter, random_.percent(30) ? random_.pick({"k2", "3u"}) : limit});
    const std::string statements = sequence(inner, random_.between(1, 3));
    const std::string start = test.ends_with(limit) ? declared : "";
    switch (random_.below(4)) {
      case 0: return start + filled("uint @ = 0u; while (@) { ++@; @ }", {counter, test, counter, statements});
      case 1: return start + filled("uint @ = 0u; do { ++@; @ } while (@);", {counter, counter, statements, test});
      default: return start + filled("for (uint @ = 0u; @; ++@) { @ }", {counter, test, counter, statements});
    }
  }

  std::string selection(const Site& site) {
    const bool is_uniform = random_.percent(60);
    const Site inner = site.inner(is_uniform).with_exits({"break;"});
    std::string text =
        filled("switch (@ % 3u) {", {is_uniform ? values_.uniform(site.names) : values_.varying(site.names, 1)});
    for (const char* label : {"case 0:", "case 1:", "default:"}) {
      if (random_.percent(80)) text += filled("@ @ @", {label, block(inner), random_.percent(65) ? "break;" : ""});
    }
    return text + '}';
  }

  std::string skip(const Site& site) {
    const std::string label = values_.new_name("skip");
    const Site inner = site.inner().with_exits({"goto " + label + ';'});
    return filled("{ if (@) goto @; @ @: ; }", {values_.condition(site.names, true), label, block(inner), label});
  }

  std::string exit(const Site& site) {
    if (site.exits.empty()) return update(site);
    return filled("if (@) @", {values_.condition(site.names, site.is_convergent), random_.pick(site.exits)});
  }

  std::string untaken(const Site& site) {
    return filled("if (@) @", {values_.opaque_condition(false),
                               random_.percent(50) ? barrier(true, false) : random_.pick(site.untaken_exits)});
  }

  std::string call(const Site& site) {
    if (!site.is_convergent || site.names.tile.slot != "id") return update(site);
    Site inside = Site{.depth = site.depth + 1}.with_exits({"return x;"});
    inside.names.in_helper = true;
    inside.names.varying.emplace_back("x");
    inside.names.updates.emplace_back("x += @;");
    const std::string name = values_.new_name("$helper");
    const std::string helper = filled("uint @(local uint* tile, uint x, uint k2, uint k64) { @ @ }",
                                      {name, ids_, body(inside, 3, "return @;")});
    helpers_ += helper;
    const std::string result = values_.new_name("r");
    return filled("uint @ = @(tile, @, k2, k64); @",
                  {result, name, values_.varying(site.names, 1), private_update(site, result)});
  }

  std::string copy(const Site& site) {
    if (!site.is_convergent || site.names.in_helper) return update(site);
    const std::string event = values_.new_name("e");
    const char* const ends = random_.pick({"tile, &in[@ % 128u]", "tile, &shared[base]", "&shared[base], tile"});
    const std::string fence = barrier(true, true);
    return filled("@ event_t @ = async_work_group_copy(@, n, 0); wait_group_events(1, &@); @ @",
                  {fence, event, filled(ends, {values_.uniform(site.names)}), event,
                   private_update(site, "tile[n - 1u - id]"), fence});
  }

  Random& random_;
  Values values_;
  std::string ids_;
  std::vector<Maker> makers_;
  std::string helpers_;
  size_t compounds_left_ = 9;
};

}  // namespace

language::InterpretedKernel generate_kernel(size_t number) {
  Random random(number, "launch");
  const Extent group = random.pick<Extent>({{4}, {8}, {13}, {16}, {16}, {32}, {37}, {64}, {4, 4}, {5, 3}});
  return {.program =
              [number, is_2d = group.size() == 2] {
                Random choices(number, "source");
                return language::parse(Generator(choices, uses_wide_types(number), is_2d).program());
              },
          .group = group,
          .groups = random.between(1, 3),
          .data_seed = number};
}

}  // namespace clvet::barriers
