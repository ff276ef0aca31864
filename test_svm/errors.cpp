// Invalid calls. Each has one thing wrong with it, and would do no harm if the driver let it through.

#include "harness/suite/loader.hpp"
#include "test_svm/allocation.hpp"

namespace clvet::svm {
namespace {

void expect_no_allocation(Fixture& fx, const Traced<cl_svm_mem_flags>& flags, const Traced<size_t>& bytes = 1024,
                          size_t alignment = 0) {
  fx.expect_value("what clSVMAlloc gave", attempt_svm_alloc(fx, flags, bytes, alignment).view.address, nullptr);
}

void refuse_each(Fixture& fx, const std::vector<Traced<cl_svm_mem_flags>>& list) {
  for (const auto& flags : list) fx.subcase(flags.text, [&] { expect_no_allocation(fx, flags); });
}

void require_lack_of(const Fixture& fx, Feature feature) {
  if (fx.device().has(feature))
    Fixture::skip(formatted("needs a device without {}", feature_info(feature).description));
}

void allocate_too_much(Fixture& fx) {
  const Traced<cl_ulong> limit = fx.device_info<cl_ulong>(NAMED(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  if (limit.value >= SIZE_MAX) Fixture::skip("needs a limit on allocations that a size_t can exceed");
  expect_no_allocation(fx, 0, {static_cast<size_t>(limit.value + 1), limit.text + " + 1"});
}

const Test bad_allocations{
    svm_test("svm_alloc_errors", "clSVMAlloc gives NULL for invalid arguments.", {"svm.alloc-errors"}),
    checks(
        {{"null_context",
          [](Fixture& fx) {
            require_no_loader(fx);
            fx.expect_value("what clSVMAlloc gave", fx.calls().evaluate(api::clSVMAlloc, nullptr, 0, 64, 0),
                            nullptr);
          }},
         {"zero_size", [](Fixture& fx) { expect_no_allocation(fx, 0, 0); }},
         {"above_limit", allocate_too_much},
         {"largest_size",
          [](Fixture& fx) {
            expect_no_allocation(fx, 0, {SIZE_MAX, "(size_t)-1"});
          }},
         {"alignment",
          [](Fixture& fx) {
            for (const size_t alignment : {3, 6, 24, 96, 127})
              fx.subcase(formatted("alignment {}", alignment),
                         [&] { expect_no_allocation(fx, 0, 1024, alignment); });
          }},
         {"two_access_flags",
          [](Fixture& fx) {
            refuse_each(fx,
                        {NAMED(CL_MEM_READ_WRITE | CL_MEM_READ_ONLY), NAMED(CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY),
                         NAMED(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)});
          }},
         {"host_pointer_flag",
          [](Fixture& fx) {
            refuse_each(fx,
                        {NAMED(CL_MEM_USE_HOST_PTR), NAMED(CL_MEM_ALLOC_HOST_PTR), NAMED(CL_MEM_COPY_HOST_PTR)});
          }},
         {"host_access_flag",
          [](Fixture& fx) {
            refuse_each(
                fx, {NAMED(CL_MEM_HOST_READ_ONLY), NAMED(CL_MEM_HOST_WRITE_ONLY), NAMED(CL_MEM_HOST_NO_ACCESS)});
          }},
         {"atomics_without_fine_grain", [](Fixture& fx) { expect_no_allocation(fx, NAMED(CL_MEM_SVM_ATOMICS)); }},
         {"unsupported_fine_grain",
          [](Fixture& fx) {
            require_lack_of(fx, fine_grain_svm);
            require_lack_of(fx, system_svm);
            expect_no_allocation(fx, svm_flags(Sharing::fine_grain));
          }},
         {"unsupported_atomics",
          [](Fixture& fx) {
            require_lack_of(fx, svm_atomics);
            expect_no_allocation(fx, svm_flags(Sharing::atomics));
          }}}),
    no_kernel, run_check};

constexpr size_t room = 4096;

Address any_svm(Fixture& fx) { return allocate_svm(fx, Sharing::coarse_grain, type_named("uchar"), room).at(0); }

template <class Function, class... Args>
void expect_invalid_value(Fixture& fx, const EntryPoint<Function>& entry, const Args&... args) {
  fx.expect_code(fx.calls().attempt(entry, fx.queue(), args..., 0, nullptr, nullptr), {NAMED(CL_INVALID_VALUE)});
}

void copy_overlapping(Fixture& fx, Sharing sharing) {
  constexpr size_t count = 100;
  for (const auto& [source, target] : {std::pair<size_t, size_t>{0, 50}, {50, 0}, {7, 106}, {106, 7}, {9, 9}}) {
    fx.subcase(formatted("from offset {} to offset {}", source, target), [&, source = source, target = target] {
      const Svm svm = allocate_svm(fx, sharing, type_named("uchar"), room);
      fx.expect_code(fx.calls().attempt(api::clEnqueueSVMMemcpy, fx.queue(), NAMED(CL_FALSE), svm.at(target),
                                        svm.at(source), count, 0, nullptr, nullptr),
                     {NAMED(CL_MEM_COPY_OVERLAP)});
    });
  }
}

const Test overlaps{svm_test("svm_negative_memcpy_overlap", "A copy whose ranges share even one byte is refused.",
                             {"svm.command-errors"}),
                    every_sharing(), no_kernel, copy_overlapping};

void expect_bad_fill(Fixture& fx, const Address& target, size_t pattern_bytes, size_t bytes) {
  expect_invalid_value(fx, api::clEnqueueSVMMemFill, target, fx.calls().host_memory(256), pattern_bytes, bytes);
}

/// The start of a new allocation, moved up to a multiple of `unit`.
Address svm_at_multiple_of(Fixture& fx, size_t unit) {
  const Address start = any_svm(fx);
  return {start.value + (unit - reinterpret_cast<uintptr_t>(start.value) % unit),
          formatted("{0} + ({1} - (size_t){0} % {1})", start.text, unit)};
}

void expect_bad_map(Fixture& fx, const Traced<cl_map_flags>& flags, const Address& start, size_t bytes) {
  const ReturnCode code = fx.calls().attempt(api::clEnqueueSVMMap, fx.queue(), NAMED(CL_TRUE), flags, start, bytes,
                                             0, nullptr, nullptr);
  if (code.value == CL_SUCCESS) fx.calls().attempt(api::clEnqueueSVMUnmap, fx.queue(), start, 0, nullptr, nullptr);
  fx.expect_code(code, {NAMED(CL_INVALID_VALUE)});
}

void expect_bad_migration(Fixture& fx, size_t count, const std::vector<Address>& pointers,
                          const std::vector<size_t>& sizes, const Traced<cl_mem_migration_flags>& flags = 0) {
  const std::vector<Traced<const void*>> list(pointers.begin(), pointers.end());
  expect_invalid_value(fx, api::clEnqueueSVMMigrateMem, count, fx.calls().array("const void*", list),
                       fx.calls().sizes(sizes), flags);
}

const Features with_migration{Feature::opencl_2_1};

const Test bad_commands{
    svm_test("svm_command_errors", "An SVM command with an invalid argument gives CL_INVALID_VALUE.",
             {"svm.command-errors"}),
    checks(
        {{"memcpy_null_target",
          [](Fixture& fx) {
            expect_invalid_value(fx, api::clEnqueueSVMMemcpy, NAMED(CL_FALSE), nullptr, any_svm(fx), 4);
          }},
         {"memcpy_null_source",
          [](Fixture& fx) {
            expect_invalid_value(fx, api::clEnqueueSVMMemcpy, NAMED(CL_FALSE), any_svm(fx), nullptr, 4);
          }},
         {"memfill_null_target", [](Fixture& fx) { expect_bad_fill(fx, nullptr, 4, 4); }},
         {"memfill_null_pattern",
          [](Fixture& fx) { expect_invalid_value(fx, api::clEnqueueSVMMemFill, any_svm(fx), nullptr, 4, 4); }},
         {"memfill_empty_pattern", [](Fixture& fx) { expect_bad_fill(fx, any_svm(fx), 0, 4); }},
         {"memfill_large_pattern", [](Fixture& fx) { expect_bad_fill(fx, svm_at_multiple_of(fx, 256), 256, 512); }},
         {"memfill_uneven_pattern",
          [](Fixture& fx) {
            for (const size_t size : {3, 12, 96}) expect_bad_fill(fx, svm_at_multiple_of(fx, 384), size, 384);
          }},
         {"memfill_unaligned_target",
          [](Fixture& fx) {
            for (const size_t size : {2, 8, 64}) expect_bad_fill(fx, offset_by(any_svm(fx), size / 2), size, 128);
          }},
         {"memfill_partial_pattern",
          [](Fixture& fx) {
            for (const size_t size : {2, 8, 64}) expect_bad_fill(fx, any_svm(fx), size, 128 + size / 2);
          }},
         {"map_null", [](Fixture& fx) { expect_bad_map(fx, NAMED(CL_MAP_READ), nullptr, 4); }},
         {"map_zero_size", [](Fixture& fx) { expect_bad_map(fx, NAMED(CL_MAP_READ), any_svm(fx), 0); }},
         {"map_unknown_flag",
          [](Fixture& fx) { expect_bad_map(fx, NAMED(CL_MAP_READ | 1 << 20), any_svm(fx), 4); }},
         {"map_conflicting_flags",
          [](Fixture& fx) {
            expect_bad_map(fx, NAMED(CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION), any_svm(fx), 4);
            expect_bad_map(fx, NAMED(CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION), any_svm(fx), 4);
          }},
         {"unmap_null", [](Fixture& fx) { expect_invalid_value(fx, api::clEnqueueSVMUnmap, nullptr); }},
         {"free_count_without_array",
          [](Fixture& fx) { expect_invalid_value(fx, api::clEnqueueSVMFree, 1, nullptr, nullptr, nullptr); }},
         {"free_array_without_count",
          [](Fixture& fx) {
            expect_invalid_value(fx, api::clEnqueueSVMFree, 0, pointer_array(fx, {any_svm(fx)}), nullptr, nullptr);
          }},
         {"migrate_zero_count", [](Fixture& fx) { expect_bad_migration(fx, 0, {any_svm(fx)}, {}); },
          with_migration},
         {"migrate_no_array", [](Fixture& fx) { expect_bad_migration(fx, 1, {}, {}); }, with_migration},
         {"migrate_unknown_flag",
          [](Fixture& fx) { expect_bad_migration(fx, 1, {any_svm(fx)}, {}, NAMED(1 << 20)); }, with_migration},
         {"migrate_beyond_allocation",
          [](Fixture& fx) {
            expect_bad_migration(fx, 1, {any_svm(fx)}, {room + 1});
            expect_bad_migration(fx, 2, {any_svm(fx), offset_by(any_svm(fx), room - 8)}, {8, 9});
          },
          with_migration}}),
    no_kernel, run_check};

void expect_bad_setting(Fixture& fx, const Traced<cl_kernel_exec_info>& name, size_t size,
                        const Traced<const void*>& value, const Traced<cl_int>& code = NAMED(CL_INVALID_VALUE)) {
  fx.expect_code(fx.calls().attempt(api::clSetKernelExecInfo, fx.kernel("scramble"), name, size, value), {code});
}

const Test bad_settings{
    svm_test("svm_kernel_errors", "Invalid SVM arguments and settings of a kernel are refused.",
             {"svm.kernel-errors"}),
    checks(
        {{"argument_index",
          [](Fixture& fx) {
            fx.expect_code(fx.calls().attempt(api::clSetKernelArgSVMPointer, fx.kernel("scramble"), 3, any_svm(fx)),
                           {NAMED(CL_INVALID_ARG_INDEX)});
          }},
         {"unknown_setting",
          [](Fixture& fx) {
            expect_bad_setting(fx, NAMED(CL_DEVICE_TYPE), sizeof(void*), pointer_array(fx, {any_svm(fx)}));
          }},
         {"size_without_pointers",
          [](Fixture& fx) { expect_bad_setting(fx, NAMED(CL_KERNEL_EXEC_INFO_SVM_PTRS), sizeof(void*), nullptr); }},
         {"part_of_a_pointer",
          [](Fixture& fx) {
            expect_bad_setting(fx, NAMED(CL_KERNEL_EXEC_INFO_SVM_PTRS), sizeof(void*) + 1,
                               pointer_array(fx, {any_svm(fx), any_svm(fx)}));
          }},
         {"part_of_a_bool",
          [](Fixture& fx) {
            expect_bad_setting(fx, NAMED(CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM), 1,
                               fx.staged(Words{CL_FALSE}).address);
          }},
         {"unsupported_system",
          [](Fixture& fx) {
            require_lack_of(fx, system_svm);
            expect_bad_setting(fx, NAMED(CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM), sizeof(cl_bool),
                               fx.staged(Words{CL_TRUE}).address, NAMED(CL_INVALID_OPERATION));
          }}}),
    write_scramble, run_check};

}  // namespace
}  // namespace clvet::svm
