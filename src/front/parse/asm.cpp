// GNU's asm statements and declarations.
#include "front/parse/parser.h"
#include "front/sema/definitions.h"
#include "front/sema/expressions.h"
#include "front/sema/statements.h"

namespace quern {

Stmt* Parser::parse_asm_statement() {
  AsmStmt& statement = *s.make_stmt<AsmStmt>(StmtKind::Asm, advance());
  bool is_goto = false;
  for (; is(TokenKind::KwVolatile) || is(TokenKind::KwGoto) || is(TokenKind::KwInline); advance()) {
    statement.is_volatile |= is(TokenKind::KwVolatile);
    is_goto |= is(TokenKind::KwGoto);
  }
  if (!expect(TokenKind::LParen)) return &statement;
  statement.text = parse_text();

  // `::` is one token, and opens an empty section and the next.
  bool has_spare_colon = false;
  const auto opens_section = [&] {
    if (std::exchange(has_spare_colon, false)) return true;
    has_spare_colon = is(TokenKind::ColonColon);
    return accept(TokenKind::Colon) || accept(TokenKind::ColonColon);
  };
  const auto section_has_items = [&] {
    return opens_section() && !has_spare_colon && !is(TokenKind::Colon) && !is(TokenKind::ColonColon) &&
           !is(TokenKind::RParen);
  };
  statement.is_basic = is(TokenKind::RParen);
  if (section_has_items()) statement.outputs = parse_asm_operands();
  if (section_has_items()) statement.inputs = parse_asm_operands();
  if (section_has_items()) {
    SmallVector<std::string_view, 8> clobbers;
    do clobbers.push_back(parse_text());
    while (accept(TokenKind::Comma));
    statement.clobbers = s.nodes.copy(clobbers);
  }
  if (is_goto && section_has_items()) {
    SmallVector<Label*, 4> labels;
    do {
      const SourceLoc where = loc();
      if (Name* name = expect_identifier()) labels.push_back(&find_label(s, name, where));
    } while (accept(TokenKind::Comma));
    statement.labels = s.nodes.copy(labels);
  }
  expect_closing(TokenKind::RParen);
  statement.is_volatile |= statement.outputs.empty() || is_goto;
  check_asm(s, statement);
  return &statement;
}

std::span<AsmStmt::Operand> Parser::parse_asm_operands() {
  SmallVector<AsmStmt::Operand, 4> operands;
  do {
    AsmStmt::Operand operand{};
    if (accept(TokenKind::LBracket)) {
      if (const Name* name = expect_identifier()) operand.name = name->text();
      expect_closing(TokenKind::RBracket);
    }
    operand.constraint = parse_text();
    if (!expect(TokenKind::LParen)) break;
    operand.expr = s.cxx ? require_expanded(s, parse_expression()) : parse_expression();
    expect_closing(TokenKind::RParen);
    operands.push_back(operand);
  } while (accept(TokenKind::Comma));
  return s.nodes.copy(operands);
}

void Parser::parse_file_asm() {
  const SourceLoc where = advance();
  if (expect(TokenKind::LParen)) {
    const std::string_view text = parse_text();
    if (expect_closing(TokenKind::RParen)) s.definitions->add_assembly(text, where);
  }
  end_statement();
}

}  // namespace quern
