// What a device reports as a limit can be used in full.

#include "harness/suite/device_limits.hpp"
#include "harness/suite/range_audit.hpp"
#include "harness/suite/scale.hpp"
#include "test_versions/claims.hpp"

namespace clvet::versions {
namespace {

/// No parameter here takes more room than this.
constexpr size_t pointer_bytes = 8;
constexpr size_t most_arguments = 255;

/// A compiler may take long over thousands of arguments, and a whole program shares the limits on constant memory.
TestInfo limit_test(const char* name, const char* summary) {
  return {.name = name,
          .summary = summary,
          .rules = {"version.limits-work"},
          .tier = Tier::standard,
          .build = {.alone = true}};
}

size_t parameter_bytes(Fixture& fx) {
  require_legal_limit(fx, CL_DEVICE_MAX_PARAMETER_SIZE);
  if (fx.device().max_parameter_bytes < 2 * pointer_bytes) Fixture::skip("needs more room for arguments");
  return fx.device().max_parameter_bytes;
}

/// "global" and "constant" parameters point to their words. The count may come from a query, so it is a macro.
void write_arguments(KernelSource& out, const std::string& space) {
  out.bind("TYPE", space.empty() ? "uint" : space + " const uint*").bind("AT", space.empty() ? "" : "*")
      << "#ifndef COUNT\n#define COUNT 1\n#endif\nkernel void $gather(global uint* out\n";
  for (size_t i = 0; i + 1 < most_arguments; ++i) out.bind("I", i) << "#if COUNT > $I\n  , $TYPE word$I\n#endif\n";
  out << ") {\n";
  for (size_t i = 0; i + 1 < most_arguments; ++i)
    out.bind("I", i) << "#if COUNT > $I\n  out[$I] = $ATword$I;\n#endif\n";
  out << "}\n";
}

void pass_most_arguments(Fixture& fx, const std::string& space) {
  size_t count = std::min(parameter_bytes(fx) / pointer_bytes, most_arguments) - 1;
  if (space == "constant") {
    require_legal_limit(fx, CL_DEVICE_MAX_CONSTANT_ARGS);
    count = std::min<size_t>(count, fx.device_info<cl_uint>(NAMED(CL_DEVICE_MAX_CONSTANT_ARGS)).value);
    if (count == 0) Fixture::skip("needs constant arguments");
  }
  fx.note("arguments", concat(count + 1));
  const Words words = fx.rng().words(count);
  const Buffer out = fx.poisoned_words(count);
  std::vector<KernelArg> args{out};
  for (const uint32_t word : words)
    args.push_back(space.empty() ? KernelArg(HostArray(Words{word})) : fx.upload(Words{word}));
  const Kernel kernel = with_fresh_program(fx, concat("-DCOUNT=", count)).kernel("gather");
  for (size_t i = 0; i < args.size(); ++i) internal::set_kernel_arg(fx.calls(), kernel, i, args[i], {});
  fx.launch(kernel, {{1}});
  fx.expect_equal("the word of each argument", out, words);
}

const Test arguments{
    limit_test("version_most_arguments", "A kernel takes as many arguments as the device allows."),
    separate_concerns(choices<std::string>({{"values", ""}, {"global", "global"}, {"constant", "constant"}})),
    write_arguments, pass_most_arguments};

size_t struct_words(const Device& device) {
  return (std::clamp<size_t>(device.max_parameter_bytes, 2 * pointer_bytes, 1 << 17) - pointer_bytes) /
         pointer_bytes * 2;
}

void write_struct(KernelSource& out, bool has_literal_indices) {
  const size_t words = struct_words(out.device());
  out.bind("WORDS", words) << R"(
  typedef struct { uint words[$WORDS]; } $block_t;
  kernel void $unpack(global uint* out, $block_t block) {)";
  if (has_literal_indices) {
    for (size_t i = 0; i < words; ++i) out.bind("I", i) << "\n    out[$I] = block.words[$I];";
  } else {
    out << "\n    for (uint i = get_global_id(0); i < $WORDS; ++i) out[i] = block.words[i];";
  }
  out << "\n  }";
}

void pass_largest_struct(Fixture& fx) {
  parameter_bytes(fx);
  const Words words = fx.rng().words(struct_words(fx.device()));
  const Kernel kernel = fx.kernel("unpack");
  const Buffer out = fx.poisoned_words(words.size());
  const HostView block = fx.staged(words);
  fx.calls().call(api::clSetKernelArg, kernel, 1, block.bytes(), block.address);
  fx.launch(kernel, {{1}}, out);
  fx.expect_equal("the struct's words", out, words);
}

const Test largest_struct{limit_test("version_largest_argument", "One struct may take all the room for arguments."),
                          separate_concerns(choices<bool>({{"literal_indices", true}, {"run_time_index", false}})),
                          write_struct, pass_largest_struct};

void read_largest_constant_buffer(Fixture& fx) {
  require_legal_limit(fx, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  const size_t bytes =
      std::min<cl_ulong>({fx.device_info<cl_ulong>(NAMED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)).value,
                          fx.device().max_allocation_bytes, (1 << 24) + 4096});
  if (bytes == 0) Fixture::skip("needs constant memory");
  fx.note("bytes", concat(bytes));
  Words places;
  for (const size_t edge : edges_below(bytes, 1)) places.push_back(edge);
  while (places.size() < 256) places.push_back(fx.rng().below(bytes));
  const HostArray table = noise(fx, bytes);
  const Buffer out = fx.poisoned(byte_type(), places.size());
  fx.launch(fx.kernel("look_up"), {{places.size()}}, fx.upload(table), fx.upload(places), out);
  fx.expect_equal("bytes of the constant buffer", out, table.gather(places));
}

const Test constant_buffer{
    limit_test("version_largest_constant_buffer", "A kernel reads all of the largest constant buffer."), once(),
    [](KernelSource& out) {
      out << R"(
  kernel void $look_up(constant uchar* table, global const uint* places, global uchar* out) {
    out[get_global_id(0)] = table[places[get_global_id(0)]];
  })";
    },
    read_largest_constant_buffer};

void launch_longest_groups(Fixture& fx) {
  for (const size_t dimension : {0, 1, 2}) {
    Extent wanted(dimension + 1, 1);
    wanted.back() = SIZE_MAX;
    const Range range = groups_along(dimension, 3, fx.limits(fx.kernel("audit")).largest(wanted).back());
    fx.subcase(concat(range), [&] { audit_launch(fx, range); });
  }
}

const Test longest_groups{
    limit_test("version_longest_group", "A work-group may be as long as allowed in each dimension."), once(),
    [](KernelSource& out) { write_audit_kernel(out); }, launch_longest_groups};

}  // namespace
}  // namespace clvet::versions
