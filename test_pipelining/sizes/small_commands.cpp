// Commands of a few bytes keep their place in the order, although a driver may have a shorter path for them.

#include "harness/suite/checks.hpp"
#include "test_pipelining/sizes/transfer.hpp"

namespace clvet::pipelining::sizes {
namespace {

constexpr size_t buffer_bytes = 8192;

enum class Link { in_order, other_queue, out_of_order };

/// A held write of a whole buffer, then a small transfer, and then a command that conflicts with that one.
class Sandwich {
 public:
  Sandwich(Fixture& fx, const Transfer& transfer, size_t count, size_t skew)
      : fx_(fx),
        transfer_(transfer),
        what_(formatted("after {} at offset {}, the buffer", counted(count, "byte"), 256 + skew)),
        route_{{fx.queue()}, fx.poisoned(byte_type(), buffer_bytes), 256 + skew, skew},
        model_(noise(fx, buffer_bytes)),
        bytes_(transfer.stores ? transfer.storable(noise(fx, count), route_.first)
                               : model_.slice(route_.first, count)) {}

  Event start_write(const On& on) { return fx_.write(on, route_.buffer, fx_.staged(model_)); }

  Event start_transfer(const On& on, bool blocks = false) {
    route_.on = on;
    route_.blocks = blocks;
    started_ = transfer_.start(fx_, route_, bytes_);
    model_.assign(route_.first, bytes_, 0, bytes_.size());
    return started_.event;
  }

  /// The host takes part in a map, so nothing can be enqueued behind one yet.
  Event start_last(const On& on) {
    if (transfer_.means == Transfer::Means::map) return started_.event;
    if (transfer_.stores) return fx_.read(on, route_.buffer, seen_.emplace(fx_.landing(byte_type(), buffer_bytes)));
    model_ = noise(fx_, buffer_bytes);
    return start_write(on);
  }

  void conclude() const {
    started_.conclude();
    if (seen_) fx_.expect_equal(what_ + " as the next command read it", *seen_, model_);
    fx_.expect_equal(what_, route_.buffer, model_);
  }

 private:
  Fixture& fx_;
  Transfer transfer_;
  std::string what_;
  Route route_;
  HostArray model_;
  HostArray bytes_;
  Started started_{};
  std::optional<HostView> seen_{};
};

/// A driver that compiles at the first launch would be too slow to run it too early.
void warm_up(Fixture& fx, const Transfer& transfer) {
  transfer.perform(fx, {{fx.queue()}, fx.poisoned(byte_type(), 1), 0}, {byte_type(), 1});
}

void order_small_commands(Fixture& fx, Link link, const Transfer& transfer) {
  if (link != Link::in_order) fx.checking("queue.wait-list");
  warm_up(fx, transfer);
  std::vector<Sandwich> sandwiches;
  for (const size_t count : {1, 3, 4, 8, 16, 64, 256}) {
    for (const size_t skew : {0, 1}) sandwiches.emplace_back(fx, transfer, count, skew);
  }
  const Queue first =
      link == Link::out_of_order ? fx.new_queue(NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) : fx.new_queue();
  std::vector<Queue> queues{first};
  const auto behind = [&](const Event& event) -> On {
    if (link == Link::in_order) return {first};
    // Each command finds its queue idle.
    return {link == Link::other_queue ? queues.emplace_back(fx.new_queue()) : first, {event}};
  };
  const Event gate = fx.user_event();
  Events events;
  for (Sandwich& each : sandwiches) {
    events.push_back(each.start_transfer(behind(each.start_write({first, {gate}}))));
    events.push_back(each.start_last(behind(events.back())));
  }
  force_order(fx, {gate}, queues);
  for (const Event& event : events) fx.wait({event});
  for (const Sandwich& each : sandwiches) each.conclude();
}

const Test ordered{
    {.name = "queue_small_command",
     .summary = "A command of a few bytes waits for the one before it, and the next waits for it.",
     .rules = {"queue.in-order", "queue.wait-list"},
     .needs = {Feature::opencl_1_1},
     .tier = Tier::standard},
    separate_concerns(choices<Link>({{"in_order", Link::in_order},
                                     {"other_queue", Link::other_queue},
                                     {"out_of_order", Link::out_of_order, {Feature::out_of_order}}})) *
        every_transfer(),
    [](KernelSource& out, Link, const Transfer& transfer) { write_transfer(out, transfer); },
    order_small_commands};

void block_behind_write(Fixture& fx, bool is_same_queue, const Transfer& transfer) {
  if (!is_same_queue) fx.checking("queue.wait-list");
  bool has_waited = false;
  for (const auto& [count, skew] : {std::pair<size_t, size_t>{1, 1}, {4, 0}, {16, 0}, {61, 3}}) {
    fx.subcase(counted(count, "byte"), [&, count = count, skew = skew] {
      Sandwich sandwich(fx, transfer, count, skew);
      const Queue first = fx.new_queue();
      const Queue second = is_same_queue ? first : fx.new_queue();
      const Event gate = fx.user_event();
      const Event written = sandwich.start_write({first, {gate}});
      fx.calls().set_soon(gate, NAMED(CL_COMPLETE));
      if (!is_same_queue) fx.flush(first);
      has_waited |= fx.status_of(gate).value > CL_COMPLETE;
      sandwich.start_transfer({second, is_same_queue ? Events{} : Events{written}}, true);
      // A blocking write may return before its data has reached the buffer.
      if (transfer.stores) fx.finish(second);
      sandwich.conclude();
    });
  }
  if (!has_waited) lack_evidence(fx, "the work was let go before the host could block");
}

const Test blocking{{.name = "queue_small_blocking",
                     .summary = "A blocking command of a few bytes waits for the one before it.",
                     .rules = {"queue.in-order", "queue.wait-list"},
                     .needs = {Feature::opencl_1_1},
                     .tier = Tier::standard},
                    separate_concerns(choices<bool>({{"in_order", true}, {"other_queue", false}})) *
                        transfers_where([](const Transfer& transfer) { return transfer.can_block(); }),
                    no_kernel,
                    block_behind_write};

}  // namespace
}  // namespace clvet::pipelining::sizes
