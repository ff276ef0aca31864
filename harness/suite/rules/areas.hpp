#pragma once

#include "harness/suite/rules.hpp"

namespace clvet {

std::vector<Rule> pipe_rules();
std::vector<Rule> async_copy_rules();
std::vector<Rule> barrier_rules();
std::vector<Rule> pipelining_rules();
std::vector<Rule> version_rules();

}  // namespace clvet
