// Chooses the calls to inline. Callees are already simplified, with their own callees inlined, so their size is what
// they really cost. A call is inlined if that is forced, if it is the only one, or if the caller grows little for what
// the call's place and arguments promise.
#include "opt/analysis/alias.h"
#include "opt/analysis/cost.h"
#include "opt/inliner.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

// How much larger than the call its replacement may be, outside and inside loops.
struct Allowance {
  i32 plain;
  i32 hinted;  // the callee is declared inline
};

Allowance allowance_for(Level level, bool in_loop) {
  switch (level) {
  case Level::O1: return {2, 20};
  case Level::O2: return in_loop ? Allowance{30, 120} : Allowance{10, 50};
  case Level::O3: return in_loop ? Allowance{80, 200} : Allowance{30, 100};
  default: return {0, 0};
  }
}

// Past this size, a caller takes only what does not make it grow.
constexpr u32 kLargeFunction = 6000;
// Even always_inline stops here, or a few lines of source could ask for a function of any size.
constexpr u32 kHugeFunction = 2'000'000;
constexpr u32 kHugeCallee = 100'000;
constexpr u32 kMaxOnlyCallSize = 1200;
// The innermost of a chain of such calls is optimized again at each level.
constexpr u32 kMaxOnlyCallDepth = 16;
// A function this small, with other callers, may well be inlined itself. Its rare cases should stay calls.
constexpr u32 kWrapperSize = 30;
constexpr u32 kManyCallers = 3;
// A small function that calls only itself spends its time in those calls. It takes copies of itself up to this size.
constexpr u32 kSmallRecursion = 40;
constexpr u32 kMaxUnfoldedSize = 160;
constexpr i32 kMaxColdGrowth = 8;
constexpr u64 kSmallFrame = 320;
constexpr u64 kMaxFrameGrowth = 4;

class Chooser {
 public:
  explicit Chooser(Body& body) : body_(body), function_(body.function) {}

  Table<InstId> choose() {
    Table<InstId> calls;
    for (const BlockId block : body_.cfg().order()) {
      for (const InstId id : function_.insts_of(block)) {
        if (is_possible(body_[id])) calls.push_back(id);
      }
    }
    if (calls.empty()) return calls;
    size_ = own_size_ = size_of_function(function_);
    cold_ = find_cold_blocks(body_);
    for (const Slot& slot : function_.slots) frame_size_ += slot.size;
    u32 kept = 0;
    for (const InstId id : calls) {
      if (!is_wanted(body_[id])) continue;
      size_ += callee_of(body_[id]).size;
      calls[kept++] = id;
    }
    calls.truncate(kept);
    return calls;
  }

  const Inlinable& callee_of(const Inst& call) const { return body_.facts[call.args[0].global()].inlinable; }

 private:
  bool is_possible(const Inst& call) const {
    if (!is_call(call.op) || !call.args[0].is_global()) return false;
    const Inlinable& callee = callee_of(call);
    return callee.function && call_matches(body_.module, call, *callee.function) &&
           !(callee.has_filter && call.op == Op::Invoke) && (!callee.has_labels || body_.table_owner);
  }

  bool is_wanted(const Inst& call) {
    const GlobalId target = call.args[0].global();
    const Global& global = body_.module[target];
    const Inlinable& callee = callee_of(call);
    if (global.has(kAttrAlwaysInline))
      return target != function_.global && callee.size < kHugeCallee && size_ + callee.size < kHugeFunction;
    if (body_.level < Level::O1 || !body_.options.inline_functions || callee.needs_force) return false;
    if (callee.function->target_features & ~function_.target_features) return false;
    if (body_.module[function_.global].has(kAttrFlatten) && target != function_.global)
      return size_ < kHugeFunction / 20;
    if (callee.frame_size > std::max(kSmallFrame, frame_size_ * kMaxFrameGrowth)) return false;

    const i32 growth = static_cast<i32>(callee.size) - static_cast<i32>(size_of_inst(function_, call));
    if (growth <= 0) return true;
    if (size_ + callee.size > std::max(kLargeFunction, own_size_ + own_size_ / 4) || global.has(kAttrCold))
      return false;
    if (is_only_call(call)) {
      body_.only_call_depth = std::max(body_.only_call_depth, callee.only_call_depth + 1);
      return true;
    }
    // A slot that only a cleanup's call lets escape would stay in memory on the hot path too.
    if (cold_[call.block.index])
      return growth <= kMaxColdGrowth && growth <= saving_at(call) && !body_.optimizes_size();
    if (body_.optimizes_size()) return false;
    if (target == function_.global && unfolds_recursion(body_)) return size_ + callee.size <= kMaxUnfoldedSize;
    const Allowance allowance = allowance_for(body_.level, body_.loops().depth(call.block) > 0);
    const i32 cost = growth - saving_at(call);
    return cost <= allowance.plain || (cost <= allowance.hinted && global.has(kAttrInline) && !is_slow_path(call));
  }

  // Like the flush in "if the buffer is full, flush it; store a byte". With it, every copy of the wrapper would be
  // large.
  bool is_slow_path(const Inst& call) {
    if (!callee_of(call).calls_others) return false;
    // It has come with the wrapper.
    if (body_.inlining_rounds > 0) return saving_at(call) == 0;
    if (own_size_ > kWrapperSize || body_.facts[function_.global].reference_count < kManyCallers ||
        body_.loops().depth(call.block) > 0)
      return false;
    return std::ranges::any_of(body_.cfg().order(), [&](BlockId block) {
      return function_.terminator(block).op == Op::Return && !body_.dominators().dominates(call.block, block);
    });
  }

  bool is_only_call(const Inst& call) const {
    // Later rounds see calls that have been copied since the references were counted.
    if (body_.inlining_rounds > 0 || body_.facts[call.args[0].global()].only_caller != function_.global) return false;
    const Inlinable& callee = callee_of(call);
    const GlobalFacts& own = body_.facts[function_.global];
    const bool is_wrapper =
        !own.only_caller && own.reference_count > 0 &&
        (own_size_ <= kWrapperSize || body_.module[function_.global].has(kAttrInline | kAttrAlwaysInline));
    return callee.size <= kMaxOnlyCallSize && callee.only_call_depth < kMaxOnlyCallDepth && !is_wrapper;
  }

  i32 saving_at(const Inst& call) {
    const Inlinable& callee = callee_of(call);
    i32 saving = 0;
    for (u32 index = 0; index < std::min<u32>(call.list_size(), callee.constant_saving.size()); ++index) {
      const Value argument = function_.list(call)[index];
      if (argument.is_constant() ||
          (argument.is_global() && body_.module[argument.global()].kind == GlobalKind::Function)) {
        saving += callee.constant_saving[index];
      } else if (place_at(body_, argument, 0, 0).base.is_slot()) {
        saving += callee.slot_saving[index];
      }
    }
    return saving;
  }

  Body& body_;
  Function& function_;
  Table<bool> cold_;
  u32 own_size_ = 0;
  u32 size_ = 0;  // with what has been chosen
  u64 frame_size_ = 0;
};

// At -O0 no later pass orders or joins blocks, so each inlined body is put where its call was.
class Splicer {
 public:
  explicit Splicer(Body& body) : body_(body), function_(body.function) {
    following_.resize(function_.blocks.size());
    for (u32 index = 1; index < function_.layout.size(); ++index)
      following_[function_.layout[index - 1].index] = function_.layout[index];
  }

  // After the call in this block has been inlined. Of the new blocks, any that is the call's continuation is the first.
  void add(BlockId block, bool has_continuation) {
    const u32 first = following_.size();
    following_.resize(function_.blocks.size());
    is_seam_.resize(function_.blocks.size());
    is_seam_[first] = is_seam_[first + has_continuation] = true;
    const auto append = [&](u32 index) {
      following_[index] = std::exchange(following_[block.index], BlockId(index));
      block = BlockId(index);
    };
    for (u32 index = first + has_continuation; index < following_.size(); ++index) append(index);
    if (has_continuation) append(first);
  }

  // Blocks that were added since stay at the end.
  void finish() {
    u32 count = 0;
    for (BlockId block = function_.entry(); block; block = following_[block.index]) function_.layout[count++] = block;
    is_seam_.resize(function_.blocks.size());
    if (function_.locations.empty() || !body_.options.keeps_located_jumps) join_blocks(body_, is_seam_);
  }

 private:
  Body& body_;
  Function& function_;
  Table<BlockId> following_;
  Table<bool> is_seam_;  // the start of a body, or what comes after it
};

}  // namespace

bool unfolds_recursion(const Body& body) {
  const Inlinable& own = body.facts[body.function.global].inlinable;
  return body.level >= Level::O2 && own.calls_itself && !own.calls_others && own.size <= kSmallRecursion &&
         own.frame_size == 0;
}

void inline_calls(Body& body) {
  Chooser chooser(body);
  Table<InstId> calls = chooser.choose();
  ++body.inlining_rounds;
  Inliner inliner(body);
  std::optional<Splicer> splicer;
  if (body.level == Level::None && body.options.level == Level::None && !calls.empty()) splicer.emplace(body);
  while (!calls.empty()) {
    const InstId id = calls.pop_back();
    const Inst call = body[id];
    inliner.inline_call(id, *chooser.callee_of(call).function);
    if (splicer) splicer->add(call.block, call.op == Op::Call);
  }
  inliner.finish();
  if (splicer) splicer->finish();
}

}  // namespace quern::opt
