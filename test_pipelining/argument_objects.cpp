// Arguments that are not plain values, in launches that are held back while their kernel is given others.

#include "harness/clvet.hpp"
#include "harness/suite/stores.hpp"

namespace clvet::pipelining {
namespace {

using Arguments = std::vector<KernelArg>;

struct Parameters {
  const char* declarations;
  /// Leaves in `*out` a word that tells what the kernel was given.
  const char* body;
  /// Adds the arguments of one launch, and returns that word.
  uint32_t (*choose)(Fixture&, size_t launch, Arguments&);
};

uint32_t first_word_of(Fixture& fx, std::string_view storage, Arguments& args) {
  const Words words = fx.rng().words(volume(storage_named(storage).size));
  args.push_back(make_store(fx, storage_named(storage), words).argument());
  return words[0];
}

uint32_t choose_buffer(Fixture& fx, size_t /*launch*/, Arguments& args) {
  const Words words = fx.rng().words(4);
  args.emplace_back(fx.upload(words));
  return words[0];
}

uint32_t choose_buffer_or_null(Fixture& fx, size_t launch, Arguments& args) {
  if (launch % 2 == 0) return choose_buffer(fx, launch, args);
  args.emplace_back(nullptr);
  return 7;
}

uint32_t choose_svm(Fixture& fx, size_t /*launch*/, Arguments& args) {
  return first_word_of(fx, "coarse_svm", args);
}

/// The arrays get shorter, so with a later launch's sizes they would overlap.
uint32_t choose_local_arrays(Fixture& /*fx*/, size_t launch, Arguments& args) {
  const uint32_t count = 96 >> launch;
  args.insert(args.end(), {local_array(type_named("uint"), count), local_array(type_named("uint"), count), count});
  return 7 * count;
}

/// Left of the image, one sampler gives the first pixel and the other a border of zeros.
uint32_t choose_image_and_sampler(Fixture& fx, size_t launch, Arguments& args) {
  const uint32_t pixel = first_word_of(fx, "image2d", args);
  const bool has_border = launch % 2 == 1;
  args.emplace_back(fx.calls().create(api::clCreateSampler, fx.context(), NAMED(CL_FALSE),
                                      has_border ? NAMED(CL_ADDRESS_CLAMP) : NAMED(CL_ADDRESS_CLAMP_TO_EDGE),
                                      NAMED(CL_FILTER_NEAREST)));
  return has_border ? 0 : pixel;
}

void write_kernel(KernelSource& out, const Parameters& parameters) {
  out.bind("PARAMETERS", parameters.declarations).bind("BODY", parameters.body) << R"(
  kernel void $tell(global uint* out, $PARAMETERS) {
    $BODY
  })";
}

void hold_launches(Fixture& fx, const Parameters& parameters) {
  constexpr size_t launches = 3;
  std::vector<Buffer> outputs;
  std::vector<Arguments> lists;
  Words expected;
  for (size_t launch = 0; launch <= launches; ++launch) {
    lists.push_back({outputs.emplace_back(fx.poisoned_words(1))});
    expected.push_back(parameters.choose(fx, launch, lists.back()));
  }
  // The last arguments are for no launch.
  expected.back() = poison_word;
  const Kernel kernel = fx.kernel("tell");
  const Event gate = fx.user_event();
  for (size_t launch = 0; launch <= launches; ++launch) {
    fx.set_args(kernel, lists[launch]);
    if (launch < launches) fx.enqueue_kernel({fx.queue(), {gate}}, kernel, {{1}, {1}});
  }
  fx.complete(gate);
  for (size_t launch = 0; launch <= launches; ++launch)
    fx.expect_equal(concat("what launch ", launch, " was given"), outputs[launch], Words{expected[launch]});
}

const Test captured{
    {.name = "queue_argument_kept",
     .summary = "Held launches each keep the memory, local sizes and samplers that were set for them.",
     .rules = {"queue.args-captured"},
     .tier = Tier::standard},
    separate_concerns(
        choices<Parameters>({{"constant", {"constant uint* in", "*out = *in;", choose_buffer}},
                             {"null", {"global const uint* in", "*out = in ? *in : 7;", choose_buffer_or_null}},
                             {"svm", {"global const uint* in", "*out = *in;", choose_svm}, {Feature::svm}},
                             {"local",
                              {"volatile local uint* low, volatile local uint* high, uint count",
                               "for (uint i = 0; i < count; ++i) low[i] = 1, high[i] = 2;\n"
                               "    uint sum = 0;\n"
                               "    for (uint i = 0; i < count; ++i) sum += low[i] + 3 * high[i];\n"
                               "    *out = sum;",
                               choose_local_arrays}},
                             {"image_and_sampler",
                              {"read_only image2d_t image, sampler_t sampler",
                               "*out = as_uint(convert_uchar4(read_imageui(image, sampler, (int2)(-1, 0))));",
                               choose_image_and_sampler},
                              {Feature::opencl_1_2, Feature::images}}})),
    write_kernel,
    hold_launches};

}  // namespace
}  // namespace clvet::pipelining
