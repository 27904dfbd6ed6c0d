// Receives the front end's definitions, and finishes the module.
#include "base/activity.h"
#include "base/format.h"
#include "diag/lower_diags.h"
#include "lower/debug_info.h"
#include "lower/function_lowering.h"

namespace quern::lower {

Lowering::Lowering(const LanguageOptions& language, const Options& options, Diagnostics& diagnostics,
                   ir::Module& module, ir::Sink& output)
    : unit_(std::make_unique<Unit>(language, options, diagnostics, module, output)) {}

Lowering::~Lowering() = default;

Sink& Lowering::sink() { return *unit_; }

Unit::Unit(const LanguageOptions& language, const Options& options, Diagnostics& diagnostics, ir::Module& module,
           ir::Sink& output)
    : language(language),
      options(options),
      module(module),
      output(output),
      types(module),
      diagnostics_(diagnostics),
      visibilities_(options.visibility, options.hide_inlines) {}

Unit::~Unit() = default;

void Unit::begin(Demand& demand, TypeTable& table) {
  demand_ = &demand;
  type_table_ = &table;
  if (options.debug_info) debug = std::make_unique<DebugInfo>(*this);
  lowering_ = std::make_unique<FunctionLowering>(*this);
  class_tables_ = std::make_unique<ClassTables>(table);
}

void Unit::refuse_size(SourceLoc loc) {
  diagnostics_.fatal(loc, Diag::FunctionTooLarge, limits::kFunctionInstructions);
}

void Unit::refuse(SourceLoc loc, std::string_view what) { diagnostics_.report(loc, Diag::CannotLower, what); }

std::string Unit::describe_definition(const Decl& decl) const {
  return format("{} at {}", decl.name ? decl.name->text() : "an object", module.places->describe(decl.loc.raw));
}

void Unit::define(const Function& function) {
  if (function.body && !wants_body(function)) return;
  const auto place = [&] { return describe_definition(function); };
  const Activity activity("lowering", &place);
  if (function.body && is_structor(function)) return define_structor(function);
  const GlobalId global = declare(function, Variant::Complete);
  describe(function, module[global]);
  add_symbol_versions(function, global);
  if (!function.body) return add_alias(global, function);
  symbol_of(function).is_lowered = true;
  add_initializers(function, global);
  lowering_->define(function, global);
  if (function.is_virtual) define_thunks(function, Variant::Complete);
}

// Either attribute may also come with a declaration after the definition.
void Unit::add_initializers(const Function& function, GlobalId global) {
  const auto add = [&](u32 priority, bool at_exit) {
    module.initializers.push_back({global, priority != 0 ? priority : ir::Initializer::kDefaultPriority, at_exit});
  };
  FunctionSymbol& symbol = symbol_of(function);
  if (function.has(Attr::Constructor) && !std::exchange(symbol.runs_at_start, true))
    add(function.attr_values->constructor_priority, false);
  if (function.has(Attr::Destructor) && !std::exchange(symbol.runs_at_exit, true))
    add(function.attr_values->destructor_priority, true);
}

void Unit::define(const Variable& variable) {
  if (variable.linkage == Linkage::InlineOnly) return;
  const GlobalId global = declare(variable);
  if (module[global].is_defined) return;
  const auto place = [&] { return describe_definition(variable); };
  const Activity activity("lowering", &place);
  describe(variable, module[global]);
  add_symbol_versions(variable, global);
  if (!variable.attr_values->alias.empty()) return add_alias(global, variable);
  define_storage(variable, global);
  if (debug && !options.lines_only) debug->add_static(variable, global);
  if (language.is_cxx() && needs_dynamic_initialization(variable)) uninitialized_.push_back(&variable);
}

void Unit::assemble(std::string_view text, SourceLoc loc) { output.add_assembly(text, loc.raw); }

void Unit::redeclare(const Decl& decl) {
  if (decl.lowered == 0) return;
  if (const auto* variable = decl.try_as<Variable>()) return describe(*variable, module[declare(*variable)]);
  const auto& function = decl.as<Function>();
  const FunctionSymbol symbol = symbol_of(function);
  for (const GlobalId global : symbol.variants) {
    if (global) describe(function, module[global]);
  }
  if (!symbol.is_lowered) return;
  is_structor(function) ? export_complete_variant(function)
                        : add_initializers(function, declare(function, Variant::Complete));
}

void Unit::drain() {
  define_initializers();
  define_pending_type_info();
}

void Unit::finish() {
  define_thread_initializer();
  resolve_aliases();
  if (debug) debug->finish(*demand_);
  if (diagnostics_.has_errors()) return;
  // What never got a definition is an ordinary reference, whatever its declaration promised.
  for (u32 index = 0; index < module.global_count(); ++index) {
    ir::Global& global = module[GlobalId(index)];
    const bool is_promise = global.linkage == ir::Linkage::Internal || global.linkage == ir::Linkage::LinkOnce;
    if (is_promise && !global.is_defined && !global.alias_of) global.linkage = ir::Linkage::External;
  }
  output.finish();
}

void Unit::add_alias(GlobalId global, const Decl& decl) {
  const AttrValues& values = *decl.attr_values;
  aliases_.push_back({global, keep(values.ifunc.empty() ? values.alias : values.ifunc), decl.loc});
  if (!decl.has(Attr::WeakRef)) module.mark_defined(global);
}

// An alias names its target by symbol, and the target may be declared later.
void Unit::resolve_aliases() {
  if (aliases_.empty()) return;
  GlobalTable symbols;
  for (u32 index = 0; index < module.global_count(); ++index) {
    const ir::Global& global = module[GlobalId(index)];
    if (!global.name.empty() && (global.is_defined || global.has(ir::kAttrWeakRef))) {
      symbols.find(global.name).global = GlobalId(index);
    }
  }
  for (const Alias& alias : aliases_) {
    ir::Global& global = module[alias.global];
    const GlobalId target = symbols.find(alias.target).global;
    if (target) {
      global.alias_of = target;
    } else if (global.has(ir::kAttrWeakRef)) {
      global.alias_of = module.add_global({.name = alias.target, .kind = global.kind, .linkage = ir::Linkage::Weak});
    } else {
      diagnostics_.report(alias.loc, Diag::UndefinedAliasTarget, global.name, alias.target);
    }
  }
  for (const Alias& alias : aliases_) {
    GlobalId target = alias.global;
    for (u32 steps = 0; module[target].alias_of && steps <= aliases_.size(); ++steps) {
      // A second name for an indirect function is indirect too.
      module[alias.global].attributes |= module[target].attributes & ir::kAttrIfunc;
      target = module[target].alias_of;
    }
    if (module[target].alias_of)
      return static_cast<void>(diagnostics_.report(alias.loc, Diag::AliasCycle, module[alias.global].name));
  }
}

}  // namespace quern::lower
