// Scalar replacement and promotion: a slot whose address is only used at constant offsets becomes SSA values.
//
// The slot is cut into pieces at the ends of its stores and block operations, so every write sets whole pieces. A read
// that is not exactly one piece, as through a union or of a struct passed in a register, is assembled with shifts.
#include "opt/debug_values.h"
#include "opt/fold/constants.h"
#include "opt/passes.h"
#include "opt/ssa_builder.h"

namespace quern::opt {
namespace {

// Beyond these, a block operation is better left whole.
constexpr u32 kMaxPiecesPerCopy = 16;
constexpr u32 kMaxPiecesWithBlockOperations = 64;
constexpr u32 kMaxUntypedPieces = 6;

enum class Touch : u8 { Load, Store, BlockRead, BlockWrite };

struct Shape {
  u32 slot;
  u32 start;
  u32 end;
  Touch touch;
  Type type;

  auto operator<=>(const Shape&) const = default;
};

// Some bytes at an offset, as a value.
struct Part {
  u32 start;
  Type type;
  Value value = {};

  u32 end() const { return start + bytes_accessed(type); }
};

class Promoter {
 public:
  explicit Promoter(Body& body) : body_(body), function_(body.function), bindings_(body) {}

  void run() {
    for (const Slot& slot : function_.slots) slots_.push_back({!slot.stays_in_memory && slot.size < kMaxSlotSize});
    for_each_object_use(body_, [&](Value object, InstId user, PointerUse use) {
      if (object.is_slot() && slots_[object.index()].is_promoted) note_use(object.slot(), body_[user], use);
    });
    sort_unique(shapes_);
    bool any = false;
    for (const Shape *first = shapes_.begin(), *last = first; first != shapes_.end(); first = last) {
      while (last != shapes_.end() && last->slot == first->slot) ++last;
      SlotPlan& plan = slots_[first->slot];
      plan.first_piece = pieces_.size();
      plan.is_promoted = plan.is_promoted && cut({first, last});
      if (!plan.is_promoted) pieces_.truncate(plan.first_piece);
      plan.piece_count = pieces_.size() - plan.first_piece;
      any |= plan.is_promoted;
      for (u32 piece = plan.first_piece; piece < pieces_.size(); ++piece)
        bindings_.add_piece(piece, SlotId(first->slot), pieces_[piece].part.start, size_of(pieces_[piece].part.type));
    }
    if (!any) return;
    for (const BlockId block : body_.cfg().order()) rewrite(block);
    connect_blocks();
    bindings_.finish();
  }

 private:
  static constexpr u64 kMaxSlotSize = u64{1} << 24;

  struct SlotPlan {
    bool is_promoted;
    u32 first_piece = 0;
    u32 piece_count = 0;
    u32 last_shape = ~u32{0};
  };
  struct Piece {
    Part part;           // its value is the current one in `block`
    BlockId block = {};  // the last to touch it
    bool is_written = false;
  };
  // A value at the end of a block, or the placeholder for one at its start.
  struct Event {
    u32 piece;
    BlockId block;
    Value value;
  };

  void note_use(SlotId slot, const Inst& inst, PointerUse use) {
    SlotPlan& plan = slots_[slot.index];
    if (use == PointerUse::Marker || use == PointerUse::Derive) return;
    plan.is_promoted = false;
    if (use != PointerUse::Read && use != PointerUse::Write) return;
    if (inst.op == Op::MemSet && !inst.args[1].is_constant()) return;
    const bool is_block = is_block_operation(inst.op);
    const bool reads = use == PointerUse::Read;
    const Place place = is_block && reads ? source_of(body_, inst) : place_of(body_, inst);
    if (place.base != Value(slot) || !is_always_readable(body_, place)) return;
    plan.is_promoted = true;
    const Touch touch = is_block ? (reads ? Touch::BlockRead : Touch::BlockWrite) : reads ? Touch::Load : Touch::Store;
    const Shape shape{slot.index, static_cast<u32>(place.offset), static_cast<u32>(place.end()), touch,
                      is_block ? Type::Void : accessed_type(function_, inst)};
    if (plan.last_shape < shapes_.size() && shapes_[plan.last_shape] == shape) return;
    plan.last_shape = shapes_.size();
    shapes_.push_back(shape);
  }

  // Adds the pieces of one slot, from its sorted shapes.
  bool cut(std::span<const Shape> shapes) {
    const auto is_like_first = [&](const Shape& shape) {
      return shape.start == shapes[0].start && shape.type == shapes[0].type;
    };
    if (shapes[0].type != Type::Void && std::ranges::all_of(shapes, is_like_first)) {
      pieces_.push_back({{shapes[0].start, shapes[0].type}});
      return true;
    }
    Table<Shape> typed;
    Table<Shape> blocks;
    for (const Shape& shape : shapes) (shape.type == Type::Void ? blocks : typed).push_back(shape);
    if (blocks.size() > kMaxPiecesWithBlockOperations) return false;
    // The typed shapes that contain the byte at `offset`, among others: none is longer than 16 bytes.
    const auto near = [&](u32 offset) {
      return std::span<const Shape>(std::ranges::lower_bound(typed, std::max(offset, 15u) - 15, {}, &Shape::start),
                                    std::ranges::upper_bound(typed, offset, {}, &Shape::start));
    };
    Table<u32> cuts;
    for (const Shape& shape : shapes) {
      for (const u32 offset : {shape.start, shape.end}) {
        const auto spans_it = [&](const Shape& other) {
          return other.touch == Touch::Store && other.start < offset && offset < other.end;
        };
        if (shape.touch != Touch::Load || !std::ranges::any_of(near(offset), spans_it)) cuts.push_back(offset);
      }
    }
    std::ranges::sort(cuts);
    for (const Shape& shape : typed) {
      if (shape.type == Type::F80 && !std::ranges::binary_search(cuts, shape.start)) return false;
    }

    const u32 first_piece = pieces_.size();
    // Going by its alignment. Whatever it is copied to is then read 16 bytes at a time.
    const bool is_wide_vector = body_.function.slots[shapes[0].slot].alignment > 16 && body_.options.vector_registers;
    u32 untyped_count = 0;
    for (u32 index = 1; index < cuts.size(); ++index) {
      const u32 start = cuts[index - 1];
      const u32 end = cuts[index];
      if (start == end) continue;
      Type type = Type::Void;
      bool is_typed = false;
      for (const Shape& shape : near(start)) {
        if (shape.end <= start) continue;
        const bool is_exact = shape.start == start && shape.end == end;
        if (shape.type == Type::F80 && !is_exact) return false;
        if (is_exact && (type == Type::Void || is_word(shape.type))) type = shape.type;
        is_typed = true;
      }
      if (type == Type::F80 &&
          !(spares_f80(near(start), start) && spares_f80(near(end - 1), start) && spares_f80(blocks, start)))
        return false;
      if (type != Type::Void) {
        pieces_.push_back({{start, type}});
        continue;
      }
      const auto copies_out = [&](const Shape& shape) {
        return shape.touch == Touch::BlockRead && shape.start <= start && start < shape.end;
      };
      if (!is_typed && !std::ranges::any_of(blocks, copies_out)) continue;
      for (u32 at = start; at < end; at = pieces_.back().part.end()) {
        if (!is_typed && ++untyped_count > kMaxUntypedPieces) return false;
        const Type word = integer_type(std::min(std::bit_floor(end - at), 1u << std::countr_zero(at | 8)));
        pieces_.push_back({{at, is_wide_vector && !is_typed && at % 16 == 0 && end - at >= 16 ? Type::I64x2 : word}});
      }
    }
    if (blocks.empty()) return true;
    const std::span<Piece> made(pieces_.begin() + first_piece, pieces_.end());
    return made.size() <= kMaxPiecesWithBlockOperations && std::ranges::all_of(blocks, [&](const Shape& shape) {
             return shape.touch != Touch::BlockRead ||
                    overlapping(made, shape.start, shape.end).size() <= kMaxPiecesPerCopy;
           });
  }

  // An F80 has no integer of its size to be taken apart as.
  static bool spares_f80(std::span<const Shape> shapes, u32 start) {
    return std::ranges::all_of(shapes, [&](const Shape& shape) {
      return shape.type == Type::F80 || shape.end <= start || shape.start >= start + bytes_accessed(Type::F80);
    });
  }

  static std::span<Piece> overlapping(std::span<Piece> pieces, u32 start, u32 end) {
    return {std::ranges::upper_bound(pieces, start, {}, [](const Piece& piece) { return piece.part.end(); }),
            std::ranges::lower_bound(pieces, end, {}, [](const Piece& piece) { return piece.part.start; })};
  }

  bool is_promoted(const Place& place) const { return place.base.is_slot() && slots_[place.base.index()].is_promoted; }
  std::span<Piece> pieces_in(const Place& place) {
    const SlotPlan& plan = slots_[place.base.index()];
    const std::span<Piece> all(pieces_.data() + plan.first_piece, plan.piece_count);
    return place.size == 0                                        ? all.first(0)
           : all.size() == 1 && all[0].part.start == place.offset ? all
                                                                  : overlapping(all, place.offset, place.end());
  }

  void touch(Piece& piece) {
    if (std::exchange(piece.block, block_) != block_) piece.part.value = {};
  }

  void write(Piece& piece, Value value) {
    touch(piece);
    piece.part.value = value;
    bindings_.define(&piece - pieces_.data(), value);
    if (!std::exchange(piece.is_written, true)) written_.push_back(&piece - pieces_.data());
  }

  Part read(Piece& piece) {
    touch(piece);
    if (!piece.part.value) {
      piece.part.value = function_.create({.type = piece.part.type});
      placeholders_.push_back({static_cast<u32>(&piece - pieces_.data()), block_, piece.part.value});
    }
    return piece.part;
  }

  Value emit(Op op, Type type, Value a, Value b = {}, i32 imm = 0) {
    return body_.insert(current_, {.op = op, .type = type, .args = {a, b}, .imm = imm});
  }
  Value bitcast(Type type, Value value) {
    return body_.type_of(value) == type ? value : emit(Op::Bitcast, type, value);
  }
  Value resize(Type type, Value value) {
    const Type from = body_.type_of(value);
    return from == type ? value : emit(type < from ? Op::Trunc : Op::ZExt, type, value);
  }
  Value shift(Op op, Value value, u32 bytes) {
    return bytes ? emit(op, body_.type_of(value), value, body_.integer(Type::I32, bytes * 8)) : value;
  }

  // The `type` at `start`, from parts that may begin and end anywhere.
  Value assemble(std::span<const Part> parts, u32 start, Type type) {
    const u32 size = bytes_accessed(type);
    for (const Part& part : parts) {
      if (part.start == start && part.end() == start + size) return bitcast(type, part.value);
    }
    if (size == 16) {
      const Value low = assemble(parts, start, Type::I64);
      const Value high = assemble(parts, start + 8, Type::I64);
      if (type != Type::I128)
        return bitcast(type, emit(Op::InsertLane, Type::I64x2, emit(Op::Splat, Type::I64x2, low), high, 1));
      const Value wide_low = resize(type, low);
      return emit(Op::Or, type, wide_low, shift(Op::Shl, resize(type, high), 8));
    }
    const Type word = integer_type(size);
    Value result;
    for (const Part& part : parts) {
      for (u32 at = part.start; at < part.end(); at += 8) {
        if (at >= start + size || std::min(at + 8, part.end()) <= start) continue;
        Value bits = word_of(part, at - part.start);
        bits = resize(word, shift(Op::LShr, bits, std::max(at, start) - at));
        bits = shift(Op::Shl, bits, std::max(at, start) - start);
        result = result ? emit(Op::Or, word, result, bits) : bits;
      }
    }
    return result ? bitcast(type, result) : body_.undefined(type);
  }

  // The part as an integer, or the half of it at `offset` if it has 16 bytes.
  Value word_of(const Part& part, u32 offset) {
    if (size_of(part.type) < 16) return bitcast(integer_type(size_of(part.type)), part.value);
    if (part.type == Type::I128) return resize(Type::I64, shift(Op::LShr, part.value, offset));
    return emit(Op::ExtractLane, Type::I64, bitcast(Type::I64x2, part.value), {}, offset / 8);
  }

  SmallVector<Part> read_all(const Place& place) {
    SmallVector<Part> parts;
    for (Piece& piece : pieces_in(place)) parts.push_back(read(piece));
    return parts;
  }

  void rewrite(BlockId block) {
    block_ = block;
    for (const InstId id : function_.insts_of(block)) {
      bindings_.visit(id);
      const Inst inst = body_[id];
      if (!has_trait(inst.op, kReads | kWrites) || has_trait(inst.op, kEffect)) continue;
      current_ = id;
      const Place place = place_of(body_, inst);
      if (inst.op == Op::MemCopy || inst.op == Op::MemMove) {
        rewrite_copy(inst, place, source_of(body_, inst));
      } else if (!is_promoted(place)) {
        continue;
      } else if (inst.op == Op::Load) {
        body_.replace(id, assemble(read_all(place), place.offset, inst.type));
      } else {
        rewrite_write(inst, place);
        function_.unlink(id);
      }
    }
    for (const u32 piece : written_) {
      pieces_[piece].is_written = false;
      definitions_.push_back({piece, block, pieces_[piece].part.value});
    }
    written_.clear();
  }

  void rewrite_write(const Inst& inst, const Place& place) {
    if (inst.op == Op::SlotEnd) return;
    for (Piece& piece : pieces_in(place)) {
      const Type type = piece.part.type;
      if (inst.op == Op::SlotStart) {
        write(piece, body_.undefined(type));
      } else if (inst.op == Op::MemSet) {
        write(piece, filled_with(body_, inst.args[1], type));
      } else {
        const Part stored{static_cast<u32>(place.offset), body_.type_of(inst.args[1]), inst.args[1]};
        write(piece, assemble({&stored, 1}, piece.part.start, type));
      }
    }
  }

  void rewrite_copy(const Inst& inst, const Place& to, const Place& from) {
    if (!is_promoted(to) && !is_promoted(from)) return;
    const SmallVector<Part> source = is_promoted(from) ? read_all(from) : SmallVector<Part>();
    if (is_promoted(to)) {
      for (Piece& piece : pieces_in(to)) {
        const i32 offset = static_cast<i32>(piece.part.start - to.offset);
        const Type type = piece.part.type;
        write(piece, is_promoted(from) ? assemble(source, from.offset + offset, type)
                                       : body_.insert(current_, make_load(type, inst.args[1], offset,
                                                                          alignment_at(inst.detail, offset))));
      }
    } else {
      for (const Part& part : source) {
        const i32 offset = static_cast<i32>(part.start - from.offset);
        body_.insert(current_, make_store(part.value, inst.args[0], offset, alignment_at(inst.detail, offset)));
      }
    }
    function_.unlink(current_);
  }

  void connect_blocks() {
    if (placeholders_.empty()) return;
    const auto group = [&](const Table<Event>& events) {
      Groups<Event> groups;
      groups.build(pieces_.size(), [&](auto add) {
        for (const Event& event : events) add(event.piece, event);
      });
      return groups;
    };
    const Groups<Event> definitions = group(definitions_);
    const Groups<Event> placeholders = group(placeholders_);
    SsaBuilder builder(body_);
    for (u32 piece = 0; piece < pieces_.size(); ++piece) {
      if (placeholders[piece].empty()) continue;
      builder.begin(pieces_[piece].part.type);
      for (const Event& event : definitions[piece]) builder.define(event.block, event.value);
      for (const Event& event : placeholders[piece])
        body_.replace(event.value.inst(), builder.value_at_start(event.block));
      bindings_.resolve(piece, builder);
    }
  }

  Body& body_;
  Function& function_;
  BindingUpdater bindings_;
  Table<SlotPlan> slots_;
  Table<Shape> shapes_;
  Table<Piece> pieces_;
  Table<Event> definitions_;
  Table<Event> placeholders_;
  Table<u32> written_;  // the pieces written in block_
  BlockId block_;
  InstId current_;
};

}  // namespace

void promote(Body& body) {
  if (!body.function.slots.empty()) Promoter(body).run();
}

}  // namespace quern::opt
