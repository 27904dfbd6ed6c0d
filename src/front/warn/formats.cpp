// The arguments of functions like printf and scanf, against a format that is a literal.
#include "ast/builtins.h"
#include "base/text.h"
#include "front/warn/checks.h"

namespace quern::warn {
namespace {

// Signed and unsigned types of one rank are alike here, and so are the three character types.
bool has_rank(QualType type, TypeKind wanted) {
  if (type->is_error() || type->is_enum()) return true;
  if (wanted == TypeKind::Char) return type->is_integer() && type->size == 1;
  const bool is_integer = wanted < TypeKind::Enum;
  return type->kind == wanted || (is_integer && static_cast<u8>(type->kind) == static_cast<u8>(wanted) + 1);
}

// Nothing, for a length that this conversion does not have.
std::optional<TypeKind> integer_kind(std::string_view length, bool is_promoted) {
  if (length.empty()) return TypeKind::Int;
  if (length == "hh" || length == "h")
    return is_promoted ? TypeKind::Int : length == "h" ? TypeKind::Short : TypeKind::Char;
  if (length == "ll") return TypeKind::LongLong;
  return length.size() == 1 && contains("ljzt", length[0]) ? std::optional(TypeKind::Long) : std::nullopt;
}

class FormatChecker {
 public:
  FormatChecker(Sema& s, const CallExpr& call, u32 first, std::string_view format, bool scans)
      : s_(s), call_(call), next_(first), rest_(format), scans_(scans) {}

  void run() {
    for (std::size_t start; (start = rest_.find('%')) != std::string_view::npos;) {
      rest_.remove_prefix(start);
      directive_ = rest_.data();
      rest_.remove_prefix(1);
      if (!accept('%') && !check_directive()) return;
    }
    if (next_ < call_.args.size()) s_.report(call_.args[next_]->loc, Diag::WarnFormatExtra, next_ + 1);
  }

 private:
  bool accept(char letter) { return rest_.starts_with(letter) && (rest_.remove_prefix(1), true); }
  bool check_count();
  bool check_directive();
  bool expect(TypeKind kind, bool is_pointer);

  Sema& s_;
  const CallExpr& call_;
  u32 next_;
  std::string_view rest_;
  const bool scans_;
  const char* directive_ = nullptr;
};

// These return false to stop: after a missing argument, or at what is not understood, like numbered arguments.
bool FormatChecker::expect(TypeKind kind, bool is_pointer) {
  const std::string_view directive(directive_, rest_.data() - directive_);
  if (next_ == call_.args.size()) {
    s_.report(call_.loc, Diag::WarnFormatMissing, directive);
    return false;
  }
  const Expr& arg = *call_.args[next_++];
  const QualType type = arg.type;
  // An enumeration or a bit-field has been promoted to a type that the program never wrote.
  const bool is_promoted =
      is_conversion(arg, Conversion::Arithmetic) && !arg.is_explicit && type->is_integer() && kind < TypeKind::Enum;
  const bool fits = is_pointer ? type->is_nullptr() ||
                                     (type->is_pointer() && (kind == TypeKind::Void || has_rank(type.pointee(), kind)))
                               : has_rank(type, kind) || (is_promoted && type->size == s_.types.basic(kind)->size);
  if (fits) return true;
  const QualType wanted = is_pointer ? s_.types.pointer_to(s_.types.basic(kind)) : s_.types.basic(kind);
  s_.report(arg.loc, Diag::WarnFormatType, directive, wanted, next_, written_type(arg));
  return true;
}

// A width or precision of printf.
bool FormatChecker::check_count() {
  const bool is_passed = accept('*');
  take_any_of(rest_, "0123456789");
  return !rest_.starts_with('$') && (!is_passed || expect(TypeKind::Int, false));
}

bool FormatChecker::check_directive() {
  const bool is_skipped = scans_ && accept('*');
  take_any_of(rest_, scans_ ? "'0123456789" : "-+ #0'");
  if (!scans_ && (!check_count() || (accept('.') && !check_count()))) return false;
  const std::string_view length = take_any_of(rest_, "hljztL");
  const char conversion = rest_.empty() ? '\0' : rest_[0];
  rest_.remove_prefix(!rest_.empty());
  // glibc has more flags, lengths and conversions than are checked here.
  if (!contains("diouxXnaAeEfFgGpsc[%mCSbBqZIwHD$", conversion) && !(conversion & 0x80)) {
    s_.report(call_.loc, Diag::WarnFormatUnknown, std::string_view(directive_, rest_.data() - directive_));
    return false;
  }
  if (conversion == 'm' && !scans_) return true;
  if (conversion == '[' && scans_) {
    accept('^');
    const std::size_t end = rest_.find(']', 1);
    if (end == std::string_view::npos) return false;
    rest_.remove_prefix(end + 1);
  }

  std::optional<TypeKind> kind;
  const bool is_pointer = scans_ || contains("nsp", conversion);
  if (contains("diouxXn", conversion)) {
    kind = integer_kind(length, !is_pointer);
  } else if (contains("aAeEfFgG", conversion)) {
    kind = length == "L" ? TypeKind::LongDouble : scans_ && length.empty() ? TypeKind::Float : TypeKind::Double;
  } else if (conversion == 'p') {
    kind = TypeKind::Void;
  } else if (length.empty() && (conversion == 's' || conversion == 'c' || (conversion == '[' && scans_))) {
    kind = is_pointer ? TypeKind::Char : TypeKind::Int;
  }
  return kind && (is_skipped || expect(*kind, is_pointer));
}

// Positions count the call's `args` from 1.
FormatAttribute format_of(const Sema& s, const CallExpr& call) {
  const Expr& callee = as_written(*call.callee);
  const Decl* decl = callee.kind == ExprKind::Function   ? static_cast<const Decl*>(callee.as<FunctionExpr>().function)
                     : callee.kind == ExprKind::Variable ? static_cast<const Decl*>(callee.as<VariableExpr>().variable)
                     : callee.kind == ExprKind::Member   ? callee.as<MemberExpr>().field
                                                         : nullptr;
  if (!decl) return {};
  const Function* function = decl->try_as<Function>();
  if (FormatAttribute format = decl->attr_values->format; format.format) {
    const bool has_this = function && function->has_this;
    format.format -= has_this;
    format.first_argument -= has_this && format.first_argument;
    return format;
  }
  if (!function || !function->signature().flags.is_variadic || !function->has_c_linkage || !s.options.builtins ||
      !s.language.hosted || function->linkage == Linkage::Internal ||
      find_library_function(function->name->text()) == Builtin::None) {
    return {};
  }
  // In every such function of the table, the format is the last named parameter.
  const std::string_view name = function->name->text();
  const u8 count = function->signature().params.size();
  if (name.ends_with("scanf")) return {FormatAttribute::Kind::Scanf, count, static_cast<u8>(count + 1)};
  if (name.find("printf") == name.npos) return {};
  return {FormatAttribute::Kind::Printf, count, static_cast<u8>(count + 1)};
}

// Not a constant that stands for a literal, nor a call that may translate one.
bool may_be_any_text(const Expr& format) {
  if (format.kind == ExprKind::Variable) return !format.type.base_element().is_const();
  return (format.kind == ExprKind::Member || format.kind == ExprKind::Deref) && !format.type.base_element().is_const();
}

}  // namespace

void check_format(Sema& s, const CallExpr& call) {
  const auto [kind, position, first] = format_of(s, call);
  if (position == 0 || first <= position || first > call.args.size() + 1) return;
  const Expr& format = as_written(*call.args[position - 1]);
  const Expr& last = *call.args.back();
  if (last.kind == ExprKind::Builtin && last.as<BuiltinExpr>().builtin == Builtin::VaArgPack) return;
  if (first > call.args.size() && may_be_any_text(format)) s.report(format.loc, Diag::WarnFormatNotLiteral);
  if (format.kind != ExprKind::Bytes || format.type.element()->size != 1) return;
  const std::string_view bytes = format.as<BytesExpr>().bytes;
  FormatChecker(s, call, first - 1, bytes.substr(0, bytes.find('\0')), kind == FormatAttribute::Kind::Scanf).run();
}

}  // namespace quern::warn
