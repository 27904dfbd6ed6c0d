// Decides which definitions go to the sink, and when (see ast/sink.h).
#pragma once

#include "ast/sink.h"
#include "front/eval/evaluator.h"
#include "front/sema/own_declarations.h"
#include "front/sema/sema.h"

namespace quern {

class Definitions final : public Demand, public EvaluatorHost {
 public:
  Definitions(Sema& s, Sink* sink) : s_(s), sink_(sink) {}

  void begin();
  // A body or initializer has been checked.
  void add(Function& function);
  void add(Variable& variable);
  void add_tentative(Variable& variable) { tentative_.push_back(&variable); }
  void add_alias(Decl& decl) { aliases_.push_back(&decl); }
  void add_assembly(std::string_view text, SourceLoc loc);
  // C++: gives a function or variable that is not Internal the linkage that its declarations so far call for.
  void settle_linkage(Function& function);
  void settle_linkage(Variable& variable);
  // C++: a Function or Variable is to be instantiated or synthesized by the end of the unit.
  void note_use(Decl& instance);
  void note_explicit_instantiation(Decl& instance, SourceLoc loc);
  void note_dynamic_class(Record& record);
  void redeclared(const Decl& decl);
  // Between declarations at file scope: hands over what has been asked for.
  void flush() {
    if (!asked_.empty()) hand_over_asked();
  }
  void finish();

  void need(Function& function) override;
  void need(Variable& variable) override;
  void need_vtable(Record& record) override;
  std::span<const Typedef* const> member_typedefs(Record& record) override;
  std::span<const Decl* const> folded_constants() override { return own_folded_constants(s_); }
  void require_body(Function& function) override;
  void require_value(Variable& variable) override;

 private:
  struct Cxx;

  bool is_open() const { return sink_ && !s_.diags.has_errors(); }
  void hand_over(Function& function);
  void hand_over(Variable& variable);
  void hand_over_asked();
  void finish_tentative(Variable& variable);
  void finish_alias(Decl& decl);

  // cxx/uses.cpp
  Cxx& cxx();
  void add_cxx(Function& function);
  void add_cxx(Variable& variable);
  void need_cxx(Function& function);
  bool define(Decl& decl);
  void hand_over_vtable(Record& record);
  bool advance_cxx();
  void finish_cxx();

  Sema& s_;
  Sink* sink_;
  FlatVector<Function*> asked_;
  FlatVector<Function*> inline_functions_;  // C: a later declaration may yet make one external
  FlatVector<Variable*> tentative_;
  FlatVector<Decl*> aliases_;
  bool is_at_end_ = false;
  std::shared_ptr<Cxx> cxx_;
};

inline bool is_kept_unasked(const Function& function) {
  return function.attrs & (attr_bit(Attr::Used) | attr_bit(Attr::Constructor) | attr_bit(Attr::Destructor));
}

// The global function or variable with C linkage that has this name.
Decl* find_symbol(Sema& s, std::string_view name);

}  // namespace quern
