// The baseline compiler's walk over a function, and its control flow.
#include "codegen/baseline/values.h"
#include "codegen/inline_asm.h"
#include "codegen/legalize.h"

namespace quern::codegen::baseline {

using ir::BlockId;

Compiler::Compiler(Emitter& emitter, const OpSet& takes_memory)
    : emitter_(emitter),
      machine_(emitter.machine),
      general_temporaries_(machine_.general & machine_.caller_saved() & ~bit(machine_.scratch)),
      vector_temporaries_(machine_.vector & machine_.caller_saved() & ~bit(machine_.vector_scratch)),
      takes_memory_(takes_memory),
      frame_(emitter.make_frame()) {}

// The prologue needs the size of the frame, so the rare function that spills more than was estimated is done again.
void Compiler::compile() {
  function_ = emitter_.function;
  legalize(machine_, emitter_.module, *function_, emitter_.options);
  if (emitter_.attributes & ir::kAttrNaked) drop_frame_accesses();
  insts_ = function_->insts.data();
  spill_peak_ = 0;
  do {
    survey_.run(emitter_);
    values_ = survey_.values.data();
  } while (!try_compile(std::max(survey_.spill_estimate, spill_peak_)));
}

// A naked function has no frame to keep its parameters in.
void Compiler::drop_frame_accesses() {
  for (const InstId id : function_->insts_of(function_->entry())) {
    if ((*function_)[id].op == Op::Store && (*function_)[id].args[0].is_slot()) function_->unlink(id);
  }
}

void Compiler::lay_out_frame(u32 spill_size) {
  reserved_ = frame_->begin(survey_.needs, true);
  RegSet saved = survey_.variable_regs;
  for (const InstId id : survey_.asms) saved |= plan_inline_asm(emitter_, insts_[id.index], reserved_).used;
  frame_->save_registers(saved);
  wanted_slots_.clear();
  bool* wanted = wanted_slots_.extend(survey_.slots.size());
  for (const SlotState& slot : survey_.slots) *wanted++ = slot.is_used;
  frame_->allocate_slots(wanted_slots_);

  const auto allocate_for = [this](InstId id) {
    const u32 size = size_of(insts_[id.index].type);
    return frame_->allocate(size, size);
  };
  for (const InstId id : survey_.crossing) {
    state_of(id).place = Place::Home;
    state_of(id).home = allocate_for(id);
  }
  phi_inputs_.clear();
  for (const InstId id : survey_.phis) phi_inputs_.push_back(allocate_for(id));
  spill_area_ = spill_size != 0 ? frame_->allocate(spill_size, 8) : 0;
}

bool Compiler::try_compile(u32 spill_size) {
  emitter_.begin();
  lay_out_frame(spill_size);
  frame_->emit_prologue();
  frame_origin_ = frame_->at(0);
  if (emitter_.recorder.is_on()) frame_->note_variables(wanted_slots_);
  epilogue_ = {};
  spill_top_ = 0;
  locked_for_next_ = 0;
  const std::span<const BlockId> order = survey_.order;
  for (u32 index = 0; index < order.size(); ++index) {
    next_block_ = index + 1 < order.size() ? order[index + 1] : BlockId();
    emit_block(order[index]);
  }
  if (epilogue_) {
    emitter_.buffer.bind(epilogue_);
    emitter_.recorder.note_location(ir::kClosingLocation);
    frame_->emit_epilogue(true);
    emitter_.attributes& ir::kAttrNaked ? emitter_.trap() : emitter_.return_to_caller();
    frame_->after_exit();
  }
  frame_->end();
  emitter_.end();
  return spill_peak_ <= spill_size;
}

// Each phi reads its input from memory of its own, so the moves for all successors can be made before any branch.
void Compiler::emit_phi_moves(BlockId block) {
  const RegSet pending = locked_;
  for (u32 next = survey_.blocks[block.index].first_move; next != 0; next = survey_.moves[next - 1].next) {
    const PhiMove& move = survey_.moves[next - 1];
    use_into(frame_at(phi_inputs_[move.phi]), move.value);
  }
  locked_ = pending;
}

void Compiler::emit_phi(InstId id, const Inst& inst) {
  const Memory input = frame_at(phi_inputs_[next_phi_--]);
  // The block may be a landing pad, which finds its exception in registers.
  if (!function_->pads.empty()) return put(inst.type, define_in_memory(id), {Source::Kind::Memory, Register(), input});
  define_loaded(id, inst.type, input);
}

void Compiler::emit_switch(const Inst& inst) {
  const Register value = use_register(inst.args[0]);
  SmallVector<Label, 32> targets;
  for (const BlockId target : function_->successors(inst.block)) targets.push_back(Emitter::label_of(target));
  emitter_.switch_on(
      {inst, value, targets, take(general_temporaries_), machine_.scratch, Emitter::label_of(next_block_)});
}

// The low bits of `value`, in a register of the kind that `type` needs.
void Compiler::emit_copy(InstId id, Type type, Value value) {
  if (type == Type::F80) return use_into(define_in_memory(id), value);
  if (is_word(type) == is_word(type_of(value))) return define(id, result_from(id, type, value));
  const Register from = use_register(value);
  const Register result = result_register(id);
  emitter_.move(type, result, from);
  define(id, result);
}

}  // namespace quern::codegen::baseline
