#include "codegen/x86_64/emitter.h"

#include "codegen/legalize.h"

namespace quern::codegen::x86_64 {

using enum Mnemonic;
using ir::Op;
using ir::Type;
using mc::Modifier;

namespace {

constexpr u32 kVectorSize = 16;

Mnemonic vector_move(Type type) { return size_of(type) <= 4 ? Movss : size_of(type) == 8 ? Movsd : Movups; }

// Covers `size` bytes with pieces of at most `widest`, the last of which may overlap the one before.
template <class Visit>
void for_each_piece(u32 size, u32 widest, Visit visit) {
  for (u32 done = 0; done < size;) {
    const u32 piece = std::min({widest, std::bit_ceil(size - done), std::bit_floor(size)});
    visit(static_cast<i32>(std::min(done, size - piece)), piece);
    done += piece;
  }
}

}  // namespace

void Emitter::begin() {
  if (!function->asms.empty() && !names_are_final) throw NeedsFinalNames{};
  const bool has_pads = !function->pads.empty();
  code.begin(symbol(function->global),
             {.has_unwind_info = options.unwind_tables || has_pads, .has_inline_assembly = !function->asms.empty()});
  code.new_labels(function->blocks.size());
  covered_until_ = {};
  if (has_pads) {
    code.set_personality(symbol(function->personality));
    covered_until_ = bind_new_label();
  }
  variables.clear();
  if (range.begin != debug::kNoSymbol) {
    code.define(mc::SymbolId(range.begin));
    marked_until_ = row_count_ = 0;
    if (function->locations.size() > 1) add_line(function->locations[1]);
  }
  if (options.protect_branches) code.emit(Endbr64);
}

void Emitter::end() {
  if (covered_until_) begin_invoke();
  if (range.begin == debug::kNoSymbol) return;
  define_markers(function->locations.size() - 1);
  code.define(mc::SymbolId(range.end));
}

// The second row ends the prologue, even if it is on the line of the first.
void Emitter::add_line(const ir::Location& location) {
  if (location.line == 0 || (row_count_ > 1 && location.line == line_.line && location.file == line_.file)) return;
  line_ = location;
  code.line({.file = location.file, .line = location.line, .ends_prologue = ++row_count_ == 2});
}

void Emitter::define_markers(ir::LocationIndex last) {
  while (marked_until_ < last && marked_until_ + 1 < function->locations.size()) {
    const ir::Location& location = function->locations[++marked_until_];
    if (location.marker && location.inlined_at == 0) code.define(mc::SymbolId(location.marker.index));
  }
}

// Inlined code counts as part of the line that calls it.
void Emitter::note_location(const ir::Inst& inst) {
  if (range.begin == debug::kNoSymbol) return;
  ir::LocationIndex index = inst.location;
  while (function->locations[index].inlined_at != 0) index = function->locations[index].inlined_at;
  if (index == 1 && row_count_ <= 1) return;
  if (!(*function)[inst.block].is_cold) define_markers(index);
  add_line(function->locations[index]);
}

// The function's own last location is its closing brace.
void Emitter::note_epilogue() {
  if (range.begin == debug::kNoSymbol || function->locations.empty()) return;
  ir::LocationIndex index = function->locations.size() - 1;
  while (function->locations[index].inlined_at != 0) --index;
  define_markers(index);
  add_line(function->locations[index]);
}

Label Emitter::bind_new_label() {
  const Label label = code.new_label();
  code.bind(label);
  return label;
}

void Emitter::mark_indirect_target(ir::BlockId block) {
  const ir::GlobalId label = (*function)[block].label;
  if (label) code.define(symbol(label));
  ir::InstId first = (*function)[block].first;
  while ((*function)[first].op == Op::Phi) first = (*function)[first].next;
  if (options.protect_branches && (label || (*function)[first].op == Op::LandingPad)) code.emit(Endbr64);
}

void Emitter::load_address(Reg to, ir::GlobalId global) {
  if (module.relocation_model == ir::RelocationModel::Static) {
    code.emit(Mov, Size::B32, to, Operand::address_of(symbol(global)));
  } else if (is_direct(global)) {
    code.emit(Lea, Size::B64, to, global_memory(global));
  } else {
    code.emit(Mov, Size::B64, to, got_entry(global));
  }
}

void Emitter::call(ir::GlobalId callee) {
  if (options.use_plt || module.binds_locally(callee, function_number)) return code.call(symbol(callee));
  code.emit(Call, Size::B64, got_entry(callee));
}

void Emitter::tail_call(ir::GlobalId callee) {
  if (options.use_plt || module.binds_locally(callee, function_number)) return code.tail_call(symbol(callee));
  code.emit(Jmp, Size::B64, got_entry(callee));
}

ir::TlsModel Emitter::tls_model(const ir::Inst& inst) const {
  using enum ir::TlsModel;
  const auto asked = static_cast<ir::TlsModel>(inst.detail);
  if (module.relocation_model == ir::RelocationModel::Pic) return asked;
  return std::max(asked, module.binds_locally(inst.args[0].global(), function_number) ? LocalExec : InitialExec);
}

bool Emitter::thread_address_is_call(const ir::Inst& inst) const { return tls_model(inst) < ir::TlsModel::InitialExec; }

void Emitter::thread_address(Reg to, const ir::Inst& inst) {
  const mc::SymbolId variable = symbol(inst.args[0].global());
  const ir::TlsModel model = tls_model(inst);
  if (model < ir::TlsModel::InitialExec) {
    const bool is_local = model == ir::TlsModel::LocalDynamic;
    code.call_tls_get_addr(variable, is_local ? Modifier::TlsLd : Modifier::TlsGd,
                           symbol(runtime_function(ir::RuntimeFunction::TlsGetAddr)));
    if (is_local)
      code.emit(Lea, Size::B64, Reg::Rax, Mem{.target = variable, .base = Reg::Rax, .modifier = Modifier::DtpOff});
    return move(ir::kPointer, to, Reg::Rax);
  }
  code.emit(Mov, Size::B64, to, thread_memory());
  if (model == ir::TlsModel::InitialExec) return code.emit(Add, Size::B64, to, rip(variable, 0, Modifier::GotTpOff));
  code.emit(Lea, Size::B64, to, Mem{.target = variable, .base = to, .modifier = Modifier::TpOff});
}

void Emitter::move(Type type, Reg to, Reg from) {
  if (to == from) return;
  const bool is_wide = size_of(type) > 4;
  const Mnemonic mnemonic = is_gpr(to) != is_gpr(from) ? (is_wide ? Movq : Movd) : is_gpr(to) ? Mov : Movaps;
  code.emit(mnemonic, mnemonic != Mov ? Size::None : is_wide ? Size::B64 : Size::B32, to, from);
}

void Emitter::load(Type type, Reg to, const Mem& from) {
  const u32 size = size_of(type);
  if (!is_gpr(to)) {
    if (size == 2) return code.emit(Pinsrw, Size::None, to, from, Imm{0});
    return code.emit(vector_move(type), Size::None, to, from);
  }
  if (size < 4) return code.extend(Movzx, Size::B32, size_of_bytes(size), to, from);
  code.emit(Mov, size_of_bytes(size), to, from);
}

void Emitter::store(Type type, const Mem& to, Reg from, Reg scratch) {
  if (!is_gpr(from)) {
    if (size_of(type) >= 4) return code.emit(vector_move(type), Size::None, to, from);
    move(type, scratch, from);
    from = scratch;
  }
  code.emit(Mov, size_of_bytes(size_of(type)), to, from);
}

void Emitter::load_constant(Reg to, ir::Value constant) {
  const Type type = function->type_of(constant);
  if (is_gpr(to))
    return code.emit(Mov, size_of(type) > 4 ? Size::B64 : Size::B32, to, Imm{function->integer_value(constant)});
  if (function->constant_bits(constant) == 0) return code.emit(Xorps, Size::None, to, to);
  load(type, to, constant_memory(constant));
}

Mem Emitter::constant_memory(ir::Value constant) {
  return constant_memory(function->constant_bits(constant), std::max(size_of(function->type_of(constant)), 4u));
}

Mem Emitter::constant_memory(u128 bits, u32 size) {
  const auto bytes = std::bit_cast<std::array<u8, sizeof bits>>(bits);
  return rip(code.constant(std::span(bytes).first(size), size));
}

void Emitter::extend_for_call(const ir::AbiValue& value, Reg reg) {
  if (value.extension == ir::Extension::None || value.type > Type::I16) return;
  code.extend(value.extension == ir::Extension::Sign ? Movsx : Movzx, Size::B32, exact_size(value.type), reg, reg);
}

void Emitter::parallel_move(std::span<RegisterMove> moves, Reg vector_scratch) {
  while (!moves.empty()) {
    RegSet sources = 0;
    for (const RegisterMove& pending : moves) sources |= bit(pending.from);
    const auto is_ready = [&](const RegisterMove& pending) {
      return pending.to == pending.from || !(sources & bit(pending.to));
    };
    auto next = std::find_if(moves.begin(), moves.end(), is_ready);
    if (next != moves.end()) {
      move(Type::I64, next->to, next->from);
    } else {
      // Only cycles are left, so every register is the source of exactly one move.
      next = moves.begin();
      const auto [to, from] = *next;
      const bool can_exchange = is_gpr(to) && is_gpr(from);
      if (can_exchange) {
        code.emit(Xchg, Size::B64, to, from);
      } else {
        move(Type::I64, vector_scratch, to);
        move(Type::I64, to, from);
      }
      for (RegisterMove& pending : moves) {
        if (pending.from == to) pending.from = can_exchange ? from : vector_scratch;
      }
    }
    *next = moves.back();
    moves = moves.first(moves.size() - 1);
  }
}

void Emitter::copy_bytes(const Mem& to, const Mem& from, u64 size, Reg scratch, Reg vector_scratch) {
  const auto copy_piece = [&](const Mem& target, const Mem& source, u32 piece) {
    const Reg reg = piece == kVectorSize ? vector_scratch : scratch;
    load(ir::integer_type(piece), reg, source);
    store(ir::integer_type(piece), target, reg);
  };
  if (size <= kMaxInlineBytes) {
    return for_each_piece(size, options.general_registers_only ? 8 : kVectorSize,
                          [&](i32 offset, u32 piece) { copy_piece(to + offset, from + offset, piece); });
  }
  // From the end down, with the index in `scratch`, and then the first piece, which may overlap the second.
  code.emit(Mov, Size::B32, scratch, Imm{static_cast<i64>(size - kVectorSize)});
  const Label loop = bind_new_label();
  copy_piece(mem(to.base, scratch, 1, to.displacement), mem(from.base, scratch, 1, from.displacement), kVectorSize);
  code.emit(Sub, Size::B32, scratch, Imm{kVectorSize});
  code.jump_if(Condition::A, loop);
  copy_piece(to, from, kVectorSize);
}

void Emitter::fill_bytes(const Mem& to, u8 byte, u32 size, Reg scratch, Reg vector_scratch) {
  const i64 pattern = static_cast<i64>(byte * u64{0x0101010101010101});
  const bool uses_vector = byte == 0 && size >= kVectorSize && !options.general_registers_only;
  if (uses_vector) code.emit(Xorps, Size::None, vector_scratch, vector_scratch);
  if (size >= 8 && !fits_i32(pattern)) code.emit(Mov, Size::B64, scratch, Imm{pattern});
  for_each_piece(size, uses_vector ? kVectorSize : 8, [&](i32 offset, u32 piece) {
    if (piece == kVectorSize) return code.emit(Movups, Size::None, to + offset, vector_scratch);
    if (piece == 8 && !fits_i32(pattern)) return code.emit(Mov, Size::B64, to + offset, scratch);
    code.emit(Mov, size_of_bytes(piece), to + offset, Imm{sign_extend(ir::integer_type(piece), pattern)});
  });
}

void Emitter::set_if(FloatCondition condition, Reg to, Reg scratch) {
  code.emit(setcc(condition.condition), Size::None, to);
  if (condition.parity != FloatCondition::Parity::Ignored) {
    const bool suffices = condition.parity == FloatCondition::Parity::Suffices;
    code.emit(suffices ? Setp : Setnp, Size::None, scratch);
    code.emit(suffices ? Or : And, Size::B8, to, scratch);
  }
  code.extend(Movzx, Size::B32, Size::B8, to, to);
}

void Emitter::jump_if(FloatCondition condition, bool when, Label target) {
  const Condition taken = when ? condition.condition : negate(condition.condition);
  if (condition.parity == FloatCondition::Parity::Ignored) return code.jump_if(taken, target);
  const bool parity_jumps = (condition.parity == FloatCondition::Parity::Suffices) == when;
  const Label on_parity = parity_jumps ? target : code.new_label();
  code.jump_if(Condition::P, on_parity);
  code.jump_if(taken, target);
  if (!parity_jumps) code.bind(on_parity);
}

void Emitter::change_sign(Op op, Type type, Reg value) {
  const u32 width = bits_of(lane_type(type));
  u128 signs = 0;
  for (u32 end = width; end <= 128; end += width) signs |= u128{1} << (end - 1);
  code.emit(op == Op::FNeg ? Xorps : Andps, Size::None, value,
            constant_memory(op == Op::FNeg ? signs : ~signs, kVectorSize));
}

void Emitter::splat(Type type, Reg to, Reg from) {
  const u32 lane_size = size_of(lane_type(type));
  move(lane_type(type), to, from);
  if (lane_size == 1) code.emit(Punpcklbw, Size::None, to, to);
  if (lane_size <= 2) code.emit(Punpcklwd, Size::None, to, to);
  code.emit(Pshufd, Size::None, to, to, Imm{lane_size == 8 ? 0b01'00'01'00 : 0});
}

void Emitter::extract_lane(Type type, u32 lane, Reg to, Reg from, Reg vector_scratch) {
  if (lane != 0) {
    const Reg shuffled = is_gpr(to) ? vector_scratch : to;
    code.emit(Pshufd, Size::None, shuffled, from, Imm{size_of(type) == 8 ? 0b11'10 : lane});
    from = shuffled;
  }
  move(type, to, from);
}

void Emitter::x87_to_integer(Type type, const Mem& scratch_bytes) {
  if (function->target_features & ir::kSse3) return code.emit(Fisttp, exact_size(type), scratch_bytes);
  constexpr i64 kRoundTowardsZero = 0xc00;
  const Mem saved_control = scratch_bytes + 8;
  code.emit(Fnstcw, Size::None, saved_control);
  code.emit(Fnstcw, Size::None, scratch_bytes);
  code.emit(Or, Size::B16, scratch_bytes, Imm{kRoundTowardsZero});
  code.emit(Fldcw, Size::None, scratch_bytes);
  code.emit(Fistp, exact_size(type), scratch_bytes);
  code.emit(Fldcw, Size::None, saved_control);
}

void Emitter::prefetch(const ir::Inst& inst, const Mem& address) {
  constexpr Mnemonic kByLocality[] = {Prefetchnta, Prefetcht2, Prefetcht1, Prefetcht0};
  code.emit(kByLocality[inst.imm % 4], Size::None, address);
}

// The processor keeps every order but that of a store and a later load.
void Emitter::fence(const ir::Inst& inst) {
  if (inst.order() != ir::MemoryOrder::Sequential || inst.imm != 0) return;
  code.prefix(Prefix::Lock);
  code.emit(Or, Size::B64, mem(Reg::Rsp), Imm{0});
}

// A call that no site covers would end the program when it throws, so the gaps between invokes are sites too.
void Emitter::begin_invoke() {
  const Label here = bind_new_label();
  code.add_call_site(std::exchange(covered_until_, here), here, {}, {});
}

void Emitter::end_invoke(ir::BlockId pad_block, Label pad_label) {
  ir::InstId id = (*function)[pad_block].first;
  while ((*function)[id].op != Op::LandingPad) id = (*function)[id].next;
  const ir::Pad& pad = function->pads[(*function)[id].imm];
  SmallVector<i32> selectors;
  for (const ir::GlobalId type : pad.catches) selectors.push_back(code.catch_selector(type_symbol(type)));
  if (pad.has_filter) {
    SmallVector<mc::SymbolId> allowed;
    for (const ir::GlobalId type : pad.allowed) allowed.push_back(symbol(type));
    selectors.push_back(code.filter_selector(allowed));
  }
  if (pad.is_cleanup && !selectors.empty()) selectors.push_back(0);
  const Label here = bind_new_label();
  code.add_call_site(std::exchange(covered_until_, here), here, pad_label, selectors);
}

i32 Emitter::type_selector(const ir::Inst& inst) {
  return code.catch_selector(type_symbol(inst.args[0].is_global() ? inst.args[0].global() : ir::GlobalId()));
}

}  // namespace quern::codegen::x86_64
