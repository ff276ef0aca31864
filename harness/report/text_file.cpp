#include "harness/report/text_file.hpp"

#include <array>
#include <fstream>

#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/system.hpp"

namespace clvet {

std::string read_file(const std::filesystem::path& path, size_t limit) {
  std::ifstream in(path, std::ios::binary);
  std::string contents;
  for (std::array<char, 65536> block; in.read(block.data(), block.size()).gcount() > 0;) {
    contents.append(block.data(), static_cast<size_t>(in.gcount()));
    if (contents.size() > limit)
      throw UsageError(concat(path.string(), " is over the limit of ", limit >> 20, " MiB"));
  }
  if (!in.eof())
    throw UsageError(concat("cannot read ", path.string(), ": ", std::generic_category().message(errno)));
  return contents;
}

std::vector<std::string> read_lines(const std::filesystem::path& path, size_t limit) {
  const std::string contents = read_file(path, limit);
  if (contents.find('\0') != std::string::npos) {
    throw UsageError(concat(path.string(), " has NUL bytes, as UTF-16 does. Save it as UTF-8."));
  }
  constexpr std::string_view byte_order_mark = "\uFEFF";
  std::string text;
  for (size_t i = contents.starts_with(byte_order_mark) ? byte_order_mark.size() : 0; i < contents.size(); ++i) {
    if (contents[i] != '\r' || contents[i + 1] != '\n') text += contents[i] == '\r' ? '\n' : contents[i];
  }
  return split(text, '\n');
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  const bool is_special = std::filesystem::exists(path) && !std::filesystem::is_regular_file(path);
  if (is_special) return os::File(path).append(contents);
  const std::filesystem::path target = std::filesystem::weakly_canonical(path);
  const std::filesystem::path draft = target.string() + ".new";
  os::File file(draft);
  try {
    file.truncate(0);
    file.append(contents);
    std::filesystem::rename(draft, target);
  } catch (const std::system_error&) {
    std::filesystem::remove(draft);
    throw;
  }
}

}  // namespace clvet
