// How finished definitions leave the front end. What must be in the object whatever happens is handed over unasked.
// Everything else (inline functions, template instances, vtables) is handed over only once the sink has asked for it,
// so nothing is made that emitted code does not refer to. After an error nothing more is handed over.
#pragma once

#include "ast/decl.h"

namespace quern {

// Implemented by the front end.
class Demand {
 public:
  // Emitted code refers to this. If the file has or later gets a definition, it reaches the sink, but never from inside
  // this call. Calling again is harmless, and `is_needed` tells whether it has been called.
  virtual void need(Function& function) = 0;
  virtual void need(Variable& variable) = 0;
  // The same for the vtables, VTT and type_info of a dynamic class.
  virtual void need_vtable(Record& record) = 0;
  // The member typedefs that a debugger should know of a complete class. Only from Sink::finish.
  virtual std::span<const Typedef* const> member_typedefs(Record& record) = 0;
  // Likewise, the enumerations and variables that emitted code does not lead to, since only their values were used.
  virtual std::span<const Decl* const> folded_constants() = 0;

 protected:
  ~Demand() = default;
};

class TypeTable;

class Sink {
 public:
  virtual void begin(Demand& demand, TypeTable& types) = 0;

  // The body and its automatic variables may be freed when this returns. Its static locals are defined by their
  // DeclareStmt. A function with an `alias` or `ifunc` attribute comes here with no body.
  virtual void define(const Function& function) = 0;
  // A variable of static or thread storage outside any function, or an alias; also an unnamed static one, for a
  // compound literal. Those that need run-time initialization come in the order in which it must happen.
  virtual void define(const Variable& variable) = 0;
  virtual void define_vtable(const Record& record, Linkage linkage) = 0;
  virtual void assemble(std::string_view text, SourceLoc loc) = 0;
  // A later declaration changed the linkage, attributes or visibility of a Function or Variable that `is_needed` or has
  // been defined.
  virtual void redeclare(const Decl& decl) = 0;
  // No definition is pending. The sink may ask for more, and is then called again.
  virtual void drain() = 0;
  virtual void finish() = 0;

 protected:
  ~Sink() = default;
};

}  // namespace quern
