// Generic pointers far into the largest buffer and into local memory, and vector accesses at literal offsets.

#include "harness/suite/scale.hpp"
#include "test_address_spaces/test_info.hpp"

namespace clvet::address_spaces {
namespace {

constexpr size_t vector_bytes = sizeof(cl_uchar4);

/// The callee exchanges two vectors: one through a pointer that has been to its own space and back, and one at an
/// offset that vload4 and vstore4 scale.
void write_exchange(KernelSource& out, bool is_local) {
  out.bind("SPACE", is_local ? "local" : "global").bind("APART", not_inlined) << define_whole << R"(
  $APART void $exchange(uchar* base, uchar* far, size_t offset, global uchar4* cell) {
    $SPACE uchar* const named = to_$SPACE(far);
    const bool is_placed = named != NULL && (uchar*)named == far && far == base + 4 * offset && far > base;
    const uchar4 first = is_placed ? vload4(0, named) : (uchar4)0, second = vload4(offset + 1, base);
    vstore4(cell[0], 0, far);
    vstore4(cell[1], offset + 1, base);
    cell[0] = first;
    cell[1] = second;
  }
  kernel void $visit($SPACE uchar* base, global const uint2* offsets, global uchar4* cells, uint count) {)";
  if (is_local) {
    out << R"(
    for (uint i = 0; i < 2 * count; ++i) vstore4(cells[2 * count + i], $whole(offsets[i / 2]) + i % 2, base);)";
  }
  out << R"(
    for (uint i = 0; i < count; ++i) $exchange(base, base + 4 * $whole(offsets[i]), $whole(offsets[i]), cells + 2 * i);)";
  if (is_local) {
    out << R"(
    for (uint i = 0; i < 2 * count; ++i) cells[2 * count + i] = vload4($whole(offsets[i / 2]) + i % 2, base);)";
  }
  out << "\n  }";
}

/// In vectors: the first pair but one, and the pair that ends each stretch past an edge.
std::vector<size_t> offsets_below(size_t bytes) {
  std::vector<size_t> offsets{2};
  for (const size_t edge : edges_below(bytes / vector_bytes, 4)) offsets.push_back(edge + 2);
  return offsets;
}

void visit(Fixture& fx, const KernelArg& base, const std::vector<size_t>& offsets, const HostArray& before,
           const HostArray& after) {
  const Buffer cells = fx.writable(before);
  fx.launch(fx.kernel("visit"), {{1}}, base, fx.upload(table_of_halves(offsets)), cells, offsets.size());
  fx.expect_equal("pairs of vectors from offsets " + join(offsets, ", "), cells, after);
}

void visit_global(Fixture& fx, size_t bytes) {
  SparseBuffer sparse(fx, bytes);
  const std::vector<size_t> offsets = offsets_below(bytes);
  const HostArray given = noise(fx, 2 * vector_bytes * offsets.size());
  HostArray taken(byte_type(), 0);
  for (const size_t offset : offsets) {
    const HostArray pair = given.slice(taken.size(), 2 * vector_bytes);
    taken.append(sparse.load(offset * vector_bytes, pair.size()));
    sparse.store(offset * vector_bytes, pair);
  }
  visit(fx, sparse.buffer(), offsets, given, taken);
  sparse.expect_model("the buffer");
}

void visit_local(Fixture& fx) {
  const size_t bytes = fx.limits(fx.kernel("visit")).local_room(size_t{1} << 26);
  if (bytes < 8 * vector_bytes) Fixture::skip("needs more local memory than the device has");
  const std::vector<size_t> offsets = offsets_below(bytes);
  const size_t half = 2 * vector_bytes * offsets.size();
  const HostArray before = noise(fx, 2 * half);
  HostArray after = before.slice(half, half);
  after.append(before.slice(0, half));
  visit(fx, LocalArray{bytes}, offsets, before, after);
}

const Test far{
    generic_test("generic_far_pointer", "A generic pointer reaches the end of the largest object of its space.",
                 "generic.conversions"),
    separate_concerns(choices<bool>({{"global", false}, {"local", true}})) * from_tier(Tier::standard),
    write_exchange, [](Fixture& fx, bool is_local) {
      if (is_local) return visit_local(fx);
      for_each_far_size(fx, [&](size_t bytes) { visit_global(fx, bytes); });
    }};

const std::vector<size_t> literal_offsets{0, 1, 2, 85, 256, 4096, 65537};

void write_literal_offsets(KernelSource& out, Type vector) {
  out.bind("V", vector)
          .bind("N", width_of(vector))
          .bind("T", vector.lanes()[0].scalar->name)
          .bind("APART", not_inlined)
      << "\n  $APART void $exchange($T* p, global $V* cells) {\n    $V held;";
  for (size_t i = 0; i < literal_offsets.size(); ++i) {
    out.bind("I", i).bind("OFFSET", literal_offsets[i])
        << "\n    held = vload$N($OFFSET, p); vstore$N(cells[$I], $OFFSET, p); cells[$I] = held;";
  }
  out << "\n  }\n  kernel void $visit(global $T* scalars, global $V* cells) { $exchange(scalars + 1, cells); }";
}

void use_literal_offsets(Fixture& fx, Type vector) {
  const Type scalar = type_named(vector.lanes()[0].scalar->name);
  const size_t width = vector.lanes().size();
  HostArray scalars = noise(fx, (literal_offsets.back() + 2) * width * scalar.size()).as(scalar);
  HostArray cells = fx.random(vector, literal_offsets.size());
  const Buffer array = fx.writable(scalars);
  const Buffer exchanged = fx.writable(cells);
  fx.launch(fx.kernel("visit"), {{1}}, array, exchanged);
  for (size_t i = 0; i < cells.size() * width; ++i) {
    const size_t at = 1 + literal_offsets[i / width] * width + i % width;
    const uint64_t held = scalars.lane(at);
    scalars.set_lane(at, 0, cells.lane(i / width, i % width));
    cells.set_lane(i / width, i % width, held);
  }
  fx.expect_equal("what vload gave", exchanged, cells);
  fx.expect_equal("the array after vstore", array, scalars);
}

const Test literal{
    generic_test("generic_literal_offset", "The offset of vload and vstore may be a literal of any size.",
                 "generic.vector-access"),
    choices<Type>({{"uchar_x3", type_named("uchar3")}, {"uint_x4", type_named("uint4")}}) *
        from_tier(Tier::standard),
    write_literal_offsets, use_literal_offsets};

}  // namespace
}  // namespace clvet::address_spaces
