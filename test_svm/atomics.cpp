#include "test_svm/atomics.hpp"

#include <chrono>

namespace clvet::svm {

void until_they_meet(Fixture& fx, const std::string& reason, const std::function<bool(uint32_t)>& attempt) {
  uint32_t patience = 1 << 18;
  for (int tries = 0; tries < 5; ++tries) {
    const auto start = std::chrono::steady_clock::now();
    bool have_met = false;
    fx.scope([&] { have_met = attempt(patience); });
    add_count(fx, "tries", have_met ? "the parties met" : "they did not", 1);
    if (have_met) return;
    if (std::chrono::steady_clock::now() - start < std::chrono::milliseconds(250))
      patience = std::min(8 * patience, uint32_t{1} << 27);
  }
  lack_overlap(fx, reason);
}

}  // namespace clvet::svm
