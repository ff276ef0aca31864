#include "harness/run/outcome.hpp"

#include "harness/cl/program.hpp"
#include "harness/data/text.hpp"
#include "harness/suite/fixture.hpp"

namespace clvet::internal {

Outcome outcome_of_current_exception() {
  try {
    throw;
  } catch (const Mismatch& mismatch) {
    return {{.status = Status::fail, .message = mismatch.what(), .details = mismatch.details},
            mismatch.wrote_out_of_bounds};
  } catch (const Unsupported& unsupported) {
    return {{.status = Status::skip, .message = unsupported.what()}};
  } catch (const CallError& error) {
    const auto* const build = dynamic_cast<const BuildError*>(&error);
    return {{.status = error.code() == CL_OUT_OF_HOST_MEMORY ? Status::error : Status::fail,
             .message = error.what(),
             .details = build == nullptr ? "" : abridged(trimmed(build->log()), 4000)},
            error.code() != CL_BUILD_PROGRAM_FAILURE};
  } catch (const std::bad_alloc&) {
    return {{.status = Status::error, .message = "the host is out of memory"}, true};
  } catch (const std::exception& error) {
    return {{.status = Status::error, .message = error.what()}, true};
  } catch (...) {
    return {{.status = Status::crash, .message = "the driver threw an exception"}, true};
  }
}

}  // namespace clvet::internal
