#include "test_address_spaces/pointer_kernel.hpp"

#include "harness/data/format.hpp"

namespace clvet::address_spaces {
namespace {

constexpr uint32_t spaces = 3;
constexpr std::array<const char*, spaces> space_names{"global", "local", "private"};

std::string pointers_for(Origin origin) {
  if (origin < Origin::per_launch) {
    const auto first = static_cast<uint32_t>(origin);
    const uint32_t second = (first + 1) % spaces;
    return concat("const uint p_space = ", first, ", q_space = ", second, ";\n    $T* p = in_", space_names[first],
                  ";\n    $T* q = in_", space_names[second], ';');
  }
  return concat("const uint pair = ", origin == Origin::per_launch ? "launch_pair" : "choices[4 * id + 3]", R"(;
    const uint p_space = pair / 3, q_space = pair % 3;
    $T* p = in_private;
    if (p_space == GLOBAL) p = in_global;
    if (p_space == LOCAL) p = in_local;
    $T* q = q_space == GLOBAL ? ($T*)in_global : q_space == LOCAL ? ($T*)in_local : ($T*)in_private;)");
}

}  // namespace

Axis<Origin> per_item() { return choices<Origin>({{"per_item", Origin::per_item}}); }

Axis<Origin> other_origins() {
  return choices<Origin>({{"global", Origin::global},
                          {"local", Origin::local},
                          {"private", Origin::private_memory},
                          {"per_launch", Origin::per_launch}}) *
         from_tier(Tier::standard);
}

Axis<Origin> every_origin() { return per_item() + other_origins(); }

void write_pointer_kernel(KernelSource& out, const ArrayLayout& layout, Origin origin, const KernelParts& parts) {
  out.bind("T", layout.type).bind("IN", layout.in.spelling()).bind("OUT", layout.out.spelling());
  out.bind("SLOTS", layout.slots).bind("NOINLINE", not_inlined).bind("POINTERS", pointers_for(origin));
  out.bind("PIECE", layout.is_copied_as_bytes ? "uchar" : "$T");
  out.bind("PIECES", layout.slots * (layout.is_copied_as_bytes ? layout.type.size() : 1));
  // Unrolling the loops that copy the arrays would only slow the build.
  out.bind("MORE", parts.parameters).bind("BODY", trimmed(parts.body)) << parts.helpers << R"(
  kernel void $access(global $T* arrays, local $T* tile, global const uint* choices, uint launch_pair, uint three,
                     global const $IN* in, global $OUT* out$MORE) {
    enum { GLOBAL, LOCAL, PRIVATE };
    const uint id = get_global_linear_id();
    const uint i = choices[4 * id], j = choices[4 * id + 1], odd = choices[4 * id + 2];
    global $T* const in_global = arrays + id * 3 * $SLOTS;
    local $T* const in_local = tile + get_local_linear_id() * $SLOTS;
    $T in_private[$SLOTS];
    __attribute__((opencl_unroll_hint(1)))
    for (uint n = 0; n < $PIECES; ++n) {
      ((local $PIECE*)in_local)[n] = ((global $PIECE*)in_global)[$PIECES + n];
      ((private $PIECE*)in_private)[n] = ((global $PIECE*)in_global)[2 * $PIECES + n];
    }
    $POINTERS
    $BODY
    __attribute__((opencl_unroll_hint(1)))
    for (uint n = 0; n < $PIECES; ++n) {
      ((global $PIECE*)in_global)[$PIECES + n] = ((local $PIECE*)in_local)[n];
      ((global $PIECE*)in_global)[2 * $PIECES + n] = ((private $PIECE*)in_private)[n];
    }
  })";
}

Shape usual_shape(const Fixture& fx, const Kernel& kernel, size_t local_bytes_per_item) {
  const Extent group = fx.limits(kernel).largest({usual_group}, local_bytes_per_item);
  return {group, {usual_group * usual_group_count / group[0]}};
}

void for_each_launch(Fixture& fx, const Kernel& kernel, const ArrayLayout& layout, Origin origin,
                     const std::function<void(const PointerLaunch&)>& check, const std::optional<Shape>& shape) {
  const size_t array_bytes = layout.slots * layout.type.size();
  const Range range =
      fx.limits(kernel).range_for(shape ? *shape : usual_shape(fx, kernel, array_bytes), array_bytes);
  const auto launch_with = [&](uint32_t launch_pair) {
    PointerLaunch launch{{}, range.items() * spaces * layout.slots, {}};
    Words choices;
    // Every pair of spaces occurs once there are nine work-items.
    const Words order = fx.rng().permutation(range.items());
    for (size_t id = 0; id < range.items(); ++id) {
      const uint32_t pair = origin == Origin::per_item ? order[id] % (spaces * spaces) : launch_pair;
      const auto start = [&](uint32_t space) { return (id * spaces + space) * layout.slots; };
      const WorkItem item{id, start(pair / spaces), start(pair % spaces), fx.rng().word() % 4, fx.rng().word() % 4};
      launch.items.push_back(item);
      choices.insert(choices.end(), {item.i, item.j, fx.rng().word() % 3 * 2 + 1, pair});
    }
    launch.enqueue = [&](const HostArray& contents, const std::vector<KernelArg>& own_args) {
      Buffer all = fx.writable(contents);
      std::vector<KernelArg> args{all, local_array(layout.type, volume(range.local) * layout.slots),
                                  fx.upload(choices), launch_pair, 3};
      args.insert(args.end(), own_args.begin(), own_args.end());
      fx.set_args(kernel, args);
      fx.enqueue_kernel({fx.queue()}, kernel, range);
      return all;
    };
    check(launch);
  };
  if (origin == Origin::per_launch) {
    for (uint32_t pair = 0; pair < spaces * spaces; ++pair) {
      fx.subcase(formatted("{} and {}", space_names[pair / spaces], space_names[pair % spaces]),
                 [&] { launch_with(pair); });
    }
  } else {
    const uint32_t first = static_cast<uint32_t>(origin) % spaces;
    launch_with(first * spaces + (first + 1) % spaces);
  }
}

}  // namespace clvet::address_spaces
