#pragma once

// What a record of a run says about the machine.

#include <filesystem>
#include <string>
#include <vector>

namespace clvet::os {

std::string host_name();
/// "Debian GNU/Linux 12 (bookworm), Linux 6.1.0 x86_64".
std::string operating_system();
/// "2026-01-31T12:00:00Z".
std::string date_now();
/// Changes whenever the machine starts.
std::string boot_id();

/// The file of a library that is loaded, without links. Empty if it is not loaded.
std::filesystem::path loaded_file(const char* library);
/// A library that is loaded, and then the other loaded ones that seem to be parts of it: those with a like name,
/// and those beside it unless that is the system's own folder.
std::vector<std::filesystem::path> loaded_parts_of(const std::string& library);

}  // namespace clvet::os
