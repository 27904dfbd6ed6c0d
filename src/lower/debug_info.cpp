#include "lower/debug_info.h"

#include "ast/constant.h"
#include "base/build_paths.h"
#include "base/name.h"
#include "lower/unit.h"

namespace quern::lower {
namespace {

using debug::Attribute;
using debug::EntryId;
using debug::Key;
using Kind = Attribute::Kind;
using debug::flag;
using debug::number;
using debug::number_if;
using debug::reference;
using debug::text;

constexpr EntryId kRoot = debug::Unit::kRoot;

// DW_LANG_*
enum LanguageCode : u8 { kC11 = 0x1d, kCxx14 = 0x21 };

}  // namespace

DebugInfo::DebugInfo(Unit& unit)
    : scopes(*this, unit.language.optimize != 0),
      unit_(unit),
      records_(*(unit.module.debug = std::make_shared<debug::Unit>())),
      names_(records_.arena, unit.language.is_cxx()),
      types_(*this, unit, names_) {
  records_.directory = mapped_path(unit.options.directory);
  records_.files.push_back(mapped_path(unit.options.main_file));
  for (u32* symbol : {&records_.abbreviations, &records_.lines, &records_.ranges, &records_.locations})
    *symbol = add_symbol();
  records_.describe(kRoot, {text(Key::Producer, "Quern"), number(Key::Language, unit.language.is_cxx() ? kCxx14 : kC11),
                            text(Key::Name, records_.files[0]), text(Key::Directory, records_.directory)});
}

std::string_view DebugInfo::mapped_path(std::string_view path) {
  return keep(quern::mapped_path(unit_.options.prefix_map, path));
}

ir::Location DebugInfo::locate(SourceLoc loc) {
  if (!loc) return {};
  const PresumedLoc place = unit_.options.sources->presumed(loc);
  if (place.file_id >= file_numbers_.size()) file_numbers_.resize(place.file_id + 1);
  if (file_numbers_[place.file_id] == 0) {
    file_numbers_[place.file_id] = records_.files.size();
    records_.files.push_back(mapped_path(place.file));
  }
  return {.line = place.line, .file = file_numbers_[place.file_id]};
}

u32 DebugInfo::add_symbol() {
  return unit_.module.add_global({.kind = ir::GlobalKind::Label, .linkage = ir::Linkage::Private}).index;
}

EntryId DebugInfo::add_function(GlobalId global, const Function* function, SourceLoc loc) {
  types_.begin_function();
  const std::string_view symbol = unit_.module[global].name;
  std::string name = function ? function_name(*function) : std::string(symbol);
  if (function) names_.append_arguments(name, function->instance);
  const ir::Location place = locate(loc);
  const EntryId result = function ? types_.type_entry(function->signature().result, function->written_with) : EntryId();
  const EntryId entry = records_.add(
      function ? types_.scope_of(*function) : kRoot, debug::Tag::Function,
      {text(Key::Name, keep(name)), text(Key::LinkageName, symbol != name ? symbol : ""),
       number_if(place.line, Key::File, place.file), number_if(place.line, Key::Line, place.line),
       reference(Key::Type, result), flag(Key::External, !unit_.module[global].is_local()),
       flag(Key::Prototyped, function && function->signature().flags.has_prototype), flag(Key::Artificial, !function)});
  types_.keep_bounds_in(entry);
  records_[entry].symbol = global.index;
  if (global.index >= records_.functions.size()) records_.functions.resize(global.index + 1);
  records_.functions[global.index] = {entry, add_symbol(),
                                      !unit_.options.debug_library && unit_.options.sources->is_toolchain_header(loc)};
  return entry;
}

EntryId DebugInfo::add_local(EntryId scope, const Variable& variable) {
  const ir::Location place = locate(variable.loc);
  return add_automatic(records_, scope,
                       variable.storage == Storage::Parameter ? debug::Tag::Parameter : debug::Tag::Variable,
                       {text(Key::Name, spelling_of(variable)), number_if(place.line, Key::File, place.file),
                        number_if(place.line, Key::Line, place.line),
                        reference(Key::Type, types_.type_entry(variable.type, variable.written_with))});
}

EntryId DebugInfo::add_this(EntryId scope, const Function& function) {
  const QualType object = function.this_type();
  return add_automatic(records_, scope, debug::Tag::Parameter,
                       {text(Key::Name, "this"),
                        reference(Key::Type, types_.type_entry(unit_.type_table().pointer_to(object).with(kConst))),
                        flag(Key::Artificial)});
}

void DebugInfo::add_static(const Variable& variable, GlobalId global, EntryId scope) {
  if (!variable.name || variable.is_decomposed) return;
  std::string name(variable.name->text());
  names_.append_arguments(name, variable.instance);
  const std::string_view symbol = unit_.module[global].name;
  const ir::Location place = locate(variable.loc);
  // A debugger finds a static member through its symbol.
  const bool is_member = variable.parent->is<Record>();
  const EntryId type = types_.type_entry(variable.type, variable.written_with);
  // AArch64 has no relocation for a thread-local variable's offset here, so the same goes for those.
  const bool goes_by_symbol = is_member || (variable.storage == Storage::Thread && unit_.module.arch == Arch::AArch64);
  const Kind location = goes_by_symbol                        ? Kind::Absent
                        : variable.storage == Storage::Thread ? Kind::ThreadLocal
                                                              : Kind::Static;
  const EntryId entry = records_.add(scope ? scope : types_.scope_of(variable), debug::Tag::Variable,
                                     {text(Key::Name, keep(name)),
                                      text(Key::LinkageName, goes_by_symbol ? symbol : ""),
                                      number_if(place.line, Key::File, place.file),
                                      number_if(place.line, Key::Line, place.line),
                                      reference(Key::Type, type),
                                      flag(Key::External, !scope && !unit_.module[global].is_local()),
                                      flag(Key::Declaration, goes_by_symbol),
                                      {Key::Location, location}});
  records_[entry].symbol = global.index;
}

// One that has no storage. A debugger takes a floating value by its bits.
void DebugInfo::add_constant(const Variable& variable) {
  u64 bits = 0;
  std::ranges::copy(variable.value->bytes, reinterpret_cast<char*>(&bits));
  const bool is_member = variable.parent->is<Record>();
  const u32 unused_bits = 64 - 8 * variable.type->size;
  const i64 value = variable.type->is_signed ? static_cast<i64>(bits << unused_bits) >> unused_bits : bits;
  const ir::Location place = locate(variable.loc);
  const EntryId type = types_.type_entry(variable.type, variable.written_with);
  records_.add(
      types_.scope_of(variable), debug::Tag::Variable,
      {text(Key::Name, spelling_of(variable)), number_if(place.line, Key::File, place.file),
       number_if(place.line, Key::Line, place.line), reference(Key::Type, type), flag(Key::External, is_member),
       flag(Key::Declaration, is_member), constant_value(variable.type, value)});
}

void DebugInfo::finish(Demand& demand) {
  types_.keep_bounds_in(kRoot);
  if (!unit_.options.lines_only) {
    for (const Decl* decl : demand.folded_constants())
      decl->is<Variable>() ? add_constant(decl->as<Variable>()) : void(types_.type_entry(decl->as<Enum>().type));
  }
  types_.describe_records(demand);
}

}  // namespace quern::lower
