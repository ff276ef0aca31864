#include "harness/files/launch.hpp"

#include <algorithm>
#include <charconv>

#include "harness/data/c_source.hpp"
#include "harness/data/format.hpp"
#include "harness/data/lane_values.hpp"
#include "harness/data/regex.hpp"
#include "harness/files/comparison.hpp"
#include "harness/files/images.hpp"
#include "harness/suite/checks.hpp"
#include "harness/suite/language_option.hpp"

namespace clvet::internal {
namespace {

using Kind = Argument::Kind;
using Contents = Argument::Contents;

constexpr size_t fence_bytes = 256;

std::string note_for(const Argument& output) { return formatted("output {}", output.index); }

std::string title_of(const Argument& argument) {
  return formatted("argument {} (line {})", argument.index, argument.line);
}

/// What lies between an input and its guard zone. Were it poison, a kernel that copies past the ends of both an
/// input and an output would leave no trace.
HostArray fence_of(const Argument& input) {
  Random random(input.index);
  return HostArray::random(type_named("uchar"), fence_bytes, random);
}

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

bool is_declared_as_buffer(const std::string& source, const std::string& kernel, size_t index) {
  static const Regex buffer(R"((?-i)\b(__)?(global|constant)\b)");
  const std::vector<std::string> parameters = parameters_of(without_comments_and_strings(source), kernel);
  return index < parameters.size() && !buffer.groups_in(parameters[index]).empty();
}

class Launch {
 public:
  Launch(Fixture& fx, const TestFile& file, const FileTest& test)
      : fx_(fx), source_(file.source), test_(test), kernel_(kernel_named(fx, file, test.kernel)) {}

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
    const bool allows_remainders = fx_.device().has(Feature::non_uniform_groups) &&
                                   language_in(fx_.build_options()).value_or(Version{}).major >= 2;
    for (size_t i = 0; i < range.local.size(); ++i) {
      if (range.global[i] % range.local[i] != 0 && !allows_remainders)
        Fixture::skip("needs non-uniform work-groups, since local_size does not divide global_size");
    }
  }

  void set(const Argument& argument, const KernelArg& value) const {
    set_kernel_arg(fx_.calls(), kernel_, argument.index, value, std::nullopt);
  }

  void set_input(const Argument& input) {
    if (input.kind == Kind::sampler) {
      set(input, new_sampler(fx_, input));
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

  /// A driver may accept a wrong size and overrun its own memory, so it is asked only where a macro or a typedef
  /// hides the address space. A parameter that is not local then takes no other size than a cl_mem's.
  void set_null(const Argument& input) {
    if (is_declared_as_buffer(source_, test_.kernel, input.index)) return set(input, LocalArray{sizeof(cl_mem)});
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
      return;
    }
    HostArray bytes = contents.as(type_named("uchar"));
    if (test_.has_guard_zones && access.value != CL_MEM_WRITE_ONLY) bytes.append(fence_of(argument));
    Buffer buffer = test_.has_guard_zones ? fx_.writable(bytes) : unguarded(bytes);
    if (access.value == CL_MEM_READ_ONLY && only_fits_as_constant_without_guard(argument, buffer)) {
      set(argument, fx_.sub_buffer(buffer, 0, argument.bytes()));
    } else {
      set(argument, buffer);
    }
    buffers_.emplace(argument.index, std::move(buffer));
  }

  Buffer unguarded(const HostArray& bytes) const {
    const Memory memory = fx_.calls().create(api::clCreateBuffer, fx_.context(), NAMED(CL_MEM_COPY_HOST_PTR),
                                             bytes.size(), fx_.staged(bytes).address);
    return {memory, bytes.type(), bytes.size(), 0, fx_.queue()};
  }

  bool only_fits_as_constant_without_guard(const Argument& input, const Buffer& buffer) const {
    constexpr size_t least_constant_bytes = 1024;
    const size_t whole = buffer.bytes() + buffer.guard_bytes;
    if (whole <= least_constant_bytes) return false;
    const cl_ulong most = fx_.device_info<cl_ulong>(NAMED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)).value;
    return input.bytes() <= most && whole > most;
  }

  /// The argument's bytes, and all that follows them.
  HostView download(const Argument& argument) const {
    if (argument.kind == Kind::buffer) return fx_.download(buffers_.at(argument.index));
    return download_image(fx_, argument, images_.at(argument.index));
  }

  void expect_end_unwritten(const Argument& argument, const HostView& view) const {
    const std::string what = title_of(argument);
    expect_no_difference(fx_, what, {}, {}, {view});
    if (view.count == argument.bytes()) return;
    try {
      fx_.expect_equal(what + ", past its end", view.slice(argument.bytes(), fence_bytes), fence_of(argument));
    } catch (const Mismatch& mismatch) {
      throw Mismatch(what + ": bytes past the end were written", mismatch.details, true);
    }
  }

  void check() const {
    std::vector<HostView> views;
    for (const Argument& output : test_.outputs) {
      const HostView& view = views.emplace_back(download(output));
      if (test_.reports_outputs) fx_.note(note_for(output), in_hex({view.address.value, output.bytes()}));
    }
    // Damaged memory comes first, since it may explain wrong values.
    for (size_t i = 0; i < views.size(); ++i) expect_end_unwritten(test_.outputs[i], views[i]);
    for (const Argument& input : test_.inputs) {
      if (buffers_.contains(input.index) && with_index(test_.outputs, input.index) == nullptr)
        expect_end_unwritten(input, download(input));
    }
    for (size_t i = 0; i < views.size(); ++i) {
      const Argument& output = test_.outputs[i];
      if (output.contents != Contents::listed) continue;
      expect_output(fx_, title_of(output), output, {views[i].address, output.type(), output.count},
                    test_.expects_failure);
    }
  }

  Fixture& fx_;
  const std::string& source_;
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
