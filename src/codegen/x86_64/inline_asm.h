// GNU inline assembly on x86-64. The plan gives every operand a fixed place. A back end then moves the inputs to their
// registers, calls emit_inline_asm, and finds the outputs in theirs. Both throw CompileError.
#pragma once

#include "codegen/x86_64/frame.h"

namespace quern::codegen::x86_64 {

struct AsmPlace {
  enum class Kind : u8 {
    Register,   // an input, an output or both, in `reg`
    Flag,       // an output that ends up in `reg`
    Indirect,   // memory whose address is an input in `reg`
    Direct,     // memory in a slot or a direct global: nothing to do
    Immediate,  // nothing to do
    X87,        // the back end sets `input`, `output` or both to frame memory of the operand's type
  };

  Kind kind = Kind::Immediate;
  Reg reg = Reg::None;
  Condition condition = Condition::O;
  Mem input = {};
  Mem output = {};
};

struct AsmPlan {
  SmallVector<AsmPlace, 8> places;  // one per operand
  Reg exit_reg = Reg::None;         // the instruction's own result, for asm goto
  RegSet clobbered = 0;             // every register that may change
  RegSet used = 0;                  // those and the inputs
};

// `reserved` is what Frame::begin returned.
AsmPlan plan_inline_asm(const Emitter& emitter, const ir::Inst& inst, RegSet reserved);
void emit_inline_asm(Emitter& emitter, const Frame& frame, const ir::Inst& inst, const AsmPlan& plan);

// What those two share.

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

}  // namespace quern::codegen::x86_64
