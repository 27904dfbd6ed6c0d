// Merges a chain of branches that compare one value with constants: into a single test if they pick out one range, as
// `c >= '0' && c <= '9'` does, or into a Switch if there are enough of them for a bit test or a table.
#include "opt/analysis/ranges.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr u32 kMaxChain = 48;
constexpr u32 kMinTestsForBits = 3;
constexpr u32 kMinTestsForTable = 5;

struct Test {
  Value subject;
  Interval taken;
  u32 inst_count;  // with the branch
};

std::optional<Test> test_of(const Body& body, const Table<u32>& uses, BlockId block) {
  const Inst& branch = body.function.terminator(block);
  if (branch.op != Op::Branch || branch.has(kLikely | kUnlikely)) return std::nullopt;
  const Inst compare = body.definition(branch.args[0]);
  if (compare.op != Op::ICmp) return Test{branch.args[0], *satisfying(Cond::Ne, body.type_of(branch.args[0]), 0), 1};
  const std::optional<i64> constant = body.word_constant(compare.args[1]);
  const Type type = body.type_of(compare.args[0]);
  const std::optional<Interval> taken = constant ? satisfying(compare.cond(), type, *constant) : std::nullopt;
  if (!taken) return std::nullopt;
  const auto is_own = [&](Value value) { return body[value.inst()].block == block && uses[value.index()] == 1; };
  Test test{compare.args[0], *taken, 1u + is_own(branch.args[0])};
  const Inst sum = body.definition(test.subject);
  if (sum.op == Op::Add && sum.args[1].is_constant() && uses[test.subject.index()] == 1) {
    test.inst_count += test.inst_count == 2 && is_own(test.subject);
    test.subject = sum.args[0];
    test.taken.first = (taken->first - *body.word_constant(sum.args[1])) & all_bits(type);
  }
  return test;
}

class Chain {
 public:
  Chain(Body& body, const Table<u32>& uses, BlockId head, const Test& test)
      : body_(body),
        function_(body.function),
        uses_(uses),
        head_(head),
        subject_(test.subject),
        type_(body.type_of(subject_)) {
    ranges_.push_back({signed_min(type_), signed_max(type_), {}, head});
    absorb(head, test);
  }

  // Marks the blocks that it merges.
  void merge(const Cfg& cfg, Table<bool>& merged) {
    Table<Range> best;
    Table<BlockId> blocks;
    u32 best_length = 0;
    while (blocks.size() < kMaxChain) {
      const BlockId next = extend(cfg);
      if (!next) break;
      blocks.push_back(next);
      if (!is_profitable(blocks.size() + 1)) continue;
      best = ranges_;
      best_length = blocks.size();
    }
    if (best_length == 0) return;
    for (u32 index = 0; index < best_length; ++index) merged[blocks[index].index] = true;
    ranges_ = best;
    emit();
  }

 private:
  // These values go to `target`, along the edge from `from`. The ranges are sorted and cover the type.
  struct Range {
    i64 low;
    i64 high;
    BlockId from;
    BlockId target;
  };

  BlockId extend(const Cfg& cfg) {
    for (const Range& range : ranges_) {
      const BlockId block = range.target;
      if (!cfg.is_reachable(block) || !cfg.only_predecessor(block) || block == head_) continue;
      const std::optional<Test> test = test_of(body_, uses_, block);
      if (!test || test->subject != subject_) continue;
      InstId first = function_[block].last;
      for (u32 count = 1; count < test->inst_count; ++count) first = body_[first].previous;
      if (first != function_[block].first) continue;
      absorb(block, *test);
      return block;
    }
    return {};
  }

  void absorb(BlockId block, const Test& test) {
    const std::span<const BlockId> targets = function_.successors(block);
    const i64 first = ir::sign_extend(type_, static_cast<i64>(test.taken.first));
    const i64 after = ir::sign_extend(type_, static_cast<i64>(test.taken.first + test.taken.span + 1));
    Table<Range> result;
    const auto add = [&](Range range) {
      if (!result.empty() && are_same_edge(result.back(), range)) {
        result.back().high = range.high;
      } else {
        result.push_back(range);
      }
    };
    const auto add_decided = [&](i64 low, i64 high) {
      const bool is_taken = ((static_cast<u64>(low) - test.taken.first) & all_bits(type_)) <= test.taken.span;
      add({low, high, block, targets[!is_taken]});
    };
    for (Range range : ranges_) {
      if (range.target != block) {
        add(range);
        continue;
      }
      for (const i64 cut : {std::min(first, after), std::max(first, after)}) {
        if (cut > range.low && cut <= range.high) add_decided(std::exchange(range.low, cut), cut - 1);
      }
      add_decided(range.low, range.high);
    }
    ranges_ = result;
  }

  bool are_same_edge(const Range& a, const Range& b) const {
    if (a.target != b.target) return false;
    const u32 a_index = body_.predecessor_index(a.target, a.from);
    const u32 b_index = body_.predecessor_index(b.target, b.from);
    for (const InstId phi : body_.phis_of(a.target)) {
      if (function_.list(body_[phi])[a_index] != function_.list(body_[phi])[b_index]) return false;
    }
    return true;
  }

  bool is_profitable(u32 test_count) const {
    if (ranges_.size() <= 2) return true;
    if (!are_same_edge(ranges_.front(), ranges_.back())) return false;
    if (ranges_.size() == 3) return true;
    const u64 span = static_cast<u64>(ranges_.back().low) - static_cast<u64>(ranges_[1].low);
    const bool has_two_targets = std::ranges::all_of(ranges_, [&](const Range& range) {
      return are_same_edge(range, ranges_[0]) || are_same_edge(range, ranges_[1]);
    });
    if (has_two_targets && span <= 64) return test_count >= kMinTestsForBits;
    return test_count >= kMinTestsForTable && span <= 8 * test_count;
  }

  void emit() {
    // Each distinct edge gets an empty block, which stands in for its source in the target's phis.
    Table<Range> edges;
    Table<SwitchCase> cases;
    for (const Range& range : ranges_) {
      const u32 edge =
          std::ranges::find_if(edges, [&](const Range& other) { return are_same_edge(other, range); }) - edges.begin();
      if (edge == edges.size()) edges.push_back(range);
      if (edge != 0) cases.push_back({range.low, range.high, edge});
    }
    Table<BlockId> successors;
    for (const Range& edge : edges) body_.jump(successors.push_back(body_.add_block(edge.from)), edge.target);
    Inst terminator{.op = Op::Switch, .args = {subject_}};
    terminator.set_list_range(function_.case_pool.size(), cases.size());
    function_.case_pool.append(cases);
    body_.terminate(head_, terminator, successors);
  }

  Body& body_;
  Function& function_;
  const Table<u32>& uses_;
  const BlockId head_;
  const Value subject_;
  const Type type_;
  Table<Range> ranges_;
};

}  // namespace

void merge_tests(Body& body) {
  if (body.function.layout.size() < 3) return;
  const Cfg& cfg = body.cfg();
  const Table<u32> uses = body.count_uses();
  Table<bool> merged;
  merged.resize(body.function.blocks.size());
  for (const BlockId block : cfg.order()) {
    if (merged[block.index]) continue;
    if (const std::optional<Test> test = test_of(body, uses, block)) Chain(body, uses, block, *test).merge(cfg, merged);
  }
}

}  // namespace quern::opt
