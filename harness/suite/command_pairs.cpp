#include "harness/suite/command_pairs.hpp"

#include "harness/data/format.hpp"

namespace clvet::graphs {
namespace {

using Kind = Command::Kind;

/// The host takes part in a map, so a map can only come second.
std::vector<Use> first_uses() {
  return {{Kind::kernel}, {Kind::kernel, true}, {Kind::copy}, {Kind::copy, true},
          {Kind::write},  {Kind::fill},         {Kind::read}};
}

}  // namespace

Axis<Use> second_uses() {
  std::vector<Use> uses = first_uses();
  uses.insert(uses.end(), {{Kind::map_read}, {Kind::map_write}});
  std::vector<Choice<Use>> list;
  for (const Use& use : uses)
    list.push_back({use.name(), use, {}, use.kind == Kind::kernel && use.as_source ? Tier::quick : Tier::standard});
  return choices(list);
}

void run_pairs(Fixture& fx, const Link& link, const Use& second, const GraphRunner& run) {
  for (const Use& first : first_uses()) {
    if (!first.writes() && !second.writes()) continue;
    fx.subcase("after " + first.name(), [&] {
      Graph graph{{link.out_of_order, false, false}};
      const size_t held = graph.add(first.command(0, {graph.add({Kind::gate})}, 1));
      graph.add(second.command(link.second_queue, link.connect(graph, held), 2));
      run(fx, graph);
    });
  }
}

void run_positions(Fixture& fx, const Use& second, const GraphRunner& run) {
  for (const auto& [length, position] : {std::pair<size_t, size_t>{3, 0}, {3, 1}, {3, 2}, {40, 8}, {40, 39}}) {
    fx.subcase(
        formatted("event {} of {} is held", position + 1, length), [&, length = length, position = position] {
          Graph graph{{false, false, false}};
          Waits waits;
          while (waits.size() < length) {
            const bool is_held = waits.size() == position;
            waits.push_back(graph.add(is_held ? Use{Kind::write}.command(0, {graph.add({Kind::gate})}, 1)
                                              : Command{.kind = Kind::read, .queue = 2, .target = contested + 5}));
          }
          graph.add(second.command(1, waits, 2));
          run(fx, graph);
        });
  }
}

}  // namespace clvet::graphs
