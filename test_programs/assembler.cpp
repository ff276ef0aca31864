#include "test_programs/assembler.hpp"

#include <array>
#include <cctype>
#include <map>
#include <sstream>
#include <stdexcept>

#include "harness/data/text.hpp"

namespace clvet::programs {
namespace {

/// In the order that a module has them.
enum Section { capabilities, imports, memory_model, entry_points, modes, debug, annotations, declarations, code };

struct Operation {
  uint32_t opcode;
  Section section = code;
};

const std::map<std::string, Operation>& operations() {
  static const std::map<std::string, Operation> table{
      // clang-format off
      {"Capability", {17, capabilities}}, {"ExtInstImport", {11, imports}}, {"MemoryModel", {14, memory_model}},
      {"EntryPoint", {15, entry_points}}, {"ExecutionMode", {16, modes}}, {"ExecutionModeId", {331, modes}},
      {"Source", {3, debug}}, {"ModuleProcessed", {330, debug}}, {"Decorate", {71, annotations}},

      {"TypeVoid", {19, declarations}}, {"TypeBool", {20, declarations}}, {"TypeInt", {21, declarations}},
      {"TypeFloat", {22, declarations}}, {"TypeVector", {23, declarations}}, {"TypeImage", {25, declarations}},
      {"TypeArray", {28, declarations}}, {"TypeStruct", {30, declarations}}, {"TypePointer", {32, declarations}},
      {"TypeFunction", {33, declarations}}, {"TypeDeviceEvent", {35, declarations}},
      {"TypeQueue", {37, declarations}}, {"TypePipe", {38, declarations}}, {"TypePipeStorage", {322, declarations}},

      {"Undef", {1, declarations}}, {"Constant", {43, declarations}}, {"ConstantComposite", {44, declarations}},
      {"ConstantNull", {46, declarations}}, {"ConstantPipeStorage", {323, declarations}},
      {"SpecConstantTrue", {48, declarations}}, {"SpecConstantFalse", {49, declarations}},
      {"SpecConstant", {50, declarations}}, {"SpecConstantComposite", {51, declarations}},
      {"SpecConstantOp", {52, declarations}}, {"Variable", {59, declarations}},

      {"ExtInst", {12}}, {"Function", {54}}, {"FunctionParameter", {55}}, {"FunctionEnd", {56}},
      {"FunctionCall", {57}}, {"Load", {61}}, {"Store", {62}}, {"InBoundsPtrAccessChain", {70}},
      {"VectorExtractDynamic", {77}}, {"CompositeConstruct", {80}}, {"CompositeExtract", {81}}, {"ImageRead", {98}},
      {"ImageWrite", {99}}, {"ConvertFToU", {109}}, {"ConvertUToF", {112}}, {"UConvert", {113}},
      {"SConvert", {114}}, {"PtrCastToGeneric", {121}}, 
      {"GenericCastToPtrExplicit", {123}}, {"Bitcast", {124}}, {"IAdd", {128}}, {"FAdd", {129}}, {"ISub", {130}},
      {"IMul", {132}}, {"Select", {169}}, {"IEqual", {170}}, {"ULessThan", {176}}, {"ShiftRightLogical", {194}},
      {"BitwiseAnd", {199}}, {"ControlBarrier", {224}}, {"Phi", {245}}, {"LoopMerge", {246}}, {"Label", {248}},
      {"Branch", {249}}, {"BranchConditional", {250}}, {"Switch", {251}}, {"Return", {253}}, {"ReturnValue", {254}},
      {"GroupIAdd", {264}}, {"ReadPipe", {274}}, {"WritePipe", {275}},
      {"EnqueueKernel", {292}}, {"ReleaseEvent", {298}}, {"CreateUserEvent", {299}}, {"IsValidEvent", {300}},
      {"SetUserEventStatus", {301}}, {"GetDefaultQueue", {303}}, {"BuildNDRange", {304}},
      {"CreatePipeFromPipeStorage", {324}}, {"GroupNonUniformShuffle", {345}}, {"PtrEqual", {401}},
      {"PtrDiff", {403}},
      // clang-format on
  };
  return table;
}

/// No word that is used here has two values, so one table serves every kind of operand.
const std::map<std::string, uint32_t>& enumerants() {
  static const std::map<std::string, uint32_t> table{
      // clang-format off
      // Capabilities. Kernel is an execution model too.
      {"Addresses", 4}, {"Linkage", 5}, {"Kernel", 6}, {"Vector16", 7}, {"Float16Buffer", 8}, {"Float16", 9},
      {"Float64", 10}, {"Int64", 11}, {"ImageBasic", 13}, {"ImageReadWrite", 14}, {"Pipes", 17}, {"Groups", 18},
      {"DeviceEnqueue", 19}, {"Int16", 22}, {"GenericPointer", 38}, {"Int8", 39}, {"SubgroupDispatch", 58},
      {"PipeStorage", 60}, {"GroupNonUniformShuffle", 65},
      // Models, modes and storage classes.
      {"Physical32", 1}, {"Physical64", 2}, {"OpenCL", 2}, {"OpenCL_C", 3},
      {"LocalSize", 17}, {"SubgroupsPerWorkgroup", 36}, {"LocalSizeId", 38},
      {"UniformConstant", 0}, {"Input", 1}, {"Workgroup", 4}, {"CrossWorkgroup", 5}, {"Function", 7}, {"Generic", 8},
      // Decorations and their operands.
      {"SpecId", 1}, {"BuiltIn", 11}, {"Constant", 22}, {"LinkageAttributes", 41}, {"MaxByteOffset", 45},
      {"NoUnsignedWrap", 4470}, {"Export", 0}, {"Import", 1},
      {"GlobalInvocationId", 28}, {"GlobalSize", 31}, {"SubgroupSize", 36}, {"SubgroupLocalInvocationId", 41},
      // Operands of other instructions.
      {"None", 0}, {"Unroll", 1}, {"2D", 1}, {"Unknown", 0}, {"ReadOnly", 0}, {"WriteOnly", 1}, {"ReadWrite", 2},
      {"Reduce", 0}, {"InclusiveScan", 1}, {"IAdd", 128}, {"IMul", 132}, {"ctz", 152}, {"vload_half", 173},
      // clang-format on
  };
  return table;
}

template <class Value>
const Value& look_up(const std::map<std::string, Value>& table, const std::string& word) {
  const auto found = table.find(word);
  if (found == table.end()) throw std::logic_error("the SPIR-V assembler does not know " + word);
  return found->second;
}

/// The bytes of a string go into words from the low end, and at least one of them is 0.
Words packed(const std::string& text) {
  Words words(text.size() / 4 + 1);
  for (size_t i = 0; i < text.size(); ++i) words[i / 4] |= uint32_t{static_cast<uint8_t>(text[i])} << 8 * (i % 4);
  return words;
}

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

class Assembler {
 public:
  explicit Assembler(Version version) : version_(version) {}

  void add(const std::string& line) {
    std::istringstream stream(line.substr(0, line.find(';')));
    std::string result;
    std::string name;
    if (!(stream >> name)) return;
    if (name[0] == '%') {
      result = name;
      stream >> name >> name;
    }
    name.erase(0, std::string_view("Op").size());
    Operation operation = look_up(operations(), name);

    Words words{operation.opcode};
    const bool is_number = name == "Constant" || name == "SpecConstant";
    for (std::string operand; stream >> operand;)
      append(words, encoded(operand, is_number && words.size() > 1 && wide_types_.at(words[1])));

    if (name == "Capability" && !known_.try_emplace(words).second) return;
    if (name.starts_with("Type"))
      return add_type(result, words, (name == "TypeInt" || name == "TypeFloat") && words[1] == 64);
    if (!result.empty())
      words.insert(words.begin() + (name == "Label" || name == "ExtInstImport" ? 1 : 2), id_of(result));
    if (name == "Variable") operation.section = place_variable(words[2], words[3]);
    sections_[operation.section].push_back(words);
  }

  Words module() const {
    constexpr uint32_t magic_number = 0x07230203;
    Words words{magic_number, static_cast<uint32_t>(version_.major << 16 | version_.minor << 8), 0, next_id_, 0};
    for (const std::vector<Words>& section : sections_) {
      for (Words instruction : section) {
        if (&section == &sections_[entry_points]) append(instruction, interface_);
        instruction[0] |= instruction.size() << 16;
        append(words, instruction);
      }
    }
    return words;
  }

 private:
  uint32_t id_of(const std::string& name) {
    const auto [entry, is_new] = ids_.try_emplace(name, next_id_);
    if (is_new) ++next_id_;
    return entry->second;
  }

  Words encoded(const std::string& operand, bool is_wide) {
    if (operand[0] == '%') return {id_of(operand)};
    if (operand[0] == '"') return packed(operand.substr(1, operand.size() - 2));
    if (enumerants().contains(operand) || std::isdigit(operand[0]) == 0) return {look_up(enumerants(), operand)};
    const uint64_t number = std::stoull(operand, nullptr, 0);
    const auto low = static_cast<uint32_t>(number);
    return is_wide ? Words{low, static_cast<uint32_t>(number >> 32)} : Words{low};
  }

  void add_type(const std::string& name, Words words, bool is_wide) {
    const auto [entry, is_new] = known_.try_emplace(words);
    if (is_new) {
      entry->second = id_of(name);
      wide_types_[entry->second] = is_wide;
      words.insert(words.begin() + 1, entry->second);
      sections_[declarations].push_back(words);
    }
    ids_[name] = entry->second;
  }

  Section place_variable(uint32_t id, uint32_t storage) {
    if (storage == enumerants().at("Function")) return code;
    if (storage == enumerants().at("Input") || version_ >= Version{1, 4}) interface_.push_back(id);
    return declarations;
  }

  Version version_;
  std::array<std::vector<Words>, code + 1> sections_;
  std::map<std::string, uint32_t> ids_;
  uint32_t next_id_ = 1;
  /// The capabilities and types so far, each type with its id.
  std::map<Words, uint32_t> known_;
  /// Whether a type's constants take two words.
  std::map<uint32_t, bool> wide_types_;
  Words interface_;
};

}  // namespace

Words assemble(const std::string& assembly, Version version) {
  Assembler assembler(version);
  for (const std::string& line : split(assembly, '\n')) assembler.add(line);
  return assembler.module();
}

}  // namespace clvet::programs
