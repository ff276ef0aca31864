#include "test_barriers/specimen.hpp"

#include "test_barriers/language/interpreter.hpp"
#include "test_barriers/language/reductions.hpp"

namespace clvet {
namespace {

using language::Buffers;
using language::Node;

/// Groups lie side by side in dimension 0.
Range range_of(const Specimen& specimen, const Extent& group) {
  return Range::of_groups({specimen.groups, 1, 1}, group);
}

Buffers initial_buffers(const Specimen& specimen, const Range& range) {
  const std::vector<uint32_t> poison(range.items(), poison_word);
  return {{"in", Random(specimen.data_seed).words(256)},
          {"out", poison},
          {"shared", poison},
          {"tile", std::vector<uint32_t>(64)}};
}

}  // namespace

bool Specimen::is_valid() const {
  try {
    const Range range = range_of(*this, group);
    return language::interpret(program(), range, initial_buffers(*this, range)).contains("out");
  } catch (const language::Rejected&) {
    return false;
  }
}

std::optional<Specimen> Specimen::candidate(size_t index) const {
  std::vector<Specimen> smaller_launches;
  if (groups > 1) smaller_launches.emplace_back(*this).groups = 1;
  for (const size_t items : {2, 4, 8, 16}) {
    if (items < volume(group) || (items == volume(group) && group.size() > 1))
      smaller_launches.emplace_back(*this).group = {items};
  }
  if (index < smaller_launches.size()) return smaller_launches[index];

  const std::optional<Node> reduced = language::reduced(program(), index - smaller_launches.size());
  if (!reduced) return {};
  Specimen smaller = *this;
  smaller.program = [node = *reduced] { return node; };
  return smaller;
}

Specimen specimen_of(const char* source, Extent group, size_t groups) {
  return {[source] { return language::parse(source); }, std::move(group), groups};
}

Axis<Specimen> in_every_build(const Axis<Specimen>& shapes) {
  Axis<Specimen> sized = shapes * variants({{.suffix = "required_size", .tier = Tier::standard}});
  for (Point<Specimen>& point : sized) std::get<Specimen>(point.values).has_required_size = true;
  return shapes * variants({{.suffix = "optimised"}}) + sized +
         shapes * other_builds() * variants({{.tier = Tier::standard}});
}

void write_specimen(KernelSource& out, const Specimen& specimen) {
  out << "// Launched as " << range_of(specimen, specimen.group) << ". Each argument kN is N.\n"
      << language::print(specimen.program(),
                         specimen.has_required_size ? required_size(out.device(), specimen.group) : "");
}

void run_specimen(Fixture& fx, const Specimen& specimen) {
  const Node program = specimen.program();
  const Kernel kernel = fx.kernel("k");
  const KernelLimits limits = fx.limits(kernel);
  if (specimen.has_required_size) limits.require(specimen.group);
  const Range range = range_of(specimen, limits.fit(specimen.group));
  const Buffers before = initial_buffers(specimen, range);
  Buffers after;
  try {
    after = language::interpret(program, range, before);
  } catch (const language::Rejected&) {
    limits.require(specimen.group);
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
      args.emplace_back(language::value_of_parameter(parameter));
    }
  }
  fx.set_args(kernel, args);
  fx.enqueue_kernel({fx.queue()}, kernel, range);
  for (const auto& [name, buffer] : outputs) fx.expect_equal(name, buffer, after.at(name));
}

}  // namespace clvet
