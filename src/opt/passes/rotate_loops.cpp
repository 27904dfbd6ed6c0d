// Loop rotation: a copy of the header's test guards the loop, and the header becomes its latch. Each iteration then
// takes one branch, and the body is known to run, so its invariant loads can be hoisted.
#include "opt/analysis/cost.h"
#include "opt/analysis/induction.h"
#include "opt/cloner.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr u32 kMaxHeaderSize = 14;
constexpr u32 kMaxHeaderSizeWhenSmall = 2;

}  // namespace

void rotate_loops(Body& body) {
  Table<std::array<BlockId, 2>> entries;
  for_each_loop(body, [&](const LoopView& loop, const Loop&) {
    const u32 limit = body.optimizes_size() ? kMaxHeaderSizeWhenSmall : kMaxHeaderSize;
    if (body.function.terminator(loop.header).op != Op::Branch || !loop.is_exiting(loop.header)) return;
    if ((loop.latch && loop.is_exiting(loop.latch)) || size_of_block(body.function, loop.header) > limit) return;
    if (can_duplicate(body, loop.header)) entries.push_back({loop.preheader, loop.header});
  });
  Cloner cloner(body);
  for (const auto [preheader, header] : entries) body.redirect(preheader, header, cloner.clone(header));
  cloner.finish();
}

}  // namespace quern::opt
