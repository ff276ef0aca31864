#pragma once

// Memory orders and scopes, and the ways in which a call can name them.

#include <optional>
#include <string>
#include <vector>

#include "harness/suite/kernel_source.hpp"

namespace clvet::atomics {

enum class Order { relaxed, acquire, release, acq_rel, seq_cst };
/// The last two mean the same, and OpenCL C 3.0 brought the second name.
enum class Scope { sub_group, work_group, device, all_svm_devices, all_devices };

std::string spelling(Order order);
std::string spelling(Scope scope);

/// The last arguments of a call. The default is the only form that every device has.
struct Form {
  /// Without an order, the function has no `_explicit`.
  std::optional<Order> order = Order::relaxed;
  std::optional<Scope> scope = Scope::work_group;
  /// Only a compare-exchange has one.
  std::optional<Order> failure{};
  /// Every other work-item passes `memory_order_relaxed`, so the order is no constant.
  bool order_varies = false;
  /// Every other work-group passes `memory_scope_work_group`, so the scope is no constant.
  bool scope_varies = false;
};

inline const Form short_form{std::nullopt, std::nullopt};

std::string call_in(const Form& form, const std::string& function, const std::string& arguments);
Features needs_of(const Form& form);

/// What a function does to its object, which decides the orders that it may be given.
enum class Effect { load, store, update, compare };

/// Every valid form that the device's compiler lists, starting with the default.
std::vector<Form> forms_for(const Device& device, Effect effect);

/// Enables the extensions that 64-bit atomics and sub-group scope need, where the device has them.
void enable_extensions(KernelSource& out);

/// Binds `$KERNEL` to the keyword that starts a kernel. A compiler for CPUs spends most of its time on widening a
/// kernel across work-items, so unless it `may_be_widened`, a hint says that it is vector code already.
void bind_kernel_keyword(KernelSource& out, bool may_be_widened);

}  // namespace clvet::atomics
