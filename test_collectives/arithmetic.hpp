#pragma once

// Reductions and scans: their operations, arguments that keep them defined, and their results.

#include "test_collectives/call.hpp"

namespace clvet::collectives {

enum class Operation { add, min, max, mul, bit_and, bit_or, bit_xor, logical_and, logical_or, logical_xor };
enum class Fold { reduce, scan_inclusive, scan_exclusive };

/// As in the functions' names.
std::string name_of(Operation operation);
std::string name_of(Fold fold);

/// The bits of a number that the type holds exactly.
uint64_t bits_of_number(const Scalar& scalar, double number);
/// Floating-point values are normal numbers or infinities.
uint64_t ordinary_value(const Scalar& scalar, Random& rng);

/// Gives the callers predicates that all agree or have one dissenter, and the other members the dissenting one.
void draw_predicates(CallInstance& instance);
/// Gives the callers predicates at random.
void draw_mixed_predicates(CallInstance& instance);

/// `family` is the start of the function's name, as in "sub_group_non_uniform".
Call fold_call(const std::string& family, Fold fold, Operation operation);
/// The reduction and both scans of each operation.
CallList fold_calls(const std::string& family, const std::vector<Operation>& operations);
Call clustered_call(Operation operation, size_t cluster_size);
/// The `_all` and the `_any` function.
Call vote_call(const std::string& family, bool needs_all);

}  // namespace clvet::collectives
