// Globals are known here by their names in the source, since a variable's symbol does not tell its type and a
// function's does not tell its result.
#include "pipeline/global_log.h"

#include <map>

#include "ast/type_printer.h"
#include "base/format.h"
#include "diag/driver_diags.h"
#include "link/explain/source_name.h"

namespace quern::pipeline {
namespace {

using Kind = TypeShape::Kind;

// Function types can nest so that their size doubles with each level.
constexpr int kDeepestShape = 4;

TypeShape shape_of(QualType type, int depth = 0) {
  if (depth == kDeepestShape) return {};
  if (type->is_void()) return {Kind::Void};
  if (type->is_enum() || type->is_bool() || (type->size == 1 && type->is_integer())) return {Kind::Integer, type->size};
  if (type->is_integer()) return {type->is_signed ? Kind::Signed : Kind::Unsigned, type->size};
  if (type->is_floating()) return {Kind::Floating, type->size};
  if (type->is_record()) return {Kind::Record, type.record()->is_complete ? type->size : 0};
  if (type->is_pointer() || type->is_reference()) {
    return {Kind::Pointer, 0, {type.pointee()->is_void() ? TypeShape() : shape_of(type.pointee(), depth + 1)}};
  }
  if (type->is_array()) {
    const ArrayType& array = type->as<ArrayType>();
    return {Kind::Array, array.bound == ArrayBound::Fixed ? array.count : 0, {shape_of(type.element(), depth + 1)}};
  }
  const FunctionType* function = type->try_as<FunctionType>();
  if (!function) return {Kind::Other, type->size};
  TypeShape shape{Kind::Function, 0, {shape_of(function->result, depth + 1)}};
  if (!function->flags.has_prototype) return shape;
  shape.size = function->params.size() + 1;
  for (const QualType parameter : function->params) shape.parts.push_back(shape_of(parameter, depth + 1));
  return shape;
}

bool agree(const TypeShape& a, const TypeShape& b) {
  if (a.kind == Kind::Any || b.kind == Kind::Any) return true;
  // Characters and enumerations are signed in one language or file and unsigned in the next.
  const auto is_either = [](Kind kind, Kind other) {
    return kind == Kind::Integer && (other == Kind::Signed || other == Kind::Unsigned);
  };
  if (a.kind != b.kind && !is_either(a.kind, b.kind) && !is_either(b.kind, a.kind)) return false;
  if (a.size && b.size && a.size != b.size) return false;
  for (std::size_t i = 0; i < std::min(a.parts.size(), b.parts.size()); ++i) {
    if (!agree(a.parts[i], b.parts[i])) return false;
  }
  return true;
}

std::string parameter_list(const FunctionType& type) {
  std::string text = "(";
  for (const QualType parameter : type.params)
    append_format(text, "{}{}", text.size() > 1 ? ", " : "", type_to_string(parameter, true));
  return text + format("){}{}", type.flags.this_qualifiers & kConst ? " const" : "",
                       std::string(static_cast<u8>(type.flags.ref_qualifier), '&'));
}

template <class Entity>
GlobalNote make_note(const Entity& entity, const SourceManager& sources, bool is_cxx, bool with_type) {
  const PresumedLoc place = sources.presumed(entity.loc);
  GlobalNote note{entity.has_c_linkage ? std::string(entity.name->text()) : qualified_name(entity),
                  {},
                  {std::string(place.file), place.line},
                  entity.is_defined};
  note.linkage = entity.linkage;
  if (!entity.has_c_linkage && entity.type->is_function())
    note.parameters = parameter_list(entity.type->template as<FunctionType>());
  if (with_type && entity.linkage == Linkage::External && entity.attr_values->asm_label.empty() && !entity.instance) {
    note.type = type_to_string(entity.type, is_cxx);
    note.shape = shape_of(entity.type);
  }
  return note;
}

}  // namespace

void GlobalLog::begin(Demand& demand, TypeTable& types) {
  demand_ = &demand;
  next_.begin(*this, types);
}

void GlobalLog::define(const Function& function) {
  if (function.linkage != Linkage::Vague) defined_.push_back(&function);
  next_.define(function);
}

void GlobalLog::define(const Variable& variable) {
  if (variable.name && variable.linkage <= Linkage::External) defined_.push_back(&variable);
  next_.define(variable);
}

void GlobalLog::need(Function& function) {
  if (!function.is_needed && function.linkage == Linkage::External) needed_.push_back(&function);
  demand_->need(function);
}

void GlobalLog::need(Variable& variable) {
  if (!variable.is_needed && variable.linkage == Linkage::External) needed_.push_back(&variable);
  demand_->need(variable);
}

void GlobalLog::need_vtable(Record& record) {
  if (needed_vtables_.empty() || needed_vtables_.back() != &record) needed_vtables_.push_back(&record);
  demand_->need_vtable(record);
}

std::vector<GlobalNote> GlobalLog::notes(const SourceManager& sources, bool is_cxx, bool with_types) const {
  std::vector<GlobalNote> notes;
  const auto add = [&](const auto* entity, bool is_definition) {
    // The system's declarations agree with each other, and finding their lines would cost a pass over its headers.
    if (!entity || !entity->name || !entity->loc || entity->is_defined != is_definition ||
        sources.is_system_header(entity->loc))
      return;
    notes.push_back(make_note(*entity, sources, is_cxx, with_types));
  };
  for (const bool is_definition : {true, false}) {
    if (!is_definition && !with_types) break;
    for (const Decl* decl : is_definition ? defined_ : needed_) {
      add(decl->try_as<Function>(), is_definition);
      add(decl->try_as<Variable>(), is_definition);
    }
  }
  for (const Record* record : needed_vtables_) {
    const auto key = std::find_if(
        record->virtual_functions.begin(), record->virtual_functions.end(),
        [](const Function* function) { return !function->is_pure && !function->is_inline && !function->is_implicit; });
    if (key == record->virtual_functions.end() || (*key)->is_defined || sources.is_system_header((*key)->loc)) continue;
    notes.push_back(make_note(**key, sources, is_cxx, false));
    notes.back().key_function_of = qualified_name(*record);
  }
  return notes;
}

// Each declaration is compared with the definition, or with the first declaration if no source has the definition.
void SourceAwareSink::warn_about_types(Diagnostics& diagnostics) const {
  std::map<std::pair<std::string_view, std::string_view>, const GlobalNote*> standards;
  for (const bool is_definition : {true, false}) {
    for (const std::span<const GlobalNote> notes : inputs_) {
      for (const GlobalNote& note : notes) {
        if (note.type.empty() || note.is_definition != is_definition) continue;
        const GlobalNote& standard = *standards.try_emplace({note.name, note.parameters}, &note).first->second;
        if (agree(note.shape, standard.shape)) continue;
        diagnostics.report(Diag::TypesDisagree, note.name, note.type, note.place.file, note.place.line, standard.type,
                           standard.place.file, standard.place.line);
      }
    }
  }
}

std::optional<link::SourcePlace> SourceAwareSink::find_in_source(std::size_t input, std::string_view symbol) {
  const link::SourceName name(symbol);
  const std::string qualified = name.qualified();
  const GlobalNote* found = nullptr;
  std::size_t overloads = 0;
  for (const GlobalNote& note : inputs_[input]) {
    if (!note.is_definition || note.name != qualified) continue;
    if (note.parameters == name.parameters) return note.place;
    found = &note;
    ++overloads;
  }
  // The demangler spells some types in its own way.
  return overloads == 1 ? std::optional(found->place) : std::nullopt;
}

std::optional<link::Cause> SourceAwareSink::explain_from_sources(std::string_view symbol) {
  const link::SourceName name(symbol);
  const std::string qualified = name.qualified();
  for (const std::span<const GlobalNote> notes : inputs_) {
    for (const GlobalNote& note : notes) {
      const std::string place = format("{}:{}", note.place.file, note.place.line);
      if (symbol.starts_with("_ZTV") && note.key_function_of == qualified) {
        return link::Cause{format("'{}{}', declared at {}, is not defined; a class's tables are compiled with its "
                                  "first virtual function that is neither inline nor pure",
                                  note.name, note.parameters, place),
                           "define that function, or declare it '= 0'"};
      }
      if (!note.is_definition || note.name != qualified || note.parameters != name.parameters) continue;
      if (note.linkage == Linkage::Internal) {
        return link::Cause{format("{} defines it as 'static', which hides it from other files", place),
                           "remove 'static' there"};
      }
      if (note.linkage == Linkage::InlineOnly) {
        return link::Cause{format("{} defines it 'inline', which in C gives it no symbol", place),
                           "write 'static inline' there, or declare it 'extern' in one source file"};
      }
    }
  }
  return std::nullopt;
}

}  // namespace quern::pipeline
