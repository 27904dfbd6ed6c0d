// A sink that keeps every definition, in order, for work that needs the whole module.
#pragma once

#include "ir/module.h"

namespace quern::ir {

class ModuleStore : public Sink {
 public:
  // A function, a variable, or with neither a piece of assembly.
  struct Definition {
    Function* function = nullptr;
    GlobalId variable = {};
    Data data = {};
    std::string_view assembly = {};
    u32 source = 0;
  };

  explicit ModuleStore(Module& module) : module_(module) {}

  Function& begin_function() override;
  void end_function(Function& function) override;
  void define_variable(GlobalId id, const Data& data) override;
  void add_assembly(std::string_view text, u32 source) override;
  void finish() override {}

  Module& module() const { return module_; }
  std::span<const Definition> definitions() const { return definitions_; }
  // Hands everything on, and finishes `sink`.
  void forward_to(Sink& sink);

 private:
  Module& module_;
  std::vector<std::unique_ptr<Function>> functions_;
  FlatVector<Definition> definitions_;
};

}  // namespace quern::ir
