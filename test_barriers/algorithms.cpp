// The algorithms that people write with barriers, against plain host versions of them.

#include <algorithm>
#include <bit>
#include <numeric>

#include "harness/clvet.hpp"

namespace clvet::barriers {
namespace {

/// Each work-group turns one block of `in` into one block of `out`. Its size is a power of two, and square in 2-D.
struct Algorithm {
  size_t dimensions;
  /// Has `item`, `items`, `side`, and `in`, `out`, `tile` and `other`, each of `items` words.
  const char* body;
  Words (*reference)(Words block, size_t side);
};

constexpr Algorithm reduction{1, R"(
    tile[item] = in[item];
    for (uint half_size = items / 2; half_size > 0; half_size /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (item < half_size) tile[item] += tile[item + half_size];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = tile[0];)",
                              [](Words block, size_t) {
                                std::fill(block.begin(), block.end(),
                                          std::accumulate(block.begin(), block.end(), 0U));
                                return block;
                              }};

constexpr Algorithm inclusive_scan{1, R"(
    tile[item] = in[item];
    for (uint step = 1; step < items; step *= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      const uint earlier = item >= step ? tile[item - step] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      tile[item] += earlier;
    }
    out[item] = tile[item];)",
                                   [](Words block, size_t) {
                                     std::partial_sum(block.begin(), block.end(), block.begin());
                                     return block;
                                   }};

constexpr Algorithm tree_scan{1, R"(
    tile[item] = in[item];
    for (uint step = 1; step < items; step *= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if ((item + 1) % (2 * step) == 0) tile[item] += tile[item - step];
    }
    if (item == items - 1) tile[item] = 0;
    for (uint step = items / 2; step > 0; step /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if ((item + 1) % (2 * step) == 0) {
        const uint left = tile[item - step];
        tile[item - step] = tile[item];
        tile[item] += left;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = tile[item];)",
                              [](Words block, size_t) {
                                uint32_t sum = 0;
                                for (uint32_t& word : block) sum += std::exchange(word, sum);
                                return block;
                              }};

constexpr Algorithm bitonic_sort{1, R"(
    tile[item] = in[item];
    for (uint length = 2; length <= items; length *= 2) {
      for (uint step = length / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint partner = item ^ step;
        if (partner > item && (tile[item] > tile[partner]) == ((item & length) == 0)) {
          const uint mine = tile[item];
          tile[item] = tile[partner];
          tile[partner] = mine;
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = tile[item];)",
                                 [](Words block, size_t) {
                                   std::sort(block.begin(), block.end());
                                   return block;
                                 }};

/// An FFT's butterflies with twiddle factors of 1 and -1, so that floats stay exact: the Walsh-Hadamard transform.
constexpr Algorithm butterflies{1, R"(
    float value = in[item] % 256;
    for (uint step = 1; step < items; step *= 2) {
      tile[item] = as_uint(value);
      barrier(CLK_LOCAL_MEM_FENCE);
      const float twiddle = item & step ? -1.0f : 1.0f;
      value = as_float(tile[item ^ step]) + twiddle * value;
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[item] = (int)value;)",
                                [](Words block, size_t) {
                                  const Words samples = block;
                                  for (size_t k = 0; k < block.size(); ++k) {
                                    block[k] = 0;
                                    for (size_t i = 0; i < samples.size(); ++i)
                                      block[k] +=
                                          samples[i] % 256 * (std::popcount(i & k) % 2 == 0 ? 1 : UINT32_MAX);
                                  }
                                  return block;
                                }};

constexpr Algorithm transpose{2, R"(
    tile[item] = in[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = tile[get_local_id(0) * side + get_local_id(1)];)",
                              [](Words block, size_t side) {
                                for (size_t i = 0; i < block.size(); ++i) {
                                  if (i % side > i / side) std::swap(block[i], block[i % side * side + i / side]);
                                }
                                return block;
                              }};

constexpr Algorithm stencil{2, R"(
    const uint x = get_local_id(0), y = get_local_id(1);
    tile[item] = in[item];
    for (int step = 0; step < 5; ++step) {
      barrier(CLK_LOCAL_MEM_FENCE);
      const bool is_inside = x > 0 && y > 0 && x + 1 < side && y + 1 < side;
      other[item] = is_inside ? tile[item - 1] + 2 * tile[item + 1] + 3 * tile[item - side] + 5 * tile[item + side] : tile[item];
      local uint* const written = other;
      other = tile;
      tile = written;
    }
    out[item] = tile[item];)",
                            [](Words block, size_t side) {
                              for (int step = 0; step < 5; ++step) {
                                const Words old = block;
                                for (size_t i = side; i + side < block.size(); ++i) {
                                  if (i % side > 0 && i % side + 1 < side)
                                    block[i] = old[i - 1] + 2 * old[i + 1] + 3 * old[i - side] + 5 * old[i + side];
                                }
                              }
                              return block;
                            }};

/// The product of the row of tiles (B, B + 1, B + 2) and the column of tiles (B, 2B, 3B), for the block B.
constexpr Algorithm matrix_product{2, R"(
    uint sum = 0;
    for (uint step = 0; step < 3; ++step) {
      tile[item] = in[item] + step;
      other[item] = in[item] * (step + 1);
      barrier(CLK_LOCAL_MEM_FENCE);
      for (uint k = 0; k < side; ++k) sum += tile[get_local_id(1) * side + k] * other[k * side + get_local_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[item] = sum;)",
                                   [](Words block, size_t side) {
                                     const Words factors = std::exchange(block, Words(side * side));
                                     for (size_t i = 0; i < block.size(); ++i) {
                                       for (size_t k = 0; k < 3 * side; ++k) {
                                         const auto step = static_cast<uint32_t>(k / side);
                                         block[i] += (factors[i / side * side + k % side] + step) *
                                                     factors[k % side * side + i % side] * (step + 1);
                                       }
                                     }
                                     return block;
                                   }};

Extent required_group(const Algorithm& algorithm) { return algorithm.dimensions == 1 ? Extent{64} : Extent{8, 8}; }

void write_kernel(KernelSource& out, const Algorithm& algorithm, bool has_required_size) {
  out << (has_required_size ? required_size(out.device(), required_group(algorithm)) : "") << R"(
  kernel void $algorithm(global const uint* in, global uint* out, local uint* tile, local uint* other) {
    $IDS
    const uint side = get_local_size(0);
    in += group * items;
    out += group * items;)"
      << algorithm.body << "\n  }";
}

void run(Fixture& fx, const Algorithm& algorithm, bool has_required_size) {
  const Kernel kernel = fx.kernel("algorithm");
  const KernelLimits limits = fx.limits(kernel);
  Extent group = has_required_size ? required_group(algorithm)
                                   : Extent(algorithm.dimensions, algorithm.dimensions == 1 ? 256 : 16);
  if (has_required_size) limits.require(group, 2 * sizeof(cl_uint));
  while (limits.fit(group, 2 * sizeof(cl_uint)) != group) group.assign(group.size(), group[0] / 2);
  if (volume(group) == 1) Fixture::skip("needs work-groups of more than one item");
  const Range range = Range::of_groups({3, 2}, group);
  HostArray data(type_named("uint"), 0);
  HostArray expected = data;
  for (const Group& each : range.groups()) {
    const Words block = fx.rng().words(each.items());
    data.append(block);
    expected.append(algorithm.reference(block, group[0]));
  }
  const Buffer out = fx.poisoned_words(data.size());
  const LocalArray tile = local_array(data.type(), volume(group));
  fx.launch(kernel, range, fx.upload(data), out, tile, tile);
  fx.expect_equal("out", out, expected);
}

const Test algorithms{{.name = "barrier_algorithm",
                       .summary = "Common work-group algorithms give what plain host code gives.",
                       .rules = {"barrier.loop", "barrier.local-visibility"}},
                      choices<Algorithm>({{"reduction", reduction},
                                          {"inclusive_scan", inclusive_scan},
                                          {"tree_scan", tree_scan},
                                          {"bitonic_sort", bitonic_sort},
                                          {"butterflies", butterflies},
                                          {"transpose", transpose},
                                          {"stencil", stencil},
                                          {"matrix_product", matrix_product}}) *
                          (choices<bool>({{"optimised", false}, {"required_size", true, {}, Tier::standard}}) +
                           choices<bool>({{"", false, {}, Tier::standard}}) * other_builds()),
                      write_kernel,
                      run};

}  // namespace
}  // namespace clvet::barriers
