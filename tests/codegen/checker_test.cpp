// The checker of register allocations accepts a right one, and finds each kind of fault in a wrong one.
#include "codegen/optimizing/checker.h"

#include <gtest/gtest.h>

#include "codegen/x86_64/emitter.h"
#include "codegen/x86_64/optimizing/selection.h"
#include "ir/module_store.h"
#include "ir/text.h"

namespace quern::codegen::optimizing {
namespace {

using x86_64::Reg;

constexpr std::string_view kFunction = R"(
function @f(i64) -> i64 {
entry:
  %kept = param i64 0
  jump loop
loop:
  %count = phi i64 [entry: 0] [loop: %next]
  call @g() as ()
  %next = add i64 %count, %kept
  branch %next to loop, done
done:
  return %next
})";

enum class Fault : u8 { None, NoSpill, NoReload, NarrowSpill, HomeOverwritten, NoPhiMove, LostInCall };

// `kept` lives in the frame, `count` in a callee-saved register, and `next` in rax.
bool is_accepted(Fault fault) {
  ir::Module module(ir::RelocationModel::Static, Arch::X86_64);
  ir::ModuleStore store(module);
  EXPECT_FALSE(ir::parse_module(kFunction, module, store));
  ir::Function& function = *store.definitions()[0].function;
  const Options options;
  x86_64::Emitter emitter(module, options, {});
  emitter.function = &function;
  ir::Cfg cfg;
  ir::Dominators dominators;
  ir::Loops loops;
  x86_64::optimizing::Selection selection;
  Liveness liveness;
  cfg.compute(function);
  dominators.compute(cfg);
  loops.compute(function, cfg, dominators);
  selection.run(emitter, cfg);
  liveness.run(emitter, cfg, loops, selection);

  const BlockId entry = function.layout[0], loop = function.layout[1], done = function.layout[2];
  const InstId kept = function[entry].first, count = function[loop].first;
  const InstId next = function[function[count].next].next;
  const Location home = Location::in_frame(-8);
  const Location counter = Location::of(Register(fault == Fault::LostInCall ? Reg::Rsi : Reg::Rbx));
  const Location argument = Location::of(Register(Reg::Rdi)), result = Location::of(Register(Reg::Rax));

  Checker checker(emitter, selection, liveness);
  checker.begin();
  checker.start(Emitter::label_of(entry));
  checker.define(kept, argument);
  if (fault != Fault::NoSpill) checker.move(home, argument, fault == Fault::NarrowSpill ? Type::I32 : Type::I64);
  checker.move(counter, Location::of(Value::small(Type::I64, 0)), Type::I64);
  checker.edge(entry, loop);

  checker.start(Emitter::label_of(loop));
  checker.place_phi(count, counter);
  checker.call();
  if (fault != Fault::NoReload) checker.move(argument, home, Type::I64);
  checker.instruction(next);
  checker.use(count, counter, Type::I64);
  checker.use(kept, argument, Type::I64);
  checker.define(next, result);
  // This shows only on the second trip.
  if (fault == Fault::HomeOverwritten) checker.move(home, result, Type::I64);
  checker.edge(loop, done);
  if (fault != Fault::NoPhiMove) checker.move(counter, result, Type::I64);
  checker.edge(loop, loop);

  checker.start(Emitter::label_of(done));
  checker.use(next, result, Type::I64);
  try {
    checker.check();
    return true;
  } catch (const CompileError&) {
    return false;
  }
}

TEST(Checker, AcceptsARightAllocation) { EXPECT_TRUE(is_accepted(Fault::None)); }

TEST(Checker, FindsEachFault) {
  using enum Fault;
  for (const Fault fault : {NoSpill, NoReload, NarrowSpill, HomeOverwritten, NoPhiMove, LostInCall})
    EXPECT_FALSE(is_accepted(fault)) << static_cast<int>(fault);
}

}  // namespace
}  // namespace quern::codegen::optimizing
