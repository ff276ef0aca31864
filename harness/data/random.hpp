#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

namespace clvet {

/// SplitMix64 with its own distributions, because the standard's differ from one library to the next.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}
  /// An independent stream for each name under one seed.
  Random(uint64_t seed, std::string_view name) : state_(seed) {
    for (const char c : name) state_ = bits() ^ static_cast<unsigned char>(c);
  }

  uint64_t bits() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }
  uint32_t word() { return static_cast<uint32_t>(bits()); }
  size_t below(size_t bound) { return bits() % bound; }
  /// Both ends are included.
  size_t between(size_t low, size_t high) { return low + below(high - low + 1); }
  bool percent(size_t chance) { return below(100) < chance; }

  template <class T>
  const T& pick(const std::vector<T>& items) {
    return items[below(items.size())];
  }
  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  std::vector<uint32_t> words(size_t count) {
    std::vector<uint32_t> values(count);
    for (uint32_t& value : values) value = word();
    return values;
  }

  std::vector<uint32_t> permutation(size_t count) {
    std::vector<uint32_t> order(count);
    for (size_t i = 0; i < count; ++i) {
      order[i] = static_cast<uint32_t>(i);
      std::swap(order[i], order[below(i + 1)]);
    }
    return order;
  }

 private:
  uint64_t state_;
};

}  // namespace clvet
