// Finding operands, and moving them between registers, the frame and constants.
#include "codegen/x86_64/optimizing/compiler.h"

namespace quern::codegen::x86_64::optimizing {

using enum Mnemonic;

Place Compiler::place_at(Value value, Position position) const {
  if (!value.is_inst()) return value;
  const Bundle& bundle = allocator_.bundle_of(value.inst());
  if (bundle.reg != Reg::None) return bundle.reg;
  const Cached& cached = cached_[value.index()];
  return position >= cached.from && position < cached.until ? Place(cached.reg) : Place(home(bundle));
}

Type Compiler::whole_type(InstId id) const {
  const Type type = (*function_)[id].type;
  return is_word(type) ? Type::I64 : size_of(type) < 16 ? Type::F64 : type;
}

void Compiler::fill_caches() {
  for (const u32 index : allocator_.caches_starting_at(position_)) {
    const Bundle& cache = allocator_.bundle(index);
    cached_[cache.first.index] = {cache.reg, cache.segments[0].start, cache.segments[0].end};
    if (cache.segments[0].start == position_) emitter_.load(whole_type(cache.first), cache.reg, home(cache));
  }
}

// If there is none to be had, the function is compiled again with one set aside.
Reg Compiler::temporary() {
  Reg found = kScratch;
  if (temporaries_ & bit(kScratch)) {
    RegSet candidates = spare_regs_ & ~temporaries_ & (has_frame_ ? kGeneralRegs : kCallerSavedRegs);
    while (candidates != 0 && !allocator_.is_free(first_reg(candidates), {position_, position_ + kInstStep}))
      candidates &= candidates - 1;
    lacks_temporary_ |= candidates == 0;
    if (candidates != 0) found = first_reg(candidates);
  }
  temporaries_ |= bit(found);
  return found;
}

Reg Compiler::temporary(Type type) {
  if (is_word(type)) return temporary();
  const Reg found = temporaries_ & bit(kVectorScratch) ? kOtherVectorScratch : kVectorScratch;
  temporaries_ |= bit(found);
  return found;
}

Reg Compiler::result_register(InstId id) {
  if (!selection_[id].is_needed) return temporary((*function_)[id].type);
  const Place result = result_place(id);
  return result.is_register() ? result.reg : temporary((*function_)[id].type);
}

// It keeps at most one temporary.
Mem Compiler::address(const Address& address) {
  const Value base = address.base;
  const RegSet before = temporaries_;
  if (base.is_global() && !address.index && emitter_.is_direct(base.global()) &&
      Emitter::fits_relocation(address.displacement)) {
    return emitter_.global_memory(base.global(), address.displacement);
  }
  Mem result;
  if (base.is_slot() && Emitter::fits_relocation(address.displacement)) {
    result = frame_.slot(base.slot());
  } else if (base) {
    result.base = in_register(place(base), Type::I64);
  }
  result.displacement += address.displacement;
  if (!address.index) return result;
  result.index = in_register(place(address.index), Type::I64);
  result.scale = address.scale;
  if (std::popcount(temporaries_ & ~before) < 2) return result;
  code_.emit(Lea, Size::B64, result.base, result);
  temporaries_ &= ~bit(result.index);
  return mem(result.base);
}

std::optional<i64> Compiler::immediate(const Place& place, Type type) const {
  if (!place.is_constant() || !place.constant.is_constant() || !is_word(type)) return std::nullopt;
  const i64 value = sign_extend(type, function_->integer_value(place.constant));
  return fits_i32(value) ? std::optional(value) : std::nullopt;
}

Reg Compiler::in_register(const Place& place, Type type) {
  if (place.is_register()) return place.reg;
  const bool owns_address =
      is_word(type) && place.is_memory() && is_gpr(place.memory.base) && (temporaries_ & bit(place.memory.base));
  const Reg reg = owns_address ? place.memory.base : temporary(type);
  load(reg, place, type);
  return reg;
}

Mem Compiler::in_memory(const Place& place, Type type) {
  if (place.is_memory()) return place.memory;
  if (place.is_constant() && place.constant.is_constant()) return emitter_.constant_memory(place.constant);
  store(frame_.at(x87_bytes_), place, type);
  return frame_.at(x87_bytes_);
}

void Compiler::load(Reg to, const Place& from, Type type) {
  if (from.is_register()) return emitter_.move(type, to, from.reg);
  if (from.is_memory()) return emitter_.load(type, to, from.memory);
  const Value value = from.constant;
  if (value.is_global()) return emitter_.load_address(to, value.global());
  if (value.is_slot()) return code_.emit(Lea, Size::B64, to, frame_.slot(value.slot()));
  if (!is_gpr(to)) return emitter_.load_constant(to, value);
  const i64 number = function_->integer_value(value);
  if (number == 0 && !keeps_flags_) return code_.emit(Xor, Size::B32, to, to);
  const bool is_narrow =
      type < Type::I64 || function_->type_of(value) < Type::I64 || static_cast<u64>(number) >> 32 == 0;
  code_.emit(Mov, is_narrow ? Size::B32 : Size::B64, to, Imm{is_narrow ? static_cast<i32>(number) : number});
}

void Compiler::store(const Mem& to, const Place& from, Type type) {
  const RegSet before = temporaries_;
  if (type == Type::F80) {
    // Exactly ten bytes, and not through the x87 stack, which may be holding results.
    const Mem source = in_memory(from, type);
    const Reg reg = temporary();
    for (const auto& [offset, part] : {std::pair(0, Type::I64), std::pair(8, Type::I16)}) {
      emitter_.load(part, reg, source + offset);
      emitter_.store(part, to + offset, reg);
    }
  } else if (const std::optional<i64> value =
                 immediate(from, size_of(type) <= 8 ? ir::integer_type(size_of(type)) : type)) {
    code_.emit(Mov, size_of_bytes(size_of(type)), to, Imm{*value});
  } else {
    const Reg reg = in_register(from, type);
    emitter_.store(type, to, reg, type == Type::F16 ? temporary() : Reg::None);
  }
  temporaries_ = before;
}

void Compiler::move(const Move& move) {
  if (move.to == move.from) return;
  if (move.to.is_register()) return load(move.to.reg, move.from, move.type);
  store(move.to.memory, move.from, move.type);
}

// All at once. It needs r11 and the two vector scratch registers, and uses up the list.
void Compiler::move_all(Moves& moves) {
  const ScopedValue none_taken(temporaries_, 0);
  const auto is_ready = [&](const Move& candidate) {
    return candidate.to == candidate.from ||
           std::ranges::none_of(moves, [&](const Move& other) { return other.from == candidate.to; });
  };
  while (!moves.empty()) {
    const Move* ready = std::ranges::find_if(moves, is_ready);
    if (ready != moves.end()) {
      move(*ready);
      moves.erase(ready - moves.begin());
      continue;
    }
    // Only cycles are left. The source of one move steps aside.
    const Move blocked = moves[0];
    const auto needs_scratch = [](const Move& other) { return other.to.is_memory() && !other.from.is_register(); };
    const Reg aside =
        is_word(blocked.type) && std::ranges::none_of(moves, needs_scratch) ? kScratch : kOtherVectorScratch;
    load(aside, blocked.from,
         blocked.type == Type::F80 ? Type::F128
         : is_word(blocked.type)   ? Type::I64
                                   : blocked.type);
    for (Move& other : moves) {
      if (other.from != blocked.from) continue;
      other.from = aside;
      if (other.type == Type::F80) other.type = Type::F128;
    }
  }
}

void Compiler::apply(Mnemonic mnemonic, Size size, Reg to, const Place& from, Type type) {
  if (const std::optional<i64> value = immediate(from, type)) return code_.emit(mnemonic, size, to, Imm{*value});
  // Packed operations want their memory aligned, as constants and homes are.
  if (from.is_memory()) return code_.emit(mnemonic, size, to, from.memory);
  if (from.is_constant() && !is_word(type))
    return code_.emit(mnemonic, size, to, emitter_.constant_memory(from.constant));
  code_.emit(mnemonic, size, to, in_register(from, type));
}

void Compiler::apply(Mnemonic mnemonic, const Mem& to, const Place& from, Type type) {
  if (const std::optional<i64> value = immediate(from, type))
    return code_.emit(mnemonic, exact_size(type), to, Imm{*value});
  code_.emit(mnemonic, exact_size(type), to, in_register(from, type));
}

// `from` holds the whole of a register or a home.
void Compiler::define(InstId id, const Place& from) {
  if (!selection_[id].is_needed) return;
  move({result_place(id), from, whole_type(id)});
  store_definition(id);
}

void Compiler::store_definition(InstId id) {
  if (!selection_[id].is_needed) return;
  const Bundle& bundle = allocator_.bundle_of(id);
  const Place result = result_place(id);
  if (bundle.stores_definitions && result.is_register()) emitter_.store(whole_type(id), home(bundle), result.reg);
}

}  // namespace quern::codegen::x86_64::optimizing
