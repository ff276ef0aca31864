#pragma once

// Every kind of memory that a command can use, seen as words. An image has a word in each pixel.

#include <string_view>
#include <vector>

#include "harness/suite/svm.hpp"

namespace clvet {

/// A kind of memory.
struct Storage {
  enum class Backing { device, pinned, host_pointer, coarse_svm, fine_svm };

  /// As in the name of a case.
  std::string_view name;
  /// Its value is 0 for an SVM allocation, which is no memory object.
  Traced<cl_mem_object_type> type;
  Backing backing = Backing::device;
  /// As a region has it: the layers of an array come straight after its other dimensions.
  Extent size{1024, 1, 1};
  /// The type of an image in OpenCL C.
  std::string_view image_type{};

  bool is(cl_mem_object_type other) const { return type.value == other; }
  bool is_svm() const { return is(0); }
  bool is_buffer() const { return is(CL_MEM_OBJECT_BUFFER); }
  bool is_image() const { return !image_type.empty(); }
  Features needs() const;
};

/// The first is a plain buffer.
const std::vector<Storage>& storages();
const Storage& storage_named(std::string_view name);

/// One memory object or SVM allocation.
struct Store {
  const Storage* storage;
  Extent size;
  /// Null for SVM.
  Memory memory{};
  /// Where the words are, if the host gave the memory.
  Address address{};

  size_t words() const { return volume(size); }
  KernelArg argument() const;
  /// A buffer or sub-buffer as the fixture's functions take it.
  Buffer as_buffer(const Queue& home) const { return {memory, type_named("uint"), words(), 0, home}; }
};

/// `contents` has a word for each pixel of an image, and any number for other memory. Skips the case if the device
/// lacks such memory.
Store make_store(const Workbench& bench, const Storage& storage, const Words& contents);
Store make_sub_buffer(const Workbench& bench, const Store& parent, size_t first, size_t words);
/// Reads all of it, after the commands of the workbench's queue.
HostView download(const Workbench& bench, const Store& store);

}  // namespace clvet
