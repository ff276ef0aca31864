#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "harness/data/format.hpp"

namespace clvet::internal {

/// FNV-1a, as 16 hexadecimal digits. Stored results hold these, and std::hash differs between libraries.
inline std::string stable_hash(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return formatted("{:016x}", hash);
}

}  // namespace clvet::internal
