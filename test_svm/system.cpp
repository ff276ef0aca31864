// System SVM: host memory of every origin, which the driver has never been told about.

#include <sys/mman.h>

#include <array>
#include <cstdlib>

#include "test_svm/pointer_table.hpp"

namespace clvet::svm {
namespace {

enum class Origin { heap, stack, static_storage, fresh_pages };

constexpr size_t system_bytes = 3 * 4096 + 77;

/// Memory that holds zeros. Nothing has touched fresh pages, so the device's access is their first.
void with_zeros(Fixture& fx, Origin origin, const std::function<void(Allocation&)>& use) {
  Journal& journal = fx.calls().journal();
  Address start(nullptr, journal.new_name("system"));
  static std::array<uint8_t, system_bytes> in_static_storage;
  std::array<uint8_t, system_bytes> on_stack{};
  // The scope waits for the device, also after a failure, so the stack outlives every command.
  fx.scope([&] {
    if (origin == Origin::heap) {
      start.value = static_cast<uint8_t*>(std::calloc(system_bytes, 1));
      if (start.value == nullptr) throw std::bad_alloc();
      fx.calls().on_release([memory = start.value] { std::free(memory); });
      journal.write(formatted("char* {} = calloc({}, 1);", start.text, system_bytes));
    } else if (origin == Origin::fresh_pages) {
      void* const pages = mmap(nullptr, system_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (pages == MAP_FAILED) throw std::bad_alloc();
      start.value = static_cast<uint8_t*>(pages);
      fx.calls().on_release([pages] { munmap(pages, system_bytes); });
      journal.define("#include <sys/mman.h>");
      journal.write(
          formatted("char* {} = mmap(NULL, {}, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);",
                    start.text, system_bytes));
    } else {
      in_static_storage.fill(0);
      start.value = (origin == Origin::stack ? on_stack : in_static_storage).data();
      journal.write(
          formatted("{}char {}[{}] = {{0}};", origin == Origin::stack ? "" : "static ", start.text, system_bytes));
    }
    Allocation allocation({Sharing::system, {start, type_named("uchar"), system_bytes}}, Bytes(system_bytes));
    use(allocation);
  });
}

void allow_system_pointers(Fixture& fx, const Kernel& kernel, cl_bool is_allowed) {
  fx.calls().call(api::clSetKernelExecInfo, kernel, NAMED(CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM),
                  sizeof(cl_bool), fx.staged(Words{is_allowed}).address);
}

template <bool forbids_indirect_use>
void pass_as_argument(Fixture& fx, Allocation& memory) {
  const Kernel kernel = fx.kernel("scramble");
  if (forbids_indirect_use) allow_system_pointers(fx, kernel, CL_FALSE);
  fx.launch(kernel, fixed_range, memory.svm.at(13), memory.size() - 50, 7);
  scramble_model(memory.model_of(13, memory.size() - 50), 7);
  memory.expect_model(fx, "the host memory");
}

template <bool sets_explicitly>
void reach_through_pointer(Fixture& fx, Allocation& memory) {
  const Kernel kernel = fx.kernel("scramble_listed");
  if (sets_explicitly) {
    allow_system_pointers(fx, kernel, CL_FALSE);
    allow_system_pointers(fx, kernel, CL_TRUE);
  }
  const PointerTable table(fx, {&memory});
  table.set_as_argument_of(kernel);
  table.launch_and_check(kernel);
}

void fill_system_memory(Fixture& fx, Allocation& memory) {
  fill_svm(fx, {fx.queue()}, memory.region(13, 9000), fx.staged(as_array(Bytes{0x3c})));
  std::fill_n(memory.model.begin() + 13, 9000, 0x3c);
  memory.expect_model(fx, "the host memory");
}

using SystemUse = void (*)(Fixture&, Allocation&);

/// The second use comes after the host has changed the memory, which a driver that keeps a copy would miss.
void use_twice(Fixture& fx, SystemUse use, Origin origin) {
  with_zeros(fx, origin, [&](Allocation& memory) {
    use(fx, memory);
    memory.overwrite(fx, 0, memory.size());
    use(fx, memory);
  });
}

const Test origins{svm_test("svm_system", "The device uses host memory of any origin, with no declaration.",
                            {"svm.system"}, {system_svm}),
                   separate_concerns(choices<SystemUse>({{"argument", pass_as_argument<false>},
                                                         {"argument_only", pass_as_argument<true>},
                                                         {"indirect", reach_through_pointer<false>},
                                                         {"indirect_allowed_again", reach_through_pointer<true>},
                                                         {"memfill", fill_system_memory}})) *
                       choices<Origin>({{"heap", Origin::heap},
                                        {"stack", Origin::stack, {}, Tier::standard},
                                        {"static", Origin::static_storage, {}, Tier::standard},
                                        {"fresh_pages", Origin::fresh_pages, {}, Tier::standard}}),
                   write_scramble_listed, use_twice};

}  // namespace
}  // namespace clvet::svm
