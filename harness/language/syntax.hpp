#pragma once

// The part of OpenCL C that the host can interpret: integer and exact floating-point arithmetic, every kind of
// control flow, helpers, pointers, barriers and async copies.

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace clvet::language {

/// A kernel is outside the subset, is not valid C, or has undefined behaviour.
struct Rejected : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Node {
  enum class Kind {
    program,      // functions, the kernel last
    function,     // parameters, block
    parameters,   // declarations
    declaration,  // initial values
    block,        // statements
    if_else,      // condition, block, optional block
    for_loop,     // declaration, condition, assignment, block
    while_loop,   // condition, block
    do_loop,      // condition, block
    selection,    // value, block: a switch
    label,        // the text is a name, "default" or a case's number
    go_to,        // the text is a label
    jump,         // optional value; the text is break, continue or return
    barrier,      // the text is its flags
    assignment,   // target, value
    call,         // arguments
    number,
    name,
    index,   // array or pointer, index
    member,  // struct or vector
    unary,
    binary,
    choice,  // condition, two values
    cast,
  };

  Kind kind;
  /// A name, an operator or a literal.
  std::string text{};
  std::vector<Node> children{};
  /// Of a declaration, a function or a cast, as it is spelled.
  std::string type{};
  /// Of an array.
  size_t length = 0;

  bool is_expression() const { return kind >= Kind::call; }
};

/// The one struct type, which the printer declares where it is used.
inline constexpr std::string_view record_type = "$record";
inline constexpr std::string_view record_definition = "typedef struct { uchar a; uint b; ushort c; } $record;";

/// Throws Rejected.
Node parse(std::string_view source);
/// `attribute` goes before the kernel.
std::string print(const Node& program, const std::string& attribute = "");

}  // namespace clvet::language
