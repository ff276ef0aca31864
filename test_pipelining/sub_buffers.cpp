// Sub-buffers, and copies and migrations that involve aliases.

#include <algorithm>

#include "harness/data/format.hpp"
#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {
namespace {

void overwrite(Words& whole, size_t first, const Words& part) {
  std::copy(part.begin(), part.end(), &whole.at(first));
}

Words part_of(const Words& whole, size_t first, size_t count) {
  return {&whole.at(first), &whole.at(first) + count};
}

void write_through_aliases(Fixture& fx) {
  const size_t unit = aligned_words(fx.device());
  Words model = fx.rng().words(4 * unit);
  const Buffer parent = fx.writable(model);
  // The two sub-buffers overlap, and neither size is a multiple of the alignment.
  const std::vector<std::pair<size_t, Buffer>> aliases{{unit, fx.sub_buffer(parent, unit, unit + 5)},
                                                       {2 * unit, fx.sub_buffer(parent, 2 * unit, unit - 1)},
                                                       {0, parent}};
  uint32_t key = 0;
  for (const auto& [origin, written] : aliases) {
    launch_stage(fx, {fx.queue()}, written, written, ++key);
    overwrite(model, origin, after_stage(part_of(model, origin, written.count), key));
    const Words patch = fx.rng().words(3);
    fx.write({fx.queue()}, written, fx.staged(patch), written.count - 3);
    overwrite(model, origin + written.count - 3, patch);
    for (const auto& [first, seen] : aliases)
      fx.expect_equal(formatted("the alias at word {}", first), seen, part_of(model, first, seen.count));
  }
}

const Test aliases{
    {.name = "subbuffer_aliases",
     .summary = "What is written through a parent or a sub-buffer shows through all that overlap it.",
     .rules = {"subbuffer.aliases-parent", "subbuffer.alignment-value"}},
    once(),
    write_stages,
    write_through_aliases};

void read_parent_after_release(Fixture& fx) {
  const size_t alignment = fx.device().sub_buffer_alignment_bytes;
  HostArray model = fx.random(type_named("uchar"), 4 * alignment);
  const Buffer parent = fx.writable(model);
  for (size_t first = 0; first < model.size(); first += alignment) {
    const Buffer part = fx.sub_buffer(parent, first, alignment - 1);
    const HostArray data = fx.random(part.type, part.count);
    fx.wait({fx.write({fx.queue()}, part, fx.staged(data))});
    fx.calls().release(part.memory);
    model.assign(first, data, 0, data.size());
  }
  fx.expect_equal("the parent", parent, model);
}

const Test released{
    {.name = "subbuffer_released_before_parent_is_read",
     .summary = "Writes through sub-buffers one byte short of the alignment outlast those sub-buffers.",
     .rules = {"subbuffer.aliases-parent", "subbuffer.alignment-value"}},
    once(),
    no_kernel,
    read_parent_after_release};

const Test alignment{{.name = "subbuffer_alignment",
                      .summary = "The base address alignment is at least the largest type's size, in bits.",
                      .rules = {"subbuffer.alignment-value"}},
                     once(),
                     no_kernel,
                     [](Fixture& fx) {
                       fx.expect_at_least("CL_DEVICE_MEM_BASE_ADDR_ALIGN",
                                          fx.device_info<cl_uint>(NAMED(CL_DEVICE_MEM_BASE_ADDR_ALIGN)),
                                          fx.device().embedded_profile ? 512 : 1024);
                     }};

Memory buffer_with(Fixture& fx, const Traced<cl_mem_flags>& flags, const Traced<void*>& host = nullptr) {
  return fx.calls().create(api::clCreateBuffer, fx.context(), flags, 4 * fx.device().sub_buffer_alignment_bytes,
                           host);
}

/// Sizes count units of the alignment, of which the parent has four.
struct Request {
  Traced<cl_int> code;
  std::vector<double> region{1, 2};
  Traced<cl_mem_flags> flags = 0;
  Traced<cl_mem_flags> parent_flags = 0;
  Traced<cl_buffer_create_type> type = NAMED(CL_BUFFER_CREATE_TYPE_REGION);
  bool parent_is_sub_buffer = false;
};

void request_sub_buffer(Fixture& fx, const Request& request) {
  if (request.code.value == CL_SUCCESS) fx.checking("subbuffer.create");
  if (request.code.value == CL_MISALIGNED_SUB_BUFFER_OFFSET) fx.checking("subbuffer.misaligned");
  const size_t unit = fx.device().sub_buffer_alignment_bytes;
  Extent region;
  for (const double units : request.region)
    region.push_back(static_cast<size_t>(units * static_cast<double>(unit)));
  const Memory parent = buffer_with(fx, request.parent_flags);
  const Memory whole = fx.sub_buffer({parent, type_named("uchar")}, 0, 4 * unit).memory;
  std::vector<Traced<cl_int>> allowed{request.code};
  // An empty or misaligned region has a code of its own, but is also a value that is not valid.
  if (request.code.value == CL_INVALID_BUFFER_SIZE || request.code.value == CL_MISALIGNED_SUB_BUFFER_OFFSET)
    allowed.push_back(NAMED(CL_INVALID_VALUE));
  fx.expect_code(fx.calls().attempt_create(api::clCreateSubBuffer, request.parent_is_sub_buffer ? whole : parent,
                                           request.flags, request.type, fx.calls().sizes(region)),
                 allowed);
}

const auto invalid = NAMED(CL_INVALID_VALUE);

const Test creation{
    {.name = "subbuffer_create",
     .summary =
         "clCreateSubBuffer takes a region up to the parent's end, and refuses each bad request with its code.",
     .rules = {"subbuffer.create-errors", "subbuffer.misaligned", "subbuffer.create"}},
    choices<Request>(
        {{"to_the_end", {NAMED(CL_SUCCESS), {3, 1}}},
         {"misaligned", {NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET), {0.5, 1}}},
         {"empty", {NAMED(CL_INVALID_BUFFER_SIZE), {1, 0}}},
         {"past_the_end", {invalid, {3, 1.25}}},
         {"without_region", {invalid, {}}},
         {"unknown_type", {.code = invalid, .type = 0x7fff}},
         {"of_sub_buffer", {.code = NAMED(CL_INVALID_MEM_OBJECT), .parent_is_sub_buffer = true}},
         {"host_pointer_flag", {.code = invalid, .flags = NAMED(CL_MEM_ALLOC_HOST_PTR)}},
         {"wider_access",
          {.code = invalid, .flags = NAMED(CL_MEM_READ_WRITE), .parent_flags = NAMED(CL_MEM_READ_ONLY)}},
         {"wider_host_access",
          {.code = invalid, .flags = NAMED(CL_MEM_HOST_READ_ONLY), .parent_flags = NAMED(CL_MEM_HOST_NO_ACCESS)},
          {Feature::opencl_1_2}}}),
    no_kernel,
    request_sub_buffer};

void check_info(Fixture& fx) {
  const size_t unit = fx.device().sub_buffer_alignment_bytes;
  const HostView host = fx.landing(type_named("uchar"), 4 * unit);
  const auto flags = NAMED(CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR);
  const Memory parent = buffer_with(fx, flags, host.address);
  const Memory part = fx.sub_buffer({parent, host.type}, 2 * unit, 13).memory;
  fx.expect_info<cl_mem>(api::clGetMemObjectInfo, part, NAMED(CL_MEM_ASSOCIATED_MEMOBJECT), parent);
  fx.expect_info<size_t>(api::clGetMemObjectInfo, part, NAMED(CL_MEM_OFFSET), 2 * unit);
  fx.expect_info<size_t>(api::clGetMemObjectInfo, part, NAMED(CL_MEM_SIZE), 13);
  fx.expect_info<void*>(api::clGetMemObjectInfo, part, NAMED(CL_MEM_HOST_PTR), host.slice(2 * unit, 13).address);
  fx.expect_info<cl_mem_flags>(api::clGetMemObjectInfo, part, NAMED(CL_MEM_FLAGS), flags);
}

const Test info{{.name = "subbuffer_info",
                 .summary = "A sub-buffer reports its place in its parent, and its inherited flags.",
                 .rules = {"subbuffer.info"}},
                once(),
                no_kernel,
                check_info};

void copy_within(Fixture& fx, bool through_sub_buffers) {
  const size_t unit = aligned_words(fx.device());
  Words model = fx.rng().words(4 * unit);
  const Buffer parent = fx.writable(model);
  const Buffer low = through_sub_buffers ? fx.sub_buffer(parent, 0, 2 * unit) : parent;
  const Buffer high = through_sub_buffers ? fx.sub_buffer(parent, unit, 2 * unit) : parent;
  const size_t target = through_sub_buffers ? 0 : unit;
  // The source ends just short of the destination, and then one word into it.
  fx.checking("buffer.copy");
  fx.copy({fx.queue()}, through_sub_buffers ? fx.sub_buffer(parent, 0, unit) : parent, 0, high, target, unit);
  overwrite(model, unit, part_of(model, 0, unit));
  fx.expect_equal("the buffer", parent, model);
  fx.checking("buffer.copy-overlap");
  fx.expect_code(fx.calls().attempt(api::clEnqueueCopyBuffer, fx.queue(), low.memory, high.memory, 4, target * 4,
                                    unit * 4, 0, nullptr, nullptr),
                 {NAMED(CL_MEM_COPY_OVERLAP)});
}

const Test overlap{{.name = "buffer_copy_overlap",
                    .summary = "A copy between overlapping bytes is refused, and one between adjacent bytes works.",
                    .rules = {"buffer.copy-overlap", "buffer.copy"}},
                   choices<bool>({{"one_buffer", false}, {"sub_buffers", true}}),
                   no_kernel,
                   copy_within};

void expect_migration(Fixture& fx, size_t count, const std::vector<Memory>& objects,
                      const Traced<cl_mem_migration_flags>& flags, const Traced<cl_int>& code) {
  fx.expect_code(fx.calls().attempt(api::clEnqueueMigrateMemObjects, fx.queue(), count,
                                    fx.calls().array("cl_mem", objects), flags, 0, nullptr, nullptr),
                 {code});
}

const Test migration{
    {.name = "migrate_errors",
     .summary = "Migration refuses each bad request with its code.",
     .rules = {"migrate.errors"},
     .needs = {Feature::opencl_1_2}},
    checks({{"no_count", [](Fixture& fx) { expect_migration(fx, 0, {buffer_with(fx, 0)}, 0, invalid); }},
            {"no_list", [](Fixture& fx) { expect_migration(fx, 1, {}, 0, invalid); }},
            {"unknown_flag", [](Fixture& fx) { expect_migration(fx, 1, {buffer_with(fx, 0)}, 1 << 20, invalid); }},
            {"null_object",
             [](Fixture& fx) {
               expect_migration(fx, 2, {buffer_with(fx, 0), nullptr}, 0, NAMED(CL_INVALID_MEM_OBJECT));
             }},
            {"other_context",
             [](Fixture& fx) {
               expect_migration(fx, 1, {fx.new_context({fx.device_id()}).poisoned_words(4).memory}, 0,
                                NAMED(CL_INVALID_CONTEXT));
             }}}),
    no_kernel,
    run_check};

}  // namespace
}  // namespace clvet::pipelining
