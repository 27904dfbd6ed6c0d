// Decodes a module. The checksum has caught damage by now, but nothing here relies on that: every index is checked as
// it is read, the links between instructions and blocks are made afresh, and the verifier has the last word.
#include <unordered_map>

#include "base/bytes.h"
#include "base/format.h"
#include "ir/bytecode/records.h"
#include "ir/verifier.h"

namespace quern::ir {
namespace bytecode {
namespace {

// Code generation has a table of them.
constexpr u32 kMaxInlinedCalls = 1 << 24;

class Reader {
 public:
  Reader(std::string_view bytes, ModuleStore& store) : in_(bytes), store_(store), module_(store.module()) {}

  DebugDetail run(DebugDetail least_detail);

  // The Coder of records.h.

  template <class T>
  void number(T& value, u64 most = ~u64{0} >> (64 - sizeof(T) * 8)) {
    value = static_cast<T>(in_.number(most));
  }
  template <class T>
  void signed_number(T& value) {
    value = static_cast<T>(unzigzag(in_.number(~u64{0} >> (64 - sizeof(T) * 8))));
  }
  template <class... Bools>
  void flags(Bools&... values) {
    u64 bits = in_.number();
    if (bits >> sizeof...(values))
      throw BytecodeError{"it needs a newer Quern: this one does not know one of its flags"};
    ((values = bits & 1, bits >>= 1), ...);
  }
  template <class Enum>
  void word(Enum& value, std::span<const std::string_view> names) {
    value = static_cast<Enum>(find_word(names, std::identity()) - names.begin());
  }
  template <class Enum, std::size_t kCount>
  void word(Enum& value, const Word<Enum> (&words)[kCount]) {
    value = find_word(words, &Word<Enum>::text)->value;
  }
  template <class Bits>
  void words(Bits& bits, std::span<const std::string_view> names) {
    bits = 0;
    for (u32 left = in_.count(), bit = 0; left > 0; --left) {
      word(bit, names);
      bits |= Bits{1} << bit;
    }
  }
  void text(std::string_view& value) { value = pick(texts_); }
  void bytes(std::span<const u8>& value) {
    const std::string_view stored = in_.string();
    value = as_bytes(stored);
  }
  void global(GlobalId& id) { id = pick(globals_); }
  void optional_global(GlobalId& id) {
    const u64 stored = in_.number(globals_.size());
    id = stored == 0 ? GlobalId() : globals_[stored - 1];
  }
  void entry(u32& index) { index = in_.index(entry_count_); }
  void scope(u32& index) { entry(index); }
  void file(u32& index) { index = in_.index(debug_->files.size()); }
  template <class T, class Transfer>
  void list(FlatVector<T>& items, Transfer transfer_item) {
    for (u32 left = in_.count(); left > 0; --left) {
      T item{};
      transfer_item(item);
      items.push_back(item);
    }
  }
  template <class T, class Transfer>
  void list(std::span<const T>& items, Transfer transfer_item) {
    FlatVector<T> read;
    list(read, transfer_item);
    items = module_.arena.copy(read);
  }

 private:
  template <class T>
  T pick(const FlatVector<T>& table) {
    return table[in_.index(table.size())];
  }

  template <class Table, class Text>
  auto find_word(const Table& table, Text text) -> decltype(std::begin(table)) {
    const std::string_view stored = pick(words_);
    const auto found = std::ranges::find(table, stored, text);
    if (found != std::end(table)) return found;
    require(stored.size() < 64 && std::ranges::all_of(stored, spelling::is_name_char), "a word is not one");
    throw BytecodeError{format("it needs a newer Quern: this one does not know '{}'", stored)};
  }

  void read_signature(SignatureId& id);
  void read_globals();
  void check_globals();
  void read_debug_records();
  void define_debug_label(u32 symbol);
  void read_entries();
  GlobalId defined_global();
  void read_variable();
  void read_function();
  void read_locations(Function& function);
  void check_scopes(const Function& function) const;
  void read_block(Function& function, BlockId block);
  void read_particulars(Function& function, Inst& inst);
  void read_successors(Function& function, BlockId block, Op op);
  Value value_of(Function& function, u64 code);
  void drop_debug_records();

  Input in_;
  ModuleStore& store_;
  Module& module_;
  DebugDetail detail_ = DebugDetail::None;
  debug::Unit* debug_ = nullptr;
  u32 entry_count_ = 0;

  FlatVector<std::string_view> words_;
  FlatVector<std::string_view> texts_;
  FlatVector<SignatureId> signatures_;
  FlatVector<Form> forms_;
  FlatVector<GlobalId> globals_;
  FlatVector<bool> has_definition_;    // by global
  FlatVector<debug::EntryId> owners_;  // by debug entry: itself, or for a block the nearest ancestor that is none

  // Of the function in hand.
  FlatVector<Value> constants_;
  u32 inst_count_ = 0;
  LocationIndex location_ = 0;
  BlockId indirect_jump_;  // the latest
};

DebugDetail Reader::run(DebugDetail least_detail) {
  list(words_, [&](std::string_view& word) { word = in_.string(); });
  list(texts_, [&](std::string_view& text) { text = module_.arena.copy_string(in_.string()); });
  list(signatures_, [&](SignatureId& id) { read_signature(id); });
  list(forms_, [&](Form& form) { transfer(*this, form); });
  read_globals();
  read_debug_records();
  while (const u64 code = in_.number(kAssemblyCode)) {
    if (code == kFunctionCode) read_function();
    if (code == kVariableCode) read_variable();
    if (code == kAssemblyCode) store_.add_assembly(pick(texts_), 0);
  }
  list(module_.initializers, [&](Initializer& initializer) {
    transfer(*this, initializer);
    require(module_[initializer.function].kind == GlobalKind::Function, "an initializer is not a function");
  });
  require(in_.at_end(), "something follows the end of a module");
  check_globals();
  if (detail_ < least_detail) drop_debug_records();
  return detail_;
}

void Reader::read_signature(SignatureId& id) {
  Signature signature;
  transfer(*this, signature);
  const auto is_valid = [&](const AbiType& type) {
    if (type.kind != AbiType::Kind::Registers) return true;
    const u32 most = module_.arch == Arch::X86_64 ? 2 : AbiType::kMaxParts;
    for (u32 part = 0; part < AbiType::kMaxParts; ++part) {
      const Type held = type.parts[part];
      if (held != Type::Void && (part >= most || held == Type::I128 || type.part_offset(part) >= type.size))
        return false;
    }
    return type.size <= 64;
  };
  const auto is_valid_param = [&](const AbiType& type) { return type.kind != AbiType::Kind::Void && is_valid(type); };
  require(is_valid(signature.result) && std::ranges::all_of(signature.params, is_valid_param),
          "a signature is impossible");
  id = module_.intern_signature(signature.result, signature.params, signature.fixed_count, signature.is_variadic);
}

// Until all have their ids, those that they name are positions in the table.
void Reader::read_globals() {
  const u32 count = in_.count();
  for (u32 position = 0; position < count; ++position) globals_.push_back(GlobalId(position));
  FlatVector<GlobalId> ids;
  for (u32 position = 0; position < count; ++position) {
    bool is_runtime_function;
    Global read;
    flags(is_runtime_function);
    transfer(*this, read);
    require(read.name.find('\0') == read.name.npos && (!read.name.empty() || read.linkage == Linkage::Private),
            "a global has no valid name");
    GlobalId id;
    for (u32 index = 0; is_runtime_function && index < static_cast<u32>(RuntimeFunction::Count); ++index) {
      if (module_[GlobalId(index)].name == read.name) id = GlobalId(index);
    }
    if (id) read = module_[id];
    ids.push_back(id ? id : module_.add_global(read));
  }
  for (const GlobalId id : ids) {
    for (GlobalId* named : {&module_[id].alias_of, &module_[id].group}) {
      if (*named) *named = ids[named->index];
    }
  }
  globals_ = std::move(ids);
  has_definition_.resize(module_.global_count());
}

void Reader::check_globals() {
  // Each chain of aliases is followed once, by the first global that leads to it.
  FlatVector<GlobalId> reached_from;
  reached_from.resize(module_.global_count());
  for (const GlobalId first : globals_) {
    const Global& checked = module_[first];
    require(!checked.has(kAttrIfunc | kAttrWeakRef) || checked.alias_of, "an alias has no target");
    require(checked.kind != GlobalKind::Label || (checked.linkage == Linkage::Private && !checked.alias_of),
            "a label is not private");
    require(!checked.alias_of || (!has_definition_[first.index] && module_[checked.alias_of].kind != GlobalKind::Label),
            "an alias has a definition, or names a label");
    require(!checked.alias_of || (checked.kind == GlobalKind::ThreadLocal) ==
                                     (module_[checked.alias_of].kind == GlobalKind::ThreadLocal),
            "only one side of an alias is thread-local");
    GlobalId id = first;
    for (; id && !reached_from[id.index]; id = module_[id].alias_of) reached_from[id.index] = first;
    require(!id || reached_from[id.index] != first, "aliases form a cycle");
  }
}

void Reader::read_debug_records() {
  word(detail_, kDebugDetails);
  if (detail_ == DebugDetail::None) return;
  debug_ = (module_.debug = std::make_shared<debug::Unit>()).get();
  text(debug_->directory);
  list(debug_->files, [&](std::string_view& path) { text(path); });
  require(!debug_->files.empty(), "the debug records have no main file");
  read_entries();
  if (detail_ != DebugDetail::Full) return;
  transfer_table_symbols(*this, *debug_);
  for (const u32* symbol : table_symbols(*debug_)) define_debug_label(*symbol);
  debug_->functions.resize(module_.global_count());
  for (u32 left = in_.count(); left > 0; --left) {
    debug::DefinedFunction& function = debug_->functions[pick(globals_).index];
    entry(function.entry.index);
    transfer_symbol(*this, function.start_symbol);
    if (function.start_symbol != debug::kNoSymbol) define_debug_label(function.start_symbol);
    require((*debug_)[function.entry].tag == debug::Tag::Function, "a function has the debug entry of something else");
  }
}

void Reader::define_debug_label(u32 symbol) {
  require(symbol != debug::kNoSymbol && module_[GlobalId(symbol)].kind == GlobalKind::Label &&
              !std::exchange(has_definition_[symbol], true),
          "the debug records lack a label of their own");
}

// Each comes after its parent.
void Reader::read_entries() {
  constexpr u32 kMaxDepth = 1 << 14;
  entry_count_ = in_.count();
  FlatVector<u32> depths{0};
  for (u32 index = 0; index < entry_count_; ++index) {
    if (index != 0) {
      const debug::EntryId parent(index - 1 - in_.index(index));
      require(depths.push_back(depths[parent.index] + 1) < kMaxDepth, "the debug records nest too deeply");
      debug_->add(parent, {});
    }
    debug::Entry& added = (*debug_)[debug::EntryId(index)];
    number(added.tag);
    owners_.push_back(added.tag == debug::Tag::Block && index != 0 ? owners_[added.parent.index]
                                                                   : debug::EntryId(index));
    flags(added.is_automatic);
    transfer_symbol(*this, added.symbol);
    std::span<const debug::Attribute> attributes;
    list(attributes, [&](debug::Attribute& attribute) {
      transfer(*this, attribute);
      const bool is_of_symbol =
          attribute.kind == debug::Attribute::Kind::Static || attribute.kind == debug::Attribute::Kind::ThreadLocal;
      require(!is_of_symbol || added.symbol != debug::kNoSymbol, "a debug entry lacks its symbol");
    });
    added.first_attribute = attributes.data();
    added.attribute_count = attributes.size();
    require(added.attribute_count == attributes.size(), "a debug entry has too many attributes");
  }
}

GlobalId Reader::defined_global() {
  const GlobalId id = pick(globals_);
  require(!std::exchange(has_definition_[id.index], true), "a global is defined twice");
  return id;
}

void Reader::read_variable() {
  const GlobalId id = defined_global();
  const Global& variable = module_[id];
  Data data;
  transfer(*this, data);
  require(variable.kind == GlobalKind::Variable || variable.kind == GlobalKind::ThreadLocal,
          "data is not a variable's");
  require(data.bytes.size() <= variable.size, "a variable has too much data");
  for (const DataReference& reference : data.references) {
    require(std::has_single_bit(reference.size) && reference.offset + reference.size <= variable.size,
            "an address lies outside its variable");
    require(module_[reference.target].kind != GlobalKind::ThreadLocal, "data holds a thread-local address");
  }
  store_.define_variable(id, data);
}

void Reader::read_function() {
  Function& function = store_.begin_function();
  function.global = defined_global();
  require(module_[function.global].kind == GlobalKind::Function, "a body is not a function's");
  function.signature = pick(signatures_);
  optional_global(function.personality);
  number(function.target_features);
  list(function.slots, [&](Slot& slot) { transfer(*this, slot, detail_); });
  constants_.clear();
  list(constants_, [&](Value& value) {
    Constant constant;
    transfer(*this, constant);
    require(constant.type != Type::Void, "a constant has no type");
    value = function.constant(constant.type, constant.bits());
  });
  inst_count_ = in_.count();
  if (detail_ != DebugDetail::None) read_locations(function);
  if (detail_ == DebugDetail::Full) check_scopes(function);
  location_ = 0;
  indirect_jump_ = {};
  for (u32 left = in_.count(); left > 0; --left) function.place(function.add_block());
  for (const BlockId block : function.layout) read_block(function, block);
  require(function.insts.size() == inst_count_, "a function has the wrong number of instructions");
  if (const std::string fault = verify(module_, function); !fault.empty()) malformed(fault);
  store_.end_function(function);
}

void Reader::read_locations(Function& function) {
  if (detail_ == DebugDetail::Full) {
    number(function.inlined_call_count, kMaxInlinedCalls);
    list(function.bindings, [&](VariableValue& binding) {
      transfer(*this, binding);
      if (const u64 code = in_.number()) binding.value = value_of(function, code - 1);
    });
  }
  u32 line = 0;
  list(function.locations, [&](Location& location) {
    transfer(*this, location, line, detail_);
    require(location.inlined_at == 0 || location.inlined_at < function.locations.size(),
            "a location is inlined at a later one");
    require(location.call <= function.inlined_call_count &&
                u64{location.first_binding} + location.binding_count <= function.bindings.size(),
            "a location is out of range");
  });
  for (const Slot& slot : function.slots)
    require(slot.inlined_call <= function.inlined_call_count, "a slot is out of range");
}

// The scopes and the inlined calls must form one tree, whose root is the function.
void Reader::check_scopes(const Function& function) const {
  const debug::EntryId own = debug_->functions[function.global.index].entry;
  std::unordered_map<u32, u32> callers;
  for (u32 index = 1; index < function.locations.size() && own; ++index) {
    const Location& location = function.locations[index];
    const debug::EntryId owner = owners_[location.scope];
    const u32 within = location.inlined_at ? function.locations[location.inlined_at].call : 0;
    const bool has_owner =
        location.inlined_at ? within != 0 && (*debug_)[owner].tag == debug::Tag::Function : owner == own;
    require(has_owner && (location.call == 0 || callers.try_emplace(location.call, within).first->second == within),
            "a location is outside the scopes of its function");
  }
}

// An instruction is counted back from the one that is being read.
Value Reader::value_of(Function& function, u64 code) {
  const u64 payload = code >> kOperandCodeBits;
  const auto checked = [](u64 index, u32 count) {
    require(index < count, "an operand is out of range");
    return static_cast<u32>(index);
  };
  switch (const u32 kind = code % (1 << kOperandCodeBits)) {
  case kInstCode: return InstId(checked(function.insts.size() - unzigzag(payload), inst_count_));
  case kConstantCode: return constants_[checked(payload, constants_.size())];
  case kGlobalCode: return globals_[checked(payload, globals_.size())];
  case kSlotCode: return SlotId(checked(payload, function.slots.size()));
  default: return function.integer(integer_type(1 << (kind - kSmallI8Code)), unzigzag(payload));
  }
}

void Reader::read_block(Function& function, BlockId block) {
  flags(function[block].is_cold);
  optional_global(function[block].label);
  if (const GlobalId label = function[block].label) {
    require(module_[label].kind == GlobalKind::Label && !std::exchange(has_definition_[label.index], true),
            "a block has no label of its own");
  }
  for (Inst inst; !is_terminator(inst.op);) {
    const u32 code = in_.index(u64{forms_.size()} * 2);
    const Form form = forms_[code >> 1];
    if (code & 1) {
      location_ += unzigzag(in_.number());
      require(location_ < function.locations.size(), "a location is out of range");
    }
    inst = {form.op, form.type, form.flags, form.detail, {}, static_cast<i32>(form.atomic_op), location_};
    const auto operand = [&](Value& value) { value = value_of(function, in_.number()); };
    for (Value& value : std::span(inst.args, operand_count(inst.op))) operand(value);
    if (has_trait(inst.op, kHasList)) {
      const u32 start = function.value_pool.size();
      list(function.value_pool, operand);
      inst.set_list_range(start, function.value_pool.size() - start);
    }
    if (stores_imm(inst.op)) signed_number(inst.imm);
    read_particulars(function, inst);
    if (is_terminator(inst.op)) read_successors(function, block, inst.op);
    function.link(function.create(inst), block);
  }
}

void Reader::read_particulars(Function& function, Inst& inst) {
  switch (inst.op) {
  case Op::Load:
  case Op::Store: inst.set_alias_class(in_.number(~AliasClass{0})); break;
  case Op::Call:
  case Op::Invoke: inst.imm = static_cast<i32>(pick(signatures_).index); break;
  case Op::Phi:
    inst.imm = static_cast<i32>(function.block_pool.size());
    for (u32 left = inst.list_size(); left > 0; --left) function.block_pool.push_back(pick(function.layout));
    break;
  case Op::Switch: {
    const u32 start = function.case_pool.size();
    list(function.case_pool, [&](SwitchCase& range) {
      signed_number(range.low);
      range.high = static_cast<i64>(range.low + in_.number());
      number(range.successor);
    });
    inst.set_list_range(start, function.case_pool.size() - start);
    break;
  }
  case Op::Asm: {
    InlineAsm& statement = *module_.arena.make<InlineAsm>();
    transfer(*this, statement);
    inst.imm = static_cast<i32>(function.asms.size());
    function.asms.push_back(&statement);
    break;
  }
  case Op::LandingPad:
    inst.imm = static_cast<i32>(function.pads.size());
    transfer(*this, function.pads.push_back({}));
    break;
  default: require(!stores_imm(inst.op) || inst.imm >= 0, "an instruction has a negative number");
  }
}

void Reader::read_successors(Function& function, BlockId block, Op op) {
  if (op == Op::IndirectJump) {
    bool is_shared;
    flags(is_shared);
    const BlockId previous = std::exchange(indirect_jump_, block);
    if (is_shared) {
      require(static_cast<bool>(previous), "a jump shares the targets of no other");
      function[block].successor_start = function[previous].successor_start;
      function[block].successor_count = function[previous].successor_count;
      return;
    }
  }
  function[block].successor_start = function.block_pool.size();
  list(function.block_pool, [&](BlockId& target) {
    const u64 position = block.index + static_cast<u64>(unzigzag(in_.number()));
    require(position < function.blocks.size(), "a successor is out of range");
    target = BlockId(position);
  });
  function[block].successor_count = function.block_pool.size() - function[block].successor_start;
}

void Reader::drop_debug_records() {
  detail_ = DebugDetail::None;
  module_.debug.reset();
  for (const ModuleStore::Definition& definition : store_.definitions()) {
    if (!definition.function) continue;
    definition.function->locations.clear();
    for (Inst& inst : definition.function->insts) inst.location = 0;
    for (Slot& slot : definition.function->slots) slot.variable = 0;
  }
}

}  // namespace
}  // namespace bytecode

DebugDetail decode_module(std::string_view contents, DebugDetail least_detail, Module& module, Sink& sink) {
  ModuleStore store(module);
  const DebugDetail detail = bytecode::Reader(bytecode::decompress(contents), store).run(least_detail);
  store.forward_to(sink);
  return detail;
}

}  // namespace quern::ir
