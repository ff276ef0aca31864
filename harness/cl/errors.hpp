#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "harness/cl/api.hpp"

namespace clvet {

/// "CL_INVALID_VALUE", or the number where the code has no name.
std::string error_name(cl_int code);

/// A call that had to succeed did not.
class CallError : public std::runtime_error {
 public:
  CallError(std::string_view call, cl_int code);
  cl_int code() const { return code_; }
  const std::string& call() const { return call_; }

 private:
  std::string call_;
  cl_int code_;
};

/// The device lacks a feature, a version or the room for what was asked. The text says which.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void check(std::string_view call, cl_int code);

}  // namespace clvet
