#pragma once

// Shared virtual memory, for the suites that need it. All of it works in a reproducer too.

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harness/suite/fixture.hpp"

namespace clvet {

/// `atomics` is fine-grained with SVM atomics, and `system` is ordinary host memory.
enum class Sharing { coarse_grain, fine_grain, atomics, system };

/// The flags that ask clSVMAlloc for this sharing, together with `access`.
Traced<cl_svm_mem_flags> svm_flags(Sharing sharing, const Traced<cl_svm_mem_flags>& access = 0);

using Address = Traced<uint8_t*>;
Address offset_by(const Address& address, size_t bytes);

/// An allocation, or a part of one. The host may use a coarse-grained one's view only while it is mapped.
struct Svm {
  Sharing sharing;
  HostView view;
  /// Whether the allocation is still to be freed when its case or subcase ends.
  std::shared_ptr<bool> is_owned{};

  Address at(size_t element) const { return offset_by(view.address, element * view.type.size()); }
  Svm slice(size_t first, size_t count) const { return {sharing, view.slice(first, count), is_owned}; }
  /// Call it once something else has freed the allocation, or will.
  void disown() const { *is_owned = false; }
};

/// Memory with undefined contents, which is freed when the case or subcase ends.
Svm allocate_svm(const Workbench& bench, Sharing sharing, Type type, size_t count);
/// The same, with clSVMAlloc's own arguments. The address is NULL if that fails.
Svm attempt_svm_alloc(const Workbench& bench, const Traced<cl_svm_mem_flags>& flags, const Traced<size_t>& bytes,
                      size_t alignment);
void free_svm(const Workbench& bench, const Svm& svm);

Event map_svm(const Workbench& bench, const On& on, const HostView& region, const Traced<cl_map_flags>& flags,
              bool blocking = false);
Event unmap_svm(const Workbench& bench, const On& on, const HostView& region);
Event copy_svm(const Workbench& bench, const On& on, const Address& to, const Address& from, size_t bytes,
               bool blocking = false);
Event fill_svm(const Workbench& bench, const On& on, const HostView& region, const HostView& pattern);
/// Sets `CL_KERNEL_EXEC_INFO_SVM_PTRS`.
void declare_svm(const Workbench& bench, const Kernel& kernel, const std::vector<Address>& pointers);
Traced<void**> pointer_array(const Workbench& bench, const std::vector<Address>& pointers);

/// The host writes or reads all of `svm`, after the commands of the workbench's queue. Only coarse-grained memory
/// is mapped for it.
void store_svm(const Workbench& bench, const Svm& svm, const HostView& from);
HostView load_svm(const Workbench& bench, const Svm& svm);

/// Data with pointers in it. A reproducer rebuilds them for the addresses of its own run.
class LinkedArray {
 public:
  explicit LinkedArray(HostArray data) : data_(std::move(data)) {}

  /// The bytes from `at` on are a pointer to `offset` bytes after `base`, which may be NULL.
  void set_pointer(size_t at, const Traced<void*>& base, size_t offset = 0);
  /// Host memory that holds the data, with this run's pointers.
  HostView staged(const Workbench& bench) const;

 private:
  struct Target {
    size_t base;
    size_t offset;
  };

  HostArray data_;
  std::vector<Traced<void*>> bases_;
  std::map<size_t, Target> pointers_;
};

/// The unsigned integer type that is as wide as a pointer, which SVM makes the same on host and device.
Type pointer_sized_type();

/// Compares bit for bit, pointers included.
void expect_equal(Fixture& fx, const std::string& what, const HostView& actual, const LinkedArray& expected);

}  // namespace clvet
