// Each feature that a device claims, by its version or by any answer, does a small job.

#include <bit>
#include <numeric>

#include "test_versions/claims.hpp"

namespace clvet::versions {
namespace {

/// `$job(in, out, tile)` runs as one work-group.
struct Job {
  const char* body;
  Words (*reference)(Words in);
  const char* declarations = "";
  /// Whether it can fail in a group of one.
  bool works_alone = false;
};

Words total_everywhere(Words in) {
  in.assign(in.size(), std::accumulate(in.begin(), in.end(), 0U));
  return in;
}

constexpr Job legacy_atomics{R"(
    if (id == 0) tile[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&tile[0], in[id]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = tile[0];)",
                             total_everywhere};

constexpr Job c11_atomics{R"(
    local atomic_uint total;
    if (id == 0) atomic_init(&total, 0);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add_explicit(&total, in[id], memory_order_relaxed, memory_scope_work_group);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = atomic_load_explicit(&total, memory_order_relaxed, memory_scope_work_group);)",
                          total_everywhere};

constexpr Job device_atomics{R"(
    global atomic_uint* const totals = (global atomic_uint*)out;
    atomic_init(&totals[id], 0);
    work_group_barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint i = 0; i < get_local_size(0); ++i) atomic_fetch_add_explicit(&totals[i], in[id], memory_order_relaxed, memory_scope_device);)",
                             total_everywhere};

constexpr Job collectives{R"(
    const uint before = work_group_scan_exclusive_add(in[id]);
    const uint last = work_group_broadcast(in[id], get_local_size(0) - 1);
    const uint all_agree = work_group_all(last == in[get_local_size(0) - 1]) && !work_group_any(id >= get_local_size(0));
    const uint total = work_group_reduce_add(in[id]);
    out[id] = all_agree ? total - before : 0;)",
                          [](Words in) {
                            std::partial_sum(in.rbegin(), in.rend(), in.rbegin());
                            return in;
                          }};

/// The sub-groups' sums add up to the group's, however the driver forms them.
constexpr Job sub_groups{R"(
    const uint sum = sub_group_reduce_add(in[id]);
    const uint rank = sub_group_scan_exclusive_add(1u);
    if (get_sub_group_local_id() == 0) tile[get_sub_group_id()] = sum;
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = rank - get_sub_group_local_id();
    for (uint i = 0; i < get_num_sub_groups(); ++i) out[id] += tile[i];)",
                         total_everywhere};

constexpr Job generic{R"(
    uint own = in[id];
    tile[id] = out[id] = own;
    uint* const pointers[3] = {&own, &tile[id], &out[id]};
    uint* const chosen = pointers[id % 3];
    $increment(chosen);
    // Where the spaces are one, the other two conversions may succeed as well.
    const bool converts = id % 3 == 0 ? to_private(chosen) != 0 : id % 3 == 1 ? to_local(chosen) != 0 : to_global(chosen) != 0;
    out[id] = converts ? own + 2 * tile[id] + 4 * out[id] : 0;)",
                      [](Words in) {
                        for (size_t id = 0; id < in.size(); ++id) in[id] = 7 * in[id] + (1U << id % 3);
                        return in;
                      },
                      "void $increment(uint* pointer) { ++*pointer; }"};

/// The result needs carries into the upper word, a product of 64 bits and a division of one.
constexpr Job wide_integers{R"(
    const ulong square = (ulong)in[id] * in[id] + in[id];
    const ulong mixed = square * 0x9e3779b97f4a7c15UL + square / (in[id] | 1);
    out[id] = (uint)(mixed >> 32) ^ (uint)mixed;)",
                            [](Words in) {
                              for (uint32_t& word : in) {
                                const uint64_t square = uint64_t{word} * word + word;
                                const uint64_t mixed = square * 0x9e3779b97f4a7c15 + square / (word | 1);
                                word = static_cast<uint32_t>(mixed >> 32) ^ static_cast<uint32_t>(mixed);
                              }
                              return in;
                            },
                            "", true};

/// Each step is exact in double precision, and in no shorter format.
constexpr Job doubles{R"(
    const double product = (double)in[id] * (double)(in[id] >> 12);
    out[id] = as_uint2(product).x ^ as_uint2(product).y;)",
                      [](Words in) {
                        for (uint32_t& word : in) {
                          const auto bits =
                              std::bit_cast<uint64_t>(static_cast<double>(uint64_t{word} * (word >> 12)));
                          word = static_cast<uint32_t>(bits >> 32) ^ static_cast<uint32_t>(bits);
                        }
                        return in;
                      },
                      "", true};

/// Twice a whole number from 512 to 1023 is exact, and has the exponent of 1024.
constexpr Job halves{R"(
    const half low = (half)(float)(512 + in[id] % 512);
    out[id] = as_ushort((half)(low + low));)",
                     [](Words in) {
                       for (uint32_t& word : in) word = 0x6400 + 2 * (word % 512);
                       return in;
                     },
                     "", true};

void write_job(KernelSource& out, const Job& job) {
  out << job.declarations << R"(
  kernel void $job(global const uint* in, global uint* out, local uint* tile) {
    const uint id = get_local_id(0);)"
      << job.body << "\n  }";
}

void run_job(Fixture& fx, const Job& job) {
  const Kernel kernel = fx.kernel("job");
  const KernelLimits limits = fx.limits(kernel);
  const Extent group = job.works_alone ? limits.largest({50}, sizeof(cl_uint)) : limits.fit({50}, sizeof(cl_uint));
  const Words in = fx.rng().words(group[0]);
  const Buffer out = fx.poisoned_words(in.size());
  fx.launch(kernel, {group, group}, fx.upload(in), out, local_array(out.type, in.size()));
  fx.expect_equal("out", out, job.reference(in));
}

TestInfo claim_of(const std::string& name, const char* summary, Feature feature) {
  return {.name = "caps_works_" + name, .summary = summary, .rules = {"caps.claims-work"}, .needs = {feature}};
}

const Test jobs{
    {.name = "caps_works_in_kernel",
     .summary = "Each claimed language feature builds and computes a small result.",
     .rules = {"caps.claims-work", "version.required-1-2", "version.required-2-0", "version.required-3-0"}},
    separate_concerns(choices<Job>({{"legacy_atomics", legacy_atomics, {Feature::opencl_1_1}},
                                    {"c11_atomics", c11_atomics, {Feature::opencl_2_0}},
                                    {"device_scope", device_atomics, {Feature::device_scope}},
                                    {"collectives", collectives, {Feature::collectives}},
                                    {"sub_groups", sub_groups, {Feature::sub_groups}},
                                    {"generic_address_space", generic, {Feature::generic_address_space}},
                                    {"int64", wide_integers, {Feature::int64}},
                                    {"fp64", doubles, {Feature::fp64}},
                                    {"fp16", halves, {Feature::fp16}}})),
    write_job,
    run_job};

template <const char* const& source>
void write(KernelSource& out) {
  out << source;
}

constexpr const char* pipe_source = R"(
  kernel void $send(write_only pipe uint packets, global const uint* in) { write_pipe(packets, &in[get_global_id(0)]); }
  kernel void $receive(read_only pipe uint packets, global uint* out) { read_pipe(packets, &out[get_global_id(0)]); })";

const Test pipes{claim_of("pipes", "A claimed pipe carries packets.", Feature::pipes), once(), write<pipe_source>,
                 [](Fixture& fx) {
                   const Words in = fx.rng().words(10);
                   const Memory pipe = fx.new_pipe(4, in.size());
                   const Buffer out = fx.poisoned_words(in.size());
                   fx.launch(fx.kernel("send"), {{in.size()}}, pipe, fx.upload(in));
                   fx.launch(fx.kernel("receive"), {{in.size()}}, pipe, out);
                   fx.expect_same_multiset("packets", out, in);
                 }};

constexpr const char* globals_source = R"(
  global uint $initialised = 40;
  global uint $zeroed;
  kernel void $count(global uint* out, uint step) {
    $zeroed += step;
    out[0] = $initialised + $zeroed;
    $zeroed -= step < 5 ? 0 : 7;
  })";

/// The second launch puts the variable back, since the program outlives the case.
const Test globals{
    claim_of("program_scope_variables", "Program-scope variables start as declared and last between launches.",
             Feature::program_scope_variables),
    once(), write<globals_source>, [](Fixture& fx) {
      const Buffer first = fx.poisoned_words(1);
      const Buffer second = fx.poisoned_words(1);
      fx.launch(fx.kernel("count"), {{1}}, first, 2);
      fx.launch(fx.kernel("count"), {{1}}, second, 5);
      fx.expect_equal("the first count", first, Words{42});
      fx.expect_equal("the second count", second, Words{47});
    }};

constexpr const char* sizes_source = R"(
  kernel void $sizes(global uint* out) { out[get_global_id(0)] = get_local_size(0); })";

const Test uneven{claim_of("non_uniform_groups", "A claimed remainder group runs.", Feature::non_uniform_groups),
                  once(), write<sizes_source>, [](Fixture& fx) {
                    const Kernel kernel = fx.kernel("sizes");
                    fx.limits(kernel).require({2});
                    const Buffer out = fx.poisoned_words(3);
                    fx.launch(kernel, {{3}, {2}}, out);
                    fx.expect_equal("local sizes", out, Words{2, 2, 1});
                  }};

constexpr const char* svm_source = R"(
  kernel void $triple(global uint* words) { words[get_global_id(0)] *= 3; })";

void use_svm(Fixture& fx) {
  Calls& calls = fx.calls();
  Words words = fx.rng().words(256);
  const HostView initial = fx.staged(words);
  const Traced<void*> memory = fx.new_svm(initial.bytes());
  const HostView view{{static_cast<uint8_t*>(memory.value), "(char*)" + memory.text}, initial.type, initial.count};
  const auto while_mapped = [&](const std::function<void()>& use) {
    calls.enqueue(api::clEnqueueSVMMap, {}, fx.queue(), NAMED(CL_TRUE), NAMED(CL_MAP_READ | CL_MAP_WRITE), memory,
                  view.bytes());
    use();
    calls.enqueue(api::clEnqueueSVMUnmap, {}, fx.queue(), memory);
  };

  while_mapped([&] { fx.host_copy(view, initial); });
  // A pointer into the middle must mean the same to the device.
  const Kernel kernel = fx.kernel("triple");
  calls.call(api::clSetKernelArgSVMPointer, kernel, 0, view.slice(100, 64).address);
  fx.launch(kernel, {{64}});
  for (size_t i = 100; i < 164; ++i) words[i] *= 3;
  while_mapped([&] { fx.expect_equal("the allocation", view, words); });
}

const Test svm{claim_of("svm", "Claimed shared virtual memory passes data both ways.", Feature::svm), once(),
               write<svm_source>, use_svm};

constexpr const char* enqueue_source = R"(
  kernel void $parent(global uint* out) {
    out[0] = 7;
    out[1] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(3),
                            ^{ out[2 + get_global_id(0)] = out[0] + get_global_id(0); }) == CLK_SUCCESS;
  })";

void enqueue_on_device(Fixture& fx) {
  const auto properties =
      NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT);
  fx.calls().create(
      api::clCreateCommandQueueWithProperties, fx.context(), fx.device_id(),
      fx.calls().array<cl_queue_properties>("cl_queue_properties", {NAMED(CL_QUEUE_PROPERTIES), properties, 0}));
  const Buffer out = fx.poisoned_words(5);
  fx.launch(fx.kernel("parent"), {{1}}, out);
  fx.expect_equal("what the parent and its child wrote", out, Words{7, 1, 7, 8, 9});
}

const Test enqueue{
    claim_of("device_enqueue", "A kernel launches a child, which sees its writes.", Feature::device_enqueue),
    once(), write<enqueue_source>, enqueue_on_device};

}  // namespace
}  // namespace clvet::versions
