#include "test_pipelining/stages.hpp"

#include <bit>

namespace clvet::pipelining {

void write_stages(KernelSource& out) {
  int number = 0;
  for (const char* formula :
       {"in[id] * 5 + key + id", "rotate(in[id], 7u) ^ key", "(in[id] ^ in[id] >> 9) - key * id"}) {
    out.bind("N", number++).bind("FORMULA", formula) << R"(
    kernel void $stage$N(global const uint* in, global uint* out, uint key) {
      const uint id = get_global_id(0);
      out[id] = $FORMULA;
    })";
  }
}

Kernel stage_kernel(const Workbench& bench, uint32_t key) { return bench.kernel(concat("stage", key % 3)); }

Event launch_stage(const Workbench& bench, const On& on, const Buffer& in, const Buffer& out, uint32_t key,
                   size_t first, size_t count) {
  return bench.launch(on, stage_kernel(bench, key), {{count}, {}, first == 0 ? Extent{} : Extent{first}}, in, out,
                      key);
}

Event launch_stage(const Workbench& bench, const On& on, const Buffer& in, const Buffer& out, uint32_t key) {
  return launch_stage(bench, on, in, out, key, 0, out.count);
}

Words after_stage(Words words, uint32_t key) {
  for (uint32_t id = 0; id < words.size(); ++id) {
    uint32_t& word = words[id];
    if (key % 3 == 0) word = word * 5 + key + id;
    if (key % 3 == 1) word = std::rotl(word, 7) ^ key;
    if (key % 3 == 2) word = (word ^ word >> 9) - key * id;
  }
  return words;
}

size_t aligned_words(const Device& device) {
  return round_up(1024, device.sub_buffer_alignment_bytes) / sizeof(cl_uint);
}

}  // namespace clvet::pipelining
