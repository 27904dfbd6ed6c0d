// Replaces a switch whose cases only choose constants, for phis or to return, with a look-up: in a linear function of
// the subject if there is one, in the bits of a word if they fit, and otherwise in a table.
#include "opt/analysis/ranges.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr u32 kMinCases = 4;
constexpr u32 kMaxEntriesPerCase = 6;
constexpr u64 kMaxEntries = 1 << 20;
constexpr u32 kMaxColumns = 4;

// Where an edge of the switch ends up, and the constants that it brings.
struct Outcome {
  BlockId join;  // none for a return
  BlockId from;
  u32 size = 0;
  std::array<Value, kMaxColumns> values = {};
};

class Tabulator {
 public:
  Tabulator(Body& body, BlockId block)
      : body_(body), function_(body.function), block_(block), switch_(function_[block].last) {}

  void run() {
    if (!find_rows()) return;
    const Value subject = body_[switch_].args[0];
    const Type type = body_.type_of(subject);
    const Value offset = body_.insert(switch_, Op::Sub, type, subject, body_.integer(type, low_));
    const Value is_inside = body_.insert_compare(switch_, Cond::ULe, offset, body_.integer(type, rows_.size() - 1));
    const BlockId look_up = body_.add_block(model_.from);
    end_ = body_.insert({.op = Op::Unreachable, .location = body_[switch_].location}, look_up);
    index_ = type == Type::I64 ? offset : body_.insert(end_, Op::ZExt, Type::I64, offset);
    SmallVector<Value> values;
    for (u32 column = 0; column < model_.size; ++column) values.push_back(look_up_column(column));
    if (model_.join) {
      u32 column = 0;
      for (const InstId phi : body_.phis_of(model_.join))
        function_.add_phi_input(body_[phi], look_up, values[column++]);
      body_.jump(look_up, model_.join);
    } else {
      Inst exit{.op = Op::Return};
      function_.set_list(exit, values);
      body_.terminate(look_up, exit);
    }
    body_.branch(block_, is_inside, look_up, function_.successors(block_)[0]);
  }

 private:
  std::optional<Outcome> outcome_of(BlockId target) const {
    Outcome outcome{target, block_};
    const Inst& first = body_[function_[target].first];
    if (first.op == Op::Jump) outcome = {function_.successors(target)[0], target};
    const auto add = [&](Value value) {
      const Type type = body_.type_of(value);
      if (!value.is_constant() || size_of(type) > 8 || outcome.size == kMaxColumns) return false;
      outcome.values[outcome.size++] = value;
      return true;
    };
    if (first.op == Op::Return) {
      outcome.join = {};
      if (!std::ranges::all_of(function_.list(first), add)) return std::nullopt;
    } else {
      for (const InstId phi : body_.phis_of(outcome.join)) {
        if (!add(function_.list(body_[phi])[body_.predecessor_index(outcome.join, outcome.from)])) return std::nullopt;
      }
    }
    return outcome.size ? std::optional(outcome) : std::nullopt;
  }

  bool find_rows() {
    const std::span<const SwitchCase> cases = function_.switch_cases(body_[switch_]);
    const std::span<const BlockId> successors = function_.successors(block_);
    if (cases.size() < kMinCases) return false;
    low_ = cases.front().low;
    const u64 span = static_cast<u64>(cases.back().high) - static_cast<u64>(low_);
    if (span >= std::min<u64>(std::max<u64>(cases.size() * kMaxEntriesPerCase, 64), kMaxEntries)) return false;
    const auto add_rows = [&](u32 successor, u64 until) {
      if (rows_.size() == until) return true;
      const std::optional<Outcome> outcome = outcome_of(successors[successor]);
      if (outcome && rows_.empty()) model_ = *outcome;
      if (!outcome || outcome->join != model_.join) return false;
      rows_.resize(until, outcome->values);
      return true;
    };
    return std::ranges::all_of(cases, [&](const SwitchCase& each) {
      return add_rows(0, each.low - low_) && add_rows(each.successor, each.high - low_ + 1);
    });
  }

  Value emit(Op op, Value a, i64 b) { return body_.insert(end_, op, Type::I64, a, body_.integer(Type::I64, b)); }

  Value look_up_column(u32 column) {
    const Type type = body_.type_of(model_.values[column]);
    const auto entry = [&](u32 row) {
      return ir::zero_extend(integer_type(size_of(type)),
                             static_cast<i64>(function_.constant_bits(rows_[row][column])));
    };
    const auto narrowed = [&](Value wide) {
      return type == Type::I64 ? wide : body_.insert(end_, Op::Trunc, type, wide);
    };
    const u64 slope = entry(1) - entry(0);
    u64 all_entries = 0;
    bool is_linear = is_word(type);
    for (u32 row = 0; row < rows_.size(); ++row) {
      all_entries |= entry(row);
      is_linear = is_linear && entry(row) == ((entry(0) + slope * row) & all_bits(type));
    }
    if (is_linear)
      return narrowed(emit(Op::Add, emit(Op::Mul, index_, static_cast<i64>(slope)), static_cast<i64>(entry(0))));

    const u32 width = std::bit_ceil<u32>(std::bit_width(all_entries));
    if (is_word(type) && u64{width} * rows_.size() <= 64) {
      u64 bits = 0;
      for (u32 row = 0; row < rows_.size(); ++row) bits |= entry(row) << (row * width);
      const Value shifted = body_.insert(end_, Op::LShr, Type::I64, body_.integer(Type::I64, static_cast<i64>(bits)),
                                         emit(Op::Mul, index_, width));
      return narrowed(emit(Op::And, shifted, (i64{1} << width) - 1));
    }

    const Type stored = is_word(type) ? integer_type(std::max(width / 8, 1u)) : type;
    FlatVector<u8> bytes;
    for (u32 row = 0; row < rows_.size(); ++row) {
      for (u32 byte = 0; byte < size_of(stored); ++byte) bytes.push_back(static_cast<u8>(entry(row) >> (byte * 8)));
    }
    const GlobalId table = body_.table_owner->add_table(bytes, size_of(stored));
    const Value scaled = emit(Op::Mul, index_, size_of(stored));
    const Value address =
        body_.insert(end_, {.op = Op::Add, .type = kPointer, .flags = kInBounds, .args = {table, scaled}});
    const Value loaded = body_.insert(end_, make_load(stored, address, 0, std::countr_zero(size_of(stored))));
    return stored == type ? loaded : body_.insert(end_, Op::ZExt, type, loaded);
  }

  Body& body_;
  Function& function_;
  const BlockId block_;
  const InstId switch_;
  i64 low_ = 0;
  Outcome model_;                               // that of the first case
  Table<std::array<Value, kMaxColumns>> rows_;  // by the subject, less low_
  InstId end_;
  Value index_;
};

}  // namespace

void tabulate(Body& body) {
  for (const BlockId block : body.cfg().order()) {
    if (body.function.terminator(block).op == Op::Switch) Tabulator(body, block).run();
  }
}

}  // namespace quern::opt
