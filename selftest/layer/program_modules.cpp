#include "selftest/layer/program_modules.hpp"

#include <cstring>
#include <span>

#include "selftest/layer/calls.hpp"

namespace clvet::layer {
namespace {

constexpr size_t header_words = 5;

std::vector<uint32_t> words_of(const void* bytes, size_t size) {
  constexpr uint32_t magic = 0x07230203;
  std::vector<uint32_t> words(size / sizeof(uint32_t));
  if (bytes == nullptr || words.size() <= header_words || size % sizeof(uint32_t) != 0) return {};
  std::memcpy(words.data(), bytes, size);
  return words[0] == magic ? words : std::vector<uint32_t>();
}

Plant editing_instructions(Opcode of, const std::function<void(Instruction&)>& edit) {
  return editing_arguments<&Api::clCreateProgramWithIL>([of, edit](auto, const void*& module, size_t& size, auto) {
    thread_local std::vector<uint32_t> edited;
    edited = words_of(module, size);
    if (edited.empty()) return;
    edited.resize(header_words);
    for (Instruction& each : instructions_of(module, size)) {
      if (each.opcode == of) edit(each);
      if (each.opcode == op_nop) continue;
      edited.push_back(static_cast<uint32_t>(each.operands.size() + 1) << 16 | each.opcode);
      edited.insert(edited.end(), each.operands.begin(), each.operands.end());
    }
    module = edited.data();
    size = edited.size() * sizeof(uint32_t);
  });
}

}  // namespace

std::vector<Instruction> instructions_of(const void* bytes, size_t size) {
  const std::vector<uint32_t> words = words_of(bytes, size);
  std::vector<Instruction> instructions;
  for (auto rest = std::span(words).subspan(std::min(header_words, words.size())); !rest.empty();) {
    const auto own = rest.first(std::clamp<size_t>(rest[0] >> 16, 1, rest.size()));
    rest = rest.subspan(own.size());
    instructions.push_back({static_cast<Opcode>(own[0] & 0xffff), {own.begin() + 1, own.end()}});
  }
  return instructions;
}

uint32_t minor_version_of(const void* bytes, size_t size) {
  const std::vector<uint32_t> words = words_of(bytes, size);
  return words.empty() ? 0 : words[1] >> 8 & 0xff;
}

Plant reading_as(Opcode from, Opcode to) {
  return editing_instructions(from, [to](Instruction& each) { each.opcode = to; });
}

Plant editing_operands(Opcode of, void (*edit)(Operands& operands)) {
  return editing_instructions(of, [edit](Instruction& each) { edit(each.operands); });
}

}  // namespace clvet::layer
