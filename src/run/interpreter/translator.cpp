// Registers, blocks and jumps.
#include "run/interpreter/translator.h"

#include "run/interpreter/report.h"
#include "run/interpreter/session.h"
#include "run/interpreter/translate.h"

namespace quern::run::interpreter {

using namespace ir;
using ir::Type;

const Code* translate(Routine& routine) {
  const Session::Lock lock;
  if (routine.code.empty()) std::make_unique<Translator>(Session::instance(), routine)->run();
  return routine.entry;
}

Translator::Translator(Session& session, Routine& routine)
    : session_(session), routine_(routine), function_(*routine.function), survey_(function_) {
  homes_.resize(function_.insts.size());
  for (u32 index = 0; index < homes_.size(); ++index) homes_[index].uses_left = survey_[InstId(index)].uses;
  slot_registers_.resize(function_.slots.size());
  positions_.resize(function_.blocks.size());
  allocated_in_.build(function_.blocks.size(), [&](auto add) {
    for (u32 index = 0; index < function_.slots.size(); ++index) {
      if (survey_[SlotId(index)].is_in_memory) add(survey_[SlotId(index)].first_use.index, SlotId(index));
    }
  });
}

void Translator::run() {
  enter_function();
  FlatVector<BlockId> blocks;
  for (const BlockId block : function_.layout) {
    if (survey_.is_reachable(block)) blocks.push_back(block);
  }
  for (u32 index = 0; index < blocks.size(); ++index) {
    next_block_ = index + 1 < blocks.size() ? blocks[index + 1] : BlockId();
    translate_block(blocks[index]);
  }
  for (const Stub stub : stubs_) {
    positions_.push_back(code_.size());
    current_ = function_[stub.from].last;
    if (stub.to) {
      move_phi_inputs(stub.from, stub.to);
      jump(stub.to.index);
    } else {
      emit({.op = Opcode::Rare, .rare = session_.arena().make<RareOperation>(Inst{Op::IndirectJump})});
    }
  }
  finish();
}

Reg Translator::add_registers(u32 count) {
  if (u64{count} * kRegisterSize > kMaxFrameSize - frame_size_) report("the function is too large for the interpreter");
  return std::exchange(frame_size_, frame_size_ + count * kRegisterSize);
}

// It lasts until the current instruction is done.
Reg Translator::temporary(u32 count) {
  if (count > 1 || survey_.returns_twice()) return add_registers(count);
  return freed_.push_back(free_.empty() ? add_registers(1) : free_.pop_back());
}

// Of a shared value. The results of a call or a landing pad lie in a row.
Reg Translator::home_of(InstId id) {
  if (homes_[id.index].reg) return homes_[id.index].reg;
  const Inst& inst = function_[id];
  const auto registers_before = [this](const Inst& producer, u32 index) {
    if (producer.op == Op::LandingPad) return std::min(index, 2u);
    const std::span<const AbiValue> results = (*routine_.module)[producer.signature()].results;
    u32 count = 0;
    for (const AbiValue& result : results.first(std::min<u64>(index, results.size())))
      count += register_count(result.type);
    return count;
  };
  Reg reg = 0;
  if (inst.op == Op::Result && function_[inst.args[0].inst()].op != Op::Asm) {
    reg = home_of(inst.args[0].inst()) + registers_before(function_[inst.args[0].inst()], inst.imm) * kRegisterSize;
  } else if (is_call(inst.op) || inst.op == Op::LandingPad) {
    reg = add_registers(std::max(registers_before(inst, AbiType::kMaxParts), 1u));
  } else {
    reg = add_registers(register_count(inst.type));
  }
  return homes_[id.index].reg = reg;
}

u64 Translator::word_of(Value constant, u32 half) const {
  if (constant.is_global()) return session_.address_of({routine_.unit, constant.global()});
  const Type type = function_.type_of(constant);
  const u128 bits = quern::sign_extend(function_.constant_bits(constant), type == Type::F80 ? 80 : bits_of(type));
  return half == 0 ? static_cast<u64>(bits) : high_half(bits);
}

std::optional<u64> Translator::known_word(Value value) const {
  value = survey_.resolve(value);
  if (value.is_inst() || value.is_slot() || register_count(function_.type_of(value)) != 1) return {};
  return word_of(value);
}

Reg Translator::use(Value value) {
  const Type type = function_.type_of(value);
  value = survey_.resolve(value);
  if (value.is_slot()) return slot_registers_[value.index()];
  if (!value.is_inst()) {
    const Reg reg = temporary(register_count(type));
    move(reg, value, type);
    return reg;
  }
  if (survey_[value.inst()].is_shared) return home_of(value.inst());
  Home& home = homes_[value.index()];
  if (--home.uses_left == 0 && home.is_temporary) freed_.push_back(home.reg);
  return home.reg;
}

// Call it after use() for the operands. An operation must read all of those before it writes its result.
Reg Translator::define(InstId id) {
  if (survey_[id].is_shared) return home_of(id);
  if (survey_[id].uses == 0) return discarded_;
  Home& home = homes_[id.index];
  const u32 count = register_count(function_[id].type);
  InstId next = function_[id].next;
  while (survey_[next].same_as) next = function_[next].next;
  const Inst& store = function_[next];
  if (store.op == Op::Store && survey_.is_in_register(store.args[0]) && survey_.resolve(store.args[1]) == id &&
      count == 1) {
    before_writing(slot_registers_[store.args[0].index()]);
    aliases_.push_back(id);
    return home.reg = slot_registers_[store.args[0].index()];
  }
  home.is_temporary = count == 1 && !survey_.returns_twice();
  return home.reg = home.is_temporary && !free_.empty() ? free_.pop_back() : add_registers(count);
}

void Translator::before_writing(Reg local) {
  u32 kept = 0;
  for (const InstId id : aliases_) {
    Home& home = homes_[id.index];
    if (home.uses_left == 0) continue;
    if (home.reg != local) {
      aliases_[kept++] = id;
      continue;
    }
    const u32 count = register_count(function_[id].type);
    home.reg = add_registers(count);
    for (u32 at = 0; at < count * kRegisterSize; at += kRegisterSize) {
      emit({.op = Opcode::Move, .d = home.reg + at, .a = local + at});
    }
  }
  aliases_.truncate(kept);
}

void Translator::move(Reg to, Value value, Type type) {
  value = survey_.resolve(value);
  const Reg from = value.is_inst() || value.is_slot() ? use(value) : 0;
  for (u32 half = 0; half < register_count(type) && from != to; ++half) {
    const u32 at = half * kRegisterSize;
    emit(from ? Code{.op = Opcode::Move, .d = to + at, .a = from + at}
              : Code{.op = Opcode::Constant, .d = to + at, .imm = static_cast<i64>(word_of(value, half))});
  }
}

Code& Translator::emit(const Code& code) {
  origins_.push_back(current_);
  return code_.push_back(code);
}

// The parameters come first, then all registers that must start out uninitialized.
void Translator::enter_function() {
  const std::span<const AbiValue> operands = routine_.signature().operands;
  FlatVector<Reg> parameters;
  for (const AbiValue& operand : operands) parameters.push_back(add_registers(register_count(operand.type)));
  if (routine_.signature().is_variadic) add_registers(2);

  const Reg first_undefined = frame_size_;
  SmallVector<InstId> copied;
  for (InstId id = function_[function_.entry()].first; function_[id].op == Op::Param; id = function_[id].next) {
    const bool is_copied = operands[function_[id].imm].place == AbiValue::Place::StackCopy;
    homes_[id.index].reg = is_copied ? add_registers(1) : parameters[function_[id].imm];
    if (is_copied) copied.push_back(id);
  }
  const auto registers_for = [this](SlotId slot) {
    return !survey_[slot].is_in_memory && function_[slot].size > 8 ? 2 : 1;
  };
  for (u32 index = 0; index < function_.slots.size(); ++index) {
    const Survey::SlotFacts& facts = survey_[SlotId(index)];
    if (facts.is_in_memory || facts.may_be_read_early)
      slot_registers_[index] = add_registers(registers_for(SlotId(index)));
  }
  current_ = function_[function_.entry()].first;
  if (frame_size_ != first_undefined) {
    emit({.op = Opcode::Undefine, .d = first_undefined, .imm = (frame_size_ - first_undefined) / kRegisterSize});
  }

  for (u32 index = 0; index < function_.slots.size(); ++index) {
    const InstId first_store = survey_[SlotId(index)].first_store;
    if (slot_registers_[index] || !first_store) continue;
    // A parameter that is only stored to its variable becomes that variable.
    const Value stored = survey_.resolve(function_[first_store].args[1]);
    const bool is_parameter = stored.is_inst() && function_[stored.inst()].op == Op::Param &&
                              survey_[stored.inst()].uses == 1 && function_[first_store].block == function_.entry();
    slot_registers_[index] = is_parameter ? homes_[stored.index()].reg : add_registers(registers_for(SlotId(index)));
  }
  discarded_ = add_registers(register_count(Type::I128));

  for (const InstId id : copied) {
    const AbiValue& operand = operands[function_[id].imm];
    const Reg copy = homes_[id.index].reg;
    const auto size = static_cast<i64>(operand.size);
    current_ = id;
    const u8 alignment = std::countr_zero(operand.alignment);
    emit({.op = Opcode::AllocateSlot, .detail = alignment, .d = copy, .a = kNoSlot, .imm = size});
    emit({.op = Opcode::Constant, .d = discarded_, .imm = size});
    emit({.op = Opcode::CopyMemory, .d = discarded_, .a = copy, .b = parameters[function_[id].imm]});
  }
}

void Translator::translate_block(BlockId block) {
  positions_[block.index] = code_.size();
  aliases_.clear();
  current_ = function_[block].first;
  for (const SlotId slot : allocated_in_[block.index]) {
    emit({.op = Opcode::AllocateSlot,
          .detail = static_cast<u8>(std::countr_zero(function_[slot].alignment)),
          .d = slot_registers_[slot.index],
          .a = slot.index,
          .imm = static_cast<i64>(function_[slot].size)});
  }
  for (const InstId id : function_.insts_of(block)) {
    if (survey_[id].same_as || survey_[id].is_deferred || id == done_) continue;
    current_ = id;
    const Inst& inst = function_[id];
    switch (inst.op) {
    case Op::Invoke: translate_call(id); [[fallthrough]];
    case Op::Jump:
      move_phi_inputs(block, function_.successors(block)[0]);
      jump(function_.successors(block)[0].index);
      break;
    case Op::Branch: translate_branch(inst); break;
    case Op::Switch: translate_switch(inst); break;
    case Op::IndirectJump: translate_indirect_jump(inst); break;
    default: translate_instruction(id); break;
    }
    free_.append(freed_);
    freed_.clear();
  }
}

Translator::Label Translator::edge_to(BlockId from, BlockId to) {
  if (to && function_[function_[to].first].op != Op::Phi) return to.index;
  stubs_.push_back({from, to});
  return function_.blocks.size() + stubs_.size() - 1;
}

// An input that is itself one of the phis is read before any of them is written.
void Translator::move_phi_inputs(BlockId from, BlockId to) {
  struct Move {
    InstId phi;
    Value input;
    Reg saved;
  };
  SmallVector<Move> moves;
  for (const InstId id : function_.phis_of(to)) {
    const Value input = survey_.resolve(function_.phi_input(function_[id], from));
    if (input == id) continue;
    Move& added = moves.push_back({id, input, 0});
    if (!input.is_inst() || function_[input.inst()].op != Op::Phi || function_[input.inst()].block != to) continue;
    added.saved = temporary(register_count(function_[id].type));
    move(added.saved, input, function_[id].type);
  }
  for (const auto& [phi, input, saved] : moves) {
    if (!saved) move(home_of(phi), input, function_[phi].type);
    for (u32 at = 0; saved && at < register_count(function_[phi].type) * kRegisterSize; at += kRegisterSize) {
      emit({.op = Opcode::Move, .d = home_of(phi) + at, .a = saved + at});
    }
  }
}

void Translator::jump(Label target) {
  if (next_block_ && target == next_block_.index) return;
  jumps_.push_back(code_.size());
  emit({.op = Opcode::Jump, .d = target});
}

void Translator::translate_branch(const Inst& inst) {
  const std::span<const BlockId> successors = function_.successors(inst.block);
  const bool is_inverted = successors[0] == next_block_;
  const Inst* const compared = survey_.deferred(inst.args[0]);
  Code branch = compared ? comparison(Opcode::BranchEq, *compared, is_inverted)
                         : Code{.op = is_inverted ? Opcode::BranchEqImm : Opcode::BranchNeImm, .a = use(inst.args[0])};
  branch.d = edge_to(inst.block, successors[is_inverted]);
  jumps_.push_back(code_.size());
  emit(branch);
  move_phi_inputs(inst.block, successors[!is_inverted]);
  jump(successors[!is_inverted].index);
}

// The cases are sorted, and successor 0 is the default. A table may have `density` entries for each case.
JumpTable* Translator::make_table(std::span<const SwitchCase> cases, std::span<const Label> successors, u64 density) {
  Arena& arena = session_.arena();
  PendingTable& pending = tables_.emplace_back();
  JumpTable& table = *(pending.table = arena.make<JumpTable>());
  table.first = cases.empty() ? 0 : cases.front().low;
  const auto position = [&](i64 value) { return static_cast<u64>(value) - table.first; };
  if (cases.empty() || position(cases.back().high) < (cases.size() + 16) * density) {
    for (const SwitchCase& range : cases) {
      pending.labels.resize(position(range.low), successors[0]);
      pending.labels.resize(position(range.high) + 1, successors[range.successor]);
    }
  } else {
    table.ranges = arena.make_array<JumpTable::Range>(cases.size());
    for (const SwitchCase& range : cases) {
      table.ranges[pending.labels.size()] = {range.low, range.high};
      pending.labels.push_back(successors[range.successor]);
    }
  }
  pending.labels.push_back(successors[0]);
  return &table;
}

void Translator::emit_table_jump(Reg selector, JumpTable* table) {
  emit({.op = table->ranges.empty() ? Opcode::JumpByTable : Opcode::JumpBySearch, .a = selector, .table = table});
}

void Translator::translate_switch(const Inst& inst) {
  FlatVector<Label> successors;
  for (const BlockId block : function_.successors(inst.block)) successors.push_back(edge_to(inst.block, block));
  emit_table_jump(use(inst.args[0]), make_table(function_.switch_cases(inst), successors, 8));
}

// It is a switch on the addresses that the image has given the labels.
void Translator::translate_indirect_jump(const Inst& inst) {
  const u32 list = function_[inst.block].successor_start;
  if (!label_table_ || label_table_successors_ != list) {
    FlatVector<Label> successors{edge_to(inst.block, {})};
    FlatVector<SwitchCase> cases;
    for (const BlockId block : function_.successors(inst.block)) {
      const auto address = static_cast<i64>(word_of(function_[block].label));
      cases.push_back({address, address, successors.size()});
      successors.push_back(block.index);
    }
    std::ranges::sort(cases, {}, &SwitchCase::low);
    label_table_ = make_table(cases, successors, 64);
    label_table_successors_ = list;
  }
  emit_table_jump(use(inst.args[0]), label_table_);
}

void Translator::finish() {
  // A jump to a jump goes straight on. A few steps are enough, and end an empty loop.
  for (u32& position : positions_) {
    for (u32 steps = 0; steps < 4 && position < code_.size() && code_[position].op == Opcode::Jump; ++steps) {
      position = positions_[code_[position].d];
    }
  }
  const auto distance = [this](u32 from, Label to) {
    return static_cast<Distance>((i64{positions_[to]} - from) * static_cast<i64>(sizeof(Code)));
  };
  for (const u32 index : jumps_) code_[index].d = distance(index, code_[index].d);
  for (u32 index = 0; index < code_.size(); ++index) {
    Code& code = code_[index];
    if (code.is_call() || code.op == Opcode::CallReturningTwice) code.b = frame_size_;
    if (code.is_call() && code.site->handlers) code.site->landing = distance(index, code.site->landing);
  }
  Arena& arena = session_.arena();
  routine_.code = arena.copy(code_);
  routine_.origins = arena.copy(origins_);
  for (u32 index = 0; index < function_.slots.size(); ++index) {
    if (survey_[SlotId(index)].is_in_memory) slot_registers_[index] = 0;
  }
  routine_.locals = arena.copy(slot_registers_);
  for (const auto& [table, labels] : tables_) {
    table->targets = arena.make_array<const Code*>(labels.size());
    for (u32 index = 0; index < labels.size(); ++index)
      table->targets[index] = &routine_.code[positions_[labels[index]]];
  }
  __atomic_store_n(&routine_.entry, routine_.code.data(), __ATOMIC_RELEASE);
}

}  // namespace quern::run::interpreter
