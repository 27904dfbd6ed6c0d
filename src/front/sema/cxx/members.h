// The steps of declaring something that both the parser and the instantiation of a class take.
#pragma once

#include "front/sema/cxx/lookup.h"

namespace quern {

// A Function with its FunctionInfo, and one unnamed parameter for each that the type has. It is bound nowhere.
Function& make_function(Sema& s, Name* name, QualType type, Context& parent, SourceLoc loc);
// A Record with its ClassInfo and type, incomplete and bound nowhere.
Record& make_record(Sema& s, RecordKey key, Name* name, Context& parent, SourceLoc loc);

// These make compound types, with C++'s checks; what they report is a substitution failure under a trap.
QualType build_pointer_type(Sema& s, QualType pointee, SourceLoc loc);
QualType build_reference_type(Sema& s, QualType referred, bool is_rvalue, SourceLoc loc);
QualType build_member_pointer_type(Sema& s, QualType pointee, QualType owner, SourceLoc loc);
// `count` is a Value or dependent; null for an unknown bound.
QualType build_cxx_array_type(Sema& s, QualType element, TemplateArg count, SourceLoc loc);
// Decays the parameters and drops their qualifiers.
QualType build_function_type(Sema& s, QualType result, std::span<const QualType> params, FunctionFlags flags,
                             TemplateArg noexcept_argument, SourceLoc loc);
QualType build_underlying_type(Sema& s, QualType enumeration, SourceLoc loc);

// `using qualifier::name;` in a class whose bases are known, for a qualifier that is not dependent. With the name of
// the qualifier's own class, or CxxState::constructor_name, it inherits constructors.
void add_using_to_class(Sema& s, Record& record, QualType qualifier, Name* name, QualType conversion_type,
                        Access access, SourceLoc loc);
// Makes a friend of a class that is not a pattern: `friend.decl`, if set, has been substituted but not yet matched with
// earlier declarations, and is replaced by the one it redeclares or names. A definition (its own, or its pattern's)
// goes along. A new function is bound, hidden, in the enclosing namespace.
void add_friend(Sema& s, Record& record, Friend& declaration);

}  // namespace quern
