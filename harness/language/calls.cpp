// Built-in functions. Arguments must have just the types of one overload, so that no compiler finds a call
// ambiguous.

#include <algorithm>
#include <set>
#include <utility>

#include "harness/data/text.hpp"
#include "harness/language/emitter.hpp"

namespace clvet::language {
namespace {

void require_arguments(const Node& call, size_t count) {
  require(call.children.size() == count, call.text + " cannot be called so");
}

bool is_gentype(const DataType& type) {
  return type.is_number() && type.scalar != &bool_scalar && type.scalar != &size_scalar;
}

const RetryLoop* retry_loop_named(const std::string& name) {
  const auto found = std::ranges::find(retry_loops(), name, &RetryLoop::name);
  return found == retry_loops().end() ? nullptr : &*found;
}

/// The operation that a word in the name of an atomic or a collective stands for.
std::string operation_for(const std::string& word) {
  static const std::map<std::string, std::string> operators{{"add", "+"}, {"inc", "+"}, {"sub", "-"}, {"dec", "-"},
                                                            {"and", "&"}, {"or", "|"},  {"xor", "^"}};
  return operators.contains(word) ? operators.at(word) : word;
}

}  // namespace

const DataType& Emitter::call(const Node& node, Position position) {
  const std::string& name = node.text;
  if (name.starts_with("get_")) return query(node);
  if (name.starts_with("convert_") || name.starts_with("as_")) return explicit_conversion(node);
  if (name.starts_with("vload") || name.starts_with("vstore")) return vector_access(node);
  if (name.starts_with("shuffle")) return shuffle(node);
  if (name == "select") return select(node);
  if (name == "any" || name == "all") return any_or_all(node);
  if (name == "async_work_group_copy" || name == "wait_group_events") return async_copy(node);
  if (operation_named(name) != nullptr) return lane_function(node);

  const bool is_atomic = name.starts_with("atomic_") || retry_loop_named(name) != nullptr;
  if (is_atomic || name.starts_with("work_group_") || name.starts_with("sub_group_")) {
    require(position != Position::operand && first_writable_ == 0, name + " is unordered with its neighbours");
    return is_atomic ? atomic(node, position) : collective(node);
  }
  if (position != Position::operand || !has_whole_language()) return call_helper(node);
  const size_t outer = std::exchange(first_writable_, std::max<size_t>(code_.objects.size(), 1));
  const DataType& result = call_helper(node);
  first_writable_ = outer;
  return result;
}

const DataType& Emitter::pointer(const Node& node) {
  const DataType& type = value(node);
  require(type.kind == DataType::Kind::pointer, "a pointer is needed");
  return type;
}

const DataType& Emitter::query(const Node& node) {
  const bool is_of_sub_groups = node.text.find("sub_group") != std::string::npos;
  const bool has_dimension = !is_of_sub_groups && !node.text.ends_with("linear_id");
  require_arguments(node, has_dimension ? 1 : 0);
  if (has_dimension) {
    integer(node.children[0]);
  } else {
    emit({Op::push, 0});
  }
  emit({.op = Op::query, .text = node.text});
  return types_.named(is_of_sub_groups ? "uint" : "size_t");
}

const DataType& Emitter::lane_function(const Node& node) {
  const Operation& operation = *operation_named(node.text);
  require_arguments(node, operation.arity);
  const DataType& type = value(node.children[0]);
  for (size_t i = 1; i < operation.arity; ++i) require(&value(node.children[i]) == &type, "the types do not match");
  require(is_gentype(type), node.text + " takes numbers");
  const DataType& result = operation.result == Operation::Result::without_sign
                               ? types_.number(integer_scalar(type.scalar->size, false), type.lanes)
                               : type;
  apply(node.text, type, result);
  return result;
}

const DataType& Emitter::explicit_conversion(const Node& node) {
  require_arguments(node, 1);
  const std::vector<std::string> words = split(node.text, '_');
  const DataType& from = value(node.children[0]);
  const DataType& to = types_.named(words.at(1));
  const bool keeps_bits = words[0] == "as";
  require(is_gentype(from) && is_gentype(to) && from.lanes == to.lanes && (!keeps_bits || from.size == to.size),
          "the types do not match");
  emit({.op = Op::convert,
        .value = 1,
        .scalar = to.scalar,
        .lanes = to.lanes,
        .source = from.scalar,
        .text = keeps_bits ? "as" : node.text.substr(words[0].size() + 1 + words[1].size())});
  return to;
}

const DataType& Emitter::vector_access(const Node& node) {
  const bool stores = node.text.starts_with("vstore");
  require_arguments(node, stores ? 3 : 2);
  const DataType& address = pointer(node.children.back());
  require(is_gentype(*address.element) && address.element->lanes == 1, node.text + " takes a pointer to scalars");
  const DataType& type = types_.named(address.element->spelling + node.text.substr(stores ? 6 : 5));
  const size_t bytes = type.lanes * type.scalar->size;
  integer(node.children[stores ? 1 : 0]);
  emit({Op::offset, bytes});
  require(!stores || (&value(node.children[0]) == &type && !address.is_target_read_only), "the types do not match");
  emit({.op = stores ? Op::store : Op::load,
        .scalar = type.scalar,
        .bytes = bytes,
        .picks = first_lanes(type.lanes)});
  return stores ? types_.named("void") : type;
}

const DataType& Emitter::shuffle(const Node& node) {
  const size_t sources = node.text == "shuffle2" ? 2 : 1;
  require_arguments(node, sources + 1);
  const DataType& type = value(node.children[0]);
  require(sources == 1 || &value(node.children[1]) == &type, "the types do not match");
  const DataType& mask = value(node.children.back());
  const auto has_even_lanes = [](const DataType& each) { return each.is_number() && each.lanes % 2 == 0; };
  require(has_even_lanes(type) && has_even_lanes(mask) && mask.scalar == &integer_scalar(type.scalar->size, false),
          "the types do not match");
  emit({.op = Op::shuffle, .value = sources * type.lanes, .lanes = mask.lanes});
  return types_.number(*type.scalar, mask.lanes);
}

const DataType& Emitter::select(const Node& node) {
  require_arguments(node, 3);
  const DataType& chooser = value(node.children[2]);
  require(is_gentype(chooser) && is_signed(*chooser.scalar), "a selector is signed");
  // A scalar selects by being other than 0, and a vector by its signs.
  if (chooser.lanes == 1) {
    emit(conversion(chooser, types_.named("bool")));
    apply("negate", chooser, chooser);
  }
  const DataType& type = value(node.children[1]);
  require(&type == &value(node.children[0]) && is_gentype(type) && type.lanes == chooser.lanes &&
              type.size == chooser.size,
          "the types do not match");
  apply("choose", type, type);
  return type;
}

const DataType& Emitter::any_or_all(const Node& node) {
  require_arguments(node, 1);
  const DataType& type = value(node.children[0]);
  require(type.is_number() && is_signed(*type.scalar) && type.lanes > 1, node.text + " takes a signed vector");
  const DataType& lane = types_.number(*type.scalar);
  for (size_t i = 1; i < type.lanes; ++i) apply(node.text == "any" ? "|" : "&", lane, lane);
  emit({Op::push, 0});
  apply("<", lane, types_.named("int"));
  return types_.named("int");
}

const DataType& Emitter::async_copy(const Node& node) {
  const std::vector<Node>& args = node.children;
  if (node.text == "wait_group_events") {
    require(args.size() == 2 && args[0].text == "1" && args[1].text == "&" &&
                value(args[1].children[0]).kind == DataType::Kind::event,
            "a wait takes one event");
    emit({.op = Op::wait, .loops = open_loops_});
    return types_.named("void");
  }
  require(args.size() == 4 && args[3].text == "0", "a copy asks for a new event");
  const DataType& to = pointer(args[0]);
  const DataType& from = pointer(args[1]);
  require(std::set{to.target, from.target} == std::set{Space::local, Space::global} && !to.is_target_read_only &&
              to.element == from.element && is_gentype(*to.element),
          "a copy is between local and global memory");
  value_as(args[2], types_.named("size_t"));
  emit({.op = Op::copy, .bytes = to.element->size, .loops = open_loops_});
  return types_.named("event_t");
}

const DataType& Emitter::atomic(const Node& node, Position position) {
  const std::vector<Node>& args = node.children;
  const RetryLoop* const retry = retry_loop_named(node.text);
  const std::vector<std::string> words = split(node.text, '_');
  const bool is_explicit = words.back() == "explicit";
  const std::string word =
      retry != nullptr ? std::string(retry->operation) : words.at(words.size() - (is_explicit ? 2 : 1));
  const bool steps = word == "inc" || word == "dec";
  const size_t operands = steps || word == "load" ? 0 : word == "cmpxchg" ? 2 : 1;
  require_arguments(node, 1 + operands + (is_explicit ? 2 : 0));
  require(!is_explicit || (args[1 + operands].text.starts_with("memory_order_") &&
                           args.back().text.starts_with("memory_scope_")),
          node.text + " needs an order and a scope");

  const DataType& address = pointer(args[0]);
  const bool takes_atomic_type = retry != nullptr ? retry->takes_atomic_type : is_explicit;
  require(takes_atomic_type ? address.element->kind == DataType::Kind::atomic
                            : address.element->spelling == "uint" || address.element->spelling == "int",
          node.text + " does not take " + address.element->spelling);
  require((address.target == Space::local || address.target == Space::global) && !address.is_target_read_only,
          "an atomic is in local or global memory");
  const DataType& type = types_.number(*address.element->scalar);
  for (size_t i = 1; i <= operands; ++i) require(&value(args[i]) == &type, "the types do not match");
  if (steps) emit({Op::push, 1});

  if (word == "load" || word == "store") {
    if (word == "load") load({&type});
    if (word == "store") store({&type});
    return word == "load" ? type : types_.named("void");
  }
  if (word == "xchg" || word == "exchange" || word == "cmpxchg") {
    emit({.op = Op::exchange, .value = operands, .scalar = type.scalar});
    return type;
  }
  const std::string operation = operation_for(word);
  const bool is_bitwise_or_bound = operation != "+" && operation != "-" && operation != "*";
  require(operation_named(operation) != nullptr, "there is no function " + node.text);
  require(!is_signed(*type.scalar) || (is_bitwise_or_bound && retry == nullptr), "a signed sum could overflow");
  require(retry == nullptr || position == Position::statement, "a retry loop has no value");
  const AtomicUse use = position != Position::statement             ? AtomicUse::alone
                        : args.back().text == "memory_scope_device" ? AtomicUse::across_groups
                                                                    : AtomicUse::within_group;
  emit({.op = Op::atomic,
        .value = static_cast<uint64_t>(use),
        .scalar = type.scalar,
        .operation = operation_named(operation)});
  return type;
}

const DataType& Emitter::collective(const Node& node) {
  const std::vector<Node>& args = node.children;
  const bool is_of_work_group = node.text.starts_with("work");
  const std::string function = node.text.substr(node.text.find("group_") + 6);
  const std::string word = function.substr(function.rfind('_') + 1);
  Instruction meeting{.op = is_of_work_group ? Op::work_group : Op::sub_group,
                      .value = args.size(),
                      .operation = operation_named(operation_for(word)),
                      .text = function,
                      .loops = open_loops_};
  // The interpreter takes no order of memory from it.
  if (node.text == "sub_group_barrier") {
    meeting.value = 0;
    require(args.size() == 1 && args[0].text.starts_with("CLK_"), "a barrier takes flags");
    emit(meeting);
    return types_.named("void");
  }
  const bool votes = function == "any" || function == "all";
  const bool has_index = function == "broadcast" || (function == "shuffle" && !is_of_work_group);
  require(votes || has_index || meeting.operation != nullptr, "there is no function " + node.text);
  require(has_index ? args.size() >= 2 : args.size() == 1, node.text + " cannot be called so");
  const DataType& type = scalar(args[0]);
  require(votes ? type.spelling == "int" : is_gentype(type) && (type.size >= 4 || is_floating(*type.scalar)),
          node.text + " does not take " + type.spelling);
  for (size_t i = 1; i < args.size(); ++i) integer(args[i]);
  meeting.scalar = type.scalar;
  emit(meeting);
  return votes ? types_.named("(vote)") : type;
}

}  // namespace clvet::language
