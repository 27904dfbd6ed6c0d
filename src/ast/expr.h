// Checked expressions. Every conversion, call and temporary is explicit.
//
// - A glvalue stands for an address. Only a Load conversion reads from it.
// - No expression has a reference type. Where the declared type is a reference, the initializer, argument or returned
//   expression is a glvalue whose address is stored; a Variable, Member or Call of such a type is the object referred
//   to.
// - A prvalue of class or array type initializes the object that its context supplies (a variable, an argument, the
//   result, a Temporary, an element); it is never copied. In C++ a discarded one is always inside a Temporary.
// - Nodes are shared (a default argument is one tree for all calls), so nothing may be keyed on a node across uses.
// - Chains like `a + b + c + ...` lean left and can be 100,000 deep.
#pragma once

#include "ast/decl.h"
#include "ast/operators.h"
#include "base/integer.h"
#include "base/real.h"

namespace quern {

struct BlockStmt;

enum class ExprKind : u8 {
  Error,
  Integer,       // IntegerExpr: of integer or enumeration type, or a pointer or nullptr_t with these bits
  Floating,      // FloatingExpr
  Bytes,         // BytesExpr
  Variable,      // VariableExpr: an lvalue
  Function,      // FunctionExpr: an lvalue
  LabelAddress,  // LabelAddressExpr
  Member,        // MemberExpr
  Convert,       // ConvertExpr
  Unary,         // UnaryExpr: Negate, BitNot (on complex, the conjugate), LogicalNot, RealPart, ImagPart
  Deref,         // UnaryExpr: an lvalue. `a[i]` is the Deref of a PointerOffset.
  AddressOf,     // UnaryExpr
  // BinaryExpr: Mul to BitOr. Both operands have the result's type, except that a shift's count is any promoted
  // integer, and that one operand of a complex operation may have the part type.
  Arithmetic,
  Compare,        // BinaryExpr on operands of one type. The result is int, bool, or a vector of masks.
  Logical,        // BinaryExpr: LogicalAnd or LogicalOr. Operands are scalars, tested against zero.
  Comma,          // BinaryExpr
  PointerOffset,  // BinaryExpr: pointer Add or Sub an integer of any promoted type, counted in elements
  PointerDiff,    // BinaryExpr
  MakeComplex,    // BinaryExpr of the two parts
  VectorElement,  // BinaryExpr: a glvalue vector and an index; a glvalue
  // BinaryExpr: stores the right prvalue, which has the left's type and is evaluated first. In C it yields the stored
  // value; in C++ the left lvalue. A class or array is copied as bytes (Record::data_size of them, for a class).
  Assign,
  Update,           // UpdateExpr
  Conditional,      // ConditionalExpr
  Call,             // CallExpr
  Builtin,          // BuiltinExpr
  InitList,         // InitListExpr
  Zero,             // a prvalue of any type, zero-initialized (so a null data member pointer is -1)
  Uninitialized,    // a prvalue that leaves its object as it is
  CompoundLiteral,  // VariableExpr: initializes the unnamed variable if it is automatic, and is that lvalue
  Temporary,        // TemporaryExpr
  Let,              // LetExpr
  Statements,       // StatementsExpr

  // C++ only.
  This,
  FullExpression,  // UnaryExpr: destroys the operand's temporaries. Absent when none has a destructor.
  Construct,       // ConstructExpr
  // UnaryExpr, as a value in a class's InitList: evaluates the operand with `this` pointing at that class object.
  DefaultMemberInit,
  ArrayCopy,      // ArrayCopyExpr
  MemberAddress,  // MemberAddressExpr
  // BinaryExpr: a glvalue of the member pointer's class, and a member pointer. For data, a glvalue; for a function,
  // only ever the callee of a Call.
  MemberPointerAccess,
  New,     // NewExpr
  Delete,  // DeleteExpr
  Throw,   // ThrowExpr
  Typeid,  // TypeidExpr

  // These never leave the checker, except inside the signature of a template.
  Overloads,
  Braces,
  Dependent,
};

enum class Category : u8 { PRValue, LValue, XValue };

struct Expr {
  ExprKind kind;
  Category category : 2 = Category::PRValue;
  bool is_parenthesized : 1 = false;
  // An Integer that is not a literal but stands for sizeof, an enumerator, a character or the like.
  bool is_folded : 1 = false;
  bool is_explicit : 1 = false;  // a Convert that the user wrote
  Operator op = Operator::None;
  Traits traits = 0;  // only kDependent, kUnexpandedPack and kHasSugar, and only on the checker's own kinds
  SourceLoc loc;
  QualType type;

  bool is_glvalue() const { return category != Category::PRValue; }
  bool is_lvalue() const { return category == Category::LValue; }
  bool is_error() const { return kind == ExprKind::Error; }
  bool is_dependent() const { return traits & kDependent; }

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
static_assert(sizeof(Expr) == 16);

struct IntegerExpr : Expr {
  u64 low;
  u64 high;
  // Sign- or zero-extended from the width of the type.
  i128 value() const { return static_cast<i128>(u128{high} << 64 | low); }
};

inline IntegerFormat integer_format(QualType type) { return {static_cast<unsigned>(type->size * 8), type->is_signed}; }

struct FloatingExpr : Expr {
  Real value;
};

// An array given as the bytes of the target. A string literal is an lvalue of static storage, terminator included.
// As a prvalue it initializes an array of its own type: missing bytes are zero, and surplus ones are left out.
struct BytesExpr : Expr {
  std::string_view bytes;
};

struct VariableExpr : Expr {
  Variable* variable;
};

struct FunctionExpr : Expr {
  Function* function;
};

// Null unless the expression is the name of one.
inline Function* named_function(const Expr& expr) {
  return expr.kind == ExprKind::Function ? expr.as<FunctionExpr>().function : nullptr;
}

struct LabelAddressExpr : Expr {
  Label* label;
};

struct MemberExpr : Expr {
  Expr* object;  // a glvalue of the field's own class; `p->f` has a Deref here
  Field* field;
};

struct UnaryExpr : Expr {
  Expr* operand;
};

enum class Conversion : u8 {
  Load,        // glvalue to prvalue; for a class or array, a copy of its bytes
  Decay,       // a glvalue array or function to a pointer
  NoOp,        // same bits or same address, other type; keeps whether the operand is a glvalue
  Arithmetic,  // between integer, floating and complex types, but not to bool; between vectors, lane by lane
  ToBool,      // from any scalar
  ToVoid,      // the operand may be a glvalue, which is then not read
  PointerToInteger,
  IntegerToPointer,
  Null,     // evaluates the operand, and yields the null pointer or member pointer
  BitCast,  // a prvalue to another type of the same size
  Splat,    // a scalar of the element type to a vector
  // The next four are a PathConvertExpr. The first two apply to glvalues and to pointers, which may be null.
  ToBase,
  ToDerived,
  MemberPointerToDerived,
  MemberPointerToBase,
  DynamicCast,  // a pointer or glvalue; the run-time cases only, `void*` included
};

struct ConvertExpr : UnaryExpr {
  Conversion conversion;
  u8 narrow_width = 0;  // see front/sema/wide_bit_fields.h
};

inline bool is_conversion(const Expr& expr, Conversion conversion) {
  return expr.kind == ExprKind::Convert && expr.as<ConvertExpr>().conversion == conversion;
}

// The base class is `offset` bytes into `virtual_base`, or into the derived class when that is null.
struct PathConvertExpr : ConvertExpr {
  Record* virtual_base;
  u64 offset;
};

struct BinaryExpr : Expr {
  Expr* left;
  Expr* right;
};

// Compound assignment, `++` and `--`: `op` is Mul to BitOr. The right prvalue is evaluated first. The left's value is
// converted to `operation_type`, combined with the right as in Arithmetic (or PointerOffset, for a pointer), converted
// back and stored; atomically if the left is _Atomic. It yields the left when it is an lvalue itself, else a value.
struct UpdateExpr : BinaryExpr {
  QualType operation_type;
  bool yields_old_value;
};

// The branches have the type and category of the whole, unless one is a Throw. The condition is any scalar, or a vector
// of masks that selects lanes.
struct ConditionalExpr : Expr {
  Expr* condition;
  Expr* if_true;
  Expr* if_false;
};

struct CallExpr : Expr {
  // A FunctionExpr for a direct call, a MemberPointerAccess, or else a prvalue pointer to function.
  Expr* callee;
  // For a function with `this`, a glvalue of the function's class. The callee may be a destructor.
  Expr* object;
  // Converted to the parameters' types; promoted where there is no parameter. An argument of a class with a destructor
  // is destroyed by the caller, at the end of the full expression.
  std::span<Expr*> args;
  bool is_virtual;
  bool is_right_to_left;  // an overloaded assignment evaluates its right operand first
};

// A call that the code generator or the evaluator must understand; builtins.def describes the operands.
struct BuiltinExpr : Expr {
  Builtin builtin;
  std::span<Expr*> args;
  QualType type_operand;
};

// A prvalue class, array or vector. What no element covers is zero-initialized, or set by `filler` in an array.
struct InitListExpr : Expr {
  struct Element {
    // The position in the array; in a class, an index into `bases` followed by `fields`. Ascending.
    u64 index;
    u64 count;  // more than 1 for a range: the value is evaluated once and copied
    // For an array, a Bytes prvalue whose type is an array of the same elements covers `count` of them at once.
    Expr* value;
  };
  std::span<Element> elements;
  Expr* filler;  // evaluated once for each element that it sets
};

// How many elements the initializer of an array of unknown bound gives one by one.
inline u64 listed_count(const Expr& initializer, QualType element) {
  if (initializer.kind == ExprKind::Bytes) return initializer.as<BytesExpr>().bytes.size() / size_of(element);
  if (initializer.kind != ExprKind::InitList || initializer.as<InitListExpr>().elements.empty()) return 0;
  const InitListExpr::Element& last = initializer.as<InitListExpr>().elements.back();
  return last.index + last.count;
}

// A glvalue for a new object, initialized from the prvalue. If its class has a destructor, that runs at the end of the
// enclosing FullExpression, or when the lifetime of `extended_by` ends.
struct TemporaryExpr : UnaryExpr {
  Variable* extended_by;
};

// Initializes a hidden automatic variable that needs no destructor (it may be a reference), then yields `body`.
struct LetExpr : Expr {
  Variable* variable;
  Expr* body;
};

// GNU's `({ ... })`. The prvalue `result` is evaluated last, inside the block's scope; it is null for void.
struct StatementsExpr : Expr {
  BlockStmt* block;
  Expr* result;
};

// A prvalue of class type, made by a constructor that is not trivial. As the initializer of a base class it runs the
// base-object variant.
struct ConstructExpr : Expr {
  Function* constructor;
  std::span<Expr*> args;
  bool zero_first;  // value-initialization
};

// A prvalue array. For each index in turn, `cursor` (a hidden reference variable) is bound to that element of the
// glvalue `source`, and `element` initializes the new array's element.
struct ArrayCopyExpr : Expr {
  Expr* source;
  Variable* cursor;
  Expr* element;
};

// `&C::member`
struct MemberAddressExpr : Expr {
  Decl* member;  // a Field or Function
  u64 offset;    // of a field, within the member pointer's class
};

struct NewExpr : Expr {
  QualType allocated;  // for `new T[n]`, T
  Expr* count;         // a size_t, or null when it is not an array
  Function* allocator;
  // Called if the initializer throws; may be null. It takes the placement arguments when there are any, else the
  // arguments that a Delete would pass.
  Function* deallocator;
  std::span<Expr*> placement;  // the arguments after the size and the alignment
  // A prvalue of `allocated`. For an array, an InitList or Bytes of unknown bound whose filler sets the rest.
  // Null leaves it uninitialized.
  Expr* initializer;
  bool passes_alignment;
  bool may_return_null;
  bool has_cookie;
};

// The deallocator's parameters say whether it takes the size (an integer) and the alignment (an enumeration).
struct DeleteExpr : UnaryExpr {
  Function* deallocator;
  bool is_array;
  bool is_global;  // `::delete`: even with a virtual destructor, `deallocator` is the one called
  bool has_cookie;
};

// The operand is the prvalue that initializes the exception object; null to rethrow.
struct ThrowExpr : UnaryExpr {};

// An lvalue std::type_info: of the dynamic type of `operand` (a polymorphic glvalue) if there is one.
struct TypeidExpr : UnaryExpr {
  QualType queried;
};

}  // namespace quern
