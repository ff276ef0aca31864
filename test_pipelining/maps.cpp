#include <algorithm>

#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t words = 1000;
constexpr size_t first = 37;
constexpr size_t count = 501;

enum class Storage { device, allocated_on_host, host_pointer };

void map_and_change(Fixture& fx, const Traced<cl_map_flags>& flags, Storage storage) {
  const bool invalidates = flags.value == CL_MAP_WRITE_INVALIDATE_REGION;
  const std::string_view rule = invalidates ? "map.invalidate" : "map.contents";
  fx.checking(rule);
  Words model = fx.rng().words(words);
  const HostView host = fx.staged(model);
  const std::vector creation{NAMED(CL_MEM_COPY_HOST_PTR), NAMED(CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR),
                             NAMED(CL_MEM_USE_HOST_PTR)};
  const Buffer data{fx.calls().create(api::clCreateBuffer, fx.context(), creation[static_cast<size_t>(storage)],
                                      host.bytes(), host.address),
                    host.type, words, 0, fx.queue()};
  std::vector<Traced<uint8_t*>> pointers;
  for (uint32_t round = 0; round < 2; ++round) {
    launch_stage(fx, {fx.queue()}, data, data, round);
    model = after_stage(model, round);
    const Mapping mapping = fx.map({fx.queue()}, data, flags, first, count);
    fx.wait({mapping.event});
    pointers.push_back(mapping.view.address);
    if (storage == Storage::host_pointer && !invalidates) {
      fx.checking("map.use-host-ptr");
      fx.expect_equal("the buffer's host memory", host.slice(first, count), HostArray(model).slice(first, count));
      fx.checking(rule);
    }
    if (!invalidates) fx.expect_equal("the mapped words", mapping.view, HostArray(model).slice(first, count));
    if (flags.value != CL_MAP_READ) {
      const Words written = fx.rng().words(count);
      fx.host_copy(mapping.view, fx.staged(written));
      std::copy(written.begin(), written.end(), &model[first]);
    }
    fx.unmap({fx.queue()}, data, mapping.view);
  }
  fx.expect_equal("the buffer", data, model);
  if (storage != Storage::host_pointer) return;
  fx.checking("map.host-ptr-address");
  for (const auto& pointer : pointers)
    fx.expect_value("the mapped pointer", pointer, host.slice(first, count).address);
  fx.checking(rule);
}

const Test contents{
    {.name = "map_contents",
     .summary = "A mapped part shows what kernels wrote, and kernels see what the host wrote to it.",
     .rules = {"map.contents", "map.invalidate", "map.use-host-ptr", "map.host-ptr-address"}},
    choices<Traced<cl_map_flags>>({{"read", NAMED(CL_MAP_READ)},
                                   {"write", NAMED(CL_MAP_WRITE)},
                                   {"read_write", NAMED(CL_MAP_READ | CL_MAP_WRITE), {}, Tier::standard},
                                   {"invalidate", NAMED(CL_MAP_WRITE_INVALIDATE_REGION), {Feature::opencl_1_2}}}) *
        choices<Storage>({{"device", Storage::device},
                          {"alloc_host_ptr", Storage::allocated_on_host, {}, Tier::standard},
                          {"use_host_ptr", Storage::host_pointer}}),
    write_stages,
    map_and_change};

void unmap_early(Fixture& fx) {
  const Words input = fx.rng().words(words);
  const Buffer data = fx.writable(input);
  const Event gate = fx.user_event();
  const HostView mapped = fx.map({fx.queue(), {gate}}, data, NAMED(CL_MAP_READ), first, count).view;
  fx.expect_success(fx.calls().attempt(api::clEnqueueUnmapMemObject, fx.queue(), data.memory, mapped.address, 0,
                                       nullptr, nullptr));
  fx.complete(gate);
  fx.expect_equal("the buffer", data, input);
}

const Test early{{.name = "map_undone_before_it_completes",
                  .summary = "An unmap can be enqueued behind its map, as programs do to refresh host memory.",
                  .rules = {"map.early-unmap"}},
                 once(),
                 no_kernel,
                 unmap_early};

void overlap_reads(Fixture& fx) {
  fx.checking("map.overlapping-reads");
  const HostArray model = fx.rng().words(words);
  const Buffer data = fx.upload(model);
  const Buffer copy = fx.poisoned_words(words);
  const HostView low = fx.map({fx.queue()}, data, NAMED(CL_MAP_READ), 0, count, true).view;
  const HostView high = fx.map({fx.queue()}, data, NAMED(CL_MAP_READ), first, count, true).view;
  fx.copy({fx.queue()}, data, 0, copy, 0, words);
  fx.expect_equal("a copy made meanwhile", copy, model);
  fx.expect_equal("the first mapping", low, model.slice(0, count));
  fx.wait({fx.unmap({fx.queue()}, data, low)});
  fx.expect_equal("the second mapping, after the first is gone", high, model.slice(first, count));
  fx.unmap({fx.queue()}, data, high);
}

template <bool through_sub_buffer>
void overlap_writes(Fixture& fx) {
  const Buffer data = fx.poisoned_words(words);
  const Memory alias = through_sub_buffer ? fx.sub_buffer(data, 0, count).memory : data.memory;
  const HostView held = fx.map({fx.queue()}, data, NAMED(CL_MAP_WRITE), first, count, true).view;
  const ReturnCode second = fx.attempt_map(alias, NAMED(CL_MAP_WRITE), 0, 4 * (first + 1));
  fx.unmap({fx.queue()}, data, held);
  fx.expect_code(second, {NAMED(CL_INVALID_OPERATION)});
}

const Test overlap{{.name = "map_overlapping",
                    .summary = "Read mappings may overlap, and write mappings may not.",
                    .rules = {"map.overlap", "map.overlapping-reads"}},
                   checks({{"reads", overlap_reads},
                           {"writes", overlap_writes<false>, {Feature::opencl_1_2}},
                           {"writes_of_sub_buffer", overlap_writes<true>, {Feature::opencl_1_2}}}),
                   no_kernel,
                   run_check};

void expect_bad_map(Fixture& fx, const Traced<cl_map_flags>& flags, size_t offset, size_t bytes) {
  if ((flags.value & CL_MAP_WRITE_INVALIDATE_REGION) != 0) fx.checking("map.invalidate-alone");
  const Memory data = fx.calls().create(api::clCreateBuffer, fx.context(), 0, 64, nullptr);
  fx.expect_success(fx.attempt_map(data, NAMED(CL_MAP_WRITE), 60, 4));
  fx.expect_code(fx.attempt_map(data, flags, offset, bytes), {NAMED(CL_INVALID_VALUE)});
}

void unmap_wrong_pointer(Fixture& fx) {
  const Buffer data = fx.poisoned_words(words);
  const HostView mapped = fx.map({fx.queue()}, data, NAMED(CL_MAP_READ), 0, count, true).view;
  const ReturnCode code = fx.calls().attempt(api::clEnqueueUnmapMemObject, fx.queue(),
                                             fx.poisoned_words(words).memory, mapped.address, 0, nullptr, nullptr);
  fx.unmap({fx.queue()}, data, mapped);
  fx.expect_code(code, {NAMED(CL_INVALID_VALUE)});
}

const Test errors{
    {.name = "map_errors",
     .summary = "A bad range, flag or pointer is refused.",
     .rules = {"map.errors", "map.invalidate-alone"}},
    checks({{"empty", [](Fixture& fx) { expect_bad_map(fx, NAMED(CL_MAP_READ), 0, 0); }, {Feature::opencl_1_2}},
            {"past_the_end", [](Fixture& fx) { expect_bad_map(fx, NAMED(CL_MAP_READ), 60, 5); }},
            {"invalidate_and_read",
             [](Fixture& fx) { expect_bad_map(fx, NAMED(CL_MAP_WRITE_INVALIDATE_REGION | CL_MAP_READ), 0, 4); },
             {Feature::opencl_1_2}},
            {"invalidate_and_write",
             [](Fixture& fx) { expect_bad_map(fx, NAMED(CL_MAP_WRITE_INVALIDATE_REGION | CL_MAP_WRITE), 0, 4); },
             {Feature::opencl_1_2}},
            {"wrong_pointer", unmap_wrong_pointer}}),
    no_kernel,
    run_check};

void obey_host_access(Fixture& fx, const Traced<cl_mem_flags>& access) {
  Calls& calls = fx.calls();
  const Memory data = calls.create(api::clCreateBuffer, fx.context(), access, 64, nullptr);
  const auto host = calls.host_memory(64);
  // What is allowed comes first, so that a wrong refusal does not hide behind a wrong code.
  for (const bool is_allowed : {true, false}) {
    fx.checking(is_allowed ? "map.host-access" : "map.errors");
    const auto code = is_allowed ? NAMED(CL_SUCCESS) : NAMED(CL_INVALID_OPERATION);
    if ((access.value == CL_MEM_HOST_READ_ONLY) == is_allowed) {
      fx.expect_code(calls.attempt(api::clEnqueueReadBuffer, fx.queue(), data, NAMED(CL_TRUE), 0, 64, host, 0,
                                   nullptr, nullptr),
                     {code});
      fx.expect_code(fx.attempt_map(data, NAMED(CL_MAP_READ), 0, 64), {code});
    }
    if ((access.value == CL_MEM_HOST_WRITE_ONLY) == is_allowed) {
      fx.expect_code(calls.attempt(api::clEnqueueWriteBuffer, fx.queue(), data, NAMED(CL_TRUE), 0, 64, host, 0,
                                   nullptr, nullptr),
                     {code});
      fx.expect_code(fx.attempt_map(data, NAMED(CL_MAP_WRITE), 0, 64), {code});
    }
  }
}

const Test access{{.name = "map_host_access",
                   .summary = "Host-access flags decide which reads, writes and maps are allowed.",
                   .rules = {"map.errors", "map.host-access"},
                   .needs = {Feature::opencl_1_2}},
                  choices<Traced<cl_mem_flags>>({{"read_only", NAMED(CL_MEM_HOST_READ_ONLY)},
                                                 {"write_only", NAMED(CL_MEM_HOST_WRITE_ONLY)},
                                                 {"none", NAMED(CL_MEM_HOST_NO_ACCESS)}}),
                  no_kernel,
                  obey_host_access};

}  // namespace
}  // namespace clvet::pipelining
