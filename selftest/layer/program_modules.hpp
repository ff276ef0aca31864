#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <vector>

namespace clvet::layer {

/// The opcode is in the low half of the first word.
using Instruction = std::span<uint32_t>;

/// A copy of a SPIR-V module.
class SpirvModule {
 public:
  SpirvModule(const void* bytes, size_t size) : words_(size / sizeof(uint32_t)) {
    if (!words_.empty()) std::memcpy(words_.data(), bytes, words_.size() * sizeof(uint32_t));
  }

  bool is_spirv() const { return words_.size() > header_words && words_[0] == 0x07230203; }
  uint32_t minor_version() const { return words_[1] >> 8 & 0xff; }
  const uint32_t* data() const { return words_.data(); }

  void for_each(uint32_t opcode, const std::function<void(Instruction)>& visit) {
    for (size_t at = header_words; is_spirv() && at < words_.size(); at += words_[at] >> 16) {
      if ((words_[at] & 0xffff) == opcode) visit({&words_[at], words_[at] >> 16});
    }
  }

 private:
  static constexpr size_t header_words = 5;

  std::vector<uint32_t> words_;
};

}  // namespace clvet::layer
