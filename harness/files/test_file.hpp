#pragma once

// A file in the format of piglit's cl-program-tester, as plain data.

#include <cstdint>
#include <string>
#include <vector>

#include "harness/data/host_array.hpp"
#include "harness/suite/range.hpp"

namespace clvet::internal {

namespace file_limit {
inline constexpr size_t file_bytes = size_t{16} << 20;
inline constexpr size_t lines = 500'000;
/// With its includes. A reproducer reads no more.
inline constexpr size_t source_bytes = 1'000'000;
inline constexpr size_t includes = 1000;
inline constexpr size_t tests = 10'000;
inline constexpr size_t arguments = 256;
/// Of the inputs of one test, and of its outputs.
inline constexpr size_t data_bytes = size_t{128} << 20;
/// Of one run.
inline constexpr size_t files = 100'000;
inline constexpr size_t bytes_of_all_files = size_t{256} << 20;
}  // namespace file_limit

/// A value may be as far from the expected one as either bound allows.
struct Tolerance {
  double absolute = 0;
  /// An ulp of an integer is 1. With as many as a floating-point type has significands, any value passes.
  uint64_t ulp = 0;
};

/// An `arg_in` or an `arg_out`.
struct Argument {
  enum class Kind { value, buffer, image, sampler };
  enum class Contents {
    /// `lanes`, over and over.
    listed,
    random,
    /// Local memory, or a null pointer.
    null,
    /// An output without expected values.
    unknown,
  };

  size_t line = 0;
  size_t index = 0;
  Kind kind = Kind::value;
  std::string type_name = "uchar";
  /// Elements or pixels.
  size_t count = 1;
  Contents contents = Contents::listed;
  /// The bits of each scalar, without the padding of 3-vectors.
  std::vector<uint64_t> lanes{};
  Tolerance tolerance{};
  size_t image_width = 0;
  /// By OpenCL's names: an image's channel order and type, or a sampler's three properties.
  std::vector<std::string> constants{};

  Type type() const { return type_named(type_name); }
  const Scalar& scalar() const { return *type().lanes()[0].scalar; }
  size_t bytes() const { return count * type().size(); }
  /// The listed values, as they lie in memory.
  HostArray values() const;
  /// Makes these the listed values. They must have the argument's type and count.
  void set_values(const HostArray& array);
};

/// A `[test]` section, with the defaults of `[config]` filled in.
struct FileTest {
  size_t line = 0;
  /// As it is written.
  std::string name{};
  /// The end of its case's name, which no other test of the file has.
  std::string label{};
  std::string kernel{};
  Range range{};
  /// Every output must differ from what is listed.
  bool expects_failure = false;
  std::vector<Argument> inputs{};
  std::vector<Argument> outputs{};
  /// The case's notes then hold what the outputs came to, for outputs_in().
  bool reports_outputs = false;
  /// A guard zone is part of its buffer, so it hides an access out of bounds from a simulator.
  bool has_guard_zones = true;
};

/// What a device must be for the file to apply to it.
struct Conditions {
  /// Versions of OpenCL C, times ten.
  int oldest_language = 10;
  int newest_language = 99;
  std::string platform_pattern{};
  std::string device_pattern{};
  std::vector<std::string> platform_extensions{};
  std::vector<std::string> device_extensions{};
  bool needs_images = false;
};

struct TestFile {
  /// Absolute.
  std::string path{};
  /// The start of its cases' names.
  std::string name{};
  /// Why the file cannot be read, if it cannot.
  std::string refusal{};
  bool has_header = false;
  Conditions conditions{};
  std::string build_options{};
  bool expects_build_failure = false;
  /// The file in which the source starts.
  std::string source_path{};
  /// Each line has the number that it has there, and the header's are empty. Included files are in place, between
  /// `#line` directives.
  std::string source{};
  std::vector<std::string> included{};
  /// In place of source.
  std::vector<uint8_t> binary{};
  /// That of `[config]`.
  std::string kernel{};
  /// Without any, the file only has to build.
  std::vector<FileTest> tests{};
};

}  // namespace clvet::internal
