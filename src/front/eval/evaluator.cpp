// The evaluator's entry points: each chooses the rules, and runs an interpreter that nothing else is using.
#include "front/eval/evaluator.h"

#include "ast/type_printer.h"
#include "front/eval/interpreter.h"

namespace quern {
namespace {

using eval::Object;
using eval::Rules;
using eval::Value;

constexpr u32 kMaxCallNotes = 8;
constexpr Rules kFolding;

Rules required(const LanguageOptions& language) {
  return {.is_required = true, .is_strict = language.is_cxx(), .reads_const = false};
}

// The member that a pointer visibly points into, if any.
const Expr* enclosing_member(const Expr& pointer) {
  for (const Expr* expr = &pointer;;) {
    switch (expr->kind) {
    case ExprKind::Member: return expr;
    case ExprKind::PointerOffset: expr = expr->as<BinaryExpr>().left; break;
    case ExprKind::Convert:
      if (expr->as<ConvertExpr>().conversion == Conversion::Load) return nullptr;
      [[fallthrough]];
    case ExprKind::AddressOf:
    case ExprKind::Deref: expr = expr->as<UnaryExpr>().operand; break;
    default: return nullptr;
    }
  }
}

}  // namespace

class Evaluator::Session {
 public:
  Session(Evaluator& owner, Rules rules) : owner_(owner) {
    auto& interpreters = owner.interpreters_;
    if (owner.depth_ == interpreters.size()) {
      interpreters.push_back(
          std::make_unique<eval::Interpreter>(owner.types_, owner.arena_, owner.language_, owner.host_));
    }
    interpreter_ = interpreters[owner.depth_++].get();
    interpreter_->begin(rules);
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    --owner_.depth_;
    owner_.latest_ = interpreter_;
  }

  eval::Interpreter* operator->() const { return interpreter_; }

  std::optional<i128> number(const Expr& expr) const {
    Value value;
    if (!interpreter_->evaluate_whole(expr, value)) return std::nullopt;
    if (!value.object) return static_cast<i128>(value.bits);
    interpreter_->fail(expr.loc, Diag::EvalAddressAsNumber);
    return std::nullopt;
  }

 private:
  Evaluator& owner_;
  eval::Interpreter* interpreter_;
};

Evaluator::Evaluator(TypeTable& types, Arena& arena, const LanguageOptions& language, EvaluatorHost& host)
    : types_(types), arena_(arena), language_(language), host_(host) {}

Evaluator::~Evaluator() = default;

std::optional<i128> Evaluator::evaluate_integer(const Expr& expr) {
  return Session(*this, required(language_)).number(expr);
}

std::optional<bool> Evaluator::condition(const Expr& expr) {
  bool result = false;
  return Session(*this, required(language_))->test_whole(expr, result) ? std::optional(result) : std::nullopt;
}

TemplateArg Evaluator::template_argument(const Expr& expr, QualType type) {
  if (expr.kind == ExprKind::Integer) return types_.value(type, expr.as<IntegerExpr>().value());
  return Session(*this, required(language_))->template_argument(expr, type);
}

const Constant* Evaluator::initial_value(Variable& variable, const Expr& initializer) {
  // Any other variable may as well have whatever value can be worked out, since run time would give the same.
  const Rules rules = variable.is_constexpr ? required(language_) : Rules{.is_required = true};
  return Session(*this, rules)->initial_value(variable, initializer);
}

std::optional<i128> Evaluator::fold_integer(const Expr& expr) {
  if (expr.kind == ExprKind::Integer) return integer(expr);
  if (expr.is_glvalue() || expr.type->is_floating()) return std::nullopt;
  return Session(*this, kFolding).number(expr);
}

std::optional<Real> Evaluator::fold_real(const Expr& expr) {
  if (expr.is_glvalue() || !expr.type->is_floating()) return std::nullopt;
  const Session session(*this, kFolding);
  Value value;
  return session->evaluate_whole(expr, value) ? std::optional(session->real_of(value, expr.type)) : std::nullopt;
}

std::optional<std::string> Evaluator::fold_string(const Expr& pointer) {
  const Session session(*this, kFolding);
  Value address;
  std::string text;
  if (!session->evaluate_whole(pointer, address)) return std::nullopt;
  return session->read_string(address, 1, pointer.loc, text) ? std::optional(text) : std::nullopt;
}

bool Evaluator::is_constant(const Expr& expr) { return Session(*this, kFolding)->is_constant(expr); }

std::optional<u64> Evaluator::object_size(const Expr& pointer, u32 mode) {
  const Session session(*this, kFolding);
  Value address;
  if (!session->evaluate_whole(pointer, address)) return std::nullopt;
  const Object* object = session->object_of(address);
  if (!object || object->size == Object::kUnknownSize) return std::nullopt;
  if (const Record* record = object->type.record(); record && record->has_flexible_array) return std::nullopt;
  u64 start = 0;
  u64 size = object->size;
  if (const Expr* member = mode & 1 ? enclosing_member(pointer) : nullptr) {
    Value place;
    if (!session->evaluate_whole(*member, place)) return std::nullopt;
    start = place.offset();
    size = size_of(member->type);
  }
  return size - std::min(size, address.offset() - start);
}

bool Evaluator::failed_on_error() const { return latest_ && !latest_->failure.reason; }

void Evaluator::explain(Diagnostics& diags) const {
  if (!latest_ || failed_on_error()) return;
  const eval::Failure& failure = latest_->failure;
  if (failure.decl) {
    diags.report(failure.loc, *failure.reason, qualified_name(*failure.decl));
  } else {
    diags.report(failure.loc, *failure.reason, failure.number);
  }
  for (u32 index = 0; index < std::min(failure.calls.size(), kMaxCallNotes); ++index) {
    const auto& [function, loc] = failure.calls[index];
    diags.report(loc, Diag::EvalInCall, declaration_to_string(*function, true));
  }
}

}  // namespace quern
