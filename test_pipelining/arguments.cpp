// Every kind of value as a kernel argument, in launches that are held back while their kernel is given other
// arguments.

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t launches = 4;

/// A parameter that is passed by value, and which the kernel copies to `out[slot]`.
struct Value {
  Type type;
  /// More than one makes a struct of an array.
  size_t count = 1;
};

using Values = std::vector<Value>;

/// Before each value comes a small one that spoils its alignment. The kernel widens those, which shows their signs.
Type spacer(size_t index) { return type_named(std::array{"char", "ushort", "uchar", "short"}[index % 4]); }

void write_values(KernelSource& out, const Values& values) {
  std::string parameters;
  std::string body;
  for (size_t i = 0; i < values.size(); ++i) {
    const auto& [type, count] = values[i];
    out.bind("T", type);
    if (count > 1) out << formatted("typedef struct {{ {} items[{}]; }} $array{};\n", type, count, i);
    const std::string name = count > 1 ? concat("$array", i) : type.spelling();
    parameters += formatted(",\n    {1} spacer{0}, {2} value{0}, global {2}* out{0}", i, spacer(i), name);
    body += formatted("  widened[slot * {1} + {0}] = spacer{0};\n  out{0}[slot] = value{0};\n", i, values.size());
  }
  out << "kernel void $keep(global int* widened, uint slot" << parameters << ") {\n" << body << "}\n";
}

/// The value's memory is overwritten as soon as the call returns.
void set_value(Fixture& fx, const Kernel& kernel, size_t index, const HostArray& value) {
  const HostView host = fx.staged(value);
  fx.calls().call(api::clSetKernelArg, kernel, index, host.bytes(), host.address);
  fx.host_copy(host, fx.landing(host.type, host.count));
}

/// One parameter, with all that it has been given.
struct Parameter {
  size_t index;
  HostArray current;
  HostArray history;

  /// The second launch differs from the first only in the last lane, and the third sets nothing.
  void advance(Fixture& fx, const Kernel& kernel, size_t launch) {
    const size_t last = current.size() - 1;
    const size_t lane = current.type().lanes().size() - 1;
    if (launch == 1)
      current.set_lane(last, lane, current.lane(last, lane) ^ current.type().lanes()[lane].scalar->sign_bit());
    if (launch == 0 || launch > 2) current = fx.random(current.type(), current.size());
    if (launch != 2) set_value(fx, kernel, index, current);
    if (launch < launches) history.append(current);
  }
};

enum class Way { range, task, clone };

void launch_with_values(Fixture& fx, const Values& values, Way way) {
  Kernel kernel = fx.kernel("keep");
  const Buffer widened = fx.poisoned(type_named("int"), launches * values.size());
  fx.set_args(kernel, {widened});
  std::vector<Parameter> parameters;
  std::vector<Buffer> outputs;
  for (size_t i = 0; i < values.size(); ++i) {
    const auto& [type, count] = values[i];
    parameters.push_back({2 + 3 * i, HostArray(spacer(i), 1), HostArray(spacer(i), 0)});
    parameters.push_back({3 + 3 * i, HostArray(type, count), HostArray(type, 0)});
    internal::set_kernel_arg(fx.calls(), kernel, 4 + 3 * i,
                             outputs.emplace_back(fx.poisoned(type, launches * count)), {});
  }
  const Event gate = fx.user_event();
  // The last arguments are for no launch.
  for (size_t launch = 0; launch <= launches; ++launch) {
    set_value(fx, kernel, 1, Words{static_cast<uint32_t>(launch % launches)});
    for (Parameter& parameter : parameters) parameter.advance(fx, kernel, launch);
    if (launch == launches) break;
    if (way == Way::clone) kernel = fx.calls().create(api::clCloneKernel, kernel);
    way == Way::task ? fx.calls().enqueue(api::clEnqueueTask, {gate}, fx.queue(), kernel)
                     : fx.enqueue_kernel({fx.queue(), {gate}}, kernel, {{1}, {1}});
  }
  fx.complete(gate);

  HostArray expected(widened.type, widened.count);
  for (size_t i = 0; i < values.size(); ++i) {
    fx.expect_equal(formatted("value {}, of {}", i, values[i].type), outputs[i], parameters[2 * i + 1].history);
    const Scalar& scalar = *spacer(i).lanes()[0].scalar;
    const uint64_t sign = scalar.kind == Scalar::Kind::signed_integer ? scalar.sign_bit() : 0;
    for (size_t launch = 0; launch < launches; ++launch)
      expected.set_lane(launch * values.size() + i, 0, (parameters[2 * i].history.lane(launch) ^ sign) - sign);
  }
  fx.expect_equal("the small integers between the values", widened, expected);
}

void pass_values(Fixture& fx, const Values& values) {
  // Each parameter may be padded to the alignment of the largest.
  size_t bytes = 16;
  for (const auto& [type, count] : values)
    bytes = round_up(bytes + 2, type.size()) + round_up(count * type.size(), 8) + 8;
  if (bytes > fx.device().max_parameter_bytes) Fixture::skip(formatted("needs {} bytes of parameters", bytes));
  fx.subcase("as a range", [&] { launch_with_values(fx, values, Way::range); });
  fx.subcase("as a task", [&] { launch_with_values(fx, values, Way::task); });
  if (fx.device().has(Feature::opencl_2_1))
    fx.subcase("through clones", [&] { launch_with_values(fx, values, Way::clone); });
}

/// One kernel has all the widths of a scalar.
Axis<Values> value_lists() {
  Axis<Values> axis;
  for (const Point<Type>& point : every_type()) {
    const Type type = std::get<0>(point.values);
    if (type.lanes().size() == 1) {
      const Tier tier = type.spelling() == "long" ? Tier::quick : Tier::standard;
      axis.push_back({{type.spelling(), point.traits.needs, tier}, {}});
    }
    std::get<0>(axis.back().values).push_back({type});
  }
  for (const Point<Type>& point : padded_structs())
    axis.push_back({combine(point.traits, {.tier = Tier::standard}), {{{std::get<0>(point.values)}}}});
  const Type byte = type_named("uchar");
  const Type word = type_named("uint");
  // Calling conventions pass structs of up to 8 and up to 16 bytes in ways of their own.
  return axis + separate_concerns(choices<Values>(
                    {{"small_structs",
                      {{byte, 2}, {byte, 3}, {byte, 7}, {word, 2}, {type_named("float"), 3}, {word, 4}, {byte, 17}},
                      {},
                      Tier::standard},
                     {"large_structs", {{word, 65}, {byte, 301}, {type_named("float4"), 5}}},
                     {"many", Values(40, {word}), {}, Tier::standard}}));
}

const Test by_value{{.name = "queue_argument_by_value",
                     .summary = "Held launches each get whole copies of the values that were set for them.",
                     .rules = {"queue.args-by-value", "queue.args-captured"}},
                    value_lists(),
                    write_values,
                    pass_values};

void write_changer(KernelSource& out) {
  out << R"(
  typedef union { uint words[6]; uchar bytes[24]; } $either;
  typedef struct { uint first; $either rest; } $nested;
  kernel void $change($nested value, uint number, global uint* out) {
    const uint id = get_global_id(0);
    value.first += id;
    value.rest.words[id % 6] ^= id;
    number += id;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = value.first ^ number;
    for (int i = 0; i < 6; ++i) sum = sum * 3 + value.rest.words[i];
    out[id] = sum;
  })";
}

void change_values(Fixture& fx) {
  const Kernel kernel = fx.kernel("change");
  const Range range = Range::of_groups({3}, fx.limits(kernel).largest({8}));
  const Words value = fx.rng().words(7);
  const uint32_t number = fx.rng().word();
  Words expected;
  for (uint32_t id = 0; id < range.items(); ++id) {
    uint32_t& sum = expected.emplace_back((value[0] + id) ^ (number + id));
    for (uint32_t i = 0; i < 6; ++i) sum = sum * 3 + (value[1 + i] ^ (i == id % 6 ? id : 0));
  }
  set_value(fx, kernel, 0, value);
  set_value(fx, kernel, 1, Words{number});
  for (const char* what : {"the sums", "the sums of a second launch"}) {
    const Buffer out = fx.poisoned_words(range.items());
    internal::set_kernel_arg(fx.calls(), kernel, 2, out, {});
    fx.enqueue_kernel({fx.queue()}, kernel, range);
    fx.expect_equal(what, out, expected);
  }
}

const Test changed{
    {.name = "queue_argument_changed_by_kernel",
     .summary = "What a work-item does to a struct or a number that it was passed shows nowhere else.",
     .rules = {"queue.args-by-value"},
     .tier = Tier::standard},
    once(),
    write_changer,
    change_values};

}  // namespace
}  // namespace clvet::pipelining
