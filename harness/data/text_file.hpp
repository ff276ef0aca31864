#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace clvet::internal {

/// Throws UsageError if the file cannot be read or is larger than `limit` bytes.
std::string read_file(const std::filesystem::path& path, size_t limit);
/// The same a line at a time. Only the last can lack its line feed, and is then not whole.
void stream_lines(const std::filesystem::path& path, size_t limit,
                  const std::function<void(std::string_view line, bool is_whole)>& take);
/// The lines of a file that people edit: UTF-8, with or without a byte order mark, with any kind of line end.
std::vector<std::string> read_lines(const std::filesystem::path& path, size_t limit);
/// Gives each such line, trimmed, with its number. A std::invalid_argument becomes a UsageError that names the
/// line.
void for_each_line(const std::filesystem::path& path, size_t limit,
                   const std::function<void(const std::string&, size_t)>& take);
/// The text with the line ends of such a file, and with its byte order mark if it has one.
std::string saved_like(const std::filesystem::path& path, size_t limit, std::string_view text);
/// Makes the folder. Throws UsageError, which says that `what` cannot be written there.
void require_writable(const std::filesystem::path& folder, std::string_view what);
/// Replaces the file in one step, so that a failure leaves the old one whole. Throws std::system_error.
void write_file(const std::filesystem::path& path, std::string_view contents);
using Append = std::function<void(std::string_view)>;
/// The same for contents that are too large to hold, which `produce` appends part by part.
void write_parts(const std::filesystem::path& path, const std::function<void(const Append&)>& produce);

}  // namespace clvet::internal
