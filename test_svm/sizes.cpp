// Copies, fills and maps of very many bytes, and the order of those of a few.

#include "harness/suite/scale.hpp"
#include "test_svm/allocation.hpp"

namespace clvet::svm {
namespace {

enum class Command { copy_in, copy_out, copy_between, fill };

Axis<Command> commands() {
  return separate_concerns(choices<Command>({{"copy_from_host", Command::copy_in},
                                             {"copy_to_host", Command::copy_out},
                                             {"copy", Command::copy_between},
                                             {"fill", Command::fill}}));
}

/// One command, between two allocations of its own.
struct Move {
  Move(Fixture& fx, Sharing sharing, Command kind, size_t bytes)
      : command(kind),
        from(allocation(fx, kind == Command::copy_in ? Sharing::system : sharing,
                        kind == Command::fill ? 1 : bytes)),
        to(allocation(fx, kind == Command::copy_out ? Sharing::system : sharing, bytes)) {}

  static Allocation allocation(Fixture& fx, Sharing sharing, size_t bytes) {
    Allocation made(allocate_svm(fx, sharing, byte_type(), bytes), noise_bytes(bytes, fx.rng()));
    store_svm(fx, made.svm, fx.staged(as_array(made.model)));
    return made;
  }

  /// Replaces the allocation that the command will meet: its source if that is shared, or else its target.
  Event replace(Fixture& fx, const On& on) {
    Allocation& met = command == Command::copy_out || command == Command::copy_between ? from : to;
    met.model = noise_bytes(met.size(), fx.rng());
    return copy_svm(fx, on, met.svm.at(0), fx.staged(as_array(met.model)).address, met.size());
  }

  Event enqueue(Fixture& fx, const On& on, size_t first, size_t count) {
    if (command == Command::fill) {
      const Bytes pattern = random_bytes(fx, first % 4 == 0 && count % 4 == 0 ? 4 : 1);
      for (size_t i = 0; i < count; ++i) to.model[first + i] = pattern[i & (pattern.size() - 1)];
      return fill_svm(fx, on, to.region(first, count), fx.staged(as_array(pattern)));
    }
    std::copy_n(&from.model[2 * first], count, &to.model[first]);
    return copy_svm(fx, on, to.svm.at(first), from.svm.at(2 * first), count);
  }

  Command command;
  Allocation from;
  Allocation to;
};

/// The comparison maps all of a coarse-grained allocation.
const Test many{svm_test("svm_many_bytes", "A copy, a fill and a map take more bytes than 24 bits can count.",
                         {"svm.copy-fill"}),
                sharings({Sharing::coarse_grain}) * commands() * default_tier(), no_kernel,
                [](Fixture& fx, Sharing sharing, Command command) {
                  const size_t count = past_narrow_fields.back();
                  if (count + 512 > fx.device().max_allocation_bytes)
                    Fixture::skip("needs a larger allocation than the device allows");
                  Move move(fx, sharing, command, count + 512);
                  fx.wait({move.enqueue(fx, {fx.queue()}, 3, count)});
                  move.to.expect_model(fx, "the target");
                }};

void order_small_commands(Fixture& fx, bool is_same_queue, Sharing sharing, Command command) {
  const std::vector<std::pair<size_t, size_t>> spans{{1, 1}, {0, 4}, {3, 3}, {8, 8}, {0, 16}, {5, 61}, {64, 64}};
  std::vector<Move> moves;
  while (moves.size() < spans.size()) moves.emplace_back(fx, sharing, command, 8192);
  fx.finish(fx.queue());
  std::vector<Queue> queues{fx.new_queue()};
  const Event gate = fx.user_event();
  Events events;
  for (size_t i = 0; i < moves.size(); ++i) {
    events.push_back(moves[i].replace(fx, {queues.front(), {gate}}));
    const On on = is_same_queue ? On{queues.front()} : On{queues.emplace_back(fx.new_queue()), {events.back()}};
    events.push_back(moves[i].enqueue(fx, on, spans[i].first, spans[i].second));
  }
  force_order(fx, {gate}, queues);
  fx.wait(events);
  for (size_t i = 0; i < moves.size(); ++i)
    moves[i].to.expect_model(fx, "the target of " + counted(spans[i].second, "byte"));
}

const Test small{svm_test("svm_small_command", "A copy or fill of a few bytes waits for the command before it.",
                          {"svm.commands"}),
                 separate_concerns(choices<bool>({{"in_order", true}, {"other_queue", false}})) *
                     buffer_sharings() * commands() * default_tier(),
                 no_kernel, order_small_commands};

}  // namespace
}  // namespace clvet::svm
