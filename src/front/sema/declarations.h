// Declaring typedefs, variables, functions and parameters, and merging redeclarations.
#pragma once

#include "front/sema/sema.h"
#include "front/sema/syntax.h"

namespace quern {

// What follows the declarator.
enum class Sequel : u8 { Nothing, Initializer, Body };

// Null if nothing could be declared.
Decl* declare(Sema& s, const DeclSpec& spec, const Declarator& declarator, Sequel sequel);
// `init` is null if there is none.
void finish_variable(Sema& s, Variable& variable, Expr* init);
// A declaration that has no declarator.
void check_empty_declaration(Sema& s, const DeclSpec& spec);
Variable& declare_parameter(Sema& s, const DeclSpec& spec, const Declarator& declarator);
// Binds a name that could not be found, so that it is reported only once.
void declare_invalid_name(Sema& s, Name* name, SourceLoc loc);
Variable& define_unnamed_static(Sema& s, QualType type, Expr* value, SourceLoc loc, u32 alignment = 0,
                                Storage storage = Storage::Static);
void report_redeclaration(Sema& s, const Decl& earlier, SourceLoc loc);

// The parts of declare() that C++ shares.
void apply_symbol_attributes(Sema& s, Decl& decl, const DeclSpec& spec, const Declarator& declarator);
Typedef& make_typedef(Sema& s, const DeclSpec& spec, const Declarator& declarator, QualType type);
Variable& make_variable(Sema& s, const DeclSpec& spec, const Declarator& declarator, QualType type, Storage storage,
                        Context* parent);
void check_cleanup(Sema& s, Variable& variable);

// function_bodies.cpp

// Compares the parameters of an old-style definition with the prototype in the function's type.
void check_against_prototype(Sema& s, const Function& function);
// One declaration between the `)` and the `{` of an old-style definition.
void declare_old_style_parameter(Sema& s, DeclaratorPart& list, const DeclSpec& spec, const Declarator& declarator);
// Enters the function, with the scope of its parameters open. Its statements start at `first_statement`.
void begin_function_body(Sema& s, FunctionState& state, Function& function, DeclaratorPart& part);
// After the declarations of an old-style definition, if any.
void begin_function_statements(Sema& s, DeclaratorPart& part);
void finish_function_body(Sema& s, Stmt* body);

// records.cpp

enum class TagUse : u8 { Reference, Declaration, Definition };

// `kind` is Record or Enum.
Tag& declare_tag(Sema& s, DeclKind kind, RecordKey key, Name* name, TagUse use, SourceLoc loc);

struct RecordBody {
  Record& record;
  SmallVector<Field*, 32> fields;
};
// After its definition: C23 allows a second one in the same scope only if it agrees with the first.
void check_repeated_tag(Sema& s, const Tag& tag);
// `width` is null unless it is a bit-field.
Field* declare_field(Sema& s, RecordBody& body, const DeclSpec& spec, const Declarator& declarator, Expr* width);
void set_bit_width(Sema& s, Field& field, Expr* width);
// A member declaration that has no declarator.
void declare_anonymous_member(Sema& s, RecordBody& body, const DeclSpec& spec);
void complete_record(Sema& s, RecordBody& body);

// enums.cpp

struct EnumBody {
  Enum& enumeration;
  Enumerator* last = nullptr;
};
void fix_underlying_type(Sema& s, Enum& enumeration, QualType type, SourceLoc loc);
// `value` is null if none is given.
void declare_enumerator(Sema& s, EnumBody& body, Name* name, Expr* value, const Attributes& attributes, SourceLoc loc);
void complete_enum(Sema& s, EnumBody& body, const Attributes& attributes);

}  // namespace quern
