#include "ir/verifier.h"

#include <cstdio>

#include "base/format.h"
#include "ir/cfg.h"
#include "ir/text.h"

namespace quern::ir {
namespace {

struct Fault {
  std::string message;
};

class Verifier {
 public:
  Verifier(const Module& module, const Function& function) : module_(module), function_(function) {}

  void run();

 private:
  static constexpr u32 kUnreached = ~u32{0};

  struct BlockFacts {
    SmallVector<BlockId, 2> predecessors;  // sorted, each once
    u32 position = kUnreached;             // in the layout
  };

  void require(bool condition, std::string_view rule) const;
  BlockFacts& facts(BlockId id) { return blocks_[id.index]; }
  Type type_of(Value value) const { return function_.type_of(value); }

  void check_type(Type type) const;
  void check_signature(SignatureId id) const;
  void check_links(BlockId id);
  void check_edges(BlockId id);
  void check_available(Value value, BlockId block, u32 position);
  void check_position(const Inst& inst);
  void check_phi(const Inst& inst);
  void check_list(const Inst& inst, std::span<const AbiValue> expected);
  void check_result(const Inst& inst);
  void check_switch(const Inst& inst);
  bool has_valid_types(const Inst& inst);

  const Module& module_;
  const Function& function_;
  std::vector<BlockFacts> blocks_;
  FlatVector<u32> positions_;  // of instructions within their blocks, from 1
  Cfg cfg_;
  Dominators dominators_;
  BlockId block_;
  InstId inst_;
};

void Verifier::require(bool condition, std::string_view rule) const {
  if (condition) return;
  std::string place = format("in @{}", module_[function_.global].name);
  if (block_) append_format(place, ", block {}", blocks_[block_.index].position);
  if (inst_) append_format(place, ", instruction {} ({})", positions_[inst_.index], op_name(function_[inst_].op));
  throw Fault{format("{}: {}", place, rule)};
}

void Verifier::check_type(Type type) const {
  require(type != Type::F80 || module_.arch == Arch::X86_64, "only x86-64 has the type f80");
}

void Verifier::check_signature(SignatureId id) const {
  for (const std::span<const AbiValue> values : {module_[id].operands, module_[id].results}) {
    for (const AbiValue& value : values) check_type(value.type);
  }
}

void Verifier::check_links(BlockId id) {
  InstId previous;
  u32 position = 0;
  for (const InstId inst : function_.insts_of(id)) {
    require(function_[inst].block == id && function_[inst].previous == previous, "the instruction links are broken");
    require(!previous || !is_terminator(function_[previous].op), "a terminator must end its block");
    positions_[inst.index] = ++position;
    previous = inst;
  }
  require(previous == function_[id].last, "the instruction links are broken");
  require(previous && is_terminator(function_[previous].op), "a block must end with a terminator");
}

void Verifier::check_edges(BlockId id) {
  const std::span<const BlockId> targets = function_.successors(id);
  const Op op = function_.terminator(id).op;
  const std::size_t expected = op == Op::Jump                         ? 1
                               : op == Op::Branch || op == Op::Invoke ? 2
                               : op == Op::Switch                     ? std::max<std::size_t>(targets.size(), 1)
                               : op == Op::IndirectJump               ? targets.size()
                                                                      : 0;
  require(targets.size() == expected, "wrong number of successors");
  for (u32 index = 0; index < targets.size(); ++index) {
    const BlockId target = targets[index];
    require(target.index < blocks_.size() && facts(target).position != kUnreached, "a successor is not in the layout");
    require(target != function_.entry(), "the entry block must have no predecessor");
    require(op != Op::IndirectJump || function_[target].label, "the target of an indirect jump must have a label");
    const InstId first = function_.after_phis(target);
    require((function_[first].op == Op::LandingPad) == (op == Op::Invoke && index == 1),
            "unwind edges, and only they, lead to landing pads");
    auto& predecessors = facts(target).predecessors;
    if (predecessors.empty() || predecessors.back() != id) predecessors.push_back(id);
  }
}

// Code that nothing reaches may use any value.
void Verifier::check_available(Value value, BlockId block, u32 position) {
  require(static_cast<bool>(value), "an operand is missing");
  if (value.is_small()) return;
  const u32 limits[] = {function_.insts.size(), function_.constants.size(), module_.global_count(),
                        function_.slots.size()};
  require(value.index() < limits[static_cast<u8>(value.kind())], "an operand is out of range");
  check_type(type_of(value));
  if (value.is_global()) {
    require((module_[value.global()].kind == GlobalKind::ThreadLocal) == (function_[inst_].op == Op::ThreadAddress),
            "thread-local variables, and only they, are reached through thread_address");
  }
  if (!value.is_inst() || !cfg_.is_reachable(block)) return;
  require(positions_[value.index()] != 0, "an operand is not in the function");
  const BlockId home = function_[value.inst()].block;
  const bool dominates = home == block ? positions_[value.index()] < position : dominators_.dominates(home, block);
  require(dominates, "a definition does not dominate its use");
}

void Verifier::check_position(const Inst& inst) {
  const auto follows = [&](Op op) { return !inst.previous || function_[inst.previous].op == op; };
  if (inst.op == Op::Param) require(inst.block == function_.entry() && follows(Op::Param), "must lead the entry block");
  if (inst.op == Op::Phi || inst.op == Op::LandingPad) require(follows(Op::Phi), "must lead its block");
  if (inst.op == Op::Invoke) {
    const BlockId after = function_.successors(inst.block)[0];
    require(facts(after).predecessors.size() == 1 && function_[function_[after].first].op != Op::Phi,
            "the block after an invoke must have no other predecessor and no phis");
  }
}

void Verifier::check_phi(const Inst& inst) {
  require(!function_[inst.block].label, "a block whose address is taken must have no phis");
  SmallVector<BlockId> from(function_.phi_blocks(inst));
  std::sort(from.begin(), from.end());
  const auto& predecessors = facts(inst.block).predecessors;
  require(std::equal(from.begin(), from.end(), predecessors.begin(), predecessors.end()),
          "needs one input for each predecessor");
  for (u32 index = 0; index < inst.list_size(); ++index) {
    const Value input = function_.list(inst)[index];
    const BlockId source = function_.phi_blocks(inst)[index];
    check_available(input, source, positions_[function_[source].last.index]);
    require(type_of(input) == inst.type, "wrong types");
  }
}

void Verifier::check_list(const Inst& inst, std::span<const AbiValue> expected) {
  const std::span<const Value> values = function_.list(inst);
  require(std::equal(values.begin(), values.end(), expected.begin(), expected.end(),
                     [this](Value value, const AbiValue& wanted) { return type_of(value) == wanted.type; }),
          "the operands do not match the signature");
}

void Verifier::check_result(const Inst& inst) {
  require(inst.args[0].is_inst(), "needs an instruction");
  const Inst& producer = function_[inst.args[0].inst()];
  InstId before = inst.previous;
  while (before && function_[before].op == Op::Result) before = function_[before].previous;
  require(producer.op == Op::Invoke ? !before && producer.block && function_.successors(producer.block)[0] == inst.block
                                    : before == inst.args[0].inst(),
          "must directly follow its instruction");
  const u32 index = inst.imm;
  Type expected = Type::Void;
  if (producer.op == Op::LandingPad && index == 1) expected = Type::I32;
  if (is_call(producer.op) && index >= 1) {
    const std::span<const AbiValue> results = module_[producer.signature()].results;
    if (index < results.size()) expected = results[index].type;
  }
  if (producer.op == Op::Asm && index < producer.list_size()) {
    const AsmOperand& operand = function_.asms[producer.imm]->operands[index];
    if (operand.is_output() && !operand.in_memory) expected = operand.type;
  }
  require(expected != Type::Void && inst.type == expected, "no such result");
}

void Verifier::check_switch(const Inst& inst) {
  const Type type = type_of(inst.args[0]);
  require(is_word(type), "wrong types");
  const SwitchCase* previous = nullptr;
  for (const SwitchCase& range : function_.switch_cases(inst)) {
    require(range.low <= range.high && (!previous || previous->high < range.low), "cases must be sorted and disjoint");
    require(range.low == sign_extend(type, range.low) && range.high == sign_extend(type, range.high),
            "a case does not fit the type");
    require(range.successor < function_[inst.block].successor_count, "a case has no successor");
    previous = &range;
  }
}

bool Verifier::has_valid_types(const Inst& inst) {
  using enum Op;
  const Type type = inst.type;
  const auto operand = [&](u32 index) {
    return index < operand_count(inst.op) ? type_of(inst.args[index]) : Type::Void;
  };
  const Type a = operand(0);
  const Type b = operand(1);
  const Type c = operand(2);
  const bool is_uniform = a == type && (operand_count(inst.op) == 1 || b == type);
  const bool is_void = type == Type::Void;
  switch (inst.op) {
  case Undef:
  case Phi: return !is_void;
  case Param: {
    const std::span<const AbiValue> operands = module_[function_.signature].operands;
    return static_cast<u32>(inst.imm) < operands.size() && operands[inst.imm].type == type;
  }
  case Result: check_result(inst); return true;
  case Copy: return is_uniform && !is_void;
  case Add:
  case Sub:
  case Mul:
  case And:
  case Or:
  case Xor:
  case SDiv:
  case UDiv:
  case SRem:
  case URem:
  case Neg:
  case Not: return is_uniform && is_integer(lane_type(type));
  case Shl:
  case LShr:
  case AShr:
  case RotL:
  case RotR: return a == type && is_integer(lane_type(type)) && (is_vector(type) ? b == type : is_word(b));
  case SMulHigh:
  case UMulHigh: return is_uniform && (type == Type::I32 || type == Type::I64);
  case Clz:
  case Ctz:
  case Popcount:
  case ByteSwap: return is_uniform && is_integer(type);
  case SAddOverflow:
  case UAddOverflow:
  case SSubOverflow:
  case USubOverflow:
  case SMulOverflow:
  case UMulOverflow: return is_word(type) && is_integer(a) && a == b;
  case FAdd:
  case FSub:
  case FMul:
  case FDiv:
  case FNeg:
  case FAbs: return is_uniform && is_float(lane_type(type));
  case FSqrt: return is_uniform && is_float(lane_type(type)) && type != Type::F128;
  case ICmp:
  case FCmp:
    return a == b && a != Type::Void && is_float(lane_type(a)) == (inst.op == FCmp) &&
           is_float(inst.cond()) == (inst.op == FCmp) &&
           (is_vector(a) ? type == vector_type(integer_type(size_of(lane_type(a)))) : is_word(type));
  case Select: return is_word(a) && b == type && c == type && !is_void;
  case Trunc: return is_integer(a) && is_integer(type) && type < a;
  case ZExt:
  case SExt: return is_integer(a) && is_integer(type) && type > a;
  case FConvert: return is_float(a) && is_float(type) && a != type;
  case SIToF: return (is_integer(a) && is_float(type)) || (a == Type::I32x4 && type == Type::F32x4);
  case UIToF: return is_integer(a) && is_float(type);
  case FToSI: return (is_float(a) && is_integer(type)) || (a == Type::F32x4 && type == Type::I32x4);
  case FToUI: return is_float(a) && is_integer(type);
  case Bitcast: return size_of(a) == size_of(type) && !is_void && a != Type::F80 && type != Type::F80;
  case Splat: return is_vector(type) && a == lane_type(type);
  case ExtractLane: return is_vector(a) && type == lane_type(a) && static_cast<u32>(inst.imm) < lane_count(a);
  case InsertLane: return is_vector(a) && a == type && b == lane_type(a) && static_cast<u32>(inst.imm) < lane_count(a);
  case Shuffle: return is_vector(type) && is_uniform && c == Type::I8x16 && inst.args[2].is_constant();
  case Load: return a == kPointer && !is_void;
  case Store: return a == kPointer && b != Type::Void && is_void;
  case MemCopy:
  case MemMove: return a == kPointer && b == kPointer && c == Type::I64 && is_void;
  case MemSet: return a == kPointer && b == Type::I8 && c == Type::I64 && is_void;
  case AtomicLoad: return a == kPointer && is_integer(type);
  case AtomicStore: return a == kPointer && is_integer(b) && is_void;
  case AtomicRmw: return a == kPointer && is_integer(type) && b == type;
  case AtomicCas: return a == kPointer && is_integer(type) && b == type && c == type;
  case ThreadAddress: return inst.args[0].is_global() && type == kPointer;
  case Alloca:
  case ObjectSize: return a == Type::I64 && type == Type::I64;
  case StackSave:
  case FrameAddress:
  case ReturnAddress: return type == kPointer;
  case SlotStart:
  case SlotEnd: return inst.args[0].is_slot() && is_void;
  case VaStart: return a == kPointer && is_void && module_[function_.signature].is_variadic;
  case Prefetch:
  case StackRestore:
  case IndirectJump: return a == kPointer && is_void;
  case Resume: return a == kPointer && b == Type::I32 && is_void;
  case IsConstant:
  case VarargCount: return is_word(type);
  case Call:
  case Invoke: {
    const Signature& signature = module_[inst.signature()];
    check_signature(inst.signature());
    check_list(inst, signature.operands);
    return a == kPointer && type == (signature.results.empty() ? Type::Void : signature.results[0].type);
  }
  case Asm: {
    const InlineAsm& statement = *function_.asms[inst.imm];
    const auto fits = [&](const AsmOperand& operand, Value value) {
      const Type given = type_of(value);
      if (operand.in_memory) return given == kPointer;
      return !operand.is_input() || given == operand.type || (is_word(given) && is_word(operand.type));
    };
    return std::ranges::equal(statement.operands, function_.list(inst), fits) &&
           type == (statement.labels.empty() ? Type::Void : Type::I32);
  }
  case LandingPad: require(static_cast<bool>(function_.personality), "needs a personality"); return type == kPointer;
  case TypeSelector: return type == Type::I32 && (inst.args[0].is_global() || inst.args[0].is_constant());
  case Branch: return is_word(a) && is_void;
  case Switch: check_switch(inst); return is_void;
  case Return:
    if (inst.list_size() != 0) check_list(inst, module_[function_.signature].results);
    return is_void;
  case Nop:
  case Fence:
  case DebugTrap:
  case Jump:
  case Trap:
  case Unreachable: return is_void;
  }
  return false;
}

void Verifier::run() {
  require(!function_.layout.empty(), "a function needs a block");
  check_signature(function_.signature);
  blocks_.resize(function_.blocks.size());
  positions_.assign(function_.insts.size(), 0);
  for (u32 position = 0; position < function_.layout.size(); ++position) {
    block_ = function_.layout[position];
    require(std::exchange(facts(block_).position, position) == kUnreached, "a block is in the layout twice");
    check_links(block_);
  }
  for (u32 index = 0; index < blocks_.size(); ++index) {
    block_ = BlockId(index);
    if (facts(block_).position != kUnreached) check_edges(block_);
  }
  cfg_.compute(function_);
  dominators_.compute(cfg_);
  for (const BlockId block : function_.layout) {
    block_ = block;
    for (const InstId id : function_.insts_of(block)) {
      inst_ = id;
      const Inst& inst = function_[id];
      check_type(inst.type);
      check_position(inst);
      if (inst.op == Op::Phi) {
        check_phi(inst);
      } else {
        function_.for_each_operand(inst, [&](Value value) { check_available(value, block, positions_[id.index]); });
      }
      require(has_valid_types(inst), "wrong types");
    }
  }
}

}  // namespace

std::string verify(const Module& module, const Function& function) {
  try {
    Verifier(module, function).run();
  } catch (Fault& fault) {
    return std::move(fault.message);
  }
  return {};
}

void verify_or_abort(const Module& module, const Function& function, std::string_view stage) {
  const std::string fault = verify(module, function);
  if (fault.empty()) return;
  std::string dump;
  print_function(dump, module, function);
  std::fputs(dump.c_str(), stderr);
  QUERN_UNREACHABLE(format("invalid IR after {}, {}", stage, fault).c_str());
}

}  // namespace quern::ir
