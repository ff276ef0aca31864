#include "harness/offline/compiler.hpp"

#include "harness/cl/errors.hpp"
#include "harness/data/format.hpp"
#include "harness/data/hash.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/regex.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/offline/clang.hpp"
#include "harness/offline/module.hpp"
#include "harness/os/program.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

constexpr size_t file_size_limit = size_t{256} << 20;
constexpr std::string_view cannot_translate = "the offline compiler cannot translate it";
constexpr std::string_view invalid_module = "the offline compiler made an invalid module";

Command operator+(Command first, const Command& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Command words_of(const std::string& options) {
  std::istringstream text(options);
  Command words;
  for (std::string word; text >> std::quoted(word);) words.push_back(word);
  return words;
}

/// Without ids and line numbers, so that cases which are skipped for one reason are counted together.
std::string complaint_in(const std::string& log) {
  static const Regex error(R"((?:error: (?:line \d+: )?|Assertion )([^\n]+))");
  static const Regex ids(R"( ?'?\d+\[%[^]]*\]'?)");
  const std::vector<std::string> parts = error.groups_in(log);
  const std::string line = parts.empty() ? trimmed(log).substr(0, trimmed(log).find('\n')) : parts[1];
  return printable_line(abridged(ids.without_matches(line), 200));
}

void run_tool(const Command& command, const os::ScratchFolder& scratch, std::string_view meaning_of_failure) {
  const std::optional<std::string> failure = os::run_program(command, scratch / "log");
  if (!failure) return;
  const std::string log = read_file(scratch / "log", file_size_limit);
  if (log.find("No space left on device") != std::string::npos)
    throw std::runtime_error("the host's disk is full, so the offline compiler cannot work");
  const std::string complaint = complaint_in(log);
  throw Unsupported(formatted("{}: {} {}{}{}", meaning_of_failure, fs::path(command[0]).filename().string(),
                              *failure, complaint.empty() ? "" : ": ", complaint));
}

fs::path with_extension(const fs::path& stem, std::string_view extension) {
  return fs::path(stem).replace_extension(extension);
}

/// Several workers may store one file at once, and none may read half of it.
void store(const os::ScratchFolder& scratch, const fs::path& file, const std::string& contents) {
  write_file(scratch / "next", contents);
  fs::rename(scratch / "next", file);
}

}  // namespace

OfflineCompiler::Output OfflineCompiler::compile(const std::string& source, const std::string& options,
                                                 const Journal& journal) {
  Job job{source, options, target_.device_info(name_of(settings_.route))};
  job.stem = tools_.cache / stable_hash(concat(job.device_info, options, '\n', source));
  if (latest_.file == output_file(job)) return latest_;

  if (settings_.cache_mode == CacheMode::dump_cl_files) {
    const os::ScratchFolder scratch(tools_.cache);
    store(scratch, with_extension(job.stem, "cl"), source);
    store(scratch, with_extension(job.stem, "options"), options + '\n');
    store(scratch, with_extension(job.stem, "device"), job.device_info);
    throw Unsupported("--compilation-cache-mode dump-cl-files only writes the source");
  }
  journal.write(std::string(offline_start_marker));
  const auto mark_the_end = [&] { journal.write("// It has ended."); };
  try {
    if (!is_cached(job)) compile_into_cache(job);
    latest_ = checked_output(job);
  } catch (...) {
    mark_the_end();
    throw;
  }
  mark_the_end();
  return latest_;
}

fs::path OfflineCompiler::output_file(const Job& job) const {
  return with_extension(job.stem, settings_.route == Route::spir_v ? "spv" : "bin");
}

std::string OfflineCompiler::receipt_for(const Job& job, const std::string& bytes) const {
  const std::string recipe = join(clang_arguments(target_) + llvm_spirv_arguments(target_), " ") +
                             clang_options(job.options) + clang_prelude(target_, job.source);
  return formatted("{}{} {}\n", tools_.fingerprint(), stable_hash(recipe), stable_hash(bytes));
}

bool OfflineCompiler::is_cached(const Job& job) const {
  const bool exists = fs::is_regular_file(output_file(job));
  if (settings_.cache_mode == CacheMode::force_read) {
    if (!exists) throw Unsupported("the cache has nothing for it, and --compilation-cache-mode is force-read");
    return true;
  }
  const fs::path receipt = with_extension(job.stem, "receipt");
  return settings_.cache_mode != CacheMode::overwrite && exists && fs::is_regular_file(receipt) &&
         read_file(receipt, file_size_limit) == receipt_for(job, read_file(output_file(job), file_size_limit));
}

void OfflineCompiler::compile_into_cache(const Job& job) const {
  const os::ScratchFolder scratch(tools_.cache);
  const std::string source = scratch / "kernel.cl";
  const std::string output = scratch / output_file(job).filename();
  if (tools_.program.empty()) {
    const std::string bitcode = scratch / "kernel.bc";
    write_file(source, clang_prelude(target_, job.source) + job.source);
    run_tool(Command{tools_.clang, source, "-o", bitcode} + clang_arguments(target_) +
                 words_of(clang_options(job.options)),
             scratch, cannot_translate);
    run_tool(Command{tools_.llvm_spirv, bitcode, "-o", output} + llvm_spirv_arguments(target_), scratch,
             cannot_translate);
  } else {
    const std::string device_info = scratch / "device.txt";
    write_file(source, job.source);
    write_file(device_info, job.device_info);
    run_tool(Command{tools_.program, concat("--mode=", name_of(settings_.route)), "--source=" + source,
                     "--output=" + output, "--cl-device-info=" + device_info} +
                 words_of(job.options.empty() ? "" : "-- " + job.options),
             scratch, cannot_translate);
  }
  if (!fs::is_regular_file(output) || fs::is_empty(output))
    throw Unsupported(formatted("{}: it wrote no output", cannot_translate));
  std::string bytes = read_file(output, file_size_limit);
  if (tools_.program.empty()) raise_to_listed_version(bytes, target_);
  store(scratch, output_file(job), bytes);
  store(scratch, with_extension(job.stem, "receipt"), receipt_for(job, bytes));
}

OfflineCompiler::Output OfflineCompiler::checked_output(const Job& job) const {
  Output output{read_file(output_file(job), file_size_limit), output_file(job)};
  if (settings_.route != Route::spir_v) return output;
  if (const std::string objection = objection_to(output.bytes, target_); !objection.empty())
    throw Unsupported(formatted("{}: {}", invalid_module, printable_line(objection)));
  // The cache may be read-only.
  if (!tools_.validator.empty())
    run_tool({tools_.validator, output.file}, os::ScratchFolder(fs::temp_directory_path()), invalid_module);
  return output;
}

}  // namespace clvet::internal
