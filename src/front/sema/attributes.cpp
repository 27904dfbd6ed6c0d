#include "front/sema/attributes.h"

#include "base/parse_number.h"
#include "base/text.h"
#include "diag/front_diags.h"
#include "front/sema/expressions.h"
#include "front/sema/types.h"

namespace quern {

namespace {

constexpr AttributeInfo kAttributes[] = {
    {"", AttributeAction::Unknown},
#define FLAG(name, attr) {name, AttributeAction::Flag, Attr::attr},
#define VALUED(id, name) {name, AttributeAction::id},
#define HINT(name) {name, AttributeAction::Hint},
#define REFUSED(name) {name, AttributeAction::Refused},
#include "front/sema/attributes.def"
};

struct Mode {
  std::string_view name;
  u8 size;             // of an integer
  TypeKind real = {};  // or the floating type
  bool is_complex = false;
};

constexpr Mode kModes[] = {
    {"QI", 1},
    {"byte", 1},
    {"HI", 2},
    {"SI", 4},
    {"DI", 8},
    {"word", 8},
    {"pointer", 8},
    {"unwind_word", 8},
    {"TI", 16},
    {"HF", 0, TypeKind::Float16},
    {"SF", 0, TypeKind::Float},
    {"DF", 0, TypeKind::Double},
    {"XF", 0, TypeKind::LongDouble},
    {"TF", 0, TypeKind::Float128},
    {"HC", 0, TypeKind::Float16, true},
    {"SC", 0, TypeKind::Float, true},
    {"DC", 0, TypeKind::Double, true},
    {"XC", 0, TypeKind::LongDouble, true},
    {"TC", 0, TypeKind::Float128, true},
};

QualType apply_mode(Sema& s, QualType type, Name* name, SourceLoc loc) {
  // A vector's mode is a V and the number of lanes before that of one lane, as in V4SF.
  std::string_view text = without_underscores(name->text());
  u32 lanes = 0;
  if (text.size() > 3 && text[0] == 'V' && parse_number(text.substr(1, text.size() - 3), lanes))
    text.remove_prefix(text.size() - 2);
  const auto* mode = std::ranges::find(kModes, text, &Mode::name);
  if (mode == std::end(kModes) || (mode->real == TypeKind::LongDouble && s.target.arch != Arch::X86_64))
    return s.type_error(loc, Diag::UnknownMode, name);
  if (mode->size == type->size && type->is_pointer() && lanes == 0) return type;
  if (mode->size ? !type->is_integer() : mode->is_complex ? !type->is_complex() : !type->is_floating()) {
    return s.type_error(loc, Diag::ModeDoesNotFit, name, type);
  }
  const QualType long_double = s.types.basic(TypeKind::LongDouble);
  const QualType real =
      mode->real == TypeKind::Float128 && long_double->is_binary128 ? long_double : s.types.basic(mode->real);
  const QualType scalar = mode->size ? s.types.integer_of_size(mode->size, type->is_signed) : real;
  const QualType one = mode->is_complex ? s.types.complex_of(scalar) : scalar;
  if (text.size() == without_underscores(name->text()).size()) return one.with(type.qualifiers());
  return build_vector_type(s, one, s.types.value(s.types.size_type(), lanes * one->size), loc).with(type.qualifiers());
}

}  // namespace

const AttributeInfo& find_attribute(std::string_view name, Arch arch) {
  name = without_underscores(name);
#define X86_ONLY(text) \
  if (arch != Arch::X86_64 && name == (text)) return kAttributes[0];
#include "front/sema/attributes.def"
  const auto* found = std::find_if(std::begin(kAttributes), std::end(kAttributes),
                                   [&](const AttributeInfo& info) { return info.name == name; });
  return found == std::end(kAttributes) ? kAttributes[0] : *found;
}

const AttributeInfo& find_attribute(Name* name, Arch arch) {
  if (name->attribute == 0) name->attribute = &find_attribute(name->text(), arch) - kAttributes;
  return kAttributes[name->attribute];
}

u32 standard_attribute_version(std::string_view name, bool is_cxx) {
  name = without_underscores(name);
#define STANDARD(text, c_version, cxx_version) \
  if (name == (text)) return is_cxx ? (cxx_version) : (c_version);
#include "front/sema/attributes.def"
  return 0;
}

AttrValues& values_of(Sema& s, Attributes& attributes) {
  if (!attributes.values) attributes.values = s.nodes.make<AttrValues>();
  return *attributes.values;
}

AttrValues& edit_values(Sema& s, Decl& decl) {
  AttrValues* copy = s.arena.make<AttrValues>(*decl.attr_values);
  decl.attr_values = copy;
  return *copy;
}

void request_alignment(Sema& s, Attributes& attributes, Expr* alignment) {
  constexpr i128 kLargestAlignment = 1 << 28;
  if (alignment->is_dependent()) {
    SmallVector<Expr*, 2> pending(values_of(s, attributes).dependent_alignments);
    pending.push_back(alignment);
    attributes.values->dependent_alignments = s.arena.copy(pending);
    return;
  }
  const std::optional<i128> value = require_integer_constant(s, alignment, "an alignment");
  if (!value || *value == 0) return;
  if (*value < 0 || *value > kLargestAlignment || !std::has_single_bit(static_cast<u64>(*value))) {
    s.report(alignment->loc, Diag::BadAlignment);
    return;
  }
  u32& requested = values_of(s, attributes).alignment;
  requested = std::max<u32>(requested, *value);
}

u32 parse_optimize_options(std::string_view text) {
  const auto has = [&](std::string_view option) { return text.find(option) != std::string_view::npos; };
  const bool wraps = (has("wrapv") && !has("no-wrapv")) || has("no-strict-overflow");
  return (wraps ? attr_bit(Attr::WrapsSigned) : 0) |
         (has("no-strict-aliasing") ? attr_bit(Attr::NoStrictAliasing) : 0) |
         (has("no-stack-protector") ? attr_bit(Attr::NoStackProtector) : 0);
}

std::optional<Visibility> parse_visibility(std::string_view text) {
  if (text == "default") return Visibility::Default;
  if (text == "hidden") return Visibility::Hidden;
  if (text == "protected") return Visibility::Protected;
  if (text == "internal") return Visibility::Internal;
  return std::nullopt;
}

void apply_attributes_with_values(Sema& s, Decl& decl, const Attributes& attributes) {
  if (attributes.visibility != Visibility::Unspecified) decl.visibility = attributes.visibility;
  if (!attributes.values) return;
  const AttrValues& added = *attributes.values;
  AttrValues& values = edit_values(s, decl);
  if (added.alignment) {
    values.own_alignment = std::max(values.own_alignment, added.alignment);
    values.alignment = decl.is<Typedef>() ? added.alignment : std::max(values.alignment, added.alignment);
    // `aligned` can lower the alignment of a typedef or variable, but not of a member.
    values.alignment_is_exact |= !attributes.has_alignas && (decl.is<Typedef>() || decl.is<Variable>());
  }
  if (added.tls_model != TlsModel::Unspecified) values.tls_model = added.tls_model;
  if (added.constructor_priority) values.constructor_priority = added.constructor_priority;
  if (added.destructor_priority) values.destructor_priority = added.destructor_priority;
  if (added.format.format) values.format = added.format;
  values.code_attrs |= added.code_attrs;
  if (!added.symbol_versions.empty()) values.symbol_versions = added.symbol_versions;
  if (added.cleanup) values.cleanup = added.cleanup;
  if (!added.abi_tags.empty()) values.abi_tags = added.abi_tags;
  if (!added.dependent_alignments.empty()) values.dependent_alignments = added.dependent_alignments;
  if (!added.target.empty()) values.target = added.target;
  if (!added.message.empty()) values.message = added.message;
  if (!added.call_message.empty()) values.call_message = added.call_message;
  const auto take = [&](std::string_view AttrValues::*text, std::string_view what) {
    if ((added.*text).empty()) return;
    if (!(values.*text).empty() && values.*text != added.*text)
      s.report(attributes.loc, Diag::ConflictingAttribute, what, decl);
    values.*text = added.*text;
  };
  take(&AttrValues::asm_label, "asm label");
  take(&AttrValues::section, "section");
  take(&AttrValues::alias, "alias");
  take(&AttrValues::ifunc, "ifunc");
}

void apply_attributes(Sema& s, Decl& decl, const DeclSpec& spec, const Declarator& declarator) {
  if (spec.typedef_decl) decl.written_with = spec.named_typedef();
  if (const u32 alignment = decl.is<Function>() ? 0 : typedef_alignment(spec, declarator)) {
    AttrValues& values = edit_values(s, decl);
    values.alignment = std::max(values.alignment, alignment);
    values.alignment_is_exact = true;
  }
  if (spec.typedef_decl && !spec.typedef_decl->attr_values->dependent_alignments.empty() && !decl.is<Function>() &&
      spec.typedef_decl->parent->is_templated && keeps_alignment(declarator)) {
    edit_values(s, decl).dependent_alignments = spec.typedef_decl->attr_values->dependent_alignments;
  }
  // A typedef's `unused` is meant for the variables of its type.
  if (spec.typedef_decl && decl.is<Variable>()) decl.attrs |= spec.typedef_decl->attrs & attr_bit(Attr::Unused);
  apply_attributes(s, decl, spec.attributes);
  apply_attributes(s, decl, declarator.attributes);
  if (spec.is_noreturn) decl.attrs |= attr_bit(Attr::NoReturn);
}

QualType apply_type_attributes(Sema& s, QualType type, const Attributes& attributes) {
  if (attributes.mode && !type->is_error()) type = apply_mode(s, type, attributes.mode, attributes.loc);
  if (attributes.vector_size && !type->is_error())
    type = build_vector_type(s, type, attributes.vector_size, attributes.loc);
  return type;
}

void allow_aliasing(QualType type) { type.base_element()->may_alias = true; }

}  // namespace quern
