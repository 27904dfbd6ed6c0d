#include "codegen/x86_64/machine.h"

#include "codegen/x86_64/vector_instructions.h"

namespace quern::codegen::x86_64 {
namespace {

using enum Reg;
using ir::Op;
using ir::Type;

// Those with short encodings and no other duties first.
constexpr Register kGeneralOrder[] = {Rax, Rdx, Rcx, Rsi, Rdi, R8, R9, R10, Rbx, Rbp, R14, R15, R12, R13};
constexpr Register kVectorOrder[] = {Xmm0, Xmm1, Xmm2, Xmm3,  Xmm4,  Xmm5,  Xmm6,
                                     Xmm7, Xmm8, Xmm9, Xmm10, Xmm11, Xmm12, Xmm13};
constexpr Register kArguments[] = {Rdi, Rsi, Rdx, Rcx, R8, R9};
constexpr Register kResults[] = {Rax, Rdx};

constexpr ir::AsmOperand kCompareExchangeOperands[] = {{.constraint = "+a", .type = Type::I64},
                                                       {.constraint = "+d", .type = Type::I64},
                                                       {.constraint = "b", .type = Type::I64},
                                                       {.constraint = "c", .type = Type::I64},
                                                       {.constraint = "r", .type = ir::kPointer}};
constexpr std::string_view kCompareExchangeClobbers[] = {"memory"};
constexpr ir::InlineAsm kCompareExchange{.text = "lock cmpxchg16b {(%4)|[%4]}",
                                         .operands = kCompareExchangeOperands,
                                         .clobbers = kCompareExchangeClobbers,
                                         .is_volatile = true};

bool supports(const ir::Function& function, const ir::Inst& inst, const Options& /*options*/) {
  if (!is_vector(function.type_of(inst.args[0]))) {
    if (inst.op == Op::AtomicRmw) return static_cast<ir::AtomicOp>(inst.imm) <= ir::AtomicOp::Add;
    return inst.op == Op::Popcount && function.target_features & ir::kPopcnt;
  }
  switch (inst.op) {
  case Op::FNeg:
  case Op::FAbs: return true;
  case Op::Shuffle: return find_shuffle(function, inst).has_value();
  case Op::ExtractLane: return size_of(inst.type) >= 4;
  case Op::Shl:
  case Op::LShr:
  case Op::AShr: return find_vector_shift(function, inst).has_value();
  default: return find_vector_instruction(function, inst).has_value();
  }
}

}  // namespace

constinit const Machine kMachine{
    .bank_size = 16,
    .general = kGeneralRegs,
    .vector = kVectorRegs,
    .wide_vector = kVectorRegs,
    .callee_saved = kCalleeSavedRegs,
    .general_order = kGeneralOrder,
    .vector_order = kVectorOrder,
    .integer_arguments = kArguments,
    .integer_results = kResults,
    .vector_count = Rax,
    .call_target = Rax,
    .variadic_call_target = R10,
    .stack_pointer = Rsp,
    .frame_pointer = Rbp,
    .scratch = kScratch,
    .vector_scratch = kVectorScratch,
    .other_vector_scratch = kOtherVectorScratch,
    .helper = Rax,
    .reserve = bit(R10),
    .red_zone_size = 128,
    .prefers_stack_pointer = false,
    .has_costly_constants = false,
    .loop_alignment = 16,
    .max_loop_padding = 10,
    .dwarf_number = [](Register reg) { return dwarf_number(reg); },
    .supports = supports,
    .wide_compare_exchange = &kCompareExchange,
};

}  // namespace quern::codegen::x86_64
