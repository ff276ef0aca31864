// Lists and trees that host and device take turns to edit. The host then compares every pointer with its model,
// which finds all that following them would, and cannot be led astray by a wrong one.

#include <array>
#include <bit>

#include "test_svm/allocation.hpp"

namespace clvet::svm {
namespace {

/// Links are indices of nodes. The first nodes are anchors, one for each work-item, and lie at the start of the
/// first allocation.
struct Node {
  static constexpr size_t none = SIZE_MAX;

  std::array<size_t, 2> links{none, none};
  uint32_t key = 0;
  uint32_t trace = 0;
};

using Nodes = std::vector<Node>;

constexpr size_t anchors = 64;
constexpr size_t node_bytes = 2 * sizeof(void*) + 2 * sizeof(cl_uint);

/// An anchor's second link starts a chain of loose nodes, which the kernel moves into the structure at its first.
struct Structure {
  /// Statements that add `node` to `anchor`.
  const char* source;
  void (*add)(Nodes& nodes, size_t anchor, size_t node);
};

void add_to_list(Nodes& nodes, size_t anchor, size_t node) {
  Node& added = nodes[node];
  size_t* link = nodes[anchor].links.data();
  for (; *link != Node::none && nodes[*link].key < added.key; link = nodes[*link].links.data())
    added.trace = std::rotl(added.trace, 5) ^ nodes[*link].key;
  added.links[0] = std::exchange(*link, node);
}

const Structure sorted_list{R"(
      global struct $node* global* link = &anchor->links[0];
      for (; *link != 0 && (*link)->key < node->key; link = &(*link)->links[0])
        node->trace = rotate(node->trace, 5u) ^ (*link)->key;
      node->links[0] = *link;
      *link = node;)",
                            add_to_list};

void add_to_tree(Nodes& nodes, size_t anchor, size_t node) {
  const uint32_t key = nodes[node].key;
  size_t* link = nodes[anchor].links.data();
  for (; *link != Node::none; link = &nodes[*link].links.at(nodes[*link].key < key)) nodes[*link].trace += key;
  *link = node;
}

const Structure search_tree{R"(
      global struct $node* global* link = &anchor->links[0];
      for (; *link != 0; link = &(*link)->links[(*link)->key < node->key]) (*link)->trace += node->key;
      *link = node;)",
                            add_to_tree};

/// Where the nodes are kept.
struct Storage {
  std::vector<Sharing> allocations;
  /// The host maps a buffer that wraps each allocation, in place of the allocation itself.
  bool maps_buffers = false;
};

void write_structure(KernelSource& out, const Storage& /*storage*/, const Structure& structure) {
  out.bind("ADD", structure.source) << R"(
  struct $node { global struct $node* links[2]; uint key; uint trace; };
  kernel void $add_loose_nodes(global struct $node* anchors) {
    global struct $node* anchor = anchors + get_global_id(0);
    while (anchor->links[1] != 0) {
      global struct $node* node = anchor->links[1];
      anchor->links[1] = node->links[1];
      node->links[1] = 0;$ADD
    }
  })";
}

void add_loose_nodes(Nodes& nodes, const Structure& structure) {
  for (size_t anchor = 0; anchor < anchors; ++anchor) {
    while (nodes[anchor].links[1] != Node::none) {
      const size_t node = nodes[anchor].links[1];
      nodes[anchor].links[1] = std::exchange(nodes[node].links[1], Node::none);
      structure.add(nodes, anchor, node);
    }
  }
}

void loosen(Nodes& nodes, size_t node, Random& random) {
  nodes[node].key = random.word();
  nodes[node].links = {Node::none, std::exchange(nodes[random.below(anchors)].links[1], node)};
}

/// The host's turn: it cuts off some branches, and hands their nodes to other anchors with new keys.
void prune(Nodes& nodes, size_t& link, bool is_cut, Random& random) {
  if (link == Node::none) return;
  is_cut |= random.percent(10);
  for (size_t& child : nodes[link].links) prune(nodes, child, is_cut, random);
  if (is_cut) loosen(nodes, std::exchange(link, Node::none), random);
}

/// Nodes in shuffled places of one or more allocations.
class SharedNodes {
 public:
  SharedNodes(Fixture& fx, const Storage& storage, size_t count) : fx_(fx) {
    const size_t slots = std::max(anchors, ceil_div(count, storage.allocations.size()));
    for (const Sharing sharing : storage.allocations) {
      const Svm& svm =
          allocations_.emplace_back(allocate_svm(fx, sharing, type_named("uint"), slots * node_bytes / 4));
      if (!storage.maps_buffers) continue;
      const Memory memory = fx.calls().create(api::clCreateBuffer, fx.context(), NAMED(CL_MEM_USE_HOST_PTR),
                                              svm.view.bytes(), svm.at(0));
      buffers_.push_back({memory, svm.view.type, svm.view.count, 0, fx.queue()});
    }
    const Words order = fx.rng().permutation(slots * allocations_.size() - anchors);
    for (size_t node = 0; node < count; ++node) {
      const size_t slot = node < anchors ? node : anchors + order[node - anchors];
      places_.push_back({slot / slots, slot % slots * node_bytes});
    }
  }

  Kernel kernel() const {
    Kernel kernel = fx_.kernel("add_loose_nodes");
    std::vector<Address> others;
    for (size_t i = 1; i < allocations_.size(); ++i) {
      if (allocations_[i].sharing != Sharing::system) others.push_back(allocations_[i].at(0));
    }
    if (!others.empty()) declare_svm(fx_, kernel, others);
    fx_.set_args(kernel, {KernelArg(allocations_[0].at(0))});
    return kernel;
  }

  void store(const Nodes& nodes) const {
    for (size_t i = 0; i < allocations_.size(); ++i) {
      const HostView staged = image(nodes, i).staged(fx_);
      if (buffers_.empty()) {
        store_svm(fx_, allocations_[i], staged);
      } else {
        with_buffer_mapped(i, NAMED(CL_MAP_WRITE), [&](const HostView& view) { fx_.host_copy(view, staged); });
      }
    }
  }

  void expect(const Nodes& nodes, size_t round) const {
    for (size_t i = 0; i < allocations_.size(); ++i) {
      const HostView& whole = allocations_[i].view;
      const HostView seen =
          buffers_.empty() ? load_svm(fx_, allocations_[i]) : fx_.landing(whole.type, whole.count);
      if (!buffers_.empty())
        with_buffer_mapped(i, NAMED(CL_MAP_READ), [&](const HostView& view) { fx_.host_copy(seen, view); });
      expect_equal(fx_, formatted("the nodes of allocation {} after launch {}", i, round), seen, image(nodes, i));
    }
  }

 private:
  struct Place {
    size_t allocation;
    size_t offset;
  };

  void with_buffer_mapped(size_t index, const Traced<cl_map_flags>& flags,
                          const std::function<void(const HostView&)>& use) const {
    const Buffer& buffer = buffers_[index];
    const HostView view = fx_.map({fx_.queue()}, buffer, flags, 0, buffer.count, true).view;
    use(view);
    fx_.unmap({fx_.queue()}, buffer, view);
  }

  LinkedArray image(const Nodes& nodes, size_t allocation) const {
    Words words(allocations_[allocation].view.count, poison_word);
    for (size_t node = 0; node < nodes.size(); ++node) {
      if (places_[node].allocation != allocation) continue;
      const size_t key = (places_[node].offset + 2 * sizeof(void*)) / 4;
      words[key] = nodes[node].key;
      words[key + 1] = nodes[node].trace;
    }
    LinkedArray linked(words);
    for (size_t node = 0; node < nodes.size(); ++node) {
      for (size_t side = 0; side < 2 && places_[node].allocation == allocation; ++side) {
        const size_t at = places_[node].offset + side * sizeof(void*);
        if (const size_t link = nodes[node].links.at(side); link == Node::none) {
          linked.set_pointer(at, nullptr);
        } else {
          linked.set_pointer(at, allocations_[places_[link].allocation].at(0), places_[link].offset);
        }
      }
    }
    return linked;
  }

  Fixture& fx_;
  std::vector<Svm> allocations_;
  std::vector<Buffer> buffers_;
  std::vector<Place> places_;
};

void take_turns(Fixture& fx, const Storage& storage, const Structure& structure) {
  Nodes nodes(anchors + 1000);
  for (size_t node = anchors; node < nodes.size(); ++node) loosen(nodes, node, fx.rng());
  const SharedNodes shared(fx, storage, nodes.size());
  const Kernel kernel = shared.kernel();
  for (size_t round = 1; round <= 3; ++round) {
    shared.store(nodes);
    fx.enqueue_kernel({fx.queue()}, kernel, {{anchors}});
    add_loose_nodes(nodes, structure);
    shared.expect(nodes, round);
    for (size_t anchor = 0; anchor < anchors; ++anchor) prune(nodes, nodes[anchor].links[0], false, fx.rng());
  }
}

Axis<Storage, Structure> structures_in(const Storage& storage) {
  Features needs;
  for (const Sharing sharing : storage.allocations) needs.merge(needs_of(sharing));
  return choices<Storage>({{"", storage, needs}}) *
         separate_concerns(choices<Structure>({{"list", sorted_list}, {"tree", search_tree, {}, Tier::standard}})) *
         (once() + unoptimised());
}

TestInfo structure_test(const std::string& name, const std::string& where, std::string_view rule = {}) {
  TestInfo info = svm_test(name, formatted("Host and device take turns to edit lists and trees {}.", where),
                           {"svm.same-address"});
  if (!rule.empty()) info.rules.push_back(rule);
  return info;
}

constexpr Sharing coarse = Sharing::coarse_grain;
constexpr Sharing fine = Sharing::fine_grain;
constexpr Sharing host = Sharing::system;

const Test in_coarse{
    structure_test("svm_shared_address_space_coarse_grain_new_api", "in a coarse-grained allocation"),
    structures_in({{coarse}}), write_structure, take_turns};

const Test in_buffer{structure_test("svm_shared_address_space_coarse_grain_old_api",
                                    "in an allocation that the host maps as a buffer", "svm.buffer-wrapper"),
                     structures_in({{coarse}, true}), write_structure, take_turns};

const Test in_fine{
    structure_test("svm_shared_address_space_fine_grain_buffers", "in a fine-grained allocation", "svm.fine-grain"),
    structures_in({{fine}}), write_structure, take_turns};

const Test in_system{structure_test("svm_shared_address_space_fine_grain", "in ordinary host memory", "svm.system"),
                     structures_in({{host, host, host}}), write_structure, take_turns};

const Test across_coarse{structure_test("svm_cross_buffer_pointers_coarse_grain",
                                        "that span coarse-grained allocations", "svm.indirect"),
                         structures_in({std::vector(7, coarse)}), write_structure, take_turns};

const Test across_kinds{
    structure_test("svm_cross_buffer_pointers_mixed", "that span allocations of different kinds", "svm.indirect"),
    variants({{"buffers"}}) * structures_in({{fine, coarse, fine, coarse}}) +
        variants({{"with_system"}}) * structures_in({{coarse, host, fine}}),
    write_structure, take_turns};

}  // namespace
}  // namespace clvet::svm
