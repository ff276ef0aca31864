// What the six SVM commands have in common: events, wait lists, and for two of them a blocking form.

#include "harness/suite/wait_lists.hpp"
#include "test_svm/allocation.hpp"

namespace clvet::svm {
namespace {

constexpr size_t command_bytes = 1024;

Svm own_memory(Fixture& fx, Sharing sharing) {
  return allocate_svm(fx, sharing, type_named("uchar"), command_bytes);
}

template <class Function, class... Args>
ReadyCommand ready(Fixture& fx, const EntryPoint<Function>& entry, const Args&... args) {
  return {[&fx, &entry, args...](const WaitArguments& wait) {
    return fx.calls().attempt(entry, args..., wait.count, wait.list, wait.event);
  }};
}

ReadyCommand on_success(ReadyCommand command, const std::function<void()>& action) {
  return {[command = std::move(command), action](const WaitArguments& wait) {
    ReturnCode code = command.attempt(wait);
    if (code.value == CL_SUCCESS) action();
    return code;
  }};
}

/// Unmaps when the case ends, if the memory is mapped by then. Nothing says that a refused unmap leaves it so.
std::shared_ptr<bool> track_mapping(Fixture& fx, const Queue& queue, const Svm& svm, bool is_mapped_now) {
  auto is_mapped = std::make_shared<bool>(is_mapped_now);
  fx.calls().on_release([&calls = fx.calls(), queue, svm, is_mapped] {
    if (!*is_mapped) return;
    calls.attempt(api::clEnqueueSVMUnmap, queue, svm.at(0), 0, nullptr, nullptr);
    calls.call(api::clFinish, queue);
  });
  return is_mapped;
}

ReadyCommand ready_copy(Fixture& fx, const Queue& queue, const Svm& svm) {
  return ready(fx, api::clEnqueueSVMMemcpy, queue, NAMED(CL_FALSE), svm.at(0), own_memory(fx, svm.sharing).at(0),
               command_bytes);
}

ReadyCommand ready_fill(Fixture& fx, const Queue& queue, const Svm& svm) {
  return ready(fx, api::clEnqueueSVMMemFill, queue, svm.at(0), fx.calls().host_memory(4), 4, command_bytes);
}

ReadyCommand ready_map(Fixture& fx, const Queue& queue, const Svm& svm) {
  return on_success(
      ready(fx, api::clEnqueueSVMMap, queue, NAMED(CL_FALSE), NAMED(CL_MAP_READ), svm.at(0), command_bytes),
      [is_mapped = track_mapping(fx, queue, svm, false)] { *is_mapped = true; });
}

ReadyCommand ready_unmap(Fixture& fx, const Queue& queue, const Svm& svm) {
  map_svm(fx, {queue}, svm.view, NAMED(CL_MAP_WRITE), true);
  return on_success(ready(fx, api::clEnqueueSVMUnmap, queue, svm.at(0)),
                    [is_mapped = track_mapping(fx, queue, svm, true)] { *is_mapped = false; });
}

ReadyCommand ready_migration(Fixture& fx, const Queue& queue, const Svm& svm) {
  return ready(fx, api::clEnqueueSVMMigrateMem, queue, 1, fx.calls().array<const void*>("const void*", {svm.at(0)}),
               nullptr, 0);
}

ReadyCommand ready_free(Fixture& fx, const Queue& queue, const Svm& svm) {
  return on_success(ready(fx, api::clEnqueueSVMFree, queue, 1, pointer_array(fx, {svm.at(0)}), nullptr, nullptr),
                    [svm] { svm.disown(); });
}

struct SvmCommand {
  Traced<cl_command_type> type;
  ReadyCommand (*make)(Fixture&, const Queue&, const Svm&);

  CommandMaker maker(Fixture& fx, Sharing sharing) const {
    return [this, &fx, sharing](const Queue& queue) { return make(fx, queue, own_memory(fx, sharing)); };
  }
};

Axis<SvmCommand> svm_commands() {
  return separate_concerns(
      choices<SvmCommand>({{"memcpy", {NAMED(CL_COMMAND_SVM_MEMCPY), ready_copy}},
                           {"memfill", {NAMED(CL_COMMAND_SVM_MEMFILL), ready_fill}},
                           {"map", {NAMED(CL_COMMAND_SVM_MAP), ready_map}},
                           {"unmap", {NAMED(CL_COMMAND_SVM_UNMAP), ready_unmap}},
                           {"migrate", {NAMED(CL_COMMAND_SVM_MIGRATE_MEM), ready_migration}, {Feature::opencl_2_1}},
                           {"free", {NAMED(CL_COMMAND_SVM_FREE), ready_free}}}));
}

void query_event(Fixture& fx, const SvmCommand& command, Sharing sharing) {
  const Event event = command.maker(fx, sharing)(fx.queue()).enqueue(fx);
  // A migration had no type of its own before OpenCL 3.0.
  if (command.type.value != CL_COMMAND_SVM_MIGRATE_MEM || fx.device().has(Feature::opencl_3_0))
    fx.expect_info(api::clGetEventInfo, event, NAMED(CL_EVENT_COMMAND_TYPE), command.type);
  fx.expect_info(api::clGetEventInfo, event, NAMED(CL_EVENT_COMMAND_QUEUE), fx.queue());
  fx.expect_info(api::clGetEventInfo, event, NAMED(CL_EVENT_CONTEXT), fx.context());
  fx.wait({event});
  fx.expect_value("the status after the wait", fx.status_of(event), NAMED(CL_COMPLETE));
}

const Test events{
    svm_test("svm_enqueue_api", "Each SVM command has an event that knows its type, queue and context.",
             {"svm.command-events"}),
    svm_commands() * buffer_sharings(), no_kernel, query_event};

/// A map of fine-grained memory has nothing to move, which tempts a driver to complete it at once.
const Test holding{
    svm_test("svm_holds", "No SVM command completes before every event of its wait list.", {"svm.commands"}),
    svm_commands() * buffer_sharings(), no_kernel, [](Fixture& fx, const SvmCommand& command, Sharing sharing) {
      hold_by_each_position(fx, command.maker(fx, sharing));
    }};

void hold_in_order(Fixture& fx, const SvmCommand& command, Sharing sharing) {
  const ReadyCommand later = command.maker(fx, sharing)(fx.queue());
  const Event gate = fx.user_event();
  fx.read({fx.queue(), {gate}}, fx.poisoned_words(1), fx.landing(type_named("uint"), 1));
  const Event event = later.enqueue(fx);
  force_order(fx, {gate}, {fx.queue()}, [&] {
    fx.expect_at_least("the status behind a held command", fx.status_of(event), NAMED(CL_RUNNING));
  });
}

const Test in_order{
    svm_test("svm_in_order", "No SVM command overtakes an earlier command of an in-order queue.", {"svm.commands"}),
    svm_commands() * buffer_sharings(), no_kernel, hold_in_order};

const Test bad_lists{svm_test("svm_bad_wait_list", "Each SVM command refuses a malformed wait list.",
                              {"svm.command-errors", "svm.commands"}),
                     svm_commands() * default_tier(), no_kernel, [](Fixture& fx, const SvmCommand& command) {
                       pass_bad_wait_lists(fx, command.maker(fx, Sharing::coarse_grain), "svm.commands");
                     }};

void block_behind_kernel(Fixture& fx, bool maps, Sharing sharing) {
  // A call that begins after its gate has opened has nothing to wait for, so it is then tried again.
  for (int tries = 0; tries < 4; ++tries) {
    Allocation allocation(fx, sharing, 1 << 16);
    const HostView& view = allocation.svm.view;
    const HostView seen = fx.landing(view.type, view.count);
    const Event gate = fx.user_event();
    allocation.scramble(fx, {fx.queue(), {gate}}, 0, allocation.size());
    fx.calls().set_soon(gate, NAMED(CL_COMPLETE));
    const bool was_shut = fx.status_of(gate).value > CL_COMPLETE;
    if (maps) {
      map_svm(fx, {fx.queue()}, view, NAMED(CL_MAP_READ), true);
      fx.host_copy(seen, view);
      unmap_svm(fx, {fx.queue()}, view);
    } else {
      copy_svm(fx, {fx.queue()}, seen.address, view.address, view.bytes(), true);
    }
    fx.expect_equal("host memory as the call returns", seen, as_array(allocation.model));
    if (was_shut) return;
  }
  lack_evidence(fx, "the kernel was let go before the host could block");
}

const Test blocking{
    svm_test("svm_blocks_in", "A blocking copy or map returns only once the data is there.", {"svm.commands"}),
    separate_concerns(choices<bool>({{"memcpy", false}, {"map", true}})) * mostly_coarse(every_sharing()),
    write_scramble, block_behind_kernel};

}  // namespace
}  // namespace clvet::svm
