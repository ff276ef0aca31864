#include "test_generated/kernels/layouts.hpp"

#include <algorithm>

namespace clvet::generated {

using enum Ingredient;

std::string Number::spelling() const {
  return std::string(scalar->name) + (lanes == 1 ? "" : std::to_string(lanes));
}

int Number::stored_bits() const {
  if (is_floating()) return scalar->size == 2 ? 8 : scalar->size == 4 ? 20 : 36;
  return width() - (is_signed() ? 1 : 0);
}

int Number::safe_bits() const {
  return is_floating() ? std::min(scalar->mantissa_bits, 44) : width() - (is_signed() ? 2 : 0);
}

Number number_named(std::string_view spelling) {
  const Type type = type_named(spelling);
  return {type.lanes()[0].scalar, type.lanes().size()};
}

std::string Layout::declaring(const std::string& name) const {
  return concat(spelling, ' ', name, length == 0 ? "" : concat('[', length, ']'));
}

Layouts::Layouts(Random& random, const Recipe& recipe) : random_(random), recipe_(recipe) {
  const auto add_integer = [&](size_t size) {
    scalars_.push_back(&language::integer_scalar(size, recipe.has(signed_integers) && random.percent(65)));
  };
  add_integer(4);
  for (int i = 0; i < 2 && recipe.has(narrow_integers); ++i) add_integer(random.between(1, 2));
  if (recipe.has(long_integers)) add_integer(8);
  for (const auto& [ingredient, name] : {std::pair(floats, "float"), {doubles, "double"}, {halves, "half"}}) {
    if (recipe.has(ingredient)) scalars_.insert(scalars_.end(), 2, number_named(name).scalar);
  }
  widths_ = {1};
  for (int i = 0; i < 2 && recipe.has(vectors); ++i)
    widths_.push_back(random.pick<size_t>({2, 2, 3, 3, 4, 4, 8, 16}));

  if (recipe.has(unions)) add_union();
  for (size_t count = recipe.has(structs) ? random.between(1, 2) : 0; count > 0; --count) add_struct();
}

Number Layouts::any_number() { return {&any_scalar(), random_.pick(widths_)}; }

const Layout& Layouts::of(Number number) {
  const auto found = std::ranges::find(layouts_, number, &Layout::number);
  if (found != layouts_.end()) return *found;
  return layouts_.emplace_back(Layout{number.spelling(), type_named(number.spelling()).size(), number});
}

const Layout& Layouts::array_of(const Layout& element, size_t length) {
  return layouts_.emplace_back(Layout{.spelling = element.spelling,
                                      .most_bytes = element.most_bytes * length,
                                      .element = &element,
                                      .length = length});
}

const Layout& Layouts::any_value() {
  return !records_.empty() && random_.percent(35) ? *random_.pick(records_) : of(any_number());
}

const Layout& Layouts::any() {
  const Layout& value = any_value();
  if (!recipe_.has(arrays) || value.most_bytes > 64 || random_.percent(65)) return value;
  return array_of(value, value.number && value.number->lanes == 1 ? random_.pick<size_t>({2, 3, 4, 5, 8}) : 2);
}

void Layouts::add_struct() {
  Layout record;
  for (size_t count = random_.between(2, 4); count > 0; --count) {
    const Layout* member = &any();
    if (member->most_bytes > 64) member = &of({&any_scalar()});
    record.members.push_back({concat('m', record.members.size()), member});
  }
  define(record);
}

void Layouts::add_union() {
  const size_t bytes = random_.pick<size_t>({4, 8, 8, 16});
  Layout record{.is_union = true};
  for (size_t count = random_.between(2, 3); count > 0; --count) {
    const size_t size = std::min(bytes, size_t{1} << random_.below(recipe_.has(long_integers) ? 4 : 3));
    const Layout* member =
        &of({&language::integer_scalar(size, recipe_.has(signed_integers) && random_.percent(50))});
    const bool is_short = size < bytes && !record.members.empty() && random_.percent(20);
    if (size < bytes && !is_short) {
      member = recipe_.has(vectors) && random_.percent(50) ? &of(member->number->with_lanes(bytes / size))
                                                           : &array_of(*member, bytes / size);
    }
    record.members.push_back({concat('m', record.members.size()), member, is_short});
  }
  define(record);
}

void Layouts::define(Layout record) {
  record.spelling = concat(record.is_union ? "$u" : "$s", records_.size());
  record.most_bytes = 0;
  std::string members;
  for (const Layout::Member& member : record.members) {
    members += member.layout->declaring(member.name) + ';';
    // The padding that a member causes is less than its size.
    const size_t bytes = member.layout->most_bytes;
    record.most_bytes = record.is_union ? std::max(record.most_bytes, bytes) : record.most_bytes + 2 * bytes;
  }
  definitions_ += filled("typedef @ { @ } @;", {record.is_union ? "union" : "struct", members, record.spelling});
  records_.push_back(&layouts_.emplace_back(record));
}

}  // namespace clvet::generated
