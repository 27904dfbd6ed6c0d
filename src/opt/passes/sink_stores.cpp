// Moves a store out of a counted inner loop if each iteration overwrites it and nothing in the loop reads it, as is the
// case with an accumulator in memory once its loads have been forwarded.
#include "opt/analysis/alias.h"
#include "opt/analysis/cost.h"
#include "opt/analysis/induction.h"
#include "opt/debug_values.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr u32 kMaxAccesses = 48;

// False if the loop may be left other than from its latch.
bool find_accesses(const Body& body, const LoopView& loop, Table<InstId>& accesses) {
  for (const BlockId block : loop.blocks) {
    if (block != loop.latch && loop.is_exiting(block)) return false;
    for (const InstId id : body.function.insts_of(block)) {
      if (may_leave(body, body[id]) || accesses.size() > kMaxAccesses) return false;
      if (has_trait(body[id].op, kReads | kWrites)) accesses.push_back(id);
    }
  }
  return true;
}

}  // namespace

void sink_stores(Body& body) {
  if (!body.cfg().has_cycle()) return;
  add_preheaders(body);
  const Dominators& dominators = body.dominators();
  std::optional<AliasAnalysis> aliases;
  struct Move {
    InstId store;
    BlockId latch;
    BlockId exit;
  };
  Table<Move> moves;
  for_each_loop(body, [&](const LoopView& loop, const Loop& shape) {
    const std::optional<Counter> counter = shape.is_innermost ? loop.counter() : std::nullopt;
    Table<InstId> accesses;
    if (!counter || !find_accesses(body, loop, accesses)) return;
    for (const InstId id : accesses) {
      const Inst& store = body[id];
      if (store.op != Op::Store || store.has(kVolatile) || !loop.is_invariant(store.args[0]) ||
          !dominators.dominates(store.block, loop.latch))
        continue;
      if (!aliases) aliases.emplace(body);
      const Place place = place_of(body, store);
      const auto interferes = [&](InstId other) {
        // Memory may be reused for another type, so only distinct objects or offsets let two writes change places.
        Place untyped = place;
        untyped.alias = 0;
        return other != id && (aliases->may_read(body[other], place) || aliases->may_write(body[other], untyped));
      };
      if (std::ranges::any_of(accesses, interferes)) continue;
      moves.push_back({id, loop.latch, counter->exit});
      if (place.object.is_slot()) hide_slot(body.function, place.object.slot());
    }
  });
  BlockId latch;
  BlockId landing;
  for (const Move& move : moves) {
    if (std::exchange(latch, move.latch) != move.latch) {
      landing = body.add_block(latch);
      body.jump(landing, move.exit);
      body.redirect(latch, move.exit, landing);
    }
    body.move(move.store, landing, body.function[landing].last);
  }
}

}  // namespace quern::opt
