// The fields of each record of a module, in the order in which they are stored. The writer and the reader are both a
// `Coder`, so that one description serves both: the one stores each field that it is shown, and the other fills it in.
//
// No enumerator is stored by its number. A module lists the words that it uses, which are those of the IR's text form.
// So operations, types and attributes may be added and reordered; but a word, once released, must keep its meaning.
// A flag may be added at the end of a call of `flags`. Any other new field needs a new version of the format.
#pragma once

#include "debug/records.h"
#include "ir/bytecode/stream.h"
#include "ir/spelling.h"

namespace quern::ir::bytecode {

// These are stored as numbers.
static_assert(kSse3 == 1 && kSsse3 == 2 && kSse41 == 4 && kSse42 == 8 && kPopcnt == 16 && kLzcnt == 32 && kBmi == 64 &&
              kBmi2 == 128);
static_assert(in_member(1, 2) == 0x201);

inline constexpr u64 kMaxObjectSize = u64{1} << 48;
inline constexpr u32 kMaxAlignmentBits = 28;

inline constexpr std::string_view kOpNames[] = {
#define QUERN_OP(name, text, operands, traits) text,
#include "ir/ops.def"
};

inline constexpr auto kTypeNames = [] {
  std::array<std::string_view, std::size(kTypeInfo)> names;
  for (u32 index = 0; index < names.size(); ++index) names[index] = kTypeInfo[index].name;
  return names;
}();

// The words for an enumeration that the text form lacks.
template <class Enum>
struct Word {
  Enum value;
  std::string_view text;
};

inline constexpr Word<AbiType::Kind> kAbiKinds[] = {{AbiType::Kind::Void, "void"},
                                                    {AbiType::Kind::Scalar, "scalar"},
                                                    {AbiType::Kind::Registers, "registers"},
                                                    {AbiType::Kind::Memory, "memory"}};

inline constexpr Word<DebugDetail> kDebugDetails[] = {
    {DebugDetail::None, "none"}, {DebugDetail::Places, "places"}, {DebugDetail::Full, "full"}};

inline constexpr Word<debug::Attribute::Kind> kAttributeKinds[] = {
    {debug::Attribute::Kind::Flag, "flag"},
    {debug::Attribute::Kind::Unsigned, "unsigned"},
    {debug::Attribute::Kind::Signed, "signed"},
    {debug::Attribute::Kind::Text, "text"},
    {debug::Attribute::Kind::Entry, "entry"},
    {debug::Attribute::Kind::Constant, "constant"},
    {debug::Attribute::Kind::Static, "static"},
    {debug::Attribute::Kind::ThreadLocal, "thread_local"},
    {debug::Attribute::Kind::VirtualBase, "virtual_base"}};

// The low three bits of an operand. The rest is an index, a distance in instructions, or the number itself.
enum OperandCode : u8 { kInstCode = 0, kConstantCode = 1, kGlobalCode = 2, kSlotCode = 3, kSmallI8Code = 4 };
inline constexpr u32 kOperandCodeBits = 3;

// What many instructions have in common, stored once.
struct Form {
  Op op = Op::Nop;
  Type type = Type::Void;
  u8 flags = 0;
  u8 detail = 0;
  AtomicOp atomic_op = AtomicOp::Exchange;
};

// Whether `imm` is stored as a number, and not as part of the form or of what it refers to.
constexpr bool stores_imm(Op op) { return has_trait(op, kHasImm) && op != Op::AtomicRmw; }

template <class Coder>
void transfer(Coder& coder, Form& form) {
  coder.word(form.op, kOpNames);
  coder.word(form.type, kTypeNames);
  coder.words(form.flags, spelling::flags_of(form.op));
  if (!spelling::details_of(form.op).empty()) coder.word(form.detail, spelling::details_of(form.op));
  if (has_trait(form.op, kHasAlignment)) coder.number(form.detail, kMaxAlignmentBits);
  if (form.op == Op::AtomicRmw) coder.word(form.atomic_op, spelling::kAtomicOps);
}

template <class Coder>
void transfer_alignment(Coder& coder, u32& alignment) {
  u32 bits = std::countr_zero(std::max(alignment, 1u));
  coder.number(bits, kMaxAlignmentBits);
  alignment = u32{1} << bits;
}

template <class Coder>
void transfer(Coder& coder, AbiType& type) {
  coder.word(type.kind, kAbiKinds);
  if (type.kind == AbiType::Kind::Scalar) {
    coder.word(type.parts[0], kTypeNames);
    coder.word(type.extension, spelling::kExtensions);
    type = AbiType::scalar(type.parts[0], type.extension);
  }
  if (!type.is_aggregate()) return;
  coder.number(type.size, kMaxObjectSize);
  transfer_alignment(coder, type.alignment);
  coder.flags(type.has_loose_members, type.is_wide_vector);
  if (type.kind == AbiType::Kind::Memory) return;
  static_assert(AbiType::kMaxParts == 4);
  for (Type& part : type.parts) coder.word(part, kTypeNames);
}

template <class Coder>
void transfer(Coder& coder, Signature& signature) {
  transfer(coder, signature.result);
  coder.list(signature.params, [&](AbiType& type) { transfer(coder, type); });
  coder.number(signature.fixed_count, signature.params.size());
  coder.flags(signature.is_variadic);
}

template <class Coder>
void transfer(Coder& coder, Global& global) {
  coder.text(global.name);
  coder.word(global.kind, spelling::kKinds);
  coder.word(global.linkage, spelling::kLinkages);
  coder.word(global.visibility, spelling::kVisibilities);
  coder.words(global.attributes, spelling::kAttributes);
  coder.flags(global.is_defined);
  coder.number(global.string_char_size, 4);
  transfer_alignment(coder, global.alignment);
  coder.number(global.size, kMaxObjectSize);
  coder.text(global.section);
  coder.text(global.version);
  coder.optional_global(global.alias_of);
  coder.optional_global(global.group);
}

template <class Coder>
void transfer(Coder& coder, Data& data) {
  coder.bytes(data.bytes);
  u64 end = 0;
  coder.list(data.references, [&](DataReference& reference) {
    u64 gap = reference.offset - end;
    coder.number(gap, kMaxObjectSize);
    coder.global(reference.target);
    coder.optional_global(reference.minus);
    coder.signed_number(reference.addend);
    coder.number(reference.size, 8);
    reference.offset = end + gap;
    end = reference.offset + reference.size;
  });
}

template <class Coder>
void transfer(Coder& coder, Initializer& initializer) {
  coder.global(initializer.function);
  coder.number(initializer.priority, Initializer::kDefaultPriority);
  coder.flags(initializer.at_exit);
}

template <class Coder>
void transfer(Coder& coder, Slot& slot, DebugDetail detail) {
  coder.number(slot.size, kMaxObjectSize);
  transfer_alignment(coder, slot.alignment);
  slot.stays_in_memory &= detail == DebugDetail::Full;
  coder.flags(slot.has_array, slot.has_char_array, slot.stays_in_memory, slot.holds_address);
  if (detail != DebugDetail::None) coder.entry(slot.variable);
  if (detail == DebugDetail::Full) coder.number(slot.inlined_call);
}

template <class Coder>
void transfer(Coder& coder, Constant& constant) {
  coder.word(constant.type, kTypeNames);
  coder.number(constant.low);
  if (size_of(constant.type) > 8) coder.number(constant.high);
}

template <class Coder>
void transfer(Coder& coder, Pad& pad) {
  coder.list(pad.catches, [&](GlobalId& type) { coder.optional_global(type); });
  coder.list(pad.allowed, [&](GlobalId& type) { coder.global(type); });
  coder.flags(pad.has_filter, pad.is_cleanup);
}

template <class Coder>
void transfer(Coder& coder, InlineAsm& statement) {
  coder.text(statement.text);
  coder.list(statement.operands, [&](AsmOperand& operand) {
    coder.text(operand.constraint);
    coder.text(operand.name);
    coder.text(operand.register_name);
    coder.word(operand.type, kTypeNames);
    coder.flags(operand.in_memory);
  });
  coder.list(statement.clobbers, [&](std::string_view& name) { coder.text(name); });
  coder.list(statement.labels, [&](std::string_view& name) { coder.text(name); });
  coder.flags(statement.is_volatile, statement.is_basic);
}

// `line` is that of the location before.
template <class Coder>
void transfer(Coder& coder, Location& location, u32& line, DebugDetail detail) {
  auto step = static_cast<i32>(location.line - line);
  coder.signed_number(step);
  line = location.line = line + step;
  coder.file(location.file);
  coder.number(location.inlined_at);
  if (detail == DebugDetail::Full || location.inlined_at != 0) coder.scope(location.scope);
  if (detail != DebugDetail::Full) return;
  coder.number(location.call);
  coder.number(location.binding_count);
  if (location.binding_count != 0) coder.number(location.first_binding);
  coder.flags(location.is_prologue);
}

// All but its value.
template <class Coder>
void transfer(Coder& coder, VariableValue& binding) {
  coder.entry(binding.variable);
  coder.signed_number(binding.addend);
  coder.number(binding.offset);
  coder.number(binding.size, 16);
  coder.number(binding.whole_size);
  coder.flags(binding.is_address);
}

// Tags and keys have DWARF's numbers.
template <class Coder>
void transfer(Coder& coder, debug::Attribute& attribute) {
  coder.number(attribute.key);
  coder.word(attribute.kind, kAttributeKinds);
  if (attribute.kind == debug::Attribute::Kind::Text) {
    std::string_view text = attribute.text();
    coder.text(text);
    attribute.length = text.size();
    attribute.number = std::bit_cast<u64>(text.data());
  } else if (attribute.kind == debug::Attribute::Kind::Entry) {
    u32 entry = attribute.number;
    coder.entry(entry);
    attribute.number = entry;
  } else if (attribute.kind != debug::Attribute::Kind::Flag) {
    coder.number(attribute.number);
  }
}

// The debug records name globals by their bare indices.
template <class Coder>
void transfer_symbol(Coder& coder, u32& symbol) {
  static_assert(debug::kNoSymbol == GlobalId::kNone);
  GlobalId id(symbol);
  coder.optional_global(id);
  symbol = id.index;
}

inline std::array<u32*, 4> table_symbols(debug::Unit& unit) {
  return {&unit.abbreviations, &unit.lines, &unit.ranges, &unit.locations};
}

template <class Coder>
void transfer_table_symbols(Coder& coder, debug::Unit& unit) {
  for (u32* symbol : table_symbols(unit)) transfer_symbol(coder, *symbol);
}

// The kinds of definition, and the end of their list.
enum DefinitionCode : u8 { kEndCode = 0, kFunctionCode = 1, kVariableCode = 2, kAssemblyCode = 3 };

}  // namespace quern::ir::bytecode
