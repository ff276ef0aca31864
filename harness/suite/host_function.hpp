#pragma once

// Host code that takes part in a case, such as a callback. It is written once, in what C and C++ have in common, so
// that a reproducer runs the very same code.

#include <string_view>

#include "harness/suite/workbench.hpp"

namespace clvet {

template <class Function>
struct HostFunction {
  Function* compiled;
  const char* name;
  const char* source;
};

/// Defines the function `name` from its parameter list and body, and the HostFunction `name_in_c`.
#define CLVET_HOST_FUNCTION(Result, name, ...)                                               \
  inline Result name __VA_ARGS__ inline constexpr HostFunction<decltype(name)> name##_in_c { \
    name, #name, "static " #Result " " #name #__VA_ARGS__                                    \
  }

/// Defines `struct name` from its body, and its source `name_in_c` for define_in_reproducer().
#define CLVET_HOST_STRUCT(name, ...) \
  struct name __VA_ARGS__;           \
  inline constexpr const char* name##_in_c = "struct " #name " " #__VA_ARGS__ ";"

/// Gives a reproducer the definition, laid out in lines.
void define_in_reproducer(Journal& journal, std::string_view source);

/// The name of the function in a reproducer, which from now on has it.
template <class Function>
Traced<Function*> traced(const Workbench& bench, const HostFunction<Function>& function) {
  define_in_reproducer(bench.calls().journal(), function.source);
  return {function.compiled, function.name};
}

}  // namespace clvet
