// Reads expressions, with the operators and precedence of GNU as.
#pragma once

#include <unordered_map>

#include "mc/assembly.h"
#include "mc/parser/scanner.h"

namespace quern::mc {

inline void check_nesting(Scanner& scanner) {
  if (is_nested_too_deeply())
    scanner.fail("the expression is nested too deeply: the limit is {} MiB of stack",
                 limits::kNestingBytes / limits::kMiB);
}

class ExpressionParser {
 public:
  ExpressionParser(Assembly& assembly, Scanner& scanner) : assembly_(assembly), scanner_(scanner) {}

  Value expression() { return binary(kLowest); }
  // Stops before + and -, and before a * that a register follows: a term of an Intel address.
  Value term() { return binary(kBitwise); }
  // Its value must be known already.
  i64 constant();
  i64 constant_in(i64 least, i64 most, std::string_view what);
  // A number alone, which may need all 128 bits.
  std::optional<u128> wide_literal();

  SymbolId symbol() { return assembly_.intern(scanner_.name(), true); }
  // Defines `1:` and its kin here.
  void define_local_label(std::string_view digits);

  // From now on the symbol stands for `text`, read anew at each use. The text must outlive this object.
  void define_formula(SymbolId symbol, std::string_view text) { formulas_[symbol.index] = text; }

  Syntax syntax = Syntax::Att;
  bool has_bare_registers = false;  // AT&T's syntax too may leave out the %
  u32 names_read = 0;               // counts the symbols and labels in expressions

 private:
  enum Precedence : u8 { kNone, kLowest, kLogicalAnd, kComparison, kSum, kBitwise, kProduct };

  struct Infix {
    Precedence precedence = kNone;
    Operator op = Operator::Add;
    u8 length = 1;
  };
  struct LocalLabel {
    SymbolId previous;
    SymbolId next;
  };

  Infix peek_operator();
  Infix peek_intel_operator();
  Value binary(Precedence least);
  Value unary();
  Value primary();
  Value number_or_local_label();
  Value named();
  Value read_formula(std::string_view text);
  u128 literal(std::string_view text);
  LocalLabel& local_label(std::string_view digits);

  Assembly& assembly_;
  Scanner& scanner_;
  NameMap local_label_numbers_;
  FlatVector<LocalLabel> local_labels_;
  std::unordered_map<u32, std::string_view> formulas_;
  u64 formula_bytes_read_ = 0;
};

}  // namespace quern::mc
