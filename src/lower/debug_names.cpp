#include "lower/debug_names.h"

#include "ast/type_printer.h"
#include "base/format.h"
#include "base/stack.h"

namespace quern::lower {
namespace {

// The name of an instance can be exponentially longer than its source.
constexpr std::size_t kLongestName = 4096;

}  // namespace

std::string function_name(const Function& function) {
  const std::string owner(function.owner() ? spelling_of(*function.owner()) : "");
  switch (function.function_kind) {
  case FunctionKind::Constructor: return owner.empty() ? "<constructor>" : owner;
  case FunctionKind::Destructor: return '~' + owner;
  case FunctionKind::Conversion: return "operator " + type_to_string(function.signature().result, true);
  default: return std::string(spelling_of(function));
  }
}

std::string_view DebugNames::name_of(const Tag& tag) {
  if (!tag.name) return tag.typedef_name && is_cxx_ ? tag.typedef_name->text() : std::string_view();
  if (!tag.instance || !tag.instance->primary) return tag.name->text();
  const u32 id = tag.type->id;
  if (id >= name_indices_.size()) name_indices_.resize(id + 1);
  if (name_indices_[id] == 0) {
    std::string name(tag.name->text());
    append_arguments(name, tag.instance);
    instance_names_.push_back(arena_.copy_string(name));
    name_indices_[id] = instance_names_.size();
  }
  return instance_names_[name_indices_[id] - 1];
}

void DebugNames::append_name(std::string& out, const Decl& decl) {
  if (decl.parent->parent && !decl.parent->is<Function>()) {
    append_name(out, *decl.parent);
    out += "::";
  }
  const std::string_view name = decl.is<Tag>() ? name_of(decl.as<Tag>()) : spelling_of(decl);
  out += !name.empty() ? name : decl.is<Namespace>() ? "(anonymous namespace)" : "<unnamed>";
}

void DebugNames::append_type(std::string& out, QualType type) {
  check_nesting();
  const bool is_pointer = type->is_pointer() || type->is_reference();
  if (is_pointer && !type.pointee()->is_function() && !type.pointee()->is_array()) {
    append_type(out, type.pointee());
    out += type->is_pointer() ? "*" : type->kind == TypeKind::LValueRef ? "&" : "&&";
    if (type.is_const()) out += " const";
  } else if (type->is_record() || type->is_enum()) {
    out += type.is_const() ? "const " : "";
    out += type.is_volatile() ? "volatile " : "";
    append_name(out, type->is_record() ? static_cast<const Tag&>(*type.record()) : *type.enumeration());
  } else if (const auto* value = type->try_as<ValueType>(); value && value->type->is_enum()) {
    append_type(out += '(', value->type);
    append_format(out, "){}", static_cast<i64>(value->value));
  } else {
    out += type_to_string(type, true);
  }
}

void DebugNames::append_arguments(std::string& out, const Instance* instance) {
  if (!instance || !instance->primary) return;
  out += out.ends_with('<') ? " <" : "<";
  const std::size_t start = out.size();
  for_each_argument(*instance, [&](TemplateArg argument, std::string_view) {
    if (out.size() > kLongestName) return;
    if (out.size() != start) out += ", ";
    append_type(out, argument);
  });
  if (out.size() > kLongestName) out.replace(start, std::string::npos, "...");
  out += out.ends_with('>') ? " >" : ">";
}

}  // namespace quern::lower
