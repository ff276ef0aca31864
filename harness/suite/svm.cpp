#include "harness/suite/svm.hpp"

#include <algorithm>
#include <cstring>
#include <iomanip>

#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"
#include "harness/suite/device_limits.hpp"

namespace clvet {
namespace {

constexpr const char* relocate_in_c = R"(
/* Stores this run's pointers in data. A row of the table has a place in the data, an index of a base and an offset. */
static void relocate(char* data, const char* table, size_t rows, void** bases) {
  for (const cl_ulong* row = (const cl_ulong*)table; rows > 0; --rows, row += 3)
    memcpy(data + row[0], &(size_t){(size_t)bases[row[1]] + row[2]}, sizeof(void*));
}
)";

Traced<cl_bool> blocking_flag(bool blocking) { return blocking ? NAMED(CL_TRUE) : NAMED(CL_FALSE); }

void on_host(const Workbench& bench, const Svm& svm, const Traced<cl_map_flags>& flags,
             const std::function<void()>& use) {
  if (svm.sharing != Sharing::coarse_grain) {
    bench.finish(bench.queue());
    use();
    return;
  }
  map_svm(bench, {bench.queue()}, svm.view, flags, true);
  use();
  bench.wait({unmap_svm(bench, {bench.queue()}, svm.view)});
}

}  // namespace

Traced<cl_svm_mem_flags> svm_flags(Sharing sharing, const Traced<cl_svm_mem_flags>& access) {
  if (sharing == Sharing::system) throw std::logic_error("clSVMAlloc does not make system allocations");
  if (sharing == Sharing::coarse_grain) return access;
  Traced<cl_svm_mem_flags> fine = sharing == Sharing::atomics
                                      ? NAMED(CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)
                                      : NAMED(CL_MEM_SVM_FINE_GRAIN_BUFFER);
  if (access.value == 0) return fine;
  return {access.value | fine.value, formatted("{} | {}", access.text, fine.text)};
}

Address offset_by(const Address& address, size_t bytes) {
  return {address.value + bytes, bytes == 0 ? address.text : formatted("{} + {}", address.text, bytes)};
}

Svm attempt_svm_alloc(const Workbench& bench, const Traced<cl_svm_mem_flags>& flags, const Traced<size_t>& bytes,
                      size_t alignment) {
  Calls& calls = bench.calls();
  const Traced<void*> memory = calls.evaluate(api::clSVMAlloc, bench.context(), flags, bytes, alignment);
  const Sharing sharing = (flags.value & CL_MEM_SVM_ATOMICS) != 0             ? Sharing::atomics
                          : (flags.value & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0 ? Sharing::fine_grain
                                                                              : Sharing::coarse_grain;
  const auto is_owned = std::make_shared<bool>(memory.value != nullptr);
  calls.on_release([&calls, context = bench.context(), memory, is_owned] {
    if (*is_owned) calls.evaluate(api::clSVMFree, context, memory);
  });
  const Address address(static_cast<uint8_t*>(memory.value), "(char*)" + memory.text);
  return {sharing, {address, type_named("uchar"), bytes.value}, is_owned};
}

Svm allocate_svm(const Workbench& bench, Sharing sharing, Type type, size_t count) {
  const size_t bytes = count * type.size();
  if (sharing == Sharing::system)
    return {sharing, {bench.calls().host_memory(bytes), type, count}, std::make_shared<bool>(false)};
  if (bytes > bench.device().max_allocation_bytes) {
    require_legal_limit(bench, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    throw Unsupported("needs a larger allocation than the device allows");
  }
  Svm svm = attempt_svm_alloc(bench, svm_flags(sharing, NAMED(CL_MEM_READ_WRITE)), bytes, 0);
  const Address address = svm.view.address;
  bench.calls().journal().write(formatted("EXPECT(\"what clSVMAlloc gave\", 0, {} != NULL);", address.text));
  if (address.value == nullptr) throw CallError("clSVMAlloc gave NULL and so", CL_MEM_OBJECT_ALLOCATION_FAILURE);
  svm.view = {address, type, count};
  return svm;
}

void free_svm(const Workbench& bench, const Svm& svm) {
  svm.disown();
  bench.calls().evaluate(api::clSVMFree, bench.context(), svm.view.address);
}

Event map_svm(const Workbench& bench, const On& on, const HostView& region, const Traced<cl_map_flags>& flags,
              bool blocking) {
  return bench.calls().enqueue(api::clEnqueueSVMMap, on.after, on.queue, blocking_flag(blocking), flags,
                               region.address, region.bytes());
}

Event unmap_svm(const Workbench& bench, const On& on, const HostView& region) {
  return bench.calls().enqueue(api::clEnqueueSVMUnmap, on.after, on.queue, region.address);
}

Event copy_svm(const Workbench& bench, const On& on, const Address& to, const Address& from, size_t bytes,
               bool blocking) {
  return bench.calls().enqueue(api::clEnqueueSVMMemcpy, on.after, on.queue, blocking_flag(blocking), to, from,
                               bytes);
}

Event fill_svm(const Workbench& bench, const On& on, const HostView& region, const HostView& pattern) {
  return bench.calls().enqueue(api::clEnqueueSVMMemFill, on.after, on.queue, region.address, pattern.address,
                               pattern.bytes(), region.bytes());
}

Traced<void**> pointer_array(const Workbench& bench, const std::vector<Address>& pointers) {
  return bench.calls().array("void*", std::vector<Traced<void*>>(pointers.begin(), pointers.end()));
}

void declare_svm(const Workbench& bench, const Kernel& kernel, const std::vector<Address>& pointers) {
  const Traced<void**> array = pointer_array(bench, pointers);
  bench.calls().call(api::clSetKernelExecInfo, kernel, NAMED(CL_KERNEL_EXEC_INFO_SVM_PTRS),
                     pointers.size() * sizeof(void*), array);
}

void store_svm(const Workbench& bench, const Svm& svm, const HostView& from) {
  on_host(bench, svm, NAMED(CL_MAP_WRITE), [&] { bench.host_copy(svm.view, from); });
}

HostView load_svm(const Workbench& bench, const Svm& svm) {
  const HostView copy = bench.landing(svm.view.type, svm.view.count);
  on_host(bench, svm, NAMED(CL_MAP_READ), [&] { bench.host_copy(copy, svm.view); });
  return copy;
}

void LinkedArray::set_pointer(size_t at, const Traced<void*>& base, size_t offset) {
  if (at + sizeof(void*) > data_.bytes().size()) throw std::out_of_range("the case stores a pointer out of range");
  const auto known =
      std::find_if(bases_.begin(), bases_.end(), [&](const auto& each) { return each.value == base.value; });
  pointers_[at] = {static_cast<size_t>(known - bases_.begin()), offset};
  if (known == bases_.end()) bases_.push_back(base);
}

HostView LinkedArray::staged(const Workbench& bench) const {
  const HostView view = bench.staged(data_);
  if (pointers_.empty()) return view;
  std::vector<cl_ulong> rows;
  for (const auto& [at, target] : pointers_) {
    rows.insert(rows.end(), {at, target.base, target.offset});
    const uintptr_t pointer = reinterpret_cast<uintptr_t>(bases_[target.base].value) + target.offset;
    std::memcpy(view.address.value + at, &pointer, sizeof pointer);
  }
  Calls& calls = bench.calls();
  const std::span table(reinterpret_cast<const uint8_t*>(rows.data()), rows.size() * sizeof(cl_ulong));
  calls.journal().define(relocate_in_c);
  calls.journal().write(formatted("relocate({}, {}, {}, {});", view.address.text,
                                  calls.journal().block(std::to_string(table.size()), table), pointers_.size(),
                                  calls.array("void*", bases_).text));
  return view;
}

Type pointer_sized_type() { return type_named(sizeof(void*) == 8 ? "ulong" : "uint"); }

void expect_equal(Fixture& fx, const std::string& what, const HostView& actual, const LinkedArray& expected) {
  const HostView model = expected.staged(fx);
  if (model.bytes() != actual.bytes()) throw std::logic_error(what + ": the host model has another size");
  const std::string statement =
      formatted("expect_equal({}, {}, {}, {}, \"{}\");", std::quoted(what), actual.address.text, model.address.text,
                model.count, byte_mask(model.type));
  expect_no_difference(fx, what, compare_in_order(model.contents(), {actual.address.value, actual.bytes()}),
                       {"", statement}, {actual});
}

}  // namespace clvet
