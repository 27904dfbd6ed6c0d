// The lines, blocks and local variables of a function, for a debugger. Variables have a place only at -O0.
#include "lower/debug_info.h"
#include "lower/function_lowering.h"

namespace quern::lower {

void FunctionLowering::record_location(SourceLoc loc, GlobalId marker) {
  ir::Location location = lines_->locate(loc);
  const FlatVector<ir::Location>& known = b_.function().locations;
  // The first location is the prologue's alone.
  const bool is_same = known.size() > 2 && known.back().line == location.line && known.back().file == location.file;
  if (!marker && (is_same || (location.line == 0 && !known.empty()))) return;
  location.marker = marker;
  b_.set_location(b_.function().add_location(location));
}

// Variables that are declared from here on are visible until close_debug_block() is given the result.
GlobalId FunctionLowering::open_debug_block(SourceLoc loc) {
  const GlobalId begin = debug_->add_marker(), end = debug_->add_marker();
  debug_scopes_.push_back(debug_->add_block(debug_scopes_.back(), begin, end));
  record_location(loc, begin);
  return end;
}

void FunctionLowering::close_debug_block(GlobalId end) {
  debug_scopes_.pop_back();
  const FlatVector<ir::Location>& known = b_.function().locations;
  b_.set_location(b_.function().add_location({.line = known.back().line, .marker = end, .file = known.back().file}));
}

void FunctionLowering::name_slot(Value slot, debug::EntryId entry) {
  b_.function()[slot.slot()].stays_in_memory = true;
  b_.function()[slot.slot()].variable = entry.index;
}

void FunctionLowering::record_variable(const Variable& variable) {
  if (!variable.name || variable.is_decomposed || debug_scopes_.empty()) return;
  if (!variable.is_automatic()) return debug_->add_static(variable, unit_.global_of(variable), debug_scopes_.back());
  const Value address = Value::from_bits(variable.lowered);
  const debug::EntryId entry = debug_->add_local(debug_scopes_.back(), variable, !address.is_slot());
  if (!is_optimizing_ && (reachable_ || address.is_slot()))
    name_slot(address.is_slot() ? address : spill(address), entry);
}

void FunctionLowering::record_parameters(const Function& function) {
  if (this_) {
    const debug::EntryId entry = debug_->add_this(debug_scopes_.back(), function);
    if (!is_optimizing_) name_slot(spill(this_), entry);
  }
  for (const Variable* param : function.params) {
    // A debugger tells overloads apart by their parameters, named or not.
    param->name ? record_variable(*param) : void(debug_->add_local(debug_scopes_.back(), *param, false));
  }
}

}  // namespace quern::lower
