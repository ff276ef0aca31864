#include "test_atomics/forms.hpp"

#include <algorithm>
#include <array>

namespace clvet::atomics {
namespace {

using enum Order;

/// Pairs of an order and the order on failure.
std::vector<std::pair<Order, std::optional<Order>>> orders_for(Effect effect) {
  switch (effect) {
    case Effect::load: return {{relaxed, {}}, {acquire, {}}, {seq_cst, {}}};
    case Effect::store: return {{relaxed, {}}, {release, {}}, {seq_cst, {}}};
    case Effect::update: return {{relaxed, {}}, {acquire, {}}, {release, {}}, {acq_rel, {}}, {seq_cst, {}}};
    case Effect::compare: break;
  }
  return {{relaxed, relaxed}, {acquire, relaxed}, {acquire, acquire}, {release, relaxed}, {acq_rel, relaxed},
          {acq_rel, acquire}, {seq_cst, relaxed}, {seq_cst, acquire}, {seq_cst, seq_cst}};
}

/// A scope that only a query claims is left to the cases about that scope, so that it does not fail all others.
bool compiler_lists(const Device& device, const Form& form) {
  if (form.scope >= Scope::all_svm_devices && device.version.major >= 3 &&
      !device.language_features.contains("__opencl_c_atomic_scope_all_devices"))
    return false;
  const Features needs = needs_of(form);
  return std::all_of(needs.begin(), needs.end(),
                     [&](Feature feature) { return feature == Feature::opencl_2_0 || device.has(feature); });
}

}  // namespace

std::string spelling(Order order) {
  constexpr std::array names{"relaxed", "acquire", "release", "acq_rel", "seq_cst"};
  return concat("memory_order_", names.at(static_cast<size_t>(order)));
}

std::string spelling(Scope scope) {
  constexpr std::array names{"sub_group", "work_group", "device", "all_svm_devices", "all_devices"};
  return concat("memory_scope_", names.at(static_cast<size_t>(scope)));
}

std::string call_in(const Form& form, const std::string& function, const std::string& arguments) {
  if (!form.order) return function + '(' + arguments + ')';
  std::string text = function + "_explicit(" + arguments + ", ";
  if (form.order_varies) text += "get_global_id(0) % 2 ? memory_order_relaxed : ";
  text += spelling(*form.order);
  if (form.failure) text += ", " + spelling(*form.failure);
  if (form.scope)
    text +=
        (form.scope_varies ? ", get_group_id(0) % 2 ? memory_scope_work_group : " : ", ") + spelling(*form.scope);
  return text + ')';
}

Features needs_of(const Form& form) {
  Features needs{Feature::opencl_2_0};
  for (const Order order : {form.order.value_or(seq_cst), form.failure.value_or(relaxed)}) {
    if (order == relaxed) continue;
    needs.insert(
        needs_extension(order == seq_cst ? "__opencl_c_atomic_order_seq_cst" : "__opencl_c_atomic_order_acq_rel"));
  }
  switch (form.scope.value_or(Scope::device)) {
    case Scope::sub_group: needs.insert(Feature::sub_groups); break;
    case Scope::work_group: break;
    case Scope::device: needs.insert(Feature::device_scope); break;
    case Scope::all_svm_devices: needs.insert(Feature::all_devices_scope); break;
    case Scope::all_devices: needs.insert({Feature::all_devices_scope, Feature::opencl_3_0}); break;
  }
  return needs;
}

std::vector<Form> forms_for(const Device& device, Effect effect) {
  const std::vector<std::optional<Scope>> scopes{Scope::work_group,      Scope::sub_group,   Scope::device,
                                                 Scope::all_svm_devices, Scope::all_devices, std::nullopt};
  std::vector<Form> forms;
  for (const std::optional<Scope>& scope : scopes) {
    for (const auto& [order, failure] : orders_for(effect)) forms.push_back({order, scope, failure});
  }
  forms.push_back(short_form);
  std::erase_if(forms, [&](const Form& form) { return !compiler_lists(device, form); });
  return forms;
}

void enable_extensions(KernelSource& out) {
  for (const char* extension : {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics", "cl_khr_subgroups"}) {
    if (out.device().extensions.contains(extension))
      out << concat("\n#pragma OPENCL EXTENSION ", extension, " : enable\n");
  }
}

void bind_kernel_keyword(KernelSource& out, bool may_be_widened) {
  out.bind("KERNEL", may_be_widened ? "kernel" : "kernel __attribute__((vec_type_hint(uint4)))");
}

}  // namespace clvet::atomics
