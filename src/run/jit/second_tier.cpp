// A hot function is optimized together with the callees that it may want to inline, and with those that have run too.
// A hot loop gets a continuation if no later call is going to run it.
#include "run/jit/second_tier.h"

#include <tsl/robin_set.h>

#include "base/format.h"
#include "run/jit/batch.h"

namespace quern::run::jit {
namespace {

using namespace ir;

// In instructions before optimization, which are about three times as many as after.
constexpr u32 kSmallFunction = 120;
constexpr u32 kSmallInlineFunction = 600;
// So little costs a few milliseconds, and is not worth choosing from.
constexpr u64 kSmallModule = 10'000;

// Only a call that still goes on is worth a continuation.
void restart_loop_counts(Session& session, u32 function) {
  const Lock lock(session.mutex);
  const FunctionState& state = session.functions[function];
  for (u32 number = 0; state.loops && number < state.loops->heads.size(); ++number) {
    const u32 site = state.first_loop_site + number;
    if (!session.channel.sites[site].loop_entry) session.channel.sites[site].count = 0;
    session.channel.hot_sites.remove(site);
  }
}

// The choice of bodies for one batch, and its results.
class Selection {
 public:
  Selection(Session& session, const ModuleIndex& index, Batch& batch)
      : session_(session), index_(index), batch_(batch) {}

  void add_hot_function(u32 function) {
    const Function& body = session_.body_of(function);
    roots_.push_back(function);
    // Callers may not rely on a weak body, though it is the one that the linker chose.
    if (index_.module[body.global].linkage != Linkage::Weak) return include(body, Linkage::External, function);
    installed_.push_back({function, batch_.add_separate_body(body)});
    unread_.push_back(&body);
  }

  // Returns where its code will be known.
  GlobalId add_continuation(u32 function, Continuation continuation) {
    roots_.push_back(function);
    consider_callees(continuation.function);
    return batch_.add_continuation(std::move(continuation));
  }

  // Returns false if the batch was refused, and then makes sure that the same one is not tried again.
  bool load() {
    while (!unread_.empty()) consider_callees(*unread_.pop_back());
    try {
      batch_.load();
    } catch (const Refusal& refusal) {
      session_.log(format("could not optimize ({})", refusal.reason), roots_[0]);
      give_up();
      return false;
    }
    for (const auto [function, global] : installed_) {
      session_.log("optimized", function);
      session_.functions[function].optimized_code = reinterpret_cast<u64>(batch_.code_of(global));
      __atomic_store_n(&session_.slots[function], batch_.code_of(global), __ATOMIC_RELEASE);
      restart_loop_counts(session_, function);
    }
    return true;
  }

 private:
  struct Installed {
    u32 function;
    GlobalId global;
  };

  void include(const Function& body, Linkage linkage, std::optional<u32> function) {
    seen_.insert(body.global.index);
    const GlobalId global = batch_.add_body(body, linkage);
    unread_.push_back(&body);
    if (function) members_.push_back(*function);
    if (linkage == Linkage::External) installed_.push_back({*function, global});
  }

  void consider_callees(const Function& caller) {
    for_each_inst(caller, [&](const Inst& inst) {
      caller.for_each_operand(inst, [&](Value operand) {
        if (!operand.is_global() || index_.module[operand.global()].kind != GlobalKind::Function) return;
        const GlobalId id = batch_.canonical(operand.global());
        if (index_[id].body && seen_.insert(id.index).second) consider(*index_[id].body);
      });
    });
  }

  // An internal body is a copy for this batch alone, which the optimizer may inline or adapt to its callers.
  void consider(const Function& body) {
    const Global& global = index_.module[body.global];
    const std::optional<u32> function = session_.function_of(index_, body.global);
    const bool is_forced = global.has(kAttrAlwaysInline);
    if (global.linkage == Linkage::InlineOnly) {
      if (is_forced || body.asms.empty()) include(body, Linkage::InlineOnly, {});
      return;
    }
    if (is_forced) return include(body, Linkage::Internal, function);
    const bool is_chosen = global.linkage == Linkage::LinkOnce || function == index_[body.global].function;
    if (!is_chosen || global.linkage == Linkage::Weak) return;
    if (function ? session_.functions[*function].keeps_first_code : !body.asms.empty()) return;

    const bool is_small = body.insts.size() <= (global.has(kAttrInline) ? kSmallInlineFunction : kSmallFunction);
    const bool may_inline = !global.has(kAttrNoInline | kAttrNoIpa | kAttrCold);
    if (is_small && may_inline) return include(body, Linkage::Internal, function);
    if (!function) return;
    const bool is_optimized = session_.functions[*function].optimized_code != 0;
    if (!is_optimized && session_.channel.sites[*function].count == 0 && index_.instruction_count > kSmallModule)
      return;
    if (may_inline && global.is_local() && index_[body.global].call_count == 1) {
      include(body, Linkage::Internal, function);
    } else if (!is_optimized) {
      include(body, Linkage::External, function);
    }
  }

  // Assembly that names something outside the batch is the likely reason.
  void give_up() {
    const Lock lock(session_.mutex);
    members_.append(roots_);
    bool has_suspect = false;
    for (const u32 function : members_) {
      FunctionState& state = session_.functions[function];
      if (state.has_assembly && !state.keeps_first_code) has_suspect = state.keeps_first_code = true;
    }
    for (const u32 function : roots_) session_.functions[function].keeps_first_code |= !has_suspect;
  }

  Session& session_;
  const ModuleIndex& index_;
  Batch& batch_;
  tsl::robin_set<u32> seen_;
  SmallVector<const Function*> unread_;
  SmallVector<u32> roots_;
  SmallVector<u32> members_;
  SmallVector<Installed> installed_;
};

class SecondTier {
 public:
  SecondTier(Session& session, unsigned thread_count)
      : session_(session), channel_(session.channel), threads_(thread_count), uses_(session.layout.modules.size()) {}

  [[noreturn]] void serve() {
    for (;;) {
      const std::vector<u32> sites = channel_.hot_sites.await();
      optimize_functions(sites);
      for (const u32 site : sites) {
        if (!channel_.hot_sites.has(site)) continue;
        if (site >= session_.layout.function_count) continue_loop(site);
        const u32 function = owner_of(site);
        const bool is_loop_done = site == function || channel_.sites[site].loop_entry || hopeless_.contains(site);
        if (session_.functions[function].keeps_first_code || (is_loop_done && !is_improvable(function)))
          __atomic_store_n(&channel_.sites[site].is_settled, 1, __ATOMIC_RELAXED);
        channel_.hot_sites.remove(site);
      }
      channel_.progress.raise();
    }
  }

 private:
  u32 owner_of(u32 site) {
    const Lock lock(session_.mutex);
    return site < session_.layout.function_count ? site : session_.loop_owners[site - session_.layout.function_count];
  }

  bool is_improvable(u32 function) const {
    return session_.functions[function].optimized_code == 0 && !session_.functions[function].keeps_first_code;
  }

  const FlatVector<ObjectUse>* variable_uses(u32 function) {
    FlatVector<ObjectUse>& uses = uses_[session_.layout.functions[function].unit];
    if (uses.empty()) uses = find_variable_uses(session_.module_of(function), session_.placement.addresses);
    return &uses;
  }

  // One batch for each unit.
  void optimize_functions(std::span<const u32> sites) {
    std::vector<u32> functions;
    for (const u32 site : sites) {
      const u32 function = owner_of(site);
      const bool is_called_again = site == function || channel_.sites[function].count > 1;
      if (is_improvable(function) && (is_called_again || hopeless_.contains(site))) functions.push_back(function);
    }
    sort_unique(functions);
    for (auto next = functions.begin(); next != functions.end();) {
      const ModuleIndex& index = session_.module_of(*next);
      Batch batch(session_, index, threads_, variable_uses(*next));
      Selection selection(session_, index, batch);
      for (; next != functions.end() && &session_.module_of(*next) == &index; ++next) selection.add_hot_function(*next);
      selection.load();
    }
  }

  void continue_loop(u32 site) {
    const u32 function = owner_of(site);
    const FunctionState& state = session_.functions[function];
    if (state.keeps_first_code || channel_.sites[site].loop_entry || hopeless_.contains(site)) return;
    const ModuleIndex& index = session_.module_of(function);
    std::optional<Continuation> continuation =
        make_continuation(index.module, *state.loops, state.loops->heads[site - state.first_loop_site]);
    if (!continuation) {
      hopeless_.insert(site);
      return;
    }
    Batch batch(session_, index, threads_, variable_uses(function));
    Selection selection(session_, index, batch);
    const GlobalId code = selection.add_continuation(function, std::move(*continuation));
    if (!selection.load()) return;
    session_.log("optimized a loop of", function);
    __atomic_store_n(&channel_.sites[site].loop_entry, batch.code_of(code), __ATOMIC_RELEASE);
    __atomic_store_n(&channel_.sites[site].count, channel_.threshold, __ATOMIC_RELAXED);
    restart_loop_counts(session_, function);
  }

  Session& session_;
  Channel& channel_;
  ThreadPool threads_;
  std::vector<FlatVector<ObjectUse>> uses_;  // by unit
  tsl::robin_set<u32> hopeless_;             // the loops that cannot be continued
};

}  // namespace

void serve_hot_sites(Session& session, unsigned thread_count) { SecondTier(session, thread_count).serve(); }

}  // namespace quern::run::jit
