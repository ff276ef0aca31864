#include "harness/suite/scale.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>

#include "harness/data/format.hpp"
#include "harness/os/memory.hpp"
#include "harness/suite/device_limits.hpp"

namespace clvet {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds patience{5};
constexpr size_t page_bytes = 4096;
/// Bytes on each side of a range that are modelled with it.
constexpr size_t margin = 64;
/// How far an object goes on past a power of two.
constexpr size_t overhang = size_t{1} << 20;
constexpr int field_widths[]{8, 16, 20, 24, 28, 31, 32, 33, 34, 35, 36};

/// A call that waits for commands may report an access out of bounds as CL_OUT_OF_RESOURCES.
bool is_shortage(const CallError& error) {
  const bool waits = error.call() == api::clEnqueueReadBuffer.name || error.call() == api::clFinish.name ||
                     error.call() == api::clWaitForEvents.name;
  return error.code() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.code() == CL_OUT_OF_HOST_MEMORY ||
         (error.code() == CL_OUT_OF_RESOURCES && !waits);
}

void skip_on_shortage(const std::string& label, const std::function<void()>& body) {
  try {
    body();
  } catch (const CallError& error) {
    if (!is_shortage(error)) throw;
    Fixture::skip(formatted("needs the resources for {} ({})", label, error.what()));
  }
}

}  // namespace

void for_each_count(Fixture& fx, const std::vector<size_t>& counts, const std::string& things,
                    const std::function<void(size_t count)>& body) {
  const auto label_of = [&](size_t count) { return formatted("{} {}", count, things); };
  const auto cost_of = [&](size_t count) {
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t processor_start = std::clock();
    fx.subcase(label_of(count), [&] { skip_on_shortage(label_of(count), [&] { body(count); }); });
    const Seconds elapsed = std::chrono::steady_clock::now() - start;
    const Seconds processor(static_cast<double>(std::clock() - processor_start) / CLOCKS_PER_SEC);
    // Waiting counts for less, as it is more often a busy machine's doing than a slow device's.
    return std::clamp(processor, elapsed / 4, elapsed);
  };
  Seconds cost{};
  for (size_t i = 0; i < counts.size(); ++i) {
    const auto is_too_slow = [&] { return i >= 2 && cost * counts[i] / counts[i - 1] > patience; };
    // The first time may include a compiler's work.
    if (is_too_slow()) cost = cost_of(counts[i - 1]);
    if (is_too_slow()) return fx.note("left out", label_of(counts[i]) + " and beyond, which would take too long");
    cost = cost_of(counts[i]);
  }
}

void for_each_far_size(Fixture& fx, const std::function<void(size_t bytes)>& body) {
  require_legal_limit(fx, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  const size_t most = fx.device().max_allocation_bytes;
  if (most < 2 * overhang) Fixture::skip("needs a larger buffer than the device allows");
  std::vector<size_t> sizes;
  for (const int bits : {28, 32}) {
    if (const uint64_t size = (uint64_t{1} << bits) + overhang; size < most) sizes.push_back(size);
  }
  sizes.push_back(most);

  std::string obstacle;
  for (const size_t bytes : sizes) {
    const std::string label = counted(bytes, "byte");
    if (!obstacle.empty()) return fx.note("left out", formatted("{} or more, since {}", label, obstacle));
    fx.subcase(label, [&] {
      const size_t before = os::resident_bytes();
      try {
        skip_on_shortage(label, [&] { body(bytes); });
      } catch (const Unsupported& lack) {
        if (bytes == sizes.front()) throw;
        obstacle = formatted("it {}", lack.what());
        return fx.note("left out", formatted("{}, since {}", label, obstacle));
      }
      if (os::resident_bytes() > before + bytes / 4 * 3) obstacle = "all of it would be in the host's memory";
    });
  }
}

std::vector<size_t> edges_below(size_t size, size_t room) {
  std::vector<size_t> edges;
  for (const int bits : field_widths) {
    if (const uint64_t edge = uint64_t{1} << bits; edge + 2 * room <= size) edges.push_back(edge);
  }
  edges.push_back(size - room);
  return edges;
}

uint64_t largest_size_t(const Device& device) {
  return device.claims(CL_DEVICE_ADDRESS_BITS, 64) ? SIZE_MAX : UINT32_MAX;
}

void require_size_t(const Fixture& fx, uint64_t value) {
  if (value > largest_size_t(fx.device())) Fixture::skip("needs 64-bit addresses");
}

Words table_of_halves(const std::vector<size_t>& values) {
  Words words;
  for (const size_t value : values) words.insert(words.end(), {halves_of(value).s[0], halves_of(value).s[1]});
  return words;
}

std::vector<uint8_t> noise_bytes(size_t count, Random& random) {
  const size_t block = std::min<size_t>(count, 65521);
  std::vector<uint8_t> bytes(count);
  std::generate_n(bytes.begin(), block, [&] { return static_cast<uint8_t>(random.word()); });
  for (size_t at = block; at < count; at += block)
    std::copy_n(bytes.data(), std::min(block, count - at), &bytes[at]);
  return bytes;
}

SparseBuffer::SparseBuffer(Fixture& fx, size_t bytes)
    : fx_(fx),
      buffer_{fx.calls().create(api::clCreateBuffer, fx.context(), NAMED(CL_MEM_READ_WRITE), bytes, nullptr),
              byte_type(), bytes, 0, fx.queue()} {
  // A driver may allocate at the first use, and report its shortage only when that is waited for.
  try {
    fx.write({fx.queue()}, buffer_, fx.staged(noise(fx, 1)), 0);
    fx.calls().call(api::clFinish, fx.queue());
  } catch (const CallError& error) {
    if (error.code() != CL_OUT_OF_RESOURCES) throw;
    Fixture::skip(formatted("needs the resources for {} ({})", counted(bytes, "byte"), error.what()));
  }
}

void SparseBuffer::use(size_t first, size_t count) {
  if (first + count > buffer_.count) throw std::out_of_range("the case uses bytes past the end of its buffer");
  const size_t end = std::min(buffer_.count, first + count + margin);
  for (size_t page = (first - std::min(first, margin)) / page_bytes * page_bytes; page < end; page += page_bytes) {
    if (pages_.contains(page)) continue;
    std::vector<size_t> offsets{page};
    for (const int bits : field_widths) offsets.push_back(page % (uint64_t{1} << bits));
    for (const size_t offset : offsets) {
      if (pages_.contains(offset)) continue;
      const HostArray& bytes =
          pages_.emplace(offset, noise(fx_, std::min(page_bytes, buffer_.count - offset))).first->second;
      fx_.write({fx_.queue()}, buffer_, fx_.staged(bytes), offset);
    }
  }
}

HostArray SparseBuffer::load(size_t first, size_t count) {
  use(first, count);
  HostArray bytes(byte_type(), count);
  for (size_t done = 0, run = 0; done < count; done += run) {
    const size_t within = (first + done) % page_bytes;
    run = std::min(count - done, page_bytes - within);
    bytes.assign(done, pages_.at(first + done - within), within, run);
  }
  return bytes;
}

void SparseBuffer::store(size_t first, const HostArray& bytes) {
  const HostArray stored = bytes.as(byte_type());
  use(first, stored.size());
  for (size_t done = 0, run = 0; done < stored.size(); done += run) {
    const size_t within = (first + done) % page_bytes;
    run = std::min(stored.size() - done, page_bytes - within);
    pages_.at(first + done - within).assign(within, stored, done, run);
  }
}

void SparseBuffer::expect_model(const std::string& what) const {
  for (const auto& [offset, bytes] : pages_) {
    const HostView seen = fx_.landing(byte_type(), bytes.size());
    fx_.calls().call(api::clEnqueueReadBuffer, fx_.queue(), buffer_.memory, NAMED(CL_TRUE), offset, bytes.size(),
                     seen.address, 0, nullptr, nullptr);
    fx_.expect_equal(formatted("{}, from byte {:#x} on", what, offset), seen, bytes);
  }
}

}  // namespace clvet
