// Every kind of command on every kind of memory, in both kinds of queue, between two commands that conflict with
// it.

#include "harness/clvet.hpp"
#include "harness/suite/mixed_graph.hpp"

namespace clvet::pipelining {
namespace {

using graphs::Command, graphs::Graph, graphs::MixedGraph;
using Kind = Command::Kind;
namespace manner = graphs::manner;

struct Subject {
  std::string name;
  const Storage* storage;
  bool is_sub_buffer = false;
};

std::vector<Subject> subjects() {
  std::vector<Subject> all;
  for (const Storage& storage : storages()) {
    all.push_back({std::string(storage.name), &storage});
    if (storage.is_buffer()) all.push_back({concat("sub_", storage.name), &storage, true});
  }
  return all;
}

/// What the subject is to a copy or a kernel. The other end is a plain buffer, or for `both` the subject's like or
/// sibling.
enum class Role { target, source, both };

struct Use {
  const char* name;
  Kind kind;
  uint32_t manner = 0;
  Role role = Role::target;

  bool suits(const Subject& subject) const {
    const Storage& storage = *subject.storage;
    const bool is_variant = (manner & manner::variant) != 0;
    // A native kernel is promised only the buffers that clCreateBuffer makes.
    if ((manner & manner::native) != 0) return storage.is_buffer() && !subject.is_sub_buffer;
    if (kind == Kind::copy && is_variant && !storage.is_buffer()) return false;
    if (kind == Kind::read || kind == Kind::write) return !is_variant || !storage.is_svm();
    // SVM is always copied to its own kind, and so is a plain buffer.
    const bool is_alike = storage.is_svm() || subject.name == "buffer";
    return kind != Kind::copy || !is_alike || role == Role::both;
  }
};

struct Link {
  const char* name;
  bool is_out_of_order;
  /// Whether each of the three commands has a queue of its own.
  bool crosses_queues;
};

constexpr Link in_order{"in order", false, false};
constexpr Link across_queues{"across queues", false, true};
constexpr Link out_of_order{"out of order", true, false};

/// A held write of all the memory, the command, and then one that would see it run late.
MixedGraph crossing(const Use& use, const Subject& subject, const Link& link, uint32_t key) {
  const size_t contested = subject.is_sub_buffer ? 1 : Graph::first_buffer;
  const size_t other = subject.is_sub_buffer && use.role == Role::both ? 2 : Graph::first_buffer + 1;
  MixedGraph mixed{{{link.is_out_of_order, false, false}}, std::vector(Graph::first_buffer + 2, subject.storage)};
  if (!subject.is_sub_buffer) mixed.storages[Graph::parent] = storages().data();
  if (use.role != Role::both) mixed.storages[other] = storages().data();

  Graph& graph = mixed.graph;
  const bool needs_events = link.is_out_of_order || link.crosses_queues;
  const auto follow = [&](Command command) {
    command.queue = link.crosses_queues ? graph.commands.size() - 1 : 0;
    if (needs_events) command.waits = {graph.commands.size() - 1};
    graph.add(command);
  };
  graph.add({Kind::write, 0, contested, 0, {graph.add({Kind::gate})}, manner::whole});
  const bool is_source = use.role == Role::source;
  const Command command{.kind = use.kind,
                        .target = is_source ? other : contested,
                        .source = is_source ? contested : other,
                        .key = (key & ~manner::all) | use.manner | manner::unwatched};
  follow(command);
  follow({.kind = command.writes_target() && !is_source ? Kind::read : Kind::write,
          .target = contested,
          .key = manner::whole});
  return mixed;
}

Axis<Use, Subject> crossings(const std::vector<Use>& uses) {
  const std::set<std::string> quick{"write_sub_pinned",     "read_rect_host_pointer",  "fill_image3d",
                                    "copy_to_sub_buffer",   "map_write_image2d_array", "copy_from_image1d_array",
                                    "copy_between_image2d", "fill_coarse_svm",         "write_image2d"};
  Axis<Use, Subject> axis;
  for (const Use& use : uses) {
    for (const Subject& subject : subjects()) {
      if (!use.suits(subject)) continue;
      const std::string name = concat(use.name, '_', subject.name);
      const Tier tier = quick.contains(name) ? Tier::quick : Tier::standard;
      const bool is_rare = subject.name == "sub_buffer_on_svm" || subject.name == "image3d_host_pointer";
      axis.push_back(
          {{name, crossing(use, subject, in_order, 0).needs(), is_rare ? Tier::deep : tier}, {use, subject}});
      // Each entry point is a concern of its own, and so is each sort of memory that it takes.
      const Storage& storage = *subject.storage;
      axis.back().traits.concern = concat(use.name, '_',
                                          storage.is_svm()     ? "svm"
                                          : storage.is_image() ? "image"
                                                               : "buffer");
    }
  }
  return axis;
}

void cross(Fixture& fx, const Use& use, const Subject& subject) {
  for (const Link& link : {in_order, across_queues, out_of_order}) {
    if (link.is_out_of_order && !fx.device().has(Feature::out_of_order)) continue;
    fx.subcase(link.name, [&] { run_mixed_graph(fx, crossing(use, subject, link, fx.rng().word())); });
  }
}

const Test commands{{.name = "queue_crossing",
                     .summary = "Each command moves the right words of each kind of memory, in its turn.",
                     .rules = {"queue.any-memory"}},
                    crossings({{"write", Kind::write},
                               {"write_rect", Kind::write, manner::variant},
                               {"read", Kind::read},
                               {"read_rect", Kind::read, manner::variant},
                               {"fill", Kind::fill},
                               {"copy_to", Kind::copy},
                               {"copy_from", Kind::copy, 0, Role::source},
                               {"copy_between", Kind::copy, 0, Role::both},
                               {"copy_rect_to", Kind::copy, manner::variant},
                               {"copy_rect_from", Kind::copy, manner::variant, Role::source},
                               {"copy_rect_between", Kind::copy, manner::variant, Role::both},
                               {"map_read", Kind::map_read},
                               {"map_write", Kind::map_write},
                               {"map_invalidate", Kind::map_write, manner::variant},
                               {"migrate_to_device", Kind::migrate},
                               {"migrate_to_host", Kind::migrate, manner::variant}}),
                    no_kernel,
                    cross};

const Test native{{.name = "queue_native_crossing",
                   .summary = "A native kernel reads and writes each kind of buffer, in its turn.",
                   .rules = {"queue.any-memory"},
                   .build = {.isolated = true}},
                  crossings({{"between", Kind::kernel, manner::native, Role::both}}),
                  no_kernel,
                  cross};

const Test blocking{
    {.name = "queue_blocking_crossing",
     .summary = "Each blocking command is done with the host's memory when it returns.",
     .rules = {"queue.transfer-completion", "queue.any-memory"}},
    crossings({{"write", Kind::write, manner::blocking},
               {"write_rect", Kind::write, manner::blocking | manner::variant},
               {"read", Kind::read, manner::blocking},
               {"read_rect", Kind::read, manner::blocking | manner::variant},
               {"map", Kind::map_read, manner::blocking}}),
    no_kernel,
    [](Fixture& fx, const Use& use, const Subject& subject) {
      // Each of these waits for another thread, so one queue's worth is left out.
      for (const Link& link : {in_order, fx.device().has(Feature::out_of_order) ? out_of_order : across_queues})
        fx.subcase(link.name, [&] { run_mixed_graph(fx, crossing(use, subject, link, fx.rng().word())); });
    }};

const Test kernels{{.name = "queue_kernel_crossing",
                    .summary = "A kernel or a task reads and writes each kind of memory, in its turn.",
                    .rules = {"queue.any-memory"}},
                   crossings({{"to", Kind::kernel},
                              {"from", Kind::kernel, 0, Role::source},
                              {"task_to", Kind::kernel, manner::variant}}),
                   [](KernelSource& out, const Use& use, const Subject& subject) {
                     write_mixed_graph(out, crossing(use, subject, across_queues, 0));
                   },
                   cross};

/// The pairs that have an image at one end or both, and that the crossings above lack.
Axis<Subject, Subject> unlike_ends() {
  const std::set<std::string> names{"sub_buffer",    "pinned",  "host_pointer",  "sub_pinned", "image1d",
                                    "image1d_array", "image2d", "image2d_array", "image3d"};
  std::vector<Choice<Subject>> ends;
  for (const Subject& subject : subjects()) {
    if (names.contains(subject.name))
      ends.push_back({subject.name, subject, subject.storage->needs(), Tier::standard});
  }
  Axis<Subject, Subject> pairs = choices(ends) * variants({{"to"}}) * choices(ends);
  std::erase_if(pairs, [](const Point<Subject, Subject>& pair) {
    const auto& [from, to] = pair.values;
    return from.name == to.name || (from.storage->is_buffer() && to.storage->is_buffer());
  });
  for (auto& [traits, values] : pairs) {
    const auto sort = [](const Subject& end) { return end.storage->is_image() ? "image" : "buffer"; };
    traits.concern = concat(sort(std::get<0>(values)), "_to_", sort(std::get<1>(values)));
  }
  return pairs;
}

void copy_between(Fixture& fx, const Subject& from, const Subject& to) {
  MixedGraph mixed{{{false}}, std::vector(Graph::first_buffer + 2, storages().data())};
  const auto place = [&](const Subject& end, size_t own) {
    mixed.storages[end.is_sub_buffer ? Graph::parent : own] = end.storage;
    return end.is_sub_buffer ? 1 : own;
  };
  const size_t source = place(from, Graph::first_buffer);
  const size_t target = place(to, Graph::first_buffer + 1);
  for (int i = 0; i < 3; ++i) mixed.graph.add({Kind::copy, 0, target, source, {}, fx.rng().word() & ~manner::all});
  run_mixed_graph(fx, mixed);
}

const Test unlike{
    {.name = "queue_copy_crossing",
     .summary = "A part is copied between any two types of image, or an image and any kind of buffer.",
     .rules = {"queue.any-memory"}},
    unlike_ends(),
    no_kernel,
    copy_between};

}  // namespace
}  // namespace clvet::pipelining
