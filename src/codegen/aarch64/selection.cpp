#include "codegen/aarch64/selection.h"

namespace quern::codegen::aarch64 {

using enum Mnemonic;
using ir::Cond;

namespace {

constexpr u32 kMaxExtendedShift = 4;

bool is_low_mask(u64 mask) { return mask != 0 && (mask & (mask + 1)) == 0; }
bool is_right_shift(Op op) { return op == Op::LShr || op == Op::AShr; }

}  // namespace

// The constant of an And.
std::optional<u64> Selection::mask_of(const Inst& inst) const {
  if (inst.op != Op::And || !is_word(inst.type) || !inst.args[1].is_constant()) return {};
  return zero_extend(inst.type, function_->integer_value(inst.args[1]));
}

std::optional<u32> Selection::constant_shift(const Inst& inst) const {
  if (inst.op < Op::Shl || inst.op > Op::AShr || !is_word(inst.type) || !inst.args[1].is_small()) return {};
  const u32 count = inst.args[1].small_value();
  return count < bits_of(inst.type) ? std::optional(count) : std::nullopt;
}

// One that costs nothing to do again as part of the current instruction, and keeps no value alive for long.
Inst Selection::near_definition(Value value) const { return is_near(definition(value)) ? definition(value) : Inst(); }

// A near extension that is not just another name for its operand.
Inst Selection::real_extension(Value value) const {
  const Inst inst = near_definition(value);
  return (inst.op == Op::ZExt || inst.op == Op::SExt) && root(value) == value ? inst : Inst();
}

bool Selection::clears_upper_bits(const Inst& inst) const {
  if (inst.op == Op::Load || inst.op == Op::ZExt || is_scalar_test(inst.op)) return true;
  if (inst.type == Type::I32)
    return (inst.op >= Op::Add && inst.op <= Op::ByteSwap) || inst.op == Op::SExt || inst.op == Op::Select;
  return inst.op == Op::LShr || (mask_of(inst) && function_->integer_value(inst.args[1]) >= 0);
}

bool Selection::is_zero_extended(Value value) const {
  if (value.is_constant()) return function_->integer_value(value) >= 0;
  const Inst inst = definition(root(value));
  const Type type = inst.op == Op::ZExt       ? function_->type_of(inst.args[0])
                    : is_scalar_test(inst.op) ? Type::I8
                                              : inst.type;
  return clears_upper_bits(inst) && type <= function_->type_of(value);
}

// With no type, the instruction takes only a base and a displacement.
Address Selection::select_address(Value pointer, i32 displacement, Type accessed) {
  Address address{.displacement = displacement};
  const Inst sum = definition(pointer);
  if (sum.op == Op::Add && sum.args[1].is_small() && Emitter::fits_relocation(displacement)) {
    const i32 total = displacement + sum.args[1].small_value();
    if (!sum.args[0].is_inst() || is_offset(total, accessed == Type::Void ? 16 : size_of(accessed))) {
      address.displacement = total;
      pointer = sum.args[0];
    }
  } else if (sum.op == Op::Add && accessed != Type::Void && displacement == 0 && !sum.args[1].is_constant() &&
             is_only_an_address(pointer)) {
    const auto is_scaled = [&](Value value) {
      const Inst shift = near_definition(value);
      return shift.op == Op::Shl && constant_shift(shift) == std::countr_zero(size_of(accessed));
    };
    const bool swaps = !sum.args[1].is_inst() || is_scaled(sum.args[0]) || real_extension(sum.args[0]).op != Op::Nop;
    Value index = sum.args[!swaps];
    if (is_scaled(index)) {
      address.scale = size_of(accessed);
      index = definition(index).args[0];
    }
    if (const Inst wide = real_extension(index); wide.op != Op::Nop && function_->type_of(wide.args[0]) == Type::I32) {
      address.extension = wide.op == Op::SExt ? IndexExtension::Sign : IndexExtension::Zero;
      index = wide.args[0];
    }
    address.index = use(index);
    pointer = sum.args[swaps];
  }
  address.base = use(pointer);
  return address;
}

// What is left of a second operand once the instruction shifts or extends it itself. With `commits`, it is to do so.
Value Selection::fold_shift(Value value, bool may_extend, bool commits) {
  if (function_->type_of(value) < Type::I32) return value;
  Shift shift = Shift::None;
  const Inst outer = near_definition(value);
  const std::optional<u32> amount = constant_shift(outer);
  if (amount) {
    shift = outer.op == Op::Shl ? Shift::Lsl : outer.op == Op::LShr ? Shift::Lsr : Shift::Asr;
    value = outer.args[0];
  }
  if (may_extend && (!amount || (shift == Shift::Lsl && *amount <= kMaxExtendedShift))) {
    const std::optional<u64> mask = mask_of(near_definition(value));
    if (const Inst wide = real_extension(value); wide.op != Op::Nop) {
      shift = extension_from(function_->type_of(wide.args[0]), wide.op == Op::SExt);
      value = wide.args[0];
    } else if (mask == 0xffu || mask == 0xffffu) {
      shift = mask == 0xffu ? Shift::Uxtb : Shift::Uxth;
      value = definition(value).args[0];
    }
  }
  if (commits) {
    details_.shift = shift;
    details_.position = amount.value_or(0);
  }
  return value;
}

// Returns false for a product that nothing can be folded into.
bool Selection::select_multiplication(Node& node, const Inst& product, Value addend, bool subtracts) {
  if (product.op != Op::Mul || immediate_operand(*function_, Op::Mul, product.type, product.args[1])) return false;
  // A factor that is a widened I32, as that.
  const auto narrow = [&](Value factor, Op extension) {
    if (factor.is_small())
      return extension == Op::SExt || factor.small_value() >= 0 ? Value::small(Type::I32, factor.small_value())
                                                                : Value();
    const Inst wide = near_definition(factor);
    return wide.op == extension && function_->type_of(wide.args[0]) == Type::I32 ? wide.args[0] : Value();
  };
  std::array factors{product.args[0], product.args[1]};
  details_.mnemonic = subtracts ? Msub : Madd;
  for (const Op extension : {Op::SExt, Op::ZExt}) {
    const std::array narrowed{narrow(product.args[0], extension), narrow(product.args[1], extension)};
    if (product.type != Type::I64 || !narrowed[0] || !narrowed[1]) continue;
    factors = narrowed;
    details_.mnemonic = extension == Op::SExt ? (subtracts ? Smsubl : Smaddl) : subtracts ? Umsubl : Umaddl;
  }
  node.form = kNamed;
  node.operands = {use(factors[0]), use(factors[1]), addend ? use(addend) : Value()};
  return true;
}

void Selection::set_bit_field(Node& node, Mnemonic mnemonic, Type type, const Field& field) {
  node.form = kBitField;
  node.type = type;
  node.operands[0] = use(field.source);
  details_.mnemonic = mnemonic;
  details_.position = field.position;
  details_.width = std::min(field.width, bits_of(type) - field.position);
}

// A shift together with a mask, an extension or another shift.
bool Selection::select_bit_field(Node& node, const Inst& inst) {
  Inst inner = near_definition(inst.args[0]);
  if (const std::optional<u64> mask = mask_of(inst)) {
    if (inner.op == Op::Trunc) inner = near_definition(inner.args[0]);
    const std::optional<u32> count = constant_shift(inner);
    if (!count) return false;
    const u64 bits = inner.op == Op::Shl ? *mask >> *count : *mask;
    const Field field{inner.args[0], *count, static_cast<u32>(std::popcount(bits))};
    if (!is_low_mask(bits) || (inner.op == Op::AShr && field.position + field.width > bits_of(inner.type)))
      return false;
    set_bit_field(node, inner.op == Op::Shl ? Ubfiz : Ubfx, inner.type, field);
    return true;
  }
  const std::optional<u32> count = constant_shift(inst);
  if (!count) return false;
  const u64 mask = mask_of(inner).value_or(0);
  if (inst.op == Op::Shl && real_extension(inst.args[0]).op != Op::Nop) {
    set_bit_field(node, inner.op == Op::SExt ? Sbfiz : Ubfiz, inst.type,
                  {inner.args[0], *count, bits_of(function_->type_of(inner.args[0]))});
  } else if (const u64 bits = inst.op == Op::Shl ? mask : mask >> *count; inst.op != Op::AShr && is_low_mask(bits)) {
    set_bit_field(node, inst.op == Op::Shl ? Ubfiz : Ubfx, inst.type,
                  {inner.args[0], *count, static_cast<u32>(std::popcount(bits))});
  } else if (const std::optional<u32> left = constant_shift(inner);
             is_right_shift(inst.op) && inner.op == Op::Shl && left && *left <= *count) {
    set_bit_field(node, inst.op == Op::AShr ? Sbfx : Ubfx, inst.type,
                  {inner.args[0], *count - *left, bits_of(inst.type) - *count});
  }
  return node.form == kBitField;
}

// (kept & ~field) | (value << position & field), with the mask on either side of the shift.
bool Selection::select_insertion(Node& node, const Inst& inst) {
  for (const u32 side : {0, 1}) {
    const Inst kept = own_definition(inst.args[side]);
    if (!mask_of(kept)) continue;
    const u64 hole = zero_extend(inst.type, static_cast<i64>(~*mask_of(kept)));
    const u32 position = std::countr_zero(hole);
    if (hole == 0 || !is_low_mask(hole >> position)) continue;
    Value source = inst.args[1 - side];
    const auto strip_mask = [&](u64 mask) {
      const bool is_there = mask_of(own_definition(source)) == mask;
      if (is_there) source = definition(source).args[0];
      return is_there;
    };
    bool is_masked = strip_mask(hole);
    if (position != 0) {
      const Inst shift = own_definition(source);
      if (shift.op != Op::Shl || constant_shift(shift) != position) continue;
      source = shift.args[0];
      is_masked = strip_mask(hole >> position) || is_masked || std::bit_width(hole) == bits_of(inst.type);
    }
    if (!is_masked) continue;
    set_bit_field(node, Bfi, inst.type, {source, position, static_cast<u32>(std::popcount(hole))});
    node.operands[1] = use(kept.args[0]);
    return true;
  }
  return false;
}

// From Add to Xor, on words.
void Selection::select_arithmetic(Node& node, const Inst& inst) {
  const Op op = inst.op;
  const bool commutes = has_trait(op, ir::kCommutative);
  Value a = inst.args[0];
  Value b = inst.args[1];
  if (op == Op::Add && (a.is_slot() || a.is_global()) && b.is_small()) {
    node.form = kAddress;
    node.address = {.base = use(a), .displacement = b.small_value()};
    return;
  }
  const bool adds = op == Op::Add || op == Op::Sub;
  if (op == Op::Mul && select_multiplication(node, inst, {}, false)) return;
  if (adds && select_multiplication(node, own_definition(b), a, op == Op::Sub)) return;
  if (op == Op::Add && !b.is_constant() && select_multiplication(node, own_definition(a), b, false)) return;
  if ((op == Op::And && select_bit_field(node, inst)) || (op == Op::Or && select_insertion(node, inst))) return;

  const auto is_inverted = [&](Value value) { return op >= Op::And && near_definition(value).op == Op::Not; };
  const auto folds = [&](Value value) {
    return op != Op::Mul && (is_inverted(value) || fold_shift(value, adds, false) != value);
  };
  if (commutes && !b.is_constant() && (a.is_constant() || (folds(a) && !folds(b)))) std::swap(a, b);
  if (is_inverted(b)) {
    node.form = kNamed;
    details_.mnemonic = op == Op::And ? Bic : op == Op::Or ? Orn : Eon;
    b = definition(b).args[0];
  }
  node.operands = {use(a), use(op == Op::Mul ? b : fold_shift(b, adds, true))};
}

// The condition may be the current instruction itself.
void Selection::select_test(Node& node, Value condition, bool may_test_register) {
  const Inst test = test_for(condition, is_scalar_test);
  Value a = test.args[0];
  Value b = test.args[1];
  node.op = test.op;
  node.cond = test.cond();
  node.type = function_->type_of(a);
  if (test.op != Op::ICmp) {
    node.operands = {use(a), use(b)};
    return;
  }
  if (a.is_constant() || (!b.is_constant() && fold_shift(a, true, false) != a && fold_shift(b, true, false) == b)) {
    std::swap(a, b);
    node.cond = swapped(node.cond);
  }
  const auto test_bit = [&](Value value, u32 position, Cond cond) {
    node.form = kBitTest;
    node.cond = cond;
    node.operands[0] = use(value);
    details_.position = position;
  };
  const bool is_with_zero = b == Value::small(node.type, 0);
  const bool asks_for_sign =
      is_with_zero ? node.cond == Cond::SLt || node.cond == Cond::SGe
                   : b == Value::small(node.type, -1) && (node.cond == Cond::SGt || node.cond == Cond::SLe);
  if (may_test_register && asks_for_sign)
    return test_bit(a, bits_of(node.type) - 1, node.cond == Cond::SLt || node.cond == Cond::SLe ? Cond::Ne : Cond::Eq);
  if (is_with_zero && node.cond <= Cond::Ne) {
    const Inst bits = own_definition(a);
    const std::optional<u64> mask = mask_of(bits);
    if (may_test_register && std::has_single_bit(mask.value_or(0))) {
      const Inst shift = near_definition(bits.args[0]);
      const u32 position = std::countr_zero(*mask);
      const u32 count = is_right_shift(shift.op) ? constant_shift(shift).value_or(64) : 64;
      if (position + count < bits_of(node.type)) return test_bit(shift.args[0], position + count, node.cond);
      return test_bit(bits.args[0], position, node.cond);
    }
    if (bits.op == Op::And && (mask || node.type >= Type::I32)) {
      node.op = Op::And;
      // The mask of a narrow value must have nothing above it.
      node.type = std::max(node.type, Type::I32);
      node.operands = {use(bits.args[0]), mask ? function_->integer(node.type, static_cast<i64>(*mask))
                                               : use(fold_shift(bits.args[1], false, true))};
      return;
    }
    if (may_test_register && (node.type >= Type::I32 || is_zero_extended(a))) {
      node.form = kZeroTest;
      node.operands[0] = use(a);
      return;
    }
  }
  if (!is_signed(node.cond)) details_.widened = is_zero_extended(a) | is_zero_extended(b) << 1;
  node.operands = {use(a), use(fold_shift(b, true, true))};
}

// a && b is a conditional comparison, and a || b is not (not a && not b).
bool Selection::select_two_tests(Node& node, Value condition) {
  const Inst both = own_definition(condition);
  if (both.op != Op::And && both.op != Op::Or) return false;
  const std::array tests{own_definition(both.args[0]), own_definition(both.args[1])};
  for (const Inst& test : tests) {
    if (test.op != Op::ICmp) return false;
    const bool is_widened = !is_signed(test.cond()) && is_zero_extended(test.args[0]) && is_zero_extended(test.args[1]);
    if (function_->type_of(test.args[0]) < Type::I32 && !is_widened) return false;
  }
  details_.is_inverted = both.op == Op::Or;
  const auto cond_of = [&](const Inst& test) { return details_.is_inverted ? inverse(test.cond()) : test.cond(); };
  node.form = kTwoTests;
  node.op = Op::ICmp;
  node.cond = cond_of(tests[0]);
  node.type = std::max(function_->type_of(tests[0].args[0]), Type::I32);
  node.operands = {use(tests[0].args[0]), use(tests[0].args[1]), use(tests[1].args[0]), use(tests[1].args[1])};
  details_.second_cond = cond_of(tests[1]);
  details_.width = register_bits(function_->type_of(tests[1].args[0]));
  return true;
}

void Selection::select_choice(Node& node, const Inst& inst) {
  select_test(node, inst.args[0], false);
  // The instruction that makes the choice `value` from `source`.
  const auto changer_of = [&](Value value, Value& source) {
    const Inst change = own_definition(value);
    const Value one = Value::small(inst.type, 1);
    source = change.args[0];
    if (change.op == Op::Neg || change.op == Op::Not) return change.op == Op::Neg ? Csneg : Csinv;
    if (change.op == Op::Add && change.args[1] == one) return Csinc;
    source = Value::small(inst.type, 0);
    return value == one ? Csinc : value == Value::small(inst.type, -1) ? Csinv : Csel;
  };
  for (const u32 side : {2, 1}) {
    Value source;
    details_.mnemonic = is_word(inst.type) ? changer_of(inst.args[side], source) : Csel;
    if (details_.mnemonic == Csel) continue;
    details_.is_inverted = side == 1;
    node.operands[2] = use(inst.args[3 - side]);
    node.operands[3] = use(source);
    return;
  }
  node.operands[2] = use(inst.args[1]);
  node.operands[3] = use(inst.args[2]);
}

void Selection::select_form(Node& node, const Inst& inst) {
  const Op op = inst.op;
  if (op == Op::Select) return select_choice(node, inst);
  if (op == Op::Branch) return select_two_tests(node, inst.args[0]) ? void() : select_test(node, inst.args[0], true);
  if (op == Op::Store) {
    node.type = function_->type_of(inst.args[1]);
    node.address = select_address(inst.args[0], inst.imm, node.type);
    node.operands[1] = use(inst.args[1]);
    return;
  }
  if (op >= Op::AtomicLoad && op <= Op::AtomicCas) {
    for (u32 index = 0; index < operand_count(op); ++index) node.operands[index] = use(inst.args[index]);
    return;
  }
  if (!is_word(inst.type)) return select_plain(node, inst);
  if (is_scalar_test(op)) return select_test(node, current_, false);
  if (op >= Op::Add && op <= Op::RotR) node.type = inst.type;
  if (op >= Op::Add && op <= Op::Xor) return select_arithmetic(node, inst);
  if (op >= Op::Shl && op <= Op::RotR) {
    if (!select_bit_field(node, inst))
      node.operands = {use(inst.args[0]), use(inst.type >= Type::I32 ? shift_count(inst) : inst.args[1])};
  } else if (op == Op::SExt && is_foldable_load(inst.args[0])) {
    const Inst load = definition(inst.args[0]);
    node.form = kSignedLoad;
    node.type = load.type;
    node.address = select_address(load.args[0], load.imm, load.type);
  } else {
    select_plain(node, inst);
  }
}

void Selection::select(Node& node, const Inst& inst) {
  details_ = {};
  select_form(node, inst);
  node.details = std::bit_cast<decltype(node.details)>(details_);
}

u32 Selection::constant_cost(InstId id, u32 operand) const {
  const Inst& inst = (*function_)[id];
  const Node& node = (*this)[id];
  const Value value = node.operand_or_base(operand);
  if (value.is_slot()) return operand != Node::kBaseOperand || node.address.index;
  if (value.is_global()) {
    const bool is_part_of_access = operand == Node::kBaseOperand && node.form != kAddress && !node.address.index;
    return is_part_of_access && emitter_->is_direct(value.global()) ? 1 : 2;
  }
  const Type type = function_->type_of(value);
  const u128 bits = function_->constant_bits(value);
  // Few instructions that have a use for zero cannot name the zero register.
  if (bits == 0 && (is_word(type) || (inst.op == Op::Store && size_of(type) <= 8))) return 0;
  if (operand == 1 && node.form != kNamed) {
    const bool is_immediate = node.op != Op::Nop
                                  ? immediate_operand(*function_, {node.op, node.cond, node.type}, value).has_value()
                                  : immediate_operand(*function_, inst.op, node.type, value).has_value();
    if (is_immediate) return 0;
  }
  if (operand == 3 && node.form == kTwoTests && is_conditional_immediate(value)) return 0;
  return is_word(type) ? CodeBuffer::move_immediate_length(register_size(type), bits) : bits == 0 ? 1 : 2;
}

Constraints Selection::constraints(InstId id) const {
  const Node& node = (*this)[id];
  const Op op = (*function_)[id].op;
  if (is_call(op)) return {.operand_hints = {kMachine.call_target}};
  if (op == Op::InsertLane) return {.tie = Constraints::Tie::Overwrites};
  if (node.form == kBitField && node.operands[1]) return {.tie = Constraints::Tie::Always, .tied = 1};
  return {};
}

}  // namespace quern::codegen::aarch64
