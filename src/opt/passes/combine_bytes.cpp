// Traces where each byte of a word comes from, to find byte swaps written with shifts, words loaded a byte at a time,
// and words stored a byte at a time. Neighbouring stores of constants are merged too.
#include "opt/analysis/alias.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr u32 kMaxDepth = 10;
constexpr u32 kMaxSteps = 64;
constexpr u32 kMaxRun = 32;

// Byte `index` of `source`; zero if there is no source.
struct Byte {
  Value source = {};
  i32 index = 0;
};
using Bytes = std::array<Byte, 8>;

enum class Order : u8 { None, Forward, Reversed };

class Combiner {
 public:
  explicit Combiner(Body& body) : body_(body), function_(body.function), aliases_(body) {}

  void run() {
    for (const BlockId block : body_.cfg().order()) {
      ++epoch_;
      for (const InstId id : function_.insts_of(block)) {
        const Inst inst = body_[id];
        if (inst.op == Op::Load && !inst.has(kVolatile)) set_epoch(id);
        if ((inst.op == Op::Or || inst.op == Op::Add || inst.op == Op::RotL) && is_word(inst.type) &&
            !inst.has(kInBounds))
          combine_value(id);
        if (has_trait(inst.op, kWrites)) ++epoch_;
        if (has_trait(inst.op, kReads | kWrites | kTerminator)) visit_access(id);
      }
    }
  }

 private:
  void set_epoch(InstId load) {
    epochs_.resize(function_.insts.size());
    epochs_[load.index] = epoch_;
  }

  Bytes trace(Value value) {
    steps_ = 0;
    return trace(value, 0);
  }

  Bytes trace(Value value, u32 depth) {
    value = body_.resolve(value);
    if (depth < kMaxDepth && ++steps_ < kMaxSteps && value.is_inst()) {
      if (const std::optional<Bytes> bytes = trace_inst(body_[value.inst()], depth + 1)) return *bytes;
    }
    Bytes own;
    for (u32 index = 0; index < size_of(body_.type_of(value)); ++index) own[index] = {value, static_cast<i32>(index)};
    return own;
  }

  std::optional<Bytes> trace_inst(const Inst& inst, u32 depth) {
    using enum Op;
    const u32 size = size_of(inst.type);
    Bytes result;
    const auto pick = [&](const auto& source_index) {
      const Bytes from = trace(inst.args[0], depth);
      for (u32 index = 0; index < size; ++index) {
        if (const u32 source = source_index(index); source < size) result[index] = from[source];
      }
      return result;
    };
    switch (inst.op) {
    case ZExt:
    case Trunc:
      return is_word(body_.type_of(inst.args[0])) ? std::optional(pick([](u32 index) { return index; })) : std::nullopt;
    case ByteSwap: return pick([&](u32 index) { return size - 1 - index; });
    case Shl:
    case LShr:
    case AShr:
    case RotL: {
      const std::optional<i64> count = body_.word_constant(inst.args[1]);
      if (!count || *count % 8 != 0 || static_cast<u64>(*count) >= size * 8) return std::nullopt;
      const u32 by = *count / 8;
      pick([&](u32 index) { return inst.op == Shl ? index - by : inst.op == RotL ? (index - by) % size : index + by; });
      // The copies of the sign are bytes of a value that nothing else has.
      for (u32 index = size - by; inst.op == AShr && index < size; ++index)
        result[index] = {Value::small(Type::I8, -1), 0};
      return result;
    }
    case And: {
      const std::optional<i64> mask = body_.word_constant(inst.args[1]);
      if (!mask || (static_cast<u64>(*mask) & 0x0101010101010101) * 0xff != static_cast<u64>(*mask))
        return std::nullopt;
      return pick([&](u32 index) { return *mask >> (index * 8) & 1 ? index : size; });
    }
    case Or:
    case Add: {
      if (inst.args[1].is_constant()) return std::nullopt;
      result = trace(inst.args[0], depth);
      const Bytes other = trace(inst.args[1], depth);
      for (u32 index = 0; index < size; ++index) {
        if (result[index].source && other[index].source) return std::nullopt;
        if (other[index].source) result[index] = other[index];
      }
      return result;
    }
    default: return std::nullopt;
    }
  }

  // Whether these are consecutive bytes of one source.
  static Order order_of(std::span<const Byte> bytes) {
    const i32 step = bytes[1].index - bytes[0].index;
    if (!bytes[0].source || bytes[0].source.is_constant() || (step != 1 && step != -1)) return Order::None;
    for (u32 index = 1; index < bytes.size(); ++index) {
      if (bytes[index].source != bytes[0].source || bytes[index].index - bytes[index - 1].index != step)
        return Order::None;
    }
    return step == 1 ? Order::Forward : Order::Reversed;
  }

  // `count` bytes of a value, from byte `first` up.
  Value slice(InstId before, Value value, i32 first, u32 count, Order order) {
    const Type type = integer_type(count);
    if (first) value = body_.insert(before, Op::LShr, body_.type_of(value), value, body_.integer(Type::I32, first * 8));
    if (type != body_.type_of(value)) value = body_.insert(before, Op::Trunc, type, value);
    return order == Order::Reversed ? body_.insert(before, Op::ByteSwap, type, value) : value;
  }

  void combine_value(InstId id) {
    Bytes bytes = trace(id);
    const Type type = body_[id].type;
    const u32 count = std::ranges::count_if(bytes, [](const Byte& byte) { return static_cast<bool>(byte.source); });
    if (count < 2 || !std::has_single_bit(count)) return;
    const std::span<Byte> used(bytes.data(), count);
    Value value;
    if (const Order order = order_of(used); order != Order::None) {
      if (order == Order::Forward) return;
      value = slice(id, used[0].source, used.back().index, count, order);
    } else {
      // Look through loads, if nothing has been written since: the source becomes the address.
      for (Byte& byte : used) {
        const Inst load = body_.definition(byte.source);
        if (load.op != Op::Load || byte.source.index() >= epochs_.size() || epochs_[byte.source.index()] != epoch_)
          return;
        if (!fits_i32(i64{load.imm} + 8)) return;
        byte = {body_.resolve(load.args[0]), load.imm + byte.index};
      }
      const Order in_memory = order_of(used);
      if (in_memory == Order::None) return;
      const InstId load = body_.insert(
          id, make_load(integer_type(count), used[0].source, std::min(used[0].index, used.back().index), 0));
      set_epoch(load);
      value = slice(id, load, 0, count, in_memory);
    }
    body_.replace(id, count == size_of(type) ? value : body_.insert(id, Op::ZExt, type, value));
  }

  // run_ holds stores through one address that could all be made where the last one is.
  void visit_access(InstId id) {
    const Inst inst = body_[id];
    const auto overlaps = [&](InstId store) {
      return aliases_.may_overlap(place_of(body_, inst), place_of(body_, body_[store]));
    };
    const bool is_plain = (inst.op == Op::Load || inst.op == Op::Store) && !inst.has(kVolatile);
    const bool is_store = is_plain && inst.op == Op::Store;
    const bool leaves_run =
        is_store && !run_.empty() && body_.resolve(inst.args[0]) != body_.resolve(body_[run_[0]].args[0]);
    if (!is_plain || leaves_run || run_.size() == kMaxRun || std::ranges::any_of(run_, overlaps)) merge_run();
    if (is_store) run_.push_back(id);
  }

  void merge_run() {
    Table<u32> sorted;
    for (u32 index = 0; index < run_.size(); ++index) sorted.push_back(index);
    std::ranges::sort(sorted, {}, [&](u32 index) { return body_[run_[index]].imm; });
    for (u32 first = 0; first + 1 < sorted.size();) {
      u32 taken = 0;
      for (u32 size = body_.options.vector_registers ? 16 : 8; size > 1 && taken == 0; size /= 2) {
        taken = merge_stores(std::span(sorted).subspan(first), size);
      }
      first += std::max(taken, 1u);
    }
    run_.clear();
  }

  // Tries to make one store of `size` bytes from the first few, and returns how many that took.
  u32 merge_stores(std::span<const u32> sorted, u32 size) {
    const Inst first = body_[run_[sorted[0]]];
    u32 count = 0;
    u32 filled = 0;
    u32 constant_count = 0;
    u128 bits = 0;
    for (; count < sorted.size() && filled < size; ++count) {
      const Inst& store = body_[run_[sorted[count]]];
      const u32 width = bytes_accessed(accessed_type(function_, store));
      if (store.imm != i64{first.imm} + filled || filled + width > size || width > 8) return 0;
      if (store.args[1].is_constant()) {
        bits |= u128{ir::zero_extend(integer_type(width), static_cast<i64>(function_.constant_bits(store.args[1])))}
                << (filled * 8);
        ++constant_count;
      }
      filled += width;
    }
    if (filled != size || count < 2) return 0;
    const std::span<const u32> members = sorted.first(count);
    const InstId last = run_[std::ranges::max(members)];
    Value value;
    if (constant_count == count && size < 16) value = body_.integer(integer_type(size), static_cast<i64>(bits));
    if (constant_count == count && size == 16 && bits == 0) value = function_.constant(Type::I64x2, 0);
    if (constant_count == 0 && size < 16) value = rejoin(members, last);
    if (!value) return 0;
    body_.insert(last, make_store(value, first.args[0], first.imm, first.detail));
    for (const u32 member : members) function_.unlink(run_[member]);
    return count;
  }

  // The one value whose bytes these stores write, if there is one.
  Value rejoin(std::span<const u32> members, InstId before) {
    Bytes all;
    u32 count = 0;
    for (const u32 member : members) {
      const Value stored = body_[run_[member]].args[1];
      if (!is_word(body_.type_of(stored))) return {};
      const Bytes own = trace(stored);
      for (const Byte& byte : std::span(own).first(size_of(body_.type_of(stored)))) all[count++] = byte;
    }
    const std::span<const Byte> bytes(all.data(), count);
    const Order order = order_of(bytes);
    if (order == Order::None) return {};
    return slice(before, bytes[0].source, std::min(bytes[0].index, bytes.back().index), bytes.size(), order);
  }

  Body& body_;
  Function& function_;
  const AliasAnalysis aliases_;
  Table<u32> epochs_;  // by load: loads of one epoch have no write between them
  u32 epoch_ = 0;
  u32 steps_ = 0;
  Table<InstId> run_;
};

}  // namespace

void combine_bytes(Body& body) { Combiner(body).run(); }

}  // namespace quern::opt
