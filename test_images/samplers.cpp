// Samplers made from lists of properties.

#include <cmath>

#include "harness/data/format.hpp"
#include "test_images/sweep.hpp"

namespace clvet::images {
namespace {

using Word = Traced<cl_sampler_properties>;
struct Property {
  Word name;
  Word value;
};
/// Nothing stands for a NULL list.
using Properties = std::optional<std::vector<Property>>;
using Lists = std::vector<Properties>;

Property normalised(const Word& value) { return {NAMED(CL_SAMPLER_NORMALIZED_COORDS), value}; }
Property addressing(const Word& value) { return {NAMED(CL_SAMPLER_ADDRESSING_MODE), value}; }
Property filter(const Word& value) { return {NAMED(CL_SAMPLER_FILTER_MODE), value}; }

std::vector<Word> words_of(const Properties& properties) {
  if (!properties) return {};
  std::vector<Word> words;
  for (const Property& property : *properties) words.insert(words.end(), {property.name, property.value});
  words.emplace_back(0);
  return words;
}

Traced<cl_sampler_properties*> list_of(const Fixture& fx, const Properties& properties) {
  return fx.calls().array("cl_sampler_properties", words_of(properties));
}

/// The value that the list gives, or else the default's.
Word value_in(const Properties& properties, const Property& fallback) {
  for (const Property& property : properties.value_or(std::vector<Property>())) {
    if (property.name.value == fallback.name.value) return property.value;
  }
  return fallback.value;
}

struct Settings {
  explicit Settings(const Properties& properties)
      : is_normalised(value_in(properties, normalised(NAMED(CL_TRUE)))),
        addressing_mode(value_in(properties, addressing(NAMED(CL_ADDRESS_CLAMP)))),
        filter_mode(value_in(properties, filter(NAMED(CL_FILTER_NEAREST)))) {}

  Word is_normalised;
  Word addressing_mode;
  Word filter_mode;
};

/// Every valid list of `length` properties, in every order.
Lists lists_of_length(size_t length) {
  const std::vector<Property> all{normalised(NAMED(CL_FALSE)),
                                  normalised(NAMED(CL_TRUE)),
                                  addressing(NAMED(CL_ADDRESS_NONE)),
                                  addressing(NAMED(CL_ADDRESS_CLAMP_TO_EDGE)),
                                  addressing(NAMED(CL_ADDRESS_CLAMP)),
                                  addressing(NAMED(CL_ADDRESS_REPEAT)),
                                  addressing(NAMED(CL_ADDRESS_MIRRORED_REPEAT)),
                                  filter(NAMED(CL_FILTER_NEAREST)),
                                  filter(NAMED(CL_FILTER_LINEAR))};
  if (length == 0) return {std::vector<Property>()};
  Lists lists;
  for (const Properties& shorter : lists_of_length(length - 1)) {
    for (const Property& next : all) {
      if (std::ranges::any_of(*shorter, [&](const Property& each) { return each.name.value == next.name.value; }))
        continue;
      Properties longer = shorter;
      longer->push_back(next);
      const Settings settings(longer);
      const cl_sampler_properties mode = settings.addressing_mode.value;
      const bool repeats = mode == CL_ADDRESS_REPEAT || mode == CL_ADDRESS_MIRRORED_REPEAT;
      if (!repeats || settings.is_normalised.value != CL_FALSE) lists.push_back(longer);
    }
  }
  return lists;
}

Axis<Lists> valid_lists() {
  return separate_concerns(choices<Lists>({{"null_list", {std::nullopt}},
                                           {"empty_list", lists_of_length(0)},
                                           {"one_property", lists_of_length(1)},
                                           {"two_properties", lists_of_length(2)},
                                           {"three_properties", lists_of_length(3)}}));
}

using SamplerBody = std::function<void(const Traced<cl_sampler>& sampler, const Properties& properties)>;

void for_each_sampler(Fixture& fx, const Lists& lists, const SamplerBody& body) {
  for (const Properties& properties : lists) {
    std::vector<std::string> values;
    for (const Property& property : properties.value_or(std::vector<Property>()))
      values.push_back(property.value.text);
    fx.subcase(values.empty() ? "defaults" : join(values, " "), [&] {
      body(fx.calls().create(api::clCreateSamplerWithProperties, fx.context(), list_of(fx, properties)),
           properties);
    });
  }
}

void check_info(Fixture& fx, const Lists& lists) {
  for_each_sampler(fx, lists, [&](const Traced<cl_sampler>& sampler, const Properties& properties) {
    const Settings settings(properties);
    fx.expect_info<cl_bool>(api::clGetSamplerInfo, sampler, NAMED(CL_SAMPLER_NORMALIZED_COORDS),
                            settings.is_normalised);
    fx.expect_info<cl_addressing_mode>(api::clGetSamplerInfo, sampler, NAMED(CL_SAMPLER_ADDRESSING_MODE),
                                       settings.addressing_mode);
    fx.expect_info<cl_filter_mode>(api::clGetSamplerInfo, sampler, NAMED(CL_SAMPLER_FILTER_MODE),
                                   settings.filter_mode);
    fx.expect_info<cl_context>(api::clGetSamplerInfo, sampler, NAMED(CL_SAMPLER_CONTEXT), fx.context());
  });
}

TestInfo sampler_test(const std::string& name, const std::string& summary, Feature version = Feature::opencl_2_0,
                      std::string_view rule = "image.sampler-properties") {
  return {.name = name, .summary = summary, .rules = {rule}, .needs = {Feature::images, version}};
}

const Test info{
    sampler_test("sampler_info", "A sampler reports the properties that it was given, and the defaults."),
    valid_lists(), no_kernel, check_info};

void check_list_query(Fixture& fx, const Lists& lists) {
  for_each_sampler(fx, lists, [&](const Traced<cl_sampler>& sampler, const Properties& properties) {
    const std::vector<Word> words = words_of(properties);
    const Traced<cl_sampler_info> query = NAMED(CL_SAMPLER_PROPERTIES);
    const Traced<size_t> size = fx.calls().query_size(api::clGetSamplerInfo, sampler, query);
    fx.expect_value("the size of CL_SAMPLER_PROPERTIES", size, words.size() * sizeof(cl_sampler_properties));
    if (words.empty()) return;
    HostArray expected(type_named("ulong"), words.size());
    for (size_t i = 0; i < words.size(); ++i) expected.set_lane(i, 0, words[i].value);
    const HostView answer = fx.landing(expected.type(), words.size());
    fx.calls().call(api::clGetSamplerInfo, sampler, query, size, answer.address, nullptr);
    fx.expect_equal(query.text, answer, expected);
  });
}

const Test list_query{
    sampler_test("sampler_list_query", "CL_SAMPLER_PROPERTIES gives back the list as it was passed.",
                 Feature::opencl_3_0),
    valid_lists(), no_kernel, check_list_query};

/// Powers of two, so that normalised coordinates are exact.
constexpr Size sampled_size{8, 4, 1};

/// The pixel that an index stands for, or nothing for the border.
std::optional<int> addressed(int index, int extent, cl_sampler_properties mode) {
  if (mode == CL_ADDRESS_CLAMP_TO_EDGE) return std::clamp(index, 0, extent - 1);
  const int in_period = (index % (2 * extent) + 2 * extent) % (2 * extent);
  if (mode == CL_ADDRESS_REPEAT) return in_period % extent;
  if (mode == CL_ADDRESS_MIRRORED_REPEAT) return std::min(in_period, 2 * extent - 1 - in_period);
  return index >= 0 && index < extent ? std::optional(index) : std::nullopt;
}

Use sampled_use() { return {&image_2d(), format_of(CL_RGBA, CL_UNORM_INT8), Access::read_only}; }

/// Channels are 0 or 1, and each read is a quarter of a pixel from a centre. So a blend is far from any pixel, and
/// can be told from it although filters have no promised accuracy.
void check_reads(Fixture& fx, const Lists& lists) {
  const Use use = sampled_use();
  require_listed(fx, *use.type, use.access, use.format);
  for_each_sampler(fx, lists, [&](const Traced<cl_sampler>& sampler, const Properties& properties) {
    const Settings settings(properties);
    const cl_sampler_properties mode = settings.addressing_mode.value;
    constexpr int width = sampled_size[0];
    constexpr int height = sampled_size[1];
    Bytes pixels(4 * pixel_count(sampled_size));
    for (uint8_t& channel : pixels) channel = fx.rng().percent(50) ? 255 : 0;
    const auto value_at = [&](int x, int y, size_t channel) {
      const std::optional<int> column = addressed(x, width, mode);
      const std::optional<int> row = addressed(y, height, mode);
      return column && row ? pixels[4 * (*row * width + *column) + channel] / 255.0 : 0;
    };
    const bool blends = settings.filter_mode.value == CL_FILTER_LINEAR;
    const double weight = blends ? 0.25 : 0;
    const double tolerance = blends ? 0.12 : 0;
    const bool is_normalised = settings.is_normalised.value != CL_FALSE;
    const int margin = mode == CL_ADDRESS_NONE ? -1 : width + 2;

    std::vector<Position> positions;
    std::vector<ColourLimits> limits;
    for (int y = -margin; y < height + margin; y += 3) {
      for (int x = -margin; x < width + margin; ++x) {
        positions.push_back({(static_cast<float>(x) + 0.75F) / (is_normalised ? width : 1),
                             (static_cast<float>(y) + 0.5F) / (is_normalised ? height : 1)});
        ColourLimits& colour = limits.emplace_back();
        for (size_t channel = 0; channel < colour.size(); ++channel) {
          const double exact = std::lerp(value_at(x, y, channel), value_at(x + 1, y, channel), weight);
          colour[channel] = floats_between(exact - tolerance, exact + tolerance);
        }
      }
    }
    expect_samples(fx, upload_image(fx, {use.type, use.format, sampled_size}, creation_flag(use.access), pixels),
                   sampler, positions, limits);
  });
}

const Test reads{sampler_test("sampler_reads", "A kernel's reads follow a sampler's properties and defaults."),
                 valid_lists() + unoptimised(choices<Lists>({{"one_property", lists_of_length(1)}})),
                 [](KernelSource& out) { write_shared_kernel(out, sampled_use(), Addressing::float_sampler); },
                 check_reads};

void check_refusal(Fixture& fx, const std::vector<Property>& properties) {
  fx.expect_code(
      fx.calls().attempt_create(api::clCreateSamplerWithProperties, fx.context(), list_of(fx, properties)),
      {NAMED(CL_INVALID_VALUE)});
}

Axis<std::vector<Property>> invalid_lists() {
  const Property unnormalised = normalised(NAMED(CL_FALSE));
  const Property to_edge = addressing(NAMED(CL_ADDRESS_CLAMP_TO_EDGE));
  const Property nearest = filter(NAMED(CL_FILTER_NEAREST));
  const Property unknown{NAMED(CL_MEM_SIZE), 1};
  return separate_concerns(choices<std::vector<Property>>({
      {"unknown_name", {unknown}},
      {"unknown_name_last", {unnormalised, to_edge, nearest, unknown}},
      {"query_name", {{NAMED(CL_SAMPLER_REFERENCE_COUNT), 1}}},
      {"addressing_mode", {addressing(NAMED(CL_FILTER_NEAREST))}},
      {"filter_mode", {filter(NAMED(CL_ADDRESS_CLAMP))}},
      {"repeated_coordinates", {unnormalised, unnormalised}},
      {"repeated_addressing_mode", {to_edge, nearest, addressing(NAMED(CL_ADDRESS_CLAMP))}},
      {"repeated_filter_mode", {nearest, to_edge, nearest}},
  }));
}

const Test invalid{
    sampler_test("sampler_invalid", "An unknown, invalid or repeated property gives CL_INVALID_VALUE.",
                 Feature::opencl_2_0, "image.errors"),
    invalid_lists(), no_kernel, check_refusal};

}  // namespace
}  // namespace clvet::images
