#include "explain/definitions.h"

#include "debug/records.h"
#include "explain/symbols.h"

namespace quern::explain {
namespace {

// No line table has this many files. The line is then a place already.
constexpr u32 kPlaced = ~u32{0};

}  // namespace

quern::Sink& DefinitionRecorder::watch(quern::Sink& next, bool is_cxx) {
  trees_.emplace(places_, is_cxx);
  lowering_ = &next;
  return *this;
}

ir::Sink& DefinitionRecorder::watch(ir::Sink& next, const ir::Module& module) {
  module_ = &module;
  optimizer_ = &next;
  return *this;
}

SourceLine DefinitionRecorder::line_of(SourceLoc loc) const { return {kPlaced, places_.of(loc)}; }

u32 DefinitionRecorder::place_of(SourceLine line) const {
  if (line.file == kPlaced) return line.line;
  return line.line && line.file < files_.size() ? places_.of_presumed(files_[line.file].presumed, line.line) : 0;
}

void DefinitionRecorder::note_static(const Variable& variable, i32 definition) {
  if (variable.is_automatic() || variable.lowered == 0) return;
  statics_.emplace_back(ir::GlobalId(variable.lowered - 1), Origin{places_.of(variable.loc), definition});
}

void DefinitionRecorder::left_out(SourceLoc statement) {
  const Place place = places_.of(statement);
  if (place && (left_out_.empty() || left_out_.back() != place)) left_out_.push_back(place);
}

void DefinitionRecorder::define(const Function& function) {
  const Clock::Stop stop(clock_);
  const ScopedValue origin(current_, {places_.of(function.loc), static_cast<i32>(trees_->add(function))});
  lowering_->define(function);
  for (const Variable* variable : trees_->variables()) note_static(*variable, current_.definition);
}

void DefinitionRecorder::define(const Variable& variable) {
  const Clock::Stop stop(clock_);
  const i32 definition = variable.name ? static_cast<i32>(trees_->add(variable)) : -1;
  lowering_->define(variable);
  note_static(variable, definition);
}

void DefinitionRecorder::end_function(ir::Function& function) {
  const Clock::Stop stop(clock_);
  SmallVector<History::SlotName> names;
  for (const Variable* variable : current_.definition < 0 ? std::span<const Variable* const>() : trees_->variables()) {
    const ir::Value address = ir::Value::from_bits(variable->lowered);
    if (!variable->name || !variable->is_automatic() || !address.is_slot()) continue;
    // One definition may give several functions, like a constructor with its thunks.
    if (address.index() >= function.slots.size()) continue;
    names.push_back({address.index(), variable->name->text(), line_of(variable->loc)});
  }
  functions_.push_back({std::make_unique<History>(*module_, *this, function, names), current_});
  for (const Place place : left_out_) functions_.back().history->note_left_out({kPlaced, place});
  left_out_.clear();
  histories_.resize(module_->global_count());
  histories_[function.global.index] = functions_.back().history.get();
  optimizer_->end_function(function);
}

void DefinitionRecorder::finish() {
  const Clock::Stop stop(clock_);
  if (lowering_ && !std::exchange(is_finishing_, true)) return lowering_->finish();
  is_lowered_ = true;
  index_files();
  optimizer_->finish();
}

void DefinitionRecorder::index_files() {
  places_.index_presumed_lines();
  if (!module_ || !module_->debug || !files_.empty()) return;
  for (const std::string_view path : module_->debug->files) {
    const u32 presumed = places_.presumed_file(path);
    const Place first = places_.of_presumed(presumed, 1);
    files_.push_back({presumed, first && places_.file_at(first).is_system});
  }
}

// The optimizer may have made the function itself.
History* DefinitionRecorder::history_of(const ir::Function& function) const {
  return function.global.index < histories_.size() ? histories_[function.global.index] : nullptr;
}

void DefinitionRecorder::after_pass(const ir::Function& function, std::string_view pass) {
  if (History* history = history_of(function)) history->after_pass(function, pass);
}

void DefinitionRecorder::unreachable(const ir::Function& function, ir::BlockId block) {
  if (History* history = history_of(function)) history->unreachable(function, block);
}

void DefinitionRecorder::renumbered(const ir::Function& old, const ir::Function& fresh) {
  if (History* history = history_of(old)) history->renumber(old, fresh);
}

void DefinitionRecorder::close() {
  index_files();
  const auto add = [&](ir::GlobalId global, Origin origin) {
    const u32 number = symbols_.intern((*module_)[global].name);
    if (number >= origins_.size()) origins_.resize(number + 1);
    if (number != 0) origins_[number] = origin;
  };
  for (const Lowered& function : functions_) add(function.history->global(), function.origin);
  for (const auto& [global, origin] : statics_) add(global, origin);
  // Like a complete constructor that is the base one under another name.
  for (u32 index = 0; module_ && index < module_->global_count(); ++index) {
    const ir::GlobalId target = (*module_)[ir::GlobalId(index)].alias_of;
    if (target) add(ir::GlobalId(index), origin_of((*module_)[target].name));
  }
}

DefinitionRecorder::Origin DefinitionRecorder::origin_of(std::string_view symbol) const {
  const u32 number = symbols_.find(symbol).value_or(0);
  return number < origins_.size() ? origins_[number] : Origin();
}

void DefinitionRecorder::write_trees(Json& json) const {
  if (trees_) return trees_->write(json);
  json.open_array("strings").close_array().open_array("definitions").close_array();
}

void DefinitionRecorder::write_functions(Json& json) const {
  json.open_array("functions");
  for (const Lowered& function : functions_) {
    write_symbol_name(json.open_object(), (*module_)[function.history->global()].name);
    json.number("place", function.origin.place).number("definition", function.origin.definition);
    function.history->write(json);
    json.close_object();
  }
  json.close_array();
}

}  // namespace quern::explain
