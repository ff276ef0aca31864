#include "test_images/transfers.hpp"

#include "harness/data/format.hpp"
#include "harness/suite/scale.hpp"

namespace clvet::images {
namespace {

Bytes new_pixels(Fixture& fx, const Image& image, Transfer transfer) {
  const size_t count = pixel_count(image.size);
  Bytes pixels = ordinary_pixels(image.format, count, fx.rng());
  if (transfer != Transfer::fill) return pixels;
  for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = pixels[i % image.format.pixel_bytes()];
  return pixels;
}

/// Maps the whole image, blocking, and passes `use` each row with its number.
void for_each_mapped_row(Fixture& fx, const Image& image, const Traced<cl_map_flags>& flags,
                         const std::function<void(const HostView& mapped, size_t row)>& use) {
  Calls& calls = fx.calls();
  const Traced<size_t*> answer = calls.variable<size_t>("pitch");
  const Traced<void*> mapped = calls.create(api::clEnqueueMapImage, fx.queue(), image.memory, NAMED(CL_TRUE), flags,
                                            origin(fx), region(fx, image), answer, nullptr, 0, nullptr, nullptr);
  const Traced<size_t> pitch = read(answer);
  if (image.size[1] > 1) fx.expect_at_least("the row pitch of the mapping", pitch, image.row_bytes());
  for (size_t row = 0; row < image.size[1]; ++row) {
    const Traced<uint8_t*> start(static_cast<uint8_t*>(mapped.value) + row * pitch.value,
                                 formatted("(char*){} + {} * {}", mapped.text, row, pitch.text));
    use({start, byte_type(), image.row_bytes()}, row);
  }
  calls.call(api::clEnqueueUnmapMemObject, fx.queue(), image.memory, mapped, 0, nullptr, nullptr);
}

size_t pitch_of(const Image& image) { return std::max(image.row_pitch, image.row_bytes()); }

Buffer buffer_of(const Fixture& fx, const Image& image) {
  return {image.parent, byte_type(), pitch_of(image) * image.size[1], 0, fx.queue()};
}

void copy_bytes(Fixture& fx, Transfer transfer, const Buffer& from, const Buffer& to) {
  if (transfer == Transfer::copy) {
    fx.copy({fx.queue()}, from, 0, to, 0, from.count);
    return;
  }
  const Kernel kernel = fx.calls().create(api::clCreateKernel, fx.program(), fx.calls().string("copy_bytes"));
  fx.launch(kernel, covering(fx, kernel, from.count), from, to, from.count);
}

}  // namespace

Bytes store_in_image(Fixture& fx, const Image& image, Transfer transfer) {
  Bytes pixels = new_pixels(fx, image, transfer);
  Calls& calls = fx.calls();
  switch (transfer) {
    case Transfer::host:
      calls.call(api::clEnqueueWriteImage, fx.queue(), image.memory, NAMED(CL_FALSE), origin(fx), region(fx, image),
                 0, 0, fx.staged(byte_array(pixels)).address, 0, nullptr, nullptr);
      break;
    case Transfer::copy:
      calls.call(api::clEnqueueCopyBufferToImage, fx.queue(), fx.upload(byte_array(pixels)).memory, image.memory, 0,
                 origin(fx), region(fx, image), 0, nullptr, nullptr);
      break;
    case Transfer::map: {
      const HostView source = fx.staged(byte_array(pixels));
      for_each_mapped_row(fx, image, NAMED(CL_MAP_WRITE), [&](const HostView& mapped, size_t row) {
        fx.host_copy(mapped, source.slice(row * mapped.count, mapped.count));
      });
      break;
    }
    case Transfer::kernel:
      launch_visit(fx, image, {},
                   {Access::write_only, every_place(image.size), colours_near(image.format, pixels, fx.rng())});
      break;
    case Transfer::fill: {
      const Colour colour = colour_near(image.format, load_pixel(image.format, pixels.data()), fx.rng());
      calls.call(api::clEnqueueFillImage, fx.queue(), image.memory,
                 fx.staged(Words(colour.begin(), colour.end())).address, origin(fx), region(fx, image), 0, nullptr,
                 nullptr);
      break;
    }
  }
  return pixels;
}

void expect_in_image(Fixture& fx, const Image& image, Transfer transfer, const Bytes& pixels) {
  if (transfer == Transfer::kernel)
    return launch_visit(fx, image, pixels, {Access::read_only, every_place(image.size)});
  HostView seen = fx.landing(byte_type(), pixels.size());
  if (transfer == Transfer::host) {
    seen = download_image(fx, image);
  } else if (transfer == Transfer::copy) {
    const Buffer copy = fx.poisoned(byte_type(), pixels.size());
    fx.calls().call(api::clEnqueueCopyImageToBuffer, fx.queue(), image.memory, copy.memory, origin(fx),
                    region(fx, image), 0, 0, nullptr, nullptr);
    seen = fx.download(copy);
  } else {
    for_each_mapped_row(fx, image, NAMED(CL_MAP_READ), [&](const HostView& mapped, size_t row) {
      fx.host_copy(seen.slice(row * mapped.count, mapped.count), mapped);
    });
  }
  fx.expect_equal("the image", seen, byte_array(pixels));
}

Bytes store_in_buffer(Fixture& fx, const Image& image, Transfer transfer) {
  Bytes pixels = new_pixels(fx, image, transfer);
  const Buffer buffer = buffer_of(fx, image);
  const HostArray rows = byte_array(spread_rows(pixels, image.row_bytes(), pitch_of(image)));
  const On on{fx.queue()};
  if (transfer == Transfer::host) {
    fx.write(on, buffer, fx.staged(rows));
  } else if (transfer == Transfer::map) {
    const HostView mapped = fx.map(on, buffer, NAMED(CL_MAP_WRITE), 0, buffer.count, true).view;
    fx.host_copy(mapped, fx.staged(rows));
    fx.unmap(on, buffer, mapped);
  } else if (transfer == Transfer::fill) {
    fx.calls().call(api::clEnqueueFillBuffer, fx.queue(), buffer.memory, fx.staged(rows).address,
                    image.format.pixel_bytes(), 0, buffer.count, 0, nullptr, nullptr);
  } else {
    copy_bytes(fx, transfer, fx.upload(rows), buffer);
  }
  return pixels;
}

void expect_in_buffer(Fixture& fx, const Image& image, Transfer transfer, const Bytes& pixels) {
  const Buffer buffer = buffer_of(fx, image);
  const On on{fx.queue()};
  HostView seen = fx.landing(byte_type(), buffer.count);
  if (transfer == Transfer::host) {
    seen = fx.download(buffer);
  } else if (transfer == Transfer::map) {
    const HostView mapped = fx.map(on, buffer, NAMED(CL_MAP_READ), 0, buffer.count, true).view;
    fx.host_copy(seen, mapped);
    fx.unmap(on, buffer, mapped);
  } else {
    const Buffer copy = fx.poisoned(byte_type(), buffer.count);
    copy_bytes(fx, transfer, buffer, copy);
    seen = fx.download(copy);
  }
  const HostView rows = fx.landing(byte_type(), pixels.size());
  for (size_t row = 0; row < image.size[1]; ++row)
    fx.host_copy(rows.slice(row * image.row_bytes(), image.row_bytes()),
                 seen.slice(row * pitch_of(image), image.row_bytes()));
  fx.expect_equal("the rows in the buffer", rows, byte_array(pixels));
}

void write_buffer_kernel(KernelSource& out) {
  out << R"(
  #ifndef HAS_copy_bytes
  #define HAS_copy_bytes
  kernel void copy_bytes(global const uchar* from, global uchar* to, uint count) {
    const uint i = get_global_id(0);
    if (i < count) to[i] = from[i];
  }
  #endif
  )";
}

}  // namespace clvet::images
