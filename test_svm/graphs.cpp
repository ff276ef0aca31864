// SVM commands in graphs whose order is forced: every conflicting pair, and random graphs over several queues.

#include <bit>

#include "harness/suite/checks.hpp"
#include "harness/suite/command_pairs.hpp"
#include "harness/suite/graph_run.hpp"
#include "test_svm/allocation.hpp"

namespace clvet::svm {
namespace {

using graphs::Graph, graphs::Link, graphs::Use;

void write_mix(KernelSource& out) {
  out << R"(
  kernel void $mix_words(global const uint* in, global uint* out, uint key) {
    const uint id = get_global_id(0);
    out[id] = rotate(in[id], key) * 5 + key + id;
  })";
}

/// A part is a pointer into the parent. A write or a read is a copy from or to host memory.
class Allocations final : public graphs::GraphMemory {
 public:
  Allocations(Fixture& fx, Sharing sharing) : fx_(fx), sharing_(sharing) {}

  size_t unit() const override { return 256; }
  void create(size_t index, const Words& contents) override {
    all_.emplace(index, allocate(contents.size()));
    store_svm(fx_, at(index), fx_.staged(contents));
  }
  void create_part(size_t index) override { all_.emplace(index, at(Graph::parent).slice(index * unit(), unit())); }
  void warm_up(uint32_t key) override {
    if (std::exchange(is_warm_, true)) return;
    const Address words = allocate(unit()).at(0);
    fx_.wait({fx_.launch({fx_.queue()}, fx_.kernel("mix_words"), {{unit()}}, words, words, key)});
  }

  Event launch(const On& on, size_t source, size_t target, uint32_t key) override {
    return fx_.launch(on, fx_.kernel("mix_words"), {{unit()}}, at(source).at(0), at(target).at(0), key);
  }
  Words after_kernel(Words words, uint32_t key) const override {
    for (uint32_t id = 0; id < words.size(); ++id) words[id] = std::rotl(words[id], key % 32) * 5 + key + id;
    return words;
  }
  Event copy(const On& on, size_t source, size_t target, size_t first, size_t count) override {
    return write(on, target, at(source).view.slice(0, count), first);
  }
  Event fill(const On& on, size_t target, size_t first, size_t count, uint32_t word) override {
    return fill_svm(fx_, on, at(target).view.slice(first, count), fx_.staged(Words{word}));
  }
  Event migrate(const On& on, size_t target, const Traced<cl_mem_migration_flags>& flags) override {
    if (!fx_.device().has(Feature::opencl_2_1)) return read(on, target, fx_.landing(type_named("uint"), 1), 0);
    return fx_.calls().enqueue(api::clEnqueueSVMMigrateMem, on.after, on.queue, 1,
                               fx_.calls().array<const void*>("const void*", {at(target).at(0)}),
                               fx_.calls().sizes({at(target).view.bytes()}), flags);
  }
  Event write(const On& on, size_t target, const HostView& from, size_t first) override {
    return copy_svm(fx_, on, at(target).at(first), from.address, from.bytes());
  }
  Event read(const On& on, size_t target, const HostView& to, size_t first) override {
    return copy_svm(fx_, on, to.address, at(target).at(first), to.bytes());
  }
  Mapping map(const On& on, size_t target, const Traced<cl_map_flags>& flags, size_t first, size_t count) override {
    const HostView region = at(target).view.slice(first, count);
    return {region, map_svm(fx_, on, region, flags)};
  }
  Event unmap(const On& on, size_t /*target*/, const HostView& mapped) override {
    return unmap_svm(fx_, on, mapped);
  }

  HostView download(size_t index) override { return load_svm(fx_, at(index)); }

 private:
  Svm allocate(size_t words) const { return allocate_svm(fx_, sharing_, type_named("uint"), words); }
  const Svm& at(size_t index) const { return all_.at(index); }

  Fixture& fx_;
  Sharing sharing_;
  std::map<size_t, Svm> all_;
  bool is_warm_ = false;
};

graphs::GraphRunner runner_for(Sharing sharing) {
  return [sharing](Fixture& fx, const Graph& graph) {
    Allocations allocations(fx, sharing);
    graphs::run_on(fx, allocations, graph);
  };
}

Axis<Link> links() {
  return separate_concerns(choices<Link>({{"in_order", {false, 0, graphs::by_nothing}},
                                          {"across_queues", {false, 1, graphs::by_event}},
                                          {"out_of_order", {true, 0, graphs::by_event}, {Feature::out_of_order}}}));
}

const Test pairs{svm_test("svm_wait", "Each command on an allocation waits for each other that it conflicts with.",
                          {"svm.commands"}),
                 mostly_coarse(buffer_sharings()) * links() * separate_concerns(graphs::second_uses()), write_mix,
                 [](Fixture& fx, Sharing sharing, const Link& link, const Use& second) {
                   graphs::run_pairs(fx, link, second, runner_for(sharing));
                 }};

const Test positions{
    svm_test("svm_long_wait_list", "Every event of an SVM command's wait list counts, wherever it stands.",
             {"svm.commands"}),
    separate_concerns(graphs::second_uses()), write_mix,
    [](Fixture& fx, const Use& second) { graphs::run_positions(fx, second, runner_for(Sharing::coarse_grain)); }};

/// The copy follows the kernel only through a migration. The kernel is slow, since a driver may keep the order in
/// which it submits the three and yet not make the device wait.
void order_through_migration(Fixture& fx, Sharing sharing, const Traced<cl_mem_migration_flags>& flags) {
  Allocation allocation(fx, sharing, 1 << 20);
  fx.wait({allocation.scramble(fx)});
  const Queue migrating = fx.new_queue();
  const Queue copying = fx.new_queue();
  const Event gate = fx.user_event();
  const Event kernel = allocation.scramble(fx, {fx.queue(), {gate}}, 0, allocation.size());
  const Event migration =
      fx.calls().enqueue(api::clEnqueueSVMMigrateMem, {fx.marker({copying}), kernel}, migrating, 1,
                         fx.calls().array<const void*>("const void*", {allocation.svm.at(0)}), nullptr, flags);
  const HostView copied = fx.landing(type_named("uchar"), allocation.size());
  const Event copy = copy_svm(fx, {copying, {migration}}, copied.address, allocation.svm.at(0), allocation.size());
  force_order(fx, {gate}, {fx.queue(), migrating, copying});
  fx.wait({copy, kernel});
  fx.expect_equal("what was copied after the migration", copied, as_array(allocation.model));
}

const Test through_migration{
    svm_test("svm_order_through_migration",
             "A command that waits for a migration also follows what the migration waited for.", {"svm.commands"}),
    mostly_coarse(buffer_sharings()) * choices<Traced<cl_mem_migration_flags>>(
                                           {{"to_device", 0, {Feature::opencl_2_1}},
                                            {"to_host", NAMED(CL_MIGRATE_MEM_OBJECT_HOST), {Feature::opencl_2_1}}}),
    write_scramble, order_through_migration};

struct SvmGraph {
  Sharing sharing;
  Graph graph;

  bool is_valid() const { return graph.is_valid(); }
  std::optional<SvmGraph> candidate(size_t index) const {
    const std::optional<Graph> smaller = graph.candidate(index);
    return smaller ? std::optional(SvmGraph{sharing, *smaller}) : std::nullopt;
  }
};

Point<SvmGraph> numbered_graph(size_t number) {
  Random random(number, "svm graph");
  const Sharing sharing = number % 4 < 2 ? Sharing::coarse_grain : Sharing::fine_grain;
  // Only kernels are promised that they can share a coarse-grained allocation, and a map claims all of it.
  const graphs::GraphOptions options{.may_be_out_of_order = number % 2 == 1,
                                     .has_parts = true,
                                     .only_kernels_use_parts = sharing == Sharing::coarse_grain};
  Features needs = needs_of(sharing);
  if (options.may_be_out_of_order) needs.insert(Feature::out_of_order);
  return {{.needs = needs}, {{sharing, graphs::random_graph(random, options)}}};
}

const Test generated{svm_test("svm_generated", "A random graph of SVM commands gives what the host's model gives.",
                              {"svm.commands", "svm.copy-fill", "svm.coarse-map", "svm.migrate"}),
                     Numbered<SvmGraph>{numbered_graph, {4, 60, 200}},
                     [](KernelSource& out, const SvmGraph& each) {
                       graphs::list_commands(out, each.graph, "part", "allocation");
                       write_mix(out);
                     },
                     [](Fixture& fx, const SvmGraph& each) { runner_for(each.sharing)(fx, each.graph); }};

}  // namespace
}  // namespace clvet::svm
