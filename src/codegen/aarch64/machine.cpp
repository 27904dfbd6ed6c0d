#include "codegen/aarch64/machine.h"

namespace quern::codegen::aarch64 {
namespace {

using enum Reg;
using ir::Op;
using ir::Type;

constexpr RegSet from_to(Reg first, Reg last) { return (bit(last) - bit(first)) | bit(last); }

constexpr Register kGeneralOrder[] = {X0,  X1,  X2,  X3,  X4,  X5,  X6,  X7,  X8,  X9,  X10, X11, X12, X13,
                                      X14, X15, X18, X19, X20, X21, X22, X23, X24, X25, X26, X27, X28};
constexpr Register kVectorOrder[] = {V0,  V1,  V2,  V3,  V4,  V5,  V6, V7, V16, V17, V18, V19, V20, V21,
                                     V22, V23, V24, V25, V26, V27, V8, V9, V10, V11, V12, V13, V14, V15};
constexpr Register kArguments[] = {X0, X1, X2, X3, X4, X5, X6, X7, X8};
constexpr Register kResults[] = {X0, X1};

constexpr RegSet kVectorRegs = from_to(V0, V31) & ~reg_set(kVectorWork, kNextVectorWork);

// A pair is read as one only if the store that follows succeeds, so a mismatch stores back what it found.
constexpr ir::AsmOperand kCompareExchangeOperands[] = {{.constraint = "+r", .type = Type::I64},
                                                       {.constraint = "+r", .type = Type::I64},
                                                       {.constraint = "r", .type = Type::I64},
                                                       {.constraint = "r", .type = Type::I64},
                                                       {.constraint = "r", .type = ir::kPointer}};
constexpr std::string_view kCompareExchangeClobbers[] = {"x9", "x10", "x11", "x12", "memory"};
constexpr ir::InlineAsm kCompareExchange{.text =
                                             ".Lexchange%=: ldaxp x9, x10, [%4]\n"
                                             "\tcmp x9, %0\n"
                                             "\tccmp x10, %1, #0, eq\n"
                                             "\tcsel x11, %2, x9, eq\n"
                                             "\tcsel x12, %3, x10, eq\n"
                                             "\tstlxp w17, x11, x12, [%4]\n"
                                             "\tcbnz w17, .Lexchange%=\n"
                                             "\tdmb ish\n"
                                             "\tmov %0, x9\n"
                                             "\tmov %1, x10",
                                         .operands = kCompareExchangeOperands,
                                         .clobbers = kCompareExchangeClobbers,
                                         .is_volatile = true};

bool supports(const ir::Function& function, const ir::Inst& inst, const Options& options) {
  const Type from = function.type_of(inst.args[0]);
  if (is_vector(from)) {
    if (inst.op == Op::Mul) return from != Type::I64x2;
    return (inst.op >= Op::Add && inst.op <= Op::AShr) || inst.op == Op::Neg || inst.op == Op::Not ||
           inst.op >= Op::FAdd;
  }
  const auto converts = [](Type integer, Type floating) {
    return (integer == Type::I32 || integer == Type::I64) && (floating == Type::F32 || floating == Type::F64);
  };
  switch (inst.op) {
  case Op::UIToF: return converts(from, inst.type);
  case Op::FToUI: return converts(inst.type, from);
  case Op::FConvert: return from <= Type::F64 && inst.type <= Type::F64;
  case Op::Popcount: return !options.general_registers_only;
  default: return inst.op == Op::AtomicRmw;
  }
}

}  // namespace

// x29 holds no values even where it is no frame pointer, so that a walk of the frame records still ends well.
constinit const Machine kMachine{
    .bank_size = 32,
    .general = from_to(X0, X28) & ~bit(kWork),
    .vector = kVectorRegs,
    .wide_vector = kVectorRegs & ~from_to(V8, V15),
    .callee_saved = from_to(X19, X30) | from_to(V8, V15),
    .general_order = kGeneralOrder,
    .vector_order = kVectorOrder,
    .integer_arguments = kArguments,
    .integer_results = kResults,
    .vector_count = {},
    .call_target = X9,
    .variadic_call_target = X9,
    .stack_pointer = Sp,
    .frame_pointer = Fp,
    .scratch = kScratch,
    .vector_scratch = V31,
    .other_vector_scratch = V30,
    .helper = kWork,
    .reserve = reg_set(X14, X15, X18),
    .red_zone_size = 0,
    .prefers_stack_pointer = true,
    .has_costly_constants = true,
    .loop_alignment = 8,
    .max_loop_padding = 4,
    .dwarf_number = [](Register reg) { return dwarf_number(reg); },
    .supports = supports,
    .wide_compare_exchange = &kCompareExchange,
};

}  // namespace quern::codegen::aarch64
