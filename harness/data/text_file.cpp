#include "harness/data/text_file.hpp"

#include <array>
#include <fstream>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/system.hpp"

namespace clvet::internal {
namespace {

constexpr std::string_view byte_order_mark = "\uFEFF";

void read_blocks(const std::filesystem::path& path, size_t limit,
                 const std::function<void(std::string_view)>& take) {
  const auto refuse_if_over = [&](uintmax_t bytes) {
    if (bytes > limit) throw UsageError(formatted("{} is over the limit of {} MiB", path.string(), limit >> 20));
  };
  if (std::error_code unknown; std::filesystem::is_regular_file(path, unknown))
    refuse_if_over(std::filesystem::file_size(path));
  std::ifstream in(path, std::ios::binary);
  size_t size = 0;
  for (std::array<char, 65536> block; in.read(block.data(), block.size()).gcount() > 0;) {
    refuse_if_over(size += static_cast<size_t>(in.gcount()));
    take({block.data(), static_cast<size_t>(in.gcount())});
  }
  if (!in.eof())
    throw UsageError(formatted("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
}

}  // namespace

std::string read_file(const std::filesystem::path& path, size_t limit) {
  std::string contents;
  read_blocks(path, limit, [&](std::string_view block) { contents += block; });
  return contents;
}

void stream_lines(const std::filesystem::path& path, size_t limit,
                  const std::function<void(std::string_view, bool)>& take) {
  std::string line;
  read_blocks(path, limit, [&](std::string_view block) {
    for (size_t end = block.find('\n'); end != std::string_view::npos; end = block.find('\n')) {
      take(line += block.substr(0, end), true);
      line.clear();
      block.remove_prefix(end + 1);
    }
    line += block;
  });
  if (!line.empty()) take(line, false);
}

std::vector<std::string> read_lines(const std::filesystem::path& path, size_t limit) {
  const std::string contents = read_file(path, limit);
  if (contents.find('\0') != std::string::npos) {
    throw UsageError(formatted("{} has NUL bytes, as UTF-16 does. Save it as UTF-8.", path.string()));
  }
  std::string text;
  for (size_t i = contents.starts_with(byte_order_mark) ? byte_order_mark.size() : 0; i < contents.size(); ++i) {
    if (contents[i] != '\r' || contents[i + 1] != '\n') text += contents[i] == '\r' ? '\n' : contents[i];
  }
  return split(text, '\n');
}

void for_each_line(const std::filesystem::path& path, size_t limit,
                   const std::function<void(const std::string&, size_t)>& take) {
  size_t number = 0;
  for (const std::string& line : read_lines(path, limit)) {
    try {
      ++number;
      if (line.starts_with(byte_order_mark))
        throw std::invalid_argument(
            "the line starts with a byte order mark, as when two files are joined. Remove that invisible "
            "character");
      take(trimmed(line), number);
    } catch (const std::invalid_argument& error) {
      throw UsageError(formatted("{}:{}: {}", path.string(), number, error.what()));
    }
  }
}

std::string saved_like(const std::filesystem::path& path, size_t limit, std::string_view text) {
  const std::string model = read_file(path, limit);
  const size_t first_end = model.find_first_of("\r\n");
  const std::string line_end = first_end == std::string::npos || model[first_end] == '\n' ? "\n"
                               : model[first_end + 1] == '\n'                             ? "\r\n"
                                                                                          : "\r";
  std::string saved(model.starts_with(byte_order_mark) ? byte_order_mark : "");
  for (const std::string& line : split(text, '\n')) saved += line + line_end;
  return saved;
}

void require_writable(const std::filesystem::path& folder, std::string_view what) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error) error = os::write_access(folder);
  if (error) throw UsageError(formatted("cannot write {} to {}: {}", what, folder.string(), error.message()));
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  write_parts(path, [&](const Append& append) { append(contents); });
}

void write_parts(const std::filesystem::path& path, const std::function<void(const Append&)>& produce) {
  const auto append_to = [&](os::File& file) { produce([&](std::string_view part) { file.append(part); }); };
  const bool is_special = std::filesystem::exists(path) && !std::filesystem::is_regular_file(path);
  if (is_special) {
    os::File special(path);
    return append_to(special);
  }
  const std::filesystem::path target = std::filesystem::weakly_canonical(path);
  const std::filesystem::path draft = target.string() + ".clvet-draft";
  os::File file(draft);
  try {
    file.truncate(0);
    append_to(file);
    std::filesystem::rename(draft, target);
  } catch (const std::system_error&) {
    std::filesystem::remove(draft);
    throw;
  }
}

}  // namespace clvet::internal
