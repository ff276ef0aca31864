#include "harness/os/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <thread>
#include <vector>

#include "harness/os/backtrace.hpp"

namespace clvet::os {
namespace {

using Clock = std::chrono::steady_clock;

// Where the child finds them. The numbers are above those that a shell gives out, and within a low `ulimit -n`.
constexpr int child_channel = 20;
constexpr int child_journal = 21;
constexpr int child_data = 22;

constexpr size_t output_kept = size_t{8} << 10;
constexpr int poll_milliseconds = 50;

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

/// Out of the way of the child's numbers, however many workers there are.
Descriptor moved_up(int number) {
  const Descriptor low(number);
  return Descriptor(checked(fcntl(low.get(), F_DUPFD_CLOEXEC, child_data + 1), "fcntl"));
}

Descriptor memory_file() {
  Descriptor file = moved_up(checked(memfd_create("clvet", MFD_CLOEXEC), "memfd_create"));
  checked(fcntl(file.get(), F_SETFL, O_APPEND), "fcntl");
  return file;
}

std::vector<std::string> environment_with(const Environment& extra) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!extra.contains(std::string(*entry, std::strcspn(*entry, "=")))) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : extra) entries.push_back(std::string(name).append("=").append(value));
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::optional<std::string> take_line(std::string& pending) {
  const size_t end = pending.find('\n');
  if (end == std::string::npos) return {};
  std::string line = pending.substr(0, end);
  pending.erase(0, end + 1);
  return line;
}

/// Appends what one read gives, and returns its result.
ssize_t read_into(int descriptor, std::string& text) {
  std::array<char, 65536> buffer;
  const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), static_cast<size_t>(count));
  return count;
}

}  // namespace

Child::Child(const std::string& argument, const Environment& extra_environment)
    : journal_(memory_file()), data_(memory_file()) {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  channel_ = Descriptor(ends[0]);
  const Descriptor their_channel = moved_up(ends[1]);
  checked(pipe2(ends.data(), O_CLOEXEC), "pipe2");
  output_pipe_ = Descriptor(ends[0]);
  const Descriptor their_output = moved_up(ends[1]);
  checked(fcntl(output_pipe_.get(), F_SETFL, O_NONBLOCK), "fcntl");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, their_output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, their_output.get(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, their_channel.get(), child_channel);
  posix_spawn_file_actions_adddup2(&actions, journal_.get(), child_journal);
  posix_spawn_file_actions_adddup2(&actions, data_.get(), child_data);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  // The link reaches this very program even if a build has replaced its file since.
  const char* const self = "/proc/self/exe";
  std::vector<std::string> arguments{std::filesystem::read_symlink(self), argument};
  std::vector<std::string> variables = environment_with(extra_environment);
  const int error =
      posix_spawn(&id_, self, &actions, &attributes, pointers_to(arguments).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a worker");
}

Child::Reply Child::exchange(const std::string& line, Seconds limit, const std::function<bool()>& cancelled) {
  const std::string request = line + '\n';
  for (std::string_view unsent = request; !unsent.empty();) {
    const ssize_t sent = ::send(channel_.get(), unsent.data(), unsent.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) break;  // The loop below finds out why.
    if (sent > 0) unsent.remove_prefix(static_cast<size_t>(sent));
  }

  return wait_for_line(limit, cancelled);
}

Child::Reply Child::wait_for_line(Seconds limit, const std::function<bool()>& cancelled) {
  Seconds waited{0};
  for (bool open = true;;) {
    if (std::optional<std::string> reply = take_line(replies_)) return {Reply::Kind::line, std::move(*reply)};
    // A process that the driver forked may keep the channel open, so its end is no sure sign.
    if (is_in(WEXITED)) return stop();
    if (const bool unwanted = cancelled(); unwanted || waited > limit) {
      const Reply::Kind kind = unwanted          ? Reply::Kind::cancelled
                               : is_in(WSTOPPED) ? Reply::Kind::stopped
                                                 : Reply::Kind::timed_out;
      stop();
      return {kind};
    }
    const Clock::time_point start = Clock::now();
    std::array<pollfd, 2> inputs{{{open ? channel_.get() : -1, POLLIN, 0}, {output_pipe_.get(), POLLIN, 0}}};
    poll(inputs.data(), inputs.size(), open ? poll_milliseconds : 1);
    if (inputs[1].revents != 0) read_output();
    if (inputs[0].revents != 0) open = read_replies();
    // A poll that took far too long means that the machine or the job was suspended, and the driver with it.
    waited += std::min<Seconds>(Clock::now() - start, std::chrono::milliseconds(2 * poll_milliseconds));
  }
}

Child::Reply Child::finish(Seconds limit, const std::function<bool()>& cancelled) {
  shutdown(channel_.get(), SHUT_WR);
  return wait_for_line(limit, cancelled);
}

bool Child::read_replies() {
  const ssize_t count = read_into(channel_.get(), replies_);
  return count > 0 || (count < 0 && errno == EINTR);
}

void Child::read_output() {
  if (output_pipe_.get() >= 0 && read_into(output_pipe_.get(), output_) == 0) output_pipe_ = Descriptor();
  if (output_.size() <= 2 * output_kept) return;
  output_dropped_ += output_.size() - 2 * output_kept;
  output_.erase(output_kept, output_.size() - 2 * output_kept);
}

std::string Child::take_output() {
  read_output();
  if (const size_t dropped = std::exchange(output_dropped_, 0); dropped != 0) {
    output_.insert(output_kept, "\n[" + std::to_string(dropped) + " bytes left out]\n");
  }
  return std::exchange(output_, {});
}

std::string Child::read(Record record, size_t limit) const {
  const int file = record == Record::journal ? journal_.get() : data_.get();
  const auto size = static_cast<size_t>(std::max<off_t>(0, lseek(file, 0, SEEK_END)));
  std::string bytes(std::min(size, limit), '\0');
  const ssize_t count = pread(file, bytes.data(), bytes.size(), static_cast<off_t>(size - bytes.size()));
  bytes.resize(static_cast<size_t>(std::max<ssize_t>(0, count)));
  return bytes;
}

void Child::clear_records() {
  checked(ftruncate(journal_.get(), 0), "ftruncate");
  checked(ftruncate(data_.get(), 0), "ftruncate");
}

bool Child::is_in(int state) const {
  siginfo_t info{};
  // The child is left unreaped, so that its id cannot pass to another process before stop() uses it.
  return id_ == 0 || waitid(P_PID, static_cast<id_t>(id_), &info, state | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

Child::Reply Child::stop() {
  if (id_ == 0) return {Reply::Kind::died, "had already ended"};
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  // A process stuck inside a kernel driver cannot be killed. Leave it rather than hang with it.
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(10);
  int status = 0;
  while (waitpid(id_, &status, WNOHANG) == 0 && Clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  id_ = 0;
  if (!WIFSIGNALED(status))
    return {Reply::Kind::died, "exited with status " + std::to_string(WEXITSTATUS(status)), 0, WEXITSTATUS(status)};
  const int number = WTERMSIG(status);
  return {Reply::Kind::died, "was killed by signal " + std::to_string(number) + " (" + strsignal(number) + ')',
          number};
}

Parent::Parent() {
  // A parent that died before this call has closed the channel, and receive() sees that.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A driver that crashes in a thousand cases must not fill the disk with cores; --in-process gives one.
  const rlimit no_cores{0, 0};
  setrlimit(RLIMIT_CORE, &no_cores);
  for (const int descriptor : {child_channel, child_journal, child_data}) {
    checked(fcntl(descriptor, F_SETFD, FD_CLOEXEC), "a worker is started by clvet itself");
  }
  write_backtrace_on_crash(child_journal);
}

std::optional<std::string> Parent::receive() {
  for (;;) {
    if (std::optional<std::string> line = take_line(pending_)) return line;
    const ssize_t count = read_into(child_channel, pending_);
    if (count == 0 || (count < 0 && errno != EINTR)) return {};
  }
}

void Parent::send(const std::string& line) {
  std::fflush(stdout);
  write_all(child_channel, line + '\n');
}

void Parent::append(Record record, std::string_view bytes) {
  write_all(record == Record::journal ? child_journal : child_data, bytes);
}

}  // namespace clvet::os
