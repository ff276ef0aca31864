#include "test_atomics/modification_order.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"

namespace clvet::atomics {
namespace {

constexpr const char* order_in_c = R"(
typedef struct { cl_ulong found, left; size_t index; } Step;
static int by_found(const void* a, const void* b) {
  const cl_ulong first = ((const Step*)a)->found, second = ((const Step*)b)->found;
  return (first > second) - (first < second);
}
static cl_ulong element(const char* array, size_t index, size_t size) {
  cl_ulong bits = 0;
  memcpy(&bits, array + index * size, size);
  return bits;
}

/* The pairs are the value that each operation found and the value that it left. They must form one chain. */
static void expect_chain(const char* pairs, size_t count, size_t per_item, size_t size, cl_ulong initial, cl_ulong final) {
  Step* steps = calloc(count, sizeof *steps);
  size_t *taken = calloc(count + 1, sizeof(size_t)), *path = calloc(count, sizeof(size_t)), *rank = calloc(count, sizeof(size_t));
  size_t depth = 0, chained = 0, changes = 0;
  int returns = 0;
  for (size_t i = 0; i < count; ++i) steps[i] = (Step){element(pairs, 2 * i, size), element(pairs, 2 * i + 1, size), i};
  qsort(steps, count, sizeof *steps, by_found);
  for (size_t i = 0, ways_out = 0; i < count; ++i) {
    if (i == 0 || steps[i].found != steps[i - 1].found) ways_out = steps[i].found == final;
    if (steps[i].found != steps[i].left && ++ways_out > 1) returns = 1;
  }
  /* Hierholzer's algorithm, which yields the chain from its end. */
  for (cl_ulong end = final;;) {
    const cl_ulong value = depth ? steps[path[depth - 1]].left : initial;
    size_t low = 0;
    for (size_t high = count; low < high;)
      if (steps[(low + high) / 2].found < value) low = (low + high) / 2 + 1; else high = (low + high) / 2;
    const size_t next = low + taken[low];
    if (next < count && steps[next].found == value && steps[low].found == value) {
      ++taken[low];
      path[depth++] = next;
      continue;
    }
    if (depth == 0 || value != end) break;
    const Step step = steps[path[--depth]];
    rank[step.index] = 2 * changes + (step.found != step.left);
    changes += step.found != step.left;
    end = step.found;
    ++chained;
  }
  if (chained != count) STOP(WRONG, "no order of the %zu operations explains the values that they returned", count);
  for (size_t i = 1; i < count && !returns; ++i)
    if (i % per_item && rank[i] > rank[i - 1]) STOP(WRONG, "operation %zu took effect before its work-item's previous one", i);
}
)";

struct Step {
  uint64_t found;
  uint64_t left;

  bool changes() const { return found != left; }
};

uint64_t element(const HostView& view, size_t index) {
  uint64_t bits = 0;
  std::memcpy(&bits, view.address.value + index * view.type.size(), view.type.size());
  return bits;
}

struct Uses {
  /// The steps that found the value.
  std::vector<size_t> finders;
  /// How often the object came to hold it, and how often it stopped holding it. The start and the end count.
  size_t arrivals = 0;
  size_t departures = 0;
};

/// The steps that can be reached from the initial value, last first, by Hierholzer's algorithm.
std::vector<size_t> chain_from(uint64_t initial, const std::vector<Step>& steps,
                               std::unordered_map<uint64_t, Uses>& uses) {
  std::vector<size_t> path;
  std::vector<size_t> chain;
  for (;;) {
    std::vector<size_t>& ways_on = uses[path.empty() ? initial : steps[path.back()].left].finders;
    if (ways_on.empty() && path.empty()) return chain;
    std::vector<size_t>& from = ways_on.empty() ? path : ways_on;
    (ways_on.empty() ? chain : path).push_back(from.back());
    from.pop_back();
  }
}

std::optional<Difference> flaw_in(const std::vector<Step>& steps, size_t per_item, uint64_t initial,
                                  uint64_t last) {
  const auto row = [&](size_t i) {
    return formatted("work-item {}, operation {}: found {:#x} and left {:#x}\n", i / per_item, i % per_item,
                     steps[i].found, steps[i].left);
  };
  std::unordered_map<uint64_t, Uses> uses(steps.size());
  ++uses[initial].arrivals;
  ++uses[last].departures;
  for (size_t i = 0; i < steps.size(); ++i) {
    Uses& found = uses[steps[i].found];
    found.finders.push_back(i);
    if (!steps[i].changes()) continue;
    ++found.departures;
    ++uses[steps[i].left].arrivals;
  }
  bool returns = false;
  for (const auto& [value, use] : uses) {
    returns |= use.departures > 1;
    if (use.departures <= use.arrivals) continue;
    Difference difference{formatted("{:#x} was stored {}, but replaced or final {}", value,
                                    counted(use.arrivals, "time"), counted(use.departures, "time"))};
    for (size_t i = 0; i < std::min<size_t>(use.finders.size(), 8); ++i) difference.table += row(use.finders[i]);
    return difference;
  }

  constexpr size_t unreached = SIZE_MAX;
  std::vector<size_t> steps_after(steps.size(), unreached);
  size_t changes = 0;
  for (const size_t i : chain_from(initial, steps, uses)) {
    // Steps that change nothing have no order among themselves.
    steps_after[i] = 2 * changes + (steps[i].changes() ? 1 : 0);
    changes += steps[i].changes() ? 1 : 0;
  }
  for (size_t i = 0; i < steps.size(); ++i) {
    if (steps_after[i] == unreached)
      return Difference{"an operation found a value that the object never came to hold", row(i)};
    if (!returns && i % per_item != 0 && steps_after[i] > steps_after[i - 1])
      return Difference{"two operations of a work-item took effect out of order", row(i - 1) + row(i)};
  }
  return {};
}

}  // namespace

void expect_modification_order(Fixture& fx, const History& history) {
  const size_t count = history.items_per_object * history.steps_per_item;
  for (size_t object = 0; object < history.objects.count / 2; ++object) {
    const HostView pairs = history.steps.slice(2 * object * count, 2 * count);
    std::vector<Step> steps(count);
    for (size_t i = 0; i < count; ++i) steps[i] = {element(pairs, 2 * i), element(pairs, 2 * i + 1)};
    const size_t size = pairs.type.size();
    const std::string statement =
        formatted("expect_chain({}, {}, {}, {}, {:#x}u, element({}, {}, {}));", pairs.address.text, count,
                  history.steps_per_item, size, history.initial, history.objects.address.text, 2 * object, size);
    expect_no_difference(
        fx, formatted("no order of the {} operations on object {} explains what they returned", count, object),
        flaw_in(steps, history.steps_per_item, history.initial, element(history.objects, 2 * object)),
        {order_in_c, statement}, {history.steps, history.objects});
  }
}

size_t count_interruptions(const History& history) {
  size_t interruptions = 0;
  for (size_t i = 0; i < history.steps.count / 2; ++i) {
    if (i % history.steps_per_item != 0 && element(history.steps, 2 * i) != element(history.steps, 2 * i - 1))
      ++interruptions;
  }
  return interruptions;
}

}  // namespace clvet::atomics
