#include "harness/files/launch.hpp"

#include <algorithm>
#include <charconv>

#include "harness/data/format.hpp"
#include "harness/data/lane_values.hpp"
#include "harness/files/comparison.hpp"
#include "harness/files/constants.hpp"
#include "harness/suite/checks.hpp"

namespace clvet::internal {
namespace {

using Kind = Argument::Kind;
using Contents = Argument::Contents;

Traced<cl_uint> constant(const Argument& argument, size_t which) {
  return {constant_named(argument.constants.at(which)).value, argument.constants[which]};
}

std::string note_for(const Argument& output) { return formatted("output {}", output.index); }

std::string in_hex(std::span<const uint8_t> bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const uint8_t byte : bytes) text += {digits[byte >> 4], digits[byte & 15]};
  return text;
}

HostArray contents_of(Fixture& fx, const Argument& input) {
  if (input.contents == Contents::listed) return input.values();
  HostArray array = fx.random(input.type(), input.count);
  const Scalar& scalar = input.scalar();
  if (scalar.kind != Scalar::Kind::floating) return array;
  // Arithmetic on random bits mostly overflows, and then tells nothing.
  const size_t lanes = array.type().lanes().size();
  for (size_t i = 0; i < input.count * lanes; ++i)
    array.set_lane(i / lanes, i % lanes,
                   truncated_bits(scalar, static_cast<double>(fx.rng().bits() >> 11) * 0x1p-52 - 1));
  return array;
}

Memory new_image(Fixture& fx, const Argument& image, const HostArray& contents,
                 const Traced<cl_mem_flags>& access) {
  Calls& calls = fx.calls();
  const cl_image_format format{constant(image, 0).value, constant(image, 1).value};
  const size_t height = image.count / image.image_width;
  if (image.image_width > fx.device_info<size_t>(NAMED(CL_DEVICE_IMAGE2D_MAX_WIDTH)).value ||
      height > fx.device_info<size_t>(NAMED(CL_DEVICE_IMAGE2D_MAX_HEIGHT)).value)
    Fixture::skip("needs a larger image than the device allows");

  std::vector<cl_image_format> offered(1024);
  SideCalls(fx.device().version)
      .call(api::clGetSupportedImageFormats, fx.context(), access, NAMED(CL_MEM_OBJECT_IMAGE2D), offered.size(),
            Traced(offered.data(), "formats"), nullptr);
  if (std::ranges::none_of(offered, [&](const cl_image_format& each) {
        return each.image_channel_order == format.image_channel_order &&
               each.image_channel_data_type == format.image_channel_data_type;
      }))
    Fixture::skip(formatted("needs the image format {}", join(image.constants, ", ")));

  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE2D;
  description.image_width = image.image_width;
  description.image_height = height;
  return calls.create(
      api::clCreateImage, fx.context(),
      Traced<cl_mem_flags>(access.value | CL_MEM_COPY_HOST_PTR, access.text + " | CL_MEM_COPY_HOST_PTR"),
      Traced(&format, formatted("&(cl_image_format){{{}}}", join(image.constants, ", "))),
      Traced(&description,
             formatted("&(cl_image_desc){{CL_MEM_OBJECT_IMAGE2D, {}, {}}}", image.image_width, height)),
      fx.staged(contents).address);
}

Program program_from_binary(Fixture& fx, const TestFile& file) {
  return build_binary(fx.calls(), fx.context(), fx.device_id(),
                      fx.calls().host_memory(file.binary.size(), file.binary), file.binary.size(),
                      fx.build_options());
}

Kernel kernel_named(Fixture& fx, const TestFile& file, const std::string& name) {
  return fx.calls().create(api::clCreateKernel, file.binary.empty() ? fx.program() : program_from_binary(fx, file),
                           fx.calls().string(name));
}

const Argument* with_index(const std::vector<Argument>& arguments, size_t index) {
  const auto found = std::ranges::find(arguments, index, &Argument::index);
  return found == arguments.end() ? nullptr : &*found;
}

class Launch {
 public:
  Launch(Fixture& fx, const TestFile& file, const FileTest& test)
      : fx_(fx), test_(test), kernel_(kernel_named(fx, file, test.kernel)) {}

  void run() {
    const KernelLimits limits = fx_.limits(kernel_);
    require_range(limits);
    for (const Argument& input : test_.inputs) set_input(input);
    for (const Argument& output : test_.outputs) {
      if (with_index(test_.inputs, output.index) == nullptr)
        set_memory(output, {output.type(), output.count}, NAMED(CL_MEM_WRITE_ONLY));
    }
    if (local_bytes_ != 0 && limits.local_room(local_bytes_) < local_bytes_)
      Fixture::skip("needs more local memory than the device has");
    fx_.expect_success(fx_.attempt_launch(kernel_, test_.range));
    fx_.finish(fx_.queue());
    check();
  }

 private:
  void require_range(const KernelLimits& limits) const {
    const Range& range = test_.range;
    if (range.local.empty()) return;
    limits.require(range.local);
    for (size_t i = 0; i < range.local.size(); ++i) {
      if (range.global[i] % range.local[i] != 0 && !fx_.device().has(Feature::non_uniform_groups))
        Fixture::skip(formatted("needs {}", feature_info(Feature::non_uniform_groups).description));
    }
  }

  void set(const Argument& argument, const KernelArg& value) const {
    set_kernel_arg(fx_.calls(), kernel_, argument.index, value, std::nullopt);
  }

  void set_input(const Argument& input) {
    if (input.kind == Kind::sampler) {
      set(input, fx_.calls().create(api::clCreateSampler, fx_.context(), constant(input, 0), constant(input, 1),
                                    constant(input, 2)));
    } else if (input.contents == Contents::null) {
      set_null(input);
    } else if (input.kind == Kind::value) {
      set(input, contents_of(fx_, input));
    } else if (with_index(test_.outputs, input.index) != nullptr) {
      set_memory(input, contents_of(fx_, input), NAMED(CL_MEM_READ_WRITE));
    } else {
      set_memory(input, contents_of(fx_, input), NAMED(CL_MEM_READ_ONLY));
    }
  }

  /// Only the driver knows whether the parameter is local. If it is not, it takes no other size than a cl_mem's.
  void set_null(const Argument& input) {
    if (input.bytes() > sizeof(cl_mem) &&
        fx_.calls().attempt(api::clSetKernelArg, kernel_, input.index, input.bytes(), nullptr).value ==
            CL_SUCCESS) {
      local_bytes_ += input.bytes();
    } else if (input.bytes() > fx_.device().local_memory_bytes && is_local(input)) {
      Fixture::skip("needs more local memory than the device has");
    } else {
      set(input, LocalArray{sizeof(cl_mem)});
    }
  }

  /// A local parameter refuses a value.
  bool is_local(const Argument& input) const {
    return fx_.calls()
               .attempt(api::clSetKernelArg, kernel_, input.index, sizeof(cl_mem),
                        fx_.calls().array<cl_mem>("cl_mem", {Memory()}))
               .value != CL_SUCCESS;
  }

  /// A kernel may use any buffer as scratch space, so `access` applies to images alone.
  void set_memory(const Argument& argument, const HostArray& contents, const Traced<cl_mem_flags>& access) {
    if (argument.kind == Kind::image) {
      set(argument, images_[argument.index] = new_image(fx_, argument, contents, access));
    } else {
      set(argument, buffers_.emplace(argument.index, fx_.writable(contents)).first->second);
    }
  }

  HostView download(const Argument& argument) const {
    if (argument.kind == Kind::image) {
      const HostView view = fx_.landing(argument.type(), argument.count);
      Calls& calls = fx_.calls();
      calls.call(api::clEnqueueReadImage, fx_.queue(), images_.at(argument.index), NAMED(CL_TRUE),
                 calls.sizes({0, 0, 0}),
                 calls.sizes({argument.image_width, argument.count / argument.image_width, 1}), 0, 0, view.address,
                 0, nullptr, nullptr);
      return view;
    }
    // An output may see the memory of an input as another type.
    Buffer buffer = buffers_.at(argument.index);
    buffer.type = argument.type();
    buffer.count = argument.count;
    return fx_.download(buffer);
  }

  void check() const {
    const auto title = [](const Argument& each) {
      return formatted("argument {} (line {})", each.index, each.line);
    };
    std::vector<HostView> views;
    for (const Argument& output : test_.outputs) {
      const HostView& view = views.emplace_back(download(output));
      if (test_.reports_outputs) fx_.note(note_for(output), in_hex({view.address.value, view.bytes()}));
    }
    // Damaged memory comes first, since it may explain wrong values.
    for (const Argument& input : test_.inputs) {
      if (buffers_.contains(input.index) && with_index(test_.outputs, input.index) == nullptr)
        expect_no_difference(fx_, title(input), {}, {}, {download(input)});
    }
    for (size_t i = 0; i < views.size(); ++i)
      expect_no_difference(fx_, title(test_.outputs[i]), {}, {}, {views[i]});
    for (size_t i = 0; i < views.size(); ++i) {
      const Argument& output = test_.outputs[i];
      views[i].guard_bytes = 0;
      if (output.contents == Contents::listed)
        expect_output(fx_, title(output), output, views[i], test_.expects_failure);
    }
  }

  Fixture& fx_;
  const FileTest& test_;
  Kernel kernel_;
  std::map<size_t, Buffer> buffers_;
  std::map<size_t, Memory> images_;
  size_t local_bytes_ = 0;
};

BuildAttempt attempt_binary(Fixture& fx, const TestFile& file) {
  Calls& calls = fx.calls();
  const Traced<uint8_t*> binary = calls.host_memory(file.binary.size(), file.binary);
  const auto [program, code] = calls.attempt_make(
      api::clCreateProgramWithBinary, fx.context(), 1, calls.array<cl_device_id>("cl_device_id", {fx.device_id()}),
      calls.sizes({file.binary.size()}),
      calls.array<const uint8_t*>("const unsigned char*", {{binary.value, "(unsigned char*)" + binary.text}}),
      nullptr);
  if (code.value != CL_SUCCESS) return {program, code};
  return {program, calls.attempt(api::clBuildProgram, program, 0, nullptr, calls.string(fx.build_options()),
                                 nullptr, nullptr)};
}

}  // namespace

void run_test(Fixture& fx, const TestFile& file, const FileTest& test) { Launch(fx, file, test).run(); }

void run_build_test(Fixture& fx, const TestFile& file) {
  if (file.expects_build_failure) {
    return fx.expect_code(
        (file.binary.empty() ? fx.attempt_build("") : attempt_binary(fx, file)).code,
        {NAMED(CL_BUILD_PROGRAM_FAILURE), NAMED(CL_INVALID_BUILD_OPTIONS), NAMED(CL_INVALID_BINARY)});
  }
  const Program program = file.binary.empty() ? fx.program() : program_from_binary(fx, file);
  fx.expect_value("the build's status",
                  fx.calls().query<cl_build_status>(api::clGetProgramBuildInfo, program, fx.device_id(),
                                                    NAMED(CL_PROGRAM_BUILD_STATUS)),
                  NAMED(CL_BUILD_SUCCESS));
  if (!file.kernel.empty()) fx.calls().create(api::clCreateKernel, program, fx.calls().string(file.kernel));
}

std::vector<HostArray> outputs_in(const FileTest& test, const std::map<std::string, std::string>& notes) {
  std::vector<HostArray> outputs;
  for (const Argument& output : test.outputs) {
    const auto note = notes.find(note_for(output));
    if (note == notes.end() || note->second.size() != 2 * output.bytes()) return {};
    std::vector<uint8_t> bytes(output.bytes());
    for (size_t i = 0; i < bytes.size(); ++i)
      std::from_chars(&note->second[2 * i], &note->second[2 * i + 2], bytes[i], 16);
    outputs.emplace_back(output.type(), bytes);
  }
  return outputs;
}

}  // namespace clvet::internal
