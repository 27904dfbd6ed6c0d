// The module's definitions as a graph: which names are one symbol, which definitions are needed, what the references
// tell about each global, and an order in which callees come before their callers.
#pragma once

#include "ir/cfg.h"
#include "ir/module_store.h"
#include "opt/summary.h"

namespace quern::opt {

class Program {
 public:
  // The definition of a function or a variable.
  struct Node {
    GlobalId global;
    Function* function = nullptr;
    const Data* data = nullptr;
    FlatVector<Reference> references = {};  // kept up to date by whoever changes the function
    u32 size = 0;
    Level level = Level::None;
  };

  // `pinned` tells, by global, which ones code outside the store refers to.
  Program(const ModuleStore& store, Facts& facts, const Options& options, std::span<const bool> pinned);

  std::span<Node> nodes() { return nodes_; }
  // Finds what the roots lead to, and returns the functions among it.
  std::vector<Node*> find_needed();
  bool is_needed(GlobalId id) const { return is_needed_[id.index]; }

  // These look at what find_needed() found.

  // Sets the facts that follow from who refers to each global, and how.
  void count_references();
  // Gives a local function's body the arguments that are the same constant in all its calls.
  void propagate_arguments();
  // Each wave's functions call, as far as cycles allow, only functions of earlier waves.
  std::vector<std::vector<Node*>> schedule();
  // The functions that these refer to, directly or not, and they themselves.
  std::vector<Node*> reached_from(std::span<const GlobalId> globals);
  // Takes back the definitions and aliases that are not needed.
  void forget_unneeded();

 private:
  Node* node_of(GlobalId id) { return node_indices_[id.index] ? &nodes_[node_indices_[id.index] - 1] : nullptr; }
  void resolve_names();
  bool is_root(GlobalId id) const;
  // Whether everything that refers to the global is in the graph.
  bool is_enclosed(GlobalId id) const { return module_[id].is_local() && !is_root(id) && !facts_[id].shares_address; }
  template <class Follows>
  std::vector<Node*> postorder(std::span<Node* const> starts, const Follows& follows);

  Module& module_;
  Facts& facts_;
  const Options& options_;
  std::vector<Node> nodes_;
  FlatVector<u32> node_indices_;  // by global, plus one; a label leads to its function
  FlatVector<bool> is_pinned_;
  FlatVector<bool> is_needed_;
};

}  // namespace quern::opt
