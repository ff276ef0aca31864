#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace clvet {

/// The calls and comparisons of one case, each as a C statement. A call is written before it is made, so
/// after a crash the last line names it.
class Journal {
 public:
  using Sink = std::function<void(std::string_view bytes)>;

  /// Without a data sink, the bytes that statements refer to are not kept.
  explicit Journal(Sink statements, Sink data = {}) : statements_(std::move(statements)), data_(std::move(data)) {}

  /// A journal for another thread. Its names go on from this one's, so that it can refer to those.
  Journal branch(Sink statements, Sink data) const {
    Journal other(std::move(statements), std::move(data));
    other.names_used_ = names_used_;
    return other;
  }

  void write(const std::string& statement) const { statements_(statement + '\n'); }

  /// C functions that later statements call. A reproducer has each once, at file scope.
  void define(const std::string& definitions) {
    if (!definitions.empty() && defined_.insert(definitions).second)
      write(std::string(definitions_start) + definitions + '\n' + std::string(definitions_end));
  }
  static constexpr std::string_view definitions_start = "// Definitions:\n";
  static constexpr std::string_view definitions_end = "// End of definitions.";

  /// An expression for a block of `size` bytes that starts with `contents` and goes on with poison.
  std::string block(const std::string& size, std::span<const uint8_t> contents) const {
    if (contents.empty()) return "poison(" + size + ')';
    if (data_) data_({reinterpret_cast<const char*>(contents.data()), contents.size()});
    return "load(" + std::to_string(contents.size()) + ", " + size + ')';
  }

  /// A variable name not used before: "memory1", "memory2".
  std::string new_name(std::string_view stem) {
    return std::string(stem) + std::to_string(++names_used_[std::string(stem)]);
  }

 private:
  Sink statements_;
  Sink data_;
  std::map<std::string, int> names_used_;
  std::set<std::string> defined_;
};

}  // namespace clvet
