#include "harness/files/arguments.hpp"

#include <algorithm>
#include <cmath>

#include "harness/data/format.hpp"
#include "harness/files/constants.hpp"

namespace clvet::internal {
namespace {

using Kind = Argument::Kind;
using Contents = Argument::Contents;

std::string take_type(WordReader& words, std::string_view expected) {
  const auto is_next = [&](Type type) { return type.spelling() == words.peek(); };
  if (std::none_of(vector_types().begin(), vector_types().end(), is_next)) words.refuse_next(expected);
  return words.take();
}

const Constant& take_constant(WordReader& words, std::string_view key, std::string_view prefix,
                              const std::vector<Constant>& constants) {
  words.expect(key);
  std::vector<std::string_view> names;
  for (const Constant& constant : constants) {
    if (words.skip(lower_case(names.emplace_back(constant.name.substr(prefix.size()))))) return constant;
  }
  words.refuse_next("one of " + join(names, ", "));
}

/// Returns whether the values repeat.
bool take_contents(WordReader& words, Argument& argument, bool is_output) {
  const auto is_past_values = [&] {
    return words.is_at_end() || words.peek() == "tolerance" || words.peek() == "image_type";
  };
  if (is_output && (words.peek() == "null" || words.peek() == "random")) words.refuse_next("the expected values");
  if (is_output && is_past_values()) {
    argument.contents = Contents::unknown;
  } else if (argument.kind != Kind::image && words.skip("null")) {
    argument.contents = Contents::null;
  } else if (words.skip("random")) {
    argument.contents = Contents::random;
  } else {
    const bool repeats = words.skip("repeat");
    const Scalar& scalar = argument.scalar();
    argument.lanes.push_back(words.take_lane(scalar));
    while (!is_past_values()) argument.lanes.push_back(words.take_lane(scalar));
    return repeats;
  }
  return false;
}

void take_image_shape(WordReader& words, Argument& image) {
  constexpr size_t longest_side = 1 << 20;
  words.expect("image_type");
  words.expect("2d");
  words.expect("image_width");
  image.image_width = words.take_count("a width", 1, longest_side);
  words.expect("image_height");
  image.count = image.image_width * words.take_count("a height", 1, longest_side);
  const Constant& order = take_constant(words, "image_channel_order", "CL_", channel_orders());
  const Constant& type = take_constant(words, "image_channel_data_type", "CL_", channel_types());
  image.constants = {std::string(order.name), std::string(type.name)};
  const size_t pixel = type.size != 0 ? order.size * type.size : type.value == CL_UNORM_INT_101010 ? 4 : 2;
  if (pixel != image.type().size())
    refuse(image.line, formatted("a type of {}, as a pixel has", counted(pixel, "byte")), image.type_name);
}

void take_sampler(WordReader& words, Argument& sampler) {
  sampler.kind = Kind::sampler;
  words.expect("normalized_coords");
  sampler.constants.emplace_back(words.take_flag() ? "CL_TRUE" : "CL_FALSE");
  sampler.constants.emplace_back(take_constant(words, "addressing_mode", "CL_ADDRESS_", addressing_modes()).name);
  sampler.constants.emplace_back(take_constant(words, "filter_mode", "CL_FILTER_", filter_modes()).name);
}

Tolerance take_tolerance(WordReader& words, const Scalar& scalar) {
  if (scalar.kind != Scalar::Kind::floating) return {.ulp = words.take_count("a tolerance", 0, UINT64_MAX)};
  WordReader from_number = words;
  const double absolute = words.take_real("a tolerance");
  if (words.skip("ulp")) return {.ulp = from_number.take_count("a whole number of ulp", 0, UINT64_MAX)};
  if (absolute < 0 || !std::isfinite(absolute)) from_number.refuse_next("a finite tolerance of 0 or more");
  return {.absolute = absolute};
}

void take_data(WordReader& words, Argument& argument, bool is_output) {
  argument.kind = words.skip("buffer") ? Kind::buffer : words.skip("image") ? Kind::image : Kind::value;
  if (is_output && argument.kind == Kind::value) words.refuse_next("buffer or image");
  argument.type_name =
      take_type(words, argument.kind == Kind::value ? "buffer, image, sampler or a type such as float4"
                                                    : "a type such as int or float4");
  if (argument.kind == Kind::buffer) {
    words.expect("[");
    argument.count = words.take_count("a length", 1, file_limit::data_bytes / argument.type().size());
    words.expect("]");
  }
  const bool repeats = take_contents(words, argument, is_output);
  if (argument.kind == Kind::image) take_image_shape(words, argument);
  const size_t wanted = argument.count * argument.type().lanes().size();
  if (argument.contents == Contents::listed && !repeats && argument.lanes.size() != wanted)
    throw Malformed(argument.line,
                    formatted("expected {}, found {}", counted(wanted, "value"), argument.lanes.size()));
  if (is_output && words.skip("tolerance")) argument.tolerance = take_tolerance(words, argument.scalar());
}

/// An input and an output with one index are the same memory.
void require_same_memory(const Argument& first, const Argument& second) {
  if (first.kind == second.kind && first.bytes() == second.bytes() && first.constants == second.constants &&
      first.image_width == second.image_width && first.contents != Contents::null &&
      second.contents != Contents::null)
    return;
  throw Malformed(second.line, formatted("expected argument {} to be the same buffer or image of {} as on line {}",
                                         first.index, counted(first.bytes(), "byte"), first.line));
}

}  // namespace

void add_argument(FileTest& test, std::string_view text, size_t line, bool is_output) {
  WordReader words(text, line);
  Argument argument{.line = line, .index = words.take_count("an argument's index", 0, file_limit::arguments - 1)};
  if (!is_output && words.skip("sampler")) {
    take_sampler(words, argument);
  } else {
    take_data(words, argument, is_output);
  }
  words.expect_end();

  std::vector<Argument>& own = is_output ? test.outputs : test.inputs;
  size_t bytes = argument.bytes();
  for (const Argument& earlier : own) {
    if (earlier.index == argument.index)
      throw Malformed(line, formatted("expected a new index, but line {} has {} too", earlier.line, earlier.index));
    bytes += earlier.bytes();
  }
  for (const Argument& other : is_output ? test.inputs : test.outputs) {
    if (other.index == argument.index) require_same_memory(other, argument);
  }
  if (bytes > file_limit::data_bytes)
    throw Malformed(line, formatted("the test's {} are over the limit of {} MiB", is_output ? "outputs" : "inputs",
                                    file_limit::data_bytes >> 20));
  own.push_back(std::move(argument));
}

}  // namespace clvet::internal
