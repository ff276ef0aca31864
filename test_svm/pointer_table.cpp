#include "test_svm/pointer_table.hpp"

namespace clvet::svm {
namespace {

constexpr size_t part_bytes = 150;
constexpr uint32_t first_key = 41;

}  // namespace

void write_scramble_listed(KernelSource& out) {
  write_scramble(out);
  out << R"(
  kernel void $scramble_listed(global void* pointers, uint rows, uint count, uint key) {
    global uchar* global* table = pointers;
    for (uint row = 0; row < rows; ++row) $scramble_bytes(table[row], count, key + row);
  })";
}

PointerTable::PointerTable(Fixture& fx, std::vector<Allocation*> targets)
    : fx_(fx),
      targets_(std::move(targets)),
      table_(allocate_svm(fx, Sharing::coarse_grain, pointer_sized_type(), targets_.size())) {
  LinkedArray pointers(HostArray(table_.view.type, targets_.size()));
  for (const Allocation* target : targets_) {
    const size_t first = fx.rng().below(target->size() - part_bytes + 1);
    pointers.set_pointer(firsts_.size() * sizeof(void*), target->svm.at(0), first);
    firsts_.push_back(first);
  }
  store_svm(fx, table_, pointers.staged(fx));
}

void PointerTable::set_as_argument_of(const Kernel& kernel) const {
  fx_.set_args(kernel, {KernelArg(table_.at(0)), targets_.size(), part_bytes, first_key});
}

void PointerTable::launch_and_check(const Kernel& kernel) const {
  fx_.enqueue_kernel({fx_.queue()}, kernel, fixed_range);
  for (uint32_t row = 0; row < targets_.size(); ++row) {
    scramble_model(targets_[row]->model_of(firsts_[row], part_bytes), first_key + row);
    targets_[row]->expect_model(fx_, formatted("the memory that pointer {} leads to", row));
  }
}

}  // namespace clvet::svm
