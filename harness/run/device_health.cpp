#include "harness/run/device_health.hpp"

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"

namespace clvet::internal {

void DeviceHealthCheck::observe(const Case& test_case, Status status) {
  std::unique_lock lock(mutex_);
  if (status == Status::pass && test_case.write) {
    witnesses_ = {witnesses_.empty() ? &test_case : witnesses_[0], &test_case};
    trouble_ = 0;
    patience_ = first_patience;
  }
  if (status > Status::skip) trouble_ += status == Status::timeout ? first_patience / 2 : 1;
  if (trouble_ < patience_ || witnesses_.empty() || settings_.in_process) return;
  patience_ *= 2;
  const Cases witnesses = witnesses_;
  lock.unlock();

  Result last;
  for (const Case* witness : witnesses) {
    last = Worker(device_, settings_, cancelled_).run_alone(*witness);
    if (last.status == Status::pass) return;
  }
  throw DeviceLost(formatted("The device is lost: {} passed earlier, and now {}", last.name, last.message));
}

}  // namespace clvet::internal
