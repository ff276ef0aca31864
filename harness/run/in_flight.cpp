#include "harness/run/in_flight.hpp"

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/os/host.hpp"
#include "harness/result/results_file.hpp"

namespace clvet::internal {
namespace {

constexpr const char* file_name = "started.txt";
constexpr std::string_view loss = "The device was lost.\n";

std::string boot_line(const std::string& id) { return formatted("boot {} {}", os::host_name(), id); }

}  // namespace

InFlightCases::InFlightCases(const std::filesystem::path& folder, bool resumes)
    : path_(folder / file_name), file_(path_) {
  if (!resumes) file_.truncate(0);
  for (const std::string& line : split(read_file(path_, results_size_limit), '\n')) {
    started_.insert(line);
    // A job that a scheduler moved to another machine has another boot id too.
    if (line.starts_with("boot "))
      machine_went_down_ = line.starts_with(boot_line("")) && line != boot_line(os::boot_id());
  }
}

void InFlightCases::record_lost_device() {
  file_.truncate(0);
  file_.append(loss);
  file_.sync();
}

bool InFlightCases::records_lost_device(const std::filesystem::path& folder) {
  return std::filesystem::exists(folder / file_name) && read_file(folder / file_name, results_size_limit) == loss;
}

void InFlightCases::start(const Cases& cases, bool is_alone) {
  // The first line end parts these from a line that was cut short.
  std::string lines = is_alone ? formatted("\n{}\n", boot_line(os::boot_id())) : "\n";
  for (const Case* each : cases) lines += concat(is_alone ? alone_mark : "", each->name, '\n');
  file_.append(lines);
  file_.sync();
}

}  // namespace clvet::internal
