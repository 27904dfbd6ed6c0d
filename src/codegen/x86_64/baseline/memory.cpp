// The baseline compiler's loads, stores, atomics and operations on the stack.
#include "codegen/x86_64/baseline/values.h"

namespace quern::codegen::x86_64::baseline {

using enum Mnemonic;

namespace {

// The operations that can take a load just before them as a memory operand. None of them needs a particular register.
constexpr auto kTakesMemory = [] {
  using enum ir::Op;
  std::array<bool, 256> table{};
  for (const ir::Op op :
       {Add, Sub, And, Or, Xor, ICmp, ZExt, SExt, Branch, FAdd, FSub, FMul, FDiv, FCmp, FConvert, SIToF}) {
    table[static_cast<u8>(op)] = true;
  }
  return table;
}();

}  // namespace

void Compiler::define_loaded(InstId id, Type type, const Mem& from) {
  if (type == Type::F80) return put(type, define_in_memory(id), {Source::Kind::Memory, Reg::None, from});
  const Reg result = result_register(id);
  emitter_.load(type, result, from);
  define(id, result);
}

void Compiler::emit_load(InstId id, const Inst& inst) {
  if (inst.args[0].is_slot() && survey_.slots[inst.args[0].index()].reg != Reg::None) {
    const Reg result = result_register(id);
    emitter_.move(inst.type, result, survey_.slots[inst.args[0].index()].reg);
    return define(id, result);
  }
  const Mem address = use_address(inst.args[0], inst.imm);
  const Inst* user = next_user(id, inst);
  if (user && kTakesMemory[static_cast<u8>(user->op)] && inst.flags == 0) return defer(id, PendingKind::Load, address);
  define_loaded(id, inst.type, address);
}

void Compiler::emit_store(const Inst& inst) {
  const auto [address, value, unused] = inst.args;
  if (address.is_slot()) {
    const Reg variable = survey_.slots[address.index()].reg;
    if (variable != Reg::None) return use_into(variable, value);
  }
  use_into(use_address(address, inst.imm), value);
}

void Compiler::emit_block_operation(const Inst& inst) {
  const u32 size = function_->integer_value(inst.args[2]);
  const Mem to = use_address(inst.args[0]);
  if (inst.op == Op::MemCopy) return emitter_.copy_bytes(to, use_address(inst.args[1]), size, kScratch, kVectorScratch);
  emitter_.fill_bytes(to, function_->integer_value(inst.args[1]), size, kScratch, kVectorScratch);
}

void Compiler::emit_atomic(InstId id, const Inst& inst) {
  if (inst.op == Op::AtomicCas) claim(bit(Reg::Rax));
  const Mem address = use_address(inst.args[0]);
  if (inst.op == Op::AtomicLoad) return define_loaded(id, inst.type, address);
  if (inst.op == Op::AtomicStore && inst.order() != ir::MemoryOrder::Sequential) return use_into(address, inst.args[1]);
  const Size size = exact_size(type_of(inst.args[1]));
  if (inst.op == Op::AtomicCas) {
    const Reg desired = use_register(inst.args[2]);
    use_into(Reg::Rax, inst.args[1]);
    code_.prefix(Prefix::Lock);
    code_.emit(Cmpxchg, size, address, desired);
    return define(id, Reg::Rax);
  }
  const Reg operand = use_writable(inst.args[1]);
  const bool adds = inst.op == Op::AtomicRmw && static_cast<ir::AtomicOp>(inst.imm) == ir::AtomicOp::Add;
  if (adds) code_.prefix(Prefix::Lock);
  code_.emit(adds ? Xadd : Xchg, size, address, operand);
  if (inst.op == Op::AtomicRmw) define(id, operand);
}

void Compiler::emit_frame_operation(InstId id, const Inst& inst) {
  if (inst.op == Op::StackRestore) return use_into(Reg::Rsp, inst.args[0]);
  if (inst.op == Op::VaStart) return frame_.emit_va_start(use_address(inst.args[0]), kScratch);
  if (inst.op == Op::ThreadAddress && emitter_.thread_address_is_call(inst)) spill_all();
  const Reg result = inst.op == Op::Alloca ? use_writable(inst.args[0]) : result_register(id);
  switch (inst.op) {
  case Op::Alloca: frame_.emit_alloca(result, inst.alignment()); break;
  case Op::StackSave: emitter_.move(ir::kPointer, result, Reg::Rsp); break;
  case Op::ThreadAddress: emitter_.thread_address(result, inst); break;
  default: frame_.emit_frame_query(result, inst);
  }
  define(id, result);
}

}  // namespace quern::codegen::x86_64::baseline
