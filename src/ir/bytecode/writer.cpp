// Encodes a module. Tables take in only what the definitions use, so they are written last, and stored first.
#include <unordered_map>

#include "base/bytes.h"
#include "ir/bytecode/records.h"

namespace quern::ir {
namespace bytecode {
namespace {

// Gives keys the numbers from 0 up, in the order in which they are first seen.
template <class Key>
class Numbering {
 public:
  u32 operator()(Key key) {
    const auto [found, is_new] = numbers_.try_emplace(key, keys.size());
    if (is_new) keys.push_back(key);
    return found->second;
  }

  bool contains(Key key) const { return numbers_.contains(key); }

  std::vector<Key> keys;

 private:
  std::unordered_map<Key, u32> numbers_;
};

class Writer {
 public:
  // These globals get the first numbers.
  Writer(const ModuleStore& store, DebugDetail detail, std::span<const u32> globals)
      : store_(store),
        module_(store.module()),
        debug_(module_.debug.get()),
        detail_(debug_ ? detail : DebugDetail::None) {
    texts_({});
    entries_(0);
    for (const u32 index : globals) globals_(index);
  }

  std::string run();
  std::vector<u32> used_globals() const { return globals_.keys; }

  // The Coder of records.h.

  template <class T>
  void number(T value, u64 = 0) {
    out_.number(static_cast<u64>(value));
  }
  void signed_number(i64 value) { out_.number(zigzag(value)); }
  template <class... Bools>
  void flags(Bools... values) {
    u32 bits = 0, position = 0;
    ((bits |= u32{values} << position++), ...);
    out_.number(bits);
  }
  template <class Enum>
  void word(Enum value, std::span<const std::string_view> names) {
    QUERN_CHECK(static_cast<u32>(value) < names.size());
    out_.number(words_(names[static_cast<u32>(value)]));
  }
  template <class Enum, std::size_t kCount>
  void word(Enum value, const Word<Enum> (&words)[kCount]) {
    const auto found = std::ranges::find(words, value, &Word<Enum>::value);
    QUERN_CHECK(found != std::end(words));
    out_.number(words_(found->text));
  }
  void words(u32 bits, std::span<const std::string_view> names) {
    out_.number(std::popcount(bits));
    for (; bits != 0; bits &= bits - 1) word(std::countr_zero(bits), names);
  }
  void text(std::string_view value) { out_.number(texts_(value)); }
  void bytes(std::span<const u8> value) { out_.string(as_text(value)); }
  void global(GlobalId id) { out_.number(globals_(id.index)); }
  void optional_global(GlobalId id) { out_.number(id ? globals_(id.index) + 1 : 0); }
  void entry(u32 index) { out_.number(detail_ == DebugDetail::Full ? index : entries_(index)); }
  void scope(u32 index);
  void file(u32 index) { out_.number(index); }
  template <class Items, class Transfer>
  void list(const Items& items, Transfer transfer_item) {
    out_.number(items.size());
    for (auto item : items) transfer_item(item);
  }

 private:
  template <class Write>
  std::string section(Write write) {
    write();
    return std::exchange(out_.bytes, {});
  }

  void write_definitions();
  void write_function(const Function& function);
  void write_locations(const Function& function);
  void write_instruction(const Function& function, InstId id);
  void write_successors(const Function& function, BlockId block);
  u64 code_of(const Function& function, Value value, u32 position);
  void write_debug_records();
  void write_entry(debug::Entry entry, std::span<const debug::Attribute> attributes);
  void write_globals();

  const ModuleStore& store_;
  const Module& module_;
  debug::Unit* const debug_;
  const DebugDetail detail_;
  Output out_;

  Numbering<std::string_view> words_;
  Numbering<std::string_view> texts_;
  Numbering<u64> forms_;
  Numbering<u32> globals_;
  Numbering<u32> signatures_;
  Numbering<u32> entries_;  // unless all are kept

  // Of the function in hand.
  static constexpr u32 kUnlinked = ~u32{0};
  FlatVector<u32> positions_;  // by instruction
  FlatVector<u32> block_positions_;
  Numbering<u32> constants_;
  FlatVector<LocationIndex> location_numbers_;  // empty if none is stored
  LocationIndex location_ = 0;
  std::optional<u32> jump_targets_;  // where the latest indirect jump's successors start
};

std::string Writer::run() {
  const std::string definitions = section([&] { write_definitions(); });
  const std::string debug_records = section([&] { write_debug_records(); });
  const std::string globals = section([&] { write_globals(); });
  const std::string shapes = section([&] {
    list(signatures_.keys, [&](u32 index) {
      Signature signature = module_[SignatureId(index)];
      transfer(*this, signature);
    });
    list(forms_.keys, [&](u64 key) {
      Form form;
      std::memcpy(static_cast<void*>(&form), &key, sizeof form);
      transfer(*this, form);
    });
  });
  list(words_.keys, [&](std::string_view word) { out_.string(word); });
  list(texts_.keys, [&](std::string_view text) { out_.string(text); });
  return out_.bytes + shapes + globals + debug_records + definitions;
}

void Writer::write_definitions() {
  for (const ModuleStore::Definition& definition : store_.definitions()) {
    number(definition.function ? kFunctionCode : definition.variable ? kVariableCode : kAssemblyCode);
    if (definition.function) {
      write_function(*definition.function);
    } else if (definition.variable) {
      global(definition.variable);
      Data data = definition.data;
      transfer(*this, data);
    } else {
      text(definition.assembly);
    }
  }
  number(kEndCode);
  list(module_.initializers, [&](Initializer& initializer) { transfer(*this, initializer); });
  // These are symbols of the object whether or not anything refers to them.
  for (u32 index = 0; index < module_.global_count(); ++index) {
    const Global& other = module_[GlobalId(index)];
    if (other.alias_of || other.linkage == Linkage::Common || !other.version.empty()) globals_(index);
  }
}

void Writer::write_function(const Function& function) {
  positions_.assign(function.insts.size(), kUnlinked);
  block_positions_.assign(function.blocks.size(), 0);
  u32 count = 0;
  for (u32 position = 0; position < function.layout.size(); ++position) {
    block_positions_[function.layout[position].index] = position;
    for (const InstId id : function.insts_of(function.layout[position])) positions_[id.index] = count++;
  }
  global(function.global);
  number(signatures_(function.signature.index));
  optional_global(function.personality);
  number(function.target_features);
  list(function.slots, [&](Slot& slot) { transfer(*this, slot, detail_); });
  const std::size_t heading_end = out_.bytes.size();

  constants_ = {};
  location_ = 0;
  jump_targets_ = {};
  number(count);
  if (detail_ == DebugDetail::Full) {
    number(function.inlined_call_count);
    list(function.bindings, [&](VariableValue& binding) {
      transfer(*this, binding);
      const bool is_at_hand =
          binding.value && !(binding.value.is_inst() && positions_[binding.value.index()] == kUnlinked);
      number(is_at_hand ? code_of(function, binding.value, 0) + 1 : 0);
    });
  }
  if (detail_ != DebugDetail::None) write_locations(function);
  list(function.layout, [&](BlockId block) {
    flags(function[block].is_cold);
    optional_global(function[block].label);
    for (const InstId id : function.insts_of(block)) write_instruction(function, id);
  });

  // The constants go before the body that has chosen them.
  const std::string body = out_.bytes.substr(heading_end);
  out_.bytes.resize(heading_end);
  list(constants_.keys, [&](u32 index) {
    Constant constant = index < function.constants.size()
                            ? function.constants[index]
                            : Constant{.type = static_cast<Type>(index - function.constants.size())};
    transfer(*this, constant);
  });
  out_.bytes += body;
}

// The optimizer leaves many that nothing refers to. A location comes after the one that it is inlined at.
void Writer::write_locations(const Function& function) {
  const u32 count = function.locations.size();
  FlatVector<bool> is_used;
  is_used.resize(std::max(count, 1u));
  for (const BlockId block : function.layout) {
    for (const InstId id : function.insts_of(block)) is_used[count ? function[id].location : 0] = true;
  }
  for (u32 index = count; index-- > 0;) {
    is_used[index] |= index <= kClosingLocation;
    is_used[function.locations[index].inlined_at] |= is_used[index];
  }
  FlatVector<Location> kept;
  location_numbers_.assign(count, 0);
  for (u32 index = 0; index < count; ++index) {
    if (!is_used[index]) continue;
    location_numbers_[index] = kept.size();
    kept.push_back(function.locations[index]).inlined_at = location_numbers_[function.locations[index].inlined_at];
  }
  u32 line = 0;
  list(kept, [&](Location& location) { transfer(*this, location, line, detail_); });
}

u64 Writer::code_of(const Function& function, Value value, u32 position) {
  const auto code = [](u64 payload, u32 kind) { return payload << kOperandCodeBits | kind; };
  if (value.is_small())
    return code(zigzag(value.small_value()), kSmallI8Code + std::countr_zero(size_of(value.small_type())));
  if (value.is_slot()) return code(value.index(), kSlotCode);
  if (value.is_global()) return code(globals_(value.index()), kGlobalCode);
  if (!value.is_inst()) return code(constants_(value.index()), kConstantCode);
  if (positions_[value.index()] != kUnlinked) return code(zigzag(i64{position} - positions_[value.index()]), kInstCode);
  // Code that nothing reaches may use an instruction that is gone. It gets a zero of that type.
  return code(constants_(function.constants.size() + static_cast<u32>(function.type_of(value))), kConstantCode);
}

void Writer::write_instruction(const Function& function, InstId id) {
  const Inst& inst = function[id];
  const auto operand = [&](Value value) { number(code_of(function, value, positions_[id.index])); };
  const bool has_detail = has_trait(inst.op, kHasAlignment) || !spelling::details_of(inst.op).empty();
  const Form form{inst.op, inst.type, inst.flags, has_detail ? inst.detail : u8{0},
                  inst.op == Op::AtomicRmw ? static_cast<AtomicOp>(inst.imm) : AtomicOp{}};
  u64 key = 0;
  std::memcpy(&key, &form, sizeof form);
  const LocationIndex location = location_numbers_.empty() ? 0 : location_numbers_[inst.location];
  number(u64{forms_(key)} << 1 | (location != location_));
  if (location != location_) signed_number(i64{location} - location_);
  location_ = location;

  for (const Value value : std::span(inst.args, operand_count(inst.op))) operand(value);
  if (has_trait(inst.op, kHasList)) list(function.list(inst), operand);
  if (stores_imm(inst.op)) signed_number(inst.imm);
  switch (inst.op) {
  case Op::Load:
  case Op::Store: number(inst.alias_class()); break;
  case Op::Call:
  case Op::Invoke: number(signatures_(inst.signature().index)); break;
  case Op::Phi:
    for (const BlockId from : function.phi_blocks(inst)) number(block_positions_[from.index]);
    break;
  case Op::Switch:
    list(function.switch_cases(inst), [&](SwitchCase range) {
      signed_number(range.low);
      number(static_cast<u64>(range.high) - range.low);
      number(range.successor);
    });
    break;
  case Op::Asm: {
    InlineAsm statement = *function.asms[inst.imm];
    transfer(*this, statement);
    break;
  }
  case Op::LandingPad: {
    Pad pad = function.pads[inst.imm];
    transfer(*this, pad);
    break;
  }
  default: break;
  }
  if (is_terminator(inst.op)) write_successors(function, inst.block);
}

void Writer::write_successors(const Function& function, BlockId block) {
  if (function.terminator(block).op == Op::IndirectJump) {
    const bool is_shared =
        std::exchange(jump_targets_, function[block].successor_start) == function[block].successor_start;
    flags(is_shared);
    if (is_shared) return;
  }
  list(function.successors(block),
       [&](BlockId target) { signed_number(i64{block_positions_[target.index]} - block_positions_[block.index]); });
}

// Of the scopes, only the functions are kept for the interpreter.
void Writer::scope(u32 index) {
  while (detail_ != DebugDetail::Full && index != 0 && (*debug_)[debug::EntryId(index)].tag != debug::Tag::Function) {
    index = (*debug_)[debug::EntryId(index)].parent.index;
  }
  entry(index);
}

void Writer::write_entry(debug::Entry entry, std::span<const debug::Attribute> attributes) {
  number(entry.tag);
  flags(entry.is_automatic);
  transfer_symbol(*this, entry.symbol);
  list(attributes, [&](debug::Attribute& attribute) { transfer(*this, attribute); });
}

void Writer::write_debug_records() {
  word(detail_, kDebugDetails);
  if (detail_ == DebugDetail::None) return;
  const bool is_full = detail_ == DebugDetail::Full;
  text(is_full ? debug_->directory : "");
  list(debug_->files, [&](std::string_view path) { text(path); });
  if (is_full) {
    number(debug_->size());
    for (u32 index = 0; index < debug_->size(); ++index) {
      const debug::Entry& written = (*debug_)[debug::EntryId(index)];
      if (index != 0) number(index - 1 - written.parent.index);
      write_entry(written, written.attributes());
    }
    transfer_table_symbols(*this, *debug_);
    FlatVector<u32> symbols;
    for (u32 symbol = 0; symbol < debug_->functions.size(); ++symbol) {
      if (debug_->functions[symbol].entry) symbols.push_back(symbol);
    }
    list(symbols, [&](u32 symbol) {
      global(GlobalId(symbol));
      entry(debug_->functions[symbol].entry.index);
      transfer_symbol(*this, debug_->functions[symbol].start_symbol);
    });
    return;
  }

  for (u32 index = 0; index < debug_->size(); ++index) {
    const debug::Entry& candidate = (*debug_)[debug::EntryId(index)];
    if (candidate.tag == debug::Tag::Variable && globals_.contains(candidate.symbol)) entries_(index);
  }
  number(entries_.keys.size());
  for (u32 position = 0; position < entries_.keys.size(); ++position) {
    const debug::Entry& whole = (*debug_)[debug::EntryId(entries_.keys[position])];
    SmallVector<debug::Attribute> kept;
    for (const debug::Attribute& attribute : whole.attributes()) {
      if (attribute.key == debug::Key::Name || attribute.key == debug::Key::File || attribute.key == debug::Key::Line) {
        kept.push_back(attribute);
      }
    }
    // Each is a child of the root.
    if (position != 0) number(position - 1);
    write_entry({.tag = whole.tag, .symbol = whole.tag == debug::Tag::Variable ? whole.symbol : debug::kNoSymbol},
                kept);
  }
}

// A global may name further ones.
void Writer::write_globals() {
  for (u32 position = 0; position < globals_.keys.size(); ++position) {
    Global written = module_[GlobalId(globals_.keys[position])];
    flags(globals_.keys[position] < static_cast<u32>(RuntimeFunction::Count));
    transfer(*this, written);
  }
  const std::string records = std::exchange(out_.bytes, {});
  number(globals_.keys.size());
  out_.bytes += records;
}

}  // namespace
}  // namespace bytecode

std::optional<std::string> encode_module(const ModuleStore& store, DebugDetail detail) {
  // A first run finds the globals that are needed. They keep their order, and so do the symbols of an object.
  bytecode::Writer trial(store, detail, {});
  trial.run();
  std::vector<u32> globals = trial.used_globals();
  std::ranges::sort(globals);
  const std::string bytes = bytecode::Writer(store, detail, globals).run();
  if (bytes.size() > bytecode::kMaxModuleSize) return {};
  return bytecode::compress(bytes);
}

}  // namespace quern::ir
