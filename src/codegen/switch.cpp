#include "codegen/switch.h"

namespace quern::codegen {
namespace {

constexpr u32 kMaxComparisons = 3;
constexpr u32 kMaxBitTests = 3;
constexpr u32 kMinTableCases = 5;
constexpr u32 kMaxEntriesPerCase = 8;

}  // namespace

void SwitchWriter::emit_comparisons(Cases cases, Label next) {
  for (const ir::SwitchCase& range : cases) {
    if (range.low == range.high) {
      jump_if_compares(ir::Cond::Eq, range.low, target_of(range));
    } else {
      jump_if_within(range.low, range.high, true, target_of(range));
    }
  }
  if (otherwise() != next) emitter_.jump(otherwise());
}

bool SwitchWriter::emit_bit_tests(Cases cases, Label next) {
  struct Test {
    Label target;
    u64 mask;
  };
  const i64 low = cases.front().low;
  if (distance(low, cases.back().high) >= 64) return false;
  SmallVector<Test, kMaxBitTests + 1> tests;
  for (const ir::SwitchCase& range : cases) {
    const Label target = target_of(range);
    Test* test = std::find_if(tests.begin(), tests.end(), [&](const Test& known) { return known.target == target; });
    if (test == tests.end()) test = &tests.push_back({target, 0});
    if (tests.size() > kMaxBitTests) return false;
    test->mask |= (~u64{0} >> (63 - (range.high - range.low))) << (range.low - low);
  }
  jump_if_within(low, cases.back().high, false, otherwise());
  for (const Test& test : tests) jump_if_bit_set(test.mask, test.target);
  if (otherwise() != next) emitter_.jump(otherwise());
  return true;
}

bool SwitchWriter::emit_table(Cases cases) {
  const i64 low = cases.front().low;
  const u64 last = distance(low, cases.back().high);
  // Under branch protection every target of a table would have to be marked as a valid one for any indirect jump.
  const bool allows_tables = emitter_.options.jump_tables && !emitter_.options.protect_branches;
  if (!allows_tables || cases.size() < kMinTableCases || last >= cases.size() * kMaxEntriesPerCase) return false;
  SmallVector<Label, 64> table;
  table.resize(last + 1, otherwise());
  for (const ir::SwitchCase& range : cases) {
    std::fill_n(&table[range.low - low], range.high - range.low + 1, target_of(range));
  }
  jump_if_within(low, cases.back().high, false, otherwise());
  jump_through(emitter_.buffer.jump_table(table));
  return true;
}

// At the widest gap, which keeps dense runs whole, but near enough the middle to keep the tree shallow.
std::size_t SwitchWriter::split_point(Cases cases) {
  const auto gap = [&](std::size_t index) { return distance(cases[index - 1].high, cases[index].low); };
  const std::size_t margin = cases.size() > 256 ? cases.size() / 8 : 1;
  std::size_t best = cases.size() / 2;
  for (std::size_t index = margin; index + margin <= cases.size(); ++index) {
    if (gap(index) / kMaxEntriesPerCase > gap(best)) best = index;
  }
  return best;
}

void SwitchWriter::emit(Cases cases, Label next) {
  if (cases.size() <= kMaxComparisons) return emit_comparisons(cases, next);
  if (emit_bit_tests(cases, next) || emit_table(cases)) return;
  const std::size_t split = split_point(cases);
  const Label upper = emitter_.buffer.new_label();
  jump_if_compares(ir::Cond::SGe, cases[split].low, upper);
  emit(cases.first(split), {});
  emitter_.buffer.bind(upper);
  emit(cases.subspan(split), next);
}

}  // namespace quern::codegen
