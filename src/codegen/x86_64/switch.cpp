// Emits a Switch. A run of cases becomes bit tests if it is short and has few targets, a jump table if it is dense, and
// plain comparisons if there are few; any other is split in two by one comparison.
#include "codegen/x86_64/emitter.h"

namespace quern::codegen::x86_64 {
namespace {

using enum Mnemonic;
using Cases = std::span<const ir::SwitchCase>;

constexpr u32 kMaxComparisons = 3;
constexpr u32 kMaxBitTests = 3;
constexpr u32 kMinTableCases = 5;
constexpr u32 kMaxEntriesPerCase = 8;

u64 distance(i64 low, i64 high) { return static_cast<u64>(high) - static_cast<u64>(low); }

struct SwitchEmitter {
  CodeBuffer& code;
  ir::Type type;
  Reg value;
  Reg scratch;
  Reg other_scratch;
  std::span<const Label> targets;
  bool allows_tables;

  // `size` is the width of the subtraction or comparison.
  void with_number(Mnemonic mnemonic, Size size, Reg reg, i64 number) {
    if (size != Size::B64 || fits_i32(number)) return code.emit(mnemonic, size, reg, Imm{number});
    code.emit(Mov, Size::B64, other_scratch, Imm{number});
    code.emit(mnemonic, size, reg, other_scratch);
  }

  // Leaves value - low in all 64 bits of `scratch`, and compares that with high - low.
  void compare_range(i64 low, i64 high) {
    const Size size = register_size(type);
    if (type < ir::Type::I32) {
      code.extend(Movsx, size, exact_size(type), scratch, value);
    } else {
      code.emit(Mov, size, scratch, value);
    }
    if (low != 0) with_number(Sub, size, scratch, low);
    with_number(Cmp, size, scratch, static_cast<i64>(distance(low, high)));
  }

  void jump(Label target, Label next) {
    if (target != next) code.jump(target);
  }

  void emit_comparisons(Cases cases, Label next) {
    for (const ir::SwitchCase& range : cases) {
      if (range.low == range.high) {
        with_number(Cmp, exact_size(type), value, range.low);
      } else {
        compare_range(range.low, range.high);
      }
      code.jump_if(range.low == range.high ? Condition::E : Condition::Be, targets[range.successor]);
    }
    jump(targets[0], next);
  }

  bool emit_bit_tests(Cases cases, Label next) {
    struct Test {
      Label target;
      u64 mask;
    };
    const i64 low = cases.front().low;
    if (distance(low, cases.back().high) >= 64) return false;
    SmallVector<Test, kMaxBitTests + 1> tests;
    for (const ir::SwitchCase& range : cases) {
      const Label target = targets[range.successor];
      Test* test = std::find_if(tests.begin(), tests.end(), [&](const Test& known) { return known.target == target; });
      if (test == tests.end()) test = &tests.push_back({target, 0});
      if (tests.size() > kMaxBitTests) return false;
      test->mask |= (~u64{0} >> (63 - (range.high - range.low))) << (range.low - low);
    }
    compare_range(low, cases.back().high);
    code.jump_if(Condition::A, targets[0]);
    for (const Test& test : tests) {
      code.emit(Mov, Size::B64, other_scratch, Imm{static_cast<i64>(test.mask)});
      code.emit(Bt, Size::B64, other_scratch, scratch);
      code.jump_if(Condition::B, test.target);
    }
    jump(targets[0], next);
    return true;
  }

  bool emit_table(Cases cases) {
    const i64 low = cases.front().low;
    const u64 last = distance(low, cases.back().high);
    if (!allows_tables || cases.size() < kMinTableCases || last >= cases.size() * kMaxEntriesPerCase) return false;
    SmallVector<Label, 64> table;
    table.resize(last + 1, targets[0]);
    for (const ir::SwitchCase& range : cases) {
      std::fill_n(&table[range.low - low], range.high - range.low + 1, targets[range.successor]);
    }
    compare_range(low, cases.back().high);
    code.jump_if(Condition::A, targets[0]);
    code.emit(Lea, Size::B64, other_scratch, rip(code.jump_table(table)));
    code.extend(Movsx, Size::B64, Size::B32, scratch, mem(other_scratch, scratch, 4));
    code.emit(Add, Size::B64, scratch, other_scratch);
    code.emit(Jmp, Size::B64, scratch);
    return true;
  }

  // At the widest gap, which keeps dense runs whole, but near enough the middle to keep the tree shallow.
  static std::size_t split_point(Cases cases) {
    const auto gap = [&](std::size_t index) { return distance(cases[index - 1].high, cases[index].low); };
    const std::size_t margin = cases.size() > 256 ? cases.size() / 8 : 1;
    std::size_t best = cases.size() / 2;
    for (std::size_t index = margin; index + margin <= cases.size(); ++index) {
      if (gap(index) / kMaxEntriesPerCase > gap(best)) best = index;
    }
    return best;
  }

  void emit(Cases cases, Label next) {
    if (cases.size() <= kMaxComparisons) return emit_comparisons(cases, next);
    if (emit_bit_tests(cases, next) || emit_table(cases)) return;
    const std::size_t split = split_point(cases);
    const Label upper = code.new_label();
    with_number(Cmp, exact_size(type), value, cases[split].low);
    code.jump_if(Condition::Ge, upper);
    emit(cases.first(split), {});
    code.bind(upper);
    emit(cases.subspan(split), next);
  }
};

}  // namespace

void Emitter::switch_on(const ir::Inst& inst, Reg value, std::span<const Label> targets, Reg scratch, Reg other_scratch,
                        Label next) {
  // Under branch protection every target of a table would have to be marked as a valid one for any indirect jump.
  const bool allows_tables = options.jump_tables && !options.protect_branches;
  SwitchEmitter{code, function->type_of(inst.args[0]), value, scratch, other_scratch, targets, allows_tables}.emit(
      function->switch_cases(inst), next);
}

}  // namespace quern::codegen::x86_64
