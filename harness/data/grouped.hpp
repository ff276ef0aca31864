#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace clvet {

/// Each item joins the first group whose first item is the `same`. Items and groups keep their order.
template <class T, class Same>
std::vector<std::vector<T>> grouped(std::vector<T> items, const Same& same) {
  std::vector<std::vector<T>> groups;
  for (T& item : items) {
    const auto group =
        std::find_if(groups.begin(), groups.end(), [&](const std::vector<T>& each) { return same(each[0], item); });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(std::move(item));
  }
  return groups;
}

}  // namespace clvet
