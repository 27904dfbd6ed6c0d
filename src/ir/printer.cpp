// Prints the text form of the IR.
#include <charconv>
#include <cmath>

#include "base/bytes.h"
#include "base/format.h"
#include "base/integer.h"
#include "ir/module_store.h"
#include "ir/spelling.h"
#include "ir/text.h"

namespace quern::ir {
namespace {

template <class Enum>
std::string_view word(std::span<const std::string_view> table, Enum value) {
  return table[static_cast<u8>(value)];
}

class Printer {
 public:
  Printer(std::string& out, const Module& module) : out_(out), module_(module) {}

  void print_function(const Function& function);
  void print_module(const ModuleStore& store);
  void put_heading(const Function& function);
  void put_inst(const Function& function, InstId id, const Numbering& numbering) {
    function_ = &function;
    numbering_ = numbering;
    put_inst(id);
  }

 private:
  template <class... Args>
  void put(fmt::format_string<const Args&...> pattern, const Args&... args) {
    append_format(out_, pattern, args...);
  }
  template <class Range, class Print>
  void put_list(const Range& items, Print print) {
    std::string_view separator;
    for (const auto& item : items) {
      out_ += std::exchange(separator, ", ");
      print(item);
    }
  }
  void put_bit_names(u32 bits, std::span<const std::string_view> names) {
    for (u32 bit = 0; bit < names.size(); ++bit) {
      if (bits >> bit & 1) put_word(names[bit]);
    }
  }
  void put_string(std::string_view text);
  void put_string_property(std::string_view key, std::string_view text);
  void put_global(GlobalId id);
  void put_global_property(std::string_view key, GlobalId id);
  void put_properties(GlobalId id);
  void put_variable(GlobalId id, const Data& data);
  void put_abi_type(const AbiType& type);
  void put_signature(SignatureId id);
  void put_number(Type type, u128 bits);
  void put_value(Value value, Type implied = Type::Void);
  void put_block(BlockId id) { put_numbered("b", numbering_.blocks[id.index]); }
  // These two are for what nearly every line has.
  void put_word(std::string_view text) { (out_ += ' ') += text; }
  void put_numbered(std::string_view prefix, i64 number) {
    std::array<char, 24> text;
    out_.append(text.data(),
                std::to_chars(std::copy(prefix.begin(), prefix.end(), text.begin()), text.end(), number).ptr);
  }
  void put_inst(InstId id);
  void put_plain_operands(const Inst& inst);
  void put_call(const Inst& inst);
  void put_switch(const Inst& inst);
  void put_asm(const Inst& inst);
  void put_pad(const Pad& pad);
  void number_function();
  void print_declarations(std::span<const bool> has_definition);

  std::string& out_;
  const Module& module_;
  const Function* function_ = nullptr;
  FlatVector<i32> value_numbers_;
  FlatVector<i32> block_numbers_;
  Numbering numbering_;  // with no slots, these keep their ids
  FlatVector<bool> is_mentioned_;
};

void Printer::put_string(std::string_view text) {
  out_ += '"';
  for (const char c : text) {
    if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
      out_ += c;
    } else {
      put("\\{:02x}", static_cast<u8>(c));
    }
  }
  out_ += '"';
}

void Printer::put_string_property(std::string_view key, std::string_view text) {
  if (text.empty()) return;
  put(" {} ", key);
  put_string(text);
}

void Printer::put_global(GlobalId id) {
  if (!id) return put("none");
  if (!is_mentioned_.empty()) is_mentioned_[id.index] = true;
  const std::string_view name = module_[id].name;
  out_ += '@';
  if (name.empty()) {
    put(".{}", id.index);
  } else if (std::all_of(name.begin(), name.end(), spelling::is_name_char)) {
    out_ += name;
  } else {
    put_string(name);
  }
}

void Printer::put_global_property(std::string_view key, GlobalId id) {
  if (!id) return;
  put(" {} ", key);
  put_global(id);
}

void Printer::put_properties(GlobalId id) {
  const Global& global = module_[id];
  if (global.linkage != Linkage::External) put(" {}", word(spelling::kLinkages, global.linkage));
  if (global.visibility != Visibility::Default) put(" {}", word(spelling::kVisibilities, global.visibility));
  put_bit_names(global.attributes, spelling::kAttributes);
  if (global.size != 0) put(" size {}", global.size);
  if (global.alignment != 1) put(" align {}", global.alignment);
  if (global.string_char_size != 0) put(" string {}", global.string_char_size);
  put_string_property("section", global.section);
  put_string_property("version", global.version);
  put_global_property("alias", global.alias_of);
  put_global_property("group", global.group);
}

void Printer::put_variable(GlobalId id, const Data& data) {
  put("{} ", word(spelling::kKinds, module_[id].kind));
  put_global(id);
  put_properties(id);
  put(" = ");
  put_string(as_text(data.bytes));
  for (const DataReference& reference : data.references) {
    put(" [{}: ", reference.offset);
    put_global(reference.target);
    if (reference.minus) {
      put(" minus ");
      put_global(reference.minus);
    }
    if (reference.addend != 0) put(" plus {}", reference.addend);
    if (reference.size != 8) put(" size {}", reference.size);
    out_ += ']';
  }
  out_ += '\n';
}

void Printer::put_abi_type(const AbiType& type) {
  if (type.kind == AbiType::Kind::Memory)
    return put("memory({}, {}{})", type.size, type.alignment, type.is_wide_vector ? " vector" : "");
  if (type.kind == AbiType::Kind::Registers) {
    put("registers({}, {}{}", type.size, type.alignment, type.has_loose_members ? " loose" : "");
    for (u32 part = 0; part < AbiType::kMaxParts; ++part) {
      if (part < 2 || type.parts[part] != Type::Void) put(", {}", type_name(type.parts[part]));
    }
    return out_.push_back(')');
  }
  out_ += type_name(type.parts[0]);
  if (type.extension != Extension::None) put(" {}", word(spelling::kExtensions, type.extension));
}

void Printer::put_signature(SignatureId id) {
  const Signature& signature = module_[id];
  out_ += '(';
  put_list(signature.params.first(signature.fixed_count), [this](const AbiType& type) { put_abi_type(type); });
  if (signature.is_variadic) out_ += signature.fixed_count != 0 ? ", ..." : "...";
  for (const AbiType& type : signature.params.subspan(signature.fixed_count)) {
    out_ += ", ";
    put_abi_type(type);
  }
  out_ += ')';
  if (signature.result.kind == AbiType::Kind::Void) return;
  out_ += " -> ";
  put_abi_type(signature.result);
}

// Finite floats are in decimal, and whatever is neither that nor a word shows its bits.
void Printer::put_number(Type type, u128 bits) {
  const u64 low = static_cast<u64>(bits);
  if (is_word(type)) return put_numbered("", static_cast<i64>(low));
  const auto put_finite = [this](auto number) {
    if (!std::isfinite(number)) return false;
    std::array<char, 32> text;
    out_.append(text.data(), std::to_chars(text.begin(), text.end(), number).ptr);
    return true;
  };
  if (type == Type::F32 && put_finite(std::bit_cast<float>(static_cast<u32>(low)))) return;
  if (type == Type::F64 && put_finite(std::bit_cast<double>(low))) return;
  if (high_half(bits) == 0) return put("0x{:x}", low);
  put("0x{:x}{:016x}", high_half(bits), low);
}

void Printer::put_value(Value value, Type implied) {
  if (!value) return put("none");
  if (value.is_inst()) return put_numbered("%", numbering_.values[value.index()]);
  if (value.is_global()) return put_global(value.global());
  if (value.is_slot())
    return put_numbered("$", numbering_.slots.empty() ? value.index() : numbering_.slots[value.index()]);
  const Type type = function_->type_of(value);
  if (type != implied) (out_ += type_name(type)) += ' ';
  put_number(type, function_->constant_bits(value));
}

void Printer::put_plain_operands(const Inst& inst) {
  std::string_view separator = " ";
  const auto separate = [&] { out_ += std::exchange(separator, ", "); };
  function_->for_each_operand(inst, [&](Value value) {
    separate();
    put_value(value, inst.op == Op::ICmp || inst.op == Op::FCmp ? Type::Void : inst.type);
  });
  const bool is_access = inst.op == Op::Load || inst.op == Op::Store;
  if (is_access) {
    if (inst.imm != 0) put(" offset {}", inst.imm);
    if (inst.alias_class() != 0) put(" alias {}", inst.alias_class());
  } else if (inst.op == Op::AtomicRmw) {
    put(", {}", word(spelling::kAtomicOps, inst.imm));
  } else if (has_trait(inst.op, kHasImm)) {
    separate();
    put("{}", inst.imm);
  }
  const u32 natural = !is_access ? 1 : size_of(inst.op == Op::Load ? inst.type : function_->type_of(inst.args[1]));
  if (has_trait(inst.op, kHasAlignment) && inst.alignment() != natural) put(" align {}", inst.alignment());
}

void Printer::put_call(const Inst& inst) {
  out_ += ' ';
  put_value(inst.args[0]);
  out_ += '(';
  put_list(function_->list(inst), [this](Value value) { put_value(value); });
  out_ += ") as ";
  put_signature(inst.signature());
}

void Printer::put_switch(const Inst& inst) {
  put_plain_operands(inst);
  const std::span<const BlockId> targets = function_->successors(inst.block);
  out_ += " to ";
  put_block(targets[0]);
  for (const SwitchCase& range : function_->switch_cases(inst)) {
    put(" [{}", range.low);
    if (range.high != range.low) put(" to {}", range.high);
    out_ += ": ";
    put_block(targets[range.successor]);
    out_ += ']';
  }
}

void Printer::put_asm(const Inst& inst) {
  const InlineAsm& statement = *function_->asms[inst.imm];
  out_ += statement.is_volatile ? " effects" : "";
  out_ += statement.is_basic ? " basic " : " ";
  put_string(statement.text);
  for (u32 index = 0; index < statement.operands.size(); ++index) {
    const AsmOperand& operand = statement.operands[index];
    out_ += " [";
    put_string(operand.constraint);
    put(" {}", type_name(operand.type));
    put_string_property("name", operand.name);
    put_string_property("register", operand.register_name);
    out_ += operand.in_memory ? " memory: " : ": ";
    put_value(function_->list(inst)[index]);
    out_ += ']';
  }
  for (const std::string_view clobber : statement.clobbers) put_string_property("clobber", clobber);
  for (const std::string_view label : statement.labels) put_string_property("label", label);
}

void Printer::put_pad(const Pad& pad) {
  for (const GlobalId type : pad.catches) {
    out_ += " catch ";
    put_global(type);
  }
  if (pad.has_filter) out_ += " filter";
  for (const GlobalId type : pad.allowed) {
    out_ += " allow ";
    put_global(type);
  }
  if (pad.is_cleanup) out_ += " cleanup";
}

void Printer::put_inst(InstId id) {
  const Inst& inst = (*function_)[id];
  const i32 number = numbering_.values[id.index];
  if (number >= 0) {
    put_numbered("%", number);
    out_ += " = ";
  }
  out_ += op_name(inst.op);
  put_bit_names(inst.flags, spelling::flags_of(inst.op));
  if (const auto details = spelling::details_of(inst.op); !details.empty()) put_word(details[inst.detail]);
  if (number >= 0) put_word(type_name(inst.type));
  switch (inst.op) {
  case Op::Call:
  case Op::Invoke: put_call(inst); break;
  case Op::Switch: put_switch(inst); break;
  case Op::Asm: put_asm(inst); break;
  case Op::LandingPad: put_pad(function_->pads[inst.imm]); break;
  case Op::Phi:
    for (u32 index = 0; index < inst.list_size(); ++index) {
      out_ += " [";
      put_block(function_->phi_blocks(inst)[index]);
      out_ += ": ";
      put_value(function_->list(inst)[index], inst.type);
      out_ += ']';
    }
    break;
  default: put_plain_operands(inst);
  }
  if (is_terminator(inst.op) && inst.op != Op::Switch && (*function_)[inst.block].successor_count != 0) {
    out_ += inst.op == Op::Jump ? " " : " to ";
    put_list(function_->successors(inst.block), [this](BlockId block) { put_block(block); });
  }
}

// What is not in the function keeps the number -1, which shows in the dump of a broken one.
void Printer::number_function() {
  const Function& function = *function_;
  value_numbers_.assign(function.insts.size(), -1);
  block_numbers_.assign(function.blocks.size(), -1);
  i32 values = 0;
  i32 blocks = 0;
  for (const BlockId block : function.layout) {
    block_numbers_[block.index] = blocks++;
    for (const InstId id : function.insts_of(block)) {
      if (has_result(function[id])) value_numbers_[id.index] = values++;
    }
  }
  numbering_ = {value_numbers_, block_numbers_};
}

void Printer::put_heading(const Function& function) {
  out_ += "function ";
  put_global(function.global);
  put_signature(function.signature);
  put_properties(function.global);
  put_global_property("personality", function.personality);
  if (function.target_features != 0) put(" features {}", function.target_features);
}

void Printer::print_function(const Function& function) {
  function_ = &function;
  number_function();
  put_heading(function);
  out_ += " {\n";
  for (u32 index = 0; index < function.slots.size(); ++index) {
    print_slot(out_ += "  ", function.slots[index], index);
    out_ += '\n';
  }
  for (u32 index = 1; index < function.locations.size(); ++index) {
    const Location& location = function.locations[index];
    put("  location {}, {}, {}\n", location.line, location.file, location.inlined_at);
  }
  for (const BlockId block : function.layout) {
    put_block(block);
    out_ += function[block].is_cold ? ": cold" : ":";
    if (function[block].label) {
      out_ += " label ";
      put_global(function[block].label);
    }
    out_ += '\n';
    for (const InstId id : function.insts_of(block)) {
      out_ += "  ";
      put_inst(id);
      if (function[id].location != 0) put(" at {}", function[id].location);
      out_ += '\n';
    }
  }
  out_ += "}\n";
}

void Printer::print_module(const ModuleStore& store) {
  is_mentioned_.assign(module_.global_count(), false);
  FlatVector<bool> has_definition = is_mentioned_;
  for (const ModuleStore::Definition& definition : store.definitions()) {
    if (definition.function) {
      print_function(*definition.function);
      has_definition[definition.function->global.index] = true;
    } else if (definition.variable) {
      put_variable(definition.variable, definition.data);
      has_definition[definition.variable.index] = true;
    } else {
      out_ += "asm ";
      put_string(definition.assembly);
      out_ += '\n';
    }
  }
  for (const Initializer& initializer : module_.initializers) {
    out_ += initializer.at_exit ? "destructor " : "constructor ";
    put_global(initializer.function);
    put(" {}\n", initializer.priority);
  }
  print_declarations(has_definition);
}

// By name, since the order of the ids does not survive parsing.
void Printer::print_declarations(std::span<const bool> has_definition) {
  FlatVector<GlobalId> declared;
  for (u32 index = 0; index < module_.global_count(); ++index) {
    const Global& global = module_[GlobalId(index)];
    const bool matters = is_mentioned_[index] || global.alias_of || global.linkage == Linkage::Common;
    if (matters && !has_definition[index] && global.kind != GlobalKind::Label) declared.push_back(GlobalId(index));
  }
  std::stable_sort(declared.begin(), declared.end(),
                   [this](GlobalId a, GlobalId b) { return module_[a].name < module_[b].name; });
  for (const GlobalId id : declared) {
    put("declare {} ", word(spelling::kKinds, module_[id].kind));
    put_global(id);
    put_properties(id);
    out_ += '\n';
  }
}

class PrintingSink final : public ModuleStore {
 public:
  PrintingSink(Module& module, std::string& out) : ModuleStore(module), out_(out) {}
  void finish() override { Printer(out_, module()).print_module(*this); }

 private:
  std::string& out_;
};

}  // namespace

void print_function(std::string& out, const Module& module, const Function& function) {
  Printer(out, module).print_function(function);
}

void print_heading(std::string& out, const Module& module, const Function& function) {
  Printer(out, module).put_heading(function);
}

void print_slot(std::string& out, const Slot& slot, i32 number) {
  append_format(out, "${} = slot {} align {}{}{}{}", number, slot.size, slot.alignment, slot.has_array ? " array" : "",
                slot.has_char_array ? " char_array" : "", slot.stays_in_memory ? " in_memory" : "");
}

void print_instruction(std::string& out, const Module& module, const Function& function, InstId id,
                       const Numbering& numbering) {
  Printer(out, module).put_inst(function, id, numbering);
}

std::unique_ptr<Sink> make_printer(Module& module, std::string& out) {
  return std::make_unique<PrintingSink>(module, out);
}

}  // namespace quern::ir
