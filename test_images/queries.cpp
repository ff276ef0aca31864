// The query functions of OpenCL C.

#include "test_images/sweep.hpp"

namespace clvet::images {
namespace {

/// A CLK_ constant need not equal its CL_ twin. Compilers lack the newer ones, whose value then passes as it is.
template <class Entries>
std::string to_host_constant(const std::string& variable, const Entries& entries, cl_uint first_newer) {
  std::string text;
  for (const auto& entry : entries) {
    const std::string name = "CLK" + entry.code.text.substr(2);
    const std::string line = concat("    ", variable, " == ", name, " ? ", entry.code.value, " :\n");
    text += entry.code.value < first_newer ? line : concat("#ifdef ", name, '\n', line, "#endif\n");
  }
  return concat('\n', text, "    ", variable);
}

void write_format_kernel(KernelSource& out, const Sweep& sweep) {
  if (!bind_use(out, {sweep.types[0], sweep.formats[0], sweep.access})) return;
  out.bind("ORDER", to_host_constant("order", channel_orders(), CL_Rx))
          .bind("TYPE", to_host_constant("type", channel_types(), CL_UNORM_INT24))
      << R"(
  kernel void $query($IMAGE image, global uint* out) {
    const int order = get_image_channel_order(image);
    const int type = get_image_channel_data_type(image);
    out[0] = $ORDER;
    out[1] = $TYPE;
  })";
}

void ask(Fixture& fx, const std::string& what, const Description& description, const Traced<cl_mem_flags>& flags,
         const Words& expected) {
  const Image image = upload_image(fx, description, flags, Bytes(description.bytes()));
  const Buffer out = fx.poisoned_words(expected.size());
  fx.launch(fx.kernel("query"), {{1}}, image.memory, out);
  fx.expect_equal(what, out, expected);
}

void check_format(Fixture& fx, const Sweep& sweep) {
  for_each_listed(fx, sweep, [&](const Use& use, const Traced<cl_mem_flags>& flags) {
    fx.checking(use.format.is_depth() ? "image.depth" : "image.queries");
    ask(fx, "the channel order and type", {use.type, use.format, use.type->fit({3, 2, 2})}, flags,
        {use.format.order->code.value, use.format.type->code.value});
  });
}

/// Each query that the type has, with the dimension that answers it. The fourth dimension is 0.
std::vector<std::pair<std::string, size_t>> size_queries(const ImageType& type) {
  std::vector<std::pair<std::string, size_t>> queries{{"get_image_width(image)", 0}};
  const bool is_3d = type.is(CL_MEM_OBJECT_IMAGE3D);
  if (type.is_2d() || is_3d)
    queries.insert(queries.end(),
                   {{"get_image_height(image)", 1}, {"get_image_dim(image).x", 0}, {"get_image_dim(image).y", 1}});
  if (is_3d)
    queries.insert(queries.end(),
                   {{"get_image_depth(image)", 2}, {"get_image_dim(image).z", 2}, {"get_image_dim(image).w", 3}});
  if (type.is_array) queries.emplace_back("get_image_array_size(image)", type.dimensions() - 1);
  return queries;
}

void write_size_kernel(KernelSource& out, const Sweep& sweep) {
  if (!bind_use(out, {sweep.types[0], sweep.formats[0], sweep.access})) return;
  out << "kernel void $query($IMAGE image, global uint* out) {\n";
  for (size_t i = 0; const auto& [call, dimension] : size_queries(*sweep.types[0]))
    out << concat("  out[", i++, "] = ", call, ";\n");
  out << "}\n";
}

void check_size(Fixture& fx, const Sweep& sweep) {
  const ImageType& type = *sweep.types[0];
  const Format format = sweep.formats[0].is_depth() ? sweep.formats[0] : format_of(CL_RGBA, CL_UNORM_INT8);
  require_listed(fx, type, sweep.access, format);
  std::vector<Size> sizes{type.fit(odd_size), {1, 1, 1}};
  for (size_t dimension = 0; dimension < type.dimensions(); ++dimension) {
    constexpr size_t past_16_bits = 70001;
    sizes.emplace_back(type.fit({2, 3, 4}))[dimension] = std::min(size_limit(fx, type, dimension), past_16_bits);
  }
  for (const Size& size : sizes) {
    fx.subcase(join(size, "x"), [&] {
      Words expected;
      for (const auto& [call, dimension] : size_queries(type))
        expected.push_back(dimension < size.size() ? size[dimension] : 0);
      ask(fx, "the sizes", {&type, format, size}, creation_flag(sweep.access), expected);
    });
  }
}

Axis<Sweep> parameter_types() {
  Axis<Sweep> axis;
  for (const Access access : every_access) {
    for (const ImageType& type : image_types()) {
      for (const bool is_depth : {false, true}) {
        if (is_depth && !type.is_2d()) continue;
        const Formats formats = formats_where([&](const Format& format) { return format.is_depth() == is_depth; });
        const bool is_quick = is_depth ? access == Access::read_only && !type.is_array
                                       : access == Access::read_write && type.is(CL_MEM_OBJECT_IMAGE2D_ARRAY);
        axis.push_back(point_of(concat(access, '_', type.id, is_depth ? "_depth" : "_colour"),
                                {access, {&type}, formats}, quick_if(is_quick)));
      }
    }
  }
  return with_unoptimised_sample(axis);
}

const Test query_format{{.name = "image_query_format",
                         .summary = "A kernel is told the channel order and type of every listed format.",
                         .rules = {"image.queries", "image.depth", "image.read-write"}},
                        parameter_types(),
                        write_format_kernel,
                        check_format};

const Test query_size{{.name = "image_query_size",
                       .summary = "A kernel is told the size of an image, from one pixel to the device's limits.",
                       .rules = {"image.queries", "image.read-write"}},
                      parameter_types(),
                      write_size_kernel,
                      check_size};

}  // namespace
}  // namespace clvet::images
