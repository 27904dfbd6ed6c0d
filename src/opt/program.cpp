// Everything here runs on one thread, between the parallel stages, in time linear in the number of references.
#include "opt/program.h"

#include <tsl/robin_map.h>

#include "opt/inliner.h"

namespace quern::opt {
namespace {

// In a cycle of calls, one of a function up to this size is worth more than the others.
constexpr u32 kLikelyInlinedSize = 60;

}  // namespace

Program::Program(const ModuleStore& store, Facts& facts, const Options& options, std::span<const bool> pinned)
    : module_(facts.module), facts_(facts), options_(options), is_pinned_(pinned) {
  node_indices_.resize(module_.global_count());
  is_pinned_.resize(module_.global_count());
  for (const ModuleStore::Definition& definition : store.definitions()) {
    if (Function* function = definition.function) {
      const Level level = resists_optimization(module_, *function) ? Level::None : options.level;
      nodes_.push_back({.global = function->global, .function = function, .level = level});
      for (const Block& block : function->blocks) {
        if (block.label) node_indices_[block.label.index] = nodes_.size();
      }
    } else if (definition.variable) {
      nodes_.push_back({.global = definition.variable, .data = &definition.data});
    } else {
      continue;
    }
    node_indices_[nodes_.back().global.index] = nodes_.size();
  }
  for (const Initializer& initializer : module_.initializers) is_pinned_[initializer.function.index] = true;
  resolve_names();
  for (Node& node : nodes_) {
    if (!node.data) continue;
    for (const DataReference& reference : node.data->references) {
      node.references.push_back({reference.target, PointerUse::Escape});
      if (reference.minus) node.references.push_back({reference.minus, PointerUse::Escape});
    }
    if (module_[node.global].has(kAttrConstant) && !module_.is_replaceable(node.global))
      facts_[node.global].contents = node.data;
  }
}

// An alias, or an asm label, gives one thing a second name.
void Program::resolve_names() {
  const auto share = [&](GlobalId a, GlobalId b) { facts_[a].shares_address = facts_[b].shares_address = true; };
  tsl::robin_map<std::string_view, GlobalId> first_with_name(module_.global_count() * 2);
  for (u32 index = 0; index < module_.global_count(); ++index) {
    const GlobalId id(index);
    const Global& global = module_[id];
    if (global.alias_of) {
      share(id, global.alias_of);
      const bool is_fixed = !module_.is_replaceable(id) && !module_.is_replaceable(global.alias_of);
      if (is_fixed && global.kind == GlobalKind::Function && node_of(global.alias_of))
        facts_[id].target = global.alias_of;
    }
    if (global.name.empty()) continue;
    const GlobalId first = first_with_name.try_emplace(global.name, id).first->second;
    if (first == id) continue;
    share(id, first);
    facts_[first].has_namesake_body |= node_of(id) && global.linkage != Linkage::InlineOnly;
    is_pinned_[id.index] = is_pinned_[first.index] = true;
  }
}

bool Program::is_root(GlobalId id) const {
  const Global& global = module_[id];
  if (global.linkage == Linkage::InlineOnly) return false;
  return is_pinned_[id.index] || options_.keep_unused || global.has(kAttrUsed | kAttrRetain) ||
         !global.version.empty() ||
         (!global.is_local() && global.linkage != Linkage::LinkOnce && !global.has(kAttrWeakRef));
}

std::vector<Program::Node*> Program::find_needed() {
  // Passes add tables.
  node_indices_.resize(module_.global_count());
  is_pinned_.resize(module_.global_count());
  Groups<GlobalId> group_members;
  group_members.build(module_.global_count(), [&](auto add) {
    for (u32 index = 0; index < module_.global_count(); ++index) {
      if (const GlobalId group = module_[GlobalId(index)].group) add(group.index, GlobalId(index));
    }
  });
  is_needed_.assign(module_.global_count(), false);
  Table<GlobalId> pending;
  const auto need = [&](GlobalId id) {
    if (id && !std::exchange(is_needed_[id.index], true)) pending.push_back(id);
  };
  for (u32 index = 0; index < module_.global_count(); ++index) {
    const GlobalId id(index);
    // At -O0 unused definitions are kept, other than those that exist to be inlined.
    const bool is_kept = options_.level == Level::None && !module_[id].has(kAttrAlwaysInline) &&
                         module_[id].linkage != Linkage::InlineOnly;
    if (is_root(id) || is_kept) need(id);
  }
  while (!pending.empty()) {
    const GlobalId id = pending.pop_back();
    need(module_[id].alias_of);
    // The linker takes a COMDAT group whole, from one object.
    need(module_[id].group);
    for (const GlobalId member : group_members[id.index]) need(member);
    const Node* node = node_of(id);
    if (!node) continue;
    // A label has its function's node, which must be read only once.
    need(node->global);
    if (node->global != id) continue;
    for (const Reference& reference : node->references) need(reference.global);
  }
  std::vector<Node*> functions;
  for (Node& node : nodes_) {
    if (node.function && is_needed(node.global)) functions.push_back(&node);
  }
  return functions;
}

void Program::count_references() {
  FlatVector<u8> uses;
  uses.resize(module_.global_count());
  const auto bit = [](PointerUse use) { return 1 << static_cast<u8>(use); };
  for (u32 index = 0; index < module_.global_count(); ++index) facts_[GlobalId(index)].reference_count = 0;
  for (const Node& node : nodes_) {
    if (!is_needed(node.global)) continue;
    for (const Reference& reference : node.references) {
      GlobalFacts& facts = facts_[reference.global];
      const bool is_only_call = ++facts.reference_count == 1 && reference.use == PointerUse::Read;
      facts.only_caller = is_only_call && is_enclosed(reference.global) ? node.global : GlobalId();
      uses[reference.global.index] |= bit(reference.use);
    }
  }
  for (const Node& node : nodes_) {
    const Global& global = module_[node.global];
    const u8 use = uses[node.global.index];
    if (!node.data || global.kind != GlobalKind::Variable || !is_enclosed(node.global) || !global.section.empty())
      continue;
    if (options_.level < Level::O1 || (use & bit(PointerUse::Escape))) continue;
    GlobalFacts& facts = facts_[node.global];
    facts.is_private = true;
    facts.is_unread = !(use & bit(PointerUse::Read));
    if (!(use & bit(PointerUse::Write))) facts.contents = node.data;
  }
}

void Program::propagate_arguments() {
  struct Call {
    const Function* caller;
    InstId inst;  // none if the reference is not a call
  };
  Groups<Call> calls;
  calls.build(module_.global_count(), [&](auto add) {
    for (const Node& node : nodes_) {
      if (!is_needed(node.global)) continue;
      for (const Reference& reference : node.references) {
        add(reference.global.index, Call{node.function, reference.use == PointerUse::Read ? reference.user : InstId()});
      }
    }
  });
  for (Node& node : nodes_) {
    const std::span<const Call> own = calls[node.global.index];
    if (!node.function || node.level < Level::Size || own.empty() || !is_enclosed(node.global) ||
        module_[node.global].has(kAttrNoIpa))
      continue;
    Function& callee = *node.function;
    if (!std::ranges::all_of(own, [&](const Call& call) {
          return call.inst && call_matches(module_, (*call.caller)[call.inst], callee);
        }))
      continue;
    Table<InstId> known;
    InstId id = callee[callee.entry()].first;
    for (; callee[id].op == Op::Param; id = callee[id].next) {
      const i32 index = callee[id].imm;
      const auto argument_of = [&](const Call& call) { return call.caller->list((*call.caller)[call.inst])[index]; };
      const Value first = argument_of(own[0]);
      const bool is_function = first.is_global() && module_[first.global()].kind == GlobalKind::Function;
      if ((!first.is_small() && !is_function) ||
          module_[callee.signature].operands[index].place == AbiValue::Place::StackCopy)
        continue;
      if (!std::ranges::all_of(own, [&](const Call& call) { return argument_of(call) == first; })) continue;
      known.push_back(id);
      callee[id].args[0] = first;
      if (is_function) node.references.push_back({first.global(), PointerUse::Escape});
    }
    for (const InstId param : known) {
      callee.unlink(param);
      callee[param].op = Op::Copy;
    }
  }
}

template <class Follows>
std::vector<Program::Node*> Program::postorder(std::span<Node* const> starts, const Follows& follows) {
  struct Frame {
    Node* node;
    u32 next;
  };
  std::vector<Node*> order;
  Table<Frame> stack;
  FlatVector<bool> is_seen;
  is_seen.resize(nodes_.size());
  const auto enter = [&](Node* node) {
    if (!std::exchange(is_seen[node - nodes_.data()], true)) stack.push_back({node, 0});
  };
  for (Node* start : starts) {
    for (enter(start); !stack.empty();) {
      Frame& top = stack.back();
      if (top.next == top.node->references.size()) {
        order.push_back(stack.pop_back().node);
        continue;
      }
      Node* next = node_of(top.node->references[top.next++].global);
      if (next && next->function && follows(*next)) enter(next);
    }
  }
  return order;
}

std::vector<Program::Node*> Program::reached_from(std::span<const GlobalId> globals) {
  node_indices_.resize(module_.global_count());
  std::vector<Node*> starts;
  for (const GlobalId id : globals) {
    if (Node* node = node_of(module_[id].alias_of ? module_[id].alias_of : id)) starts.push_back(node);
  }
  return postorder(starts, [](const Node&) { return true; });
}

std::vector<std::vector<Program::Node*>> Program::schedule() {
  const auto is_likely_inlined = [&](const Node& node) {
    return node.size <= kLikelyInlinedSize || facts_[node.global].only_caller ||
           module_[node.global].has(kAttrInline | kAttrAlwaysInline);
  };
  // The second search changes the order only within cycles, where it keeps the calls that matter most.
  const std::vector<Node*> order =
      postorder(postorder(find_needed(), [](const Node&) { return true; }), is_likely_inlined);
  std::vector<std::vector<Node*>> waves;
  FlatVector<u32> waves_until;  // by global: how many must be over for it to be done
  waves_until.resize(module_.global_count());
  for (Node* node : order) {
    u32 wave = 0;
    for (const Reference& reference : node->references) wave = std::max(wave, waves_until[reference.global.index]);
    if (wave == waves.size()) waves.emplace_back();
    waves[wave].push_back(node);
    waves_until[node->global.index] = wave + 1;
  }
  return waves;
}

void Program::forget_unneeded() {
  for (u32 index = 0; index < module_.global_count(); ++index) {
    Global& global = module_[GlobalId(index)];
    if (is_needed_[index] && global.linkage != Linkage::InlineOnly) continue;
    global.is_defined = false;
    global.alias_of = {};
  }
}

}  // namespace quern::opt
