#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "harness/os/descriptor.hpp"

namespace clvet::os {

using Environment = std::map<std::string, std::string>;
using Seconds = std::chrono::duration<double>;

/// Files in memory that a child writes and its parent can read even after the child has died.
enum class Record { journal, data };

/// This executable, started again with one argument, in a process group of its own. The child dies with the
/// thread that made it, and the destructor kills the whole group.
class Child {
 public:
  Child(const std::string& argument, const Environment& extra_environment);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { stop(); }

  struct Reply {
    /// `stopped` is for a child that a signal from outside has suspended.
    enum class Kind { line, died, timed_out, stopped, cancelled };
    Kind kind;
    /// The line, or how the child died: "was killed by signal 11 (Segmentation fault)".
    std::string text{};
    /// The signal that it died of, or else its exit status.
    int signal = 0;
    int exit_status = 0;
  };

  /// Sends a line and waits for one. Unless a line comes back, the child is gone afterwards.
  Reply exchange(const std::string& line, Seconds limit, const std::function<bool()>& cancelled);
  /// Lets the child end by itself, and tells how it did.
  Reply finish(Seconds limit, const std::function<bool()>& cancelled);

  /// What the child has printed since the last call. Of a flood, only the start and the end are kept.
  std::string take_output();
  /// The last `limit` bytes of a record.
  std::string read(Record record, size_t limit) const;
  void clear_records();

 private:
  void read_output();
  /// False at the end of the stream.
  bool read_replies();
  Reply wait_for_line(Seconds limit, const std::function<bool()>& cancelled);
  /// `state` is WEXITED or WSTOPPED.
  bool is_in(int state) const;
  Reply stop();

  int id_ = 0;
  Descriptor channel_;
  Descriptor output_pipe_;
  Descriptor journal_;
  Descriptor data_;
  std::string replies_;
  std::string output_;
  size_t output_dropped_ = 0;
};

/// The other side, in the child.
class Parent {
 public:
  Parent();

  /// Nothing once the parent is done.
  std::optional<std::string> receive();
  /// Flushes what a driver has printed first, so that it stays with the case at hand.
  static void send(const std::string& line);
  static void append(Record record, std::string_view bytes);

 private:
  std::string pending_;
};

}  // namespace clvet::os
