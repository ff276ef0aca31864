#include <algorithm>

#include "test_device_enqueue/generated/tree.hpp"
#include "test_device_enqueue/parent.hpp"

namespace clvet::device_enqueue {
namespace {

constexpr const char* parameters = "global int* status, global uint* out, queue_t given, uint key";

bool holds_a_child(const Command& command) {
  return std::any_of(command.children.begin(), command.children.end(),
                     [](const Command& each) { return each.is_held; });
}

bool is_awaited(const Command& child, const Command& parent) {
  return std::any_of(parent.children.begin(), parent.children.end(), [&](const Command& each) {
    return std::count(each.waits.begin(), each.waits.end(), child.number) != 0;
  });
}

const char* name_of(Flag flag) {
  return flag == Flag::no_wait ? "NO_WAIT" : flag == Flag::wait_kernel ? "WAIT_KERNEL" : "WAIT_WORK_GROUP";
}

void write_call(KernelSource& out, const Command& child, bool returns_event) {
  const size_t n = child.number;
  std::vector<std::string> waits;
  for (const size_t awaited : child.waits) waits.push_back(concat("done", awaited));
  if (child.is_held) waits.emplace_back("gate");
  if (!waits.empty()) out << "  const clk_event_t waits" << n << "[] = {" << join(waits, ", ") << "};\n";
  if (returns_event) out << "  clk_event_t done" << n << ";\n";
  const std::string events = concat(waits.size(), ", ", waits.empty() ? "NULL" : concat("waits", n), ", ",
                                    returns_event ? concat("&done", n) : "NULL");
  const char* const queue = child.uses_given_queue ? "given" : "get_default_queue()";
  if (child.is_marker) {
    out << "  $require(enqueue_marker(" << queue << ", " << events << "));\n";
    return;
  }
  out << "  $require(enqueue_kernel(" << queue << ", CLK_ENQUEUE_FLAGS_" << name_of(child.flag) << ", ndrange_1D("
      << (child.offset == 0 ? concat(child.items) : concat(child.offset, ", ", child.items, ", 1")) << "), "
      << (returns_event || !waits.empty() ? events + ", " : "")
      << (child.uses_local_memory ? "^(local void* tile)" : "^") << " {\n    $kernel" << n
      << "(status, out, given, 5 * key + " << n
      << (child.uses_local_memory ? concat(", (local uint*)tile);\n  }, ", child.items * sizeof(cl_uint), 'u')
                                  : ");\n  }")
      << "));\n";
}

void write_launches(KernelSource& out, const Command& command) {
  out << "void $launch" << command.number << '(' << parameters
      << (holds_a_child(command) ? ", clk_event_t gate" : "") << ") {\n";
  std::string releases;
  for (const Command& child : command.children) {
    const bool returns_event = child.is_marker || is_awaited(child, command);
    write_call(out, child, returns_event);
    if (returns_event) releases += concat("  release_event(done", child.number, ");\n");
  }
  out << releases << "}\n";
}

/// A kernel reads first and writes last, which leaves the most time for a wrong order to show.
void write_kernel(KernelSource& out, const Step& step) {
  const Command& kernel = *step.kernel;
  out.bind("N", kernel.number) << "void $kernel$N(" << parameters
                               << (kernel.uses_local_memory ? ", volatile local uint* tile" : "") << ") {\n"
                               << "  const uint id = get_global_id(0) - " << kernel.offset << ";\n"
                               << "  if (id >= " << kernel.items << ") return;\n  uint value = key + id;\n";
  for (const Reading& reading : step.readings)
    out << "  value = 33 * value + out[" << reading.first << " + id % " << reading.items << "];\n";
  if (kernel.uses_local_memory) out << "  tile[get_local_id(0)] = value;\n";
  if (!kernel.children.empty()) {
    out << "  if (id == " << kernel.launcher << ") {\n"
        << (holds_a_child(kernel) ? R"(    const clk_event_t gate = create_user_event();
    $launch$N(status, out, given, key, gate);
    $linger();
    set_user_event_status(gate, CL_COMPLETE);
    release_event(gate);
)"
                                  : "    $launch$N(status, out, given, key);\n")
        << "  }\n";
  }
  if (kernel.is_slow) out << "  if (id == " << kernel.launcher << ") $linger();\n";
  out << "  out[" << kernel.number * most_items
      << " + id] = " << (kernel.uses_local_memory ? "tile[get_local_id(0)]" : "value") << ";\n}\n";
}

}  // namespace

void write_tree(KernelSource& out, const Tree& tree) {
  write_helpers(out);
  const std::vector<Step> steps = steps_of(tree);
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (!step->kernel->children.empty()) write_launches(out, *step->kernel);
    write_kernel(out, *step);
  }
  out << "kernel void $parent(" << parameters << ") {\n  $kernel" << tree.root.number
      << "(status, out, given, key);\n}\n";
}

}  // namespace clvet::device_enqueue
