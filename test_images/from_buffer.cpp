// Where the pixels of an image lie in its buffer, and what it inherits from it.

#include <numeric>

#include "harness/data/format.hpp"
#include "test_images/parents.hpp"

namespace clvet::images {
namespace {

enum class Pitch { least, left_out, padded, past_16_bits };
enum class Storage { copied, host_memory, allocated, sub_buffer, larger };

struct Layout {
  Pitch pitch = Pitch::least;
  Storage storage = Storage::copied;
  Size size{19, 5, 1};
};

Description describe(Fixture& fx, const Format& format, const Layout& layout) {
  Description image{&image_2d(), format, layout.size};
  for (size_t d = 0; d < 2; ++d) image.size[d] = std::min(image.size[d], size_limit(fx, image_2d(), d));
  const size_t unit = least_row_pitch(fx, format, 1);
  image.row_pitch = round_up(image.row_bytes(), unit);
  if (layout.pitch == Pitch::padded) image.row_pitch += 3 * unit;
  if (layout.pitch == Pitch::past_16_bits) image.row_pitch += round_up(size_t{1} << 16, unit);
  if (layout.pitch == Pitch::left_out) {
    image.size[0] = std::exchange(image.row_pitch, 0) / format.pixel_bytes();
    if (image.size[0] > size_limit(fx, image_2d(), 0))
      Fixture::skip("needs a pitch alignment within the largest width");
  }
  return image;
}

/// The buffer that holds all the bytes, and the one that the image is made on.
struct Buffers {
  Memory whole;
  Memory parent;
  Bytes contents;
  size_t offset = 0;
};

Buffers make_buffers(Fixture& fx, Storage storage, const Format& format, const Bytes& rows) {
  const size_t alignment =
      pixel_alignment(fx, NAMED(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT)) * format.pixel_bytes();
  Buffers buffers{.contents = rows};
  if (storage == Storage::sub_buffer) {
    buffers.offset = 3 * std::lcm(alignment, fx.device().sub_buffer_alignment_bytes);
    buffers.contents.insert(buffers.contents.begin(), buffers.offset, poison_byte);
  }
  if (storage == Storage::sub_buffer || storage == Storage::larger)
    buffers.contents.resize(buffers.contents.size() + 1001, poison_byte);
  const Traced<cl_mem_flags> flags = storage == Storage::host_memory ? NAMED(CL_MEM_USE_HOST_PTR)
                                     : storage == Storage::allocated
                                         ? NAMED(CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)
                                         : NAMED(CL_MEM_COPY_HOST_PTR);
  const Traced<void*> host = storage == Storage::host_memory
                                 ? host_memory_aligned(fx, rows, alignment)
                                 : Traced<void*>(fx.staged(byte_array(buffers.contents)).address);
  buffers.parent = buffers.whole =
      fx.calls().create(api::clCreateBuffer, fx.context(), flags, buffers.contents.size(), host);
  if (storage == Storage::sub_buffer) {
    const Buffer whole{buffers.whole, type_named("uchar"), buffers.contents.size(), 0, fx.queue()};
    buffers.parent = fx.sub_buffer(whole, buffers.offset, rows.size()).memory;
  }
  return buffers;
}

void check_layout(Fixture& fx, const Layout& layout, const Sweep& sweep) {
  for_each_listed(fx, sweep, [&](const Use& use, const Traced<cl_mem_flags>& flags) {
    Description description = describe(fx, use.format, layout);
    const size_t pitch = std::max(description.row_pitch, description.row_bytes());
    if (pitch * description.size[1] > fx.device().max_allocation_bytes / 2)
      Fixture::skip("needs a larger buffer than the device allows");
    const Bytes pixels = ordinary_pixels(use.format, pixel_count(description.size), fx.rng());
    const Buffers buffers =
        make_buffers(fx, layout.storage, use.format, spread_rows(pixels, description.row_bytes(), pitch));
    description.parent = buffers.parent;
    const Image image = create_image(fx, description, flags);
    const Visit visit = ordinary_visit(fx, use.format, use.access, scattered_places(image.size, fx.rng()));
    launch_visit(fx, image, pixels, visit);

    std::vector<Field> fields = written_fields(image, pitch, visit.places, visit.colours);
    if (use.access != Access::read_only) {
      for (const Field& field : padding_fields(image, pitch)) fields.push_back(field);
    }
    for (Field& field : fields) field.first_bit += 8 * buffers.offset;
    const HostView stored =
        fx.download({buffers.whole, type_named("uchar"), buffers.contents.size(), 0, fx.queue()});
    expect_fields(fx, "the buffer", stored, buffers.contents, fields,
                  [](size_t bit) { return formatted("byte {}", bit / 8); });
    expect_stored(fx, image, pixels, visit.places, visit.colours);
  });
}

void write_kernels(KernelSource& out, const Layout& /*layout*/, const Sweep& sweep) {
  write_sweep_kernels(out, sweep);
}

TestInfo buffer_test(const std::string& name, const std::string& summary) {
  return {.name = name,
          .summary = summary,
          .rules = {"image.from-buffer"},
          .needs = needs_for_parent(image_2d(), false)};
}

Axis<Sweep> channel_type_sweeps() {
  Axis<Sweep> axis;
  for (const Access access : every_access) {
    for (const ChannelType& type : channel_types()) {
      const Formats formats =
          formats_where([&](const Format& format) { return format.type == &type && !format.is_depth(); });
      axis.push_back(point_of(concat(access, '_', type.id), {access, {&image_2d()}, formats}));
    }
  }
  return axis;
}

const Test every_format{
    buffer_test("image_from_buffer_format", "An image of any listed format can be made on a buffer."),
    choices<Layout>({{"", {}}}) * channel_type_sweeps(), write_kernels, check_layout};

Axis<Layout, Sweep> layouts() {
  constexpr size_t largest = SIZE_MAX;
  const Formats formats{format_of(CL_R, CL_UNSIGNED_INT8), format_of(CL_RGBA, CL_UNSIGNED_INT8),
                        format_of(CL_RGBA, CL_UNSIGNED_INT32)};
  Axis<Sweep> accesses;
  for (const Access access : every_access)
    accesses.push_back(
        point_of(concat(access), {access, {&image_2d()}, formats}, quick_if(access == Access::write_only)));
  const Axis<Layout> all = choices<Layout>({{"least_pitch", {}},
                                            {"pitch_left_out", {Pitch::left_out}},
                                            {"padded_pitch", {Pitch::padded}},
                                            {"pitch_past_16_bits", {Pitch::past_16_bits}},
                                            {"one_pixel", {.size = {1, 1, 1}}},
                                            {"max_width", {.size = {largest, 2, 1}}, {}, Tier::standard},
                                            {"max_height", {.size = {1, largest, 1}}, {}, Tier::deep},
                                            {"host_memory", {.storage = Storage::host_memory}},
                                            {"allocated_host_memory", {.storage = Storage::allocated}},
                                            {"sub_buffer", {.storage = Storage::sub_buffer}},
                                            {"larger_buffer", {.storage = Storage::larger}}});
  return separate_concerns(all) * accesses +
         unoptimised(choices<Layout>({{"padded_pitch", {Pitch::padded}}}) * accesses);
}

const Test every_layout{
    buffer_test("image_from_buffer_layout", "Row y of an image starts at y times the pitch in any kind of buffer."),
    layouts(), write_kernels, check_layout};

Image small_image_on_buffer(Fixture& fx, const Traced<cl_mem_flags>& buffer_flags,
                            const Traced<cl_mem_flags>& image_flags) {
  const Format format = format_of(CL_RGBA, CL_UNSIGNED_INT8);
  require_listed(fx, image_2d(), Access::read_only, format);
  require_listed(fx, image_2d(), Access::write_only, format);
  Description description = describe(fx, format, {Pitch::padded});
  description.parent = fx.calls().create(api::clCreateBuffer, fx.context(), buffer_flags,
                                         description.row_pitch * description.size[1], nullptr);
  return create_image(fx, description, image_flags);
}

void check_parent_query(Fixture& fx) {
  const Image image = small_image_on_buffer(fx, NAMED(CL_MEM_READ_WRITE), 0);
  fx.expect_info(api::clGetMemObjectInfo, image.memory, NAMED(CL_MEM_ASSOCIATED_MEMOBJECT), image.parent);
}

void check_buffer_query(Fixture& fx) {
  const Image image = small_image_on_buffer(fx, NAMED(CL_MEM_READ_WRITE), 0);
  fx.expect_info(api::clGetImageInfo, image.memory, NAMED(CL_IMAGE_BUFFER), image.parent);
}

void check_geometry(Fixture& fx) {
  const Image image = small_image_on_buffer(fx, NAMED(CL_MEM_READ_WRITE), 0);
  fx.expect_info<cl_mem_object_type>(api::clGetMemObjectInfo, image.memory, NAMED(CL_MEM_TYPE), image.type->code);
  fx.expect_info<size_t>(api::clGetImageInfo, image.memory, NAMED(CL_IMAGE_ROW_PITCH), image.row_pitch);
  fx.expect_info<size_t>(api::clGetImageInfo, image.memory, NAMED(CL_IMAGE_WIDTH), image.size[0]);
  fx.expect_info<size_t>(api::clGetImageInfo, image.memory, NAMED(CL_IMAGE_HEIGHT), image.size[1]);
}

const Test queries{
    buffer_test("image_from_buffer_query", "The device's alignments and an image's parent and pitch are reported."),
    checks({{"pitch_alignment", [](Fixture& fx) { pixel_alignment(fx, NAMED(CL_DEVICE_IMAGE_PITCH_ALIGNMENT)); }},
            {"base_alignment",
             [](Fixture& fx) { pixel_alignment(fx, NAMED(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT)); }},
            {"parent", check_parent_query},
            {"buffer", check_buffer_query},
            {"geometry", check_geometry}}),
    no_kernel, run_check};

/// CL_MEM_FLAGS need not show what an image inherits, so this looks at what the image allows.
void check_host_access(Fixture& fx, const Traced<cl_mem_flags>& flag) {
  const Image image = small_image_on_buffer(fx, flag, NAMED(CL_MEM_READ_WRITE));
  const HostView host = fx.landing(type_named("uchar"), image.bytes());
  const auto expect_transfer = [&](const auto& entry, cl_mem_flags allowing) {
    fx.expect_code(fx.calls().attempt(entry, fx.queue(), image.memory, NAMED(CL_TRUE), origin(fx),
                                      region(fx, image), 0, 0, host.address, 0, nullptr, nullptr),
                   {flag.value == allowing ? NAMED(CL_SUCCESS) : NAMED(CL_INVALID_OPERATION)});
  };
  expect_transfer(api::clEnqueueWriteImage, CL_MEM_HOST_WRITE_ONLY);
  expect_transfer(api::clEnqueueReadImage, CL_MEM_HOST_READ_ONLY);
}

const Test host_access{
    buffer_test("image_from_buffer_inherits_host", "An image inherits what its buffer lets the host do."),
    choices<Traced<cl_mem_flags>>({{"read_only", NAMED(CL_MEM_HOST_READ_ONLY)},
                                   {"write_only", NAMED(CL_MEM_HOST_WRITE_ONLY)},
                                   {"no_access", NAMED(CL_MEM_HOST_NO_ACCESS)}}),
    no_kernel, check_host_access};

Use use_with(Access access) { return {&image_2d(), format_of(CL_RGBA, CL_UNSIGNED_INT8), access}; }

void check_kernel_access(Fixture& fx, Access access) {
  const Image image = small_image_on_buffer(fx, creation_flag(access), 0);
  const Traced<cl_mem*> argument = fx.calls().array<cl_mem>("cl_mem", {image.memory});
  for (const Access qualifier : {Access::read_only, Access::write_only}) {
    const bool is_allowed = access == qualifier || access == Access::read_write;
    fx.expect_code(fx.calls().attempt(api::clSetKernelArg, shared_kernel(fx, use_with(qualifier)), 0,
                                      sizeof(cl_mem), argument),
                   {is_allowed ? NAMED(CL_SUCCESS) : NAMED(CL_INVALID_ARG_VALUE)});
  }
}

const Test kernel_access{
    buffer_test("image_from_buffer_inherits_kernel", "An image inherits what its buffer lets kernels do."),
    choices<Access>(
        {{"read_only", Access::read_only}, {"write_only", Access::write_only}, {"read_write", Access::read_write}}),
    [](KernelSource& out) {
      write_shared_kernel(out, use_with(Access::read_only));
      write_shared_kernel(out, use_with(Access::write_only));
    },
    check_kernel_access};

}  // namespace
}  // namespace clvet::images
