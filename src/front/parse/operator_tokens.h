// Which operator each token is, and how tightly it binds.
#pragma once

#include "ast/operators.h"
#include "pp/token.h"

namespace quern {

namespace precedence {
enum : u8 {
  kNone,
  kComma,
  kAssignment,
  kConditional,
  kLogicalOr,
  kLogicalAnd,
  kBitOr,
  kBitXor,
  kBitAnd,
  kEquality,
  kRelational,
  kSpaceship,
  kShift,
  kAdditive,
  kMultiplicative,
  kMemberPointer,
};
}  // namespace precedence

struct OperatorToken {
  Operator binary = Operator::None;
  u8 precedence = precedence::kNone;
  Operator prefix = Operator::None;
};

inline constexpr auto kOperatorTokens = [] {
  using namespace precedence;
  std::array<OperatorToken, kTokenKindCount> table{};
  const auto set = [&](TokenKind kind, OperatorToken meaning) { table[static_cast<u8>(kind)] = meaning; };
  set(TokenKind::Comma, {Operator::Comma, kComma});
  set(TokenKind::Equal, {Operator::Assign, kAssignment});
  set(TokenKind::StarEqual, {Operator::MulAssign, kAssignment});
  set(TokenKind::SlashEqual, {Operator::DivAssign, kAssignment});
  set(TokenKind::PercentEqual, {Operator::RemAssign, kAssignment});
  set(TokenKind::PlusEqual, {Operator::AddAssign, kAssignment});
  set(TokenKind::MinusEqual, {Operator::SubAssign, kAssignment});
  set(TokenKind::LessLessEqual, {Operator::ShlAssign, kAssignment});
  set(TokenKind::GreaterGreaterEqual, {Operator::ShrAssign, kAssignment});
  set(TokenKind::AmpEqual, {Operator::BitAndAssign, kAssignment});
  set(TokenKind::CaretEqual, {Operator::BitXorAssign, kAssignment});
  set(TokenKind::PipeEqual, {Operator::BitOrAssign, kAssignment});
  set(TokenKind::Question, {Operator::None, kConditional});
  set(TokenKind::PipePipe, {Operator::LogicalOr, kLogicalOr});
  set(TokenKind::AmpAmp, {Operator::LogicalAnd, kLogicalAnd});
  set(TokenKind::Pipe, {Operator::BitOr, kBitOr});
  set(TokenKind::Caret, {Operator::BitXor, kBitXor});
  set(TokenKind::Amp, {Operator::BitAnd, kBitAnd, Operator::AddressOf});
  set(TokenKind::EqualEqual, {Operator::Equal, kEquality});
  set(TokenKind::ExclaimEqual, {Operator::NotEqual, kEquality});
  set(TokenKind::Less, {Operator::Less, kRelational});
  set(TokenKind::Greater, {Operator::Greater, kRelational});
  set(TokenKind::LessEqual, {Operator::LessEqual, kRelational});
  set(TokenKind::GreaterEqual, {Operator::GreaterEqual, kRelational});
  set(TokenKind::Spaceship, {Operator::Spaceship, kSpaceship});
  set(TokenKind::LessLess, {Operator::Shl, kShift});
  set(TokenKind::GreaterGreater, {Operator::Shr, kShift});
  set(TokenKind::Plus, {Operator::Add, kAdditive, Operator::Plus});
  set(TokenKind::Minus, {Operator::Sub, kAdditive, Operator::Negate});
  set(TokenKind::Star, {Operator::Mul, kMultiplicative, Operator::Deref});
  set(TokenKind::Slash, {Operator::Div, kMultiplicative});
  set(TokenKind::Percent, {Operator::Rem, kMultiplicative});
  set(TokenKind::PeriodStar, {Operator::DotStar, kMemberPointer});
  set(TokenKind::ArrowStar, {Operator::ArrowStar, kMemberPointer});
  set(TokenKind::Tilde, {.prefix = Operator::BitNot});
  set(TokenKind::Exclaim, {.prefix = Operator::LogicalNot});
  set(TokenKind::PlusPlus, {.prefix = Operator::Increment});
  set(TokenKind::MinusMinus, {.prefix = Operator::Decrement});
  set(TokenKind::KwReal, {.prefix = Operator::RealPart});
  set(TokenKind::KwImag, {.prefix = Operator::ImagPart});
  return table;
}();

inline const OperatorToken& operator_token(TokenKind kind) { return kOperatorTokens[static_cast<u8>(kind)]; }

}  // namespace quern
