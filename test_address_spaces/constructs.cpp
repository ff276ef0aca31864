#include "test_address_spaces/constructs.hpp"

namespace clvet::address_spaces {
namespace {

constexpr size_t slots = 4;

ArrayLayout layout_of(Type type) { return {type, slots, type, type}; }

}  // namespace

void write_construct(KernelSource& out, const KernelParts& construct, Type type, Origin origin) {
  out.bind("T", type.spelling());
  out.bind("REST", "uint i, uint j, const $T* in, $T* out, uint id").bind("PASS", "i, j, in, out, id");
  // Where `a` and `b` are the same array, each load must see the stores before it.
  out.bind("WORK", R"({
      const $T first = a[i];
      b[j] = in[id];
      out[id] = a[j];
      a[i] = b[3 - i];
      b[3 - j] = first;
    })");
  KernelParts parts = construct;
  if ((parts.body + parts.helpers).find("$work(") != std::string::npos)
    parts.helpers.insert(0, "\n  $NOINLINE void $work($T* a, $T* b, $REST) $WORK\n");
  write_pointer_kernel(out, layout_of(type), origin, parts);
}

void check_construct(Fixture& fx, const Kernel& kernel, Type type, Origin origin, const std::optional<Shape>& shape,
                     const std::function<std::vector<KernelArg>(size_t items)>& more) {
  const auto check = [&](const PointerLaunch& launch) {
    const size_t items = launch.items.size();
    HostArray arrays = fx.random(type, launch.elements);
    const HostArray in = fx.random(type, items);
    const Buffer out = fx.poisoned(type, items);
    std::vector<KernelArg> args = more ? more(items) : std::vector<KernelArg>();
    args.insert(args.begin(), {fx.upload(in), out});
    const Buffer after = launch.enqueue(arrays, args);

    HostArray loaded(type, items);
    for (const auto& [id, a, b, i, j] : launch.items) {
      const HostArray first = arrays.slice(a + i, 1);
      arrays.assign(b + j, in, id);
      loaded.assign(id, arrays, a + j);
      arrays.assign(a + i, arrays.slice(b + 3 - i, 1), 0);
      arrays.assign(b + 3 - j, first, 0);
    }
    fx.expect_equal("what each work-item loaded", out, loaded);
    fx.expect_equal("each work-item's 4 global, 4 local and 4 private elements", after, arrays);
  };
  for_each_launch(fx, kernel, layout_of(type), origin, check, shape);
}

void run_construct(Fixture& fx, const KernelParts& /*construct*/, Type type, Origin origin) {
  check_construct(fx, fx.kernel("access"), type, origin);
}

Axis<KernelParts, Type, Origin> constructs(const std::vector<Choice<KernelParts>>& list) {
  const Axis<KernelParts> each = separate_concerns(choices(list));
  return each * just_int() * (every_origin() + per_item() * unoptimised()) +
         each * just_int() * other_origins() * unoptimised(Tier::deep) +
         each * (some_types() + padded_structs()) * per_item() * from_tier(Tier::deep);
}

}  // namespace clvet::address_spaces
