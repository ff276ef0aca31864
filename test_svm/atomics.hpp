#pragma once

// What the tests of atomics between the host and a running kernel share.

#include "test_svm/host_function.hpp"

namespace clvet::svm {

inline TestInfo host_atomics_test(const std::string& name, const std::string& summary, Features needs = {}) {
  needs.insert({svm_atomics, Feature::all_devices_scope});
  return svm_test(name, summary, {"svm.host-atomics"}, needs);
}

inline Axis<Sharing> atomic_sharings() {
  return sharings({Sharing::atomics}) * (once() + unoptimised()) + sharings({Sharing::system}) * default_tier();
}

inline Svm zeroed_words(Fixture& fx, Sharing sharing, size_t count) {
  Svm words = allocate_svm(fx, sharing, type_named("uint"), count);
  store_svm(fx, words, fx.staged(Words(count)));
  return words;
}

/// Calls `attempt` until it says that its parties met, and otherwise the case lacks evidence. Its argument is how
/// often in all a work-item may poll in vain. That starts low, since a poll may cross a bus, and grows while tries
/// are short.
void until_they_meet(Fixture& fx, const std::string& reason, const std::function<bool(uint32_t patience)>& attempt);

}  // namespace clvet::svm
