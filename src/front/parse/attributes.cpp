// GNU and standard attributes, alignment specifiers and asm labels.
#include "front/sema/attributes.h"

#include "base/pieces.h"
#include "base/text.h"
#include "diag/front_diags.h"
#include "front/literals/literals.h"
#include "front/parse/parser.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/templates.h"
#include "front/warn/extensions.h"
#include "target/x86_features.h"

namespace quern {

namespace {

std::optional<TlsModel> parse_tls_model(std::string_view text) {
  if (text == "global-dynamic") return TlsModel::GlobalDynamic;
  if (text == "local-dynamic") return TlsModel::LocalDynamic;
  if (text == "initial-exec") return TlsModel::InitialExec;
  if (text == "local-exec") return TlsModel::LocalExec;
  return std::nullopt;
}

// Other kinds, such as strftime, are not checked.
FormatAttribute::Kind format_kind(std::string_view name) {
  if (name == "printf" || name == "gnu_printf") return FormatAttribute::Kind::Printf;
  return name == "scanf" || name == "gnu_scanf" ? FormatAttribute::Kind::Scanf : FormatAttribute::Kind::None;
}

// The flag that an attribute with optional arguments sets in any case.
std::optional<Attr> flag_of(AttributeAction action) {
  switch (action) {
  case AttributeAction::Constructor: return Attr::Constructor;
  case AttributeAction::Destructor: return Attr::Destructor;
  case AttributeAction::Deprecated:
  case AttributeAction::Unavailable: return Attr::Deprecated;
  case AttributeAction::WeakRef: return Attr::WeakRef;
  default: return std::nullopt;
  }
}

std::optional<CodeAttr> code_attr_of(AttributeAction action) {
  switch (action) {
  case AttributeAction::Naked: return CodeAttr::Naked;
  case AttributeAction::NoIpa: return CodeAttr::NoIpa;
  case AttributeAction::RealignStack: return CodeAttr::RealignStack;
  case AttributeAction::StackProtect: return CodeAttr::StackProtect;
  case AttributeAction::Unavailable: return CodeAttr::Unavailable;
  default: return std::nullopt;
  }
}

// `copy` takes what describes a function or variable, and not what concerns its symbol or its inlining.
void copy_attributes(Sema& s, Attributes& attributes, const Expr* source) {
  constexpr u32 kCopied = attr_bit(Attr::Cold) | attr_bit(Attr::Hot) | attr_bit(Attr::Const) | attr_bit(Attr::Pure) |
                          attr_bit(Attr::Malloc) | attr_bit(Attr::NoReturn) | attr_bit(Attr::NoThrow) |
                          attr_bit(Attr::ReturnsTwice) | attr_bit(Attr::NoDiscard) | attr_bit(Attr::Packed) |
                          attr_bit(Attr::Used) | attr_bit(Attr::Unused) | attr_bit(Attr::NoStackProtector);
  if (source->kind == ExprKind::AddressOf) source = source->as<UnaryExpr>().operand;
  const Decl* decl = nullptr;
  if (source->kind == ExprKind::Function) decl = source->as<FunctionExpr>().function;
  if (source->kind == ExprKind::Variable) decl = source->as<VariableExpr>().variable;
  if (!decl) {
    if (!source->is_error()) s.report(source->loc, Diag::NotImplemented, "copying the attributes of a type");
    return;
  }
  attributes.flags |= decl->attrs & kCopied;
  AttrValues& values = values_of(s, attributes);
  values.alignment = std::max(values.alignment, decl->attr_values->own_alignment);
  if (values.section.empty()) values.section = decl->attr_values->section;
}

// NAME@VERSION or NAME@@VERSION, in characters that mean nothing else to the assembler.
bool is_versioned_name(std::string_view text) {
  const auto is_plain = [](char c) { return is_word_character(c) || c == '.' || c == '@'; };
  return text.find('@', 1) != std::string_view::npos && std::ranges::all_of(text, is_plain);
}

// The first option that is not of AArch64's forms. None of those changes the code: assembly may use any instruction.
std::string_view unknown_aarch64_target(std::string_view options) {
  std::string_view unknown;
  for_each_piece(options, ',', [&](std::string_view option) {
    const auto starts_it = [&](std::string_view stem) { return option.starts_with(stem); };
    constexpr std::string_view kStems[] = {
        "+", "arch=armv", "cpu=", "tune=", "default", "outline-atomics", "no-outline-atomics", "no-strict-align"};
    if (unknown.empty() && std::ranges::none_of(kStems, starts_it)) unknown = option;
  });
  return unknown;
}

}  // namespace

void Parser::parse_attribute_list(Attributes& attributes) {
  attributes.loc = loc();
  const ScopedValue nested(greater_is_operator_, true);
  if (is(TokenKind::KwAlignas)) return parse_alignas(attributes);
  if (!accept(TokenKind::KwAttribute)) return parse_standard_attributes(attributes);
  if (!expect(TokenKind::LParen)) return;
  if (expect(TokenKind::LParen)) {
    do {
      if (!at_->is_word()) continue;
      Name* name = at_->name;
      parse_attribute(attributes, name, advance());
    } while (accept(TokenKind::Comma));
    expect_closing(TokenKind::RParen);
  }
  expect_closing(TokenKind::RParen);
}

void Parser::parse_standard_attributes(Attributes& attributes) {
  note_feature(s, advance(), "an attribute in double brackets", 2023);
  advance();
  const auto accept_scope_operator = [&] {
    if (is(TokenKind::Colon) && peek().is(TokenKind::Colon)) return advance(), advance(), true;
    return accept(TokenKind::ColonColon);
  };
  Name* common_scope = nullptr;
  if (accept(TokenKind::KwUsing)) {
    common_scope = expect_identifier();
    expect(TokenKind::Colon);
  }
  do {
    if (!at_->is_word()) continue;
    Name *scope = common_scope, *name = at_->name;
    const SourceLoc where = advance();
    if (accept_scope_operator()) {
      if (!at_->is_word()) return report_expected("the name of an attribute");
      scope = std::exchange(name, at_->name);
      advance();
    }
    if (scope ? without_underscores(scope->text()) == "gnu" : standard_attribute_version(name->text(), s.cxx) != 0) {
      parse_attribute(attributes, name, where);
    } else {
      s.report(where, Diag::AttributeIgnored, name);
      if (is(TokenKind::LParen)) skip_group();
    }
  } while (accept(TokenKind::Comma));
  expect_closing(TokenKind::RBracket);
  expect_closing(TokenKind::RBracket);
}

void Parser::parse_attribute(Attributes& attributes, Name* name, SourceLoc where) {
  const AttributeInfo& info = find_attribute(name, s.target.arch);
  if (info.action <= AttributeAction::Refused) {
    if (info.action == AttributeAction::Flag) attributes.flags |= attr_bit(info.flag);
    if (info.action == AttributeAction::Flag && info.flag == Attr::Fallthrough && s.function)
      s.function->expects_fallthrough = true;
    if (info.action == AttributeAction::Unknown) s.report(where, Diag::AttributeIgnored, name);
    if (info.action == AttributeAction::Refused) s.report(where, Diag::AttributeNotImplemented, info.name);
    if (is(TokenKind::LParen)) skip_group();
    return;
  }
  const std::optional<Attr> flag = flag_of(info.action);
  if (flag) attributes.flags |= attr_bit(*flag);
  const std::optional<CodeAttr> code_attr = code_attr_of(info.action);
  if (code_attr) values_of(s, attributes).code_attrs |= 1 << static_cast<u8>(*code_attr);
  if (is(TokenKind::LParen) && !peek().is(TokenKind::RParen)) {
    advance();
    parse_attribute_arguments(attributes, info);
    expect_closing(TokenKind::RParen);
    return;
  }
  if (is(TokenKind::LParen)) skip_group();
  if (info.action == AttributeAction::Aligned) {
    request_alignment(s, attributes, s.make_integer(s.types.int_type(), s.target.biggest_alignment, where));
  } else if (info.action == AttributeAction::AbiTag) {
    attributes.has_bare_abi_tag = true;
  } else if (!flag && !code_attr) {
    s.report(where, Diag::AttributeNeedsArgument, info.name);
  }
}

void Parser::parse_attribute_arguments(Attributes& attributes, const AttributeInfo& info) {
  const SourceLoc where = loc();
  const auto values = [&]() -> AttrValues& { return values_of(s, attributes); };
  const auto choose = [&](auto& setting, auto parse) {
    const std::string_view text = parse_text();
    if (const auto chosen = parse(text)) return void(setting = *chosen);
    s.report(where, Diag::BadAttributeArgument, text, info.name);
  };
  switch (info.action) {
  case AttributeAction::Aligned: return request_alignment(s, attributes, parse_conditional());
  case AttributeAction::Alias:
  case AttributeAction::WeakRef: values().alias = parse_text(); break;
  case AttributeAction::Cleanup: values().cleanup = parse_cleanup_function(); break;
  case AttributeAction::Constructor:
  case AttributeAction::InitPriority: values().constructor_priority = parse_priority(); break;
  case AttributeAction::Destructor: values().destructor_priority = parse_priority(); break;
  case AttributeAction::Copy: return copy_attributes(s, attributes, parse_assignment());
  case AttributeAction::Unavailable:
  case AttributeAction::Deprecated: values().message = parse_text(); break;
  case AttributeAction::Error:
  case AttributeAction::Warning:
    values().call_message = parse_text();
    values().code_attrs |=
        1 << static_cast<u8>(info.action == AttributeAction::Error ? CodeAttr::CallIsError : CodeAttr::CallIsWarning);
    break;
  case AttributeAction::Format: {
    FormatAttribute format{at_->is_word() ? format_kind(without_underscores(at_->spelling()))
                                          : FormatAttribute::Kind::None};
    if (at_->is_word()) advance();
    for (u8* position : {&format.format, &format.first_argument}) {
      Expr* number = expect(TokenKind::Comma) ? parse_conditional() : s.make_error(where);
      const std::optional<i128> value = number->is_dependent() ? std::nullopt : fold_integer(s, number);
      if (!value || *value < 0 || *value > UINT8_MAX) format.kind = FormatAttribute::Kind::None;
      *position = value.value_or(0);
    }
    if (format.kind != FormatAttribute::Kind::None) values().format = format;
    break;
  }
  case AttributeAction::Ifunc: values().ifunc = parse_text(); break;
  case AttributeAction::Mode: attributes.mode = expect_identifier(); break;
  case AttributeAction::Optimize:
    do
      is(TokenKind::StringLiteral) ? void(attributes.flags |= parse_optimize_options(parse_text()))
                                   : void(parse_conditional());
    while (accept(TokenKind::Comma));
    break;
  case AttributeAction::Section: values().section = parse_text(); break;
  case AttributeAction::TlsModel: return choose(values().tls_model, parse_tls_model);
  case AttributeAction::Visibility: return choose(attributes.visibility, parse_visibility);
  case AttributeAction::VectorSize:
    if (s.cxx) {
      attributes.vector_size = constant_argument(s, parse_conditional(), s.types.size_type());
      if (attributes.vector_size->is_error()) attributes.vector_size = {};
    } else if (const std::optional<i128> size = require_integer_constant(s, parse_conditional(), "a vector's size")) {
      attributes.vector_size = s.types.value(s.types.size_type(), *size);
    }
    break;
  case AttributeAction::Target: {
    std::string features(parse_text());
    while (accept(TokenKind::Comma)) (features += ',') += parse_text();
    values().target = s.arena.copy_string(features);
    const std::string_view unknown =
        s.target.arch == Arch::X86_64 ? X86Features().apply_target(features) : unknown_aarch64_target(features);
    if (!unknown.empty()) s.report(where, Diag::BadAttributeArgument, unknown, info.name);
    break;
  }
  case AttributeAction::SymbolVersion: {
    SmallVector<std::string_view, 2> versions(values().symbol_versions);
    if (!is_versioned_name(versions.push_back(parse_text()))) {
      s.report(where, Diag::BadAttributeArgument, versions.back(), info.name);
    }
    values().symbol_versions = s.arena.copy(versions);
    break;
  }
  case AttributeAction::AbiTag: {
    SmallVector<std::string_view, 2> tags(values().abi_tags);
    do tags.push_back(parse_text());
    while (accept(TokenKind::Comma));
    values().abi_tags = s.arena.copy(tags);
    break;
  }
  default: s.report(where, Diag::BadAttributeArgument, at_->spelling(), info.name);
  }
}

u16 Parser::parse_priority() {
  constexpr i128 kLowestPriority = 65535;
  const SourceLoc where = loc();
  const i128 priority = require_integer_constant(s, parse_conditional(), "a priority").value_or(1);
  if (priority < 0 || priority > kLowestPriority) s.report(where, Diag::BadPriority);
  // 0 stands for the default, which is the last; as a priority it means the first.
  return std::max<i128>(priority, 1);
}

Function* Parser::parse_cleanup_function() {
  const Expr* named = parse_assignment();
  if (named->kind == ExprKind::Function) return named->as<FunctionExpr>().function;
  if (!named->is_error()) s.report(named->loc, Diag::CleanupNotFunction);
  return nullptr;
}

void Parser::parse_alignas(Attributes& attributes) {
  note_keyword(s, *at_);
  const SourceLoc where = attributes.loc = advance();
  if (!expect(TokenKind::LParen)) return;
  attributes.has_alignas = true;
  const u32 first_bound = s.pending_bounds.size();
  Expr* alignment = starts_type_id(*at_) ? build_alignof(s, parse_type_name(), where) : parse_conditional();
  s.pending_bounds.truncate(first_bound);
  ExprList alignments;
  accept(TokenKind::Ellipsis) ? expand_pack(s, alignment, alignments, where) : void(alignments.push_back(alignment));
  for (Expr* each : alignments) request_alignment(s, attributes, each);
  expect_closing(TokenKind::RParen);
}

void Parser::parse_asm_label(Attributes& attributes) {
  attributes.loc = advance();
  if (!expect(TokenKind::LParen)) return;
  values_of(s, attributes).asm_label = parse_text();
  expect_closing(TokenKind::RParen);
}

std::string_view Parser::parse_text() {
  if (!is(TokenKind::StringLiteral)) return report_expected("a string literal"), std::string_view();
  SmallVector<Token, 4> pieces;
  for (; is(TokenKind::StringLiteral); advance()) pieces.push_back(*at_);
  return s.literals->text(pieces);
}

}  // namespace quern
