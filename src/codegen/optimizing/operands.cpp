// Finding operands, and moving them between registers, the frame and constants.
#include "codegen/optimizing/compiler.h"

namespace quern::codegen::optimizing {

Place Compiler::place_at(Value value, Position position) const {
  if (!value.is_inst()) {
    for (const CachedConstant& known : cached_constants_) {
      if (known.value == value && known.cached.covers(position)) return known.cached.reg;
    }
    return value;
  }
  const Bundle& bundle = allocator_.bundle_of(value.inst());
  if (bundle.reg.exists()) return bundle.reg;
  const Cached& cached = cached_[value.index()];
  return cached.covers(position) ? Place(cached.reg) : Place(home(bundle));
}

Type Compiler::whole_type(Value value) const {
  const Type type = function_->type_of(value);
  return is_word(type) ? Type::I64 : size_of(type) < 16 ? Type::F64 : type;
}

Location Compiler::location_of(const Place& place) const {
  if (place.is_constant()) return Location::of(place.constant);
  if (place.is_register()) return Location::of(place.reg);
  const Memory origin = frame_->at(0);
  const bool is_in_frame = place.memory.base == origin.base && !place.memory.index.exists();
  return is_in_frame ? Location::in_frame(place.memory.displacement - origin.displacement) : Location();
}

void Compiler::start_cache(const Bundle& cache, Segment segment) {
  const Cached cached{cache.reg, segment.start, segment.end};
  if (cache.first) {
    cached_[cache.first.index] = cached;
    return;
  }
  const auto has_ended = [&](const CachedConstant& known) { return known.cached.until <= segment.start; };
  cached_constants_.truncate(std::remove_if(cached_constants_.begin(), cached_constants_.end(), has_ended) -
                             cached_constants_.begin());
  cached_constants_.push_back({cache.constant, cached});
}

void Compiler::fill_caches() {
  for (const u32 index : allocator_.caches_starting_at(position_)) {
    const Bundle& cache = allocator_.bundle(index);
    start_cache(cache, cache.segments[0]);
    if (cache.segments[0].start == position_) reload(cache);
  }
}

// If there is none to be had, the function is compiled again with one set aside.
Register Compiler::temporary() {
  Register found = machine_.scratch;
  if (temporaries_ & bit(machine_.scratch)) {
    RegSet candidates = spare_regs_ & ~temporaries_ & (has_frame_ ? machine_.general : machine_.caller_saved());
    while (candidates != 0 && !allocator_.is_free(first_reg(candidates), {position_, position_ + kInstStep}))
      candidates &= candidates - 1;
    lacks_temporary_ |= candidates == 0;
    if (candidates != 0) found = first_reg(candidates);
  }
  temporaries_ |= bit(found);
  if (checker_) checker_->clobber(bit(found));
  return found;
}

Register Compiler::temporary(Type type) {
  if (is_word(type)) return temporary();
  const Register found =
      temporaries_ & bit(machine_.vector_scratch) ? machine_.other_vector_scratch : machine_.vector_scratch;
  temporaries_ |= bit(found);
  if (checker_) checker_->clobber(bit(found));
  return found;
}

Register Compiler::result_register(InstId id) {
  if (!selection_[id].is_needed) return temporary((*function_)[id].type);
  const Place result = result_place(id);
  return result.is_register() ? result.reg : temporary((*function_)[id].type);
}

// It keeps at most one temporary.
Memory Compiler::address(const Address& address) {
  const Value base = address.base;
  const RegSet before = temporaries_;
  if (base.is_global() && !address.index && emitter_.is_direct(base.global()) &&
      Emitter::fits_relocation(address.displacement) && place(base).is_constant()) {
    return emitter_.global_memory(base.global(), address.displacement);
  }
  Memory result;
  if (base.is_slot() && Emitter::fits_relocation(address.displacement) &&
      (!address.index || place(base).is_constant())) {
    result = frame_->slot(base.slot());
  } else if (base) {
    result.base = in_register(place(base), Type::I64);
  }
  result.displacement += address.displacement;
  if (!address.index) return result;
  result.index = in_register(place(address.index), Type::I64);
  result.scale = address.scale;
  result.extension = address.extension;
  if (std::popcount(temporaries_ & ~before) < 2) return result;
  emitter_.load_address(result.base, result);
  temporaries_ &= ~bit(result.index);
  return memory_at(result.base);
}

std::optional<i64> Compiler::number_in(const Place& place, Type type) const {
  if (!place.is_constant() || !place.constant.is_constant() || !is_word(type)) return std::nullopt;
  return sign_extend(type, function_->integer_value(place.constant));
}

Register Compiler::in_register(const Place& place, Type type) {
  if (place.is_register()) return place.reg;
  const bool owns_address =
      is_word(type) && place.is_memory() && place.memory.base.is_general() && (temporaries_ & bit(place.memory.base));
  const Register reg = owns_address ? place.memory.base : temporary(type);
  load(reg, place, type);
  return reg;
}

void Compiler::load(Register to, const Place& from, Type type) {
  note_move(to, from, type);
  if (from.is_register()) return emitter_.move(type, to, from.reg);
  if (from.is_memory()) return emitter_.load(type, to, from.memory);
  const Value value = from.constant;
  if (!value.is_constant() && !to.is_general()) {
    // An address that inline assembly wants in a vector register.
    const ScopedValue taken(temporaries_, temporaries_);
    return emitter_.move(type, to, in_register(from, type));
  }
  if (value.is_global()) return emitter_.load_address(to, value.global());
  if (value.is_slot()) return emitter_.load_address(to, frame_->slot(value.slot()));
  if (!to.is_general()) return emitter_.load_constant(to, value);
  const i64 number = function_->integer_value(value);
  if (number == 0 && !keeps_flags_) return emitter_.clear(to);
  const bool is_narrow =
      type < Type::I64 || function_->type_of(value) < Type::I64 || static_cast<u64>(number) >> 32 == 0;
  emitter_.load_integer(is_narrow ? Type::I32 : Type::I64, to, is_narrow ? static_cast<i32>(number) : number);
}

void Compiler::store(const Memory& to, const Place& from, Type type) {
  const RegSet before = temporaries_;
  const Type word = size_of(type) <= 8 ? ir::integer_type(size_of(type)) : type;
  if (type == Type::F80) {
    // Exactly ten bytes, and not through the x87 stack, which may be holding results.
    const Memory source = from.is_memory() ? from.memory : emitter_.constant_memory(from.constant);
    const Register reg = temporary();
    for (const auto& [offset, part] : {std::pair(0, Type::I64), std::pair(8, Type::I16)}) {
      emitter_.load(part, reg, source + offset);
      emitter_.store(part, to + offset, reg);
    }
  } else if (const std::optional<i64> value = number_in(from, word);
             !value || !emitter_.store_integer(word, to, *value)) {
    Register reg = in_register(from, type);
    // The scratch register, through which the emitter would store it, may be holding the address.
    if (type == Type::F16 && !reg.is_general()) {
      const Register bits = temporary();
      emitter_.move(type, bits, std::exchange(reg, bits));
    }
    emitter_.store(type, to, reg);
  }
  temporaries_ = before;
}

void Compiler::move(const Move& move) {
  if (move.to == move.from) return;
  if (move.to.is_register()) return load(move.to.reg, move.from, move.type);
  store(move.to.memory, move.from, move.type);
  note_move(move.to, move.from, move.type);
}

// All at once. It needs the scratch registers, and uses up the list.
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
    const Register aside = is_word(blocked.type) && std::ranges::none_of(moves, needs_scratch)
                               ? machine_.scratch
                               : machine_.other_vector_scratch;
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

void Compiler::emit_load(InstId id, Type type, const Node& node) {
  const Memory from = address(node.address);
  if (type == Type::F80) {
    const Memory to = node.is_needed ? result_place(id).memory : frame_->at(conversion_bytes_);
    store(to, from, type);
    return define(id, to);
  }
  temporaries_ = 0;
  const Register result = result_register(id);
  emitter_.load(type, result, from);
  define(id, result);
}

// `from` holds the whole of a register or a home.
void Compiler::define(InstId id, const Place& from) {
  if (!selection_[id].is_needed) return;
  const Place result = result_place(id);
  move({result, from, whole_type(id)});
  note_definition(id, result);
  store_definition(id);
}

void Compiler::store_definition(InstId id) {
  if (!selection_[id].is_needed) return;
  const Bundle& bundle = allocator_.bundle_of(id);
  const Place result = result_place(id);
  if (bundle.stores_definitions && result.is_register()) move({home(bundle), result, whole_type(id)});
}

}  // namespace quern::codegen::optimizing
