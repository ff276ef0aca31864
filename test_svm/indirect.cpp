// Allocations that a kernel reaches through stored pointers, and that clSetKernelExecInfo declares.

#include <deque>

#include "test_svm/pointer_table.hpp"

namespace clvet::svm {
namespace {

/// Some allocations with a table that points into each.
class Targets {
 public:
  static constexpr size_t bytes = 4500;

  Targets(Fixture& fx, Sharing sharing, size_t count) : fx_(fx), table_(fx, allocate(sharing, count)) {}

  /// One pointer into each allocation.
  std::vector<Address> pointers(size_t offset = 0) const {
    std::vector<Address> list;
    for (const Allocation& each : allocations_) list.push_back(each.svm.at(offset));
    return list;
  }
  void give_to(const Kernel& kernel, const std::vector<Address>& declared) const {
    declare_svm(fx_, kernel, declared);
    table_.set_as_argument_of(kernel);
  }
  Kernel kernel(const std::vector<Address>& declared) const {
    Kernel made = fx_.kernel("scramble_listed");
    give_to(made, declared);
    return made;
  }
  void check(const Kernel& kernel) const { table_.launch_and_check(kernel); }
  void free() const {
    for (const Allocation& each : allocations_) free_svm(fx_, each.svm);
  }

 private:
  std::vector<Allocation*> allocate(Sharing sharing, size_t count) {
    std::vector<Allocation*> made;
    while (made.size() < count) made.push_back(&allocations_.emplace_back(fx_, sharing, bytes));
    return made;
  }

  Fixture& fx_;
  std::deque<Allocation> allocations_;
  PointerTable table_;
};

template <size_t count, size_t offset>
void declare_once(Fixture& fx, Sharing sharing) {
  const Targets targets(fx, sharing, count);
  targets.check(targets.kernel(targets.pointers(offset)));
}

void declare_repeatedly(Fixture& fx, Sharing sharing) {
  const Targets targets(fx, sharing, 3);
  std::vector<Address> declared;
  for (const Address& start : targets.pointers())
    declared.insert(declared.end(), {start, start, offset_by(start, 9)});
  targets.check(targets.kernel(declared));
}

void keep_declaration(Fixture& fx, Sharing sharing) {
  const Targets targets(fx, sharing, 3);
  const Kernel kernel = targets.kernel(targets.pointers());
  for (int launch = 0; launch < 3; ++launch) targets.check(kernel);
}

/// The allocations of a set that was replaced are no business of the kernel's, so they may be freed.
void replace_declaration(Fixture& fx, Sharing sharing) {
  const Targets first(fx, sharing, 2);
  const Targets larger(fx, sharing, 5);
  const Targets smaller(fx, sharing, 1);
  const Kernel kernel = first.kernel(first.pointers());
  first.check(kernel);
  for (const auto& [old, fresh] : {std::pair{&first, &larger}, {&larger, &smaller}}) {
    fresh->give_to(kernel, fresh->pointers());
    old->free();
    fresh->check(kernel);
  }
}

void empty_declaration(Fixture& fx, Sharing sharing) {
  const Targets targets(fx, sharing, 2);
  Allocation argument(fx, sharing, 300);
  const Kernel kernel = fx.kernel("scramble");
  declare_svm(fx, kernel, targets.pointers());
  declare_svm(fx, kernel, {});
  targets.free();
  fx.launch(kernel, fixed_range, argument.svm.at(0), argument.size(), 1);
  scramble_model(argument.model, 1);
  argument.expect_model(fx, "the argument");
}

void declare_for_two_kernels(Fixture& fx, Sharing sharing) {
  const Targets first(fx, sharing, 2);
  const Targets second(fx, sharing, 2);
  const Kernel first_kernel = first.kernel(first.pointers());
  const Kernel second_kernel = second.kernel(second.pointers());
  first.check(first_kernel);
  second.check(second_kernel);
}

void clone_declaration(Fixture& fx, Sharing sharing) {
  const Targets first(fx, sharing, 2);
  const Targets second(fx, sharing, 2);
  const Kernel original = first.kernel(first.pointers());
  const Kernel clone = fx.calls().create(api::clCloneKernel, original);
  second.give_to(original, second.pointers());
  first.check(clone);
  second.check(original);
}

using Declaring = void (*)(Fixture&, Sharing);

Axis<Declaring> declarations() {
  return separate_concerns(choices<Declaring>({{"starts", declare_once<3, 0>},
                                               {"middles", declare_once<3, 4097>},
                                               {"last_bytes", declare_once<3, Targets::bytes - 1>},
                                               {"many", declare_once<300, 0>},
                                               {"repeated", declare_repeatedly},
                                               {"kept", keep_declaration},
                                               {"replaced", replace_declaration},
                                               {"emptied", empty_declaration},
                                               {"two_kernels", declare_for_two_kernels},
                                               {"cloned", clone_declaration, {Feature::opencl_2_1}}}));
}

const Test declared{
    svm_test("svm_set_kernel_exec_info_svm_ptrs",
             "A kernel reads and writes every allocation of its latest declared set.", {"svm.indirect"}),
    declarations() * mostly_coarse(buffer_sharings()) +
        Axis<Declaring>{declarations().front()} * buffer_sharings() * unoptimised(),
    write_scramble_listed, [](Fixture& fx, Declaring declare, Sharing sharing) { declare(fx, sharing); }};

}  // namespace
}  // namespace clvet::svm
