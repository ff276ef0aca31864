#include "harness/run/device_health.hpp"

#include "harness/data/format.hpp"
#include "harness/run/trivial_kernel.hpp"

namespace clvet::internal {

std::optional<Result> trouble_with_trivial_kernel(const FoundDevice& device, RunSettings settings,
                                                  const std::function<bool()>& cancelled) {
  if (!device.identity.offers("compiler")) return {};
  settings.timeout = std::max(settings.timeout, os::Seconds(20));
  settings.in_process = false;
  settings.dump.clear();
  // A route that is broken throughout is the driver's fault, and no sign of a lost device.
  settings.compilation = {};
  Result result = Worker(device, settings, cancelled).run_alone(trivial_kernel());
  if (result.status <= Status::skip ||
      (result.diagnosis->cause.phase == Phase::compare && result.status != Status::error))
    return {};
  const std::string said = trimmed(abridged(result.diagnosis->details + '\n' + result.output, 400));
  if (!said.empty()) result.message += formatted(" ({})", said);
  return result;
}

bool DeviceHealthCheck::calls_for_check(const Case& test_case, const Result& result, bool is_unknown) {
  const std::scoped_lock lock(mutex_);
  if (result.status == Status::pass && test_case.write) {
    last_pass_ = result.name;
    trouble_ = 0;
    patience_ = first_patience;
  }
  if (result.status <= Status::skip || settings_.in_process) return false;
  trouble_ += result.status == Status::timeout ? first_patience / 2 : 1;
  if (trouble_ >= patience_) {
    patience_ *= 2;
    return true;
  }
  // A wrong value or code shows that the driver is at work.
  const bool did_not_run = result.diagnosis->cause.symptom >= Symptom::refused_call &&
                           result.diagnosis->cause.severity != Severity::invalid_use;
  return did_not_run && is_unknown && !checked_causes_.contains(result.diagnosis->cause.id);
}

std::optional<DeviceHealthCheck::Loss> DeviceHealthCheck::observe(const Case& test_case, const Result& result,
                                                                  bool is_unknown) {
  if (!calls_for_check(test_case, result, is_unknown)) return {};
  std::optional<Result> trouble;
  try {
    trouble = trouble_with_trivial_kernel(device_, settings_, cancelled_);
  } catch (const DeviceLost& loss) {
    return Loss{loss.what(), true};
  }
  const std::scoped_lock lock(mutex_);
  if (!trouble) {
    checked_causes_.insert(result.diagnosis->cause.id);
    return {};
  }
  if (last_pass_.empty()) {
    return Loss{
        "No rule can be blamed, since even a trivial kernel fails. The driver, the disk under its cache or "
        "the machine does not work: " +
            trouble->message,
        false};
  }
  // No kernel that ran can have broken the compiler of a new process.
  return Loss{formatted("The device is lost: {} passed earlier, and now even a trivial kernel fails: {}",
                        last_pass_, trouble->message),
              trouble->diagnosis->cause.phase != Phase::build};
}

}  // namespace clvet::internal
