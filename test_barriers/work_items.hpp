#pragma once

// The work-item functions, and what each must answer.

#include "harness/clvet.hpp"

namespace clvet::barriers {

struct Place {
  const Range& range;
  const Group& group;
  size_t item;

  size_t of(const Extent& extent, size_t d, size_t otherwise) const {
    return d < extent.size() ? extent[d] : otherwise;
  }
  size_t local_id(size_t d) const { return d < 3 ? group.local_id(item).at(d) : 0; }
  size_t group_id(size_t d) const { return d < 3 ? group.id.at(d) : 0; }
  size_t position(size_t d) const { return group_id(d) * of(range.local, d, 1) + local_id(d); }
  size_t linear_position() const {
    return (position(2) * of(range.global, 1, 1) + position(1)) * range.global[0] + position(0);
  }
};

struct Query {
  /// May use `d`, which may be past the last dimension there can be.
  const char* expression;
  std::string_view rule;
  size_t (*expected)(const Place&, size_t d);
};

inline const std::vector<Query> basic_queries{
    {"get_global_id(d)", "ndrange.global-id",
     [](const Place& p, size_t d) { return p.position(d) + p.of(p.range.offset, d, 0); }},
    {"get_local_id(d)", "ndrange.global-id", [](const Place& p, size_t d) { return p.local_id(d); }},
    {"get_group_id(d)", "ndrange.offset", [](const Place& p, size_t d) { return p.group_id(d); }},
    {"get_global_offset(d)", "ndrange.offset", [](const Place& p, size_t d) { return p.of(p.range.offset, d, 0); }},
    {"get_global_size(d)", "ndrange.unused-dimension",
     [](const Place& p, size_t d) { return p.of(p.range.global, d, 1); }},
    {"get_local_size(d)", "ndrange.local-vs-enqueued",
     [](const Place& p, size_t d) { return d < 3 ? p.group.size.at(d) : 1; }},
    {"get_num_groups(d)", "ndrange.remainder-groups",
     [](const Place& p, size_t d) { return ceil_div(p.of(p.range.global, d, 1), p.of(p.range.local, d, 1)); }},
    {"get_work_dim()", "ndrange.unused-dimension", [](const Place& p, size_t) { return p.range.global.size(); }}};

inline const std::vector<Query> newer_queries{
    {"get_enqueued_local_size(d)", "ndrange.local-vs-enqueued",
     [](const Place& p, size_t d) { return p.of(p.range.local, d, 1); }},
    {"get_global_linear_id()", "ndrange.global-linear-id",
     [](const Place& p, size_t) { return p.linear_position(); }},
    {"get_local_linear_id()", "ndrange.local-linear-id", [](const Place& p, size_t) { return p.item; }}};

}  // namespace clvet::barriers
