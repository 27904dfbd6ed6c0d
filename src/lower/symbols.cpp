// The globals that stand for functions and variables: their names, linkage, visibility and attributes.
#include "ast/builtins.h"
#include "ast/template_decl.h"
#include "base/format.h"
#include "lower/unit.h"

namespace quern::lower {
namespace {

struct AttributePair {
  Attr source;
  u32 lowered;
};

constexpr AttributePair kAttributes[] = {
    {Attr::AlwaysInline, ir::kAttrAlwaysInline},
    {Attr::Cold, ir::kAttrCold},
    {Attr::Const, ir::kAttrConst},
    {Attr::Flatten, ir::kAttrFlatten},
    {Attr::Hot, ir::kAttrHot},
    {Attr::Malloc, ir::kAttrMalloc},
    {Attr::NoInline, ir::kAttrNoInline},
    {Attr::NoStackProtector, ir::kAttrNoStackProtector},
    {Attr::Pure, ir::kAttrPure},
    {Attr::Retain, ir::kAttrRetain},
    {Attr::Used, ir::kAttrUsed},
    {Attr::WeakRef, ir::kAttrWeakRef},
};

constexpr std::pair<CodeAttr, u32> kCodeAttributes[] = {
    {CodeAttr::Naked, ir::kAttrNaked | ir::kAttrNoInline},
    {CodeAttr::NoIpa, ir::kAttrNoIpa | ir::kAttrNoInline},
    {CodeAttr::RealignStack, ir::kAttrRealignStack},
    {CodeAttr::StackProtect, ir::kAttrStackProtect},
};

// The extensions that the code generator has a use for.
constexpr std::pair<std::string_view, ir::Feature> kUsedFeatures[] = {
    {"sse3", ir::kSse3},     {"ssse3", ir::kSsse3}, {"sse4.1", ir::kSse41}, {"sse4.2", ir::kSse42},
    {"popcnt", ir::kPopcnt}, {"lzcnt", ir::kLzcnt}, {"bmi", ir::kBmi},      {"bmi2", ir::kBmi2},
};

// Whether the object must have a Vague definition even if nothing in it refers to that.
bool is_explicit_instantiation(const Instance* instance) {
  return instance && instance->kind == InstanceKind::ExplicitInstantiation;
}

u8 builtin_flags(const Function& function) {
  return function.builtin == Builtin::None ? BuiltinInfo::kMayThrow : builtin_info(function.builtin).flags;
}

}  // namespace

GlobalId Unit::named_global(std::string_view name, ir::GlobalKind kind) {
  GlobalTable::Entry& entry = named_.find(name);
  if (!entry.global) {
    entry.key = keep(name);
    entry.global = module.add_global({.name = entry.key, .kind = kind});
  }
  return entry.global;
}

Unit::FunctionSymbol& Unit::symbol_of(const Function& function) {
  if (function.lowered == 0) {
    const bool merges = is_structor(function) && function.is_defined && function.linkage != Linkage::InlineOnly &&
                        function.owner()->virtual_bases.empty();
    functions_.push_back({.merges_variants = merges});
    function.lowered = functions_.size();
  }
  return functions_[function.lowered - 1];
}

GlobalId Unit::global_of(const Function& function, Variant variant) {
  if (variant == Variant::Complete && symbol_of(function).merges_variants) variant = Variant::Base;
  const GlobalId global = declare(function, variant);
  if (!function.is_needed && wants_body(function)) demand_->need(const_cast<Function&>(function));
  return global;
}

// A body that is only for inlining is of no use unless there is inlining.
bool Unit::wants_body(const Function& function) const {
  return function.linkage != Linkage::InlineOnly || function.has(Attr::AlwaysInline) ||
         (language.optimize != 0 && language.inlining);
}

GlobalId Unit::declare(const Function& function, Variant variant) {
  if (const GlobalId known = symbol_of(function).variants[static_cast<u8>(variant)]) return known;
  ir::Global global{.kind = ir::GlobalKind::Function};
  if (function.attr_values->asm_label.empty()) {
    global.name = keep(function.has_c_linkage ? function.name->text() : mangler_.function(function, variant));
  }
  describe(function, global);
  const GlobalId id = symbol_of(function).variants[static_cast<u8>(variant)] = module.add_global(global);
  function_of_global_.resize(id.index + 1);
  function_of_global_[id.index] = &function;
  if (function.has(Attr::WeakRef)) add_alias(id, function);
  return id;
}

void Unit::describe_common(const Decl& decl, Linkage linkage, bool is_defined, ir::Global& global) {
  constexpr ir::Linkage kLinkages[] = {ir::Linkage::Internal, ir::Linkage::Internal, ir::Linkage::External,
                                       ir::Linkage::LinkOnce, ir::Linkage::InlineOnly};
  const bool has_c_linkage =
      decl.is<Function>() ? decl.as<Function>().has_c_linkage : decl.as<Variable>().has_c_linkage;
  if (!has_c_linkage && linkage != Linkage::InlineOnly && visibilities_.is_private(decl)) linkage = Linkage::Internal;
  global.linkage = kLinkages[static_cast<u8>(linkage)];
  if (decl.has(Attr::Weak) && linkage == Linkage::External) global.linkage = ir::Linkage::Weak;
  if (decl.has(Attr::WeakRef)) global.linkage = ir::Linkage::Weak;
  const bool is_here = is_defined && linkage != Linkage::InlineOnly;
  global.visibility = global.is_local() ? ir::Visibility::Default : visibilities_.of_symbol(decl, is_here);
  if (decl.attrs != 0) {
    for (const AttributePair& pair : kAttributes) global.attributes |= decl.has(pair.source) ? pair.lowered : 0;
  }
  const AttrValues& values = *decl.attr_values;
  if (!values.asm_label.empty()) global.name = keep(values.asm_label);
  if (!values.section.empty()) global.section = keep(values.section);
  if (values.code_attrs != 0) {
    for (const auto& [source, lowered] : kCodeAttributes) global.attributes |= values.has(source) ? lowered : 0;
  }
  if (!values.symbol_versions.empty()) global.attributes |= ir::kAttrUsed;
  if (!values.ifunc.empty()) global.attributes |= ir::kAttrIfunc;
}

void Unit::describe(const Function& function, ir::Global& global) {
  describe_common(function, function.linkage, function.is_defined, global);
  const u8 flags = call_flags(function), known = builtin_flags(function);
  if (flags & ir::kNoReturn) global.attributes |= ir::kAttrNoReturn;
  if (flags & ir::kNoUnwind) global.attributes |= ir::kAttrNoUnwind;
  if (known & BuiltinInfo::kConst) global.attributes |= ir::kAttrConst;
  if (known & BuiltinInfo::kPure) global.attributes |= ir::kAttrPure;
  if (function.builtin != Builtin::None) global.attributes |= ir::kAttrBuiltin;
  if (function.is_inline) global.attributes |= ir::kAttrInline;
  if (is_explicit_instantiation(function.instance)) global.attributes |= ir::kAttrUsed;
  // The lowest bit of a pointer to a member function says whether it is virtual.
  global.alignment = std::max(function.attr_values->alignment, function.has_this ? 2u : 1u);
}

u8 Unit::call_flags(const Function& function) const {
  const u8 known = builtin_flags(function);
  u8 flags = 0;
  if (function.has(Attr::NoReturn) || (known & BuiltinInfo::kNoReturn)) flags |= ir::kNoReturn;
  if (function.has(Attr::ReturnsTwice) || (known & BuiltinInfo::kReturnsTwice)) flags |= ir::kReturnsTwice;
  const bool is_plain_library = !(known & BuiltinInfo::kMayThrow) && !function.is_defined;
  if (function.throws == Throws::Never || function.has(Attr::NoThrow) || is_plain_library) flags |= ir::kNoUnwind;
  return flags;
}

InstructionSet::InstructionSet(const X86Features& features)
    : vector_register_size(features.has("avx512f") ? 64
                           : features.has("avx")   ? 32
                                                   : kVectorRegisterSize) {
  for (const auto& [name, bit] : kUsedFeatures) ir_features |= features.has(name) ? u64{bit} : 0;
}

InstructionSet Unit::instruction_set_of(const Function& function) const {
  if (function.attr_values->target.empty() || module.arch != Arch::X86_64) return instruction_set;
  X86Features features = options.x86_features;
  features.apply_target(function.attr_values->target);
  return InstructionSet(features);
}

// gcc goes by the caller alone, and a program that works with gcc agrees with that. But the intrinsics have no `target`
// attribute here, and a prototype need not repeat its definition's.
u32 Unit::vector_register_size(Value callee, u32 callers_size) const {
  const bool is_known = callee.is_global() && callee.global().index < function_of_global_.size();
  const Function* function = is_known ? function_of_global_[callee.global().index] : nullptr;
  if (!function) return callers_size;
  const u32 own = instruction_set_of(*function).vector_register_size;
  return function->is_defined ? own : std::max(own, callers_size);
}

void Unit::add_symbol_versions(const Decl& decl, GlobalId global) {
  for (const std::string_view version : decl.attr_values->symbol_versions) {
    assemble(keep(format(".symver \"{}\", {}", module[global].name, version)), decl.loc);
  }
}

GlobalId Unit::request(const Variable& variable) {
  const bool is_new = variable.lowered == 0;
  const GlobalId global = declare(variable);
  if (is_local(variable) && variable.is_defined) {
    // Whichever function first mentions a static local defines it: the one that declares it may never be emitted.
    if (is_new && variable.attr_values->alias.empty()) define_storage(variable, global);
  } else if (!variable.is_needed) {
    demand_->need(const_cast<Variable&>(variable));
  }
  return global;
}

GlobalId Unit::declare(const Variable& variable) {
  if (variable.lowered != 0) return GlobalId(variable.lowered - 1);
  ir::Global global{.kind =
                        variable.storage == Storage::Thread ? ir::GlobalKind::ThreadLocal : ir::GlobalKind::Variable};
  if (variable.is_register) refuse(variable.loc, "a global register variable");
  if (language.is_cxx() && (variable.name || variable.linkage == Linkage::Vague)) {
    const bool is_plain = variable.has_c_linkage && !is_local(variable);
    global.name = keep(is_plain ? variable.name->text() : mangler_.variable(variable));
  } else if (variable.name && variable.linkage == Linkage::None) {
    global.name = keep(std::string(variable.name->text()) + '.' + std::to_string(serial_++));
  } else if (variable.name) {
    global.name = keep(variable.name->text());
  }
  describe(variable, global);
  const GlobalId id = module.add_global(global);
  variable.lowered = id.index + 1;
  if (variable.has(Attr::WeakRef)) add_alias(id, variable);
  return id;
}

void Unit::describe(const Variable& variable, ir::Global& global) {
  const Linkage linkage = variable.linkage == Linkage::InlineOnly ? Linkage::External : variable.linkage;
  const bool was_common = global.linkage == ir::Linkage::Common;
  describe_common(variable, linkage, variable.is_defined && variable.linkage == linkage, global);
  if (was_common) global.linkage = ir::Linkage::Common;
  if (global.name.empty()) global.linkage = ir::Linkage::Private;
  if (global.linkage == ir::Linkage::LinkOnce && options.unique_objects) global.attributes |= ir::kAttrUnique;
  if (is_explicit_instantiation(variable.instance)) global.attributes |= ir::kAttrUsed;
  if (!global.is_defined) {
    global.size = size_of(variable.type);
    global.alignment = std::max(align_of(variable, variable.type), 1u);
  } else {
    global.alignment = std::max(global.alignment, variable.attr_values->alignment);
  }
}

ir::TlsModel Unit::tls_model(const Variable& variable) const {
  const TlsModel asked = variable.attr_values->tls_model;
  const TlsModel model = asked != TlsModel::Unspecified ? asked : options.tls_model;
  return model == TlsModel::Unspecified ? ir::TlsModel::GlobalDynamic
                                        : static_cast<ir::TlsModel>(static_cast<u8>(model) - 1);
}

}  // namespace quern::lower
