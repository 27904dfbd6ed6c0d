// Copies definitions from one module into another. The program's modules are only ever read: whatever is compiled gets
// a module of its own.
#pragma once

#include "run/module_index.h"

namespace quern::run {

class Bridge {
 public:
  Bridge(const ir::Module& from, ir::Module& to) : from_(from), to_(to) {}
  virtual ~Bridge() = default;

  // Turns a copy of a function of `from` into the body of `global`, of `to`.
  void carry(ir::Function& function, ir::GlobalId global);
  // Likewise, but labels become the numbers that `index` has for them, which a computed goto looks up in a table. That
  // is defined in `sink`.
  void carry(ir::Function& function, ir::GlobalId global, const ModuleIndex& index, ir::Sink& sink);
  // Here too labels become their numbers. The result lasts as long as `to`.
  ir::Data carry(const ir::Data& data, const ModuleIndex& index);

 protected:
  // Unless this is overridden, the globals have the same ids in both modules.
  virtual ir::GlobalId translate(ir::GlobalId id) { return id; }

  const ir::Module& from_;
  ir::Module& to_;

 private:
  ir::SignatureId translate_signature(ir::SignatureId id);
  std::span<const ir::GlobalId> translate_list(std::span<const ir::GlobalId> list);

  FlatVector<ir::SignatureId> signatures_;
};

// The distance between the numbers of two labels.
inline constexpr u32 kLabelStep = sizeof(void*);

}  // namespace quern::run
