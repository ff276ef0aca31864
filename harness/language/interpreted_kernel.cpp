#include "harness/language/interpreted_kernel.hpp"

#include "harness/language/interpreter.hpp"
#include "harness/language/reductions.hpp"

namespace clvet::language {
namespace {

/// Groups lie side by side in dimension 0.
Range range_of(const InterpretedKernel& subject, const Extent& group) {
  return Range::of_groups({subject.groups, 1, 1}, group);
}

Buffers initial_buffers(const InterpretedKernel& subject, const Range& range) {
  const std::vector<uint32_t> poison(range.items(), poison_word);
  return {{"in", Random(subject.data_seed).words(256)},
          {"out", poison},
          {"shared", poison},
          {"tile", std::vector<uint32_t>(64)}};
}

}  // namespace

bool InterpretedKernel::is_valid() const {
  try {
    const Range range = range_of(*this, group);
    return interpret(program(), range, initial_buffers(*this, range)).contains("out");
  } catch (const Rejected&) {
    return false;
  }
}

std::optional<InterpretedKernel> InterpretedKernel::candidate(size_t index) const {
  std::vector<InterpretedKernel> smaller_launches;
  if (groups > 1) smaller_launches.emplace_back(*this).groups = 1;
  for (const size_t items : {2, 4, 8, 16}) {
    if (items < volume(group) || (items == volume(group) && group.size() > 1))
      smaller_launches.emplace_back(*this).group = {items};
  }
  if (index < smaller_launches.size()) return smaller_launches[index];

  const std::optional<Node> shorter = reduced(program(), index - smaller_launches.size());
  if (!shorter) return {};
  InterpretedKernel smaller = *this;
  smaller.program = [node = *shorter] { return node; };
  return smaller;
}

InterpretedKernel interpreted_kernel(const char* source, Extent group, size_t groups) {
  return {[source] { return parse(source); }, std::move(group), groups};
}

Axis<InterpretedKernel> in_every_build(const Axis<InterpretedKernel>& shapes) {
  Axis<InterpretedKernel> sized = shapes * variants({{.suffix = "required_size", .tier = Tier::standard}});
  for (Point<InterpretedKernel>& point : sized) std::get<InterpretedKernel>(point.values).has_required_size = true;
  return shapes * variants({{.suffix = "optimised"}}) + sized +
         shapes * other_builds() * variants({{.tier = Tier::standard}});
}

void write_interpreted(KernelSource& out, const InterpretedKernel& subject) {
  out << "// Launched as " << range_of(subject, subject.group) << ". Each argument kN is N.\n"
      << print(subject.program(), subject.has_required_size ? required_size(out.device(), subject.group) : "");
}

void run_interpreted(Fixture& fx, const InterpretedKernel& subject) {
  const Node program = subject.program();
  const Kernel kernel = fx.kernel("k");
  const KernelLimits limits = fx.limits(kernel);
  if (subject.has_required_size) limits.require(subject.group);
  const Range range = range_of(subject, limits.fit(subject.group));
  const Buffers before = initial_buffers(subject, range);
  Buffers after;
  try {
    after = interpret(program, range, before);
  } catch (const Rejected&) {
    limits.require(subject.group);
    throw;
  }

  std::vector<KernelArg> args;
  std::map<std::string, Buffer> outputs;
  for (const Node& parameter : program.children.back().children[0].children) {
    const std::string& name = parameter.text;
    if (name == "tile") {
      args.emplace_back(LocalArray{before.at(name).size() * sizeof(cl_uint)});
    } else if (name == "in") {
      args.emplace_back(fx.upload(before.at(name)));
    } else if (before.contains(name)) {
      args.emplace_back(outputs.emplace(name, fx.writable(before.at(name))).first->second);
    } else {
      args.emplace_back(value_of_parameter(parameter));
    }
  }
  fx.set_args(kernel, args);
  fx.enqueue_kernel({fx.queue()}, kernel, range);
  for (const auto& [name, buffer] : outputs) fx.expect_equal(name, buffer, after.at(name));
}

}  // namespace clvet::language
