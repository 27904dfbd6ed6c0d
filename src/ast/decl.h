// Declarations. There is one node for each entity: a redeclaration adds to the first one's node.
#pragma once

#include "ast/type.h"
#include "diag/source_loc.h"

namespace quern {

struct Binding;
struct Constant;
struct Context;
struct Coroutine;
struct Function;
struct Instance;  // how a declaration came from a template; see template_decl.h
struct PackType;
struct Stmt;
struct Typedef;

// Facts that only the checker needs, defined there.
struct ClassInfo;
struct Deferred;
struct FunctionInfo;

enum class DeclKind : u8 {
  Namespace,
  Record,
  Enum,
  Function,
  Variable,
  Field,
  Enumerator,
  Typedef,
  IndirectField,
  NamespaceAlias,
  Template,
  TemplateParam,
  ParamPack,
  NamedExpr,
  Using,
  Friend,
  StaticAssert,
};

enum class Access : u8 { Public, Protected, Private };
enum class Visibility : u8 { Unspecified, Default, Protected, Hidden, Internal };
enum class TlsModel : u8 { Unspecified, GlobalDynamic, LocalDynamic, InitialExec, LocalExec };

// Attributes that are only present or absent.
enum class Attr : u8 {
  AlwaysInline,
  Cold,
  Common,
  Const,
  Constructor,
  Deprecated,
  Destructor,
  Fallthrough,
  Flatten,
  GnuInline,
  Hot,
  Malloc,
  MayAlias,
  NoCommon,
  NoDiscard,
  NoInline,
  NoReturn,
  NoStackProtector,
  NoStrictAliasing,  // from `optimize`, like WrapsSigned
  NoThrow,
  NoUniqueAddress,
  Packed,
  Pure,
  Retain,
  ReturnsTwice,
  TransparentUnion,
  Unused,
  Used,
  Weak,
  WeakRef,  // with `alias` as the target
  WrapsSigned,
};
constexpr u32 attr_bit(Attr attr) { return u32{1} << static_cast<u8>(attr); }

// The `format` attribute. Positions count from 1, with `this`.
struct FormatAttribute {
  enum class Kind : u8 { None, Printf, Scanf };
  Kind kind = Kind::None;
  u8 format = 0;
  u8 first_argument = 0;  // 0 if they come in a va_list
};

// Rare attributes that are only present or absent, for which Attr has no room.
// MeasuresMember is not written: the body asks __builtin_object_size about a member.
enum class CodeAttr : u8 {
  CallIsError,
  CallIsWarning,
  MeasuresMember,
  Naked,
  NoIpa,
  RealignStack,
  StackProtect,
  Unavailable
};

// Attributes with arguments. Few declarations have any.
struct AttrValues {
  u32 alignment = 0;      // requested with alignas or `aligned`, here or on the typedef used
  u32 own_alignment = 0;  // the same without the typedef's
  // Set when a typedef asked for the alignment, which may then be lower than the type's own.
  bool alignment_is_exact = false;
  TlsModel tls_model = TlsModel::Unspecified;
  u8 code_attrs = 0;             // a bit for each CodeAttr
  u16 constructor_priority = 0;  // 0 is the default; also C++'s init_priority
  u16 destructor_priority = 0;
  FormatAttribute format;
  std::string_view asm_label;  // the symbol's name; for a local `register` variable, the register
  std::string_view section;
  std::string_view alias;  // a symbol name
  std::string_view ifunc;  // the resolver's symbol name
  std::string_view target;
  std::string_view message;       // of `deprecated`
  std::string_view call_message;  // of `error` or `warning`
  std::span<const std::string_view> abi_tags;
  std::span<const std::string_view> symbol_versions;  // NAME@VERSION, from `symver`
  std::span<Expr* const> dependent_alignments;        // in a template's pattern
  Function* cleanup = nullptr;

  bool has(CodeAttr attr) const { return code_attrs >> static_cast<u8>(attr) & 1; }
};
inline constexpr AttrValues kNoAttrValues;

struct Decl {
  DeclKind kind;
  Access access = Access::Public;
  Visibility visibility = Visibility::Unspecified;  // from an attribute or pragma, not from -fvisibility
  bool is_used : 1 = false;
  bool is_invalid : 1 = false;
  bool is_implicit : 1 = false;
  bool is_templated : 1 = false;  // part of a template's pattern; never lowered or evaluated
  SourceLoc loc;
  Name* name = nullptr;       // null when unnamed
  Context* parent = nullptr;  // the namespace, class, enumeration or function that it belongs to
  const AttrValues* attr_values = &kNoAttrValues;
  const Typedef* written_with = nullptr;  // the one that its specifiers named, for a debugger to show
  u32 attrs = 0;
  // Free for lowering to use, and 0 at first: a symbol or stack slot, say.
  mutable u32 lowered = 0;

  bool has(Attr attr) const { return attrs & attr_bit(attr); }

  template <class T>
  bool is() const {
    return T::matches(kind);
  }
  template <class T>
  T& as() {
    QUERN_ASSERT(is<T>());
    return static_cast<T&>(*this);
  }
  template <class T>
  const T& as() const {
    QUERN_ASSERT(is<T>());
    return static_cast<const T&>(*this);
  }
  template <class T>
  T* try_as() {
    return is<T>() ? static_cast<T*>(this) : nullptr;
  }
  template <class T>
  const T* try_as() const {
    return is<T>() ? static_cast<const T*>(this) : nullptr;
  }
};
static_assert(sizeof(Decl) == 48);

#define QUERN_DECL_KIND(Kind)                       \
  static constexpr DeclKind kKind = DeclKind::Kind; \
  static bool matches(DeclKind kind) { return kind == kKind; }

// A declaration that others belong to.
struct Context : Decl {
  static bool matches(DeclKind kind) { return kind <= DeclKind::Function; }
};

// The names declared in a namespace, class or enumeration: an open-addressed table that the checker maintains.
struct MemberTable {
  struct Slot {
    Name* name;
    Binding* bindings;
  };
  Slot* slots = nullptr;
  u32 capacity = 0;
  u32 count = 0;

  // Empty ones too, which have no name.
  std::span<Slot> all_slots() const { return {slots, capacity}; }
};

struct UsingDirective;

// The global namespace has no parent and no name; an unnamed namespace has a parent and no name.
struct Namespace : Context {
  QUERN_DECL_KIND(Namespace)
  bool is_inline = false;
  MemberTable members;
  UsingDirective* directives = nullptr;  // inline and unnamed namespaces have one in their parent
  Namespace* unnamed = nullptr;
};

struct Field : Decl {
  QUERN_DECL_KIND(Field)
  QualType type;
  u32 index = 0;  // in Record::fields
  bool is_bit_field = false;
  bool is_mutable = false;
  u32 bit_width = 0;
  // Set by layout. A bit-field starts `bit_offset` (0 to 7) bits into the byte at `offset`.
  u8 bit_offset = 0;
  u64 offset = 0;
  Expr* initializer = nullptr;   // the default member initializer, once checked
  Deferred* deferred = nullptr;  // the same before that

  Expr* dependent_width = nullptr;  // in a template's pattern
  Instance* instance = nullptr;

  Record& record() const;
  // An anonymous struct or union member.
  bool is_anonymous() const { return !name && !is_bit_field && type->is_record(); }
};

// A member of an anonymous struct or union, as seen from the scope around it.
struct IndirectField : Decl {
  QUERN_DECL_KIND(IndirectField)
  Decl* outer;  // the anonymous Field, or the unnamed Variable of an anonymous union outside a class
  Decl* inner;  // a Field or another IndirectField
};

struct Base {
  QualType type;
  SourceLoc loc;
  Access access = Access::Public;
  bool is_virtual = false;
  bool was_dependent = false;  // in the template that the class came from
  // Set by layout: within the derived class, or for an entry of Record::virtual_bases within a complete object.
  u64 offset = 0;

  Record& record() const { return *type.record(); }
};

// What classes and enumerations share.
struct Tag : Context {
  static bool matches(DeclKind kind) { return kind == DeclKind::Record || kind == DeclKind::Enum; }
  QualType type;                         // in a template's pattern, the dependent type that names it
  Name* typedef_name = nullptr;          // the name for linkage of an unnamed type
  const Decl* preferred_name = nullptr;  // a Typedef to show in messages, like std::string
  Instance* instance = nullptr;
  MemberTable members;
  // Numbers from 0, in source order, the local entities of one function that share a name, the unnamed types of one
  // context, and its closures of one signature.
  u32 discriminator = 0;
  bool is_complete = false;
  bool is_being_defined = false;
};

enum class RecordKey : u8 { Struct, Class, Union };

struct Record : Tag {
  QUERN_DECL_KIND(Record)
  RecordKey key = RecordKey::Struct;
  u8 max_field_alignment = 0;  // from #pragma pack; 0 for none
  bool has_const_member = false;
  bool has_flexible_array = false;
  std::span<Field*> fields;  // in order, with unnamed bit-fields and anonymous members

  // C++ only from here on. The defaults are right for a C struct.
  bool is_final = false;
  bool is_polymorphic = false;
  bool is_abstract = false;
  bool is_pod_for_layout = true;  // POD as C++03 has it: its tail padding is never reused
  bool has_trivial_destructor = true;
  bool is_trivial_for_calls = true;  // otherwise passed and returned through a hidden pointer
  std::span<Base> bases;
  // Those declared in this class, in order, with an implicit virtual destructor last.
  std::span<Function*> virtual_functions;
  Function* destructor = nullptr;     // always set when it is not trivial
  Function* deallocator = nullptr;    // what a virtual destructor deletes with; set before that is lowered
  Function* call_operator = nullptr;  // set for a closure type; of a generic lambda, the template's pattern
  Decl* closure_context = nullptr;    // the variable or field whose initializer holds the lambda, outside functions
  ClassInfo* info = nullptr;

  // Set by layout, with the size and alignment of `type` (Itanium C++ ABI, 2.4).
  bool is_empty = false;
  bool is_dynamic = false;  // has a vtable pointer
  bool primary_base_is_virtual = false;
  // These take in all members and bases, at any depth.
  bool has_mutable_member : 1 = false;
  bool has_data_member_pointer : 1 = false;  // so zero-initialization leaves something other than zero bytes
  bool has_empty_class : 1 = false;          // or is one
  bool has_array : 1 = false;
  bool has_buffer : 1 = false;  // see is_buffer()
  u32 depth = 0;
  u32 base_count = 0;  // of subobjects, apart from virtual bases and theirs
  u32 non_virtual_alignment = 1;
  u64 non_virtual_size = 0;
  u64 data_size = 0;  // without the tail padding that something else may occupy
  Record* primary_base = nullptr;
  std::span<Base> virtual_bases;  // direct and indirect, in the order of construction

  bool is_union() const { return key == RecordKey::Union; }
};

inline Record& Field::record() const { return parent->as<Record>(); }

inline bool has_data_member_pointer(QualType type) {
  type = type.base_element();
  if (type->is_member_pointer()) return !type.pointee()->is_function();
  return type->is_record() && type.record()->has_data_member_pointer;
}

// An array of characters that the stack protector guards.
inline bool is_buffer(QualType type) {
  constexpr u64 kSmallestBuffer = 8;
  const QualType element = type.base_element();
  return type->is_array() && element->is_integer() && element->size == 1 && size_of(type) >= kSmallestBuffer;
}

struct Enumerator : Decl {
  QUERN_DECL_KIND(Enumerator)
  QualType type;
  i128 value = 0;
  Expr* dependent_value = nullptr;  // in a template's pattern
  Enumerator* next = nullptr;
};

struct Enum : Tag {
  QUERN_DECL_KIND(Enum)
  QualType underlying;
  QualType promoted;
  bool is_scoped = false;
  bool has_fixed_type = false;
  mutable u8 value_width = 0;  // the bits that the enumerators need, once somebody has asked
  Enumerator* first = nullptr;
};

struct Typedef : Decl {
  QUERN_DECL_KIND(Typedef)
  QualType type;
};

struct NamespaceAlias : Decl {
  QUERN_DECL_KIND(NamespaceAlias)
  Namespace* target;
};

enum class Linkage : u8 {
  None,      // automatic variables, and the static locals of a function that is not Vague
  Internal,  // also whatever is in an unnamed namespace or is specialized for a type that is
  External,
  Vague,  // every object that needs it has a copy, in a COMDAT group: C++ inline and template definitions
  // The definition may only be used for inlining, and another object has the symbol: C99 `inline`, gnu_inline,
  // `extern template`.
  InlineOnly,
};

// A stretch of a function that a jump may leave but not enter: the scope of a variable with a destructor, a cleanup,
// a variably modified type or (in C++) an initializer; a try block; a handler; a statement expression.
struct Region {
  enum class Kind : u8 { Variable, Try, Handler, StatementExpr };
  const Region* outer;
  const Decl* decl;
  SourceLoc loc;
  u32 depth;  // 1 for an outermost one
  Kind kind;
};

enum class Storage : u8 { Automatic, Parameter, Static, Thread };

struct Variable : Decl {
  QUERN_DECL_KIND(Variable)
  QualType type;
  Storage storage = Storage::Automatic;
  Linkage linkage = Linkage::None;
  bool has_c_linkage : 1 = false;  // its symbol is its plain name; always so in C
  bool is_defined : 1 = false;
  bool is_tentative : 1 = false;  // C: defined only by declarations with no initializer
  bool is_constexpr : 1 = false;
  bool is_constinit : 1 = false;
  bool is_inline : 1 = false;
  bool is_register : 1 = false;
  bool is_address_taken : 1 = false;  // a hint, exact in C: `&`, array decay or an asm memory operand
  bool is_needed : 1 = false;
  // Every `return` in its function names this variable, which may therefore be built in the result's place.
  bool is_named_result : 1 = false;
  bool is_decomposed : 1 = false;   // the hidden object of a structured binding, named after the first binding
  bool is_read : 1 = false;         // named other than as the target of an assignment statement, perhaps
  bool is_assigned : 1 = false;     // such a statement does not count for `is_used`
  bool has_star_bound : 1 = false;  // a parameter declared with `[*]`
  bool is_emitted : 1 = false;
  bool is_instantiated : 1 = false;      // its pattern's initializer has been taken
  bool is_parameter_object : 1 = false;  // what a template argument of class type names; it has no name
  u32 discriminator = 0;                 // of a static local, as for Tag; of a parameter, its position
  // The initializer as a full expression, converted to `type`; a glvalue when that is a reference. For a parameter, the
  // default argument. Null leaves an automatic variable uninitialized.
  Expr* initializer = nullptr;
  // The value, when constant initialization gave one. A static variable with neither this nor an initializer is zero;
  // one with only an initializer is initialized at run time.
  const Constant* value = nullptr;
  const Region* region = nullptr;  // the innermost one after its declaration
  Deferred* deferred = nullptr;    // an initializer that has not been checked yet
  Instance* instance = nullptr;

  bool is_automatic() const { return storage <= Storage::Parameter; }
};

struct Label {
  Name* name;
  SourceLoc loc;
  const Region* region = nullptr;  // the innermost one around it
  Function* function = nullptr;
  u32 index = 0;  // below Function::label_count
  bool is_defined = false;
  bool is_address_taken = false;
  bool may_be_fallen_into = false;  // a case that follows the `fallthrough` attribute
};

enum class FunctionKind : u8 {
  Ordinary,
  Constructor,
  Destructor,
  Conversion,
  Operator,
  LiteralOperator,
  DeductionGuide
};

enum class Throws : u8 { May, Never, Unresolved };

// One step of a constructor before its body, in the order of execution. There is one for every base and member that
// needs initializing or destroying.
struct MemberInit {
  enum class Kind : u8 { VirtualBase, Base, Field, Delegate };
  Kind kind;
  const Base* base = nullptr;    // an entry of Record::virtual_bases or Record::bases
  std::span<Field* const> path;  // the field, after the anonymous members that contain it
  Expr* value = nullptr;         // a full expression; null leaves it uninitialized
};

enum class Operator : u8;
enum class Builtin : u16;

struct Function : Context {
  QUERN_DECL_KIND(Function)
  QualType type;
  FunctionKind function_kind = FunctionKind::Ordinary;
  Operator op{};      // for FunctionKind::Operator
  Builtin builtin{};  // non-zero for a library function that Quern knows, like memcpy
  Linkage linkage = Linkage::External;
  Throws throws = Throws::May;  // resolved before the function is lowered; a callee's may still be Unresolved
  bool has_c_linkage : 1 = false;
  bool is_defined : 1 = false;  // has a body here, or will have once it is parsed, instantiated or synthesized
  bool is_inline : 1 = false;
  bool is_constexpr : 1 = false;
  bool is_consteval : 1 = false;
  bool has_this : 1 = false;
  bool is_virtual : 1 = false;
  bool is_pure : 1 = false;
  bool is_final : 1 = false;
  bool is_explicit : 1 = false;
  bool is_deleted : 1 = false;
  bool is_defaulted : 1 = false;
  bool is_trivial : 1 = false;
  bool is_needed : 1 = false;
  bool is_emitted : 1 = false;
  // C: some declaration at file scope lacks `inline` or has `extern`, which makes an inline definition external.
  bool has_external_declaration : 1 = false;
  bool is_extern_inline : 1 = false;
  // The arguments of an old-style C definition arrive promoted: `type` has no prototype, or one that differs from the
  // types of `params`.
  bool is_old_style : 1 = false;
  u32 label_count = 0;
  std::span<Variable*> params;
  Stmt* body = nullptr;  // a BlockStmt, or a TryStmt for a function-try-block
  std::span<MemberInit> member_inits;
  // `throw(A, B)` before C++17, without references and qualifiers; set with the body. Anything else calls
  // std::unexpected.
  std::span<const QualType> allowed_exceptions;
  std::span<Function*> overridden;  // the nearest in each base
  // An inheriting constructor: the base class constructor that it passes its arguments to.
  Function* inherited_constructor = nullptr;
  Coroutine* coroutine = nullptr;  // set in each of the functions that a coroutine becomes
  Instance* instance = nullptr;
  FunctionInfo* info = nullptr;

  const FunctionType& signature() const { return type->as<FunctionType>(); }
  Record* owner() const { return parent->try_as<Record>(); }
  // What `this` points at. A `restrict` among the qualifiers is about the pointer.
  QualType this_type() const { return owner()->type.with(signature().flags.this_qualifiers & ~kRestrict); }
};

// Of a class, enumeration, function or variable; otherwise null.
inline Instance* template_instance(const Decl& decl) {
  if (const auto* tag = decl.try_as<Tag>()) return tag->instance;
  if (const auto* function = decl.try_as<Function>()) return function->instance;
  return decl.is<Variable>() ? decl.as<Variable>().instance : nullptr;
}

// Of a namespace, class or enumeration.
inline const MemberTable& members_of(const Context& context) {
  return context.is<Namespace>() ? context.as<Namespace>().members : context.as<Tag>().members;
}

// The parent, as a user would name it: without inline namespaces.
inline const Context* visible_parent(const Decl& decl) {
  const Context* parent = decl.parent;
  while (parent && parent->is<Namespace>() && parent->as<Namespace>().is_inline) parent = parent->parent;
  return parent;
}

// The alignment of a variable or field, before any packing.
inline u32 align_of(const Decl& decl, QualType type) {
  const AttrValues& values = *decl.attr_values;
  return values.alignment_is_exact ? values.alignment : std::max(values.alignment, align_of(type));
}

}  // namespace quern
