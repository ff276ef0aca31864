#pragma once

// The part of OpenCL C that the host can interpret: integer and exact floating-point arithmetic, vectors, structs,
// unions and arrays, every kind of control flow, helpers, pointers, barriers, async copies, atomics and
// collectives.

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace clvet::language {

/// A kernel is outside the subset, is not valid C, or has undefined behaviour.
struct Rejected : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The names of shrunk cases depend on what is accepted and on the order of reductions, so `unsigned_words` is
/// fixed for good. It has no negative or fractional values, no whole vectors or structs, and no generic pointers.
enum class Dialect { unsigned_words, whole };

struct Node {
  enum class Kind {
    program,      // records, declarations and functions, the kernel last
    function,     // parameters, block
    record,       // declarations; the type is struct or union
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
    cast,    // one value, or the parts of a vector
    braces,  // initial values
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

/// A struct type that the printer declares where it is used.
inline constexpr std::string_view record_type = "$record";
inline constexpr std::string_view record_definition = "typedef struct { uchar a; uint b; ushort c; } $record;";

/// A compare-exchange loop, which is written as a call with a pointer and a value. The printer defines it as a
/// macro. Its rounds depend on timing, but its outcome is that of one atomic operation.
struct RetryLoop {
  std::string_view name;
  std::string_view operation;
  /// Whether it works on an `atomic_uint`, and not on a `uint`.
  bool takes_atomic_type;
  std::string_view definition;
};
const std::vector<RetryLoop>& retry_loops();

/// The pattern with each `@` replaced by the next value. A braced list is evaluated from left to right, so random
/// choices in it are the same with every C++ compiler.
std::string filled(std::string_view pattern, std::initializer_list<std::string> values);

/// Throws Rejected.
Node parse(std::string_view source);
/// `attribute` goes before the kernel.
std::string print(const Node& program, const std::string& attribute = "");

}  // namespace clvet::language
