#include "run/jit/first_tier.h"

#include <unistd.h>

#include "diag/run_diags.h"
#include "ir/cfg.h"
#include "run/jit/batch.h"
#include "run/jit/counters.h"
#include "run/jit/forced_inlining.h"
#include "run/machine.h"

namespace quern::run::jit {
namespace {

using namespace ir;

// A request costs the program as much time as compiling several hundred instructions does. So small callees, which are
// likely to be asked for next, are compiled with their caller.
constexpr u32 kMaxCompanionSize = 100;
constexpr u32 kMaxCompanionsSize = 1500;

// A second copy of such text would not share the first one's data.
bool may_define_data(const InlineAsm* statement) {
  constexpr std::string_view kDirectives[] = {"section", ".data", ".bss", "comm "};
  return std::ranges::any_of(
      kDirectives, [&](std::string_view word) { return statement->text.find(word) != std::string_view::npos; });
}

bool is_sure_to_run(const Module& module, GlobalId id) {
  return module[id].name == "main" || std::ranges::count(module.initializers, id, &Initializer::function) != 0;
}

}  // namespace

bool FirstTier::runs_once(const ModuleIndex& index, const Function& function) const {
  if (!is_sure_to_run(index.module, function.global) || index[function.global].call_count != 0) return false;
  return std::ranges::none_of(find_forced_parts(index, function), [](const Function* part) {
    Cfg cfg;
    cfg.compute(*part);
    return cfg.has_cycle();
  });
}

// Assembly may use and define any symbol, so the linker has to see it.
bool FirstTier::make_early_body(u32 function, Function& body) {
  const ModuleIndex& index = session_.module_of(function);
  const Function& source = session_.body_of(function);
  if (session_.functions.size() <= function) session_.functions.resize(function + 1);
  FunctionState& state = session_.functions[function];
  state.keeps_first_code = session_.optimizer.level == opt::Level::None || index.module[source.global].has(kAttrNaked);
  if (index.has_assembly) {
    for (const Function* part : find_forced_parts(index, source)) {
      state.has_assembly |= !part->asms.empty();
      state.keeps_first_code |= std::ranges::any_of(part->asms, may_define_data);
    }
  }
  if (index.module[source.global].has(kAttrAlwaysInline)) return false;
  if (!state.has_assembly && !is_sure_to_run(index.module, source.global)) return false;
  body = make_body(function);
  session_.log("compiled", function);
  return true;
}

Function FirstTier::make_body(u32 function) {
  const ModuleIndex& index = session_.module_of(function);
  Function body = with_forced_inlining(index, session_.body_of(function));
  std::unique_ptr<LoopForm> loops = make_loop_form(body);
  const Lock lock(session_.mutex);
  FunctionState& state = session_.functions[function];
  if (state.keeps_first_code) return body;
  state.first_loop_site = session_.layout.function_count + session_.loop_owners.size();
  if (loops && state.first_loop_site + loops->heads.size() <= kMaxSites) {
    session_.loop_owners.resize(session_.loop_owners.size() + loops->heads.size(), function);
    state.loops = std::move(loops);
    body = state.loops->function;
  }
  const std::span<const BlockId> heads = state.loops ? state.loops->heads : std::span<const BlockId>();
  add_counters(index.module, body, session_.channel, function, heads, state.first_loop_site);
  return body;
}

bool FirstTier::is_compiled(u32 function) const {
  return __atomic_load_n(&session_.slots[function], __ATOMIC_ACQUIRE) != reinterpret_cast<void*>(&quern_first_call);
}

SmallVector<u32> FirstTier::choose_batch(u32 function) const {
  const ModuleIndex& index = session_.module_of(function);
  SmallVector<u32> functions{function};
  u32 total = 0;
  for (u32 next = 0; next < functions.size(); ++next) {
    for_each_inst(session_.body_of(functions[next]), [&](const Inst& inst) {
      if (!is_call(inst.op) || !inst.args[0].is_global() || index.forced_callee(inst)) return;
      const std::optional<u32> callee = session_.function_of(index, inst.args[0].global());
      if (!callee || &session_.module_of(*callee) != &index || is_compiled(*callee)) return;
      const u32 size = session_.body_of(*callee).insts.size();
      if (size > kMaxCompanionSize || total + size > kMaxCompanionsSize || std::ranges::count(functions, *callee))
        return;
      total += size;
      functions.push_back(*callee);
    });
  }
  return functions;
}

void FirstTier::compile(std::span<const u32> functions) {
  Batch batch(session_, session_.module_of(functions[0]), threads_);
  SmallVector<GlobalId> bodies;
  for (const u32 function : functions) bodies.push_back(batch.add_separate_body(make_body(function)));
  batch.load();
  for (u32 number = 0; number < functions.size(); ++number) {
    session_.log("compiled", functions[number]);
    // The optimizer may have been quicker.
    void* expected = reinterpret_cast<void*>(&quern_first_call);
    __atomic_compare_exchange_n(&session_.slots[functions[number]], &expected, batch.code_of(bodies[number]), false,
                                __ATOMIC_RELEASE, __ATOMIC_RELAXED);
  }
  session_.channel.progress.raise();
}

void FirstTier::serve() {
  for (;;) {
    for (const u32 function : session_.channel.first_calls.await(session_.channel.has_spare_processor)) {
      session_.channel.first_calls.remove(function);
      if (is_compiled(function)) {
        session_.channel.progress.raise();
        continue;
      }
      try {
        compile(choose_batch(function));
      } catch (const Refusal& refusal) {
        Diagnostics diagnostics(session_.diagnostics);
        diagnostics.report(Diag::CannotCompileOnCall, session_.name_of(function), refusal.reason);
        diagnostics.flush();
        _exit(1);
      }
    }
  }
}

}  // namespace quern::run::jit
