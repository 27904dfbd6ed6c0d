#include "front/sema/cxx/state.h"

namespace quern {

CxxState::CxxState(Sema& s)
    : constructor_name(s.names.intern("<constructor>")),
      destructor_name(s.names.intern("<destructor>")),
      conversion_name(s.names.intern("<conversion>")),
      deduction_guide_name(s.names.intern("<deduction guide>")) {
  for (std::size_t i = 0; i < operator_names.size(); ++i) {
    operator_names[i] = s.names.intern(std::string("operator") += kOperatorSpellings[i]);
  }
}

Scope* scope_of(Sema& s, Context& context) {
  if (!context.parent) return s.file_scope;
  Scope* outer = scope_of(s, *context.parent);
  if (context.is<Function>()) return outer;
  Scope* scope = s.nodes.make<Scope>(outer, &context);
  scope->kind = context.is<Namespace>() ? ScopeKind::Namespace
                : context.is<Record>()  ? ScopeKind::Class
                                        : ScopeKind::Enum;
  return scope;
}

}  // namespace quern
