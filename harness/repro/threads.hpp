#pragma once

// Turns the interleaved statements of a case's host threads into C functions that run at once.

#include <string>

namespace clvet::internal {

/// How often a reproducer with threads runs its test, since a race need not show the first time.
inline constexpr int tries_with_threads = 10;

bool has_threads(const std::string& statements);

struct ThreadedSource {
  /// For file scope: a function for each thread, and the variables that those share. Empty without threads.
  std::string functions;
  /// The main thread's statements, indented.
  std::string body;
};

ThreadedSource with_thread_functions(const std::string& statements);

}  // namespace clvet::internal
