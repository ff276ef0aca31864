#include "test_pipelining/graph.hpp"

#include "harness/suite/graph_run.hpp"

namespace clvet::pipelining {
namespace {

class Buffers final : public graphs::GraphMemory {
 public:
  explicit Buffers(Fixture& fx) : fx_(fx) {}

  size_t unit() const override { return aligned_words(fx_.device()); }
  void create(size_t index, const Words& contents) override { buffers_.emplace(index, fx_.writable(contents)); }
  void create_part(size_t index) override {
    buffers_.emplace(index, fx_.sub_buffer(buffers_.at(Graph::parent), index * unit(), unit()));
  }
  void warm_up(uint32_t key) override {
    if (warmed_.insert(key % 3).second)
      fx_.wait({launch_stage(fx_, {fx_.queue()}, fx_.poisoned_words(unit()), fx_.poisoned_words(unit()), key)});
  }

  Event launch(const On& on, size_t source, size_t target, uint32_t key) override {
    return launch_stage(fx_, on, buffers_.at(source), buffers_.at(target), key, 0, unit());
  }
  Words after_kernel(Words source, uint32_t key) const override { return after_stage(std::move(source), key); }
  Event copy(const On& on, size_t source, size_t target, size_t first, size_t count) override {
    return fx_.copy(on, buffers_.at(source), 0, buffers_.at(target), first, count);
  }
  Event fill(const On& on, size_t target, size_t first, size_t count, uint32_t word) override {
    if (!fx_.device().has(Feature::opencl_1_2)) return write(on, target, fx_.staged(Words(count, word)), first);
    return fx_.calls().enqueue(api::clEnqueueFillBuffer, on.after, on.queue, buffers_.at(target).memory,
                               fx_.staged(Words{word}).address, 4, first * 4, count * 4);
  }
  Event migrate(const On& on, size_t target, const Traced<cl_mem_migration_flags>& flags) override {
    const Buffer& buffer = buffers_.at(target);
    if (!fx_.device().has(Feature::opencl_1_2)) return fx_.copy(on, buffer, 0, fx_.poisoned_words(1), 0, 1);
    return fx_.calls().enqueue(api::clEnqueueMigrateMemObjects, on.after, on.queue, 1,
                               fx_.calls().array<cl_mem>("cl_mem", {buffer.memory}), flags);
  }
  Event write(const On& on, size_t target, const HostView& from, size_t first) override {
    return fx_.write(on, buffers_.at(target), from, first);
  }
  Event read(const On& on, size_t target, const HostView& to, size_t first) override {
    return fx_.read(on, buffers_.at(target), to, first);
  }
  Mapping map(const On& on, size_t target, const Traced<cl_map_flags>& flags, size_t first, size_t count) override {
    return fx_.map(on, buffers_.at(target), flags, first, count);
  }
  Event unmap(const On& on, size_t target, const HostView& mapped) override {
    return fx_.unmap(on, buffers_.at(target), mapped);
  }

  HostView download(size_t index) override { return fx_.download(buffers_.at(index)); }

 private:
  Fixture& fx_;
  std::map<size_t, Buffer> buffers_;
  std::set<uint32_t> warmed_;
};

}  // namespace

void write_graph(KernelSource& out, const Graph& graph) {
  graphs::list_commands(out, graph, "sub-buffer", "buffer");
  write_stages(out);
}

void run_graph(Fixture& fx, const Graph& graph) { run_graph_to_its_end(fx, graph, {}); }

void run_graph_to_its_end(Fixture& fx, const Graph& graph, std::string_view rule_of_data) {
  Buffers buffers(fx);
  graphs::run_on(fx, buffers, graph, rule_of_data);
}

}  // namespace clvet::pipelining
