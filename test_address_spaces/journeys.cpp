#include "test_address_spaces/journeys.hpp"

namespace clvet::address_spaces {
namespace {

constexpr size_t slots = 4;

Homes homes_of(Type type) { return {type, slots, type, type}; }

}  // namespace

void write_journey(KernelSource& out, const KernelParts& journey, Type type, Origin origin) {
  out.bind("T", type.spelling());
  out.bind("REST", "uint i, uint j, const $T* in, $T* out, uint id").bind("PASS", "i, j, in, out, id");
  // Where `a` and `b` are the same home, each load must see the stores before it.
  out.bind("WORK", R"({
      const $T first = a[i];
      b[j] = in[id];
      out[id] = a[j];
      a[i] = b[3 - i];
      b[3 - j] = first;
    })");
  KernelParts parts = journey;
  if ((parts.body + parts.helpers).find("$work(") != std::string::npos)
    parts.helpers.insert(0, "\n  $NOINLINE void $work($T* a, $T* b, $REST) $WORK\n");
  write_visit(out, homes_of(type), origin, parts);
}

void check_journey(Fixture& fx, const Kernel& kernel, Type type, Origin origin, const Shape& shape,
                   const std::function<std::vector<KernelArg>(size_t items)>& more) {
  const auto check = [&](const Visit& visit) {
    const size_t items = visit.visitors.size();
    HostArray homes = fx.random(type, visit.elements);
    const HostArray in = fx.random(type, items);
    const Buffer out = fx.poisoned(type, items);
    std::vector<KernelArg> args = more ? more(items) : std::vector<KernelArg>();
    args.insert(args.begin(), {fx.upload(in), out});
    const Buffer after = visit.launch(homes, args);

    HostArray loaded(type, items);
    for (const auto& [id, a, b, i, j] : visit.visitors) {
      const HostArray first = homes.slice(a + i, 1);
      homes.assign(b + j, in, id);
      loaded.assign(id, homes, a + j);
      homes.assign(a + i, homes.slice(b + 3 - i, 1), 0);
      homes.assign(b + 3 - j, first, 0);
    }
    fx.expect_equal("what each work-item loaded", out, loaded);
    fx.expect_equal("each work-item's 4 global, 4 local and 4 private elements", after, homes);
  };
  for_each_visit(fx, kernel, homes_of(type), origin, check, shape);
}

void run_journey(Fixture& fx, const KernelParts& /*journey*/, Type type, Origin origin) {
  check_journey(fx, fx.kernel("visit"), type, origin);
}

Axis<KernelParts, Type, Origin> journeys(const std::vector<Choice<KernelParts>>& list) {
  const Axis<KernelParts> each = separate_concerns(choices(list));
  return each * just_int() * (every_origin() + per_item() * unoptimised()) +
         each * just_int() * other_origins() * unoptimised(Tier::deep) +
         each * (some_types() + padded_structs()) * per_item() * from_tier(Tier::deep);
}

}  // namespace clvet::address_spaces
