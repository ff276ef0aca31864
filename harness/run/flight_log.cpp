#include "harness/run/flight_log.hpp"

#include "harness/data/text.hpp"
#include "harness/report/results_file.hpp"
#include "harness/report/text_file.hpp"

namespace clvet {

FlightLog::FlightLog(const std::filesystem::path& folder, bool resumes)
    : path_(folder / "started.txt"), file_(path_) {
  if (!resumes) file_.truncate(0);
  for (const std::string& line : split(read_file(path_, results_size_limit), '\n')) started_.insert(line);
}

void FlightLog::start(const Cases& cases, bool is_alone) {
  // The first line end parts these from a line that was cut short.
  std::string lines = "\n";
  for (const Case* each : cases) lines += concat(is_alone ? alone_mark : "", each->name, '\n');
  file_.append(lines);
  file_.sync();
}

}  // namespace clvet
