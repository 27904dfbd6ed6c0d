#include "front/sema/sema.h"

#include "ast/type_printer.h"
#include "diag/front_diags.h"
#include "front/sema/suggestions.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

bool is_error(Severity severity) { return severity >= Severity::Permissive; }

}  // namespace

Sema::Sema(const FrontContext& context, const TypeModel& model)
    : options(context.options),
      language(context.language),
      target(context.target),
      names(context.names),
      sources(context.sources),
      diags(context.diags),
      cxx(context.language.is_cxx()),
      types(arena, model),
      global(&make_decl<Namespace>(nullptr, {}, nullptr)),
      file_scope(arena.make<Scope>(nullptr, global)) {
  file_scope->kind = ScopeKind::Namespace;
  scope = file_scope;
  has_c_linkage = !cxx;
}

bool Sema::report_list(SourceLoc loc, const DiagInfo& diag, std::initializer_list<MessageArg> args) {
  const bool may_show = diag.severity != Severity::Note || last_report_was_shown_;
  last_report_was_shown_ = false;
  if (!may_show || (is_extension && diag.severity == Severity::Pedantic)) return false;
  const bool is_trapped = trap && diag.severity != Severity::Fatal;
  if (is_trapped) {
    if (!is_error(diag.severity) || std::exchange(trap->failed, true) || !trap->wants_reason) return false;
  } else if (diag.severity != Severity::Note && !diags.is_enabled(diag, loc)) {
    return false;
  }

  std::vector<std::string> texts;
  texts.reserve(args.size() * 2);
  std::vector<DiagArg> plain;
  for (const MessageArg& arg : args) {
    if (arg.type && (arg.type->traits & kHasError) && diags.has_errors()) return false;
    if (arg.type) texts.push_back(type_to_string(arg.type, cxx));
    if (arg.decl)
      texts.push_back(!cxx && arg.decl->name ? std::string(arg.decl->name->text()) : qualified_name(*arg.decl));
    plain.push_back(arg.type || arg.decl ? DiagArg(texts.back()) : arg.plain);
    if (std::string written = spell_with_typedef(arg, cxx); !written.empty() && written != texts.back()) {
      plain.back().set_familiar_name(texts.emplace_back(std::move(written)));
    }
  }
  if (is_trapped) {
    trap->reason = format_message(diag.text, plain);
    return false;
  }
  return last_report_was_shown_ = cxx && diag.severity != Severity::Note
                                      ? report_with_backtrace(*this, loc, diag, plain)
                                      : diags.report_list(loc, diag, plain);
}

void Sema::check_context_depth(const Context& parent, SourceLoc loc) {
  u32 depth = 0;
  for (const Context* outer = &parent; outer; outer = outer->parent) depth += !outer->is<Function>();
  if (depth > limits::kContextDepth) diags.fatal(loc, Diag::ContextTooDeep, limits::kContextDepth);
}

void Sema::refuse_nesting(SourceLoc loc) {
  diags.fatal(loc, Diag::NestingTooDeep, limits::kNestingBytes / limits::kMiB);
}

}  // namespace quern
