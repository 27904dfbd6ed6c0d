// A tree is a flat list of five numbers for each node in preorder. The walk has its own stack, as chains can be very
// deep.
#include "explain/tree.h"

#include "ast/builtins.h"
#include "ast/type_printer.h"
#include "base/format.h"

namespace quern::explain {
namespace {

constexpr std::size_t kLongestString = 60;

std::string_view label_of(const Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Integer: return expr.is_folded ? "constant" : "integer";
  case ExprKind::Floating: return "floating constant";
  case ExprKind::Bytes: return "string";
  case ExprKind::Variable: return "variable";
  case ExprKind::Function: return "function";
  case ExprKind::LabelAddress: return "address of label";
  case ExprKind::Member: return "member";
  case ExprKind::Convert: return expr.is_explicit ? "cast" : "implicit conversion";
  case ExprKind::Unary:
  case ExprKind::Arithmetic:
  case ExprKind::Logical: return "operator";
  case ExprKind::Deref: return "dereference";
  case ExprKind::AddressOf: return "address of";
  case ExprKind::Compare: return "comparison";
  case ExprKind::Comma: return "comma";
  case ExprKind::PointerOffset: return "pointer arithmetic";
  case ExprKind::PointerDiff: return "pointer difference";
  case ExprKind::MakeComplex: return "complex number";
  case ExprKind::VectorElement: return "vector element";
  case ExprKind::Assign: return "assignment";
  case ExprKind::Update: return "update";
  case ExprKind::Conditional: return "conditional";
  case ExprKind::Call: return expr.as<CallExpr>().is_virtual ? "virtual call" : "call";
  case ExprKind::Builtin: return "builtin";
  case ExprKind::InitList: return "initializer list";
  case ExprKind::Zero: return "zero";
  case ExprKind::Uninitialized: return "no initializer";
  case ExprKind::CompoundLiteral: return "compound literal";
  case ExprKind::Temporary: return "temporary";
  case ExprKind::Let: return "hidden variable";
  case ExprKind::Statements: return "statement expression";
  case ExprKind::This: return "this";
  case ExprKind::FullExpression: return "end of temporaries";
  case ExprKind::Construct: return "constructor call";
  case ExprKind::DefaultMemberInit: return "default member initializer";
  case ExprKind::ArrayCopy: return "array copy";
  case ExprKind::MemberAddress: return "pointer to member";
  case ExprKind::MemberPointerAccess: return "member through pointer";
  case ExprKind::New: return "new";
  case ExprKind::Delete: return "delete";
  case ExprKind::Throw: return "throw";
  case ExprKind::Typeid: return "typeid";
  default: return "expression";
  }
}

std::string_view describe(const ConvertExpr& expr) {
  switch (expr.conversion) {
  case Conversion::Load: return "read the value";
  case Conversion::Decay: return expr.operand->type->is_function() ? "function to pointer" : "array to pointer";
  case Conversion::NoOp: return "same bits, other type";
  case Conversion::Arithmetic: return "to another arithmetic type";
  case Conversion::ToBool: return "to bool";
  case Conversion::ToVoid: return "discard the value";
  case Conversion::PointerToInteger: return "pointer to integer";
  case Conversion::IntegerToPointer: return "integer to pointer";
  case Conversion::Null: return "to a null pointer";
  case Conversion::BitCast: return "reinterpret the bits";
  case Conversion::Splat: return "scalar to vector";
  case Conversion::ToBase:
  case Conversion::MemberPointerToBase: return "to a base class";
  case Conversion::ToDerived:
  case Conversion::MemberPointerToDerived: return "to a derived class";
  default: return "checked at run time";
  }
}

std::string_view label_of(const Stmt& stmt) {
  switch (stmt.kind) {
  case StmtKind::Empty: return "empty statement";
  case StmtKind::Block: return "block";
  case StmtKind::If: return "if";
  case StmtKind::Loop: return stmt.as<LoopStmt>().tests_first ? "loop" : "do-while loop";
  case StmtKind::Switch: return "switch";
  case StmtKind::Label: return stmt.as<LabelStmt>().label->name ? "label" : "case";
  case StmtKind::Goto:
  case StmtKind::ComputedGoto: return "goto";
  case StmtKind::Break: return "break";
  case StmtKind::Continue: return "continue";
  case StmtKind::Return: return "return";
  case StmtKind::Asm: return "asm";
  case StmtKind::Try: return "try";
  default: return "statement";
  }
}

std::string quoted(std::string_view bytes) {
  if (bytes.ends_with('\0')) bytes.remove_suffix(1);
  std::string text = "\"";
  for (const char c : bytes.substr(0, kLongestString)) {
    if (c == '\n' || c == '"' || c == '\\') {
      (text += '\\') += c == '\n' ? 'n' : c;
    } else if (static_cast<u8>(c) < ' ') {
      append_format(text, "\\{:o}", static_cast<u8>(c));
    } else {
      text += c;
    }
  }
  return text + (bytes.size() > kLongestString ? "\"..." : "\"");
}

}  // namespace

// `text` is a constant, so its address is a key.
u32 TreeWriter::fixed(std::string_view text) {
  return strings_.intern(text.data(), [&] { return text; });
}

u32 TreeWriter::name_of(const Decl& decl) {
  if (is_cxx_ && decl.is<Function>()) return strings_.intern(&decl, [&] { return qualified_name(decl); });
  return decl.name ? strings_.intern(decl.name, [&] { return decl.name->text(); }) : 0;
}

u32 TreeWriter::detail_of(const Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Integer: {
    const auto& integer = expr.as<IntegerExpr>();
    if (integer.value() < 0 && integer.value() >= INT64_MIN) return strings_.intern(std::to_string(i64(integer.low)));
    return strings_.intern(integer.high ? format("0x{:x}{:016x}", integer.high, integer.low)
                                        : std::to_string(integer.low));
  }
  case ExprKind::Floating: return strings_.intern(format("{}", expr.as<FloatingExpr>().value.to_double()));
  case ExprKind::Bytes: return strings_.intern(quoted(expr.as<BytesExpr>().bytes));
  case ExprKind::Variable: return name_of(*expr.as<VariableExpr>().variable);
  case ExprKind::Function: return name_of(*expr.as<FunctionExpr>().function);
  case ExprKind::Member: return name_of(*expr.as<MemberExpr>().field);
  case ExprKind::MemberAddress: return name_of(*expr.as<MemberAddressExpr>().member);
  case ExprKind::Construct: return name_of(*expr.as<ConstructExpr>().constructor);
  case ExprKind::Builtin: return fixed(builtin_info(expr.as<BuiltinExpr>().builtin).name);
  case ExprKind::Convert: return fixed(describe(expr.as<ConvertExpr>()));
  case ExprKind::Update: return strings_.intern(format("{}=", spelling(expr.op)));
  case ExprKind::Unary:
  case ExprKind::Arithmetic:
  case ExprKind::Compare:
  case ExprKind::Logical:
  case ExprKind::PointerOffset: return fixed(spelling(expr.op));
  default: return 0;
  }
}

void TreeWriter::write_node(std::string_view label, u32 detail, QualType type, SourceLoc loc) {
  // No address has the top bit set.
  const u64 type_key = type ? u64{1} << 63 | u64{type->id} << 8 | type.qualifiers() : 0;
  const u32 type_name = type ? strings_.intern(type_key, [&] { return type_to_string(type, is_cxx_); }) : 0;
  const Place place = loc ? places_.of(loc) : last_place_;
  definitions_.number(depth_).number(fixed(label)).number(detail).number(type_name);
  definitions_.number(i64{place} - std::exchange(last_place_, place));
}

void TreeWriter::visit(const Variable& variable) {
  variables_.push_back(&variable);
  write_node(variable.storage == Storage::Parameter ? "parameter" : "declaration", name_of(variable), variable.type,
             variable.loc);
  if (variable.storage != Storage::Parameter) child(variable.initializer);
}

void TreeWriter::visit(const Expr& expr) {
  write_node(label_of(expr), detail_of(expr), expr.type, expr.loc);
  if (expr.kind == ExprKind::Statements) child(expr.as<StatementsExpr>().block);
  ExprStack operands;
  push_operands(expr, operands);
  for (const Expr* operand : operands) child(operand);
}

void TreeWriter::visit(const Stmt& stmt) {
  if (stmt.kind == StmtKind::Declare) return visit(*stmt.as<DeclareStmt>().variable);
  if (stmt.kind == StmtKind::Expr) return visit(*stmt.as<ExprStmt>().expr);
  const bool has_label = stmt.kind == StmtKind::Label || stmt.kind == StmtKind::Goto;
  const Name* label = has_label ? stmt.as<LabelStmt>().label->name : nullptr;
  write_node(label_of(stmt), label ? strings_.intern(label->text()) : 0, {}, stmt.loc);
  switch (stmt.kind) {
  case StmtKind::Return:
  case StmtKind::ComputedGoto: return child(stmt.as<ExprStmt>().expr);
  case StmtKind::Block:
    for (const Stmt* inner : stmt.as<BlockStmt>().statements) child(inner);
    return;
  case StmtKind::If:
    child(stmt.as<IfStmt>().condition);
    child(stmt.as<IfStmt>().then);
    return child(stmt.as<IfStmt>().otherwise);
  case StmtKind::Loop: {
    const auto& loop = stmt.as<LoopStmt>();
    if (!loop.tests_first) child(loop.body);
    child(loop.condition_variable);
    child(loop.condition);
    child(loop.step);
    if (loop.tests_first) child(loop.body);
    return;
  }
  case StmtKind::Switch: child(stmt.as<SwitchStmt>().condition); return child(stmt.as<SwitchStmt>().body);
  case StmtKind::Asm:
    for (const AsmStmt::Operand& operand : stmt.as<AsmStmt>().outputs) child(operand.expr);
    for (const AsmStmt::Operand& operand : stmt.as<AsmStmt>().inputs) child(operand.expr);
    return;
  case StmtKind::Try:
    child(stmt.as<TryStmt>().body);
    for (const TryStmt::Handler& handler : stmt.as<TryStmt>().handlers) {
      child(handler.variable);
      child(handler.body);
    }
    return;
  default: return;
  }
}

// The children of the root are on the stack, in order.
u32 TreeWriter::write_definition(const Decl& decl, std::string_view kind, QualType type) {
  variables_.clear();
  last_place_ = places_.of(decl.loc);
  definitions_.open_object().string("name", qualified_name(decl)).string("kind", kind).number("place", last_place_);
  definitions_.boolean("system", places_.sources().is_system_header(decl.loc)).open_array("nodes");
  write_node(kind, name_of(decl), type, decl.loc);
  std::reverse(stack_.begin(), stack_.end());
  for (u32 count = 1; !stack_.empty() && count < kMostNodes; ++count) {
    const Item item = stack_.pop_back();
    const u32 size = stack_.size();
    depth_ = item.depth;
    item.node.stmt ? visit(*item.node.stmt) : item.node.expr ? visit(*item.node.expr) : visit(*item.node.variable);
    std::reverse(stack_.begin() + size, stack_.end());
  }
  definitions_.close_array().boolean("cutShort", !stack_.empty()).close_object();
  stack_.clear();
  depth_ = 0;
  return count_++;
}

u32 TreeWriter::add(const Function& function) {
  for (const Variable* param : function.params) child(param);
  for (const MemberInit& init : function.member_inits) child(init.value);
  child(function.body);
  return write_definition(function, "function", function.type);
}

u32 TreeWriter::add(const Variable& variable) {
  child(variable.initializer);
  return write_definition(variable, "variable", variable.type);
}

void TreeWriter::write(Json& json) const {
  strings_.write(json);
  json.open_array("definitions").raw(definitions_.text()).close_array();
}

}  // namespace quern::explain
