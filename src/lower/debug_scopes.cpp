#include "lower/debug_info.h"
#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

// Of more visible variables than twice this, a location lists the outermost and the innermost.
constexpr u32 kListedAtEachEnd = 48;

SourceLoc closing_brace(const Stmt& body) {
  return (body.kind == StmtKind::Try ? *body.as<TryStmt>().body : body.as<BlockStmt>()).end;
}

}  // namespace

void DebugScopes::begin(ir::Builder& builder, debug::EntryId entry, const Function* source, SourceLoc loc) {
  b_ = &builder;
  scopes_.assign(1, {entry, 0});
  visible_.clear();
  scope_has_changed_ = false;
  shown_bounds_ = 0;
  location_ = info_.locate(loc);
  ir::Location closing = source ? info_.locate(closing_brace(*source->body)) : location_;
  location_.scope = closing.scope = entry.index;
  location_.is_prologue = true;
  b_->set_location(b_->function().add_location(location_));
  b_->function().add_location(closing);
}

void DebugScopes::set_location(SourceLoc loc) {
  if (shown_bounds_ != info_.bounds().size()) show_bounds();
  const ir::Location place = info_.locate(loc);
  const bool is_same = place.line == location_.line && place.file == location_.file;
  if (place.line == 0 || (is_same && !location_.is_prologue && !scope_has_changed_)) return;
  location_.line = place.line;
  location_.file = place.file;
  location_.is_prologue = false;
  if (std::exchange(scope_has_changed_, false)) {
    FlatVector<ir::VariableValue>& bindings = b_->function().bindings;
    const u32 outer = std::min(visible_.size(), kListedAtEachEnd);
    location_.scope = innermost().index;
    location_.first_binding = bindings.size();
    bindings.append(std::span(visible_).first(outer));
    bindings.append(std::span(visible_).last(std::min(visible_.size() - outer, kListedAtEachEnd)));
    location_.binding_count = bindings.size() - location_.first_binding;
  }
  b_->set_location(b_->function().add_location(location_));
}

void DebugScopes::open_block() {
  scopes_.push_back({info_.add_block(innermost()), visible_.size()});
  scope_has_changed_ = true;
}

void DebugScopes::close_block() {
  visible_.truncate(scopes_.pop_back().outer_variables);
  scope_has_changed_ = true;
}

Value DebugScopes::spill(Value pointer) {
  const Value slot = b_->add_slot(kPointerSize, kPointerSize);
  b_->store(pointer, slot);
  return slot;
}

void DebugScopes::show(debug::EntryId entry, Value address, u64 size) {
  if (is_optimizing_) {
    const u8 whole_size = size > UINT8_MAX ? 0 : size;
    visible_.push_back({.variable = entry.index, .value = address, .whole_size = whole_size, .is_address = true});
    scope_has_changed_ = true;
    if (!address.is_slot()) return;
  }
  const Value holder = address.is_slot() ? address : spill(address);
  ir::Slot& slot = b_->function()[holder.slot()];
  slot.variable = entry.index;
  slot.holds_address = holder != address;
  slot.stays_in_memory = !is_optimizing_;
}

// The bounds among the parameters get their slots only after the parameters have been described.
void DebugScopes::show_bounds() {
  for (const DebugTypes::Bound& bound : info_.bounds().subspan(shown_bounds_)) {
    const Value address = Value::from_bits(bound.variable->lowered);
    if (!address.is_slot() || address.index() >= b_->function().slots.size()) return;
    show(bound.entry, address, size_of(bound.variable->type));
    ++shown_bounds_;
  }
}

void DebugScopes::add_variable(const Variable& variable, bool is_reachable) {
  const debug::EntryId entry = info_.add_local(innermost(), variable);
  const Value address = Value::from_bits(variable.lowered);
  if (address.is_slot() || is_reachable) show(entry, address, size_of(variable.type));
  show_bounds();
}

void DebugScopes::add_parameters(const Function& function, Value self) {
  if (self) {
    const debug::EntryId entry = info_.add_this(innermost(), function);
    if (is_optimizing_) {
      visible_.push_back({.variable = entry.index, .value = self, .size = kPointerSize, .whole_size = kPointerSize});
      scope_has_changed_ = true;
    } else {
      show(entry, spill(self), kPointerSize);
    }
  }
  for (const Variable* param : function.params) {
    // A debugger tells overloads apart by their parameters, named or not.
    param->name ? add_variable(*param, true) : void(info_.add_local(innermost(), *param));
  }
}

void FunctionLowering::record_location(SourceLoc loc) { lines_->scopes.set_location(loc); }

void FunctionLowering::record_variable(const Variable& variable) {
  if (!variable.name || variable.is_decomposed) return;
  if (variable.is_automatic()) return debug_->scopes.add_variable(variable, reachable_);
  debug_->add_static(variable, unit_.global_of(variable), debug_->scopes.innermost());
}

void FunctionLowering::record_parameters(const Function& function) { debug_->scopes.add_parameters(function, this_); }

}  // namespace quern::lower
