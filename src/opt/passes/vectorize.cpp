// Vectorizes counted loops of one block whose accesses step through memory one element at a time, all of one size. A
// loop that only fills or copies becomes a block operation instead.
//
// The vector loop goes in front of the original, which stays to do the last iterations, or all of them if a check finds
// that two streams are too close together. Floating-point sums are left alone, since their order shows.
#include "opt/analysis/cost.h"
#include "opt/analysis/induction.h"
#include "opt/fold/constants.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr u32 kVectorBytes = 16;
constexpr u32 kMaxInsts = 96;
constexpr u32 kMaxChecks = 6;

class Vectorizer {
 public:
  Vectorizer(Body& body, const AliasAnalysis& aliases, const LoopView& loop, const Counter& counter)
      : body_(body), function_(body.function), aliases_(aliases), loop_(loop), counter_(counter) {}

  // `uses` counts the uses of each value in the whole function.
  void run(const Table<u32>& uses) {
    if (!classify() || !check_uses(uses) || !can_count_repeats(body_, counter_)) return;
    if (replace_with_block_operation()) return;
    if (body_.options.vector_registers && !body_.optimizes_size() && find_checks() && pays()) transform();
  }

 private:
  enum class Kind : u8 {
    Control,
    Linear,     // start + iteration * step
    Lanes,      // one value for each iteration, of the element size
    Mask,       // a comparison of such values
    Reduction,  // a phi that only accumulates
  };

  struct Node {
    InstId id;
    Kind kind;
    i64 step = 0;
    u32 inner_uses = 0;
    Value scalar = {};  // of a Linear, in the iteration being built
    Value vector = {};
  };

  Node* node_of(Value value) {
    const auto found = std::ranges::find_if(nodes_, [&](const Node& node) { return Value(node.id) == value; });
    return found == nodes_.end() ? nullptr : found;
  }
  // An invariant is linear, with a step of zero.
  std::optional<i64> step_of(Value value) {
    if (loop_.is_invariant(value)) return 0;
    const Node* node = node_of(value);
    return node && node->kind == Kind::Linear ? std::optional(node->step) : std::nullopt;
  }
  u32 lanes() const { return kVectorBytes / element_size_; }

  bool has_element_size(Type type) {
    if (!is_word(type) && type != Type::F32 && type != Type::F64) return false;
    if (element_size_ == 0) element_size_ = size_of(type);
    return size_of(type) == element_size_;
  }
  bool can_be_lanes(Value value) {
    const Node* node = node_of(value);
    return has_element_size(body_.type_of(value)) &&
           (!node || (node->kind != Kind::Mask && node->kind != Kind::Control));
  }

  std::optional<i64> linear_step(const Inst& inst) {
    if (inst.op == Op::Trunc) return step_of(inst.args[0]);
    if (inst.op < Op::Add || inst.op > Op::Shl || !is_word(inst.type)) return std::nullopt;
    const std::optional<i64> a = step_of(inst.args[0]);
    const std::optional<i64> b = step_of(inst.args[1]);
    if (!a || !b || !fits_i32(*a) || !fits_i32(*b)) return std::nullopt;
    if (inst.op == Op::Add || inst.op == Op::Sub) return inst.op == Op::Add ? *a + *b : *a - *b;
    if (!inst.args[1].is_small()) return std::nullopt;
    const i64 constant = inst.args[1].small_value();
    if (inst.op == Op::Mul) return *a * constant;
    return inst.op == Op::Shl && constant >= 0 && constant < 8 ? std::optional(*a << constant) : std::nullopt;
  }

  // Whether SSE2 does the operation in a few instructions.
  bool is_cheap(const Inst& inst) const {
    using enum Op;
    switch (inst.op) {
    case Add:
    case Sub:
    case And:
    case Or:
    case Xor:
    case Neg:
    case Not:
    case Bitcast: return true;
    case Mul: return element_size_ == 2 || element_size_ == 4;
    case Shl:
    case LShr:
    case AShr: return inst.args[1].is_small() && element_size_ > 1 && (inst.op != AShr || element_size_ < 8);
    case SIToF:
    case FToSI: return element_size_ == 4;
    default: return inst.op >= FAdd && inst.op <= FSqrt;
    }
  }

  std::optional<Kind> kind_of(InstId id, i64& step) {
    const Inst& inst = body_[id];
    if (inst.op == Op::Branch || Value(id) == function_.terminator(loop_.latch).args[0]) {
      if (inst.op == Op::Branch || inst.op == Op::ICmp) return Kind::Control;
    }
    if (inst.op == Op::Phi) {
      const std::optional<Induction> induction = loop_.induction(id);
      if (!induction || !induction->step.is_small())
        return is_word(inst.type) && has_element_size(inst.type) ? std::optional(Kind::Reduction) : std::nullopt;
      step = induction->step.small_value();
      return Kind::Linear;
    }
    if (const std::optional<i64> linear = linear_step(inst)) {
      step = *linear;
      return Kind::Linear;
    }
    bool is_valid = false;
    if (inst.op == Op::Load || inst.op == Op::Store) {
      accesses_.push_back(id);
      is_valid = !inst.has(kVolatile) && has_element_size(accessed_type(function_, inst)) &&
                 step_of(inst.args[0]) == element_size_ && (inst.op == Op::Load || can_be_lanes(inst.args[1]));
    } else if (is_compare(inst.op)) {
      is_valid = can_be_lanes(inst.args[0]) && can_be_lanes(inst.args[1]) && (inst.op == Op::FCmp || element_size_ < 8);
      return is_valid ? std::optional(Kind::Mask) : std::nullopt;
    } else if (inst.op == Op::Select) {
      const Node* condition = node_of(inst.args[0]);
      is_valid = condition && condition->kind == Kind::Mask && can_be_lanes(inst.args[1]) && can_be_lanes(inst.args[2]);
    } else if (has_trait(inst.op, kPure)) {
      const auto operands = std::span(inst.args, operand_count(inst.op));
      is_valid = has_element_size(inst.type) && is_cheap(inst) &&
                 std::ranges::all_of(operands, [&](Value operand) { return can_be_lanes(operand); });
    }
    return is_valid ? std::optional(Kind::Lanes) : std::nullopt;
  }

  bool classify() {
    for (const InstId id : function_.insts_of(loop_.header)) {
      i64 step = 0;
      const std::optional<Kind> kind = nodes_.size() < kMaxInsts ? kind_of(id, step) : std::nullopt;
      if (!kind) return false;
      nodes_.push_back({id, *kind, step});
    }
    return !accesses_.empty();
  }

  // Whether `value` is the phi combined with other things by `op`, through values that have no other use in the loop.
  bool accumulates(Value value, Op op, InstId phi, u32 depth) {
    if (value == Value(phi)) return true;
    const Node* node = node_of(value);
    if (!node || node->kind != Kind::Lanes || node->inner_uses != 1 || body_.op_of(value) != op || depth == 6)
      return false;
    return accumulates(body_[node->id].args[0], op, phi, depth + 1) ||
           accumulates(body_[node->id].args[1], op, phi, depth + 1);
  }

  bool check_uses(const Table<u32>& uses) {
    for (const Node& node : nodes_) {
      function_.for_each_operand(body_[node.id], [&](Value operand) {
        if (Node* used = node_of(operand)) ++used->inner_uses;
      });
    }
    for (const Node& node : nodes_) {
      has_results_ |= uses[node.id.index] != node.inner_uses;
      if (node.kind != Kind::Reduction) continue;
      const Value next = function_.list(body_[node.id])[1];
      const Op op = body_.op_of(next);
      const bool commutes = op == Op::Add || (op >= Op::And && op <= Op::Xor);
      if (!commutes || node.inner_uses != 1 || !accumulates(next, op, node.id, 0)) return false;
      has_results_ = true;
    }
    return true;
  }

  // Building.

  Value emit(Inst inst) {
    inst.location = body_[function_[loop_.header].last].location;
    const InstId last = function_[block_].last;
    return body_.insert(inst, block_, last && is_terminator(body_[last].op) ? last : InstId());
  }
  Value emit(Op op, Type type, Value a, Value b = {}, Value c = {}) {
    return emit({.op = op, .type = type, .args = {a, b, c}});
  }
  Value binary(Op op, Value a, Value b) { return emit(op, body_.type_of(a), a, b); }
  Value binary(Op op, Value a, i64 b) { return binary(op, a, body_.integer(body_.type_of(a), b)); }
  Value compare(Cond cond, Value a, Value b) {
    return emit({.op = Op::ICmp, .type = Type::I32, .detail = static_cast<u8>(cond), .args = {a, b}});
  }
  Value word(i64 value) { return body_.integer(Type::I64, value); }

  Value count_repeats() { return insert_repeat_count(body_, counter_, function_[loop_.preheader].last); }

  // Sets each Linear's value in the iteration with this number.
  void compute_scalars(Value iteration) {
    for (Node& node : nodes_) {
      if (node.kind != Kind::Linear) continue;
      Inst inst = body_[node.id];
      if (inst.op == Op::Phi) {
        const Value count = inst.type == Type::I64 ? iteration : emit(Op::Trunc, inst.type, iteration);
        node.scalar = binary(Op::Add, function_.list(inst)[0], binary(Op::Mul, count, node.step));
        continue;
      }
      for (Value& operand : std::span(inst.args, operand_count(inst.op))) operand = scalar_of(operand);
      node.scalar = emit(inst);
    }
  }
  Value scalar_of(Value value) { return node_of(value) ? node_of(value)->scalar : value; }
  Value address_of(InstId access) { return binary(Op::Add, scalar_of(body_[access].args[0]), body_[access].imm); }

  // Memory may be reused for another type, so types cannot tell that a write may move up.
  bool may_overlap(InstId a, InstId b, bool trusts_types) {
    const auto stream_of = [&](InstId access) {
      Place place = place_of(body_, body_[access]);
      place.base = access;
      if (!trusts_types) place.alias = 0;
      return place;
    };
    return aliases_.may_overlap(stream_of(a), stream_of(b));
  }

  bool replace_with_block_operation() {
    const Inst store = body_[accesses_.back()];
    if (store.op != Op::Store || has_results_ || !body_.options.builtins || accesses_.size() > 2) return false;
    // The operation may become a call of one of these.
    for (const RuntimeFunction helper : {RuntimeFunction::Memcpy, RuntimeFunction::Memset}) {
      if (body_.facts[runtime_function(helper)].has_namesake_body) return false;
    }
    Value source = store.args[1];
    const bool copies = accesses_.size() == 2;
    if (copies && (source != Value(accesses_[0]) || may_overlap(accesses_[0], accesses_[1], false))) return false;
    if (!copies && source.is_constant()) {
      source = body_.integer(Type::I8, static_cast<i64>(function_.constant_bits(source)));
      if (filled_with(body_, source, accessed_type(function_, store)) != store.args[1]) return false;
    } else if (!copies && (element_size_ != 1 || !loop_.is_invariant(source))) {
      return false;
    }
    block_ = loop_.preheader;
    compute_scalars(word(0));
    const Value size = binary(Op::Mul, binary(Op::Add, count_repeats(), 1), element_size_);
    const Value to = address_of(accesses_.back());
    emit(copies ? Op::MemCopy : Op::MemSet, Type::Void, to, copies ? address_of(accesses_[0]) : source, size);
    function_.unlink(accesses_.back());
    body_.jump(loop_.latch, counter_.exit);
    return true;
  }

  // A vector does the earlier access of later iterations before the later access of this one. That shows only if the
  // later one is a little way ahead in memory.
  bool find_checks() {
    for (u32 later = 1; later < accesses_.size(); ++later) {
      for (u32 earlier = 0; earlier < later; ++earlier) {
        const Inst& a = body_[accesses_[earlier]];
        const Inst& b = body_[accesses_[later]];
        if (a.op == Op::Load && b.op == Op::Load) continue;
        if (a.args[0] == b.args[0]) {
          if (b.imm > a.imm && i64{b.imm} - a.imm < kVectorBytes) return false;
        } else if (may_overlap(accesses_[earlier], accesses_[later], a.op == Op::Load)) {
          checks_.push_back({accesses_[earlier], accesses_[later]});
        }
      }
    }
    return checks_.size() <= kMaxChecks;
  }

  // Two lanes that are only moved gain too little for the code that checks would take.
  bool pays() const {
    const auto computes = [&](const Node& node) {
      return node.kind == Kind::Lanes && has_trait(body_[node.id].op, kPure);
    };
    return checks_.empty() || lanes() > 2 || body_.level == Level::O3 || std::ranges::any_of(nodes_, computes);
  }

  Value vector_of(Value value) {
    const Type type = vector_type(body_.type_of(value));
    Node* node = node_of(value);
    if (!node) {
      const ScopedValue outside(block_, loop_.preheader);
      return emit(Op::Splat, type, value);
    }
    if (node->vector) return node->vector;
    u128 offsets = 0;
    for (u32 lane = 0; lane < lanes(); ++lane)
      offsets |= u128{ir::zero_extend(lane_type(type), node->step * lane)} << (lane * element_size_ * 8);
    return node->vector = binary(Op::Add, emit(Op::Splat, type, node->scalar), function_.constant(type, offsets));
  }

  Value widen(const Node& node) {
    Inst inst = body_[node.id];
    const Type integers = vector_type(integer_type(element_size_));
    inst.flags = 0;
    if (inst.op == Op::Select) {
      const Value mask = node_of(inst.args[0])->vector;
      const Value a = emit(Op::Bitcast, integers, vector_of(inst.args[1]));
      const Value b = emit(Op::Bitcast, integers, vector_of(inst.args[2]));
      return emit(Op::Bitcast, vector_type(inst.type),
                  binary(Op::Xor, b, binary(Op::And, mask, binary(Op::Xor, a, b))));
    }
    const bool is_access = inst.op == Op::Load || inst.op == Op::Store;
    for (u32 index = 0; index < operand_count(inst.op); ++index) {
      inst.args[index] = is_access && index == 0 ? scalar_of(inst.args[0]) : vector_of(inst.args[index]);
    }
    if (inst.op != Op::Store) inst.type = node.kind == Kind::Mask ? integers : vector_type(inst.type);
    return emit(inst);
  }

  // Combines the lanes with one another and with the start.
  Value finish_reduction(const Node& node) {
    const Node& next = *node_of(function_.list(body_[node.id])[1]);
    const Op op = body_[next.id].op;
    Value lanes_so_far = next.vector;
    for (u32 half = lanes() / 2; half > 0; half /= 2) {
      u128 order = 0;
      for (u32 lane = 0; lane < lanes(); ++lane) order |= u128{lane ^ half} << (lane * 8);
      const Value swapped = emit(Op::Shuffle, body_.type_of(lanes_so_far), lanes_so_far, lanes_so_far,
                                 function_.constant(Type::I8x16, order));
      lanes_so_far = binary(op, lanes_so_far, swapped);
    }
    return binary(op, function_.list(body_[node.id])[0], emit(Op::ExtractLane, body_[node.id].type, lanes_so_far));
  }

  void build_vector_loop(BlockId block, BlockId exit, Value count) {
    block_ = block;
    const std::array from = {loop_.preheader, block};
    const InstId iteration = body_.insert_phi(block, Type::I64, {}, {});
    compute_scalars(iteration);
    for (Node& node : nodes_) {
      if (node.kind == Kind::Reduction) node.vector = body_.insert_phi(block, vector_type(body_[node.id].type), {}, {});
      if (node.kind == Kind::Lanes || node.kind == Kind::Mask) node.vector = widen(node);
    }
    for (const Node& node : nodes_) {
      if (node.kind != Kind::Reduction) continue;
      const Node& next = *node_of(function_.list(body_[node.id])[1]);
      const Value identity =
          function_.constant(body_.type_of(node.vector), body_[next.id].op == Op::And ? ~u128{0} : 0);
      function_.set_phi_inputs(body_[node.vector.inst()], from, std::array{identity, next.vector});
    }
    const Value next = binary(Op::Add, iteration, lanes());
    function_.set_phi_inputs(body_[iteration], from, std::array{word(0), next});
    body_.branch(block, compare(Cond::Ne, next, count), block, exit);
  }

  void transform() {
    const BlockId vector_loop = body_.add_block();
    const BlockId vector_exit = body_.add_block(loop_.latch);
    const BlockId scalar_entry = body_.add_block(loop_.preheader);

    // What is used after the loop comes from the original, so that must then run at least once.
    block_ = loop_.preheader;
    const Value available = binary(Op::Add, count_repeats(), has_results_ ? 0 : 1);
    const Value count = binary(Op::And, available, -static_cast<i64>(lanes()));
    Value is_worthwhile = compare(Cond::Ne, count, word(0));
    const Value has_enough = is_worthwhile;
    BlockId guard = loop_.preheader;
    if (!checks_.empty()) {
      block_ = guard = body_.add_block(loop_.preheader);
      compute_scalars(word(0));
      is_worthwhile = Value::small(Type::I32, 1);
      for (const auto [earlier, later] : checks_) {
        const Value behind = address_of(earlier);
        const Value gap = binary(Op::Add, binary(Op::Sub, address_of(later), behind), -1);
        is_worthwhile = binary(Op::And, is_worthwhile, compare(Cond::UGe, gap, word(kVectorBytes - 1)));
      }
      body_.branch(loop_.preheader, has_enough, guard, scalar_entry);
    }
    body_.branch(guard, is_worthwhile, vector_loop, scalar_entry);
    build_vector_loop(vector_loop, vector_exit, count);

    block_ = vector_exit;
    compute_scalars(count);
    for (const Node& node : nodes_) {
      if (body_[node.id].op != Op::Phi) continue;
      const std::array values = {function_.list(body_[node.id])[0],
                                 node.kind == Kind::Linear ? node.scalar : finish_reduction(node)};
      const Value start =
          body_.insert_phi(scalar_entry, body_[node.id].type, std::array{loop_.preheader, vector_exit}, values);
      starts_.push_back(start);
    }
    for (u32 index = 0; index < starts_.size(); ++index) function_.list(body_[nodes_[index].id])[0] = starts_[index];
    if (has_results_) {
      body_.jump(vector_exit, scalar_entry);
    } else {
      body_.branch(vector_exit, compare(Cond::Ne, count, available), scalar_entry, counter_.exit);
    }
    body_.jump(scalar_entry, loop_.header);
  }

  Body& body_;
  Function& function_;
  const AliasAnalysis& aliases_;
  const LoopView& loop_;
  const Counter& counter_;
  Table<Node> nodes_;  // in the block's order
  SmallVector<InstId> accesses_;
  SmallVector<std::array<InstId, 2>> checks_;
  SmallVector<Value> starts_;
  u32 element_size_ = 0;
  bool has_results_ = false;
  BlockId block_;  // where emit() adds
};

}  // namespace

void vectorize(Body& body) {
  if (!body.cfg().has_cycle()) return;
  add_preheaders(body);
  const AliasAnalysis aliases(body);
  const Table<u32> uses = body.count_uses();
  const Table<bool> cold = find_cold_blocks(body);
  for_each_loop(body, [&](const LoopView& loop, const Loop&) {
    const std::optional<Counter> counter =
        loop.blocks.size() == 1 && !cold[loop.header.index] ? loop.counter() : std::nullopt;
    if (counter) Vectorizer(body, aliases, loop, *counter).run(uses);
  });
}

}  // namespace quern::opt
