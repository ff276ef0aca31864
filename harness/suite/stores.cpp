#include "harness/suite/stores.hpp"

#include <algorithm>

#include "harness/data/format.hpp"

namespace clvet {
namespace {

using enum Storage::Backing;

constexpr cl_image_format word_format{CL_RGBA, CL_UNSIGNED_INT8};

/// Only the full profile promises every type of image, and even it no 3-D image that kernels may write.
void require_listed(const Workbench& bench, const Storage& storage) {
  if (!bench.device().embedded_profile && !bench.device().is_custom() && !storage.is(CL_MEM_OBJECT_IMAGE3D)) return;
  SideCalls quiet(bench.device().version);
  std::vector<cl_image_format> formats(1024);
  cl_uint count = 0;
  quiet.call(api::clGetSupportedImageFormats, bench.context(), CL_MEM_READ_WRITE, storage.type, formats.size(),
             Traced(formats.data(), ""), Traced(&count, ""));
  if (std::none_of(formats.begin(), formats.end(), [](const cl_image_format& format) {
        return format.image_channel_order == word_format.image_channel_order &&
               format.image_channel_data_type == word_format.image_channel_data_type;
      }))
    throw Unsupported("needs an image format that the device does not list for this use");
}

Memory make_image(const Workbench& bench, const Storage& storage, const Traced<cl_mem_flags>& flags,
                  const Address& host) {
  require_listed(bench, storage);
  const Extent& size = storage.size;
  cl_image_desc shape{};
  shape.image_type = storage.type.value;
  shape.image_width = size[0];
  if (storage.is(CL_MEM_OBJECT_IMAGE1D_ARRAY)) {
    shape.image_array_size = size[1];
  } else if (size[1] > 1) {
    shape.image_height = size[1];
    if (size[2] > 1) (storage.is(CL_MEM_OBJECT_IMAGE3D) ? shape.image_depth : shape.image_array_size) = size[2];
  }
  return bench.calls().create(
      api::clCreateImage, bench.context(), flags,
      Traced(&word_format, "&(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}"),
      Traced(&shape, formatted("&(cl_image_desc){{{}, {}, {}, {}, {}}}", storage.type.text, shape.image_width,
                               shape.image_height, shape.image_depth, shape.image_array_size)),
      host);
}

Sharing sharing_of(const Storage& storage) {
  return storage.backing == fine_svm ? Sharing::fine_grain : Sharing::coarse_grain;
}

}  // namespace

Features Storage::needs() const {
  if (is_image()) return {Feature::opencl_1_2, Feature::images};
  return backing >= coarse_svm ? Features{Feature::svm} : Features{};
}

const std::vector<Storage>& storages() {
  const Traced<cl_mem_object_type> buffer = NAMED(CL_MEM_OBJECT_BUFFER);
  const Traced<cl_mem_object_type> flat = NAMED(CL_MEM_OBJECT_IMAGE2D);
  const Traced<cl_mem_object_type> solid = NAMED(CL_MEM_OBJECT_IMAGE3D);
  static const std::vector<Storage> all{
      {"buffer", buffer},
      {"pinned", buffer, pinned},
      {"host_pointer", buffer, host_pointer},
      {"buffer_on_svm", buffer, coarse_svm},
      {"coarse_svm", 0, coarse_svm},
      {"fine_svm", 0, fine_svm},
      {"image1d", NAMED(CL_MEM_OBJECT_IMAGE1D), device, {401, 1, 1}, "image1d_t"},
      {"image1d_array", NAMED(CL_MEM_OBJECT_IMAGE1D_ARRAY), device, {43, 9, 1}, "image1d_array_t"},
      {"image2d", flat, device, {37, 11, 1}, "image2d_t"},
      {"image2d_pinned", flat, pinned, {37, 11, 1}, "image2d_t"},
      {"image2d_host_pointer", flat, host_pointer, {37, 11, 1}, "image2d_t"},
      {"image2d_array", NAMED(CL_MEM_OBJECT_IMAGE2D_ARRAY), device, {15, 7, 4}, "image2d_array_t"},
      {"image3d", solid, device, {13, 7, 5}, "image3d_t"},
      {"image3d_host_pointer", solid, host_pointer, {13, 7, 5}, "image3d_t"}};
  return all;
}

const Storage& storage_named(std::string_view name) {
  for (const Storage& storage : storages()) {
    if (storage.name == name) return storage;
  }
  throw std::logic_error(formatted("there is no storage named {}", name));
}

KernelArg Store::argument() const {
  return storage->is_svm() ? KernelArg(Traced<void*>(address)) : KernelArg(memory);
}

Store make_store(const Workbench& bench, const Storage& storage, const Words& contents) {
  Store store{&storage, storage.is_image() ? storage.size : Extent{contents.size(), 1, 1}};
  HostView host = bench.staged(contents);
  if (storage.backing == fine_svm &&
      !bench.device().claims(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
    throw Unsupported("needs fine-grained SVM buffers");
  if (storage.backing >= coarse_svm) {
    const Svm svm = allocate_svm(bench, sharing_of(storage), host.type, host.count);
    store_svm(bench, svm, std::exchange(host, svm.view));
  }
  if (storage.backing >= host_pointer) store.address = host.address;
  if (storage.is_svm()) return store;
  const auto flags = storage.backing == device   ? NAMED(CL_MEM_COPY_HOST_PTR)
                     : storage.backing == pinned ? NAMED(CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)
                                                 : NAMED(CL_MEM_USE_HOST_PTR);
  store.memory = storage.is_image() ? make_image(bench, storage, flags, host.address)
                                    : bench.calls().create(api::clCreateBuffer, bench.context(), flags,
                                                           host.bytes(), host.address);
  return store;
}

Store make_sub_buffer(const Workbench& bench, const Store& parent, size_t first, size_t words) {
  return {parent.storage, {words, 1, 1}, bench.sub_buffer(parent.as_buffer(bench.queue()), first, words).memory};
}

HostView download(const Workbench& bench, const Store& store) {
  const Type word = type_named("uint");
  if (store.storage->is_buffer()) return bench.download(store.as_buffer(bench.queue()));
  if (store.storage->is_svm())
    return load_svm(bench, {sharing_of(*store.storage), {store.address, word, store.words()}});
  const HostView host = bench.landing(word, store.words());
  bench.calls().call(api::clEnqueueReadImage, bench.queue(), store.memory, NAMED(CL_TRUE),
                     bench.calls().sizes({0, 0, 0}), bench.calls().sizes(store.size), 0, 0, host.address, 0,
                     nullptr, nullptr);
  return host;
}

}  // namespace clvet
