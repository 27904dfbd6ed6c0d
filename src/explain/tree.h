// Writes each definition's typed tree as it leaves the front end, since in C its memory is reused at once.
#pragma once

#include "ast/operands.h"
#include "ast/stmt.h"
#include "explain/places.h"

namespace quern::explain {

class TreeWriter {
 public:
  // Nodes are shared, so a tree can be far larger than its source.
  static constexpr u32 kMostNodes = 500'000;

  TreeWriter(Places& places, bool is_cxx) : places_(places), is_cxx_(is_cxx) {}

  // Each returns the definition's number.
  u32 add(const Function& function);
  u32 add(const Variable& variable);
  // Of the last definition.
  std::span<const Variable* const> variables() const { return variables_; }
  // As members of an object.
  void write(Json& json) const;

 private:
  // One of the three is set.
  struct Pending {
    const Stmt* stmt;
    const Expr* expr;
    const Variable* variable;
  };
  struct Item {
    Pending node;
    u32 depth;
  };

  u32 write_definition(const Decl& decl, std::string_view kind, QualType type);
  void write_node(std::string_view label, u32 detail, QualType type, SourceLoc loc);
  void visit(const Stmt& stmt);
  void visit(const Expr& expr);
  void visit(const Variable& variable);
  u32 detail_of(const Expr& expr);
  u32 name_of(const Decl& decl);
  u32 fixed(std::string_view text);

  void child(const Stmt* stmt) { push({.stmt = stmt}, stmt); }
  void child(const Expr* expr) { push({.expr = expr}, expr); }
  void child(const Variable* variable) { push({.variable = variable}, variable); }
  void push(Pending node, bool is_there) {
    if (is_there) stack_.push_back({node, depth_ + 1});
  }

  Places& places_;
  const bool is_cxx_;
  Json definitions_;
  u32 count_ = 0;
  Strings strings_;
  FlatVector<const Variable*> variables_;
  FlatVector<Item> stack_;
  u32 depth_ = 0;
  Place last_place_ = 0;
};

}  // namespace quern::explain
