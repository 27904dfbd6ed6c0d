// What the functions of one translation unit share: its symbols and static data. It is the front end's Sink.
#pragma once

#include "ast/constant.h"
#include "ast/type_table.h"
#include "base/stack.h"
#include "lower/global_table.h"
#include "lower/itanium/class_tables.h"
#include "lower/itanium/mangler.h"
#include "lower/itanium/visibility.h"
#include "lower/lower.h"
#include "lower/types.h"

namespace quern::lower {

class DebugInfo;
class FunctionLowering;

u32 variable_alignment(const Variable& variable, u64 size);
// The value of a constant of scalar type that holds no address.
std::optional<u128> constant_bits(const Variable& variable);
// Whether a variable that is not automatic has an initializer to run or a destructor to register.
inline bool needs_dynamic_initialization(const Variable& variable) {
  // The constants that the checker makes have no name, and are never destroyed.
  const bool is_made_up = !variable.name && variable.is_constexpr;
  return (variable.initializer && !variable.value) || (destructible_class(variable.type) && !is_made_up);
}
inline bool is_local(const Variable& variable) { return variable.parent && variable.parent->is<Function>(); }
inline bool is_structor(const Function& function) {
  return function.function_kind == FunctionKind::Constructor || function.function_kind == FunctionKind::Destructor;
}
inline Hidden hidden_parameters(const Function& function, Variant variant) {
  if (variant == Variant::Base && !function.owner()->virtual_bases.empty()) return Hidden::ThisAndVtt;
  return function.has_this || is_structor(function) ? Hidden::This : Hidden::None;
}

// What the options and its `target` attribute allow a function.
struct InstructionSet {
  explicit InstructionSet(const X86Features& features);

  u32 vector_register_size;  // the widest vector that calls pass in a register
  u64 ir_features = 0;
};

class Unit final : public Sink {
 public:
  Unit(const LanguageOptions& language, const Options& options, Diagnostics& diagnostics, ir::Module& module,
       ir::Sink& output);
  Unit(const Unit&) = delete;
  Unit& operator=(const Unit&) = delete;
  ~Unit();

  // unit.cpp
  void begin(Demand& demand, TypeTable& table) override;
  void define(const Function& function) override;
  void define(const Variable& variable) override;
  void assemble(std::string_view text, SourceLoc loc) override;
  void redeclare(const Decl& decl) override;
  void drain() override;
  void finish() override;
  TypeTable& type_table() const { return *type_table_; }
  void refuse(SourceLoc loc, std::string_view what);
  [[noreturn]] void refuse_size(SourceLoc loc);

  // symbols.cpp. Taking the global of a declaration asks the front end for its definition.
  GlobalId global_of(const Function& function, Variant variant = Variant::Complete);
  GlobalId global_of(const Variable& variable) {
    return variable.lowered != 0 && variable.is_needed ? GlobalId(variable.lowered - 1) : request(variable);
  }
  u8 call_flags(const Function& function) const;
  // The size of the vector registers for a call of `callee` from a function that has those of `callers_size`.
  u32 vector_register_size(Value callee, u32 callers_size) const;
  InstructionSet instruction_set_of(const Function& function) const;
  ir::TlsModel tls_model(const Variable& variable) const;
  GlobalId library_function(std::string_view name) { return named_global(name, ir::GlobalKind::Function); }
  GlobalId named_global(std::string_view name, ir::GlobalKind kind = ir::GlobalKind::Variable);

  // static_data.cpp
  GlobalId string(std::string_view bytes, u32 unit_size);
  // A read-only copy of the variable's constant value.
  GlobalId constant_object(const Variable& variable);

  // itanium/vtables.cpp
  void define_vtable(const Record& record, Linkage linkage) override;
  GlobalId vtable(const Record& record);
  GlobalId vtt(const Record& record);
  ClassTables& class_tables() { return *class_tables_; }

  // itanium/type_info.cpp
  GlobalId type_info(QualType type);

  // itanium/companions.cpp: the symbols that C++ adds to a function or variable
  GlobalId guard_variable(const Variable& variable);
  GlobalId static_temporary(const Variable& variable, u32 index, QualType type);
  GlobalId thread_initializer(const Variable& variable);
  // A function that destroys the object or array that it is given.
  GlobalId destructor_of(QualType type);
  GlobalId dso_handle();

  const LanguageOptions language;
  const Options options;
  const InstructionSet instruction_set{options.x86_features};
  ir::Module& module;
  ir::Sink& output;
  TypeLowering types;
  std::unique_ptr<DebugInfo> debug;  // null without -g

 private:
  struct FunctionSymbol {
    GlobalId variants[3];
    bool merges_variants = false;  // the base-object variant also serves as the complete one
    bool is_lowered = false;
    bool runs_at_start = false;
    bool runs_at_exit = false;
  };

  struct Alias {
    GlobalId global;
    std::string_view target;
    SourceLoc loc;
  };

  struct ArrayDestructor {
    GlobalId global;
    QualType type;
  };

  // A table of pointers and numbers that is being filled.
  struct Words {
    SmallVector<i64, 32> values;
    SmallVector<ir::DataReference, 32> references;

    void add(i64 value) { values.push_back(value); }
    void add(GlobalId target, i64 addend = 0) {
      references.push_back({static_cast<u64>(values.size() * kPointerSize), target, {}, addend});
      values.push_back(0);
    }
  };

  // unit.cpp
  void add_alias(GlobalId global, const Decl& decl);
  void resolve_aliases();
  void add_symbol_versions(const Decl& decl, GlobalId global);
  void add_initializers(const Function& function, GlobalId global);
  std::string describe_definition(const Decl& decl) const;

  // symbols.cpp
  FunctionSymbol& symbol_of(const Function& function);
  GlobalId declare(const Function& function, Variant variant);
  GlobalId declare(const Variable& variable);
  GlobalId request(const Variable& variable);
  void describe(const Function& function, ir::Global& global);
  void describe(const Variable& variable, ir::Global& global);
  void describe_common(const Decl& decl, Linkage linkage, bool is_defined, ir::Global& global);
  bool wants_body(const Function& function) const;
  std::string_view keep(std::string_view text) { return module.arena.copy_string(text); }

  // static_data.cpp
  void define_storage(const Variable& variable, GlobalId global);
  void define_data(GlobalId global, const Constant& value);
  void define_words(GlobalId global, const Words& words);
  GlobalId static_object(const StaticObject& object);
  GlobalId label_address(const Label& label);

  // itanium/vtables.cpp
  void define_vtable_group(GlobalId global, const VtableGroup& group);
  GlobalId vtable_function(const VtableEntry& entry);
  void share_linkage(GlobalId global, QualType type, Linkage linkage);

  // itanium/type_info.cpp
  void define_type_info(QualType type, Linkage linkage);
  void describe_class(const Record& record, Words& words, GlobalId name);
  void define_pending_type_info();

  // itanium/companions.cpp
  void define_structor(const Function& function);
  void export_complete_variant(const Function& function);
  void leave_shared_group(GlobalId id);
  void define_thunks(const Function& function, Variant variant);
  GlobalId add_companion(std::string_view name, const Variable& variable, u64 size, u32 alignment);
  GlobalId add_internal_function(std::string_view prefix);
  void define_initializers();
  void define_thread_initializer();

  Diagnostics& diagnostics_;
  Demand* demand_ = nullptr;
  TypeTable* type_table_ = nullptr;
  std::unique_ptr<FunctionLowering> lowering_;
  std::unique_ptr<ClassTables> class_tables_;
  Mangler mangler_;
  Visibilities visibilities_;

  FlatVector<FunctionSymbol> functions_;
  FlatVector<const Function*> function_of_global_;
  GlobalTable strings_[3];  // by the log2 of the size of a character
  GlobalTable named_;
  FlatVector<Alias> aliases_;
  u32 serial_ = 0;  // makes the names of local symbols distinct

  FlatVector<const Variable*> uninitialized_;     // those whose run-time initialization is yet to be lowered
  FlatVector<const Variable*> thread_variables_;  // those that __tls_init initializes
  FlatVector<GlobalId> thread_initializers_;
  FlatVector<ArrayDestructor> array_destructors_;
  FlatVector<QualType> pending_type_info_;
};

}  // namespace quern::lower
