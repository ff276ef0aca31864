#pragma once

#include <stdexcept>

namespace clvet {

/// The run cannot start. The text is for the user, and the exit code is 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace clvet
