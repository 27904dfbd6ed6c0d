// Checked statements. A condition is a prvalue of any scalar type, tested against zero. Forms that can be spelled with
// others are: a range-based `for` is a Block around a Loop, and a declaration in `if` or `switch` a Block around it.
#pragma once

#include "ast/expr.h"

namespace quern {

enum class StmtKind : u8 {
  Empty,
  Expr,     // ExprStmt: the value is discarded, and a glvalue is not read
  Declare,  // DeclareStmt
  Block,
  If,
  Loop,
  Switch,
  Label,         // LabelStmt: marks the place before the block's next statement; also `case` and `default`
  Goto,          // LabelStmt
  ComputedGoto,  // ExprStmt
  Break,
  Continue,
  Return,  // ExprStmt: null, void, or converted to the result type
  Asm,
  Try,
};

struct Stmt {
  StmtKind kind;
  SourceLoc loc;

  // The caller has tested `kind`.
  template <class T>
  T& as() {
    return static_cast<T&>(*this);
  }
  template <class T>
  const T& as() const {
    return static_cast<const T&>(*this);
  }
};

struct ExprStmt : Stmt {
  Expr* expr;
};

// The definition of an automatic or static local. A jump may pass over it unless it opens a Region.
struct DeclareStmt : Stmt {
  Variable* variable;
};

// Automatic variables live until the end of the innermost block.
struct BlockStmt : Stmt {
  std::span<Stmt*> statements;
  SourceLoc end;
};

// Chains of `else if` can be 20,000 long.
struct IfStmt : Stmt {
  Expr* condition;
  Stmt* then;
  Stmt* otherwise;  // may be null
};

struct LoopStmt : Stmt {
  Variable* condition_variable;  // C++: made anew before each test, and alive through `step`
  Expr* condition;               // may be null
  Expr* step;                    // may be null
  Stmt* body;
  bool tests_first;  // false for `do`
};

struct LabelStmt : Stmt {
  Label* label;
};

struct SwitchStmt : Stmt {
  struct Case {
    i128 low;  // extended from the condition's type
    i128 high;
    Label* label;
  };
  Expr* condition;  // a promoted integer or a scoped enumeration
  Stmt* body;
  std::span<Case> cases;  // ascending and disjoint
  Label* default_label;   // may be null
};

struct AsmStmt : Stmt {
  struct Operand {
    std::string_view name;
    std::string_view constraint;
    // An output is an lvalue. An input is a glvalue if its constraint allows only memory; otherwise a prvalue, and an
    // Integer when it is a constant.
    Expr* expr;
  };
  std::string_view text;
  std::span<Operand> outputs;
  std::span<Operand> inputs;
  std::span<std::string_view> clobbers;
  std::span<Label*> labels;
  bool is_volatile;
  bool is_basic;  // no colons: `%` in the text is not special
};

struct TryStmt : Stmt {
  struct Handler {
    QualType caught;  // without reference and qualifiers; null for `...`
    // May be null. A hidden reference, which lowering binds to the exception object as adjusted to `caught` (for a
    // pointer, to a temporary that holds the adjusted pointer).
    Variable* exception;
    Variable* variable;  // may be null; its initializer reads `exception`
    BlockStmt* body;
    const Region* region;
  };
  BlockStmt* body;
  const Region* region;
  std::span<Handler> handlers;
};

}  // namespace quern
