#include "harness/run/outcome.hpp"

#include "harness/cl/program.hpp"
#include "harness/data/regex.hpp"
#include "harness/data/text.hpp"
#include "harness/result/describe.hpp"
#include "harness/run/signature.hpp"
#include "harness/suite/fixture.hpp"

namespace clvet::internal {
namespace {

Result trouble_from(const Mismatch& mismatch) {
  Result trouble{
      .status = Status::fail, .message = mismatch.what(), .diagnosis = Diagnosis{.details = mismatch.details}};
  Cause& cause = trouble.diagnosis.edit().cause;
  if (mismatch.kind == Mismatch::Kind::code) {
    cause = {mismatch.had_to_succeed ? Symptom::refused_call : Symptom::wrong_code, Phase::call, mismatch.call,
             error_name(mismatch.code)};
    if (mismatch.code == CL_OUT_OF_HOST_MEMORY && mismatch.had_to_succeed) trouble.status = Status::error;
    return trouble;
  }
  cause.symptom = mismatch.wrote_out_of_bounds            ? Symptom::out_of_bounds
                  : mismatch.kind == Mismatch::Kind::data ? Symptom::wrong_data
                                                          : Symptom::wrong_answer;
  static const Regex numbers(R"(\b(0x[0-9a-f]+|\d+)\b)");
  cause.subject = numbers.with_matches_as(mismatch.subject, "N");
  return trouble;
}

Result trouble_from(const CallError& error) {
  Result trouble{
      .status = error.code() == CL_OUT_OF_HOST_MEMORY ? Status::error : Status::fail,
      .message = error.what(),
      .diagnosis = Diagnosis{{Symptom::refused_call, Phase::call, error.call(), error_name(error.code())}}};
  if (const auto* const build = dynamic_cast<const BuildError*>(&error)) {
    Diagnosis& diagnosis = trouble.diagnosis.edit();
    diagnosis.details = abridged(trimmed(without_remarks(build->log())), 4000);
    diagnosis.cause.symptom = Symptom::refused_build;
    diagnosis.cause.signature = signature_of_build_log(build->log());
  }
  return trouble;
}

Outcome own_error(const std::string& message) {
  return {{.status = Status::error, .message = message, .diagnosis = Diagnosis{{Symptom::host}}}, true};
}

}  // namespace

Result warning_from(const Mismatch& mismatch) {
  Result warning = trouble_from(mismatch);
  warning.status = Status::warn;
  return warning;
}

Outcome outcome_of_current_exception() {
  try {
    throw;
  } catch (const Mismatch& mismatch) {
    return {trouble_from(mismatch), mismatch.wrote_out_of_bounds};
  } catch (const Unsupported& unsupported) {
    return {{.status = Status::skip, .message = unsupported.what()}};
  } catch (const CallError& error) {
    const std::set<cl_int> refusals{CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE};
    return {trouble_from(error), !refusals.contains(error.code())};
  } catch (const std::bad_alloc&) {
    return own_error("the host is out of memory");
  } catch (const std::exception& error) {
    return own_error(error.what());
  } catch (...) {
    return {{.status = Status::crash,
             .message = "the driver threw an exception",
             .diagnosis = Diagnosis{{Symptom::crash, Phase::call}}},
            true};
  }
}

}  // namespace clvet::internal
