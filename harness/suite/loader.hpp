#pragma once

#include "harness/suite/fixture.hpp"

namespace clvet {

/// Skips a case whose call has no object to be dispatched on, such as a NULL context. An ICD loader refuses that
/// call itself, and a driver behind one need not expect it. Any other invalid object has an implementation-defined
/// result.
inline void require_no_loader(const Fixture& fx) {
  const std::string extensions = fx.calls().query_text(
      api::clGetPlatformInfo, Traced(fx.device().platform, "platform"), NAMED(CL_PLATFORM_EXTENSIONS));
  if ((' ' + extensions + ' ').find(" cl_khr_icd ") != std::string::npos)
    Fixture::skip("needs a driver without an ICD loader, which answers this call itself");
}

}  // namespace clvet
