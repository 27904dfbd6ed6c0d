// GNU inline assembly. The plan gives every operand a fixed place. A back end then moves the inputs to their
// registers, calls Emitter::inline_asm, and finds the outputs in theirs. Both throw CompileError.
#pragma once

#include "codegen/frame.h"

namespace quern::codegen {

struct AsmPlace {
  enum class Kind : u8 {
    Register,   // an input, an output or both, in `reg`
    Flag,       // an output that ends up in `reg`
    Indirect,   // memory whose address is an input in `reg`
    Direct,     // memory at `offset` from `base`, a slot or a direct global: nothing to do
    Beside,     // memory at `offset` from the Indirect operand number `neighbour`: nothing to do
    Immediate,  // nothing to do
    Stacked,    // on a stack of registers: the back end sets `input`, `output` or both to frame memory of the operand's
                // type
  };

  Kind kind = Kind::Immediate;
  Register reg = {};
  u8 condition = 0;  // of a flag, in the target's numbering
  u32 neighbour = 0;
  i32 offset = 0;
  ir::Value base = {};
  Memory input = {};
  Memory output = {};
};

struct AsmPlan {
  SmallVector<AsmPlace, 8> places;  // one per operand
  Register exit_reg = {};           // the instruction's own result, for asm goto
  RegSet clobbered = 0;             // every register that may change
  RegSet used = 0;                  // those and the inputs
  RegSet demanded = 0;              // those that are clobbered, or that an operand has little choice about
};

// `reserved` is what Frame::begin returned.
AsmPlan plan_inline_asm(const Emitter& emitter, const ir::Inst& inst, RegSet reserved);

// What a target's constraints and register names mean.
class AsmDialect {
 public:
  // The registers that a constraint allows, over all of its letters.
  virtual RegSet registers_for(std::string_view constraint, ir::Type type) const = 0;
  virtual bool accepts_number(std::string_view constraint, ir::Type type, i64 number) const = 0;
  virtual bool accepts_symbol(std::string_view constraint) const = 0;
  virtual bool asks_for_register_stack(std::string_view /*constraint*/) const { return false; }
  // Whether a memory operand can name a slot or a global, without a register for its address.
  virtual bool has_direct_addresses() const = 0;
  // For a general or vector register, in any width.
  virtual std::optional<Register> find_register(std::string_view name) const = 0;
  // State that generated code keeps nothing in across a statement.
  virtual bool is_harmless_clobber(std::string_view name) const = 0;
  // What follows "=@cc".
  virtual std::optional<u8> find_condition(std::string_view name) const = 0;

 protected:
  ~AsmDialect() = default;
};

// Substitutes the operands into the text, and emits that with the exits of asm goto and the flag outputs.
class AsmWriter {
 public:
  void run();

 protected:
  static constexpr char kNoModifier = ' ';

  // `modifiers` are the letters that may follow a "%". With `alternative`, the text offers a spelling for each syntax,
  // as in "{first|second}", and that is the one to take.
  AsmWriter(Emitter& emitter, const ir::Inst& inst, const AsmPlan& plan, std::string_view modifiers,
            std::optional<u32> alternative)
      : emitter_(emitter),
        statement_(*emitter.function->asms[inst.imm]),
        values_(emitter.function->list(inst)),
        plan_(plan),
        modifiers_(modifiers),
        alternative_(alternative) {}
  ~AsmWriter() = default;

  // What a target supplies. The operand is not a flag.
  virtual void put_operand(u32 index, char modifier) = 0;
  virtual void set_from_flag(Register reg, u8 condition) = 0;
  virtual void before_statement() {}
  virtual void after_statement() {}

  [[noreturn]] void fail(std::string message) const { throw CompileError{statement_.source, std::move(message)}; }
  // A number, negated for the modifier 'n', or a symbol with its offset, with no punctuation.
  void put_bare_immediate(ir::Value value, char modifier);

  Emitter& emitter_;
  const ir::InlineAsm& statement_;
  std::span<const ir::Value> values_;
  const AsmPlan& plan_;
  std::string text_;

 private:
  void substitute();
  void put_escape(std::string_view& rest);

  std::string_view modifiers_;
  std::optional<u32> alternative_;
  Label first_exit_;  // the end of the statement; a label for each goto target follows it
};

// The number that all of `digits` spell, or one that no register has.
u32 register_number(std::string_view digits);

inline bool has_any_letter(std::string_view constraint, std::string_view letters) {
  return constraint.find_first_of(letters) != letters.npos;
}

// Reads "12" or "[name]" from the start of `text`.
std::optional<u32> find_operand(const ir::InlineAsm& statement, std::string_view& text);
// Labels are numbered after the operands, and after one hidden input for each "+" output.
u32 first_label_number(const ir::InlineAsm& statement);
// The output whose place an input's matching constraint asks for.
std::optional<u32> tied_output(const ir::InlineAsm& statement, u32 index);

struct SymbolAddress {
  ir::GlobalId global;
  i64 offset;
};
std::optional<SymbolAddress> symbol_address(const ir::Function& function, ir::Value value);

}  // namespace quern::codegen
