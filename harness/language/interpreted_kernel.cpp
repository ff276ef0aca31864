#include "harness/language/interpreted_kernel.hpp"

#include <algorithm>
#include <set>

#include "harness/data/format.hpp"
#include "harness/language/interpreter.hpp"
#include "harness/language/reductions.hpp"

namespace clvet::language {
namespace {

constexpr const char* sub_group_buffer = "sub_groups";
constexpr const char* sub_group_report = R"(
  void f() {
    sub_groups[((get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0)) * @ +
               get_local_linear_id()] = get_sub_group_id() * 65536u + get_sub_group_local_id();
  })";

Range range_of(const InterpretedKernel& subject, const Extent& group) {
  Range range = Range::of_groups({subject.groups, subject.further_groups[0], subject.further_groups[1]}, group,
                                 subject.offset);
  for (const size_t dimension : subject.uneven_dimensions) range = range.with_remainder(dimension);
  return range;
}

size_t slots_of(const Range& range) { return range.groups().size() * volume(range.local); }

Buffers initial_buffers(const InterpretedKernel& subject, const Range& range) {
  return {{"in", Random(subject.data_seed).words(256)},
          {"out", Words(slots_of(range) * subject.output_words, poison_word)},
          {"shared", Words(slots_of(range), poison_word)},
          {"tile", Words(64)}};
}

const std::vector<Node>& parameters_of(const Node& program) {
  return program.children.back().children.at(0).children;
}

bool uses_sub_groups(const Node& program) {
  return !program.children.empty() && program.children.back().kind == Node::Kind::function &&
         std::ranges::count(parameters_of(program), sub_group_buffer, &Node::text) != 0;
}

/// Stands in for a driver's choice, where there is no driver.
SubGroupPlaces sub_groups_of_eight(const Range& range) {
  SubGroupPlaces places;
  for (const Group& group : range.groups()) {
    places.emplace_back();
    for (uint32_t item = 0; item < group.items(); ++item) places.back().push_back({item / 8, item % 8});
  }
  return places;
}

/// Fails the case unless each work-group's sub-groups, and each sub-group's lanes, are numbered from 0 without
/// gaps.
SubGroupPlaces reported_places(Fixture& fx, const Buffer& report, const Range& range, size_t stride) {
  const HostView view = fx.download(report);
  const HostArray words = view.contents();
  const std::string recorded = fx.calls().journal().block(std::to_string(view.bytes()), words.bytes());
  SubGroupPlaces places;
  for (const Group& group : range.groups()) {
    std::set<uint32_t> taken;
    places.emplace_back();
    for (size_t item = 0; item < group.items(); ++item) {
      const auto word = static_cast<uint32_t>(words.lane(group.index * stride + item));
      places.back().push_back({word >> 16, word & 0xffff});
      taken.insert(word);
    }
    const auto follows_another = [&](uint32_t word) {
      return word == 0 || taken.contains(word - ((word & 0xffff) == 0 ? 0x10000 : 1));
    };
    if (taken.size() == group.items() && std::ranges::all_of(taken, follows_another)) continue;
    fx.calls().journal().write(
        formatted(R"(if (memcmp({}, {}, {}) == 0) STOP(WRONG, "the sub-groups are no partition");)",
                  view.address.text, recorded, view.bytes()));
    fx.expect(false, "the sub-group ids and local ids that the kernel stored do not partition its work-group");
  }
  fx.calls().journal().write(
      formatted(R"(if (memcmp({}, {}, {}) != 0) STOP(CANNOT_RUN, "the expected values are for other sub-groups");)",
                view.address.text, recorded, view.bytes()));
  return places;
}

std::vector<InterpretedKernel> smaller_launches(const InterpretedKernel& subject) {
  std::vector<InterpretedKernel> launches;
  if (subject.groups * volume(subject.further_groups) > 1) {
    launches.emplace_back(subject).groups = 1;
    launches.back().further_groups = {1, 1};
  }
  if (!subject.offset.empty()) launches.emplace_back(subject).offset.clear();
  if (!subject.uneven_dimensions.empty()) launches.emplace_back(subject).uneven_dimensions.clear();
  if (subject.has_required_size && subject.dialect == Dialect::whole)
    launches.emplace_back(subject).has_required_size = false;
  for (const size_t items : {2, 4, 8, 16}) {
    if (items > volume(subject.group) || (items == volume(subject.group) && subject.group.size() == 1)) continue;
    InterpretedKernel& smaller = launches.emplace_back(subject);
    smaller.group = {items};
    smaller.offset.resize(std::min<size_t>(smaller.offset.size(), 1));
    std::erase_if(smaller.uneven_dimensions, [](size_t dimension) { return dimension != 0; });
  }
  return launches;
}

}  // namespace

bool InterpretedKernel::is_valid() const {
  try {
    const Range range = range_of(*this, group);
    const Node node = program();
    return interpret(node, range, initial_buffers(*this, range), dialect,
                     uses_sub_groups(node) ? sub_groups_of_eight(range) : SubGroupPlaces{})
        .contains("out");
  } catch (const Rejected&) {
    return false;
  }
}

std::optional<InterpretedKernel> InterpretedKernel::candidate(size_t index) const {
  const std::vector<InterpretedKernel> launches = smaller_launches(*this);
  if (index < launches.size()) return launches[index];

  std::optional<Node> shorter;
  try {
    shorter = reduced(program(), index - launches.size(), dialect);
  } catch (const Rejected&) {
    // A name that nobody was given may lead through a kernel that is not valid.
  }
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
  Node program = subject.program();
  if (uses_sub_groups(program)) {
    std::vector<Node>& statements = program.children.back().children[1].children;
    const Node report = parse(filled(sub_group_report, {std::to_string(volume(subject.group))}));
    statements.insert(statements.begin(), report.children[0].children[1].children[0]);
  }
  out << "// Launched as " << range_of(subject, subject.group) << ". Each argument kN is N.\n"
      << print(program, subject.has_required_size ? required_size(out.device(), subject.group) : "");
}

void run_interpreted(Fixture& fx, const InterpretedKernel& subject) {
  const Node program = subject.program();
  const Kernel kernel = fx.kernel("k");
  const KernelLimits limits = fx.limits(kernel);
  if (subject.has_required_size) limits.require(subject.group);
  const Range range = range_of(subject, limits.fit(subject.group));
  const Buffers before = initial_buffers(subject, range);
  const auto expected = [&](const SubGroupPlaces& places) {
    try {
      return interpret(program, range, before, subject.dialect, places);
    } catch (const Rejected& rejected) {
      limits.require(subject.group);
      if (places.empty()) throw;
      Fixture::skip(formatted("needs other sub-groups, since with these {}", rejected.what()));
    }
  };
  // In smaller groups than it was written for, a kernel may not be valid, and is then not launched.
  Buffers after;
  if (!uses_sub_groups(program) || range.local != subject.group)
    after = expected(uses_sub_groups(program) ? sub_groups_of_eight(range) : SubGroupPlaces{});

  std::vector<KernelArg> args;
  std::map<std::string, Buffer> buffers;
  const auto pass = [&](const std::string& name, const Buffer& buffer) {
    args.emplace_back(buffers.emplace(name, buffer).first->second);
  };
  const Code code = compile(program, subject.dialect);
  for (const Node& parameter : parameters_of(program)) {
    const std::string& name = parameter.text;
    const auto memory = std::ranges::find_if(
        code.objects, [&](const Object& each) { return each.is_argument && each.name == name; });
    if (memory == code.objects.end()) {
      args.emplace_back(value_of_parameter(parameter));
    } else if (memory->space == Space::local) {
      const size_t bytes = memory->bytes * (before.contains(name) ? before.at(name).size() : volume(range.local));
      if (limits.local_room(bytes) < bytes) Fixture::skip("needs more local memory than the device has");
      args.emplace_back(LocalArray{bytes});
    } else if (name == "in") {
      args.emplace_back(fx.upload(before.at(name)));
    } else if (name == sub_group_buffer) {
      pass(name, fx.poisoned_words(range.groups().size() * volume(subject.group)));
    } else {
      pass(name, before.contains(name) ? fx.writable(before.at(name))
                                       : fx.poisoned_words(ceil_div(slots_of(range) * memory->bytes, 4)));
    }
  }
  fx.set_args(kernel, args);
  fx.enqueue_kernel({fx.queue()}, kernel, range);
  if (uses_sub_groups(program))
    after = expected(reported_places(fx, buffers.at(sub_group_buffer), range, volume(subject.group)));
  for (const auto& [name, buffer] : buffers) {
    if (after.contains(name)) fx.expect_equal(name, buffer, after.at(name));
  }
}

}  // namespace clvet::language
